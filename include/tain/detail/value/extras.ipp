// Defines what extras.hpp declares.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/value/extras.hpp>
#include <tain/detail/value/link_marks.hpp>
#include <tain/detail/value/migration.hpp>
#include <tain/detail/value/shared_load.hpp>
#include <tain/detail/value/shared_marks.hpp>
#include <tain/detail/value/sort.hpp>
#include <tain/detail/value/tree_reader.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE const Property& extras_property(const Type& record) noexcept {
  return *std::ranges::find_if(record.properties(),
                               [](const Property& one) { return one.has(as_extras) && one.has(saved); });
}

/// Whether the key is one under which the extras are saved whole.
inline bool names_extras(const Property& extras, std::string_view key) noexcept {
  return key == extras_key || raw(extras).marks->says(flag::renamed_from, key);
}

/// The property that has or had exactly this name. Other tools tell keys apart by their letter case.
inline const Property* property_with_key(const Type& record, std::string_view key) noexcept {
  const Property* const property = match_name(raw(record).properties, key).under(LetterCase::exact).entry;
  return property != nullptr && !(property->has(as_extras) && property->name() == key) ? property : nullptr;
}

TAIN_DETAIL_ONCE const Property* saved_property_for(const Type& record, std::string_view key) noexcept {
  const Property* const property = property_with_key(record, key);
  return property != nullptr && property->has(saved) && !property->has(as_extras) ? property : nullptr;
}

inline bool is_reserved_key(const Type& record, std::string_view key) noexcept {
  if (!key.starts_with('$')) return false;
  return key == version_key || key.starts_with("$version:") || key == shared_key || key == scene_key ||
         key == unplaced_key || key == extras_key ||
         (has_trait(record, trait::dynamic) && (key == type_key || key == "$prefab"));
}

inline bool is_shared_id(const Tree& item) noexcept {
  return item.key() == id_key && item.kind() == TreeKind::string && raw(item).text.starts_with('@');
}

/// A key that an object has twice, or null.
inline const Tree* repeated_key(const Tree& object) {
  if (object.items().size() < 2) return nullptr;
  std::vector<std::size_t> order(object.items().size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  const auto key = [&](std::size_t i) { return object.items()[i].key(); };
  sort_items(order,
             [&](std::size_t a, std::size_t b) { return std::pair(key(a), a) < std::pair(key(b), b); });
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (key(order[i - 1]) == key(order[i])) return &object.items()[order[i]];
  }
  return nullptr;
}

TAIN_DETAIL_ONCE Result<void> check_saved_extras(const Type& record, const void* address,
                                                 const Trail& trail) {
  const Property& property = extras_property(record);
  const Cell cell(property, address);
  const Tree& extras = as<Tree>(cell.address());
  const Trail inner = trail.field(property.name());
  if (extras.kind() == TreeKind::null) return {};
  if (extras.kind() != TreeKind::object)
    return inner.blame(ErrorCode::wrong_type, {"it is as_extras, so it must hold an object or null"});
  for (const Tree& item : extras.items()) {
    const Property* const rival = saved_property_for(record, item.key());
    if (rival != nullptr || names_extras(property, item.key())) {
      return inner.blame(ErrorCode::clash,
                         {"its key ", excerpt(item.key()), " is a name of the property ", record.name(), ".",
                          (rival != nullptr ? *rival : property).name(), "; set that, and erase the key"});
    }
    if (is_retired(record, item.key()) || is_reserved_key(record, item.key()) || is_shared_id(item) ||
        is_link_mark(item, target_key)) {
      return inner.blame(ErrorCode::clash, {"its key ", excerpt(item.key()), " is ",
                                            item.key().starts_with('$') ? "one of Tain's own" : "retired",
                                            ", and would not load again; erase it"});
    }
  }
  if (const Tree* const twice = repeated_key(extras))
    return inner.blame(ErrorCode::ambiguous, {"it has the key ", excerpt(twice->key()), " twice; erase one"});
  return {};
}

