// Pairs the overrides of an instance by what they override.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_set>

#include <tain/detail/merge/elements.hpp>
#include <tain/detail/merge/members.hpp>
#include <tain/detail/merge/override_target.hpp>

namespace tain::detail {

/// Whether two overrides say the same but for their values.
inline bool has_same_target(JsonValue a, JsonValue b) {
  return std::ranges::all_of(member_rows({a, b, {}}, true).rows, [](const MergeRow& member) {
    return equal_ignoring_case(any_of_sides(member).key(), "value") || same_json(member.base, member.ours);
  });
}

/// A value means something only in its versions. Their keys are paths, whose indices do not matter.
inline bool have_same_versions(const MergeSides& overrides) {
  return std::ranges::equal(overrides.ours.find("versions").item_list(),
                            overrides.theirs.find("versions").item_list(), &same_json);
}

class OverrideRows {
 public:
  explicit OverrideRows(const MergeSides& sides) {
    for (const JsonValue side : {sides.base, sides.ours, sides.theirs}) {
      for (const JsonValue saved : side.items()) targets_.try_emplace(key_of(saved), saved);
    }
    name_inserts(sides);
    table = rows_by_name(sides, [&](JsonValue saved) { return name_of(saved); });
    for (MergeRow& row : table.rows) {
      if (row.base && !row.ours != !row.theirs)
        row.is_unchanged = !is_edited(target(row.base).value, target(any_of_sides(row)).value);
    }
    refuse_overlaps();
    doubt_new_overrides();
  }

  /// The order of a save: by object, then inserts and erases as they were made, and then sets by their paths.
  [[nodiscard]] bool is_theirs_first(JsonValue ours, JsonValue theirs, bool by_place) const {
    const OverrideTarget& a = target(ours);
    const OverrideTarget& b = target(theirs);
    if (a.object != b.object) return b.object < a.object;
    if (a.kind != Kind::set && b.kind != Kind::set) return by_place;
    return a.kind == Kind::set && (b.kind != Kind::set || b.path < a.path);
  }

  MergeRows table;

 private:
  using Kind = OverrideTarget::Kind;
  using Key = std::pair<const JsonDocument*, std::uint32_t>;

  static Key key_of(JsonValue saved) noexcept { return {&saved.document(), saved.index()}; }
  [[nodiscard]] const OverrideTarget& target(JsonValue saved) const {
    return targets_.find(key_of(saved))->second;
  }

  [[nodiscard]] std::string name_of(JsonValue saved) const {
    const OverrideTarget& own = target(saved);
    if (own.kind == Kind::unknown) return join({json_hash(saved)});
    if (own.adds_element()) return insert_names_.find(key_of(saved))->second;
    return join({static_cast<std::size_t>(own.kind), " ", own.place, "\n", own.unplaced_anchors});
  }

  /// The elements that an instance adds to a list are themselves a list, and are paired as one.
  void name_inserts(const MergeSides& sides) {
    std::map<std::string_view, std::array<std::vector<JsonValue>, 3>> lists;
    std::size_t side = 0;
    for (const JsonValue overrides : {sides.base, sides.ours, sides.theirs}) {
      for (const JsonValue saved : overrides.items()) {
        if (target(saved).adds_element()) lists[target(saved).container()][side].push_back(saved);
      }
      ++side;
    }
    for (const auto& [container, inserts] : lists) {
      const auto values_of = [&](const std::vector<JsonValue>& saved) {
        ElementList values({});
        for (const JsonValue one : saved) values.items.push_back(target(one).value);
        values.hash(false);
        return values;
      };
      const ElementList base = values_of(inserts[0]);
      for (const std::vector<JsonValue>& own : inserts) {
        const ElementList values = values_of(own);
        const std::vector<std::size_t> origins = element_origins(base, values, false);
        for (std::size_t i = 0; i < own.size(); ++i) {
          insert_names_[key_of(own[i])] =
              join({origins[i] == nowhere ? "new " : "old ", container, "\n",
                    origins[i] == nowhere ? values.hashes[i] : std::uint64_t{origins[i]}});
        }
      }
    }
  }

  /// The places that the changes of ours touch.
  struct Changes {
    /// Values that are replaced or erased, and all that hold a changed value.
    std::set<std::string_view> replaced, around;
    /// Containers whose elements may have moved, and those in which an override goes by a number alone.
    std::set<std::string_view> shifted, counted;
    /// The base's values of the overrides that ours has edited and theirs lacks.
    std::unordered_set<std::uint64_t> contested;
  };

