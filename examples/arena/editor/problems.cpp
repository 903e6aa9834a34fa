#include "problems.hpp"

#include <tain/scene.hpp>

namespace editor {

std::string Problem::place() const {
  return (object ? name_of(*object) : std::string()) + (path.empty() ? "" : ".") + path;
}

std::vector<Problem> find_problems(const Stage& stage) {
  std::vector<Problem> problems;
  const Object level = stage.level();
  for (const tain::Unresolved& one : tain::unresolved(level)) {
    const char* const kind = one.kind == tain::LoadChange::dangling         ? "dangling reference"
                             : one.kind == tain::LoadChange::missing_prefab ? "missing prefab"
                                                                            : "unplaced field";
    problems.push_back({kind, one.object ? one.object : level, one.path, one.reason});
  }
  for (const Object entity : stage.entities()) {
    if (tain::instance_root(entity) != entity) continue;
    const std::string detail =
        "it no longer fits the prefab \"" + std::string(tain::prefab_name(entity)) + "\"";
    for (const tain::Override& one : tain::overrides(entity).value_or(std::vector<tain::Override>())) {
      // Its object is null if the prefab has lost the whole of that.
      if (one.is_lost)
        problems.push_back({"lost override", one.object ? one.object : entity, one.edit.path, detail,
                            one.object && !one.edit.path.empty()});
    }
  }
  return problems;
}

}  // namespace editor