inline std::size_t position_in(const Type& record, const Property& property) noexcept {
  return static_cast<std::size_t>(&property - record.properties().data());
}

TAIN_DETAIL_ONCE Given how_given(const Tree& extras, const Type& record, const Property& property) noexcept {
  const Node& node = raw(extras);
  if (!remembers_keys(node) || node.text.size() != record.properties().size()) return Given::unknown;
  return Given{node.text[position_in(record, property)]};
}

inline bool is_empty_value(const Type& type, const void* address) {
  if (has_trait(type, trait::untyped)) return as<Tree>(address).kind() == TreeKind::null;
  if (shape(type) == Shape::holder) return !held_in(type, address);
  if (shape(type) == Shape::sequence) return ops<SequenceOps>(type).size(address) == 0;
  return shape(type) == Shape::table && ops<TableOps>(type).size(address) == 0;
}

TAIN_DETAIL_ONCE bool may_leave_out(Given given, const Type& type, const void* address, bool omits_defaults) {
  // Many formats forbid null and empty lists, so one is written only where it was read.
  if (is_empty_value(type, address)) return given != Given::empty;
  return given == Given::unknown ? omits_defaults : given == Given::absent;
}

inline void hoist_declared_extras(Tree& tree, const Type& record) {
  Tree* const whole = tree.find(extras_key);
  if (whole == nullptr || whole->kind() != TreeKind::object) return;
  std::vector<Tree> declared;
  std::vector<Tree> others;
  for (Tree& item : whole->items()) {
    const Property* const property = saved_property_for(record, item.key());
    const bool is_new =
        property != nullptr && tree.find(property->name()) == nullptr && tree.find(item.key()) == nullptr;
    (is_new ? declared : others).push_back(std::move(item));
  }
  raw(*whole).items = std::move(others);
  for (Tree& item : declared) raw(tree).items.push_back(std::move(item));
}

TAIN_DETAIL_ONCE void spread_extras(const Load& load, Tree& tree, const Type& record) {
  if (load.is_edit()) return;
  if (!load.is_load() && !has_other_versions(tree, record)) return hoist_declared_extras(tree, record);
  const Property& property = extras_property(record);
  const auto is_whole = [&](const Tree& item) {
    return (item.kind() == TreeKind::object || item.kind() == TreeKind::null) &&
           names_extras(property, item.key());
  };
  if (std::ranges::none_of(tree.items(), is_whole)) return;
  std::vector<Tree> items;
  for (Tree& item : tree.items()) {
    if (!is_whole(item)) {
      items.push_back(std::move(item));
      continue;
    }
    for (Tree& extra : item.items()) items.push_back(std::move(extra));
  }
  raw(tree).items = std::move(items);
}

TAIN_DETAIL_ONCE ExtrasRead::ExtrasRead(Load& load, const Place& record, const Tree* tree)
    : load_(load),
      record_(record),
      property_(extras_property(record.type)),
      // What a person types is spelled as it is shown, and a key that fits nothing is a mistake. Beside
      // extras that are restored whole, such a key is a property that the class has lost, saved or not.
      takes_keys_(load.is_edit() ? load.takes_counts
                                 : load.is_load() || tree == nullptr || tree->find(extras_key) == nullptr) {
  if (load.is_load() && load.has_text())
    given_.assign(record.type.properties().size(), std::to_underlying(Given::absent));
}

TAIN_DETAIL_ONCE bool ExtrasRead::is_whole(std::string_view key) const noexcept {
  return names_extras(property_, key);
}

TAIN_DETAIL_ONCE bool ExtrasRead::may_take(std::string_view key) const noexcept {
  if (!takes_keys_) return false;
  const Property* const property = property_with_key(record_.type, key);
  return (property == nullptr || !load_.is_read(*property)) && !is_reserved_key(record_.type, key) &&
         !is_retired(record_.type, key);
}

