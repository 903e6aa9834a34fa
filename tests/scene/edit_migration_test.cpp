// Overrides and patches of an older version are migrated with the rest of their records.

#include <gmock/gmock.h>

#include <random>
#include <string>
#include <vector>

#include <tain/scene.hpp>

#include "scene/prefab_fixtures.hpp"

namespace stage::edit_migration_test {

using testing::HasSubstr;

int read(const tain::Tree& tree, const char* key) {
  const tain::Tree* const found = tree.find(key);
  return found != nullptr ? found->as<int>().value_or(0) : 0;
}

void rename(tain::Tree& tree, const char* from, const char* to) {
  if (const tain::Tree* const found = tree.find(from)) tree.set(to, *found);
  tree.erase(from);
}

struct OldPurse {
  TAIN_CLASS(OldPurse, named("Purse"))
  TAIN_MEMBER(gold, saved) int gold = 0;
  TAIN_MEMBER(copper, saved) int copper = 0;
};

struct Purse {
  TAIN_CLASS(Purse, named("Purse"), versioned(1), retired("gold"))
  TAIN_MEMBER(copper, saved) int copper = 0;
  TAIN_MEMBER(add_up, migrates_from(0)) static void add_up(tain::Tree& tree) {
    tree.set("copper", read(tree, "gold") * 100 + read(tree, "copper"));
    tree.erase("gold");
  }
};

struct OldSpot {
  TAIN_CLASS(OldSpot, named("Spot"))
  TAIN_MEMBER(y, saved) int y = 0;
  TAIN_MEMBER(wait, saved) int wait = 0;
};

struct Spot {
  TAIN_CLASS(Spot, named("Spot"), versioned(1))
  TAIN_MEMBER(y, saved) int y = 0;
  TAIN_MEMBER(wait, saved) int wait = 0;
  TAIN_MEMBER(mirror, migrates_from(0)) static void mirror(tain::Tree& tree) {
    if (tree.find("y") != nullptr) tree.set("y", -read(tree, "y"));
  }
};

struct OldBank : Entity {
  TAIN_CLASS(OldBank, tain::bases<Entity>, named("Bank"))
  TAIN_MEMBER(width, saved) int width = 2;
  TAIN_MEMBER(length, saved) int length = 3;
  TAIN_MEMBER(till, saved) OldPurse till;
  TAIN_MEMBER(boxes, saved) std::vector<OldPurse> boxes;
  TAIN_MEMBER(codes, saved) std::vector<int> codes;
  TAIN_MEMBER(round, saved) std::vector<OldSpot> round;

  /// What the next build must make of it.
  [[nodiscard]] std::string text() const {
    std::string all =
        name + " " + std::to_string(width * length) + " " + std::to_string(till.gold * 100 + till.copper);
    for (const OldPurse& box : boxes) all += " b" + std::to_string(box.gold * 100 + box.copper);
    for (const int code : codes) all += " c" + std::to_string(code);
    return all;
  }
};

struct Bank : Entity {
  TAIN_CLASS(Bank, tain::bases<Entity>, named("Bank"), versioned(1))
  TAIN_MEMBER(area, saved) int area = 0;
  TAIN_MEMBER(till, saved) Purse till;
  TAIN_MEMBER(boxes, saved) std::vector<Purse> boxes;
  TAIN_MEMBER(locks, saved) std::vector<int> locks;
  TAIN_MEMBER(round, saved) std::vector<Spot> round;
  TAIN_MEMBER(measure, migrates_from(0)) static void measure(tain::Tree& tree) {
    tree.set("area", read(tree, "width") * read(tree, "length"));
    tree.erase("width");
    tree.erase("length");
    rename(tree, "codes", "locks");
  }

