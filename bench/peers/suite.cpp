#include "suite.hpp"

#include <cmath>
#include <random>

#include "peer.hpp"

namespace yoke::bench {
namespace {

Case one_case(const std::vector<Operation>& catalogue, const char* name, Type type,
              const char* size, Math math = Math::exact) {
  return select_cases(catalogue, {{name}, size, type, math}, &DefaultSides::against_peers).at(0);
}

}  // namespace

std::vector<Operation> contested_operations() {
  std::vector<Operation> catalogue;
  for (Operation operation : built_in_operations()) {
    const std::string_view name = operation.name;
    operation.by_default = true;
    if (name != "matmul" && name != "spmv" && !name.starts_with("convolve")) {
      catalogue.push_back(operation);
    }
  }
  for (const Operation& operation : lambda_operations()) catalogue.push_back(operation);
  for (const Operation& operation : host_operations()) catalogue.push_back(operation);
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

std::vector<Case> product_sample(const std::vector<Operation>& catalogue, Type type) {
  std::mt19937 random(2026);  // The standard fixes its numbers, unlike a distribution's.
  const auto side = [&] { return std::llround(256 * std::pow(32, std::ldexp(random(), -32))); };
  std::vector<Case> cases(40, one_case(catalogue, "gemm", type, "1"));
  for (Case& what : cases) {
    what.shape = {side(), side(), side()};
    what.a_transposed = random() % 2 == 0;
    what.b_transposed = random() % 2 == 0;
  }
  return cases;
}

}  // namespace yoke::bench
