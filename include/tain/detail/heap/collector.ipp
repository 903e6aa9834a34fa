// The cycle of arming, marking and sweeping, and the barrier that keeps it right while the program runs.
#pragma once

#include <thread>

#include <tain/detail/heap/collector.hpp>
#include <tain/detail/heap/parallel.hpp>

namespace tain::detail {

/// Forgets an object that is being destroyed, and gives what is left to `dispose` of.
TAIN_DETAIL_INLINE SceneExtras* clear_scene_info(Handle handle) noexcept {
  SceneInfo* const info = find_scene_info(handle);
  if (info == nullptr) [[likely]]
    return nullptr;
  SceneExtras* const extras = std::exchange(*info, {}).extras;
  if (extras != nullptr && !extras->held.empty()) --chunk_of(handle).holders;
  return extras;
}

TAIN_DETAIL_NOINLINE inline void dispose(SceneExtras* extras) noexcept { delete extras; }

TAIN_DETAIL_INLINE void GarbageCollector::free(HeapSlot& slot) noexcept {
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

TAIN_DETAIL_ONCE GarbageCollector::GarbageCollector() noexcept
    : ObjectStore(static_cast<HeapInterface&>(*this)) {
  roots_.previous = roots_.next = &roots_;
}

TAIN_DETAIL_ONCE GarbageCollector::~GarbageCollector() {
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

TAIN_DETAIL_ONCE void GarbageCollector::check_not_busy(const char* function) const noexcept {
  if (busy_ != 0)
    stop({"Heap::", function,
          " was called from a managed object's constructor or destructor, or from a hook while objects "
          "were being saved or loaded"});
}

TAIN_DETAIL_ONCE void GarbageCollector::destroy(Handle handle) noexcept {
  if (resolve_any(handle) != nullptr) free(slot_of(handle));
}

TAIN_DETAIL_ONCE void GarbageCollector::discard(Handle handle) noexcept {
  if (resolve_allocated(handle) != nullptr) free(slot_of(handle));
}

TAIN_DETAIL_ONCE void GarbageCollector::collect(unsigned threads) {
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

TAIN_DETAIL_ONCE void GarbageCollector::advance() noexcept {
  switch (phase_) {
    case Phase::idle:
      return;
    case Phase::arming:
      return arm_some();
    case Phase::marking:
    case Phase::remarking:
      return mark_some();
    case Phase::rearming:
      return rearm_some();
    case Phase::sweeping:
      return sweep_some();
  }
}

TAIN_DETAIL_ONCE void GarbageCollector::abandon_marking() noexcept {
  if (phase_ == Phase::idle || phase_ == Phase::sweeping) return;
  slots_.for_each([&](HeapSlot& slot) {
    slot.stamp &= ~(stamp::armed | stamp::watched);
    if (slot.cluster == 0) slot.mark = cycle_;
  });
  for (Cluster& cluster : clusters_) cluster.mark = cycle_;
  marker_.reset();
  begin(Phase::idle);
}

TAIN_DETAIL_ONCE bool GarbageCollector::survives(Handle handle) noexcept {
  const HeapSlot& slot = slot_of(handle);
  while (phase_ == Phase::remarking && !is_scanning_ && !is_marked(slot)) mark_some();
  return phase_ != Phase::sweeping || is_marked(slot);
}

TAIN_DETAIL_ONCE Object* GarbageCollector::touch(Handle handle) noexcept {
  if (!survives(handle)) return nullptr;
  HeapSlot& slot = slot_of(handle);
  if ((slot.stamp & stamp::closed) != 0) {
    slot.stamp &= ~stamp::closed;
    clusters_[slot.cluster].open.push_back(handle);
    if (phase_ == Phase::arming) slot.stamp |= stamp::armed;
    keep(handle);
    expect_change(handle);
  } else if ((slot.stamp & stamp::watched) != 0) {
    slot.stamp &= ~stamp::watched;
    expect_change(handle);
  } else if ((slot.stamp & stamp::armed) != 0 && (phase_ == Phase::marking || phase_ == Phase::remarking)) {
    const bool outer = std::exchange(is_scanning_, true);
    marker_->finish(handle);
    is_scanning_ = outer;
    expect_change(handle);
  }
  return slot.object;
}

TAIN_DETAIL_ONCE void GarbageCollector::expect_change(Handle handle) {
  if (phase_ == Phase::marking) marker_->rearm_later(handle);
  if (phase_ == Phase::rearming) marker_->rearm(handle);
}

// Until marking begins a new object is one like any other. After that it is born marked.
TAIN_DETAIL_ONCE void ObjectStore::join_cycle(HeapSlot& slot) noexcept {
  if (phase_ == Phase::arming) slot.stamp |= stamp::armed;
  static_cast<GarbageCollector&>(*this).expect_change(handle_of(slot));
}

TAIN_DETAIL_ONCE void GarbageCollector::keep(Handle handle) noexcept {
  if (marker_) marker_->shade(handle);
}

TAIN_DETAIL_ONCE void GarbageCollector::link(RootLink& root) noexcept {
  keep(root.handle);
  root.previous = &roots_;
  root.next = roots_.next;
  root.next->previous = roots_.next = &root;
}

TAIN_DETAIL_ONCE void GarbageCollector::unlink(RootLink& root) noexcept {
  // Its Ref may have been copied into an object that is already scanned.
  keep(root.handle);
  if (next_root_ == &root) next_root_ = root.next;
  root.previous->next = root.next;
  root.next->previous = root.previous;
}

TAIN_DETAIL_ONCE void GarbageCollector::settle() {
  abandon_marking();
  while (phase_ == Phase::sweeping) sweep_some();
}

TAIN_DETAIL_ONCE void GarbageCollector::arm_some() {
  if (position_ < slots_.size()) {
    for (HeapSlot& slot : slots_.stretch(position_, slots_at_once)) {
      if ((slot.stamp & (stamp::vacant | stamp::closed)) == 0) slot.stamp |= stamp::armed;
      ++position_;
    }
    return;
  }
  update_script_roots();
  next_cycle();
  marker_ = std::make_unique<HeapMarker>(*this, clusters_, cycle_, true);
  next_root_ = roots_.next;
  begin(Phase::marking);
}

TAIN_DETAIL_ONCE void GarbageCollector::mark_some() {
  for (std::size_t i = 0; i < elements_at_once && next_root_ != &roots_; ++i)
    keep(std::exchange(next_root_, next_root_->next)->handle);
  is_scanning_ = true;
  const bool has_more = marker_->advance();
  is_scanning_ = false;
  if (has_more || next_root_ != &roots_) return;
  if (phase_ == Phase::marking) return begin(Phase::rearming);
  marker_.reset();
  begin(Phase::sweeping);
}

TAIN_DETAIL_ONCE void GarbageCollector::rearm_some() {
  if (marker_->rearm_some()) return;
  // A script's own values have no barrier.
  update_script_roots();
  begin(Phase::remarking);
}

TAIN_DETAIL_ONCE void GarbageCollector::sweep_some() {
  if (position_ == slots_.size()) return begin(Phase::idle);
  std::size_t freed = 0;
  for (HeapSlot& slot : slots_.stretch(position_, slots_at_once)) {
    ++position_;
    if ((slot.stamp & stamp::watched) != 0) slot.stamp &= ~stamp::watched;
    if ((slot.stamp & stamp::vacant) != 0 || is_marked(slot)) continue;
    free(slot);
    if (++freed == destructors_at_once) return;
  }
}

TAIN_DETAIL_ONCE std::unexpected<Error> refuse_hidden_ref(const Type& type) {
  const HiddenRef& hidden = *hidden_ref_of(type);
  return failure(ErrorCode::unsupported, {type.name(), " cannot be created in a heap: ", hidden.owner,
                                          "::", hidden.member, " ", hidden.why});
}

TAIN_DETAIL_ONCE SceneExtras& make_extras(Handle handle) {
  SceneInfo& info = scene_info_of(handle);
  if (info.extras == nullptr) info.extras = new SceneExtras;
  return *info.extras;
}

TAIN_DETAIL_ONCE void hold(Handle owner, std::vector<Handle> held) {
  // As for any change to an object, a running cycle first sees what was there.
  resolve_any(owner);
  SceneExtras& extras = make_extras(owner);
  chunk_of(owner).holders += (held.empty() ? 0U : 1U);
  chunk_of(owner).holders -= (extras.held.empty() ? 0U : 1U);
  extras.held = std::move(held);
}

}  // namespace tain::detail
