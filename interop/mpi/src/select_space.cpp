#include "yoke/mpi/select_space.hpp"

#include <optional>

#include "collectives.hpp"
#include "placement.hpp"
#include "yoke/backends/machine.hpp"
#include "yoke/backends/select_space.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/settings.hpp"
#include "yoke/cpu/backend.hpp"

namespace yoke::mpi {
namespace {

using detail::join;
using detail::mpi::check;
using detail::mpi::Claim;

constexpr const char* select_space_name = "mpi::select_space";

/// Those of the ranks on this machine, and this rank's place among them.
std::pair<std::vector<Claim>, int> gather_claims(MPI_Comm comm, Claim::Want want) {
  Claim mine{want, {}};
  for (const int cpu : detail::cpu::allowed_cpus()) CPU_SET(cpu, &mine.cores);
  MPI_Comm split = MPI_COMM_NULL;
  check(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &split),
        select_space_name);
  const detail::mpi::Communicator machine(split);
  std::vector<Claim> claims(detail::mpi::size_of(split));
  check(MPI_Allgather(&mine, sizeof(mine), MPI_BYTE, claims.data(), sizeof(mine), MPI_BYTE, split),
        select_space_name);
  return {claims, detail::mpi::rank_in(split)};
}

}  // namespace

ExecutionSpace select_space(MPI_Comm comm, std::string_view name) {
  detail::mpi::expect_usable(comm, select_space_name);
  // Listing the GPUs makes no context on any.
  const GpuList list = name == "auto" || name == "cuda" ? gpu_info() : GpuList{};
  Claim::Want want = Claim::Want::nothing;
  if (!list.gpus.empty()) {
    want = Claim::Want::gpu;
  } else if (name == "auto" || name == "cpu") {
    want = Claim::Want::cores;
  }
  const auto gathered = gather_claims(comm, want);

  const auto on_cpu = [&](const std::string& note) {
    int threads = cpu_info().threads;
    if (detail::environment("OMP_NUM_THREADS").empty()) {
      threads = detail::mpi::threads_for(gathered.first, gathered.second, threads);
    }
    const ExecutionSpace cpu = yoke::select_space(join("cpu:", threads));
    return ExecutionSpace(cpu.backend().shared_from_this(), note);
  };
  const auto choose = [&] {
    if (want == Claim::Want::nothing) return yoke::select_space(name);
    if (want == Claim::Want::cores) {
      return on_cpu(name == "auto" ? "cuda: no GPU: " + list.why_none : "");
    }
    const auto gpus = static_cast<int>(list.gpus.size());
    try {
      return yoke::select_space(
          join("cuda:", detail::mpi::gpu_for(gathered.first, gathered.second, gpus)));
    } catch (const Error& error) {
      if (name != "auto") throw;
      return on_cpu(error.what());
    }
  };
  std::optional<ExecutionSpace> chosen;
  detail::mpi::all_or_none(comm, [&] { chosen = choose(); });
  return chosen.value();
}

ExecutionSpace select_space(MPI_Comm comm) {
  const std::string name = detail::setting("YOKE_BACKEND");
  return select_space(comm, name.empty() ? "auto" : name);
}

}  // namespace yoke::mpi
