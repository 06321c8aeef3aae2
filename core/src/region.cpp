#include "yoke/core/region.hpp"

namespace yoke {
namespace {

thread_local constinit const Region* innermost_region = nullptr;

}  // namespace

Region::Region(Label name)
    : name_(detail::profiling() ? name.c_str() : ""), outer_(innermost_region) {
  innermost_region = this;
  detail::push_trace_range(name.c_str());
}

Region::~Region() {
  detail::pop_trace_range();
  // One that is a member, or on the heap, may end before those inside it.
  const Region** link = &innermost_region;
  while (*link != nullptr && *link != this) link = &(*link)->outer_;
  if (*link == this) *link = outer_;
}

const Region* Region::innermost() { return innermost_region; }

}  // namespace yoke
