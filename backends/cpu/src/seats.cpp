#include "seats.hpp"

#include <sched.h>

namespace yoke::detail::cpu {

void Seats::change(int rank, int team_size, int core) {
  constexpr int most_moves = 3;  // Two that move at once may choose the same core.
  for (int moves = 0;; ++moves) {
    seats_[rank] = static_cast<std::int16_t>(core + 1);
    bool shared = false;
    for (int other = 0; other < team_size; ++other)
      shared = shared || (other != rank && core_of(other) == core);
    if (!shared || rank == 0 || core < 0 || moves == most_moves) return;

    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return;
    cpu_set_t vacant = allowed;
    for (int other = 0; other < team_size; ++other) {
      if (const int taken = core_of(other); taken >= 0) CPU_CLR(taken, &vacant);
    }
    if (CPU_COUNT(&vacant) == 0 || sched_setaffinity(0, sizeof(vacant), &vacant) != 0) return;
    core = sched_getcpu();
    sched_setaffinity(0, sizeof(allowed), &allowed);
  }
}

}  // namespace yoke::detail::cpu
