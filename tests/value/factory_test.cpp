// as_factory and after_clone, in creation, clones and edits.
#include "support/factory_types.hpp"
#include "support/outcome.hpp"

namespace value_factory_test {

using namespace factory_types;
using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;

/// Its base's factory would make a Sprite.
struct Shadow : Sprite {
  TAIN_CLASS(Shadow, tain::bases<Sprite>)
  explicit Shadow(World& world) : Sprite(world) {}
  [[nodiscard]] const tain::Type& type() const override { return tain::type_of<Shadow>(); }
};

class Device;

/// A context's class need only be declared, and storage comes from the class's own `new`.
struct Pooled : tain::Object {
  TAIN_CLASS(Pooled)
  static inline int blocks = 0;
  static void* operator new(std::size_t size) { return ++blocks, ::operator new(size); }
  static void operator delete(void* block) { --blocks, ::operator delete(block); }

  explicit Pooled(Device& /*unused*/) {}
  TAIN_MEMBER(make, as_factory) static Pooled make(Device& device) noexcept { return Pooled(device); }
};
static_assert(tain::type_of<Pooled>().is_default_constructible());

class Device {};

TEST(Factory, MakesTheDefaultObjectFromItsContexts) {
  Engine engine;
  const tain::Result<tain::Value> light = engine.registry.create("factory_types::Light", engine.context);
  ASSERT_TRUE(succeeds(light));
  EXPECT_EQ(light->get_if<const Light>()->power, 90);
  const tain::Result<tain::Value> anchor = tain::default_object(tain::type_of<Anchor>(), &engine.world);
  EXPECT_EQ(&anchor->get_if<const Anchor>()->member.world(), &engine.world);
  EXPECT_EQ(
      tain::default_object(tain::type_of<Marker>(), &std::as_const(engine.world))->get_if<Marker>()->world,
      &engine.world);
  EXPECT_EQ(tain::type_of(*engine.spawn("Asha")), tain::type_of<Actor>());
  EXPECT_EQ(engine.world.made, 3);
}

TEST(Factory, AFailureLeavesNothingBehind) {
  Engine engine;
  EXPECT_TRUE(fails(engine.registry.create("factory_types::Light", &engine.world), ErrorCode::not_found,
                    "Light needs a context of type factory_types::Palette"));
  EXPECT_TRUE(fails(tain::default_object(tain::type_of<Anchor>(), &std::as_const(engine.world)),
                    ErrorCode::not_found, "World"));
  EXPECT_TRUE(fails(engine.heap.create(tain::type_of<Actor>()), ErrorCode::not_found, "World"));
  EXPECT_EQ(engine.heap.size(), 0U);
  engine.world.room = 0;
  EXPECT_TRUE(fails(tain::default_object(tain::type_of<Emitter>(), &engine.world), ErrorCode::limit,
                    "the factory of factory_types::Emitter refused: the world is full"));
  EXPECT_EQ(engine.world.made, 0);

  Device device;
  EXPECT_FALSE(tain::default_object(tain::type_of<Pooled>()));
  std::unique_ptr<Pooled> pooled = tain::default_object(tain::type_of<Pooled>(), &device)->release<Pooled>();
  EXPECT_EQ(Pooled::blocks, 1);
  pooled.reset();
  EXPECT_EQ(Pooled::blocks, 0);
}

TEST(Factory, IsNotInherited) {
  World world;
  EXPECT_FALSE(tain::type_of<Shadow>().is_default_constructible());
  EXPECT_TRUE(
      fails(tain::default_object(tain::type_of<Shadow>(), &world), ErrorCode::unsupported, "as_factory"));
}

TEST(Factory, GivesTheClassDefaults) {
  World world;
  Sprite sprite = Sprite::make(world);
  sprite.frame = 1;
  EXPECT_TRUE(fails(tain::is_default(sprite, "frame"), ErrorCode::not_found, "World"));
  EXPECT_FALSE(tain::is_default(sprite, "frame", &world).value());
  ASSERT_TRUE(succeeds(tain::reset_to_default(sprite, "frame", &world)));
  EXPECT_EQ(sprite.frame, 7);
  EXPECT_EQ(world.alive.size(), 1U);
}

TEST(Factory, EditsMakeNewPartsWithIt) {
  World world;
  Stage stage;
  EXPECT_TRUE(fails(tain::set_text(stage, "named[a].depth", "4"), ErrorCode::not_found, "Stage.named[a]: "));
  EXPECT_TRUE(stage.named.empty());
  ASSERT_TRUE(succeeds(tain::set_text(stage, "named[a].depth", "4", &world)));
  ASSERT_TRUE(succeeds(tain::set_text(stage, "anchors", "[{depth=1}, {}]", &world)));
  ASSERT_TRUE(succeeds(tain::set_text(stage, "slots", "[{i32=2}]", &world)));
  ASSERT_TRUE(succeeds(tain::set_text(stage, "slots[0][factory_types::Emitter].rate", "6", &world)));
  ASSERT_TRUE(succeeds(tain::set(stage, "spare", emitter(world, 9), &world)));
  EXPECT_EQ(stage.named.at("a").depth, 4);
  EXPECT_EQ(stage.anchors.at(1).depth, 3);
  EXPECT_EQ(std::get<Emitter>(stage.slots.at(0)).rate, 6);
  EXPECT_EQ(tain::get<int>(stage, "spare.rate").value_or(0), 9);
  EXPECT_EQ(world.alive.size(), 5U);
  // A value that is there needs none.
  EXPECT_TRUE(succeeds(tain::set(stage, "anchors[1].depth", 2)));
}

TEST(AfterClone, RunsOnceOnEachCopyWithInnerObjectsAndBasesFirst) {
  Engine engine;
  Stage stage;
  stage.parts.push_back(engine.sprite("hero"));
  stage.shared.assign(2, engine.sprite("twice"));
  stage.emitters.push_back(emitter(engine.world, 1));
  stage.spare.emplace(emitter(engine.world, 2));
  World other;
  const tain::Result<tain::Value> copy = tain::clone(stage, &other);
  ASSERT_TRUE(succeeds(copy));
  EXPECT_TRUE(tain::equal(stage, *copy));
  EXPECT_EQ(other.attached, (Lines{"component hero", "sprite hero", "component twice", "sprite twice",
                                   "emitter 1", "emitter 2"}));
  EXPECT_EQ(other.made, 4);
  EXPECT_EQ(engine.world.attached, Lines{});
}

TEST(AfterClone, DoesNotRunForAFailedCloneOrAValueThatIsRead) {
  Engine engine;
  Stage stage;
  stage.parts.push_back(nullptr);
  stage.parts.push_back(engine.sprite("hero"));
  stage.spare.emplace(emitter(engine.world, 2));
  EXPECT_TRUE(fails(tain::clone(stage), ErrorCode::not_found, "Stage.parts[1]: factory_types::Sprite needs"));
  EXPECT_TRUE(succeeds(tain::get<tain::Value>(stage, "parts", &engine.world)));
  engine.world.room = 0;
  EXPECT_TRUE(fails(tain::clone(stage, &engine.world), ErrorCode::limit, "Stage.spare: "));
  EXPECT_EQ(engine.world.attached, Lines{});
  EXPECT_EQ(engine.world.alive.size(), 2U);
}

#if defined(__cpp_exceptions)
struct Fragile {
  TAIN_CLASS(Fragile)
  TAIN_MEMBER(make, as_factory) static Fragile make(World& world) {
    if (--world.room < 0) throw 1;
    return {.member = std::make_unique<Membership>(world)};
  }
  TAIN_MEMBER(size, editable, saved) int size = 0;
  std::unique_ptr<Membership> member;
};

TEST(Factory, OneThatThrowsLeavesNothingBehind) {
  World world;
  world.room = 2;
  const std::vector<Fragile> three(3);
  EXPECT_THROW(std::ignore = tain::clone(three, &world), int);
  EXPECT_EQ(world.made, 2);
  EXPECT_EQ(world.alive.size(), 0U);
}
#endif

}  // namespace value_factory_test
