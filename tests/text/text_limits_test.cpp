// The text format's limits on depth, indices and size.

#include <gtest/gtest.h>

#include <string>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace text_limits_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

TEST(TextLimits, AnIndexCannotDeclareASize) {
  Lists lists;
  for (const char* index : {"4000000000", "18446744073709551614", "99999999999999999999999", "-1"}) {
    EXPECT_FALSE(tain::text::load(lists, std::string("queue[") + index + "]=1\n")) << index;
    EXPECT_FALSE(tain::text::load(lists, std::string("queue[0]=1\nqueue[") + index + "]=1\n")) << index;
  }
  EXPECT_TRUE(fails(tain::text::load(lists, "items[4000000000].count=1\n"), out_of_range, "no element 0"));
  EXPECT_TRUE(lists == Lists{});
}

TEST(TextLimits, WhatSavesAtADepthAlsoLoadsAtIt) {
  // The last link's empty list is one level more.
  const Link deepest = chain(255);
  const std::string text = text_of(tain::text::save(deepest));
  Link loaded;
  EXPECT_TRUE(succeeds(tain::text::load(loaded, text)));
  EXPECT_TRUE(tain::equal(loaded, deepest));
  EXPECT_TRUE(fails(tain::text::save(chain(256)), limit, "256 levels"));
  EXPECT_TRUE(fails(tain::text::load(loaded, text, {.max_depth = 255}), limit, "255 levels"));
}

TEST(TextLimits, DepthCanBeRaisedToAThousand) {
  Link loaded;
  EXPECT_TRUE(succeeds(tain::text::load(loaded, repeated("next.", 999) + "value=1\n", {.max_depth = 1000})));
  EXPECT_TRUE(fails(tain::text::load(loaded, "", {.max_depth = 1001}), limit, "at most 1000"));
}

TEST(TextLimits, DeepInputIsRefusedWithoutOverflowingTheStack) {
  Link link;
  for (const std::string& text :
       {repeated("next.", 100'000) + "value=1\n", "others" + repeated("[0]", 100'000) + "=1\n",
        "others=" + repeated("[", 100'000), "unknown=" + repeated("{a=", 100'000)})
    EXPECT_TRUE(fails(tain::text::load(link, text), limit)) << text.substr(0, 20);
}

TEST(TextLimits, ACycleThroughTheRootNeedsItsPointer) {
  const auto ring = std::make_shared<Link>();
  ring->others = {ring, ring};
  EXPECT_TRUE(fails(tain::text::save(*ring), unsupported, "save the shared_ptr that owns it"));
  EXPECT_TRUE(succeeds(tain::text::save(ring)));
  *ring = {};
}

TEST(TextLimits, SizeIsLimited) {
  Tile tile;
  EXPECT_TRUE(succeeds(tain::text::load(tile, "row=1\n", {.max_bytes = 6})));
  EXPECT_TRUE(fails(tain::text::load(tile, "row=12\n", {.max_bytes = 6}), limit, "7 bytes"));
}

TEST(TextLimits, AMessageStaysShortWhateverTheInput) {
  Player player;
  const std::string junk(100'000, 'x');
  const std::string twice = repeated(junk + "=1\n", 2);
  for (const std::string& text : {"health=" + junk, junk, "name=\"" + junk, "colour=" + junk, twice})
    EXPECT_LT(tain::text::load(player, text).error().message().size(), 400U);
}

TEST(TextLimits, ALongListLoadsBackwardsAndInterleaved) {
  constexpr int count = 5'000;
  std::string text;
  for (const char* field : {"].name=", "].count="}) {
    for (int i = count; i-- > 0;) text += "items[" + std::to_string(i) + field + std::to_string(i) + "\n";
  }
  Player player;
  ASSERT_TRUE(succeeds(tain::text::load(player, text)));
  ASSERT_EQ(player.items.size(), std::size_t{count});
  EXPECT_EQ(player.items[1'234], (Item{"1234", 1'234}));
}

}  // namespace text_limits_test
