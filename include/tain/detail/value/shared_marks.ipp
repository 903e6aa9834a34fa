// Defines what shared_marks.hpp declares.
#pragma once

#include <algorithm>
#include <utility>

#include <tain/detail/value/shared_marks.hpp>

namespace tain::detail {

inline bool holds_id(const Tree& item, std::string_view key) noexcept {
  return item.key() == key && item.kind() == TreeKind::string && raw(item).text.starts_with('@');
}

TAIN_DETAIL_ONCE bool takes_id_inline(const Type& type) noexcept {
  const Type& stored = stored_form(type);
  return shape(stored) == Shape::record && !has_trait(stored, trait::positional) &&
         std::ranges::none_of(stored.properties(), [](const Property& property) {
           return property.has(saved) && is_sharing_key(property.name());
         });
}

TAIN_DETAIL_ONCE const Tree* referred_id(const Tree& tree) noexcept {
  const bool refers = tree.items().size() == 1 && holds_id(tree.items()[0], shared_key);
  return refers ? tree.items().data() : nullptr;
}

TAIN_DETAIL_ONCE const Tree* defined_id(const Tree& tree) noexcept {
  if (tree.kind() != TreeKind::object) return nullptr;
  for (const Tree& item : tree.items()) {
    if (holds_id(item, id_key)) return &item;
  }
  return nullptr;
}

TAIN_DETAIL_ONCE const Tree& defined_value(const Tree& tree) noexcept {
  const Tree* const value =
      tree.items().size() == 2 && defined_id(tree) != nullptr ? tree.find(value_key) : nullptr;
  return *(value != nullptr ? value : &tree);
}

TAIN_DETAIL_ONCE bool has_marks(const Tree& tree) noexcept {
  return marked_id(tree) != nullptr || std::ranges::any_of(tree.items(), &has_marks);
}

TAIN_DETAIL_ONCE void for_each_id(Tree& tree, FunctionRef<void(std::string& id)> visit) {
  if (const Tree* const id = marked_id(tree)) visit(raw(const_cast<Tree&>(*id)).text);
  for (Tree& item : tree.items()) for_each_id(item, visit);
}

TAIN_DETAIL_ONCE void make_shared_reference(Tree& tree, std::string id) {
  raw(tree).items.clear();
  tree.set(shared_key, std::move(id));
}

TAIN_DETAIL_ONCE void Definitions::add(const Tree& tree) {
  ++node_count_;
  if (const Tree* const id = defined_id(tree)) {
    Found& found = found_[raw(*id).text];
    (found.tree == nullptr ? found.tree : found.second) = &tree;
  }
  for (const Tree& item : tree.items()) add(item);
}

TAIN_DETAIL_ONCE Definitions::Found Definitions::find(std::string_view id) const {
  const auto found = found_.find(id);
  return found != found_.end() ? found->second : Found{};
}

}  // namespace tain::detail
