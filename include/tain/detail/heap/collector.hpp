// Owns the objects, and runs the cycle of arming, marking and sweeping.
//
// An incremental cycle keeps what was reachable when its marking began. The program can copy or move a Ref
// out of an object only after dereferencing a handle to that object, and that scans it first. A barrier on
// assignment would not do: moving or swapping a vector of Refs runs no code of theirs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <thread>
#include <vector>

#include <tain/detail/heap/marker.hpp>
#include <tain/detail/heap/parallel.hpp>
#include <tain/detail/heap/storage.hpp>

namespace tain::detail {

class GarbageCollector final : public HeapInterface {
 public:
  enum class Phase : std::uint8_t { idle, arming, marking, sweeping };

  GarbageCollector() noexcept { roots_.previous = roots_.next = &roots_; }

  ~GarbageCollector() {
    while (script_hosts != nullptr) script_hosts->leave();
    // Destructors may create objects and roots.
    while (size_ != 0 || roots_.next != &roots_) {
      settle();
      while (roots_.next != &roots_) {
        RootLink& root = *roots_.next;
        unlink(root);
        root.handle = 0;
      }
      collect(1);
    }
  }

  /// Without the suspended objects.
  [[nodiscard]] std::size_t size() const noexcept { return size_ - suspended_; }
  [[nodiscard]] Phase phase() const noexcept { return phase_; }
  [[nodiscard]] const SlotTable& slots() const noexcept { return slots_; }
  [[nodiscard]] const RootLink& roots() const noexcept { return roots_; }
  [[nodiscard]] std::vector<Cluster>& clusters() noexcept { return clusters_; }
  [[nodiscard]] std::uint8_t cycle() const noexcept { return cycle_; }

  /// Refuses a collection while a constructor or destructor runs: its object is in no state to be traced.
  class Busy {
   public:
    explicit Busy(GarbageCollector& collector) noexcept : count_(++collector.busy_) {}
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { --count_; }

   private:
    unsigned& count_;
  };

  void check_not_busy(const char* function) const noexcept {
    if (busy_ != 0)
      stop({"Heap::", function,
            " was called from a managed object's constructor or destructor, or from a hook while objects "
            "were being saved or loaded"});
  }

  /// `construct(storage)` makes the object and gives its address.
  template <class Construct>
  TAIN_DETAIL_INLINE Handle create(std::size_t size, std::size_t alignment, Construct construct) {
    struct Cell {
      CellPool& pool;
      void* address;
      std::uint8_t size_class;
      std::size_t alignment;
      ~Cell() {
        if (address != nullptr) pool.give_back(address, size_class, alignment);
      }
    } cell{cells_, cells_.take(size, alignment), CellPool::class_for(size, alignment), alignment};
    const Busy busy(*this);
    Object* const object = construct(cell.address);
    cell.address = nullptr;
    HeapSlot& slot = slots_.take();
    slot.object = object;
    // Until marking begins a new object is one like any other. After that it is born marked.
    slot.stamp = (slot.stamp & stamp::generation) | (phase_ == Phase::arming ? stamp::armed : 0);
    slot.cluster = 0;
    slot.mark = cycle_;
    slot.size_class = cell.size_class;
    ++size_;
    set_managed_handle(*object, handle_of(slot));
    return handle_of(slot);
  }

  /// Touching the object first means that whatever its destructor hands on has been marked.
  void destroy(Handle handle) noexcept {
    if (resolve_any(handle) != nullptr) free(slot_of(handle));
  }

  /// Makes a present object pass for destroyed. Only a root keeps it, as any other.
  void suspend(Handle handle) noexcept {
    slot_of(handle).stamp |= stamp::suspended;
    ++suspended_;
  }

  /// For a suspended object. It was traced all along, so a running cycle has nothing to catch up on.
  void resume(Handle handle) noexcept {
    slot_of(handle).stamp &= ~stamp::suspended;
    --suspended_;
  }

  /// Like `destroy`, for a suspended object too.
  void discard(Handle handle) noexcept {
    if (resolve_allocated(handle) != nullptr) free(slot_of(handle));
  }

  void collect(unsigned threads) {
    settle();
    update_script_roots();
    next_cycle();
    SharedMarking shared(threads);
    // Marks that an exception left half written would pass for finished ones in the next cycle.
    const auto mark = [&](bool from_roots) noexcept {
      HeapMarker marker(*this, clusters_, cycle_, false);
      for (const RootLink* root = roots_.next; from_roots && root != &roots_; root = root->next)
        marker.shade(root->handle);
      shared.run(marker);
    };
    {
      std::vector<std::jthread> others;
      const auto add_thread = [&]() noexcept { others.emplace_back(mark, false); };
      for (unsigned i = 1; i < threads; ++i) add_thread();
      mark(true);
    }
    // All the dead read null before the first destructor runs.
    bool any_dead = false;
    slots_.for_each([&](HeapSlot& slot) {
      if (is_marked(slot)) [[likely]]
        return;
      slot.stamp |= stamp::armed;
      any_dead = true;
    });
    if (any_dead) begin(Phase::sweeping);
    settle();
  }

  void start_cycle() noexcept { begin(Phase::arming); }

  /// Does a small, bounded piece of the running cycle.
  void advance() noexcept {
    if (phase_ == Phase::arming) {
      arm_some();
    } else if (phase_ == Phase::marking) {
      mark_some();
    } else if (phase_ == Phase::sweeping) {
      sweep_some();
    }
  }

