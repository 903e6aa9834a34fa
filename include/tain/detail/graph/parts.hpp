// What saving and loading a graph share: assets, stand-ins, and the little that they know of prefabs.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/describe/list_macros.hpp>
#include <tain/detail/graph/ids.hpp>
#include <tain/detail/heap/heap.hpp>
#include <tain/detail/object/formats.hpp>
#include <tain/detail/value/tree_writer.hpp>

namespace tain {

/// Gives the asset of a name. A null Ref means that it is missing for now: references to it read null, are
/// reported, and are saved again under that name. An error fails the load.
struct AssetFinder : std::function<Result<Ref<Object>>(std::string_view name)> {
  using function::function;
};

/// Makes an object an asset: saving, cloning and prefabs stop at it, and refer to it by this name. An empty
/// name makes it an ordinary object again. A load names each asset that it finds.
inline void set_asset_name(Ref<const Object> object, std::string_view name) {
  if (object) detail::make_extras(raw(object)).asset = name;
}

/// Empty unless the object is an asset.
[[nodiscard]] inline std::string_view asset_name(Weak<const Object> object) noexcept {
  const detail::SceneExtras* const extras =
      detail::is_present(raw(object)) ? detail::extras_of(raw(object)) : nullptr;
  return extras != nullptr ? std::string_view(extras->asset) : std::string_view();
}

/// Reads and writes the files of prefabs, by their names. See `json::prefab_folder`.
struct PrefabStore {
  /// Loads the scene of this name into `root`, with exactly these options.
  std::function<Result<LoadReport>(std::string_view name, Ref<Object>& root, const LoadOptions& options)>
      load;
  /// Only `Prefabs::apply` needs it.
  std::function<Result<void>(std::string_view name, Ref<Object> root)> save;
};

namespace detail {

inline constexpr std::uint32_t scene_version = 1;
inline constexpr std::string_view prefab_key = "$prefab";
/// The levels that a scene's own lists and objects may add to `max_depth`.
inline constexpr std::size_t scene_levels = 6;

/// Stands in a heap for an object or asset that this build cannot make. Its slot is hidden.
struct StandIn final : Object {};
TAIN_DETAIL_LIST(TAIN_DETAIL_MEMBER_ITEM, (StandIn, Bases<Object>{}, named("tain::StandIn")))

inline Handle make_stand_in(Heap& heap) {
  const Handle handle = raw(heap.create<StandIn>());
  slot_of(handle).stamp |= stamp::hidden;
  return handle;
}

/// The whole of a managed object, hidden or not; or an empty view.
TAIN_DETAIL_INLINE View view_of(Handle handle) noexcept {
  Object* const object = resolve_any(handle);
  return object != nullptr ? View(tain_dynamic_type(*object), start_of(*object)) : View();
}

inline bool is_asset(Handle handle) noexcept {
  const SceneExtras* const extras = extras_of(handle);
  return extras != nullptr && !extras->asset.empty();
}

/// A reference as a file holds it: `{"$ref": "id"}`.
struct SavedLink {
  std::string_view key;  // empty for null
  std::string text;
};

inline void put_saved_link(Node& node, SavedLink link) {
  make_link(node, 0, false);
  if (link.key.empty()) return;
  node.kind = TreeKind::object;
  raw(node.items.emplace_back(std::move(link.text))).key = link.key;
}

class GraphSave;
class GraphLoad;

/// One version of a prefab, as it was loaded.
class LoadedPrefab {
 public:
  LoadedPrefab(const LoadedPrefab&) = delete;
  LoadedPrefab& operator=(const LoadedPrefab&) = delete;

  /// The saved form of the instance with this root, with live links.
  [[nodiscard]] virtual Result<Tree> describe(Handle root, const GraphSave& graph) const = 0;

  std::string name;
  /// Of its objects. The first is the root.
  std::vector<ObjectId> ids;
  IdIndex positions;

 protected:
  LoadedPrefab() = default;
  ~LoadedPrefab() = default;
};

/// What a load asks of tain::Prefabs.
class PrefabSource {
 public:
  PrefabSource(const PrefabSource&) = delete;
  PrefabSource& operator=(const PrefabSource&) = delete;

 protected:
  PrefabSource() = default;
  ~PrefabSource() = default;

 private:
  friend GraphLoad;

  /// Makes an instance without running its hooks. `notes` gets what loading the prefab reported.
  virtual Result<Handle> place(std::string_view name, Heap& heap, std::span<const LoadNote>& notes) = 0;
  /// Gives the instance the overrides in `record`, once every object of the scene exists.
  virtual bool restore(Handle root, Tree& record, GraphLoad& graph, const Trail& trail) = 0;
};

/// The root of the instance that a present object is a member of, or 0.
inline Handle instance_of(Handle handle) noexcept {
  const SceneInfo* const note = find_scene_info(handle);
  return note != nullptr && note->instance != 0 && is_present(note->instance) ? note->instance : 0;
}

/// A number for an object that is the same after each load, as its handle is not. 0 for one that is gone.
inline ObjectId lasting_id(Handle handle) {
  if (!is_present(handle)) return 0;
  if (is_asset(handle)) return mixed_id(hash_text(extras_of(handle)->asset.c_str()), 0);
  const Handle root = instance_of(handle);
  if (root == 0 || root == handle) return id_of(handle);
  return mixed_id(id_of(root), extras_of(root)->prefab->ids[scene_info_of(handle).member]);
}

}  // namespace detail
}  // namespace tain
