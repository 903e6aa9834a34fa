// Remembers, in a bit for each, which slots were unmarked when they were armed.
//
// A second scan asks about every Ref, and the answer is nearly always no. A MarkFilter must never say yes
// wrongly, so it compares the chunk too. This may, which halves the work.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include <tain/detail/heap/slot.hpp>

namespace tain::detail {

class UnmarkedFilter {
 public:
  /// A value, so that a loop can keep it in registers.
  struct Bits {
    const std::uint64_t* words;
    std::size_t mask;

    /// Its lowest bit is the answer, which may be yes for any handle, even null.
    [[nodiscard]] TAIN_DETAIL_INLINE std::uint64_t probe(Handle handle) const noexcept {
      return word(handle) >> number(handle) % 64;
    }
    /// The answers for 64 slots side by side.
    [[nodiscard]] TAIN_DETAIL_INLINE std::uint64_t word(Handle handle) const noexcept {
      return words[number(handle) / 64 & mask];
    }
  };

  /// Empties it. Chunks lie among pages of objects, so it takes 8 bits or more a slot to keep them apart.
  void reset(std::size_t slot_count) noexcept {
    for (; !used_.empty(); used_.pop_back()) words_.get()[used_.back()] = 0;
    const std::size_t count = std::bit_ceil(slot_count / 8 + 1);
    if (words_ != nullptr && count == mask_ + 1) return;
    // Unlike `new`, this leaves the pages of a large one untouched.
    words_.reset(static_cast<std::uint64_t*>(std::calloc(count, sizeof(std::uint64_t))));
    if (words_ == nullptr) stop({"there is no memory to finish marking a heap"});
    mask_ = count - 1;
  }

  TAIN_DETAIL_INLINE void add(Handle handle) {
    const std::size_t index = number(handle) / 64 & mask_;
    std::uint64_t& word = words_.get()[index];
    if (word == 0) used_.push_back(index);
    word |= std::uint64_t{1} << number(handle) % 64;
  }

  [[nodiscard]] Bits bits() const noexcept { return {words_.get(), mask_}; }

 private:
  struct Free {
    void operator()(std::uint64_t* words) const noexcept { std::free(words); }
  };

  static constexpr std::size_t number(Handle handle) noexcept {
    return static_cast<std::size_t>((handle >> 16U) / sizeof(HeapSlot));
  }

  std::unique_ptr<std::uint64_t, Free> words_;
  std::size_t mask_ = 0;
  std::vector<std::size_t> used_;  // the words that are not 0
};

}  // namespace tain::detail
