// Raw pointers that are as_link, through saves, loads, clones and edits by path.

#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <string>
#include <variant>

#include "scene/link_fixtures.hpp"
#include "scene/world.hpp"

namespace stage::link_save_test {

/// Keeps its values in one sorted array, so that each insert moves them.
struct FlatMap {
  std::vector<std::pair<int, linked::Body>> entries;
};

/// Hides its link behind an adapter.
struct Leash {
  linked::Rope rope;
};

}  // namespace stage::link_save_test

template <>
struct tain::Adapter<stage::link_save_test::FlatMap> {
  using Map = stage::link_save_test::FlatMap;
  using Key = int;
  using Mapped = stage::linked::Body;
  static std::size_t size(const Map& map) { return map.entries.size(); }
  static void for_each(Map& map, auto visit) {
    for (auto& [key, value] : map.entries) visit(key, value);
  }
  static Mapped* find(Map& map, const int& key) {
    for (auto& entry : map.entries) {
      if (entry.first == key) return &entry.second;
    }
    return nullptr;
  }
  static Mapped* insert(Map& map, int&& key) {
    auto at = map.entries.begin();
    while (at != map.entries.end() && at->first > key) ++at;
    return &map.entries.emplace(at, key, Mapped())->second;
  }
};

template <>
struct tain::Adapter<stage::link_save_test::Leash> {
  using Form = stage::linked::Rope;
  static Form to_form(const stage::link_save_test::Leash& leash) { return leash.rope; }
  static stage::link_save_test::Leash from_form(Form rope) { return {rope}; }
};

namespace stage::link_save_test {

using namespace linked;
using outcome::text_of;

enum class Mood : std::uint8_t { calm };
TAIN_ENUM((Mood, retired("angry")), calm)

/// All that moves what a load has read.
struct Restless {
  TAIN_CLASS(Restless, versioned(1))
  TAIN_MEMBER(first, saved, as_link) Body* first = nullptr;
  TAIN_MEMBER(flat, saved) FlatMap flat;
  TAIN_MEMBER(mixed, saved) std::vector<std::variant<Mood, Body>> mixed;
  TAIN_MEMBER(leash, saved) Leash leash;
  TAIN_MEMBER(origin, saved) Spot origin;
  TAIN_MEMBER(pivot, saved, as_link) Spot* pivot = &origin;

  TAIN_MEMBER(from_0, migrates_from(0)) static void from_0(tain::Tree& old) {
    tain::Tree made = tain::Tree::object();
    made.set("first", *old.find("leader"));
    tain::Tree& list = made.set("mixed", tain::Tree::list());
    for (std::size_t i = old.find("all")->items().size(); i-- > 0;)
      list.push_back({}).set("stage::linked::Body", old.find("all")->items()[i]);
    old = made;
  }
};

const Format text{
    "Text",
    [](tain::View object, const tain::SaveOptions& options) { return tain::text::save(object, options); },
    &tain::text::load};

std::string golden_file(const std::string& name) {
  std::ifstream stream(TAIN_TEST_DIR "/scene/golden/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

TEST(LinkSave, EveryLinkComesBackToItsObjectInEveryFormat) {
  Yard yard;
  fill(yard);
  for (const Format* format : {&text, &json, &binary}) {
    for (const bool omit_defaults : {false, true}) {
      SCOPED_TRACE(format->name);
      const std::string file = text_of(format->save(yard, {.omit_defaults = omit_defaults}));
      Yard back;
      ASSERT_EQ(notes_of(format->load(back, file, {})), "") << file;
      expect_filled(back);
      EXPECT_TRUE(tain::equal(back, yard));
      EXPECT_EQ(text_of(format->save(back, {.omit_defaults = omit_defaults})), file);
      // A setter saw only the last address, and a hook saw every link.
      EXPECT_TRUE(back.hero.shown == std::vector<const Spot*>{&*back.home});
      EXPECT_EQ(back.crowd[0].parents_name + back.shared[0]->parents_name, "cyhero");
    }
  }
}

TEST(LinkSave, TheStoredFormsStayAsTheyAre) {
  Yard yard;
  fill(yard);
  for (const auto& [format, name] :
       {std::pair(&text, "links-1.txt"), {&json, "links-1.json"}, {&binary, "links-1.bin"}}) {
    EXPECT_EQ(text_of(format->save(yard, {.omit_defaults = true})), golden_file(name));
    Yard back;
    ASSERT_EQ(notes_of(format->load(back, golden_file(name), {})), "");
    expect_filled(back);
  }
}

TEST(LinkSave, AnObjectOutsideTheSaveIsAnErrorThatNamesTheMember) {
  Yard yard;
  fill(yard);
  auto gone = std::make_unique<Body>();
  for (Body* const outside : {&yard.spare, gone.get()}) {
    if (outside != &yard.spare) gone.reset();
    yard.crowd[1].children = {outside};
    for (const Format* format : {&text, &json, &binary}) {
      EXPECT_TRUE(
          fails(format->save(yard, {}), ErrorCode::not_found,
                "Yard.crowd[1].children[0]: this stage::linked::Body* leads to no object that is saved"));
    }
  }
}

TEST(LinkSave, AHandEditNeverLeadsALinkToAnotherObject) {
  const std::string file = R"({"chosen": {"$link": "@boss"}, "crowd": [{"name": "new"},
    {"name": "bob", "$target": "@boss", "owner": {"$link": "@7"}}], "hero": {"$target": "@7"}})";
  Yard yard;
  EXPECT_EQ(notes_of(tain::json::load(yard, file)),
            "renamed crowd[1].parent: read from its former name \"owner\"\n");
  EXPECT_TRUE(yard.chosen == &yard.crowd[1] && yard.chosen->parent == &yard.hero);

