// Merges one value of three sides, and writes the result as it goes.
#pragma once

#include <algorithm>
#include <string>
#include <unordered_set>
#include <vector>

#include <tain/detail/merge/conflicts.hpp>
#include <tain/detail/merge/elements.hpp>
#include <tain/detail/merge/members.hpp>
#include <tain/detail/merge/output.hpp>
#include <tain/detail/merge/overrides.hpp>
#include <tain/detail/merge/scene_objects.hpp>
#include <tain/detail/merge/whole_values.hpp>

namespace tain::detail {

/// What the values of one pass over the documents have in common.
struct MergePass {
  /// Null unless the documents are scenes.
  const SceneObjects* scene;
  MergeSides scene_objects;
  bool has_base;
  bool pretty;
  std::size_t max_bytes;
  CommentMerger comments;
  PropertyOrder property_order;
  MergeConflicts conflicts;
  /// The references of ours that were written, though the result lacks their objects.
  std::vector<std::uint32_t> broken{};
  /// All that were written, if the scene `may_detach`.
  std::vector<SceneObjects::WrittenReference> references{};
  /// The names of the shared objects that pointers were written for, and by name the path of the first.
  std::vector<std::uint32_t> shared{};
  std::unordered_map<std::uint32_t, std::string> shared_paths{};
};

class ValueMerger {
 public:
  ValueMerger(MergePass& pass, MergedText& text) noexcept : pass_(pass), out_(text, pass.pretty) {}

  /// One side may lack it. It stops early once the text is past the limit.
  void merge(const MergeSides& sides, const Trail& trail) {
    const auto [base, ours, theirs] = sides;
    if (!theirs || !ours) return copy(ours ? ours : theirs, ours ? Side::ours : Side::theirs, trail);
    // The root value may need an object, though only one side has changed the objects.
    if (pass_.scene != nullptr && ours.index() == pass_.scene_objects.ours.index())
      return merge_objects(sides, trail);
    if (((base ? base.node().marks_inside : 0) | ours.node().marks_inside | theirs.node().marks_inside) ==
        0) {
      if ((base && base.bytes() == theirs.bytes()) || ours.bytes() == theirs.bytes()) return copy_plain(ours);
      if (base && base.bytes() == ours.bytes()) return copy_plain(theirs);
    }
    if (!can_merge_items(sides, pass_.has_base)) return merge_whole(sides, trail);
    ours.is_list() ? merge_elements(sides, trail) : merge_members(sides, trail);
  }

 private:
  enum class Side : std::uint8_t { ours, theirs, both };

  [[nodiscard]] bool is_too_long() const noexcept { return out_.size() > pass_.max_bytes; }

  static Trail member_trail(const Trail& trail, JsonValue member) noexcept {
    return is_plain_name(member.key()) ? trail.field(member.key()) : trail.key(member.key());
  }

  template <class Write>
  void item(const MergeSides& sides, std::string_view key, Write write) {
    if (is_too_long()) return;
    if (!pass_.comments.has_any()) return out_.item(key), write();
    out_.item(key, pass_.comments.take(sides, CommentPlace::before));
    write();
    out_.end_with(pass_.comments.take(sides, CommentPlace::after));
  }

  void close(const MergeSides& sides) {
    out_.close(any_of_sides(sides).is_list(), pass_.comments.take(sides, CommentPlace::before_close));
  }

  void put_address(JsonValue address, std::string_view target) {
    if (pass_.scene != nullptr && pass_.scene->may_detach()) pass_.references.push_back({holder_, address});
    out_.put("{");
    out_.put_key(address.first_item().key_bytes());
    out_.put(target);
    out_.put("}");
  }

  /// For a value without marks.
  void copy_plain(JsonValue value) {
    if (value.kind() < TreeKind::list) return out_.put(value.bytes());
    if (value.is_address()) return put_address(value, value.first_item().bytes());
    if (is_too_long()) return;
    out_.open(value.is_list());
    for (const JsonValue part : value.items()) {
      out_.item(part.key_bytes());
      part.kind() < TreeKind::list ? out_.put(part.bytes()) : copy_plain(part);
    }
    out_.close(value.is_list());
  }

