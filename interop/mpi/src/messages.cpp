#include "messages.hpp"

#include <dlfcn.h>

#include <limits>

#include "collectives.hpp"
#include "cuda_support.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/settings.hpp"

namespace yoke::detail::mpi {
namespace {

bool mpi_reads_device_memory(const char* user) {
  // Both are asked at run time, since a job may load another build.
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
  int length = 0;
  check(MPI_Get_library_version(version.data(), &length), user);
  if (!answers_about_cuda(version.data())) return false;
  auto* ask = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  return ask != nullptr && ask() == 1;
}

}  // namespace

MemorySpace buffer_space(const ExecutionSpace& exec, const char* user) {
  const std::string_view choice =
      chosen_word(join(user, ": ").c_str(), "YOKE_MPI_BUFFERS", {"auto", "pinned", "device"});
  const bool direct = exec.kind() == BackendKind::cuda && choice != "pinned" &&
                      (choice == "device" || mpi_reads_device_memory(user));
  return direct ? MemorySpace::device : MemorySpace::pinned;
}

Index cells_in(const Region& region) {
  Index cells = 1;
  for (int d = 0; d < 3; ++d) cells *= larger(region.end[d] - region.begin[d], Index{0});
  return cells;
}

Operand part_of(Operand field, const Region& region) {
  for (int d = 0; d < field.rank; ++d) {
    field.data = static_cast<std::byte*>(field.data) +
                 region.begin[d] * field.strides[d] * field.element_bytes;
    field.extents[d] = region.end[d] - region.begin[d];
  }
  return field;
}

void expect_width_fits(const char* user, std::span<const Axis> axes, Index width) {
  if (width < 1) fail(user, ": the width is ", width, "; it must be at least 1");
  for (std::size_t d = 0; d < axes.size(); ++d) {
    const Axis& axis = axes[d];
    if (axis.extent() < width && (axis.has_neighbour(-1) || axis.has_neighbour(1))) {
      fail(user, ": the block has ", axis.extent(), " cells along dimension ", d,
           ", which is less than the width of ", width, "; use fewer ranks or a larger grid");
    }
  }
}

int message_bytes(const char* user, Index cells, Index element_bytes) {
  if (cells > std::numeric_limits<int>::max() / element_bytes) {
    fail(user, ": a side has ", cells, " cells of ", element_bytes,
         " bytes, but a message holds less than 2 GiB; use more ranks");
  }
  return static_cast<int>(cells * element_bytes);
}

Operand as_message(Array<std::byte>& buffer, Index offset, Operand part, Layout layout) {
  part.data = buffer.data() + offset;
  part.name = "buffer";
  part.label = "";
  part.location = buffer.view().location();
  part.make_dense(layout);
  return part;
}

}  // namespace yoke::detail::mpi
