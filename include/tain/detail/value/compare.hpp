// Compares values property by property. The order exists so that hash maps are always saved alike.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/type/function_ref.hpp>
#include <tain/detail/value/number.hpp>
#include <tain/detail/value/parts.hpp>
#include <tain/detail/value/sort.hpp>

namespace tain::detail {

template <class T>
int three_way(const T& a, const T& b) noexcept {
  return a < b ? -1 : b < a ? 1 : 0;
}

/// -1, 0 or 1. Values that would be saved differently are never equal: -0.0 is not 0.0, and two pointers to
/// one object are not two pointers to equal ones, but NaN is NaN.
int compare(const Type& type, const void* a, const void* b);

/// The same, but the properties that are `as_link` do not count.
int compare_without_links(const Type& type, const void* a, const void* b);

struct Remap;

/// How to compare what `compare` would follow as a graph.
struct Comparison {
  /// For two shared or weak pointers that are not null.
  FunctionRef<int(const Comparison& how, const Type& pointer, const void* a, const void* b,
                  std::size_t depth)>
      pointers;
  /// A property must have all of these.
  Flags flags = 0;
  /// How many pointers may be followed to order two entries of a hash map.
  std::size_t reach = 16;
  /// Two objects that a pointer owns are unequal if either is known to be part of a derived one.
  bool doubts_bases = false;
  /// What the references of the first value stand for.
  const Remap* remap = nullptr;
  /// A property with one of these is passed over.
  Flags ignored = 0;
  /// For two links that differ. Without it they are compared as addresses.
  const FunctionRef<int(const Type& link, const void* a, const void* b)>* links = nullptr;
  /// Values that are referring go by their forms, where those can be had.
  bool by_forms = false;
};

int compare_by(const Comparison& how, const Type& type, const void* a, const void* b, std::size_t depth = 0);

/// Whether they are equal, and their shared and weak pointers lead to the very same objects.
bool is_identical(const Type& type, const void* a, const void* b);

/// The entries of a map or set, in an order that depends only on their values.
std::vector<Entry> sorted_entries(const Type& type, const void* address);

/// The same in an order that outlasts the run, for keys that may be pointers to assets.
std::vector<Entry> entries_by_forms(const Type& type, const void* address);

/// Whether two keys would be saved alike.
bool have_same_forms(const Type& type, const void* a, const void* b);

}  // namespace tain::detail
