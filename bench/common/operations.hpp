#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shape.hpp"
#include "stage.hpp"

namespace yoke::bench {

enum class Type { f32, f64 };

inline const char* to_string(Type type) { return type == Type::f32 ? "f32" : "f64"; }

/// The scalar of every operation that takes one, so that peers can use the same.
inline constexpr double alpha = 0.7;

/// An operation bound to a stage's arrays.
struct Work {
  std::function<void()> run;
  double bytes;  ///< Each input read once and each output written once.
  double flops;
};

using Bind = Work (*)(Stage&, const Shape&);

/// Sides that keep a default run short.
struct DefaultSides {
  Index without_gpu;
  Index with_gpu;
  Index unified;  ///< The arrays stay within 256 MiB.
  Index against_peers;
};

/// What a group of operations takes as its shape.
struct Family {
  std::size_t sides;  ///< The length of the shape.
  int array_rank;     ///< Of the largest operand.
  bool counts_flops;  ///< Whether arithmetic, and not memory, sets the ceiling.
  DefaultSides defaults;
};

inline constexpr Family vector_family{1, 1, false, {1 << 24, 1 << 26, 1 << 23, 1 << 28}};
inline constexpr Family gemv_family{2, 2, false, {4096, 8192, 4096, 16384}};
inline constexpr Family gemm_family{3, 2, true, {512, 2048, 2048, 4096}};

struct Operation {
  std::string_view name;
  const Family* family;
  bool by_default;
  Bind bind_f32;
  Bind bind_f64;
};

/// One row of a table.
struct Case {
  const Operation* operation;
  Type type;
  Shape shape;

  Work bind(Stage& stage) const {
    return (type == Type::f32 ? operation->bind_f32 : operation->bind_f64)(stage, shape);
  }

  std::string name() const;
};

/// What the command line asks for.
struct Selection {
  std::vector<std::string> operations;  ///< Names, "all", or a BLAS name such as "saxpy".
  std::optional<std::string> size;
  std::optional<Type> type;
};

const std::vector<Operation>& built_in_operations();

/// "fill, copy, ...".
std::string operation_names(const std::vector<Operation>& catalogue);

/// Throws for an unknown operation, or a size that does not suit one.
std::vector<Case> select_cases(const std::vector<Operation>& catalogue, const Selection& selection,
                               Index DefaultSides::* default_side);

}  // namespace yoke::bench
