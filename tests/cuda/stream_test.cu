// The cuda backend beside a caller's own CUDA code. A slow kernel makes a missing wait show.

#include <cuda_runtime.h>

#include <thread>

#include "support/support.hpp"

namespace test {
namespace {

__global__ void stall_kernel() {
  constexpr long long cycles = 100'000'000;  // About 50 ms.
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void store_kernel(float* to, float value) { *to = value; }

void stall(const ExecutionSpace& exec) {
  REQUIRE(cudaLaunchKernel(stall_kernel, 1, 1, nullptr, 0, yoke::cuda_stream(exec)) == cudaSuccess);
}

constexpr Index n = 100'000;

/// CUDA loads a kernel at its first launch, and waits for the whole GPU to do so.
void load_kernels() {
  Array<float> x(space(), {n});
  yoke::fill(space(), 1, x);
  yoke::sum(space(), x);
}

TEST_CASE("a block is not reused while a queue still reads it") {
  load_kernels();
  const ExecutionSpace other = space().new_queue();
  for (const bool borrowed : {false, true}) {
    const ExecutionSpace& reader = borrowed ? other : space();
    const ExecutionSpace& writer = borrowed ? space() : other;
    Array<float, 0> total(reader, {});
    const float* address = nullptr;
    {
      Array<float> ones(space(), {n});
      address = ones.data();
      yoke::fill(space(), 1, ones);
      ones.used_on(reader);
      reader.wait_for(space());
      stall(reader);
      yoke::sum(reader, ones, total);
    }
    Array<float> nines(writer, {n});
    CHECK(nines.data() != address);
    yoke::fill(writer, 9, nines);
    CHECK(download(total, reader)[0] == n);
  }
}

TEST_CASE("a pinned source may die before its copy has run") {
  Array<float> target(space(), {n});
  {
    Array<float> source(space(), {n}, "", MemorySpace::pinned);
    yoke::fill(serial(), 7, source);
    stall(space());
    yoke::copy(space(), source, target);
  }
  Array<float> next(space(), {n}, "", MemorySpace::pinned);
  yoke::fill(serial(), 1, next);
  CHECK(holds(target, std::vector<float>(n, 7)));
}

TEST_CASE("a copy is done with pageable memory when it returns") {
  Array<float> target(space(), {n});
  std::vector<float> source(n, 7);
  stall(space());
  yoke::copy(space(), yoke::view(source), target);
  source.assign(n, 1);
  CHECK(holds(target, std::vector<float>(n, 7)));
}

TEST_CASE("large copies with pageable memory arrive whole, behind the queue's work") {
  constexpr Index count = 9'000'003;
  const std::vector<float> values = Random(1).reals<float>(count);
  Array<float> x(space(), {count});
  stall(space());
  yoke::fill(space(), 1, x);
  yoke::copy(space(), yoke::view(values), x);
  stall(space());
  yoke::scale(space(), -1, x);
  std::vector<float> back = download(yoke::reversed(x));
  yoke::scale(serial(), -1, yoke::view(back));
  CHECK(std::equal(values.begin(), values.end(), back.rbegin()));
  yoke::copy(space(), yoke::reversed(yoke::view(back)), x);
  CHECK(holds(x, values));
}

TEST_CASE("wait_for orders two queues") {
  load_kernels();
  const ExecutionSpace other = space().new_queue();
  Array<float> x(space(), {n});
  stall(space());
  yoke::fill(space(), 2, x);
  other.wait_for(space());
  CHECK(yoke::sum(other, x) == 2 * n);
}

TEST_CASE("a copy on one queue overlaps a kernel on another") {
  load_kernels();
  const ExecutionSpace other = space().new_queue();
  Array<float> source(other, {n}, "", MemorySpace::pinned);
  Array<float> target(other, {n});
  yoke::fill(serial(), 7, source);
  for (int i = 0; i < 10; ++i) stall(space());
  const yoke::Event kernels_ended = space().mark();
  yoke::copy(other, source, target);
  other.fence();
  CHECK(!kernels_ended.done());
  CHECK(download(target, other) == std::vector<float>(n, 7));
  space().fence();
}

TEST_CASE("an event holds back only the work after it") {
  load_kernels();
  const ExecutionSpace other = space().new_queue();
  Array<float> x(space(), {n});
  stall(space());
  yoke::fill(space(), 2, x);
  const yoke::Event filled = space().mark();
  for (int i = 0; i < 10; ++i) stall(space());
  const yoke::Event stalled = space().mark();
  other.wait_for(filled);
  CHECK(yoke::sum(other, x) == 2 * n);
  CHECK(!stalled.done());
  space().fence();
}

TEST_CASE("prefetch moves unified memory both ways") {
  const Array<float> x(space(), {n}, "x", MemorySpace::unified);
  for (const MemorySpace towards : {MemorySpace::device, MemorySpace::host}) {
    yoke::prefetch(space(), x, towards);
    space().fence();
    int place = -9;
    REQUIRE(cudaMemRangeGetAttribute(&place, sizeof(place),
                                     cudaMemRangeAttributeLastPrefetchLocation, x.data(),
                                     n * sizeof(float)) == cudaSuccess);
    CHECK(place == (towards == MemorySpace::host ? cudaCpuDeviceId : 0));
  }
}

TEST_CASE("a recording takes in the caller's own launches on its stream") {
  Array<float> x(space(), {1});
  const yoke::Recording step = yoke::record(space(), "step", [&] {
    float* memory = x.data();
    float value = 5;
    void* arguments[] = {&memory, &value};
    REQUIRE(cudaLaunchKernel(store_kernel, 1, 1, arguments, 0, yoke::cuda_stream(space())) ==
            cudaSuccess);
    yoke::scale(space(), 2, x);
  });
  CHECK(holds(x, {0}));
  step.replay();
  CHECK(holds(x, {10}));
}

TEST_CASE("an adopted stream and foreign memory stay the caller's") {
  cudaStream_t stream = nullptr;
  float* memory = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  REQUIRE(cudaMalloc(&memory, sizeof(float)) == cudaSuccess);
  {
    const ExecutionSpace exec = yoke::adopt_stream(stream);
    CHECK(yoke::cuda_stream(exec) == stream);
    const auto x = yoke::view(memory, 1, MemorySpace::device);
    stall(exec);
    float value = 5;
    void* arguments[] = {&memory, &value};
    REQUIRE(cudaLaunchKernel(store_kernel, 1, 1, arguments, 0, stream) == cudaSuccess);
    yoke::scale(exec, 2, x);
    CHECK(download(x, exec)[0] == 10);
  }
  CHECK(cudaMemsetAsync(memory, 0, sizeof(float), stream) == cudaSuccess);
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
  CHECK(cudaFree(memory) == cudaSuccess);
}

TEST_CASE("the default stream works, but cannot record") {
  const ExecutionSpace exec = yoke::adopt_stream(nullptr);
  CHECK_ERROR("cannot record its default stream", yoke::record(exec, "step", [] {}));
  CHECK(yoke::sum(exec, upload<float>({1, 2}, exec)) == 3);
}

TEST_CASE("cuda and sim refuse each other's memory") {
  const ExecutionSpace pretend = yoke::simulate_gpu();
  CHECK_ERROR("but sim's", yoke::sum(space(), Array<float>(pretend, {1}, "", MemorySpace::pinned)));
  CHECK_ERROR("sim does not know the address", yoke::sum(pretend, Array<float>(space(), {1})));
}

TEST_CASE("an error that the caller left behind is not yoke's") {
  REQUIRE(cudaSetDevice(-1) != cudaSuccess);
  std::vector<float> values;
  for (int i = 1; i <= 100; ++i) values.push_back(static_cast<float>(i));
  CHECK(yoke::sum(space(), upload(values)) == 5050);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

TEST_CASE("an event is not done early while another thread captures a graph") {
  load_kernels();
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  for (int i = 0; i < 4; ++i) stall(space());
  const yoke::Event end = space().mark();
  REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
  std::thread([&] { CHECK_FALSE(end.done()); }).join();
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  end.wait();
}

TEST_CASE("a new thread's first product takes the kernel that any other does") {
  constexpr Index side = 512;
  const auto a =
      upload<yoke::Float16, 2>(Random(4).reals<yoke::Float16>(side * side), {side, side});
  Array<float, 2> here(space(), {side, side});
  Array<float, 2> there(space(), {side, side});
  yoke::matmul(space(), a, a, here);
  std::thread([&] { yoke::matmul(space(), a, a, there); }).join();
  CHECK(holds(there, download(here)));  // Without a tensor map, it would round otherwise.
}

TEST_CASE("ordinary memory passes for unified where the GPU can read it") {
  int readable = 0;
  REQUIRE(cudaDeviceGetAttribute(&readable, cudaDevAttrPageableMemoryAccess, 0) == cudaSuccess);
  MESSAGE("pageableMemoryAccess is ", readable);
  std::vector<float> ordinary{1, 2, 3};
  const auto x = yoke::view(ordinary.data(), 3, MemorySpace::unified);
  if (readable != 0) {
    CHECK(yoke::sum(space(), x) == 6);
  } else {
    CHECK_ERROR("CUDA does not know the address", yoke::sum(space(), x));
  }
}

}  // namespace
}  // namespace test
