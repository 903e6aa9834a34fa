// Defines what after_load.hpp declares.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tain/detail/value/after_load.hpp>
#include <tain/detail/value/direct_plan.hpp>
#include <tain/detail/value/settle.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE void AfterLoad::run_all(const Type& type, void* address) {
  for (const std::size_t number : std::exchange(waiting_, {})) run_shared(number);
  walk(type, address, true, nullptr, 0);
}

TAIN_DETAIL_ONCE void AfterLoad::walk(const Type& type, void* address, bool runs,
                                      std::vector<std::size_t>* shared, std::size_t depth) {
  if (!may_have_hooks(type) || ++depth > deepest_value || is_weak_pointer(type)) return;
  if (shape(type) == Shape::record && !enters(type)) return;
  if (role_ == flag::after_load) {
    // A container's table cannot say whether it holds a hook.
    const auto& plan = plan_for<DirectPlan>(type);
    if (plan.root != nullptr && !plan.has_after_load) return;
  }
  // One of the owners is the copy that is asked.
  if (is_shared_pointer(type) && owners_of(owner_in(type, address)) > 2) {
    const View held = held_in(type, address);
    if (!held || !may_have_hooks(held.type()) || starts_inside(held, original) || !enters(held.type()))
      return;
    const std::size_t number = met_.add(type, address).number;
    is_begun_.resize(met_.size());
    if (!is_begun_[number]) shared != nullptr ? shared->push_back(number) : run_shared(number);
    return;
  }
  const ChildFilter hooked =
      role_ == flag::after_load
          ? ChildFilter{.flags = flag::saved, .traits = trait::after_load, .copies = false, .keys = false}
          : ChildFilter{.leaves = false, .copies = shape(type) == Shape::form};
  if (role_ != flag::after_load && has_trait(type, trait::setters)) {
    walk_getters(type, address, runs, shared, depth);
  } else {
    for_each_child(type, address, hooked, [&](const Child& child) {
      const std::size_t before = hooked_;
      walk(child.type, child.address, runs, shared, depth);
      // If the adapter refuses what a hook has made of its form, the copy keeps the original's value.
      if (child.role == Child::Role::form && hooked_ != before)
        std::ignore = store_form(type, child.address, address);
      return true;
    });
  }
  if (!runs) return;
  run_hooks(type, address, role_, except_);
  hooked_ += role_ != flag::after_load && has_trait(type, trait::after_clone) ? 1U : 0U;
}

TAIN_DETAIL_ONCE bool AfterLoad::enters(const Type& type) {
  if (shown_ != nullptr && std::ranges::find(*shown_, &type) != shown_->end()) return false;
  if (in_members_ != nullptr && std::ranges::find(*in_members_, &type) == in_members_->end())
    in_members_->push_back(&type);
  return true;
}

/// A getter may show a data member whose hooks have just run. It is taken to do so where both hold the same
/// class, unless both are saved.
TAIN_DETAIL_ONCE void AfterLoad::walk_getters(const Type& type, void* address, bool runs,
                                              std::vector<std::size_t>* shared, std::size_t depth) {
  Classes in_all;
  Classes in_unsaved;
  Classes* const outer = in_members_;
  for_each_child(type, address, {.leaves = false, .copies = false}, [&](const Child& child) {
    in_members_ = child.property->has(saved) ? &in_all : &in_unsaved;
    walk(child.type, child.address, runs, shared, depth);
    return true;
  });
  in_members_ = outer;
  in_all.insert(in_all.end(), in_unsaved.begin(), in_unsaved.end());
  for (const Type* const met : in_all) enters(*met);
  for (const Property& property : type.properties()) {
    if (!has_setter(property) || is_leaf(property.type()) || !holds_state(property)) continue;
    Value value = ValueAccess::make(property.type(),
                                    [&](void* storage) { read_property(raw(property), address, storage); });
    const std::size_t before = hooked_;
    const Classes* const was_shown = std::exchange(shown_, property.has(saved) ? &in_unsaved : &in_all);
    walk(value.type(), address_in(value), runs, shared, depth);
    shown_ = was_shown;
    if (hooked_ == before) continue;
    RecordWrites writes(type, address);
    writes.open_all(Intent::implied, flag::saved);
    writes.put(property, std::move(value));
    writes.settle();
  }
}

/// It keeps a stack of its own, since one path through a graph may pass every object of it.
TAIN_DETAIL_ONCE void AfterLoad::run_shared(std::size_t number) {
  std::vector<std::pair<std::size_t, bool>> stack{{number, false}};
  std::vector<std::size_t> inner;
  const std::size_t was_hooked = hooked_;
  const Classes* const was_shown = std::exchange(shown_, nullptr);
  while (!stack.empty()) {
    const auto [next, is_leaving] = stack.back();
    stack.pop_back();
    const View object = met_[next].object;
    if (is_leaving) walk(object.type(), address_in(object), true, nullptr, 0);
    if (is_begun_[next]) continue;
    is_begun_[next] = true;
    stack.emplace_back(next, true);
    walk(object.type(), address_in(object), false, &inner, 0);
    for (; !inner.empty(); inner.pop_back()) stack.emplace_back(inner.back(), false);
  }
  hooked_ = was_hooked;
  shown_ = was_shown;
}

}  // namespace tain::detail
