// Defines what quoting.hpp declares.
#pragma once

#include <charconv>

#include <tain/detail/value/quoting.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const char c = text.front();
    const std::size_t length = utf8_length(text);
    if (const std::size_t known = std::string_view("\"\\\n\r\t").find(c); known != std::string_view::npos) {
      out += '\\';
      out += "\"\\nrt"[known];
    } else if (length == 0 || is_control(c)) {
      const auto byte = static_cast<unsigned char>(c);
      out += "\\x";
      out += "0123456789abcdef"[byte >> 4U];
      out += "0123456789abcdef"[byte & 15U];
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  out += '"';
}

TAIN_DETAIL_ONCE void append_name(std::string& out, std::string_view name) {
  is_plain_name(name) ? void(out += name) : append_quoted(out, name);
}

TAIN_DETAIL_ONCE std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string out;
  append_quoted(out, text.substr(0, longest));
  if (text.size() > longest) out += "...";
  return out;
}

TAIN_DETAIL_ONCE Result<void> take_quoted(std::string_view& text, std::string& out) {
  out.clear();
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') {
      text.remove_prefix(at + 1);
      return {};
    }
    if (text[at] != '\\' || at + 1 == text.size()) {
      out += text[at];
      continue;
    }
    const std::size_t known = std::string_view("\"\\nrt").find(text[++at]);
    const char* const digits = text.data() + at + 1;
    unsigned char byte = 0;
    if (known != std::string_view::npos) {
      out += "\"\\\n\r\t"[known];
    } else if (text[at] == 'x' && at + 2 < text.size() &&
               std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      out += static_cast<char>(byte);
      at += 2;
    } else {
      return failure(ErrorCode::bad_syntax, {"a backslash before ", excerpt(text.substr(at, 1)),
                                             " in quotes means nothing; write \\\\ for a backslash"});
    }
  }
  return failure(ErrorCode::bad_syntax, {excerpt(text.substr(1)), " has no closing quote"});
}

}  // namespace tain::detail
