// A run of constant entries.
#pragma once

#include <cstddef>

namespace tain::detail {

/// Stands in for std::span, each instance of which costs every file about 10 ms to compile.
template <class Entry>
struct Slice {
  const Entry* first = nullptr;
  std::size_t count = 0;

  [[nodiscard]] constexpr const Entry* begin() const noexcept { return first; }
  [[nodiscard]] constexpr const Entry* end() const noexcept { return first + count; }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return count; }
  [[nodiscard]] constexpr bool empty() const noexcept { return count == 0; }
  constexpr const Entry& operator[](std::size_t index) const noexcept { return first[index]; }
};

}  // namespace tain::detail
