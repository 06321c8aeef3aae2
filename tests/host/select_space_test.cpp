#include "hardware.hpp"
#include "support/scratch.hpp"
#include "support/support.hpp"
#include "yoke/core/settings.hpp"

namespace test {
namespace {

using yoke::select_space;

TEST_CASE("names select backends") {
  CHECK(select_space("serial").kind() == yoke::BackendKind::serial);
  CHECK(select_space("cpu:4").threads() == 4);
  CHECK(select_space("cpu:4").new_queue().name() == "cpu:4");
  CHECK(select_space("cpu").threads() == yoke::cpu_info().threads);
  const ScopedVariable backend("YOKE_BACKEND", "cpu:3");
  CHECK(select_space().name() == "cpu:3");
}

TEST_CASE("a bad name is refused with the good ones") {
  for (const char* name : {"gpu", "", "CPU", "serial:2", "cpu 4", "auto:1"}) {
    CHECK_ERROR("; use serial, cpu[:threads], cuda[:device], sim, or auto", select_space(name));
  }
  for (const char* name :
       {"cpu:", "cpu:0", "cpu:-1", "cpu:4x", "cpu:1.5", "cpu:1025", "cpu:99999999999999"}) {
    CHECK_ERROR("the threads must be a whole number from 1 to 1024", select_space(name));
  }
  CHECK_ERROR("the device must be a whole number", select_space("cuda:-1"));
  CHECK_ERROR("cuda: no GPU", select_space("cuda:255"));
  CHECK_ERROR("serial is not a cuda space", yoke::cuda_stream(serial()));
  const ScopedVariable backend("YOKE_BACKEND", "opencl");
  CHECK_ERROR("unknown backend \"opencl\" (from YOKE_BACKEND)", select_space());
}

// ctest hides every GPU from this program.
TEST_CASE("without a GPU, cuda throws and auto says why it took the CPU") {
  const yoke::GpuList list = yoke::gpu_info();
  REQUIRE(list.gpus.empty());
  REQUIRE_FALSE(list.why_none.empty());
  CHECK_ERROR("cuda: no GPU: " + list.why_none, select_space("cuda"));
  CHECK_ERROR("cuda: no GPU", yoke::adopt_stream(nullptr));
  const ExecutionSpace best = select_space("auto");
  CHECK(best.kind() == yoke::BackendKind::cpu);
  CHECK(contains(best.selection_note(), list.why_none));
  CHECK(select_space("cpu").selection_note().empty());
}

TEST_CASE("YOKE_ISA forces an instruction set") {
  const ScopedVariable portable("YOKE_ISA", "portable");
  CHECK(yoke::cpu_info().instruction_set == "portable");
  const ScopedVariable unknown("YOKE_ISA", "mmx");
  CHECK_ERROR("YOKE_ISA is \"mmx\"", select_space("cpu"));
}

TEST_CASE("letter case and spaces in a setting do not matter") {
  const ScopedVariable set("YOKE_ISA", " Portable");
  CHECK(yoke::cpu_info().instruction_set == "portable");
  const ScopedVariable backend("YOKE_BACKEND", "CPU:3\r");
  CHECK(select_space().name() == "cpu:3");
  const auto is_on = [](const char* value) {
    const ScopedVariable flag("YOKE_TEST_FLAG", value);
    return yoke::detail::is_switched_on("YOKE_TEST_FLAG");
  };
  for (const char* value : {"", "0", "off", "OFF", "no", "False "}) CHECK_FALSE(is_on(value));
  for (const char* value : {"1", "on", "TRUE", "2"}) CHECK(is_on(value));
}

TEST_CASE("cache sizes come from sysfs, or from YOKE_CACHES") {
  using namespace yoke::detail::cpu;
  using Sizes = std::array<std::size_t, 3>;
  const ScratchFolder root;
  CHECK(listed_cache_bytes(root.path) == Sizes{});
  const auto list = [&](const char* index, const char* level, const char* type, const char* size) {
    const std::string folder = std::string("sys/devices/system/cpu/cpu0/cache/index") + index;
    root.write(folder + "/level", level);
    root.write(folder + "/type", type);
    root.write(folder + "/size", size);
  };
  list("0", "1\n", "Data\n", "48K\n");
  list("1", "1\n", "Instruction\n", "32K\n");
  list("2", "2\n", "Unified\n", "2048K\n");
  list("3", "4\n", "Unified\n", "65536K\n");
  CHECK(listed_cache_bytes(root.path) == Sizes{48 << 10, 2 << 20, 0});

  CHECK(stated_cache_bytes("48,2048,1") == Sizes{48 << 10, 2 << 20, 1 << 10});
  for (const char* text :
       {"48", "48,2048,", "1,2,3,4", "0,1,1", "1,-1,1", "48K,2M,32M", "1,1,99999999999"}) {
    CHECK_ERROR("give the KiB of L1, L2 and L3", stated_cache_bytes(text));
  }
}

TEST_CASE("a cgroup's quota is read in both versions, and from its ancestors") {
  using yoke::detail::cpu::cpu_quota;
  const ScratchFolder root;
  CHECK_FALSE(cpu_quota(root.path).has_value());
  root.write("proc/self/cgroup", "0::/jobs/42\n");
  root.write("sys/fs/cgroup/jobs/42/cpu.max", "max 100000\n");
  CHECK_FALSE(cpu_quota(root.path).has_value());
  root.write("sys/fs/cgroup/jobs/cpu.max", "200000 100000\n");
  CHECK(cpu_quota(root.path).value_or(0) == 2);
  for (const char* told : {"", "64"}) {
    const ScopedVariable threads("OMP_NUM_THREADS", told);
    CHECK(yoke::detail::cpu::threads_within(64, cpu_quota(root.path)) == (*told == 0 ? 2 : 64));
  }

  root.write("proc/self/cgroup", "4:cpuset:/\n3:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "250000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  CHECK(cpu_quota(root.path).value_or(0) == 3);
}

}  // namespace
}  // namespace test
