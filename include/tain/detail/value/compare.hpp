// Compares values property by property. The order exists so that hash maps are always saved alike.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/value/number.hpp>
#include <tain/detail/value/parts.hpp>

namespace tain::detail {

template <class T>
int three_way(const T& a, const T& b) noexcept {
  return a < b ? -1 : b < a ? 1 : 0;
}

/// -1, 0 or 1. Values that would be saved differently are never equal: -0.0 is not 0.0, but NaN is NaN.
int compare(const Type& type, const void* a, const void* b, std::size_t depth = 0);

/// A heap sort. std::sort is not safe with the order that a too deep value gives, and its header is slow.
template <class Item, class Less>
void sort_items(std::vector<Item>& items, Less less) {
  const auto sift = [&](std::size_t root, std::size_t end) {
    for (std::size_t child = 2 * root + 1; child < end; root = child, child = 2 * root + 1) {
      if (child + 1 < end && less(items[child], items[child + 1])) ++child;
      if (!less(items[root], items[child])) return;
      std::swap(items[root], items[child]);
    }
  };
  for (std::size_t root = items.size() / 2; root-- > 0;) sift(root, items.size());
  for (std::size_t end = items.size(); end-- > 1;) {
    std::swap(items[0], items[end]);
    sift(0, end);
  }
}

/// The entries of a map or set, in an order that depends only on their values.
std::vector<Entry> sorted_entries(const Type& type, const void* address, std::size_t depth = 0);

}  // namespace tain::detail
