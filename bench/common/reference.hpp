#pragma once

#include <string>

#include "operations.hpp"

namespace yoke::bench {

/// The outputs that every backend must give, bit for bit.
struct Reference {
  std::string backend;
  Outputs outputs;
};

/// Runs a case once on `serial`. Where its `flops` would take that more than about a second, uses
/// `cpu` instead, with a thread count of its own so that it does not just repeat a `cpu` run.
Reference reference_for(const Case& what, double flops);

}  // namespace yoke::bench
