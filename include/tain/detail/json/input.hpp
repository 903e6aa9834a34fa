// Steps through JSON text, and turns any value into a Tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/json/list_sizes.hpp>
#include <tain/detail/json/number.hpp>
#include <tain/detail/value/budget.hpp>
#include <tain/detail/value/literal.hpp>

namespace tain::detail {

/// Steps through the tokens, and checks the grammar as it goes. So every value must be read, if only by
/// `take` without a node. After the last token comes a null character, which no function steps over.
class JsonInput {
 public:
  /// Where a token starts, and the size of the next list.
  struct Mark {
    const char* token = nullptr;
    const std::uint32_t* list = nullptr;
  };

  /// `text` has no byte order mark, and must outlast this. Read nothing if it `is_refused()`.
  JsonInput(std::string_view text, std::size_t max_depth, Budget& budget) : text_(text), budget_(budget) {
    JsonListMeasure<ByteBlock> measure TAIN_DETAIL_UNZEROED(text_, sizes_);
    is_refused_ = is_too_long(text) || !measure.run(max_depth);
    at_.list = sizes_.data();
    go_on_at(text_.begin());
    if (at_.token == text_.end()) refuse();
  }

  /// Positions and sizes are held in 32 bits.
  static bool is_too_long(std::string_view text) noexcept { return std::uint64_t{text.size()} >> 32U != 0; }

  /// Whether the text has turned out to be no JSON, too deep or too long.
  [[nodiscard]] bool is_refused() const noexcept { return is_refused_; }

  bool refuse() noexcept {
    is_refused_ = true;
    return false;
  }

  [[nodiscard]] const JsonScanner& text() const noexcept { return text_; }
  [[nodiscard]] Mark mark() const noexcept { return at_; }
  void go_back(Mark mark) noexcept { at_ = mark; }
  /// For a reader that has gone on by itself, to the end of a value.
  void catch_up(Mark end) noexcept {
    at_.list = end.list;
    go_on_at(end.token);
  }

  /// Counts the work of such a reader that gave up. That work must not grow with the depth.
  void give_up(const char* reached) noexcept {
    constexpr std::size_t least_waste = 128;
    wasted_ += least_waste + static_cast<std::size_t>(reached - at_.token);
  }
  [[nodiscard]] bool may_try() const noexcept {
    return wasted_ <= 1024 + text_.rest(text_.begin()).size() / 16;
  }

  /// Where the next token starts in the text.
  [[nodiscard]] std::size_t position() const noexcept {
    return static_cast<std::size_t>(at_.token - text_.begin());
  }
  /// The first character of the next token.
  [[nodiscard]] TAIN_DETAIL_INLINE char peek() const noexcept {
    return at_.token != text_.end() ? *at_.token : '\0';
  }
  [[nodiscard]] std::string_view rest() const noexcept { return text_.rest(at_.token); }
  /// The next token, if it is a bool, number or null.
  [[nodiscard]] std::string_view word() const noexcept { return text_.word(at_.token); }
  /// Steps over a word that the caller has checked.
  void pass(std::string_view word) noexcept { go_on_at(word.data() + word.size()); }
  bool expect_end() noexcept { return at_.token == text_.end() || refuse(); }

  /// Steps over the punctuation if it comes next. A list is entered only through `for_each_item`.
  TAIN_DETAIL_INLINE bool skip(char punctuation) noexcept {
    if (peek() != punctuation) return false;
    go_on_at(at_.token + 1);
    return true;
  }

  /// Steps over `separator`, a key and its colon, if they come next and are spelled as Tain writes them.
  bool skip_key(char separator, const Name& name) noexcept {
    if (peek() != separator) return false;
    const std::string_view key = text_.rest(token_from(at_.token + 1));
    if (key.size() < name.size + 3 || key[0] != '"' || key[name.size + 1] != '"' ||
        key[name.size + 2] != ':' || Name(key.data() + 1, name.size) != name)
      return false;
    go_on_at(key.data() + name.size + 3);
    return true;
  }

  /// As `store_plain_json`. False leaves the token to be read in another way.
  TAIN_DETAIL_INLINE bool take_plain(Scalar scalar, void* address) noexcept {
    const std::size_t size = store_any_plain_json(text_.window(at_.token), scalar, address);
    go_on_at(at_.token + size);
    return size != 0;
  }

  /// The text lasts as long as `spare`, which holds it if it has escapes.
  TAIN_DETAIL_INLINE bool take_string(std::string_view& text, std::string& spare) {
    const char* const end = peek() == '"' ? text_.take_string(at_.token, text, spare) : nullptr;
    if (end == nullptr) return refuse();
    go_on_at(end);
    return true;
  }

  /// How many items the list that comes next has, if it is well formed.
  [[nodiscard]] std::size_t list_size() const noexcept { return *at_.list; }

  /// False if an empty list or object comes next.
  [[nodiscard]] bool has_items_next() const noexcept {
    return (peek() != '[' && peek() != '{') || *token_from(at_.token + 1) != (peek() == '[' ? ']' : '}');
  }

  /// Calls `read(index)` at each of the `list_size()` items of the list that comes next, while it gives true.
  template <class Read>
  TAIN_DETAIL_INLINE bool for_each_item(Read read) {
    const std::size_t size = *at_.list++;
    go_on_at(at_.token + 1);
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

  /// Checks the next value, and puts it in `node` unless that is null. It also gives false, without
  /// refusing the text, once the budget is exceeded.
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
    if (std::int32_t whole = 0; node == nullptr && is_digit(peek()) && take_plain(Scalar::i32, &whole))
      return true;
    if (peek() == '"') return take_string(text, spare_) && keep(node, TreeKind::string, text);
    // By the grammar alone: a number that no C++ type holds is still JSON.
    text = word();
    const bool is_bool = text == "true" || text == "false";
    if (!is_bool && text != "null" && !is_number_token(text)) return refuse();
    pass(text);
    return text == "null" ? keep(node, TreeKind::null, {})
                          : keep(node, is_bool ? TreeKind::boolean : TreeKind::number, text);
  }

 private:
  [[nodiscard]] TAIN_DETAIL_INLINE const char* token_from(const char* at) const noexcept {
    return at != text_.end() && *at > ' ' ? at : text_.after_blanks(at);
  }
  TAIN_DETAIL_INLINE void go_on_at(const char* at) noexcept { at_.token = token_from(at); }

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

  JsonScanner text_;
  Budget& budget_;
  Mark at_;
  std::vector<std::uint32_t> sizes_;  // of the lists, in the order in which they open
  std::uint64_t wasted_ = 0;
  std::string spare_;
  bool is_refused_ = false;
};

}  // namespace tain::detail
