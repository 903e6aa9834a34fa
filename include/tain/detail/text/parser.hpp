// Parses the text format, as people type it, into a Tree.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/load.hpp>

namespace tain::detail {

/// Fails the load, with the place and the likely cause, unless the text is UTF-8.
inline bool check_encoding(Load& load, std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = text[at] == '\0' ? 0 : utf8_length(text.substr(at));
    if (length == 0) {
      load.at(at);
      const bool is_wide = text.substr(0, 8).contains('\0') && at < 2;
      return load.fail(
          Error(ErrorCode::bad_syntax, is_wide ? "the text is UTF-16 or binary data; save it as UTF-8"
                                       : text[at] == '\0' ? "the text has a null character"
                                                          : "the text is not UTF-8; save it as UTF-8"));
    }
    at += length;
  }
  return true;
}

class LineParser {
 public:
  LineParser(Load& load, std::string_view text, std::size_t max_depth) noexcept
      : load_(load), text_(text), max_depth_(max_depth) {}

  bool parse(Tree& root, const Trail& trail) {
    if (!check_encoding(load_, text_)) return false;
    root = Tree::object();
    raw(root).items.reserve(32);
    for (std::size_t start = 0; start < text_.size();) {
      std::size_t end = start;
      while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
      const std::string_view line = trimmed(text_.substr(start, end - start));
      start = end + 1;
      if (line.empty() || line.front() == '#') continue;
      load_.at(position_of(line));
      if (const Result<void> added = add_line(raw(root), line); !added)
        return load_.fail(trail, added.error());
    }
    return gather(raw(root), trail);
  }

 private:
  [[nodiscard]] std::size_t position_of(std::string_view part) const noexcept {
    return static_cast<std::size_t>(part.data() - text_.data());
  }

  /// A node that lines have led through, as against one that a line gave a value to.
  static bool is_branch(const Node& node) noexcept { return node.kind == TreeKind::object && !node.bare; }

  /// Adds a line below the last item where it continues that one's path, which is the usual case. Lines that
  /// come back to an earlier path make a second item of that key, for `gather` to merge.
  Result<void> add_line(Node& root, std::string_view line) {
    std::string_view rest = line;
    Node* node = &root;
    for (std::size_t depth = 1;; ++depth) {
      if (depth > max_depth_) return too_deep(max_depth_);
      Result<Step> step = take_step(rest, depth == 1, spare_);
      if (!step) return failure(step);
      if (rest.empty())
        return failure(ErrorCode::bad_syntax,
                       {excerpt(line), " has no =; a line is name=value or a # comment"});
      const bool is_last = rest.front() == '=';
      node->indexed = (node->indexed || node->items.empty()) && step->bracketed && !step->quoted;
      if (is_last || node->items.empty() || !is_branch(raw(node->items.back())) ||
          node->items.back().key() != step->text) {
        Node* const added = load_.budget.add_item(*node, step->text);
        if (added == nullptr) return std::unexpected(load_.budget.memory_error());
        added->kind = TreeKind::object;
        added->position = position_of(line);
      }
      node = &raw(node->items.back());
      if (is_last) return set_value(*node, rest.substr(1), depth);
    }
  }

