#include "call.hpp"
#include "yoke/backends/select_space.hpp"

using yoke::detail::c::Call;
using yoke::detail::c::guarded;

yoke_status yoke_space_select(const char* name, yoke_space** space) {
  return guarded("select_space", [&](const Call& call) {
    yoke_space*& result = call.required("the result", space);
    result = new yoke_space{name == nullptr ? yoke::select_space() : yoke::select_space(name)};
  });
}

yoke_status yoke_space_adopt_stream(void* stream, yoke_space** space) {
  return guarded("adopt_stream", [&](const Call& call) {
    yoke_space*& result = call.required("the result", space);
    result = new yoke_space{yoke::adopt_stream(static_cast<CUstream_st*>(stream))};
  });
}

yoke_status yoke_space_new_queue(const yoke_space* space, yoke_space** other) {
  return guarded("new_queue", [&](const Call& call) {
    yoke_space*& result = call.required("the result", other);
    result = new yoke_space{call.exec(space).new_queue()};
  });
}

void yoke_space_free(yoke_space* space) { delete space; }

const char* yoke_space_name(const yoke_space* space) {
  return space != nullptr ? space->exec.name().c_str() : "";
}

const char* yoke_space_note(const yoke_space* space) {
  return space != nullptr ? space->exec.selection_note().c_str() : "";
}

yoke_memory yoke_space_memory(const yoke_space* space) {
  return space != nullptr ? static_cast<yoke_memory>(space->exec.memory_space()) : YOKE_HOST;
}

yoke_status yoke_space_stream(const yoke_space* space, void** stream) {
  return guarded("cuda_stream", [&](const Call& call) {
    call.required("the result", stream) = yoke::cuda_stream(call.exec(space));
  });
}

yoke_status yoke_fence(const yoke_space* space) {
  return guarded("fence", [&](const Call& call) { call.exec(space).fence(); });
}

yoke_status yoke_wait_for(const yoke_space* space, const yoke_space* other) {
  return guarded("wait_for",
                 [&](const Call& call) { call.exec(space).wait_for(call.exec(other)); });
}

yoke_status yoke_release_cached_memory(const yoke_space* space) {
  return guarded("release_cached_memory",
                 [&](const Call& call) { call.exec(space).release_cached_memory(); });
}
