// Defines tain::Prefabs: making instances, and reverting, applying and reloading.
#pragma once

#include <tain/detail/scene/prefab_cache.hpp>
#include <tain/detail/scene/prefab_edit.hpp>

namespace tain {
namespace detail {

/// One reload, revert or apply.
class PrefabChange {
 public:
  PrefabChange(Heap& heap, PrefabCache& cache) noexcept : heap_(heap), cache_(cache) {}

  Result<LoadReport> reload(std::string_view name) { return renew(name, nullptr); }

  Result<void> revert(Ref<Object> object, std::string_view path) {
    Result<Handle> root = own_root(object);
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
    Load load TAIN_DETAIL_UNZEROED = start();
    return InstanceUpdate(heap_, *root, std::static_pointer_cast<const Prefab>(instance.prefab))
        .run(std::move(selection->rest), load);
  }

  Result<LoadReport> apply(Ref<Object> object, std::string_view path) {
    if (!cache_.store().save)
      return failure(ErrorCode::unsupported, {"the prefabs' store has no save function"});
    const GarbageCollector::Busy busy(HeapAccess::collector(heap_));
    Result<Handle> root = run_before_save(object);
    if (!root) return failure(root);
    Result<Selection> selection = select_overrides(raw(object), path, Selecting::to_apply);
    if (!selection) return failure(selection);
    const std::string name = prefab_at(*root).name;
    PrefabEdit edit(heap_, *root, selection->chosen);
    if (auto found = edit.find_added(); !found) return failure(found);
    Load load TAIN_DETAIL_UNZEROED = start();
    Result<void> saved_as = save_edited(name, edit, load);
    cache_.sweep();
    Applied applied{*root, std::move(selection->rest), edit.adopted()};
    Result<LoadReport> report = saved_as ? renew(name, &applied) : failure(saved_as);
    // The prefab's file does not get what was only kept inside an override's value.
    for (LoadNote& note : load.notes()) {
      if (report && note.change == LoadChange::dropped) raw(*report).push_back(std::move(note));
    }
    return report;
  }

 private:
  /// The instance whose overrides have just gone into the file.
  struct Applied {
    Handle root;
    InstanceRecord rest;
    std::span<const std::pair<ObjectId, Handle>> adopted;
  };

  /// Overrides have their present names by now. One that is lost must not find a target in another case.
  [[nodiscard]] Load start() const noexcept {
    return Load(Load::Purpose::restore, {}, type_finder(cache_.registry()), LetterCase::exact);
  }

  Result<Handle> own_root(Ref<Object> object) {
    Result<Handle> root = root_of_instance(object);
    if (root && &heap_of(*root) != &HeapAccess::collector(heap_))
      return failure(ErrorCode::unsupported, {"the instance is in another heap than its prefabs"});
    if (root && cache_.is_anothers(prefab_at(*root)))
      return failure(ErrorCode::unsupported, {"another tain::Prefabs made the instance; call that one"});
    return root;
  }

  /// Gives the instance's root, if the hooks have left it one.
  Result<Handle> run_before_save(Ref<Object> object) {
    Result<Handle> root = own_root(object);
    if (!root) return root;
    const std::vector<Handle> members = extras_of(*root)->members;
    SharedIndex met;
    for (const Handle member : members) {
      if (!is_alive(member)) continue;
      Result<void> hooked = for_each_reference(member, Save::Purpose::save, met, [](Handle, bool) {});
      if (!hooked) return failure(hooked);
    }
    return own_root(object);
  }

  Result<void> save_edited(std::string_view name, PrefabEdit& edit, Load& load) {
    Result<std::shared_ptr<Prefab>> copy = cache_.read(name);
    if (!copy) return failure(copy);
    if (auto written = edit.write_into(**copy, cache_.dormant(), load); !written) return written;
    return cache_.store().save(name, {FromHandle{}, (*copy)->patterns()[0]});
  }

