// Finds the ends of blanks, words and strings in JSON text, where it lies.
#pragma once

#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <tain/detail/json/byte_block.hpp>
#include <tain/detail/value/quoting.hpp>

namespace tain::detail {

/// The code unit of the `\uXXXX` that starts `text`, or a larger number.
inline unsigned json_code_unit(std::string_view text) noexcept {
  unsigned unit = 0;
  const bool is_whole = text.size() >= 6 && text.starts_with("\\u") &&
                        std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr == text.data() + 6;
  return is_whole ? unit : 0x10000;
}

/// Appends the character of the escape that starts `text`, and gives the escape's size; or 0 for a bad one.
inline std::size_t take_json_escape(std::string_view text, std::string& out) {
  if (text.size() < 2) return 0;
  if (const std::size_t known = std::string_view(R"("\/bfnrt)").find(text[1]);
      known != std::string_view::npos)
    return out += "\"\\/\b\f\n\r\t"[known], 2;
  std::uint32_t code = json_code_unit(text);
  if (code > 0xffff) return 0;
  if (code >= 0xd800 && code <= 0xdfff) {
    const std::uint32_t low = json_code_unit(text.substr(6)) - 0xdc00;
    if (code >= 0xdc00 || low >= 0x400) return 0;
    code = 0x10000 + ((code - 0xd800) << 10U) + low;
  }
  const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(more == 0 ? code : 0xff80U >> more | code >> (6 * more));
  for (unsigned i = more; i-- > 0;) out += static_cast<char>(0x80U | (code >> (6 * i) & 0x3fU));
  return more == 3 ? 12 : 6;
}

/// It keeps no position: each function takes a place in the text, its end included.
template <class Block>
class BasicJsonScanner {
 public:
  static constexpr std::size_t reach = 64;

  explicit BasicJsonScanner(std::string_view text) noexcept
      : begin_(text.data()),
        end_(begin_ + text.size()),
        tail_start_(text.size() < reach ? begin_ : end_ - reach) {
    if (text.size() < reach) {
      text.copy(tail_, reach);
    } else {
      std::memcpy(tail_, tail_start_, reach);
    }
  }

  [[nodiscard]] const char* begin() const noexcept { return begin_; }
  [[nodiscard]] const char* end() const noexcept { return end_; }
  [[nodiscard]] std::string_view rest(const char* at) const noexcept {
    return {at, static_cast<std::size_t>(end_ - at)};
  }

  /// The `reach` bytes from there on, with zeros past the end. This spares a padded copy of the whole text.
  [[nodiscard]] TAIN_DETAIL_INLINE const char* window(const char* at) const noexcept {
    if (TAIN_DETAIL_USUALLY(at < tail_start_)) return at;
    keep_branch();
    return tail_ + (at - tail_start_);
  }

  /// Sixteen bytes can be loaded from the start of `text`, which has no null character.
  [[nodiscard]] TAIN_DETAIL_INLINE bool has_at(const char* at, std::string_view text) const noexcept {
    const unsigned same = first_of(~Block::load(window(at)).equals(Block::load(text.data())).bits());
    return same >= text.size() || (same == 16 && has_long_at(at, text));
  }

  [[nodiscard]] TAIN_DETAIL_NOINLINE const char* after_blanks(const char* at) const noexcept {
    if (const char* const next = window(at); next[0] == ' ' && next[1] > ' ') return at + 1;
    for (;; at += 16) {
      const Block bytes = Block::load(window(at));
      const std::uint32_t blanks =
          (has(bytes, ' ') | has(bytes, '\n') | has(bytes, '\t') | has(bytes, '\r')).bits();
      if (blanks != 0xffff) return at + first_of(~blanks);
    }
  }

  /// What may be a number, a bool or null: all up to a blank, a comma or a closing bracket.
  [[nodiscard]] std::string_view word(const char* start) const noexcept {
    for (const char* at = start;; at += 16) {
      const Block bytes = Block::load(window(at));
      const std::uint32_t stops =
          (bytes.unprintable() | has(bytes, ' ') | has(bytes, ',') | has(bytes | Block::all(0x20), '}'))
              .bits();
      if (stops != 0) return {start, static_cast<std::size_t>(at - start) + first_of(stops)};
    }
  }

  /// Reads the string whose quote is at `at`, and gives its end; or null if it is malformed. The text lasts
  /// as long as `spare`, which holds it if it has escapes.
  TAIN_DETAIL_INLINE const char* take_string(const char* at, std::string_view& text,
                                             std::string& spare) const {
    const char* const stop = after_plain_text(++at);
    if (!TAIN_DETAIL_USUALLY(stop != end_ && *stop == '"')) return take_unusual_string(at, text, spare);
    text = {at, static_cast<std::size_t>(stop - at)};
    return stop + 1;
  }

  TAIN_DETAIL_INLINE static Block has(Block bytes, char c) noexcept { return bytes.equals(Block::all(c)); }

 private:
  [[nodiscard]] TAIN_DETAIL_NOINLINE bool has_long_at(const char* at, std::string_view text) const noexcept {
    return rest(at).starts_with(text);
  }

  TAIN_DETAIL_INLINE static unsigned first_of(std::uint32_t bits) noexcept {
    return static_cast<unsigned>(std::countr_zero(bits));
  }

  [[nodiscard]] TAIN_DETAIL_INLINE const char* after_plain_text(const char* at) const noexcept {
    for (;; at += 16) {
      const Block bytes = Block::load(window(at));
      const std::uint32_t stops = (bytes.unprintable() | has(bytes, '"') | has(bytes, '\\')).bits();
      if (stops != 0) return at + first_of(stops);
    }
  }

  TAIN_DETAIL_NOINLINE const char* take_unusual_string(const char* start, std::string_view& text,
                                                       std::string& spare) const {
    const char* uncopied = start;
    const char* at = start;
    for (std::size_t size = 0;; at += size) {
      if (at == end_ || static_cast<unsigned char>(*at) < 0x80) at = after_plain_text(at);
      if (at == end_ || static_cast<unsigned char>(*at) < ' ') return nullptr;
      if (*at == '"') break;
      if (*at == '\\') {
        if (uncopied == start) spare.clear();
        size = take_json_escape(rest(at), spare.append(uncopied, static_cast<std::size_t>(at - uncopied)));
        uncopied = at + size;
      } else {
        size = utf8_length(rest(at));
      }
      if (size == 0) return nullptr;
    }
    text = {uncopied, static_cast<std::size_t>(at - uncopied)};
    if (uncopied != start) text = spare.append(text);
    return at + 1;
  }

  const char* begin_;
  const char* end_;
  const char* tail_start_;
  char tail_[2 * reach]{};
};

using JsonScanner = BasicJsonScanner<ByteBlock>;

}  // namespace tain::detail
