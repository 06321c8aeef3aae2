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

/// The same for any work, on `serial` or else on another count of threads than `timed_threads`.
Reference reference_for(const std::function<Work(Stage&)>& bind, bool on_serial, int timed_threads);

}  // namespace yoke::bench