  [[nodiscard]] Changes changes_of_ours() const {
    Changes changes;
    for (const MergeRow& row : table.rows) {
      if (!row.base == !row.ours && (!row.ours || !is_edited(target(row.base).value, target(row.ours).value)))
        continue;
      const OverrideTarget& own = target(row.ours ? row.ours : row.base);
      // Both have added it, or both have dropped it.
      if (own.kind == Kind::unknown || (!row.base != !row.ours && !row.ours == !row.theirs)) continue;
      const std::string_view place = own.place;
      if (own.kind != Kind::set && !row.base != !row.ours && own.may_shift)
        changes.shifted.insert(own.container());
      if (!row.ours) continue;
      if (row.base && !row.theirs) changes.contested.insert(hash_of(target(row.base)));
      if (!own.adds_element() && own.unplaced_anchors.empty()) changes.replaced.insert(place);
      for (const std::size_t end : own.ends) changes.around.insert(place.substr(0, end));
      for (const std::size_t end : own.counted) changes.counted.insert(place.substr(0, end));
    }
    return changes;
  }

  static std::uint64_t hash_of(const OverrideTarget& own) {
    return json_hash_pair(json_hash(own.path.substr(0, own.path.find('['))) + own.object,
                          json_hash(own.value));
  }

  /// A new override of theirs gives way to one of ours that changes a part of the same value, or all of it.
  /// It does too where it counts on an index that ours has moved, or moves one that ours counts on; and where
  /// it is one that ours has edited, saved anew after a change to the prefab.
  void refuse_overlaps() {
    const Changes ours = changes_of_ours();
    for (MergeRow& row : table.rows) {
      if (row.base || row.ours || target(row.theirs).kind == Kind::unknown) continue;
      const OverrideTarget& own = target(row.theirs);
      const std::string_view place = own.place;
      const auto has_any = [&](const std::set<std::string_view>& places,
                               const std::vector<std::size_t>& ends) {
        return std::ranges::any_of(ends,
                                   [&](std::size_t end) { return places.contains(place.substr(0, end)); });
      };
      const bool replaces = !own.adds_element() && own.unplaced_anchors.empty();
      row.refuses_theirs =
          has_any(ours.replaced, own.ends) || has_any(ours.shifted, own.counted) ||
          (replaces && (ours.replaced.contains(place) || ours.around.contains(place))) ||
          (own.kind != Kind::set && own.may_shift && ours.counted.contains(own.container())) ||
          (place.contains("\n#") && ours.contested.contains(hash_of(own)));
    }
  }

  /// The versions of overrides, by their object and the first step of their paths into a record.
  using Dropped = std::map<std::pair<ObjectId, std::string_view>, std::vector<JsonValue>>;

  static Dropped::key_type record_of(const OverrideTarget& own) {
    const std::size_t end = own.path.find_first_of(".[");
    return {own.object, end != std::string_view::npos ? own.path.substr(0, end) : std::string_view()};
  }

  void note_versions(Dropped& dropped, JsonValue saved) const {
    dropped[record_of(target(saved))].push_back(saved.find("versions"));
  }

  /// Whether a migration may have made this override of a dropped one, which then counts no more.
  bool take_older(Dropped& dropped, JsonValue saved) const {
    std::vector<JsonValue>& then = dropped[record_of(target(saved))];
    if (then.empty() ||
        std::ranges::equal(then.back().item_list(), saved.find("versions").item_list(), &same_json))
      return false;
    then.pop_back();
    return true;
  }

  /// Where both builds have renamed or migrated what an override changes, one side may have reverted it. The
  /// other side's then looks new, and taking it would undo the revert.
  void doubt_new_overrides() {
    const auto by_value = [](const OverrideTarget& own) {
      return json_hash_pair(json_hash_pair(own.object, static_cast<std::uint64_t>(own.kind)),
                            json_hash(own.value));
    };
    Dropped dropped;
    std::unordered_multiset<std::uint64_t> gone;
    for (const MergeRow& row : std::span(table.rows).first(table.base_size)) {
      if (row.ours || row.theirs || target(row.base).kind == Kind::unknown) continue;
      gone.insert(by_value(target(row.base)));
      note_versions(dropped, row.base);
    }
    if (gone.empty()) return;
    const std::span<MergeRow> added = std::span(table.rows).subspan(table.base_size);
    for (const MergeRow& row : added) {
      if (!row.ours || !row.theirs || target(row.ours).kind == Kind::unknown) continue;
      if (const auto same = gone.find(by_value(target(row.ours))); same != gone.end()) gone.erase(same);
      take_older(dropped, row.ours);
    }
    for (MergeRow& row : added) {
      const JsonValue saved = any_of_sides(row);
      if ((row.ours && row.theirs) || target(saved).kind == Kind::unknown) continue;
      if (take_older(dropped, saved) || gone.contains(by_value(target(saved))))
        row.refuses_theirs = row.may_be_renamed = true;
    }
  }

  std::map<Key, OverrideTarget> targets_;
  std::map<Key, std::string> insert_names_;
};

}  // namespace tain::detail
