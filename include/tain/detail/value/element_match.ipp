// Defines what element_match.hpp declares.
#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>
#include <utility>

#include <tain/detail/value/alignment.hpp>
#include <tain/detail/value/element_match.hpp>

namespace tain::detail {

inline std::uint64_t hash_of_identity(const ElementPrint& print) noexcept {
  return stable_hash(~print.kind, print.key);
}

inline std::uint64_t hash_of_field(const ElementPrint& print, std::uint64_t field) noexcept {
  return stable_hash(print.kind + (std::uint64_t{1} << 40U), field >> 12U);
}

TAIN_DETAIL_ONCE ElementIndex::ElementIndex(std::vector<ElementPrint> prints) : prints_(std::move(prints)) {
  std::size_t count = 1;
  for (const ElementPrint& print : prints_) count += 2U + print.size;
  slots_.resize(std::bit_ceil(count + count / 2 + 1));
  for (std::size_t i = 0; i < prints_.size(); ++i) {
    const ElementPrint& print = prints_[i];
    has_keys_ = has_keys_ || print.key != 0;
    add(hash_of_identity(print), i);
    add(print.whole(), i);
    for (const std::uint64_t field : print.fields()) add(hash_of_field(print, field), i);
  }
  for (ElementPrint& print : prints_) {
    print.is_sole = (print.kind != 0 || print.key != 0) && with_identity(print) != nowhere;
    print.is_unique = with_whole(print) != nowhere;
    for (std::uint64_t& field : std::span(print.field, print.size)) {
      field &= ~ElementPrint::is_distinctive;
      if (with_field(print, field) != nowhere) field |= ElementPrint::is_distinctive;
    }
  }
}

TAIN_DETAIL_ONCE std::size_t ElementIndex::slot_for(std::uint64_t hash) const noexcept {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = static_cast<std::size_t>(hash >> 1U) & mask;
  while (slots_[at].hash != 0 && slots_[at].hash != (hash | 1U)) at = (at + 1) & mask;
  return at;
}

TAIN_DETAIL_ONCE void ElementIndex::add(std::uint64_t hash, std::size_t position) noexcept {
  Slot& slot = slots_[slot_for(hash)];
  slot = {hash | 1U, slot.hash == 0 ? position : nowhere};
}

TAIN_DETAIL_ONCE std::size_t ElementIndex::with_identity(const ElementPrint& print) const noexcept {
  return slots_[slot_for(hash_of_identity(print))].position;
}

TAIN_DETAIL_ONCE std::size_t ElementIndex::with_whole(const ElementPrint& print) const noexcept {
  return slots_[slot_for(print.whole())].position;
}

TAIN_DETAIL_ONCE std::size_t ElementIndex::with_field(const ElementPrint& print,
                                                      std::uint64_t field) const noexcept {
  return slots_[slot_for(hash_of_field(print, field))].position;
}

/// Counts the properties in which two elements agree and differ.
struct Resemblance {
  Resemblance(const ElementPrint& a, const ElementPrint& b) noexcept {
    const auto has = [](const ElementPrint& print, std::uint64_t field, std::uint64_t mask) {
      return std::ranges::any_of(print.fields(),
                                 [&](std::uint64_t one) { return ((one ^ field) & mask) == 0; });
    };
    const auto count = [](std::uint64_t field, unsigned& all, unsigned& labels) {
      ++all;
      labels += (field & ElementPrint::is_label) != 0 ? 1U : 0U;
    };
    for (const std::uint64_t field : a.fields()) {
      has(b, field, ~std::uint64_t{3}) ? count(field, same, same_labels) : count(field, other, other_labels);
    }
    for (const std::uint64_t field : b.fields()) {
      if (!has(a, field, 0xffc)) count(field, other, other_labels);
    }
  }

  /// Enough to know it anywhere in the list.
  [[nodiscard]] bool is_close() const noexcept {
    return same_labels > other_labels || (other_labels == 0 && same > other);
  }
  /// Enough to know it in its old place. One that is called otherwise, and has other values, has replaced it.
  [[nodiscard]] bool may_be_edited() const noexcept { return same != 0 || other_labels == 0 || other <= 1; }

  unsigned same = 0, other = 0, same_labels = 0, other_labels = 0;
};

class ElementMatcher {
 public:
  ElementMatcher(ListPart then, const ElementIndex& now)
      : then_(then), index_(now), now_(now.prints()), found_(then.prints.size(), nowhere) {}

