#include "support/support.hpp"

namespace test {
namespace {

template <class T, class I>
void check_random_matrices() {
  Random random(sizeof(T) + sizeof(I));
  for (int round = 0; round < 30; ++round) {
    const Index rows = round == 0 ? 0 : random.integer(1, 700);
    const Index width = random.integer(1, 300);
    const T alpha = random.pick<T>({0, 1, T(-0.7)});
    const T beta = random.pick<T>({0, 1, T(0.3)});
    const std::vector<T> x = alpha == 0 ? std::vector(width, nan<T>) : random.reals<T>(width);
    std::vector<T> y = beta == 0 ? std::vector(rows, nan<T>) : random.reals<T>(rows);
    const Array<T> x_there = upload<T>({x.rbegin(), x.rend()});
    Array<T> y_there = upload(y);

    std::vector<I> starts{0};
    std::vector<I> columns;
    std::vector<T> values;
    for (T& out : y) {
      T sum = 0;
      const bool is_long = round % 2 == 1 || random.integer(0, 30) == 0;
      const Index longest = !is_long ? 11 : (round == 1 ? 2500 : 200);
      for (auto left = random.pick<Index>({0, 1, 3, 7, 7, longest}); left > 0; --left) {
        columns.push_back(static_cast<I>(random.integer(0, width - 1)));
        values.push_back(random.real<T>());
        sum = std::fma(values.back(), x[columns.back()], sum);
      }
      starts.push_back(static_cast<I>(values.size()));
      const T kept = beta == 0 ? 0 : beta * out;
      out = alpha == 0 ? kept : beta == 0 ? alpha * sum : std::fma(alpha, sum, kept);
    }

    const Array<I> starts_there = upload(starts);
    const Array<I> columns_there = upload(columns);
    const Array<T> values_there = upload(values);
    const yoke::CsrMatrix a(space(), {rows, width}, starts_there, columns_there, values_there);
    yoke::spmv(space(), upload<T, 0>({alpha}, {}), a, yoke::reversed(x_there), beta, y_there);
    INFO("round ", round);
    CHECK(holds(y_there, y));
  }
}

TEST_CASE("spmv is a chain along each row, with the BLAS rules") {
  check_random_matrices<float, std::int32_t>();
  check_random_matrices<float, std::int64_t>();
  check_random_matrices<double, std::int32_t>();
  check_random_matrices<double, std::int64_t>();
}

TEST_CASE("a bad sparse matrix is refused, and its first bad element named") {
  const auto make = [](Index rows, const std::vector<int>& starts,
                       const std::vector<int>& columns) {
    const Array<int> starts_there = upload(starts);
    const Array<int> columns_there = upload(columns);
    const Array<float> values(space(), {3});
    const yoke::CsrMatrix a(space(), {rows, 4}, starts_there, columns_there, values);
  };
  CHECK_NOTHROW(make(2, {0, 3, 3}, {3, 0, 3}));
  CHECK_ERROR("is -1x4", make(-1, {}, {0, 1, 2}));
  CHECK_ERROR("has 3 rows and row_starts has 3 elements", make(3, {0, 1, 3}, {0, 1, 2}));
  CHECK_ERROR("columns has 2 elements and values has 3", make(2, {0, 1, 3}, {0, 1}));
  CHECK_ERROR("row_starts(0) is 1", make(2, {1, 2, 4}, {1, 2, 3}));
  CHECK_ERROR("row_starts(2) is 1", make(3, {0, 2, 1, 3}, {0, 1, 2}));
  CHECK_ERROR("row_starts(1) is 9", make(2, {0, 9, 3}, {0, 1, 2}));
  CHECK_ERROR("row_starts(2) is 2", make(2, {0, 1, 2}, {0, 1, 2}));
  CHECK_ERROR("columns(1) is 4, but the matrix has 4 columns", make(2, {0, 1, 3}, {0, 4, 5}));
  CHECK_ERROR("columns(2) is -1", make(2, {0, 1, 3}, {0, 1, -1}));
}

TEST_CASE("spmv refuses bad vectors") {
  const Array<int> starts = upload<int>({0, 1, 2});
  const Array<int> columns = upload<int>({1, 0});
  const Array<float> values = upload<float>({2, 3});
  const yoke::CsrMatrix a(space(), {2, 2}, starts, columns, values);
  Array<float> x = upload<float>({1, 10});
  Array<float> y(space(), {2});
  CHECK_ERROR("spmv: A is 2x2, x has 3 elements",
              yoke::spmv(space(), a, Array<float>(space(), {3}), y));
  CHECK_ERROR("spmv: x and y overlap", yoke::spmv(space(), a, x, x));
  yoke::spmv(space(), a, x, y);
  CHECK(holds(y, {20, 3}));
}

}  // namespace
}  // namespace test
