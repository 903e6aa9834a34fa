// Saves and loads of classes that an as_factory makes.
#include <tain/schema.hpp>

#include "schema/formats.hpp"
#include "support/factory_types.hpp"

namespace schema_factory_test {

using namespace factory_types;
using formats::fails;
using formats::problem;
using tain::ErrorCode;

constexpr std::string_view full_stage = R"({
  "parts": [{"$type": "factory_types::Sprite", "name": "hero"}, {"$type": "factory_types::Light"}],
  "shared": [{"$type": "factory_types::Sprite", "frame": 2}],
  "owned": {"depth": 10}, "anchors": [{"depth": 11}, {}], "queue": [{"depth": 12}],
  "emitters": [{"rate": 13}, {}], "named": {"a": {"depth": 14}}, "spare": {"rate": 15},
  "markers": [{"id": 16}], "pair": [{"id": 17}, {}]})";

TEST(FactoryLoad, EveryContainerGetsItsObjectsFromTheFactoryAndNoOthersAreMade) {
  Engine source;
  Stage original;
  ASSERT_EQ(problem(tain::json::load(original, full_stage,
                                     {.registry = &source.registry, .context = source.context})),
            "");
  original.shared.push_back(original.shared[0]);
  for (const formats::Format& format : formats::all) {
    SCOPED_TRACE(format.name);
    const tain::Result<std::string> saved = format.save(original, {});
    ASSERT_EQ(problem(saved), "");
    Engine engine;
    Stage stage;
    ASSERT_EQ(problem(format.load(stage, *saved, {.registry = &engine.registry, .context = engine.context})),
              "");
    EXPECT_TRUE(tain::equal(stage, original));
    EXPECT_EQ(tain::cast<Sprite>(stage.parts[0].get())->frame, 7);
    EXPECT_EQ(tain::cast<Light>(stage.parts[1].get())->power, 90);
    EXPECT_EQ(stage.shared[0], stage.shared[1]);
    EXPECT_EQ(stage.anchors[0].depth, 11);
    EXPECT_EQ(stage.emitters.back().rate, 5);
    EXPECT_EQ(&stage.named.at("a").member.world(), &engine.world);
    EXPECT_EQ(stage.markers[0].world, &engine.world);
    EXPECT_EQ(stage.pair[1].world, &engine.world);
    EXPECT_EQ(engine.world.made, 11);
    EXPECT_EQ(engine.world.alive.size(), 11U);
    EXPECT_EQ(engine.world.attached, Lines{});
  }
}

TEST(FactoryLoad, AVariantRunsOnlyTheFactoryOfTheAlternativeThatItGets) {
  for (const formats::Format& format : formats::all) {
    SCOPED_TRACE(format.name);
    World world;
    Stage::Slot slot = emitter(world, 1);
    const Stage::Slot number = 4;
    const Stage::Slot other = emitter(world, 2);
    ASSERT_EQ(problem(format.load(slot, *format.save(number, {}), {})), "");
    EXPECT_EQ(std::get<int>(slot), 4);
    ASSERT_EQ(problem(format.load(slot, *format.save(other, {}), {.context = &world})), "");
    EXPECT_EQ(std::get<Emitter>(slot).rate, 2);
    EXPECT_EQ(world.made, 3);

    Stage stage;
    stage.slots.emplace_back(9);
    stage.slots.emplace_back(emitter(world, 8));
    Stage loaded;
    ASSERT_EQ(problem(format.load(loaded, *format.save(stage, {}), {.context = &world})), "");
    EXPECT_EQ(std::get<int>(loaded.slots[0]), 9);
    EXPECT_EQ(std::get<Emitter>(loaded.slots[1]).rate, 8);
  }
}

TEST(FactoryLoad, AnOptionalOrVariantMayHoldWhatCannotBeMoved) {
  World world;
  Mooring anchored;
  Mooring emitting;
  const Mooring empty;
  ASSERT_EQ(problem(tain::json::load(anchored,
                                     R"({"maybe": {"depth": 1}, "either": {"factory_types::Anchor": {}}})",
                                     {.context = &world})),
            "");
  emitting.either.emplace<Emitter>(emitter(world, 2));
  for (const formats::Format& format : formats::all) {
    SCOPED_TRACE(format.name);
    Mooring loaded;
    const std::string saved = format.save(anchored, {}).value();
    EXPECT_TRUE(fails(format.load(loaded, saved, {}), ErrorCode::not_found, {"Mooring.maybe", "World"}));
    ASSERT_EQ(problem(format.load(loaded, saved, {.context = &world})), "");
    EXPECT_EQ(loaded.maybe.has_value() ? loaded.maybe->depth : 0, 1);
    EXPECT_EQ(std::get<Anchor>(loaded.either).depth, 3);
    EXPECT_EQ(world.alive.size(), 5U);
    ASSERT_EQ(problem(format.load(loaded, format.save(emitting, {}).value(), {.context = &world})), "");
    EXPECT_FALSE(loaded.maybe);
    EXPECT_EQ(std::get<Emitter>(loaded.either).rate, 2);
    ASSERT_EQ(problem(format.load(loaded, format.save(empty, {}).value(), {})), "");
    EXPECT_EQ(world.alive.size(), 3U);
  }
}