  std::vector<std::size_t> run() && {
    const std::span<const ElementPrint> olds = then_.prints;
    for (std::size_t i = 0; i < olds.size(); ++i) {
      if (olds[i].is_sole) pair(i, index_.with_identity(olds[i]));
    }
    for (std::size_t i = 0; i < olds.size(); ++i) {
      if (olds[i].is_unique && found_[i] == nowhere) pair(i, index_.with_whole(olds[i]));
    }
    if (count_ == olds.size()) return std::move(found_);
    pair_by_distinctive_fields();
    std::vector<Kept> pairs;
    for (std::size_t i = 0; i < olds.size(); ++i) {
      if (found_[i] != nowhere) pairs.push_back({i, found_[i]});
    }
    Kept start{0, 0};
    for (const Kept fixed : longest_in_order(pairs)) {
      pair_in_gap(start, fixed);
      start = {fixed.from + 1, fixed.to + 1};
    }
    pair_in_gap(start, {olds.size(), now_.size()});
    if (count_ != olds.size() && olds.size() == then_.size && is_comparable(olds.size(), now_.size()))
      pair_moved_runs();
    return std::move(found_);
  }

 private:
  using Positions = std::vector<std::size_t>;
  struct Sides {
    Positions olds;
    Positions news;
  };

  /// Each of many overrides must not go over all of a long list.
  static bool is_comparable(std::size_t olds, std::size_t news) noexcept { return news <= 8 * olds + 256; }

  [[nodiscard]] const ElementPrint& old(std::size_t i) const noexcept { return then_.prints[i]; }
  [[nodiscard]] bool is_equal(std::size_t i, std::size_t position) const noexcept {
    return old(i).whole() == now_[position].whole();
  }

  [[nodiscard]] bool is_taken(std::size_t position) const {
    return taken_.empty() ? std::ranges::find(found_, position) != found_.end() : taken_[position];
  }

  void pair(std::size_t i, std::size_t position) {
    if (position == nowhere || is_taken(position) || !may_be_same(old(i), now_[position])) return;
    found_[i] = position;
    ++count_;
    if (!taken_.empty()) taken_[position] = true;
  }

  void pair_by_distinctive_fields() {
    std::unordered_map<std::size_t, std::size_t> claims;
    for (std::size_t i = 0; i < found_.size(); ++i) {
      if (found_[i] != nowhere) continue;
      std::size_t candidate = nowhere;
      bool has_rival = false;
      for (const std::uint64_t field : old(i).fields()) {
        const std::size_t at =
            (field & ElementPrint::is_distinctive) != 0 ? index_.with_field(old(i), field) : nowhere;
        if (at == nowhere || at == candidate || is_taken(at)) continue;
        const Resemblance alike(old(i), now_[at]);
        const bool is_in_place =
            then_.size == now_.size() && at == then_.first + i && alike.other_labels == 0;
        if (!alike.is_close() && !is_in_place) continue;
        has_rival = has_rival || candidate != nowhere;
        candidate = at;
      }
      if (candidate == nowhere || has_rival) continue;
      if (const auto [claim, is_first] = claims.emplace(candidate, i); !is_first) claim->second = nowhere;
    }
    for (const auto& [position, i] : claims) {
      if (i != nowhere) pair(i, position);
    }
  }

  /// A gap may reach into elements that `then_` does not have. If its length is as it was, this cuts it back
  /// to the outermost element that is unchanged; otherwise it gives false.
  bool close_gap(Kept& start, Kept& end) const noexcept {
    const std::size_t before = start.from == 0 ? then_.first : 0;
    const std::size_t after = end.from == found_.size() ? then_.size - then_.first - found_.size() : 0;
    if (before + after == 0) return true;
    if (end.to - start.to != before + end.from - start.from + after) return false;
    start.to += before;
    end.to -= after;
    while (before != 0 && start.from < end.from && !is_equal(start.from, start.to))
      start = {start.from + 1, start.to + 1};
    while (after != 0 && start.from < end.from && !is_equal(end.from - 1, end.to - 1))
      end = {end.from - 1, end.to - 1};
    return true;
  }

  void pair_in_gap(Kept start, Kept end) {
    if (start.from == end.from || start.to == end.to || !close_gap(start, end) ||
        !is_comparable(found_.size(), end.to - start.to))
      return;
    const bool by_key =
        index_.has_keys() && std::ranges::any_of(then_.prints.subspan(start.from, end.from - start.from),
                                                 [](const ElementPrint& print) { return print.key != 0; });
    std::map<std::pair<std::uint64_t, std::uint64_t>, Sides> groups;
    for (std::size_t i = start.from; i < end.from; ++i) {
      if (found_[i] == nowhere) groups[{old(i).kind, by_key ? old(i).key : 0}].olds.push_back(i);
    }
    for (std::size_t i = start.to; i < end.to; ++i) {
      const auto group = groups.find({now_[i].kind, by_key ? now_[i].key : 0});
      if (group != groups.end() && !is_taken(i)) group->second.news.push_back(i);
    }
    for (const auto& [identity, sides] : groups) align(sides);
  }

