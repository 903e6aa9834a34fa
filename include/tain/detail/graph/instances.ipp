// Counts the instances of a scene that is being loaded, and makes them only if all are within its limits.
#pragma once

#include <set>
#include <string_view>

#include <tain/detail/graph/load.hpp>

namespace tain::detail {

inline const std::string& prefab_named_in(const Tree& instance) noexcept {
  return raw(*instance.find(prefab_key)).text;
}

TAIN_DETAIL_ONCE void add_prefab_notes(Load& load, std::string_view prefab, std::span<const LoadNote> notes) {
  for (const LoadNote& note : notes) {
    if (!load.add_note(
            {note.change, note.path, join({"in the prefab ", excerpt(prefab), ": ", note.message})}))
      return;
  }
}

TAIN_DETAIL_ONCE bool GraphLoad::declare_instance(ObjectId id, std::string_view name, const Trail& trail) {
  if (!can_create(trail)) return false;
  if (options_.prefabs == nullptr)
    return load_.fail(trail, ErrorCode::unsupported,
                      {"it is an instance of the prefab ", excerpt(name), "; pass {.prefabs = &prefabs}"});
  ++demand_.instances[std::string(name)];
  has_hooks_ = true;
  return add(id, 0);
}

TAIN_DETAIL_ONCE bool GraphLoad::afford_instances() {
  PrefabFiles files;
  std::set<std::string_view> met;
  std::uint64_t objects = 0;
  std::uint64_t memory = 0;
  for (const auto& [position, tree, is_instance] : trees_) {
    if (!is_instance || !met.insert(prefab_named_in(tree)).second) continue;
    const auto& [name, count] = *demand_.instances.find(prefab_named_in(tree));
    load_.at(raw(tree).position);
    const Result<const LoadedPrefab*> found = options_.prefabs->prepare(name, demand_);
    if (!load_.check(ObjectTrail(ids_[position]), found)) return false;
    const LoadedPrefab& prefab = **found;
    // Reading them has been paid for, unless an earlier load did it.
    files.add(prefab, load_.budget);
    add_prefab_notes(load_, name, prefab.report.notes());
    objects = Budget::plus(objects, Budget::times(count, prefab.ids.size()));
    memory = Budget::plus(memory, Budget::times(count, prefab.instance_memory));
  }
  load_.at(nowhere);
  if (prefab_ != nullptr) memory = Budget::plus(memory, Budget::times(objects, Budget::pattern_overhead));
  return afford_objects(objects, memory, Trail("scene"));
}

TAIN_DETAIL_ONCE bool GraphLoad::place_instances() {
  for (const auto& [position, tree, is_instance] : trees_) {
    if (!is_instance) continue;
    load_.at(raw(tree).position);
    const Result<Handle> root = options_.prefabs->place(prefab_named_in(tree), heap());
    if (!load_.check(ObjectTrail(ids_[position]), root)) return false;
    const std::vector<Handle>& members = extras_of(*root)->members;
    made_.insert(made_.end(), members.begin(), members.end());
    handles_[position] = *root;
    scene_info_of(*root).id = ids_[position];
  }
  load_.at(nowhere);
  return true;
}

}  // namespace tain::detail
