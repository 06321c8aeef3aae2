#include "yoke/core/settings.hpp"

#include <algorithm>
#include <array>
#include <locale>

#include "yoke/core/message.hpp"

namespace yoke::detail {

std::string setting(const char* name) {
  constexpr const char* spaces = " \t\r\n";
  std::string text(environment(name));
  text.erase(text.find_last_not_of(spaces) + 1).erase(0, text.find_first_not_of(spaces));
  for (char& letter : text) letter = std::tolower(letter, std::locale::classic());
  return text;
}

std::string_view chosen_word(const char* prefix, const char* name,
                             std::initializer_list<std::string_view> words) {
  const std::string text = setting(name);
  std::string list;
  for (const std::string_view& word : words) {
    if (text.empty() || text == word) return word;
    list += join(list.empty() ? "" : &word + 1 == words.end() ? " or " : ", ", word);
  }
  fail(prefix, name, " is \"", environment(name), "\"; use ", list);
}

bool is_switched_on(const char* name) {
  constexpr std::array off{"",      "0",    "off",   "n",       "no",      "f",
                           "false", "none", "never", "disable", "disabled"};
  return std::count(off.begin(), off.end(), setting(name)) == 0;
}

}  // namespace yoke::detail
