// Refuses an unpack that would drop what an instance keeps for a missing prefab or for another build.
#pragma once

#include <string>
#include <vector>

#include <tain/detail/scene/instance_link.hpp>

namespace tain::detail {

/// Whether a lost override names a property, or adds a type, that this build may lack.
inline bool is_for_another_build(View object, const Edit& edit) {
  if (edit.kind == EditKind::insert && edit.after.find(type_key) != nullptr) return true;
  const std::vector<PathStep> steps = split_path(edit.path, Trail("")).value_or(std::vector<PathStep>());
  const std::vector<const Type*> passed = PathFinder(object).types_along(steps, edit.kind);
  if (passed.empty() || passed.size() > steps.size() || shape(*passed.back()) != Shape::record) return false;
  return passed.back()->find_property(steps[passed.size() - 1].text) == nullptr;
}

/// An ordinary object has no place for a lost override. One whose target the prefab has dropped can never
/// take effect again, but any other is somebody's work that only this session cannot see.
inline Result<void> check_unpack(Handle root) {
  const SceneExtras& instance = *extras_of(root);
  const Prefab& prefab = prefab_at(root);
  for (const Tree& stored : instance.lost) {
    Result<MemberEdit> change = parse_override(stored);
    if (!change) return failure(change);
    const auto refuse = [&](Pieces why) {
      return failure(ErrorCode::unsupported,
                     {"unpacking this instance of ", excerpt(prefab.name), " would lose its override of ",
                      excerpt(change->edit.path), ", ", join(why)});
    };
    const std::size_t position = prefab.positions.find(change->member);
    const Handle member = position != nowhere ? instance.members[position] : 0;
    // A nested instance takes over those of its objects.
    if (position != nowhere && (!is_present(member) || instance_of(prefab.patterns()[position]) != 0))
      continue;
    if (!prefab.missing.empty() && (position == nowhere || damage_kind(member) == Damage::Kind::prefab))
      return refuse({"which waits for the prefab ", excerpt(prefab.missing.begin()->first),
                     "; restore that and reload it, or revert the instance"});
    if (position == nowhere || is_dangling(member)) continue;
    if (is_hidden(member) || is_kept_value(*change) || is_for_another_build(view_of(member), change->edit))
      return refuse(
          {"which has a type or field that this build lacks; unpack it in a build that has them, or "
           "revert the override"});
  }
  return {};
}

}  // namespace tain::detail
