// The cells that a client has been sent, and how they become the value of a field.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/net/acks.hpp>
#include <tain/detail/net/link_reading.hpp>
#include <tain/detail/net/protocol.hpp>

namespace tain::detail::replication {

/// What one item of a packet says of one object.
struct Update {
  struct Part {
    std::uint32_t field = 0;
    Packed number;
    std::uint32_t size = 1;
    std::vector<std::pair<std::uint32_t, std::string>> cells;

    TAIN_DETAIL_NOINLINE void read_cell(std::uint32_t place, BitReader& in) {
      cells.emplace_back(place, in.take_text());
    }
  };

  Item item = Item::end;  // `end` for a plain update
  std::uint32_t index = 0;
  const NetClass* kind = nullptr;
  std::uint8_t generation = 0;
  bool is_owned = false;
  std::vector<Part> parts;
};

struct KeptCell {
  std::string bytes;
  Sequence set_by = 0;
};

struct KeptField {
  Sequence set_by = 0;
  Packed number;
  std::uint32_t size = 1;
  /// Of a list: how many cells come before the first that is missing, and how many of those are in the
  /// object.
  std::uint32_t unbroken = 0;
  std::uint32_t shown = 0;
  std::map<std::uint32_t, KeptCell> cells;
  std::vector<std::uint32_t> changed_cells;
  std::vector<NetId> mentioned;
  bool reads_all = false;
  bool is_written = false;
};

/// The reader is a Decoder or a LinkSetter.
template <class Reader>
bool read_cell(Reader& reader, const Codec& codec, const std::string& bytes, void* address) {
  BitReader in(bytes);
  // The server has an empty cell where it could not encode a new element.
  return bytes.empty() || (reader.read(in, codec, address) && in.ends_here());
}

/// Decides how much of a list to show, and leaves in `changed_cells` the elements to read. Gives how many at
/// its start were current before.
inline std::uint32_t plan_list(const Type& type, KeptField& kept, const void* address, bool reads_all) {
  const auto& sequence = ops<SequenceOps>(type);
  for (auto next = kept.cells.find(kept.unbroken); next != kept.cells.end() && next->first == kept.unbroken;
       ++next)
    ++kept.unbroken;
  // The game may have changed its length.
  const std::uint32_t current =
      reads_all || (!sequence.fixed && sequence.size(address) != kept.shown) ? 0 : kept.shown;
  // Growing moves every element, so a long list that is still on its way grows in few steps.
  if (kept.unbroken == kept.size || kept.unbroken - kept.shown > kept.shown / 4) kept.shown = kept.unbroken;
  std::erase_if(kept.changed_cells, [&](std::uint32_t place) { return place >= current; });
  for (std::uint32_t place = current; place < kept.shown; ++place) kept.changed_cells.push_back(place);
  return current;
}

inline bool write_list(Decoder& decoder, const Codec& codec, KeptField& kept, void* address) {
  const Type& type = *codec.type;
  const auto& sequence = ops<SequenceOps>(type);
  if (sequence.fixed ? kept.size != sequence.size(address) : !decoder.resize(type, address, kept.shown))
    return false;
  const Elements elements(type, address);
  return std::ranges::all_of(kept.changed_cells, [&](std::uint32_t place) {
    return read_cell(decoder, *codec.parts[0], kept.cells[place].bytes, elements[place]);
  });
}

using Placed = std::pair<const std::uint32_t, KeptCell>;

/// The newest first. A key may be in two cells for a while, if it has moved, and the newer one counts.
inline std::vector<const Placed*> entries_of(const KeptField& kept) {
  std::vector<const Placed*> cells;
  for (const Placed& placed : kept.cells) {
    if (!placed.second.bytes.empty()) cells.push_back(&placed);
  }
  sort_items(cells, [](const Placed* a, const Placed* b) {
    return a->second.set_by != b->second.set_by ? a->second.set_by > b->second.set_by : a->first < b->first;
  });
  return cells;
}

inline bool write_table(Decoder& decoder, const Codec& codec, const KeptField& kept, void* address) {
  clear(*codec.type, address);
  return std::ranges::all_of(entries_of(kept), [&](const Placed* cell) {
    BitReader in(cell->second.bytes);
    return decoder.read_entry(in, codec, address) && in.ends_here();
  });
}

/// For a field that has been written, and is no list.
inline bool set_links_in(LinkSetter& setter, const NetField& field, KeptField& kept, void* address) {
  if (field.sort != NetField::Sort::table)
    return read_cell(setter, *field.codec, kept.cells[0].bytes, address);
  const std::vector<const Placed*> entries = entries_of(kept);
  return std::all_of(entries.rbegin(), entries.rend(), [&](const Placed* cell) {
    BitReader in(cell->second.bytes);
    return setter.read_entry(in, *field.codec, address) && in.ends_here();
  });
}

}  // namespace tain::detail::replication
