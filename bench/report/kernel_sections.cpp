// How the way that a kernel is launched and written decides its speed.

#include <algorithm>
#include <cmath>

#include "sections.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::join;

bool lower(const Mark& a, const Mark& b) { return a.y < b.y; }

/// How many times as fast, by rate, or nothing if a row is missing.
std::optional<std::string> gain(const Row* quick, const Row* slow) {
  if (quick == nullptr || slow == nullptr || slow->gflops_per_s < least_shown) return std::nullopt;
  return times_text(quick->gflops_per_s / slow->gflops_per_s);
}

/// Gives each processor a line over the rows' parameter, and the sentence that `finding` makes of
/// it.
void add_lines(Figure& figure, const Survey& survey,
               const std::function<std::vector<Mark>(const Processor&)>& marks,
               const std::function<std::string(const std::vector<Mark>&)>& finding) {
  for (const Processor& on : survey.processors()) {
    const std::vector<Mark> line = marks(on);
    if (line.empty()) continue;
    add_series(figure, {on.name, on.colour, 0, Draw::line_and_marks, line});
    figure.findings.push_back(join("On the ", on.name, ", ", finding(line), "."));
  }
}

Figure shapes_figure(const Survey& survey) {
  Figure figure{"SAXPY by launch shape", {"Bandwidth", "GB/s", Scale::log10}};
  add_variants(
      figure, survey,
      [](const Processor& on) {
        Rows rows = on.select("launch", "axpy");
        std::erase_if(rows, [](const Row* row) { return row->variant == variants::block_size; });
        return rows;
      },
      gbytes_of);
  for (const Processor& on : survey.processors()) {
    const auto row = [&](const char* variant) { return on.find("launch", "axpy", variant); };
    const auto over_thread = gain(row(variants::full_grid), row(variants::one_thread));
    const auto over_block = gain(row(variants::full_grid), row(variants::one_block));
    if (over_thread && over_block) {
      figure.findings.push_back(join("On the ", on.name, ", a full grid is ", *over_thread,
                                     " as fast as one thread, and ", *over_block,
                                     " as fast as one block."));
    } else if (const auto all = gain(row(variants::all_threads), row(variants::one_thread))) {
      figure.findings.push_back(
          join("On the ", on.name, ", all threads are ", *all, " as fast as one."));
    }
  }
  return figure;
}

Figure blocks_figure(const Survey& survey, const char* title, const Axis& y,
                     const Measure& measure) {
  Figure figure{title, y, {"Threads in a block", "", Scale::log2}};
  add_lines(
      figure, survey,
      [&](const Processor& on) {
        return marks_of(figure, on.select("launch", "axpy", variants::block_size), parameter_of,
                        measure);
      },
      [&](const std::vector<Mark>& line) {
        const Mark& best = *std::max_element(line.begin(), line.end(), lower);
        const Mark& worst = *std::min_element(line.begin(), line.end(), lower);
        return join("blocks of ", count_text(best.x), " threads reach ", value_text(best.y, y),
                    y.unit == "%" ? " occupancy" : "", ", and blocks of ", count_text(worst.x),
                    " reach ", value_text(worst.y, y));
      });
  return figure;
}

Figure latency_figure(const Survey& survey) {
  Figure figure{"Cost of a tiny kernel", {"Time", "µs"}};
  add_variants(
      figure, survey, [](const Processor& on) { return on.select("launch", "launch"); },
      [](const Row& row) { return row.seconds * 1e6; });
  for (const Processor& on : survey.processors()) {
    std::vector<std::string> costs;
    for (const auto& [variant, how] :
         {std::pair(variants::queued, " queued"), std::pair(variants::fenced, " with a fence"),
          std::pair(variants::replayed, " replayed")}) {
      if (const Row* row = on.find("launch", "launch", variant)) {
        costs.push_back(duration_text(row->seconds) + how);
      }
    }
    if (costs.empty()) continue;
    figure.findings.push_back(join("On the ", on.name, ", a launch costs ", list_text(costs), "."));
  }
  return figure;
}

/// The line as multiples of one of its own values.
std::vector<Mark> relative(std::vector<Mark> line, bool to_last, double factor) {
  const double base = line.empty() ? 0 : (to_last ? line.back() : line.front()).y;
  if (base < least_shown) return {};
  for (Mark& mark : line) mark.y *= factor / base;
  return line;
}

Figure journey_figure(const Survey& survey, const char* title, const char* op) {
  Figure figure{title,
                {"Rate from end to end", op == std::string_view("axpy") ? "GB/s" : "GFLOP/s"}};
  add_variants(
      figure, survey, [&](const Processor& on) { return on.select("memory", op); },
      figure.y.unit == "GB/s" ? gbytes_of : gflops_of);
  return figure;
}

}  // namespace

Section launch_section(const Survey& survey) {
  return {
      "launch",
      "Launches",
      "One GPU thread is far slower than one CPU thread. A GPU hides its waits by keeping many "
      "thousands of them in flight, and occupancy is the share of those places that a block size "
      "fills. Small blocks can also end sooner than the GPU starts new ones. A recording, which is "
      "a CUDA graph there, spares the host most of a launch.",
      {shapes_figure(survey), latency_figure(survey),
       blocks_figure(survey, "SAXPY by block size", {"Bandwidth", "GB/s"}, gbytes_of),
       blocks_figure(survey, "Occupancy by block size", {"Occupancy", "%"},
                     [](const Row& row) { return 100 * row.occupancy.value_or(NAN); })}};
}

