// The typed parts of `get` and `set`, by path and through a handle. Include <tain/tain.hpp>.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tain/detail/type/function_ref.hpp>
#include <tain/detail/value/context_scope.hpp>
#include <tain/tain.hpp>

namespace tain {
namespace detail {

/// Sets the existing value at `address` from `from`, unless that would lose part of it.
Result<void> convert(View from, const Type& to, void* address);
TAIN_DETAIL_COLD std::unexpected<Error> wrong_type(const Type& given, const Type& wanted);

/// Shows `take` the value at `path`, and puts the path in front of its error.
Result<void> take_at(View object, std::string_view path, FunctionRef<Result<void>(View)> take);

/// `expiring` says that `value` may be used up.
Result<void> edit(View object, std::string_view path, View value, bool expiring);
Result<void> edit_to_null(View object, std::string_view path);
/// Makes the link at `path` lead to `target`.
Result<void> edit_link(View object, std::string_view path, View target);

/// Like `type_of`, but it also takes a link or a container of them.
template <class T>
constexpr const Type& property_type() noexcept {
  return TableOf<std::remove_cvref_t<T>>::value;
}

/// A `T` from a value of any type that converts to it.
template <class T>
Result<T> convert_to(View value) {
  if constexpr (std::is_same_v<T, Value>) {
    return exact_copy(value);
  } else {
    if constexpr (is_copyable<T>) {
      if (const T* const exact = value.get_if<const T>()) return *exact;
    }
    if constexpr (std::is_default_constructible_v<T>) {
      T converted{};
      if (auto done = convert(value, property_type<T>(), static_cast<void*>(std::addressof(converted)));
          !done)
        return failure(done);
      return converted;
    } else {
      return wrong_type(value.type(), type_of<T>());
    }
  }
}

/// Moves the result of a slow way out of memory, so that the quick way's own need never be put there.
template <class T>
TAIN_DETAIL_INLINE Result<T> unpacked(Result<T>&& result) {
  if (!result) return std::unexpected(std::move(result.error()));
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return std::move(*result);
  }
}

template <class T>
TAIN_DETAIL_NOINLINE Result<T> get_by_path(View object, std::string_view path) {
  std::optional<T> out;
  Result<void> done = take_at(object, path, [&](View found) -> Result<void> {
    Result<T> value = convert_to<T>(found);
    if (!value) return failure(value);
    out.emplace(std::move(*value));
    return {};
  });
  if (!done) return failure(done);
  return std::move(*out);
}

template <class T>
TAIN_DETAIL_NOINLINE Result<T> get_slowly(const Type& type, const void* address, const char* path,
                                          std::size_t size) {
  return get_by_path<T>(address != nullptr ? View(type, address) : View(), {path, size});
}

template <class T>
TAIN_DETAIL_NOINLINE Result<void> set_by_path(View object, std::string_view path, T&& value) {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (Erased<Plain>) {
    return edit(object, path, value, false);
  } else if constexpr (std::is_same_v<Plain, std::nullopt_t> || std::is_null_pointer_v<Plain>) {
    return edit_to_null(object, path);
  } else if constexpr (TextLike<T> || std::is_same_v<std::decay_t<T>, char*>) {
    std::string text(value);
    return edit(object, path, text, true);
  } else if constexpr (PlainPointer<Plain> && Adapted<const std::remove_pointer_t<Plain>*>) {
    const std::remove_pointer_t<Plain>* own = value;
    return edit(object, path, View(own), true);
  } else if constexpr (std::is_pointer_v<Plain> && is_link_type<Plain>) {
    return value != nullptr ? edit_link(object, path, *value) : edit_to_null(object, path);
  } else if constexpr (std::is_constructible_v<Plain, T&&> && !Dynamic<Plain>) {
    Plain own(std::forward<T>(value));
    return edit(object, path, View(property_type<Plain>(), static_cast<void*>(std::addressof(own))), true);
  } else {
    return edit(object, path, value, false);
  }
}

/// Whether the property is a `T` with an address, directly in a `type`.
template <class T>
TAIN_DETAIL_INLINE bool is_exactly(const PropertyData& property, const Type& type) noexcept {
  return TAIN_DETAIL_USUALLY(property.key == handle_key(raw(type).key, key_for<T>()));
}

template <class T>
concept StoredDirectly = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

/// The class whose table holds the property.
inline std::uint64_t owner_key(const PropertyData& property) noexcept {
  return handle_key(property.key ^ (property.accessor != nullptr ? 1U : 0U), raw(*property.type).key);
}

template <class T>
TAIN_DETAIL_INLINE const T* member_at(const void* object, std::size_t offset) noexcept {
  const auto* const member = static_cast<const T*>(advance(object, offset));
  // Spares the caller its own test for null.
  if (member == nullptr) std::unreachable();
  return member;
}

/// Where the member is in a class that derives from its own, or `not_a_base`.
TAIN_DETAIL_PURE TAIN_DETAIL_COLD std::size_t offset_in_derived(const PropertyData& property,
                                                                const Type& type,
                                                                std::uint64_t wanted) noexcept;

Result<void> check_owner(const Property& property, View object);

template <class T>
TAIN_DETAIL_COLD TAIN_DETAIL_NOINLINE Result<void> set_by_handle(const Property& property, const Type& type,
                                                                 void* address, bool writable, T value) {
  const View object = writable             ? View(type, address)
                      : address != nullptr ? View(type, static_cast<const void*>(address))
                                           : View(type);
  const Result<void> owned = check_owner(property, object);
  return owned ? set_by_path(object, property.name(), std::forward<T>(value)) : owned;
}

template <class T>
TAIN_DETAIL_INLINE bool try_store(const PropertyData& property, const View& object, T&& value) {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (StoredDirectly<Plain>) {
    const bool is_direct = property.write_key == handle_key(raw(object.type()).key, key_for<Plain>());
    if (TAIN_DETAIL_USUALLY(is_direct) && object.is_writable()) {
      as<Plain>(advance(object.address(), property.offset)) = std::forward<T>(value);
      return true;
    }
  }
  return false;
}

}  // namespace detail

