// An edit may set a part of a versioned record, so it notes the versions of the records on its path.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/graph/ids.hpp>
#include <tain/detail/scene/patch_apply.hpp>
#include <tain/detail/scene/patch_paths.hpp>
#include <tain/detail/scene/path_finder.hpp>

namespace tain::detail {

struct MemberEdit {
  /// The member's id in the prefab; 0 for the root.
  ObjectId member = 0;
  Edit edit;
  /// Of the records that the path goes through, as in `{"purse.$version": 1}`. Null if none has one.
  Tree versions{};
  bool is_lost = false;
  /// False for one that is an override only for as long as it differs from the prefab.
  bool is_marked = true;
  /// A digest of what the instance's overrides make of the first list on the path; see ListResults.
  std::string gives{};
};

/// The most keys in the versions of an override, and in a record that is put together from overrides. No
/// class comes near it, and a tree finds a key by looking at each.
inline constexpr std::size_t most_override_keys = 1000;

struct RefusedEdit {
  MemberEdit change;
  Error error;
};

/// What stands before `$version` in the keys for the record at this path.
inline std::string version_prefix(std::string_view path) { return join({path, path.empty() ? "" : "."}); }

inline void put_versions(Tree& versions, const Type& record, std::string_view path) {
  auto put = [&](const Type& part, const std::string& key) {
    versions.set(version_prefix(path) + key, part.version());
    return true;
  };
  for_each_version(record, put);
}

/// Gives `record` the versions that are noted for this path, under the keys that a save has.
inline void put_heading(Tree& record, const Tree& versions, std::string_view path) {
  const std::string prefix = version_prefix(path);
  for (const Tree& item : versions.items()) {
    if (item.key().starts_with(prefix) && item.key().substr(prefix.size()).starts_with(version_key))
      record.set(item.key().substr(prefix.size()), item);
  }
}

/// The version of a base that this build does not know is for the build that does.
inline bool is_unknown_version(const Type& record, std::string_view key) noexcept {
  return key.starts_with(version_key) && class_of_version(record, key) == nullptr;
}

inline void erase_unknown_versions(Tree& tree, const Type& record) {
  std::vector<Tree> rest;
  for (Tree& item : tree.items()) {
    if (!is_unknown_version(record, item.key())) rest.push_back(std::move(item));
  }
  raw(tree).items = std::move(rest);
}

inline Tree versions_of(std::span<const PathStep> steps, std::span<const Type* const> passed) {
  Tree versions;
  for (std::size_t i = 0; i < passed.size(); ++i) {
    if (shape(*passed[i]) == Shape::record && has_trait(*passed[i], trait::versioned))
      put_versions(versions, *passed[i], path_of(steps.first(i)));
  }
  return versions;
}

inline Tree versions_along(PathFinder& object, const Edit& edit) {
  if (!has_trait(object.type(), trait::versioned) && edit.path.find_first_of(".[") == std::string::npos)
    return {};
  const Result<std::vector<PathStep>> steps = split_path(edit.path, Trail(""));
  return steps ? versions_of(*steps, object.types_along(*steps, edit.kind)) : Tree();
}

/// How many steps lead to the outermost record that has another version than was noted, or `nowhere`.
inline std::size_t first_outdated(const Tree& versions, std::span<const PathStep> steps,
                                  std::span<const Type* const> passed) {
  for (std::size_t i = 0; i < passed.size(); ++i) {
    if (shape(*passed[i]) != Shape::record) continue;
    if (versions.items().empty() && !has_trait(*passed[i], trait::versioned)) continue;
    Tree then = Tree::object();
    Tree now = Tree::object();
    put_heading(then, versions, path_of(steps.first(i)));
    erase_unknown_versions(then, *passed[i]);
    put_versions(now, *passed[i], {});
    if (!same_tree(then, now)) return i;
  }
  return nowhere;
}

}  // namespace tain::detail
