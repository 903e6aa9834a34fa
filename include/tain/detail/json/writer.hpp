// Writes JSON, pretty or compact.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <tain/detail/json/direct_writer.hpp>
#include <tain/detail/value/output.hpp>
#include <tain/detail/value/writer.hpp>

namespace tain::detail {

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
      return put_escaped_json(out_, text);
    at[0] = at[text.size() + 1] = '"';
    out_.advance_to(at + text.size() + 2);
    return true;
  }

  /// Gives false, and writes nothing, where the general writer is needed.
  bool direct(const DirectNode& node, const void* address, std::size_t levels, Budget& budget) {
    return pretty_ ? DirectJsonWriter<true>(out_, depth_, levels).write_root(node, address, budget)
                   : DirectJsonWriter<false>(out_, depth_, levels).write_root(node, address, budget);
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

  Output<std::string> out_;
  std::vector<Gap> gaps_;
  std::size_t depth_ = 0;
  bool pretty_;
};

}  // namespace tain::detail
