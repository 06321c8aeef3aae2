#include "peer.hpp"

namespace yoke::bench {

std::optional<Peer> kokkos_peer(const ExecutionSpace&) { return std::nullopt; }

}  // namespace yoke::bench
