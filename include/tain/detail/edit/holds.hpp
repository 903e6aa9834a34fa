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
    if (shape(type) == Shape::std_string || shape(type) == Shape::string) {
      if (const std::size_t size = string_in(type, value.address()).size(); size >= type.size())
        bytes_ += size;
    } else if (shape(type) == Shape::table) {
      bytes_ += ops<TableOps>(type).size(value.address()) * 4 * sizeof(void*);
    } else if (shape(type) == Shape::sequence) {
      const auto& sequence = ops<SequenceOps>(type);
      if (!sequence.fixed) bytes_ += sequence.size(value.address()) * sequence.element().size();
      if (is_scalar(sequence.element())) return;
    }
    for_each_child(type, value.address(), {}, [&](const Child& child) {
      const bool is_pointee = child.role == Child::Role::held && type.kind() == Kind::pointer;
      if (is_pointee && !pointees_.insert(child.address).second) return true;
      is_pointee || shape(type) == Shape::table ? add(child.view(), depth) : add_owned(child.view(), depth);
      return true;
    });
  }

  std::unordered_set<const void*> pointees_;
  std::size_t bytes_ = 0;
};

}  // namespace tain::detail
