#include "python.hpp"

NB_MODULE(_core, module) {
  using namespace yoke::detail::python;
  // An array whose work is still queued when Python ends is kept on purpose.
  nb::set_leak_warnings(false);
  module.doc() = "yoke's compiled part. Use its names through the package.";
  module.attr("__version__") =
      yoke::detail::join(YOKE_VERSION_MAJOR, ".", YOKE_VERSION_MINOR, ".", YOKE_VERSION_PATCH);
  for (const auto bind :
       {bind_errors, bind_spaces, bind_array, bind_vectors, bind_reductions, bind_matrices,
        bind_particles, bind_functions, bind_sparse, bind_solvers, bind_compare, bind_extensions}) {
    bind(module);
  }
}
