// Prefabs, patches and copies of whole graphs. Saving and loading a graph needs only a format's header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <tain/assets.hpp>
#include <tain/heap.hpp>

#include <tain/detail/graph/prefab_source.hpp>

namespace tain {

/// What an Edit does.
enum class EditKind : std::uint8_t {
  set,     ///< replaces the value at the path
  insert,  ///< adds the list element or map entry that the last step of the path names
  erase,   ///< removes it
};

namespace detail {

/// What finds the list elements on an edit's path: before it is made, and before its inverse is.
struct EditAnchors {
  std::string before;
  std::string after;
  /// For an override that inserts into a list: how many elements of the prefab's were equal to the new one.
  std::size_t had = 0;
};

}  // namespace detail

/// One change. Its path refers to the object as the edits before it have left it.
struct Edit {
  /// What is done, and where, as in `items[2].count`.
  EditKind kind = EditKind::set;
  std::string path;
  /// Null in an insert.
  Tree before;
  /// Null in an erase.
  Tree after;
  detail::EditAnchors anchors_{};  // NOLINT(readability-identifier-naming): private, in an aggregate
};

namespace detail {

class PrefabCache;
struct PrefabAccess;

/// A record as it was under an older version, as far as that is known.
struct FormerRecord {
  Tree known;
  /// The properties that it had beside those.
  std::vector<std::string> unknown;
};

/// What a later build needs in order to migrate a patch.
struct PatchOrigin {
  /// False for a patch that is applied only by the build that made it.
  bool is_noted = false;
  /// The records that its edits go through, sorted by their paths.
  std::vector<std::pair<std::string, FormerRecord>> records;
  /// The versions of classes by their names, for any record that is not among those.
  std::vector<std::pair<std::string, std::uint32_t>> versions;
};

struct PatchData {
  std::vector<Edit> edits;
  /// The dynamic types that the trees name. With a registry they are not looked at.
  std::vector<WeakType> types;
  PatchOrigin origin;
};

/// `clone_graph`. A copy that is only to be compared with its original runs no `after_clone` hook.
Result<std::vector<Ref<Object>>> clone_listed(Heap& heap, std::span<const Ref<Object>> objects,
                                              bool runs_after_clone);
Result<Handle> clone_reached(Heap& heap, Handle root, const Contexts& context);

}  // namespace detail

/// What `diff` gives and `apply` takes. It holds paths and trees, so it outlives a change of layout. A `Ref`
/// in it keeps nothing alive.
class Patch {
 public:
  /// In the order in which they apply.
  [[nodiscard]] std::span<const Edit> edits() const noexcept { return data_.edits; }
  /// Whether it changes nothing.
  [[nodiscard]] bool empty() const noexcept { return data_.edits.empty(); }

 private:
  friend detail::PatchData& raw(Patch& patch) noexcept { return patch.data_; }
  friend const detail::PatchData& raw(const Patch& patch) noexcept { return patch.data_; }

  detail::PatchData data_;
};

/// The edits that turn `from` into `to`, which must be of the same type. It looks at every property, saved or
/// not, and does not follow a `Ref`.
[[nodiscard]] Result<Patch> diff(View from, View to, const Contexts& context = {});

/// Makes every edit of the patch, or fails and changes nothing. Setters and `on_change` hooks run, but a
/// property need not be editable and no value is held to its bounds. Without a registry, a polymorphic member
/// can get only the types that `diff` met; once their module has been reloaded, that is an error. Edits of a
/// class that has another version since go through its migrations.
[[nodiscard]] Result<LoadReport> apply(View object, const Patch& patch, const Registry* registry = nullptr,
                                       const Contexts& context = {});

/// The patch that undoes `patch`.
[[nodiscard]] Patch invert(Patch patch);

/// Copies every property of these objects into `heap`, and gives the copies in the same order. A reference to
/// one of them leads to its copy, and any other stays as it is. `after_load` and then `after_clone` hooks run
/// once all are linked. After an error no copy is left.
[[nodiscard]] Result<std::vector<Ref<Object>>> clone_graph(Heap& heap, std::span<const Ref<Object>> objects,
                                                           const Contexts& context = {});

/// The same for `root` and all that it leads to through `Ref` properties, short of assets.
template <class T>
[[nodiscard]] Result<Ref<std::remove_const_t<T>>> clone_graph(Heap& heap, Ref<T> root,
                                                              const Contexts& context = {}) {
  Result<detail::Handle> copy = detail::clone_reached(heap, raw(root), context);
  if (!copy) return detail::failure(copy);
  return Ref<std::remove_const_t<T>>(detail::FromHandle{}, *copy);
}

/// The same for the object of a Root.
template <class T>
[[nodiscard]] auto clone_graph(Heap& heap, const Root<T>& root, const Contexts& context = {}) {
  return clone_graph(heap, root.ref(), context);
}

/// A prefab is a scene whose root is a Ref: save an object under the prefab's name to make one. An instance
/// that is saved as part of it is nested, and one that is its root makes it a derived prefab.
///
/// Each is loaded when it is first needed. Instances may outlive this object, which cannot be copied or
/// moved.
class Prefabs final : public detail::PrefabSource {
 public:
  /// The heap, the registry, the finder and the contexts must outlive every call. The contexts serve the
  /// store's loads and saves too, and `overrides`, `mark_override` and `unpack` on its instances.
  Prefabs(Heap& heap, const Registry& registry, PrefabStore store, const AssetFinder* assets = nullptr,
          const Contexts& context = {});
  ~Prefabs();

