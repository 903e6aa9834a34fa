// What one level of an open transaction has watched, created and destroyed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/edit/extent.hpp>
#include <tain/detail/edit/snapshot.hpp>
#include <tain/detail/edit/step.hpp>

namespace tain::detail {

class Recording {
 public:
  Recording(std::string_view label, std::uint64_t gesture) : gesture_(gesture) { step_.label = label; }

  [[nodiscard]] std::uint64_t gesture() const noexcept { return gesture_; }
  [[nodiscard]] OutsideParts& outside() noexcept { return step_.outside; }

  /// Whether this very path was watched before. It is all that a later frame of a drag pays.
  [[nodiscard]] bool knows(Handle object, std::string_view path) const {
    const auto found = snapshots_.find(object);
    return found != snapshots_.end() && found->second.known.contains(path);
  }
  /// A key may come to name another element.
  void learn(Handle object, std::string_view path) {
    if (!path.contains('=')) snapshot_of(object).known.emplace(path);
  }

  /// For a live object, and the path of an Extent.
  Result<void> watch(Handle object, const std::string& path) {
    watch_link(instance_of(object));
    // Undo suspends a new object as it is, so its edits need no record.
    return made_.contains(object) ? Result<void>() : snapshot_of(object).take(path);
  }

  void add_created(Handle object) {
    if (is_present(object) && made_.insert(object).second) step_.present.add(object);
  }

  /// For a present object.
  void destroy(Handle object) {
    if (instance_of(object) != object) watch_link(instance_of(object));
    step_.absent.add(object);
    collector_of(object).suspend(object);
  }

  /// Whether it records changes to the instance with this root.
  [[nodiscard]] bool watches(Handle root) const { return links_.contains(root) || made_.contains(root); }

  /// Watches every object of an instance, if it watches any.
  Result<void> watch_whole(Handle root) {
    Result<void> watched;
    if (!links_.contains(root) || !is_present(root)) return watched;
    for_each_in_unit(root, [&](Handle member) {
      if (watched && is_alive(member)) watched = watch(member, {});
    });
    return watched;
  }

  /// A reload is no part of a step. So where nothing has happened to an instance yet, watching it starts
  /// again afterwards.
  void before_reload(Handle root) {
    if (const auto found = links_.find(root); found != links_.end() && is_unchanged(found->second.link))
      restarting_.push_back(root);
  }

  void after_reload() {
    for (const Handle root : std::exchange(restarting_, {})) {
      const auto found = links_.find(root);
      if (found == links_.end() || instance_at(root) == nullptr) continue;
      for (const Handle member : found->second.link.members) {
        if (const auto old = snapshots_.find(member); old != snapshots_.end()) old->second = Snapshot(member);
      }
      found->second = WatchedLink(link_of(root));
      std::ignore = watch_whole(root);
    }
  }

  void add_applied(AppliedFile file, std::map<Handle, FormerParts> former) {
    AppliedChanges change;
    change.add(std::move(file), std::move(former));
    change.for_each_needed([&](Handle object) { needed_.add(object); });
    step_.instances.applied.add(std::move(change));
  }

  /// Takes over what a transaction inside this one did.
  void add(Recording inner) {
    for (const Handle object : inner.order_) snapshot_of(object).add(std::move(inner.snapshot_of(object)));
    links_.merge(inner.links_);
    needed_.add(std::move(inner.needed_));
    step_.instances.applied.add(std::move(inner.step_.instances.applied));
    inner.step_.present.for_each([&](Handle object) {
      if (made_.insert(object).second) step_.present.add(object);
    });
    step_.absent.add(std::move(inner.step_.absent));
    step_.outside.add(std::move(inner.step_.outside));
  }

