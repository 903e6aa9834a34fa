// A step holds the values that an instance had, and some of those came from its prefab. If the prefab has
// changed since, playing the step would make overrides of them. This drops such overrides again.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/edit/instance_marks.hpp>
#include <tain/detail/edit/snapshot.hpp>
#include <tain/detail/scene/prefab_reload.hpp>

namespace tain::detail {

class InstanceFollower {
 public:
  /// Make it before the step changes any value. `returned` are the objects that it has just brought back.
  InstanceFollower(const InstanceMarks& marks, const std::unordered_set<Handle>& returned)
      : root_(marks.root()), former_(marks.version()), touched_(marks.touched()) {
    for (const auto& [id, object] : touched_) {
      if (is_alive(object) && !snapshots_.try_emplace(object, object).first->second.take(""))
        snapshots_.erase(object);
    }
    Result<InstanceRecord> record = live_record_of(root_);
    is_usable_ = record.has_value();
    for (std::size_t i = 0; record && i < record->overrides.size(); ++i) {
      MemberEdit& change = record->overrides[i];
      const auto member = touched_.find(change.member);
      if (member != touched_.end() && !returned.contains(member->second) &&
          !marks.unmarks(change.member, change.edit.path))
        earlier_.emplace(key_of(change), std::move(value_of(change.edit)));
    }
    for (const InstanceMarks::Pin& pin : marks.wanted_pins()) wanted_pins_[pin.first].push_back(pin.second);
  }

  /// Once the step has been played. `edits_of` gives those that it has for a member.
  void follow(Heap& heap, const TypeFinder& types, FunctionRef<std::span<const Edit>(Handle)> edits_of) {
    if (!is_usable_ || !is_present(root_) || instance_of(root_) != root_) return;
    compare_with_former();
    SceneExtras& instance = *extras_of(root_);
    for (const auto& [id, edits] : differences_) {
      const std::size_t position = instance.prefab->positions.find(id);
      std::unordered_set<std::string_view> played;
      for (const Edit& edit : edits_of(touched_[id])) played.insert(edit.path);
      PinAnchorer anchorer(instance, position, view_of(touched_[id]));
      for (const Edit& edit : edits) {
        // The prefab may have come to equal it.
        if (edit.kind == EditKind::set && played.contains(edit.path) && !differs_now(position, edit))
          anchorer.note(instance.pins.emplace_back(position, edit.path).second);
      }
    }
    Result<InstanceRecord> record = live_record_of(root_);
    if (!record) return;
    std::vector<bool> follows;
    for (MemberEdit& change : record->overrides) follows.push_back(is_new(change) && !was_override(change));
    if (std::ranges::find(follows, true) == follows.end()) return;
    Load load TAIN_DETAIL_UNZEROED = load_for_update(types);
    std::ignore =
        InstanceUpdate(heap, root_, version_at(root_))
            .run(split_overrides(root_, std::move(*record), follows, Selecting::to_revert).rest, load);
  }

  /// Calls `visit(object, patch)` with all that has happened to each object that the step touches.
  template <class Visit>
  void for_each_change(const Visit& visit) {
    for (auto& [object, snapshot] : snapshots_) {
      if (!is_allocated(object)) continue;
      if (Result<Patch> patch = snapshot.changes()) visit(object, std::move(*patch));
    }
  }

 private:
  using Key = std::tuple<ObjectId, EditKind, std::string>;

  /// The index of an insert or erase depends on the others.
  static Key key_of(const MemberEdit& change) {
    const Edit& edit = change.edit;
    return {change.member, edit.kind, edit.kind == EditKind::set ? edit.path : container_of(edit.path)};
  }

  void compare_with_former() {
    const InstanceLink now = link_of(root_);
    std::vector<Handle> members;
    for (const ObjectId id : former_->ids)
      members.push_back(touched_.contains(id) ? touched_[id] : now.member_of(id));
    const auto map = former_->mapping(members);
    const Remap remap = remap_by(map);
    for (const auto& [id, object] : touched_) {
      const std::size_t position = former_->positions.find(id);
      if (position == nowhere || !is_alive(object) || now.member_of(id) != object) continue;
      Result<Patch> patch = diff_with(view_of(former_->patterns()[position]), view_of(object),
                                      {.saved_only = true, .lasting_paths = true, .remap = &remap});
      if (patch) differences_[id] = std::move(raw(*patch).edits);
    }
  }

  [[nodiscard]] bool differs_now(std::size_t position, const Edit& edit) const {
    Result<Tree> usual = saved_tree_at(view_of(prefab_at(root_).patterns()[position]), edit.path);
    const auto map = prefab_at(root_).mapping(extras_of(root_)->members);
    if (usual) remap_links(*usual, remap_by(map));
    return !usual || !same_tree(*usual, edit.after);
  }

  /// Whether the step has made it.
  bool is_new(MemberEdit& change) {
    if (change.is_lost || !differences_.contains(change.member)) return false;
    for (auto [same, end] = earlier_.equal_range(key_of(change)); same != end; ++same) {
      if (same_tree(same->second, value_of(change.edit))) return earlier_.erase(same), false;
    }
    return true;
  }

  /// Whether it was one under the former version too. In doubt it was, so that no value is lost.
  bool was_override(const MemberEdit& change) {
    const Edit& edit = change.edit;
    const auto overlaps = [&](std::string_view path) {
      return path_contains(path, edit.path) || path_contains(edit.path, path);
    };
    const auto is_alike = [&](const Edit& other) {
      if (overlaps(other.path)) return true;
      return edit.kind != EditKind::set && other.kind == edit.kind &&
             (edit.kind == EditKind::erase || same_tree(other.after, edit.after)) &&
             container_of(other.path) == container_of(edit.path);
    };
    return has_marks(edit.after) || std::ranges::any_of(wanted_pins_[change.member], overlaps) ||
           std::ranges::any_of(differences_[change.member], is_alike);
  }

  Handle root_;
  std::shared_ptr<const Prefab> former_;
  std::map<ObjectId, Handle> touched_;
  std::map<ObjectId, std::vector<std::string>> wanted_pins_;
  std::map<Handle, Snapshot> snapshots_;
  /// The overrides from before the step was played, with their values.
  std::multimap<Key, Tree> earlier_;
  /// From the former version to each member as the step has left it.
  std::map<ObjectId, std::vector<Edit>> differences_;
  bool is_usable_ = false;
};

}  // namespace tain::detail
