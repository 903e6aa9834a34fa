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

  /// Whether this very path was watched before. It is all that a later frame of a drag pays.
  [[nodiscard]] bool knows(Handle object, std::string_view path) const {
    const auto found = snapshots_.find(object);
    return found != snapshots_.end() && found->second.known.contains(path);
  }
  void learn(Handle object, std::string_view path) { snapshot_of(object).known.emplace(path); }

  /// For a live object, and the path of an Extent.
  Result<void> watch(Handle object, const std::string& path) {
    if (const Handle root = instance_of(object); root != 0 && !made_.contains(root)) {
      snapshot_of(root);
      marks_.try_emplace(root, *extras_of(root));
    }
    // Undo suspends a new object as it is, so its edits need no record.
    return made_.contains(object) ? Result<void>() : snapshot_of(object).take(path);
  }

  void add_created(Handle object) {
    if (is_present(object) && made_.insert(object).second) step_.present.add(object);
  }

  /// For a present object.
  void destroy(Handle object) {
    step_.absent.add(object);
    collector_of(object).suspend(object);
  }

  /// Takes over what a transaction inside this one did.
  void add(Recording inner) {
    for (const Handle object : inner.order_) snapshot_of(object).add(std::move(inner.snapshot_of(object)));
    marks_.merge(inner.marks_);
    inner.step_.present.for_each([&](Handle object) {
      if (made_.insert(object).second) step_.present.add(object);
    });
    step_.absent.add(std::move(inner.step_.absent));
  }

  /// The step that takes it all back. After a failure in `status` it lacks one object's edits.
  UndoStep finish(StepTypes& types, Result<void>& status) && {
    for (auto& [root, marks] : marks_) {
      const SceneExtras* const instance = made_.contains(root) ? nullptr : instance_at(root);
      if (instance != nullptr && marks.narrow(*instance, [&](Handle member) { add_created(member); }))
        step_.marks.emplace_back(root, std::move(marks));
    }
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
    step_.seal();
    return std::move(step_);
  }

 private:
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
  std::map<Handle, InstanceMarks> marks_;
  std::unordered_set<Handle> made_;
};

}  // namespace tain::detail
