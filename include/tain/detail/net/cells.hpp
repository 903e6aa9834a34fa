// Splits a list, map or set into cells, which are compared and sent one by one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tain/detail/net/encoding.hpp>

namespace tain::detail::replication {

/// The cells of a list, or of a map or set, whose entries keep their places and leave gaps.
struct CellList {
  std::vector<std::string> cells;
  /// Of a list of numbers: its bytes, so that one comparison shows that nothing has changed.
  std::string bytes;
  std::unordered_map<std::string, std::uint32_t> places;
  std::vector<std::uint32_t> gaps;
};

/// It calls `store` for each cell that may have changed.
class CellSplitter {
 public:
  using Store = FunctionRef<void(std::string& cell, std::string_view bytes, std::size_t place)>;

  /// The bytes last until the next call.
  std::string_view encoded(const Codec& codec, const void* address, Encoder& encoder) {
    scratch_.clear();
    encoder.write(scratch_, codec, address);
    return scratch_.bytes();
  }

  void refresh_list(CellList& list, const Codec& codec, const void* address, Encoder& encoder, Store store) {
    const Elements elements(*codec.type, address);
    if (elements.size() > most_elements) return encoder.too_large();
    const std::size_t stride = elements.type().size();
    const bool by_bytes = elements.data() != nullptr && is_only_numbers(*codec.parts[0]);
    const std::string_view now(static_cast<const char*>(elements.data()),
                               by_bytes ? elements.size() * stride : 0);
    if (by_bytes && now == list.bytes) return;
    const std::size_t known = list.bytes.size() / stride;
    list.cells.resize(elements.size());
    for (std::size_t i = 0; i < elements.size() && !encoder.failed(); ++i) {
      if (!by_bytes || i >= known || std::memcmp(&now[i * stride], &list.bytes[i * stride], stride) != 0)
        store(list.cells[i], encoded(*codec.parts[0], elements[i], encoder), i);
    }
    list.bytes = now;
  }

  void refresh_table(CellList& list, const Codec& codec, const void* address, Encoder& encoder, Store store) {
    const std::vector<EncodedEntry> entries = encoder.entries_of(scratch_, codec, address);
    if (entries.size() > most_elements) encoder.too_large();
    if (encoder.failed()) return;
    std::unordered_map<std::string, std::uint32_t> places;
    std::vector<const EncodedEntry*> added;
    for (const EncodedEntry& entry : entries) {
      if (auto known = list.places.extract(std::string(entry.key()))) {
        store(list.cells[known.mapped()], entry.bytes, known.mapped());
        places.insert(std::move(known));
      } else {
        added.push_back(&entry);
      }
    }
    for (const auto& [key, place] : list.places) {
      store(list.cells[place], {}, place);
      list.gaps.push_back(place);
    }
    for (const EncodedEntry* entry : added) {
      if (list.gaps.empty()) list.gaps.push_back(static_cast<std::uint32_t>(list.cells.size()));
      const std::uint32_t place = list.gaps.back();
      list.gaps.pop_back();
      list.cells.resize(std::max<std::size_t>(list.cells.size(), place + 1));
      store(list.cells[place], entry->bytes, place);
      places.emplace(entry->key(), place);
    }
    list.places = std::move(places);
  }

 private:
  /// Whether equal bytes mean an equal encoding.
  static bool is_only_numbers(const Codec& codec) noexcept {
    return is_scalar(*codec.type) ||
           (shape(*codec.type) == Shape::record && has_trait(*codec.type, trait::trivial) &&
            std::ranges::all_of(codec.members, [](const Codec::Member& member) {
              return raw(*member.property).accessor == nullptr && is_only_numbers(*member.codec);
            }));
  }

  BitWriter scratch_;
};

}  // namespace tain::detail::replication
