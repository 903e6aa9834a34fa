// Defines Editor: each of its functions makes a change, and tells the open transaction.
#pragma once

#include <tain/detail/edit/history.hpp>
#include <tain/detail/entt/entity_changes.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain::detail::ecs {

/// Of the innermost transaction. Null while the history plays a step, when nothing is recorded.
inline EntityChanges* changes_of(const tain::ecs::Editor& editor) {
  OutsideParts* const parts = HistoryAccess::outside_parts(editor.history());
  if (parts == nullptr) return nullptr;
  OutsideChanges* const found = parts->find(&editor.registry());
  return static_cast<EntityChanges*>(found != nullptr ? found
                                                      : &parts->add(std::make_unique<EntityChanges>(
                                                            editor.registry(), editor.components())));
}

/// An error takes back what `change` has done.
inline Result<void> in_step(const tain::ecs::Editor& editor, Pieces label,
                            FunctionRef<Result<void>()> change) {
  const ContextScope scope(HistoryAccess::contexts(editor.history()));
  Transaction step(editor.history(), join(label));
  const Result<void> done = change();
  return done ? step.commit() : done;
}

/// The same for a change to pools, which may move their other components too.
inline Result<void> in_pool_step(const tain::ecs::Editor& editor, Pieces label,
                                 const std::set<ComponentKey>& removed, FunctionRef<Result<void>()> change) {
  return in_step(editor, label, [&]() -> Result<void> {
    EntityChanges* const changes = changes_of(editor);
    const std::shared_ptr<LiveLinks> links =
        changes != nullptr ? changes->live_links() : LiveLinks::of(editor.registry(), editor.components());
    for (const ComponentKey& key : removed) {
      if (changes != nullptr) changes->note_links(key);
    }
    if (auto cleared = links->clear_links_into(removed); !cleared) return cleared;
    const Result<void> done = change();
    links->update();
    return done;
  });
}

inline Result<const ComponentOps*> find_ops(const tain::ecs::Editor& editor, entt::entity entity,
                                            const Type& type) {
  if (auto valid = check_valid(editor.registry(), entity); !valid) return failure(valid);
  for (const ComponentOps* const ops : all_ops(editor.components())) {
    if (same_type(*ops->type, type)) return ops;
  }
  return failure(ErrorCode::not_found, {type.name(), " is not listed; pass it to Components::add"});
}

inline Result<const ComponentOps*> find_present(const tain::ecs::Editor& editor, entt::entity entity,
                                                const Type& type) {
  Result<const ComponentOps*> ops = find_ops(editor, entity, type);
  if (!ops || pool_with(editor.registry(), **ops, entity) != nullptr) return ops;
  return failure(ErrorCode::not_found, {"entity ", name_of(entity).view(), " has no ", type.name()});
}

inline Result<void> watch_one(const tain::ecs::Editor& editor, entt::entity entity, const ComponentOps& ops) {
  if (!editor.history().is_open())
    return failure(ErrorCode::unsupported, {"Editor::watch needs an open transaction; call begin first"});
  const ContextScope scope(HistoryAccess::contexts(editor.history()));
  EntityChanges* const changes = changes_of(editor);
  return changes != nullptr ? changes->watch(entity, ops) : Result<void>();
}

inline Result<void> write_keeping_links(const tain::ecs::Editor& editor, ComponentKey key,
                                        std::string_view path, FunctionRef<Result<void>(View)> write) {
  const View component = component_at(editor.registry(), key);
  bool is_plain = false;
  std::ignore = with_value_at(component, path, [&](View value) {
    is_plain = is_leaf(value.type());
    return Result<void>();
  });
  if (is_plain) return write(component);
  const std::shared_ptr<LiveLinks> links = LiveLinks::of(editor.registry(), editor.components());
  Result<void> done;
  {
    const WorldLinkKeeper keeper(editor.registry(), editor.components(), component);
    done = write(component);
  }
  links->look();
  return done;
}

