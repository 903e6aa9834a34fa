// Pointers to assets in JSON and binary, in patches and prefabs, and in schemas.
#include <gtest/gtest.h>

#include <array>
#include <set>

#include <tain/binary.hpp>
#include <tain/json.hpp>
#include <tain/scene.hpp>
#include <tain/schema.hpp>

#include "support/textures.hpp"

namespace scene_asset_pointer_test {

using namespace textures;
using outcome::fails;
using outcome::succeeds;
using outcome::text_of;
using tain::ErrorCode;
using tain::Ref;

inline Texture white{"white.png"};

struct OldDecal {
  TAIN_CLASS(OldDecal, named("Decal"))
  TAIN_MEMBER(file, saved) std::string file;
};

struct Decal {
  TAIN_CLASS(Decal, named("Decal"), versioned(1))
  TAIN_MEMBER(texture, saved) Texture* texture = nullptr;
  TAIN_MEMBER(backing, saved) Texture* backing = &white;
  TAIN_MEMBER(from_0, migrates_from(0)) static void from_0(tain::Tree& tree) {
    tree.set("texture", tree.find("file")->as<std::string>().value() + ".png");
    tree.erase("file");
  }
};

struct Slot {
  TAIN_CLASS(Slot)
  TAIN_MEMBER(texture, saved, editable, as_key) Texture* texture = nullptr;
  TAIN_MEMBER(count, saved, editable) int count = 0;
};

/// Its sheet's setter clears the page, which comes first.
class Atlas {
  TAIN_CLASS(Atlas)

 public:
  using Pair = std::array<Texture*, 2>;
  using Names = std::unordered_map<std::shared_ptr<Texture>, std::string>;

  TAIN_MEMBER(page, saved, editable) Texture* page = nullptr;
  TAIN_MEMBER(sides, saved, editable) Pair sides{};
  TAIN_MEMBER(used, saved, editable) std::set<const Texture*> used;
  TAIN_MEMBER(names, saved, editable) Names names;
  TAIN_MEMBER(slots, saved, editable) std::vector<Slot> slots;
  TAIN_MEMBER(sheet, getter("sheet"), saved, editable) [[nodiscard]] const std::shared_ptr<Texture>& sheet()
      const {
    return sheet_;
  }
  TAIN_MEMBER(set_sheet, setter("sheet")) void set_sheet(std::shared_ptr<Texture> sheet) {
    sheet_ = std::move(sheet);
    page = nullptr;
  }

 private:
  TAIN_MEMBER(sheet_, transient) std::shared_ptr<Texture> sheet_;
};

class SceneAssets : public testing::Test, public Assets {
 protected:
  void SetUp() override { ASSERT_TRUE(succeeds(registry.add<Wall>())); }

  /// Its save is given no context.
  tain::PrefabStore store() {
    return {
        [this](std::string_view /*name*/, Ref<tain::Object>& root, const tain::LoadOptions& options) {
          return tain::json::load(root, file, options);
        },
        [this](std::string_view /*name*/, Ref<tain::Object> root) { return tain::json::save(root, file); }};
  }

  void write_prefab(int gloss) {
    const Ref<Wall> pattern = authored ? authored : authored = heap.create<Wall>();
    fill(*pattern);
    pattern->gloss = gloss;
    ASSERT_TRUE(succeeds(tain::json::save(pattern, file, {.context = context})));
  }

