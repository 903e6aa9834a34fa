// Finds what is reachable. It works in batches, so that the cache misses of one batch overlap.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include <tain/detail/heap/collector.hpp>
#include <tain/detail/heap/mark_filter.hpp>
#include <tain/detail/heap/scanner.hpp>

namespace tain::detail {

class HeapMarker final : public Scanner {
 public:
  /// In an incremental cycle an object is armed until it has been scanned, and watched after that. In a whole
  /// one it is neither.
  HeapMarker(const HeapInterface& heap, std::vector<Cluster>& clusters, std::uint8_t cycle,
             bool incremental) noexcept
      : heap_(heap), clusters_(clusters), cycle_(cycle), incremental_(incremental) {
    raw(*this).next = found_;
    raw(*this).end = found_ + std::size(found_);
  }

  /// Marks at once: a cluster must stay reached even if this member is destroyed before the next step.
  void shade(Handle handle) { mark(handle); }

  /// Does a small, bounded piece of work. False when none is left.
  bool advance() {
    raw(*this).spent = 0;
    if (has_work()) {
      resume();
      settle();
    } else if (!reached_clusters_.empty()) {
      take_open_members();
    } else {
      scan_batch();
    }
    flush();
    return has_work() || !grey_.empty() || !reached_clusters_.empty();
  }

  /// The barrier: the program is about to read or change an armed object.
  void finish(Handle handle) {
    HeapSlot& slot = slot_of(handle);
    if (handle == half_done_) {
      drain();
      settle();
      slot.stamp &= ~stamp::watched;
      return;
    }
    slot.stamp &= ~stamp::armed;
    slot.cluster == 0 ? void(slot.mark = cycle_) : shade(handle);
    scan(*slot.object);
  }

  /// Has a marked object scanned again.
  void rearm(Handle handle) {
    if (!is_current(handle)) return;
    HeapSlot& slot = slot_of(handle);
    slot.stamp = (slot.stamp & ~stamp::watched) | stamp::armed;
    grey_.push_back(handle);
  }
  void rearm_later(Handle handle) { changed_.push_back(handle); }

  /// Rearms a few of those that were left for later. False when none is left, and from then on no more
  /// objects are watched.
  bool rearm_some() {
    for (std::size_t i = 0; i < 4 * elements_at_once && !changed_.empty(); ++i, changed_.pop_back())
      rearm(changed_.back());
    watches_ = !changed_.empty();
    return watches_;
  }

  [[nodiscard]] std::size_t grey_count() const noexcept { return grey_.size(); }

  /// Hands over marked objects for another marker to scan.
  std::vector<Handle> give(std::size_t count) {
    std::vector<Handle> given;
    for (; given.size() < count; grey_.pop_front()) given.push_back(grey_.front());
    return given;
  }
  void take(const std::vector<Handle>& given) {
    for (const Handle handle : given) grey_.push_back(handle);
  }

 private:
  static constexpr std::size_t batch = 64;

  struct ReachedCluster {
    std::uint16_t id;
    std::size_t next;
  };

  // Two threads may both find a slot unmarked. Both then scan the object, which is harmless, and cheaper than
  // an atomic exchange for every object.
  void flush() override {
    const Handle* const last = std::exchange(raw(*this).next, found_);
    // Whether a slot is marked cannot be predicted, so this pass has no branch on it.
    Handle* unmarked = found_;
    for (const Handle* next = found_; next != last; ++next) {
      const Handle handle = *next;
      *unmarked = handle;
      unmarked += marked_.contains(handle) ? 0 : 1;
    }
    for (const Handle* next = found_; next != unmarked; ++next) prefetch(&slot_of(*next));
    for (const Handle* next = found_; next != unmarked; ++next) mark(*next);
  }

  void meet(const HiddenRef& hidden) override {
    if (heap_.admits_hidden_refs) return;
    stop({"a managed object owns a component that cannot be traced: ", hidden.owner, "::", hidden.member, " ",
          hidden.why});
  }

  TAIN_DETAIL_INLINE void mark(Handle handle) {
    if (!is_current(handle)) return;
    HeapSlot& slot = slot_of(handle);
    if (!marked_.knows_chunk_of(handle) && &heap_of(handle) != &heap_) [[unlikely]] {
      stop({"a Ref leads to a ", tain_dynamic_type(*slot.object).name(),
            " in another heap, which it cannot keep alive; use a Weak or a Root"});
    }
    marked_.add(handle);
    const std::atomic_ref reached(slot.cluster == 0 ? slot.mark : clusters_[slot.cluster].mark);
    if (reached.load(std::memory_order_relaxed) == cycle_) return;
    reached.store(cycle_, std::memory_order_relaxed);
    if (slot.cluster == 0) [[likely]] {
      prefetch(slot.object);
      grey_.push_back(handle);
    } else {
      reached_clusters_.push_back({slot.cluster, 0});
    }
  }

  void take_open_members() {
    ReachedCluster& reached = reached_clusters_.back();
    const std::vector<Handle>& open = clusters_[reached.id].open;
    const std::size_t end = std::min(open.size(), reached.next + elements_at_once);
    for (; reached.next < end; ++reached.next) grey_.push_back(open[reached.next]);
    if (end == open.size()) reached_clusters_.pop_back();
  }

  void scan_batch() {
    Handle handles[batch];
    std::size_t count = 0;
    for (; count < batch && !grey_.empty(); grey_.pop_back()) handles[count++] = grey_.back();
    for (std::size_t i = 0; i < count; ++i) {
      prefetch(slot_of(handles[i]).object);
      prefetch(slot_of(handles[i]).object, 48);
    }
    for (std::size_t i = 0; i < count; ++i) {
      HeapSlot& slot = slot_of(handles[i]);
      // Since it was marked, the program may have destroyed it or made the barrier scan it.
      const std::uint32_t unscanned = generation_of(handles[i]) | (incremental_ ? stamp::armed : 0);
      if ((slot.stamp & ~stamp::reads_null) != unscanned) continue;
      if (has_work()) [[unlikely]] {
        grey_.push_back(handles[i]);
        continue;
      }
      half_done_ = handles[i];
      start(*slot.object);
      settle();
    }
  }

  /// Disarms the object that is being scanned, unless some of it is left for later.
  TAIN_DETAIL_INLINE void settle() {
    if (has_work()) [[unlikely]]
      incremental_ ? drain_shared() : drain();
    if (watches_ && met_shared()) [[unlikely]]
      rearm_later(half_done_);
    if (has_work()) [[unlikely]]
      return;
    if (incremental_) {
      std::uint32_t& bits = slot_of(half_done_).stamp;
      bits = (bits & ~stamp::armed) | (watches_ ? stamp::watched : 0);
    }
    half_done_ = 0;
  }

  const HeapInterface& heap_;
  std::vector<Cluster>& clusters_;
  MarkFilter marked_;
  std::deque<Handle> grey_;
  std::deque<Handle> changed_;  // marked, but what they hold may not be
  std::vector<ReachedCluster> reached_clusters_;
  Handle half_done_ = 0;
  Handle found_[512]{};
  std::uint8_t cycle_;
  bool incremental_;
  bool watches_ = incremental_;
};

}  // namespace tain::detail
