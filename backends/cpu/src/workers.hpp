#pragma once

// Whether OpenMP can supply threads. It ends the process when it fails to start one, and hangs on
// those that a fork has lost.

namespace yoke::detail::cpu {

/// How many threads, from 1 to `wanted`, the calling thread's next parallel region may ask for.
int secure_workers(int wanted);

}  // namespace yoke::detail::cpu
