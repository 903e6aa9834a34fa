// Undoes the setting of a property that a reload has since removed, in what is kept of it.
#pragma once

#include <span>
#include <string_view>

#include <tain/detail/scene/instance_record.hpp>

namespace tain::detail {

/// The foreign value, or the part of one, at a path of properties; or null.
inline Tree* kept_value_at(Tree& kept, std::string_view path) {
  Tree* at = &kept;
  bool is_foreign = false;
  while (at != nullptr && !path.empty()) {
    at = at->find(ElementAnchor::take_until(path, '.'));
    is_foreign = is_foreign || (at != nullptr && raw(*at).foreign);
  }
  return is_foreign ? at : nullptr;
}

inline bool sets_removed_property(Handle object, const Edit& edit) {
  return edit.kind == EditKind::set && !edit.path.contains('[') && is_alive(object) &&
         !with_value_at(view_of(object), edit.path, [](View /*unused*/) { return Result<void>(); });
}

/// For the edits of a step that has just been played, whose `before` is what it has set.
inline void restore_kept(Handle object, std::span<const Edit> edits) {
  if (!is_alive(object)) return;
  SceneExtras* const own = extras_of(object);
  const Handle root = instance_of(object);
  if ((own == nullptr || !raw(own->kept).holds_foreign) && (root == 0 || extras_of(root)->lost.empty()))
    return;
  for (const Edit& edit : edits) {
    if (!sets_removed_property(object, edit)) continue;
    if (Tree* const value = own != nullptr ? kept_value_at(own->kept, edit.path) : nullptr) {
      const bool is_foreign = raw(*value).foreign;
      raw(*value = edit.before).foreign = is_foreign;
      hold_kept(object);
    }
    for (std::size_t i = 0; root != 0 && i < extras_of(root)->lost.size(); ++i) {
      Tree& lost = extras_of(root)->lost[i];
      const Result<MemberEdit> change = parse_override(lost);
      if (!change || change->edit.kind != EditKind::set || change->edit.path != edit.path ||
          change->member != prefab_at(root).ids[scene_info_of(object).member])
        continue;
      lost.set("value", edit.before);
      hold_kept(root);
    }
  }
}

}  // namespace tain::detail
