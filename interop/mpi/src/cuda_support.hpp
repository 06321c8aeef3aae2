#pragma once

#include <charconv>
#include <string_view>

namespace yoke::detail::mpi {

/// Whether MPIX_Query_cuda_support tells if CUDA works in this run, by what MPI_Get_library_version
/// says. Before 5, Open MPI's tells only how it was built. Before 4, MPICH's can abort.
inline bool answers_about_cuda(std::string_view version) {
  const auto is_at_least = [&](std::string_view name, int least) {
    if (!version.starts_with(name)) return false;
    const std::size_t digit = version.find_first_of("0123456789");
    int major = 0;
    if (digit != std::string_view::npos)
      std::from_chars(&version[digit], version.data() + version.size(), major);
    return major >= least;
  };
  return is_at_least("Open MPI", 5) || is_at_least("MPICH", 4);
}

}  // namespace yoke::detail::mpi