  /// Loads the prefab unless it is loaded, and gives what loading it reported.
  [[nodiscard]] Result<LoadReport> load(std::string_view name);

  /// New objects with the prefab's saved properties, whose `after_load` hooks have run. It fails, and makes
  /// nothing, if the root is not a `T`.
  template <class T = Object>
  [[nodiscard]] Result<Ref<T>> instantiate(std::string_view name) {
    Result<detail::Handle> root = make_instance(name, type_of<T>());
    if (!root) return detail::failure(root);
    return Ref<T>(detail::FromHandle{}, *root);
  }

  /// Reads a prefab again, with those that are made of it; with no name, all of them. The instances in the
  /// heap follow in all but their overrides, and stay the same objects. After an error nothing has changed.
  [[nodiscard]] Result<LoadReport> reload(std::string_view name = {});

  /// Drops the overrides of an instance's object at or inside `path`, and gives it the prefab's values there.
  /// The root with no path stands for the whole instance. An object that was removed comes back as a new one.
  /// A `per_instance` property is left alone, unless the path leads to it or into it.
  Result<void> revert(Ref<Object> object, std::string_view path = {});

  /// Moves the same overrides into the prefab's file, with the objects that they add, and then reloads it.
  /// A file that has changed is reloaded first, also if the apply then fails. Lost overrides stay where they
  /// are. It is refused if one leads to an object of the scene's.
  [[nodiscard]] Result<LoadReport> apply(Ref<Object> object, std::string_view path = {});

 private:
  friend detail::PrefabAccess;

  Result<detail::Handle> make_instance(std::string_view name, const Type& wanted);
  detail::PrefabReading* reading_into(const Heap* heap) noexcept override;
  Result<const detail::LoadedPrefab*> prepare(std::string_view name, detail::SceneDemand& demand) override;
  Result<detail::Handle> place(std::string_view name, Heap& heap) override;
  bool restore(detail::Handle root, Tree& record, detail::GraphLoad& graph,
               const detail::Trail& trail) override;

  Heap& heap_;
  detail::PrefabCache* cache_;
};

/// One way in which an instance differs from its prefab.
struct Override {
  /// The object of the instance that it changes. It is null if the prefab no longer has that object, and in
  /// an erase with an empty path, which says that the instance has destroyed one.
  Ref<Object> object;
  /// `before` is the prefab's value.
  Edit edit;
  /// Its target is gone. It has no effect, but it is saved until it is reverted.
  bool is_lost = false;
};

/// The root of the instance that the object belongs to, or null.
[[nodiscard]] Ref<Object> instance_root(Ref<const Object> object) noexcept;

/// The name of the prefab whose instance the object belongs to, or empty.
[[nodiscard]] std::string_view prefab_name(Ref<const Object> object) noexcept;

/// Every override of the instance that the object belongs to: each saved value that differs from the
/// prefab's, however it came to, and each that was marked or loaded as an override.
[[nodiscard]] Result<std::vector<Override>> overrides(Ref<const Object> object, const Contexts& context = {});

/// Makes the saved value at `path` an override even while it equals the prefab's, so that it stays as it is
/// when the prefab changes.
Result<void> mark_override(Ref<Object> object, std::string_view path, const Contexts& context = {});

/// Makes ordinary objects of the instance that the object belongs to, and drops their lost overrides. Those
/// nested in it become instances of their own, and an instance of a derived prefab becomes one of its base.
/// It fails if an override waits for a missing prefab, or has a type or field that this build lacks.
Result<void> unpack(Ref<Object> object, const Contexts& context = {});

/// A reference in a scene that reads null because its load could not resolve it; to be rid of it, give it
/// another value or erase it. Or a field of another build whose element cannot be told.
struct Unresolved {
  /// `dangling`, `missing_prefab` or `unplaced`.
  LoadChange kind = LoadChange::dangling;
  /// The object that holds it. Null if the root value does.
  Ref<Object> object;
  /// Of the reference, as in `children[2]`, or of the field's list. Empty if it lies in something that is
  /// only kept for the object.
  std::string path;
  /// The id, the prefab's name or the field's.
  std::string name;
  std::string reason;
};

/// All that is unresolved in what a save of `root` would write, nearest to the root first. It looks at every
/// object of that scene.
[[nodiscard]] std::vector<Unresolved> unresolved(View root, const Contexts& context = {});

/// Drops the fields of an object that `unresolved` lists as `unplaced`. Those in the overrides of an instance
/// are a lost override, which `Prefabs::revert` drops.
Result<void> discard_unplaced(Ref<Object> object, const Contexts& context = {});

}  // namespace tain

#ifndef TAIN_COMPILED
#include <tain/detail/scene/clone_graph.ipp>
#include <tain/detail/scene/fingerprint.ipp>
#include <tain/detail/scene/overrides.ipp>
#include <tain/detail/scene/patch.ipp>
#include <tain/detail/scene/patch_containers.ipp>
#include <tain/detail/scene/patch_diff.ipp>
#include <tain/detail/scene/patch_paths.ipp>
#include <tain/detail/scene/prefab.ipp>
#include <tain/detail/scene/prefab_cache.ipp>
#include <tain/detail/scene/prefabs.ipp>
#include <tain/detail/scene/references.ipp>
#include <tain/detail/scene/unresolved.ipp>
#endif
