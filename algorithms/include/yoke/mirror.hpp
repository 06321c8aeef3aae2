#pragma once

// Copies of an array in another memory space.

#include <string>

#include "yoke/copy.hpp"

namespace yoke {

/// The Array that holds a copy of an Array or a View. It is row-major unless that is column-major.
template <ArrayOrView A>
using CopyOf = Array<ElementOf<A>, A::rank,
                     A::layout == Layout::column_major ? Layout::column_major : Layout::row_major>;

namespace detail {

template <ArrayOrView A>
CopyOf<A> copy_in(const ExecutionSpace& exec, const char* operation, const A& source,
                  MemorySpace space) {
  const Operand from = detail::operand("source", source);
  Checks(exec, operation, Use::copy).reachable(from);
  CopyOf<A> result(uninitialized, exec, source.extents(), from.label, space);
  detail::copy(exec, from, detail::operand("the copy", result));
  return result;
}

}  // namespace detail

namespace mirrors {

/// A new Array in host memory, with the source's shape, label and values. Waits. It is a copy on
/// every backend, so a change to one never shows in the other.
template <ArrayOrView A>
CopyOf<A> to_host(const ExecutionSpace& exec, const A& source) {
  exec.backend().refuse_while_recording("to_host", "a call that waits");
  return detail::copy_in(exec, "to_host", source, MemorySpace::host);
}

/// A new Array in `exec`'s own memory. It is done with the source when `copy` would be.
template <ArrayOrView A>
CopyOf<A> to_space(const ExecutionSpace& exec, const A& source) {
  return detail::copy_in(exec, "to_space", source, MemorySpace::device);
}

}  // namespace mirrors

using namespace mirrors;

}  // namespace yoke
