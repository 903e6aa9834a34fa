// Adds comments and trailing commas to JSON, wherever they may stand.
#pragma once

#include <cstddef>
#include <iterator>
#include <random>
#include <string>
#include <string_view>

namespace commented {

/// `json` is valid, and has neither.
inline std::string with_comments(std::string_view json, unsigned seed) {
  constexpr std::string_view comments[] = {
      "/**/",    "/***/",       "/*/ \" */",      "/* ,] // */",    "/* a\r\n * b */", "//\n",
      "// \\\n", "// \"it's\r", "// /* {[, \r\n", "/* \xff\xc3 */", "// caf\xe9 */\n", "/* \\*/"};
  std::minstd_rand random(seed + 1);
  std::string text;
  const auto gap = [&] {
    while (random() % 3 == 0) text += comments[random() % std::size(comments)];
  };
  gap();
  char last = '\0';
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    const bool is_punctuation = std::string_view("[]{},:").contains(c);
    if (is_punctuation) gap();
    if ((c == ']' || c == '}') && last != '[' && last != '{' && random() % 2 == 0) {
      text += ',';
      gap();
    }
    const std::size_t start = at;
    if (c == '"') {
      while (json[++at] != '"') at += json[at] == '\\' ? 1U : 0U;
    }
    text += json.substr(start, at + 1 - start);
    if (is_punctuation) gap();
    if (c > ' ') last = c;
  }
  return text + "// the end";
}

}  // namespace commented