  /// Gives up a cycle that has not finished marking. It frees nothing.
  void abandon_marking() noexcept {
    if (phase_ != Phase::arming && phase_ != Phase::marking) return;
    slots_.for_each([&](HeapSlot& slot) {
      slot.stamp &= ~stamp::armed;
      if (slot.cluster == 0) slot.mark = cycle_;
    });
    for (Cluster& cluster : clusters_) cluster.mark = cycle_;
    marker_.reset();
    begin(Phase::idle);
  }

  [[nodiscard]] bool survives(Handle handle) const noexcept override {
    return phase_ != Phase::sweeping || is_marked(slot_of(handle));
  }

  Object* touch(Handle handle) noexcept override {
    if (!survives(handle)) return nullptr;
    HeapSlot& slot = slot_of(handle);
    if ((slot.stamp & stamp::closed) != 0) {
      slot.stamp &= ~stamp::closed;
      clusters_[slot.cluster].open.push_back(handle);
      if (phase_ == Phase::arming) slot.stamp |= stamp::armed;
      keep(handle);
    } else if (marker_) {
      marker_->finish(handle);
    }
    return slot.object;
  }

  void keep(Handle handle) noexcept override {
    if (marker_) marker_->shade(handle);
  }

  void link(RootLink& root) noexcept override {
    keep(root.handle);
    root.previous = &roots_;
    root.next = roots_.next;
    root.next->previous = roots_.next = &root;
  }

  void unlink(RootLink& root) noexcept override {
    // Its Ref may have been copied into an object that is already scanned.
    keep(root.handle);
    if (next_root_ == &root) next_root_ = root.next;
    root.previous->next = root.next;
    root.next->previous = root.previous;
  }

 private:
  static constexpr std::size_t slots_at_once = 1024;
  static constexpr std::size_t destructors_at_once = 16;

  [[nodiscard]] TAIN_DETAIL_INLINE bool is_marked(const HeapSlot& slot) const noexcept {
    return slot.mark == cycle_ || (slot.cluster != 0 && clusters_[slot.cluster].mark == cycle_);
  }

  void begin(Phase phase) noexcept {
    phase_ = phase;
    position_ = 0;
  }

  // Every cycle rewrites the mark of each survivor, so two values are enough.
  void next_cycle() noexcept { cycle_ ^= 1U; }

  /// Leaves no cycle running.
  void settle() {
    abandon_marking();
    while (phase_ == Phase::sweeping) sweep_some();
  }

  // Arming each slot is what lets a dereference be a single comparison when no cycle is running.
  void arm_some() {
    if (position_ < slots_.size()) {
      for (HeapSlot& slot : slots_.stretch(position_, slots_at_once)) {
        if ((slot.stamp & (stamp::vacant | stamp::closed)) == 0) slot.stamp |= stamp::armed;
        ++position_;
      }
      return;
    }
    update_script_roots();
    next_cycle();
    marker_.emplace(*this, clusters_, cycle_, true);
    next_root_ = roots_.next;
    begin(Phase::marking);
  }

  void mark_some() {
    for (std::size_t i = 0; i < elements_at_once && next_root_ != &roots_; ++i)
      keep(std::exchange(next_root_, next_root_->next)->handle);
    if ((marker_ && marker_->advance()) || next_root_ != &roots_) return;
    marker_.reset();
    begin(Phase::sweeping);
  }

  void sweep_some() {
    if (position_ == slots_.size()) return begin(Phase::idle);
    std::size_t freed = 0;
    for (HeapSlot& slot : slots_.stretch(position_, slots_at_once)) {
      ++position_;
      if ((slot.stamp & stamp::vacant) != 0 || is_marked(slot)) continue;
      free(slot);
      if (++freed == destructors_at_once) return;
    }
  }

  /// The slot goes first, so that the destructor finds every handle to its own object null.
  TAIN_DETAIL_INLINE void free(HeapSlot& slot) noexcept {
    Object& object = *slot.object;
    const std::uint8_t size_class = slot.size_class;
    const std::size_t alignment = size_class == 0 ? tain_dynamic_type(object).alignment() : 0;
    void* const cell = start_of(object);
    if (slot.cluster != 0 && --clusters_[slot.cluster].size == 0) clusters_[slot.cluster].open = {};
    SceneExtras* const extras = clear_scene_info(handle_of(slot));
    if ((slot.stamp & stamp::suspended) != 0) [[unlikely]]
      --suspended_;
    slots_.give_back(slot);
    --size_;
    const Busy busy(*this);
    if (extras != nullptr) [[unlikely]]
      dispose(extras);
    object.~Object();
    cells_.give_back(cell, size_class, alignment);
  }

  Pages pages_;
  CellPool cells_{pages_};
  SlotTable slots_{*this, pages_};
  std::vector<Cluster> clusters_;     // the first is not used
  std::optional<HeapMarker> marker_;  // while marking
  RootLink roots_;
  RootLink* next_root_ = &roots_;
  std::size_t size_ = 0;
  std::size_t suspended_ = 0;
  std::size_t position_ = 0;  // of the next slot to arm or sweep
  unsigned busy_ = 0;
  Phase phase_ = Phase::idle;
  // Heaps use different pairs of marks, so that a Ref into another one does not pass for marked and go
  // unnoticed.
  std::uint8_t cycle_ = static_cast<std::uint8_t>(2 + reinterpret_cast<std::uintptr_t>(this) % 127 * 2);
};

}  // namespace tain::detail