inline bool holds_reference(const Tree& tree) noexcept {
  return raw(tree).link != Link::none || address_in(raw(tree)) != nullptr || marked_id(tree) != nullptr ||
         std::ranges::any_of(tree.items(), &holds_reference);
}

TAIN_DETAIL_ONCE bool ExtrasRead::take(Tree& item) {
  if (!has_whole_ && is_whole(item.key())) {
    whole_ = std::move(item);
    return has_whole_ = true;
  }
  // A scene keeps such a value itself, and with it the objects that it refers to.
  if (!may_take(item.key()) || is_whole(item.key()) || is_shared_id(item) ||
      (load_.unknown != Load::Unknown::drop && holds_reference(item)))
    return false;
  if (load_.is_load() && has_marks(item)) load_.shared().copy_read_objects(item);
  raw(keys_).items.push_back(std::move(item));
  return true;
}

TAIN_DETAIL_ONCE void ExtrasRead::note_given(const Property& property, bool is_null,
                                             bool has_items) noexcept {
  if (given_.empty()) return;
  const Shape its = shape(property.type());
  const bool is_empty = is_null || (!has_items && (its == Shape::sequence || its == Shape::table));
  given_[position_in(record_.type, property)] = std::to_underlying(is_empty ? Given::empty : Given::present);
}

TAIN_DETAIL_ONCE bool ExtrasRead::finish(SeenProperties& seen, const Trail& trail) {
  const Trail inner = trail.field(property_.name());
  if (has_whole_ && whole_.kind() != TreeKind::object &&
      (load_.is_load() || (whole_.kind() != TreeKind::null && !keys_.items().empty())))
    return load_.fail(inner, ErrorCode::wrong_type, {"it is as_extras, so it must hold an object or null"});
  if (!keys_.items().empty()) {
    for (Tree& item : whole_.items()) raw(keys_).items.push_back(std::move(item));
    if (const Tree* const twice = repeated_key(keys_)) {
      load_.at(raw(*twice).position);
      return load_.fail(trail.field(twice->key()), ErrorCode::ambiguous, {"it is given twice; remove one"});
    }
    whole_ = std::move(keys_);
  } else if (!has_whole_ && load_.lays_over(record_)) {
    return true;
  }
  return seen.add(property_, load_, inner) &&
         load_.into_property(property_, record_, inner,
                             [&](const Place& place) { return store(place, inner); });
}

TAIN_DETAIL_ONCE bool ExtrasRead::store(const Place& place, const Trail& trail) {
  Tree made;
  if (whole_.kind() != TreeKind::null && !read_tree(load_, whole_, {place.type, &made}, trail)) return false;
  if (load_.is_load() && load_.lays_over(record_)) {
    const Tree& before = as<Tree>(place.address);
    std::vector<std::string_view> names;
    for (const Tree& item : made.items()) names.push_back(item.key());
    sort_items(names);
    Tree both = Tree::object();
    for (std::size_t i = 0; before.kind() == TreeKind::object && i < before.items().size(); ++i) {
      if (!std::ranges::binary_search(names, before.items()[i].key()))
        raw(both).items.push_back(before.items()[i]);
    }
    for (Tree& item : made.items()) raw(both).items.push_back(std::move(item));
    if (remembers_keys(raw(before))) raw(both).text = raw(before).text;
    made = std::move(both);
  } else if (load_.is_load()) {
    // Having none is null or an empty object, whichever the class starts with.
    if (made.kind() == TreeKind::null &&
        (place.origin == nullptr || (place.origin->gives_defaults() && place.origin->make_default()))) {
      const void* const usual =
          place.origin != nullptr ? place.origin->default_of(place.address) : place.address;
      if (as<Tree>(usual).kind() == TreeKind::object) made = Tree::object();
    }
    if (!load_.afford(load_.budget.spend(bytes_owned_by(given_)), trail)) return false;
    raw(made).text = std::move(given_);
  }
  as<Tree>(load_.renew(place)) = std::move(made);
  return true;
}

}  // namespace tain::detail
