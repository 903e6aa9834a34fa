// A scene goes from a newer build to one from before some renames, is saved there, and comes back.
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "scene/world.hpp"

namespace stage::older_build_test {

using testing::HasSubstr;
using testing::Not;

namespace before {

enum class Tint : std::uint8_t { grey, red, blue };
TAIN_ENUM((Tint, named("Tint")), grey, red, blue)

struct Stats {
  TAIN_CLASS(Stats, named("Stats"))
  TAIN_MEMBER(str, saved) int str = 1;
  TAIN_MEMBER(wit, saved) int wit = 1;
};

struct Lamp : Component {
  TAIN_CLASS(Lamp, tain::bases<Component>, named("Lamp"))
  TAIN_MEMBER(size, saved) int size = 1;
};

struct Purse {
  TAIN_CLASS(Purse, named("Purse"), versioned(1))
  TAIN_MEMBER(copper, saved) int copper = 0;
  TAIN_MEMBER(from_gold, migrates_from(0)) static void from_gold(tain::Tree& tree) {
    if (const tain::Tree* const gold = tree.find("copper"))
      tree.set("copper", gold->as<int>().value_or(0) * 100);
  }
};

struct Unit : Entity, Purse {
  TAIN_CLASS(Unit, tain::bases<Entity, Purse>, named("Unit"))
  using Stock = std::map<int, Stats>;
  TAIN_MEMBER(hp, saved) int hp = 1;
  TAIN_MEMBER(armour, saved) int armour = 0;
  TAIN_MEMBER(stats, saved) Stats stats{5, 5};
  TAIN_MEMBER(ally, saved) Ref<Entity> ally;
  TAIN_MEMBER(stock, saved) Stock stock;
  TAIN_MEMBER(tint, saved) Tint tint = Tint::grey;
  using Alarms = std::map<std::chrono::seconds, std::chrono::seconds>;
  TAIN_MEMBER(alarms, saved) Alarms alarms;
};

}  // namespace before

namespace after {

enum class Tint : std::uint8_t { grey, crimson, blue };
TAIN_ENUM((Tint, named("Tint")), grey, (crimson, renamed_from("red")), blue)

struct Stats {
  TAIN_CLASS(Stats, named("Stats"))
  TAIN_MEMBER(power, saved, renamed_from("str")) int power = 1;
  TAIN_MEMBER(wit, saved) int wit = 1;
};

struct Lamp : Component {
  TAIN_CLASS(Lamp, tain::bases<Component>, named("Lamp"))
  TAIN_MEMBER(reach, saved, renamed_from("size")) int reach = 1;
};

struct Wallet {
  TAIN_CLASS(Wallet, named("Wallet"), renamed_from("Purse"), versioned(1))
  TAIN_MEMBER(copper, saved) int copper = 0;
};

struct Unit : Entity, Wallet {
  TAIN_CLASS(Unit, tain::bases<Entity, Wallet>, named("Unit"))
  using Stock = std::map<int, Stats>;
  TAIN_MEMBER(vigour, saved, renamed_from("hp"), renamed_from("life")) int vigour = 1;
  // It sorts before its former name, and the one above after.
  TAIN_MEMBER(aegis, saved, renamed_from("armour")) int aegis = 0;
  TAIN_MEMBER(attributes, saved, renamed_from("stats")) Stats attributes{5, 5};
  TAIN_MEMBER(partner, saved, renamed_from("ally")) Ref<Entity> partner;
  TAIN_MEMBER(stock, saved) Stock stock;
  TAIN_MEMBER(tint, saved) Tint tint = Tint::grey;
  using Alarms = std::map<std::chrono::milliseconds, std::chrono::milliseconds>;
  TAIN_MEMBER(alarms, saved) Alarms alarms;
};

}  // namespace after

class OlderBuild : public InBothFormats {
 protected:
  OlderBuild() : older(GetParam()) {
    EXPECT_TRUE(succeeds(registry.add<after::Unit, after::Lamp>()));
    EXPECT_TRUE(succeeds(older.registry.add<before::Unit, before::Lamp>()));
  }

