// The one walk over the values that lie directly inside another.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tain/detail/type/function_ref.hpp>
#include <tain/detail/value/parts.hpp>

namespace tain::detail {

/// A value directly inside another.
struct Child {
  enum class Role : std::uint8_t { property, element, key, mapped, held, alternative, form };

  Role role;
  /// Of what a pointer owns, the dynamic type.
  const Type& type;
  /// That of a form, or of a property with no address, is a copy which lasts for the visit. A key is const.
  void* address;
  /// Its position among the properties, elements, entries or alternatives.
  std::size_t index = 0;
  const Property* property = nullptr;
  /// For a map's value.
  const void* key = nullptr;

  [[nodiscard]] View view() const noexcept { return {type, address}; }
};

/// Which children to visit. What is left out costs nothing: no getter or adapter runs, and no list is made.
struct ChildFilter {
  /// A property must have all of these.
  Flags flags = 0;
  /// Unless 0, a child's type must have one of these. An object that a pointer owns is judged by its dynamic
  /// type.
  Traits traits = 0;
  /// Bools, numbers, enums and strings. A Tree's only child is its text.
  bool leaves = true;
  /// Forms, and properties that have no address.
  bool copies = true;
  /// The keys of maps, and the elements of sets. A key comes just before its value.
  bool keys = true;
  /// Entries come in an order that depends only on their values, and not in their container's own.
  bool sorted = false;
  /// The forms of values that are referring, where those can be had.
  bool referring = false;
};

/// Visits the children while `visit` gives true, and gives whether it always did. Opaque and computed
/// properties hold no state and are left out, and so is what a reference or a weak pointer leads to.
bool for_each_child(const Type& type, const void* address, ChildFilter filter,
                    FunctionRef<bool(const Child&)> visit);

}  // namespace tain::detail
