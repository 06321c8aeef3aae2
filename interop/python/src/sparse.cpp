#include "sparse.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "yoke/matrix_market.hpp"

namespace yoke::detail::python {
namespace {

using Sides = std::pair<Index, Index>;

constexpr const char* class_name = "SparseMatrix";

/// A vector that a matrix is made of. The matrix is a copy anyway, so it may be strided or on the
/// host.
class Ingredient : public Input {
 public:
  Ingredient(const Call& call, const char* name, ArrayLike array)
      : Input(call, name, array, 1), dense_(elements()) {
    const bool is_far =
        dense_.space() == MemorySpace::host && !call.exec.backend().is_synchronous();
    if (!is_far && dense_.strides[0] == 1) return;
    const WithoutGil unlocked;
    copy_ = AnyArray::copy_of(call.exec, call.operation, dense_, type(), MemorySpace::device);
    dense_ = copy_.elements;
    dense_.name = name;
  }

  const Operand& dense() const { return dense_; }
  IndexOperand dense_indices() const { return {dense_, indices().is_signed, 0}; }

 private:
  Operand dense_;
  AnyArray copy_{};
};

AnySparse from_csr(Exec exec, Sides shape, ArrayLike starts, ArrayLike places, ArrayLike entries) {
  const Call call{exec, class_name};
  const Ingredient row_starts(call, "row_starts", starts);
  const Ingredient columns(call, "columns", places);
  const Ingredient values(call, "values", entries);
  const bool is_narrow = row_starts.type() == element_type<std::int32_t>;
  if (!is_narrow && row_starts.type() != element_type<std::int64_t>)
    row_starts.refuse_type("int32 or int64");
  columns.expect_like(row_starts);
  return values.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    const CsrOperands csr{
        {shape.first, shape.second}, row_starts.dense(), columns.dense(), values.dense()};
    (is_narrow ? check_csr<std::int32_t> : check_csr<std::int64_t>)(exec, csr);
    return AnySparse{exec, SparseMatrix<T>(Sparse<T>::from_csr(exec, csr))};
  });
}

AnySparse from_triplets(Exec exec, Sides shape, ArrayLike rows, ArrayLike columns,
                        ArrayLike entries) {
  const Call call{exec, class_name};
  const Ingredient row_of(call, "row_of", rows);
  const Ingredient column_of(call, "column_of", columns);
  const Ingredient values(call, "values", entries);
  return values.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    return AnySparse{exec, SparseMatrix<T>(Sparse<T>::from_triplets(
                               exec, {shape.first, shape.second}, row_of.dense_indices(),
                               column_of.dense_indices(), values.dense()))};
  });
}

void set_values(const AnySparse& self, Exec exec, ArrayLike entries) {
  const Ingredient values({exec, "set_values"}, "values", entries);
  values.expect_type(self.type(), "the matrix");
  const WithoutGil unlocked;
  self.use_on(exec, [&]<class T>(const SparseMatrix<T>& a) {
    Sparse<T>::set_values(exec, a.storage(), values.dense());
  });
}

using CsrParts = std::tuple<AnyArray, AnyArray, AnyArray>;

CsrParts to_csr(const AnySparse& self, Exec exec) {
  const WithoutGil unlocked;
  CsrParts parts{};
  self.use_on(exec, [&](const auto& a) {
    const auto owner = std::make_shared<decltype(a.to_csr(exec))>(a.to_csr(exec));
    const auto adopt = [&]<class T>(const Array<T>& part) {
      return AnyArray::adopt(exec, operand("", part), element_type<T>, owner);
    };
    parts = {adopt(owner->row_starts), adopt(owner->columns), adopt(owner->values)};
  });
  return parts;
}

Sides sides_of(const AnySparse& self) { return {self.extents()[0], self.extents()[1]}; }

Index entries_of(const AnySparse& self) {
  return std::visit([](const auto& a) { return a.entries(); }, self.matrix);
}

nb::object to_scipy(const AnySparse& self) {
  const nb::object as_numpy = nb::module_::import_("numpy").attr("asarray");
  const auto on_host = [&](const AnyArray& part) {
    return as_numpy(part.copy_in("to_scipy", MemorySpace::host));
  };
  const auto [row_starts, columns, values] = to_csr(self, self.exec);
  return nb::module_::import_("scipy.sparse")
      .attr("csr_array")(nb::make_tuple(on_host(values), on_host(columns), on_host(row_starts)),
                         sides_of(self));
}

void multiply_sparse(const Call& call, const ScalarArgument& alpha, const AnySparse& matrix,
                     ArrayLike vector, const ScalarArgument& beta, ArrayLike result) {
  const Input x(call, "x", vector, 1);
  const Written y(call, "y", result, 1);
  x.expect_type(matrix.type(), "a");
  y.expect_type(matrix.type(), "a");
  const WithoutGil unlocked;
  matrix.use_on(call.exec, [&]<class T>(const SparseMatrix<T>& a) {
    Sparse<T>::multiply(call.exec, alpha.as<T>(), a.storage(), x.elements(), beta.as<T>(),
                        y.elements());
  });
}

AnySparse read_file(Exec exec, const std::filesystem::path& path, TypeLike dtype) {
  const ElementType type = element_type_of("read_matrix_market", dtype);
  const WithoutGil unlocked;
  if (type == element_type<float>) return {exec, read_matrix_market<float>(exec, path)};
  if (type != element_type<double>)
    fail<WrongType>("read_matrix_market: dtype is ", name_of(type), "; use float32 or float64");
  return {exec, read_matrix_market<double>(exec, path)};
}

}  // namespace

