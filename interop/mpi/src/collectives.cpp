#include "collectives.hpp"

#include <array>
#include <exception>

#include "yoke/core/message.hpp"
#include "yoke/mpi/exact_sum.hpp"
#include "yoke/mpi/reductions.hpp"

namespace yoke::detail::mpi {
namespace {

enum class Failure { plain, out_of_memory, no_gpu, gpu_failure };

Failure kind_of(const std::exception& error) {
  if (dynamic_cast<const OutOfMemory*>(&error) != nullptr) return Failure::out_of_memory;
  if (dynamic_cast<const NoGpu*>(&error) != nullptr) return Failure::no_gpu;
  return dynamic_cast<const GpuFailure*>(&error) != nullptr ? Failure::gpu_failure : Failure::plain;
}

[[noreturn]] void throw_as(Failure kind, const std::string& message) {
  switch (kind) {
    case Failure::out_of_memory: throw OutOfMemory(message);
    case Failure::no_gpu: throw NoGpu(message);
    case Failure::gpu_failure: throw GpuFailure(message);
    default: throw Error(message);
  }
}

}  // namespace

void check(int status, const char* operation) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  fail(operation, ": MPI failed: ", text.data());
}

bool has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

void expect_usable(MPI_Comm comm, const char* operation) {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0 || has_ended()) {
    fail(operation, ": MPI is not running; call this between MPI_Init and MPI_Finalize");
  }
  if (comm == MPI_COMM_NULL) fail(operation, ": the communicator is MPI_COMM_NULL");
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  check(MPI_Comm_rank(comm, &rank), "MPI_Comm_rank");
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  check(MPI_Comm_size(comm, &size), "MPI_Comm_size");
  return size;
}

Communicator::~Communicator() {
  if (comm_ != MPI_COMM_NULL && !has_ended()) MPI_Comm_free(&comm_);
}

PlainVector<std::byte> gather_all(MPI_Comm comm, const void* mine, std::size_t bytes) {
  expect_usable(comm, "all_reduce");
  PlainVector<std::byte> all(bytes * size_of(comm));
  const auto count = static_cast<int>(bytes);
  check(MPI_Allgather(mine, count, MPI_BYTE, all.data(), count, MPI_BYTE, comm), "all_reduce");
  return all;
}

void add_words(MPI_Comm comm, const char* operation, std::span<std::int64_t> words) {
  expect_usable(comm, operation);
  check(MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()), MPI_INT64_T,
                      MPI_SUM, comm),
        operation);
}

void all_or_none(MPI_Comm comm, FunctionRef<void()> work) {
  const int nobody = size_of(comm);
  int first = nobody;
  struct {
    Failure kind = Failure::plain;
    std::array<char, 1024> message{};
  } report;
  try {
    work();
  } catch (const std::exception& error) {
    first = rank_in(comm);
    report.kind = kind_of(error);
    std::string_view(error.what()).copy(report.message.data(), report.message.size() - 1);
  }
  check(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm), "MPI_Allreduce");
  if (first == nobody) return;
  check(MPI_Bcast(&report, sizeof(report), MPI_BYTE, first, comm), "MPI_Bcast");
  throw_as(report.kind, join("rank ", first, ": ", report.message.data()));
}

void expect_agreement(MPI_Comm comm, const char* operation, const char* what,
                      const std::vector<Index>& values) {
  std::vector<Index> of_first = values;
  check(MPI_Bcast(of_first.data(), static_cast<int>(values.size()), MPI_INT64_T, 0, comm),
        operation);
  all_or_none(comm, [&] {
    if (values != of_first) {
      fail(operation, ": ", what, " differ from those of rank 0; all ranks must give the same");
    }
  });
}

}  // namespace yoke::detail::mpi
