// Refers to a table for longer than its shared library may be loaded.
#pragma once

#include <tain/fwd.hpp>

#include <tain/detail/describe/compiler.hpp>

namespace tain::detail {

/// Says whether one library is still loaded. It lies outside that library, and holds no address in it.
struct LibraryLife;

/// Each library has its own copy of this function, and its tables point to that. It gives null
/// to a static's destructor that runs after its own.
TAIN_DETAIL_TABLE LibraryLife* this_library();

class WeakType {
 public:
  /// For a type whose objects know their type.
  explicit WeakType(const Type& type);
  /// For any other, with what `this_library` gives in the library of its table.
  WeakType(const Type& type, LibraryLife* library) noexcept;
  WeakType(const WeakType& other) noexcept;
  WeakType& operator=(WeakType other) noexcept;
  ~WeakType();

  /// Null once its library has been unloaded.
  [[nodiscard]] const Type* get() const noexcept;

 private:
  const Type* type_;
  LibraryLife* library_;
};

}  // namespace tain::detail
