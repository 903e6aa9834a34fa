// What breaks a lock and what does not. Each test writes the past as a lock, and the game is the present.
#include <string>
#include <string_view>

#include "schema/formats.hpp"
#include "schema/game.hpp"

namespace lock_check_test {

using namespace tain::annotations;
using Words = std::initializer_list<std::string_view>;

tain::Result<void> check(std::string_view past) {
  return tain::schema::check(game::registry(), "format 1\n" + std::string(past));
}

testing::AssertionResult passes(std::string_view past) {
  const tain::Result<void> verdict = check(past);
  return testing::AssertionResult(verdict.has_value()) << formats::problem(verdict);
}

testing::AssertionResult breaks_once(std::string_view past, Words words) {
  const tain::Result<void> verdict = check(past);
  testing::AssertionResult once = formats::fails(verdict, tain::ErrorCode::clash, {"1 change breaks"});
  return once ? formats::fails(verdict, tain::ErrorCode::clash, words) : once;
}

std::string player(std::string_view facts) {
  return "class game::Player\nversion game::Player 2\n" + std::string(facts);
}

TEST(LockCheck, AddedTypesFieldsAndEnumeratorsPass) {
  EXPECT_TRUE(passes(""));
  EXPECT_TRUE(
      passes("class game::Item\nfield game::Item.name string\nenum game::Job\nvalue game::Job.wizard"));
}

TEST(LockCheck, ARenameNeedsAnAlias) {
  EXPECT_TRUE(passes(player("field game::Player.hp i32\nbounds game::Player.hp 0 100")));
  EXPECT_TRUE(breaks_once("class game::Item\nfield game::Item.title string",
                          {"game::Item.title is gone", "is now name", "renamed_from(\"title\")"}));
  EXPECT_TRUE(breaks_once("class game::Item\nfield game::Item.Name string", {"renamed_from(\"Name\")"}));
  EXPECT_TRUE(passes("enum game::Job\nvalue game::Job.mage"));
  EXPECT_TRUE(breaks_once("enum game::Job\nvalue game::Job.fighter\nvalue game::Job.witch",
                          {"game::Job.witch is gone", "is now wizard", "renamed_from(\"witch\")"}));
}

TEST(LockCheck, ARenamedTypeNeedsAnAliasAndIsReportedOnceHoweverOftenItIsUsed) {
  EXPECT_TRUE(passes("class Thing\nfield Thing.contents list<Thing>\n" +
                     player("field game::Player.hand variant<Thing>")));
  EXPECT_TRUE(breaks_once("class Item\n" + player("field game::Player.hand variant<Item>"),
                          {"Item is not in the registry", "renamed_from(\"Item\")"}));
  EXPECT_TRUE(breaks_once("class Thing\nfield Thing.mass f32", {"game::Item.mass is gone"}));
}

TEST(LockCheck, ARemovedFieldOrEnumeratorHasToBeRetired) {
  EXPECT_TRUE(passes(player("field game::Player.mana i32")));
  EXPECT_TRUE(breaks_once(player("field game::Player.luck bool"), {"retired(\"luck\") to game::Player"}));
  EXPECT_TRUE(passes("enum game::Job\nvalue game::Job.bard"));
  EXPECT_TRUE(breaks_once("enum game::Job\nvalue game::Job.monk", {"retired(\"monk\") to game::Job"}));
}

TEST(LockCheck, ARemovedTypeHasToBeRetiredWhereItsPointersWillSeeIt) {
  const std::string past = player("field game::Player.parts list<pointer<game::Component>>\n") +
                           "class game::Component\nabstract game::Component\n";
  EXPECT_TRUE(passes(past + "class game::Torch\nbase game::Torch game::Component"));
  EXPECT_TRUE(
      breaks_once(past + "class Fan\nbase Fan game::Component", {"retired(\"Fan\") to game::Component"}));
  EXPECT_TRUE(breaks_once(past + "class mana\nbase mana game::Component", {"to game::Component"}));
  EXPECT_TRUE(breaks_once("class game::Torch\nwas game::Torch Stick", {"retired(\"Stick\")"}));
  EXPECT_TRUE(breaks_once("enum Mood", {"retired(\"Mood\") to any registered class"}));
}

TEST(LockCheck, AnAliasOrARetirementIsForever) {
  EXPECT_TRUE(breaks_once("class game::Item\nfield game::Item.name string\nwas game::Item.name id",
                          {"game::Item.name has lost", "renamed_from(\"id\") to name"}));
  EXPECT_TRUE(breaks_once("enum game::Job\nvalue game::Job.mage\nwas game::Job.mage witch",
                          {"renamed_from(\"witch\") to wizard"}));
  EXPECT_TRUE(breaks_once("class game::Item\nwas game::Item Loot", {"renamed_from(\"Loot\")"}));
  EXPECT_TRUE(
      breaks_once(player("field game::Player.mana i32\nwas game::Player.mana mp"), {"retired(\"mp\")"}));
  EXPECT_TRUE(
      breaks_once("class game::Item\nretired game::Item mass", {"no longer retired", "retired(\"mass\")"}));
}

TEST(LockCheck, ANameThatOldSavesHoldCannotMeanSomethingNew) {
  EXPECT_TRUE(
      breaks_once("class game::Item\nretired game::Item name", {"game::Item.name reuses the retired"}));
  EXPECT_TRUE(breaks_once(player("retired game::Player hp"), {"health reuses the retired name \"hp\""}));
  EXPECT_TRUE(breaks_once("enum game::Job\nretired game::Job wizard", {"game::Job.wizard reuses"}));
  EXPECT_TRUE(breaks_once(player("field game::Player.mods tree\nwas game::Player.mods job"),
                          {"game::Player.job reuses the name \"job\", which in old saves means mods"}));
  EXPECT_TRUE(breaks_once("class game::Item\nwas game::Item game::Light", {"game::Light reuses the name"}));
  EXPECT_TRUE(formats::fails(check("class game::Component\nretired game::Component game::Light"),
                             tain::ErrorCode::clash, {"game::Light reuses the retired name"}));
}

TEST(LockCheck, ARenameMayBeTakenBackButTwoFieldsCannotBecomeOne) {
  const std::string hp = "field game::Player.hp u8\nbounds game::Player.hp 0 9\n";
  EXPECT_TRUE(passes(player(hp + "was game::Player.hp health")));
  EXPECT_TRUE(breaks_once(player(hp + "field game::Player.health u8\nbounds game::Player.health 0 9"),
                          {"health takes over two fields"}));
}

TEST(LockCheck, AFieldThatStopsBeingSavedBreaks) {
  EXPECT_TRUE(
      breaks_once(player("field game::Player.gizmo game::Gizmo"), {"game::Player.gizmo is no longer saved"}));
}

TEST(LockCheck, AVersionOnlyRisesAndAMigrationStays) {
  EXPECT_TRUE(passes("class game::Player\nversion game::Player 1"));
  EXPECT_TRUE(
      breaks_once("class game::Player\nversion game::Player 3", {"from version 3 to 2", "versioned(3)"}));
  EXPECT_TRUE(breaks_once(player("migration game::Player 0"), {"migrates_from(0)"}));
}

TEST(LockCheck, ANewMigrationExcusesAChangedTypeButNotASilentRemoval) {
  EXPECT_TRUE(
      breaks_once(player("field game::Player.job string"),
                  {"game::Player.job was string and is now game::Job", "versioned(3)", "migrates_from(2)"}));
  const std::string before = "class game::Player\nversion game::Player 1\n";
  EXPECT_TRUE(passes(before + "field game::Player.job string\nretired game::Player tag"));
  EXPECT_TRUE(breaks_once(before + "field game::Player.luck bool", {"retired(\"luck\")"}));
}

TEST(LockCheck, AFieldMayMoveToABaseAndABreakInABaseIsReportedOnce) {
  EXPECT_TRUE(passes("class game::Light\nfield game::Light.enabled bool"));
  EXPECT_TRUE(
      breaks_once("class game::Component\nfield game::Component.on bool\n"
                  "class game::Light\nbase game::Light game::Component",
                  {"game::Component.on is gone", "is now enabled"}));
}

TEST(LockCheck, ALostBaseBreaksWhatDependedOnIt) {
  const std::string past =
      "class game::Item\nbase game::Item game::Component\n"
      "class game::Component\nabstract game::Component\n";
  EXPECT_TRUE(passes(past));
  EXPECT_TRUE(breaks_once(past + "field game::Component.enabled bool", {"game::Item.enabled is gone"}));
  EXPECT_TRUE(breaks_once(past + player("field game::Player.parts list<pointer<game::Component>>"),
                          {"game::Item no longer derives from game::Component"}));
  EXPECT_TRUE(
      breaks_once("class game::Item\nbase game::Item game::Player\n" + player("migration game::Player 1"),
                  {"whose migrations"}));
}

TEST(LockCheck, AClassThatAPointerMayHaveHeldCannotBecomeAbstract) {
  EXPECT_TRUE(passes("class game::Component"));
  EXPECT_TRUE(breaks_once(
      "class game::Component\n" + player("field game::Player.parts list<pointer<game::Component>>"),
      {"game::Component can no longer be created", "\"abstract game::Component\""}));
}

TEST(LockCheck, AnEnumMayBecomeABitmaskButNotTheReverse) {
  EXPECT_TRUE(passes("enum game::Layers"));
  EXPECT_TRUE(breaks_once("bitmask game::Job", {"was a bitmask and is now an enum"}));
  EXPECT_TRUE(breaks_once("class game::Job", {"was a class"}));
}

TEST(LockCheck, TypesMayWidenButNotNarrowHoweverDeepTheyLie) {
  const std::string_view safe[] = {"\"top speed\" f32",
                                   "\"top speed\" u32",
                                   "seen set<u8>",
                                   "keys array<u8,1>",
                                   "tag chars<3>",
                                   "scores map<game::Job,optional<u32>>",
                                   "scores map<game::Job,i8>",
                                   "rest duration<i32,1/1000>",
                                   "home tuple<i16,chars<9>>",
                                   "home tuple<f32>",
                                   "hand variant<game::Item,i32>",
                                   "hand variant<i16>",
                                   "hand variant<list<u8>>",
                                   "parts array<pointer<game::Light>,30>",
                                   "parts set<pointer<game::Component>>"};
  for (const std::string_view field : safe)
    EXPECT_TRUE(passes(player("field game::Player.") += field)) << field;

  const std::string_view unsafe[] = {"\"top speed\" i64",
                                     "\"top speed\" bool",
                                     "\"top speed\" optional<f64>",
                                     "health f32",
                                     "health u32",
                                     "job game::Layers",
                                     "job u8",
                                     "seen set<i32>",
                                     "seen set<u16>",
                                     "seen list<i16>",
                                     "seen multiset<i16>",
                                     "keys array<u8,3>",
                                     "keys array<u8,10>",
                                     "keys array<i8,2>",
                                     "keys list<u8>",
                                     "tag chars<8>",
                                     "tag string",
                                     "scores map<string,optional<i64>>",
                                     "scores map<game::Job,optional<u64>>",
                                     "scores multimap<game::Job,i8>",
                                     "scores map<game::Job,optional<optional<i8>>>",
                                     "rest duration<i64,1/1>",
                                     "rest i64",
                                     "home tuple<f64,string>",
                                     "home tuple<i32,string>",
                                     "home tuple<f32,string,bool>",
                                     "hand variant<i32,string>",
                                     "hand variant<i64>",
                                     "hand variant<f32>",
                                     "hand variant<list<u16>>",
                                     "hand variant<i32,\"i32:2\"=i32>",
                                     "parts list<pointer<game::Item>>",
                                     "mods string"};
  for (const std::string_view field : unsafe) {
    EXPECT_TRUE(
        breaks_once(player("field game::Player.") += field, {" was ", " and is now ", "migrates_from(2)"}))
        << field;
  }
}

TEST(LockCheck, BoundsMayLoosenButNotTighten) {
  const std::string health = player("field game::Player.health i32\n");
  EXPECT_TRUE(passes(health + "bounds game::Player.health 1 99"));
  EXPECT_TRUE(passes(health + "bounds game::Player.health -0.5 100.5"));
  EXPECT_TRUE(breaks_once(health + "bounds game::Player.health 0 101",
                          {"was bounded(0, 101) and is now bounded(0, 100)", "migrates_from(2)"}));
  EXPECT_TRUE(breaks_once(health + "bounds game::Player.health -1 100", {"would clamp"}));
  EXPECT_TRUE(breaks_once(health, {"was unbounded"}));
  EXPECT_TRUE(passes(player("field game::Player.health u8\nbounds game::Player.health -5 100")));
  // The same limit, once written as 0.1f.
  EXPECT_TRUE(passes(
      "class game::Light\nfield game::Light.power f32\nbounds game::Light.power 0 0.10000000149011612"));
}

TEST(LockCheck, EveryBreakIsListedOnALineOfItsOwn) {
  EXPECT_EQ(
      formats::problem(check("class game::Item\nfield game::Item.mass f32\nfield game::Item.name bool")),
      "2 changes break the schema lock:\n"
      "  game::Item.mass is gone; if it was renamed, add renamed_from(\"mass\") there; if it was removed, "
      "add "
      "retired(\"mass\") to game::Item\n"
      "  game::Item.name was bool and is now string, which not every saved value fits; change it back, or "
      "give "
      "game::Item versioned(1) and a migrates_from(0) function");
}

}  // namespace lock_check_test
