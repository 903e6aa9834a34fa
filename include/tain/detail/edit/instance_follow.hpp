// A step holds the values that an instance had, and some of those came from its prefab. If the prefab has
// changed since, playing the step would make overrides of them. This drops such overrides again.
#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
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
    keep_moves_whole(record->overrides, follows);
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
      if (!patch) continue;
      for (Edit& edit : differences_[id] = std::move(raw(*patch).edits)) remap_links(edit.before, remap);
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

  static bool are_one_move(const Edit& erase, const Edit& insert) {
    return erase.kind == EditKind::erase && insert.kind == EditKind::insert &&
           same_tree(erase.before, insert.after) && container_of(erase.path) == container_of(insert.path);
  }

  /// An element that has moved is an erase and an insert, and dropping one of them would lose or double it.
  /// It may have changed too, so a list follows in neither if it keeps the other kind.
  void keep_moves_whole(const std::vector<MemberEdit>& overrides, std::vector<bool>& follows) {
    std::map<std::pair<ObjectId, std::string>, std::vector<std::size_t>> lists;
    for (std::size_t i = 0; i < overrides.size(); ++i) {
      if (!overrides[i].is_lost && overrides[i].edit.kind != EditKind::set)
        lists[{overrides[i].member, container_of(overrides[i].edit.path)}].push_back(i);
    }
    for (const auto& [list, edits] : lists) {
      std::vector<std::size_t> following;
      std::ranges::copy_if(edits, std::back_inserter(following), [&](std::size_t i) { return follows[i]; });
      std::set<EditKind> staying;
      for (const std::size_t i : edits) {
        const Edit& edit = overrides[i].edit;
        const auto is_other_half = [&](std::size_t other) {
          return are_one_move(edit, overrides[other].edit) || are_one_move(overrides[other].edit, edit);
        };
        follows[i] =
            follows[i] || (std::ranges::any_of(following, is_other_half) && !was_override(overrides[i]));
        if (!follows[i]) staying.insert(edit.kind);
      }
      const auto has_its_opposite = [&](std::size_t i) {
        return follows[i] && staying.contains(overrides[i].edit.kind == EditKind::erase ? EditKind::insert
                                                                                        : EditKind::erase);
      };
      if (std::ranges::none_of(edits, has_its_opposite)) continue;
      for (const std::size_t i : edits) follows[i] = false;
    }
  }

  /// Whether it was one under the former version too. In doubt it was, so that no value is lost.
  bool was_override(const MemberEdit& change) {
    const Edit& edit = change.edit;
    const auto overlaps = [&](std::string_view path) {
      return path_contains(path, edit.path) || path_contains(edit.path, path);
    };
    const std::vector<Edit>& differences = differences_[change.member];
    const auto is_alike = [&](const Edit& other) {
      // Neither an element that has only moved, nor the one that had its index, differs in a value.
      if (edit.kind == EditKind::set && other.kind != EditKind::set && path_contains(other.path, edit.path)) {
        const auto is_its_erase = [&](const Edit& erase) { return are_one_move(erase, other); };
        return other.kind == EditKind::insert && std::ranges::none_of(differences, is_its_erase);
      }
      if (overlaps(other.path)) return true;
      return edit.kind != EditKind::set && other.kind == edit.kind &&
             (edit.kind == EditKind::erase || same_tree(other.after, edit.after)) &&
             container_of(other.path) == container_of(edit.path);
    };
    return has_marks(edit.after) || std::ranges::any_of(wanted_pins_[change.member], overlaps) ||
           std::ranges::any_of(differences, is_alike);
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
