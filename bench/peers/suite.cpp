#include "suite.hpp"

#include <cmath>
#include <random>

#include "applications/applications.hpp"
#include "euler/euler.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

Case one_case(const std::vector<Operation>& catalogue, const char* name, Type type,
              const std::string& size, Math math = Math::exact) {
  return select_cases(catalogue, {{name}, size, type, math}, &DefaultSides::against_peers).at(0);
}

/// Gathers the cases of a suite.
struct Suite {
  const std::vector<Operation>& catalogue;
  Type type;
  std::vector<Case> cases;

  void add(const char* name, const std::string& size) {
    cases.push_back(one_case(catalogue, name, type, size));
  }

  /// A variant such as "NT1" gives the transposes and beta.
  void add_products(const std::string& size, std::initializer_list<std::string_view> variants) {
    for (const std::string_view variant : variants) {
      add("gemm", size);
      cases.back().a_transposed = variant[0] == 'T';
      cases.back().b_transposed = variant[1] == 'T';
      cases.back().beta = variant[2] - '0';
    }
  }
};

void large_products(Suite& suite) {
  suite.add_products("1024", {"NN0", "NT0", "TN0", "TT0", "NN1", "NT1", "TN1", "TT1"});
  suite.add_products("2048", {"NN1", "NT0", "TN0", "TT1"});
  suite.add_products("3000", {"NT1"});
  suite.add_products("4096", {"NN0", "TN1"});
}

void small_products(Suite& suite) {
  for (const int side : {16, 17, 24, 31, 32, 47, 64, 65, 100, 128, 199, 256, 333, 511, 512}) {
    suite.add_products(std::to_string(side), {"NN0", side % 2 == 0 ? "NT1" : "TN1"});
  }
  for (const char* size : {"8x1000x1000", "1000x8x1000", "1000x1000x8", "32x32x2^20"}) {
    suite.add_products(size, {"NN0"});
  }
}

void batches(Suite& suite) {
  for (const int count : {1 << 10, 1 << 14, 1 << 19}) {
    for (const int n : {3, 4, 8}) {
      suite.add("gemm_batched", detail::join(count, "x", n, "x", n, "x", n));
    }
  }
}

void vectors(Suite& suite) {
  for (int power = 10; power <= 27; ++power) {
    for (const char* name : {"axpy", "dot", "norm2"}) suite.add(name, detail::join("2^", power));
    for (const char* name : {"gemv", "gemv_transposed"}) {
      suite.add(name, detail::join("2^", power / 2, "x2^", power - power / 2));
    }
  }
}

void sizes(Suite& suite) {
  for (const char* name : {"axpy", "copy", "triad", "dot", "norm2"}) {
    for (int power = 8; power <= 24; ++power) suite.add(name, detail::join("2^", power));
  }
}

void streams(Suite& suite) {
  for (const char* name : {"copy", "triad"}) suite.add(name, "2^27");
}

void kernels(Suite& suite) {
  suite.add("stencil", "512");
  for (const char* name : {"scan", "reduce", "axpy_lambda"}) {
    for (const char* size : {"2^19", "2^27"}) suite.add(name, size);
  }
  suite.add("launch", "256");
}

