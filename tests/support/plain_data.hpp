// A type that is only data, with every kind of part that the direct readers and writers know.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <tain/tain.hpp>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

namespace plain_data {

using namespace tain::annotations;

enum class Mode : std::int8_t { off = -1, slow, fast, far = 100 };
TAIN_ENUM(Mode, off, slow, fast, far)

enum class Layers : std::uint16_t { ground = 1, air = 2, both = 3 };
TAIN_ENUM((Layers, bitmask), ground, air, both)

enum class Id : std::uint32_t {};
TAIN_ENUM(Id)

struct Nothing {};
TAIN_DESCRIBE(Nothing)

struct Point {
  float x = 1;
  double y = 2;
  int unsaved = 3;
};
TAIN_DESCRIBE((Point, versioned(2)), x, y, (unsaved, transient))

struct Tile {
  std::int32_t kind = 0;
  float height = 0;
  std::int32_t cost = 0;
};
TAIN_DESCRIBE(Tile, kind, height, cost)

using Said = std::pair<std::uint32_t, std::string>;
using Event = std::variant<Tile, std::int32_t, bool, std::array<double, 3>, Said, std::vector<Tile>>;

struct Node {
  bool on = false;
  Mode mode = Mode::fast;
  Layers layers = Layers::air;
  Id id{};
  std::int32_t level = 5;
  std::uint64_t a_name_that_is_longer_than_thirty_two_bytes = 0;
  std::string text = "default";
  char tag[4] = "ab";
  std::array<std::int16_t, 3> cells{1, 2, 3};
  std::array<Point, 2> corners{{{.unsaved = 8}, {}}};
  std::pair<std::uint32_t, std::string> pair;
  std::optional<Point> aim = Point{};
  std::variant<Nothing, int, Point, std::string> choice = 4;
  std::list<float> path{1.5F};
  std::map<std::string, std::vector<int>> groups{{"old", {}}};
  std::unordered_map<std::int64_t, bool> flags;
  std::map<Mode, Id> by_mode;
  std::unordered_set<std::string> words;
  float share = 0.1F;
  std::optional<float> wear = 2.0F;
  std::optional<Tile> floor;
  std::optional<std::int16_t> rank;
  std::vector<std::uint8_t> bytes{9};
  std::array<std::int32_t, 2> spot{4, 5};
  std::vector<Event> events;
  std::map<std::uint32_t, Tile> tiles;
  std::unique_ptr<Node> next;
  std::vector<Node> children;
};
TAIN_DESCRIBE(Node, on, mode, layers, id, (level, bounded(0, 9), mandatory),
              a_name_that_is_longer_than_thirty_two_bytes, text, tag, cells, corners, pair, aim, choice, path,
              groups, flags, by_mode, words, (share, bounded(0, 0.1)), wear, floor, rank, bytes, spot, events,
              tiles, next, children)

/// A save in which an object is shared takes the general way throughout.
struct Beside {
  std::shared_ptr<int> first, second;
  Node node;
};
TAIN_DESCRIBE(Beside, first, second, node)

using Random = std::mt19937;

inline Node make_node(Random& random, int depth) {
  const auto below = [&](std::size_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  const std::array<std::string, 5> texts{"", "a", "\"q\"\n\\", "ünï", std::string(150, 'x')};
  const std::array reals{0.0F, -0.0F, 0.1F, 3e20F, 1e-30F, std::numeric_limits<float>::infinity()};
  Node node;
  node.on = below(2) == 0;
  node.mode = std::array{Mode::off, Mode::slow, Mode::fast, Mode::far}.at(below(4));
  node.layers = static_cast<Layers>(below(4));
  node.id = Id{below(UINT32_MAX)};
  node.level = static_cast<int>(below(10));
  node.a_name_that_is_longer_than_thirty_two_bytes = UINT64_MAX >> below(64);
  node.text = texts.at(below(5));
  node.cells[1] = static_cast<std::int16_t>(-static_cast<int>(below(999)));
  node.corners[1].x = reals.at(below(6));
  node.pair = {below(UINT32_MAX), texts.at(below(5))};
  if (below(2) == 0) node.aim.reset();
  node.choice = std::array<decltype(node.choice), 4>{Nothing{}, 7, Point{}, "s"}.at(below(4));
  node.path.assign(below(3), reals.at(below(6)));
  node.groups.clear();
  for (std::uint32_t left = below(3); left > 0; --left) {
    const std::string& text = texts.at(below(5));
    node.groups[text].assign(left - 1, -7);
    node.flags[static_cast<std::int64_t>(below(50)) - 25] = left == 1;
    node.by_mode[left == 1 ? Mode::off : Mode::fast] = Id{left};
    node.words.insert(text);
  }
  node.share = 0.05F * static_cast<float>(below(3));
  if (below(2) == 0) node.wear.reset();
  if (below(2) == 0) node.floor = Tile{7, 0.5F, -12'345'678};
  if (below(2) == 0) node.rank = -3;
  node.bytes.resize(below(20));
  std::iota(node.bytes.begin(), node.bytes.end(), std::uint8_t{1});
  for (std::uint32_t left = below(4); left > 0; --left) {
    const Tile tile{static_cast<std::int32_t>(below(999)), 1.25F, 3};
    const std::string letters = std::string("abcdefghijklmnopqrstuvwxyz0123456789").substr(below(37));
    node.events.push_back(std::array<Event, 6>{tile, 77, true, std::array{1.0, 2.0, 3.0}, Said{left, letters},
                                               std::vector<Tile>(below(3), tile)}
                              .at(below(6)));
    node.tiles[below(UINT32_MAX)] = tile;
  }
  if (depth > 0 && below(2) == 0) node.next = std::make_unique<Node>(make_node(random, depth - 1));
  for (std::uint32_t left = depth > 0 ? below(3) : 0; left > 0; --left)
    node.children.push_back(make_node(random, depth - 1));
  return node;
}

inline Node make_node(unsigned seed, int depth = 2) {
  Random random(seed);
  return make_node(random, depth);
}

inline std::string shown(const tain::Result<tain::LoadReport>& report, tain::View object) {
  return (report ? report->to_string() : report.error().message()) + "\n" +
         tain::get_text(object, "").value();
}

}  // namespace plain_data
