#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "yoke/core/abi.hpp"
#include "yoke/core/config.hpp"
#include "yoke/core/function_ref.hpp"
#include "yoke/core/memory_space.hpp"

namespace yoke {

enum class BackendKind : std::uint8_t { serial, cpu, cuda, sim };

/// "serial", "cpu", "cuda" or "sim".
const char* to_string(BackendKind kind);

namespace detail {

class Allocation;
class Backend;
class Pool;
struct FaultReport;
struct KernelTable;

/// A point in a queue.
class Marker {
 public:
  virtual ~Marker() = default;

  /// Whether the work before the point has ended, well or badly.
  virtual bool passed() const noexcept = 0;

  /// The same for a caller who may ask until it has, so the work must be let run.
  virtual bool poll() const noexcept { return passed(); }

  /// Throws if that work failed.
  virtual void wait() const = 0;

  /// Both markers must be timed and passed.
  virtual double seconds_since(const Marker& earlier) const = 0;

 protected:
  [[noreturn]] static void refuse_other_clock();
};

/// Whether a marker notes the time, which costs a GPU a few microseconds.
enum class Timed : bool { no, yes };

/// Work that is kept to be run later.
class Task {
 public:
  virtual ~Task() = default;
  virtual void run(Backend& backend) const = 0;
};

/// What a recording holds.
struct Tape {
  PlainVector<std::unique_ptr<Task>> tasks;
  PlainVector<std::shared_ptr<Allocation>> kept;  ///< Made or freed while recording.
};

/// The recordings that are being made, on any thread. While there are none, nobody looks further.
extern int open_recordings;

inline bool anyone_records() { return __atomic_load_n(&open_recordings, __ATOMIC_RELAXED) != 0; }

/// Sets the queue whose recording this thread is making, for a scope. Null hides a scope's work
/// from the recording.
class RecordingScope {
 public:
  explicit RecordingScope(Backend* queue);
  RecordingScope(const RecordingScope&) = delete;
  RecordingScope& operator=(const RecordingScope&) = delete;
  ~RecordingScope();

  static Backend* current();

 private:
  Backend* outer_;
};

/// What an operation does with an operand. A copy reaches more memory than a kernel does.
enum class Use : std::uint8_t { compute, copy };

/// One in-order queue on one processor. Several threads may call it at once.
class Backend : public std::enable_shared_from_this<Backend> {
 public:
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend();

  BackendKind kind() const { return kind_; }
  const std::string& name() const { return name_; }
  const KernelTable& kernels() const { return *kernels_; }

  /// Unique in the process, unlike an address.
  std::uint64_t id() const { return id_; }

  /// Passes when the queue has been destroyed, and so has done all its work.
  const std::shared_ptr<Marker>& end_of_life() const { return end_of_life_; }

  /// The CPU threads that a kernel may use.
  virtual int threads() const { return 1; }

  /// Another queue on the same processor.
  virtual std::shared_ptr<Backend> new_queue() const = 0;

  /// Waits for all queued work, and throws if some of it failed.
  virtual void fence() = 0;

  /// Where kernels that cannot throw leave their faults. Null if they can.
  virtual FaultReport* fault_report() const { return nullptr; }

  /// Throws the fault that a kernel has left, once. Every wait ends with this.
  virtual void throw_fault() const;

  /// The current end of the queue.
  virtual std::shared_ptr<Marker> mark(Timed timed) = 0;

  /// Holds later work back until the marker has passed.
  virtual void wait_for(const Marker& marker) { marker.wait(); }

  /// Starts to move unified memory to the host, or else to this processor.
  virtual void prefetch(const void* /*data*/, std::size_t /*bytes*/, bool /*to_host*/) {}

  /// Calls `work` with this processor as the thread's current one, for other libraries' sake.
  virtual void as_current(FunctionRef<void()> work) const { work(); }

  virtual Pool& pool(MemorySpace space) = 0;

  /// Says that a block of the pool has a new owner. Returns null, or the reason to refuse it.
  virtual const char* note_allocation(void* /*data*/, const char* /*label*/) { return nullptr; }

  /// Says that no work after this point of the queue may use a block.
  virtual void note_free(void* /*data*/) {}

  /// Zeroes a fresh block. If the host can reach the block, it may do so on return.
  virtual void zero(void* data, std::size_t bytes, MemorySpace space) = 0;

  /// Null if the memory can be used. If not, the reason and the remedy, worded to follow
  /// "x is in device memory, ".
  virtual const char* obstacle(const void* data, Location location, Use use) const = 0;

  /// Calls `step`, and puts the work that it submits on the tape. No other thread may use the
  /// queue meanwhile.
  void record(const char* label, Tape& tape, FunctionRef<void()> step);

  /// Set while recording.
  Tape* tape() const { return tape_; }

  void refuse_while_recording(const char* operation, const char* what) const;

  /// Throws if this thread is recording another queue, whose replays would lack this one's work.
  void refuse_beside_recording(const char* operation) const;

  /// Whether work is done by the time that its call returns, as on `serial` and `cpu`.
  bool is_synchronous() const { return kind_ == BackendKind::serial || kind_ == BackendKind::cpu; }

  /// False while nothing would read a built-in operation's label: work is synchronous, and none is
  /// recorded, profiled or traced.
  bool needs_labels() const { return seldom(needs_labels_) || seldom(anyone_records()); }

  /// Whether work must go to `defer` and not to its kernel. A GPU's queue records by itself.
  bool defers() const { return tape_ != nullptr && is_synchronous(); }
  void defer(std::unique_ptr<Task> task);

 protected:
  Backend(BackendKind kind, std::string name, const KernelTable& kernels);

  /// The part of `record` that differs between backends.
  virtual void capture(FunctionRef<void()> step) { step(); }

 private:
  BackendKind kind_;
  bool needs_labels_;
  std::string name_;
  const KernelTable* kernels_;
  std::uint64_t id_;
  std::shared_ptr<Marker> end_of_life_;
  Tape* tape_ = nullptr;
};

}  // namespace detail
}  // namespace yoke
