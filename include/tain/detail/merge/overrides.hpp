// Pairs the overrides of an instance by what they override.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>

#include <tain/detail/graph/ids.hpp>
#include <tain/detail/merge/elements.hpp>
#include <tain/detail/merge/members.hpp>
#include <tain/detail/value/path.hpp>

namespace tain::detail {

/// Whether two overrides say the same but for their values.
inline bool has_same_target(JsonValue a, JsonValue b) {
  return std::ranges::all_of(member_rows({a, b, {}}, true).rows, [](const MergeRow& member) {
    return equal_ignoring_case(any_of_sides(member).key(), "value") || same_json(member.base, member.ours);
  });
}

/// A value means something only in its versions. Two that the base lacks each replace the prefab's whole, so
/// nothing tells what either has changed in it.
inline bool can_merge_override(const MergeSides& overrides, const MergeSides& values) {
  return values.base && values.ours && values.theirs &&
         same_json(overrides.ours.find("versions"), overrides.theirs.find("versions"));
}

/// What a saved override changes.
struct OverrideTarget {
  enum class Kind : std::uint8_t { set, insert, erase, unknown };

  explicit OverrideTarget(JsonValue saved) : value(saved.find("value")) {
    constexpr std::string_view words[] = {"set", "insert", "erase"};
    for (std::size_t i = 0; i < std::size(words); ++i) {
      if (const JsonValue found = saved.find(words[i])) kind = static_cast<Kind>(i), path = found.text();
    }
    if (const JsonValue id = saved.find("object")) object = parse_id(id.text()).value_or(0);
    if (const JsonValue found = saved.find("was")) was = found.text();
    std::string spare;
    place = join({object, " "});
    for (std::string_view rest = path; !rest.empty();) {
      const Result<Step> step = take_step(rest, rest.size() == path.size(), spare);
      if (!step) {
        kind = Kind::unknown;
        break;
      }
      ends.push_back(place.size());
      const bool is_index = step->bracketed && !step->quoted && parse_index(step->text) != SIZE_MAX;
      if (is_index) lists.push_back(place.size());
      const JsonValue type = value ? value.pointee().find(type_key) : JsonValue();
      is_in_list = (is_index && !was.empty()) || (is_index && value && value.is_address()) ||
                   (step->bracketed && type && parse_type_step(step->text).name == type.text());
      // An index says only how many elements its own side has before that one.
      place += is_index && !was.empty() ? "\n*" : join({"\n", step->text});
    }
    if (ends.empty() || !value) kind = Kind::unknown;
  }

  /// The list or map that an insert or erase changes.
  [[nodiscard]] std::string_view container() const noexcept {
    return std::string_view(place).substr(0, ends.back());
  }
  [[nodiscard]] bool adds_element() const noexcept { return kind == Kind::insert && is_in_list; }

  Kind kind = Kind::unknown;
  ObjectId object = 0;
  std::string_view path;
  /// Identifies the elements on the path. Releases before 0.2 wrote none.
  std::string_view was;
  JsonValue value;
  /// The object and the steps, a line for each.
  std::string place;
  /// The lengths of `place` before each step, and before each that is a number.
  std::vector<std::size_t> ends, lists;
  /// Its last step names an element, and not a map's key.
  bool is_in_list = false;
};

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
    if (own.kind == Kind::erase && own.is_in_list && own.was.empty())
      return join({"erase ", own.container(), "\n", json_hash(own.value)});
    return join({static_cast<std::size_t>(own.kind), " ", own.place, "\n", own.was});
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

  /// What one side's new and changed overrides touch.
  struct Changes {
    /// Values that are set or erased, each with what identifies its elements.
    std::multimap<std::string_view, const OverrideTarget*> replaced;
    /// All that holds a changed value.
    std::set<std::string_view> around;
    /// Containers whose elements have moved, and those in which an override goes by a number alone.
    std::set<std::string_view> shifted, counted;
  };

  [[nodiscard]] Changes changes_of(JsonValue MergeSides::* side, JsonValue MergeSides::* other) const {
    Changes changes;
    for (const MergeRow& row : table.rows) {
      const JsonValue saved = row.*side ? row.*side : row.base;
      if (!saved || target(saved).kind == Kind::unknown) continue;
      const OverrideTarget& own = target(saved);
      const std::string_view place = own.place;
      const bool is_new_or_gone =
          !row.base == static_cast<bool>(row.*side) && !row.base != static_cast<bool>(row.*other);
      if (is_new_or_gone && own.kind != Kind::set &&
          (own.is_in_list || (!own.lists.empty() && own.lists.back() == own.ends.back())))
        changes.shifted.insert(own.container());
      if (!(row.*side) ||
          (row.base ? !is_edited(target(row.base).value, own.value) : static_cast<bool>(row.*other)))
        continue;
      if (!own.adds_element()) changes.replaced.emplace(place, &own);
      for (const std::size_t end : own.ends) changes.around.insert(place.substr(0, end));
      for (const std::size_t end : own.lists) {
        if (own.was.empty() && (own.kind == Kind::set || end != own.ends.back()))
          changes.counted.insert(place.substr(0, end));
      }
    }
    return changes;
  }

  /// An override of theirs gives way to one of ours that changes a part of the same value, or all of it. It
  /// does too where it counts on an index that ours has moved, or moves one that ours counts on.
  void refuse_overlaps() {
    const Changes ours = changes_of(&MergeSides::ours, &MergeSides::theirs);
    for (MergeRow& row : table.rows) {
      if (row.base || row.ours || target(row.theirs).kind == Kind::unknown) continue;
      const OverrideTarget& own = target(row.theirs);
      const std::string_view place = own.place;
      const auto is_replaced = [&](std::size_t end) {
        return ours.replaced.contains(place.substr(0, end)) && !place.substr(0, end).contains("\n*");
      };
      const auto is_shifted = [&](std::size_t end) {
        return own.was.empty() && (own.kind == Kind::set || end != own.ends.back()) &&
               ours.shifted.contains(place.substr(0, end));
      };
      row.refuses_theirs = std::ranges::any_of(own.ends, is_replaced) ||
                           std::ranges::any_of(own.lists, is_shifted) ||
                           (!own.adds_element() && !place.contains("\n*") &&
                            (is_replaced(place.size()) || ours.around.contains(place))) ||
                           (own.kind != Kind::set && ours.counted.contains(own.container()));
    }
  }

  std::map<Key, OverrideTarget> targets_;
  std::map<Key, std::string> insert_names_;
};

}  // namespace tain::detail