  /// The pairs on which aligning from the front and from the back agree. Which of several equal elements was
  /// added or removed is anyone's guess.
  static std::vector<Kept> agreed(const std::vector<Kept>& forward, std::vector<std::uint64_t> from,
                                  std::vector<std::uint64_t> to) {
    std::ranges::reverse(from);
    std::ranges::reverse(to);
    Positions backward(from.size(), nowhere);
    for (const Kept one : Aligner::align(from, to))
      backward[from.size() - 1 - one.from] = to.size() - 1 - one.to;
    std::vector<Kept> both;
    for (const Kept one : forward) {
      if (backward[one.from] == one.to) both.push_back(one);
    }
    return both;
  }

  void align(const Sides& sides) {
    std::vector<std::uint64_t> from;
    std::vector<std::uint64_t> to;
    for (const std::size_t i : sides.olds) from.push_back(old(i).whole());
    for (const std::size_t i : sides.news) to.push_back(now_[i].whole());
    const Kept end{from.size(), to.size()};
    const std::vector<Kept> forward = Aligner::align(from, to);
    if (from.size() == to.size() && Aligner::is_better_in_place(from, to, forward))
      return pair_in_place(sides, {0, 0}, end);
    Kept start{0, 0};
    for (const Kept one : agreed(forward, std::move(from), std::move(to))) {
      pair_in_place(sides, start, one);
      pair(sides.olds[one.from], sides.news[one.to]);
      start = {one.from + 1, one.to + 1};
    }
    pair_in_place(sides, start, end);
  }

  /// If one was replaced, those that differ beside it may have shifted, and are not paired.
  void pair_in_place(const Sides& sides, Kept start, Kept end) {
    if (end.from - start.from != end.to - start.to) return;
    for (Kept run = start, at = start; at.from <= end.from; at = {at.from + 1, at.to + 1}) {
      if (at.from < end.from && !is_equal(sides.olds[at.from], sides.news[at.to])) continue;
      bool is_edited = true;
      for (std::size_t i = 0; run.from + i < at.from; ++i) {
        is_edited = is_edited &&
                    Resemblance(old(sides.olds[run.from + i]), now_[sides.news[run.to + i]]).may_be_edited();
      }
      for (std::size_t i = 0; is_edited && run.from + i < at.from; ++i)
        pair(sides.olds[run.from + i], sides.news[run.to + i]);
      if (at.from < end.from) pair(sides.olds[at.from], sides.news[at.to]);
      run = {at.from + 1, at.to + 1};
    }
  }

  /// Equal elements that were adjacent, and still are, though another has moved past them.
  void pair_moved_runs() {
    std::unordered_map<std::uint64_t, Sides> groups;
    for (std::size_t i = 0; i < found_.size(); ++i) {
      if (found_[i] == nowhere) groups[old(i).whole()].olds.push_back(i);
    }
    for (std::size_t i = 0; i < now_.size(); ++i) {
      const auto group = groups.find(now_[i].whole());
      if (group != groups.end() && !is_taken(i)) group->second.news.push_back(i);
    }
    const auto is_run = [](const Positions& all) { return all.back() - all.front() + 1 == all.size(); };
    for (const auto& [whole, sides] : groups) {
      if (sides.olds.size() < 2 || sides.olds.size() != sides.news.size() || !is_run(sides.olds) ||
          !is_run(sides.news))
        continue;
      for (std::size_t i = 0; i < sides.olds.size(); ++i) pair(sides.olds[i], sides.news[i]);
    }
  }

  ListPart then_;
  const ElementIndex& index_;
  std::span<const ElementPrint> now_;
  Positions found_;
  /// Empty where `found_` is short enough to be searched.
  std::vector<bool> taken_ = std::vector<bool>(found_.size() > 16 ? now_.size() : 0);
  std::size_t count_ = 0;
};

TAIN_DETAIL_ONCE std::vector<std::size_t> match_elements(ListPart then, const ElementIndex& now) {
  return ElementMatcher(then, now).run();
}

TAIN_DETAIL_ONCE std::vector<std::size_t> match_elements(std::vector<ElementPrint> then,
                                                         std::vector<ElementPrint> now) {
  const ElementIndex olds(std::move(then));
  return match_elements({olds.prints(), 0, olds.prints().size()}, ElementIndex(std::move(now)));
}

}  // namespace tain::detail
