// What saving and loading a graph share: assets, stand-ins, and the little that they know of prefabs.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <tain/assets.hpp>
#include <tain/detail/describe/list_macros.hpp>
#include <tain/detail/graph/ids.hpp>
#include <tain/detail/graph/prefab_source.hpp>
#include <tain/detail/heap/heap.hpp>
#include <tain/detail/object/formats.hpp>
#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

inline constexpr std::uint32_t scene_version = 1;
inline constexpr std::string_view prefab_key = "$prefab";
/// The levels that a scene's own lists and objects may add to `max_depth`.
inline constexpr std::size_t scene_levels = 6;

/// Stands in a heap for an object or asset that this build cannot make. Its slot is hidden.
struct StandIn final : Object {};
TAIN_DETAIL_LIST(TAIN_DETAIL_MEMBER_ITEM, (StandIn, Bases<Object>{}, named("tain::StandIn")))

Handle make_stand_in(Heap& heap);

/// The whole of a managed object, hidden or not; or an empty view.
TAIN_DETAIL_INLINE View view_of(Handle handle) noexcept {
  Object* const object = resolve_any(handle);
  return object != nullptr ? View(tain_dynamic_type(*object), start_of(*object)) : View();
}

inline bool is_asset(Handle handle) noexcept {
  const SceneExtras* const extras = extras_of(handle);
  return extras != nullptr && !extras->asset.empty();
}

/// For a present handle.
inline Damage::Kind damage_kind(Handle handle) noexcept {
  const SceneExtras* const extras = is_hidden(handle) ? extras_of(handle) : nullptr;
  return extras != nullptr ? extras->damage.kind : Damage::Kind::none;
}

/// Whether a present handle is a stand-in that no file lists among its objects.
inline bool is_dangling(Handle handle) noexcept { return damage_kind(handle) > Damage::Kind::prefab; }

/// Whether a Weak to a present handle is saved even if no Ref is, since the file gets only a name.
inline bool stands_for_name(Handle handle) noexcept {
  return is_hidden(handle) && (is_asset(handle) || is_dangling(handle));
}

/// Whether a Ref or Weak of this type can hold a live object.
inline bool can_refer_to(const Type& reference, Handle object) noexcept {
  return offset_of_base(view_of(object).type(), ops<ReferenceOps>(reference).target) != not_a_base;
}

/// A reference as a file holds it: `{"$ref": "id"}`.
struct SavedLink {
  std::string_view key;  // empty for null
  std::string text;
};

void put_saved_link(Node& node, SavedLink link);

class GraphSave;
class GraphLoad;

/// One version of a prefab, as it was loaded.
class LoadedPrefab {
 public:
  LoadedPrefab(const LoadedPrefab&) = delete;
  LoadedPrefab& operator=(const LoadedPrefab&) = delete;

  /// The saved form of the instance with this root, with live links.
  [[nodiscard]] virtual Result<Tree> describe(Handle root, const GraphSave& graph) const = 0;

  /// The anchors by which a file finds the elements on this path again, after the prefab has changed.
  [[nodiscard]] virtual std::string anchors_for(View member, std::string_view path) const = 0;
  /// The path with the present index of each element.
  [[nodiscard]] virtual Result<std::string> follow_anchors(View member, const LinkPlace& place) const = 0;

  std::string name;
  /// Of its objects. The first is the root.
  std::vector<ObjectId> ids;
  IdIndex positions;
  /// What loading its file reported.
  LoadReport report;

  struct File {
    std::uint64_t bytes = 0;
    /// What it takes once it is loaded.
    std::uint64_t memory = 0;
  };
  /// Its own, and those of the prefabs that it is made of, by their names.
  std::map<std::string, File, std::less<>> files;
  /// The prefabs inside it, at any depth, that could not be read, and why.
  std::map<std::string, Error, std::less<>> missing;
  std::uint64_t instance_memory = 0;
  /// Those of its own file.
  FormerRecords former;

 protected:
  LoadedPrefab() = default;
  ~LoadedPrefab() = default;
};

/// The root of the instance that a present object is a member of, or 0.
inline Handle instance_of(Handle handle) noexcept {
  const SceneInfo* const info = find_scene_info(handle);
  return info != nullptr && info->instance != 0 && is_present(info->instance) ? info->instance : 0;
}

/// A number for an object that is the same after each load, as its handle is not. 0 for one that is gone.
ObjectId lasting_id(Handle handle);

/// The place of one object in messages: `scene.objects[id]`.
class ObjectTrail {
 public:
  explicit ObjectTrail(ObjectId id) noexcept : id_(id) {}
  ObjectTrail(const ObjectTrail&) = delete;
  ObjectTrail& operator=(const ObjectTrail&) = delete;
  ~ObjectTrail() = default;

  operator const Trail&() const noexcept { return object_; }  // NOLINT(google-explicit-constructor)

 private:
  IdText id_;
  Trail root_{"scene"};
  Trail objects_ = root_.field("objects");
  Trail object_ = objects_.key(id_.view());
};

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/graph/parts.ipp>
#endif
