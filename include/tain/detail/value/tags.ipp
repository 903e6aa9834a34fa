// Defines what tags.hpp declares.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/value/migration.hpp>
#include <tain/detail/value/shared_marks.hpp>
#include <tain/detail/value/tags.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<void> check_tag(const Type& record, std::string_view tag, const Trail& trail) {
  const Property* const property = record.find_property(tag);
  if (property == nullptr || !property->has(saved) || property->has(as_extras)) return {};
  return trail.blame(ErrorCode::clash, {"it is tagged_by ", excerpt(tag), ", which is also a property of ",
                                        record.name(), "; give one of them another name"});
}

inline bool is_tag_value(const Tree& item) noexcept {
  return item.kind() != TreeKind::null && item.kind() < TreeKind::list && raw(item).link == Link::none;
}

inline const Tree* find_tag(const Load& load, const Tree& object) noexcept {
  if (load.tag.empty() || object.kind() != TreeKind::object) return nullptr;
  const Tree* in_other_case = nullptr;
  for (const Tree& item : object.items()) {
    if (item.key() == load.tag) return is_tag_value(item) ? &item : nullptr;
    if (load.letter_case == LetterCase::any && is_tag_value(item) &&
        equal_ignoring_case(item.key(), load.tag))
      in_other_case = &item;
  }
  return in_other_case;
}

TAIN_DETAIL_ONCE const Tree* find_type_name(const Load& load, const Tree& object) noexcept {
  const Tree* const name = object.find(type_key);
  return name != nullptr ? name : find_tag(load, object);
}

inline bool check_one_tag(Load& load, const Tree& object, const Tree& tag, const Trail& trail) {
  for (const Tree& item : object.items()) {
    if (&item == &tag || item.key() != tag.key()) continue;
    load.at(raw(item).position);
    return load.fail(trail.field(load.tag), ErrorCode::ambiguous, {"it is given twice; remove one"});
  }
  return true;
}

TAIN_DETAIL_COLD inline bool fail_untagged(Load& load, std::string_view choices, const Trail& trail) {
  return load.fail(trail, ErrorCode::not_found,
                   {"it needs the key ", excerpt(load.tag), ", with the name of ", choices});
}

TAIN_DETAIL_ONCE bool untag_pointer(Load& load, Tree& tree, const Type& pointer, const Trail& trail) {
  Tree& object = defined_value(tree);
  if (!is_polymorphic_member(pointer) || object.kind() != TreeKind::object || referred_id(tree) != nullptr)
    return true;
  const Tree* const name = find_type_name(load, object);
  // A binary file has no name where the member was not polymorphic yet.
  if (name == nullptr) {
    return !load.is_load() || !load.has_text() ||
           fail_untagged(load, join({pointer.element_type()->name(), " or of a class derived from it"}),
                         trail);
  }
  if (!check_one_tag(load, object, *name, trail)) return false;
  raw(const_cast<Tree&>(*name)).key = type_key;
  return true;
}

/// Whether an object without the tag was saved before the property had one, and has not just lost it.
inline bool names_alternative(const Type& whole, const Tree& object) {
  const auto& variant = ops<VariantOps>(whole);
  if (object.items().empty()) return false;
  const Tree& first = object.items()[0];
  bool is_property = false;
  if (is_retired(whole, first.key())) return true;
  for (std::size_t i = 0; i < variant.alternatives.size(); ++i) {
    if (alternative_name(variant, i) == first.key()) return true;
    is_property = is_property || variant.alternatives[i]().find_property(first.key()) != nullptr;
  }
  return object.items().size() == 1 && first.kind() != TreeKind::string && !is_property;
}

TAIN_DETAIL_ONCE bool untag_variant(Load& load, Tree& tree, const Type& variant, const Trail& trail) {
  if (tree.kind() != TreeKind::object) return true;
  const Tree* const tag = find_tag(load, tree);
  if (tag == nullptr) {
    const bool has_bad_tag =
        tree.find(load.tag) != nullptr && tree.find(load.tag)->kind() != TreeKind::object;
    return (!has_bad_tag && names_alternative(variant, tree)) ||
           fail_untagged(load, join({"an alternative of ", variant.name()}), trail);
  }
  if (!check_one_tag(load, tree, *tag, trail) ||
      !load.afford(load.budget.spend_on_tree(sizeof(Tree) + raw(*tag).text.size()), trail))
    return false;
  if (raw(*tag).position != nowhere) load.at(raw(*tag).position);
  Tree alternative = Tree::object();
  raw(alternative).key = raw(*tag).text;
  raw(alternative).position = raw(tree).position;
  raw(alternative).items.reserve(tree.items().size() - 1);
  for (Tree& item : tree.items()) {
    if (&item != tag) raw(alternative).items.push_back(std::move(item));
  }
  raw(tree).items.clear();
  raw(tree).items.push_back(std::move(alternative));
  return true;
}

TAIN_DETAIL_ONCE void untag_definition(const Load& load, Tree& object, const Type& declared) {
  if (object.kind() != TreeKind::object || object.find(type_key) != nullptr) return;
  const auto names_class = [&](const Tree& item) {
    if (item.kind() != TreeKind::string) return false;
    const Type* const type =
        raw(item).text == declared.name() ? &declared : load.find_type(raw(item).text).entry;
    return type != nullptr && type->derives_from(declared) && type->find_property(item.key()) == nullptr;
  };
  const Tree* tag = find_tag(load, object);
  if (tag == nullptr || !names_class(*tag)) {
    const auto found = std::ranges::find_if(object.items(), names_class);
    if (found != object.items().end()) tag = &*found;
  }
  if (tag != nullptr) raw(const_cast<Tree&>(*tag)).key = type_key;
}

}  // namespace tain::detail
