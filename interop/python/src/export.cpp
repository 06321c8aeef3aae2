// Lends a yoke.Array to other libraries.

#include <nanobind/stl/pair.h>

#include "array.hpp"
#include "dlpack.hpp"
#include "yoke/cuda/backend.hpp"

namespace yoke::detail::python {
namespace {

using Device = std::pair<int, int>;

Device device_of(const AnyArray& array) {
  const ExecutionSpace& exec = array.storage->exec;
  const MemorySpace space = array.elements.space();
  if (exec.kind() != BackendKind::cuda)
    return {space == MemorySpace::device ? dlpack::extension : dlpack::cpu, 0};
  if (space == MemorySpace::host || space == MemorySpace::pinned) return {dlpack::cpu, 0};
  return {space == MemorySpace::device ? dlpack::cuda : dlpack::managed,
          cuda::ordinal_of(exec.backend())};
}

/// Makes the array's queued work come before the consumer's.
void order_consumer(const AnyArray& array, std::optional<std::intptr_t> stream) {
  Storage& storage = *array.storage;
  const int device = device_of(array).first;
  const bool has_streams = device == dlpack::cuda || device == dlpack::managed;
  if (stream && (has_streams ? *stream == 0 || *stream < dlpack::no_ordering
                             : *stream != dlpack::no_ordering)) {
    throw nb::buffer_error(join("__dlpack__: stream is ", *stream, "; use None, -1",
                                has_streams ? ", 1 or 2 for a default stream, or a stream's handle"
                                            : " or none at all, since the array is not on a GPU")
                               .c_str());
  }
  storage.has_gpu_consumers = storage.has_gpu_consumers || has_streams;
  if (stream == dlpack::no_ordering || array.elements.space() == MemorySpace::host) return;
  const WithoutGil unlocked;
  if (device != dlpack::cuda) return storage.exec.fence();  // The consumer may be the host.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): DLPack passes a stream as a number.
  auto* const theirs = reinterpret_cast<CUstream_st*>(stream.value_or(dlpack::legacy_stream));
  cuda::hold_stream(storage.exec.backend(), theirs);
}

template <class Managed>
nb::object capsule_of(const AnyArray& array, [[maybe_unused]] bool is_copy) {
  struct Loan {
    AnyArray array;
    Managed managed;
  };
  auto loan = std::make_unique<Loan>(Loan{array, {}});
  Operand& elements = loan->array.elements;
  Managed& managed = loan->managed;
  const auto [type, number] = device_of(array);
  managed.tensor = {elements.data,
                    {type, number},
                    elements.rank,
                    {static_cast<std::uint8_t>(array.type.kind), array.type.bits, 1},
                    elements.extents,
                    elements.strides,
                    0};
  managed.context = loan.get();
  managed.deleter = [](Managed* self) { delete static_cast<Loan*>(self->context); };
  if constexpr (std::is_same_v<Managed, dlpack::Versioned>) {
    managed.major_version = 1;
    managed.flags = is_copy ? Managed::copied : 0;
  }
  // A consumer renames the capsule, and then calls the deleter itself.
  PyObject* const capsule = PyCapsule_New(&managed, Managed::name, [](PyObject* self) {
    if (PyCapsule_IsValid(self, Managed::name) == 0) return;
    auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(self, Managed::name));
    unused->deleter(unused);
  });
  if (capsule == nullptr) throw nb::python_error();
  std::ignore = loan.release();
  return nb::steal(capsule);
}

nb::object lend(AnyArray array, std::optional<std::intptr_t> stream,
                std::optional<std::pair<int, int>> max_version, std::optional<Device> wanted,
                std::optional<bool> copy) {
  const bool moves = wanted && *wanted != device_of(array);
  if (moves && (wanted->first != dlpack::cpu || copy == false)) {
    throw nb::buffer_error(join("__dlpack__: the array is on ", array.storage->exec.name(),
                                ", and can be lent only there, or as a copy on the host")
                               .c_str());
  }
  const bool copies = moves || copy == true;
  if (copies)
    array = array.copy_in("__dlpack__", moves ? MemorySpace::host : array.elements.space());
  order_consumer(array, stream);
  return max_version && max_version->first >= 1 ? capsule_of<dlpack::Versioned>(array, copies)
                                                : capsule_of<dlpack::Legacy>(array, copies);
}

/// Throws unless the array can be lent as `flags` ask.
void fill_buffer(const AnyArray& array, Py_buffer& view, int flags) {
  const Operand& x = array.elements;
  if (x.space() == MemorySpace::device) {
    fail("the array is in the memory of ", array.storage->exec.name(),
         "; copy it with yoke.to_host");
  }
  if (format_of(array.type) == nullptr)
    fail("Python's buffers cannot hold ", name_of(array.type), "; use DLPack");
  if (x.space() != MemorySpace::host) {
    const WithoutGil unlocked;
    array.storage->exec.fence();
  }
  auto strides = std::make_unique<Py_ssize_t[]>(max_rank);
  for (int d = 0; d < x.rank; ++d) strides[d] = x.strides[d] * x.element_bytes;
  static constinit std::max_align_t nothing{};  // NumPy takes a null address for "allocate".
  view = {x.data != nullptr ? x.data : &nothing,
          nullptr,
          x.size() * x.element_bytes,
          x.element_bytes,
          0,
          x.rank,
          const_cast<char*>(format_of(array.type)),
          const_cast<Index*>(x.extents),
          strides.get(),
          nullptr,
          nullptr};
  const auto asks = [&](int flag) { return (flags & flag) == flag; };
  const char order = asks(PyBUF_C_CONTIGUOUS) || !asks(PyBUF_STRIDES)
                         ? 'C'
                         : (asks(PyBUF_F_CONTIGUOUS) ? 'F' : 'A');
  if ((order != 'A' || asks(PyBUF_ANY_CONTIGUOUS)) && PyBuffer_IsContiguous(&view, order) == 0) {
    fail("the array is not contiguous; copy it with yoke.to_host");
  }
  if (!asks(PyBUF_FORMAT)) view.format = nullptr;
  if (!asks(PyBUF_STRIDES)) view.strides = nullptr;
  if (!asks(PyBUF_ND)) view.shape = nullptr, view.ndim = 1;
  view.internal = strides.release();
}

}  // namespace

