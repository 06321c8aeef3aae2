#pragma once

// A program may be compiled with other settings of the standard library than yoke was.

#include <string>
#include <vector>

namespace yoke::detail {

/// A std::vector that both a program and the library touch. Under _GLIBCXX_DEBUG it keeps the plain
/// one's layout, and converts to and from the checked one.
#ifdef _GLIBCXX_DEBUG
template <class T>
struct PlainVector : std::__cxx1998::vector<T> {
  using Plain = std::__cxx1998::vector<T>;
  using Plain::Plain;

  PlainVector(const std::vector<T>& checked) : Plain(checked.begin(), checked.end()) {}

  operator std::vector<T>() const { return std::vector<T>(this->begin(), this->end()); }
};
#else
template <class T>
using PlainVector = std::vector<T>;
#endif

// These two have another std::string. Only a library that was built alike defines the name, so the
// linker's error says what is wrong.
#if defined(_LIBCPP_VERSION)
#define YOKE_DETAIL_OTHER_ABI yoke_too_must_be_built_with_libcxx
#elif defined(__GLIBCXX__) && !_GLIBCXX_USE_CXX11_ABI
#define YOKE_DETAIL_OTHER_ABI yoke_too_must_be_built_with_GLIBCXX_USE_CXX11_ABI_0
#endif

#ifdef YOKE_DETAIL_OTHER_ABI
extern const char YOKE_DETAIL_OTHER_ABI;
[[gnu::used]] inline const char* const abi_reference = &YOKE_DETAIL_OTHER_ABI;
#endif

}  // namespace yoke::detail
