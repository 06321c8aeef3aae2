#pragma once

#include <yoke.h>

#include "support/support.hpp"

namespace test {

#define CHECK_OK(call) CHECK_MESSAGE((call) == YOKE_OK, std::string(yoke_message()))
#define CHECK_STATUS(status, part, call)                                        \
  do {                                                                          \
    CHECK((call) == (status));                                                  \
    CHECK_MESSAGE(contains(yoke_message(), part), std::string(yoke_message())); \
  } while (false)
#define CHECK_REFUSED(part, call) CHECK_STATUS(YOKE_BAD_ARGUMENT, part, call)

template <class T>
constexpr yoke_type type_of = std::is_same_v<T, float>    ? YOKE_F32
                              : std::is_same_v<T, double> ? YOKE_F64
                              : sizeof(T) == 2            ? YOKE_BF16
                              : sizeof(T) == 4            ? YOKE_I32
                                                          : YOKE_I64;

/// A C space on the backend under test, and the arrays that a test makes on it.
class Session {
 public:
  Session() { REQUIRE(yoke_space_select(nullptr, &space) == YOKE_OK); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    yoke_space_free(space);
    for (yoke_array* array : arrays_) yoke_array_free(array);
  }

  yoke_view make(yoke_type type, std::vector<Index> extents, yoke_memory memory = YOKE_DEVICE,
                 yoke_layout layout = YOKE_ROW_MAJOR) {
    CHECK_OK(yoke_array_create(space, type, static_cast<int>(extents.size()), extents.data(),
                               layout, memory, "made", &arrays_.emplace_back()));
    return yoke_array_view(arrays_.back());
  }

  template <class T>
  yoke_view put(const std::vector<T>& values, std::vector<Index> extents) {
    const yoke_view there = make(type_of<T>, std::move(extents));
    CHECK_OK(yoke_copy(space, on_host(values.data(), there), there));
    return there;
  }

  template <class T>
  std::vector<T> get(const yoke_view& there) const {
    Index size = 1;
    for (int d = 0; d < there.rank; ++d) size *= there.extents[d];
    std::vector<T> values(size);
    CHECK_OK(yoke_copy(space, there, on_host(values.data(), there)));
    return values;
  }

  yoke_space* space = nullptr;

 private:
  static yoke_view on_host(const void* data, const yoke_view& like) {
    yoke_view here{};
    CHECK_OK(yoke_wrap(data, like.type, like.rank, like.extents, nullptr, YOKE_HOST, &here));
    return here;
  }

  std::vector<yoke_array*> arrays_;
};

}  // namespace test
