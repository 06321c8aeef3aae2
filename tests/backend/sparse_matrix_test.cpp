#include <map>

#include "support/sparse.hpp"

namespace test {
namespace {

using yoke::SparseMatrix;

/// The documented order: a chain of up to 128 entries, or else a `dot`.
template <class T>
T documented_row(const std::vector<T>& values, const std::vector<T>& elements) {
  if (values.size() > 128) return yoke::dot(serial(), yoke::view(values), yoke::view(elements));
  T chain = 0;
  for (std::size_t j = 0; j < values.size(); ++j) chain = std::fma(values[j], elements[j], chain);
  return chain;
}

template <class T, class I>
void check_owned_products(std::initializer_list<Index> lengths, Index rows) {
  Random random(rows + sizeof(T));
  const Index width = random.integer(1, 300);
  const T alpha = rows == 33 || rows == 16 ? 0 : random.pick<T>({1, T(-0.7)});
  const T beta = rows % 4 == 2 || rows >= 200 ? 0 : random.pick<T>({1, T(0.3)});
  std::vector<T> x = alpha == 0 ? std::vector(width, nan<T>) : random.reals<T>(width);
  x.push_back(nan<T>);  // No entry names it, and nothing that pads may read it.
  std::vector<T> y = beta == 0 ? std::vector(rows, nan<T>) : random.reals<T>(rows);
  Array<T> y_there = rows % 2 == 0 ? upload(y) : upload<T>({y.rbegin(), y.rend()});

  std::vector<I> starts{0};
  std::vector<I> columns;
  std::vector<T> values;
  for (T& out : y) {
    const std::vector<T> row = random.reals<T>(random.pick(lengths));
    std::vector<T> elements;
    for (const T value : row) {
      // Every other entry lies on a diagonal, as a stencil's do.
      const Index on_diagonal = width - 1 - (std::ssize(starts) + std::ssize(elements)) % width;
      const Index column = elements.size() % 2 == 0 ? on_diagonal : random.integer(0, width - 1);
      columns.push_back(static_cast<I>(width - column));
      elements.push_back(x[column]);
      values.push_back(value);
    }
    starts.push_back(static_cast<I>(values.size()));
    const T sum = documented_row(row, elements);
    const T kept = beta == 0 ? 0 : beta * out;
    out = alpha == 0 ? kept : beta == 0 ? alpha * sum : std::fma(alpha, sum, kept);
  }

  const Array<I> starts_there = upload(starts);
  const Array<I> columns_there = upload(columns);
  const Array<T> old_values = upload(random.reals<T>(starts.back()));
  SparseMatrix a(space(), yoke::CsrMatrix(space(), {rows, width + 1}, starts_there, columns_there,
                                          old_values));
  CHECK(holds(a.to_csr(space()).values, download(old_values)));
  const Array<T> backwards = upload<T>({values.rbegin(), values.rend()});
  a.set_values(space(), yoke::reversed(backwards));

  INFO(rows, " rows");
  if (rows % 2 == 0) {
    yoke::spmv(space(), alpha, a, upload<T>({x.rbegin(), x.rend()}), beta, y_there);
    CHECK(holds(y_there, y));
  } else {
    const Array<T> x_there = upload(x);
    yoke::spmv(space(), upload<T, 0>({alpha}, {}), a, yoke::reversed(x_there), beta,
               yoke::reversed(y_there));
    CHECK(holds(yoke::reversed(y_there), y));
  }
  const yoke::CsrArrays<T> csr = a.to_csr(space());
  CHECK(holds(csr.row_starts, {starts.begin(), starts.end()}));
  CHECK(holds(csr.columns, {columns.begin(), columns.end()}));
  CHECK(holds(csr.values, values));
  if (rows >= 200)
    CHECK(a.bytes() <= a.entries() * Index{4 + sizeof(T)} + 4 * rows + a.entries() / 8);
}

TEST_CASE("a SparseMatrix sums each row in the order that its length gives") {
  for (const Index rows : {0, 1, 7, 8, 31, 32, 33, 200, 1001}) {
    check_owned_products<float, std::int32_t>({0, 1, 2, 3, 4, 5, 7, 8, 9, 27, 127, 128, 129}, rows);
    check_owned_products<double, std::int64_t>({7, 7, 7, 7, 6}, rows + 2);
    check_owned_products<double, std::int32_t>({0, 0, 1, 81, 128, 129, 255, 256, 1025}, rows / 2);
  }
  check_owned_products<float, std::int64_t>({0}, 300);
  check_owned_products<float, std::int64_t>({3, 20'000}, 6);
  check_owned_products<double, std::int32_t>({130, 1024, 3000}, 9);
  if (on_cuda()) check_owned_products<float, std::int32_t>({1'600'000}, 2);
  check_owned_products<double, std::int32_t>({1, 2, 3}, 20'000);
}

TEST_CASE_TEMPLATE("columns may lie any distance apart, on both sides of 2^16", T, float, double) {
  Random random(sizeof(T));
  constexpr Index width = 1 << 19;
  const std::vector<T> x = random.reals<T>(width);
  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<T> values;
  std::vector<T> y;
  // Of each 32 rows, one has an odd gap: before its first entry, or before another.
  for (const int odd_gap : {0, 1, 65'535, 65'536, 131'073, -1}) {
    for (const int odd_entry : {0, 1, 5}) {
      for (int row = 0; row < 32; ++row) {
        int column = 70'000;
        T sum = 0;
        for (int entry = 0; entry < 6 + row % 5; ++entry) {
          column += row == 9 && entry == odd_entry ? odd_gap : entry * (1000 + row);
          columns.push_back(column);
          values.push_back(random.real<T>());
          sum = std::fma(values.back(), x[column], sum);
        }
        starts.push_back(static_cast<int>(columns.size()));
        y.push_back(sum);
      }
    }
  }
  const Array<int> starts_there = upload(starts);
  const Array<int> columns_there = upload(columns);
  const Array<T> values_there = upload(values);
  const SparseMatrix a(space(), yoke::CsrMatrix(space(), {std::ssize(y), width}, starts_there,
                                                columns_there, values_there));
  Array<T> y_there(space(), {y.size()});
  yoke::spmv(space(), a, upload(x), y_there);
  CHECK(holds(y_there, y));
  CHECK(holds(a.to_csr(space()).columns, {columns.begin(), columns.end()}));
}

TEST_CASE_TEMPLATE("rows may repeat earlier ones with a shift, or nearly so", T, float, double) {
  Random random(sizeof(T));
  constexpr Index rows = 9'000;
  constexpr Index width = rows + 200;
  const std::vector<T> x = random.reals<T>(width);
  // A stencil, nodes of three unknowns, a band that runs backwards, and one group of rows repeated.
  const auto diagonal = [](Index row) {
    const Index kinds[] = {row, row / 3 * 3, rows - row / 8 * 8 + row % 8, row % 8};
    return kinds[row / 600 % 4];
  };
  HostTriplets<T> a{rows, width};
  std::vector<T> y(rows);
  for (Index row = 0; row < rows; ++row) {
    for (const Index offset : {0, 2, 50, 52, 150}) {
      if (row % 100 == 0 && offset == 2) continue;  // A boundary.
      const Index column = diagonal(row) + offset + (random.integer(0, 300) == 0 ? 1 : 0);
      a.add(row, column, random.real<T>());
      y[row] = std::fma(a.values.back(), x[column], y[row]);
    }
  }
  const SparseMatrix<T> there = a.on();
  Array<T> y_there(space(), {rows});
  yoke::spmv(space(), there, upload(x), y_there);
  CHECK(holds(y_there, y));
  const Array<T> backwards = upload<T>({x.rbegin(), x.rend()});
  yoke::spmv(space(), there, yoke::reversed(backwards), yoke::reversed(y_there));
  CHECK(holds(yoke::reversed(y_there), y));
  yoke::spmv(space(), 1, there, upload(x), -1, yoke::reversed(y_there));
  CHECK(holds(y_there, std::vector<T>(rows)));
}

TEST_CASE("triplets of one place are added in the order given, at first and with new values") {
  Random random(3);
  for (const Index count : {0, 1, 50, 6000}) {
    HostTriplets<float> listed{random.integer(1, 9), random.integer(1, 400)};
    for (Index i = 0; i < count; ++i) {
      listed.add(random.integer(0, listed.rows - 1), random.integer(0, listed.columns - 1),
                 random.real<float>());
    }
    SparseMatrix<float> a = listed.on();
    for (int round = 0; round < 2; ++round) {
      std::map<std::pair<int, Index>, float> sums;
      for (Index i = 0; i < count; ++i)
        sums[{listed.row_of[i], listed.column_of[i]}] += listed.values[i];
      std::vector<float> values;
      values.reserve(sums.size());
      std::vector<float> dense(listed.rows * listed.columns);
      for (const auto& [place, sum] : sums)
        values.push_back(dense[place.first * listed.columns + place.second] = sum);
      CHECK(a.entries() == std::ssize(sums));
      CHECK(holds(a.to_csr(space()).values, values));
      CHECK(dense_of(a) == dense);
      listed.values = random.reals<float>(count);
      a.set_values(space(), upload(listed.values));
    }
  }
}

TEST_CASE("a SparseMatrix may have 2^31 - 1 columns") {
  constexpr Index most = std::numeric_limits<int>::max();
  const auto a = HostTriplets<float>{2, most, {1, 0, 1}, {0, most - 1, most - 1}, {1, 2, 3}}.on();
  CHECK(holds(a.to_csr(space()).columns, {most - 1, 0, most - 1}));
  CHECK_ERROR("each extent must be from 0 to 2147483647", HostTriplets<float>{2, most + 1}.on());
}

TEST_CASE("a product with a SparseMatrix can be recorded, and sees new values") {
  HostTriplets<double> listed{2, 200, {0}, {1}, {2}};
  for (Index j = 0; j < 200; ++j) listed.add(1, j, 1);
  SparseMatrix<double> a = listed.on();
  const auto x = upload(std::vector<double>(200, 3));
  Array<double> y(space(), {2});
  const auto step = yoke::record(space(), "step", [&] { yoke::spmv(space(), 1, a, x, 1, y); });
  step.replay();
  a.set_values(space(), upload(std::vector<double>(201, 10)));
  step.replay();
  CHECK(holds(y, {36, 6600}));
}

TEST_CASE("bad triplets and a misused SparseMatrix are refused by name") {
  using Listed = HostTriplets<double>;
  CHECK_ERROR("is -1x3", Listed{-1, 3}.on());
  CHECK_ERROR("row_of has 1 element", Listed{2, 3, {0}, {0, 1}, {1, 2}}.on());
  CHECK_ERROR("row_of(1) is 2, but the matrix has 2 rows",
              Listed{2, 3, {0, 2, 5}, {0, 1, 1}, {1, 2, 3}}.on());
  CHECK_ERROR("column_of(0) is -1, but the matrix has 3 columns",
              Listed{2, 3, {0, 2}, {-1, 1}, {1, 2}}.on());
  CHECK_ERROR("column_of(0) is 4294967296", Listed{2, 3, {0}, {Index{1} << 32}, {1}}.on());

  SparseMatrix<double> a = Listed{2, 2, {0, 0}, {1, 1}, {1, 2}}.on();
  Array<double> x(space(), {2});
  const Array<double> three(space(), {3});
  CHECK_ERROR("the matrix was made of 2 triplets", a.set_values(space(), three));
  CHECK_ERROR("A is 2x2, x has 3 elements", yoke::spmv(space(), a, three, x));
  CHECK_ERROR("overlap", yoke::spmv(space(), a, x, x));
  CHECK(dense_of(a) == std::vector<double>{0, 3, 0, 0});
  if (on_gpu()) {
    CHECK_ERROR("A (\"SparseMatrix\") is in host memory",
                yoke::spmv(space(), Listed{2, 2}.on(serial()), x, x));
    CHECK_ERROR("is in device memory", a.to_csr(serial()));
  }
  const SparseMatrix<double> heir = std::move(a);
  CHECK_ERROR("it was moved from", a.to_csr(space()));  // NOLINT(bugprone-use-after-move)
}

}  // namespace
}  // namespace test
