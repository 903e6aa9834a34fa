// Finds where one side has removed an object from an instance, and the other still uses that object.
#pragma once

#include <algorithm>
#include <map>
#include <set>

#include <tain/detail/graph/ids.hpp>
#include <tain/detail/merge/compare.hpp>

namespace tain::detail {

/// The ids are those that the objects have in their prefab.
class RemovedMembers {
 public:
  explicit RemovedMembers(const MergeSides& instance)
      : base_(ids_in(instance.base)), ours_(ids_in(instance.ours)), theirs_(ids_in(instance.theirs)) {}

  [[nodiscard]] bool differ() const noexcept { return ours_ != theirs_; }

  /// Whether the merged instance lacks the object of a reference that only one side can still follow.
  [[nodiscard]] bool breaks_ours(JsonValue reference) const {
    return is_only_in(theirs_, ours_, member_of(reference));
  }
  [[nodiscard]] bool breaks_theirs(JsonValue reference, bool stays_ours) const {
    const ObjectId member = member_of(reference);
    return ours_.contains(member) && !theirs_.contains(member) && (stays_ours || !base_.contains(member));
  }

  /// Whether either side has changed the overrides of an object that the other has removed.
  [[nodiscard]] bool meet_overrides(const MergeSides& instance) const {
    std::map<ObjectId, std::uint64_t> before = overrides_in(instance.base);
    const auto meets = [&](JsonValue side, const Ids& own, const Ids& others) {
      return std::ranges::any_of(overrides_in(side), [&](const auto& entry) {
        return is_only_in(others, own, entry.first) && before[entry.first] != entry.second;
      });
    };
    return meets(instance.ours, ours_, theirs_) || meets(instance.theirs, theirs_, ours_);
  }

 private:
  using Ids = std::set<ObjectId>;

  [[nodiscard]] bool is_only_in(const Ids& side, const Ids& other, ObjectId member) const {
    return side.contains(member) && !other.contains(member) && !base_.contains(member);
  }

  static ObjectId member_of(JsonValue reference) {
    const std::string_view name = reference.first_item().text();
    const std::size_t slash = name.find('/');
    return slash != std::string_view::npos ? parse_id(name.substr(slash + 1)).value_or(0) : 0;
  }

  static Ids ids_in(JsonValue instance) {
    Ids ids;
    for (const JsonValue id : instance.find("removed").items()) ids.insert(parse_id(id.text()).value_or(0));
    ids.erase(0);
    return ids;
  }

  /// For each object, a hash of its overrides.
  static std::map<ObjectId, std::uint64_t> overrides_in(JsonValue instance) {
    std::map<ObjectId, std::uint64_t> hashes;
    for (const JsonValue saved : instance.find("overrides").items()) {
      if (const JsonValue id = saved.find("object"))
        hashes[parse_id(id.text()).value_or(0)] += json_hash(saved);
    }
    return hashes;
  }

  Ids base_, ours_, theirs_;
};

}  // namespace tain::detail