AnySparse AnySparse::from_foreign(Exec exec, nb::handle matrix) {
  Sides shape;
  if (!nb::hasattr(matrix, "tocsr") || !nb::try_cast(matrix.attr("shape"), shape)) {
    fail<WrongType>(class_name, ": matrix is of type ", nb::inst_name(matrix).c_str(),
                    "; pass a two-dimensional one of scipy.sparse, or triplets");
  }
  const auto part = [](nb::handle whole, const char* name) { return nb::object(whole.attr(name)); };
  if (nb::str("coo").equal(nb::getattr(matrix, "format", nb::none()))) {
    return from_triplets(exec, shape, {part(matrix, "row")}, {part(matrix, "col")},
                         {part(matrix, "data")});
  }
  const nb::object csr = matrix.attr("tocsr")();
  return from_csr(exec, shape, {part(csr, "indptr")}, {part(csr, "indices")}, {part(csr, "data")});
}

void bind_sparse(nb::module_& module) {
  nb::class_<AnySparse>(
      module, class_name,
      "A sparse matrix of float32 or float64 that owns its entries, in the memory of its space.\n\n"
      "Making one waits. The vectors that it is made of may be on the host.")
      .def(
          "__init__",
          [](AnySparse* self, Exec exec, nb::handle matrix) {
            new (self) AnySparse(AnySparse::from_foreign(exec, matrix));
          },
          "space"_a, "matrix"_a,
          "Copies a matrix of scipy.sparse or cupyx.scipy.sparse, in any format.")
      .def(
          "__init__",
          [](AnySparse* self, Exec exec, Sides shape, ArrayLike row_of, ArrayLike column_of,
             ArrayLike values) {
            new (self) AnySparse(from_triplets(exec, shape, row_of, column_of, values));
          },
          "space"_a, "shape"_a, "row_of"_a, "column_of"_a, "values"_a,
          "Puts values[i] at (row_of[i], column_of[i]). The values of one place are added in the order given.")
      .def_static("from_csr", from_csr, "space"_a, "shape"_a, "row_starts"_a, "columns"_a,
                  "values"_a, "Copies compressed rows, with each row's entries in their order.")
      .def_prop_ro("shape", sides_of, "The rows and the columns.")
      .def_prop_ro(
          "rows", [](const AnySparse& self) { return self.extents()[0]; }, "Their number.")
      .def_prop_ro(
          "columns", [](const AnySparse& self) { return self.extents()[1]; }, "Their number.")
      .def_prop_ro("entries", entries_of, "The number that are stored, zeros included.")
      .def_prop_ro(
          "dtype", [](const AnySparse& self) { return name_of(self.type()); },
          "NumPy's name for the values' type.")
      .def_prop_ro(
          "space", [](const AnySparse& self) { return self.exec; }, "The space that made it.")
      .def(
          "set_values", set_values, "space"_a, "values"_a,
          "Replaces the values and keeps the pattern. They come in the order of the triplets that made the\n"
          "matrix, or else in that of `to_csr`.")
      .def("to_csr", to_csr, "space"_a,
           "Copies of its row starts, columns and values, in the space's memory.")
      .def("to_scipy", to_scipy, nb::sig("def to_scipy(self) -> typing.Any"),
           "A copy as a scipy.sparse.csr_array. Waits.")
      .def("__repr__",
           [](const AnySparse& self) {
             return join("<yoke.SparseMatrix ", name_of(self.type()), " (", self.extents()[0], ", ",
                         self.extents()[1], ") with ", entries_of(self), " entries on ",
                         self.exec.name(), ">");
           })
      .def("__getstate__",
           [](const AnySparse& self) {
             return std::tuple(self.exec, sides_of(self), to_csr(self, self.exec));
           })
      .def("__setstate__",
           [](AnySparse& self,
              const std::tuple<ExecutionSpace, Sides,
                               std::tuple<nb::object, nb::object, nb::object>>& state) {
             const auto& [exec, shape, parts] = state;
             new (&self) AnySparse(from_csr(exec, shape, {std::get<0>(parts)}, {std::get<1>(parts)},
                                            {std::get<2>(parts)}));
           });

  module.def(
      "spmv",
      [](Exec exec, const AnySparse& a, ArrayLike x, ArrayLike y) {
        multiply_sparse({exec, "spmv"}, ScalarArgument(1), a, x, ScalarArgument(0), y);
      },
      "space"_a, "a"_a, "x"_a, "y"_a, "y = a·x");
  module.def(
      "spmv",
      [](Exec exec, ScalarLike alpha, const AnySparse& a, ArrayLike x, ScalarLike beta,
         ArrayLike y) {
        const Call call{exec, "spmv"};
        multiply_sparse(call, {call, "alpha", alpha}, a, x, {call, "beta", beta}, y);
      },
      "space"_a, "alpha"_a, "a"_a, "x"_a, "beta"_a, "y"_a, "y = alpha·a·x + beta·y");
  module.def(
      "read_matrix_market", read_file, "space"_a, "path"_a, "dtype"_a = "float64",
      nb::sig(
          "def read_matrix_market(space: ExecutionSpace, path: str | os.PathLike[str], dtype: object = \"float64\") -> SparseMatrix"),
      "Reads a Matrix Market file. An error names the line. Waits.");
  module.def(
      "write_matrix_market",
      [](Exec exec, const AnySparse& matrix, const std::filesystem::path& path) {
        matrix.use_on(exec, [&](const auto& a) { write_matrix_market(exec, a, path); });
      },
      "space"_a, "a"_a, "path"_a, nb::call_guard<WithoutGil>(),
      nb::sig(
          "def write_matrix_market(space: ExecutionSpace, a: SparseMatrix, path: str | os.PathLike[str]) -> None"),
      "Writes a file that reads back with the same bits. Waits.");
}

}  // namespace yoke::detail::python
