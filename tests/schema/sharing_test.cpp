// Shared and weak pointers keep what they share, in every format and in every walk over a value.
#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <tain/schema.hpp>

#include "schema/formats.hpp"
#include "support/capped.hpp"
#include "support/knots.hpp"

namespace sharing_test {

using namespace knots;
using formats::fails;
using formats::Lines;
using formats::notes;
using formats::problem;
using tain::ErrorCode;
using testing::HasSubstr;

struct Tool : tain::Object, std::enable_shared_from_this<Tool> {
  TAIN_CLASS(Tool, bases<tain::Object>, named("Tool"))
  TAIN_MEMBER(wear, saved, editable) int wear = 0;
};
struct Axe : Tool {
  TAIN_CLASS(Axe, bases<Tool>, named("Axe"))
  TAIN_MEMBER(edge, saved, editable) int edge = 0;
};

struct Shed {
  TAIN_CLASS(Shed)
  TAIN_MEMBER(seen, saved, editable) std::weak_ptr<const Tool> seen;
  TAIN_MEMBER(tool, saved, editable) std::shared_ptr<Tool> tool;
  TAIN_MEMBER(axe, saved, editable) std::shared_ptr<const Axe> axe;
  TAIN_MEMBER(counts, saved, editable) std::vector<std::shared_ptr<int>> counts;
  TAIN_MEMBER(lists, saved, editable) std::vector<std::shared_ptr<std::vector<int>>> lists;
  TAIN_MEMBER(notes, saved, editable) std::vector<std::shared_ptr<std::map<std::string, std::string>>> notes;
};

Shed full_shed() {
  Shed shed;
  const auto axe = tain::make_shared<Axe>();
  axe->edge = 7;
  shed.seen = shed.tool = axe;
  shed.axe = axe;
  shed.counts = {2, std::make_shared<int>(3)};
  shed.counts.push_back(std::make_shared<int>(3));
  shed.lists = {2, std::make_shared<std::vector<int>>(2, 5)};
  shed.notes = {std::make_shared<std::map<std::string, std::string>>()};
  (*shed.notes[0])["$shared"] = "@1";
  return shed;
}

void expect_full(const Shed& shed) {
  ASSERT_NE(shed.axe, nullptr);
  EXPECT_EQ(shed.axe->edge, 7);
  EXPECT_EQ(shed.tool, shed.axe);
  EXPECT_EQ(shed.tool.use_count(), 2);
  EXPECT_EQ(shed.seen.lock(), shed.tool);
  EXPECT_EQ(shed.tool->weak_from_this().lock(), shed.tool);
  ASSERT_EQ(shed.counts.size(), 3U);
  EXPECT_TRUE(shed.counts[0] == shed.counts[1] && shed.counts[1] != shed.counts[2] && *shed.counts[0] == 3);
  EXPECT_TRUE(shed.lists.at(0) == shed.lists.at(1) && *shed.lists[0] == std::vector<int>(2, 5));
  EXPECT_EQ(shed.notes.at(0)->at("$shared"), "@1");
}

/// Later builds of a Rope.
struct RightOnly {
  TAIN_CLASS(RightOnly, named("Rope"), retired("left"), retired("by_name"))
  TAIN_MEMBER(right, saved) KnotPtr right;
};
struct Migrated {
  TAIN_CLASS(Migrated, named("Rope"), versioned(1), retired("by_name"))
  TAIN_MEMBER(right, saved) KnotPtr right;
  TAIN_MEMBER(all, saved) std::vector<KnotPtr> all;
  TAIN_MEMBER(from_0, migrates_from(0)) static void from_0(tain::Tree& tree) {
    tain::Tree all = tain::Tree::list();
    all.push_back(*tree.find("left"));
    tree.erase("left");
    tree.set("all", all);
  }
};
struct Owned {
  TAIN_CLASS(Owned, named("Rope"), retired("by_name"))
  TAIN_MEMBER(left, saved) std::weak_ptr<Knot> left;
  TAIN_MEMBER(right, saved) std::unique_ptr<Knot> right;
};

const std::shared_ptr<int> everyones = std::make_shared<int>(9);

struct Usual {
  TAIN_CLASS(Usual, named("Rope"), retired("left"), retired("right"), retired("by_name"))
  TAIN_MEMBER(first, saved) std::shared_ptr<int> first = std::make_shared<int>(1);
  TAIN_MEMBER(second, saved) std::shared_ptr<int> second = first;
  TAIN_MEMBER(common, saved) std::shared_ptr<int> common = everyones;
};

Rope twins() {
  Rope rope;
  rope.left = rope.right = knot(4);
  return rope;
}

class Sharing : public formats::EveryFormat {
  Untie untie_;
};
RUN_ON_EVERY_FORMAT(Sharing);

TEST_P(Sharing, RandomGraphsComeBackAndRunEachHookOnce) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    const Untie untie;
    Rope rope = random_rope(seed);
    const tain::SaveOptions options{.omit_defaults = seed % 2 == 0};
    const std::string bytes = save(rope, options);
    Rope back = random_rope(seed + 1);
    ASSERT_EQ(notes(load(back, bytes)), Lines{}) << seed;
    ASSERT_EQ(shape_of(back), shape_of(rope)) << seed;
    for (const Knot* const one : std::vector(Survey().add(rope).knots())) ASSERT_EQ(one->saves, 1) << seed;
    for (const Knot* const one : std::vector(Survey().add(back).knots())) ASSERT_EQ(one->loads, 1) << seed;
    ASSERT_EQ(save(back, options), bytes) << seed;
  }
}

