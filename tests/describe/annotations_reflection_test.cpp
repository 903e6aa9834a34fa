// Raw annotations, with no macro at all.

#include <gtest/gtest.h>

#include "describe/specimens.hpp"
#include "support/tables.hpp"

namespace annotations_test {

using namespace tain::annotations;
using namespace tables;
using specimens::Unit;

class Player {
  [[=saved, =named("pin")]] int pin_ = 1234;

 public:
  [[=editable, =saved]] std::string name;
  [[=editable]] [[=bounded(-1, 2.5), =grouped("Vitals"), =tooltip("Left")]] float health = 1;
  int frames_alive = 0;
  [[=Unit{'m', 1}]] float speed = 0;
  [[=42]] int answer = 0;
  [[=saved]] int left = 0, right = 0;
  [[=editable]] unsigned mood : 2 = 3;
  [[=getter("mass")]] float get_mass() const { return 70; }
  [[=callable]] int damage([[=bounded(0, 9)]] int amount, bool critical = false) { return amount + critical; }

  const int* pin() const { return &pin_; }
};

TEST(RawAnnotations, AnnotatedMembersAreProperties) {
  const Player player;
  EXPECT_EQ(property_names<Player>(),
            (Names{"pin", "name", "health", "speed", "answer", "left", "right", "mood", "mass"}));
  EXPECT_EQ(property<Player>("pin").get_if<int>(player), player.pin());
  EXPECT_EQ(property<Player>("right").get_if<int>(player), &player.right);
  EXPECT_EQ(tain::get<unsigned>(player, "mood").value_or(0), 3U);
}

TEST(RawAnnotations, KeepTheirPayloads) {
  const tain::Property& health = property<Player>("health");
  EXPECT_EQ(flags_of(health), "editable");
  EXPECT_EQ(health.annotation<bounded>()->minimum(), -1);
  EXPECT_EQ(health.annotation<bounded>()->maximum(), 2.5);
  EXPECT_EQ(health.group(), "Vitals");
  EXPECT_EQ(health.tooltip(), "Left");
}

TEST(RawAnnotations, AnyStructuralValueIsOne) {
  EXPECT_EQ(flags_of(property<Player>("speed")), "");
  EXPECT_EQ(property<Player>("speed").annotation<Unit>()->symbol, 'm');
  EXPECT_EQ(*property<Player>("answer").annotation<int>(), 42);
}

TEST(RawAnnotations, ParametersHaveTheirNamesAndAnnotations) {
  const auto parameters = tain::type_of<Player>().find_function("damage")->parameters();
  EXPECT_EQ(names_in(parameters), (Names{"amount", "critical"}));
  EXPECT_EQ(parameters[0].annotation<bounded>()->maximum(), 9);
}

class [[=saved, =named("Purse")]] Wallet {
  int coins_ = 0;

