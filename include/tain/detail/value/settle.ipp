// Defines what settle.hpp declares.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include <tain/detail/value/settle.hpp>
#include <tain/detail/value/writer.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE void RecordWrites::open_each(Intent intent, Flags any) {
  for (const Property& property : type_->properties()) {
    if (!covers(property) || (any != 0 && (raw(property).flags & any) == 0)) continue;
    // A link must stay free to follow its object.
    if (intent == Intent::implied && property.has(as_link)) continue;
    has_setter(property) ? void(open(property, intent)) : mean(property, intent);
  }
}

TAIN_DETAIL_ONCE void* RecordWrites::open(const Property& property, Intent intent) {
  const PropertyData& data = raw(property);
  Slot& slot = slot_of(property);
  slot.intent = intent;
  if (!slot.copy)
    slot.copy = ValueAccess::make(*data.type, [&](void* storage) { read_property(data, object_, storage); });
  return address_in(slot.copy);
}

TAIN_DETAIL_ONCE void RecordWrites::put(const Property& property, Value value) {
  slots_.resize(type_->properties().size());
  slot_of(property).copy = std::move(value);
  mean(property, Intent::given);
}

TAIN_DETAIL_ONCE void RecordWrites::settle_setters(Unsettled report) {
  if (!run_setters() || write_again(Intent::implied)) return;
  // Two properties may be views of one value. The one that was given then has the last word.
  if (std::ranges::any_of(slots_, [](const Slot& slot) { return slot.intent == Intent::implied; }))
    write_again(Intent::given);
  for (const Property& property : type_->properties()) {
    if (!holds(property, true)) explain(property, report);
  }
}

TAIN_DETAIL_ONCE bool RecordWrites::holds(const Property& property, bool may_drift) {
  const Slot& slot = slot_of(property);
  return slot.intent == Intent::none ||
         meant_.matches(slot.position, property.type(), Cell(property, object_).address(), may_drift);
}

TAIN_DETAIL_ONCE bool RecordWrites::all_hold() {
  return std::ranges::all_of(type_->properties(), [&](const Property& property) { return holds(property); });
}

/// Gives whether any ran.
TAIN_DETAIL_ONCE bool RecordWrites::run_setters() {
  // A setter uses its argument up, so what is meant is remembered first.
  for (const Property& property : type_->properties()) {
    Slot& slot = slot_of(property);
    if (slot.intent != Intent::none && slot.copy)
      slot.position = meant_.add(property.type(), address_in(slot.copy));
  }
  bool has_run = false;
  for (const Property& property : type_->properties()) {
    Slot& slot = slot_of(property);
    if (!slot.copy || (slot.intent != Intent::given && holds(property))) continue;
    // Members can be large, and need remembering only once a setter is to run.
    for (std::size_t i = 0; !has_run && i < slots_.size(); ++i) {
      const Property& other = type_->properties()[i];
      if (slots_[i].intent != Intent::none && !slots_[i].copy)
        slots_[i].position = meant_.add(other.type(), Cell(other, object_).address());
    }
    has_run = true;
    write_property(raw(property), object_, address_in(slot.copy));
  }
  return has_run;
}

TAIN_DETAIL_ONCE FlatCopy RecordWrites::present_state() {
  FlatCopy state(only_);
  for (const Property& property : type_->properties()) {
    if (slot_of(property).intent != Intent::none)
      state.add(property.type(), Cell(property, object_).address());
  }
  return state;
}

/// Gives whether every property now holds what was meant.
TAIN_DETAIL_ONCE bool RecordWrites::write_again(Intent least) {
  if (all_hold()) return true;
  FlatCopy before = present_state();
  // A chain of limits, each held by the next, needs a round for each. Some setters never come to rest.
  for (std::size_t rounds = slots_.size() + 16; rounds != 0; --rounds) {
    for (const Property& property : type_->properties()) {
      const Slot& slot = slot_of(property);
      if (slot.intent < least || holds(property)) continue;
      const Cell cell(property, object_);
      meant_.restore(slot.position, property.type(), cell.address());
      cell.store();
    }
    if (all_hold()) return true;
    FlatCopy after = present_state();
    if (after.has_same_bytes(before)) break;
    before = std::move(after);
  }
  return false;
}

TAIN_DETAIL_ONCE void RecordWrites::explain(const Property& property, Unsettled report) {
  const Type& type = property.type();
  const Cell now(property, object_);
  // A getter that follows a clock, say, has no one value to end with.
  FlatCopy first(only_);
  if (!first.matches(first.add(type, now.address()), type, Cell(property, object_).address())) return;
  if (!is_leaf(type)) return report(property, join({"a setter of ", type_->name(), " changed it"}));
  const Scratch meant(type);
  meant_.restore(slot_of(property).position, type, meant.address());
  report(property, join({"a setter of ", type_->name(), " changed it from ",
                         excerpt(leaf_text(type, meant.address(), Spelling::saved)), " to ",
                         excerpt(leaf_text(type, now.address(), Spelling::saved))}));
}

TAIN_DETAIL_ONCE void relocate(const Type& type, void* to, void* from, void (*move_whole)(void*, void*)) {
  if (shape(type) != Shape::record) return move_into(type, to, from);
  if (has_trait(type, trait::trivial)) return void(std::memcpy(to, from, type.size()));
  if (move_whole != nullptr) return move_whole(to, from);
  RecordWrites writes(type, to);
  // Those with a getter go first, while the members that it reads are still whole.
  for (const bool with_address : {false, true}) {
    for (const Property& property : type.properties()) {
      if (!holds_state(property) || (raw(property).accessor == nullptr) != with_address) continue;
      writes.write(property, [&](void* target) {
        relocate(property.type(), target, Cell(property, from).address());
        return true;
      });
    }
  }
  writes.settle();
}

}  // namespace tain::detail