/// About 2^26 terms, which is enough for a GPU too.
void segments(Suite& suite) {
  const auto add = [&](const char* name, Index length) {
    suite.add(name, detail::join((Index{1} << 26) / length, "x", length));
  };
  for (const Index length : {1, 4, 16, 32, 100, 256, 1000, 10'000, 1'000'000})
    add("segmented", length);
  for (const Index length : {1, 16, 1000}) add("segmented_skewed", length);
  add("segmented_lopsided", 8);
}

template <int Power>
void functions(Suite& suite) {
  for (const Operation& function : function_operations()) {
    suite.add(std::string(function.name).c_str(), detail::join("2^", Power));
  }
}

void particles(Suite& suite) {
  for (const char* name :
       {"fill_uniform", "fill_normal", "exact_sum", "exact_sum_wide", "exact_dot"})
    suite.add(name, "2^28");
  for (const char* size : {"2^26x200", "2^26x2^24"}) suite.add("scatter_sum", size);
  for (const char* name : {"sort", "sort_integers", "sort_pairs", "argsort", "gather", "compact"}) {
    suite.add(name, "2^26");
  }
  suite.add("bin", "2^26x2^22");
}

/// About 5·10^7 entries, where the pattern allows.
void sparse(Suite& suite) {
  suite.add("sparse_7", std::to_string(192 * 192 * 192));
  suite.add("sparse_27", "2^21");
  suite.add("sparse_81", std::to_string(3 << 18));
  for (const char* name : {"sparse_power", "sparse_arrow"}) suite.add(name, "2^21");
}

void solver_steps(Suite& suite) {
  for (const char* size : {"2^15", "2^21"}) suite.add("cg", size);
  for (const char* size : {"4", "8", "16", "32"}) suite.add("solve_batched", size);
}

/// About 2^26 elements.
void strided(Suite& suite) {
  for (const char* name : {"sum_along_0", "sum_along_1", "transpose", "sum_column_major"}) {
    for (const char* size : {"8192", "9585x7001", "2^22x16", "16x2^22"}) suite.add(name, size);
  }
  for (const char* name : {"sum_interior", "axpy_interior"}) suite.add(name, "8190");
  for (const char* name : {"sum_along_3d", "sum_interior_3d", "axpy_interior_3d"})
    suite.add(name, "400");
}

void filters(Suite& suite) {
  for (const char* name : {"convolve_3x3", "convolve", "convolve_9x9"}) suite.add(name, "8192");
}

template <auto Operations, int Side>
void applications(Suite& suite) {
  for (const Operation& operation : Operations()) {
    suite.add(std::string(operation.name).c_str(), std::to_string(Side));
  }
}

void launchers(Suite& suite) {
  for (const char* name : {"polynomial", "polynomial_fma", "polynomial_contracted"})
    suite.add(name, "160");
  for (const char* size : {"2^25x2", "2^24x3", "2^23x5", "2^22x12", "2^21x33"}) {
    suite.add("thin", size);
  }
  for (const char* size : {"2^19", "2^26"}) suite.add("asserting", size);
  suite.add("tiny", "256");
}

constexpr std::pair<std::string_view, void (*)(Suite&)> suites[] = {
    {"large-gemm", large_products},
    {"small-gemm", small_products},
    {"batches", batches},
    {"vectors", vectors},
    {"sizes", sizes},
    {"streams", streams},
    {"kernels", kernels},
    {"segments", segments},
    {"functions", functions<20>},
    {"gpu-functions", functions<23>},
    {"particles", particles},
    {"sparse", sparse},
    {"solvers", solver_steps},
    {"strided", strided},
    {"filters", filters},
    {"applications", applications<application_operations, 160>},
    {"host-applications", applications<host_application_operations, 160>},
    {"gpu-applications", applications<application_operations, 256>},
    {"launchers", launchers}};

}  // namespace

std::vector<Operation> contested_operations() {
  std::vector<Operation> catalogue;
  for (Operation operation : arithmetic_operations()) {
    const std::string_view name = operation.name;
    operation.by_default = !name.starts_with("convolve");
    if (name != "matmul" && name != "spmv") catalogue.push_back(operation);
  }
  for (const auto more :
       {lambda_operations, host_operations, particle_operations, function_operations,
        sparse_operations, strided_operations, preparation_operations, application_operations,
        host_application_operations, probe_operations}) {
    for (const Operation& operation : more()) catalogue.push_back(operation);
  }
  catalogue.push_back(euler_operation());
  return catalogue;
}

std::vector<Case> product_suite(const std::vector<Operation>& catalogue) {
  std::vector<Case> cases;
  for (const Type type : {Type::f32, Type::f64}) {
    for (const char* size : {"2048", "4096", "8192", "4097x4095x4099", "32x32x2^20"}) {
      cases.push_back(one_case(catalogue, "gemm", type, size));
    }
  }
  for (const char* size : {"4096", "8192"}) {
    cases.push_back(one_case(catalogue, "gemm", Type::f32, size, Math::fast));
    cases.push_back(one_case(catalogue, "gemm", Type::bf16, size));
    cases.push_back(one_case(catalogue, "gemm", Type::f16, size));
  }
  for (const Type type : {Type::f32, Type::f64}) {
    for (const char* size : {"3", "4", "8", "16", "32"}) {
      cases.push_back(one_case(catalogue, "gemm_batched", type, size));
    }
  }
  return cases;
}

std::vector<Case> product_sample(const std::vector<Operation>& catalogue, Type type,
                                 std::uint32_t seed) {
  std::mt19937 random(seed);  // The standard fixes its numbers, unlike a distribution's.
  const auto side = [&] { return std::llround(256 * std::pow(32, std::ldexp(random(), -32))); };
  std::vector<Case> cases(40, one_case(catalogue, "gemm", type, "1"));
  for (Case& what : cases) {
    what.shape = {side(), side(), side()};
    what.a_transposed = random() % 2 == 0;
    what.b_transposed = random() % 2 == 0;
  }
  return cases;
}

std::vector<std::string> suite_names() {
  std::vector<std::string> names;
  for (const auto& [name, gather] : suites) names.emplace_back(name);
  return names;
}

std::vector<Case> named_suite(const std::vector<Operation>& catalogue, const std::string& name,
                              Type type) {
  Suite suite{catalogue, type, {}};
  for (const auto& [known, gather] : suites) {
    if (known == name) gather(suite);
  }
  return suite.cases;
}

}  // namespace yoke::bench
