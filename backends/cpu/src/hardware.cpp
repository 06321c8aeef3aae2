#include "hardware.hpp"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <set>

#include "yoke/core/cgroup.hpp"
#include "yoke/core/fork.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/settings.hpp"
#include "yoke/cpu/backend.hpp"

namespace yoke::detail::cpu {

namespace fs = std::filesystem;

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unnamed CPU";
}

std::vector<int> allowed_cpus() {
  std::set<int> cpus;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> numbers(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, numbers.data());
    cpus.insert(numbers.begin(), numbers.end());
  }
  constexpr int most_cpus = 8192;  // Linux's limit.
  std::vector<cpu_set_t> mask(most_cpus / CPU_SETSIZE);
  constexpr std::size_t bytes = CPU_ALLOC_SIZE(most_cpus);
  sched_getaffinity(0, bytes, mask.data());
  for (int cpu = 0; cpu < most_cpus; ++cpu) {
    if (CPU_ISSET_S(cpu, bytes, mask.data())) cpus.insert(cpu);
  }
  return {cpus.begin(), cpus.end()};
}

int physical_cores() {
  std::set<std::string> cores;
  for (const int cpu : allowed_cpus()) {
    std::string siblings = std::to_string(cpu);
    std::ifstream(join("/sys/devices/system/cpu/cpu", cpu, "/topology/thread_siblings_list")) >>
        siblings;
    cores.insert(siblings);
  }
  return cores.empty() ? omp_get_num_procs() : static_cast<int>(cores.size());
}

std::array<std::size_t, 3> listed_cache_bytes(const fs::path& root) {
  std::array<std::size_t, 3> sizes{};
  for (int index = 0;; ++index) {
    const fs::path folder = root / join("sys/devices/system/cpu/cpu0/cache/index", index);
    std::size_t level = 0;
    if (!(std::ifstream(folder / "level") >> level)) return sizes;
    std::string type;
    std::size_t kibibytes = 0;
    std::ifstream(folder / "type") >> type;
    std::ifstream(folder / "size") >> kibibytes;
    if (type != "Instruction" && level >= 1 && level <= sizes.size()) {
      sizes[level - 1] = kibibytes << 10;
    }
  }
}

std::array<std::size_t, 3> stated_cache_bytes(std::string_view text) {
  std::array<std::size_t, 3> sizes{};
  const char* at = text.data();
  const char* const end = at + text.size();
  for (std::size_t& size : sizes) {
    int kibibytes = 0;
    const auto [stop, error] = std::from_chars(at, end, kibibytes);
    const bool ends_well = &size == &sizes.back() ? stop == end : stop != end && *stop == ',';
    if (error != std::errc{} || kibibytes < 1 || !ends_well) {
      fail("cpu: YOKE_CACHES is \"", text,
           "\"; give the KiB of L1, L2 and L3, such as 48,2048,32768");
    }
    size = static_cast<std::size_t>(kibibytes) << 10;
    at = stop == end ? end : stop + 1;
  }
  return sizes;
}

const std::array<std::size_t, 3>& cache_bytes() {
  return once([] {
    if (const std::string text = setting("YOKE_CACHES"); !text.empty()) {
      return stated_cache_bytes(text);
    }
    // Linux lists them on every processor. The C library knows them on x86 alone, but needs no
    // sysfs.
    std::array found = listed_cache_bytes();
    constexpr std::array names{_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE,
                               _SC_LEVEL3_CACHE_SIZE};
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] == 0) found[i] = static_cast<std::size_t>(std::max(sysconf(names[i]), 0L));
    }
    return found;
  });
}

CacheSizes assumed_caches() {
  const auto size = [](int level, Index common) {
    return cache_bytes()[level] != 0 ? static_cast<Index>(cache_bytes()[level]) : common;
  };
  return once([&] {
    return CacheSizes{size(0, Index{32} << 10), size(1, Index{512} << 10),
                      size(2, Index{32} << 20)};
  });
}

std::optional<int> cpu_quota(const fs::path& root) {
  const std::optional<Index> cpus = cgroup_cpus(root);
  if (!cpus) return std::nullopt;
  return static_cast<int>(std::min<Index>(*cpus, most_threads));
}

int threads_within(int offered, std::optional<int> quota) {
  const bool told = !environment("OMP_NUM_THREADS").empty();
  return std::min(offered, told ? most_threads : quota.value_or(most_threads));
}

int default_threads() {
  const std::optional<int> quota = once([] { return cpu_quota(); });
  return threads_within(std::min(omp_get_max_threads(), omp_get_thread_limit()), quota);
}

}  // namespace yoke::detail::cpu
