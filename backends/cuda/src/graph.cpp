// Recording on a GPU: the stream's work is captured into a CUDA graph.

#include "device.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::cuda {
namespace {

using Graph = std::unique_ptr<CUgraph_st,
                              decltype([](cudaGraph_t graph) { worked(cudaGraphDestroy(graph)); })>;

class GraphLaunch final : public Task {
 public:
  GraphLaunch(const Graph& graph, int ordinal) : ordinal_(ordinal) {
    check(cudaGraphInstantiateWithFlags(&executable_, graph.get(), 0), "record");
  }
  GraphLaunch(const GraphLaunch&) = delete;
  GraphLaunch& operator=(const GraphLaunch&) = delete;
  ~GraphLaunch() override {
    const DeviceScope scope(ordinal_);
    worked(cudaGraphExecDestroy(executable_));
  }

  void run(Backend& backend) const override {
    Queue& queue = queue_of(backend);
    const DeviceScope scope(queue.ordinal());
    // A graph takes one thread at a time, and a scan in it must not land amid another thread's.
    const ScanScratch turn = queue.scan_scratch();
    queue.note_launch();
    check(cudaGraphLaunch(executable_, queue.stream()), Activity::current());
  }

 private:
  int ordinal_;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace

void Queue::capture(FunctionRef<void()> step) {
  if (stream_ == nullptr || stream_ == cudaStreamLegacy) {
    fail(
        "record: CUDA cannot record its default stream; use new_queue(), or adopt a stream of your own");
  }
  const auto end_capture = [&](cudaError_t& status) {
    cudaGraph_t graph = nullptr;
    status = cudaStreamEndCapture(stream_, &graph);
    worked(status);
    return Graph(graph);
  };
  cudaError_t status = cudaSuccess;
  {
    // The relaxed mode lets the pools allocate workspace meanwhile.
    const DeviceScope scope(ordinal_);
    check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed), "record");
  }
  try {
    step();
  } catch (...) {
    const DeviceScope scope(ordinal_);
    end_capture(status);
    throw;
  }
  const DeviceScope scope(ordinal_);
  const Graph graph = end_capture(status);
  check(status, "record");
  tape()->tasks.push_back(std::make_unique<GraphLaunch>(graph, ordinal_));
}

}  // namespace yoke::detail::cuda