Section coalescing_section(const Survey& survey) {
  const auto line_of = [](const Figure& figure, const Processor& on, const char* variant) {
    return marks_of(figure, on.select("coalescing", "", variant), parameter_of, gbytes_of);
  };
  Figure strides{"Bandwidth by stride",
                 {"Useful bandwidth", "GB/s", Scale::log10},
                 {"Stride, in floats", "", Scale::log2}};
  add_lines(
      strides, survey, [&](const Processor& on) { return line_of(strides, on, variants::stride); },
      [](const std::vector<Mark>& line) {
        return join("a stride of ", count_text(line.back().x), " is ",
                    times_text(line.front().y / line.back().y), " as slow as a stride of ",
                    count_text(line.front().x));
      });

  Figure offsets{
      "Bandwidth by offset", {"Share of the aligned rate", "%"}, {"Offset, in floats", ""}};
  add_lines(
      offsets, survey,
      [&](const Processor& on) {
        return relative(line_of(offsets, on, variants::offset), false, 100);
      },
      [&](const std::vector<Mark>& line) {
        const Mark& worst = *std::min_element(line.begin(), line.end(), lower);
        return worst.y > 99.5 ? "no offset is slower than an aligned start"
                              : join("the worst offset, ", count_text(worst.x), ", keeps ",
                                     value_text(worst.y, offsets.y), " of the aligned rate");
      });
  return {
      "coalescing",
      "Coalescing",
      "Memory comes in whole pieces: 32-byte sectors for a GPU's warp, and 64-byte cache lines "
      "for a CPU. A stride wastes the rest of each piece on both. An offset only adds a piece at "
      "each warp's edge, which its neighbour needs too.",
      {strides, offsets}};
}

Section divergence_section(const Survey& survey) {
  constexpr double warp_size = 32;
  Figure figure{"Time by how often the branch changes",
                {"Time over that of the longest runs", "×"},
                {"Neighbours that take the same side", "", Scale::log2}};
  add_lines(
      figure, survey,
      [&](const Processor& on) {
        return relative(marks_of(figure, on.select("divergence", ""), parameter_of,
                                 [](const Row& row) { return row.seconds; }),
                        true, 1);
      },
      [](const std::vector<Mark>& line) {
        const bool splits = line.front().x < warp_size && line.back().x >= warp_size;
        return join("a branch that splits ",
                    splits ? "each warp of 32 indices" : "runs of " + count_text(line.front().x),
                    " takes ", times_text(line.front().y), " as long as one that splits ",
                    splits ? "only whole warps" : "runs of " + count_text(line.back().x));
      });
  return {"divergence",
          "Divergence",
          "The 32 threads of a warp share one instruction. If a branch splits them, the warp runs "
          "both sides; if it splits only whole warps, it costs nothing. A CPU core takes these "
          "indices one at a time.",
          {figure}};
}

Section memory_section(const Survey& survey) {
  Figure kinds = journey_figure(survey, "SAXPY from the host and back", "axpy");
  Figure overlap = journey_figure(survey, "SGEMM from the host and back, in bands", "gemm");
  for (const Processor& on : survey.processors()) {
    Rows rows = on.select("memory", "axpy");
    std::stable_sort(rows.begin(), rows.end(),
                     [](auto* a, auto* b) { return a->seconds < b->seconds; });
    if (rows.size() == 1) {
      kinds.findings.push_back(join("The ", on.name, " moves nothing, and takes ",
                                    duration_text(rows[0]->seconds), "."));
    } else if (!rows.empty()) {
      kinds.findings.push_back(join("On the ", on.name, ", the quickest way takes ",
                                    duration_text(rows[0]->seconds), " (", rows[0]->variant,
                                    ") and the slowest ", duration_text(rows.back()->seconds), " (",
                                    rows.back()->variant, ")."));
    }
    const auto row = [&](const char* variant) { return on.find("memory", "gemm", variant); };
    if (const auto ratio = gain(row(variants::overlapped), row(variants::in_turn))) {
      overlap.findings.push_back(join("On the ", on.name, ", overlapping copies with kernels is ",
                                      *ratio, " as fast as taking turns."));
    }
  }
  return {
      "memory",
      "Memory",
      "Each time runs from inputs on the host to a result that the host has read. Pageable memory "
      "is staged through pinned buffers, and unified memory moves at page faults unless it is "
      "prefetched. With three queues, a GPU sends, computes and fetches at once.",
      {kinds, overlap}};
}

Section matmul_section(const Survey& survey) {
  Figure figure{"SGEMM, three ways", {"Speed", "GFLOP/s", Scale::log10}};
  add_variants(
      figure, survey, [](const Processor& on) { return on.select("matmul", ""); }, gflops_of);
  for (const Processor& on : survey.processors()) {
    const auto row = [&](const char* variant) { return on.find("matmul", "", variant); };
    const auto tiled = gain(row(variants::tiled), row(variants::naive));
    const auto tuned = gain(row(variants::tuned), row(variants::naive));
    if (!tiled || !tuned) continue;
    figure.findings.push_back(join("On the ", on.name, ", the tiled product is ", *tiled,
                                   " as fast as the naive one, and the tuned product ", *tuned,
                                   "."));
  }
  return {
      "matmul",
      "Matrix product",
      "All three give the same bits. The naive kernel loads two numbers for each multiply-add. "
      "Tiles keep them close by: in shared memory on a GPU, and in the cache on a CPU. The tuned "
      "one, which is yoke's gemm, also reuses them from registers.",
      {figure}};
}

}  // namespace yoke::bench
