// What a scene asks for, which is counted before any of its instances is made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>

#include <tain/detail/graph/parts.hpp>
#include <tain/detail/value/budget.hpp>

namespace tain::detail {

/// How many instances there are of each prefab.
using InstanceCounts = std::map<std::string, std::size_t, std::less<>>;

struct SceneDemand {
  Budget& budget;
  InstanceCounts instances{};
  /// The objects of the instances inside prefabs that have been made for it so far.
  std::uint64_t nested = 0;
  /// Why prefabs could not be read for it, so that each is tried once, however many others hold it.
  std::map<std::string, Error, std::less<>> unreadable{};
  bool has_begun = false;
};

/// A prefab whose file is being loaded.
struct PrefabReading {
  std::string name;
  /// Of the scene or prefab that needs it.
  SceneDemand& outer;
  /// The load is to fail as soon as it has filled in what follows.
  bool only_counts = false;

  std::uint64_t bytes = 0;
  /// Those that the file lists, without its instances.
  std::size_t objects = 0;
  InstanceCounts instances{};
  /// The load failed at a limit, whatever error the store makes of that.
  bool is_past_limit = false;
  FormerRecords former{};
};

/// The files of a scene's prefabs are input too, each once.
class PrefabFiles {
 public:
  /// Gives the memory that reading those takes which are new.
  std::uint64_t add(const LoadedPrefab& prefab, Budget& budget) {
    std::uint64_t memory = 0;
    if (names_.contains(prefab.name)) return memory;
    for (const auto& [name, file] : prefab.files) {
      if (!names_.insert(name).second) continue;
      budget.add_input(file.bytes);
      memory += file.memory;
    }
    return memory;
  }

 private:
  std::set<std::string> names_;
};

}  // namespace tain::detail
