// Scenes as a merge can leave them: with ids that lead nowhere, and prefabs that are gone.
#include <gmock/gmock.h>

#include <filesystem>
#include <random>
#include <tain/edit.hpp>

#include "scene/world.hpp"
#include "schema/scratch_folder.hpp"

namespace stage::damaged_test {

using tain::LoadChange;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using Lines = std::vector<std::string>;

/// A line such as "level.children[0] -> boss" for each, with "=>" for a prefab.
Lines listed(tain::View root) {
  Lines lines;
  for (const tain::Unresolved& one : tain::unresolved(root)) {
    const Ref<Entity> holder = tain::cast<Entity>(one.object);
    lines.push_back((holder ? holder->name + "." : "") + one.path +
                    (one.kind == LoadChange::dangling ? " -> " : " => ") + one.name);
  }
  return lines;
}

/// A pretty scene without one of its objects, which must not be the last.
std::string without(std::string scene, const std::string& id) {
  const std::size_t start = scene.find("    \"" + id + "\": {\n");
  return scene.erase(start, scene.find("\n    },\n", start) + 8 - start);
}

std::string scene_of(const std::string& objects, const std::string& root = R"({"$ref": "level"})") {
  return R"({"$scene": 1, "root": )" + root + R"(, "objects": {)" + objects + "}}";
}

class Damaged : public InBothFormats {
 public:
  /// Loads JSON, and takes the scene through the format that is tested, with a collection at each step.
  template <class Value>
  void open(Value& root, const std::string& text) {
    Value first;
    ASSERT_TRUE(succeeds(tain::json::load(first, text, options())));
    heap.collect();
    const auto loaded = format.load(root, save(first), options());
    ASSERT_TRUE(succeeds(loaded));
    notes.clear();
    for (const tain::LoadNote& note : loaded->notes()) {
      if (note.change == LoadChange::dangling) notes.push_back("dangling " + note.path);
      if (note.change == LoadChange::missing_prefab) notes.push_back("prefab " + note.path);
    }
    report = loaded->to_string();
    first = Value();
    heap.collect();
  }

  template <class T = Entity>
  Root<T> open(const std::string& text) {
    Root<T> root;
    open(root, text);
    return root;
  }

  /// Publishes a prefab that is given as JSON.
  void publish(const std::string& name, const std::string& objects) {
    files[name] = save(open(scene_of(objects, R"({"$ref": "a"})")));
  }

  void publish_goblin() {
    publish("goblin", R"("a": {"$type": "stage::Enemy", "name": "goblin", "children": [{"$ref": "club"}]},
        "club": {"$type": "stage::Entity", "name": "club", "parent": {"$weak": "a"}})");
  }

  /// Makes the prefabs forget their files, as a restart would.
  void forget() {
    heap.collect();
    ASSERT_TRUE(succeeds(prefabs.reload()));
  }

