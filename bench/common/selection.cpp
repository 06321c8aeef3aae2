// From the words of a command line to the cases to run.

#include <algorithm>
#include <cmath>
#include <utility>

#include "operations.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::fail;

const Operation* find(const std::vector<Operation>& catalogue, std::string_view name) {
  const auto found =
      std::find_if(catalogue.begin(), catalogue.end(),
                   [&](const Operation& operation) { return operation.name == name; });
  return found == catalogue.end() ? nullptr : &*found;
}

std::vector<Case> named_cases(const std::vector<Operation>& catalogue, const Selection& selection) {
  std::vector<Case> cases;
  const auto add = [&](const Operation& operation, std::optional<Type> only) {
    const bool fast = selection.math == Math::fast;
    if (fast && only.value_or(Type::f32) != Type::f32) fail("--math: fast is only for f32");
    if (fast) only = Type::f32;
    if ((fast || only == Type::f16 || only == Type::bf16) && operation.bind_case == nullptr) {
      if (selection.operations.empty()) return;
      fail(fast ? "--math fast" : to_string(*only), " is only for gemm, and not for ",
           operation.name);
    }
    for (const Type type : only ? std::vector{*only} : std::vector{Type::f32, Type::f64}) {
      cases.push_back({&operation, type, {}, selection.math});
    }
  };
  for (const Operation& operation : catalogue) {
    if (selection.operations.empty() && operation.by_default) add(operation, selection.type);
  }
  for (const std::string& name : selection.operations) {
    const bool blas_prefix = name.starts_with('s') || name.starts_with('d');
    if (name == "all") {
      for (const Operation& operation : catalogue) add(operation, selection.type);
    } else if (const Operation* operation = find(catalogue, name)) {
      add(*operation, selection.type);
    } else if (const Operation* typed = blas_prefix ? find(catalogue, name.substr(1)) : nullptr) {
      const Type type = name[0] == 's' ? Type::f32 : Type::f64;
      if (selection.type.value_or(type) != type) {
        fail(name, " is ", to_string(type), ", but --type is ", to_string(*selection.type),
             "; name ", typed->name, " instead");
      }
      add(*typed, type);
    } else {
      fail("unknown operation \"", name, "\"; use ", operation_names(catalogue), " or all");
    }
  }
  return cases;
}

/// One number is every side, but a batch has as many matrices as hold `batch_elements`. Beside
/// vectors, a number far above any default side can only mean a count of elements.
Shape shape_for(const Operation& operation, const Shape& size, bool beside_vectors,
                Index batch_elements) {
  const Family& family = *operation.family;
  if (size.size() == family.sides) return size;
  if (size.size() != 1) {
    fail("--size: ", operation.name, " takes one number",
         family.sides > 1 ? detail::join(" or ", family.sides) : "", ", but ", shape_text(size),
         " has ", size.size());
  }
  Index side = size[0];
  if (family.batched) {
    if (beside_vectors) batch_elements = std::exchange(side, family.defaults.with_gpu);
    Shape shape(family.sides, side);
    shape[0] = std::max(batch_elements / side / side, Index{1});
    return shape;
  }
  if (beside_vectors && side > family.defaults.with_gpu) {
    side = std::llround(std::pow(static_cast<double>(side), 1.0 / family.array_rank));
  }
  return Shape(family.sides, side);  // NOLINT(modernize-return-braced-init-list): that is a list.
}

}  // namespace

std::string Case::title() const {
  return detail::join(operation->name, math == Math::fast ? " fast" : "",
                      a_transposed || b_transposed ? detail::join(" ", transposes()) : "",
                      beta != 0 ? detail::join(" beta=", beta) : "");
}

std::string Case::name() const {
  return detail::join(title(), " ", to_string(type), " ", shape_text(shape));
}

std::string operation_names(const std::vector<Operation>& catalogue) {
  std::string names;
  for (const Operation& operation : catalogue) {
    names.append(names.empty() ? "" : ", ").append(operation.name);
  }
  return names;
}

std::vector<Case> select_cases(const std::vector<Operation>& catalogue, const Selection& selection,
                               Index DefaultSides::* default_side) {
  std::vector<Case> cases = named_cases(catalogue, selection);
  const bool has_vectors = std::any_of(cases.begin(), cases.end(), [](const Case& one) {
    return one.operation->family->sides == 1;
  });
  for (Case& one : cases) {
    const Family& family = *one.operation->family;
    const Shape size =
        selection.size ? parse_shape(*selection.size) : Shape{family.defaults.*default_side};
    one.shape = shape_for(*one.operation, size, has_vectors && selection.size,
                          vector_family.defaults.*default_side / 8);
  }
  return cases;
}

}  // namespace yoke::bench
