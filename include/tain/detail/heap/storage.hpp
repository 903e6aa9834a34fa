// Where a heap keeps its objects and their slots.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include <tain/detail/heap/scene_info.hpp>
#include <tain/detail/heap/slot.hpp>
#include <tain/detail/type/huge_pages.hpp>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#define TAIN_DETAIL_POISON(address, size) ASAN_POISON_MEMORY_REGION(address, size)
#define TAIN_DETAIL_UNPOISON(address, size) ASAN_UNPOISON_MEMORY_REGION(address, size)
#else
#define TAIN_DETAIL_POISON(address, size) ((void)(address), (void)(size))
#define TAIN_DETAIL_UNPOISON(address, size) ((void)(address), (void)(size))
#endif

namespace tain::detail {

/// Hands out pages of a chunk's size and alignment, which are kept until the heap goes.
class Pages {
 public:
  Pages() noexcept = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() {
    for (std::byte* const block : blocks_) ::operator delete(block, std::align_val_t{Chunk::bytes});
  }

  TAIN_DETAIL_NOINLINE std::byte* take() {
    if (next_ == end_) add_block();
    return std::exchange(next_, next_ + Chunk::bytes);
  }

 private:
  // Aligning a block wastes up to a page, and the last block is partly unused, so blocks double up to a
  // limit.
  void add_block() {
    const std::size_t bytes = std::min(std::max(total_, 2 * Chunk::bytes), 4 * huge_page);
    blocks_.reserve(blocks_.size() + 1);
    next_ =
        blocks_.emplace_back(static_cast<std::byte*>(::operator new(bytes, std::align_val_t{Chunk::bytes})));
    end_ = next_ + bytes;
    total_ += bytes;
    if (Handle{reinterpret_cast<std::uintptr_t>(end_)} >> 48U != 0)
      stop({"a heap needs addresses of at most 48 bits"});
    // Marking jumps about, and with small pages it spends much of its time on misses of the TLB.
    prefer_huge_pages(next_, bytes);
  }

  std::vector<std::byte*> blocks_;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
  std::size_t total_ = 0;
};

/// Cells of a few sizes. malloc alone costs as much as the whole of `make_shared`, and adds a header to each
/// object.
class CellPool {
 public:
  explicit CellPool(Pages& pages) noexcept : pages_(pages) {}

  /// The size in words, or 0 for what comes from `operator new`.
  static constexpr std::uint8_t class_for(std::size_t size, std::size_t alignment) noexcept {
    return size <= largest && alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__
               ? static_cast<std::uint8_t>((size + word - 1) / word)
               : 0;
  }

  TAIN_DETAIL_INLINE void* take(std::size_t size, std::size_t alignment) {
    const std::uint8_t size_class = class_for(size, alignment);
    if (size_class == 0) return ::operator new(size, std::align_val_t{alignment});
    Cells& cells = cells_[size_class];
    void* cell = cells.spare;
    if (cell == nullptr) {
      if (cells.fresh == cells.end) [[unlikely]]
        add_page(cells, size_class * word);
      cell = std::exchange(cells.fresh, cells.fresh + size_class * word);
    }
    TAIN_DETAIL_UNPOISON(cell, size_class * word);
    if (cell == cells.spare) cells.spare = *static_cast<void**>(cell);
    return cell;
  }

  TAIN_DETAIL_INLINE void give_back(void* cell, std::uint8_t size_class, std::size_t alignment) noexcept {
    if (size_class == 0) return ::operator delete(cell, std::align_val_t{alignment});
    cells_[size_class].spare = ::new (cell) void*(cells_[size_class].spare);
    TAIN_DETAIL_POISON(cell, size_class * word);
  }

 private:
  static constexpr std::size_t word = 8;
  static constexpr std::size_t largest = 1024;

  struct Cells {
    void* spare = nullptr;  // each spare cell starts with the address of the next
    std::byte* fresh = nullptr;
    std::byte* end = nullptr;
  };

  TAIN_DETAIL_NOINLINE void add_page(Cells& cells, std::size_t cell_bytes) {
    const std::size_t bytes = Chunk::bytes / cell_bytes * cell_bytes;
    cells.fresh = pages_.take();
    cells.end = cells.fresh + bytes;
    TAIN_DETAIL_POISON(cells.fresh, bytes);
  }

  Cells cells_[largest / word + 1];
  Pages& pages_;
};

class SlotTable {
 public:
  SlotTable(HeapInterface& heap, Pages& pages) noexcept : heap_(heap), pages_(pages) {}
  SlotTable(const SlotTable&) = delete;
  SlotTable& operator=(const SlotTable&) = delete;
  ~SlotTable() {
    for (const Chunk* chunk : chunks_) std::free(chunk->notes);
  }

  /// A slot that is still stamped vacant.
  TAIN_DETAIL_INLINE HeapSlot& take() {
    if (vacant_ != nullptr) return *std::exchange(vacant_, vacant_->next_vacant);
    if (chunks_.empty() || chunks_.back()->used == Chunk::capacity) [[unlikely]]
      add_chunk();
    HeapSlot& slot = chunks_.back()->slots[chunks_.back()->used++];
    slot.stamp = stamp::vacant;
    return slot;
  }

  /// Makes every handle to the slot stale. One that has used up its generations is never taken again.
  TAIN_DETAIL_INLINE void give_back(HeapSlot& slot) noexcept {
    const std::uint32_t generation = slot.stamp & stamp::generation;
    slot.stamp = stamp::vacant | std::min(generation + 1, stamp::generation);
    if (generation != stamp::generation) slot.next_vacant = std::exchange(vacant_, &slot);
  }

  /// The slots that have ever been used.
  [[nodiscard]] std::size_t size() const noexcept {
    return chunks_.empty() ? 0 : (chunks_.size() - 1) * Chunk::capacity + chunks_.back()->used;
  }

  /// At most `most` adjacent slots, from the one at `position`.
  [[nodiscard]] std::span<HeapSlot> stretch(std::size_t position, std::size_t most) const noexcept {
    Chunk& chunk = *chunks_[position / Chunk::capacity];
    const std::size_t first = position % Chunk::capacity;
    return {chunk.slots + first, std::min(most, chunk.used - first)};
  }

  /// Visits each slot that holds an object, even one that the visit itself adds at the end.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t position = 0; position < size();) {
      const std::span<HeapSlot> slots = stretch(position, Chunk::capacity);
      for (HeapSlot& slot : slots) {
        if ((slot.stamp & stamp::vacant) == 0) visit(slot);
      }
      position += slots.size();
    }
  }

 private:
  TAIN_DETAIL_NOINLINE void add_chunk() {
    Chunk& chunk = *chunks_.emplace_back(::new (pages_.take()) Chunk);
    chunk.heap = &heap_;
    chunk.used = chunk.holders = 0;
    chunk.notes = nullptr;
  }

  HeapInterface& heap_;
  Pages& pages_;
  HeapSlot* vacant_ = nullptr;
  std::vector<Chunk*> chunks_;
};

}  // namespace tain::detail