TEST_P(Sharing, ServesEveryKindOfPointee) {
  tain::Registry registry;
  ASSERT_EQ(problem(registry.add<Axe>()), "");
  Shed back;
  ASSERT_EQ(notes(carry(full_shed(), back, &registry)), Lines{});
  expect_full(back);
}

TEST_P(Sharing, TakesLinearTime) {
  Rope back;
  ASSERT_EQ(notes(carry(ladder(60), back)), Lines{});
  EXPECT_EQ(shape_of(back), shape_of(ladder(60)));
}

TEST_P(Sharing, ALongRingThatAListOwnsIsFlat) {
  Rope rope;
  rope.left = knot(-1);
  std::vector<KnotPtr>& ring = rope.left->ends;
  for (int i = 0; i < 2000; ++i) ring.push_back(knot(i));
  for (std::size_t i = 0; i < ring.size(); ++i) ring[i]->ends = {ring[(i + 1) % ring.size()]};
  Rope back;
  ASSERT_EQ(notes(carry(rope, back)), Lines{});
  EXPECT_EQ(shape_of(back), shape_of(rope));
  EXPECT_TRUE(tain::equal(rope, back));
  EXPECT_EQ(shape_of(*tain::clone(rope).value().get_if<Rope>()), shape_of(rope));
}

TEST_P(Sharing, ACycleThroughTheRootIsSavedByItsPointer) {
  KnotPtr root = knot(1);
  root->ends = {knot(2)};
  root->ends[0]->back = root;
  EXPECT_TRUE(
      fails(GetParam().save(*root, {}), ErrorCode::unsupported, {"ends[0].back", "save the shared_ptr"}));
  KnotPtr back;
  ASSERT_EQ(notes(carry(root, back)), Lines{});
  EXPECT_EQ(back->ends.at(0)->back.lock(), back);
  EXPECT_EQ(back.use_count(), 1);
}

TEST_P(Sharing, AWeakPointerNeedsASavedOwnerUnlessItHasExpired) {
  Rope rope = twins();
  KnotPtr outside = knot(1);
  rope.left->back = outside;
  EXPECT_TRUE(fails(GetParam().save(rope, {}), ErrorCode::unsupported, {"Rope.left.back", "no shared_ptr"}));
  outside.reset();
  Rope back;
  ASSERT_EQ(notes(carry(rope, back)), Lines{});
  EXPECT_TRUE(back.left->back.expired());
}

TEST_P(Sharing, APointerToAPartOfASavedObjectIsRefused) {
  Shed shed;
  shed.tool = tain::make_shared<Tool>();
  shed.counts = {{shed.tool, &shed.tool->wear}};
  EXPECT_TRUE(fails(GetParam().save(shed, {}), ErrorCode::unsupported, {"counts[0]", "a part or a base"}));
  EXPECT_TRUE(fails(tain::clone(shed), ErrorCode::unsupported, {"a part or a base"}));
}

TEST_P(Sharing, AnObjectOutlivesTheFieldThatItWasWrittenIn) {
  RightOnly dropped;
  EXPECT_EQ(notes(carry(twins(), dropped)), (Lines{"dropped left", "dropped by_name", "converted right"}));
  ASSERT_NE(dropped.right, nullptr);
  EXPECT_EQ(dropped.right->value, 4);
  EXPECT_EQ(dropped.right->loads, 1);

  Migrated migrated;
  ASSERT_EQ(problem(carry(twins(), migrated)), "");
  EXPECT_EQ(migrated.all, std::vector{migrated.right});
  EXPECT_EQ(migrated.right->value, 4);
}

TEST_P(Sharing, AMemberThatNoLongerSharesSaysSo) {
  Owned owned;
  EXPECT_THAT(notes(carry(twins(), owned)),
              testing::UnorderedElementsAre("converted right", "dropped by_name", "dropped left"));
  EXPECT_EQ(owned.right->value, 4);
  EXPECT_TRUE(owned.left.expired());
}

