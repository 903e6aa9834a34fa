// The panels for entities, driven with the mouse.
#include <tain/entt_imgui.hpp>

#include "entt/game.hpp"
#include "imgui/screen.hpp"

namespace entt_test::panels {

struct EnttPanels : testing::Test {
  entt::registry registry;
  const Army army = raise_army(registry);
  tain::ecs::Editor editor{registry, game()};
  std::vector<entity> selection{army.king, army.knight, entity{99}};
  imgui_test::Screen screen;
  int heard = 0;

  void hear() { ++heard; }
  void inspect() {
    screen.draw = [this] { return tain::imgui::inspect(editor, selection); };
    screen.frames(3);
  }
};

TEST_F(EnttPanels, ADragChangesEachEntityInOneStep) {
  registry.on_update<Position>().connect<&EnttPanels::hear>(*this);
  inspect();
  EXPECT_TRUE(screen.shows("Position") && screen.shows("Parent") && !screen.shows("Squad"));
  screen.drag(screen.widget("x"), 60);
  EXPECT_GT(registry.get<Position>(army.king).x, 3);
  EXPECT_NE(registry.get<Position>(army.knight).x, 1.5F);
  EXPECT_GT(screen.changes, 1);
  EXPECT_EQ(heard, 2 * screen.changes);
  ASSERT_TRUE(succeeds(editor.history().undo()));
  EXPECT_FALSE(editor.history().can_undo());
  expect_army(registry, army);
}

TEST_F(EnttPanels, AnOptionCanRefuseAChange) {
  tain::imgui::Options options;
  options.before_change = [](tain::View component) -> tain::Result<void> {
    if (component.get_if<Position>()->y == 4)
      return std::unexpected(tain::Error(ErrorCode::not_editable, "locked"));
    return {};
  };
  screen.draw = [&] { return tain::imgui::inspect(editor, selection, options); };
  screen.frames(3);
  screen.enter(screen.widget("x"), "8");
  EXPECT_EQ(registry.get<Position>(army.king).x, 3);
  EXPECT_EQ(registry.get<Position>(army.knight).x, 8);
  EXPECT_TRUE(screen.shows("locked"));
}

TEST_F(EnttPanels, ComponentsAreAddedAndRemoved) {
  inspect();
  screen.click("Add component");
  EXPECT_EQ(screen.all(true), "Name Frozen Squad Bearer Pinned");
  screen.click("Name");
  EXPECT_TRUE(registry.all_of<Name>(army.knight));
  screen.click_button("Position", "Remove component");
  EXPECT_TRUE(registry.storage<Position>().empty());
  EXPECT_EQ(editor.history().undo_label(), "Remove Position");
  ASSERT_TRUE(succeeds(editor.history().undo()) && succeeds(editor.history().undo()));
  EXPECT_FALSE(registry.all_of<Name>(army.knight));
  expect_army(registry, army);

  registry.emplace<tain::ecs::UnknownComponents>(army.empty).saved_forms.set("Ghost", 1);
  selection = {army.empty};
  screen.frames(2);
  EXPECT_TRUE(screen.shows("Ghost"));
}

TEST_F(EnttPanels, TheListSelectsCreatesDuplicatesAndDestroys) {
  screen.draw = [this] { return tain::imgui::list_entities(editor, selection); };
  screen.frames(3);
  screen.click("0 king");
  screen.hold(ImGuiMod_Ctrl, true);
  screen.click("2");
  screen.hold(ImGuiMod_Ctrl, false);
  EXPECT_EQ(selection, (std::vector{army.king, army.page}));
  screen.click("Duplicate");
  EXPECT_TRUE(screen.shows("4 king"));
  screen.click("Destroy");
  screen.click("Create");
  EXPECT_EQ(alive(registry), 5U);
  EXPECT_EQ(screen.changes, 3);
  registry.emplace<Sprite>(selection.at(0));
  screen.click("Destroy");
  EXPECT_TRUE(screen.all().contains("is not listed"));
}

}  // namespace entt_test::panels
