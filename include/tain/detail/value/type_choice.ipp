// Defines what type_choice.hpp declares.
#pragma once

#include <tain/detail/value/type_choice.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE const Type* find_dynamic_type(Load& load, std::string_view name, const Type& declared,
                                               const Trail& trail) {
  if (name == declared.name()) return &declared;
  const TypeFinder& types = load.types();
  Matcher<Type> own(name);
  own.consider(declared);
  Match<Type> match = load.find_type(name);
  if (match.entry == nullptr) match = own.match().under(load.letter_case);
  if (match.rival != nullptr) {
    load.fail(trail, ambiguous_name(name, match).error());
  } else if (match.entry == nullptr && load.unknown == Load::Unknown::ask) {
    load.wants_tree = true;
  } else if (match.entry == nullptr) {
    const char* const why = load.is_edit()
                                ? " is not one that the value holds now; set it to an object of that type"
                            : types.find != nullptr ? " is not in the registry"
                                                    : " needs a registry to be found in";
    load.fail(trail, ErrorCode::not_found,
              {"the type ", excerpt(name), why,
               types.suggest != nullptr ? types.suggest(types.registry, name) : ""});
  } else if (!match.entry->derives_from(declared)) {
    load.fail(trail, ErrorCode::wrong_type, {match.entry->name(), " does not derive from ", declared.name()});
  } else {
    if (match.renamed)
      load.note(LoadChange::renamed, trail, {"the type ", excerpt(name), " is now ", match.entry->name()});
    return match.entry;
  }
  return nullptr;
}

TAIN_DETAIL_ONCE bool is_retired_type(const Load& load, const Type& declared, std::string_view name) {
  if (name == declared.name() || !is_retired(declared, name)) return false;
  const Type* const found = load.find_type(name).entry;
  return found == nullptr || found->name() != name || !found->derives_from(declared);
}

TAIN_DETAIL_ONCE std::size_t alternative_for_bare(const VariantOps& variant, const Node& value) {
  const TreeKind given = value.kind;
  bool has_any = false;
  const std::size_t found = only_alternative(variant, [&](const Type& type) {
    const Kind kind = type.kind();
    const bool fits = given == TreeKind::number    ? kind == Kind::integer || kind == Kind::floating
                      : given == TreeKind::boolean ? kind == Kind::boolean
                      : given == TreeKind::string  ? kind == Kind::string || kind == Kind::enumeration
                      : given == TreeKind::list    ? kind == Kind::sequence || kind == Kind::set
                                                   : given == TreeKind::null && type.name() == "monostate";
    has_any = has_any || fits;
    return fits;
  });
  if (!has_any && given == TreeKind::number) return only_alternative(variant, &is_strong_id);
  return has_any || given != TreeKind::string ? found : only_alternative(variant, &is_duration);
}

TAIN_DETAIL_ONCE bool drop_other_alternatives(Load& load, const VariantOps& variant, Tree& tree,
                                              const Trail& trail) {
  for (const Tree& item : tree.items()) {
    std::size_t index = 0;
    while (index < variant.alternatives.size() && alternative_name(variant, index) != item.key()) ++index;
    if (index == variant.alternatives.size()) return true;
  }
  for (const Tree& item : tree.items().subspan(1)) {
    if (!load.note(LoadChange::dropped, trail.key(item.key()), {"a variant holds only one alternative"}))
      return false;
  }
  raw(tree).items.resize(1);
  return true;
}

TAIN_DETAIL_ONCE std::size_t find_alternative(Load& load, const VariantOps& variant, std::string_view name,
                                              const Trail& trail) {
  Matcher<Type> matcher(name);
  for (std::size_t i = 0; i < variant.alternatives.size(); ++i) {
    if (alternative_name(variant, i) == name) return i;
    matcher.consider(variant.alternatives[i]());
  }
  const Match<Type> match = matcher.match().under(load.letter_case);
  const bool is_sized = name.size() > 1 && name.size() < 4 && is_digit(name[1]);
  const std::size_t found = only_alternative(variant, [&](const Type& type) {
    if (match.entry != nullptr) return &type == match.entry || &type == match.rival;
    // A number of another width, or the same container of something that has changed.
    if (is_sized && shape(type) == Shape::scalar)
      return type.kind() == (name[0] == 'f' ? Kind::floating : Kind::integer);
    return name.contains('<') && type.name().starts_with(name.substr(0, name.find('<') + 1));
  });
  if (found != SIZE_MAX && (match.entry == nullptr || match.renamed)) {
    load.note(match.renamed ? LoadChange::renamed : LoadChange::converted, trail,
              {"the alternative ", excerpt(name), " is now ", variant.alternatives[found]().name()});
  }
  return found;
}

}  // namespace tain::detail