  Result<LoadReport> renew(std::string_view name, Applied* applied) {
    // What a prefab lacks may be made of this one.
    const auto is_affected = [&](const Prefab& prefab) {
      return name.empty() || prefab.includes(name) || !prefab.missing.empty();
    };
    std::vector<Handle> roots;
    HeapAccess::collector(heap_).slots().for_each([&](const HeapSlot& slot) {
      const Handle object = handle_of(slot);
      if (is_present(object) && instance_of(object) == object && is_affected(prefab_at(object)) &&
          !cache_.is_anothers(prefab_at(object)))
        roots.push_back(object);
    });
    const PrefabCache::Loaded before = cache_.loaded();
    std::erase_if(cache_.loaded(), [&](const auto& entry) { return is_affected(*entry.second); });
    std::vector<std::string> needed;
    if (!name.empty()) needed.emplace_back(name);
    for (const Handle root : roots) needed.push_back(prefab_at(root).name);
    Load load TAIN_DETAIL_UNZEROED = start();
    for (const std::string& each : needed) {
      if (cache_.loaded().contains(each)) continue;
      if (auto found = cache_.find(each); !found) return cache_.loaded() = before, failure(found);
    }
    for (const Handle root : roots) {
      // An instance must not lose the objects of a nested prefab whose file cannot be read just now.
      for (const auto& [lacking, why] : cache_.loaded()[prefab_at(root).name]->missing) {
        if (!prefab_at(root).includes(lacking)) continue;
        const Error error = why;
        return cache_.loaded() = before, std::unexpected(error);
      }
    }
    for (const auto& [each, prefab] : cache_.loaded()) {
      if (is_affected(*prefab)) add_prefab_notes(load, each, prefab->report.notes());
    }
    for (const Handle root : roots) {
      // An earlier update may have made it a member, and a hook may have destroyed it.
      if (!is_present(root) || instance_of(root) != root) continue;
      if (auto updated = update(root, applied != nullptr && applied->root == root ? applied : nullptr, load);
          !updated)
        load.note(LoadChange::kept, ObjectTrail(id_of(root)),
                  {"it did not follow its prefab: ", updated.error().message()});
    }
    return std::move(load.report());
  }

  Result<void> update(Handle root, Applied* applied, Load& load) {
    Result<const PrefabCache::Shared*> prefab = cache_.find(prefab_at(root).name);
    if (!prefab) return failure(prefab);
    InstanceUpdate change(heap_, root, **prefab);
    Result<InstanceRecord> record = applied != nullptr ? std::move(applied->rest) : live_record_of(root);
    if (!record) return failure(record);
    if (applied != nullptr) {
      for (const auto& [id, object] : applied->adopted) change.adopt(id, object);
      // What went out of the prefab with these overrides is no longer removed from it.
      std::erase_if(record->removed, [&](ObjectId id) {
        return prefab_at(root).positions.find(id) != nowhere && (**prefab)->positions.find(id) == nowhere;
      });
    }
    return change.run(std::move(*record), load);
  }

  Heap& heap_;
  PrefabCache& cache_;
};

}  // namespace detail

TAIN_DETAIL_ONCE Prefabs::Prefabs(Heap& heap, const Registry& registry, PrefabStore store,
                                  const AssetFinder* assets)
    : heap_(heap), cache_(new detail::PrefabCache(registry, std::move(store), assets)) {}

TAIN_DETAIL_ONCE Prefabs::~Prefabs() { delete cache_; }

TAIN_DETAIL_ONCE Result<LoadReport> Prefabs::load(std::string_view name) {
  Result<const detail::PrefabCache::Shared*> prefab = cache_->find(name);
  return prefab ? Result<LoadReport>((**prefab)->report) : detail::failure(prefab);
}

TAIN_DETAIL_ONCE Result<detail::Handle> Prefabs::make_instance(std::string_view name, const Type& wanted) {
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
  return detail::PrefabChange(heap_, *cache_).reload(name);
}

TAIN_DETAIL_ONCE Result<void> Prefabs::revert(Ref<Object> object, std::string_view path) {
  return detail::PrefabChange(heap_, *cache_).revert(object, path);
}

TAIN_DETAIL_ONCE Result<LoadReport> Prefabs::apply(Ref<Object> object, std::string_view path) {
  return detail::PrefabChange(heap_, *cache_).apply(object, path);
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