TEST_P(Sharing, DefaultsShareAsTheirConstructorMadeThem) {
  Usual usual{nullptr, nullptr, nullptr};
  ASSERT_EQ(problem(carry(Rope{}, usual)), "");
  EXPECT_TRUE(usual.first == usual.second && usual.first.use_count() == 2);
  EXPECT_EQ(usual.common, everyones);

  usual.second = std::make_shared<int>(1);
  Usual back;
  ASSERT_EQ(problem(load(back, save(usual, {.omit_defaults = true}))), "");
  EXPECT_NE(back.first, back.second);
}

struct Watched {
  TAIN_CLASS(Watched, named("Rope"), retired("right"), retired("by_name"))
  TAIN_MEMBER(left, saved) KnotPtr left = knot(1);
  TAIN_MEMBER(seen, saved) std::weak_ptr<Knot> seen = left;
  TAIN_MEMBER(unset, saved) std::weak_ptr<Knot> unset;
};

TEST_P(Sharing, ADefaultWeakPointerThatLosesItsOwnerIsReported) {
  Watched watched;
  EXPECT_EQ(notes(carry(twins(), watched)), (Lines{"dropped right", "dropped by_name", "missing seen"}));
  EXPECT_TRUE(watched.seen.expired());
  std::vector<Watched> all;
  EXPECT_THAT(notes(carry(std::vector{twins()}, all)), testing::Contains("missing [0].seen"));

  // The second time, both are as their constructor made them.
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(notes(carry(Usual(), watched)), testing::Each(testing::StartsWith("dropped")));
    EXPECT_EQ(watched.seen.lock(), watched.left);
  }
}

TEST_P(Sharing, ALoadThatRunsOutOfMemoryChangesAndLeaksNothing) {
  Rope rope = ladder(4);
  rope.left->ends[0]->ends.push_back(rope.right = rope.left);
  const std::string bytes = save(rope);
  Rope live = twins();
  const std::size_t before = alive.size();
  std::size_t limit = 200;
  for (; !load(live, bytes, {.max_memory = limit}); limit += 150) {
    ASSERT_EQ(alive.size(), before) << limit;
    ASSERT_EQ(shape_of(live), " #0 #0; 4: back null") << limit;
  }
  EXPECT_GT(limit, 200U);
}

TEST(SharingSpelling, OnlyASharedObjectHasAnId) {
  Rope rope = twins();
  rope.by_name["own"] = knot(5);
  EXPECT_EQ(tain::json::save(rope, {.omit_defaults = true, .pretty = false}).value(),
            R"({"left":{"$id":"@1","value":4},"right":{"$shared":"@1"},"by_name":{"own":{"value":5}}})");
  EXPECT_THAT(tain::text::save(rope).value(),
              testing::AllOf(HasSubstr("left.$id=@1\n"), HasSubstr("right.$shared=@1\n")));
  EXPECT_EQ(tain::json::save(full_shed().counts, {.pretty = false}).value(),
            R"([{"$id":"@1","$value":3},{"$shared":"@1"},3])");
}

TEST(SharingSpelling, AFileMayBeReordered) {
  for (const char* const json : {R"({"left":{"$shared":"@x"},"right":{"$id":"@x","value":4}})",
                                 R"({"right":{"$shared":"@x"},"left":{"value":4,"$id":"@x"}})"}) {
    Rope rope;
    ASSERT_EQ(notes(tain::json::load(rope, json)), Lines{}) << json;
    EXPECT_EQ(shape_of(rope), shape_of(twins())) << json;
  }
  Rope rope;
  ASSERT_EQ(notes(tain::text::load(rope, "left.$shared=@1\nright.value=4\nright.$id=@1\n")), Lines{});
  EXPECT_EQ(shape_of(rope), shape_of(twins()));
}

TEST(SharingSpelling, ABadIdFailsWithItsPathAndLeavesNoCycle) {
  struct Case {
    const char* rest;
    ErrorCode code;
    const char* words;
  };
  for (const Case& bad : {Case{R"({"$shared":"@2"})", ErrorCode::not_found, "no shared object has the id"},
                          Case{R"({"$id":"@1"})", ErrorCode::ambiguous, "two shared objects"},
                          Case{R"({"$shared":"1"})", ErrorCode::bad_syntax, "starts with @"},
                          Case{R"({"value":[]})", ErrorCode::wrong_type, "value"}}) {
    Rope rope;
    const std::string json =
        R"({"left":{"$id":"@1","ends":[{"$shared":"@1"}]},"right":)" + std::string(bad.rest) + "}";
    EXPECT_TRUE(fails(tain::json::load(rope, json), bad.code, {"Rope.right", bad.words})) << json;
    EXPECT_TRUE(rope.left == nullptr && alive.empty()) << json;
  }
  Shed shed;
  EXPECT_TRUE(
      fails(tain::json::load(shed, R"({"counts":[{"$id":"@1","$value":1}],"lists":[{"$shared":"@1"}]})"),
            ErrorCode::wrong_type, {"lists[0]", "cannot hold"}));
}

