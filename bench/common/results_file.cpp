#include "results_file.hpp"

#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>
#include <system_error>

#include "json_rows.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::fail;
using detail::join;
using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;  // Its lookups are slow, so it only writes.

constexpr int format_version = 1;
constexpr std::size_t most_bytes = std::size_t{64} << 20;

/// No machine measures anything outside these, and no ratio of two such numbers overflows.
constexpr double least_positive = 1e-18;
constexpr double most_number = 1e18;

template <class T>
OrderedJson or_null(const std::optional<T>& value) {
  return value ? OrderedJson(*value) : OrderedJson(nullptr);
}

OrderedJson to_json(const Row& row) {
  OrderedJson json{{"op", row.op},
                   {"type", row.type},
                   {"shape", row.shape},
                   {"backend", row.backend},
                   {"library", row.library},
                   {"threads", or_null(row.threads)},
                   {"memory", row.memory},
                   {"math", row.math},
                   {"transposes", row.transposes},
                   {"beta", row.beta},
                   {"seconds", row.seconds},
                   {"spread", row.spread},
                   {"gbytes_per_s", row.gbytes_per_s},
                   {"gflops_per_s", row.gflops_per_s},
                   {"same_bits", or_null(row.same_bits)},
                   {"seconds_with_transfers", or_null(row.seconds_with_transfers)},
                   {"error", or_null(row.error)}};
  if (!row.experiment.empty()) json["experiment"] = row.experiment;
  if (!row.variant.empty()) json["variant"] = row.variant;
  if (row.parameter) json["parameter"] = *row.parameter;
  if (row.occupancy) json["occupancy"] = *row.occupancy;
  return json;
}

/// A value of the file, which knows its place for errors. A missing key and null are alike.
class Field {
 public:
  Field(const Json* value, std::string place) : value_(value), place_(std::move(place)) {}

  explicit operator bool() const { return value_ != nullptr && !value_->is_null(); }

  Field operator[](const char* key) const {
    expect(*this && value_->is_object(), "an object");
    const auto found = value_->find(key);
    return {found == value_->end() ? nullptr : &*found, place_.empty() ? key : place_ + "." + key};
  }

  std::string text() const {
    expect(*this && value_->is_string(), "a text");
    return value_->get<std::string>();
  }

  bool flag() const {
    expect(*this && value_->is_boolean(), "true, false or null");
    return value_->get<bool>();
  }

  double number() const { return within(-HUGE_VAL, HUGE_VAL, "a number"); }
  double amount() const { return within(0, most_number, "a number from 0 to 1e18"); }
  double time() const { return within(least_positive, most_number, "a time from 1e-18 to 1e18"); }

  Index count() const {
    constexpr const char* wanted = "a whole number from 0 to 1e18";
    const double value = within(0, most_number, wanted);
    expect(value == std::floor(value), wanted);
    return static_cast<Index>(value);
  }

  /// Applies a member or a function to each element.
  template <class Read>
  auto list(const Read& read) const {
    expect(*this && value_->is_array(), "a list");
    std::vector<std::invoke_result_t<Read, const Field&>> values;
    for (const Json& element : *value_) {
      values.push_back(
          std::invoke(read, Field(&element, place_ + "[" + std::to_string(values.size()) + "]")));
    }
    return values;
  }

  /// Leaves `target` as it is if the value is missing.
  template <class Target, class Read>
  void maybe(Target& target, Read read) const {
    if (*this) target = (this->*read)();
  }

 private:
  double within(double least, double most, const char* wanted) const {
    expect(*this && value_->is_number(), wanted);
    const auto value = value_->get<double>();
    expect(value >= least && value <= most, wanted);
    return value;
  }

  void expect(bool holds, const char* wanted) const {
    if (holds) return;
    const std::string found = !*this                ? "missing"
                              : value_->is_number() ? value_->dump()
                                                    : join("a JSON ", value_->type_name());
    fail(place_.empty() ? "it" : place_, " is ", found, "; it must be ", wanted);
  }

  const Json* value_;
  std::string place_;
};

