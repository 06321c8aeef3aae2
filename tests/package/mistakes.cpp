// Launches that must not compile. Without a macro, this one is right if the file has been added.

#include <yoke/yoke.hpp>

#ifdef MAJOR
#if YOKE_VERSION_MAJOR != MAJOR || YOKE_VERSION_MINOR != MINOR || YOKE_VERSION_PATCH != PATCH
#error The headers and the package have different versions.
#endif
#endif

struct Metres {
  double value;
};

/// Its `take` returns the sum, and so would drop every term.
struct Count {
  using Signature = yoke::Reduces<bool, int>;
  using Value = int;

  static int identity() { return 0; }
  static int combine(int a, int b) { return a + b; }
  static int take(int value, bool term) { return term ? value + 1 : value; }
  static int finish(int total) { return total; }
};

void launch(const yoke::ExecutionSpace& exec, [[maybe_unused]] yoke::Array<int>& x) {
#if defined(WRONG_RANK)
  yoke::parallel_for(exec, "step", yoke::Range<2>({4, 4}), YOKE_KERNEL((yoke::Index){}));
#elif defined(ARRAY_SUBSCRIPT)
  yoke::parallel_for(exec, "step", 4, YOKE_KERNEL((yoke::Index i) { x(i) = 1; }));
#elif defined(ARRAY_COPY)
  yoke::parallel_reduce(exec, "sum", 4, yoke::Sum<int>{},
                        YOKE_KERNEL((yoke::Index i) { return x.data()[i]; }));
#elif defined(TAKE_BY_VALUE)
  yoke::parallel_reduce(exec, "count", 4, Count{}, YOKE_KERNEL((yoke::Index i) { return i > 1; }));
#elif defined(NO_LIMITS)
  yoke::Min<Metres>{};
#else
  yoke::parallel_for(exec, "step", 4, YOKE_KERNEL((yoke::Index){}));
#endif
}
