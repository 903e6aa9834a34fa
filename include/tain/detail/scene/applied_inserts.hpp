// An insert that was applied to the prefab is still in the scenes that were saved before. This tells it from
// an insert of a second, equal element, and finds the scene's copies of the objects that were applied with
// it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/scene/fingerprint.hpp>
#include <tain/detail/scene/override_versions.hpp>
#include <tain/detail/scene/patch_draft.hpp>
#include <tain/detail/scene/prefab.hpp>

namespace tain::detail {

/// As an insert's `had`, it says that no element of the prefab's can be that one.
inline constexpr std::size_t never_applied = UINT32_MAX;

/// The id that an object would have in a prefab that it is applied to, or 0. Asking gives it none.
inline ObjectId applied_id(Handle object) {
  if (!is_present(object) || find_scene_info(object) == nullptr) return 0;
  const Handle root = instance_of(object);
  return is_asset(object) || scene_info_of(root != 0 ? root : object).id != 0 ? lasting_id(object) : 0;
}

/// Counts the elements of a prefab's lists that equal a value of an instance's. References are equal if they
/// lead to objects with one id.
class EqualElements {
 public:
  /// `members` are the instance's.
  EqualElements(const Prefab& prefab, std::span<const Handle> members) noexcept
      : prefab_(prefab), members_(members) {}

  /// What the list had before any edit.
  std::size_t& count(const Draft& list, const void* value) {
    const auto name = [this](Handle object) { return name_of(object); };
    const Remap remap = remap_by(name);
    Fingerprinter print(true, &remap);
    const Elements& old = list.list->old;
    const auto [counts, is_new] = lists_.try_emplace(&list);
    for (std::size_t i = 0; is_new && i < old.size(); ++i) ++counts->second[print(old.type(), old[i])];
    return counts->second[print(old.type(), value)];
  }

  /// Once their drafts have ended.
  void forget_lists() noexcept { lists_.clear(); }

 private:
  Handle name_of(Handle object) {
    if (object == 0) return 0;
    if (prefab_.patterns().contains(object))
      return mixed_id(prefab_.ids[prefab_.patterns().position_of(object)], 1);
    if (is_present(object) && instance_of(object) == members_[0])
      return mixed_id(prefab_.ids[scene_info_of(object).member], 1);
    if (!is_present(object)) return name_of_removed(object);
    const ObjectId id = applied_id(object);
    return id != 0 ? mixed_id(id, 1) : object;
  }

  /// A file has null for an object that is gone, unless it is a member.
  Handle name_of_removed(Handle object) {
    for (std::size_t i = positions_.empty() ? 0 : members_.size(); i < members_.size(); ++i)
      positions_[members_[i]] = i;
    const auto found = positions_.find(object);
    return found != positions_.end() ? mixed_id(prefab_.ids[found->second], 1) : 0;
  }

  const Prefab& prefab_;
  std::span<const Handle> members_;
  std::unordered_map<const Draft*, std::unordered_map<std::uint64_t, std::size_t>> lists_;
  std::unordered_map<Handle, std::size_t> positions_;
};

/// Finds the inserts of one instance that its prefab has made too: those for which a list has more equal
/// elements than it had.
class AppliedInserts {
 public:
  AppliedInserts(const Prefab& prefab, std::span<const Handle> members) noexcept
      : root_(members[0]), equal_(prefab, members) {}

  /// Those that were dropped, or that became sets since their keys are there, and the erases that went with
  /// them.
  std::vector<MemberEdit> inserts;
  /// What the dropped ones refer to.
  std::vector<Handle> targets;

  void begin_object() noexcept { equal_.forget_lists(), taken_.clear(); }

  /// With `is_result`, the list is known to be what the overrides made of it, whatever it had then.
  bool take(const MemberEdit& change, Draft& list, std::string_view step, View value, bool is_result) {
    std::size_t& count = equal_.count(list, value.address());
    if (is_result ? count == 0
                  : count <= change.edit.anchors_.had || !has_count(change.edit, list, step, value))
      return false;
    --count;
    if (!is_result) taken_[&count].push_back(inserts.size());
    inserts.push_back(change);
    for_each_reference_in(value, [&](Handle target, bool /*is_weak*/) { targets.push_back(target); });
    return true;
  }

