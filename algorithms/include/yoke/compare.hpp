#pragma once

// Runs a user's function on several backends, and reports its times and where its outputs differ.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "yoke/copy.hpp"
#include "yoke/core/function_ref.hpp"

namespace yoke {

/// One element that is not the reference's.
struct Difference {
  std::string array;
  detail::PlainVector<Index> index;
  long double expected = 0;  ///< On the first backend.
  long double found = 0;

  /// The steps between the two, in their own type. The largest there is if only one is NaN.
  std::uint64_t ulps = 0;
};

/// How one backend did.
struct BackendReport {
  std::string backend;
  double seconds = 0;           ///< The function's median time, less its calls to the Trial.
  double transfer_seconds = 0;  ///< To send the inputs and fetch the outputs. 0 on the CPU.
  Index compared = 0;           ///< The elements of all outputs.
  Index differing = 0;
  Difference first;    ///< Set if any differ. Outputs count in the order in which they were made.
  Difference largest;  ///< The same, by ULPs.
};

struct Comparison {
  detail::PlainVector<BackendReport> backends;
  std::string note;  ///< Why there is no GPU among the default backends.

  bool same_bits() const;

  /// A table of the times, and the first and largest difference of each backend that has any.
  std::string text() const;
};

struct CompareOptions {
  /// Names for `select_space`. The first is the reference. By default they are `serial`, `cpu` and
  /// a GPU if there is one.
  detail::PlainVector<std::string> backends;

  /// The timed calls on each backend. One more warms up first.
  int repeats = 3;
};

namespace detail {

enum class Number : std::uint8_t { real, signed_integer, unsigned_integer };

/// An output as it came back: dense, with the last subscript fastest.
struct Sample {
  std::string name;
  PlainVector<Index> extents;
  Number number;
  std::size_t element_bytes;
  PlainVector<std::byte> bytes;
};

template <class T>
constexpr Number number_of() {
  static_assert(Real<T> || (std::is_integral_v<T> && sizeof(T) <= 8),
                "an output to compare must hold floats, doubles or integers");
  if (Real<T>) return Number::real;
  return std::is_signed_v<T> ? Number::signed_integer : Number::unsigned_integer;
}

struct TrialRun;

/// Gives a Trial the arrays of another language, whose types are known only at run time.
struct UntypedTrial;

}  // namespace detail

/// What a compared function gets: a space, and arrays on it that last until the call's work is
/// done.
class Trial {
 public:
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() = default;

  const ExecutionSpace& exec() const { return exec_; }

  /// A row-major copy, in the space's own memory, of elements on the host.
  template <ArrayOrView A>
  View<const ElementOf<A>, A::rank> input(const A& source) {
    return send("input", source);
  }

  /// The same, and compared at the end.
  template <ArrayOrView A>
  View<ElementOf<A>, A::rank> updated(const std::string& name, const A& source) {
    const auto elements = send(name, source);
    watch(detail::operand("output", elements), name, detail::number_of<ElementOf<A>>());
    return elements;
  }

  /// Zeroed elements that are compared at the end.
  template <class T, int Rank = 1>
  View<T, Rank> output(const std::string& name, const Extents<Rank>& extents) {
    const View<T, Rank> elements = make<T>(name, extents);
    watch(detail::operand("output", elements), name, detail::number_of<T>());
    return elements;
  }

  /// A number on the host to compare, such as a residual or a count of iterations.
  template <class T>
  void result(const std::string& name, T value) {
    const auto kept = std::make_shared<T>(value);
    arrays_.push_back(kept);
    watch(detail::operand("result", View<T, 0>(kept.get(), {})), name, detail::number_of<T>());
  }

 private:
  friend detail::TrialRun;
  friend detail::UntypedTrial;

  explicit Trial(const ExecutionSpace& exec) : exec_(exec) {}

  template <class T, int Rank>
  View<T, Rank> make(const std::string& name, const Extents<Rank>& extents) {
    std::shared_ptr<Array<T, Rank>> array;
    setup_seconds_ +=
        timed([&] { array = std::make_shared<Array<T, Rank>>(exec_, extents, name); });
    arrays_.push_back(array);
    return array->view();
  }

  template <class A>
  View<ElementOf<A>, A::rank> send(const std::string& name, const A& source) {
    const auto elements = make<ElementOf<A>>(name, source.extents());
    upload_seconds_ += timed([&] { yoke::copy(exec_, source, elements); });
    return elements;
  }

  /// The time of `step` alone, with a fence on either side.
  double timed(detail::FunctionRef<void()> step) const;

  void watch(const detail::Operand& elements, const std::string& name, detail::Number number);

  ExecutionSpace exec_;
  detail::PlainVector<std::shared_ptr<void>> arrays_;
  detail::PlainVector<std::pair<detail::Operand, detail::Sample>> outputs_;
  double setup_seconds_ = 0;
  double upload_seconds_ = 0;
};

/// Calls `function` several times on each backend, and compares the outputs of every call with
/// those of the very first. Waits. Throws for an unknown backend, and if the function names no
/// output or different ones in different calls.
Comparison compare(detail::FunctionRef<void(Trial&)> function, const CompareOptions& options = {});

}  // namespace yoke
