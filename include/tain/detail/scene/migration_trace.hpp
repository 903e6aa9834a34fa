// Runs a record's migrations on some edits, and judges from the keys that they use whether the result can be
// trusted.
//
// The uses are taken in turns, each of which ends with a write. What a turn writes is taken to depend on what
// it has looked up.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/value/key_watch.hpp>

namespace tain::detail {

class MigrationTrace {
 public:
  /// A key of the record, or of an object inside it.
  using Key = std::pair<std::size_t, std::string>;

  /// Watches an object of the tree, and gives its number. The first is the record. If `is_partial`, a key
  /// that it lacks may have had a value, and otherwise only one of `unknown`.
  std::size_t watch(Tree& object, bool is_partial, std::span<const std::string> unknown = {}) {
    if (raw(object).position == watched_position) return number_of(object);
    objects_.push_back({{&uses_, objects_.size()}, is_partial, unknown});
    start_watching(object, objects_.back().watch);
    return objects_.size() - 1;
  }

  [[nodiscard]] bool has_partial() const noexcept {
    return std::ranges::any_of(objects_, &Watched::is_partial);
  }

  /// The key has the value of an edit. `edit` is its position in the caller's list.
  void note_edited(Key key, std::size_t edit) { edited_.emplace(std::move(key), edit); }
  /// The key is on the way to one that has.
  void note_passed(Key key) { passed_.insert(std::move(key)); }

  struct Verdict {
    /// The edits that are combined with a value which is not known, and the key of such a value.
    std::set<std::size_t> uncertain;
    std::string needed;
    /// A key that was looked for and is not known, whatever for; or empty.
    std::string missed;
    /// The record's keys that were written from edits, and those of them that other values went into.
    std::set<std::string> written;
    std::set<std::string> combined;
    /// Those written at any time after an edit was read, unless from what is not known.
    std::set<std::string> written_later;
  };

  /// `usual` is what the migrations make of the record without the edits.
  [[nodiscard]] Verdict judge(const Tree& usual) const {
    Verdict verdict;
    Turn turn;
    bool has_read_edit = false;
    for (const KeyUse& use : uses_) {
      if (use.kind != KeyUse::Kind::written) {
        add(turn, use, verdict);
        continue;
      }
      // One that writes only if it finds the edit has looked for the others on behalf of other keys.
      const bool is_unconditional = use.object != 0 || usual.find(use.key) != nullptr;
      const auto [first, last] = edited_.equal_range({use.object, use.key});
      for (auto overwritten = first; overwritten != last; ++overwritten)
        turn.edits.push_back(overwritten->second);
      has_read_edit = has_read_edit || !turn.edits.empty();
      if (use.object == 0) {
        if (!turn.edits.empty()) verdict.written.insert(use.key);
        if (!turn.edits.empty() && turn.has_others) verdict.combined.insert(use.key);
        if (has_read_edit && turn.missed.empty()) verdict.written_later.insert(use.key);
      }
      if (turn.misses_after_edit || is_unconditional || first != last) end(turn, verdict);
      turn = {};
    }
    if (turn.misses_after_edit) end(turn, verdict);
    return verdict;
  }

 private:
  struct Watched {
    KeyWatch watch;
    bool is_partial;
    std::span<const std::string> unknown;
  };

  struct Turn {
    std::vector<std::size_t> edits;
    std::string missed;
    bool misses_after_edit = false;
    bool has_others = false;
  };

  static std::size_t number_of(const Tree& object) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<const KeyWatch*>(static_cast<std::uintptr_t>(raw(object).handle))->object;
  }

  void add(Turn& turn, const KeyUse& use, Verdict& verdict) const {
    const Watched& object = objects_[use.object];
    const bool is_whole = use.kind == KeyUse::Kind::read_whole;
    const Key key{use.object, use.key};
    bool is_edited = false;
    for (auto next = edited_.lower_bound(key);
         use.kind != KeyUse::Kind::missed && next != edited_.end() &&
         (is_whole ? next->first.first == use.object : next->first == key);
         ++next) {
      turn.edits.push_back(next->second);
      is_edited = true;
    }
    turn.has_others = turn.has_others || is_whole ||
                      (use.kind == KeyUse::Kind::found && !is_edited && !passed_.contains(key));
    const bool is_unknown =
        object.is_partial ||
        (is_whole ? !object.unknown.empty() : std::ranges::count(object.unknown, use.key) != 0);
    if (use.kind == KeyUse::Kind::found || !is_unknown) return;
    verdict.missed = turn.missed = is_whole ? "the rest" : use.key;
    turn.misses_after_edit = turn.misses_after_edit || !turn.edits.empty();
  }

  static void end(const Turn& turn, Verdict& verdict) {
    if (turn.missed.empty() || turn.edits.empty()) return;
    verdict.uncertain.insert(turn.edits.begin(), turn.edits.end());
    verdict.needed = turn.missed;
  }

  std::vector<KeyUse> uses_;
  std::deque<Watched> objects_;
  std::multimap<Key, std::size_t> edited_;
  std::set<Key> passed_;
};

}  // namespace tain::detail
