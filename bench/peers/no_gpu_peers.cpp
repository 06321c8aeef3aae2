#include "peer.hpp"

namespace yoke::bench {

std::vector<Peer> gpu_peers(const ExecutionSpace&) { return {}; }

}  // namespace yoke::bench
