// Values as text for people: one value on a line, and the details panel.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <tain/detail/value/writer.hpp>

namespace tain::detail {

class LiteralSink {
 public:
  explicit LiteralSink(std::string& out) noexcept : out_(out) {}

  void null() { out_ += "null"; }
  void scalar(Scalar scalar, const void* address) { out_ += scalar_text(scalar, address); }
  void word(std::string_view text) {
    const bool plain =
        text.find_first_of(",[]{}\"\n\r") == std::string_view::npos && kind_of_word(text) != TreeKind::null;
    plain ? void(out_ += text) : append_quoted(out_, text);
  }
  bool string(std::string_view text) {
    append_quoted(out_, text);
    return true;
  }
  bool tree(const Tree& tree) {
    append_literal(out_, tree);
    return true;
  }
  void open(bool is_list) { out_ += is_list ? '[' : '{'; }
  void close(bool is_list, bool /*is_empty*/) { out_ += is_list ? ']' : '}'; }
  void field(std::string_view name, bool first) {
    out_ += first ? "" : ", ";
    append_name(out_, name);
    out_ += '=';
  }
  bool key(std::string_view text, bool first) {
    field(text, first);
    return true;
  }
  void index(std::size_t position) { out_ += position == 0 ? "" : ", "; }

 private:
  std::string& out_;
};

Result<std::string> literal_text(const Type& type, const void* address, const Trail& trail);

/// As `set_text` reads it: a string on its own has no quotes.
Result<std::string> typed_text(const Type& type, const void* address, const Trail& trail);

/// The paths of what lies directly inside the value at `path`.
Result<std::vector<std::string>> list_children(const Type& type, const void* address, std::string_view path,
                                               const Trail& trail);

}  // namespace tain::detail