Row read_row(const Field& json) {
  Row row;
  row.op = json["op"].text();
  row.type = json["type"].text();
  row.shape = json["shape"].list(&Field::count);
  row.backend = json["backend"].text();
  row.seconds = json["seconds"].time();
  row.gbytes_per_s = json["gbytes_per_s"].amount();
  row.gflops_per_s = json["gflops_per_s"].amount();
  json["library"].maybe(row.library, &Field::text);
  json["threads"].maybe(row.threads, &Field::count);
  json["memory"].maybe(row.memory, &Field::text);
  json["math"].maybe(row.math, &Field::text);
  json["transposes"].maybe(row.transposes, &Field::text);
  json["beta"].maybe(row.beta, &Field::number);
  json["spread"].maybe(row.spread, &Field::amount);
  json["same_bits"].maybe(row.same_bits, &Field::flag);
  json["seconds_with_transfers"].maybe(row.seconds_with_transfers, &Field::time);
  json["error"].maybe(row.error, &Field::number);
  json["experiment"].maybe(row.experiment, &Field::text);
  json["variant"].maybe(row.variant, &Field::text);
  json["parameter"].maybe(row.parameter, &Field::amount);
  json["occupancy"].maybe(row.occupancy, &Field::amount);
  return row;
}

void check_format(const Field& json) {
  if (!json["format"]) fail("it has no \"format\", so it is not a results file of yoke's");
  const Index format = json["format"].count();
  if (format > format_version) {
    fail("it is in format ", format, ", which is newer than this yoke's format ", format_version,
         "; read it with a later release");
  }
  if (format < 1) fail("format is 0; formats start at 1");
}

Run read_run(const std::string& bytes) {
  Run run;
  std::optional<std::string> bad_row;  // A newer format would explain it, so that comes first.
  const Json document =
      parse_by_rows(bytes, "results", [&](const Json& so_far, const Json& row, std::size_t number) {
        if (number == 0) run.rows.clear();
        if (bad_row) return;
        try {
          run.rows.push_back(read_row(Field(&row, "results[" + std::to_string(number) + "]")));
        } catch (const Error& error) {
          bad_row = error.what();
          if (!so_far.contains("format")) return;
          check_format(Field(&so_far, ""));
          throw;
        }
      });
  const Field json(&document, "");
  check_format(json);
  if (bad_row) fail(*bad_row);
  json["results"].list(read_row);  // It must be a list, which is empty by now.
  const Field machine = json["machine"];
  run.machine.cpu = machine["cpu"].text();
  machine["threads"].maybe(run.machine.threads, &Field::count);
  machine["gpu"].maybe(run.machine.gpu, &Field::text);
  machine["instruction_set"].maybe(run.machine.instruction_set, &Field::text);
  if (json["left_out"]) run.notes = json["left_out"].list(&Field::text);
  return run;
}

/// It reads rather than asks the size, since the file may be a pipe.
std::string read_bytes(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (in && bytes.size() <= most_bytes) {
    in.read(piece.data(), piece.size());
    bytes.append(piece.data(), static_cast<std::size_t>(in.gcount()));
  }
  if (bytes.size() > most_bytes) fail("it is over 64 MiB, which is the limit for a results file");
  if (!in.eof()) fail("cannot read it: ", std::generic_category().message(errno));
  return bytes;
}

}  // namespace

std::string results_text(const Run& run) {
  OrderedJson document{{"format", format_version},
                       {"machine",
                        {{"cpu", run.machine.cpu},
                         {"threads", or_null(run.machine.threads)},
                         {"gpu", or_null(run.machine.gpu)},
                         {"instruction_set", run.machine.instruction_set}}}};
  if (!run.notes.empty()) document["left_out"] = run.notes;
  const auto line = [](const OrderedJson& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  // A row to a line.
  std::string text = line(document);
  text.back() = ',';
  text += "\n\"results\":[";
  for (const Row& row : run.rows)
    text += (&row == run.rows.data() ? "\n" : ",\n") + line(to_json(row));
  return text + "\n]}\n";
}

Run read_results(const std::filesystem::path& file) {
  try {
    const std::string bytes = read_bytes(file);
    if (bytes.empty()) fail("it is empty");
    Run run = read_run(bytes);
    run.name = file.stem();
    return run;
  } catch (const Error& error) {
    fail(file, ": ", error.what());
  }
}

}  // namespace yoke::bench