  Lines notes;
};
INSTANTIATE_TEST_SUITE_P(Formats, Damaged, testing::Values(json, binary), testing::PrintToStringParamName());

TEST_P(Damaged, ADanglingIdReadsNullAndIsWrittenBackWhereverItLies) {
  const std::string whole = as_json(open<Ledger>(scene_of(R"(
      "a": {"$type": "stage::Entity", "name": "a", "parent": {"$weak": "b"}},
      "b": {"$type": "stage::Entity"}, "c": {"$type": "stage::Entity"}, "d": {"$type": "stage::Entity"},
      "level": {"$type": "stage::Ledger", "seen": [{"$weak": "d"}, {"$weak": "a"}, {"$weak": "c"}],
        "scores": [{"key": {"$ref": "d"}, "value": 4}, {"key": {"$ref": "b"}, "value": 2},
                   {"key": {"$ref": "c"}, "value": 3}],
        "by_name": {"bee": {"$ref": "b"}}, "maybe": {"$ref": "b"}, "pair": [{"$ref": "a"}, {"$ref": "b"}],
        "main": {"$type": "stage::Aim", "at": {"$ref": "b"}}})")));
  const std::string damaged = without(without(whole, "b"), "d");
  const Root<Ledger> ledger = open<Ledger>(damaged);
  EXPECT_EQ(notes.size(), 8U) << report;
  EXPECT_THAT(notes, testing::Contains("dangling objects[level].pair[1]"));
  EXPECT_EQ(ledger->scores.size(), 3U);
  EXPECT_FALSE(ledger->pair[1]);
  EXPECT_EQ(as_json(ledger), damaged);
  EXPECT_THAT(listed(ledger),
              testing::AllOf(testing::SizeIs(8), testing::IsSupersetOf({"by_name[bee] -> b", "maybe -> b",
                                                                        "main.at -> b", "a.parent -> b"})));
  ledger->pair[0]->parent = nullptr;
  ledger->main.reset();
  EXPECT_EQ(listed(ledger).size(), 6U);
}

struct Session {
  TAIN_CLASS(Session)
  TAIN_MEMBER(level, saved) Root<Entity> level;
  TAIN_MEMBER(player, saved) Root<Entity> player;
  TAIN_MEMBER(focus, saved) Weak<Entity> focus;
};

TEST_P(Damaged, TheRootValueKeepsItsDanglingIdsButARootThatIsOneIsRefused) {
  const std::string level = R"("level": {"$type": "stage::Entity"})";
  Session session;
  open(
      session,
      scene_of(level, R"({"level": {"$ref": "level"}, "player": {"$ref": "p"}, "focus": {"$weak": "f/g"}})"));
  EXPECT_THAT(notes, ElementsAre("dangling root.player", "dangling root.focus"));
  EXPECT_THAT(listed(session), ElementsAre("player -> p", "focus -> f/g"));
  EXPECT_TRUE(as_json(session).contains(R"("focus": {"$weak": "f/g"})"));

  const std::size_t objects = heap.size();
  Ref<Texture> root;
  EXPECT_TRUE(fails(format.load(root, save(session.player), options()), ErrorCode::not_found,
                    R"(scene.root: no object has the id "p")"));
  EXPECT_TRUE(fails(format.load(root, save(session.level), options()), ErrorCode::wrong_type, "cannot hold"));
  EXPECT_EQ(heap.size(), objects);
  session = {};
  heap.collect();
  EXPECT_EQ(heap.size(), 0U);
}

TEST_P(Damaged, WhatOnlyAMissingObjectLedToStaysWhileAReferenceToThatDoes) {
  const std::string damaged = without(as_json(open(scene_of(R"(
      "hall": {"$type": "stage::Entity", "children": [{"$ref": "lamp"}]},
      "lamp": {"$type": "stage::Entity", "name": "lamp", "parent": {"$weak": "hall"}},
      "level": {"$type": "stage::Entity", "children": [{"$ref": "hall"}]})"))),
                                      "hall");
  const Root<Entity> level = open(damaged);
  EXPECT_TRUE(report.contains("kept objects[lamp]: nothing refers to it")) << report;
  EXPECT_EQ(as_json(level), damaged);

  const Ref<Entity> copy = tain::clone_graph(heap, level).value();
  level->children.push_back(copy);
  const std::string both = as_json(level);
  EXPECT_EQ(both.find(R"("name": "lamp")"), both.rfind(R"("name": "lamp")"));
  level->children.clear();
  EXPECT_FALSE(as_json(level).contains("lamp"));
}

TEST_P(Damaged, AReferenceToAnObjectWhoseClassChangedKeepsBoth) {
  textures["hide"] = Root<Texture>(heap.create<Texture>());
  const std::string text = scene_of(R"("b": {"$type": "stage::Texture", "width": 7},
      "level": {"$type": "stage::Entity", "name": "level", "parent": {"$asset": "hide"},
                "children": [{"$ref": "b"}, {"$ref": "b"}]})");
  const Root<Entity> level = open(text);
  EXPECT_EQ(notes.size(), 3U);
  EXPECT_TRUE(report.contains(R"("b" is a stage::Texture, which a ref<stage::Entity> cannot hold)"))
      << report;
  EXPECT_FALSE(level->parent || level->children.at(0) || level->children.at(1));
  EXPECT_THAT(listed(level),
              ElementsAre("level.parent -> hide", "level.children[0] -> b", "level.children[1] -> b"));
  const std::string again = as_json(level);
  EXPECT_TRUE(again.contains(R"("width": 7)") && again.contains(R"({"$asset": "hide"})")) << again;
  EXPECT_TRUE(open(replaced(again, "stage::Texture", "stage::Enemy"))->children.at(1));

  files["odd"] = save(level);
  EXPECT_EQ(listed(open(as_json(spawn("odd")))).size(), 3U);
}

// The reader remembers which classes a property has taken, and must not count one that got a stand-in.
TEST(DamagedBinary, EveryReferenceToARowOfAnotherClassReadsNull) {
  World world(binary);
  const Ref<Entity> level = world.make("level");
  const Ref<Entity> forged(tain::detail::FromHandle{}, raw(world.heap.create<Texture>()));
  level->children = {forged, forged};
  const Ref<Entity> loaded = world.load(world.save(level));
  EXPECT_FALSE(loaded->children.at(0) || loaded->children.at(1));
  EXPECT_EQ(listed(loaded).size(), 2U);
}

TEST(DamagedJson, ANewObjectDoesNotGetTheIdOfAMissingOne) {
  tain::Heap heap({.first_id = 1});
  const World world;
  Ref<Entity> level;
  ASSERT_TRUE(succeeds(tain::json::load(
      level, scene_of(R"("0": {"$type": "stage::Entity", "parent": {"$weak": "1"}})", R"({"$ref": "0"})"),
      {.heap = &heap, .registry = &world.registry})));
  level->children = {heap.create<Entity>()};
  EXPECT_FALSE(as_json(level).contains(R"("1": {)"));
}

const std::string camp = R"(
    "orc": {"$prefab": "goblin", "overrides": [{"set": "health", "value": 90},
        {"set": "target", "value": {"$ref": "pet"}}, {"object": "club", "set": "name", "value": "mace"}]},
    "pet": {"$type": "stage::Enemy", "name": "pet", "parent": {"$weak": "orc/club"}},
    "level": {"$type": "stage::Enemy", "name": "level", "children": [{"$ref": "orc"}],
              "target": {"$ref": "orc/club"}})";

TEST_P(Damaged, AnInstanceOfAPrefabThatIsGoneOrUnreadableComesBackWithIt) {
  publish_goblin();
  const std::string good = files["goblin"];
  const std::string whole = as_json(open(scene_of(camp)));
  const std::string derived = save(spawn("goblin"));
  // Gone; with conflict markers; derived from one that is gone; derived from itself.
  for (const std::string& file : {std::string(), "<<<<<<< ours\n" + good,
                                  replaced(as_json(spawn("goblin")), "goblin", "base"), derived}) {
    files["goblin"] = file;
    if (file.empty()) files.erase("goblin");
    forget();
    const Root<Enemy> level = open<Enemy>(whole);
    EXPECT_THAT(notes, ElementsAre("prefab objects[orc]")) << report;
    EXPECT_FALSE(level->children.at(0) || level->target);
    EXPECT_THAT(listed(level), UnorderedElementsAre("level.children[0] => goblin", "level.target => goblin",
                                                    "pet.parent => goblin"));
    EXPECT_EQ(as_json(level), whole);
  }
  Root<Enemy> level = open<Enemy>(whole);
  level->children.push_back(tain::clone_graph(heap, level).value());
  const std::string twice = as_json(level);
  files["goblin"] = good;
  level = open<Enemy>(twice);
  EXPECT_EQ(report, "");
  for (const Ref<Enemy> each : {level.ref(), tain::cast<Enemy>(level->children.at(1))}) {
    const Ref<Enemy> orc = tain::cast<Enemy>(each->children.at(0));
    EXPECT_EQ(orc->health, 90);
    EXPECT_EQ(each->target->name, "mace");
    EXPECT_TRUE(each->target == orc->children.at(0) && orc->target->parent == each->target);
  }
}

TEST_P(Damaged, AMemberThatAnInstanceDoesNotHaveIsWrittenBack) {
  publish_goblin();
  const std::string text = scene_of(R"(
      "a": {"$prefab": "goblin", "overrides": [{"set": "parent", "value": {"$weak": "gone"}},
            {"set": "target", "value": {"$ref": "a/axe"}}]},
      "b": {"$prefab": "goblin", "overrides": [{"erase": "children[0]", "value": {"$ref": "b/club"}}],
            "removed": ["club"]},
      "level": {"$type": "stage::Entity", "name": "level",
                "children": [{"$ref": "a"}, {"$ref": "b"}, {"$ref": "b/club"}, {"$ref": "level/club"}]})");
  const Root<Entity> level = open(text);
  EXPECT_EQ(notes.size(), 4U) << report;
  const Lines all{"level.children[2] -> b/club", "level.children[3] -> level/club", "goblin.parent -> gone",
                  "goblin.target -> a/axe"};
  EXPECT_EQ(listed(level), all);
  forget();
  EXPECT_EQ(listed(open(as_json(level))), all);
  for (const char* const path : {"parent", "target"})
    EXPECT_TRUE(fails(prefabs.apply(level->children[0], path), ErrorCode::unsupported, "unresolved"));
  ASSERT_TRUE(succeeds(prefabs.revert(level->children[0])));
  EXPECT_EQ(listed(level).size(), 2U);
}

TEST_P(Damaged, APrefabKeepsItsOwnDanglingIdsThroughAnApply) {
  const std::string root = R"("a": {"$type": "stage::Enemy", "name": "rat", "parent": {"$weak": "nest"},
      "target": {"$ref": "cheese"}})";
  publish("rat", root);
  const Root<Enemy> rat(spawn<Enemy>("rat"));
  heap.collect();
  EXPECT_THAT(listed(rat), ElementsAre("rat.parent -> nest", "rat.target -> cheese"));
  EXPECT_THAT(*tain::overrides(rat), IsEmpty());
  rat->health = 3;
  ASSERT_TRUE(succeeds(prefabs.apply(rat)));
  EXPECT_THAT(listed(load(files["rat"])), ElementsAre("rat.parent -> nest", "rat.target -> cheese"));

  rat->children = {std::exchange(rat->target, nullptr)};
  rat->parent = nullptr;
  const std::string scene = as_json(rat);
  EXPECT_FALSE(scene.contains("removed")) << scene;
  publish("rat", root + R"(, "cheese": {"$type": "stage::Entity", "name": "cheese"})");
  forget();
  EXPECT_EQ(open(scene)->children.at(0)->name, "cheese");
}

TEST_P(Damaged, AMissingNestedPrefabLeavesTheRestOfItsInstance) {
  publish_goblin();
  publish("den", R"("a": {"$type": "stage::Entity", "name": "den", "children": [{"$ref": "g"}]},
      "g": {"$prefab": "goblin", "overrides": [{"set": "speed", "value": 9}]})");
  Root<Enemy> level(make<Enemy>("level"));
  level->children = {spawn("den")};
  level->target = level->children[0]->children[0];
  level->target->children[0]->name = "mace";
  level->parent = level->target->children[0];
  const std::string whole = as_json(level);

  const std::string good = std::exchange(files["goblin"], "<<<<<<< ours");
  EXPECT_FALSE(prefabs.reload()) << "an instance would lose objects";
  EXPECT_EQ(as_json(level), whole);
  level = nullptr;
  forget();
  level = open<Enemy>(whole);
  EXPECT_THAT(notes, testing::Contains("prefab objects[g]")) << report;
  EXPECT_THAT(listed(level), testing::Contains("den.children[0] => goblin"));
  EXPECT_EQ(as_json(level), whole);
  ASSERT_TRUE(succeeds(tain::mark_override(level->children[0], "name")));
  ASSERT_TRUE(succeeds(prefabs.apply(level->children[0], "name")));

  files["goblin"] = good;
  EXPECT_EQ(open(whole)->parent.lock()->name, "mace");
  ASSERT_TRUE(succeeds(prefabs.reload("goblin")));
  const Ref<Enemy> goblin = tain::cast<Enemy>(level->children[0]->children.at(0));
  ASSERT_TRUE(goblin);
  EXPECT_EQ(goblin->speed, 9.0F);
  EXPECT_EQ(goblin->children.at(0)->name, "mace");
  EXPECT_EQ(as_json(level), whole);
}

TEST_P(Damaged, UndoBringsBackAnUnresolvedReference) {
  const Root<Enemy> level =
      open<Enemy>(scene_of(replaced(camp, R"("name": "level",)", R"("parent": {"$weak": "x"},)")));
  const std::string before = as_json(level);
  tain::History history(heap, registry);
  for (const char* const path : {"parent", "target", "children[0]"})
    ASSERT_TRUE(succeeds(history.set(level, path, nullptr)));
  heap.collect();
  EXPECT_THAT(listed(level), IsEmpty());
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(as_json(level), before);
}

TEST_P(Damaged, AnySceneWithAnyObjectOrPrefabTakenAwayIsWrittenBackAsItIs) {
  publish_goblin();
  publish("den", R"("a": {"$type": "stage::Enemy", "children": [{"$ref": "g"}], "target": {"$ref": "g/club"}},
      "g": {"$prefab": "goblin"})");
  files["chief"] = save(spawn("den"));
  const auto all_files = files;
  const char* const names[] = {"goblin", "den", "chief"};
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    files = all_files;
    forget();
    std::vector<Ref<Entity>> all{make("level")};
    const auto any = [&] { return all[random() % all.size()]; };
    for (int i = 0; i < 6; ++i) {
      const Ref<Entity> parent = any();
      std::size_t next = all.size();
      all.push_back(i % 2 == 0 ? make<Enemy>("own") : spawn<Enemy>(names[random() % 3]));
      parent->children.push_back(all.back());
      for (; next < all.size(); ++next) {
        const Ref<Entity> added = all[next];
        all.insert(all.end(), added->children.begin(), added->children.end());
      }
    }
    for (int i = 0; i < 6; ++i) {
      const Ref<Entity> holder = any();
      holder->parent = any();
      if (const Ref<Enemy> enemy = tain::cast<Enemy>(holder)) enemy->target = any();
    }
    std::string text = as_json(all[0]);
    const std::size_t own = text.find("\": {\n      \"$type\": \"stage::Enemy\"");
    if (seed % 3 != 0 && own != std::string::npos && text.find("\n    },\n", own) != std::string::npos) {
      const std::size_t start = text.rfind('"', own - 1) + 1;
      text = without(text, text.substr(start, own - start));
    }
    if (seed % 3 != 1) files.erase(names[random() % 3]);
    forget();
    EXPECT_EQ(as_json(open(text)), text);
  }
}

TEST(DamagedJson, LimitsStillRefuseAndEachPrefabIsTriedOnce) {
  World world;
  std::size_t reads = 0;
  tain::Prefabs hiding(world.heap, world.registry,
                       {[&](std::string_view name, Ref<tain::Object>& root,
                            const tain::LoadOptions& how) -> tain::Result<tain::LoadReport> {
                          ++reads;
                          auto report = tain::json::load(root, world.files[std::string(name)], how);
                          if (report) return report;
                          return std::unexpected(tain::Error(ErrorCode::io, "it cannot be read"));
                        },
                        {}});
  const auto holding = [](const std::string& a, const std::string& b) {
    return R"("level": {"$type": "stage::Entity", "children": [{"$ref": "a"}, {"$ref": "b"}]},
        "a": {"$prefab": ")" +
           a + R"("}, "b": {"$prefab": ")" + b + R"("})";
  };
  for (int i = 0; i < 25; ++i) {
    const std::string next = std::to_string(i + 1);
    world.files["p" + std::to_string(i)] = world.files["q" + std::to_string(i)] =
        scene_of(holding("p" + next, "q" + next), R"({"$ref": "a"})");
  }
  Ref<Entity> level;
  tain::LoadOptions options{.heap = &world.heap, .registry = &world.registry, .prefabs = &hiding};
  ASSERT_TRUE(succeeds(tain::json::load(level, scene_of(holding("p0", "q0")), options)));
  EXPECT_EQ(reads, 52U);

