#include "json_rows.hpp"

#include <string_view>
#include <vector>

#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

using detail::fail;
using Json = nlohmann::json;

[[noreturn]] void refuse_syntax(std::string_view words) {
  if (words.find("unexpected end of input") != std::string_view::npos ||
      words.find("missing closing quote") != std::string_view::npos) {
    fail("it is truncated: it ends before its JSON does; copy it again, or repeat the run");
  }
  // Less the parser's code, and its quotation from the file, which may be long or unprintable.
  words.remove_prefix(words.find("] ") + 2);
  fail("it is not JSON, or is truncated: ",
       words.substr(0, words.find("; last read")).substr(0, 200));
}

/// The parser's own callbacks would do, but they take quadratic time on a list of objects.
class TreeBuilder final : public Json::json_sax_t {
 public:
  TreeBuilder(const char* key, const TakeRow& take) : rows_key_(key), take_(take) {}

  Json& document() { return document_; }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t&) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(Json::object()); }
  bool start_array(std::size_t) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    key_ = name;
    if (open_.size() == 1) under_rows_key_ = name == rows_key_;
    if (open_.size() == 1) rows_ = 0;
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    refuse_syntax(error.what());
  }

 private:
  static constexpr std::size_t most_values = std::size_t{1} << 20;

  bool is_between_rows() const {
    return under_rows_key_ && open_.size() == 2 && open_[1]->is_array();
  }

  Json& place(Json value) {
    if (is_between_rows()) values_outside_ = values_;
    if (++values_ > most_values)
      fail("it has over ", most_values,
           " values in one row or outside the rows, which is the limit");
    if (open_.empty()) return document_ = std::move(value);
    Json& parent = *open_.back();
    return parent.is_array() ? parent.emplace_back(std::move(value))
                             : parent[key_] = std::move(value);
  }

  bool add(Json value) {
    place(std::move(value));
    return end_value();
  }

  bool open(Json container) {
    open_.push_back(&place(std::move(container)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return end_value();
  }

  bool end_value() {
    if (!is_between_rows()) return true;
    take_(document_, open_[1]->back(), rows_++);
    open_[1]->clear();
    values_ = values_outside_;
    return true;
  }

  const char* rows_key_;
  const TakeRow& take_;
  Json document_;
  std::vector<Json*> open_;
  std::string key_;
  bool under_rows_key_ = false;
  std::size_t rows_ = 0;
  std::size_t values_ = 0;
  std::size_t values_outside_ = 0;
};

}  // namespace

Json parse_by_rows(const std::string& bytes, const char* key, const TakeRow& take) {
  TreeBuilder builder(key, take);
  // The parser knows UTF-8's byte-order mark. UTF-16 is what Windows PowerShell's `>` writes.
  const bool little = bytes.starts_with("\xff\xfe");
  if (little || bytes.starts_with("\xfe\xff")) {
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
      const auto byte = [&](bool second) { return static_cast<unsigned char>(bytes[at + second]); };
      units.push_back(static_cast<char16_t>(byte(little) << 8 | byte(!little)));
    }
    Json::sax_parse(units, &builder);
  } else {
    Json::sax_parse(bytes, &builder);
  }
  return std::move(builder.document());
}

}  // namespace yoke::bench
