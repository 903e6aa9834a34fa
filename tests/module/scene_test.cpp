// Reloading and unloading beside scenes, prefabs and an undo history.

#include <tain/binary.hpp>
#include <tain/edit.hpp>

#include "module/host.hpp"

namespace module_scene_test {

using namespace module_host;

class ModuleScene : public Host {
 protected:
  ModuleScene() { options.history = &history; }

  Ref<Entity> load(const std::vector<std::byte>& bytes) {
    Ref<Entity> root;
    EXPECT_TRUE(succeeds(tain::binary::load(root, bytes, {.heap = &heap, .registry = &registry})));
    return root;
  }

  /// Its `speed` is the class default.
  void add_prefab() {
    const Ref<Entity> pattern = spawn();
    set(pattern, "hp", "30");
    prefab_file = tain::binary::save(pattern, {.omit_defaults = true}).value();
    heap.destroy(pattern);
    options.prefabs = &prefabs;
  }

  std::vector<std::byte> prefab_file;
  tain::Prefabs prefabs{
      heap,
      registry,
      {[this](std::string_view /*name*/, Ref<tain::Object>& root, const tain::LoadOptions& with) {
         return tain::binary::load(root, prefab_file, with);
       },
       {}}};
  tain::History history{heap, registry};
};

TEST_F(ModuleScene, PrefabsPickUpChangedDefaultsAndKeepOverrides) {
  add_prefab();
  const Ref<Entity> plain = prefabs.instantiate<Entity>("orc").value();
  const Ref<Entity> fast = prefabs.instantiate<Entity>("orc").value();
  set(fast, "speed", "20");
  ASSERT_TRUE(succeeds(reload_as("game_2")));
  EXPECT_EQ(get(plain, "speed"), "9");
  EXPECT_EQ(get(plain, "health"), "30");
  EXPECT_EQ(get(fast, "speed"), "20");
  EXPECT_EQ(prefabs.instantiate<Entity>("orc").value()->build(), 2);
  EXPECT_EQ(mapped().size(), 1U);
}

TEST_F(ModuleScene, AnOverridesMarkIsRenamedWithItsPropertyOrReported) {
  add_prefab();
  const Ref<Entity> orc = prefabs.instantiate<Entity>("orc").value();
  ASSERT_TRUE(succeeds(tain::mark_override(orc, "hp")));
  ASSERT_TRUE(succeeds(tain::mark_override(orc, "purse.gold")));
  const std::string report = text_of(reload_as("game_2"));
  EXPECT_EQ(count_of(report, "dropped game::Enemy.purse.gold: it was marked as an override"), 1U) << report;
  const std::vector<tain::Override> overrides = tain::overrides(orc).value();
  ASSERT_EQ(overrides.size(), 1U);
  EXPECT_EQ(overrides[0].edit.path, "health");
}

TEST_F(ModuleScene, PropertiesThatABuildLacksAreSavedAndComeBack) {
  const tain::Root<Entity> level{heap.create<Entity>()};
  const Ref<Entity> tower = level->child = spawn("game::Tower");
  const Ref<Entity> sign = tower->child = spawn("game::Sign");
  set(tower, "guards", "[{name = Ada, rank = 1, pay = 5}, {name = Bo, rank = 2}, {name = Cy, rank = 3}]");
  set(tower, "flag.height", "7");
  set(sign, "words", "a text that is too long for a short string");
  set(sign, "tilt", "0.1");
  const auto expect_back = [&](Ref<Entity> root) {
    EXPECT_EQ(get(root, "child.guards"), R"([{rank=1, pay=0, name="Ada"}, {rank=3, pay=0, name="Cy"}])");
    EXPECT_EQ(get(root, "child.child.words"), "a text that is too long for a short string");
    EXPECT_EQ(get(root, "child.child.tilt"), "0.1");
  };

  const std::string report = text_of(reload_as("game_2"));
  for (const char* line : {"Guard.rank: its saved values are kept", "Guard.pay: its values are dropped"})
    EXPECT_EQ(count_of(report, line), 1U) << line << " in\n" << report;
  set(tower, "guards", "[{name = Ada}, {name = Cy}]");
  set(sign, "posts", "2");
  equip(spawn(), level);
  set(level, "parts[0].hue", "0.25");
  ASSERT_TRUE(succeeds(reload_as("game_2")));
  const std::vector<std::byte> bytes = tain::binary::save(level.ref()).value();

  heap.collect();
  ASSERT_TRUE(succeeds(reload_as("game_1")));
  expect_back(level);
  expect_back(load(bytes));
  EXPECT_EQ(get(tower, "flag.height"), "7");
  heap.collect();
  ASSERT_TRUE(succeeds(reload_as("game_2")));
  EXPECT_EQ(get(sign, "posts"), "2");
  EXPECT_EQ(get(level, "parts[0].hue"), "0.25") << "a host's object keeps those of its parts";
}

TEST_F(ModuleScene, OverridesOfPropertiesThatABuildLacksAreKeptAndComeBack) {
  const Ref<Entity> pattern = spawn("game::Tower");
  pattern->child = spawn("game::Sign");
  set(pattern, "guards", "[{name = Ada, rank = 1}]");
  set(pattern, "child.words", "stop");
  prefab_file = tain::binary::save(pattern).value();
  for (tain::Prefabs* const given : {static_cast<tain::Prefabs*>(nullptr), &prefabs}) {
    options.prefabs = given;
    const Ref<Entity> tower = prefabs.instantiate<Entity>("tower").value();
    set(tower, "guards", "[{name = Ada, rank = 4, pay = 9}, {name = Bo, rank = 2}]");
    set(tower, "child.tilt", "3");
    ASSERT_TRUE(succeeds(reload_as("game_2")));
    const std::vector<std::byte> bytes = tain::binary::save(tower).value();
    ASSERT_TRUE(succeeds(reload_as("game_1")));
    Ref<Entity> loaded;
    ASSERT_TRUE(succeeds(
        tain::binary::load(loaded, bytes, {.heap = &heap, .registry = &registry, .prefabs = &prefabs})));
    for (const Ref<Entity> each : {tower, loaded}) {
      EXPECT_EQ(get(each, "guards"), R"([{rank=4, pay=0, name="Ada"}, {rank=2, pay=0, name="Bo"}])");
      EXPECT_EQ(get(each, "child.words") + get(each, "child.tilt"), "stop3");
      EXPECT_EQ(std::ranges::count(tain::overrides(each).value(), true, &tain::Override::is_lost), 0);
    }
  }
}

TEST_F(ModuleScene, PrefabsThatCannotBeReadAgainAreStillMoved) {
  add_prefab();
  ASSERT_TRUE(succeeds(prefabs.instantiate("orc")));
  prefab_file.clear();
  EXPECT_EQ(count_of(text_of(reload_as("game_2")), "kept prefabs: they have their old values"), 1U);
  EXPECT_EQ(get(prefabs.instantiate("orc").value(), "health"), "30");
  options.prefabs = nullptr;
  ASSERT_TRUE(succeeds(game().reload(options)));
  EXPECT_EQ(get(prefabs.instantiate("orc").value(), "health"), "30")
      << "they are found through their instances";
}

TEST_F(ModuleScene, UndoBringsBackAnObjectThatWasMovedMeanwhile) {
  const Ref<Entity> enemy = spawn();
  ASSERT_TRUE(succeeds(history.set_text(enemy, "hp", "61")));
  ASSERT_TRUE(succeeds(history.destroy(enemy)));
  history.begin("drag");
  EXPECT_TRUE(fails(reload_as("game_1"), ErrorCode::unsupported, "a transaction is open"));
  ASSERT_TRUE(succeeds(history.commit()));

  EXPECT_EQ(text_of(game().reload(options)), "moved 0 objects\n");
  EXPECT_FALSE(enemy);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(get(enemy, "hp"), "61");
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(get(enemy, "hp"), "100");
}

TEST_F(ModuleScene, StepsAreMigratedWithTheRestOfTheirRecords) {
  const Ref<Entity> enemy = spawn();
  for (const auto& [path, value] : {std::pair("purse.silver", "4"),
                                    {"purse.gold", "2"},
                                    {"hp", "61"},
                                    {"purse.silver", "7"},
                                    {"purse.gold", "3"},
                                    {"purse.silver", "1"}})
    ASSERT_TRUE(succeeds(history.set_text(enemy, path, value)));
  ASSERT_TRUE(history.undo() && history.undo());
  ASSERT_TRUE(succeeds(reload_as("game_2")));
  ASSERT_TRUE(succeeds(reload_as("game_2")));
  std::string seen = get(enemy, "purse.copper");
  while (history.can_redo() && succeeds(history.redo())) seen += " " + get(enemy, "purse.copper");
  ASSERT_TRUE(succeeds(history.set_text(enemy, "purse.copper", "5")));
  while (history.can_undo() && succeeds(history.undo())) seen += " " + get(enemy, "purse.copper");
  EXPECT_EQ(seen, "270 370 310 310 370 270 240 240 40 0");
  EXPECT_EQ(get(enemy, "health"), "100");
}

TEST_F(ModuleScene, UndoReachesAValueThatIsOnlyKept) {
  prefab_file = tain::binary::save(spawn("game::Sign")).value();
  options.prefabs = &prefabs;
  const Ref<Entity> signs[] = {spawn("game::Sign"), prefabs.instantiate<Entity>("sign").value()};
  for (const char* const tilt : {"1", "2", "3"}) {
    tain::Transaction step(history, "Tilt");
    for (const Ref<Entity> sign : signs) ASSERT_TRUE(succeeds(history.set_text(sign, "tilt", tilt)));
    ASSERT_TRUE(succeeds(step.commit()));
  }
  ASSERT_TRUE(succeeds(reload_as("game_2")));
  ASSERT_TRUE(history.undo() && history.undo() && history.redo());
  ASSERT_TRUE(succeeds(reload_as("game_1")));
  EXPECT_EQ(get(signs[0], "tilt") + get(signs[1], "tilt"), "22");
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(get(signs[0], "tilt") + get(signs[1], "tilt"), "11");
}

TEST_F(ModuleScene, APatchFromBeforeAReloadAsksForTheRegistry) {
  const Ref<Entity> other = heap.create<Entity>();
  equip(spawn(), other);
  const tain::Patch patch = tain::diff(*heap.create<Entity>(), *other).value();
  EXPECT_TRUE(succeeds(tain::apply(*heap.create<Entity>(), patch)));

  ASSERT_TRUE(succeeds(reload_as("game_1")));
  ASSERT_EQ(mapped().size(), 1U);
  const Ref<Entity> late = heap.create<Entity>();
  EXPECT_TRUE(fails(tain::apply(*late, patch), ErrorCode::not_found, "pass the registry"));
  EXPECT_TRUE(succeeds(tain::apply(*late, patch, &registry)));
  EXPECT_EQ(late->parts.size(), 1U);
}

TEST_F(ModuleScene, UnloadingKeepsObjectsForTheNextSaveAndDropsStepsAndClosures) {
  const tain::Root<Entity> level{heap.create<Entity>()};
  const Ref<Entity> enemy = level->child = spawn();
  enemy->child = heap.create<Entity>();
  enemy->child->name = "pet";
  ASSERT_TRUE(succeeds(history.set_text(enemy, "hp", "61")));
  ASSERT_TRUE(succeeds(history.destroy(spawn())));
  std::function<int()> closure;
  enemy->act(*level, closure);
  level->parts.push_back(tain::make_unique<Part>());
  set(level, "parts[0].radius", "8");
  options.before_unload = [&](std::string_view group) {
    if (group == "game") closure = nullptr;
  };

  const std::string report = text_of(game().unload(options));
  for (const char* line :
       {"kept game::Enemy:", "kept game::Glow:", "dropped game::Enemy.frames: it is not saved",
        "in properties that are not saved", "dropped history"})
    EXPECT_EQ(count_of(report, line), 1U) << line << " in\n" << report;
  EXPECT_TRUE(mapped().empty());
  EXPECT_FALSE(closure);
  EXPECT_FALSE(enemy);
  EXPECT_FALSE(history.can_undo());
  EXPECT_TRUE(game().types().empty());
  EXPECT_EQ(registry.find("game::Enemy"), nullptr);
  ASSERT_EQ(level->parts.size(), 1U);
  EXPECT_EQ(level->parts[0]->build(), 0);

  heap.collect();
  const std::vector<std::byte> bytes = tain::binary::save(level.ref()).value();
  ASSERT_TRUE(succeeds(game().reload(options)));
  EXPECT_FALSE(enemy);
  const Ref<Entity> again = load(bytes);
  EXPECT_EQ(get(again, "child.hp"), "61");
  EXPECT_EQ(get(again, "child.child.name"), "pet");
  EXPECT_EQ(get(again, "parts[0].radius"), "8");
  EXPECT_EQ(again->parts.size(), 2U);
}

TEST_F(ModuleScene, UnloadingIsRefusedWhileAnInstanceNeedsTheModule) {
  add_prefab();
  const Ref<Entity> orc = prefabs.instantiate<Entity>("orc").value();
  EXPECT_TRUE(fails(game().unload(options), ErrorCode::unsupported, "an instance of the prefab \"orc\""));
  EXPECT_EQ(orc->build(), 1);
  heap.destroy(orc);
  EXPECT_TRUE(succeeds(game().unload(options)));
  EXPECT_TRUE(mapped().empty());
  EXPECT_TRUE(fails(prefabs.instantiate("orc"), ErrorCode::not_found, "not in the registry"));
}

TEST_F(ModuleScene, APrefabThatOnlyAStepStillHoldsMovesToTheNewBuild) {
  add_prefab();
  Ref<Entity> orc;
  {
    const auto from_file = [&](std::string_view /*name*/, Ref<tain::Object>& root,
                               const tain::LoadOptions& with) {
      return tain::binary::load(root, prefab_file, with);
    };
    orc = tain::Prefabs(heap, registry, {from_file, {}}).instantiate<Entity>("orc").value();
  }
  history.begin("Unpack");
  ASSERT_TRUE(history.watch(orc) && tain::unpack(orc) && history.commit());
  ASSERT_TRUE(succeeds(reload_as("game_2")));
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(tain::prefab_name(orc), "orc");
  EXPECT_TRUE(tain::overrides(orc).value().empty());
}

TEST_F(ModuleScene, AModuleOutlivesItsHeap) {
  {
    tain::Heap other;
    ASSERT_TRUE(other.create(*registry.find("game::Enemy")));
  }
  EXPECT_TRUE(succeeds(game().unload({})));
  EXPECT_TRUE(mapped().empty());
}

}  // namespace module_scene_test
