// `tagged_by` in the three formats, the lock and the JSON Schema.
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include <tain/schema.hpp>

#include "schema/foreign_types.hpp"
#include "schema/formats.hpp"
#include "schema/scratch_folder.hpp"

namespace schema_tagged_test {

using namespace foreign_types;
using formats::fails;
using formats::Lines;
using formats::notes;
using formats::problem;
using tain::ErrorCode;

formats::Loaded load(tain::View object, std::string_view json) {
  return tain::json::load(object, json, {.registry = &foreign_registry()});
}

std::string brief(tain::View object) {
  const tain::Result<std::string> json = tain::json::save(object, {.omit_defaults = true, .pretty = false});
  return json ? *json : json.error().message();
}

constexpr std::string_view full = R"({"shape":{"type":"Ball","$version":1,"radius":3,"spin":[1,2]},)"
                                  R"("props":{"left":[{"type":"Box","label":{"string":"type"}},null]},)"
                                  R"("lights":[{"kind":"Spot","angle":30},{"kind":"Light"},null],)"
                                  R"("key":{"$id":"@1","kind":"Spot","power":7},"watched":{"$shared":"@1"}})";

TEST(Tagged, TheTagLeadsItsObjectThroughContainersButNotIntoRecords) {
  Stage stage;
  ASSERT_EQ(notes(load(stage, full)), Lines{});
  EXPECT_EQ(std::get<Ball>(stage.shape).radius, 3);
  EXPECT_EQ(std::get<Ball>(stage.shape).rest.items().size(), 1U);
  EXPECT_EQ(tain::cast<Spot>(stage.lights[0].get())->angle, 30);
  EXPECT_EQ(stage.key, stage.watched);
  EXPECT_EQ(brief(stage), full);
  for (const formats::Format& format : formats::all) {
    Stage again;
    EXPECT_EQ(notes(format.load(again, format.save(stage, {}).value(), {.registry = &foreign_registry()})),
              Lines{})
        << format.name;
    EXPECT_EQ(brief(again), full) << format.name;
  }
}

TEST(Tagged, TheGoldenFilesAreWhatIsWrittenAndStillLoad) {
  Stage stage;
  ASSERT_TRUE(load(stage, full));
  for (const formats::Format& format : formats::all) {
    const std::string path = std::string(TAIN_TEST_DIR "/schema/golden/foreign.") + format.name;
    const std::string golden = scratch::contents(path);
    EXPECT_EQ(format.save(stage, {}), golden) << format.name;
    Stage again;
    EXPECT_EQ(notes(format.load(again, golden, {.registry = &foreign_registry()})), Lines{}) << format.name;
    EXPECT_TRUE(tain::equal(again, stage)) << format.name;
  }
}

TEST(Tagged, TheTagMayBeAnywhereAndAnObjectMayBeSharedBeforeItsPlace) {
  Stage stage;
  ASSERT_EQ(notes(load(stage, R"({"watched": {"$shared": "@1"}, "shape": {"size": 4, "Type": "box"},
                                  "lights": [{"angle": 10, "kind": "Spot", "power": 2}],
                                  "key": {"angle": 20, "$id": "@1", "kind": "Spot"}})")),
            Lines{});
  EXPECT_EQ(brief(stage),
            R"({"shape":{"type":"Box","size":4},"lights":[{"kind":"Spot","power":2,"angle":10}],)"
            R"("key":{"$id":"@1","kind":"Spot","angle":20},"watched":{"$shared":"@1"}})");
}

TEST(Tagged, FormerAndRetiredNamesAndMigrationsApply) {
  Stage stage;
  EXPECT_EQ(
      notes(load(stage, R"({"shape": {"diameter": 8, "type": "Ball"}, "props": {"a": [{"type": "Cube"}]},
                                  "lights": [{"kind": "Cone"}, {"kind": "Torch"}]})")),
      (Lines{"converted shape[Ball]", "renamed props[a][0]", "renamed lights[0]", "dropped lights[1]"}));
  EXPECT_EQ(std::get<Ball>(stage.shape).radius, 4);
  EXPECT_TRUE(tain::is_a<Spot>(*stage.lights[0]));
}

TEST(Tagged, AMissingUnknownOrRepeatedTagIsAnErrorWithItsPlace) {
  Stage stage;
  for (const char* const shape :
       {"{}", R"({"size": 2})", R"({"label": {"i32": 1}})", R"({"kind": "Box"})", R"({"type": null})"}) {
    EXPECT_TRUE(fails(load(stage, std::string(R"({"shape": )") + shape + "}"), ErrorCode::not_found,
                      {R"(Stage.shape: it needs the key "type")", "line 1, column 11"}))
        << shape;
  }
  EXPECT_TRUE(fails(load(stage, R"({"shape": {"type": "Cone"}})"), ErrorCode::not_found,
                    {"Stage.shape", R"(no alternative "Cone")", "column 20"}));
  EXPECT_TRUE(fails(load(stage, R"({"shape": {"type": "Box", "type": "Ball"}})"), ErrorCode::ambiguous,
                    {"Stage.shape.type"}));
  EXPECT_TRUE(fails(load(stage, R"({"lights": [{"power": 2}]})"), ErrorCode::not_found,
                    {R"(Stage.lights[0]: it needs the key "kind")"}));
  EXPECT_TRUE(fails(load(stage, R"({"key": {"kind": "Spat"}})"), ErrorCode::not_found,
                    {"Stage.key", R"(did you mean "Spot"?)"}));
  EXPECT_TRUE(fails(load(stage, R"({"key": {"kind": "ChestActor"}})"), ErrorCode::wrong_type,
                    {"does not derive from Light"}));
  EXPECT_EQ(brief(stage), "{}");
}

struct Lamp : Light {
  TAIN_CLASS(Lamp, named("Lamp"), tain::bases<Light>)
  TAIN_MEMBER(next, saved, tagged_by("is")) std::shared_ptr<Light> next;
};

struct Rig {
  TAIN_CLASS(Rig, named("Rig"))
  TAIN_MEMBER(aimed_at, saved, tagged_by("type")) std::weak_ptr<Light> aimed_at;
  TAIN_MEMBER(first, saved, tagged_by("kind")) std::shared_ptr<Light> first;
  TAIN_MEMBER(spare, saved, tagged_by("kind")) std::optional<std::unique_ptr<Light>> spare;
  using Maybe = std::variant<std::monostate, Box, Box>;
  TAIN_MEMBER(masks, saved, tagged_by("type")) std::vector<std::shared_ptr<Maybe>> masks;
};

TEST(Tagged, ItHoldsForWeakWrappedAndSharedValues) {
  tain::Registry registry;
  ASSERT_TRUE((registry.add<Rig, Lamp, Spot>()));
  Rig rig;
  rig.spare = tain::make_unique<Spot>();
  rig.masks = {std::make_shared<Rig::Maybe>(), std::make_shared<Rig::Maybe>(std::in_place_index<2>)};
  rig.masks.push_back(rig.masks[1]);
  EXPECT_EQ(brief(rig), R"({"spare":[{"kind":"Spot"}],"masks":[{"type":"monostate"},)"
                        R"({"$id":"@1","$value":{"type":"Box:2"}},{"$shared":"@1"}]})");
  for (int i = 0; i < 3; ++i) {
    const std::shared_ptr<Lamp> lamp = tain::make_shared<Lamp>();
    lamp->next = std::exchange(rig.first, lamp);
    if (i == 1) rig.aimed_at = lamp;
  }
  for (const formats::Format& format : formats::all) {
    Rig again;
    const tain::Result<std::string> bytes = format.save(rig, {});
    ASSERT_EQ(problem(bytes), "") << format.name;
    EXPECT_EQ(notes(format.load(again, *bytes, {.registry = &registry})), Lines{}) << format.name;
    EXPECT_TRUE(tain::equal(again, rig)) << format.name;
  }
}

struct Yard {
  TAIN_CLASS(Yard, named("Yard"))
  TAIN_MEMBER(kicked, saved, as_link) Ball* kicked = nullptr;
  TAIN_MEMBER(shapes, saved, tagged_by("type"), retired("Cone")) std::vector<Shape> shapes;
  TAIN_MEMBER(held, saved, as_link) Item* held = nullptr;
  TAIN_MEMBER(item, saved) Item item;
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};

TEST(Tagged, AlternativesMayBeRetiredOrLinkedTo) {
  Yard yard;
  EXPECT_EQ(
      notes(load(yard, R"({"shapes": [{"height": 2, "type": "Cone"}, {"Cone": {}}, {"type": "Ball"}]})")),
      (Lines{"dropped shapes[0]", "dropped shapes[1]", "converted shapes[2][Ball]"}));
  ASSERT_EQ(yard.shapes.size(), 1U);
  yard.kicked = &std::get<Ball>(yard.shapes[0]);
  // The file lacked the item, which is still its default.
  yard.held = &yard.item;
  for (const formats::Format& format : formats::all) {
    Yard again;
    ASSERT_EQ(notes(format.load(again, format.save(yard, {}).value(), {})), Lines{}) << format.name;
    EXPECT_EQ(again.kicked, &std::get<Ball>(again.shapes[0])) << format.name;
    EXPECT_EQ(again.held, &again.item) << format.name;
    EXPECT_EQ(again.kicked->rest.items().size(), 0U) << format.name;
  }
  EXPECT_TRUE(tain::schema::json_schema(tain::type_of<Yard>()).value().contains(R"("const": "Cone")"));
}

struct Clashing {
  TAIN_CLASS(Clashing, named("Clashing"))
  TAIN_MEMBER(shape, saved, tagged_by("size")) Shape shape;
};

TEST(Tagged, NoPropertyOrExtraMayHaveTheNameOfTheTag) {
  Clashing clashing;
  const std::initializer_list<std::string_view> words = {
      R"(tagged_by "size", which is also a property of Box)"};
  EXPECT_TRUE(fails(tain::json::save(clashing), ErrorCode::clash, words));
  EXPECT_TRUE(fails(load(clashing, R"({"shape": {"size": "Box"}})"), ErrorCode::clash, words));
  EXPECT_TRUE(fails(tain::schema::json_schema(tain::type_of<Clashing>()), ErrorCode::clash, words));
  Stage stage;
  stage.shape.emplace<Ball>().rest.set("type", "mine");
  EXPECT_TRUE(fails(tain::json::save(stage), ErrorCode::clash, {"Stage.shape[Ball].rest", "tag"}));
}

TEST(Tagged, WhatWasSavedWithoutItStillLoads) {
  UntaggedStage old;
  old.shape = Box{6, "lid"};
  old.lights.push_back(tain::make_unique<Spot>());
  for (const formats::Format& format : formats::all) {
    Stage stage;
    EXPECT_EQ(notes(format.load(stage, format.save(old, {}).value(), {.registry = &foreign_registry()})),
              Lines{})
        << format.name;
    EXPECT_EQ(brief(stage),
              R"({"shape":{"type":"Box","size":6,"label":{"string":"lid"}},"lights":[{"kind":"Spot"}]})");
  }
}

TEST(Tagged, TheLockAllowsAddingATagButNotLosingOne) {
  tain::Registry before;
  ASSERT_TRUE((before.add<UntaggedStage, Spot>()));
  const std::string lock = tain::schema::write(foreign_registry());
  EXPECT_TRUE(lock.contains("tagged Stage.lights kind\n")) << lock;
  EXPECT_EQ(problem(tain::schema::check(foreign_registry(), lock)), "");
  EXPECT_EQ(problem(tain::schema::check(foreign_registry(), tain::schema::write(before))), "");
  EXPECT_TRUE(fails(tain::schema::check(before, lock), ErrorCode::clash,
                    {R"(Stage.shape has lost tagged_by("type"))"}));
}

TEST(Tagged, TheJsonSchemaRequiresTheTag) {
  tain::Tree schema;
  ASSERT_TRUE(load(schema, tain::schema::json_schema(tain::type_of<Stage>(), foreign_registry()).value()));
  const auto part = [&](std::initializer_list<std::string_view> path) {
    const tain::Tree* at = schema.find("$defs");
    for (const std::string_view key : path) at = at != nullptr ? at->find(key) : nullptr;
    return at != nullptr ? brief(*at) : "missing";
  };
  EXPECT_EQ(part({"Stage", "properties", "shape", "anyOf"}),
            R"([{"$ref":"#/$defs/Box:tagged_by:type","properties":{"type":{"enum":["Box","Cube"]}}},)"
            R"({"$ref":"#/$defs/Ball:tagged_by:type","properties":{"type":{"enum":["Ball"]}}}])");
  EXPECT_EQ(part({"Stage", "properties", "shape", "default"}),
            R"({"type":"Box","size":1,"label":{"i32":0}})");
  EXPECT_EQ(part({"Spot:tagged_by:kind", "required"}), R"(["kind"])");
  EXPECT_EQ(part({"Spot", "required"}), "missing");
  EXPECT_EQ(part({"Box:tagged_by:type", "properties", "label", "maxProperties"}), "1");
  EXPECT_EQ(part({"Ball:tagged_by:type", "additionalProperties"}), "true");
  EXPECT_EQ(part({"Ball:tagged_by:type", "properties", "rest"}), "missing");
}

struct Show {
  TAIN_CLASS(Show, named("Show"))
  TAIN_MEMBER(stages, saved) std::vector<Stage> stages;
  TAIN_MEMBER(shape, saved, tagged_by("type")) Shape shape;
};

struct LaterShow {
  TAIN_CLASS(LaterShow, named("Show"), versioned(1))
  TAIN_MEMBER(stages, saved) std::vector<Stage> stages;
  TAIN_MEMBER(prop, saved, tagged_by("type"), renamed_from("shape")) Shape prop;
  TAIN_MEMBER(seen, saved) std::string seen;
  TAIN_MEMBER(look, migrates_from(0)) static void look(tain::Tree& tree) {
    const tain::Tree& stage = tree.find("stages")->items()[0];
    std::string found(tree.find("shape")->items()[0].key());
    found.append(" ").append(stage.find("props")->items()[0].items()[0].items()[0].key());
    for (const tain::Tree* light : {stage.find("lights")->items().data(), stage.find("key")})
      found += light->find("$type") != nullptr && light->find("kind") == nullptr ? " $type" : " kind";
    tree.set("seen", found);
  }
};

TEST(Tagged, AMigrationOfTheHolderSeesNoTagsInAnyFormat) {
  Show show;
  ASSERT_TRUE(load(show.stages.emplace_back(), full));
  for (const formats::Format& format : formats::all) {
    LaterShow later;
    ASSERT_EQ(problem(format.load(later, format.save(show, {}).value(), {.registry = &foreign_registry()})),
              "");
    EXPECT_EQ(later.seen, "Box Box $type $type") << format.name;
    EXPECT_EQ(brief(later.stages[0]), full) << format.name;
  }
}

struct Bare {
  TAIN_CLASS(Bare, named("Stage"))
  TAIN_MEMBER(key, saved, tagged_by("kind")) std::shared_ptr<Light> key;
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};

struct Watched : Bare {
  TAIN_CLASS(Watched, named("Watched"), tain::bases<Bare>)
  TAIN_MEMBER(watched, saved) std::shared_ptr<Light> watched;
};

TEST(Tagged, ExtrasGetACopyOfWhatTheyShareWithAProperty) {
  Stage stage;
  ASSERT_TRUE(load(stage, full));
  const tain::LoadOptions options{.registry = &foreign_registry()};
  for (const formats::Format& format : formats::all) {
    Bare bare;
    const formats::Loaded loaded = format.load(bare, format.save(stage, {}).value(), options);
    ASSERT_EQ(problem(loaded), "");
    EXPECT_TRUE(loaded->to_string().contains("has a copy of its own")) << format.name;
    Watched again;
    ASSERT_EQ(problem(format.load(again, format.save(bare, {}).value(), options)), "") << format.name;
    EXPECT_TRUE(again.watched && tain::is_a<Spot>(*again.watched) && again.watched->power == 7)
        << format.name;
  }
}

}  // namespace schema_tagged_test