  Result<void> set_value(Node& node, std::string_view value, std::size_t depth) {
    skip_blanks(value);
    node.position = position_of(value);
    if (!load_.budget.spend_on_tree(value.size())) return std::unexpected(load_.budget.memory_error());
    if (value.starts_with('"') || value.starts_with('[') || value.starts_with('{')) {
      LiteralParser parser(value, max_depth_, load_.budget, text_.data());
      Result<void> parsed = parser.take(node, depth);
      const std::string_view after = parser.rest();
      if (parsed && !after.empty() && after.front() != '#') {
        parsed = failure(ErrorCode::bad_syntax,
                         {excerpt(after), " follows the closing quote; write \\\" for a quote inside"});
      }
      if (value.front() == '"' || (!parsed && parsed.error().code() == ErrorCode::limit)) return parsed;
      // It may still be meant as a string, such as `[AFK] Bob`; the reader knows which.
      if (parsed) {
        node.bare = true;
        node.commented = !after.empty();
        node.text = trimmed(value.substr(0, value.size() - after.size()));
        return {};
      }
      node.items.clear();
    }
    // `#ff8800` is a value, but `# note` is a comment.
    std::size_t comment = value == "#" || value.starts_with("# ") ? 0 : value.find('#', 1);
    while (comment != std::string_view::npos && comment != 0 && !is_blank(value[comment - 1]))
      comment = value.find('#', comment + 1);
    make_bare(node, trimmed(value.substr(0, comment)));
    node.commented = comment != std::string_view::npos;
    return {};
  }

  /// Makes a list of items that are numbered from 0 without a gap, in any order.
  static bool make_list(Node& node) {
    const std::size_t size = node.items.size();
    std::vector<std::size_t> from(size, SIZE_MAX);
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t index = parse_index(node.items[i].key());
      if (index >= size || from[index] != SIZE_MAX) return false;
      from[index] = i;
    }
    std::vector<Tree> ordered;
    ordered.reserve(size);
    for (const std::size_t i : from) ordered.push_back(std::move(node.items[i]));
    node.items = std::move(ordered);
    node.kind = TreeKind::list;
    return true;
  }

  /// Whether any two items might have the same key. It saves sorting a record's few names.
  static bool may_repeat(const Node& node) noexcept {
    std::uint64_t seen[16]{};
    for (const Tree& item : node.items) {
      const std::uint32_t bit = Name(item.key().data(), item.key().size()).hash() >> 22U;
      if (((seen[bit / 64] >> (bit % 64)) & 1U) != 0) return true;
      seen[bit / 64] |= std::uint64_t{1} << (bit % 64);
    }
    return false;
  }

  bool merge_repeats(Node& node, const Trail& trail) {
    std::vector<std::size_t> order(node.items.size());
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
    sort_items(order, [&](std::size_t a, std::size_t b) {
      const int by_key = node.items[a].key().compare(node.items[b].key());
      return by_key != 0 ? by_key < 0 : a < b;
    });
    Node* first = &raw(node.items[order.front()]);
    for (const std::size_t i : order) {
      Node* const item = &raw(node.items[i]);
      if (item == first || item->key != first->key) {
        first = item;
        continue;
      }
      if (!is_branch(*first) || !is_branch(*item)) {
        load_.at(item->position);
        return load_.fail(node.indexed ? trail.key(item->key) : trail.field(item->key), ErrorCode::ambiguous,
                          {"it is given twice; remove one"});
      }
      first->indexed = first->indexed && item->indexed;
      for (Tree& inner : item->items) first->items.push_back(std::move(inner));
      item->items.clear();
    }
    std::vector<Tree> kept;
    for (Tree& item : node.items) {
      if (!is_branch(raw(item)) || !item.items().empty()) kept.push_back(std::move(item));
    }
    node.items = std::move(kept);
    return true;
  }

  bool gather(Node& node, const Trail& trail) {
    const bool bracketed = node.indexed;
    if (!bracketed || !make_list(node)) {
      if (may_repeat(node) && !merge_repeats(node, trail)) return false;
      node.indexed = bracketed && make_list(node);
    }
    for (Tree& item : node.items) {
      if (is_branch(raw(item)) &&
          !gather(raw(item), bracketed ? trail.key(item.key()) : trail.field(item.key())))
        return false;
    }
    return true;
  }

  Load& load_;
  std::string_view text_;
  std::size_t max_depth_;
  std::string spare_;
};

/// The general way to load text, for what LineReplay gives up on.
Result<LoadReport> load_typed_text(View object, std::string_view text, const LoadOptions& options);

}  // namespace tain::detail
