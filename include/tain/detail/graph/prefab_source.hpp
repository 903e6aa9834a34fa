// The base of tain::Prefabs, through which a load makes instances without linking the prefabs' code.
#pragma once

#include <string_view>

#include <tain/tain.hpp>

namespace tain::detail {

class GraphLoad;
class LoadedPrefab;
class Trail;
struct PrefabReading;
struct SceneDemand;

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

  /// The prefab whose file a load into this heap reads, or null for any other load.
  virtual PrefabReading* reading_into(const Heap* heap) noexcept = 0;
  /// Reads the prefab if need be, within the limits of the scene that needs it.
  virtual Result<const LoadedPrefab*> prepare(std::string_view name, SceneDemand& demand) = 0;
  /// Makes an instance without running its hooks.
  virtual Result<Handle> place(std::string_view name, Heap& heap) = 0;
  /// Gives the instance the overrides in `record`, once every object of the scene exists.
  virtual bool restore(Handle root, Tree& record, GraphLoad& graph, const Trail& trail) = 0;
};

}  // namespace tain::detail