TEST(FactoryLoad, AMissingContextNamesTheMemberAndTheTypeAndChangesNothing) {
  Engine engine;
  const std::pair<const char*, const char*> cases[] = {
      {R"({"parts": [null, {"$type": "factory_types::Sprite"}]})", "Stage.parts[1]"},
      {R"({"shared": [{"$type": "factory_types::Sprite"}]})", "Stage.shared[0]"},
      {R"({"owned": {}})", "Stage.owned"},
      {R"({"anchors": [{}]})", "Stage.anchors"},
      {R"({"named": {"a": {}}})", "Stage.named[a]"},
      {R"({"spare": {}})", "Stage.spare"},
      {R"({"slots": [{"i32": 1}]})", "Stage.slots"},
      {R"({"markers": [{}]})", "Stage.markers"}};
  for (const auto& [text, path] : cases) {
    Stage original;
    ASSERT_EQ(
        problem(tain::json::load(original, text, {.registry = &engine.registry, .context = engine.context})),
        "");
    for (const formats::Format& format : formats::all) {
      Stage stage;
      stage.emitters.push_back(emitter(engine.world, 1));
      EXPECT_TRUE(
          fails(format.load(stage, *format.save(original, {.omit_defaults = true, .context = engine.context}),
                            {.registry = &engine.registry, .context = &engine.palette}),
                ErrorCode::not_found, {path, "factory_types::World"}))
          << format.name;
      EXPECT_EQ(stage.emitters.size(), 1U);
    }
  }
  Stage stage;
  EXPECT_TRUE(
      fails(tain::json::load(stage, full_stage, {.registry = &engine.registry, .context = &engine.world}),
            ErrorCode::not_found, {"Stage.parts[1]", "Light needs", "Palette"}));
  EXPECT_EQ(engine.world.alive.size(), 0U);
}

TEST(FactoryLoad, ARefusalDestroysWhatHasBeenMade) {
  Engine engine;
  for (const int room : {0, 1, 2}) {
    Stage stage;
    engine.world.room = room;
    EXPECT_TRUE(
        fails(tain::json::load(stage, full_stage, {.registry = &engine.registry, .context = engine.context}),
              ErrorCode::limit, {room == 2 ? "Stage.spare" : "Stage.emitters", "the world is full"}));
    EXPECT_EQ(engine.world.alive.size(), 0U);
  }
}

TEST(FactoryLoad, TheRootTakesADefaultObjectOnlyForWhatTheInputLacks) {
  Engine engine;
  const tain::Root<Actor> actor(engine.spawn("Asha"));
  actor->anchor.depth = 20;
  actor->slot.emplace<Emitter>(emitter(engine.world, 1));
  Sprite sprite = Sprite::make(engine.world);
  ASSERT_EQ(problem(tain::json::load(sprite, R"({"name": "a", "frame": 1})")), "");
  EXPECT_TRUE(
      fails(tain::json::load(sprite, R"({"name": "b"})"), ErrorCode::not_found, {"Sprite.frame", "World"}));
  EXPECT_EQ(sprite.name, "a");

  engine.world.made = 0;
  ASSERT_EQ(problem(tain::json::load(sprite, "{}", {.context = &engine.world})), "");
  EXPECT_EQ(sprite.frame, 7);
  EXPECT_EQ(engine.world.made, 1);
  ASSERT_EQ(problem(tain::json::load(*actor, R"({"name": "Ravi"})", {.context = &engine.world})), "");
  EXPECT_EQ(actor->anchor.depth, 3);
  EXPECT_EQ(std::get<int>(actor->slot), 1);
  EXPECT_EQ(engine.world.alive.size(), 2U);
}

TEST(FactorySave, OmitDefaultsComparesWithOneObjectFromTheFactory) {
  World world;
  std::list<Emitter> emitters;
  for (const int rate : {5, 6, 5}) emitters.push_back(emitter(world, rate));
  EXPECT_EQ(
      tain::json::save(emitters, {.omit_defaults = true, .pretty = false, .context = &world}).value_or(""),
      R"([{},{"rate":6},{}])");
  EXPECT_EQ(world.made, 4);
  for (const formats::Format& format : formats::all)
    EXPECT_TRUE(
        fails(format.save(emitters, {.omit_defaults = true}), ErrorCode::not_found, {"[0]", "World"}));
}

