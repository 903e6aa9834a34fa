// What is wrong with a stage, though it opens and saves.
#pragma once

#include <string>
#include <vector>

#include "stage.hpp"

namespace editor {

struct Problem {
  /// As in "lost override".
  std::string kind;
  /// Where it is: the level or an entity, and a path in that.
  Object object;
  std::string path;
  std::string detail;
  /// Whether reverting the path drops it.
  bool can_revert = false;

  /// As in `goblin2.loot[key]`.
  [[nodiscard]] std::string place() const;
};

/// The lost overrides, dangling references, missing prefabs and unplaced fields. It visits every object.
std::vector<Problem> find_problems(const Stage& stage);

}  // namespace editor
