// The small questions that all layers ask of a table.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tain/type.hpp>

namespace tain {
namespace detail {

template <class Specific>
constexpr const Specific& ops(const Type& type) noexcept {
  return *static_cast<const Specific*>(raw(type).ops);
}

constexpr Shape shape(const Type& type) noexcept { return raw(type).shape; }

constexpr bool has_trait(const Type& type, Traits wanted) noexcept {
  return (raw(type).traits & wanted) != 0;
}

/// An adapted pointer or the like: it has a form, but is copied and compared as it is.
constexpr bool is_referring(const Type& type) noexcept { return has_trait(type, trait::refers); }

/// The type as it is stored: its adapter's form, if it has one.
inline const Type& stored_form(const Type& type) noexcept {
  const Type* stored = &type;
  while (raw(*stored).shape == Shape::form) stored = &ops<FormOps>(*stored).form();
  return *stored;
}

inline constexpr std::size_t not_a_base = SIZE_MAX;

/// Where the class with this key starts inside a `type`, which may be that class itself.
constexpr std::size_t offset_of_base(const Type& type, std::uint64_t key) noexcept {
  if (raw(type).key == key) return 0;
  for (const Base& base : raw(type).class_data->bases) {
    const std::size_t inner = offset_of_base(base.type(), key);
    if (inner != not_a_base) return raw(base).offset + inner;
  }
  return not_a_base;
}

inline void* advance(const void* address, std::size_t bytes) noexcept {
  return const_cast<std::byte*>(static_cast<const std::byte*>(address)) + bytes;
}

}  // namespace detail

constexpr std::optional<std::size_t> Property::offset() const noexcept {
  if (data_.accessor != nullptr || type().kind() == Kind::opaque) return std::nullopt;
  return data_.offset;
}

constexpr bool Type::derives_from(const Type& base) const noexcept {
  return detail::offset_of_base(*this, base.data_.key) != detail::not_a_base;
}

}  // namespace tain
