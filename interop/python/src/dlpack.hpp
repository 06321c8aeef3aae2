#pragma once

// The parts of DLPack's interface that nanobind keeps to itself.

#include <nanobind/ndarray.h>

#include <cstdint>

namespace yoke::detail::python::dlpack {

using Tensor = nanobind::dlpack::dltensor;

// The types of device. `sim` is an extension's.
inline constexpr std::int32_t cpu = 1;
inline constexpr std::int32_t cuda = 2;
inline constexpr std::int32_t pinned = 3;
inline constexpr std::int32_t extension = 12;
inline constexpr std::int32_t managed = 13;

// Numbers that stand for no stream's handle. CUDA's own for the two default streams are 1 and 2
// too.
inline constexpr std::intptr_t no_ordering = -1;
inline constexpr std::intptr_t legacy_stream = 1;

/// What a capsule holds before version 1.
struct Legacy {
  static constexpr const char* name = "dltensor";
  static constexpr const char* used_name = "used_dltensor";

  Tensor tensor;
  void* context;
  void (*deleter)(Legacy*);
};

struct Versioned {
  static constexpr const char* name = "dltensor_versioned";
  static constexpr const char* used_name = "used_dltensor_versioned";

  static constexpr std::uint64_t read_only = 1;
  static constexpr std::uint64_t copied = 2;

  std::uint32_t major_version;
  std::uint32_t minor_version;
  void* context;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  Tensor tensor;
};

}  // namespace yoke::detail::python::dlpack
