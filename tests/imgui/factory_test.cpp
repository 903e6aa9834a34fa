// as_factory, in the inspector.
#include "imgui/screen.hpp"
#include "support/factory_types.hpp"

namespace imgui_factory_test {

using namespace factory_types;

struct FactoryInspector : testing::Test, Engine {
  FactoryInspector() {
    screen.options.registry = &registry;
    screen.options.context = context;
  }

  imgui_test::Screen screen;
};

TEST_F(FactoryInspector, AddsElementsAndPicksTypes) {
  const tain::Root<Actor> actor(spawn("Asha"));
  screen.show({*actor});
  screen.click_button("parts", "Add");
  EXPECT_EQ(screen.all(true), "None Light Sprite");
  screen.click("Light");
  EXPECT_EQ(tain::cast<Light>(actor->parts.at(0).get())->power, 90);
  screen.click_button("emitters", "Add");
  EXPECT_EQ(actor->emitters.at(0).rate, 5);
  actor->emitters[0].handle = 77;
  screen.click_button("emitters", "Add");
  EXPECT_EQ(actor->emitters.at(0).handle, 77);
  EXPECT_EQ(world.room, 1'000'000 - 2);
  screen.click(screen.find_in("slot", "i32"));
  screen.click("Emitter");
  EXPECT_EQ(std::get<Emitter>(actor->slot).rate, 5);
  EXPECT_EQ(world.alive.size(), 5U);
  EXPECT_EQ(world.attached, Lines{});
}

TEST_F(FactoryInspector, ResetsToWhatTheFactoryMakes) {
  Sprite shown = Sprite::make(world);
  shown.frame = 1;
  screen.show({shown});
  screen.click_button("frame", "Reset to default");
  EXPECT_EQ(shown.frame, 7);
  EXPECT_EQ(world.alive.size(), 1U);
}

TEST_F(FactoryInspector, ShowsAMissingContext) {
  const tain::Root<Actor> actor(spawn("Asha"));
  screen.options.context = {};
  screen.show({*actor});
  screen.click_button("emitters", "Add");
  EXPECT_TRUE(screen.all().contains("needs a context of type factory_types::World")) << screen.all();
  EXPECT_TRUE(actor->emitters.empty());
}

}  // namespace imgui_factory_test
