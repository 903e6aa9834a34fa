// Turns a typed value into a Tree of the shape that its JSON would have, but with live references.
#pragma once

#include <string_view>
#include <vector>

#include <tain/detail/value/writer.hpp>
#include <tain/tree.hpp>

namespace tain::detail {

class TreeSink {
 public:
  explicit TreeSink(Tree& root) noexcept : root_(raw(root)), next_(&root_) {}

  /// The node of the value that is written next.
  [[nodiscard]] Node& next() const noexcept { return *next_; }

  void null() noexcept {}

  void scalar(Scalar scalar, const void* address) {
    const std::string text = scalar_text(scalar, address);
    if (scalar == Scalar::boolean) return put(TreeKind::boolean, text);
    if (is_number_token(text)) return put(TreeKind::number, text);
    put(TreeKind::string, json_word_for(text));
  }

  void word(std::string_view text) { put(TreeKind::string, text); }

  bool string(std::string_view text) {
    put(TreeKind::string, text);
    return true;
  }

  bool tree(const Tree& tree) {
    std::string key = std::move(next_->key);
    *next_ = raw(tree);
    next_->key = std::move(key);
    if (remembers_keys(*next_)) next_->text.clear();
    return true;
  }

  void reference(Handle handle, bool is_weak) { make_link(*next_, handle, is_weak); }

  void open(bool is_list) {
    next_->kind = is_list ? TreeKind::list : TreeKind::object;
    open_.push_back(next_);
  }

  void close(bool /*is_list*/, bool /*is_empty*/) noexcept { open_.pop_back(); }

  void field(std::string_view name, bool /*first*/) {
    index(0);
    next_->key = name;
  }

  void mark_key() noexcept { next_->is_key = true; }

  bool key(std::string_view text, bool first) {
    field(text, first);
    return true;
  }

  void index(std::size_t /*position*/) {
    // Nothing is open for an extra object after a root that is a pointer.
    next_ = &raw((open_.empty() ? root_ : *open_.back()).items.emplace_back());
  }

 private:
  void put(TreeKind kind, std::string_view text) {
    next_->kind = kind;
    next_->text = text;
  }

  Node& root_;
  Node* next_;
  std::vector<Node*> open_;
};

/// Runs all the passes of `save`.
Result<Tree> tree_of(View value, Save& save);

/// `purpose` is `saved_state` or `all_state`.
Result<Tree> tree_of(const Type& type, const void* address, Save::Purpose purpose);

/// The saved properties of a managed object, under its type's name. No hook runs, and a weak pointer to
/// what it does not own is null. See `Save::rank`.
Result<Tree> object_tree(View object, std::uint64_t (*rank)(Handle) = nullptr);

}  // namespace tain::detail
