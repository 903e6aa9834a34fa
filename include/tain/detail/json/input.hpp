// Walks the tokens that simdjson finds in JSON text, and turns any value into a Tree.
#pragma once

#include <simdjson.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/type/huge_pages.hpp>
#include <tain/detail/value/literal.hpp>

namespace tain::detail {

/// All that Tain asks of simdjson: to check the UTF-8, find every token, and unescape strings.
///
/// This is the stage beneath its DOM and On-Demand parsers, and not part of its documented interface. The DOM
/// rounds numbers. On-Demand cannot go back, and tells a list's size only by another pass over the list;
/// through it a load took twice as long.
class JsonTokens {
 public:
  /// `text` is followed by simdjson's padding.
  simdjson::error_code find(std::string_view text) noexcept {
    const simdjson::error_code error =
        simdjson::get_active_implementation()->create_dom_parser_implementation(text.size(), 1, stage_);
    if (error != simdjson::SUCCESS) return error;
    // A large index is mapped afresh for each load, and faulting it in costs a fifth of the time. Few texts
    // have more than a token in four bytes.
    prefer_huge_pages(stage_->structural_indexes.get(), text.size());
    return stage_->stage1(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(),
                          simdjson::stage1_mode::regular);
  }

  /// Where each token starts. Two more entries follow, both the size of the text.
  [[nodiscard]] std::span<const std::uint32_t> starts() const noexcept {
    return {stage_->structural_indexes.get(), stage_->n_structural_indexes};
  }

  /// `escaped` is what stands between a token's quotes. False for a bad escape.
  TAIN_DETAIL_NOINLINE bool unescape(std::string_view escaped, std::string& out) const {
    out.resize(escaped.size() + simdjson::SIMDJSON_PADDING);
    auto* const first = reinterpret_cast<std::uint8_t*>(out.data());
    const std::uint8_t* const end =
        stage_->parse_string(reinterpret_cast<const std::uint8_t*>(escaped.data()), first, false);
    if (end != nullptr) out.resize(static_cast<std::size_t>(end - first));
    return end != nullptr;
  }

 private:
  std::unique_ptr<simdjson::internal::dom_parser_implementation> stage_;
};

/// Steps through the tokens, and checks the grammar as it goes. So every value must be read, if only by
/// `take` without a node. After the last token comes a null character, which no function steps over.
class JsonInput {
 public:
  /// A place between tokens.
  struct Mark {
    const std::uint32_t* token = nullptr;
    const std::uint32_t* list = nullptr;
  };

  /// `text` has no byte order mark. Read nothing if there is an `error()`.
  JsonInput(std::string_view text, std::size_t max_depth, Budget& budget)
      : text_(std::make_unique_for_overwrite<char[]>(text.size() + simdjson::SIMDJSON_PADDING)),
        budget_(budget) {
    prefer_huge_pages(text_.get(), text.size());
    // simdjson and the readers of numbers look past the end, which takes a copy.
    std::memset(&text_[text.copy(text_.get(), text.size())], 0, simdjson::SIMDJSON_PADDING);
    error_ = tokens_.find({text_.get(), text.size()});
    if (error_ != simdjson::SUCCESS) return;
    at_.token = tokens_.starts().data();
    end_ = at_.token + tokens_.starts().size();
    if (!measure(max_depth)) refuse();
    at_.list = sizes_.data();
  }

  /// Why the text was refused, if it was: for its syntax, its depth or its size.
  [[nodiscard]] simdjson::error_code error() const noexcept { return error_; }

  bool refuse() noexcept {
    error_ = simdjson::TAPE_ERROR;
    return false;
  }

  [[nodiscard]] Mark mark() const noexcept { return at_; }
  void go_back(Mark mark) noexcept { at_ = mark; }

  /// Counts the work of a reading that was given up, and goes back. Such work must not grow with the depth.
  void give_up(Mark mark) noexcept {
    constexpr std::size_t least_waste = 32;
    wasted_ += least_waste + static_cast<std::size_t>(at_.token - mark.token);
    at_ = mark;
  }
  [[nodiscard]] bool may_try() const noexcept { return wasted_ <= 256 + tokens_.starts().size() / 16; }

  /// Where the next token starts in the text.
  [[nodiscard]] std::size_t position() const noexcept { return *at_.token; }
  /// The first character of the next token.
  [[nodiscard]] char peek() const noexcept { return text_[*at_.token]; }
  /// The next token, and the blanks after it.
  [[nodiscard]] std::string_view token() const noexcept {
    return {&text_[*at_.token], at_.token[1] - *at_.token};
  }
  /// Steps over a bool, number or null that the caller has checked.
  void advance() noexcept { ++at_.token; }
  bool expect_end() noexcept { return at_.token == end_ || refuse(); }

  /// Steps over the punctuation if it comes next. A list is entered only through `for_each_item`.
  bool skip(char punctuation) noexcept {
    if (peek() != punctuation) return false;
    advance();
    return true;
  }

  bool skip_null() noexcept {
    if (trimmed(token()) != "null") return false;
    advance();
    return true;
  }

  /// Steps over `separator`, a key and its colon, if they come next and are spelled as Tain writes them.
  TAIN_DETAIL_INLINE bool skip_key(char separator, const Name& name) noexcept {
    const std::uint32_t* const token = at_.token;
    const char* const text = text_.get();
    if (text[token[0]] != separator || text[token[1]] != '"' || token[2] - token[1] != name.size + 2 ||
        text[token[2]] != ':' || Name(text + token[1] + 1, name.size) != name)
      return false;
    at_.token += 3;
    return true;
  }

