// Compares values property by property. The order exists so that hash maps are always saved alike.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/value/number.hpp>
#include <tain/detail/value/parts.hpp>
#include <tain/detail/value/sort.hpp>

namespace tain::detail {

template <class T>
int three_way(const T& a, const T& b) noexcept {
  return a < b ? -1 : b < a ? 1 : 0;
}

/// -1, 0 or 1. Values that would be saved differently are never equal: -0.0 is not 0.0, but NaN is NaN.
int compare(const Type& type, const void* a, const void* b, std::size_t depth = 0);

/// The entries of a map or set, in an order that depends only on their values.
std::vector<Entry> sorted_entries(const Type& type, const void* address, std::size_t depth = 0);

}  // namespace tain::detail