  void copy(JsonValue value, Side side, const Trail& trail) {
    if (value.node().marks_inside == 0 || value.kind() < TreeKind::list) return copy_plain(value);
    if (value.is_pointer()) {
      if (!pass_.shared_paths.contains(value.shared_name())) {
        // Each of a chain of objects would otherwise have the paths of all before it.
        pass_.shared_paths.emplace(value.shared_name(), trail.path().substr(0, 1000));
        pass_.shared.push_back(value.shared_name());
      }
      return out_.pointer(value.shared_name());
    }
    if (value.is_address()) return copy_address(value, side, trail);
    const auto alone = [&](JsonValue one) {
      return side == Side::theirs ? MergeSides{{}, {}, one} : MergeSides{{}, one, {}};
    };
    out_.open(value.is_list());
    std::size_t index = 0;
    for (const JsonValue part : value.items()) {
      if (part.has(merge_mark::moved)) {
        pass_.conflicts.add({{}, {}, part}, trail.index(index++));
        continue;
      }
      item(alone(part), part.key_bytes(),
           [&] { copy(part, side, value.is_list() ? trail.index(index++) : member_trail(trail, part)); });
    }
    close(alone(value));
  }

  void copy_address(JsonValue address, Side side, const Trail& trail) {
    if (address.has(merge_mark::broken) && side == Side::theirs) {
      pass_.conflicts.add({{}, {}, address}, trail);
      return out_.put("null");
    }
    if (address.has(merge_mark::broken) && side == Side::ours) pass_.broken.push_back(address.index());
    address.has(merge_mark::renamed) ? put_address(address, join({"\"", address.first_item().text(), "\""}))
                                     : copy_plain(address);
  }

  /// Keeping a reference to an object that stays is a part of that object's conflict, and none of its own.
  static bool only_keeps_object(const MergeSides& sides) {
    return sides.ours && sides.ours.is_address() && sides.ours.has(merge_mark::needed) &&
           (!sides.theirs || sides.theirs.kind() == TreeKind::null);
  }

  void merge_whole(const MergeSides& sides, const Trail& trail) {
    const auto [base, ours, theirs] = sides;
    if (same_json(ours, theirs)) return copy(ours, Side::both, trail);
    if (!is_edited(base, theirs)) return copy(ours, Side::ours, trail);
    if (!is_edited(base, ours) && !theirs.has(merge_mark::broken)) return copy(theirs, Side::theirs, trail);
    if (!only_keeps_object(sides)) pass_.conflicts.add(sides, trail);
    copy(ours, Side::ours, trail);
  }

  struct Outcome {
    bool is_written;
    bool conflicts;
  };

  static Outcome outcome_of(const MergeRow& row) {
    if (row.refuses_theirs) return {static_cast<bool>(row.ours), true};
    if (row.is_emptied) return {true, false};
    if (row.ours && (row.theirs || !row.base)) return {true, false};
    if (!row.base) return {!row.theirs.has(merge_mark::broken), row.theirs.has(merge_mark::broken)};
    const JsonValue side = row.ours ? row.ours : row.theirs;
    const bool is_changed = side && !row.is_unchanged && is_edited(row.base, side);
    return {is_changed && row.ours, is_changed && !only_keeps_object(row)};
  }

  static std::string_view refusal_of(const MergeRow& row) noexcept {
    if (row.may_be_renamed)
      return "it may be a value of the base that was renamed or migrated, and that the other side has reset";
    return row.refuses_theirs ? "it clashes with another change of ours" : "";
  }

  /// Decides which rows are written, and reports what is refused.
  template <class TrailOf>
  void settle(MergeRows& table, TrailOf trail_of) {
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      MergeRow& row = table.rows[i];
      const Outcome outcome = outcome_of(row);
      row.is_written = outcome.is_written;
      if (outcome.conflicts) pass_.conflicts.add(row, trail_of(i), refusal_of(row));
      if (row.refuses_theirs) row.theirs = {};
    }
  }

