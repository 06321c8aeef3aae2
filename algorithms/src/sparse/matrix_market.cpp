#include "yoke/matrix_market.hpp"

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <new>
#include <system_error>

#include "market_parser.hpp"
#include "storage.hpp"
#include "yoke/core/output_file.hpp"
#include "yoke/mirror.hpp"

namespace yoke::detail {
namespace {

template <class T>
Triplets<T> read_triplets(const std::string& path) {
  const std::string name = join("read_matrix_market: ", path);
  std::error_code error;
  if (std::filesystem::is_directory(path, error))
    fail(name, ": it is a folder; name the .mtx file");
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(name, ": ", std::generic_category().message(errno));
  const auto bytes = static_cast<Index>(std::filesystem::file_size(path, error));
  try {
    return parse_matrix_market<T>(file, error ? std::nullopt : std::optional(bytes), name);
  } catch (const std::bad_alloc&) {
    fail<OutOfMemory>(name, ": the host has too little memory for its entries");
  }
}

/// The values in `exec`'s memory. The vector gives its own up.
template <class T>
Array<T> moved_to_space(const ExecutionSpace& exec, std::vector<T>& values) {
  const std::vector<T> owner = std::move(values);
  return yoke::to_space(exec, view(owner));
}

template <class... Numbers>
void append_line(std::string& text, Numbers... numbers) {
  const auto append = [&](auto number) {
    char digits[32];
    text.append(digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr) += ' ';
  };
  (append(numbers), ...);
  text.back() = '\n';
}

}  // namespace
}  // namespace yoke::detail

namespace yoke::matrix_files {

template <Real T>
SparseMatrix<T> read_matrix_market(const ExecutionSpace& exec, const std::string& path) {
  exec.backend().refuse_while_recording("read_matrix_market", "making a matrix");
  detail::Triplets<T> listed = detail::read_triplets<T>(path);
  const auto row_of = detail::moved_to_space(exec, listed.row_of);
  const auto column_of = detail::moved_to_space(exec, listed.column_of);
  const auto values = detail::moved_to_space(exec, listed.values);
  SparseMatrix<T> a(exec, {listed.rows, listed.columns}, row_of, column_of, values);
  a.storage()->assembly = {};
  return a;
}

template <Real T>
void write_matrix_market(const ExecutionSpace& exec, const SparseMatrix<T>& a,
                         const std::string& path) {
  constexpr const char* operation = "write_matrix_market";
  detail::reachable_storage(exec, operation, a.storage());
  exec.backend().refuse_while_recording(operation, "a call that waits");
  try {
    detail::check_writable(operation, path);
    const CsrArrays<T> csr = a.to_csr(exec);
    const auto starts = yoke::to_host(exec, csr.row_starts);
    const auto columns = yoke::to_host(exec, csr.columns);
    const auto values = yoke::to_host(exec, csr.values);
    const detail::DefaultFloatMode mode;
    std::string text = "%%MatrixMarket matrix coordinate real general\n";
    detail::append_line(text, a.rows(), a.columns(), a.entries());
    for (Index row = 0; row < a.rows(); ++row) {
      for (Index i = starts.data()[row]; i < starts.data()[row + 1]; ++i) {
        detail::append_line(text, row + 1, columns.data()[i] + 1, values.data()[i]);
      }
    }
    detail::replace_file(operation, path, text);
  } catch (const std::bad_alloc&) {
    detail::fail<OutOfMemory>(operation, ": the host has too little memory for the text of ", path);
  } catch (const std::filesystem::filesystem_error& error) {
    detail::fail(operation, ": cannot write ", path, ": ", error.code().message());
  }
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(read_matrix_market)
YOKE_DETAIL_INSTANTIATE_FOR_REALS(write_matrix_market)

}  // namespace yoke::matrix_files
