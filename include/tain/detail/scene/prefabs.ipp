// Defines tain::Prefabs: making instances, and reverting, applying and reloading.
#pragma once

#include <tain/detail/scene/prefab_apply.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain {
namespace detail {

inline Result<void> revert_overrides(Heap& heap, PrefabCache& cache, Ref<Object> object,
                                     std::string_view path) {
  Result<Handle> root = own_root(heap, cache, object);
  if (!root) return failure(root);
  Result<Selection> selection = select_overrides(raw(object), path, Selecting::to_revert);
  if (!selection) return failure(selection);
  std::vector<Tree> values;
  values.reserve(selection->chosen.overrides.size() + 1);
  bool is_listed = false;
  for (MemberEdit& change : selection->chosen.overrides) {
    is_listed = is_listed || change.edit.path == path;
    values.push_back(std::move(change.edit.before));
  }
  const SceneExtras& instance = *extras_of(*root);
  // A reference to a member that was destroyed still equals the prefab's.
  if (!is_listed) {
    if (Result<Value> baseline =
            prefab_at(*root).baseline(scene_info_of(raw(object)).member, instance.members))
      values.push_back(saved_tree_at(*baseline, path).value_or(Tree()));
  }
  if (auto found = bring_back(selection->rest, *root, values); !found) return found;
  Load load TAIN_DETAIL_UNZEROED = load_for_update(type_finder(cache.registry()));
  return InstanceUpdate(heap, *root, version_at(*root)).run(std::move(selection->rest), load);
}

}  // namespace detail

TAIN_DETAIL_ONCE Prefabs::Prefabs(Heap& heap, const Registry& registry, PrefabStore store,
                                  const AssetFinder* assets, const Contexts& context)
    : heap_(heap), cache_(new detail::PrefabCache(registry, std::move(store), assets, context)) {}

TAIN_DETAIL_ONCE Prefabs::~Prefabs() { delete cache_; }

TAIN_DETAIL_ONCE Result<LoadReport> Prefabs::load(std::string_view name) {
  const detail::ContextScope scope(cache_->context());
  Result<const detail::PrefabCache::Shared*> prefab = cache_->find(name);
  return prefab ? Result<LoadReport>((**prefab)->report) : detail::failure(prefab);
}

TAIN_DETAIL_ONCE Result<detail::Handle> Prefabs::make_instance(std::string_view name, const Type& wanted) {
  const detail::ContextScope scope(cache_->context());
  Result<const detail::PrefabCache::Shared*> found = cache_->find(name);
  if (!found) return detail::failure(found);
  // A hook may reload it.
  const detail::PrefabCache::Shared prefab = **found;
  const Type& type = detail::view_of(prefab->patterns()[0]).type();
  if (!type.derives_from(wanted))
    return detail::failure(ErrorCode::wrong_type, {"the prefab ", detail::excerpt(name), " is a ",
                                                   type.name(), ", not a ", wanted.name()});
  Result<detail::Handle> root = detail::Prefab::place(prefab, heap_);
  if (root) prefab->run_hooks(heap_, *root);
  return root;
}

TAIN_DETAIL_ONCE Result<LoadReport> Prefabs::reload(std::string_view name) {
  const detail::ContextScope scope(cache_->context());
  return detail::reload_prefabs(heap_, *cache_, name);
}

TAIN_DETAIL_ONCE Result<void> Prefabs::revert(Ref<Object> object, std::string_view path) {
  const detail::ContextScope scope(cache_->context());
  return detail::revert_overrides(heap_, *cache_, object, path);
}

TAIN_DETAIL_ONCE Result<LoadReport> Prefabs::apply(Ref<Object> object, std::string_view path) {
  const detail::ContextScope scope(cache_->context());
  return detail::PrefabApply(heap_, *cache_).run(object, path);
}

TAIN_DETAIL_ONCE detail::PrefabReading* Prefabs::reading_into(const Heap* heap) noexcept {
  return cache_->reading_into(heap);
}

TAIN_DETAIL_ONCE Result<const detail::LoadedPrefab*> Prefabs::prepare(std::string_view name,
                                                                      detail::SceneDemand& demand) {
  return cache_->prepare(name, demand);
}

TAIN_DETAIL_ONCE Result<detail::Handle> Prefabs::place(std::string_view name, Heap& heap) {
  return cache_->place(name, heap);
}

TAIN_DETAIL_ONCE bool Prefabs::restore(detail::Handle root, Tree& record, detail::GraphLoad& graph,
                                       const detail::Trail& trail) {
  return cache_->restore(root, record, graph, trail);
}

}  // namespace tain
