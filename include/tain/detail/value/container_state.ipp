// Defines what container_state.hpp declares.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include <tain/detail/value/children.hpp>
#include <tain/detail/value/container_state.hpp>
#include <tain/detail/value/settle.hpp>
#include <tain/detail/value/sharing.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE void copy_state(const Type& type, void* blank, const void* model) {
  if (const StateOps* const state = state_of(type)) return state->reset(blank, model, model);
  if (shape(type) != Shape::sequence || !ops<SequenceOps>(type).fixed) return;
  const Elements to(type, blank);
  const Elements from(type, model);
  for (std::size_t i = 0; i < to.size(); ++i) copy_state(to.type(), to[i], from[i]);
}

inline bool may_have_state(const Type& type) noexcept {
  return has_trait(type, trait::stateful) || std::ranges::any_of(type.properties(), [](const Property& part) {
           return may_have_state(part.type());
         });
}

/// Uses `from` up. `to` is empty.
inline Result<void> move_contents(const Type& type, void* to, void* from) {
  if (shape(type) == Shape::form) return FormOf(type, from).store(to);
  if (shape(type) == Shape::string) return assign_string(type, to, string_in(type, from));
  if (shape(type) == Shape::sequence) {
    const Elements source(type, from);
    const Result<void> sized = renew_sequence(type, to, source.size());
    const Elements target(type, to);
    for (std::size_t i = 0; sized && i < source.size(); ++i)
      relocate(source.type(), target[i], source[i], ops<SequenceOps>(type).move_element);
    return sized;
  }
  if (shape(type) != Shape::table) {
    const View held = held_in(type, from);
    if (!held) return {};
    Result<void*> made = renew_held(type, to, held.type());
    if (!made) return failure(made);
    return relocate(held.type(), *made, address_in(held)), Result<void>();
  }
  const auto& table = ops<TableOps>(type);
  for (const Entry& entry : entries_in(type, from)) {
    Result<void*> mapped = insert_entry(table, to, entry.key);
    if (!mapped) return failure(mapped);
    if (*mapped == nullptr) {
      return failure(ErrorCode::ambiguous,
                     {"two of its keys are the same one to the comparator or hash that it has; remove one"});
    }
    if (table.mapped != nullptr) relocate(table.mapped(), *mapped, entry.value, table.move_mapped);
  }
  return {};
}

inline Result<void> keep_own_state(const Type& type, void* value, const void* model) {
  const StateOps* const state = state_of(type);
  if (state == nullptr || state->is_same(value, model)) return {};
  const Scratch fresh(type);
  state->reset(fresh.address(), model, model);
  if (Result<void> moved = move_contents(type, fresh.address(), value); !moved) return moved;
  state->reset(value, model, model);
  move_into(type, value, fresh.address());
  return {};
}

inline Result<void> keep_state_of_properties(const Type& type, void* value, const void* model) {
  for (const Property& property : type.properties()) {
    if (!holds_state(property) || !may_have_state(property.type())) continue;
    const Cell cell(property, value);
    if (auto kept = keep_state(property.type(), cell.address(), Cell(property, model).address()); !kept)
      return kept;
    cell.store();
  }
  return {};
}

TAIN_DETAIL_ONCE Result<void> keep_state(const Type& type, void* value, const void* model, bool is_started) {
  if (value == model) return {};
  if (shape(type) == Shape::record) return keep_state_of_properties(type, value, model);
  if (!has_trait(type, trait::stateful)) return {};
  // An object that a caller hands over is not reordered under its other owners.
  if (!is_started && is_shared_pointer(type) && owners_of(owner_in(type, value)) > 2) return {};
  Result<void> kept = is_started ? Result<void>() : keep_own_state(type, value, model);
  std::optional<Elements> elements;
  const auto counterpart = [&](const Child& child) -> const void* {
    if (child.role == Child::Role::mapped)
      return ops<TableOps>(type).find(const_cast<void*>(model), child.key);
    if (child.role == Child::Role::held) return held_in(type, model).address();
    if (child.role == Child::Role::alternative)
      return ops<VariantOps>(type).index(model) == child.index ? active_in(type, model).address() : nullptr;
    if (!elements) elements.emplace(type, model);
    return child.index < elements->size() ? (*elements)[child.index] : nullptr;
  };
  if (!kept) return kept;
  for_each_child(type, value, {.traits = trait::stateful, .copies = false, .keys = false},
                 [&](const Child& child) {
                   if (const void* const old = counterpart(child))
                     kept = keep_state(child.type, child.address, old);
                   return kept.has_value();
                 });
  return kept;
}

}  // namespace tain::detail
