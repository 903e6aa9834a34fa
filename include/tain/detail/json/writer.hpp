// Writes JSON, pretty or compact.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <tain/detail/json/number.hpp>
#include <tain/detail/value/output.hpp>
#include <tain/detail/value/writer.hpp>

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

class JsonSink {
 public:
  /// Where a reference is left out, since its object's id is not known yet.
  struct Gap {
    std::size_t offset;
    Handle handle;
    bool is_weak;
  };

  JsonSink(std::string& out, bool pretty) noexcept : out_(out), pretty_(pretty) {}

  /// Ends the last line.
  void finish() {
    if (pretty_) out_.put('\n');
  }

  void null() { out_.put("null"); }

  TAIN_DETAIL_INLINE void scalar(Scalar scalar, const void* address) {
    out_.advance_to(print_json_scalar(out_.room(longest_number), scalar, address));
  }

  void word(std::string_view text) { string(text); }

  TAIN_DETAIL_INLINE bool string(std::string_view text) {
    char* const at = out_.room(text.size() + 2);
    if (!copy_plain_json(at + 1, text)) [[unlikely]]
      return escaped(text);
    at[0] = at[text.size() + 1] = '"';
    out_.advance_to(at + text.size() + 2);
    return true;
  }

  void reference(Handle handle, bool is_weak) { gaps_.push_back({out_.size(), handle, is_weak}); }
  [[nodiscard]] std::vector<Gap>& gaps() noexcept { return gaps_; }
  [[nodiscard]] std::size_t size() const noexcept { return out_.size(); }

  /// A saved reference, on one line.
  bool address(std::string_view key, std::string_view text) {
    out_.put('{');
    string(key);
    out_.put(pretty_ ? ": " : ":");
    const bool done = string(text);
    out_.put('}');
    return done;
  }

  /// Adds what another sink has written, indented to the present depth.
  void paste(std::string_view text) {
    for (std::size_t end = 0; pretty_ && (end = text.find('\n')) != std::string_view::npos;
         text.remove_prefix(end + 1)) {
      out_.put(text.substr(0, end));
      new_line();
    }
    out_.put(text);
  }

  bool tree(const Tree& tree) {
    const Node& node = raw(tree);
    switch (node.kind) {
      case TreeKind::null:
        null();
        return true;
      case TreeKind::boolean:
        out_.put(lower(node.text.front()) == 't' ? "true" : "false");
        return true;
      case TreeKind::number:
        if (!is_number_token(node.text)) return string(node.text);
        out_.put(node.text);
        return true;
      case TreeKind::string:
        return string(node.text);
      default:
        return items(node);
    }
  }

  TAIN_DETAIL_INLINE void open(bool is_list) {
    out_.put(is_list ? '[' : '{');
    ++depth_;
  }

  TAIN_DETAIL_INLINE void close(bool is_list, bool is_empty) {
    --depth_;
    if (pretty_ && !is_empty) new_line();
    out_.put(is_list ? ']' : '}');
  }

  TAIN_DETAIL_INLINE void field(std::string_view name, bool first) { key(name, first); }

  TAIN_DETAIL_INLINE bool key(std::string_view text, bool first) {
    char* at = out_.room(text.size() + 4);
    *at = ',';
    at += first ? 0 : 1;
    if (pretty_ || !copy_plain_json(at + 1, text)) return key_in_steps(text, first);
    *at = '"';
    at += text.size() + 1;
    at[0] = '"';
    at[1] = ':';
    out_.advance_to(at + 2);
    return true;
  }

  TAIN_DETAIL_INLINE void index(std::size_t position) {
    if (position != 0) out_.put(',');
    if (pretty_) new_line();
  }

 private:
  TAIN_DETAIL_NOINLINE bool key_in_steps(std::string_view text, bool first) {
    index(first ? 0 : 1);
    const bool done = string(text);
    out_.put(':');
    if (pretty_) out_.put(' ');
    return done;
  }

  void new_line() {
    char* const at = out_.room(1 + 2 * depth_);
    *at = '\n';
    std::memset(at + 1, ' ', 2 * depth_);
    out_.advance_to(at + 1 + 2 * depth_);
  }

  bool items(const Node& node) {
    if (const Node* const target = address_in(node)) return address(target->key, target->text);
    const bool is_list = node.kind == TreeKind::list;
    open(is_list);
    for (std::size_t i = 0; i < node.items.size(); ++i) {
      if (is_list) index(i);
      if ((!is_list && !key_in_steps(node.items[i].key(), i == 0)) || !tree(node.items[i])) return false;
    }
    close(is_list, node.items.empty());
    return true;
  }

  TAIN_DETAIL_NOINLINE bool escaped(std::string_view text) {
    out_.put('"');
    while (!text.empty()) {
      const auto byte = static_cast<unsigned char>(text.front());
      const std::size_t length = utf8_length(text);
      if (length == 0) return false;
      char* at = out_.room(6);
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
      out_.advance_to(at);
      text.remove_prefix(length);
    }
    out_.put('"');
    return true;
  }

  Output<std::string> out_;
  std::vector<Gap> gaps_;
  std::size_t depth_ = 0;
  bool pretty_;
};

}  // namespace tain::detail
