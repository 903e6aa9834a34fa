// Ref, Weak and Root, the handles to managed objects, and RefList: what a gameplay header needs of the heap.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

#include <tain/fwd.hpp>
#include <tain/markers.hpp>
#include <tain/object.hpp>

#include <tain/detail/heap/slot.hpp>

namespace tain {

/// Keeps its object alive for as long as it is itself inside a live managed object. Anywhere else it keeps
/// nothing alive across `collect` or `step`. It is 8 bytes, is copied like a pointer, and reads null once the
/// object is gone. One that reads non-null may be stored, even in the middle of a cycle. It must not be used,
/// except to copy or compare it, after its heap has been destroyed. It compares and hashes by the object that
/// it was made for, even once that is gone, so it can be a key.
template <class T>
class Ref : public detail::Identity {
 public:
  constexpr Ref() noexcept = default;
  constexpr Ref(std::nullptr_t /*unused*/) noexcept {}  // NOLINT(google-explicit-constructor)
  template <class Derived>
    requires(!std::is_same_v<Derived, T> && std::is_convertible_v<Derived*, T*>)
  constexpr Ref(Ref<Derived> derived) noexcept : Identity(derived) {}  // NOLINT(google-explicit-constructor)
  /// From a pointer such as `this`. Null unless a heap made the object and its constructor has returned.
  explicit Ref(T* object) noexcept : Identity(object != nullptr ? detail::managed_handle(*object) : 0) {}
  constexpr Ref(detail::FromHandle /*unused*/, detail::Handle handle) noexcept : Identity(handle) {}

  /// The object, or null. The pointer must not be kept across `step` or `make_cluster`.
  [[nodiscard]] TAIN_DETAIL_INLINE T* get() const noexcept {
    return static_cast<T*>(detail::resolve(handle_));
  }

  /// These stop the program, with a message, if the handle reads null.
  TAIN_DETAIL_INLINE T& operator*() const noexcept {
    if (detail::is_plainly_alive(handle_)) [[likely]]
      return static_cast<T&>(*detail::slot_of(handle_).object);
    return static_cast<T&>(
        detail::resolve_or_stop(handle_, detail::NameOf<std::remove_cv_t<T>>::value.text.data()));
  }
  TAIN_DETAIL_INLINE T* operator->() const noexcept { return std::addressof(**this); }

  /// False for an empty Ref, and once the object is gone.
  explicit operator bool() const noexcept { return detail::is_alive(handle_); }
  /// True also once the object is gone, unlike a comparison with an empty Ref.
  friend bool operator==(Ref ref, std::same_as<std::nullptr_t> auto /*unused*/) noexcept { return !ref; }
};

/// Refers to an object without keeping it alive. It may be kept anywhere.
template <class T>
class Weak : public detail::Identity {
 public:
  constexpr Weak() noexcept = default;
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Weak(std::nullptr_t /*unused*/) noexcept {}
  template <class Derived>
    requires std::is_convertible_v<Derived*, T*>
  constexpr Weak(Ref<Derived> ref) noexcept : Identity(ref) {}
  template <class Derived>
    requires(!std::is_same_v<Derived, T> && std::is_convertible_v<Derived*, T*>)
  constexpr Weak(Weak<Derived> derived) noexcept : Identity(derived) {}
  // NOLINTEND(google-explicit-constructor)

  /// The object, or a null Ref once it is gone.
  [[nodiscard]] Ref<T> lock() const noexcept {
    if (detail::is_plainly_alive(handle_)) [[likely]]
      return {detail::FromHandle{}, handle_};
    if (!detail::is_alive(handle_)) return {};
    detail::heap_of(handle_).keep(handle_);
    return {detail::FromHandle{}, handle_};
  }

  /// Whether the object is still there. Asking does not keep it.
  explicit operator bool() const noexcept { return detail::is_alive(handle_); }
  friend bool operator==(Weak weak, std::same_as<std::nullptr_t> auto /*unused*/) noexcept { return !weak; }
};

/// Keeps its object alive from outside the heap, until `destroy`. It reads null once its heap is gone.
template <class T>
class Root {
 public:
  Root() noexcept = default;
  /// `name` starts the paths that `Heap::why_alive` gives, and must outlive the root.
  explicit Root(Ref<T> ref, const char* name = "") noexcept {
    link_.name = name;
    *this = ref;
  }
  Root(const Root& other) noexcept : Root(other.ref(), other.link_.name) {}
  Root(Root&& other) noexcept : Root(other.ref(), other.link_.name) { other = nullptr; }
  ~Root() { *this = nullptr; }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): by value, so that a root that is moved lets go
  Root& operator=(Root other) noexcept {
    link_.name = other.link_.name;
    *this = other.ref();
    return *this;
  }
  /// Lets go of its object and keeps this one, under the same name.
  Root& operator=(Ref<T> ref) noexcept {
    if (link_.handle != 0) detail::heap_of(link_.handle).unlink(link_);
    link_.handle = detail::is_allocated(raw(ref)) ? raw(ref) : 0;
    if (link_.handle != 0) detail::heap_of(link_.handle).link(link_);
    return *this;
  }

