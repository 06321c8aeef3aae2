// A random program waits only where it must: for the queues that last used an array, and before the
// host touches one. So a fault in the order of a queue or in the reuse of memory changes its
// values.

#include <algorithm>

#include "stress.hpp"

namespace test {
namespace {

using Line = View<double, 1, Layout::strided>;

struct Blend {
  Line x;
  Line y;

  YOKE_FUNCTION void operator()(Index i) const { y(i) = 0.5 * y(i) - 0.25 * x(i); }
};

struct Weigh {
  Line x;

  YOKE_FUNCTION double operator()(Index i) const { return x(i) * static_cast<double>(i % 3); }
};

/// Mirrors each tile of 64.
struct Mirror {
  Line x;

  YOKE_FUNCTION void operator()(yoke::Block<1>& block) const {
    const auto tile = block.scratch<double>(64);
    block.for_each([&](yoke::Item<1> item) { tile(item.number) = x(item.global[0]); });
    block.for_each([&](yoke::Item<1> item) { x(item.global[0]) = tile(63 - item.number); });
  }
};

class Program {
 public:
  Program(const ExecutionSpace& exec, Index seed, int queues) : random_(seed), queues_{exec} {
    for (int i = 1; i < queues; ++i) queues_.push_back(exec.new_queue());
  }

  std::vector<double> run() {
    for (Slot& slot : slots_) allocate(slot);
    for (int step = 0; step < 80; ++step) {
      queue_ = random_.integer(0, std::ssize(queues_) - 1);
      const Index first = random_.integer(0, slot_count - 1);
      const Index second = (first + random_.integer(1, slot_count - 1)) % slot_count;
      const Index kind = random_.integer(0, 9);
      if (kind < 2) {
        allocate(slots_[first]);
      } else if (kind < 4) {
        exchange_with_host(slots_[first]);
      } else {
        use(slots_[first]);
        use(slots_[second]);
        kind == 4 ? multiply(slots_[first], slots_[second])
                  : combine(slots_[first], slots_[second]);
      }
    }
    for (Slot& slot : slots_) {
      use(slot);
      see(download(slot.array, exec()));
    }
    return seen_;
  }

 private:
  static constexpr Index slot_count = 6;

  struct Slot {
    Array<double> array;
    Index last_queue = 0;
    bool pinned = false;
  };

  const ExecutionSpace& exec() const { return queues_[queue_]; }
  void see(const std::vector<double>& values) {
    seen_.insert(seen_.end(), values.begin(), values.end());
  }

  void use(Slot& slot) {
    if (slot.last_queue != queue_) exec().wait_for(queues_[slot.last_queue]);
    slot.array.used_on(exec());
    slot.last_queue = queue_;
  }

  /// Frees the slot's array first. There are few sizes, so blocks are reused.
  void allocate(Slot& slot) {
    slot.array = {};
    auto memory = random_.pick(
        {MemorySpace::device, MemorySpace::device, MemorySpace::pinned, MemorySpace::unified});
    slot.pinned = memory == MemorySpace::pinned;
    // Managed memory can hang a shared GPU.
    if (memory == MemorySpace::unified && exec().kind() == yoke::BackendKind::cuda)
      memory = MemorySpace::device;
    const yoke::Extents<1> size(random_.pick<Index>({100, 100, 3000, 3000, 50'000}));
    slot.last_queue = queue_;
    if (random_.integer(0, 3) == 0) {
      slot.array = Array<double>(exec(), size, "zeros", memory);
    } else {
      slot.array = Array<double>(yoke::uninitialized, exec(), size, "values", memory);
      yoke::fill(exec(), random_.real<double>(), slot.array);
    }
  }

  Line some_of(Slot& slot, Index count) {
    const Index step = random_.integer(1, std::min<Index>(slot.array.size() / count, 3));
    const Index first = random_.integer(0, slot.array.size() - (count - 1) * step - 1);
    const Line part =
        yoke::slice(slot.array, yoke::between(first, first + (count - 1) * step + 1, step));
    return random_.integer(0, 3) == 0 ? yoke::reversed(part) : part;
  }

  void exchange_with_host(Slot& slot) {
    use(slot);
    const Line x = some_of(slot, random_.integer(1, slot.array.size()));
    if (random_.coin()) {
      const std::vector<double> values = random_.reals<double>(x.size());
      yoke::copy(exec(), yoke::view(values), x);
    } else if (slot.pinned) {
      exec().mark().wait();
      see({std::exchange(x(0), 0.5)});
    } else {
      see(download(x, exec()));
    }
  }

  void combine(Slot& from, Slot& to) {
    const Index count = random_.integer(1, std::min(from.array.size(), to.array.size()));
    const Line x = some_of(from, count);
    const Line y = some_of(to, count);
    const double small = 1 / static_cast<double>(count);
    // A recording needs its queue for itself, and only a program with one queue may be sharing it.
    switch (random_.integer(0, queues_.size() > 1 ? 8 : 7)) {
      case 0: return yoke::copy(exec(), x, y);
      case 1: return yoke::axpby(exec(), random_.real<double>(), x, 0.5, y);
      case 2: return yoke::parallel_for(exec(), "blend", count, Blend{x, y});
      case 3: return see({yoke::dot(exec(), x, y), yoke::norm2(exec(), x)});
      case 4:
        return see({yoke::parallel_reduce(exec(), "weigh", count, yoke::Sum<double>{}, Weigh{x})});
      case 5:
        return yoke::parallel_blocks(exec(), "mirror",
                                     yoke::Grid<1>({count / 64}, {64}).with_scratch<double>(64),
                                     Mirror{y});
      case 6:
        yoke::parallel_scan(exec(), "sums", yoke::Scan::inclusive, yoke::Sum<double>{}, x, y,
                            yoke::no_total);
        return yoke::scale(exec(), small, y);
      case 7: {
        Array<double, 0> largest(exec(), {});
        yoke::norm_max(exec(), x, largest);
        yoke::scale(exec(), small, largest);
        return yoke::axpy(exec(), largest, x, y);
      }
      default: {
        const yoke::Recording step = yoke::record(
            exec(), "step", [&] { yoke::parallel_for(exec(), "blend", count, Blend{x, y}); });
        step.replay();
        return step.replay();
      }
    }
  }

  void multiply(Slot& from, Slot& to) {
    const Index m = random_.integer(1, to.array.size() > 100 ? 50 : 10);
    const Index k = random_.integer(1, std::min<Index>(from.array.size() / m, 1500));
    const View<double, 2> a(from.array.data(), {m, k}, from.array.memory_space());
    const View<double, 2> c(to.array.data(), {m, m}, to.array.memory_space());
    const double small = 1 / static_cast<double>(k);
    yoke::gemm(exec(), small, a, yoke::transposed(a), 0.5, c);
    yoke::gemv(exec(), small, a, some_of(from, k), 0.5, some_of(to, m));
  }

  Random random_;
  std::vector<ExecutionSpace> queues_;
  Index queue_ = 0;
  Slot slots_[slot_count];
  std::vector<double> seen_;
};

}  // namespace

std::vector<double> run_random_program(const ExecutionSpace& exec, Index seed, int queues) {
  return Program(exec, seed, queues).run();
}

}  // namespace test
