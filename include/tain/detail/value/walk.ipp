// Defines what walk.hpp declares.
#pragma once

#include <string>

#include <tain/detail/value/walk.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<void> Walk::follow(View object, std::string_view path) {
  const Trail root(object.type().name());
  if (!object) return no_object();
  if (is_edit_ && !object.is_writable()) return root.blame(ErrorCode::not_editable, {"the object is const"});
  const Place place{object.type(), address_in(object)};
  // A name that `named` gave may hold characters that mean something in a path.
  StepTarget whole{StepKind::property, root.field(path), object.type().find_property(path)};
  Result<bool> done = whole.property != nullptr ? enter(place, whole) : go(place, trimmed(path), root);
  if (!done) return failure(done);
  return {};
}

TAIN_DETAIL_ONCE Result<void> Walk::survey(View object, std::string_view path, Observer observer) {
  const auto nothing = [](const Place& /*place*/, const Trail& /*trail*/) { return Result<bool>(false); };
  Walk walk(Purpose::read, nothing);
  walk.observer_ = &observer;
  return walk.follow(object, path);
}

TAIN_DETAIL_ONCE Result<bool> Walk::go(const Place& place, std::string_view rest, const Trail& trail) {
  if (rest.empty()) return visit_(place, trail);
  if (++steps_ > deepest_value) return too_many_steps();
  StepTarget to{step_kind(place.type, rest.starts_with('[')), trail};
  StepQuery query;
  std::string spare;
  if (is_spelled(to.kind)) {
    const Result<Step> step = take_step(rest, trail.is_root(), spare);
    if (!step) return trail.blame(step.error());
    query.text = step->text;
    query.may_be_missing = is_edit_ || observer_ != nullptr;
  }
  if (auto found = resolve_step(place, query, trail, to); !found) return failure(found);
  if (is_edit_ && to.key && to.address == nullptr && shape(to.key.type()) == Shape::enumeration &&
      !is_named_value(to.key.type(), address_in(to.key))) {
    return to.trail.blame(ErrorCode::out_of_range,
                          {excerpt(query.text), " is not a value of ", to.key.type().name()});
  }
  return enter(place, to, rest);
}

TAIN_DETAIL_ONCE Result<bool> Walk::enter(const Place& from, StepTarget& to, std::string_view rest) {
  if (observer_ != nullptr && !(*observer_)(from, to)) return false;
  if (to.kind == StepKind::property) return into_property(from, to, rest);
  if (to.kind == StepKind::form)
    return through_form(from, to.trail, [&](const Place& form) { return go(form, rest, to.trail); });
  if (to.kind == StepKind::set_element && is_edit_) {
    return to.trail.blame(ErrorCode::not_editable,
                          {"an element of a set cannot change in place; set the whole set"});
  }
  if (to.address != nullptr) {
    Result<bool> changed = go(from.part(*to.type, to.address), rest, to.trail);
    // What a reference leads to is another object, and no part of this one.
    if (changed && to.kind == StepKind::reference) return false;
    return changed;
  }
  // An entry is added, and a variant switched, only once the new value has been accepted.
  if (to.kind == StepKind::entry) return add_entry(from, to, rest);
  const Scratch other(from.type);
  void* const fresh = ops<VariantOps>(from.type).emplace(other.address(), to.index);
  if (auto done = go(from.part(*to.type, fresh), rest, to.trail); !done) return done;
  move_into(from.type, from.address, other.address());
  return true;
}

TAIN_DETAIL_ONCE Result<bool> Walk::into_property(const Place& record, const StepTarget& to,
                                                  std::string_view rest) {
  const Property& property = *to.property;
  if (is_edit_ && !property.has(editable)) return not_editable(property, to.trail);
  const Cell cell(property, record.address);
  Result<bool> changed =
      go({property.type(), cell.address(), false, raw(property).marks->bounds}, rest, to.trail);
  if (!changed || !*changed) return changed;
  if (!cell.fits()) {
    return to.trail.blame(ErrorCode::out_of_range, {scalar_text(raw(property.type()).scalar, cell.address()),
                                                    " does not fit the bit-field"});
  }
  cell.store();
  run_on_change(record.type, record.address, [&](std::string_view name) { return name == property.name(); });
  return true;
}

TAIN_DETAIL_ONCE Result<bool> Walk::add_entry(const Place& map, StepTarget& to, std::string_view rest) {
  const Scratch added(*to.type);
  if (auto done = go(map.part(*to.type, added.address()), rest, to.trail); !done) return done;
  void* const target = ops<TableOps>(map.type).insert(map.address, address_in(to.key));
  if (target == nullptr)
    return to.trail.blame(ErrorCode::out_of_range, {map.type.name(), " takes no more keys"});
  if (shape(*to.type) != Shape::record) return move_into(*to.type, target, added.address()), true;
  const Result<void> copied = copy(*to.type, target, added.address());
  return copied ? Result<bool>(true) : to.trail.blame(copied.error());
}

}  // namespace tain::detail
