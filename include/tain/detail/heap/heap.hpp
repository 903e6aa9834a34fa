// The garbage-collected heap.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tain/detail/heap/clusters.hpp>
#include <tain/detail/heap/collector.hpp>
#include <tain/detail/heap/hiding.hpp>
#include <tain/detail/heap/ref.hpp>
#include <tain/detail/heap/why_alive.hpp>

namespace tain {

namespace detail {
struct HeapAccess;
}  // namespace detail

/// When and how a heap collects.
struct HeapSettings {
  /// How many threads `collect` marks with, the calling one included.
  unsigned threads = 1;
  /// `step` starts a cycle only once this many objects have been created since the last one started...
  std::size_t due_after_objects = 0;
  /// ...and they are at least this share of the objects that it left: 0.5 waits for half as many again.
  double due_after_growth = 0;
  /// Where the ids that saving gives to new objects start. With 0 it is random, so that objects which two
  /// people add to one scene never collide; a tool whose output must repeat gives a number. Only the
  /// constructor reads it.
  std::uint64_t first_id = 0;
};

/// For `Heap::make_cluster`.
struct ClusterOptions {
  /// Takes in the other clusters that the objects lead to. Otherwise they stay units of their own.
  bool merge = false;
};

/// The live objects of one class: a row of `Heap::statistics`.
struct TypeStatistics {
  /// The class, and how many of its objects there are.
  const Type* type = nullptr;
  std::size_t count = 0;
  /// Of the objects themselves, without what their members own.
  std::size_t bytes = 0;
};

/// Owns objects, and frees those that no Root leads to. One thread at a time may use a heap and its handles.
/// Destroying it destroys every object in it.
///
/// A destructor finds its Refs to other dead objects null, and those to survivors usable. It may create and
/// destroy objects. A constructor or destructor that collects, steps or clusters stops the program.
class Heap {
 public:
  Heap() noexcept = default;
  explicit Heap(const HeapSettings& settings) noexcept : settings_(settings) {
    collector_.next_id = settings.first_id;
  }

  /// Takes effect from the next call on.
  [[nodiscard]] HeapSettings& settings() noexcept { return settings_; }

  /// Constructs a `T` on zeroed storage. It never collects.
  template <class T, class... Argument>
    requires std::is_base_of_v<Object, T>
  [[nodiscard]] Ref<T> create(Argument&&... arguments) {
    detail::check_hiding<T>();
    ++created_;
    return {detail::FromHandle{}, collector_.create(sizeof(T), alignof(T), [&](void* storage) {
              return detail::construct_zeroed<T>(storage, std::forward<Argument>(arguments)...);
            })};
  }

  /// A default object of a type that is known only at run time, such as one from a registry. Its class is
  /// traced like any other, but is not checked for raw pointers.
  [[nodiscard]] Result<Ref<Object>> create(const Type& type) {
    const std::size_t offset = detail::offset_of_base(type, detail::key_for<Object>());
    if (offset == detail::not_a_base || !type.is_default_constructible()) {
      return detail::failure(
          ErrorCode::unsupported,
          {type.name(),
           " cannot be created in a heap: it must be a tain::Object with a public default constructor"});
    }
    return Ref<Object>(detail::FromHandle{}, create_default(type, offset));
  }

  /// Runs the destructor now. Every handle to the object reads null from then on. A null one is ignored.
  void destroy(Ref<const Object> object) noexcept {
    if (holds(object)) collector_.destroy(raw(object));
  }

  /// Frees everything that is unreachable now, whatever `step` was in the middle of.
  void collect() {
    collector_.check_not_busy("collect");
    created_ = 0;
    collector_.collect(std::max(settings_.threads, 1U));
    end_cycle();
  }

  /// Works on the running cycle for about `budget`, and starts one if none is running and one is due. It
  /// always makes some progress. True if no cycle is running afterwards.
  bool step(std::chrono::nanoseconds budget) {
    collector_.check_not_busy("step");
    if (!is_collecting()) {
      if (!is_cycle_owed_ && !is_due()) return true;
      created_ = 0;
      is_cycle_owed_ = true;
      collector_.start_cycle();
    }
    const auto start = std::chrono::steady_clock::now();
    do {
      collector_.advance();
    } while (is_collecting() && std::chrono::steady_clock::now() - start < budget);
    if (!is_collecting()) end_cycle();
    return !is_collecting();
  }

