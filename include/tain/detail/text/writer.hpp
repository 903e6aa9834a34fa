// Writes the text format: a `path=value` line for each value.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/value/digits.hpp>
#include <tain/detail/value/output.hpp>
#include <tain/detail/value/writer.hpp>

namespace tain::detail {

/// Printable ASCII that means nothing inside a value.
constexpr bool is_plain_text(std::string_view text) noexcept {
  bool plain = true;
  for (const char c : text) plain &= c >= ' ' && c <= '~' && c != '#';
  return plain;
}

/// Whether text can stand after `=` as it is, and come back as the same string.
inline bool is_bare_string(std::string_view text) noexcept {
  if (text.empty()) return true;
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
    is_bare_string(text) && kind_of_word(text) != TreeKind::null ? line(text) : quoted(text);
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
    is_plain_name(name) ? void(step_ = name) : spell(name, false);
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

  /// Writes the path and `=`, and leaves room for a value and its line end.
  TAIN_DETAIL_INLINE char* start_line(std::size_t value_size) {
    char* at = out_.room(path_.size() + step_.size() + value_size + 3);
    if (!path_.empty()) {
      at += path_.copy(at, path_.size());
      if (!step_.empty() && step_.front() != '[') *at++ = '.';
    }
    at += step_.copy(at, step_.size());
    *at = '=';
    return at + 1;
  }

  void line(std::string_view value) {
    char* at = start_line(value.size());
    at += value.copy(at, value.size());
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
