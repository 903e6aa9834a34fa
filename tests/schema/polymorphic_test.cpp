// A pointer to a base comes back as its dynamic type, and a file can create nothing else.
#include <memory>
#include <string>
#include <vector>

#include "schema/formats.hpp"

namespace polymorphic_test {

using namespace tain::annotations;
using formats::fails;
using formats::Lines;
using formats::notes;
using formats::problem;
using tain::ErrorCode;

namespace v1 {
struct Component : tain::Object {
  TAIN_CLASS(Component, named("Component"))
  TAIN_MEMBER(order, saved) int order = 0;
};
struct Lamp : Component {
  TAIN_CLASS(Lamp, bases<Component>, named("Lamp"))
  TAIN_MEMBER(watts, saved) int watts = 0;
};
struct Bulb : Component {
  TAIN_CLASS(Bulb, bases<Component>, named("Bulb"))
};
struct Torch : Component {
  TAIN_CLASS(Torch, bases<Component>, named("Torch"))
  TAIN_MEMBER(fuel, saved) int fuel = 0;
};
struct Console : Component {
  TAIN_CLASS(Console, bases<Component>, named("Console"))
};
struct Entity {
  std::vector<std::unique_ptr<Component>> parts;
};
TAIN_DESCRIBE((Entity, named("Entity")), parts)
struct LampStand {
  std::shared_ptr<Lamp> first;
};
TAIN_DESCRIBE((LampStand, named("Entity")), first)
struct FixedLamp {
  Lamp first;
};
TAIN_DESCRIBE((FixedLamp, named("Entity")), first)
}  // namespace v1

struct Component : tain::Object {
  TAIN_CLASS(Component, named("Component"), retired("Torch"))
  TAIN_MEMBER(order, saved) int order = 0;
  [[nodiscard]] virtual int cost() const = 0;
};

struct Tagged {
  TAIN_CLASS(Tagged)
  TAIN_MEMBER(tag, saved) std::string tag;
  virtual ~Tagged() = default;
};

// Component is not its first base, so the pointer and the object have different addresses.
struct Light : Tagged, Component {
  TAIN_CLASS(Light, bases<Tagged, Component>, named("render::Light"), renamed_from("Lamp"),
             renamed_from("Bulb"))
  TAIN_MEMBER(watts, saved) int watts = 60;
  TAIN_MEMBER(warm_up, after_load) void warm_up() { ++loads; }
  [[nodiscard]] int cost() const override { return watts; }
  int loads = 0;
};

struct Group : Component {
  TAIN_CLASS(Group, bases<Component>, named("Group"))
  TAIN_MEMBER(children, saved) std::vector<std::unique_ptr<Component>> children;
  [[nodiscard]] int cost() const override { return -1; }
};

int consoles_made = 0;
struct Console : tain::Object {
  TAIN_CLASS(Console, named("Console"))
  Console() noexcept { ++consoles_made; }
};

struct Entity {
  std::vector<std::unique_ptr<Component>> parts;
  std::shared_ptr<Component> first;
  std::shared_ptr<Component> second;
};
TAIN_DESCRIBE((Entity, named("Entity")), parts, first, second)

std::unique_ptr<Light> light(int watts) {
  auto made = tain::make_unique<Light>();
  made->watts = watts;
  made->tag = "lit";
  made->order = 4;
  return made;
}

class Polymorphic : public formats::EveryFormat {
 protected:
  void SetUp() override { ASSERT_EQ(problem(registry.add<Entity, Light, Group, Console>()), ""); }

  template <class... Part>
  static v1::Entity old_entity() {
    v1::Entity made;
    (made.parts.push_back(tain::make_unique<Part>()), ...);
    return made;
  }

