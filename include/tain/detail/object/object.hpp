// The inline parts of <tain/object.hpp>: stamping objects with their types, and reading the stamp in a cast.
#pragma once

#include <tain/object.hpp>

namespace tain {
namespace detail {

inline void stamp_type(Object* object, const Type& type) noexcept { object->type_ = &type; }
inline Handle managed_handle(const Object& object) noexcept { return object.handle_; }
inline void set_managed_handle(Object& object, Handle handle) noexcept { object.handle_ = handle; }

/// The handle of the managed object that a view shows, or 0.
inline Handle handle_in(View view) noexcept {
  const auto* const object = view.get_if<const Object>();
  return object != nullptr ? managed_handle(*object) : 0;
}

/// Lets `std::allocate_shared` put a zeroed and stamped object beside its count.
template <class T>
struct ZeroingAllocator {
  using value_type = T;

  ZeroingAllocator() noexcept = default;
  template <class Other>
  ZeroingAllocator(const ZeroingAllocator<Other>& /*unused*/) noexcept {}

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* storage, std::size_t count) noexcept { std::allocator<T>().deallocate(storage, count); }
  template <class Made, class... Argument>
  void construct(Made* storage, Argument&&... arguments) {
    construct_zeroed<Made>(storage, std::forward<Argument>(arguments)...);
  }
  friend bool operator==(ZeroingAllocator /*unused*/, ZeroingAllocator /*unused*/) noexcept { return true; }
};

template <class To>
TAIN_DETAIL_INLINE bool has_ancestor(const Type& type) noexcept {
  constexpr std::size_t level = raw(type_of<To>()).depth - 1;
  if constexpr (level >= least_lineage) {
    if (raw(type).depth <= level) return false;
  }
  return raw(type).lineage[level] == key_for<To>();
}

}  // namespace detail

template <class T, class... Argument>
std::unique_ptr<T> make_unique(Argument&&... arguments) {
  return std::unique_ptr<T>(detail::new_zeroed<std::remove_cv_t<T>>(std::forward<Argument>(arguments)...));
}

template <class T, class... Argument>
std::shared_ptr<T> make_shared(Argument&&... arguments) {
  using Made = std::remove_cv_t<T>;
  return std::allocate_shared<Made>(detail::ZeroingAllocator<Made>(), std::forward<Argument>(arguments)...);
}

template <class To, class From>
  requires detail::Dynamic<std::remove_cv_t<From>>
TAIN_DETAIL_INLINE detail::LikeConst<From, To>* cast(From* object) noexcept {
  using Target = detail::LikeConst<From, To>;
  if constexpr (std::is_convertible_v<From*, Target*>) {
    return object;
  } else if constexpr (requires { static_cast<Target*>(object); }) {
    const bool is_one =
        object != nullptr && detail::has_ancestor<std::remove_cv_t<To>>(tain_dynamic_type(*object));
    return is_one ? static_cast<Target*>(object) : nullptr;
  } else {
    return object != nullptr ? View(*object).get_if<Target>() : nullptr;
  }
}

}  // namespace tain