  tain::Registry registry;
  tain::Heap heap;
  Ref<Wall> authored;
  std::string file;
};

TEST_F(SceneAssets, JsonAndBinaryFindThemInAnotherCache) {
  Material material;
  fill(material);
  for (const bool omit_defaults : {false, true}) {
    const tain::SaveOptions saving{.omit_defaults = omit_defaults, .context = context};
    Assets others;
    Material expected;
    others.fill(expected);
    Material from_json;
    Material from_binary;
    const std::string text = text_of(tain::json::save(material, saving));
    EXPECT_TRUE(text.contains(R"("albedo": "stone.png")")) << text;
    ASSERT_TRUE(succeeds(tain::json::load(from_json, text, {.context = others.context})));
    ASSERT_TRUE(succeeds(tain::binary::load(from_binary, tain::binary::save(material, saving).value(),
                                            {.context = others.context})));
    EXPECT_TRUE(tain::equal(from_json, expected));
    EXPECT_TRUE(tain::equal(from_binary, expected));
    EXPECT_EQ(others.all.loads, 2 * 13);
  }
}

TEST_F(SceneAssets, JsonAndBinaryNameTheMemberThatLacksItsContext) {
  Material material;
  fill(material);
  EXPECT_TRUE(lacks(tain::json::save(material, {.context = &all}), "Material.shader", "Shaders"));
  EXPECT_TRUE(lacks(tain::binary::save(material, {.context = &all}), "Material.shader", "Shaders"));
  Material loaded;
  EXPECT_TRUE(
      lacks(tain::json::load(loaded, *tain::json::save(material, {.context = context}), {.context = &all}),
            "Material.shader", "Shaders"));
  EXPECT_TRUE(lacks(tain::binary::load(loaded, *tain::binary::save(material, {.context = context})),
                    "Material.albedo"));
  EXPECT_TRUE(tain::equal(loaded, Material()));
  material.albedo = &noise;
  EXPECT_TRUE(
      fails(tain::binary::save(material, {.context = context}), ErrorCode::unsupported, "Material.albedo"));
}

TEST_F(SceneAssets, AMigrationGivesAFormAndAMissingPointerGetsItsDefault) {
  const OldDecal old{"stone"};
  Decal from_json{grass, grass};
  Decal from_binary{grass, grass};
  ASSERT_TRUE(succeeds(tain::json::load(from_json, *tain::json::save(old), {.context = context})));
  ASSERT_TRUE(succeeds(tain::binary::load(from_binary, *tain::binary::save(old), {.context = context})));
  for (const Decal& decal : {from_json, from_binary}) {
    EXPECT_EQ(decal.texture, stone);
    EXPECT_EQ(decal.backing, &white);
  }
}

TEST_F(SceneAssets, APatchGoesByNamesAndAsksOnlyForWhatChanged) {
  Material before;
  Material after;
  fill(before);
  fill(after);
  after.gloss = 2;
  after.layers[1].weight = 9;
  ASSERT_TRUE(succeeds(tain::apply(before, tain::diff(before, after).value())));
  EXPECT_TRUE(tain::equal(before, after));
  EXPECT_EQ(all.loads, 0);

  after.albedo = grass;
  after.frames.erase(after.frames.begin());
  after.uses.erase(stone);
  after.layers[1].texture = stone;
  EXPECT_TRUE(lacks(tain::diff(before, after), "Material.albedo"));
  const tain::Patch patch = tain::diff(before, after, context).value();
  Assets others;
  Material elsewhere;
  others.fill(elsewhere);
  EXPECT_TRUE(lacks(tain::apply(elsewhere, patch), "Material.albedo"));
  ASSERT_TRUE(succeeds(tain::apply(elsewhere, patch, nullptr, others.context)));
  EXPECT_EQ(elsewhere.albedo, others.grass);
  EXPECT_EQ(elsewhere.frames, (std::vector<Texture*>{nullptr, others.stone}));
  EXPECT_EQ(elsewhere.uses, (Material::Uses{{others.grass, 2}}));
  EXPECT_EQ(elsewhere.layers[1].texture, others.stone);
}

TEST_F(SceneAssets, APatchKeepsThoseThatNoNameLeadsTo) {
  Material before;
  before.albedo = &noise;
  before.shared = std::make_shared<Texture>();
  before.frames = {&target, &noise};
  before.uses = {{&target, 1}, {&other_target, 2}};
  before.fill = &target;
  Material after;
  after.albedo = &static_noise;
  after.frames = {&other_target, &static_noise, &target};
  after.layers = {{&noise, 1}};
  after.uses = {{&target, 2}, {&noise, 3}};
  after.detail = &other_target;
  after.set_mask(&other_target);
  const tain::Patch patch = tain::diff(before, after, context).value();
  tain::Value changed = tain::clone(before).value();
  ASSERT_TRUE(succeeds(tain::apply(changed, patch, nullptr, context)));
  EXPECT_TRUE(tain::equal(changed, after));
  ASSERT_TRUE(succeeds(tain::apply(changed, tain::invert(patch), nullptr, context)));
  EXPECT_TRUE(tain::equal(changed, before));
}

TEST_F(SceneAssets, TheyLieInAnyContainerAndSurviveASetter) {
  Atlas atlas;
  atlas.set_sheet(all.share("sheet.png"));
  atlas.page = stone;
  atlas.sides = {grass, nullptr};
  atlas.used = {stone, grass};
  atlas.names = {{all.share("a.png"), "first"}, {all.share("b.png"), "second"}};
  atlas.slots = {{stone, 1}, {grass, 2}};
  EXPECT_EQ(tain::get<int>(atlas, "slots[texture=grass.png].count", context).value(), 2);
  Atlas from_json;
  Atlas from_binary;
  ASSERT_TRUE(succeeds(
      tain::json::load(from_json, *tain::json::save(atlas, {.context = context}), {.context = context})));
  ASSERT_TRUE(succeeds(tain::binary::load(from_binary, *tain::binary::save(atlas, {.context = context}),
                                          {.context = context})));
  EXPECT_TRUE(tain::equal(from_json, atlas));
  EXPECT_TRUE(tain::equal(from_binary, atlas));

  from_json.page = &noise;
  from_json.sides = {&target, &other_target};
  from_json.used = {&noise, &static_noise, stone};
  from_json.names[std::make_shared<Texture>()] = "third";
  from_json.slots = {{&target, 5}, {grass, 3}, {&other_target, 6}};
  const tain::Patch patch = tain::diff(atlas, from_json, context).value();
  ASSERT_TRUE(succeeds(tain::apply(atlas, patch, nullptr, context)));
  EXPECT_TRUE(tain::equal(atlas, from_json));

  from_json.set_sheet(nullptr);
  from_json.page = &noise;
  const tain::Patch unset = tain::diff(atlas, from_json, context).value();
  ASSERT_TRUE(succeeds(tain::apply(atlas, unset, nullptr, context)));
  EXPECT_EQ(atlas.page, &noise);
  ASSERT_TRUE(succeeds(tain::apply(atlas, tain::invert(unset), nullptr, context)));
  ASSERT_TRUE(succeeds(tain::apply(atlas, tain::invert(patch), nullptr, context)));
  EXPECT_TRUE(tain::equal(atlas, from_binary));
}

TEST_F(SceneAssets, AGraphIsClonedWithoutAContext) {
  const Ref<Wall> material = heap.create<Wall>();
  fill(*material);
  material->uses[&noise] = 1;
  const tain::Result<Ref<Wall>> copy = tain::clone_graph(heap, material);
  ASSERT_TRUE(succeeds(copy));
  EXPECT_TRUE(tain::equal(**copy, *material));
}

TEST_F(SceneAssets, AnInstanceSharesItsPrefabsAndOverridesThem) {
  write_prefab(1);
  EXPECT_TRUE(lacks(tain::Prefabs(heap, registry, store()).load("wall"), "albedo"));
  tain::Prefabs prefabs(heap, registry, store(), nullptr, context);
  ASSERT_TRUE(succeeds(prefabs.load("wall")));
  all.loads = 0;
  const Ref<Wall> wall = prefabs.instantiate<Wall>("wall").value();
  EXPECT_TRUE(tain::equal(*wall, *authored));
  wall->albedo = grass;
  wall->shader = shaders[5];
  wall->frames.pop_back();
  EXPECT_EQ(tain::overrides(wall).value().size(), 3U);
  EXPECT_EQ(all.loads, 0);
  const std::string scene = text_of(tain::json::save(wall, {.context = context}));

  Ref<Wall> loaded;
  ASSERT_TRUE(
      succeeds(tain::json::load(loaded, scene, {.heap = &heap, .registry = &registry, .prefabs = &prefabs})))
      << scene;
  EXPECT_TRUE(tain::equal(*loaded, *wall));
  ASSERT_TRUE(succeeds(prefabs.revert(loaded, "shader")));
  EXPECT_EQ(loaded->shader, shaders[3]);
  ASSERT_TRUE(succeeds(prefabs.apply(wall, "shader")));
  EXPECT_EQ(loaded->shader, shaders[5]);
}

TEST_F(SceneAssets, AnUnnamedOverrideSurvivesAReloadAndIsNotSaved) {
  write_prefab(1);
  tain::Prefabs prefabs(heap, registry, store(), nullptr, context);
  const Ref<Wall> wall = prefabs.instantiate<Wall>("wall").value();
  wall->albedo = &noise;
  wall->layers[1].texture = &other_target;
  wall->frames.push_back(&target);
  wall->uses[&target] = 5;
  write_prefab(2);
  const tain::Result<tain::LoadReport> report = prefabs.reload();
  ASSERT_TRUE(succeeds(report));
  EXPECT_EQ(wall->gloss, 2);
  EXPECT_EQ(wall->albedo, &noise);
  EXPECT_EQ(wall->layers[1].texture, &other_target);
  EXPECT_EQ(wall->frames, (std::vector<Texture*>{grass, nullptr, stone, &target}));
  EXPECT_EQ(wall->uses, (Material::Uses{{stone, 1}, {grass, 2}, {&target, 5}}));
  EXPECT_TRUE(fails(tain::json::save(wall, {.context = context}), ErrorCode::unsupported, "albedo"));
  EXPECT_TRUE(fails(prefabs.apply(wall, "albedo"), ErrorCode::unsupported, "has no name"));
}

TEST_F(SceneAssets, NoSaveWritesANameThatALoadWouldRefuse) {
  const auto expect_refused = [&](tain::View value, std::string_view member) {
    EXPECT_TRUE(fails(tain::json::save(value, {.context = context}), ErrorCode::not_found, member));
    EXPECT_TRUE(fails(tain::binary::save(value, {.context = context}), ErrorCode::not_found,
                      "no texture render target"));
  };
  Material material;
  material.frames = {stone, &target};
  expect_refused(material, "Material.frames[1]");
  EXPECT_TRUE(fails(tain::text::save(material, {.context = context}), ErrorCode::not_found, "frames[1]"));
  material.frames = {};
  material.uses = {{&target, 1}};
  expect_refused(material, "Material.uses");

  write_prefab(1);
  tain::Prefabs prefabs(heap, registry, store(), nullptr, context);
  const Ref<Wall> wall = prefabs.instantiate<Wall>("wall").value();
  wall->albedo = &target;
  expect_refused(wall, "albedo");
  EXPECT_TRUE(fails(prefabs.apply(wall, "albedo"), ErrorCode::not_found, "albedo"));
}

TEST_F(SceneAssets, SchemasHaveTheForm) {
  const std::string lock = tain::schema::write(registry);
  EXPECT_TRUE(lock.contains("field textures::Material.albedo string")) << lock;
  EXPECT_TRUE(succeeds(tain::schema::check(registry, lock)));
  const std::string schema = text_of(tain::schema::json_schema(tain::type_of<Material>(), registry, context));
  tain::Tree tree;
  ASSERT_TRUE(succeeds(tain::json::load(tree, schema)));
  EXPECT_TRUE(text_of(tain::json::save(tree, {.pretty = false}))
                  .contains(R"("shared":{"type":"string","default":""})"))
      << schema;
  EXPECT_TRUE(lacks(tain::schema::json_schema(tain::type_of<Material>(), registry), "Material.shared"));
}

}  // namespace scene_asset_pointer_test
