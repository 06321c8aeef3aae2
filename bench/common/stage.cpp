#include "stage.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "yoke/cpu/team.hpp"

namespace yoke::bench {
namespace {

/// SplitMix64's output function. Each value depends only on its index, so threads can share them.
std::uint64_t scramble(std::uint64_t index) {
  std::uint64_t bits = index * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

template <class T>
void fill_with(View<T> values, std::uint64_t seed) {
  detail::cpu::run_team(select_space("cpu").threads(), [&](detail::cpu::Member member) {
    const auto mine = member.share(values.size());
    for (Index i = mine.begin; i < mine.end; ++i) {
      const auto bits = static_cast<std::int64_t>(scramble(((seed + 1) << 48) + i));
      values(i) = static_cast<T>(static_cast<double>(bits) * 0x1p-63);
    }
  });
}

template <class T>
double relative_difference(const std::vector<std::byte>& a, const std::vector<std::byte>& b) {
  double error = 0;
  double norm = 0;
  for (std::size_t at = 0; at < a.size(); at += sizeof(T)) {
    T x = 0;
    T y = 0;
    std::memcpy(&x, &a[at], sizeof(T));
    std::memcpy(&y, &b[at], sizeof(T));
    error += double{x - y} * (x - y);
    norm += double{y} * y;
  }
  return error == 0 ? 0 : std::sqrt(error / norm);
}

}  // namespace

void fill_random(View<float> values, std::uint64_t seed) { fill_with(values, seed); }
void fill_random(View<double> values, std::uint64_t seed) { fill_with(values, seed); }

double relative_difference(const Outputs& a, const Outputs& b) {
  double worst = 0;
  for (std::size_t i = 0; i < a.parts.size(); ++i) {
    const auto& [kind, bytes] = a.parts[i];
    const auto& other = b.parts.at(i).bytes;
    double difference = bytes == other ? 0 : std::numeric_limits<double>::quiet_NaN();
    if (kind == Outputs::Kind::floats) difference = relative_difference<float>(bytes, other);
    if (kind == Outputs::Kind::doubles) difference = relative_difference<double>(bytes, other);
    if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
    worst = std::max(worst, difference);
  }
  return worst;
}

Stage::Stage(const ExecutionSpace& exec, MemorySpace memory)
    : exec_(exec), host_(select_space("cpu")), memory_(memory) {}

void Stage::upload() const {
  exec_.fence();
  for (const Buffer& buffer : buffers_) {
    if (buffer.initial.size() > 0) copy(mover(), buffer.initial, buffer.placed);
  }
}

void Stage::download() {
  exec_.fence();
  for (Buffer& buffer : buffers_) {
    if (buffer.final.size() > 0) copy(mover(), buffer.placed, buffer.final);
  }
}

Outputs Stage::run_once(const std::function<void()>& work) {
  for (const Buffer& buffer : buffers_) {
    if (buffer.initial.size() == 0) fill(exec_, std::byte{0xff}, buffer.placed);  // A NaN.
  }
  upload();
  work();
  download();
  Outputs outputs;
  for (const Buffer& buffer : buffers_) {
    const std::byte* bytes = buffer.final.data();
    outputs.parts.push_back({buffer.kind, {bytes, bytes + buffer.final.size()}});
  }
  return outputs;
}

}  // namespace yoke::bench
