// Remembers, in a bit for each, which slots a marker has marked.
//
// Most references lead to an object that is marked already. In a large heap, asking its slot misses the
// cache, while these bits are a 128th of the size and stay in it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <tain/detail/heap/slot.hpp>

namespace tain::detail {

class MarkFilter {
 public:
  /// It may say no for a slot that was added, and for null it says yes.
  [[nodiscard]] TAIN_DETAIL_INLINE bool contains(Handle handle) const noexcept {
    const Entry& entry = entries_[chunk_number(handle) % entry_count];
    const std::size_t position = position_in_chunk(handle);
    return (static_cast<std::uint64_t>(entry.chunk == chunk_number(handle)) &
            ((*entry.bits)[position / 64] >> position % 64)) != 0;
  }

  /// Whether a slot of its chunk has been added.
  [[nodiscard]] TAIN_DETAIL_INLINE bool knows_chunk_of(Handle handle) const noexcept {
    return entries_[chunk_number(handle) % entry_count].chunk == chunk_number(handle);
  }

  TAIN_DETAIL_INLINE void add(Handle handle) {
    Entry& entry = entries_[chunk_number(handle) % entry_count];
    if (entry.chunk != chunk_number(handle)) [[unlikely]] {
      // A chunk whose entry another has taken goes without.
      if (entry.bits != &none_ || &entry == entries_.data()) return;
      entry = {chunk_number(handle), owned_.emplace_back(std::make_unique<Bits>()).get()};
    }
    const std::size_t position = position_in_chunk(handle);
    (*entry.bits)[position / 64] |= std::uint64_t{1} << position % 64;
  }

  void clear() noexcept {
    for (const std::unique_ptr<Bits>& bits : owned_) bits->fill(0);
  }

 private:
  static constexpr std::size_t entry_count = 2048;
  static constexpr std::size_t slots_in_chunk = chunk_bytes / sizeof(HeapSlot);
  using Bits = std::array<std::uint64_t, slots_in_chunk / 64>;

  struct Entry {
    std::uint64_t chunk;
    Bits* bits;
  };

  static constexpr std::uint64_t chunk_number(Handle handle) noexcept {
    return (handle >> 16U) / chunk_bytes;
  }
  static constexpr std::size_t position_in_chunk(Handle handle) noexcept {
    return (handle >> 16U) / sizeof(HeapSlot) % slots_in_chunk;
  }

  Bits none_{1};
  std::vector<Entry> entries_{entry_count, Entry{0, &none_}};
  std::vector<std::unique_ptr<Bits>> owned_;
};

}  // namespace tain::detail
