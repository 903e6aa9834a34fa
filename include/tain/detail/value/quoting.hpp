// Quoted strings, and the other small rules of text that paths, values and files share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <tain/detail/type/error.hpp>

namespace tain::detail {

constexpr bool is_blank(char c) noexcept { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr char lower(char c) noexcept { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_name_char(char c) noexcept {
  return (lower(c) >= 'a' && lower(c) <= 'z') || is_digit(c) || c == '_' || c == '$' || c == ':';
}

constexpr void skip_blanks(std::string_view& text) noexcept {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
}

constexpr std::string_view trimmed(std::string_view text) noexcept {
  skip_blanks(text);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Gives the text without a UTF-8 byte order mark.
constexpr std::string_view without_mark(std::string_view text) noexcept {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

/// Removes `c` and the blanks before it, if it comes next.
constexpr bool skip(std::string_view& text, char c) noexcept {
  skip_blanks(text);
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

/// ASCII letters only: no locale has any effect.
constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) noexcept {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (lower(a[i]) != lower(b[i])) return false;
  }
  return true;
}

/// A name that needs no quotes in a path or a value.
constexpr bool is_plain_name(std::string_view text) noexcept {
  for (const char c : text) {
    if (!is_name_char(c)) return false;
  }
  return !text.empty();
}

/// The length of the UTF-8 character that starts `text`, which is not empty; 0 if it is not one.
constexpr std::size_t utf8_length(std::string_view text) noexcept {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
  if (length == 0 || text.size() < length) return 0;
  // The second byte's range is what rules out overlong forms, surrogates and values past U+10FFFF.
  const unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  if (byte(1) < least || byte(1) > most) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xc0U) != 0x80) return 0;
  }
  return length;
}

constexpr bool is_control(char c) noexcept { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

/// Appends `text` in double quotes. The result is one line of UTF-8, whatever bytes `text` holds.
void append_quoted(std::string& out, std::string_view text);

void append_name(std::string& out, std::string_view name);

/// Input for a message: quoted, and cut short so that a message stays one readable line.
TAIN_DETAIL_COLD std::string excerpt(std::string_view text);

/// Reads the quoted string that starts `text` into `out`, and removes it.
Result<void> take_quoted(std::string_view& text, std::string& out);

}  // namespace tain::detail
