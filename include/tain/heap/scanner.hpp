// Runs an object's tracing, with a queue in place of recursion.
#pragma once

#include <cstddef>
#include <unordered_set>
#include <vector>

#include <tain/heap/slot.hpp>

namespace tain::detail {

/// The start of the whole object. This cast needs no RTTI.
inline void* start_of(Object& object) noexcept { return dynamic_cast<void*>(&object); }

/// A tracer that leaves only `flush` to be written.
class Scanner : public Tracer {
 public:
  /// Traces the object's own members. What that puts off stays in the queue.
  TAIN_DETAIL_INLINE void start(Object& object) {
    if (!shares_.empty()) [[unlikely]]
      shares_ = {};
    const std::span<const Edge> edges = raw(tain_dynamic_type(object)).family->edges;
    const void* const whole = start_of(object);
    if (raw(*this).naming) return trace_edges(edges, whole, *this);
    for (const Edge& edge : edges) trace_edge(edge, whole, *this);
  }

  /// Traces all of the object, even while another is half done.
  void scan(Object& object) {
    const std::size_t others = queue_.size();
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
    const Work work = queue_.back();
    queue_.pop_back();
    work.resume(work, *this);
  }

  void drain(std::size_t left = 0) {
    while (queue_.size() > left) resume();
  }

  void put_off(const Work& work) override { queue_.push_back(work); }

 private:
  void trace_now(Trace trace, const void* value) final {
    const std::size_t others = queue_.size();
    const unsigned outer = std::exchange(raw(*this).depth, 0);
    trace(value, *this);
    drain(others);
    raw(*this).depth = outer;
  }

  bool is_new_share(const void* target) final { return shares_.insert(target).second; }

  std::vector<Work> queue_;
  std::unordered_set<const void*> shares_;
};

/// Calls a function for each Ref in an object whose target is still there.
template <class Visit>
class RefVisitor final : public Scanner {
 public:
  explicit RefVisitor(Visit visit) : visit_(std::move(visit)) {
    raw(*this).next = &found_;
    raw(*this).end = &found_ + 1;
  }

 private:
  void flush() override {
    raw(*this).next = &found_;
    if (found_ != 0 && is_current(found_)) visit_(found_);
  }

  Visit visit_;
  Handle found_ = 0;
};

}  // namespace tain::detail
