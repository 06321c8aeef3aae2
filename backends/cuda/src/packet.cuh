#pragma once

#include <cstdint>

#include "yoke/core/config.hpp"

namespace yoke::detail::cuda {

/// The widest load or store of one thread.
inline constexpr int packet_bytes = 16;

/// What memory delivers together.
inline constexpr unsigned sector_bytes = 32;

template <class T>
inline constexpr int packet_width = packet_bytes / sizeof(T);

/// Neighbouring elements that move in one instruction.
template <class T, int Width = packet_width<T>>
struct alignas(Width * sizeof(T)) Packet {
  T of[Width];
};

template <int Width, class T>
__device__ Packet<T, Width> load_packet(const T* from) {
  return *reinterpret_cast<const Packet<T, Width>*>(from);
}

template <class T, int Width>
__device__ void store_packet(Packet<T, Width> packet, T* to) {
  *reinterpret_cast<Packet<T, Width>*>(to) = packet;
}

/// How many bytes `address` lies past a packet boundary.
YOKE_FUNCTION inline int misalignment(const void* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % packet_bytes);
}

/// Whether lines of elements `pitch` apart, with `stride` within a line, can move as packets.
template <class T>
YOKE_FUNCTION bool packs(const T* data, Index stride, Index pitch) {
  return stride == 1 && pitch % packet_width<T> == 0 && misalignment(data) == 0;
}

}  // namespace yoke::detail::cuda
