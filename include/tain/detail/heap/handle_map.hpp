// Numbers the objects that a walk over a graph has met.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <tain/detail/heap/scanner.hpp>

namespace tain::detail {

/// The first lines of an object, which hold most of a usual one.
TAIN_DETAIL_INLINE void prefetch_object(const Object* object) noexcept {
  for (std::uintptr_t offset = 0; offset < 192; offset += 64)
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(object) + offset));
}

/// A number for each of some current handles. Slots that are neighbours in the heap are neighbours here, so a
/// walk in the order of creation stays in the cache, as it would not in a hash table.
class HandleMap {
 public:
  /// 0 for a handle that has none, such as a stale one.
  [[nodiscard]] TAIN_DETAIL_INLINE std::uint32_t find(Handle handle) const noexcept {
    const Page* const page = pages_.empty() ? nullptr : pages_[position_of(handle >> page_shift)].page.get();
    if (page == nullptr) return 0;
    const Numbered& entry = page->entries[index_in_page(handle)];
    return entry.generation == generation_of(handle) ? entry.number : 0;
  }

  TAIN_DETAIL_INLINE void prefetch_entry(Handle handle) const noexcept {
    const Page* const page = pages_.empty() ? nullptr : pages_[position_of(handle >> page_shift)].page.get();
    if (page != nullptr) prefetch(&page->entries[index_in_page(handle)]);
  }

  TAIN_DETAIL_INLINE void set(Handle handle, std::uint32_t number) {
    const Handle key = handle >> page_shift;
    Page* page = pages_.empty() ? nullptr : pages_[position_of(key)].page.get();
    if (page == nullptr) [[unlikely]]
      page = add_page(key);
    page->entries[index_in_page(handle)] = {generation_of(handle), number};
  }

 private:
  static constexpr unsigned slot_shift = 16 + 4;
  static constexpr unsigned page_shift = slot_shift + 9;
  static constexpr std::size_t page_size = std::size_t{1} << (page_shift - slot_shift);
  static_assert(sizeof(HeapSlot) == 16);

  struct Numbered {
    std::uint32_t generation;
    std::uint32_t number;
  };
  struct Page {
    Numbered entries[page_size];
  };
  struct Keyed {
    Handle key = 0;
    std::unique_ptr<Page> page;
  };

  static std::size_t index_in_page(Handle handle) noexcept {
    return static_cast<std::size_t>(handle >> slot_shift) % page_size;
  }

  [[nodiscard]] TAIN_DETAIL_INLINE std::size_t position_of(Handle key) const noexcept {
    const std::size_t mask = pages_.size() - 1;
    std::size_t position = static_cast<std::size_t>(key * 0x9e3779b97f4a7c15 >> 32U) & mask;
    while (pages_[position].key != key && pages_[position].page != nullptr) position = (position + 1) & mask;
    return position;
  }

  TAIN_DETAIL_NOINLINE Page* add_page(Handle key) {
    if (4 * ++count_ > pages_.size()) {
      std::vector<Keyed> old(pages_.empty() ? 16 : 2 * pages_.size());
      old.swap(pages_);
      for (Keyed& kept : old) {
        if (kept.page != nullptr) pages_[position_of(kept.key)] = std::move(kept);
      }
    }
    Keyed& added = pages_[position_of(key)];
    added = {key, std::make_unique<Page>()};
    return added.page.get();
  }

  std::vector<Keyed> pages_;
  std::size_t count_ = 0;
};

}  // namespace tain::detail
