// The peer of Python's large operations: the same calls in a C++ loop. Each function returns the
// seconds of one call.

#include "yoke/core/stopwatch.hpp"
#include "yoke/python.hpp"
#include "yoke/yoke.hpp"

namespace {

using Exec = const yoke::ExecutionSpace&;
using yoke::View;

template <class Call>
double seconds_of_each(Exec exec, int calls, const Call& call) {
  exec.fence();
  const double all = yoke::detail::seconds_of([&] {
    for (int done = 0; done < calls; ++done) call();
    exec.fence();
  });
  return all / calls;
}

}  // namespace

NB_MODULE(from_cxx, m) {
  m.def("axpy", [](Exec exec, double a, View<const double> x, View<double> y, int calls) {
    return seconds_of_each(exec, calls, [&] { yoke::axpy(exec, a, x, y); });
  });
  m.def("dot",
        [](Exec exec, View<const double> x, View<const double> y, View<double, 0> out, int calls) {
          return seconds_of_each(exec, calls, [&] { yoke::dot(exec, x, y, out); });
        });
  m.def("matmul", [](Exec exec, View<const double, 2> a, View<const double, 2> b, View<double, 2> c,
                     int calls) {
    return seconds_of_each(exec, calls, [&] { yoke::matmul(exec, a, b, c); });
  });
}