template <class T>
  requires std::is_object_v<T>
TAIN_DETAIL_INLINE Result<T> get(View object, std::string_view path) {
  if constexpr (detail::is_copyable<T> && !detail::Erased<T>) {
    const Property* const property = object.type().find_property(path);
    if (property != nullptr && detail::is_exactly<T>(raw(*property), object.type()) && object) [[likely]] {
      return detail::as<T>(detail::advance(object.address(), raw(*property).offset));
    }
  }
  Result<T> slow TAIN_DETAIL_UNZEROED =
      detail::get_slowly<T>(object.type(), object.address(), path.data(), path.size());
  return detail::unpacked(std::move(slow));
}

template <class T>
Result<void> set(View object, std::string_view path, T&& value) {
  const Property* const property = object.type().find_property(path);
  // NOLINTNEXTLINE(bugprone-use-after-move): the value is taken only where try_store gives true
  if (property != nullptr && detail::try_store(raw(*property), object, std::forward<T>(value))) return {};
  return detail::set_by_path(object, path, std::forward<T>(value));  // NOLINT(bugprone-use-after-move)
}

template <class T, class Subject>
TAIN_DETAIL_INLINE const T* Property::get_if(const Subject& object) const noexcept {
  if constexpr (detail::Dynamic<Subject>) {
    if (detail::is_exactly<T>(data_, type_of<Subject>()))
      return static_cast<const T*>(detail::advance(std::addressof(object), data_.offset));
  }
  const View view = object;
  if (!view) [[unlikely]]
    return nullptr;
  std::size_t offset = data_.offset;
  if (!detail::is_exactly<T>(data_, view.type())) [[unlikely]] {
    offset = detail::offset_in_derived(data_, view.type(), detail::key_for<T>());
    if (offset == detail::not_a_base) return nullptr;
  }
  return detail::member_at<T>(view.address(), offset);
}

template <class T>
Result<T> Property::get(View object) const {
  if constexpr (detail::is_copyable<T> && !detail::Erased<T>) {
    if (const T* const member = get_if<T>(object)) [[likely]]
      return *member;
  }
  if (auto owned = detail::check_owner(*this, object); !owned) return detail::failure(owned);
  return detail::get_by_path<T>(object, name());
}

template <class T>
TAIN_DETAIL_INLINE Result<void> Property::set(const View& object, T&& value) const {
  if (detail::try_store(data_, object, std::forward<T>(value))) [[likely]]
    return {};
  // Numbers go by value, so that the common case keeps them in registers.
  using Passed =
      std::conditional_t<std::is_arithmetic_v<std::remove_cvref_t<T>>, std::remove_cvref_t<T>, T&&>;
  return detail::unpacked(
      detail::set_by_handle<Passed>(*this, object.type(), detail::address_in(object), object.is_writable(),
                                    std::forward<T>(value)));  // NOLINT(bugprone-use-after-move)
}

template <class T>
  requires std::is_object_v<T>
Result<T> get(View object, std::string_view path, const Contexts& context) {
  const detail::ContextScope scope(context);
  return tain::get<T>(object, path);
}

template <class T>
Result<void> set(View object, std::string_view path, T&& value, const Contexts& context) {
  const detail::ContextScope scope(context);
  return tain::set(object, path, std::forward<T>(value));
}

template <class T>
Result<T> Property::get(View object, const Contexts& context) const {
  const detail::ContextScope scope(context);
  return get<T>(object);
}

template <class T>
Result<void> Property::set(const View& object, T&& value, const Contexts& context) const {
  const detail::ContextScope scope(context);
  return set(object, std::forward<T>(value));
}

}  // namespace tain
