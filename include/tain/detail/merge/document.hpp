// One side of a merge: a checked JSON text, and where each of its values lies.
//
// Trees of three large scenes would take many times as long as a load, so values stay in the text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <tain/detail/value/quoting.hpp>
#include <tain/tree.hpp>

namespace tain::detail {

/// What keeps a value from being compared and copied by its bytes.
namespace merge_mark {
inline constexpr std::uint8_t commented = 1U << 0U;
/// It refers to or defines a shared object, whose id is good for this text only.
inline constexpr std::uint8_t pointer = 1U << 1U;
/// An object of a scene that has another id in the result, or a reference to one.
inline constexpr std::uint8_t renamed = 1U << 2U;
/// A reference whose object the result lacks, or has with another type.
inline constexpr std::uint8_t broken = 1U << 3U;
/// It leads to an object that the other side has removed and this side needs, so it counts as edited.
inline constexpr std::uint8_t needed = 1U << 4U;
/// Beside `broken`: an element of theirs that leads to an object which ours has moved to another list.
inline constexpr std::uint8_t moved = 1U << 5U;
}  // namespace merge_mark

/// The nodes of a value's items follow its own. Offsets are into the text.
struct JsonNode {
  std::uint32_t key_begin = 0;
  std::uint32_t key_size = 0;  // with its quotes; 0 outside an object
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t next = 0;  // the node after the last one inside it
  TreeKind kind{};
  std::uint8_t marks = 0;
  /// Its own, and those of all that it holds.
  std::uint8_t marks_inside = 0;
  bool has_escaped_key : 1 = false;
  bool has_escaped_text : 1 = false;
  /// `{"$ref": …}`, `{"$weak": …}` or `{"$asset": …}`.
  bool is_address : 1 = false;
  /// The `$id` of a shared object.
  bool is_id : 1 = false;
};

enum class CommentPlace : std::uint8_t { before, after, before_close };

struct JsonComment {
  std::uint32_t node;
  CommentPlace place;
  std::string_view text;
};

struct JsonDocument {
  struct SharedObject {
    std::uint32_t node;
    /// The same on each side that has the object; 0 until they are matched.
    std::uint32_t name = 0;
  };

  /// Brings `marks_inside` up to date.
  void spread_marks() noexcept {
    for (std::size_t i = nodes.size(); i-- > 0;) {
      JsonNode& node = nodes[i];
      node.marks_inside = node.marks;
      for (std::size_t item = i + 1; item < node.next; item = nodes[item].next)
        node.marks_inside |= nodes[item].marks_inside;
    }
    hashes.clear();
  }

  std::string_view text;
  /// None for an empty base.
  std::vector<JsonNode> nodes;
  /// The nodes of `$ref`s and `$weak`s, and those of the members `$id` and `$shared`, in order.
  std::vector<std::uint32_t> references, sharing_members;
  /// By node: what escapes stand for, and the text of a renamed reference.
  std::unordered_map<std::uint32_t, std::string> keys, strings;
  /// In the order of their nodes.
  std::vector<JsonComment> comments;
  std::vector<SharedObject> shared;
  /// For each node that is a pointer, its position in `shared`.
  std::unordered_map<std::uint32_t, std::uint32_t> pointees;
  /// Of large values, so that nested lists are not hashed once for each level.
  mutable std::unordered_map<std::uint32_t, std::uint64_t> hashes;
};

/// A value in a document, or none where a side lacks it.
class JsonValue {
 public:
  class Items;

  JsonValue() noexcept = default;
  JsonValue(const JsonDocument& document, std::uint32_t index) noexcept
      : document_(&document), index_(index) {}
  static JsonValue root_of(const JsonDocument& document) noexcept {
    return document.nodes.empty() ? JsonValue() : JsonValue(document, 0);
  }

  explicit operator bool() const noexcept { return document_ != nullptr; }
  [[nodiscard]] const JsonDocument& document() const noexcept { return *document_; }
  [[nodiscard]] std::uint32_t index() const noexcept { return index_; }
  [[nodiscard]] const JsonNode& node() const noexcept { return document_->nodes[index_]; }
  [[nodiscard]] TreeKind kind() const noexcept { return node().kind; }
  [[nodiscard]] bool has(std::uint8_t mark) const noexcept { return (node().marks & mark) != 0; }
  [[nodiscard]] bool holds(std::uint8_t mark) const noexcept { return (node().marks_inside & mark) != 0; }

