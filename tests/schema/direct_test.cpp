// The readers and writers that follow a DirectPlan are only short cuts: each must do what the general one
// does.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <tain/binary.hpp>
#include <tain/detail/binary/frame.hpp>
#include <tain/detail/json/routes.hpp>
#include <tain/detail/value/direct_plan.hpp>
#include <tain/json.hpp>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

namespace direct_test {

using namespace tain::annotations;
using Bytes = std::vector<std::byte>;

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
  std::unique_ptr<Node> next;
  std::vector<Node> children;
};
TAIN_DESCRIBE(Node, on, mode, layers, id, (level, bounded(0, 9), mandatory),
              a_name_that_is_longer_than_thirty_two_bytes, text, tag, cells, corners, pair, aim, choice, path,
              groups, flags, by_mode, words, next, children)

/// A save in which an object is shared takes the general way throughout.
struct Beside {
  std::shared_ptr<int> first, second;
  Node node;
};
TAIN_DESCRIBE(Beside, first, second, node)

using Random = std::mt19937;

Node make_node(Random& random, int depth) {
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
  if (depth > 0 && below(2) == 0) node.next = std::make_unique<Node>(make_node(random, depth - 1));
  for (std::uint32_t left = depth > 0 ? below(3) : 0; left > 0; --left)
    node.children.push_back(make_node(random, depth - 1));
  return node;
}

Node make_node(unsigned seed, int depth = 2) {
  Random random(seed);
  return make_node(random, depth);
}

std::string shown(const tain::Result<tain::LoadReport>& report, tain::View object) {
  return (report ? report->to_string() : report.error().message()) + "\n" +
         tain::get_text(object, "").value();
}

std::string_view value_in(const Bytes& file) {
  const auto value =
      tain::detail::wire::open_file({reinterpret_cast<const char*>(file.data()), file.size()})->value;
  return {value.next, value.left()};
}

TEST(Direct, APlanIsForTypesThatAreOnlyData) {
  using tain::detail::DirectPlan;
  EXPECT_NE(tain::detail::plan_for<DirectPlan>(tain::type_of<Node>()).root, nullptr);
  EXPECT_EQ(tain::detail::plan_for<DirectPlan>(tain::type_of<Beside>()).root, nullptr);
}

TEST(Direct, WritersGiveTheBytesOfTheGeneralOnes) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Beside direct{std::make_shared<int>(), std::make_shared<int>(), make_node(seed)};
    const Beside general{direct.first, direct.first, make_node(seed)};
    for (const bool pretty : {false, true}) {
      const std::string ours = tain::json::save(direct, {.pretty = pretty}).value();
      const std::string theirs = tain::json::save(general, {.pretty = pretty}).value();
      ASSERT_EQ(ours.substr(ours.find("\"node\"")), theirs.substr(theirs.find("\"node\""))) << seed;
    }
    const Bytes alone = tain::binary::save(direct.node).value();
    ASSERT_TRUE(value_in(tain::binary::save(general).value()).ends_with(value_in(alone))) << seed;
  }
}

TEST(Direct, WhatIsSavedLoadsAsItWas) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::vector<Node> nodes;
    nodes.push_back(make_node(seed));
    std::vector<Node> from_json;
    ASSERT_TRUE(tain::json::load(from_json, tain::json::save(nodes).value())) << seed;
    EXPECT_EQ(from_json.at(0).corners[0].unsaved, Point().unsaved);
    from_json[0].corners[0].unsaved = 8;
    Node from_binary = make_node(seed + 1);
    ASSERT_TRUE(tain::binary::load(from_binary, tain::binary::save(nodes[0]).value())) << seed;
    EXPECT_EQ(tain::json::save(from_json).value(), tain::json::save(nodes).value());
    EXPECT_EQ(tain::json::save(from_binary).value(), tain::json::save(nodes[0]).value());
  }
}

TEST(Direct, TheBinaryReaderAgreesOnEveryChangedByte) {
  const Bytes file = tain::binary::save(make_node(3, 1)).value();
  const auto start =
      static_cast<std::size_t>(value_in(file).data() - reinterpret_cast<const char*>(file.data()));
  std::size_t refused = 0;
  for (std::size_t at = start; at < start + value_in(file).size(); ++at) {
    Bytes changed = file;
    changed[at] ^= std::array{std::byte{1}, std::byte{2}, std::byte{0x84}}.at(at % 3);
    const std::uint64_t sum =
        tain::detail::wire::checksum(reinterpret_cast<const char*>(changed.data()), changed.size() - 8);
    std::memcpy(&changed[changed.size() - 8], &sum, 8);
    Node direct;
    Node general;
    direct.corners[0].unsaved = general.corners[0].unsaved = Point().unsaved;
    const auto report = tain::binary::load(direct, changed);
    refused += report ? 0U : 1U;
    ASSERT_EQ(shown(report, direct),
              shown(tain::binary::load(general, changed, {.keep_missing = true}), general))
        << at;
  }
  EXPECT_GT(refused, 10U);
}

