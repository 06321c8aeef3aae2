#pragma once

// Which memory an address is in. Fortran's descriptors do not say, so yoke notes the blocks that it
// hands to Fortran, and takes all other memory for the host's.

#include <cstdint>

#include "yoke.h"

namespace yoke::detail::fortran {

/// The view of the block that holds `data`, or one of host memory.
yoke_view owner_of(const void* data);

/// Notes a dense vector while it lives, unless that lies in a noted block.
class Loan {
 public:
  Loan(const yoke_view& vector, std::int64_t bytes);
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan();

 private:
  const void* noted_ = nullptr;
};

}  // namespace yoke::detail::fortran
