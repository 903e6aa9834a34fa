// A Property as a handle.

#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace handle_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

const tain::Property& handle(const tain::Type& type, std::string_view name) {
  return *type.find_property(name);
}

struct Padding {
  double filler = 0;
};
TAIN_DESCRIBE(Padding, filler)

struct Hero : Padding, Player {
  TAIN_CLASS(Hero, tain::bases<Padding, Player>)
  TAIN_MEMBER(a_name_of_more_than_sixteen_bytes, editable) int a_name_of_more_than_sixteen_bytes = 1;
  TAIN_MEMBER(a_name_of_less_than_sixteen_bytes, editable) int a_name_of_less_than_sixteen_bytes = 2;
};

TEST(Handle, GivesTheMemberOfExactlyItsType) {
  const tain::Property& speed = handle(tain::type_of<Player>(), "speed");
  Player player;
  EXPECT_EQ(speed.get_if<float>(player), &player.speed);
  EXPECT_EQ(speed.get_if<float>(tain::View(player)), &player.speed);
  EXPECT_EQ(speed.get_if<int>(player), nullptr);
  EXPECT_EQ(speed.get_if<double>(player), nullptr);
  EXPECT_EQ(speed.get<double>(player), 4.5);
  EXPECT_TRUE(fails(speed.get<std::string>(player), wrong_type));
}

TEST(Handle, RefusesAnObjectOfAnotherClass) {
  const tain::Property& name = handle(tain::type_of<Player>(), "name");
  Item item{"rope", 1};
  EXPECT_EQ(name.get_if<std::string>(item), nullptr);
  EXPECT_TRUE(fails(name.get<std::string>(item), wrong_type, "belongs to another class"));
  EXPECT_TRUE(fails(name.set(item, std::string("axe")), wrong_type, "belongs to another class"));
  EXPECT_EQ(item.name, "rope");
}

TEST(Handle, OfABaseWorksOnADerivedObjectButNotTheReverse) {
  const tain::Property& of_base = handle(tain::type_of<Player>(), "speed");
  const tain::Property& of_derived = handle(tain::type_of<Hero>(), "speed");
  Hero hero;
  EXPECT_EQ(of_base.get_if<float>(hero), &hero.speed);
  EXPECT_EQ(of_derived.get_if<float>(hero), &hero.speed);
  EXPECT_TRUE(succeeds(of_base.set(hero, 2.0F)));
  EXPECT_EQ(hero.speed, 2.0F);
  Player player;
  EXPECT_EQ(of_derived.get_if<float>(player), nullptr);
  EXPECT_TRUE(fails(of_derived.set(player, 2.0F), wrong_type));
}

TEST(Handle, UsesTheDynamicTypeBehindABaseReference) {
  const auto circle = tain::make_unique<Circle>();
  Shape& shape = *circle;
  const tain::Property& radius = handle(tain::type_of<Circle>(), "radius");
  EXPECT_EQ(radius.get_if<double>(shape), &circle->radius);
  EXPECT_EQ(handle(tain::type_of<Shape>(), "at").get_if<Vec3>(shape), &circle->at);
  EXPECT_EQ(handle(tain::type_of<Square>(), "side").get_if<int>(shape), nullptr);
  EXPECT_TRUE(succeeds(radius.set(shape, 3.0)));
  EXPECT_EQ(circle->radius, 3.0);
}

TEST(Handle, RefusesAViewWithoutAnObject) {
  const tain::Property& speed = handle(tain::type_of<Player>(), "speed");
  for (const tain::View view :
       {tain::View(), tain::View(tain::type_of<Player>()), tain::View(tain::type_of<Hero>())}) {
    EXPECT_EQ(speed.get_if<float>(view), nullptr);
    EXPECT_TRUE(fails(speed.get<float>(view), not_found, "no object"));
    EXPECT_TRUE(fails(speed.set(view, 1.0F), not_found, "no object"));
    EXPECT_TRUE(fails(tain::get<float>(view, "speed"), not_found, "no object"));
    EXPECT_TRUE(fails(tain::is_default(view, "speed"), not_found, "no object"));
  }
}

TEST(Handle, SetPassesTheSameChecksAsAPath) {
  const tain::Type& type = tain::type_of<Player>();
  Player player;
  EXPECT_TRUE(fails(handle(type, "speed").set(std::as_const(player), 1.0F), not_editable, "const"));
  EXPECT_TRUE(fails(handle(type, "coins").set(player, 1), not_editable));
  EXPECT_TRUE(fails(handle(type, "health").set(player, 101), out_of_range));
  EXPECT_EQ(player, Player{});
  EXPECT_TRUE(succeeds(handle(type, "health").set(player, 50)));
  EXPECT_TRUE(succeeds(handle(type, "speed").set(player, 2)));
  EXPECT_EQ(player.health, 50);
  EXPECT_EQ(player.speed, 2.0F);
}

TEST(Handle, CopiesAMemberThatHasNoAddress) {
  Everything all;
  const tain::Property& mass = handle(tain::type_of<Heavy>(), "mass");
  const tain::Property& small = handle(tain::type_of<Unaddressed>(), "small");
  const tain::Property& weight = handle(tain::type_of<Packed>(), "weight");
  EXPECT_EQ(mass.get_if<float>(all), nullptr);
  EXPECT_EQ(small.get_if<unsigned>(all.unaddressed), nullptr);
  EXPECT_EQ(weight.get_if<double>(all.unaddressed.packed), nullptr);
  EXPECT_TRUE(succeeds(mass.set(all, 3.0F)));
  EXPECT_TRUE(succeeds(small.set(all.unaddressed, 5U)));
  EXPECT_TRUE(succeeds(weight.set(all.unaddressed.packed, 0.5)));
  EXPECT_EQ(mass.get<float>(all), 3.0F);
  EXPECT_EQ(small.get<unsigned>(all.unaddressed), 5U);
  EXPECT_EQ(weight.get<double>(all.unaddressed.packed), 0.5);
}

TEST(Handle, LongNamesThatDifferOnlyInTheMiddleAreToldApart) {
  const Hero hero;
  EXPECT_EQ(tain::get<int>(hero, "a_name_of_more_than_sixteen_bytes"), 1);
  EXPECT_EQ(tain::get<int>(hero, "a_name_of_less_than_sixteen_bytes"), 2);
  EXPECT_EQ(tain::type_of<Hero>().find_property("a_name_of_much_than_sixteen_bytes"), nullptr);
}

}  // namespace handle_test
