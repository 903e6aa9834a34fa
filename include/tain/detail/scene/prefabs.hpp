// A game's prefabs: making instances, and keeping them in step with the files.
#pragma once

#include <span>
#include <string_view>
#include <utility>

#include <tain/detail/scene/prefab_library.hpp>

namespace tain {
namespace detail {
struct PrefabAccess;
}  // namespace detail

/// A prefab is a scene whose root is a Ref: save an object under the prefab's name to make one. An instance
/// that is saved as part of it is nested, and one that is its root makes it a derived prefab.
///
/// Each is loaded when it is first needed. Instances may outlive this object.
class Prefabs final : public detail::PrefabSource {
 public:
  /// The heap, the registry and the finder must outlive every call.
  Prefabs(Heap& heap, const Registry& registry, PrefabStore store, const AssetFinder* assets = nullptr)
      : library_(heap, registry, std::move(store), assets) {}

  /// Loads the prefab unless it is loaded, and gives what loading it reported.
  [[nodiscard]] Result<LoadReport> load(std::string_view name) {
    Result<const detail::PrefabCache::Shared*> prefab = library_.cache().find(name);
    return prefab ? Result<LoadReport>((**prefab)->report) : detail::failure(prefab);
  }

  /// New objects with the prefab's saved properties, whose `after_load` hooks have run. It fails, and makes
  /// nothing, if the root is not a `T`.
  template <class T = Object>
  [[nodiscard]] Result<Ref<T>> instantiate(std::string_view name) {
    Result<detail::Handle> root = library_.make_instance(name, type_of<T>());
    if (!root) return detail::failure(root);
    return Ref<T>(detail::FromHandle{}, *root);
  }

  /// Reads a prefab again, with those that are made of it; with no name, all of them. The instances in the
  /// heap follow in all but their overrides, and stay the same objects. After an error nothing has changed.
  [[nodiscard]] Result<LoadReport> reload(std::string_view name = {}) { return library_.reload(name); }

  /// Drops the overrides of an instance's object at or inside `path`, and gives it the prefab's values there.
  /// The root with no path stands for the whole instance. An object that was removed comes back as a new one.
  Result<void> revert(Ref<Object> object, std::string_view path = {}) {
    return library_.revert(object, path);
  }

  /// Moves the same overrides into the prefab's file, with the objects that they add, and then reloads it.
  /// Lost overrides stay where they are. It is refused if one leads to an object of the scene's.
  [[nodiscard]] Result<LoadReport> apply(Ref<Object> object, std::string_view path = {}) {
    return library_.apply(object, path);
  }

 private:
  friend detail::PrefabAccess;

  Result<detail::Handle> place(std::string_view name, Heap& heap, std::span<const LoadNote>& notes) override {
    return library_.cache().place(name, heap, notes);
  }

  bool restore(detail::Handle root, Tree& record, detail::GraphLoad& graph,
               const detail::Trail& trail) override {
    return library_.cache().restore(root, record, graph, trail);
  }

  detail::PrefabLibrary library_;
};

namespace detail {

struct PrefabAccess {
  static PrefabCache& cache(Prefabs& prefabs) noexcept { return prefabs.library_.cache(); }
};

}  // namespace detail
}  // namespace tain
