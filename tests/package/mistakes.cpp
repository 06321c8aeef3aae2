// Launches that must not compile. Without a macro, this one is right if the file has been added.

#include <yoke/yoke.hpp>

void launch(const yoke::ExecutionSpace& exec) {
#ifdef WRONG_RANK
  yoke::parallel_for(exec, "step", yoke::Range<2>({4, 4}), YOKE_KERNEL((yoke::Index){}));
#else
  yoke::parallel_for(exec, "step", 4, YOKE_KERNEL((yoke::Index){}));
#endif
}