int get_buffer(PyObject* self, Py_buffer* view, int flags) noexcept {
  try {
    const AnyArray* const array = as_array(self);
    if (array == nullptr) fail("the array was never constructed");
    fill_buffer(*array, *view, flags);
    view->obj = Py_NewRef(self);
    return 0;
  } catch (const std::exception& error) {
    view->obj = nullptr;
    PyErr_SetString(PyExc_BufferError, error.what());
    return -1;
  }
}

void release_buffer(PyObject*, Py_buffer* view) noexcept {
  delete[] static_cast<Py_ssize_t*>(view->internal);
}

void bind_export(nb::class_<AnyArray>& array) {
  array.def("__dlpack_device__", device_of, "DLPack's type of device, and its number.")
      .def(
          "__dlpack__", lend, nb::kw_only(), "stream"_a = nb::none(), "max_version"_a = nb::none(),
          "dl_device"_a = nb::none(), "copy"_a = nb::none(),
          "Lends the elements through DLPack. `stream` waits for the array's queue, and None means\n"
          "CUDA's legacy default stream.")
      .def(
          "__array__",
          [](nb::pointer_and_handle<AnyArray> self, nb::handle dtype, nb::handle copy) {
            // NumPy asks only after the buffer was refused, and would hide the reason.
            const nb::object buffer = nb::steal(PyMemoryView_FromObject(self.h.ptr()));
            if (!buffer.is_valid()) throw nb::python_error();
            return nb::module_::import_("numpy").attr("array")(buffer, "dtype"_a = dtype,
                                                               "copy"_a = copy);
          },
          "dtype"_a = nb::none(), "copy"_a = nb::none(),
          "NumPy's view of it. It never copies from a GPU.");
}

}  // namespace yoke::detail::python
