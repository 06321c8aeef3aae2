#pragma once

// Where a bad argument goes: to a handler of the program's, or of its other BLAS. Defining one here
// would replace the latter. Without any, the process ends as under the reference BLAS.

#include <string_view>

namespace yoke::detail::blas {

/// `name` is padded to six letters, and `caller` is an address in the code that made the call.
void report_to_xerbla(std::string_view name, int position, const void* caller);

void report_to_cblas_xerbla(const char* name, int position, const void* caller);

}  // namespace yoke::detail::blas
