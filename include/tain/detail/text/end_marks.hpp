// The comments around a saved text file, by which a load tells that the file was cut short.
#pragma once

#include <cstddef>
#include <string_view>

#include <tain/detail/value/quoting.hpp>

namespace tain::detail {

inline constexpr std::string_view begin_mark = "# tain: begin";
inline constexpr std::string_view end_mark = "# tain: end";

/// How many characters of `mark` the line lacks at its end, or `npos` if it is something else. Blanks and
/// letter case do not count, since editors change them.
constexpr std::size_t missing_of_mark(std::string_view line, std::string_view mark) noexcept {
  for (skip_blanks(line); !line.empty(); skip_blanks(line)) {
    if (!skip(mark, lower(line.front()))) return std::string_view::npos;
    line.remove_prefix(1);
  }
  return mark.size();
}

/// Whether the text has a first mark without a last one, or ends inside its first mark. The marks are only
/// counted, so that lines may be added anywhere, and sorted.
constexpr bool is_cut_short(std::string_view text) noexcept {
  // A bare `#` is the start of a mark only where there is nothing else.
  if (missing_of_mark(text, begin_mark) < begin_mark.size()) return true;
  constexpr std::size_t after_colon = begin_mark.size() - begin_mark.find(':');
  std::ptrdiff_t open = 0;
  for (std::size_t end = 0, start = 0; (start = text.find('#', end)) != std::string_view::npos;) {
    end = start;
    while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
    while (start > 0 && (text[start - 1] == ' ' || text[start - 1] == '\t')) --start;
    if (start > 0 && !is_blank(text[start - 1])) continue;
    const std::string_view line = text.substr(start, end - start);
    const std::size_t missing = missing_of_mark(line, begin_mark);
    if (missing == 0 || (missing < after_colon && end == text.size())) ++open;
    if (missing_of_mark(line, end_mark) == 0) --open;
  }
  return open > 0;
}

}  // namespace tain::detail