  /// As the text has them.
  [[nodiscard]] std::string_view bytes() const noexcept {
    return {document_->text.data() + node().begin, node().end - node().begin};
  }
  [[nodiscard]] std::string_view key_bytes() const noexcept {
    return {document_->text.data() + node().key_begin, node().key_size};
  }

  [[nodiscard]] std::string_view key() const noexcept {
    if (node().has_escaped_key) return document_->keys.find(index_)->second;
    return node().key_size == 0 ? std::string_view() : key_bytes().substr(1, node().key_size - 2);
  }
  /// What a string holds, or the bytes of another leaf.
  [[nodiscard]] std::string_view text() const noexcept {
    if (node().has_escaped_text) return document_->strings.find(index_)->second;
    return kind() == TreeKind::string ? bytes().substr(1, bytes().size() - 2) : bytes();
  }

  [[nodiscard]] bool is_address() const noexcept { return node().is_address; }
  [[nodiscard]] JsonValue first_item() const noexcept { return {*document_, index_ + 1}; }

  /// The definition of a shared object is a pointer like any other, and `pointee` gives what it holds.
  [[nodiscard]] bool is_pointer() const noexcept { return has(merge_mark::pointer) && !is_pointee_; }
  [[nodiscard]] bool is_pointee() const noexcept { return is_pointee_; }
  [[nodiscard]] std::uint32_t shared_position() const noexcept {
    return document_->pointees.find(index_)->second;
  }
  [[nodiscard]] std::uint32_t shared_name() const noexcept {
    return document_->shared[shared_position()].name;
  }
  /// Any value but a pointer gives itself.
  [[nodiscard]] JsonValue pointee() const noexcept {
    if (!is_pointer()) return *this;
    JsonValue body(*document_, document_->shared[shared_position()].node);
    body.is_pointee_ = true;
    return body;
  }

  /// Whether it is merged whole.
  [[nodiscard]] bool is_leaf() const noexcept {
    return kind() < TreeKind::list || is_address() || is_pointer();
  }
  [[nodiscard]] bool is_list() const noexcept { return kind() == TreeKind::list; }
  /// A record, a map or a variant.
  [[nodiscard]] bool has_members() const noexcept { return kind() == TreeKind::object && !is_leaf(); }

  /// Without an `$id`. A value that is lacking has none.
  [[nodiscard]] Items items() const noexcept;
  [[nodiscard]] std::vector<JsonValue> item_list() const;
  [[nodiscard]] std::size_t size() const noexcept;
  /// In any letter case, as a load finds the keys that Tain gives a meaning.
  [[nodiscard]] JsonValue find(std::string_view key) const noexcept;

 private:
  const JsonDocument* document_ = nullptr;
  std::uint32_t index_ = 0;
  bool is_pointee_ = false;
};

/// It is its own iterator.
class JsonValue::Items {
 public:
  struct End {};

  Items() noexcept = default;
  explicit Items(JsonValue parent) noexcept
      : document_(parent.document_), at_(parent.index_ + 1), end_(parent.node().next) {
    pass_ids();
  }

  [[nodiscard]] Items begin() const noexcept { return *this; }
  [[nodiscard]] static End end() noexcept { return {}; }
  bool operator==(End /*end*/) const noexcept { return at_ == end_; }
  [[nodiscard]] bool empty() const noexcept { return at_ == end_; }
  JsonValue operator*() const noexcept { return {*document_, at_}; }
  Items& operator++() noexcept {
    at_ = document_->nodes[at_].next;
    pass_ids();
    return *this;
  }

 private:
  void pass_ids() noexcept {
    while (at_ != end_ && document_->nodes[at_].is_id) ++at_;
  }

  const JsonDocument* document_ = nullptr;
  std::uint32_t at_ = 0;
  std::uint32_t end_ = 0;
};

inline JsonValue::Items JsonValue::items() const noexcept { return *this ? Items(*this) : Items(); }

inline std::size_t JsonValue::size() const noexcept {
  std::size_t count = 0;
  for (Items rest = items(); !rest.empty(); ++rest) ++count;
  return count;
}

inline std::vector<JsonValue> JsonValue::item_list() const {
  std::vector<JsonValue> list;
  list.reserve(size());
  for (const JsonValue item : items()) list.push_back(item);
  return list;
}

inline JsonValue JsonValue::find(std::string_view key) const noexcept {
  for (const JsonValue item : items()) {
    if (equal_ignoring_case(item.key(), key)) return item;
  }
  return {};
}

/// One value as each side has it.
struct MergeSides {
  JsonValue base, ours, theirs;
};

}  // namespace tain::detail