  Ref<after::Unit> via_older(Ref<after::Unit> unit, void (*edit)(before::Unit&), bool omit_defaults = false) {
    older.files = files;
    const Ref<before::Unit> opened = older.load<before::Unit>(save(unit));
    if (opened) edit(*opened);
    return load<after::Unit>(older.save(opened, {.omit_defaults = omit_defaults}));
  }

  Ref<after::Unit> authored() {
    const Ref<after::Unit> unit = make<after::Unit>("ogre");
    unit->vigour = 70;
    unit->attributes = {8, 9};
    unit->partner = make("imp");
    unit->copper = 3;
    unit->stock[4].power = 6;
    auto lamp = tain::make_unique<after::Lamp>();
    lamp->reach = 12;
    unit->parts.push_back(std::move(lamp));
    return unit;
  }

  Ref<after::Unit> instance() {
    files["unit"] = save(make<after::Unit>("unit"));
    return spawn<after::Unit>("unit");
  }

  World older;
};
INSTANTIATE_TEST_SUITE_P(In, OlderBuild, testing::Values(json, binary), testing::PrintToStringParamName());

TEST_P(OlderBuild, ThatEditsNothingLosesNothing) {
  for (const bool omit_defaults : {false, true}) {
    const Ref<after::Unit> back = via_older(authored(), [](before::Unit& /*unit*/) {}, omit_defaults);
    ASSERT_TRUE(back);
    EXPECT_EQ(back->vigour, 70);
    EXPECT_TRUE(tain::equal(back->attributes, after::Stats{8, 9}));
    EXPECT_EQ(back->partner->name, "imp");
    EXPECT_EQ(back->copper, 3);
    EXPECT_EQ(back->stock[4].power, 6);
    EXPECT_EQ(part_of<after::Lamp>(*back)->reach, 12);
    EXPECT_THAT(report, Not(HasSubstr("dropped")));
    load<after::Unit>(save(back));
    EXPECT_EQ(report, "");
  }
}

TEST_P(OlderBuild, HasTheLastWordOnWhatItEditsAndTheLossIsReported) {
  const Ref<after::Unit> back = via_older(authored(), [](before::Unit& unit) {
    unit.hp = 40;
    unit.armour = 2;
    unit.stats.wit = 1;
    part_of<before::Lamp>(unit)->size = 3;
  });
  ASSERT_TRUE(back);
  EXPECT_EQ(back->vigour, 40);
  EXPECT_EQ(back->aegis, 2);
  EXPECT_TRUE(tain::equal(back->attributes, after::Stats{8, 1}));
  EXPECT_EQ(part_of<after::Lamp>(*back)->reach, 3);
  EXPECT_THAT(report, HasSubstr(R"(vigour: it was "70", but an older build has set it to "40" since)"));
  EXPECT_THAT(report, HasSubstr(R"(attributes.wit: it was "9")"));
  EXPECT_THAT(report, Not(HasSubstr("aegis: it was")));
}

TEST_P(OlderBuild, KeepsOverridesAndTheFieldsOfAddedComponents) {
  const Ref<after::Unit> unit = instance();
  unit->vigour = 70;
  unit->copper = 3;
  unit->stock[4].power = 6;
  for (const int reach : {1, 12}) {
    auto lamp = tain::make_unique<after::Lamp>();
    lamp->reach = reach;
    unit->parts.push_back(std::move(lamp));
  }
  const Ref<after::Unit> back = via_older(unit, [](before::Unit& opened) {
    opened.stock[2] = {};
    opened.stock[4].wit = 7;
    tain::cast<before::Lamp>(opened.parts[0].get())->size = 3;
  });
  ASSERT_TRUE(back);
  EXPECT_EQ(back->vigour, 70);
  EXPECT_EQ(back->copper, 3);
  EXPECT_TRUE(tain::equal(back->stock, after::Unit::Stock{{2, {}}, {4, {6, 7}}}));
  ASSERT_EQ(back->parts.size(), 2U);
  EXPECT_EQ(tain::cast<after::Lamp>(back->parts[0].get())->reach, 3);
  EXPECT_EQ(tain::cast<after::Lamp>(back->parts[1].get())->reach, 12);
  EXPECT_THAT(report, Not(HasSubstr("dropped")));
}

TEST_P(OlderBuild, HasTheLastWordOnOverrides) {
  const Ref<after::Unit> unit = instance();
  unit->vigour = 70;
  unit->aegis = 9;
  unit->tint = after::Tint::crimson;
  const Ref<after::Unit> back = via_older(unit, [](before::Unit& opened) {
    opened.hp = 40;
    opened.armour = 2;
    opened.tint = before::Tint::blue;
  });
  ASSERT_TRUE(back);
  EXPECT_EQ(back->vigour, 40);
  EXPECT_EQ(back->aegis, 2);
  EXPECT_EQ(back->tint, after::Tint::blue);
  for (const char* const lost :
       {R"("vigour" with "70" gives way)", R"("aegis" with "9" gives way)", "crimson"})
    EXPECT_THAT(report, HasSubstr(lost));
  EXPECT_EQ(load<after::Unit>(save(back))->vigour, 40);
  EXPECT_EQ(report, "");
}

TEST_P(OlderBuild, ReportsWhatItCannotApplyToThePrefab) {
  const Ref<after::Unit> unit = instance();
  unit->stock[4].power = 6;
  older.files = files;
  const auto applied = older.prefabs.apply(older.load<before::Unit>(save(unit)), "stock");
  ASSERT_TRUE(succeeds(applied));
  EXPECT_THAT(applied->to_string(), HasSubstr("dropped stock[4].power"));
}

TEST_P(OlderBuild, GivesItsOverridesTheirUnits) {
  const Ref<after::Unit> back = via_older(instance(), [](before::Unit& opened) {
    opened.alarms[std::chrono::seconds(2)] = std::chrono::seconds(3);
  });
  ASSERT_TRUE(back);
  EXPECT_EQ(tain::get_text(*back, "alarms"), "{2000=3000}");
}

TEST(OlderBuilds, ThatSavedBareCountsLoadClean) {
  World world;
  ASSERT_TRUE(succeeds(world.registry.add<after::Unit>()));
  const std::string head = R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": )";
  world.files["unit"] = head + R"({"$type": "Unit", "$version:Wallet": 1, "alarms": {"2": 3}}}})";
  const Ref<after::Unit> unit = world.load<after::Unit>(head + R"({"$prefab": "unit", "overrides": [
      {"insert": "alarms[5]", "value": 6, "versions": {"$version:Wallet": 1}},
      {"set": "alarms[2]", "value": 4, "versions": {"$version:Wallet": 1}}]}}})");
  ASSERT_TRUE(unit);
  EXPECT_EQ(world.report, "");
  EXPECT_EQ(tain::get_text(*unit, "alarms"), "{2=4, 5=6}");
}

