#include "borrowed.hpp"
#include "yoke/backends/select_space.hpp"

namespace yoke::detail::python {

void bind_spaces(nb::module_& module) {
  const nb::call_guard<WithoutGil> unlocked;
  nb::class_<Event>(module, "Event", "A point in a queue, from `ExecutionSpace.mark`.")
      .def("done", &Event::done, unlocked,
           "Whether the work before the point has ended. Does not wait.")
      .def("wait", &Event::wait, unlocked,
           "Waits for the work before the point, and raises if it failed.");

  nb::class_<ExecutionSpace>(module, "ExecutionSpace",
                             "A processor, and a queue of work on it. Get one from `select_space`.")
      .def_prop_ro("name", &ExecutionSpace::name, R"(Such as "cpu:16" or "cuda:0".)")
      .def_prop_ro(
          "kind", [](Exec exec) { return to_string(exec.kind()); },
          R"("serial", "cpu", "cuda" or "sim".)")
      .def_prop_ro("threads", &ExecutionSpace::threads,
                   "The CPU threads that an operation may use.")
      .def_prop_ro(
          "memory_space", [](Exec exec) { return to_string(exec.memory_space()); },
          R"(Where its arrays live: "host" or "device".)")
      .def_prop_ro("selection_note", &ExecutionSpace::selection_note,
                   R"(Why "auto" took no GPU, or else empty.)")
      .def(
          "fence",
          [](Exec exec) {
            {
              const WithoutGil waiting;
              exec.fence();
            }
            release_finished_arrays();
          },
          "Waits for all queued work, and raises if some of it failed.")
      .def("mark", &ExecutionSpace::mark, unlocked, "The present end of the queue.")
      .def("new_queue", &ExecutionSpace::new_queue, unlocked,
           "Another queue on the same processor.")
      .def("wait_for", nb::overload_cast<Exec>(&ExecutionSpace::wait_for, nb::const_), "other"_a,
           unlocked, "Holds later work back until the other queue has done what it has now.")
      .def("wait_for", nb::overload_cast<const Event&>(&ExecutionSpace::wait_for, nb::const_),
           "other"_a, unlocked, "Holds later work back until the event has passed.")
      .def("release_cached_memory", &ExecutionSpace::release_cached_memory, unlocked,
           "Gives back the freed blocks that yoke keeps for reuse.")
      .def(
          "__eq__",
          [](Exec exec, nb::handle other) {
            return nb::isinstance<ExecutionSpace>(other) && exec == nb::cast<Exec>(other);
          },
          "other"_a.none())
      .def("__hash__", [](Exec exec) { return exec.backend().id(); })
      .def("__repr__", [](Exec exec) { return join("<yoke.ExecutionSpace ", exec.name(), ">"); })
      .def("__getstate__", &ExecutionSpace::name)
      .def("__setstate__", [](ExecutionSpace& exec, const std::string& name) {
        new (&exec) ExecutionSpace(select_space(name));
      });

  module.def(
      "select_space",
      [](const std::optional<std::string>& name) {
        return name ? select_space(*name) : select_space();
      },
      "name"_a = nb::none(), unlocked,
      "A space with a new queue. The name is serial, cpu[:threads], cuda[:device], sim or auto, which\n"
      "takes a usable GPU or else the CPU. With no name it follows YOKE_BACKEND, or else auto.");
  module.def(
      "adopt_stream",
      // NOLINTNEXTLINE(performance-no-int-to-ptr): Python passes a stream as a number.
      [](std::uintptr_t stream) { return adopt_stream(reinterpret_cast<CUstream_st*>(stream)); },
      "stream"_a, unlocked,
      "A cuda space that queues its work on the stream with this handle, such as PyTorch's\n"
      "`stream.cuda_stream` or CuPy's `stream.ptr`. The stream must outlive the space and its arrays.");
  module.def(
      "cuda_stream", [](Exec exec) { return reinterpret_cast<std::uintptr_t>(cuda_stream(exec)); },
      "space"_a, "The handle of a cuda space's stream.");
  module.def("seconds_between", seconds_between, "first"_a, "second"_a, unlocked,
             "The time from one event to another, by their processor's clock. Waits for both.");
}

}  // namespace yoke::detail::python