  /// For an erase that has found its element. That one cannot also stand for an insert, as it would where an
  /// element was moved and edited: the insert is then to be made after all.
  void note_erase(Draft& list, const void* element) {
    std::size_t& count = equal_.count(list, element);
    if (std::vector<std::size_t>& taken = taken_[&count]; !taken.empty()) {
      given_back_.push_back(taken.back());
      taken.pop_back();
    } else if (count != 0) {
      --count;
    }
  }

  /// Adds to `changes` the dropped inserts that `note_erase` has found to be needed.
  void give_back(std::vector<MemberEdit>& changes) {
    if (given_back_.empty()) return;
    std::ranges::sort(given_back_);
    std::vector<MemberEdit> rest;
    for (std::size_t i = 0; i < inserts.size(); ++i) {
      const bool is_needed = std::ranges::binary_search(given_back_, i);
      if (is_needed) inserts[i].edit.anchors_.had = never_applied;
      (is_needed ? changes : rest).push_back(std::move(inserts[i]));
    }
    inserts = std::move(rest);
    given_back_.clear();
    taken_.clear();
  }

 private:
  /// Version 0.1 wrote neither anchors nor `had`, so there a lack of `had` says nothing. But the number of a
  /// component says how many of its type came before it, and an added object is not one of the prefab's.
  [[nodiscard]] bool has_count(const Edit& edit, Draft& list, std::string_view step, View value) const {
    if (!edit.anchors_.before.empty()) return true;
    if (is_handle(value.type())) {
      const Handle target = ops<ReferenceOps>(value.type()).identity(value.address());
      return is_present(target) && !is_asset(target) && instance_of(target) != root_;
    }
    if (!is_type_step(step) || !has_typed_elements(list.type)) return false;
    const std::string_view name = name_in_step(type_held_in(value.type(), value.address()));
    return std::ranges::any_of(list.elements_by_type().groups(), [&](const ElementsByType::Group& group) {
      return name_in_step(group.type) == name && group.size() >= parse_type_step(step).ordinal;
    });
  }

  Handle root_;
  EqualElements equal_;
  /// For each count of equal elements, the positions in `inserts` of those that they stand for.
  std::unordered_map<const std::size_t*, std::vector<std::size_t>> taken_;
  std::vector<std::size_t> given_back_;
};

/// The objects outside an instance that `version` has under the same ids, among `seeds` and what those lead
/// to. `is_open` says whether one may become the member of this id.
inline std::vector<std::pair<ObjectId, Handle>> find_applied_objects(Handle root, const Prefab& version,
                                                                     std::span<const Handle> seeds,
                                                                     FunctionRef<bool(ObjectId)> is_open) {
  std::vector<std::pair<ObjectId, Handle>> found;
  std::unordered_set<ObjectId> taken;
  ObjectSet objects;
  const auto take = [&](Handle object) {
    if (!is_alive(object) || is_asset(object) || instance_of(object) == root) return false;
    // A member of another instance comes only with its root.
    const Handle other = instance_of(object);
    if (other != 0 && other != object && !objects.contains(other)) return false;
    const ObjectId id = applied_id(object);
    const std::size_t position = id != 0 ? version.positions.find(id) : nowhere;
    if (position == nowhere || !is_open(id) ||
        !same_type(view_of(object).type(), view_of(version.patterns()[position]).type()) ||
        !taken.insert(id).second)
      return false;
    found.emplace_back(id, object);
    return true;
  };
  for (const Handle seed : seeds) {
    if (take(seed)) objects.add(seed);
  }
  // What cannot be followed stays an added object.
  std::ignore = objects.add_reached(Save::Purpose::saved_state, take);
  return found;
}

}  // namespace tain::detail
