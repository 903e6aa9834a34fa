#include "workload/shapes.hpp"

#include <array>
#include <numeric>
#include <random>

namespace bench {
namespace {

/// The standard fixes the engine's output but not the distributions'.
class Random {
 public:
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(engine_() % limit); }
  std::int32_t integer(std::int32_t limit) {
    return static_cast<std::int32_t>(below(static_cast<std::size_t>(limit)));
  }
  float real(double limit) { return static_cast<float>(limit * static_cast<double>(engine_()) * 0x1p-32); }

  template <std::size_t Size>
  const char* one_of(const std::array<const char*, Size>& words) {
    return words.at(below(Size));
  }

 private:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run must measure the same data.
  std::mt19937 engine_{1};
};

Item make_item(Random& random) {
  constexpr std::array names{"sword", "iron_shield", "potion_of_healing", "arrow", "cloak_of_the_north_wind"};
  Item item{.name = random.one_of(names), .durability = {}, .sockets = {}};
  if (random.below(2) == 0) item.durability = random.real(100);
  item.sockets.resize(random.below(5));
  for (std::int32_t& socket : item.sockets) socket = random.integer(2'000);
  return item;
}

template <class Tiles>
Tiles make_tiles() {
  Random random;
  Tiles tiles;
  while (tiles.size() < 10'000) {
    const std::uint32_t key = random.below(1'000'000);
    tiles.try_emplace(key, Tile{.kind = random.integer(200), .height = random.real(50)});
  }
  return tiles;
}

}  // namespace

std::vector<Chest> make_chests() {
  constexpr std::array counters{"opened", "kicked", "unlocked", "restocked", "looted_by_players", "moved"};
  Random random;
  std::vector<Chest> chests(1'000);
  for (Chest& chest : chests) {
    chest.id = random.below(1'000'000);
    for (std::uint32_t left = random.below(9); left > 0; --left) chest.items.push_back(make_item(random));
    for (std::uint32_t left = random.below(5); left > 0; --left) {
      const char* const name = random.one_of(counters);
      chest.counters[name] = random.integer(1'000);
    }
  }
  return chests;
}

std::vector<Event> make_events() {
  constexpr std::array lines{"Help!", "Over here.", "The bridge is out, go round by the mill.", "Reloading"};
  Random random;
  std::vector<Event> events(10'000);
  for (Event& event : events) {
    const std::uint32_t choice = random.below(3);
    if (choice == 0) {
      event = Moved{.x = random.real(2'000), .y = random.real(2'000)};
    } else if (choice == 1) {
      event = Hit{
          .target = random.below(10'000), .damage = random.integer(500), .critical = random.below(8) == 0};
    } else {
      event = Said{.speaker = random.below(10'000), .line = random.one_of(lines)};
    }
  }
  return events;
}

TileMap make_tile_map() { return make_tiles<TileMap>(); }
TileHash make_tile_hash() { return make_tiles<TileHash>(); }

std::vector<std::pair<std::uint32_t, Tile>> sorted(const TileHash& tiles) {
  std::vector<std::pair<std::uint32_t, Tile>> from;
  from.reserve(tiles.size());
  std::uint32_t used_bits = 0;
  for (const auto& entry : tiles) used_bits |= from.emplace_back(entry).first;
  std::vector<std::pair<std::uint32_t, Tile>> to(from.size());
  constexpr unsigned width = 11;
  for (unsigned shift = 0; shift < 32 && used_bits >> shift != 0; shift += width, from.swap(to)) {
    std::array<std::uint32_t, 1U << width> starts{};
    const auto start_of = [&](const auto& entry) -> auto& {
      return starts[(entry.first >> shift) % starts.size()];
    };
    for (const auto& entry : from) ++start_of(entry);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const auto& entry : from) to[start_of(entry)++] = entry;
  }
  return from;
}

}  // namespace bench
