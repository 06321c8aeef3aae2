// Runs the linked tests on the backend that YOKE_BACKEND names.

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "run_tests.hpp"
#include "skip.hpp"
#include "support.hpp"

const yoke::ExecutionSpace& test::space() {
  static const yoke::ExecutionSpace exec = yoke::select_space();
  return exec;
}

const yoke::ExecutionSpace& test::serial() {
  static const yoke::ExecutionSpace exec = yoke::select_space("serial");
  return exec;
}

const yoke::ExecutionSpace& test::reference() {
  static const yoke::ExecutionSpace exec =
      space().kind() == yoke::BackendKind::serial ? yoke::select_space("cpu:2") : serial();
  return exec;
}

int main(int argc, char** argv) {
  if (const int status = test::check_backend(); status != 0) return status;
  return test::run_tests(argc, argv);
}
