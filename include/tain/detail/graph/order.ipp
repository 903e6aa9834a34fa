// Asks what a type holds, and orders new objects for their hooks.
#pragma once

#include <algorithm>
#include <unordered_set>

#include <tain/detail/graph/order.hpp>
#include <tain/detail/value/children.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE bool holds_any(const Type& root, bool saved_only, FunctionRef<bool(const Type&)> wanted) {
  std::unordered_set<const Type*> seen{&root};
  std::vector<const Type*> pending{&root};
  const auto add = [&](const Type* part) {
    if (part != nullptr && !is_leaf(*part) && seen.insert(part).second) pending.push_back(part);
  };
  while (!pending.empty()) {
    const Type& type = stored_form(*pending.back());
    pending.pop_back();
    if (wanted(type)) return true;
    for (const Property& property : type.properties()) {
      if (!saved_only || property.has(saved)) add(&property.type());
    }
    for (std::size_t i = 0; type.alternative(i) != nullptr; ++i) add(type.alternative(i));
    add(type.key_type());
    add(type.element_type());
  }
  return false;
}

TAIN_DETAIL_ONCE bool may_run_after_load(const Type& root) {
  return has_trait(root, trait::after_load) && holds_any(root, true, [](const Type& type) {
           return is_polymorphic_member(type) ||
                  std::ranges::any_of(raw(type).class_data->hooks,
                                      [](const Function& hook) { return hook.has(after_load); });
         });
}

TAIN_DETAIL_ONCE bool may_be_scene(const Type& root) {
  if (has_trait(root, trait::tree_form)) return false;
  return stored_form(root).kind() != Kind::map || holds_any(root, true, [](const Type& type) {
           return shape(type) == Shape::reference || is_polymorphic_member(type);
         });
}

TAIN_DETAIL_ONCE std::vector<Handle> referred_first(std::span<const Handle> objects,
                                                    std::span<const Handle> roots) {
  HandleMap unvisited;
  for (const Handle object : objects) {
    if (is_present(object)) unvisited.set(object, 1);
  }
  struct Step {
    Handle handle;
    bool is_leaving;
  };
  std::vector<Step> stack;
  const auto push = [&](Handle target) {
    if (unvisited.find(target) != 0) stack.push_back({target, false});
  };
  std::for_each(roots.rbegin(), roots.rend(), push);
  RefVisitor visitor(push);
  std::vector<Handle> order;
  while (!stack.empty()) {
    const Step step = stack.back();
    stack.pop_back();
    if (step.is_leaving) {
      order.push_back(step.handle);
    } else if (unvisited.find(step.handle) != 0) {
      unvisited.set(step.handle, 0);
      stack.push_back({step.handle, true});
      const auto first = static_cast<std::ptrdiff_t>(stack.size());
      visitor.scan(*slot_of(step.handle).object);
      std::reverse(stack.begin() + first, stack.end());
    }
  }
  return order;
}

TAIN_DETAIL_ONCE void run_after_load_on(Handle handle, AfterLoad& hooks) {
  if (!is_alive(handle)) return;
  const View object = view_of(handle);
  hooks.run(object.type(), address_in(object));
}

}  // namespace tain::detail