  Body* const chosen = yard.chosen;
  EXPECT_TRUE(fails(tain::json::load(yard, replaced(file, R"("name": "new")", R"("$target": "@boss")")),
                    ErrorCode::ambiguous, "Yard.chosen: two objects have the \"$target\" \"@boss\""));
  EXPECT_TRUE(fails(tain::json::load(yard, R"({"chosen": {"$link": "@1"}, "home": {"$target": "@1"}})"),
                    ErrorCode::wrong_type,
                    "Yard.chosen: a stage::linked::Body* cannot lead to a stage::linked::Spot"));
  EXPECT_TRUE(
      fails(tain::json::load(yard, R"({"chosen": 3})"), ErrorCode::wrong_type, "expected null or a link"));
  EXPECT_TRUE(yard.chosen == chosen && yard.crowd.size() == 2);

  EXPECT_EQ(notes_of(tain::json::load(yard, R"({"chosen": {"$link": "@1"}, "crowd": [{}]})")),
            "dangling chosen: no object that was loaded has the \"$target\" \"@1\", so the link is null\n");
  EXPECT_TRUE(yard.chosen == nullptr);
}

TEST(LinkSave, ALinkThatALoadLeavesAloneDoesNotDangle) {
  Yard yard;
  yard.crowd = {body("ann")};
  yard.chosen = yard.crowd.data();
  yard.ear = &yard.hero;
  EXPECT_TRUE(
      notes_of(tain::json::load(yard, R"({"crowd": [{}]})", {.keep_missing = true})).starts_with("dangling"));
  EXPECT_TRUE(yard.chosen == nullptr && yard.ear == &yard.hero);
}

TEST(LinkSave, LinksFollowWhatALoadMoves) {
  Restless back;
  const std::string notes = notes_of(tain::json::load(back, R"({"$version": 1, "first": {"$link": "@1"},
    "flat": {"1": {"$target": "@1", "parent": {"$link": "@2"}}, "2": {"name": "two"}, "3": {"$target": "@3"}},
    "mixed": [{"stage::link_save_test::Mood": "angry"}, {"stage::linked::Body": {"$target": "@2", "aim": {"$link": "@4"}}}],
    "leash": {"end": {"$link": "@3"}}, "origin": {"$target": "@4"}})"));
  ASSERT_TRUE(back.flat.entries.size() == 3 && back.mixed.size() == 1 && !notes.contains("dangling"))
      << notes;
  const auto expect_linked = [](Restless& value) {
    EXPECT_TRUE(value.first == &value.flat.entries[2].second);
    EXPECT_TRUE(value.flat.entries[2].second.parent == std::get_if<Body>(value.mixed.data()));
    EXPECT_TRUE(std::get<Body>(value.mixed[0]).aim() == &value.origin);
    EXPECT_TRUE(value.leash.rope.end == &value.flat.entries[0].second);
    EXPECT_TRUE(value.pivot == &value.origin);
  };
  expect_linked(back);
  Restless again;
  ASSERT_EQ(notes_of(binary.load(again, text_of(binary.save(back, {})), {})), "");
  expect_linked(again);
  expect_linked(*tain::clone(back)->get_if<Restless>());

  Restless migrated;
  ASSERT_TRUE(
      succeeds(tain::json::load(migrated, R"({"leader": {"$link": "@1"}, "all": [{"$target": "@1"}, {}]})")));
  EXPECT_TRUE(migrated.first == std::get_if<Body>(&migrated.mixed[1]));
}

