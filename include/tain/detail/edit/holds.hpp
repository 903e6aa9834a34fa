// The roots through which a history keeps objects alive, and what it knows of the objects behind them.
#pragma once

#include <cstddef>
#include <forward_list>
#include <unordered_set>
#include <utility>

#include <tain/detail/scene/patch_paths.hpp>
#include <tain/detail/scene/prefab.hpp>

namespace tain::detail {

/// For an allocated handle.
inline GarbageCollector& collector_of(Handle handle) noexcept {
  return static_cast<GarbageCollector&>(heap_of(handle));
}

/// The whole of a managed object, suspended or not; or an empty view.
inline View allocated_view(Handle handle) noexcept {
  Object* const object = resolve_allocated(handle);
  return object != nullptr ? View(*object) : View();
}

/// Keeps objects alive, suspended or not. Each handle becomes 0 when its heap ends.
class HeldObjects {
 public:
  HeldObjects() noexcept = default;
  HeldObjects(HeldObjects&& other) noexcept { swap(other); }
  HeldObjects& operator=(HeldObjects other) noexcept {
    swap(other);
    return *this;
  }
  ~HeldObjects() {
    for (RootLink& link : links_) {
      if (link.handle != 0) heap_of(link.handle).unlink(link);
    }
  }

  /// An object that is gone is passed over.
  void add(Handle handle) {
    if (!is_allocated(handle)) return;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a literal
    links_.push_front({handle, nullptr, nullptr, history_root_name.data()});
    heap_of(handle).link(links_.front());
    ++size_;
  }

  void add(HeldObjects other) noexcept {
    links_.splice_after(links_.before_begin(), other.links_);
    size_ += std::exchange(other.size_, 0);
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const RootLink& link : links_) visit(link.handle);
  }

  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] std::size_t bytes() const noexcept { return size_ * (sizeof(RootLink) + sizeof(void*)); }

 private:
  void swap(HeldObjects& other) noexcept {
    links_.swap(other.links_);
    std::swap(size_, other.size_);
  }

  std::forward_list<RootLink> links_;
  std::size_t size_ = 0;
};

/// Runs the destructors of those that are suspended.
inline void discard_suspended(const HeldObjects& objects) noexcept {
  objects.for_each([](Handle object) {
    if (is_suspended(object)) collector_of(object).discard(object);
  });
}

/// Calls `visit(handle, is_weak)` for each reference among a value's properties that is not null.
template <class Visit>
void for_each_reference_in(View value, const Visit& visit) {
  if (is_leaf(value.type())) return;
  ReferenceSink<Visit> sink{visit};
  Save save(Save::Purpose::all_state, false, false, deepest_value);
  (void)Writer(sink, save).write_root(value);
}

/// Estimates the memory that values take, with what their properties own. What is shared counts once.
class MemoryGauge {
 public:
  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

  void add(View value, std::size_t depth = 0) {
    bytes_ += value ? value.type().size() : 0;
    add_owned(value, depth);
  }

 private:
  void add_owned(View value, std::size_t depth) {
    const Type& type = value.type();
    if (!value || is_scalar(type) || ++depth > usual_depth) return;
    const void* const address = value.address();
    switch (shape(type)) {
      case Shape::std_string:
      case Shape::string:
        if (const std::size_t size = string_in(type, address).size(); size >= type.size()) bytes_ += size;
        return;
      case Shape::record:
        for (const Property& property : type.properties()) {
          if (holds_state(property)) add_owned({property.type(), Cell(property, address).address()}, depth);
        }
        return;
      case Shape::sequence: {
        const Elements elements(type, address);
        if (!ops<SequenceOps>(type).fixed) bytes_ += elements.size() * elements.type().size();
        for (std::size_t i = 0; i < elements.size() && !is_scalar(elements.type()); ++i)
          add_owned({elements.type(), elements[i]}, depth);
        return;
      }
      case Shape::table: {
        const auto& table = ops<TableOps>(type);
        for (const Entry& entry : entries_in(type, address)) {
          bytes_ += 4 * sizeof(void*);
          add({table.key(), entry.key}, depth);
          if (table.mapped != nullptr) add({table.mapped(), entry.value}, depth);
        }
        return;
      }
      case Shape::holder: {
        const View held = held_in(type, address);
        if (type.kind() != Kind::pointer) return add_owned(held, depth);
        if (pointees_.insert(held.address()).second) add(held, depth);
        return;
      }
      case Shape::variant:
        return add_owned(active_in(type, address), depth);
      case Shape::form: {
        const FormOf form(type, address);
        return add_owned({form.type(), form.address()}, depth);
      }
      default:
        return;
    }
  }

  std::unordered_set<const void*> pointees_;
  std::size_t bytes_ = 0;
};

}  // namespace tain::detail