  /// The same object as a Ref. The rest of a root is used like one.
  [[nodiscard]] Ref<T> ref() const noexcept { return {detail::FromHandle{}, link_.handle}; }
  // NOLINTBEGIN(google-explicit-constructor)
  template <class Base>
    requires std::is_convertible_v<T*, Base*>
  operator Ref<Base>() const noexcept {
    return ref();
  }
  template <class Base>
    requires std::is_convertible_v<T*, Base*>
  operator Weak<Base>() const noexcept {
    return ref();
  }
  // NOLINTEND(google-explicit-constructor)

  /// These work as Ref's do.
  [[nodiscard]] T* get() const noexcept { return ref().get(); }
  T& operator*() const noexcept { return *ref(); }
  T* operator->() const noexcept { return std::addressof(*ref()); }
  explicit operator bool() const noexcept { return static_cast<bool>(ref()); }

  /// A Root compares as its Ref.
  friend bool operator==(const Root& a, const Root& b) noexcept { return a.ref() == b.ref(); }
  friend bool operator==(const Root& root, detail::Identity other) noexcept { return root.ref() == other; }
  friend bool operator==(const Root& root, std::same_as<std::nullptr_t> auto /*unused*/) noexcept {
    return !root;
  }

 private:
  detail::RootLink link_;
};

/// A `std::vector<Ref<T>>` that tells the collector when it may change. As a member of a managed object it
/// is scanned once in a cycle, however often the object is used. It is saved and sent as the vector is.
///
/// Any use of a list that is not const counts as a change. An iterator, or a reference to an element, must
/// not be kept across `step`.
template <class T>
class RefList {
  using Items = std::vector<Ref<T>>;

 public:
  using value_type = Ref<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = Ref<T>&;
  using const_reference = const Ref<T>&;
  using pointer = Ref<T>*;
  using const_pointer = const Ref<T>*;
  using iterator = typename Items::iterator;
  using const_iterator = typename Items::const_iterator;
  using reverse_iterator = typename Items::reverse_iterator;
  using const_reverse_iterator = typename Items::const_reverse_iterator;

  RefList() noexcept = default;
  explicit RefList(size_type count, Ref<T> ref = {}) : items_(count, ref) {}
  RefList(std::initializer_list<Ref<T>> refs) : items_(refs) {}
  template <std::input_iterator Iterator>
  RefList(Iterator first, Iterator last) : items_(first, last) {}
  RefList(std::vector<Ref<T>> refs) noexcept
      : items_(std::move(refs)) {}  // NOLINT(google-explicit-constructor)
  RefList(const RefList& other) : items_(other.items_) {}
  RefList(RefList&& other) noexcept : items_(std::move(other.edit())) {}
  // Another list may be constructed in its place.
  ~RefList() { edit(); }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the vector handles it
  RefList& operator=(const RefList& other) {
    edit() = other.items_;
    return *this;
  }
  RefList& operator=(RefList&& other) noexcept {
    edit() = std::move(other.edit());
    return *this;
  }
  RefList& operator=(std::initializer_list<Ref<T>> refs) {
    edit() = refs;
    return *this;
  }

  /// For a function that takes the vector.
  operator const std::vector<Ref<T>>&() const noexcept {
    return items_;
  }  // NOLINT(google-explicit-constructor)

  /// The rest is as in `std::vector`.
  [[nodiscard]] bool empty() const noexcept { return items_.empty(); }
  [[nodiscard]] size_type size() const noexcept { return items_.size(); }
  [[nodiscard]] size_type max_size() const noexcept { return items_.max_size(); }
  [[nodiscard]] size_type capacity() const noexcept { return items_.capacity(); }
  void reserve(size_type count) { items_.reserve(count); }
  void shrink_to_fit() { items_.shrink_to_fit(); }

