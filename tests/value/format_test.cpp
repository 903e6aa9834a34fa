// tain::show.

#include <gtest/gtest.h>

#include <tain/format.hpp>

#include "support/player.hpp"
#include "support/textures.hpp"

namespace format_test {

using namespace corpus;

TEST(Show, GivesEveryPropertyOnOneLine) {
  Player player;
  player.name = "Asha\n{}";
  player.items = {{"rope", 2}};
  EXPECT_EQ(tain::show(player).to_string(),
            R"({name="Asha\n{}", health=100, speed=4.5, coins=0, colour=red, at={x=0, y=0, z=0}, )"
            R"(items=[{name="rope", count=2}], zoom=1, id=7})");
  EXPECT_EQ(tain::show({}).to_string(), "<there is no object>");
}

TEST(Show, GivesAnAdapterItsContext) {
  textures::Assets assets;
  const std::vector<textures::Shader*> shaders{assets.shaders[3]};
  EXPECT_EQ(tain::show(shaders, assets.context).to_string(), "[3]");
  EXPECT_NE(tain::show(shaders).to_string().find("Shader"), std::string::npos);
}

#if __has_include(<format>)
TEST(Show, IsFormattedAsAString) {
  EXPECT_EQ(std::format("{} is {:>6}", tain::show(Tile{1, 2}), tain::show(Colour::blue)),
            "{column=1, row=2} is   blue");
}
#endif

}  // namespace format_test
