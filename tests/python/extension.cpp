// A user's extension: functions that yoke/python.hpp binds, and C++'s own calls to set beside the
// module's.

#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include <thread>

#include "yoke/python.hpp"
#include "yoke/yoke.hpp"

namespace {

namespace nb = nanobind;
using Exec = const yoke::ExecutionSpace&;
using yoke::Index;
using yoke::Layout;
using yoke::View;

template <class T>
using Vector = View<T, 1, Layout::strided>;
template <class T>
using Plane = View<T, 2, Layout::strided>;

/// Each element takes `rounds` dependent steps.
void slow_sevens(Exec exec, Vector<double> x, int rounds) {
  yoke::parallel_for(exec, "sevens", x.size(), YOKE_KERNEL((Index i) {
                       double value = 0;
                       for (int round = 0; round < rounds; ++round) value = value / 2 + 3.5;
                       x(i) = value;
                     }));
}

yoke::Array<double> exponentials(Exec exec, Vector<const double> x) {
  yoke::Array<double> result(exec, {x.size()}, "exponentials");
  const auto out = result.view();
  yoke::parallel_for(exec, "exp", x.size(),
                     YOKE_KERNEL((Index i) { out(i) = yoke::math::exp(x(i)); }));
  return result;
}

template <class T>
std::tuple<T, T, T> reductions(Exec exec, Plane<const T> x) {
  return {yoke::sum(exec, x), yoke::dot(exec, x, x), yoke::norm2(exec, x)};
}

void product(Exec exec, double alpha, Plane<const double> a, Plane<const double> b,
             Plane<double> c) {
  yoke::gemm(exec, alpha, a, b, alpha, c);
}

yoke::Array<double> normals(Exec exec, std::uint64_t seed, Index count) {
  yoke::Array<double> result(exec, {count});
  yoke::fill_normal(exec, seed, result);
  return result;
}

Index solve(Exec exec, const std::string& path, Vector<const double> b, Vector<double> x) {
  return yoke::solvers::cg(exec, yoke::read_matrix_market<double>(exec, path), b, x).iterations;
}

/// It has no space.
double corner(View<const double, 2, Layout::column_major> x) { return x(x.extent(0) - 1, 0); }

struct LegacyTensor {
  std::byte tensor[48];
  void* context;
  void (*deleter)(LegacyTensor*);
};

/// Consumes a capsule, and calls its deleter on a thread that Python does not know, or after
/// Python's end.
void drop_elsewhere(nb::handle capsule, bool at_exit) {
  static LegacyTensor* tensor = nullptr;
  tensor = static_cast<LegacyTensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"));
  if (tensor == nullptr) throw nb::python_error();
  PyCapsule_SetName(capsule.ptr(), "used_dltensor");
  const auto drop = [] { tensor->deleter(tensor); };
  if (!at_exit) return std::thread(drop).join();
  if (Py_AtExit(drop) != 0) throw yoke::Error("Python has no room for another function at exit");
}

}  // namespace

NB_MODULE(extension, m) {
  m.def("slow_sevens", &slow_sevens, nb::call_guard<nb::gil_scoped_release>());
  m.def("exponentials", &exponentials);
  m.def("reductions", &reductions<float>);
  m.def("reductions", &reductions<double>);
  m.def("product", &product);
  m.def("normals", &normals);
  m.def("solve", &solve);
  m.def("corner", &corner);
  m.def("other_queue", [](Exec exec) { return exec.new_queue(); });
  m.def("drop_elsewhere", &drop_elsewhere);
}
