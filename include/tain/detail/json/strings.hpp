// Writes text as a JSON string.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tain/detail/value/number.hpp>
#include <tain/detail/value/output.hpp>
#include <tain/detail/value/quoting.hpp>

namespace tain::detail {

/// Not zero if one of the eight bytes is a quote, a backslash, a control character or beyond ASCII.
TAIN_DETAIL_INLINE std::uint64_t json_special_bytes(std::uint64_t word) noexcept {
  constexpr std::uint64_t each = 0x0101010101010101;
  // The subtractions set the top bit of a byte that is below a space or equal to the character.
  return (word | (word - each * ' ') | ((word ^ (each * '"')) - each) | ((word ^ (each * '\\')) - each)) &
         (each * 0x80);
}

/// Copies `text`, and says whether it can stand between quotes as it is.
TAIN_DETAIL_INLINE bool copy_plain_json(char* out, std::string_view text) noexcept {
  const char* const in = text.data();
  const std::size_t size = text.size();
  std::uint64_t special = 0;
  if (size >= 8) {
    for (std::size_t at = 0; at + 8 < size; at += 8) {
      const auto word = load_as<std::uint64_t>(in + at);
      store_as(out + at, word);
      special |= json_special_bytes(word);
    }
    const auto last = load_as<std::uint64_t>(in + size - 8);
    store_as(out + size - 8, last);
    special |= json_special_bytes(last);
  } else if (size >= 4) {
    const auto first = load_as<std::uint32_t>(in);
    const auto last = load_as<std::uint32_t>(in + size - 4);
    store_as(out, first);
    store_as(out + size - 4, last);
    special = json_special_bytes(std::uint64_t{first} << 32U | last);
  } else {
    for (std::size_t at = 0; at < size; ++at) {
      const auto byte = static_cast<unsigned char>(out[at] = in[at]);
      special |= byte < ' ' || byte > 0x7f || byte == '"' || byte == '\\' ? 1U : 0U;
    }
  }
  return special == 0;
}

/// False for text that is not UTF-8.
TAIN_DETAIL_NOINLINE inline bool put_escaped_json(Output<std::string>& out, std::string_view text) {
  out.put('"');
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const std::size_t length = utf8_length(text);
    if (length == 0) return false;
    char* at = out.room(6);
    if (byte >= ' ' && byte != '"' && byte != '\\') {
      for (std::size_t i = 0; i < length; ++i) *at++ = text[i];
    } else if (const std::size_t known = std::string_view("\"\\\b\f\n\r\t").find(text.front());
               known != std::string_view::npos) {
      *at++ = '\\';
      *at++ = "\"\\bfnrt"[known];
    } else {
      at += std::string_view("\\u00").copy(at, 4);
      *at++ = byte < 16 ? '0' : '1';
      *at++ = "0123456789abcdef"[byte & 15U];
    }
    out.advance_to(at);
    text.remove_prefix(length);
  }
  out.put('"');
  return true;
}

}  // namespace tain::detail