  [[nodiscard]] std::string text() const {
    std::string all = name + " " + std::to_string(area) + " " + std::to_string(till.copper);
    for (const Purse& box : boxes) all += " b" + std::to_string(box.copper);
    for (const int lock : locks) all += " c" + std::to_string(lock);
    return all;
  }
};

void fill(OldBank& bank) {
  bank.till = {1, 7};
  bank.boxes = {{2, 11}, {3, 13}, {4, 17}};
  bank.codes = {10, 20, 30};
}

void change_at_random(OldBank& bank, std::mt19937& random) {
  const auto below = [&](std::size_t end) { return static_cast<int>(random() % end); };
  for (int* const value : {&bank.width, &bank.length, &bank.till.gold, &bank.till.copper, &bank.boxes[0].gold,
                           &bank.boxes[1].copper, &bank.codes[1]}) {
    if (below(3) == 0) *value = below(9) * 5;
  }
  if (below(3) == 0) bank.name += "x";
  if (below(3) == 0) bank.boxes.push_back({below(9) + 50, 1});
  if (below(3) == 0) bank.codes.push_back(below(9) + 50);
}

struct MigratedOverrides : testing::TestWithParam<Format> {
  MigratedOverrides() {
    EXPECT_TRUE(succeeds(older.registry.add<OldBank>()) && succeeds(newer.registry.add<Bank>()));
    const Ref<OldBank> design = older.make<OldBank>("bank");
    fill(*design);
    older.make("door", design);
    newer.files["bank"] = older.files["bank"] = older.save(design);
  }

  World older{GetParam()};
  World newer{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Formats, MigratedOverrides, testing::Values(json, binary),
                         testing::PrintToStringParamName());

TEST_P(MigratedOverrides, GiveWhatAWholeSaveWouldAlsoThroughADerivedPrefab) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    Ref<OldBank> bank = older.spawn<OldBank>("bank");
    if (seed % 2 == 1) {
      const std::string derived = "branch" + std::to_string(seed);
      change_at_random(*bank, random);
      newer.files[derived] = older.files[derived] = older.save(bank);
      bank = older.spawn<OldBank>(derived);
    }
    change_at_random(*bank, random);
    const Ref<Bank> loaded = newer.load<Bank>(older.save(bank));
    ASSERT_EQ(loaded->text(), bank->text()) << seed << newer.report;
    ASSERT_THAT(newer.report, testing::Not(HasSubstr("kept"))) << seed;
    ASSERT_TRUE(seed % 2 == 1 || !newer.report.contains("check")) << seed << newer.report;
    ASSERT_EQ(newer.load<Bank>(newer.save(loaded))->text(), bank->text()) << seed;
  }
}

TEST_P(MigratedOverrides, StayMarksAndLeaveTheRestToThePrefab) {
  const Ref<OldBank> bank = older.spawn<OldBank>("bank");
  ASSERT_TRUE(succeeds(tain::mark_override(bank, "width")));
  bank->boxes[1].gold = 9;
  std::string paths;
  const std::vector<tain::Override> overrides = tain::overrides(newer.load<Bank>(older.save(bank))).value();
  for (const tain::Override& one : overrides) paths += one.edit.path + " ";
  EXPECT_EQ(paths, "area boxes[1].copper ");
}

TEST_P(MigratedOverrides, ThatNeedWhatThePrefabNoLongerHasAreLostUntilItHas) {
  const Ref<OldBank> bank = older.spawn<OldBank>("bank");
  bank->name = "mint";
  bank->length = 5;
  bank->till.copper = 9;
  bank->codes[1] = 21;
  newer.files["bank"] = newer.save(newer.load<Bank>(newer.files["bank"]));

  const Ref<Bank> loaded = newer.load<Bank>(older.save(bank));
  EXPECT_EQ(loaded->text(), "mint 6 107 b211 b313 b417 c10 c21 c30");
  EXPECT_THAT(newer.report, HasSubstr(R"(combines it with what "width" was then)"));
  EXPECT_THAT(newer.report, HasSubstr(R"(combines it with what "gold" was then)"));
  EXPECT_EQ(std::ranges::count(tain::overrides(loaded).value(), true, &tain::Override::is_lost), 2);

  const std::string scene = newer.save(loaded);
  newer.files = older.files;
  ASSERT_TRUE(succeeds(newer.prefabs.reload()));
  EXPECT_EQ(newer.load<Bank>(scene)->text(), bank->text());
}

