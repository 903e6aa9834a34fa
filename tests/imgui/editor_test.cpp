// The inspector in an editor: undo, several objects, references, defaults and prefabs.

#include <stdexcept>

#include "imgui/game.hpp"

namespace imgui_test {

TEST_F(Inspector, ADragOverSeveralObjectsIsOneStep) {
  const Ref<Actor> first = spawn();
  const Ref<Enemy> second = spawn<Enemy>();
  second->health = 20;
  screen.show({*first, *second});
  screen.drag(screen.widget("health"), 500);
  EXPECT_GE(screen.changes, 4);
  EXPECT_EQ(first->health, 100);
  EXPECT_EQ(second->health, 100);
  EXPECT_EQ(history.undo_label(), "Set health");
  EXPECT_EQ(count_steps(), 1);
  EXPECT_EQ(first->health, 50);
  EXPECT_EQ(second->health, 20);
}

TEST_F(Inspector, EachGestureIsAStepOfItsOwn) {
  const Ref<Actor> actor = spawn();
  screen.show({*actor});
  screen.drag(screen.widget("health"), 100);
  screen.drag(screen.widget("health"), 200);
  screen.enter(screen.widget("name"), "several letters");
  screen.click(screen.widget("awake"));
  screen.enter(screen.widget("health"), "500");
  EXPECT_EQ(count_steps(), 4);
}

TEST_F(Inspector, AWidgetThatVanishesLeavesNoTransactionOpen) {
  const Ref<Actor> first = spawn();
  const Ref<Actor> second = spawn();
  screen.show({*first});
  screen.start_drag(screen.widget("health"), 500);
  EXPECT_FALSE(history.is_open());
  screen.show({*second});
  screen.move({300, 60});
  screen.show({});
  screen.button(false);
  EXPECT_EQ(first->health, 100);
  EXPECT_EQ(second->health, 50);
  EXPECT_EQ(count_steps(), 1);
}

TEST_F(Inspector, TypedTextGoesToItsOwnObjectWhenTheSelectionChanges) {
  const Ref<Actor> first = spawn("Asha");
  const Ref<Actor> second = spawn("Ravi");
  screen.show({*first});
  screen.enter(screen.widget("name"), "Mina", ImGuiKey_End);
  screen.show({*second});
  screen.key(ImGuiKey_Enter);
  EXPECT_EQ(first->name, "Mina");
  EXPECT_EQ(second->name, "Ravi");

  // A click elsewhere selects nothing, on the frame on which the button goes down.
  screen.enter(screen.widget("health"), "61", ImGuiKey_End);
  screen.move({Screen::width + 100, 100});
  screen.objects.clear();
  screen.button(true);
  screen.button(false);
  EXPECT_EQ(second->health, 61);
  EXPECT_EQ(count_steps(), 2);

  screen.show({*first});
  screen.enter(screen.widget("name"), "Gone", ImGuiKey_End);
  heap.destroy(first);
  screen.show({*second});
  screen.key(ImGuiKey_Enter);
  EXPECT_EQ(second->name, "Ravi");
  EXPECT_FALSE(history.can_undo());
}

TEST_F(Inspector, CommitTextTakesWhatIsStillBeingTyped) {
  const Ref<Actor> actor = spawn("Asha");
  const auto commit = [&] {
    screen.options.commit_text = true;
    screen.frames();
    screen.options.commit_text = false;
  };
  screen.show({*actor});
  screen.enter(screen.widget("name"), "Mina", ImGuiKey_End);
  EXPECT_EQ(actor->name, "Asha");
  commit();
  EXPECT_EQ(actor->name, "Mina");
  screen.type("l");
  EXPECT_EQ(actor->name, "Mina");
  screen.key(ImGuiKey_Enter);
  EXPECT_EQ(actor->name, "Minal") << "the field keeps the focus";

  screen.enter(screen.widget("health"), "61", ImGuiKey_End);
  commit();
  EXPECT_EQ(actor->health, 61);
  screen.type("0");
  commit();
  screen.frames();
  EXPECT_NE(screen.all().find("bounds"), std::string::npos) << screen.all();
  screen.key(ImGuiKey_Escape);
  commit();
  EXPECT_EQ(actor->health, 61);
  EXPECT_EQ(count_steps(), 3);
}

TEST_F(Inspector, RevealOpensAndScrollsToARow) {
  const Ref<Actor> actor = spawn();
  for (int i = 0; i < 300; ++i) actor->gear.push_back(tain::make_unique<Lamp>());
  actor->gear[250] = tain::make_unique<Horn>();
  screen.show({*actor});
  screen.enter(screen.find("Search"), "health");
  ASSERT_FALSE(screen.shows("gear"));
  screen.options.reveal = "gear[250].pitch";
  screen.frames();
  screen.options.reveal = {};
  screen.frames(3);
  EXPECT_EQ(screen.row("pitch"), "pitch|440");
  EXPECT_NEAR(screen.find("pitch").y, Screen::height / 2, Screen::row_height);
}

#if defined(__cpp_exceptions)
TEST_F(Inspector, AnExceptionIsShownUnderItsRow) {
  const Ref<Actor> actor = spawn();
  actor->on_move = [] { throw std::runtime_error("no ground"); };
  screen.show({*actor});
  screen.enter(screen.find_in("position", "0"), "4");
  EXPECT_TRUE(screen.shows("a C++ exception: no ground")) << screen.all();
  EXPECT_FALSE(history.is_open());
  actor->on_move = {};
  count_steps();
  EXPECT_EQ(actor->position.x, 0);
}
#endif

TEST_F(Inspector, AHookMayDestroyAnotherSelectedObject) {
  const Ref<Actor> first = spawn();
  const Ref<Actor> second = spawn();
  first->on_move = [&] {
    heap.destroy(second);
    screen.objects.pop_back();
  };
  screen.show({*first, *second});
  screen.enter(screen.find_in("position", "0"), "3");
  EXPECT_EQ(first->position.x, 3);
  EXPECT_FALSE(second);
}

TEST_F(Inspector, SeveralObjectsShowWhatTheyShareAndWhatIsMixed) {
  const Ref<Enemy> first = spawn<Enemy>("Asha");
  const Ref<Actor> second = spawn("Ravi");
  first->position = {1, 2, 3};
  second->position = {4, 2, 6};
  second->mood = Mood::angry;
  screen.show({*first, *second});
  EXPECT_FALSE(screen.shows("bounty"));
  EXPECT_EQ(screen.row("name"), "name|(mixed)");
  EXPECT_EQ(screen.row("health"), "health|50");
  EXPECT_EQ(screen.row("mood"), "mood|(mixed)");
  EXPECT_EQ(screen.row("position"), "position|x|(mixed)|y|2|z|(mixed)");
  screen.click(screen.widget("name"));
  screen.key(ImGuiKey_Enter);
  screen.click(screen.find_in("position", "(mixed)"));
  screen.key(ImGuiKey_Enter);
  EXPECT_EQ(screen.changes, 0);
  screen.enter(screen.widget("name"), "Asha");
  EXPECT_EQ(second->name, "Asha");
}

TEST_F(Inspector, OneComponentOrFlagLeavesTheOthersOfEachObjectAlone) {
  const Ref<Actor> first = spawn();
  const Ref<Actor> second = spawn();
  first->position = {1, 2, 3};
  second->position = {4, 2, 6};
  first->layers = Layers::ground;
  second->layers = Layers::water;
  screen.show({*first, *second});
  screen.enter(screen.find_in("position", "2"), "9");
  screen.click("air");
  EXPECT_EQ(tain::get_text(*first, "position").value_or(""), "{x=1, y=9, z=3}");
  EXPECT_EQ(tain::get_text(*second, "position").value_or(""), "{x=4, y=9, z=6}");
  EXPECT_EQ(static_cast<int>(first->layers), 3);
  EXPECT_EQ(static_cast<int>(second->layers), 6);
  screen.click("ground");
  EXPECT_EQ(static_cast<int>(first->layers), 3);
  EXPECT_EQ(static_cast<int>(second->layers), 7);
}

TEST_F(Inspector, SeveralContainersShowWhatAllHave) {
  Bag first;
  Bag second;
  first.sizes = {1, 2, 3};
  second.sizes = {1, 5};
  first.stock = {{"both", 1}, {"one", 2}};
  second.stock = {{"both", 1}};
  screen.show({first, second});
  EXPECT_EQ(screen.row("[1]"), "[1]|(mixed)");
  EXPECT_FALSE(screen.shows("[2]"));
  EXPECT_EQ(screen.row("one"), "one|(not in every object)");
  screen.click_button("sizes", "Add");
  EXPECT_EQ(first.sizes, (std::vector{1, 2, 3, 1}));
  EXPECT_EQ(second.sizes, (std::vector{1, 5, 1}));
}

TEST_F(Inspector, TheReferencePickerListsObjectsOfTheRightClass) {
  const Ref<Actor> actor = spawn("Asha");
  (void)heap.create<Lamp>();
  const Ref<Enemy> enemy = spawn<Enemy>();
  heap.destroy(spawn("Gone"));
  screen.options.can_pick = [other = spawn("Elsewhere")](Ref<tain::Object> one) { return one != other; };
  screen.show({*actor});
  screen.click(screen.widget("target"));
  EXPECT_EQ(screen.all(true), "Find None Asha Enemy 2");
  screen.click("Enemy 2");
  EXPECT_TRUE(actor->target == enemy);
  EXPECT_FALSE(screen.shows("bounty"));
  heap.destroy(enemy);
  screen.frames();
  EXPECT_EQ(screen.row("target"), "target|Missing");
}

TEST_F(Inspector, TheReferencePickerSearchesALargeHeapAStretchAtATime) {
  const Ref<Actor> actor = spawn();
  for (int i = 0; i < 100'000; ++i) (void)spawn();
  const Ref<Actor> wanted = spawn("needle");
  int named = 0;
  screen.options.name_of = [&](const tain::Object& object) {
    return ++named, &object == wanted.get() ? "Needle" : "hay";
  };
  screen.show({*actor});
  screen.click(screen.widget("target"));
  EXPECT_LT(named, 200);
  screen.type("nee");
  for (int frame = 0; frame < 40; ++frame) {
    named = 0;
    screen.frames();
    EXPECT_LT(named, 5000);
  }
  EXPECT_EQ(named, 1);
  screen.click("Needle");
  EXPECT_TRUE(actor->target == wanted);
}

TEST_F(Inspector, AValueThatDiffersFromTheDefaultCanBeReset) {
  const Ref<Actor> first = spawn();
  const Ref<Actor> second = spawn();
  screen.show({*first, *second});
  EXPECT_FALSE(screen.hover_button("health", "Reset to default"));
  second->health = 51;
  second->position.z = 1;
  second->gear.push_back(tain::make_unique<Lamp>());
  for (const char* label : {"health", "position", "gear"}) screen.click_button(label, "Reset to default");
  EXPECT_TRUE(tain::equal(*first, *second));
  EXPECT_EQ(first->health, 50);
  EXPECT_FALSE(screen.hover_button("health", "Reset to default"));
  EXPECT_EQ(count_steps(), 3);
}

struct Counted {
  TAIN_CLASS(Counted)
  static inline int made = 0;
  static inline int usual = 0;

  Counted() { ++made; }
  TAIN_MEMBER(ticks, editable) int ticks = usual;
  TAIN_MEMBER(cells, editable) std::vector<int> cells = std::vector<int>(1000);
};

TEST_F(Inspector, TheDefaultIsNotMadeOnEveryFrameYetIsFollowed) {
  Counted::usual = 0;
  Counted counted;
  screen.show({counted});
  Counted::made = 0;
  for (; counted.ticks < 50; ++counted.ticks) screen.frames();
  EXPECT_EQ(Counted::made, 0);
  EXPECT_FALSE(screen.hover_button("cells", "Reset to default"));
  Counted::usual = 50;
  counted.cells[700] = 1;
  screen.frames(61);
  EXPECT_FALSE(screen.hover_button("ticks", "Reset to default"));
  EXPECT_TRUE(screen.hover_button("cells", "Reset to default"));
}

class PrefabInspector : public Inspector {
 protected:
  PrefabInspector() {
    screen.options.prefabs = &prefabs;
    orc = prefabs.instantiate<Actor>("orc").value();
    screen.show({*orc});
  }

  tain::Result<tain::LoadReport> load(Ref<tain::Object>& root, const tain::LoadOptions& options) const {
    const Ref<Actor> pattern = options.heap->create<Actor>();
    pattern->health = health;
    pattern->gear.push_back(tain::make_unique<Horn>());
    pattern->gear.push_back(tain::make_unique<Lamp>());
    if (has_second_lamp) {
      auto lamp = tain::make_unique<Lamp>();
      lamp->radius = 7;
      pattern->gear.push_back(std::move(lamp));
    }
    root = pattern;
    return {};
  }

  int health = 80;
  bool has_second_lamp = false;
  tain::Prefabs prefabs{
      heap,
      registry,
      {.load = [this](auto /*name*/, auto& root, const auto& options) { return load(root, options); },
       .save = {}}};
  Ref<Actor> orc;
};

TEST_F(PrefabInspector, AnEditIsAnOverrideEvenWhereItEqualsThePrefab) {
  EXPECT_FALSE(screen.hover_button("health", "Revert to prefab"));
  screen.enter(screen.widget("health"), "10");
  screen.enter(screen.widget("health"), "80");
  EXPECT_TRUE(screen.hover_button("health", "Revert to prefab"));
  health = 90;
  ASSERT_TRUE(prefabs.reload());
  EXPECT_EQ(orc->health, 80);
  screen.click_button("health", "Revert to prefab");
  EXPECT_EQ(orc->health, 90);
  EXPECT_TRUE(tain::overrides(orc).value().empty());
  EXPECT_FALSE(screen.hover_button("health", "Revert to prefab"));
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(orc->health, 80);
}

TEST_F(PrefabInspector, UndoTakesTheOverrideAndItsMarkAway) {
  screen.drag(screen.widget("health"), 100);
  EXPECT_TRUE(screen.hover_button("health", "Revert to prefab"));
  EXPECT_EQ(count_steps(), 1);
  EXPECT_TRUE(tain::overrides(orc).value().empty());
  EXPECT_FALSE(screen.hover_button("health", "Revert to prefab"));
}

TEST_F(PrefabInspector, AComponentIsComparedWithTheOneOfItsType) {
  screen.click_button("[0]", "Remove");
  EXPECT_TRUE(screen.hover_button("gear", "Revert to prefab"));
  EXPECT_FALSE(screen.hover_button("radius", "Revert to prefab"));
  screen.enter(screen.widget("radius"), "8");
  screen.click_button("radius", "Revert to prefab");
  EXPECT_EQ(screen.row("radius"), "radius|2");
  EXPECT_EQ(orc->gear.size(), 1U);
}

TEST_F(PrefabInspector, AnElementIsComparedWithTheOneThatItWasInThePrefab) {
  has_second_lamp = true;
  ASSERT_TRUE(prefabs.reload());
  orc->gear.erase(orc->gear.begin(), orc->gear.begin() + 2);
  screen.frames(61);
  EXPECT_EQ(screen.row("radius"), "radius|7");
  EXPECT_FALSE(screen.hover_button("radius", "Revert to prefab"));
  EXPECT_TRUE(screen.hover_button("gear", "Revert to prefab"));
}

}  // namespace imgui_test
