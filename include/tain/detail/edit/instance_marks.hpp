// What undo must restore of a prefab's instance beside the properties of its objects.
#pragma once

#include <string>
#include <vector>

#include <tain/detail/edit/holds.hpp>

namespace tain::detail {

/// The instance whose root this is, suspended or not; or null.
inline SceneExtras* instance_at(Handle root) noexcept {
  SceneExtras* const extras = is_allocated(root) ? extras_of(root) : nullptr;
  return extras != nullptr && extras->prefab != nullptr ? extras : nullptr;
}

/// Calls `visit(handle)` for a present object and, if it is the root of an instance, for its other members.
template <class Visit>
void for_each_in_unit(Handle object, const Visit& visit) {
  const SceneExtras* const instance = instance_at(object);
  const std::vector<Handle> members = instance != nullptr ? instance->members : std::vector<Handle>{object};
  for (const Handle member : members) {
    if (member == object || (is_present(member) && !is_asset(member))) visit(member);
  }
}

/// Puts right the membership of an object that was away while its instance may have changed.
inline void rejoin_instance(Handle object) {
  SceneInfo* const note = is_allocated(object) ? find_scene_info(object) : nullptr;
  if (note == nullptr || note->instance == 0 || note->instance == object) return;
  const Handle root = std::exchange(note->instance, 0);
  SceneExtras* const instance = instance_at(root);
  if (instance == nullptr) return;
  std::vector<Handle>& members = instance->members;
  if (note->member >= members.size() || members[note->member] != object)
    note->member = static_cast<std::size_t>(std::ranges::find(members, object) - members.begin());
  if (note->member == members.size()) return;
  const bool fits =
      same_type(allocated_view(object).type(), view_of(prefab_at(root).patterns()[note->member]).type());
  fits ? void(note->instance = root) : void(members[note->member] = 0);
}

/// Members go by their ids, which a new version of the prefab keeps.
class InstanceMarks {
 public:
  explicit InstanceMarks(const SceneExtras& instance)
      : lost_(instance.lost), lost_removals_(instance.lost_removals) {
    const std::vector<ObjectId>& ids = instance.prefab->ids;
    for (const auto& [member, path] : instance.pins) pins_.emplace_back(ids[member], path);
    sort_unique(pins_);
    for (std::size_t i = 0; i < ids.size(); ++i) members_.emplace_back(ids[i], instance.members[i]);
    for (const Tree& tree : lost_) for_each_link(tree, [&](const Node& link) { targets_.add(link.handle); });
  }

  /// Forgets the members that are still the same objects, and calls `made(handle)` for each object that has
  /// taken another's place. Gives whether anything differs.
  template <class Made>
  bool narrow(const SceneExtras& instance, const Made& made) {
    std::erase_if(members_, [&](const std::pair<ObjectId, Handle>& member) {
      const std::size_t position = instance.prefab->positions.find(member.first);
      if (position == nowhere || instance.members[position] == member.second) return true;
      made(instance.members[position]);
      return false;
    });
    members_.shrink_to_fit();
    const InstanceMarks now(instance);
    return !members_.empty() || pins_ != now.pins_ || lost_removals_ != now.lost_removals_ ||
           !std::ranges::equal(lost_, now.lost_, &same_tree);
  }

  /// Gives the instance these marks, and takes those that it had.
  void exchange(Handle root) {
    SceneExtras* const instance = is_present(root) ? instance_at(root) : nullptr;
    if (instance == nullptr) return;
    InstanceMarks had(*instance);
    const IdIndex& positions = instance->prefab->positions;
    instance->pins.clear();
    for (auto& [id, path] : pins_) {
      const std::size_t position = positions.find(id);
      if (position == nowhere) continue;
      // A reload may have renamed the property since the mark was taken.
      const Handle member = instance->members[position];
      if (is_present(member)) path = lasting_path(view_of(member), path).value_or(path);
      instance->pins.emplace_back(position, std::move(path));
    }
    instance->lost = std::move(lost_);
    instance->lost_removals = std::move(lost_removals_);
    hold_kept(root);
    for (auto& [id, member] : members_) {
      const std::size_t position = positions.find(id);
      if (position == nowhere) continue;
      if (is_allocated(member)) scene_info_of(member).instance = root;
      std::swap(member, instance->members[position]);
      rejoin_instance(member);
      rejoin_instance(instance->members[position]);
    }
    had.members_ = std::move(members_);
    *this = std::move(had);
  }

  [[nodiscard]] std::size_t bytes() const noexcept {
    std::size_t bytes = pins_.capacity() * sizeof(pins_[0]) + members_.capacity() * sizeof(members_[0]) +
                        lost_removals_.capacity() * sizeof(std::uint64_t) + targets_.bytes();
    for (const auto& pin : pins_) bytes += bytes_owned_by(pin.second);
    for (const Tree& tree : lost_) bytes += sizeof tree + bytes_owned_by(tree);
    return bytes;
  }

 private:
  std::vector<std::pair<ObjectId, std::string>> pins_;
  std::vector<std::pair<ObjectId, Handle>> members_;
  std::vector<Tree> lost_;
  std::vector<std::uint64_t> lost_removals_;
  HeldObjects targets_;
};

}  // namespace tain::detail