  /// `write(row, trail)` writes an element.
  template <class Write>
  void write_elements(const MergeSides& sides, MergeRows& table, const Trail& trail,
                      RowOrder::TheirsFirst theirs_first, Write write) {
    // A conflict has the index that its element has in ours, or else in theirs.
    std::vector<std::size_t> indices(table.rows.size());
    for (std::size_t i = 0; i < table.theirs.size(); ++i) indices[table.theirs[i]] = i;
    for (std::size_t i = 0; i < table.ours.size(); ++i) indices[table.ours[i]] = i;
    settle(table, [&](std::size_t row) { return trail.index(indices[row]); });
    out_.open(true);
    for (const std::size_t i : RowOrder::of(table, theirs_first))
      item(table.rows[i], {}, [&] { write(table.rows[i], trail.index(indices[i])); });
    close(sides);
  }

  void merge_elements(const MergeSides& sides, const Trail& trail) {
    MergeRows table = ElementRows::of(sides);
    const auto count = static_cast<std::size_t>(
        std::ranges::count_if(table.rows, [](const MergeRow& row) { return outcome_of(row).is_written; }));
    if (count != table.base_size && may_be_array(sides)) return merge_whole(sides, trail);
    const auto by_place = [](JsonValue, JsonValue, bool is_earlier) { return is_earlier; };
    write_elements(sides, table, trail, by_place, [&](const MergeRow& row, const Trail& at) {
      if (row.is_misplaced && (row.base || !row.ours.is_address()))
        pass_.conflicts.add(row, at, "the sides have put it in different places");
      merge(row, at);
    });
  }

  void merge_overrides(const MergeSides& sides, const Trail& trail) {
    OverrideRows overrides(sides);
    const auto theirs_first = [&](JsonValue ours, JsonValue theirs, bool by_place) {
      return overrides.is_theirs_first(ours, theirs, by_place);
    };
    write_elements(sides, overrides.table, trail, theirs_first, [&](const MergeRow& row, const Trail& at) {
      if (!row.ours || !row.theirs) return merge(row, at);
      const MergeSides values{row.base.find("value"), row.ours.find("value"), row.theirs.find("value")};
      // Two values that the base lacks each replace the prefab's whole, so nothing tells what either has
      // changed.
      if (!values.ours || !values.theirs || !have_same_versions(row) ||
          (!values.base && !same_json(values.ours, values.theirs)))
        return merge_whole(row, at);
      // A path goes with what identifies the elements on it, so both come from one side.
      const bool is_ours =
          !row.base || !has_same_target(row.base, row.ours) || has_same_target(row.base, row.theirs);
      out_.open(false);
      for (const MergeRow& member : member_rows(row, true).rows) {
        const JsonValue own = is_ours ? member.ours : member.theirs;
        if (!own) continue;
        item(member, own.key_bytes(), [&] {
          own.index() == (is_ours ? values.ours : values.theirs).index()
              ? merge(values, at.field("value"))
              : copy(own, is_ours ? Side::ours : Side::theirs, at);
        });
      }
      close(row);
    });
  }

  void merge_members(const MergeSides& sides, const Trail& trail) {
    const RecordHeading heading(sides.ours);
    if (heading.prefab || !have_same_keys(sides)) return merge_different_members(sides, heading, trail);
    out_.open(false);
    JsonValue::Items base = sides.base.items();
    for (JsonValue::Items ours = sides.ours.items(), theirs = sides.theirs.items(); !ours.empty();
         ++base, ++ours, ++theirs) {
      const MergeSides member{*base, *ours, *theirs};
      item(member, member.ours.key_bytes(), [&] { merge(member, member_trail(trail, member.ours)); });
    }
    close(sides);
  }