TEST(Direct, TheJsonReaderAgreesWhenATokenIsReplaced) {
  std::vector<Node> nodes;
  nodes.push_back(make_node(5, 0));
  nodes[0].layers = Layers::air;
  nodes[0].path = {2.5F};
  nodes[0].corners[1].x = 1;
  const std::string text = tain::json::save(nodes, {.pretty = false}).value();
  const std::array others{"null", "true",      "-1",     "300",       "2.5",     "1e2",       "[]",
                          "{}",   R"("slow")", R"("7")", R"("text")", R"("07")", R"("level")"};
  const auto result = [](tain::detail::JsonRoute route, const std::string& edited) {
    std::vector<Node> loaded;
    return shown(tain::detail::load_json(loaded, {edited}, {}, route), loaded);
  };
  std::size_t turns = 0;
  for (std::size_t at = 0; (at = text.find_first_of("{[,:", at)) != std::string::npos;) {
    const std::size_t end = text.find_first_of("{}[],:", ++at);
    for (const char* const other : others) {
      if (end == at || (text[end] == ':' && *other != '"')) continue;
      const std::string edited = std::string(text).replace(at, end - at, other);
      ASSERT_EQ(result(tain::detail::JsonRoute::direct, edited),
                result(tain::detail::JsonRoute::tree, edited))
          << edited;
      ++turns;
    }
  }
  EXPECT_GT(turns, 400U);
}

TEST(Direct, KeysMayComeInAnyOrderOrNotAtAll) {
  std::vector<Node> nodes;
  const auto report = tain::json::load(nodes, R"([{"text": "t", "on": true, "level": 1, "mode": "off"}])");
  EXPECT_EQ(report.value().to_string(), "");
  EXPECT_EQ(std::tuple(nodes.at(0).text, nodes[0].on, nodes[0].level, nodes[0].mode, nodes[0].layers),
            std::tuple("t", true, 1, Mode::off, Layers::air));
  EXPECT_THAT(tain::json::load(nodes, R"([{"text": "t"}])").error().message(),
              testing::HasSubstr("[0].level"));
}

TEST(Direct, LimitsStillHold) {
  const std::vector<std::vector<std::vector<int>>> deep{{{1}}};
  std::vector<std::vector<std::vector<int>>> loaded;
  EXPECT_TRUE(tain::json::save(deep, {.max_depth = 3}) && tain::binary::save(deep, {.max_depth = 3}));
  EXPECT_FALSE(tain::json::save(deep, {.max_depth = 2}) || tain::binary::save(deep, {.max_depth = 2}));
  EXPECT_FALSE(tain::binary::load(loaded, tain::binary::save(deep).value(), {.max_depth = 2}));

  const std::vector<std::vector<std::string>> wide{std::vector<std::string>(1000)};
  std::vector<std::vector<std::string>> strings;
  EXPECT_FALSE(tain::json::save(wide, {.max_memory = 9000}) ||
               tain::binary::save(wide, {.max_memory = 9000}));
  EXPECT_FALSE(tain::json::load(strings, tain::json::save(wide).value(), {.max_memory = 9000}));
  EXPECT_FALSE(tain::binary::load(strings, tain::binary::save(wide).value(), {.max_memory = 9000}));
  EXPECT_TRUE(loaded.empty() && strings.empty());
}

TEST(Direct, AHashMapIsWrittenInTheOrderOfItsKeys) {
  Random random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (const std::size_t size : {5U, 64U, 3000U}) {
    std::unordered_set<std::int64_t> hashed{std::numeric_limits<std::int64_t>::min(), -1, 0};
    while (hashed.size() < size) hashed.insert(static_cast<std::int32_t>(random()) * std::int64_t{77});
    const std::set<std::int64_t> ordered(hashed.begin(), hashed.end());
    EXPECT_EQ(tain::json::save(hashed).value(), tain::json::save(ordered).value());
    EXPECT_EQ(tain::text::save(hashed).value(), tain::text::save(ordered).value());
  }
}

}  // namespace direct_test