  /// The step that takes it all back. After a failure in `status` it lacks one object's edits.
  UndoStep finish(StepTypes& types, Result<void>& status) && {
    std::erase_if(links_, [&](const auto& entry) { return made_.contains(entry.first); });
    for (const auto& entry : links_) add_replacements(entry.second.link);
    drop_short_lived();
    for (std::size_t i = order_.size(); i-- > 0;) {
      if (made_.contains(order_[i])) continue;
      Result<Patch> patch = snapshot_of(order_[i]).changes();
      if (!patch) {
        status = failure(patch);
      } else if (!patch->empty()) {
        types.take_from(*patch);
        step_.patches.push_back({order_[i], invert(std::move(*patch))});
      }
    }
    if (!links_.empty()) add_instances();
    step_.outside.finish(types, status);
    step_.seal();
    return std::move(step_);
  }

 private:
  /// An instance's link as it was when the first of its objects was watched.
  struct WatchedLink {
    explicit WatchedLink(InstanceLink its_link) : link(std::move(its_link)) {
      for (const Tree& tree : link.lost)
        for_each_link(tree, [&](const Node& target) { targets.add(target.handle); });
    }

    InstanceLink link;
    HeldObjects targets;
  };

  /// For a root, or 0.
  void watch_link(Handle root) {
    if (root == 0 || watches(root)) return;
    snapshot_of(root);
    links_.emplace(root, link_of(root));
  }

  bool is_unchanged(const InstanceLink& link) {
    if (instance_at(link.root()) == nullptr || version_at(link.root()) != link.prefab ||
        InstanceMarks(link, [](Handle /*object*/) { return false; }).has_changes())
      return false;
    return std::ranges::none_of(link.members, [&](Handle member) {
      if (is_suspended(member) && !step_.absent.empty()) return true;
      const auto found = snapshots_.find(member);
      if (found == snapshots_.end()) return false;
      const Result<Patch> patch = found->second.changes();
      return !patch || !patch->empty();
    });
  }

  /// An object that has taken a member's place, as after a revert, is one that the step has made.
  void add_replacements(const InstanceLink& link) {
    if (!is_instance_of(link.root(), *link.prefab)) return;
    const SceneExtras& now = *extras_of(link.root());
    if (now.members == link.members) return;
    for (std::size_t i = 0; i < link.members.size(); ++i) {
      const std::size_t position = now.prefab->positions.find(link.prefab->ids[i]);
      if (position != nowhere && now.members[position] != link.members[i]) add_created(now.members[position]);
    }
  }

  void add_instances() {
    // The link of an unpacked instance stands for those that its objects have had since.
    std::unordered_set<Handle> unpacked;
    for (const auto& [root, watched] : links_) {
      if (!is_instance_of(root, *watched.link.prefab))
        unpacked.insert(watched.link.members.begin() + 1, watched.link.members.end());
    }
    const std::unordered_set<Handle> named = step_.named_objects();
    for (auto& [root, watched] : links_) {
      if (unpacked.contains(root) || !is_allocated(root)) continue;
      is_instance_of(root, *watched.link.prefab)
          ? step_.instances.add({watched.link, [&](Handle object) { return named.contains(object); }})
          : void(step_.instances.unpacked.emplace_back(std::move(watched.link)));
    }
  }

  Snapshot& snapshot_of(Handle object) {
    const auto [found, is_new] = snapshots_.try_emplace(object, object);
    if (is_new) order_.push_back(object);
    return found->second;
  }

  /// An object that was both created and destroyed exists on neither side of the step.
  void drop_short_lived() {
    discard_suspended(step_.present);
    for (HeldObjects* const objects : {&step_.present, &step_.absent}) {
      HeldObjects left;
      objects->for_each([&](Handle object) { left.add(object); });
      *objects = std::move(left);
    }
  }

  std::uint64_t gesture_;
  UndoStep step_;
  std::unordered_map<Handle, Snapshot> snapshots_;
  std::vector<Handle> order_;
  std::map<Handle, WatchedLink> links_;
  std::vector<Handle> restarting_;
  HeldObjects needed_;
  std::unordered_set<Handle> made_;
};

}  // namespace tain::detail
