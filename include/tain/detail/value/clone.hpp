// Deep copies, made from the tables, so that move-only and polymorphic members are copied too.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tain/detail/value/parts.hpp>
#include <tain/detail/value/path.hpp>

namespace tain::detail {

/// Says which object a copied reference is to lead to.
struct Remap {
  const void* self = nullptr;
  Handle (*map)(const void* self, Handle original) = nullptr;
  /// The key of an enum whose values are ids, such as those of entities, and what changes a copied one.
  std::uint64_t id_key = 0;
  void (*map_id)(const void* self, void* id) = nullptr;
  /// The same for those that a Tree spells.
  void (*map_tree)(const void* self, Tree& tree) = nullptr;
};

class SharedCopies;

/// Whose comparator or hash a copied container has. A member's that its constructor has bound to something
/// stays, since the original's may point into the original. With `own`, the outermost container's stays too,
/// and no bound one is taken.
enum class CopiedOrder : std::uint8_t { original, original_unless_bound, own };

/// Where a copy has got to.
struct Descent {
  std::size_t depth = 0;
  bool in_transient = false;  // a transient member may be of any type, so nothing opaque in it is an error
  const Remap* remap = nullptr;
  /// For values that are copied together. Without it, `copy` has one for the value that it is given.
  SharedCopies* copies = nullptr;
  /// Shared pointers lead to the same objects as before, as in a C++ copy.
  bool shares = false;
  /// A property must have all of these.
  Flags only = 0;
  bool is_exact = false;  // a setter that will not take a value is an error, and does not have the last word
  CopiedOrder order = CopiedOrder::original;
  /// Null where the caller names the place of an error.
  const Trail* trail = nullptr;
  /// `relink_copies` will follow, so that no setter of a link need be shown an object of the original.
  bool defers_links = false;
};

/// Hands on the error of a part that could not be made, with its place.
template <class T>
std::unexpected<Error> blame(const Descent& descent, Result<T>& failed) {
  return descent.trail != nullptr ? descent.trail->blame(failed.error()) : failure(failed);
}

/// Makes the existing value at `to` a copy of the one at `from`.
Result<void> copy(const Type& type, void* to, const void* from, Descent descent = {});

/// `exact_copy`, for a copy that is of use even where a setter would not take a value. It may be assigned to
/// its original, so a pointer that leads back to that is no error.
Result<Value> duplicate(View value, Descent descent = {});

/// For a property that is `as_link`: whether its setter is left to `relink_copies`.
bool defers_link(const Property& property, const void* record, const Descent& descent);

/// Makes an optional or pointer hold a copy of `held`, or nothing.
Result<void> copy_held(const Type& type, void* to, View held, Descent descent);

}  // namespace tain::detail
