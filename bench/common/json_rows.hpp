#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

namespace yoke::bench {

/// Takes the document so far, an element of its list, and that element's number.
using TakeRow = std::function<void(const nlohmann::json&, const nlohmann::json&, std::size_t)>;

/// Parses JSON, but hands each element of the top-level list `key` to `take` and does not keep it.
/// A tree takes up to 30 times the memory of its text. Throws, naming the fault, for bad syntax,
/// and for more than 2^20 values in one element or outside the list.
nlohmann::json parse_by_rows(const std::string& bytes, const char* key, const TakeRow& take);

}  // namespace yoke::bench
