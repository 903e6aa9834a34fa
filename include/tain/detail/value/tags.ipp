// Defines what tags.hpp declares.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/value/extras.hpp>
#include <tain/detail/value/migration.hpp>
#include <tain/detail/value/shared_marks.hpp>
#include <tain/detail/value/tags.hpp>
#include <tain/detail/value/type_choice.hpp>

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

class Untagger {
 public:
  Untagger(Load& load, const Trail& trail) noexcept : load_(load), trail_(trail) {}

  bool in_record(Tree& tree, const Type& record) {
    const std::span<const Property> properties = record.properties();
    for (std::size_t i = 0; i < tree.items().size(); ++i) {
      Tree& item = tree.items()[i];
      if (item.items().empty()) continue;
      if (item.key() == extras_key && !in_record(item, record)) return false;
      const Property* property =
          match_name(raw(record).properties, item.key()).under(load_.letter_case).entry;
      if (tree.kind() == TreeKind::list && i < properties.size()) property = &properties[i];
      if (property == nullptr) continue;
      const TagScope tagged(load_, tag_of(*property));
      if (!in_value(item, property->type())) return false;
    }
    return true;
  }

 private:
  bool in_value(Tree& tree, const Type& type) {
    if (tree.items().empty() || has_trait(type, trait::untyped)) return true;
    switch (shape(type)) {
      case Shape::record:
        return in_record(tree, type);
      case Shape::sequence:
      case Shape::table:
        return std::ranges::all_of(tree.items(), [&](Tree& item) {
          return shape(type) == Shape::table
                     ? in_entry(item, ops<TableOps>(type), tree.kind() == TreeKind::list)
                     : in_value(item, *type.element_type());
        });
      case Shape::holder:
        return in_holder(is_shared_pointer(type) ? defined_value(tree) : tree, type);
      case Shape::variant:
        return in_variant(tree, type);
      case Shape::form:
        return in_value(tree, ops<FormOps>(type).form());
      case Shape::scalar:
      case Shape::enumeration:
      case Shape::std_string:
      case Shape::string:
      case Shape::reference:
      case Shape::opaque:
        break;
    }
    return true;
  }

  bool in_entry(Tree& entry, const TableOps& table, bool is_listed) {
    if (table.mapped == nullptr) return in_value(entry, table.key());
    Tree* const value = is_listed && entry.key().empty() ? entry.find("value") : &entry;
    return value == nullptr || in_value(*value, table.mapped());
  }

  bool in_holder(Tree& tree, const Type& holder) {
    const Type& declared = ops<HolderOps>(holder).held();
    if (!is_polymorphic_member(holder)) {
      const bool wrapped = is_wrapped(declared) && tree.kind() == TreeKind::list && tree.items().size() == 1;
      return in_value(wrapped ? tree.items()[0] : tree, declared);
    }
    if (has_tag(tree) && !untag_pointer(load_, tree, holder, trail_)) return false;
    const Tree* const name = tree.find(type_key);
    const Type* const actual = name != nullptr ? load_.find_type(raw(*name).text).entry : nullptr;
    return in_record(tree, actual != nullptr ? *actual : declared);
  }

  bool in_variant(Tree& tree, const Type& type) {
    if (has_tag(tree) && !untag_variant(load_, tree, type, trail_)) return false;
    if (tree.items().size() != 1) return true;
    const auto& variant = ops<VariantOps>(type);
    Tree& active = tree.items()[0];
    Matcher<Type> matcher(active.key());
    for (std::size_t i = 0; i < variant.alternatives.size(); ++i) {
      if (alternative_name(variant, i) == active.key()) return in_value(active, variant.alternatives[i]());
      matcher.consider(variant.alternatives[i]());
    }
    const Type* const renamed = matcher.match().under(load_.letter_case).entry;
    return renamed == nullptr || in_value(active, *renamed);
  }

  /// A number under the tag's name is a member of the struct that the property used to be.
  [[nodiscard]] bool has_tag(const Tree& tree) const noexcept {
    const Tree* const tag = find_tag(load_, tree);
    return tag != nullptr && tag->kind() == TreeKind::string;
  }

  Load& load_;
  const Trail& trail_;
};

TAIN_DETAIL_ONCE bool untag_all(Load& load, Tree& tree, const Type& record, const Trail& trail) {
  return Untagger(load, trail).in_record(tree, record);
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
