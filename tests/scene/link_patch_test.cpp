// Links in patches, prefabs and merges, and what the schema lock says of them.
#include <gtest/gtest.h>

#include <algorithm>
#include <tain/schema.hpp>

#include "scene/link_fixtures.hpp"
#include "scene/world.hpp"

namespace stage::linked {
namespace {

std::string paths_of(const tain::Patch& patch) {
  std::string paths;
  for (const tain::Edit& edit : patch.edits()) paths += edit.path + " ";
  return paths;
}

/// The patch from `before` to `after` must turn a copy of each into the other.
void expect_patched(const Yard& before, const Yard& after) {
  const tain::Result<tain::Patch> patch = tain::diff(before, after);
  ASSERT_TRUE(succeeds(patch));
  tain::Result<tain::Value> copy = tain::clone(tain::View(before));
  ASSERT_TRUE(succeeds(copy));
  ASSERT_EQ(notes_of(tain::apply(*copy, *patch)), "") << paths_of(*patch);
  EXPECT_EQ(as_json(*copy), as_json(after)) << paths_of(*patch);
  ASSERT_EQ(notes_of(tain::apply(*copy, tain::invert(*patch))), "") << paths_of(*patch);
  EXPECT_EQ(as_json(*copy), as_json(before)) << paths_of(*patch);
}

/// Each name is a body, and each has the one called `parent` for its parent.
void line_up(Yard& yard, std::string_view names, char parent) {
  for (const char name : names) yard.crowd.push_back(body({name}));
  for (Body& each : yard.crowd) each.parent = &yard.crowd[names.find(parent)];
  yard.chosen = yard.crowd[0].parent;
}

TEST(LinkPatch, AValueAndItsLikeDoNotDiffer) {
  Yard one;
  Yard other;
  fill(one);
  fill(other);
  const tain::Result<tain::Patch> patch = tain::diff(one, other);
  ASSERT_TRUE(succeeds(patch));
  EXPECT_EQ(paths_of(*patch), "");
}

TEST(LinkPatch, SetsLinksOfEveryKindAndTakesThemBack) {
  Yard before;
  Yard after;
  fill(after);
  expect_patched(before, after);
  fill(before);
  after.chosen = &after.hero;
  after.hero.children.push_back(after.owned[0].get());
  after.hero.set_aim(&after.marks["gate"]);
  after.awake.erase(&after.hero);
  after.scores[&after.hero] = 1;
  after.scores[&after.crowd[2]] = 2;
  expect_patched(before, after);
}

TEST(LinkPatch, LinksFollowElementsThatComeGoAndMove) {
  for (const std::string_view names : {"xabc", "bc", "cba", "abxc", "b", "xyzb"}) {
    for (const char parent : {'b', names[0]}) {
      SCOPED_TRACE(std::string(names) + " " + parent);
      Yard before;
      Yard after;
      line_up(before, "abc", 'b');
      line_up(after, names, parent);
      expect_patched(before, after);
    }
  }
}

TEST(LinkPatch, ALinkThatThePatchDoesNotKnowFollowsItsObject) {
  Yard before;
  Yard after;
  Yard other;
  before.crowd = other.crowd = {body("a"), body("b")};
  after.crowd = {body("x"), body("a"), body("b")};
  other.chosen = &other.crowd[1];
  ASSERT_TRUE(succeeds(tain::apply(other, tain::diff(before, after).value())));
  EXPECT_TRUE(other.chosen == &other.crowd[2]);
  before.crowd.pop_back();
  EXPECT_NE(notes_of(tain::apply(other, tain::diff(after, before).value())).find("1 links"),
            std::string::npos);
  EXPECT_TRUE(other.chosen == nullptr);
}

TEST(LinkPatch, AFailedPatchChangesNothing) {
  Yard before;
  Yard after;
  before.crowd = after.crowd = {body("a"), body("b")};
  after.hero.name = "hero";
  after.chosen = &after.crowd[1];
  Yard empty;
  const auto applied = tain::apply(empty, tain::diff(before, after).value());
  ASSERT_FALSE(applied);
  EXPECT_NE(applied.error().message().find("chosen"), std::string::npos) << applied.error().message();
  EXPECT_TRUE(empty.chosen == nullptr && empty.hero.name.empty());
}

struct LinkPrefab : testing::Test, World {
  LinkPrefab() {
    EXPECT_TRUE(succeeds(registry.add<Rig>()));
    files["rig"] = save(make_rig(heap));
    level->rigs = {spawn<Rig>("rig"), spawn<Rig>("rig")};
  }

