// Builds the trees that a JSON Schema is made of, and prints them without the JSON format's library.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

inline Tree object_of(std::initializer_list<std::pair<std::string_view, Tree>> entries) {
  Tree object = Tree::object();
  for (const auto& [key, value] : entries) object.set(key, value);
  return object;
}

inline Tree items_of(std::initializer_list<Tree> items) {
  Tree list = Tree::list();
  for (const Tree& item : items) list.push_back(item);
  return list;
}

inline void append_hex(std::string& out, char c) {
  out += "0123456789ABCDEF"[static_cast<unsigned char>(c) >> 4U];
  out += "0123456789ABCDEF"[static_cast<unsigned char>(c) & 15U];
}

/// A name as one step of a JSON Pointer in a URI's fragment.
inline std::string pointer_step(std::string_view name) {
  std::string step;
  for (const char c : name) {
    if (c == '~' || c == '/') {
      step += c == '~' ? "~0" : "~1";
    } else if (is_name_char(c)) {
      step += c;
    } else {
      append_hex(step += '%', c);
    }
  }
  return step;
}

/// A regular expression that matches only `text`.
inline std::string literal_pattern(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (std::string_view("^$\\.*+?()[]{}|").contains(c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

inline void append_json_text(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const char c = text.front();
    const std::size_t length = utf8_length(text);
    if (length == 0) {
      out += "\\uFFFD";
    } else if (is_control(c)) {
      append_hex(out += "\\u00", c);
    } else {
      out.append(c == '"' || c == '\\' ? "\\" : "").append(text.substr(0, length));
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  out += '"';
}

inline void append_json(std::string& out, const Tree& tree, std::size_t depth) {
  const TreeKind kind = tree.kind();
  if (kind == TreeKind::string) {
    append_json_text(out, raw(tree).text);
  } else if (kind < TreeKind::list) {
    append_literal(out, tree);
  } else {
    out += kind == TreeKind::list ? '[' : '{';
    for (const Tree& item : tree.items()) {
      out.append(&item == tree.items().data() ? "\n" : ",\n").append(2 * depth + 2, ' ');
      if (kind == TreeKind::object) {
        append_json_text(out, item.key());
        out += ": ";
      }
      append_json(out, item, depth + 1);
    }
    if (!tree.items().empty()) out.append("\n").append(2 * depth, ' ');
    out += kind == TreeKind::list ? ']' : '}';
  }
}

}  // namespace tain::detail
