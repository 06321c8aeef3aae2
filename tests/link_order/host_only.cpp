#include "mark.hpp"

void launch_from_host_only_file(const yoke::ExecutionSpace& exec, Mark mark) {
  yoke::parallel_for(exec, "mark", mark.side.size(), mark);
}