 public:
  [[=transient]] int total = 0;
  [[=editable]] int gems = 0;
  static inline int wallets = 0;
  int : 3;
};

TEST(RawAnnotations, AClassWideOneCoversEveryMember) {
  EXPECT_EQ(tain::type_of<Wallet>().name(), "Purse");
  EXPECT_EQ(property_names<Wallet>(), (Names{"coins_", "total", "gems"}));
  EXPECT_EQ(flags_of(property<Wallet>("coins_")), "saved");
  EXPECT_EQ(flags_of(property<Wallet>("total")), "transient");
  EXPECT_EQ(flags_of(property<Wallet>("gems")), "editable saved");
}

struct [[=exhaustive]] Quest {
  [[=saved]] int stage = 0;
  [[=transient]] const char* hint = "";
};

TEST(RawAnnotations, AnExhaustiveClassBuildsOnceEveryMemberIsDecided) {
  EXPECT_TRUE(tain::type_of<Quest>().has(exhaustive));
  EXPECT_EQ(property_names<Quest>(), (Names{"stage", "hint"}));
}

struct Mixin {};
class Hero : Mixin, Quest, public Wallet, public specimens::Drawable {
 public:
  int own = 0;
  const int* quest_stage() const { return &stage; }
  int draw() const override { return 0; }
};

TEST(RawAnnotations, BasesNeedNoList) {
  const Hero hero;
  EXPECT_EQ(property_names<Hero>(), (Names{"stage", "hint", "coins_", "total", "gems", "depth", "own"}));
  EXPECT_EQ(property<Hero>("stage").get_if<int>(hero), hero.quest_stage());
  EXPECT_EQ(property<Hero>("gems").get_if<int>(hero), &hero.gems);
  EXPECT_EQ(tain::type_of<Hero>().bases().size(), 3U);
}

template <class T, template <class> class Box>
struct [[=editable]] Boxed {
  Box<T> box;
};

TEST(RawAnnotations, WorkOnTemplates) {
  using Number = Boxed<int, std::optional>;
  EXPECT_EQ(tain::type_of<Number>().name(), "annotations_test::Boxed<i32,std::optional>");
  EXPECT_EQ(flags_of(property<Number>("box")), "editable");
}

struct Mixed {
  TAIN_CLASS(Mixed)
  [[=tooltip("Before")]] TAIN_MEMBER(first, saved) int first = 0;
  TAIN_MEMBER(second, saved) [[=editable]] int second = 0;
};

TEST(RawAnnotations, AddToAMarkerFromEitherSide) {
  EXPECT_EQ(flags_of(property<Mixed>("first")), "saved");
  EXPECT_EQ(property<Mixed>("first").tooltip(), "Before");
  EXPECT_EQ(flags_of(property<Mixed>("second")), "editable saved");
}

enum class [[=bitmask]] Layers { ground = 1, air [[=named("sky"), =tooltip("Up")]] = 2 };
enum Loose { north, south };

TEST(RawAnnotations, EnumsNeedNone) {
  EXPECT_EQ(tain::enum_name(south), "south");
  EXPECT_FALSE(tain::type_of<Loose>().has(bitmask));
  EXPECT_TRUE(tain::type_of<Layers>().has(bitmask));
  EXPECT_EQ(tain::enum_name(Layers::air), "sky");
  EXPECT_EQ(tain::type_of<Layers>().enumerators()[1].tooltip(), "Up");
}

struct Huge {
  [[=editable, =saved]] int TAIN_TEST_NAMES_100(m0), TAIN_TEST_NAMES_100(m1), TAIN_TEST_NAMES_100(m2);
  [[=saved, =bounded(0, 9), =tooltip("Many")]] int TAIN_TEST_NAMES_100(m3), TAIN_TEST_NAMES_100(m4);
};

TEST(RawAnnotations, AClassMayHave500Members) {
  const Huge huge{};
  const tain::Type& type = tain::type_of<Huge>();
  ASSERT_EQ(type.properties().size(), 500U);
  for (std::size_t i = 0; i < 500; ++i)
    EXPECT_EQ(type.find_property(numbered('m', i)), &type.properties()[i]);
  EXPECT_EQ(type.properties()[499].get_if<int>(huge), &huge.m499);
}

// The values fall, so that sorting them has work to do.
#define TAIN_TEST_FALLING(name) name = -(#name[1] * 100 + #name[2] * 10 + #name[3] - '0' * 111),
#define TAIN_TEST_FALLING_200(a, b) TAIN_TEST_100(TAIN_TEST_FALLING, a) TAIN_TEST_100(TAIN_TEST_FALLING, b)
// clang-format off
enum class Debt {
  TAIN_TEST_FALLING_200(e0, e1) TAIN_TEST_FALLING_200(e2, e3) TAIN_TEST_FALLING_200(e4, e5)
  TAIN_TEST_FALLING_200(e6, e7) TAIN_TEST_FALLING_200(e8, e9)
};
// clang-format on

TEST(RawAnnotations, AnEnumMayHaveAThousandEnumerators) {
  for (int i = 0; i < 1000; ++i) EXPECT_EQ(tain::enum_name(Debt{-i}), numbered('e', i));
}

}  // namespace annotations_test