TEST(FactoryLoad, ASceneMakesItsObjectsInTheHeap) {
  Engine source;
  const tain::Root<Actor> original(source.spawn("Asha"));
  original->target = source.spawn("Ravi");
  original->target->anchor.depth = 8;
  // Text has no scenes.
  for (const formats::Format& format : std::span(formats::all).subspan(1)) {
    SCOPED_TRACE(format.name);
    const std::string saved = format.save(original, {}).value();
    Engine engine;
    tain::Root<Actor> actor;
    tain::LoadOptions options{.heap = &engine.heap, .registry = &engine.registry};
    EXPECT_TRUE(fails(format.load(actor, saved, options), ErrorCode::not_found, {"Actor needs", "World"}));
    EXPECT_EQ(engine.heap.size(), 0U);
    options.context = &engine.world;
    ASSERT_EQ(problem(format.load(actor, saved, options)), "");
    EXPECT_EQ(actor->target->anchor.depth, 8);
    EXPECT_EQ(&actor->target->world, &engine.world);
    EXPECT_EQ(engine.world.made, 2);
  }
}

struct Harbour {
  TAIN_CLASS(Harbour)
  TAIN_MEMBER(attach, after_clone) void attach() { was_linked = mooring.maybe && used == &*mooring.maybe; }
  TAIN_MEMBER(used, saved, as_link) Anchor* used = nullptr;
  TAIN_MEMBER(mooring, saved) Mooring mooring;
  bool was_linked = false;
};

TEST(FactoryLoad, ALinkLeadsToAnObjectThatCannotBeMoved) {
  World world;
  Harbour original;
  ASSERT_EQ(problem(tain::set_text(original.mooring, "maybe", "{}", &world)), "");
  original.used = original.mooring.maybe ? &*original.mooring.maybe : nullptr;
  for (const formats::Format& format : formats::all) {
    Harbour loaded;
    ASSERT_EQ(problem(format.load(loaded, format.save(original, {}).value(), {.context = &world})), "");
    EXPECT_TRUE(loaded.mooring.maybe && loaded.used == &*loaded.mooring.maybe) << format.name;
  }
  EXPECT_TRUE(tain::clone(original, &world)->get_if<Harbour>()->was_linked);
}

struct Key {
  TAIN_CLASS(Key)
  explicit Key(int first) : number(first) {}
  TAIN_MEMBER(make, as_factory) static Key make() { return Key(1); }
  auto operator<=>(const Key&) const = default;
  TAIN_MEMBER(number, saved) int number;
};

/// It holds a list of itself, and a pointer that must learn its owner.
struct Branch : std::enable_shared_from_this<Branch> {
  TAIN_CLASS(Branch)
  explicit Branch(int /*unused*/) {}
  TAIN_MEMBER(make, as_factory) static Branch make() { return Branch(0); }
  TAIN_MEMBER(branches, saved) std::vector<Branch> branches;
  TAIN_MEMBER(next, saved) std::shared_ptr<Branch> next;
  TAIN_MEMBER(keys, saved) std::set<Key> keys;
};

TEST(FactoryLoad, AFactoryMayNeedNoContextAndMakeKeysAndItsOwnElements) {
  Branch original(0);
  original.branches.emplace_back(0).keys = {Key(2), Key(3)};
  original.next = std::make_shared<Branch>(0);
  for (const formats::Format& format : formats::all) {
    Branch loaded(0);
    ASSERT_EQ(problem(format.load(loaded, format.save(original, {}).value(), {})), "");
    EXPECT_EQ(loaded.branches.at(0).keys.rbegin()->number, 3);
    EXPECT_EQ(loaded.next->weak_from_this().lock(), loaded.next);
  }
}

TEST(FactorySchema, TheLockTakesSuchAClassForOneThatCanBeCreatedAndRunsNoFactory) {
  Engine engine;
  const std::string lock = tain::schema::write(engine.registry);
  EXPECT_TRUE(lock.contains("abstract factory_types::Component")) << lock;
  EXPECT_FALSE(lock.contains("abstract factory_types::Sprite")) << lock;
  EXPECT_EQ(problem(tain::schema::check(engine.registry, lock)), "");
  EXPECT_EQ(engine.world.made, 0);
  EXPECT_TRUE(tain::schema::json_schema(tain::type_of<Sprite>(), engine.registry, engine.context)
                  .value_or("")
                  .contains(R"("default": 7)"));
}

}  // namespace schema_factory_test