TEST_P(MigratedOverrides, NeverGoToAnElementThatAMigrationHasGivenTheirElementsNumbers) {
  const Ref<OldBank> design = older.make<OldBank>("bank");
  design->round = {{5}, {9}, {-5}};
  newer.files["bank"] = older.files["bank"] = older.save(design);
  const auto text_of = [](const Bank& bank) {
    std::string text;
    for (const Spot spot : bank.round) text += std::to_string(spot.y) + ":" + std::to_string(spot.wait) + " ";
    return text;
  };
  const std::pair<std::vector<OldSpot>, std::string> cases[] = {
      {{{5, 3}, {9}, {-5}}, "-5:0 -9:0 5:0 lost"},
      {{{9}, {-5}}, "-5:0 -9:0 5:0 lost"},
      {{{7}, {5}, {9}, {-5}}, "-7:0 -5:0 -9:0 5:0 "}};
  for (const auto& [round, wanted] : cases) {
    const Ref<OldBank> bank = older.spawn<OldBank>("bank");
    bank->round = round;
    const Ref<Bank> loaded = newer.load<Bank>(older.save(bank));
    EXPECT_EQ(text_of(*loaded) + (newer.report.contains("changed the numbers") ? "lost" : ""), wanted);
    EXPECT_EQ(text_of(*newer.load<Bank>(newer.save(loaded))), text_of(*loaded));
    const Ref<Bank> patched = newer.load<Bank>(older.save(design));
    const bool is_applied = tain::apply(*patched, tain::diff(*design, *bank).value()).has_value();
    EXPECT_EQ(text_of(*patched) + (is_applied ? "" : "lost"), wanted);
  }
}

TEST(MigratedPatches, GiveWhatAWholeSaveWouldAndSoDoTheirInverses) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const auto from = tain::make_unique<OldBank>();
    const auto to = tain::make_unique<OldBank>();
    fill(*from);
    fill(*to);
    change_at_random(*to, random);
    const tain::Patch patch = tain::diff(*from, *to).value();
    World world;
    ASSERT_TRUE(succeeds(world.registry.add<Bank>()));
    const Ref<OldBank> saved = world.heap.create<OldBank>();
    fill(*saved);
    const Ref<Bank> bank = world.load<Bank>(world.save(saved));
    ASSERT_TRUE(succeeds(tain::apply(*bank, patch))) << seed;
    ASSERT_EQ(bank->text(), to->text()) << seed;
    ASSERT_TRUE(succeeds(tain::apply(*bank, tain::invert(patch)))) << seed;
    ASSERT_EQ(bank->text(), from->text()) << seed;
  }
}

TEST(MigratedPatches, AreRefusedWhereTheyWouldGuess) {
  const tain::Patch patch = tain::diff(OldPurse{0, 7}, OldPurse{5, 7}).value();
  Purse other{9};
  EXPECT_TRUE(fails(tain::apply(other, patch), ErrorCode::version, "which have changed since"));
  EXPECT_EQ(other.copper, 9);

  const tain::Patch current = tain::diff(Purse{1}, Purse{2}).value();
  EXPECT_TRUE(tain::apply(other, current).value().clean());
  EXPECT_EQ(other.copper, 2);
  OldPurse old;
  EXPECT_TRUE(fails(tain::apply(old, current), ErrorCode::version, "newer build"));
}

TEST(OverrideNotes, AMigrationIsNotedAtAPathThatCanBeFollowed) {
  World world;
  ASSERT_TRUE(succeeds(world.registry.add<prefab_fixtures::Chest>()));
  const auto chest = world.make<prefab_fixtures::Chest>("chest");
  chest->items = {{"coin", 1}};
  world.files["chest"] = world.save(chest);
  world.load(R"({"$scene":1,"root":{"$ref":"a"},"objects":{"a":{"$prefab":"chest","overrides":[
      {"set":"items[0].count","value":2,"versions":{"$version":2}}]}}})");
  EXPECT_TRUE(world.report.starts_with("converted objects[a].items[0]: ")) << world.report;
}

}  // namespace stage::edit_migration_test
