// C's views, queues and errors.

#include <thread>

#include "c_session.hpp"
#include "support/float_state.hpp"
#include "support/scratch.hpp"

namespace test {
namespace {

TEST_CASE("C wraps, slices and fills any type") {
  Session c;
  const std::vector<std::int32_t> padded{1, 2, 0, 3, 4, 0, 5, 6, 0};
  const yoke_view columns = c.make(YOKE_I32, {2, 3}, YOKE_DEVICE, YOKE_COLUMN_MAJOR);
  CHECK(columns.strides[1] == 2);
  CHECK_OK(yoke_copy(c.space,
                     yoke_matrix(padded.data(), YOKE_I32, 2, 3, YOKE_COLUMN_MAJOR, 3, YOKE_HOST),
                     columns));
  yoke_view part{};
  CHECK_OK(yoke_slice(columns, 1, 2, -1, -2, &part));
  CHECK(c.get<std::int32_t>(part) == std::vector{5, 1, 6, 2});
  CHECK_OK(yoke_fill(c.space, -7, part));
  CHECK(c.get<std::int32_t>(columns) == std::vector{-7, 3, -7, -7, 4, -7});
  for (const double bad : {0.5, 0x1p31, nan<double>}) {
    CHECK_REFUSED("cannot hold", yoke_fill(c.space, bad, part));
  }
  CHECK_REFUSED("is outside dimension 1", yoke_slice(columns, 1, 0, 4, 1, &part));
  CHECK_REFUSED("no dimension 2", yoke_pick(columns, 2, 0, &part));
}

TEST_CASE("C orders two queues, and reaches pinned memory after a fence") {
  Session c;
  yoke_space* other = nullptr;
  CHECK_OK(yoke_space_new_queue(c.space, &other));
  CHECK(std::string(yoke_space_name(other)) == space().name());
  CHECK((yoke_space_memory(other) == YOKE_DEVICE) == on_gpu());
  const Index size = 1000;
  yoke_array* shared = nullptr;
  CHECK_OK(
      yoke_array_create(other, YOKE_F64, 1, &size, YOKE_ROW_MAJOR, YOKE_DEVICE, nullptr, &shared));
  CHECK_OK(yoke_array_used_on(shared, c.space));
  const yoke_view pinned = c.make(YOKE_F64, {size}, YOKE_PINNED);
  CHECK_OK(yoke_fill(other, 3, yoke_array_view(shared)));
  CHECK_OK(yoke_wait_for(c.space, other));
  CHECK_OK(yoke_prefetch(c.space, pinned, YOKE_DEVICE));
  CHECK_OK(yoke_axpy(c.space, 2, yoke_array_view(shared),
                     yoke_vector(pinned.data, YOKE_F64, size, pinned.memory)));
  yoke_array_free(shared);
  CHECK_OK(yoke_fence(c.space));
  CHECK(static_cast<double*>(pinned.data)[size - 1] == 6);
  CHECK_OK(yoke_release_cached_memory(other));
  yoke_space_free(other);

  void* stream = nullptr;
  if (!on_cuda()) {
    CHECK_REFUSED("is not a cuda space", yoke_space_stream(c.space, &stream));
    CHECK_STATUS(YOKE_NO_GPU, "no GPU", yoke_space_adopt_stream(nullptr, &other));
    return;
  }
  CHECK_OK(yoke_space_stream(c.space, &stream));
  CHECK_OK(yoke_space_adopt_stream(stream, &other));
  CHECK_OK(yoke_fill(other, 8, pinned));
  CHECK(c.get<double>(pinned)[0] == 8);
  yoke_space_free(other);
}

TEST_CASE("C refuses a pitch at which rows or columns would overlap") {
  Session c;
  const auto* data = static_cast<const double*>(c.put(std::vector<double>(40, 1), {40}).data) + 20;
  double total = 0;
  const auto sum = [&](Index rows, yoke_layout layout, Index pitch) {
    const yoke_view a =
        yoke_matrix(data, YOKE_F64, rows, 4, layout, pitch, yoke_space_memory(c.space));
    return yoke_sum(c.space, yoke_transposed(a), &total);
  };
  CHECK_REFUSED("x is 2x4 and was wrapped with a pitch of 3; the pitch must be at least a row's 4",
                sum(2, YOKE_ROW_MAJOR, 3));
  CHECK_REFUSED("pitch of 0; the pitch must be at least a column's 2",
                sum(2, YOKE_COLUMN_MAJOR, 0));
  CHECK_OK(sum(1, YOKE_ROW_MAJOR, 0));
  CHECK_OK(sum(2, YOKE_ROW_MAJOR, -4));
  CHECK_OK(sum(2, YOKE_COLUMN_MAJOR, 2));
  CHECK(total == 8);
}

TEST_CASE("C rounds a scalar to nearest in any mode") {
  Session c;
  for (const double value : {0.1, 0.7}) {
    const yoke_view x = c.put(std::vector<float>{1}, {1});
    {
      const FloatScope scope;
      std::fesetround(value < 0.5 ? FE_DOWNWARD : FE_UPWARD);
      CHECK_OK(yoke_scale(c.space, value, x));
    }
    CHECK(c.get<float>(x)[0] == (value < 0.5 ? 0.1F : 0.7F));
  }
}

TEST_CASE("C refuses what C++ would not compile") {
  Session c;
  const yoke_view x = c.put<double>({1, 2, 3}, {3});
  const yoke_view floats = c.make(YOKE_F32, {3});
  const yoke_view matrix = c.make(YOKE_F64, {3, 3});
  double result = 77;
  CHECK_REFUSED("axpy: x holds YOKE_F32; it must hold YOKE_F64", yoke_axpy(c.space, 1, floats, x));
  CHECK_REFUSED("add: x has rank 2; it must have rank 1", yoke_add(c.space, matrix, x, x));
  CHECK_REFUSED("sum: x holds YOKE_I32", yoke_sum(c.space, c.make(YOKE_I32, {3}), &result));
  CHECK_REFUSED("gemm: A has rank 1", yoke_gemm(c.space, 1, x, matrix, 0, matrix, YOKE_EXACT));
  CHECK_REFUSED("result has rank 1", yoke_sum_into(c.space, matrix, x));
  CHECK_REFUSED("a has rank 1", yoke_scale_indirect(c.space, x, matrix));
  CHECK_REFUSED("x (\"made\") has 3 elements",
                yoke_dot(c.space, x, c.make(YOKE_F64, {4}), &result));
  CHECK_REFUSED("the space is null", yoke_sum(nullptr, x, &result));
  CHECK_REFUSED("the result is null", yoke_sum(c.space, x, nullptr));
  CHECK_REFUSED("A is null", yoke_spmv(c.space, 1, nullptr, x, 0, x));
  CHECK_REFUSED("was it ever set?", yoke_copy(c.space, x, yoke_array_view(nullptr)));
  CHECK_REFUSED("boundary is 9", yoke_convolve(c.space, x, x, x, static_cast<yoke_boundary>(9)));

  const auto sum_of = [&](const yoke_view& bad) { return yoke_sum(c.space, bad, &result); };
  CHECK_REFUSED("pointer is null", sum_of(yoke_vector(nullptr, YOKE_F64, 3, YOKE_HOST)));
  CHECK_REFUSED("cannot be negative", sum_of(yoke_vector(x.data, YOKE_F64, -3, x.memory)));
  CHECK_REFUSED("not aligned",
                sum_of(yoke_vector(static_cast<char*>(x.data) + 1, YOKE_F64, 1, x.memory)));
  CHECK_REFUSED("no yoke_memory",
                sum_of(yoke_scalar(x.data, YOKE_F64, static_cast<yoke_memory>(4))));
  CHECK_REFUSED(
      "layout other than",
      sum_of(yoke_matrix(x.data, YOKE_F64, 1, 1, static_cast<yoke_layout>(101), 1, x.memory)));
  yoke_view deep = x;
  deep.rank = 7;
  CHECK_REFUSED("ranks go from 0 to 6", sum_of(yoke_transposed(deep)));
  if (on_gpu()) CHECK_REFUSED("host memory", sum_of(yoke_scalar(&result, YOKE_F64, YOKE_HOST)));
  CHECK(result == 77);
  CHECK(c.get<double>(x) == std::vector<double>{1, 2, 3});
}

TEST_CASE("C tells kinds of failure apart, and keeps a message for each thread") {
  Session c;
  yoke_space* none = nullptr;
  CHECK_STATUS(YOKE_NO_GPU, "no GPU", yoke_space_select("cuda:200", &none));
  const Index huge = Index{1} << 47;
  yoke_array* array = nullptr;
  CHECK_STATUS(
      YOKE_OUT_OF_MEMORY, "Array \"vast\": out of memory",
      yoke_array_create(c.space, YOKE_F64, 1, &huge, YOKE_ROW_MAJOR, YOKE_DEVICE, "vast", &array));
  std::thread([&] {
    CHECK(std::string(yoke_message()).empty());
    CHECK_REFUSED("unknown backend", yoke_space_select("tpu", &none));
  }).join();
  CHECK(contains(yoke_message(), "vast"));
  CHECK((none == nullptr && array == nullptr));

  const ScopedVariable backend("YOKE_BACKEND", "sim");
  const ScopedVariable fault("YOKE_SIM_FAIL_KERNEL", "scale");
  Session broken;
  CHECK_OK(yoke_scale(broken.space, 2, broken.make(YOKE_F32, {3})));
  CHECK_STATUS(YOKE_GPU_FAILURE, "broke the GPU", yoke_fence(broken.space));
}

}  // namespace
}  // namespace test
