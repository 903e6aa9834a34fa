// What a diff knows of shared objects: which it has paired, and how the values in its edits name them.
//
// An object that both values have is edited in place, through the first pointer to it, and an edit's value
// names it by that pointer's path. Any other shared object has an id, which holds across the patch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <tain/detail/scene/pairing.hpp>
#include <tain/detail/scene/patch_diff.hpp>
#include <tain/detail/value/shared_marks.hpp>
#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

/// A weak pointer, or a value in an edit, may lead to an object that is paired only later. So a diff runs
/// again with the pairs of the run before, until they stay the same.
class DiffSharing {
 public:
  DiffSharing(std::span<const DiffPair> roots, DiffMode mode) noexcept
      : roots_(roots),
        remap_(mode.remap),
        saved_only_(mode.saved_only),
        originals_(mode.saved_only          ? Save::Originals::all
                   : mode.may_lack_contexts ? Save::Originals::unnamed_or_without_context
                                            : Save::Originals::unnamed) {}
  DiffSharing(const DiffSharing&) = delete;
  DiffSharing& operator=(const DiffSharing&) = delete;
  ~DiffSharing() = default;

  /// Of this run.
  Pairing pairs;

  /// Whether the pointer leads to something that the values do not own.
  [[nodiscard]] bool only_refers(const Type& pointer, View from, View to) const noexcept {
    return is_weak_pointer(pointer) || is_root(from) || is_root(to);
  }

  /// For the objects of two such pointers.
  bool lead_alike(View from, View to) {
    has_guessed_ = true;
    if (runs_ == 0) return true;
    const std::size_t old = known_.from().find(from);
    const std::size_t now = known_.to().find(to);
    if (old != nowhere || now != nowhere) return old == now;
    return is_same_object(from, to) || std::ranges::any_of(roots_, [&](const DiffPair& root) {
             return is_same_object(from, root.from) && is_same_object(to, root.to);
           });
  }

  /// Notes where two pointers that lead alike lie, so that an edit can name their objects too.
  void note_referred(const Type& pointer, const void* from, const void* to, Pairing::Paths paths) {
    const Pairing::Found found = referred_.pair(pointer, from, to);
    if (found.met == Pairing::Met::first) referred_.paths(found.number) = std::move(paths);
  }

  /// Whether two values are equal, given the pairs so far. If so, the objects inside them are paired.
  bool match(const Type& type, const void* from, const void* to) {
    const auto pointers = [&](const Comparison& how, const Type& pointer, const void* a, const void* b,
                              std::size_t depth) {
      const View old = held_in(pointer, a);
      const View now = held_in(pointer, b);
      if (!same_type(old.type(), now.type())) return 1;
      if (only_refers(pointer, old, now)) return lead_alike(old, now) ? 0 : 1;
      const Pairing::Met met = pairs.pair(pointer, a, b).met;
      if (met != Pairing::Met::first) return met == Pairing::Met::again ? 0 : 1;
      return compare_by(how, old.type(), old.address(), now.address(), depth);
    };
    const std::size_t size = pairs.size();
    const bool is_equal = compare_by({.pointers = pointers,
                                      .flags = saved_only_ ? flag::saved : 0,
                                      .doubts_bases = true,
                                      .remap = remap_,
                                      .ignored = flag::as_link},
                                     type, from, to) == 0;
    if (!is_equal) pairs.shorten(size);
    return is_equal;
  }

  /// For the value that an edit takes away, or for the one that it puts there.
  Result<Tree> tree_of(View value, bool is_after) {
    std::optional<Save>& save = saves_[is_after ? 1 : 0];
    if (!save) {
      save.emplace(saved_only_ ? Save::Purpose::saved_state : Save::Purpose::all_state, false, false,
                   deepest_value);
      save->originals = originals_;
    }
    save->omits_links = true;
    const auto name = [&](const SharedObject& shared) { return name_of(shared.object, is_after); };
    if (is_final_ && roots_.size() == 1) save->shared.root = is_after ? roots_[0].to : roots_[0].from;
    if (is_final_ && !is_whole_) save->shared.names.emplace(name);
    Tree tree;
    TreeSink sink(tree);
    Result<void> done = save->finish(Writer(sink, *save).write_root(value));
    save->shared.names.reset();
    if (!done) return failure(done);
    return tree;
  }

  /// Ends a run, and gives whether another must follow.
  Result<bool> end_run() {
    if (!is_final_) return find_pairs();
    pairs = referred_ = {};
    if (!is_whole_ && lacks_path_) return start_final(true), true;
    bool goes_again = false;
    for (std::optional<Save>& save : saves_) {
      if (!save) continue;
      if (save->shared.is_counting()) save->shared.ask_for_second_pass();
      const Result<bool> again = save->shared.end_pass();
      if (!again) return again;
      goes_again = goes_again || *again;
    }
    return goes_again;
  }

  /// Whether the edits have to say which pointers share.
  [[nodiscard]] bool has_marks() const noexcept {
    return has_named_ || is_whole_ || std::ranges::any_of(saves_, [](const std::optional<Save>& save) {
             return save && save->shared.has_sharing() && !save->shared.is_counting();
           });
  }
  /// Whether only one edit of all of the value can say it.
  [[nodiscard]] bool is_whole() const noexcept { return is_whole_; }

 private:
  [[nodiscard]] bool is_root(View object) const noexcept {
    // A managed object, as each of several roots is, has no shared pointer to it.
    return roots_.size() == 1 &&
           (is_same_object(object, roots_[0].from) || is_same_object(object, roots_[0].to));
  }

  bool find_pairs() {
    constexpr std::size_t most_runs = 5;
    const bool is_sure = !has_guessed_ || (runs_ != 0 && pairs.size() == known_.size());
    const bool has_written = std::ranges::any_of(
        saves_, [](const std::optional<Save>& save) { return save && save->shared.has_met_pointers(); });
    if (is_sure && !has_written) return false;
    known_ = std::exchange(pairs, {});
    known_referred_ = std::exchange(referred_, {});
    for (std::optional<Save>& save : saves_) save.reset();
    if (++runs_ == most_runs || is_sure) start_final(!is_sure);
    return true;
  }

  void start_final(bool is_whole) {
    is_final_ = true;
    is_whole_ = is_whole;
    for (std::optional<Save>& save : saves_) save.reset();
  }

  /// An edit's new value is read before any edit is written, so it needs the path in the old value. Inverting
  /// the patch makes the same true of the other.
  std::string name_of(View object, bool is_after) {
    bool is_paired = false;
    for (Pairing* const pairing : {&known_, &known_referred_}) {
      const std::size_t number = (is_after ? pairing->to() : pairing->from()).find(object);
      if (number == nowhere) continue;
      has_named_ = is_paired = true;
      if (const std::optional<Pairing::Paths>& paths = pairing->paths(number))
        return join({path_id_prefix, is_after ? paths->from : paths->to});
    }
    lacks_path_ = lacks_path_ || is_paired;
    return {};
  }

  std::span<const DiffPair> roots_;
  const Remap* remap_;
  Pairing known_;
  Pairing referred_;
  Pairing known_referred_;
  std::optional<Save> saves_[2];
  std::size_t runs_ = 0;
  bool saved_only_;
  Save::Originals originals_;
  bool has_guessed_ = false;
  bool has_named_ = false;
  bool lacks_path_ = false;
  bool is_final_ = false;
  bool is_whole_ = false;
};

}  // namespace tain::detail
