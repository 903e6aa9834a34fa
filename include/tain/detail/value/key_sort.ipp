// Defines what key_sort.hpp declares.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include <tain/detail/value/key_sort.hpp>

namespace tain::detail {

struct RankedEntry {
  std::uint64_t rank;
  Entry entry;
};

/// A radix sort over the bits in which the ranks differ. It gives whichever of the two arrays has the result.
inline RankedEntry* sort_by_rank(RankedEntry* from, RankedEntry* to, std::size_t size) noexcept {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;
  for (std::size_t i = 0; i < size; ++i) {
    least = std::min(least, from[i].rank);
    most = std::max(most, from[i].rank);
  }
  constexpr unsigned widest = 11;
  const auto bits = static_cast<unsigned>(std::bit_width(most - least));
  const unsigned width = std::min(static_cast<unsigned>(std::bit_width(size)), widest);
  const std::size_t mask = (std::size_t{1} << width) - 1;
  std::size_t starts TAIN_DETAIL_UNZEROED[std::size_t{1} << widest];
  for (unsigned shift = 0; shift < bits; shift += width, std::swap(from, to)) {
    const auto digit = [&](std::size_t i) {
      return static_cast<std::size_t>((from[i].rank - least) >> shift) & mask;
    };
    std::fill_n(starts, mask + 1, 0);
    for (std::size_t i = 0; i < size; ++i) ++starts[digit(i)];
    for (std::size_t i = 0, sum = 0; i <= mask; ++i) sum += std::exchange(starts[i], sum);
    for (std::size_t i = 0; i < size; ++i) to[starts[digit(i)]++] = from[i];
  }
  return from;
}

TAIN_DETAIL_ONCE void sort_by_plain_keys(const Type& key, std::span<Entry> entries) {
  const Scalar scalar = raw(key).scalar;
  const std::size_t size = entries.size();
  constexpr std::size_t few = 64;
  if (scalar == Scalar::none || size < few) {
    return std::sort(entries.data(), entries.data() + size, [scalar](Entry a, Entry b) {
      return scalar == Scalar::none
                 ? as<std::string>(a.key) < as<std::string>(b.key)
                 : compare_numbers(load_number(scalar, a.key), load_number(scalar, b.key)) < 0;
    });
  }
  const auto ranked = std::make_unique_for_overwrite<RankedEntry[]>(2 * size);
  with_scalar(scalar, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      constexpr std::uint64_t middle = std::is_signed_v<T> ? std::uint64_t{1} << 63U : 0;
      for (std::size_t i = 0; i < size; ++i)
        ranked[i] = {static_cast<std::uint64_t>(load_as<T>(entries[i].key)) + middle, entries[i]};
    }
  });
  const RankedEntry* const sorted = sort_by_rank(ranked.get(), ranked.get() + size, size);
  for (std::size_t i = 0; i < size; ++i) entries[i] = sorted[i].entry;
}

}  // namespace tain::detail
