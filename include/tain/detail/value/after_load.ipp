// Defines what after_load.hpp declares.
#pragma once

#include <utility>
#include <vector>

#include <tain/detail/value/after_load.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE void AfterLoad::run_all(const Type& type, void* address) {
  for (const std::size_t number : std::exchange(waiting_, {})) run_shared(number);
  walk(type, address, true, nullptr, 0);
}

TAIN_DETAIL_ONCE void AfterLoad::walk(const Type& type, void* address, bool runs,
                                      std::vector<std::size_t>* shared, std::size_t depth) {
  if (!may_have_hooks(type) || ++depth > deepest_value || is_weak_pointer(type)) return;
  // One of the owners is the copy that is asked.
  if (is_shared_pointer(type) && owners_of(owner_in(type, address)) > 2) {
    const View held = held_in(type, address);
    if (!held || !may_have_hooks(held.type()) || starts_inside(held, original)) return;
    const std::size_t number = met_.add(type, address).number;
    is_begun_.resize(met_.size());
    if (!is_begun_[number]) shared != nullptr ? shared->push_back(number) : run_shared(number);
    return;
  }
  const ChildFilter hooked =
      role_ == flag::after_load
          ? ChildFilter{.flags = flag::saved, .traits = trait::after_load, .copies = false, .keys = false}
          : ChildFilter{.leaves = false, .copies = false};
  for_each_child(type, address, hooked, [&](const Child& child) {
    walk(child.type, child.address, runs, shared, depth);
    return true;
  });
  if (runs) run_hooks(type, address, role_, except_);
}

/// It keeps a stack of its own, since one path through a graph may pass every object of it.
TAIN_DETAIL_ONCE void AfterLoad::run_shared(std::size_t number) {
  std::vector<std::pair<std::size_t, bool>> stack{{number, false}};
  std::vector<std::size_t> inner;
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
}

}  // namespace tain::detail
