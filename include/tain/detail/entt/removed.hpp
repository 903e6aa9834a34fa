// Takes components and entities out of a registry in such a way that an undo can put them back.
#pragma once

#include <cstring>
#include <memory>
#include <ranges>

#include <tain/detail/entt/new_components.hpp>
#include <tain/detail/entt/saved_links.hpp>
#include <tain/detail/value/after_load.hpp>
#include <tain/detail/value/clone.hpp>

namespace tain::detail::ecs {

struct RemovedComponent {
  const ComponentOps* ops;
  /// Empty for a tag. Its links are null: `SavedLinks` has them.
  Value value{};
  /// It has only the properties of the original, whose destructor has run.
  bool is_copy = false;
};

using RemovedComponents = std::vector<RemovedComponent>;

inline Result<void> copy_removed(RemovedComponent& removed, View component) {
  const Type& type = component.type();
  removed.is_copy = !has_trait(type, trait::trivial);
  if (!removed.is_copy) {
    removed.value = ValueAccess::make(
        type, [&](void* storage) { std::memcpy(storage, component.address(), type.size()); });
    return {};
  }
  Result<Value> copied = duplicate(component, {.shares = true});
  if (!copied) return failure(copied);
  removed.value = std::move(*copied);
  return {};
}

/// Removes those of the `wanted` types that the entity has, the last first, or fails and removes none.
///
/// A component is moved out whole, unless an `on_destroy` listener must still see it. Such a listener may
/// also remove the others, so with one of those all are copied first.
inline Result<RemovedComponents> take_components(entt::registry& registry, entt::entity entity,
                                                 std::span<const ComponentOps* const> wanted,
                                                 FunctionRef<void()> before_removal) {
  const auto is_heard = [&](const ComponentOps* ops) {
    return ops->has_listeners(ops->assure(registry), true);
  };
  RemovedComponents removed;
  for (const ComponentOps* const ops : wanted) {
    if (pool_with(registry, *ops, entity) != nullptr) removed.push_back({ops});
  }
  const bool any_heard = std::ranges::any_of(removed, is_heard, &RemovedComponent::ops);
  for (RemovedComponent& one : removed) {
    const View component = component_in(one.ops->assure(registry), *one.ops, entity);
    const bool needs_copy = one.ops->move == nullptr || is_heard(one.ops);
    if (!component || !(needs_copy || any_heard)) continue;
    if (Result<void> copied = copy_removed(one, component); !copied && needs_copy)
      return blame(entity, component.type(), copied.error());
    clear_own_links(one.value);
  }
  before_removal();
  for (RemovedComponent& one : std::views::reverse(removed)) {
    Pool* const pool = pool_with(registry, *one.ops, entity);
    if (pool == nullptr) continue;
    if (one.ops->move != nullptr && !is_heard(one.ops)) {
      one.value = ValueAccess::make(*one.ops->type,
                                    [&](void* storage) { one.ops->move(storage, pool->value(entity)); });
      one.is_copy = false;
      clear_own_links(one.value);
    }
    pool->erase(entity);
  }
  std::erase_if(removed, [](const RemovedComponent& one) { return one.ops->page_size != 0 && !one.value; });
  return removed;
}

inline void put_back(entt::registry& registry, entt::entity entity, RemovedComponents removed,
                     const SavedLinks& links) {
  AfterLoad hooks;
  for (RemovedComponent& one : removed) {
    if (!registry.valid(entity)) return;
    insert_one(*one.ops, one.ops->assure(registry), entity, address_in(one.value), [&](View component) {
      links.restore_one(registry, {entity, one.ops}, component);
      if (one.is_copy || one.ops->move == nullptr) hooks.run(component.type(), address_in(component));
    });
  }
}

inline Result<RemovedComponents> take_entity(entt::registry& registry, const Components& components,
                                             entt::entity entity, std::unique_ptr<SlotHold>& hold) {
  if (auto listed = check_listed(registry, components, {&entity, 1}); !listed) return failure(listed);
  // Their listeners may look at the listed components.
  const auto remove_ignored = [&] {
    std::vector<Pool*> pools;
    for (auto&& [id, pool] : registry.storage()) {
      if (Internals::is_ignored(components, id) &&
          std::ranges::none_of(Internals::listed(components),
                               [id](const auto* ops) { return ops->id() == id; }))
        pools.push_back(&pool);
    }
    for (Pool* const pool : pools) pool->remove(entity);
  };
  Result<RemovedComponents> removed = take_components(registry, entity, all_ops(components), remove_ignored);
  if (!removed) return removed;
  if (registry.valid(entity)) registry.destroy(entity);
  hold = std::make_unique<SlotHold>(registry, entity);
  HeldSlots::shield(registry);
  return removed;
}

inline Result<void> put_entity_back(entt::registry& registry, entt::entity entity, RemovedComponents& removed,
                                    std::unique_ptr<SlotHold>& hold, const SavedLinks& links) {
  const entt::entity present = make_id(slot_of(entity), registry.current(entity));
  if (registry.valid(present)) {
    return failure(ErrorCode::clash, {"entity ", name_of(entity).view(), " cannot come back, since entity ",
                                      name_of(present).view(), " was created in its place"});
  }
  hold.reset();
  (void)registry.create(entity);
  put_back(registry, entity, std::exchange(removed, {}), links);
  return {};
}

}  // namespace tain::detail::ecs
