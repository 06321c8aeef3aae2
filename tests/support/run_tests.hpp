#pragma once

// For the one file of a program that defines DOCTEST_CONFIG_IMPLEMENT.

#include <doctest/doctest.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace test {

/// Of the cases that ran, what each of doctest's filters looks at.
inline std::map<std::string, std::vector<std::string>> names_by_filter;

struct NameKeeper : doctest::IReporter {
  explicit NameKeeper(const doctest::ContextOptions&) {}

  void test_case_start(const doctest::TestCaseData& test) override {
    names_by_filter["--test-case"].emplace_back(test.m_name);
    names_by_filter["--test-suite"].emplace_back(test.m_test_suite);
    names_by_filter["--source-file"].emplace_back(test.m_file.c_str());
  }

  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_end(const doctest::CurrentTestCaseStats&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}
};

/// Runs the tests. It also fails if none ran, or if one pattern of a filter selected none.
inline int run_tests(int argc, char** argv) {
  doctest::registerReporter<NameKeeper>("names", 0, false);
  doctest::Context context(argc, argv);
  const int status = context.run();
  if (status != 0 || context.shouldExit()) return status;
  if (names_by_filter.empty()) {
    std::puts("no test ran");
    return 1;
  }
  for (int i = 1; i < argc; ++i) {
    std::istringstream argument(argv[i]);
    std::string filter;
    std::getline(argument, filter, '=');
    const auto found = names_by_filter.find(filter);
    for (std::string pattern;
         found != names_by_filter.end() && std::getline(argument, pattern, ',');) {
      const auto matches = [&](const std::string& name) {
        return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
      };
      if (std::any_of(found->second.begin(), found->second.end(), matches)) continue;
      std::printf("%s=%s selects no test\n", filter.c_str(), pattern.c_str());
      return 1;
    }
  }
  return 0;
}

}  // namespace test
