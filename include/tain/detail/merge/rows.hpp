// The items of one list or object across the three sides, and the order in which the result has them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <tain/detail/merge/document.hpp>
#include <tain/detail/type/function_ref.hpp>
#include <tain/detail/value/alignment.hpp>

namespace tain::detail {

/// One item, as each side has it.
struct MergeRow : MergeSides {
  /// What theirs did to it cannot stand beside another change of ours.
  bool refuses_theirs = false;
  /// Beside `refuses_theirs`: one side has it, and it may be the base's value under a new name.
  bool may_be_renamed = false;
  /// The side that has it has not changed it, whatever its text.
  bool is_unchanged = false;
  /// It is a list that one side has left out because it is empty there.
  bool is_emptied = false;
  bool is_written = false;
  /// The sides put it in different places.
  bool is_misplaced = false;
};

struct MergeRows {
  MergeRows() = default;
  explicit MergeRows(std::span<const JsonValue> base) : base_size(base.size()) {
    rows.reserve(base.size() + 4);
    for (const JsonValue item : base) rows.emplace_back().base = item;
  }

  /// These take a side's items in order. `row` is `nowhere` for an item that has none yet.
  void add_ours(JsonValue item, std::size_t row) { rows[add(ours, row)].ours = item; }
  void add_theirs(JsonValue item, std::size_t row) { rows[add(theirs, row)].theirs = item; }

  /// Those of the base come first, in its order.
  std::vector<MergeRow> rows;
  std::size_t base_size = 0;
  /// The row of each item of a side.
  std::vector<std::size_t> ours, theirs;

 private:
  std::size_t add(std::vector<std::size_t>& side, std::size_t row) {
    if (row == nowhere) row = rows.size(), rows.emplace_back();
    return side.emplace_back(row);
  }
};

/// Items that neither side moved keep their order. One that a side added or moved goes before the next item
/// that this side left in place.
class RowOrder {
 public:
  /// Says of two items between the same neighbours whether theirs goes first. `by_place` is the usual answer.
  using TheirsFirst = FunctionRef<bool(JsonValue ours, JsonValue theirs, bool by_place)>;

  /// The rows that are written.
  static std::vector<std::size_t> of(MergeRows& table, TheirsFirst theirs_first) {
    RowOrder order(table, theirs_first);
    for (std::size_t row = 0; row < table.base_size; ++row) {
      if (!table.rows[row].is_written || order.ours_.gaps[row] != nowhere ||
          order.theirs_.gaps[row] != nowhere)
        continue;
      order.add_up_to(row);
      order.result_.push_back(row);
    }
    order.add_up_to(table.base_size);
    return std::move(order.result_);
  }

 private:
  struct Placed {
    Placed(const MergeRows& table, std::span<const std::size_t> side) : gaps(table.rows.size(), nowhere) {
      std::vector<Kept> staying;
      staying.reserve(side.size());
      bool is_in_order = true;
      for (std::size_t i = 0; i < side.size(); ++i) {
        if (side[i] >= table.base_size) continue;
        is_in_order = is_in_order && (staying.empty() || staying.back().to < side[i]);
        staying.push_back({i, side[i]});
      }
      if (!is_in_order) staying = longest_in_order(staying);
      for (std::size_t i = 0, next = 0; i < side.size(); ++i) {
        if (next < staying.size() && staying[next].from == i) {
          ++next;
        } else if (table.rows[side[i]].is_written) {
          gaps[side[i]] = next < staying.size() ? staying[next].to : table.base_size;
          rows.push_back(side[i]);
        }
      }
    }

    /// The next row if it goes before the base's `limit`, or `nowhere`.
    [[nodiscard]] std::size_t peek(std::size_t limit) const noexcept {
      return taken < rows.size() && gaps[rows[taken]] <= limit ? rows[taken] : nowhere;
    }

    /// For each row that the side added or moved, the base's row that it goes before.
    std::vector<std::size_t> gaps;
    std::vector<std::size_t> rows;
    std::size_t taken = 0;
  };

  RowOrder(MergeRows& table, TheirsFirst theirs_first)
      : rows_(table.rows),
        ours_(table, table.ours),
        theirs_(table, table.theirs),
        theirs_first_(theirs_first) {
    result_.reserve(rows_.size());
  }

  void add_up_to(std::size_t limit) {
    const std::size_t start = std::exchange(start_, limit + 1);
    const auto is_here = [&](std::size_t gap) { return gap >= start && gap <= limit; };
    for (;;) {
      const std::size_t a = ours_.peek(limit);
      const std::size_t b = theirs_.peek(limit);
      if (a == nowhere && b == nowhere) return;
      // An item that both have placed goes where ours has it, and keeps the others on their side of it.
      const bool is_b_ours_too = b != nowhere && ours_.gaps[b] != nowhere;
      if (is_b_ours_too && (a == nowhere || !is_here(ours_.gaps[b]) || is_added(b))) {
        rows_[b].is_misplaced = !is_here(ours_.gaps[b]);
        ++theirs_.taken;
      } else if (b != nowhere && !is_b_ours_too &&
                 (a == nowhere || is_here(theirs_.gaps[a]) ||
                  theirs_first_(rows_[a].ours, rows_[b].theirs, theirs_.gaps[b] < ours_.gaps[a]))) {
        result_.push_back(b);
        ++theirs_.taken;
      } else {
        result_.push_back(a);
        if (added_.empty() && theirs_.gaps[a] != nowhere) added_.resize(rows_.size());
        if (!added_.empty()) added_[a] = true;
        ++ours_.taken;
      }
    }
  }

  [[nodiscard]] bool is_added(std::size_t row) const noexcept { return !added_.empty() && added_[row]; }

  std::vector<MergeRow>& rows_;
  Placed ours_;
  Placed theirs_;
  TheirsFirst theirs_first_;
  std::vector<std::size_t> result_;
  std::vector<bool> added_;
  std::size_t start_ = 0;
};

}  // namespace tain::detail