TEST(OlderBuilds, OfAChainOfRenamesAreToldFromANameThatIsGivenTwice) {
  World world;
  ASSERT_TRUE(succeeds(world.registry.add<after::Unit>()));
  const auto scene = [](std::string_view fields) {
    return R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": {"$type": "Unit", "$version:Wallet": 1, )" +
           std::string(fields) + "}}}";
  };
  EXPECT_EQ(world.load<after::Unit>(scene(R"("hp": 1, "life": 1, "vigour": 70)"))->vigour, 70);
  EXPECT_EQ(world.load<after::Unit>(scene(R"("hp": 1, "life": 30)"))->vigour, 30);
  EXPECT_EQ(world.load<after::Unit>(scene(R"("hp": 40, "vigour": 70, "life": 1)"))->vigour, 40);
  // A binary scene keeps a name in another case, and may then be saved as JSON.
  EXPECT_EQ(world.load<after::Unit>(scene(R"("Vigour": 5, "vigour": 70)"))->vigour, 70);
  EXPECT_THAT(world.report, HasSubstr("kept"));
  for (const char* const twice : {R"("vigour": 1, "vigour": 2)", R"("hp": 1, "vigour": 3, "hp": 2)"}) {
    Ref<after::Unit> root;
    EXPECT_TRUE(fails(tain::json::load(root, scene(twice), world.options()), ErrorCode::ambiguous, "twice"));
  }
}

}  // namespace stage::older_build_test
