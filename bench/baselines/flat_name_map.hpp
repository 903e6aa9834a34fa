// An open-addressed table of named entries, which hashes a word at a time and keeps the hashes in its slots.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace bench {

template <class Entry>
class FlatNameMap {
 public:
  explicit FlatNameMap(std::span<const Entry> entries)
      : slots_(std::bit_ceil(4 * entries.size())), mask_(slots_.size() - 1) {
    for (const Entry& entry : entries) {
      const std::uint64_t hash = hash_of(entry.name);
      std::size_t at = hash & mask_;
      while (slots_[at].hash != 0) at = (at + 1) & mask_;
      slots_[at] = {hash, entry};
    }
  }

  [[nodiscard]] [[gnu::always_inline]] const Entry* find(std::string_view name) const {
    const std::uint64_t hash = hash_of(name);
    for (std::size_t at = hash & mask_;; at = (at + 1) & mask_) {
      const Slot& slot = slots_[at];
      if (slot.hash == hash && slot.entry.name == name) [[likely]]
        return &slot.entry;
      if (slot.hash == 0) return nullptr;
    }
  }

 private:
  struct Slot {
    std::uint64_t hash = 0;
    Entry entry{};
  };

  template <class Word>
  static std::uint64_t load(const char* bytes) {
    Word word{};
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  /// Never 0.
  [[gnu::always_inline]] static std::uint64_t hash_of(std::string_view name) {
    const char* const text = name.data();
    const std::size_t size = name.size();
    std::uint64_t hash = size;
    const auto mix = [&](std::uint64_t word) { hash = std::rotl((hash ^ word) * 0x9e3779b97f4a7c15, 24); };
    if (size >= 8) {
      for (std::size_t at = 0; at + 8 < size; at += 8) mix(load<std::uint64_t>(text + at));
      mix(load<std::uint64_t>(text + size - 8));
    } else if (size >= 4) {
      mix(load<std::uint32_t>(text) << 32U | load<std::uint32_t>(text + size - 4));
    } else {
      for (const char each : name) mix(static_cast<unsigned char>(each));
    }
    return hash | std::uint64_t{1} << 63U;
  }

  std::vector<Slot> slots_;
  std::size_t mask_;
};

}  // namespace bench
