#include "borrowed.hpp"

#include <nanobind/stl/pair.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <vector>

#include "dlpack.hpp"
#include "yoke/cuda/backend.hpp"

namespace yoke::detail::python {
namespace {

struct KeptTensor {
  std::shared_ptr<Marker> end_of_use;
  nb::object tensor;
};

/// By the id of their queue, in its order. The GIL guards them. They are never destroyed, since
/// Python is gone by then.
std::map<std::uint64_t, std::deque<KeptTensor>>& kept_tensors() {
  static auto* const kept = new std::map<std::uint64_t, std::deque<KeptTensor>>;
  return *kept;
}

/// Takes over a capsule's tensor. The result calls its deleter.
template <class Managed>
const Managed* consume(nb::handle capsule, nb::object& owner) {
  if (PyCapsule_IsValid(capsule.ptr(), Managed::name) == 0) return nullptr;
  const auto* const managed =
      static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::name));
  owner = nb::capsule(managed, [](void* pointer) noexcept {
    const nb::error_scope pending;  // The deleter may run Python.
    auto* const self = static_cast<Managed*>(pointer);
    if (self->deleter != nullptr) self->deleter(self);
  });
  PyCapsule_SetName(capsule.ptr(), Managed::used_name);
  return managed;
}

std::string type_name_of(nb::handle object) { return nb::inst_name(object).c_str(); }

std::optional<Location> location_of(std::int32_t type, std::int32_t number) {
  if (type == dlpack::cpu) return Location{};
  if (type == dlpack::pinned) return Location{MemorySpace::pinned};
  if (type == dlpack::extension) return Location{MemorySpace::device};
  if ((type != dlpack::cuda && type != dlpack::managed) || number < 0 ||
      number >= cuda::most_devices)
    return std::nullopt;
  return Location{type == dlpack::cuda ? MemorySpace::device : MemorySpace::unified,
                  static_cast<std::int16_t>(number)};
}

bool is_cuda(const ExecutionSpace* exec) {
  return exec != nullptr && exec->kind() == BackendKind::cuda;
}

}  // namespace

void release_finished_arrays() {
  std::vector<nb::object> finished;  // A deleter may call yoke, so they go last.
  std::erase_if(kept_tensors(), [&](const auto& entry) {
    auto& queue = kept_tensors().at(entry.first);
    for (; !queue.empty() && queue.front().end_of_use->passed(); queue.pop_front()) {
      finished.push_back(std::move(queue.front().tensor));
    }
    return queue.empty();
  });
}

Borrowed::Borrowed(const ExecutionSpace* exec, const char* operation, const char* name,
                   nb::handle object, Access access)
    : exec_(exec), operation_(operation), object_(object) {
  elements_.name = name;
  if (const AnyArray* array = as_array(object)) {
    take_array(*array);
    return;
  }
  elements_.label = "";
  if (!take_buffer()) take_tensor();
  expect_aligned();
  if (access == Access::write) expect_writable();
}

Borrowed::~Borrowed() {
  if (elements_.space() == MemorySpace::host) return;  // Work on it is over when its call returns.
  try {
    hand_back();
  } catch (const std::exception&) {
    // Waiting orders everything. A broken queue reports itself at its next call.
    if (is_cuda(exec_)) cuda::wait_for_device(cuda::ordinal_of(exec_->backend()));
  }
}

void Borrowed::take_array(const AnyArray& array) {
  const char* const name = elements_.name;
  elements_ = array.elements;
  elements_.name = name;
  type_ = array.type;
  storage_ = array.storage.get();
  if (elements_.space() == MemorySpace::host || (exec_ != nullptr && *exec_ == storage_->exec))
    return;
  const WithoutGil unlocked;
  exec_ != nullptr ? exec_->wait_for(storage_->exec) : storage_->exec.fence();
}

