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
  LinkKeeper links(object);
  // A name that `named` gave may hold characters that mean something in a path.
  const Property* const whole = object.type().find_property(path);
  if (whole != nullptr && observer_ != nullptr) (*observer_)(place, {StepKind::property, whole});
  Result<bool> done = whole != nullptr ? enter(*whole, place, root) : go(place, trimmed(path), root);
  if (!done) return failure(done);
  return links.finish();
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
  StepTarget to{step_kind(place.type, rest.starts_with('['))};
  StepQuery query{.may_be_missing = is_edit_ || observer_ != nullptr};
  std::string spare;
  if (is_spelled(to.kind)) {
    const Result<Step> step = take_step(rest, trail.is_root(), spare);
    if (!step) return trail.blame(step.error());
    query.text = step->text;
  }
  if (auto found = resolve_step(place, query, trail, to); !found) return failure(found);
  if (observer_ != nullptr && !(*observer_)(place, to)) return false;
  if (to.kind == StepKind::property) return enter(*to.property, place, trail, rest);
  if (to.kind == StepKind::form)
    return through_form(place, trail, [&](const Place& form) { return go(form, rest, trail); });
  const Trail inner = to.kind == StepKind::element ? trail.index(to.index)
                      : is_spelled(to.kind)        ? trail.key(query.text)
                                                   : trail;
  if (to.kind == StepKind::set_element && is_edit_)
    return inner.blame(ErrorCode::not_editable,
                       {"an element of a set cannot change in place; set the whole set"});
  if (is_edit_ && leads_to_const(place.type))
    return inner.blame(ErrorCode::not_editable, {"it points to a const object; set the pointer itself"});
  if (to.address == nullptr) return add(place, to, query.text, rest, inner);
  std::optional<LinkKeeper> links;
  if (to.kind == StepKind::reference) links.emplace(View(*to.type, to.address));
  Result<bool> changed = go(place.part(*to.type, to.address), rest, inner);
  // What a reference leads to is another object, and no part of this one.
  if (changed && (to.kind == StepKind::reference || is_weak_pointer(place.type))) *changed = false;
  return changed;
}

TAIN_DETAIL_ONCE Result<bool> Walk::enter(const Property& property, const Place& record, const Trail& trail,
                                          std::string_view rest) {
  const Trail inner = trail.field(property.name());
  if (is_edit_ && !property.has(editable)) return not_editable(property, inner);
  const Cell cell(property, record.address);
  Result<bool> changed =
      go({property.type(), cell.address(), false, raw(property).marks->bounds}, rest, inner);
  if (!changed || !*changed) return changed;
  if (!cell.fits()) {
    return inner.blame(ErrorCode::out_of_range, {scalar_text(raw(property.type()).scalar, cell.address()),
                                                 " does not fit the bit-field"});
  }
  cell.store();
  run_on_change(record.type, record.address, [&](std::string_view name) { return name == property.name(); });
  return true;
}

/// Adds an entry or switches a variant, but only once the new value has been accepted.
TAIN_DETAIL_ONCE Result<bool> Walk::add(const Place& outer, StepTarget& to, std::string_view step,
                                        std::string_view rest, const Trail& trail) {
  if (to.kind == StepKind::alternative) {
    Scratch other;
    if (auto made = other.make_alternative(outer.type, to.index); !made) return trail.blame(made.error());
    void* const fresh = ops<VariantOps>(outer.type).get(other.address());
    if (auto done = go(outer.part(*to.type, fresh), rest, trail); !done) return done;
    LinkMove move(outer.type);
    move.ends({outer.type, outer.address});
    return move_into(outer.type, outer.address, other.address()), true;
  }
  const auto& table = ops<TableOps>(outer.type);
  if (shape(table.key()) == Shape::enumeration && !is_named_value(table.key(), address_in(to.key)))
    return trail.blame(ErrorCode::out_of_range, {excerpt(step), " is not a value of ", table.key().name()});
  Scratch added;
  if (auto made = added.make_default(*to.type); !made) return trail.blame(made.error());
  if (auto done = go(outer.part(*to.type, added.address()), rest, trail); !done) return done;
  const Result<void*> inserted = insert_entry(table, outer.address, address_in(to.key));
  if (!inserted) return trail.blame(inserted.error());
  void* const target = *inserted;
  if (target == nullptr)
    return trail.blame(ErrorCode::out_of_range, {outer.type.name(), " takes no more keys"});
  if (shape(*to.type) != Shape::record) return move_into(*to.type, target, added.address()), true;
  const Result<void> copied = copy(*to.type, target, added.address(), {.shares = true});
  return copied ? Result<bool>(true) : trail.blame(copied.error());
}

}  // namespace tain::detail
