// Pointers to assets in the inspector.
#include <gtest/gtest.h>

#include "imgui/screen.hpp"
#include "support/textures.hpp"

namespace imgui_asset_pointer_test {

using namespace textures;

class InspectedAssets : public testing::Test, public Assets {
 protected:
  Material wall;
  imgui_test::Screen screen;
};

TEST_F(InspectedAssets, AreEditedByNameAndAFrameLoadsNone) {
  fill(wall);
  screen.options.context = context;
  screen.show({wall});
  EXPECT_EQ(screen.row("shared"), "shared|sand.png");
  all.loads = 0;
  screen.enter(screen.widget("albedo"), "grass.png");
  EXPECT_EQ(wall.albedo, grass);
  EXPECT_EQ(all.loads, 1);
}

TEST_F(InspectedAssets, AnUnnamedOneCanBeReplaced) {
  wall.albedo = &noise;
  screen.options.context = context;
  screen.show({wall});
  EXPECT_EQ(screen.row("albedo"), "albedo|(unnamed)");
  const ImVec2 field = screen.widget("albedo");
  screen.enter({field.x + 150, field.y}, "grass.png");
  EXPECT_EQ(wall.albedo, grass);
}

TEST_F(InspectedAssets, APickerSetsThePointerItself) {
  tain::imgui::Widgets widgets;
  widgets.add<const Texture*>([this](const char* /*label*/, const Texture*& texture) {
    const bool is_picked = ImGui::Button("Pick");
    if (is_picked) texture = &static_noise;
    return is_picked;
  });
  wall.icon = &noise;
  screen.options.widgets = &widgets;
  screen.show({wall});
  screen.click("Pick");
  EXPECT_EQ(wall.icon, &static_noise);
}

TEST_F(InspectedAssets, AMissingContextTakesThePlaceOfTheWidget) {
  fill(wall);
  screen.show({wall});
  EXPECT_TRUE(screen.row("shader").contains("Shader* needs a context")) << screen.row("shader");
  screen.enter(screen.widget("albedo"), "grass.png");
  EXPECT_EQ(wall.albedo, stone);
  EXPECT_TRUE(screen.all().contains("Material.albedo: textures::Texture* needs a context")) << screen.all();
}

}  // namespace imgui_asset_pointer_test
