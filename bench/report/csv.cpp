#include "csv.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace yoke::bench {
namespace {

/// Quoted, and with a spreadsheet's mark for text where it would else be taken for a formula.
std::string cell(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string::npos &&
                       std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
  std::string quoted = formula ? "\"'" : "\"";
  for (const char byte : text) quoted.append(byte == '"' ? 2 : 1, byte == '\0' ? ' ' : byte);
  return quoted + '"';
}

std::string cell(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

std::string cell(Index number) { return std::to_string(number); }
std::string cell(bool flag) { return flag ? "true" : "false"; }

std::string cell(const Shape& shape) {
  std::string sides;
  for (const Index side : shape) sides.append(sides.empty() ? "" : "x").append(cell(side));
  return sides;
}

template <class T>
std::string cell(const std::optional<T>& value) {
  return value ? cell(*value) : "";
}

template <class... Values>
std::string line(const Values&... values) {
  std::string text;
  (text.append(cell(values)).append(","), ...);
  text.pop_back();
  return text + "\r\n";
}

}  // namespace

std::string csv_text(const std::vector<Run>& runs) {
  std::string text =
      "file,cpu,gpu,experiment,variant,parameter,op,type,shape,backend,library,threads,memory,math,"
      "transposes,beta,seconds,spread,gbytes_per_s,gflops_per_s,seconds_with_transfers,occupancy,"
      "same_bits,error\r\n";
  for (const Run& run : runs) {
    for (const Row& row : run.rows) {
      text += line(run.name, run.machine.cpu, run.machine.gpu, row.experiment, row.variant,
                   row.parameter, row.op, row.type, row.shape, row.backend, row.library,
                   row.threads, row.memory, row.math, row.transposes, row.beta, row.seconds,
                   row.spread, row.gbytes_per_s, row.gflops_per_s, row.seconds_with_transfers,
                   row.occupancy, row.same_bits, row.error);
    }
  }
  // Excel reads UTF-8 only after a byte-order mark, which other readers would rather not meet.
  const bool ascii =
      std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; });
  return ascii ? text : "\xef\xbb\xbf" + text;
}

}  // namespace yoke::bench