/// A list of knots, each of which owns the next.
std::string chain(int length) {
  std::string text = "[";
  for (int i = 0; i < length; ++i) {
    const std::string next = i + 1 < length ? R"({"$shared": "@)" + std::to_string(199999 - i) + "\"}" : "";
    text += (i == 0 ? "" : ",") + (R"({"$id": "@)" + std::to_string(200000 - i)) + R"(", "ends": [)" + next +
            "]}";
  }
  return text + "]";
}

TEST(SharingSpelling, ALongChainCostsLinearMemoryAndIsFreedWithoutRecursion) {
  EXPECT_TRUE(capped::within(400, 30, [] {
    const std::size_t before = alive.size();
    const std::string all = chain(20000);
    std::vector<std::weak_ptr<Knot>> unowned;
    EXPECT_EQ(problem(tain::json::load(unowned, all)), "");
    EXPECT_EQ(alive.size(), before);

    RightOnly late;
    const auto report = tain::json::load(late, R"({"right": {"$shared": "@200000"}, "left": )" + all + "}");
    int length = 0;
    for (KnotPtr each = std::move(late.right); each; ++length)
      each = each->ends.empty() ? nullptr : each->ends[0];
    EXPECT_EQ(length, 20000) << problem(report);
  }));
}

TEST(SharingInWalks, AClonesPointersShareAsTheOriginalsDo) {
  const Untie untie;
  for (unsigned seed = 0; seed < 120; ++seed) {
    const Rope rope = random_rope(seed);
    const std::size_t before = alive.size();
    {
      const tain::Value copy = tain::clone(rope).value();
      ASSERT_EQ(shape_of(*copy.get_if<Rope>()), shape_of(rope)) << seed;
      ASSERT_EQ(alive.size(), before + Survey().add(rope).knots().size()) << seed;
      ASSERT_TRUE(tain::equal(copy, rope)) << seed;
    }
    ASSERT_EQ(alive.size(), before) << seed;
    const Rope other = random_rope(seed + 20);
    ASSERT_EQ(tain::equal(rope, other), shape_of(rope) == shape_of(other)) << seed;
  }
  expect_full(*tain::clone(full_shed()).value().get_if<Shed>());
  EXPECT_FALSE(tain::equal(twins(), Rope{knot(4), knot(4), {}}));
}

TEST(SharingInWalks, EachTakesLinearTime) {
  const Rope rope = ladder(60);
  EXPECT_TRUE(tain::equal(tain::clone(rope).value(), rope));
  EXPECT_THAT(tain::details(rope), HasSubstr("<as above>"));
  Rope typed;
  ASSERT_EQ(problem(tain::set_text(typed, "", tain::get_text(rope, "").value())), "");
  EXPECT_EQ(shape_of(typed), shape_of(rope));
}

TEST(SharingInWalks, AnEditKeepsTheObjectsThatItDoesNotName) {
  Rope rope = twins();
  const KnotPtr both = rope.left;
  ASSERT_EQ(problem(tain::set_text(rope, "", "{by_name={a=null}}")), "");
  ASSERT_EQ(problem(tain::set(rope, "left.value", 6)), "");
  EXPECT_TRUE(rope.left == both && rope.right == both && both->value == 6);
  Shed shed = full_shed();
  EXPECT_TRUE(fails(tain::set(shed, "axe.edge", 1), ErrorCode::not_editable, {"const"}));
}

TEST(SharingInWalks, ASetOfPointersIsSavedInTheOrderOfItsValues) {
  using Set = std::set<std::shared_ptr<int>>;
  const Set set{std::make_shared<int>(), std::make_shared<int>()};
  **set.begin() = 2;
  EXPECT_EQ(tain::json::save(set, {.pretty = false}).value(), "[0,2]");
}

TEST(SharingInSchemas, BothKnowSharedAndWeakPointers) {
  tain::Registry registry;
  ASSERT_EQ(problem(registry.add<Rope>()), "");
  const std::string lock = tain::schema::write(registry);
  EXPECT_THAT(lock, HasSubstr("weak_ptr<optional<Knot>>"));
  EXPECT_THAT(lock, HasSubstr("shared_ptr<optional<Knot>>"));
  tain::Tree schema;
  ASSERT_EQ(
      problem(tain::json::load(schema, tain::schema::json_schema(tain::type_of<Rope>(), registry).value())),
      "");
  const tain::Tree& fields = *schema.find("$defs")->find("Knot")->find("properties");
  EXPECT_NE(fields.find("$id"), nullptr);
  const std::string weak = tain::json::save(*fields.find("back")).value();
  EXPECT_TRUE(weak.contains("$shared") && !weak.contains("Knot")) << weak;
}

}  // namespace sharing_test
