// The readers and writers that follow a DirectPlan are only short cuts: each must do what the general one
// does.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <limits>
#include <memory>
#include <set>
#include <string>
#include <tain/binary.hpp>
#include <tain/detail/binary/frame.hpp>
#include <tain/detail/json/routes.hpp>
#include <tain/detail/value/direct_plan.hpp>
#include <tain/json.hpp>
#include <unordered_set>
#include <vector>

#include "support/plain_data.hpp"

namespace direct_test {

using namespace plain_data;
using Bytes = std::vector<std::byte>;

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

TEST(Direct, OnlyTheLayoutsOfStandardContainersAreRead) {
  using tain::detail::probe_layout;
#if !defined(_GLIBCXX_DEBUG) && !defined(_MSC_VER)
  EXPECT_TRUE(probe_layout(tain::type_of<std::vector<Tile>>()).is_known);
  EXPECT_TRUE(probe_layout(tain::type_of<std::optional<Point>>()).is_known);
  EXPECT_TRUE(probe_layout(tain::type_of<Event>()).is_known);
#endif
  EXPECT_FALSE(probe_layout(tain::type_of<std::list<float>>()).is_known);
  EXPECT_FALSE(probe_layout(tain::type_of<std::array<double, 3>>()).is_known);
  EXPECT_FALSE(probe_layout(tain::type_of<std::unique_ptr<Node>>()).is_known);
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
  // A short text has a way of its own, into an object that has other values already.
  const auto live = [](bool is_direct, std::string_view list) {
    const std::string_view one = list.substr(1, list.size() - 2);
    Node node = make_node(6, 0);
    return shown(is_direct ? tain::json::load(node, one)
                           : tain::detail::load_json(node, {one}, {}, tain::detail::JsonRoute::tree),
                 node);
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
      if (++turns % 4 == 0) {
        ASSERT_EQ(live(true, edited), live(false, edited)) << edited;
      }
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

TEST(Direct, WhatAShortTextLacksGetsItsDefault) {
  Point point{.x = 5, .y = 6, .unsaved = 7};
  ASSERT_TRUE(tain::json::load(point, R"({"$version": 2, "y": 8, "x": 9})"));
  EXPECT_EQ(std::tuple(point.x, point.y, point.unsaved), std::tuple(9, 8, 7));
  ASSERT_TRUE(tain::json::load(point, R"({"$version": 2, "y": 4})"));
  EXPECT_EQ(std::tuple(point.x, point.y, point.unsaved), std::tuple(1, 4, 7));
}

struct Patrol {
  std::array<Tile, 2> stops{{{.kind = 1}, {.kind = 2}}};
};
TAIN_DESCRIBE(Patrol, stops)

TEST(Direct, TheRestOfAShortArrayKeepsItsInitialisers) {
  std::vector<Patrol> patrols;
  ASSERT_TRUE(tain::json::load(patrols, R"([{"stops": [{"kind": 5}]}])"));
  EXPECT_EQ(std::pair(patrols.at(0).stops[0].kind, patrols[0].stops[1].kind), std::pair(5, 2));
}

TEST(Direct, ALongListIsWrittenWhateverItsFirstElementsSuggest) {
  for (const bool starts_long : {false, true}) {
    std::vector<std::string> lines(2000);
    std::string expected = "[";
    for (std::size_t i = 0; i < lines.size(); ++i) {
      lines[i].assign((i < 500) == starts_long ? 40 : 1, 'x');
      expected += '"' + lines[i] + "\",";
    }
    expected.back() = ']';
    EXPECT_EQ(tain::json::save(lines, {.pretty = false}).value(), expected);
    std::vector<std::string> loaded;
    EXPECT_TRUE(tain::binary::load(loaded, tain::binary::save(lines).value()) && loaded == lines);
  }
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
    // The sort goes by the first 32 of the bits in which the keys differ, and then has ties to settle.
    if (size == 64) hashed.insert(std::numeric_limits<std::int64_t>::max());
    if (size == 3000) hashed.erase(std::numeric_limits<std::int64_t>::min());
    const std::set<std::int64_t> ordered(hashed.begin(), hashed.end());
    EXPECT_EQ(tain::json::save(hashed).value(), tain::json::save(ordered).value());
    EXPECT_EQ(tain::text::save(hashed).value(), tain::text::save(ordered).value());
  }
}

}  // namespace direct_test
