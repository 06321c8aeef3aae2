#include "call.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <new>

namespace yoke::detail::c {
namespace {

static_assert(YOKE_MAX_RANK == max_rank);

struct TypeFacts {
  const char* name;
  std::size_t bytes;
};

constexpr std::array<TypeFacts, YOKE_BYTE> types{{{"YOKE_F32", 4},
                                                  {"YOKE_F64", 8},
                                                  {"YOKE_F16", 2},
                                                  {"YOKE_BF16", 2},
                                                  {"YOKE_I32", 4},
                                                  {"YOKE_I64", 8},
                                                  {"YOKE_BYTE", 1}}};

/// Not a std::string, so that it can report a lack of memory and serve exit handlers.
thread_local std::array<char, 2048> message{};

yoke_status report(yoke_status status, const char* start, const char* rest = "") {
  std::snprintf(message.data(), message.size(), "%s%s%s", start, *rest != 0 ? ": " : "", rest);
  return status;
}

}  // namespace

std::size_t Call::element_bytes(const char* name, yoke_type type) const {
  if (type < YOKE_F32 || type > YOKE_BYTE) {
    refuse(name, " has type ", static_cast<int>(type), ", which is no yoke_type; was it ever set?");
  }
  return types[type - YOKE_F32].bytes;
}

void Call::refuse_type(const char* name, yoke_type type, const char* wanted) const {
  element_bytes(name, type);
  refuse(name, " holds ", types[type - YOKE_F32].name, "; it must hold ", wanted);
}

void Call::expect_possible_rank(const char* name, int rank) const {
  if (rank < 0 || rank > max_rank) refuse(name, " has rank ", rank, "; ranks go from 0 to 6");
}

Operand Call::operand(const char* name, const yoke_view& view) const {
  const std::size_t bytes = element_bytes(name, view.type);
  if (view.rank == unknown_layout) {
    refuse(name, " was wrapped with a layout other than YOKE_ROW_MAJOR and YOKE_COLUMN_MAJOR");
  }
  if (view.rank == short_pitch) {
    const bool by_rows = view.strides[2] == YOKE_ROW_MAJOR;
    refuse(name, " is ", shape_text(view.extents, 2), " and was wrapped with a pitch of ",
           view.strides[by_rows ? 0 : 1], "; the pitch must be at least a ",
           by_rows ? "row's " : "column's ", view.extents[by_rows ? 1 : 0], " elements");
  }
  expect_possible_rank(name, view.rank);
  try {
    check_view(view.data, view.extents, view.strides, view.rank, bytes, Layout::strided);
  } catch (const Error& error) {
    refuse(name, " is a bad ", error.what());
  }
  if (reinterpret_cast<std::uintptr_t>(view.data) % bytes != 0) {
    refuse(name, " starts at ", view.data, ", which is not aligned to its elements of ", bytes,
           " bytes");
  }
  if (view.memory < YOKE_HOST || view.memory > YOKE_DEVICE) {
    refuse(name, " has memory ", static_cast<int>(view.memory), ", which is no yoke_memory");
  }
  Operand result{view.data,
                 name,
                 view.label != nullptr ? view.label : "",
                 {static_cast<MemorySpace>(view.memory),
                  static_cast<std::int16_t>(std::max(view.owner, 0) - 1)},
                 view.rank,
                 static_cast<Index>(bytes),
                 {},
                 {}};
  std::copy_n(view.extents, view.rank, result.extents);
  std::copy_n(view.strides, view.rank, result.strides);
  return result;
}

Operand Call::operand(const char* name, const yoke_view& view, yoke_type type, int rank) const {
  const Operand result = operand(name, view);
  if (view.type != type) refuse_type(name, view.type, types.at(type - YOKE_F32).name);
  if (view.rank != rank) refuse(name, " has rank ", view.rank, "; it must have rank ", rank);
  return result;
}

yoke_status guarded(const char* operation, FunctionRef<void(const Call&)> work) {
  // Nothing else is thrown but the unwinding of a cancelled thread, which must pass.
  try {
    work(Call(operation));
    return YOKE_OK;
  } catch (const OutOfMemory& error) {
    return report(YOKE_OUT_OF_MEMORY, error.what());
  } catch (const NoGpu& error) {
    return report(YOKE_NO_GPU, error.what());
  } catch (const GpuFailure& error) {
    return report(YOKE_GPU_FAILURE, error.what());
  } catch (const Error& error) {
    return report(YOKE_BAD_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    return report(YOKE_OUT_OF_MEMORY, operation, "out of memory");
  } catch (const std::exception& error) {
    return report(YOKE_SYSTEM_FAILURE, operation, error.what());
  }
}

}  // namespace yoke::detail::c

const char* yoke_message() { return yoke::detail::c::message.data(); }
