// The inspector's row for a link.
#include <gtest/gtest.h>

#include "imgui/screen.hpp"
#include "scene/link_fixtures.hpp"

namespace stage::linked {
namespace {

TEST(LinkPicker, ShowsPicksAndClears) {
  Yard yard;
  yard.crowd = {body("ann"), body("bob")};
  yard.chosen = &yard.crowd[1];
  Body stranger;
  yard.ear = &stranger;
  imgui_test::Screen screen;
  screen.show({yard});
  EXPECT_EQ(screen.row("chosen"), "chosen|crowd[1]");
  EXPECT_EQ(screen.row("ear"), "ear|Elsewhere");
  screen.click(screen.widget("chosen"));
  screen.click("crowd[0]");
  EXPECT_TRUE(yard.chosen == &yard.crowd[0]);
  screen.click(screen.widget("chosen"));
  screen.click("None");
  EXPECT_TRUE(yard.chosen == nullptr);
  EXPECT_EQ(screen.changes, 2);
}

}  // namespace
}  // namespace stage::linked
