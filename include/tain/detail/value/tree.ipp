// Defines what tree.hpp declares.
#pragma once

#include <tain/detail/value/key_watch.hpp>
#include <tain/detail/value/shared_load.hpp>
#include <tain/detail/value/tree_reader.hpp>
#include <tain/tree.hpp>

namespace tain {
namespace detail {

inline Tree* item_with_key(const Node& node, std::string_view key) noexcept {
  if (node.kind != TreeKind::object && !node.indexed) return nullptr;
  for (const Tree& item : node.items) {
    if (item.key() == key) return const_cast<Tree*>(&item);
  }
  return nullptr;
}

}  // namespace detail

TAIN_DETAIL_ONCE Tree::Tree(const Tree& other) = default;
TAIN_DETAIL_ONCE Tree::Tree(Tree&& other) noexcept = default;
TAIN_DETAIL_ONCE Tree::~Tree() = default;

TAIN_DETAIL_ONCE Tree::Tree(detail::Scalar scalar, const void* address)
    : Tree(scalar == detail::Scalar::boolean ? TreeKind::boolean : TreeKind::number,
           detail::scalar_text(scalar, address)) {}

TAIN_DETAIL_ONCE Result<void> Tree::read_into(const Type& type, void* address) const {
  Tree copy = *this;
  detail::note_key_use(node_, detail::KeyUse::Kind::read_whole, {});
  detail::stop_watching(copy);
  detail::Load load TAIN_DETAIL_UNZEROED(detail::Load::Purpose::edit);
  load.takes_counts = true;
  if (detail::read_whole_tree(load, copy, {type, address},
                              detail::Trail(key().empty() ? type.name() : key())))
    return {};
  return std::unexpected(load.take_error());
}

TAIN_DETAIL_ONCE std::string Adapter<Tree>::to_form(const Tree& tree) {
  std::string text;
  detail::append_literal(text, tree);
  return text;
}

TAIN_DETAIL_ONCE Result<Tree> Adapter<Tree>::from_form(const Form& text) {
  return detail::parse_literal(text, detail::deepest_value);
}

TAIN_DETAIL_ONCE Tree& Tree::operator=(Tree other) noexcept {
  other.node_.key.swap(node_.key);
  node_ = std::move(other.node_);
  return *this;
}

TAIN_DETAIL_ONCE const Tree* Tree::find(std::string_view name) const noexcept {
  const Tree* const found = detail::item_with_key(node_, name);
  detail::note_key_use(node_, found != nullptr ? detail::KeyUse::Kind::found : detail::KeyUse::Kind::missed,
                       name);
  return found;
}

TAIN_DETAIL_ONCE Tree& Tree::set(std::string_view name, Tree value) {
  detail::note_key_use(node_, detail::KeyUse::Kind::written, name);
  if (Tree* const existing = detail::item_with_key(node_, name)) return *existing = std::move(value);
  value.node_.key = name;
  if (node_.indexed) become(TreeKind::object);
  return add(TreeKind::object, std::move(value));
}

TAIN_DETAIL_ONCE Tree& Tree::push_back(Tree value) {
  value.node_.key.clear();
  return add(TreeKind::list, std::move(value));
}

TAIN_DETAIL_ONCE bool Tree::erase(std::string_view name) {
  Tree* const found = detail::item_with_key(node_, name);
  if (found == nullptr) return false;
  for (Tree* item = found; item != &node_.items.back(); ++item) item->node_ = std::move(item[1].node_);
  node_.items.pop_back();
  become(TreeKind::object);
  return true;
}

TAIN_DETAIL_ONCE Tree::Tree(TreeKind kind, std::string text) noexcept {
  node_.kind = kind;
  node_.text = std::move(text);
}

TAIN_DETAIL_ONCE void Tree::become(TreeKind wanted) noexcept {
  if (wanted != TreeKind::object || !detail::remembers_keys(node_)) node_.text.clear();
  node_.kind = wanted;
  node_.bare = node_.indexed = false;
  node_.link = detail::Link::none;
  node_.original = {};
}

TAIN_DETAIL_ONCE Tree& Tree::add(TreeKind wanted, Tree value) {
  if (kind() != wanted) node_.items.clear();
  become(wanted);
  return node_.items.emplace_back(std::move(value));
}

}  // namespace tain
