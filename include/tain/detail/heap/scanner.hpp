// Runs an object's tracing, with a queue in place of recursion.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/heap/scene_info.hpp>
#include <tain/detail/heap/slot.hpp>

namespace tain::detail {

/// A tracer that leaves only `flush` to be written.
class Scanner : public Tracer {
 public:
  /// Traces the object's own members. What that puts off stays in the queue.
  TAIN_DETAIL_INLINE void start(Object& object) {
    // Clearing would keep the buckets, and wipe all of them again for each later object.
    if (!shares_.empty()) [[unlikely]]
      shares_ = Shares();
    const Slice<Edge> edges = raw(tain_dynamic_type(object)).class_data->edges;
    const void* const whole = start_of(object);
    if (chunk_of(managed_handle(object)).holders != 0) [[unlikely]]
      trace_held(managed_handle(object));
    if (raw(*this).naming) return trace_edges(edges, whole, *this);
    for (const Edge& edge : edges) trace_edge(edge, whole, *this);
  }

  /// Traces all of the object, even while another is half done.
  void scan(Object& object) {
    const std::size_t others = queue_.size();
    raw(*this).spent = 0;
    start(object);
    drain(others);
  }

  /// What a shared pointer leads to can change without the object that was scanned being touched.
  [[nodiscard]] bool met_shared() const noexcept { return !shares_.empty(); }

 protected:
  Scanner() = default;
  ~Scanner() = default;

  [[nodiscard]] bool has_work() const noexcept { return !queue_.empty(); }

  void resume() {
    const auto [work, is_shared] = queue_.back();
    queue_.pop_back();
    shared_work_ -= is_shared ? 1 : 0;
    raw(*this).spent = 0;
    const bool outer = std::exchange(raw(*this).in_share, is_shared);
    work.resume(work, *this);
    raw(*this).in_share = outer;
  }

  void drain(std::size_t left = 0) {
    while (queue_.size() > left) resume();
  }

  /// Leaves no work that points into a shared pointer's target, which another holder could change or free.
  void drain_shared() {
    while (shared_work_ != 0) resume();
  }

  /// Leaves only the work for which `may_wait` is true.
  template <class MayWait>
  void drain_unless(MayWait may_wait) {
    const auto others =
        std::partition(queue_.begin(), queue_.end(), [&](const Queued& each) { return may_wait(each.work); });
    drain(static_cast<std::size_t>(others - queue_.begin()));
  }

  void drop_work() noexcept {
    queue_.clear();
    shared_work_ = 0;
  }

  void add_run(RefRun run) override {
    for (std::size_t i = 0; i < run.count; ++i) raw(*this).add(advance(run.first, i * sizeof(Handle)));
  }

  void put_off(const Work& work) override {
    queue_.push_back({work, raw(*this).in_share});
    shared_work_ += raw(*this).in_share ? 1 : 0;
  }

 private:
  struct Queued {
    Work work;
    bool is_shared;
  };

  // The address alone would confuse an object with its base or its first member.
  using Share = std::pair<const void*, Trace>;
  struct ShareHash {
    std::size_t operator()(const Share& share) const noexcept {
      return std::hash<const void*>()(share.first);
    }
  };
  using Shares = std::unordered_set<Share, ShareHash>;

  TAIN_DETAIL_NOINLINE void trace_held(Handle owner) {
    const SceneExtras* const extras = extras_of(owner);
    if (extras == nullptr) return;
    if (raw(*this).naming) raw(*this).enter("kept", true);
    for (const Handle& held : extras->held) raw(*this).add(&held);
    if (raw(*this).naming) raw(*this).leave();
  }

  void trace_now(Trace trace, const void* value) final {
    const std::size_t others = queue_.size();
    const unsigned outer = std::exchange(raw(*this).depth, 0);
    trace(value, *this);
    drain(others);
    raw(*this).depth = outer;
  }

  // Only a marker frees what it misses.
  void meet(const HiddenRef& /*hidden*/) override {}

  bool is_new_share(const void* target, Trace by) final { return shares_.emplace(target, by).second; }

  std::vector<Queued> queue_;
  Shares shares_;
  std::size_t shared_work_ = 0;
};

/// Calls a function for each Ref in an object whose target is still there.
template <class Visit>
class RefVisitor final : public Scanner {
 public:
  explicit RefVisitor(Visit visit) : visit_(std::move(visit)) {
    raw(*this).next = &found_;
    raw(*this).end = &found_ + 1;
  }

  /// Set when a component may hold Refs that were not visited.
  bool met_hidden_ref = false;

 private:
  void meet(const HiddenRef& /*hidden*/) override { met_hidden_ref = true; }

  void flush() override {
    raw(*this).next = &found_;
    if (found_ != 0 && is_current(found_)) visit_(found_);
  }

  Visit visit_;
  Handle found_ = 0;
};

}  // namespace tain::detail
