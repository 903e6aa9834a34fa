// Works out which types can hold the one that a ValueVisitor looks for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <tain/detail/value/value_visitor.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE VisitPlan::Node* VisitPlan::add(const Type& type, std::vector<Node*>& added) {
  if (contents_for(shape(type)) == Contents::nothing && !same_type(type, wanted_)) return nullptr;
  // Not by key, which the table of an annotated member shares with that of its plain type.
  const auto place_of = [](const Type& table) { return reinterpret_cast<std::uintptr_t>(&table); };
  const auto at = std::partition_point(nodes_.begin(), nodes_.end(), [&](const std::unique_ptr<Node>& node) {
    return place_of(node->type) < place_of(type);
  });
  if (at != nodes_.end() && &(*at)->type == &type) return at->get();
  const std::size_t offset = offset_of_base(type, raw(wanted_).key);
  return added.emplace_back(nodes_.insert(at, std::make_unique<Node>(Node{type, offset}))->get());
}

TAIN_DETAIL_ONCE void VisitPlan::list_parts(Node& node, std::vector<Node*>& added) {
  const Type& type = node.type;
  const auto take = [&](const Type& part, const Property* property = nullptr) {
    Node* const inner = add(part, added);
    if (inner != nullptr || property == nullptr) node.parts.push_back({property, inner});
    if (inner == nullptr) return;
    inner->may_hold ? void(node.may_hold = true) : inner->users.push_back(&node);
  };
  node.may_hold = node.offset != not_a_base;
  switch (shape(type)) {
    case Shape::record:
      for (const Property& property : type.properties()) {
        if ((raw(property).flags & only_) == only_ && holds_state(property)) take(property.type(), &property);
      }
      break;
    case Shape::sequence:
      return take(ops<SequenceOps>(type).element());
    case Shape::table:
      take(ops<TableOps>(type).key());
      return ops<TableOps>(type).mapped != nullptr ? take(ops<TableOps>(type).mapped())
                                                   : node.parts.push_back({});
    case Shape::holder:
      // Any class may derive from what a polymorphic pointer declares.
      if (is_polymorphic_member(type) && !is_weak_pointer(type)) node.may_hold = true;
      return is_weak_pointer(type) ? node.parts.push_back({}) : take(ops<HolderOps>(type).held());
    case Shape::variant:
      for (const TypeLink alternative : ops<VariantOps>(type).alternatives) take(alternative());
      break;
    case Shape::form:
      // The text of a tree is no string that it holds.
      return has_trait(type, trait::untyped) ? node.parts.push_back({}) : take(ops<FormOps>(type).form());
    case Shape::scalar:
    case Shape::enumeration:
    case Shape::std_string:
    case Shape::string:
    case Shape::reference:
    case Shape::opaque:
      break;
  }
}

TAIN_DETAIL_ONCE const VisitPlan::Node* VisitPlan::find(const Type& type) {
  std::vector<Node*> added;
  const Node* const root = add(type, added);
  for (std::size_t i = 0; i < added.size(); ++i) list_parts(*added[i], added);
  // Types can contain each other, so the answer spreads outwards from those that have it.
  for (std::vector<Node*> pending = added; !pending.empty();) {
    const Node* const node = pending.back();
    pending.pop_back();
    if (!node->may_hold) continue;
    for (Node* const user : node->users) {
      if (!std::exchange(user->may_hold, true)) pending.push_back(user);
    }
  }
  for (Node* const node : added) {
    for (Part& part : node->parts) {
      if (part.node != nullptr && !part.node->may_hold) part.node = nullptr;
    }
    std::erase_if(node->parts, [](Part part) { return part.property != nullptr && part.node == nullptr; });
  }
  return root != nullptr && root->may_hold ? root : nullptr;
}

}  // namespace tain::detail
