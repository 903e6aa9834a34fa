// Defines what key_sort.hpp declares.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include <tain/detail/value/key_sort.hpp>

namespace tain::detail {

inline void sort_by_comparing(Scalar scalar, std::span<Entry> entries) {
  std::sort(entries.data(), entries.data() + entries.size(), [scalar](Entry a, Entry b) {
    return scalar == Scalar::none
               ? as<std::string>(a.key) < as<std::string>(b.key)
               : compare_numbers(load_number(scalar, a.key), load_number(scalar, b.key)) < 0;
  });
}

/// A radix sort by that many bits of the upper half. It gives whichever of the two arrays has the result.
inline std::uint64_t* sort_by_upper_half(std::uint64_t* from, std::uint64_t* to, std::size_t size,
                                         unsigned bits) noexcept {
  constexpr unsigned widest = 11;
  const unsigned width = size >> widest != 0 ? widest : static_cast<unsigned>(std::bit_width(size));
  const std::size_t mask = (std::size_t{1} << width) - 1;
  std::uint32_t starts TAIN_DETAIL_UNZEROED[std::size_t{1} << widest];
  for (unsigned shift = 32; shift < 32 + bits; shift += width, std::swap(from, to)) {
    std::fill_n(starts, mask + 1, 0);
    for (std::size_t i = 0; i < size; ++i) ++starts[from[i] >> shift & mask];
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i <= mask; ++i) sum += std::exchange(starts[i], sum);
    for (std::size_t i = 0; i < size; ++i) to[starts[from[i] >> shift & mask]++] = from[i];
  }
  return from;
}

TAIN_DETAIL_ONCE void sort_by_plain_keys(const Type& key, std::span<const Entry> entries, Entry* sorted) {
  const Scalar scalar = raw(key).scalar;
  const std::size_t size = entries.size();
  constexpr std::size_t few = 64;
  if (scalar == Scalar::none || size < few || size >= INT32_MAX) {
    std::copy_n(entries.data(), size, sorted);
    return sort_by_comparing(scalar, {sorted, size});
  }
  const auto words = std::make_unique_for_overwrite<std::uint64_t[]>(2 * size);
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;
  with_scalar(scalar, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      constexpr std::uint64_t middle = std::is_signed_v<T> ? std::uint64_t{1} << 63U : 0;
      std::uint64_t low = least;
      std::uint64_t high = most;
      for (std::size_t i = 0; i < size; ++i) {
        const std::uint64_t rank = words[i] = static_cast<std::uint64_t>(load_as<T>(entries[i].key)) + middle;
        low = rank < low ? rank : low;
        high = rank > high ? rank : high;
      }
      least = low;
      most = high;
    }
  });
  // A word gets the first 32 of the bits in which the keys differ, and below them the entry's position.
  const auto bits = static_cast<unsigned>(std::bit_width(most - least));
  const unsigned dropped = bits > 32 ? bits - 32 : 0;
  for (std::size_t i = 0; i < size; ++i) words[i] = (words[i] - least) >> dropped << 32U | i;
  const std::uint64_t* const order =
      sort_by_upper_half(words.get(), words.get() + size, size, bits - dropped);
  for (std::size_t i = 0; i < size; ++i) sorted[i] = entries[static_cast<std::uint32_t>(order[i])];
  for (std::size_t start = 0, end = 1; dropped != 0 && start < size; start = end++) {
    while (end < size && order[end] >> 32U == order[start] >> 32U) ++end;
    if (end - start > 1) sort_by_comparing(scalar, {sorted + start, end - start});
  }
}

}  // namespace tain::detail
