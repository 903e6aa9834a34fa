// Writes the text format: a `path=value` line for each value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/value/digits.hpp>
#include <tain/detail/value/output.hpp>
#include <tain/detail/value/short_copy.hpp>
#include <tain/detail/value/writer.hpp>

namespace tain::detail {

/// Printable ASCII that means nothing inside a value.
constexpr bool is_plain_text(std::string_view text) noexcept {
  bool plain = true;
  for (const char c : text) plain &= c >= ' ' && c <= '~' && c != '#';
  return plain;
}

/// The top bit of each byte that is a letter, a digit or an underscore. It is wrong only after a byte beyond
/// ASCII, whose own bit is not set.
TAIN_DETAIL_INLINE std::uint64_t name_bytes_in(std::uint64_t word) noexcept {
  constexpr std::uint64_t each = 0x0101010101010101;
  const auto within = [](std::uint64_t bytes, unsigned first, unsigned last) {
    return (bytes + each * (0x80 - first)) & ~(bytes + each * (0x7f - last));
  };
  return (within(word | each * 0x20, 'a', 'z') | within(word, '0', '9') | within(word, '_', '_')) & ~word;
}

/// `is_plain_name`, but the usual names are checked a word at a time.
TAIN_DETAIL_INLINE bool is_plain_field(std::string_view text) noexcept {
  const Name name(text.data(), text.size());
  const std::uint64_t marks = name.size < 8 ? name_bytes_in(name.head << 32U | name.tail)
                                            : name_bytes_in(name.head) & name_bytes_in(name.tail);
  constexpr std::uint64_t tops = 0x8080808080808080;
  return (name.size - 4 <= 12 && (marks & tops) == tops) || is_plain_name(text);
}

/// Whether text can stand after `=` as it is, and come back as the same string.
inline bool is_bare_string(std::string_view text) noexcept {
  if (text.empty() || is_plain_field(text)) return true;
  if (text.front() == ' ' || text.back() == ' ' || text.front() == '"' || text.front() == '[' ||
      text.front() == '{')
    return false;
  for (std::string_view rest = is_plain_text(text) ? "" : text; !rest.empty();
       rest.remove_prefix(utf8_length(rest))) {
    if (is_control(rest.front()) || rest.front() == '#' || utf8_length(rest) == 0) return false;
  }
  return true;
}

class LineSink {
 public:
  explicit LineSink(std::string& out) noexcept : out_(out) {}

  void null() { line("null"); }

  TAIN_DETAIL_INLINE void scalar(Scalar scalar, const void* address) {
    char* const start = start_line(longest_number);
    char* end = digits::print_usual(start, scalar, address);
    if (end == nullptr) end = print_scalar(start, scalar, address);
    *end = '\n';
    out_.advance_to(end + 1);
  }

  void word(std::string_view text) {
    is_bare_string(text) && !equal_ignoring_case(text, "null") ? line(text) : quoted(text);
  }

  bool string(std::string_view text) {
    is_bare_string(text) && kind_of_word(text) == TreeKind::string ? line(text) : quoted(text);
    return true;
  }

  bool tree(const Tree& tree) {
    spare_.clear();
    append_literal(spare_, tree);
    line(spare_);
    return true;
  }

  void open(bool /*is_list*/) {
    if (is_open_) outer_.push_back(path_.size());
    is_open_ = true;
    if (step_.empty()) return;
    if (!path_.empty() && step_.front() != '[') path_ += '.';
    path_ += std::exchange(step_, {});
  }

  void close(bool is_list, bool is_empty) {
    step_ = {};
    if (outer_.empty()) return;
    if (is_empty) line(is_list ? "[]" : "{}");
    path_.resize(outer_.back());
    outer_.pop_back();
  }

  TAIN_DETAIL_INLINE void field(std::string_view name, bool /*first*/) {
    is_plain_field(name) ? void(step_ = name) : spell(name, false);
  }
  bool key(std::string_view text, bool /*first*/) {
    spell(text, true);
    return true;
  }
  void index(std::size_t position) {
    spelled_.assign(1, '[');
    Piece(position).append_to(spelled_);
    step_ = spelled_ += ']';
  }

 private:
  TAIN_DETAIL_NOINLINE void spell(std::string_view text, bool bracketed) {
    spelled_.clear();
    append_step(spelled_, text, bracketed);
    step_ = spelled_;
  }

  TAIN_DETAIL_INLINE static char* put(char* at, std::string_view text) noexcept {
    copy_bytes(at, text.data(), text.size());
    return at + text.size();
  }

  /// Writes the path and `=`, and leaves room for a value and its line end.
  TAIN_DETAIL_INLINE char* start_line(std::size_t value_size) {
    char* at = out_.room(path_.size() + step_.size() + value_size + 3);
    if (!path_.empty()) {
      at = put(at, path_);
      if (!step_.empty() && step_.front() != '[') *at++ = '.';
    }
    at = put(at, step_);
    *at = '=';
    return at + 1;
  }

  void line(std::string_view value) {
    char* const at = put(start_line(value.size()), value);
    *at = '\n';
    out_.advance_to(at + 1);
  }

  TAIN_DETAIL_NOINLINE void quoted(std::string_view text) {
    spare_.clear();
    append_quoted(spare_, text);
    line(spare_);
  }

  Output<std::string> out_;
  std::string path_;       // of the list or record that is open
  std::string_view step_;  // from there to the next value
  std::string spelled_;
  std::string spare_;
  std::vector<std::size_t> outer_;  // the length of the path around each open one but the root
  bool is_open_ = false;
};

}  // namespace tain::detail
