// The base of tain::Prefabs, through which a load makes instances without linking the prefabs' code.
#pragma once

#include <span>
#include <string_view>

#include <tain/tain.hpp>

namespace tain::detail {

class GraphLoad;
class Trail;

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

}  // namespace tain::detail
