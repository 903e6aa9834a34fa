// Collects the conflicts of a merge, within its budget.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <tain/detail/merge/compare.hpp>
#include <tain/detail/value/path.hpp>
#include <tain/json.hpp>

namespace tain::detail {

/// Why the sides of an object cannot be merged, if an unpack is the reason; or nothing. Each unpack gives the
/// instance's objects ids of its own, so two of them would leave every child there twice.
inline std::string_view unpacking_conflict(const MergeSides& object) {
  const RecordHeading base(object.base);
  if (!base.prefab || !object.ours || !object.theirs) return {};
  const bool is_ours = !base.has_type_of(RecordHeading(object.ours));
  const bool is_theirs = !base.has_type_of(RecordHeading(object.theirs));
  if ((!is_ours && !is_theirs) || same_json(object.ours, object.theirs) ||
      !is_edited(object.base, object.ours) || !is_edited(object.base, object.theirs))
    return {};
  return is_ours && is_theirs ? "both sides have unpacked it, or given it another prefab"
         : is_ours ? "ours has unpacked it or given it another prefab, and theirs has changed its overrides"
                   : "theirs has unpacked it or given it another prefab, and ours has changed its overrides";
}

class MergeConflicts {
 public:
  explicit MergeConflicts(Budget& budget) noexcept : budget_(budget) {}

  /// Without a `cause`, the message follows from the sides that have the value.
  TAIN_DETAIL_COLD void add(const MergeSides& sides, const Trail& trail, std::string_view cause = {}) {
    if (budget_.is_exceeded()) return;
    json::Conflict& conflict = conflicts_.emplace_back();
    conflict.path = trail.path();
    conflict.message = cause.empty() ? cause_of(sides) : cause;
    budget_.spend(sizeof conflict + conflict.path.size() + conflict.message.size());
    if (sides.base) copy_to_tree(sides.base, raw(conflict.base), budget_);
    if (sides.ours) copy_to_tree(sides.ours, raw(conflict.ours), budget_);
    if (sides.theirs) copy_to_tree(sides.theirs, raw(conflict.theirs), budget_);
  }

  std::vector<json::Conflict> take() noexcept { return std::exchange(conflicts_, {}); }

  static constexpr std::string_view broken_reference =
      "theirs refers to an object that ours has deleted, or has with another type";

 private:
  static std::string_view cause_of(const MergeSides& sides) {
    if (sides.theirs && sides.theirs.has(merge_mark::moved))
      return "theirs has moved an object here that ours has moved to another list";
    if (sides.theirs && sides.theirs.has(merge_mark::broken)) return broken_reference;
    if (!sides.ours) return "ours has removed it, and theirs has changed it";
    if (!sides.theirs) return "theirs has removed it, and ours has changed it";
    const RecordHeading ours(sides.ours);
    const RecordHeading theirs(sides.theirs);
    if (!ours.has_type_of(theirs)) return "the sides have it with different types";
    if (ours.versions != theirs.versions)
      return "the sides have it in different versions; save both with one build, and merge again";
    return sides.base ? "both sides have changed it" : "both sides have set it, to different values";
  }

  Budget& budget_;
  std::vector<json::Conflict> conflicts_;
};

}  // namespace tain::detail
