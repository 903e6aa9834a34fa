// The shapes of data that games save, beside the flat scene of characters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tain/markers.hpp>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "workload/character.hpp"

namespace bench {

struct Item {
  std::string name;
  std::optional<float> durability;
  std::vector<std::int32_t> sockets;

  friend bool operator==(const Item&, const Item&) = default;
};
TAIN_DESCRIBE(Item, name, durability, sockets)

struct Chest {
  std::uint32_t id = 0;
  std::vector<Item> items;
  std::map<std::string, std::int32_t> counters;

  friend bool operator==(const Chest&, const Chest&) = default;
};
TAIN_DESCRIBE(Chest, id, items, counters)

struct Moved {
  float x = 0, y = 0;

  friend bool operator==(const Moved&, const Moved&) = default;
};
TAIN_DESCRIBE(Moved, x, y)

struct Hit {
  std::uint32_t target = 0;
  std::int32_t damage = 0;
  bool critical = false;

  friend bool operator==(const Hit&, const Hit&) = default;
};
TAIN_DESCRIBE(Hit, target, damage, critical)

struct Said {
  std::uint32_t speaker = 0;
  std::string line;

  friend bool operator==(const Said&, const Said&) = default;
};
TAIN_DESCRIBE(Said, speaker, line)

struct Tile {
  std::int32_t kind = 0;
  float height = 0;

  friend bool operator==(const Tile&, const Tile&) = default;
};
TAIN_DESCRIBE(Tile, kind, height)

using Event = std::variant<Moved, Hit, Said>;
using TileMap = std::map<std::uint32_t, Tile>;
using TileHash = std::unordered_map<std::uint32_t, Tile>;

// Each gives the same values on every call.

/// 1,000 chests, each with 0 to 8 items and 0 to 4 counters.
[[nodiscard]] std::vector<Chest> make_chests();
/// 10,000 events, whose alternatives are in no order.
[[nodiscard]] std::vector<Event> make_events();
/// 10,000 tiles with scattered keys.
[[nodiscard]] TileMap make_tile_map();
/// The same tiles, inserted in no order.
[[nodiscard]] TileHash make_tile_hash();

/// For a baseline, since Tain writes a hash map in the order of its keys. It is a radix sort.
[[nodiscard]] std::vector<std::pair<std::uint32_t, Tile>> sorted(const TileHash& tiles);

}  // namespace bench