  /// The text lasts as long as `spare`, which holds it if it has escapes.
  TAIN_DETAIL_INLINE bool take_string(std::string_view& text, std::string& spare) {
    if (peek() != '"') return refuse();
    text = token().substr(1);
    while (text.back() != '"') text.remove_suffix(1);
    text.remove_suffix(1);
    advance();
    if (!text.contains('\\')) return true;
    if (!tokens_.unescape(text, spare)) return refuse();
    text = spare;
    return true;
  }

  /// How many items the list that comes next has, if it is well formed.
  [[nodiscard]] std::size_t list_size() const noexcept { return *at_.list; }

  /// False if an empty list or object comes next.
  [[nodiscard]] bool has_items_next() const noexcept {
    return (peek() != '[' && peek() != '{') || text_[at_.token[1]] != (peek() == '[' ? ']' : '}');
  }

  /// Calls `read(index)` at each of the `list_size()` items of the list that comes next, while it gives true.
  template <class Read>
  TAIN_DETAIL_INLINE bool for_each_item(Read read) {
    const std::size_t size = *at_.list++;
    advance();
    for (std::size_t index = 0; index < size; ++index) {
      if (index != 0 && !skip(',')) return refuse();
      if (!read(index)) return false;
    }
    return skip(']') || refuse();
  }

  /// Calls `read(key)` at each remaining value of an object, while it gives true. `separator` is the object's
  /// brace until a member has been read, and then a comma.
  template <class Read>
  TAIN_DETAIL_INLINE bool for_each_member(char separator, Read read) {
    std::string spare;
    for (; skip(separator); separator = ',') {
      if (separator == '{' && peek() == '}') break;
      std::string_view key;
      if (!take_string(key, spare) || !skip(':')) return refuse();
      if (!read(key)) return false;
    }
    return skip('}') || refuse();
  }

  /// Checks the next value, and puts it in `node` unless that is null. It also gives false, with no
  /// `error()`, once the budget is exceeded.
  TAIN_DETAIL_NOINLINE bool take(Node* node) {
    if (node != nullptr) node->position = position();
    if (peek() == '[') {
      if (node != nullptr && !budget_.reserve_items(*node, list_size())) return false;
      return keep(node, TreeKind::list, {}) &&
             for_each_item([&](std::size_t) { return take_item(node, {}); });
    }
    if (peek() == '{') {
      return keep(node, TreeKind::object, {}) &&
             for_each_member('{', [&](std::string_view key) { return take_item(node, key); });
    }
    std::string_view text;
    if (peek() == '"') return take_string(text, spare_) && keep(node, TreeKind::string, text);
    // By the grammar alone: a number that no C++ type holds is still JSON.
    text = trimmed(token());
    const bool is_bool = text == "true" || text == "false";
    if (!is_bool && text != "null" && !is_number_token(text)) return refuse();
    advance();
    return text == "null" ? keep(node, TreeKind::null, {})
                          : keep(node, is_bool ? TreeKind::boolean : TreeKind::number, text);
  }

 private:
  /// Finds the size of every list, and checks the depth. It is right up to the first fault in the syntax, and
  /// reading never gets further than that.
  TAIN_DETAIL_NOINLINE bool measure(std::size_t max_depth) {
    struct Level {
      std::size_t slot;  // in `sizes_`; nowhere for an object
      std::uint32_t items;
    };
    std::vector<Level> outer;
    Level level{nowhere, 0};
    const char* const text = text_.get();
    const std::uint32_t* const tokens = at_.token;
    const auto count = static_cast<std::size_t>(end_ - tokens);
    // In an object, a key and a colon follow the brace and each comma, and need no look.
    std::size_t stride = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const char c = text[tokens[i]];
      if (c == ',') {
        ++level.items;
        i += stride;
      } else if (c < '[') {
        continue;
      } else if (c == '[' || c == '{') {
        if (outer.size() == max_depth) return false;
        outer.push_back({level.slot, level.items});
        level = {c == '[' ? sizes_.size() : nowhere, text[tokens[i + 1]] == (c == '[' ? ']' : '}') ? 0U : 1U};
        if (c == '[') sizes_.push_back(0);
        stride = c == '[' ? 0 : 2;
        i += stride * level.items;
      } else if (c == ']' || c == '}') {
        if (outer.empty()) return false;
        if (level.slot != nowhere) sizes_[level.slot] = level.items;
        level = {outer.back().slot, outer.back().items};
        outer.pop_back();
        stride = level.slot == nowhere ? 2 : 0;
      }
    }
    return outer.empty();
  }

  bool take_item(Node* parent, std::string_view key) {
    if (parent == nullptr) return take(nullptr);
    Node* const item = budget_.add_item(*parent, key);
    return item != nullptr && take(item);
  }

  bool keep(Node* node, TreeKind kind, std::string_view text) {
    if (node == nullptr) return true;
    if (!budget_.spend_on_tree(text.size())) return false;
    node->kind = kind;
    node->text = text;
    return true;
  }

  std::unique_ptr<char[]> text_;
  Budget& budget_;
  Mark at_;
  const std::uint32_t* end_ = nullptr;
  std::vector<std::uint32_t> sizes_;  // of the lists, in the order in which they open
  std::size_t wasted_ = 0;
  std::string spare_;
  JsonTokens tokens_;
  simdjson::error_code error_;
};

}  // namespace tain::detail
