// Takes a console's line apart: its comment, its words, and the object and path that a word names.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/value/path.hpp>

namespace tain::detail {

/// The position of the quote that closes the one at `open`, or npos.
inline std::size_t closing_quote(std::string_view text, std::size_t open) noexcept {
  for (std::size_t at = open + 1; at < text.size(); at += text[at] == '\\' ? 2U : 1U) {
    if (text[at] == '"') return at;
  }
  return std::string_view::npos;
}

/// The first position outside quotes for which `wanted(position, open brackets)` is true, or the size. A
/// quote that is never closed is an ordinary character.
template <class Wanted>
std::size_t find_unquoted(std::string_view text, const Wanted& wanted) {
  bool may_close = true;
  for (std::size_t at = 0, depth = 0; at < text.size(); ++at) {
    if (wanted(at, depth)) return at;
    if (text[at] == '"' && may_close) {
      const std::size_t end = closing_quote(text, at);
      may_close = end != std::string_view::npos;
      if (may_close) at = end;
    } else if (std::string_view("[{(").contains(text[at])) {
      ++depth;
    } else if (depth > 0 && std::string_view("]})").contains(text[at])) {
      --depth;
    }
  }
  return text.size();
}

/// After a line's start, a comment is a # with a blank on both sides, so that `Player #1` stays text.
inline std::string_view without_comment(std::string_view line) {
  line = trimmed(line);
  return trimmed(line.substr(
      0, find_unquoted(line, [&](std::size_t at, std::size_t /*depth*/) {
        return line[at] == '#' &&
               (at == 0 || (is_blank(line[at - 1]) && (at + 1 == line.size() || is_blank(line[at + 1]))));
      })));
}

/// Removes and gives the text up to the first blank, or one of `ends`, outside quotes and brackets.
inline std::string_view take_word(std::string_view& text, std::string_view ends = {}) {
  skip_blanks(text);
  const std::string_view word =
      text.substr(0, find_unquoted(text, [&](std::size_t at, std::size_t depth) {
                    return depth == 0 && (is_blank(text[at]) || ends.contains(text[at]));
                  }));
  text.remove_prefix(word.size());
  return word;
}

/// The text of a word that is one quoted string. Any other stays as it is.
inline Result<std::string> unquoted(std::string_view word) {
  const std::size_t end = word.starts_with('"') ? closing_quote(word, 0) : 0;
  if (!word.starts_with('"') || (end != std::string_view::npos && end + 1 != word.size()))
    return std::string(word);
  std::string text;
  if (auto taken = take_quoted(word, text); !taken) return failure(taken);
  return text;
}

inline Result<std::vector<std::string>> split_words(std::string_view text) {
  std::vector<std::string> words;
  while (!trimmed(text).empty()) {
    Result<std::string> word = unquoted(take_word(text));
    if (!word) return failure(word);
    words.push_back(std::move(*word));
  }
  return words;
}

/// `10 true`, or `(10, true)`.
inline Result<std::vector<std::string>> split_arguments(std::string_view text) {
  const std::string_view whole = trimmed(text);
  if (!skip(text, '(')) return split_words(text);
  if (!whole.ends_with(')')) return failure(ErrorCode::bad_syntax, {excerpt(whole), " does not end with )"});
  text = trimmed(whole.substr(1, whole.size() - 2));
  std::vector<std::string> words;
  for (bool more = !text.empty(); more; more = skip(text, ',')) {
    const std::size_t end =
        find_unquoted(text, [&](std::size_t at, std::size_t depth) { return depth == 0 && text[at] == ','; });
    if (trimmed(text.substr(0, end)).empty())
      return failure(ErrorCode::bad_syntax,
                     {"argument ", words.size() + 1, " is missing in ", excerpt(whole)});
    Result<std::string> word = unquoted(trimmed(text.substr(0, end)));
    if (!word) return failure(word);
    words.push_back(std::move(*word));
    text.remove_prefix(end);
  }
  return words;
}

/// `a.items[2]`, or `"Big Boss".health`.
struct NameAndPath {
  std::string name;
  std::string_view path;
};

inline Result<NameAndPath> split_name(std::string_view word) {
  NameAndPath parts{{}, word};
  if (word.starts_with('"')) {
    if (auto taken = take_quoted(parts.path, parts.name); !taken) return failure(taken);
  } else {
    parts.name = word.substr(0, word.find_first_of(".["));
    parts.path.remove_prefix(parts.name.size());
  }
  if (parts.path == ".") return failure(ErrorCode::bad_syntax, {"a name is missing after ", excerpt(word)});
  skip(parts.path, '.');
  return parts;
}

/// Where the last step of a path starts, with its `.` or `[`; npos if it has only one.
inline std::size_t last_step_in(std::string_view word) {
  std::size_t last = std::string_view::npos;
  find_unquoted(word, [&](std::size_t at, std::size_t depth) {
    if (depth == 0 && (word[at] == '.' || word[at] == '[')) last = at;
    return false;
  });
  return last;
}

/// An object's name as a line must spell it.
inline std::string spelled_name(std::string_view name) {
  bool is_plain = !name.empty() && !equal_ignoring_case(name, "null");
  for (const char c : name)
    is_plain = is_plain && !is_control(c) && !std::string_view(" .,=#\"<[](){}").contains(c);
  std::string text;
  is_plain ? void(text = name) : append_quoted(text, name);
  return text;
}

inline bool starts_ignoring_case(std::string_view text, std::string_view start) noexcept {
  return equal_ignoring_case(text.substr(0, start.size()), start);
}

}  // namespace tain::detail