  [[nodiscard]] const_reference operator[](size_type index) const noexcept { return items_[index]; }
  [[nodiscard]] const_reference at(size_type index) const { return items_.at(index); }
  [[nodiscard]] const_reference front() const noexcept { return items_.front(); }
  [[nodiscard]] const_reference back() const noexcept { return items_.back(); }
  [[nodiscard]] const_pointer data() const noexcept { return items_.data(); }
  [[nodiscard]] const_iterator begin() const noexcept { return items_.begin(); }
  [[nodiscard]] const_iterator end() const noexcept { return items_.end(); }
  [[nodiscard]] const_iterator cbegin() const noexcept { return items_.begin(); }
  [[nodiscard]] const_iterator cend() const noexcept { return items_.end(); }
  [[nodiscard]] const_reverse_iterator rbegin() const noexcept { return items_.rbegin(); }
  [[nodiscard]] const_reverse_iterator rend() const noexcept { return items_.rend(); }
  [[nodiscard]] const_reverse_iterator crbegin() const noexcept { return items_.rbegin(); }
  [[nodiscard]] const_reverse_iterator crend() const noexcept { return items_.rend(); }

  [[nodiscard]] reference operator[](size_type index) noexcept { return edit()[index]; }
  [[nodiscard]] reference at(size_type index) { return edit().at(index); }
  [[nodiscard]] reference front() noexcept { return edit().front(); }
  [[nodiscard]] reference back() noexcept { return edit().back(); }
  [[nodiscard]] pointer data() noexcept { return edit().data(); }
  [[nodiscard]] iterator begin() noexcept { return edit().begin(); }
  [[nodiscard]] iterator end() noexcept { return edit().end(); }
  [[nodiscard]] reverse_iterator rbegin() noexcept { return edit().rbegin(); }
  [[nodiscard]] reverse_iterator rend() noexcept { return edit().rend(); }

  void assign(size_type count, Ref<T> ref) { edit().assign(count, ref); }
  void assign(std::initializer_list<Ref<T>> refs) { edit().assign(refs); }
  template <std::input_iterator Iterator>
  void assign(Iterator first, Iterator last) {
    edit().assign(first, last);
  }
  void push_back(Ref<T> ref) { edit().push_back(ref); }
  template <class... Argument>
  reference emplace_back(Argument&&... arguments) {
    return edit().emplace_back(std::forward<Argument>(arguments)...);
  }
  template <class... Argument>
  iterator emplace(const_iterator before, Argument&&... arguments) {
    return edit().emplace(before, std::forward<Argument>(arguments)...);
  }
  iterator insert(const_iterator before, Ref<T> ref) { return edit().insert(before, ref); }
  iterator insert(const_iterator before, size_type count, Ref<T> ref) {
    return edit().insert(before, count, ref);
  }
  iterator insert(const_iterator before, std::initializer_list<Ref<T>> refs) {
    return edit().insert(before, refs);
  }
  template <std::input_iterator Iterator>
  iterator insert(const_iterator before, Iterator first, Iterator last) {
    return edit().insert(before, first, last);
  }
  iterator erase(const_iterator position) noexcept { return edit().erase(position); }
  iterator erase(const_iterator first, const_iterator last) noexcept { return edit().erase(first, last); }
  void pop_back() noexcept { edit().pop_back(); }
  void clear() noexcept { edit().clear(); }
  void resize(size_type count, Ref<T> ref = {}) { edit().resize(count, ref); }
  void swap(RefList& other) noexcept { edit().swap(other.edit()); }
  void swap(std::vector<Ref<T>>& other) noexcept { edit().swap(other); }

  friend void swap(RefList& a, RefList& b) noexcept { a.swap(b); }
  friend bool operator==(const RefList& a, const RefList& b) noexcept { return a.items_ == b.items_; }
  friend std::strong_ordering operator<=>(const RefList& a, const RefList& b) noexcept {
    return a.items_ <=> b.items_;
  }
  /// In place of `std::erase` and `std::erase_if`. Call them without a namespace.
  template <class Other>
  friend size_type erase(RefList& list, const Other& value) {
    return std::erase(list.edit(), value);
  }
  template <class Predicate>
  friend size_type erase_if(RefList& list, Predicate predicate) {
    return std::erase_if(list.edit(), std::move(predicate));
  }

 private:
  friend Adapter<RefList>;

  Items& edit() noexcept {
    detail::note_list_change(owner_);
    return items_;
  }

  Items items_;
  /// The managed object that it lies in, once a cycle has scanned that. It never goes to another list.
  mutable detail::Handle owner_ = 0;
};

/// The same object as a `To`, or a null handle if it is gone or not one.
template <class To, class From>
[[nodiscard]] Ref<To> cast(Ref<From> ref) noexcept {
  return Ref<To>(cast<To>(ref.get()));
}
template <class To, class From>
[[nodiscard]] Ref<To> cast(const Root<From>& root) noexcept {
  return cast<To>(root.ref());
}
template <class To, class From>
[[nodiscard]] Weak<To> cast(Weak<From> weak) noexcept {
  return cast<To>(weak.lock());
}

}  // namespace tain

#include <tain/detail/heap/ref.hpp>
