// A solve whose matrix and preconditioner are Fortran procedures.

#include "registry.hpp"

namespace yoke::detail::fortran {
namespace {

/// Calls one of `procedures` on two dense vectors.
using Apply = void (*)(void* procedures, bool precondition, yoke_view from, yoke_view to);

/// C has one context for all callbacks, so this one carries the caller's.
struct Operators {
  Apply apply;
  void* procedures;
  yoke_solver_options options;

  template <bool Precondition>
  static yoke_status call(void* context, yoke_view from, yoke_view to) {
    const Operators& self = *static_cast<const Operators*>(context);
    const std::int64_t bytes = to.extents[0] * (to.type == YOKE_F32 ? 4 : 8);
    const Loan input(from, bytes);
    const Loan output(to, bytes);
    self.apply(self.procedures, Precondition, from, to);
    return YOKE_OK;
  }

  static int progress(void* context, std::int64_t iterations, double residual) {
    const yoke_solver_options& options = static_cast<const Operators*>(context)->options;
    return options.progress(options.context, iterations, residual);
  }
};

}  // namespace

extern "C" yoke_status yoke_detail_fortran_solve(const yoke_space* space, Apply apply,
                                                 void* procedures, bool preconditioned, yoke_view b,
                                                 yoke_view x, yoke_solver_options options,
                                                 yoke_solver_report* report) {
  Operators operators{apply, procedures, options};
  options.context = &operators;
  if (options.progress != nullptr) options.progress = Operators::progress;
  return yoke_solve_operator(space, Operators::call<false>,
                             preconditioned ? Operators::call<true> : nullptr, b, x, options,
                             report);
}

}  // namespace yoke::detail::fortran
