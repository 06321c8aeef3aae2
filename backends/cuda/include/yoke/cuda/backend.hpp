#pragma once

#include <memory>
#include <optional>

#include "yoke/core/backend.hpp"

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to.

namespace yoke::detail::cuda {

inline constexpr int most_devices = 256;

/// A new queue on `device`, by default the caller's current one. Throws if it is not usable.
std::shared_ptr<Backend> make_backend(std::optional<int> device);

/// A queue on the caller's stream.
std::shared_ptr<Backend> adopt(CUstream_st* stream);

CUstream_st* stream_of(Backend& backend);

// These order a `cuda` queue's work with that of other libraries.

/// The GPU's number.
int ordinal_of(Backend& backend);

/// Holds a stream's later work back until the queue has passed its present end.
void hold_stream(Backend& backend, CUstream_st* stream);

/// Waits for every stream of a GPU, if it has any.
void wait_for_device(int ordinal) noexcept;

}  // namespace yoke::detail::cuda