  void merge_different_members(const MergeSides& sides, const RecordHeading& heading, const Trail& trail) {
    MergeRows table = member_rows(sides, !heading.is_empty());
    // A scene's load makes one value of a property that it has under two names.
    if (pass_.scene == nullptr) refuse_renames(table);
    doubt_new_members(table, sides);
    const auto is_override_list = [&](JsonValue member) {
      return heading.prefab && member.is_list() && equal_ignoring_case(member.key(), "overrides");
    };
    for (MergeRow& row : table.rows) {
      if (heading.is_empty() || !row.base || !row.base.is_list() || !row.ours == !row.theirs) continue;
      const JsonValue side = any_of_sides(row);
      if (!side.is_list() || !is_edited(row.base, side)) continue;
      const MergeRows elements = is_override_list(side) ? OverrideRows(row).table : ElementRows::of(row);
      const auto conflicts = [](const MergeRow& one) { return outcome_of(one).conflicts; };
      // Only a list that has kept its elements is sure to be no array, whose default is not empty.
      if (!heading.prefab && std::ranges::any_of(elements.rows, conflicts)) continue;
      row.is_emptied =
          std::ranges::any_of(elements.rows, [](const MergeRow& one) { return outcome_of(one).is_written; });
      row.is_unchanged = std::ranges::none_of(elements.rows, conflicts);
    }
    settle(table, [&](std::size_t row) { return member_trail(trail, any_of_sides(table.rows[row])); });
    std::optional<bool> is_sorted;
    const auto theirs_first = [&](JsonValue ours, JsonValue theirs, bool by_place) {
      if (!is_sorted)
        is_sorted = !heading.type && has_sorted_keys(sides.ours) && has_sorted_keys(sides.theirs);
      return pass_.property_order.is_before(theirs.key(), ours.key())
          .value_or(*is_sorted ? json_key_less(theirs.key(), ours.key()) : by_place);
    };
    out_.open(false);
    for (const std::size_t i : RowOrder::of(table, theirs_first)) {
      const MergeRow& row = table.rows[i];
      const JsonValue named = any_of_sides(row);
      const auto is_list = [](JsonValue side) { return !side || side.is_list(); };
      const bool are_lists =
          row.is_emptied || (heading.prefab && row.ours && row.theirs && is_list(row.base) &&
                             row.ours.is_list() && row.theirs.is_list());
      item(row, named.key_bytes(), [&] {
        const Trail at = member_trail(trail, named);
        if (!are_lists) return merge(row, at);
        is_override_list(named) ? merge_overrides(row, at)
        : heading.prefab        ? merge_removals(row, at)
                                : merge_elements(row, at);
      });
    }
    close(sides);
  }

  /// The ids of the prefab's objects that an instance has removed.
  void merge_removals(const MergeSides& sides, const Trail& trail) {
    const auto id_of = [](JsonValue id) { return parse_id(id.text()).value_or(0); };
    MergeRows table = rows_by_name(sides, [&](JsonValue id) { return join({id_of(id)}); });
    const auto theirs_first = [&](JsonValue ours, JsonValue theirs, bool) {
      return id_of(theirs) < id_of(ours);
    };
    write_elements(sides, table, trail, theirs_first,
                   [&](const MergeRow& row, const Trail& at) { merge(row, at); });
  }

  void merge_objects(const MergeSides& sides, const Trail& trail) {
    out_.open(false);
    for (const SceneObjects::Object& object : pass_.scene->objects()) {
      const IdText id(object.id);
      const Trail at = trail.key(id.view());
      MergeSides kept = object;
      if (object.stays_ours) kept.theirs = {};
      if (const std::string_view cause = conflict_in(object); !cause.empty())
        pass_.conflicts.add(object, at, cause);
      if (object.base && !object.stays_ours && (!object.ours || !object.theirs)) continue;
      holder_ = static_cast<std::size_t>(&object - pass_.scene->objects().data());
      const JsonValue named = any_of_sides(object);
      const std::string renamed = named.has(merge_mark::renamed) ? join({"\"", id.view(), "\""}) : "";
      item(object, renamed.empty() ? named.key_bytes() : renamed, [&] { merge(kept, at); });
    }
    holder_ = nowhere;
    close(sides);
  }

  MergePass& pass_;
  MergeOutput out_;
  /// The position of the scene's object that is being written.
  std::size_t holder_ = nowhere;
};

}  // namespace tain::detail