  options.max_objects = 2;
  EXPECT_TRUE(
      fails(tain::json::load(level, scene_of(holding("x", "x")), options), ErrorCode::limit, "max_objects"));
  EXPECT_TRUE(fails(tain::json::load(level, scene_of(R"("level": {"$type": "stage::Entity",
      "children": [{"$ref": "a"}, {"$ref": "b"}]})"),
                                     options),
                    ErrorCode::limit, "max_objects"));
  world.files["big"] = as_json(world.make(std::string(50'000, 'x')));
  options.max_objects.reset();
  options.max_memory = 20'000;
  EXPECT_TRUE(
      fails(tain::json::load(level, scene_of(holding("big", "big")), options), ErrorCode::limit, "big"));
}

TEST_P(Damaged, TheGoldenFileOpensWithAllThatItLacks) {
  const std::filesystem::path golden = TAIN_TEST_DIR "/scene/golden";
  const bool is_json = format.load == json.load;
  const Ref<Entity> level = load(scratch::contents(golden / (is_json ? "damaged-1.json" : "damaged-1.bin")));
  EXPECT_THAT(listed(level), ElementsAre("level.parent -> gone", "level.children[0] => goblin",
                                         "level.children[1] => goblin", "level.children[2] -> skin"));
  EXPECT_EQ(as_json(level), scratch::contents(golden / "damaged-1.json"));
}

}  // namespace stage::damaged_test
