// Finds what a record of an instance was in its prefab's file, before that was migrated.
#pragma once

#include <cstdint>
#include <optional>

#include <tain/detail/scene/patch.hpp>
#include <tain/detail/scene/prefab.hpp>

namespace tain::detail {

/// `digest` is that of a record in `member` that has the prefab's values. It gives nothing if the files have
/// no older form of it, or several that differ.
inline std::optional<Tree> former_record_in(Handle member, std::uint64_t digest) {
  const Handle root = is_present(member) && digest != 0 ? instance_of(member) : 0;
  if (root == 0) return std::nullopt;
  const Prefab& prefab = prefab_at(root);
  std::optional<Tree> found;
  for (auto [next, end] = prefab.former.equal_range(digest); next != end; ++next) {
    if (found) return std::nullopt;
    found = next->second;
  }
  if (!found) found = former_record_in(prefab.patterns()[scene_info_of(member).member], digest);
  const auto map = prefab.mapping(extras_of(root)->members);
  if (found) remap_links(*found, remap_by(map));
  return found;
}

/// Leaves one of each run of equal records, and two of a run in which they differ.
inline void drop_repeats(FormerRecords& records) {
  for (auto first = records.begin(); first != records.end();) {
    bool has_other = false;
    auto next = std::next(first);
    while (next != records.end() && next->first == first->first) {
      const bool stays = !has_other && !same_tree(next->second, first->second);
      has_other = has_other || stays;
      next = stays ? std::next(next) : records.erase(next);
    }
    first = next;
  }
}

}  // namespace tain::detail
