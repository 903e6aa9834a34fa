// Walks JSON text with simdjson's On-Demand parser, and turns any value of it into a Tree.
#pragma once

#include <simdjson.h>

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>

#include <tain/value/literal.hpp>

namespace tain::detail {

namespace ondemand = simdjson::ondemand;

/// On-Demand checks nothing that it skips, so every value must be read, if only by `take` without a node.
class JsonInput {
 public:
  /// `text` has no byte order mark.
  JsonInput(std::string_view text, std::size_t max_depth)
      : size_(text.size() + 2),
        padded_(std::make_unique_for_overwrite<char[]>(size_ + simdjson::SIMDJSON_PADDING)),
        levels_left_(max_depth) {
    // simdjson reads past the end, which takes a copy. Brackets around it make the root a value like any
    // other, where a number or a string alone would need functions of its own.
    padded_[0] = '[';
    text.copy(&padded_[1], text.size());
    padded_[size_ - 1] = ']';
    std::memset(&padded_[size_], 0, simdjson::SIMDJSON_PADDING);
  }

  /// Gives what `read(value)` gives, if that value is all of the text.
  template <class Read>
  bool read_root(Read read) {
    ondemand::document document;
    ondemand::array brackets;
    if (!get(parser_.iterate(padded_.get(), size_, size_ + simdjson::SIMDJSON_PADDING), document) ||
        !get(document.get_array(), brackets))
      return false;
    std::size_t count = 0;
    const auto read_first = [&](ondemand::value& value) { return ++count == 1 ? read(value) : refuse(); };
    ++levels_left_;
    return for_each(brackets, read_first) && ((count == 1 && document.at_end()) || refuse());
  }

  /// Why the text was refused, if it was: for its syntax, its depth or its size.
  [[nodiscard]] simdjson::error_code error() const noexcept { return error_; }

  /// Where a token starts in the caller's text.
  [[nodiscard]] std::size_t position(std::string_view token) const noexcept {
    return static_cast<std::size_t>(token.data() - padded_.get()) - 1;
  }
  /// The text from the start of a token on.
  [[nodiscard]] std::string_view from(std::string_view token) const noexcept {
    return {token.data(), &padded_[size_]};
  }

  template <class T>
  TAIN_DETAIL_INLINE bool get(simdjson::simdjson_result<T>&& result, T& value) noexcept {
    const simdjson::error_code error = std::move(result).get(value);
    return error == simdjson::SUCCESS || refuse(error);
  }

  bool refuse(simdjson::error_code error = simdjson::TAPE_ERROR) noexcept {
    error_ = error;
    return false;
  }

  /// Calls `visit(value)` for each item of a list, while it gives true.
  template <class Visit>
  TAIN_DETAIL_INLINE bool for_each(ondemand::array& list, Visit visit) {
    return for_each_item<ondemand::value>(list, visit);
  }
  /// Calls `visit(field)` for each member of an object, while it gives true.
  template <class Visit>
  TAIN_DETAIL_INLINE bool for_each(ondemand::value& value, Visit visit) {
    ondemand::object object;
    return get(value.get_object(), object) && for_each_item<ondemand::field>(object, visit);
  }

  /// Checks a value, and puts it in `node` unless that is null.
  TAIN_DETAIL_NOINLINE bool take(ondemand::value& value, Node* node) {
    const std::string_view token = value.raw_json_token();
    if (node != nullptr) node->position = position(token);
    switch (*token.data()) {
      case '[': {
        ondemand::array list;
        return get(value.get_array(), list) && take_list(list, node);
      }
      case '{':
        return take_object(value, node);
      case '"': {
        std::string_view text;
        return get(value.get_string(), text) && keep(node, TreeKind::string, text);
      }
      default:
        // By the grammar alone, since simdjson refuses a number that no C++ type holds.
        const std::string_view word = trimmed(token);
        if (word == "null") return keep(node, TreeKind::null, {});
        if (word == "true" || word == "false") return keep(node, TreeKind::boolean, word);
        return is_number_token(word) ? keep(node, TreeKind::number, word) : refuse();
    }
  }

  bool take_list(ondemand::array& list, Node* node) {
    return keep(node, TreeKind::list, {}) &&
           for_each(list, [&](ondemand::value& item) { return take(item, add_item(node)); });
  }

 private:
  template <class Item, class Items, class Visit>
  TAIN_DETAIL_INLINE bool for_each_item(Items& items, Visit& visit) {
    if (levels_left_ == 0) return refuse();
    --levels_left_;
    auto next = items.begin();
    auto end = items.end();
    if (next.error() != simdjson::SUCCESS) return refuse();
    for (auto at = next.value_unsafe(); at != end.value_unsafe(); ++at) {
      simdjson::simdjson_result<Item> item = *at;
      if (item.error() != simdjson::SUCCESS) return refuse();
      if (!visit(item.value_unsafe())) return false;
    }
    ++levels_left_;
    return true;
  }

  bool take_object(ondemand::value& value, Node* node) {
    return keep(node, TreeKind::object, {}) && for_each(value, [&](ondemand::field& field) {
             std::string_view key;
             if (!get(field.unescaped_key(false), key)) return false;
             Node* const item = add_item(node);
             if (item != nullptr) item->key = key;
             return take(field.value(), item);
           });
  }

  static Node* add_item(Node* node) { return node != nullptr ? &raw(node->items.emplace_back()) : nullptr; }

  static bool keep(Node* node, TreeKind kind, std::string_view text) {
    if (node != nullptr) {
      node->kind = kind;
      node->text = text;
    }
    return true;
  }

  std::size_t size_;
  std::unique_ptr<char[]> padded_;
  std::size_t levels_left_;
  ondemand::parser parser_;
  simdjson::error_code error_ = simdjson::SUCCESS;
};

}  // namespace tain::detail
