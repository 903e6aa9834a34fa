// Loads each prefab once, and notices one that contains itself.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <tain/scene.hpp>

#include <tain/detail/graph/demand.hpp>
#include <tain/detail/scene/prefab.hpp>

namespace tain::detail {

class PrefabObserver;

/// The state of a tain::Prefabs.
class PrefabCache final : public PrefabSource {
 public:
  using Shared = std::shared_ptr<const Prefab>;
  using Loaded = std::map<std::string, Shared, std::less<>>;

  /// Prefabs inside prefabs are loaded by recursion.
  static constexpr std::size_t deepest = 32;

  PrefabCache(const Registry& registry, PrefabStore store, const AssetFinder* assets,
              const Contexts& context);

  [[nodiscard]] const Registry& registry() const noexcept { return registry_; }
  [[nodiscard]] const PrefabStore& store() const noexcept { return store_; }
  [[nodiscard]] const Contexts& context() const noexcept { return context_; }
  [[nodiscard]] Heap& dormant() const noexcept { return *dormant_; }
  [[nodiscard]] Loaded& loaded() noexcept { return loaded_; }
  /// Expires with it.
  [[nodiscard]] std::weak_ptr<PrefabCache> pointer() const noexcept { return life_; }

  /// The histories that have watched an instance. Each adds and removes itself.
  std::vector<PrefabObserver*> observers;

  /// Whether another cache, which is still there, loaded it.
  [[nodiscard]] bool is_anothers(const Prefab& prefab) const noexcept {
    const std::shared_ptr<PrefabCache> owner = prefab.owner.lock();
    return owner != nullptr && owner != life_;
  }

  /// Not null. Without a demand, the prefab is read as for a scene of one instance, with the usual limits.
  Result<const Shared*> find(std::string_view name, SceneDemand* demand = nullptr) {
    auto known = loaded_.find(name);
    if (known == loaded_.end()) [[unlikely]] {
      Result<std::shared_ptr<Prefab>> prefab = demand != nullptr ? read(name, *demand) : read(name);
      if (!prefab) return failure(prefab);
      if (auto cleared = clear_dead_ends(**prefab); !cleared) return failure(cleared);
      known = loaded_.emplace(name, std::move(*prefab)).first;
    }
    return &known->second;
  }

  /// A new version, from the file as it is now.
  Result<std::shared_ptr<Prefab>> read(std::string_view name);

  /// Has the store load a prefab's file into the dormant heap.
  Result<LoadReport> load_file(PrefabReading& file, Ref<Object>& root);

  /// Has the store write a prefab's file.
  Result<void> save_file(std::string_view name, Handle root) const { return save_(*this, name, root); }

  /// Destroys the objects in the dormant heap that are no prefab's patterns. It is never collected, since its
  /// objects refer to assets in another.
  void sweep();

  /// Every version that is still in use, by an instance or from here.
  [[nodiscard]] std::vector<std::shared_ptr<Prefab>> versions() {
    std::erase_if(versions_, [](const std::weak_ptr<Prefab>& version) { return version.expired(); });
    return {versions_.begin(), versions_.end()};
  }

  PrefabReading* reading_into(const Heap* heap) noexcept override {
    return heap == dormant_.get() && !reading_.empty() ? reading_.back() : nullptr;
  }

  Result<const LoadedPrefab*> prepare(std::string_view name, SceneDemand& demand) override;

  Result<Handle> place(std::string_view name, Heap& heap) override;

  bool restore(Handle root, Tree& tree, GraphLoad& graph, const Trail& trail) override;

 private:
  /// Instances inside prefabs get this many objects before the rest are counted, which reads files twice.
  static constexpr std::uint64_t uncounted_objects = 10'000;

  Result<std::shared_ptr<Prefab>> read(std::string_view name, SceneDemand& demand);

  /// Nulls the references to members that the file has removed. An instance would otherwise get handles into
  /// the dormant heap, which it may outlive.
  Result<void> clear_dead_ends(Prefab& prefab) const;

  Result<std::shared_ptr<Prefab>> make(const PrefabReading& file, Handle root, LoadReport report);

  /// A prefab's code then lies in the library that made this cache, and not in one that may be unloaded
  /// first.
  std::shared_ptr<Prefab> (*allocate_)(std::shared_ptr<Heap>);
  /// It lies there too, so that the store's code finds the scope that this opens.
  Result<void> (*save_)(const PrefabCache& cache, std::string_view name, Handle root);
  const Registry& registry_;
  PrefabStore store_;
  const AssetFinder* assets_;
  Contexts context_;
  std::shared_ptr<Heap> dormant_ = std::make_shared<Heap>();
  Loaded loaded_;
  std::vector<std::weak_ptr<Prefab>> versions_;
  std::vector<PrefabReading*> reading_;
  HandleMap owned_;
  /// How many objects the dormant heap has if the present read has left no strays.
  std::size_t accounted_for_ = 0;
  /// It owns nothing but the count.
  std::shared_ptr<PrefabCache> life_{std::make_shared<char>(), this};
};

struct PrefabAccess {
  static PrefabCache& cache(Prefabs& prefabs) noexcept { return *prefabs.cache_; }
};

}  // namespace tain::detail