inline Result<void> record_created(const tain::ecs::Editor& editor, std::span<const entt::entity> entities) {
  return in_step(editor, {entities.size() == 1 ? "Create entity" : "Create entities"}, [&] {
    if (EntityChanges* const changes = changes_of(editor)) {
      for (const entt::entity entity : entities) changes->add_created(entity);
    }
    return Result<void>();
  });
}

/// For what the listeners of one component do to the entity's others.
inline void watch_others(const tain::ecs::Editor& editor, entt::entity entity, const ComponentOps& ops,
                         bool of_removal) {
  if (!ops.has_listeners(ops.assure(editor.registry()), of_removal)) return;
  for (const ComponentOps* const other : Internals::listed(editor.components())) {
    if (other != &ops) std::ignore = watch_one(editor, entity, *other);
  }
}

}  // namespace tain::detail::ecs

namespace tain::ecs {

struct Editor::OwnHistory {
  explicit OwnHistory(const HistorySettings& settings) : history(heap, types, settings) {}

  Heap heap;
  Registry types;
  History history;
};

TAIN_DETAIL_ONCE Editor::Editor(entt::registry& registry, const Components& components,
                                const HistorySettings& settings)
    : registry_(registry),
      components_(components),
      own_(new OwnHistory(settings)),
      history_(&own_->history) {}

TAIN_DETAIL_ONCE Editor::Editor(entt::registry& registry, const Components& components,
                                History& history) noexcept
    : registry_(registry), components_(components), history_(&history) {}

TAIN_DETAIL_ONCE Editor::~Editor() { delete own_; }

TAIN_DETAIL_ONCE Result<entt::entity> Editor::create() {
  const entt::entity entity = registry_.create();
  if (auto recorded = detail::ecs::record_created(*this, {&entity, 1}); !recorded)
    return detail::failure(recorded);
  return entity;
}

TAIN_DETAIL_ONCE Result<void> Editor::created(std::span<const entt::entity> entities) {
  Result<detail::ecs::EntityIndex> index = detail::ecs::index_of(registry_, entities);
  if (!index) return detail::failure(index);
  return detail::ecs::record_created(*this, index->all());
}

TAIN_DETAIL_ONCE Result<EntityMap> Editor::clone(std::span<const entt::entity> entities) {
  Result<EntityMap> copies;
  Result<void> done = detail::ecs::in_pool_step(*this, {"Duplicate"}, {}, [&]() -> Result<void> {
    copies = ecs::clone(registry_, components_, entities);
    if (!copies) return detail::failure(copies);
    std::vector<entt::entity> left(copies->all().begin(), copies->all().end());
    std::erase_if(left, [&](entt::entity entity) { return !registry_.valid(entity); });
    const Result<void> recorded = created(left);
    for (const entt::entity entity : left) {
      if (!recorded && registry_.valid(entity)) registry_.destroy(entity);
    }
    return recorded;
  });
  if (!done) return detail::failure(done);
  return copies;
}

TAIN_DETAIL_ONCE Result<void> Editor::destroy(std::span<const entt::entity> entities) {
  namespace ecs = detail::ecs;
  Result<ecs::EntityIndex> index = ecs::index_of(registry_, entities);
  if (!index) return detail::failure(index);
  if (auto listed = ecs::check_listed(registry_, components_, index->all()); !listed) return listed;
  std::set<ecs::ComponentKey> doomed;
  for (const entt::entity entity : index->all()) {
    for (const ecs::ComponentOps* const ops : ecs::Internals::listed(components_)) {
      if (ecs::pool_with(registry_, *ops, entity) != nullptr) doomed.emplace(entity, ops);
    }
  }
  return ecs::in_pool_step(
      *this, {entities.size() == 1 ? "Destroy entity" : "Destroy entities"}, doomed, [&]() -> Result<void> {
        for (const entt::entity entity : index->all()) {
          // A listener may have destroyed it with its parent.
          if (!registry_.valid(entity)) continue;
          std::unique_ptr<ecs::SlotHold> hold;
          Result<ecs::RemovedComponents> removed = ecs::take_entity(registry_, components_, entity, hold);
          if (!removed) return detail::failure(removed);
          if (ecs::EntityChanges* const changes = ecs::changes_of(*this))
            changes->add_destroyed(entity, std::move(*removed), std::move(hold));
        }
        return {};
      });
}

TAIN_DETAIL_ONCE Result<void> Editor::add(entt::entity entity, const Type& component) {
  namespace ecs = detail::ecs;
  Result<const ecs::ComponentOps*> found = ecs::find_ops(*this, entity, component);
  if (!found) return detail::failure(found);
  const ecs::ComponentOps& ops = **found;
  if (ecs::pool_with(registry_, ops, entity) != nullptr)
    return detail::failure(ErrorCode::clash,
                           {"entity ", ecs::name_of(entity).view(), " has a ", component.name(), " already"});
  return ecs::in_pool_step(*this, {"Add ", component.name()}, {}, [&]() -> Result<void> {
    Result<Value> value = default_object(component);
    if (!value) return ecs::blame(entity, component, value.error());
    if (auto watched = ecs::watch_one(*this, entity, ops); !watched) return watched;
    ecs::watch_others(*this, entity, ops, false);
    ecs::insert_one(ops, ops.assure(registry_), entity, detail::address_in(*value), [](View /*unused*/) {});
    return {};
  });
}

TAIN_DETAIL_ONCE Result<void> Editor::remove(entt::entity entity, const Type& component) {
  namespace ecs = detail::ecs;
  Result<const ecs::ComponentOps*> found = ecs::find_present(*this, entity, component);
  if (!found) return detail::failure(found);
  const ecs::ComponentOps* const ops = *found;
  return ecs::in_pool_step(*this, {"Remove ", component.name()}, {{entity, ops}}, [&]() -> Result<void> {
    ecs::watch_others(*this, entity, *ops, true);
    Result<ecs::RemovedComponents> removed = ecs::take_components(registry_, entity, {&ops, 1}, [] {});
    if (!removed) return detail::failure(removed);
    if (ecs::EntityChanges* const changes = ecs::changes_of(*this))
      changes->add_removed(entity, *ops, std::move(*removed));
    return {};
  });
}

TAIN_DETAIL_ONCE Result<void> Editor::edit(entt::entity entity, const Type& component, std::string_view path,
                                           detail::FunctionRef<Result<void>(View)> write) {
  namespace ecs = detail::ecs;
  Result<const ecs::ComponentOps*> found = ecs::find_present(*this, entity, component);
  if (!found) return detail::failure(found);
  const ecs::ComponentOps& ops = **found;
  if (ops.page_size == 0)
    return detail::failure(ErrorCode::not_found, {component.name(), " is a tag, and has no value"});
  const auto change = [&] {
    const detail::ContextScope scope(detail::HistoryAccess::contexts(*history_));
    Result<void> done = ecs::watch_one(*this, entity, ops);
    if (done) done = ecs::write_keeping_links(*this, {entity, &ops}, path, write);
    if (ecs::Pool* const pool = done ? ecs::pool_with(registry_, ops, entity) : nullptr)
      ops.announce(*pool, entity);
    return done;
  };
  return history_->is_open() ? change() : ecs::in_step(*this, {"Set ", path}, change);
}

TAIN_DETAIL_ONCE Result<void> Editor::set_text(entt::entity entity, const Type& component,
                                               std::string_view path, std::string_view text) {
  return edit(entity, component, path, [&](View value) { return tain::set_text(value, path, text); });
}

TAIN_DETAIL_ONCE Result<void> Editor::watch(entt::entity entity) {
  Result<void> done = detail::ecs::check_valid(registry_, entity);
  for (const detail::ecs::ComponentOps* const ops : detail::ecs::all_ops(components_)) {
    if (done && ops != &detail::ecs::unknown_ops()) done = detail::ecs::watch_one(*this, entity, *ops);
  }
  return done;
}

TAIN_DETAIL_ONCE Result<void> Editor::watch(entt::entity entity, const Type& component) {
  Result<const detail::ecs::ComponentOps*> ops = detail::ecs::find_ops(*this, entity, component);
  return ops ? detail::ecs::watch_one(*this, entity, **ops) : detail::failure(ops);
}

}  // namespace tain::ecs
