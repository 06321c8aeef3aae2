// Launches that must not compile. Without a macro, this one is right if the file has been added.

#include <yoke/yoke.hpp>

struct Metres {
  double value;
};

void launch(const yoke::ExecutionSpace& exec, [[maybe_unused]] yoke::Array<int>& x) {
#if defined(WRONG_RANK)
  yoke::parallel_for(exec, "step", yoke::Range<2>({4, 4}), YOKE_KERNEL((yoke::Index){}));
#elif defined(ARRAY_SUBSCRIPT)
  yoke::parallel_for(exec, "step", 4, YOKE_KERNEL((yoke::Index i) { x(i) = 1; }));
#elif defined(ARRAY_COPY)
  yoke::parallel_reduce(exec, "sum", 4, yoke::Sum<int>{},
                        YOKE_KERNEL((yoke::Index i) { return x.data()[i]; }));
#elif defined(NO_LIMITS)
  yoke::Min<Metres>{};
#else
  yoke::parallel_for(exec, "step", 4, YOKE_KERNEL((yoke::Index){}));
#endif
}
