#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shape.hpp"
#include "stage.hpp"

namespace yoke::bench {

enum class Type { f32, f64, f16, bf16 };

inline constexpr const char* type_names[] = {"f32", "f64", "f16", "bf16"};

inline const char* to_string(Type type) { return type_names[static_cast<int>(type)]; }

/// The scalar of every operation that takes one, so that peers can use the same.
inline constexpr double alpha = 0.7;

/// The scalar of `scale`. Millions of repeats neither overflow nor underflow.
inline constexpr double scale_factor = -1.0000001;

/// The iterations of `cg`, unless it has reached the rounding error by then.
inline constexpr int cg_iterations = 64;

/// That of the random fills.
inline constexpr std::uint64_t fill_seed = 2026;

/// The integers with a floating-point type's size.
template <class T>
using IntegerLike = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

/// One point of the stencil, so that peers can use the same.
template <class T>
YOKE_FUNCTION T seven_points(T centre, T below, T above, T north, T south, T west, T east) {
  return yoke::fma(T{0.125}, below + above + north + south + west + east, T{0.25} * centre);
}

/// An operation bound to a stage's arrays.
struct Work {
  std::function<void()> run;
  double bytes;  ///< Each input read once and each output written once.
  double flops;

  /// Set where no bits are promised: the outputs' relative error against double precision.
  std::function<double()> error = nullptr;
};

/// Work that moves `elements` and does `flops`, each for every one of `count` items.
template <class T, class Run>
Work work(const Stage& stage, Index count, double elements, double flops, const Run& run) {
  const auto items = static_cast<double>(count);
  return {[run, exec = stage.exec()] { run(exec); }, items * elements * sizeof(T), items * flops};
}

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
  bool batched = false;  ///< Whether the shape starts with a count of matrices.
};

inline constexpr Family vector_family{1, 1, false, {1 << 24, 1 << 26, 1 << 23, 1 << 28}};
inline constexpr Family gemv_family{2, 2, false, {4096, 8192, 4096, 16384}};
inline constexpr Family gemm_family{3, 2, true, {512, 2048, 2048, 4096}};
inline constexpr Family batch_family{4, 2, false, {8, 8, 8, 8}, true};
inline constexpr Family systems_family{3, 2, false, {8, 8, 8, 8}, true};
inline constexpr Family cube_family{3, 3, false, {160, 384, 192, 512}};
inline constexpr Family sparse_family{1, 1, false, {1 << 20, 1 << 22, 1 << 20, 1 << 24}};
inline constexpr Family solver_family{1, 1, false, {1 << 15, 1 << 18, 1 << 18, 1 << 21}};
inline constexpr Family segment_family{2, 2, false, {4096, 8192, 4096, 16384}};
inline constexpr Family image_family{2, 2, false, {1024, 4096, 2048, 8192}};
inline constexpr Family function_family{1, 1, false, {1 << 18, 1 << 20, 1 << 20, 1 << 23}};
inline constexpr Family particle_family{1, 1, false, {1 << 22, 1 << 24, 1 << 22, 1 << 26}};

/// The shape is the count of terms or particles, and that of cells.
inline constexpr Family cell_family{2, 1, false, {1 << 22, 1 << 24, 1 << 22, 1 << 24}};

struct Case;

struct Operation {
  std::string_view name;
  const Family* family;
  bool by_default;
  Bind bind_f32;
  Bind bind_f64;

  /// In place of those two, for `gemm`, which has more types and variants.
  Work (*bind_case)(Stage&, const Case&) = nullptr;
};

/// One row of a table.
struct Case {
  const Operation* operation;
  Type type;
  Shape shape;
  Math math = Math::exact;
  bool a_transposed = false;
  bool b_transposed = false;
  double beta = 0;  ///< Of `gemm`.

  Work bind(Stage& stage) const {
    if (operation->bind_case != nullptr) return operation->bind_case(stage, *this);
    return (type == Type::f32 ? operation->bind_f32 : operation->bind_f64)(stage, shape);
  }

  /// "NT" and the like.
  std::string transposes() const { return {a_transposed ? 'T' : 'N', b_transposed ? 'T' : 'N'}; }

  /// The operation's name, with what sets this case apart.
  std::string title() const;
  std::string name() const;
};

/// What the command line asks for.
struct Selection {
  std::vector<std::string> operations;  ///< Names, "all", or a BLAS name such as "saxpy".
  std::optional<std::string> size;
  std::optional<Type> type;
  Math math = Math::exact;
};

/// All that `yoke compare` offers.
std::vector<Operation> built_in_operations();

/// Those of them whose work is counted in bytes and floating-point operations, as a roofline needs.
std::vector<Operation> arithmetic_operations();

/// Those of them that call yoke::math.
std::vector<Operation> function_operations();

/// Those of them that draw numbers, sum exactly, scatter and sort.
std::vector<Operation> particle_operations();

/// Those of them on a SparseMatrix, and the solvers.
std::vector<Operation> sparse_operations();

/// Those of them on strided operands.
std::vector<Operation> strided_operations();

/// Making a SparseMatrix from compressed rows, which `yoke compare` lacks.
std::vector<Operation> preparation_operations();

/// Those of them that multiply matrices.
std::vector<Operation> product_operations();

/// Those of them that are written on the patterns.
std::vector<Operation> pattern_operations();

/// "fill, copy, ...".
std::string operation_names(const std::vector<Operation>& catalogue);

/// Throws for an unknown operation, or a size that does not suit one.
std::vector<Case> select_cases(const std::vector<Operation>& catalogue, const Selection& selection,
                               Index DefaultSides::* default_side);

}  // namespace yoke::bench
