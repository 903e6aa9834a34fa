// A stable sort that is compiled once. std::sort is not safe with the order that a too deep value gives, and
// costs up to a second to compile for each type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <tain/detail/type/function_ref.hpp>

namespace tain::detail {

/// Sorts the `count` items that `less` and `swap` reach by their positions.
void sort_positions(std::size_t count, FunctionRef<bool(std::size_t, std::size_t)> less,
                    FunctionRef<void(std::size_t, std::size_t)> swap);

template <class Item, class Less>
void sort_items(std::vector<Item>& items, Less less) {
  sort_positions(
      items.size(), [&](std::size_t a, std::size_t b) -> bool { return less(items[a], items[b]); },
      [&](std::size_t a, std::size_t b) { std::swap(items[a], items[b]); });
}

template <class Item>
void sort_items(std::vector<Item>& items) {
  sort_items(items, [](const Item& a, const Item& b) { return a < b; });
}

template <class Item>
void sort_unique(std::vector<Item>& items) {
  sort_items(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace tain::detail