  Root<Rig> level{heap.create<Rig>()};
};

TEST_F(LinkPrefab, LinksLeadIntoTheirOwnInstanceAndAreNoOverrides) {
  expect_rigged(level->rigs[0]);
  expect_rigged(level->rigs[1]);
  const std::string text = as_json(level, true);
  EXPECT_EQ(text.find("grip"), std::string::npos) << text;
  expect_rigged(load<Rig>(text)->rigs[1]);
}

TEST_F(LinkPrefab, OverridesAndLinksIntoInstancesAreSaved) {
  const Ref<Rig> first = level->rigs[0];
  level->bones = {body("post")};
  level->grip = &first->bones[1];
  first->grip = &first->bones[0];
  first->leader = &*level;
  level->rigs[1]->grip = &level->bones[0];
  for (const Format* const with : {&json, &binary}) {
    Ref<Rig> again;
    const std::string bytes = outcome::text_of(with->save(level, {}));
    ASSERT_EQ(notes_of(with->load(again, bytes, options())), "") << as_json(level);
    EXPECT_TRUE(again->grip == &again->rigs[0]->bones[1]);
    EXPECT_TRUE(again->rigs[0]->grip == &again->rigs[0]->bones[0]);
    EXPECT_TRUE(again->rigs[0]->leader == &*again);
    EXPECT_TRUE(again->rigs[1]->grip == &again->bones[0]);
  }
}

TEST_F(LinkPrefab, LinksKeepTheirObjectsWhenThePrefabGainsAnElement) {
  level->grip = &level->rigs[0]->bones[1];
  level->rigs[1]->grip = &level->rigs[1]->bones[0];
  const std::string text = save(level);
  const Ref<Rig> edited = load<Rig>(files["rig"]);
  edited->rigs.push_back(heap.create<Rig>());
  edited->rigs[1]->bones = {body("thumb")};
  edited->grip = &edited->rigs[1]->bones[0];
  edited->bones = {body("tail"), body("hip"), body("spine")};
  edited->bones[2].parent = &edited->bones[1];
  edited->rigs[0]->grip = &edited->bones[2];
  files["rig"] = save(edited);
  ASSERT_EQ(notes_of(prefabs.reload("rig")), "");
  for (const Ref<Rig> each : {level.ref(), load<Rig>(text)}) {
    const Ref<Rig> first = each->rigs[0];
    ASSERT_EQ(first->bones.size(), 3U);
    EXPECT_TRUE(each->grip == &first->bones[2]) << report;
    EXPECT_TRUE(first->bones[2].parent == &first->bones[1]);
    EXPECT_TRUE(first->rigs[0]->grip == &first->bones[2]);
    EXPECT_TRUE(first->grip == &first->rigs[1]->bones[0]);
    EXPECT_TRUE(each->rigs[1]->grip == &each->rigs[1]->bones[1]) << report;
  }
}

std::string crowd_of(std::string_view names, char chosen, char heard) {
  Yard yard;
  for (const char name : names) yard.crowd.push_back(body({name}));
  if (chosen != 0) yard.chosen = &yard.crowd[names.find(chosen)];
  if (heard != 0) yard.ear = &yard.crowd[names.find(heard)];
  return as_json(yard, true);
}

TEST(LinkMerge, BothSidesAddAnElementAndALinkToIt) {
  const auto merged =
      tain::json::merge(crowd_of("abc", 0, 0), crowd_of("xabc", 'x', 0), crowd_of("abcy", 0, 'y'));
  ASSERT_TRUE(succeeds(merged));
  EXPECT_TRUE(merged->conflicts.empty()) << merged->text;
  Yard yard;
  ASSERT_EQ(notes_of(tain::json::load(yard, merged->text)), "") << merged->text;
  EXPECT_EQ(as_json(yard, true), crowd_of("xabcy", 'x', 'y'));
}

TEST(LinkMerge, OneSideRenumbersTheIdsThatTheOtherUses) {
  const auto merged =
      tain::json::merge(crowd_of("abc", 0, 'c'), crowd_of("abc", 'a', 'c'), crowd_of("abcy", 0, 'b'));
  ASSERT_TRUE(succeeds(merged));
  EXPECT_TRUE(merged->conflicts.empty()) << merged->text;
  Yard yard;
  ASSERT_EQ(notes_of(tain::json::load(yard, merged->text)), "") << merged->text;
  EXPECT_EQ(as_json(yard, true), crowd_of("abcy", 'a', 'b'));
}

TEST(LinkMerge, ALinkToWhatTheOtherSideRemovesIsAConflict) {
  const auto merged = tain::json::merge(crowd_of("abc", 0, 0), crowd_of("abc", 'b', 0), crowd_of("ac", 0, 0));
  ASSERT_TRUE(succeeds(merged));
  EXPECT_FALSE(merged->conflicts.empty()) << merged->text;
}

TEST(LinkSchema, TheLockAndJsonSchemaKnowLinks) {
  tain::Registry registry;
  ASSERT_TRUE(succeeds(registry.add<Yard, Rig>()));
  const std::string lock = outcome::text_of(tain::schema::write(registry));
  EXPECT_NE(lock.find("link<stage::linked::Body>"), std::string::npos) << lock;
  EXPECT_TRUE(succeeds(tain::schema::check(registry, lock)));
  const std::string schema = outcome::text_of(tain::schema::json_schema(tain::type_of<Yard>(), registry));
  EXPECT_NE(schema.find("\"$link\""), std::string::npos) << schema;
  EXPECT_NE(schema.find("\"$target\""), std::string::npos);
}

}  // namespace
}  // namespace stage::linked