  tain::Registry registry;
  Entity entity;
  Entity loaded;
};
RUN_ON_EVERY_FORMAT(Polymorphic);

TEST_P(Polymorphic, UniqueAndSharedPointersComeBackAsTheirDynamicTypes) {
  auto group = tain::make_unique<Group>();
  group->children.push_back(light(5));
  entity.parts.push_back(std::move(group));
  entity.parts.emplace_back();
  entity.first = light(25);
  loaded.second = light(1);
  ASSERT_EQ(notes(carry(entity, loaded, &registry)), Lines{});

  ASSERT_EQ(loaded.parts.size(), 2U);
  const Group* const found = tain::cast<Group>(loaded.parts[0].get());
  ASSERT_NE(found, nullptr);
  EXPECT_EQ(found->children.at(0)->cost(), 5);
  EXPECT_EQ(loaded.parts[1], nullptr);
  const Light* const lit = tain::cast<Light>(loaded.first.get());
  ASSERT_NE(lit, nullptr);
  EXPECT_EQ(lit->watts, 25);
  EXPECT_EQ(lit->tag, "lit");
  EXPECT_EQ(lit->order, 4);
  EXPECT_EQ(lit->loads, 1);
  EXPECT_EQ(loaded.second, nullptr);
}

TEST_P(Polymorphic, ASharedPointerGetsANewObjectAndItsOldObjectIsLeftAlone) {
  entity.first = entity.second = light(25);
  const std::shared_ptr<Component> held_elsewhere = loaded.first = light(1);
  ASSERT_EQ(notes(carry(entity, loaded, &registry)), Lines{});
  EXPECT_EQ(loaded.first, loaded.second);
  EXPECT_EQ(loaded.first->cost(), 25);
  EXPECT_EQ(held_elsewhere->cost(), 1);
}

TEST_P(Polymorphic, TheTypeSurvivesOmitDefaults) {
  entity.first = tain::make_shared<Light>();
  ASSERT_EQ(notes(load(loaded, save(entity, {.omit_defaults = true}), {.registry = &registry})), Lines{});
  EXPECT_NE(tain::cast<Light>(loaded.first.get()), nullptr);
}

TEST_P(Polymorphic, ATypeRenamedTwiceAndMovedLoadsUnderEveryName) {
  ASSERT_EQ(notes(carry(old_entity<v1::Lamp, v1::Bulb>(), loaded, &registry)),
            (Lines{"renamed parts[0]", "renamed parts[1]"}));
  EXPECT_EQ(loaded.parts.at(0)->cost(), 0);
  EXPECT_EQ(loaded.parts.at(1)->cost(), 60);
}

TEST_P(Polymorphic, APointerMayBeWidenedToABase) {
  ASSERT_EQ(notes(carry(v1::LampStand{tain::make_shared<v1::Lamp>()}, loaded, &registry)),
            Lines{"renamed first"});
  EXPECT_NE(tain::cast<Light>(loaded.first.get()), nullptr);
}

TEST_P(Polymorphic, AMemberMayBecomeAPointer) {
  v1::LampStand stand;
  v1::FixedLamp fixed;
  fixed.first.watts = 15;
  ASSERT_EQ(notes(carry(fixed, stand)), Lines{});
  ASSERT_NE(stand.first, nullptr);
  EXPECT_EQ(stand.first->watts, 15);
}

TEST_P(Polymorphic, AnObjectOfARetiredTypeIsDroppedAndTheRestLoads) {
  ASSERT_EQ(notes(carry(old_entity<v1::Torch, v1::Lamp>(), loaded, &registry)),
            (Lines{"dropped parts[0]", "renamed parts[1]"}));
  EXPECT_EQ(loaded.parts.at(0), nullptr);
  EXPECT_NE(loaded.parts.at(1), nullptr);
}

struct Sensor : tain::Object {
  TAIN_CLASS(Sensor, retired("Radar"))  // a field that it once had
};
struct Radar : Sensor {
  TAIN_CLASS(Radar, bases<Sensor>, named("Radar"))
};

TEST_P(Polymorphic, ARetiredFieldDoesNotTakeATypeOfTheSameNameAlong) {
  ASSERT_TRUE(registry.add<Radar>());
  std::vector<std::unique_ptr<Sensor>> sensors;
  sensors.push_back(tain::make_unique<Radar>());
  ASSERT_EQ(notes(carry(sensors, sensors, &registry)), Lines{});
  EXPECT_NE(tain::cast<Radar>(sensors.at(0).get()), nullptr);
}

TEST_P(Polymorphic, AnUnregisteredTypeFailsTheLoadAndChangesNothing) {
  entity.parts.push_back(light(5));
  entity.first = tain::make_shared<Group>();
  tain::Registry few;
  ASSERT_TRUE(few.add<Light>());
  EXPECT_TRUE(
      fails(carry(entity, loaded, &few), ErrorCode::not_found, {"Entity.first", "\"Group\"", "registry"}));
  EXPECT_TRUE(fails(carry(entity, loaded), ErrorCode::not_found, {"Entity.parts[0]", "needs a registry"}));
  EXPECT_TRUE(loaded.parts.empty());
}

TEST_P(Polymorphic, ARegisteredTypeThatDoesNotDeriveFromTheDeclaredOneIsNeverMade) {
  EXPECT_TRUE(fails(carry(old_entity<v1::Console>(), loaded, &registry), ErrorCode::wrong_type,
                    {"Entity.parts[0]", "Console does not derive from Component"}));
  EXPECT_EQ(consoles_made, 0);
}

TEST_P(Polymorphic, ATypeThatHasBecomeAbstractIsAnError) {
  EXPECT_TRUE(fails(carry(old_entity<v1::Component>(), loaded, &registry), ErrorCode::unsupported,
                    {"Entity.parts[0]", "abstract"}));
}

}  // namespace polymorphic_test