TEST(LinkSave, AClonesLinksLeadIntoTheCloneAndOthersStay) {
  Yard yard;
  fill(yard);
  Body outside;
  yard.spare.parent = &outside;
  tain::Result<tain::Value> made = tain::clone(yard);
  ASSERT_TRUE(succeeds(made));
  Yard& copy = *made->get_if<Yard>();
  expect_filled(copy);
  expect_filled(yard);
  EXPECT_TRUE(copy.spare.parent == &outside);
  EXPECT_TRUE(copy.hero.shown == std::vector<const Spot*>{&*copy.home});
  EXPECT_TRUE(tain::equal(copy, yard));
  EXPECT_EQ(tain::hash(copy), tain::hash(yard));
  copy.chosen = copy.crowd.data();
  EXPECT_FALSE(tain::equal(copy, yard));
}

TEST(LinkSave, ATreeHoldsLinksAsAFileDoes) {
  Yard yard;
  fill(yard);
  Yard back;
  ASSERT_EQ(notes_of(tain::from_tree(back, *tain::to_tree(yard))), "");
  expect_filled(back);
}

TEST(LinkSave, ASceneLinksItsObjectsAndTheirParts) {
  for (const Format* format : {&json, &binary}) {
    World world(*format);
    ASSERT_TRUE(succeeds(world.registry.add<Rig>()));
    const Root<Rig> rig(make_rig(world.heap));
    expect_rigged(world.load<Rig>(world.save(rig)));
    EXPECT_EQ(world.report, "");
    expect_rigged(*tain::clone_graph(world.heap, Ref<Rig>(rig)));

    rig->leader = &*world.heap.create<Rig>();
    EXPECT_TRUE(fails(format->save(rig, {}), ErrorCode::not_found,
                      "Rig.leader: this stage::linked::Rig* leads to no"));
  }
}

TEST(LinkEdit, ALinkIsReadAndWrittenAsAPointerOrAsAPath) {
  Yard yard;
  fill(yard);
  EXPECT_TRUE(tain::get<Body*>(yard, "crowd[0].parent").value_or(nullptr) == &yard.crowd[2]);
  EXPECT_EQ(text_of(tain::get_text(yard, "crowd[1].aim")), "marks[well]");
  EXPECT_EQ(text_of(tain::get_text(yard, "self")), ".");
  EXPECT_TRUE(tain::details(yard).contains("chosen = \"crowd[1]\"")) << tain::details(yard);

  ASSERT_TRUE(succeeds(tain::set(yard, "ear", &yard.hero)));
  EXPECT_TRUE(yard.ear == &yard.hero);
  ASSERT_TRUE(succeeds(tain::set_text(yard, "hero.parent", "owned[0]")));
  EXPECT_TRUE(yard.hero.parent == yard.owned[0].get());
  ASSERT_TRUE(succeeds(tain::set_text(yard, "hero.aim", "crowd[0].spot")));
  EXPECT_TRUE(yard.hero.aim() == &yard.crowd[0].spot);
  ASSERT_TRUE(succeeds(tain::set(yard, "hero.children", std::vector<Body*>{&yard.hero})));
  ASSERT_TRUE(succeeds(tain::set_text(yard, "chosen", "null")));
  EXPECT_TRUE(yard.chosen == nullptr && yard.hero.children[0] == &yard.hero);

  EXPECT_TRUE(fails(tain::set_text(yard, "chosen", "home"), ErrorCode::wrong_type, "Yard.chosen"));
  EXPECT_TRUE(fails(tain::set_text(yard, "chosen", "crowd[9]"), ErrorCode::not_found, "Yard.chosen"));
  EXPECT_TRUE(fails(tain::set(yard, "chosen", &std::as_const(yard.hero)), ErrorCode::wrong_type, "const"));
  EXPECT_TRUE(fails(tain::get_text(yard, "ear.volume"), ErrorCode::unsupported, "through a link"));
}

TEST(LinkEdit, SettingAContainerLeavesNoLinkDangling) {
  Yard yard;
  fill(yard);
  for (const char* const path : {"crowd", "owned", "hero", "marks", "awake", "route"})
    ASSERT_TRUE(succeeds(tain::set_text(yard, path, text_of(tain::get_text(yard, path))))) << path;
  expect_filled(yard);

  ASSERT_TRUE(succeeds(
      tain::set_text(yard, "crowd", R"([{"$target"="@1"}, {parent={"$link"="@1"}, children=[hero]}])")));
  EXPECT_TRUE(yard.crowd[1].parent == yard.crowd.data() && yard.crowd[1].children[0] == &yard.hero);
  EXPECT_TRUE(yard.chosen == nullptr && yard.route[0].first == nullptr);
  EXPECT_TRUE(yard.awake.size() == 2 && yard.scores.size() == 1);
  ASSERT_TRUE(succeeds(tain::set_text(yard, "shared", "[]")));
  EXPECT_TRUE(yard.scores.empty());
}

}  // namespace stage::link_save_test
