#include "crossover.hpp"

#include <algorithm>
#include <bit>

#include "yoke/core/float_mode.hpp"

namespace yoke::detail::cpu {
namespace {

struct KnownPass {
  std::uint64_t key = 0;
  Crossover crossover;
};

/// Passes that meet in one place keep displacing each other, and so follow `threads_for`.
constexpr int place_bits = 6;
thread_local constinit KnownPass known_passes[1 << place_bits];

/// There are two for each doubling.
std::uint64_t size_class(std::uint64_t bytes) {
  const auto bits = static_cast<std::uint64_t>(std::bit_width(bytes));
  return 2 * bits + (bytes >> (bits - 2) & 1);
}

}  // namespace

void Crossover::note(float nanoseconds, Index bytes) {
  const float each = nanoseconds / static_cast<float>(bytes);
  const bool is_first = calls_left_ % trial_calls == 0;
  const bool is_other = calls_left_ <= trial_calls;
  float& least = is_other ? other_ : usual_;
  least = is_first ? each : std::min(least, each);
  if (is_other) other_total_ += nanoseconds;
  --calls_left_;

  constexpr float quickest_team_nanoseconds = 1000;
  const float usual_nanoseconds = usual_ * static_cast<float>(bytes);
  if (calls_left_ == 0) {
    // A team's times scatter more, and it takes cores from others.
    constexpr float team_handicap = 1.1F;
    if (shares_ ? other_ < usual_ * team_handicap : other_ * team_handicap < usual_) {
      shares_ = !shares_;
      other_total_ = 0;
    }
    end_trial(usual_nanoseconds);
  } else if (calls_left_ == trial_calls && !shares_ &&
             usual_nanoseconds < quickest_team_nanoseconds) {
    end_trial(usual_nanoseconds);
  }
}

/// The next trial waits until this one has become a hundredth of the time.
void Crossover::end_trial(float usual_nanoseconds) {
  constexpr float least_wait = 200;
  constexpr float most_wait = 1e6;
  const float wait = 100 * other_total_ / std::max(usual_nanoseconds, 1.0F);
  calls_left_ = static_cast<int>(std::clamp(wait, least_wait, most_wait));
  other_total_ = 0;
}

PassThreads::PassThreads(const Backend& backend, PassKind kind, int variant, Index bytes)
    : count_(threads_for(backend, bytes)), bytes_(bytes) {
  constexpr Index least_bytes = Index{32} << 10;
  constexpr Index most_bytes = Index{4} << 20;
  const int threads = backend.threads();
  if (threads == 1 || bytes < least_bytes || bytes > most_bytes || worker_number != no_team) return;

  const std::uint64_t key = static_cast<std::uint64_t>(threads) << 24 |
                            static_cast<std::uint64_t>(kind) << 16 |
                            static_cast<std::uint64_t>(variant) << 8 | size_class(bytes);
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  auto& [known, crossover] = known_passes[key * golden_ratio >> (64 - place_bits)];
  if (known != key) {
    known = key;
    crossover = Crossover(count_ > 1);
  }
  count_ = crossover.shares() ? threads : 1;
  if (!crossover.is_timed()) {
    crossover.skip();
    return;
  }
  timed_ = &crossover;
  start_ = std::chrono::steady_clock::now();
}

void PassThreads::note_time() {
  const DefaultFloatMode mode;
  const std::chrono::duration<float, std::nano> taken = std::chrono::steady_clock::now() - start_;
  timed_->note(taken.count(), bytes_);
}

}  // namespace yoke::detail::cpu
