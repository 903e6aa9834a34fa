// All that one step does to prefabs and their instances, around the patches of their objects.
#pragma once

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/edit/instance_follow.hpp>
#include <tain/detail/edit/prefab_steps.hpp>

namespace tain::detail {

struct StepInstances {
  /// By their roots.
  std::map<Handle, InstanceMarks> marks;
  std::vector<UnpackedInstance> unpacked;
  AppliedChanges applied;

  [[nodiscard]] bool applies_or_unpacks() const noexcept { return !applied.empty() || !unpacked.empty(); }

  [[nodiscard]] bool has_changes() const noexcept {
    return applies_or_unpacks() ||
           std::ranges::any_of(marks, [](const auto& entry) { return entry.second.has_changes(); });
  }

  /// Keeps marks that are of any use. After an apply, all say that their instance goes back by its patches.
  void add(InstanceMarks later) {
    if (applied.empty() && !later.has_changes() && later.touched().empty()) return;
    const auto found = marks.find(later.root());
    found != marks.end() ? found->second.add(std::move(later))
                         : void(marks.emplace(later.root(), std::move(later)));
  }

  template <class Visit>
  void for_each_needed(const Visit& visit) const {
    for (const auto& entry : marks) entry.second.for_each_needed(visit);
    for (const UnpackedInstance& instance : unpacked) instance.for_each_needed(visit);
    applied.for_each_needed(visit);
  }

  void add_prefabs(std::vector<PrefabCache::Shared>& versions) const {
    for (const auto& entry : marks) versions.push_back(entry.second.version());
    for (const UnpackedInstance& instance : unpacked) instance.add_prefabs(versions);
    applied.add_prefabs(versions);
  }

  [[nodiscard]] std::size_t bytes() const noexcept {
    std::size_t bytes = applied.bytes();
    for (const auto& entry : marks) bytes += entry.second.bytes();
    for (const UnpackedInstance& instance : unpacked) bytes += instance.bytes();
    return bytes;
  }
};

/// One undo or redo of them, once the files have been exchanged and the absent objects are back.
class InstancePlay {
 public:
  InstancePlay(StepInstances& parts, Heap& heap, const TypeFinder& types, const HeldObjects& returned)
      : parts_(parts), heap_(heap), types_(types) {
    returned.for_each([&](Handle object) {
      if (instance_of(object) != 0) returned_.insert(object);
    });
    for (const UnpackedInstance& instance : parts.unpacked) instance.rewind(heap, types);
    for (const auto& [root, marks] : parts.marks) {
      if (!is_present(root) || !is_instance_of(root, *marks.version())) continue;
      links_.push_back(link_of(root));
      if (marks.is_outdated()) followers.emplace_back(marks, returned_);
    }
  }

  /// For the instances that have been updated since the step was made.
  std::deque<InstanceFollower> followers;

  /// If the patches do not fit.
  void give_up() {
    parts_.applied.take_back();
    for (const UnpackedInstance& instance : parts_.unpacked) instance.catch_up_all(heap_, types_);
  }

  /// After the patches.
  void restore_links() {
    for (const InstanceLink& link : links_) {
      const Handle root = link.root();
      if (!is_present(root) || !is_instance_of(root, *link.prefab)) continue;
      parts_.marks.find(root)->second.restore(
          parts_.applied.affects(*link.prefab) ? newest_version(root) : version_at(root),
          [&](Handle object) { return returned_.contains(object); });
    }
    for (UnpackedInstance& instance : parts_.unpacked) instance.exchange();
  }

  /// Turns the marks into their opposites, and then has every instance follow its prefab's present version.
  void finish(FunctionRef<bool(Handle)> is_touched) {
    for (const InstanceLink& link : links_) {
      if (is_instance_of(link.root(), *link.prefab))
        parts_.marks.insert_or_assign(link.root(), InstanceMarks(link, is_touched));
    }
    parts_.applied.update_instances(heap_, types_);
    for (const UnpackedInstance& instance : parts_.unpacked) instance.catch_up_all(heap_, types_);
    std::vector<Handle> in_order(returned_.begin(), returned_.end());
    sort_items(in_order);
    for (const Handle object : in_order) {
      FormerParts former;
      catch_up(heap_, object, types_, former);
    }
  }

 private:
  StepInstances& parts_;
  Heap& heap_;
  TypeFinder types_;
  /// The members and roots that the step has brought back.
  std::unordered_set<Handle> returned_;
  /// Of the marked instances, from before the step was played.
  std::vector<InstanceLink> links_;
};

}  // namespace tain::detail
