// What the other layers need of View and Value. Include <tain/value.hpp>.
#pragma once

#include <string>

#include <tain/value.hpp>

namespace tain {
namespace detail {

/// `clone`, for the library's own use: no hook runs.
Result<Value> exact_copy(View object);

}  // namespace detail

template <class T>
  requires(!detail::Erased<T>)
Value::Value(T&& value) {  // NOLINT(bugprone-forwarding-reference-overload)
  using Stored = std::conditional_t<detail::TextLike<T>, std::string, std::remove_cvref_t<T>>;
  type_ = &type_of<Stored>();
  address_ = detail::new_zeroed<Stored>(std::forward<T>(value));
  dispose_ = [](void* object) { detail::delete_exact(static_cast<Stored*>(object)); };
}

inline View detail::whole_object(View view) noexcept {
  const auto ask = raw(*view.type_).class_data->dynamic_type;
  if (ask != nullptr && view) view.widen(ask(view.address_));
  return view;
}

namespace detail {

/// A function can take or return a View, but a property cannot hold one.
template <>
struct ReferenceTraits<View> {
  static constexpr bool storable = false;
  TAIN_DETAIL_TABLE static constexpr ReferenceOps ops{
      move_ops<View>, [](const void* view) { return as<View>(view); },
      [](const void* view) -> std::uint64_t {
        return reinterpret_cast<std::uintptr_t>(as<View>(view).address());
      },
      [](void* to, const void* from) { as<View>(to) = as<View>(from); }};
};

inline void* address_in(View view) noexcept { return const_cast<void*>(view.address()); }

inline bool same_type(const Type& a, const Type& b) noexcept { return raw(a).key == raw(b).key; }

}  // namespace detail
}  // namespace tain
