// What scenes remember about managed objects. It lies beside the slots, and a heap that is never saved or
// loaded pays nothing for it.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/heap/slot.hpp>
#include <tain/tree.hpp>

namespace tain::detail {

class LoadedPrefab;

/// What only a few objects have. It is plain data, so that it may outlive the library that made it.
struct SceneExtras {
  /// The name under which references to the object are saved, if it is an asset.
  std::string asset;
  /// Its saved form with the foreign parts marked; or, for a hidden object, all of that form. Otherwise null.
  Tree kept;
  /// The stand-ins of missing assets that it has Weaks to. No cache of assets holds those.
  std::vector<Handle> missing;
  /// `missing`, and what `kept` and `lost` refer to, which live as long as this object. Set it with `hold`.
  std::vector<Handle> held;

  // For the root of a prefab's instance.
  std::shared_ptr<const LoadedPrefab> prefab;
  /// In the prefab's order. They are not kept alive from here, and one that was removed is stale.
  std::vector<Handle> members;
  /// The member and path of each override that stands even while it equals the prefab's value.
  std::vector<std::pair<std::size_t, std::string>> pins;
  /// The overrides whose targets are gone, as they were saved.
  std::vector<Tree> lost;
  /// The ids of removed members that the prefab does not have.
  std::vector<std::uint64_t> lost_removals;

  void forget_instance() noexcept {
    prefab.reset();
    members.clear();
    pins.clear();
    lost.clear();
    lost_removals.clear();
  }
};

/// All zero for an object that no scene has met.
struct SceneInfo {
  std::uint64_t id;
  /// The root of the instance that the object is a member of, and its position there.
  Handle instance;
  std::size_t member;
  SceneExtras* extras;
};

/// For a current handle. Null if there is nothing to know.
inline SceneInfo* find_scene_info(Handle handle) noexcept {
  Chunk& chunk = chunk_of(handle);
  return chunk.notes != nullptr ? chunk.notes + (&slot_of(handle) - chunk.slots) : nullptr;
}

inline SceneInfo& scene_info_of(Handle handle) noexcept {
  Chunk& chunk = chunk_of(handle);
  if (chunk.notes == nullptr) [[unlikely]] {
    // Unlike `new`, this leaves the pages of unused slots untouched.
    chunk.notes = static_cast<SceneInfo*>(std::calloc(Chunk::capacity, sizeof(SceneInfo)));
    if (chunk.notes == nullptr) stop({"there is no memory for the ids of a heap's objects"});
  }
  return chunk.notes[&slot_of(handle) - chunk.slots];
}

inline SceneExtras* extras_of(Handle handle) noexcept {
  const SceneInfo* const note = find_scene_info(handle);
  return note != nullptr ? note->extras : nullptr;
}

inline SceneExtras& make_extras(Handle handle) {
  SceneInfo& note = scene_info_of(handle);
  if (note.extras == nullptr) note.extras = new SceneExtras;
  return *note.extras;
}

/// Replaces what an object keeps alive beside its own Refs.
inline void hold(Handle owner, std::vector<Handle> held) {
  // As for any change to an object, a running cycle first sees what was there.
  resolve_any(owner);
  SceneExtras& extras = make_extras(owner);
  chunk_of(owner).holders += (held.empty() ? 0U : 1U);
  chunk_of(owner).holders -= (extras.held.empty() ? 0U : 1U);
  extras.held = std::move(held);
}

/// Forgets an object that is being destroyed, and gives what is left to `dispose` of.
TAIN_DETAIL_INLINE SceneExtras* clear_scene_info(Handle handle) noexcept {
  SceneInfo* const note = find_scene_info(handle);
  if (note == nullptr) [[likely]]
    return nullptr;
  SceneExtras* const extras = std::exchange(*note, {}).extras;
  if (extras != nullptr && !extras->held.empty()) --chunk_of(handle).holders;
  return extras;
}

TAIN_DETAIL_NOINLINE inline void dispose(SceneExtras* extras) noexcept { delete extras; }

}  // namespace tain::detail