bool Borrowed::take_buffer() {
  if (PyObject_CheckBuffer(object_.ptr()) == 0) return false;
  if (PyObject_GetBuffer(object_.ptr(), &buffer_, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();  // Such as JAX's on a GPU.
    buffer_.obj = nullptr;
    return false;
  }
  std::string_view format = buffer_.format != nullptr ? buffer_.format : "B";
  constexpr std::string_view native = std::endian::native == std::endian::little ? "@=<" : "@=>!";
  if (format.find_first_of("@=<>!") == 0) {
    if (native.find(format.front()) == std::string_view::npos) {
      refuse<BadArray>("is byte-swapped; convert it with x.astype(x.dtype.newbyteorder(\"=\"))");
    }
    format.remove_prefix(1);
  }
  const std::optional<ElementType> type = type_of_format(format, buffer_.itemsize);
  if (!type)
    refuse<WrongType>("holds items of the format \"", format,
                      "\", which yoke lacks; convert it with astype");
  type_ = *type;
  set_rank(buffer_.ndim);
  elements_.data = buffer_.buf;
  elements_.element_bytes = buffer_.itemsize;
  std::copy_n(buffer_.shape, elements_.rank, elements_.extents);
  if (buffer_.strides == nullptr) elements_.make_dense(Layout::row_major);
  const int shift = std::countr_zero(static_cast<std::uint64_t>(buffer_.itemsize));
  for (int d = 0; d < elements_.rank && buffer_.strides != nullptr; ++d) {
    elements_.strides[d] = buffer_.strides[d] >> shift;
    if ((buffer_.strides[d] & (buffer_.itemsize - 1)) != 0 && elements_.extents[d] > 1) {
      refuse<BadArray>("has a stride of ", buffer_.strides[d],
                       " bytes, which is no whole number of its elements; copy it first");
    }
  }
  is_read_only_ = buffer_.readonly != 0;
  return true;
}

nb::object Borrowed::ask_for_capsule() {
  std::pair device(dlpack::cpu, 0);
  if (nb::hasattr(object_, "__dlpack_device__"))
    device = nb::cast<decltype(device)>(object_.attr("__dlpack_device__")());
  const auto [type, number] = device;
  const std::optional<Location> location = location_of(type, number);
  if (!location ||
      (type == dlpack::extension && exec_ != nullptr && exec_->kind() != BackendKind::sim)) {
    refuse<BadArray>("is on DLPack's device (", type, ", ", number,
                     "), which this space cannot reach; move it to the host or to a CUDA GPU");
  }
  const bool shares_gpu = is_cuda(exec_) && location->device == cuda::ordinal_of(exec_->backend());
  if (type == dlpack::cuda && exec_ != nullptr && !shares_gpu) {
    refuse<BadArray>("is on the device cuda:", number, ", but the space is ", exec_->name(),
                     "; use yoke.select_space(\"cuda:", number, "\"), or move the array");
  }

  nb::dict arguments;
  if (shares_gpu) {
    arguments["stream"] = larger(reinterpret_cast<std::intptr_t>(cuda::stream_of(exec_->backend())),
                                 dlpack::legacy_stream);
  }
  nb::object capsule;
  try {
    capsule = object_.attr("__dlpack__")("max_version"_a = nb::make_tuple(1, 0), **arguments);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    capsule = object_.attr("__dlpack__")(**arguments);  // The producer is older than version 1.
  }
  if (location->device >= 0 && !shares_gpu) {
    const WithoutGil unlocked;
    cuda::wait_for_device(number);
  }
  return capsule;
}

void Borrowed::take_tensor() {
  if (!nb::hasattr(object_, "__dlpack__")) {
    refuse<WrongType>(
        "is of type ", type_name_of(object_),
        ", and not an array; make one with numpy.asarray or yoke.Array, and pass that");
  }
  release_finished_arrays();
  nb::object capsule;
  try {
    capsule = ask_for_capsule();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    refuse<BadArray>("cannot be borrowed from its ", type_name_of(object_), ": ",
                     nb::str(error.value()).c_str());
  } catch (const nb::cast_error&) {
    refuse<BadArray>("has a __dlpack_device__ that gives no pair of integers");
  }

  const dlpack::Tensor* tensor = nullptr;
  if (const auto* versioned = consume<dlpack::Versioned>(capsule, tensor_)) {
    if (versioned->major_version != 1)
      refuse<BadArray>("has DLPack's version ", versioned->major_version, ", and yoke knows 1");
    is_read_only_ = (versioned->flags & dlpack::Versioned::read_only) != 0;
    is_copy_ = (versioned->flags & dlpack::Versioned::copied) != 0;
    tensor = &versioned->tensor;
  } else if (const auto* legacy = consume<dlpack::Legacy>(capsule, tensor_)) {
    tensor = &legacy->tensor;
  } else {
    refuse<BadArray>("has a __dlpack__ that gives no unused DLPack capsule");
  }
  // JAX does not say so itself.
  is_read_only_ = is_read_only_ || type_name_of(object_).starts_with("jax");

  type_ = {static_cast<ElementType::Kind>(tensor->dtype.code), tensor->dtype.bits};
  if (tensor->dtype.lanes != 1 || name_of(type_) == nullptr) {
    refuse<WrongType>("holds DLPack's type ", int{tensor->dtype.code}, " of ",
                      int{tensor->dtype.bits}, " bits, which yoke lacks; convert it first");
  }
  const std::optional<Location> location =
      location_of(tensor->device.device_type, tensor->device.device_id);
  if (!location)
    refuse<BadArray>("is on DLPack's device type ", tensor->device.device_type,
                     ", which yoke cannot reach");
  set_rank(tensor->ndim);
  elements_.data =
      static_cast<std::byte*>(tensor->data) + (tensor->data != nullptr ? tensor->byte_offset : 0);
  elements_.location = *location;
  elements_.element_bytes = type_.bits / 8;
  std::copy_n(tensor->shape, elements_.rank, elements_.extents);
  try {
    checked_bytes("View", "", elements_.extents, elements_.rank, elements_.element_bytes);
    elements_.make_dense(Layout::row_major);
    // CuPy divides a negative stride's bytes as unsigned. Addresses wrap, so the bytes are right.
    const int shift = std::countr_zero(static_cast<std::uint64_t>(elements_.element_bytes));
    for (int d = 0; d < elements_.rank && tensor->strides != nullptr; ++d) {
      const std::int64_t stride = tensor->strides[d];
      elements_.strides[d] = stride >> (63 - shift) == 1 ? (stride << shift) >> shift : stride;
    }
    check_view(elements_.data, elements_.extents, elements_.strides, elements_.rank,
               elements_.element_bytes, Layout::strided);
  } catch (const Error& error) {
    refuse<BadArray>("is a bad ", error.what());
  }
}

void Borrowed::set_rank(int rank) {
  if (rank < 0 || rank > max_rank)
    refuse<WrongType>("has rank ", rank, "; reshape it to at most ", max_rank);
  elements_.rank = rank;
}

void Borrowed::expect_aligned() const {
  const Index alignment =
      elements_.element_bytes / (type_.kind == ElementType::Kind::complex ? 2 : 1);
  if ((reinterpret_cast<std::uintptr_t>(elements_.data) & (alignment - 1)) != 0 &&
      elements_.size() > 0) {
    refuse<BadArray>("is not aligned to its elements of ", alignment, " bytes; copy it first");
  }
}

void Borrowed::expect_writable() const {
  for (int d = 0; d < elements_.rank; ++d) {
    if (elements_.strides[d] == 0 && elements_.extents[d] > 1 && elements_.size() > 0) {
      refuse<BadArray>("is broadcast along axis ", d,
                       ", so its elements share memory; pass a copy of it as the output");
    }
  }
  if (is_read_only_)
    refuse<BadArray>(
        "is read-only; pass a writable array as the output, such as a copy or a yoke.Array");
  if (is_copy_)
    refuse<BadArray>(
        "is lent only as a copy, so the result would be lost; pass an array that lends its own memory");
}

void Borrowed::hand_back() {
  if (storage_ != nullptr) {
    if (exec_ != nullptr) {
      if (*exec_ != storage_->exec) storage_->exec.wait_for(*exec_);
      return;
    }
    const WithoutGil unlocked;
    if (is_cuda(&storage_->exec)) cuda::wait_for_device(cuda::ordinal_of(storage_->exec.backend()));
    storage_->exec.fence();
    return;
  }
  if (exec_ == nullptr && elements_.location.device >= 0) {
    const WithoutGil unlocked;
    cuda::wait_for_device(elements_.location.device);
  }
  if (exec_ == nullptr || exec_->backend().is_synchronous()) return;

  Backend& queue = exec_->backend();
  const std::shared_ptr<Marker> end_of_use = queue.mark(Timed::no);
  kept_tensors()[queue.id()].push_back({end_of_use, std::move(tensor_)});
  if (elements_.space() == MemorySpace::pinned) {
    const WithoutGil unlocked;  // Its owner takes it for the host's, and knows of no queue.
    end_of_use->wait();
  } else if (is_cuda(exec_)) {
    const nb::object stream = nb::module_::import_("yoke._streams").attr("current_stream")(object_);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python passes a stream as a number.
    cuda::hold_stream(queue, reinterpret_cast<CUstream_st*>(nb::cast<std::intptr_t>(stream)));
  }
}

}  // namespace yoke::detail::python