  /// Whether `step` has left a cycle running.
  [[nodiscard]] bool is_collecting() const noexcept {
    return collector_.phase() != detail::GarbageCollector::Phase::idle;
  }
  /// Whether the settings call for a new cycle.
  [[nodiscard]] bool is_due() const noexcept {
    return created_ >= settings_.due_after_objects &&
           static_cast<double>(created_) >= settings_.due_after_growth * static_cast<double>(survivors_);
  }

  /// The objects whose destructors have not run yet, short of those that a History has taken away.
  [[nodiscard]] std::size_t size() const noexcept { return collector_.size(); }

  /// Makes one unit of `first` and all that it leads to, short of rooted objects and other clusters, and
  /// gives its size. While any member is reachable all stay alive, and marking passes over those that nothing
  /// has dereferenced since. A cluster that `first` was in is dissolved, and a cycle that is marking starts
  /// over.
  Result<std::size_t> make_cluster(Ref<const Object> first, const ClusterOptions& options = {}) {
    collector_.check_not_busy("make_cluster");
    if (!holds(first))
      return detail::failure(ErrorCode::not_found, {"there is no object to make a cluster of"});
    return detail::ClusterBuilder(collector_, options.merge).build(raw(first));
  }

  /// Lets the objects in `member`'s cluster, if it has one, live and die separately again.
  void dissolve_cluster(Ref<const Object> member) {
    collector_.check_not_busy("dissolve_cluster");
    const std::uint16_t id = holds(member) ? detail::slot_of(raw(member)).cluster : 0;
    if (id != 0) detail::dissolve_clusters(collector_, [&](std::uint16_t other) { return other == id; });
  }

  /// The objects by their dynamic type, those with the most bytes first.
  [[nodiscard]] std::vector<TypeStatistics> statistics() const {
    std::vector<TypeStatistics> rows;
    std::unordered_map<std::uint64_t, std::size_t> positions;
    collector_.slots().for_each([&](const detail::HeapSlot& slot) {
      if ((slot.stamp & detail::stamp::suspended) != 0) return;
      const Type& type = tain_dynamic_type(*slot.object);
      const auto [position, is_new] = positions.emplace(raw(type).key, rows.size());
      TypeStatistics& row = is_new ? rows.emplace_back(TypeStatistics{&type}) : rows[position->second];
      ++row.count;
      row.bytes += type.size();
    });
    std::sort(rows.begin(), rows.end(), [](const TypeStatistics& a, const TypeStatistics& b) {
      return a.bytes != b.bytes ? a.bytes > b.bytes : a.type->name() < b.type->name();
    });
    return rows;
  }

  /// A shortest path from a root to the object, such as `level.enemies[3].target`; nothing if no root leads
  /// to it. A root without a name goes by its object's type. Asking keeps nothing alive.
  [[nodiscard]] std::optional<std::string> why_alive(Weak<const Object> object) const {
    return holds(object) ? detail::find_path(collector_, raw(object)) : std::nullopt;
  }

 private:
  friend detail::HeapAccess;

  TAIN_DETAIL_INLINE detail::Handle create_default(const Type& type, std::size_t object_offset) {
    ++created_;
    return collector_.create(type.size(), type.alignment(), [&](void* storage) {
      raw(type).construct(storage);
      return static_cast<Object*>(detail::advance(storage, object_offset));
    });
  }

  void end_cycle() noexcept {
    survivors_ = size();
    is_cycle_owed_ = false;
  }

  [[nodiscard]] bool holds(detail::Identity object) const noexcept {
    if (!detail::is_alive(raw(object))) return false;
    if (&detail::heap_of(raw(object)) != &collector_)
      detail::stop({"a heap was given an object of another heap"});
    return true;
  }

  HeapSettings settings_;
  std::size_t created_ = 0;
  std::size_t survivors_ = 0;
  bool is_cycle_owed_ = false;  // one was started, though a change of clusters may have given it up
  // Last, so that the destructors that it runs find the rest of the heap whole.
  detail::GarbageCollector collector_;
};

namespace detail {

struct HeapAccess {
  static GarbageCollector& collector(Heap& heap) noexcept { return heap.collector_; }

  /// For a type that `Heap::create` accepts, whose tain::Object starts at this offset.
  TAIN_DETAIL_INLINE static Handle create(Heap& heap, const Type& type, std::size_t object_offset) {
    return heap.create_default(type, object_offset);
  }
};

}  // namespace detail

}  // namespace tain
