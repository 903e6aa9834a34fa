// Defines what edit.hpp declares.
#pragma once

#include <tain/detail/value/edit.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<void> check_scalar(const Place& wanted, const Trail& trail) {
  const Scalar scalar = raw(wanted.type).scalar;
  if (shape(wanted.type) == Shape::enumeration && !is_named_value(wanted.type, wanted.address)) {
    return trail.blame(ErrorCode::out_of_range,
                       {scalar_text(scalar, wanted.address), " is not a value of ", wanted.type.name()});
  }
  Number nearest;
  if (wanted.bounds == nullptr || is_within(scalar, wanted.address, *wanted.bounds, nearest)) return {};
  return trail.blame(ErrorCode::out_of_range, {scalar_text(scalar, wanted.address),
                                               " is outside its bounds, ", bounds_text(*wanted.bounds)});
}

inline Result<void> check_record(const Place& wanted, const void* present, const Trail& trail,
                                 std::size_t depth) {
  for (const Property& property : wanted.type.properties()) {
    if (!holds_state(property)) continue;
    const Cell cell(property, wanted.address);
    std::optional<Cell> before;
    const Trail inner = trail.field(property.name());
    if (present != nullptr) {
      if (compare(property.type(), cell.address(), before.emplace(property, present).address()) == 0)
        continue;
      if (!property.has(editable)) return not_editable(property, inner);
    }
    const Place part{property.type(), cell.address(), false, raw(property).marks->bounds};
    if (auto checked = check_edit(part, before ? before->address() : nullptr, inner, depth); !checked)
      return checked;
  }
  return {};
}

TAIN_DETAIL_ONCE Result<void> check_edit(const Place& wanted, const void* present, const Trail& trail,
                                         std::size_t depth) {
  if (++depth > deepest_value) return std::unexpected(too_deep(deepest_value));
  const Type& type = wanted.type;
  if (is_scalar(type)) return check_scalar(wanted, trail);
  if (shape(type) == Shape::record) return check_record(wanted, present, trail, depth);
  Result<void> checked;
  for_each_child(type, wanted.address, {}, [&](const Child& child) {
    std::optional<FormOf> before;
    if (child.role == Child::Role::form && present != nullptr) before.emplace(type, present);
    const Place part = child.role == Child::Role::key ? Place{child.type, child.address}
                                                      : wanted.part(child.type, child.address);
    checked = check_edit(part, before ? before->address() : nullptr,
                         child.role == Child::Role::element ? trail.index(child.index) : trail, depth);
    return checked.has_value();
  });
  return checked;
}

TAIN_DETAIL_ONCE bool assign(const Type& type, void* target, void* wanted, bool with_hooks, Load* load,
                             const Trail& trail) {
  if (shape(type) != Shape::record) {
    const bool changed = compare(type, target, wanted) != 0;
    move_into(type, target, wanted);
    return changed;
  }
  // All are compared before any is written: a setter may change what another property reads.
  const std::span<const Property> properties = type.properties();
  std::vector<std::size_t> changed;
  for (std::size_t i = 0; i < properties.size(); ++i) {
    const Property& property = properties[i];
    if (holds_state(property) &&
        compare(property.type(), Cell(property, target).address(), Cell(property, wanted).address()) != 0) {
      changed.push_back(i);
    }
  }
  if (changed.empty()) return false;
  RecordWrites writes(type, target);
  writes.open_all(Intent::implied, held_through_setters);
  // Those with a getter go first, while the members that it reads are still whole.
  for (const bool with_address : {false, true}) {
    for (const std::size_t i : changed) {
      const Property& property = properties[i];
      if ((raw(property).accessor == nullptr) != with_address) continue;
      writes.write(property, [&](void* part) {
        assign(property.type(), part, Cell(property, wanted).address(), with_hooks, load,
               trail.field(property.name()));
        return true;
      });
    }
  }
  load != nullptr ? load->settle(writes, trail) : writes.settle();
  if (!with_hooks) return true;
  run_on_change(type, target, [&](std::string_view name) {
    for (const std::size_t i : changed) {
      if (properties[i].name() == name) return true;
    }
    return false;
  });
  return true;
}

TAIN_DETAIL_ONCE Result<bool> apply_edit(const Place& place, void* wanted, const Trail& trail) {
  if (auto checked = check_edit(place.part(place.type, wanted), place.address, trail); !checked)
    return failure(checked);
  return assign(place.type, place.address, wanted);
}

TAIN_DETAIL_ONCE Result<void> edit(View object, std::string_view path, View value, bool expiring) {
  if (!value) return failure(ErrorCode::wrong_type, {"there is no value to set"});
  const auto write = [&](const Place& place, const Trail& trail) -> Result<bool> {
    if (expiring && same_type(value.type(), place.type)) return apply_edit(place, address_in(value), trail);
    if (expiring && are_owning_pointers(value.type(), place.type) &&
        find_conversion(value.type(), place.type) != Conversion::none)
      return trail.blame(would_clone(value.type(), place.type).error());
    return edit_with(place, trail, [&](void* wanted) {
      const Result<void> converted = convert(value, place.type, wanted);
      return converted ? converted : trail.blame(converted.error());
    });
  };
  return Walk(Walk::Purpose::edit, write).follow(object, path);
}

TAIN_DETAIL_ONCE bool TypesInside::add(View value, std::size_t depth) {
  const Type& type = value.type();
  if (!value || is_leaf(type)) return true;
  if (++depth > deepest_value) return false;
  if (has_trait(type, trait::dynamic) && find(this, type.name()).entry == nullptr) types_.push_back(&type);
  return for_each_child(type, value.address(), {.leaves = false},
                        [&](const Child& child) { return add(child.view(), depth); });
}

TAIN_DETAIL_ONCE void TypesInside::add(const TypesInside& other) {
  for (const Type* type : other.types_) {
    if (find(this, type->name()).entry == nullptr) types_.push_back(type);
  }
}

TAIN_DETAIL_ONCE Match<Type> TypesInside::find(const void* self, std::string_view name) {
  for (const Type* type : as<TypesInside>(self).types_) {
    if (type->name() == name) return {type};
  }
  return {};
}

TAIN_DETAIL_ONCE Place place_changed_by(const Tree& tree, const Place& found) {
  const View held = shape(found.type) == Shape::holder ? held_in(found.type, found.address) : View();
  return is_change_to(held, tree) ? found.part(held.type(), address_in(held)) : found;
}

TAIN_DETAIL_ONCE Result<bool> edit_from_tree(const Place& place, Tree& tree, const Trail& trail,
                                             TypeFinder types) {
  return edit_with(place, trail, [&](void* wanted) -> Result<void> {
    if (is_edited_in_part(place.type)) {
      if (const Result<void> copied = copy(place.type, wanted, place.address); !copied)
        return trail.blame(copied.error());
    }
    return read_edit(tree, place.type, wanted, trail, types);
  });
}

TAIN_DETAIL_ONCE Result<void> edit_text(View object, std::string_view path, std::string_view text) {
  const auto write = [&](const Place& found, const Trail& trail) -> Result<bool> {
    Result<Tree> tree = parse_typed(text, found.type, trail);
    if (!tree) return failure(tree);
    TypesInside types;
    if (text.contains(type_key)) types.add({found.type, found.address});
    return edit_from_tree(place_changed_by(*tree, found), *tree, trail, types.finder());
  };
  return Walk(Walk::Purpose::edit, write).follow(object, path);
}

}  // namespace tain::detail
