// Finds the objects that the sides have moved from one list of references to two different ones. Both moves
// would give such an object two parents.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <tain/detail/graph/ids.hpp>
#include <tain/detail/merge/compare.hpp>

namespace tain::detail {

class MovedObjects {
 public:
  /// Takes an object of the scene, or the root value with the id 0.
  void add(ObjectId id, const MergeSides& holder) {
    for (const auto& [side, changes] : {std::pair(holder.ours, &ours_), {holder.theirs, &theirs_}}) {
      if (side && holder.base && side.bytes() == holder.base.bytes()) continue;
      add_holder(*changes, holder.base, id, -1);
      add_holder(*changes, side, id, 1);
    }
  }

  /// Marks the elements and overrides by which theirs has made the second of two moves.
  void refuse_theirs(JsonDocument& theirs) && {
    const std::map<Name, Move> own = moves_in(std::move(ours_));
    if (own.empty()) return;
    bool is_marked = false;
    for (const auto& [name, move] : moves_in(std::move(theirs_))) {
      const auto other = own.find(name);
      if (other == own.end() || other->second.from != move.from || other->second.to == move.to) continue;
      theirs.nodes[move.node].marks |= merge_mark::broken | merge_mark::moved;
      is_marked = true;
    }
    if (is_marked) theirs.spread_marks();
  }

 private:
  /// An object, or an instance and its member.
  using Name = std::pair<ObjectId, ObjectId>;

  /// A list has gained or lost a reference. A list is a hash of its object and of the keys on the way to it.
  struct Change {
    Name target;
    std::uint64_t list;
    int count;
    std::uint32_t node;
  };

  struct Move {
    std::uint64_t from, to;
    std::uint32_t node;
  };

  static void add_reference(std::vector<Change>& changes, JsonValue reference, std::uint64_t list, int count,
                            JsonValue element) {
    if (reference.first_item().key() != ref_key) return;
    const std::string_view name = reference.first_item().text();
    const std::size_t slash = name.find('/');
    const ObjectId member =
        slash != std::string_view::npos ? parse_id(name.substr(slash + 1)).value_or(0) : 0;
    changes.push_back({{parse_id(name.substr(0, slash)).value_or(0), member}, list, count, element.index()});
  }

  static void add_value(std::vector<Change>& changes, JsonValue value, std::uint64_t place, int count) {
    for (const JsonValue item : value.items()) {
      if (item.is_address() && value.is_list()) add_reference(changes, item, place, count, item);
      if (!item.is_leaf()) add_value(changes, item, json_hash_pair(place, json_hash(item.key())), count);
    }
  }

  static void add_holder(std::vector<Change>& changes, JsonValue holder, ObjectId id, int count) {
    if (!holder || holder.is_leaf()) return;
    const std::vector<std::uint32_t>& references = holder.document().references;
    const auto first = std::ranges::lower_bound(references, holder.index());
    if (first == references.end() || *first >= holder.node().next) return;
    if (!RecordHeading(holder).prefab) return add_value(changes, holder, id, count);
    for (const JsonValue saved : holder.find("overrides").items()) {
      const JsonValue insert = saved.find("insert");
      const JsonValue path = insert ? insert : saved.find("erase");
      const JsonValue value = saved.find("value");
      if (!path || !value || !value.is_address()) continue;
      const JsonValue member = saved.find("object");
      const std::uint64_t object = json_hash_pair(id, member ? parse_id(member.text()).value_or(0) : 0);
      const std::uint64_t list =
          json_hash_pair(object, json_hash(path.text().substr(0, path.text().find('['))));
      add_reference(changes, value, list, insert ? count : -count, saved);
    }
  }

  /// The objects that have left exactly one list, and entered exactly one. That tells a move from a change
  /// in who uses an object.
  static std::map<Name, Move> moves_in(std::vector<Change> changes) {
    sort_items(changes, [](const Change& a, const Change& b) {
      return std::tie(a.target, a.list, a.count) < std::tie(b.target, b.list, b.count);
    });
    std::map<Name, Move> moves;
    for (auto next = changes.begin(); next != changes.end();) {
      const Name target = next->target;
      Move move{};
      int left = 0;
      int entered = 0;
      while (next != changes.end() && next->target == target) {
        const std::uint64_t list = next->list;
        int count = 0;
        for (; next != changes.end() && next->target == target && next->list == list; ++next)
          count += next->count;
        if (count < 0) left -= count, move.from = list;
        if (count > 0) entered += count, move.to = list, move.node = (next - 1)->node;
      }
      if (left == 1 && entered == 1) moves.emplace_hint(moves.end(), target, move);
    }
    return moves;
  }

  std::vector<Change> ours_, theirs_;
};

}  // namespace tain::detail
