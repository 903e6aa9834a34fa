// Refers to a table for longer than its shared library may be loaded.
#pragma once

#include <cstddef>

#include <tain/fwd.hpp>

#include <tain/detail/describe/compiler.hpp>
#include <tain/detail/type/function_ref.hpp>

namespace tain::detail {

/// Says whether one library is still loaded. It lies outside that library, and holds no address in it.
struct LibraryLife;

/// Each library has its own copy of this function, and its tables point to that. It gives null
/// once the library's unloading has ended its life.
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

  [[nodiscard]] bool shares_library_with(const WeakType& other) const noexcept {
    return library_ == other.library_;
  }

  /// Says that its whole library has been replaced by the one of these tables, or by none. It may stay in
  /// memory.
  void replace_library(const Type* const* successors, std::size_t count) const;
  [[nodiscard]] bool is_replaced() const noexcept;
  /// Visits the tables that are in place of its library's now, after any number of replacements.
  void for_each_successor(FunctionRef<void(const Type&)> visit) const;

 private:
  const Type* type_;
  LibraryLife* library_;
};

}  // namespace tain::detail
