// Assets, prefabs and scenes that a server and its clients each have for themselves.

#include <gtest/gtest.h>

#include <tain/json.hpp>
#include <tain/scene.hpp>

#include "net/link.hpp"

namespace scene_replication_test {

using namespace netgame;

struct Model : tain::Object {
  TAIN_CLASS(Model, tain::bases<tain::Object>)
  TAIN_MEMBER(faces, saved) int faces = 0;
};

struct Prop : tain::Object {
  TAIN_CLASS(Prop, tain::bases<tain::Object>)
  TAIN_MEMBER(story, saved, replicated) std::string story;
  TAIN_MEMBER(height, saved, replicated) int height = 0;
  TAIN_MEMBER(marks, saved, replicated) std::vector<int> marks;
  TAIN_MEMBER(model, saved, replicated) Ref<Model> model;
  TAIN_MEMBER(children, saved, replicated) std::vector<Ref<tain::Object>> children;
  TAIN_MEMBER(mass, saved) int mass = 0;
  TAIN_MEMBER(dress, multicast_rpc) void dress(Ref<Model> skin) { worn = skin; }
  TAIN_MEMBER(hail, owner_rpc) void hail() { ++hails; }
  Weak<Model> worn;
  int hails = 0;
};

/// The files and assets of one end.
struct Content {
  Content(tain::Heap& its_heap, const tain::Registry& types) : heap(its_heap), registry(types) {}

  Ref<Prop> load(const std::string& name) {
    Ref<Prop> root;
    EXPECT_TRUE(succeeds(
        tain::json::load(root, files.at(name),
                         {.heap = &heap, .registry = &registry, .prefabs = &prefabs, .assets = &assets})));
    return root;
  }

  tain::Heap& heap;
  const tain::Registry& registry;
  std::map<std::string, std::string, std::less<>> files;
  tain::Root<Model> oak{heap.create<Model>()};
  tain::AssetFinder assets = [this](std::string_view name) {
    return Ref<tain::Object>(name == "oak" ? oak.ref() : nullptr);
  };
  tain::PrefabStore store{
      .load = [this](std::string_view name, Ref<tain::Object>& root,
                     const tain::LoadOptions& options) -> tain::Result<tain::LoadReport> {
        const auto file = files.find(name);
        if (file == files.end())
          return std::unexpected(tain::Error(ErrorCode::not_found, "there is no such file"));
        return tain::json::load(root, file->second, options);
      },
      .save = {}};
  tain::Prefabs prefabs{heap, registry, store, &assets};
};

class SharedFiles : public testing::Test, public Match {
 public:
  SharedFiles() : Match(0, {}, registry_of<Prop, Model>()) {
    player.restart(registry, {.assets = &there.assets, .prefabs = &there.prefabs});
    tain::set_asset_name(here.oak, "oak");
    const Ref<Prop> tree = make(1);
    tree->model = here.oak;
    tree->children = {make(2), heap.create<Model>()};
    write("tree", tree);
    const Ref<Prop> level = make(3);
    level->children = {make(4), make(5), heap.create<Model>(), here.prefabs.instantiate("tree").value()};
    write("level", level);
    heap.collect();
  }

  Ref<Prop> make(int height) {
    const Ref<Prop> prop = heap.create<Prop>();
    prop->story.assign(500, 's');
    prop->height = prop->mass = height;
    prop->marks = {1, 2, 3};
    return prop;
  }

  void write(const std::string& name, Ref<Prop> root) {
    here.files[name] = there.files[name] = tain::json::save(root).value();
  }

  static Ref<Prop> child(Ref<Prop> parent, std::size_t index) {
    return tain::cast<Prop>(parent->children.at(index));
  }

  void expect_agreement() {
    ASSERT_TRUE(settle());
    EXPECT_EQ(errors, Lines{});
    EXPECT_EQ(player.client.digest(), server.digest());
  }

  Player& player = join();
  Content here{heap, registry};
  Content there{player.heap, registry};
};

TEST_F(SharedFiles, AReferenceToAnAssetLeadsToTheClientsOwnOrIsReported) {
  ASSERT_TRUE(settle());
  const Ref<Prop> prop = make(1);
  prop->model = here.oak;
  prop->children = {here.oak.ref()};
  ASSERT_TRUE(succeeds(server.add(prop)));
  ASSERT_TRUE(succeeds(server.call(prop, "dress", here.oak.ref())));
  expect_agreement();
  const Ref<Prop> copy = player.all<Prop>().at(0);
  EXPECT_TRUE(copy->model == there.oak.ref() && copy->children.at(0) == there.oak.ref() &&
              copy->worn == there.oak.ref());

  prop->model = heap.create<Model>();
  tain::set_asset_name(prop->model, "ash");
  ASSERT_TRUE(settle());
  EXPECT_EQ(std::exchange(errors, {}),
            Lines{R"(scene_replication_test::Prop.model: the asset "ash" is missing)"});
  EXPECT_FALSE(copy->model);
  const Player& plain = join();
  ASSERT_TRUE(settle());
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_TRUE(errors[0].contains("Settings::assets needs an AssetFinder")) << errors[0];
  EXPECT_TRUE(plain.client.is_connected() && player.client.is_connected());
}

TEST_F(SharedFiles, AnInstanceSpawnsAsItsPrefabAndItsOverrides) {
  weather = {20, 10, 2};
  ASSERT_TRUE(settle());
  weather = {};
  const std::size_t before = player.down.bytes;
  const Ref<Prop> tree = here.prefabs.instantiate<Prop>("tree").value();
  tree->marks = {2, 3, 4};
  child(tree, 0)->height = 20;
  ASSERT_TRUE(server.add(tree) && server.add(child(tree, 0)));
  expect_agreement();
  EXPECT_LT(player.down.bytes - before, 100U);
  player.heap.collect();
  const Ref<Prop> copy = player.all<Prop>().at(0);
  EXPECT_EQ(tain::prefab_name(copy), "tree");
  EXPECT_TRUE(copy->mass == 1 && copy->marks == tree->marks && copy->model == there.oak.ref());
  EXPECT_TRUE(child(copy, 0) == player.all<Prop>().at(1) && child(copy, 0)->mass == 2 &&
              child(copy, 0)->height == 20);
  EXPECT_TRUE(tain::cast<Model>(copy->children.at(1)));

  heap.destroy(tree->children[1]);
  expect_agreement();
  EXPECT_FALSE(copy->children.at(1));
  ASSERT_TRUE(server.remove(tree) && server.remove(child(tree, 0)));
  expect_agreement();
  EXPECT_EQ(player.heap.size(), 1U);
}

TEST_F(SharedFiles, AClientWithAnotherPrefabOrNoneStillGetsTheServersValues) {
  const Ref<Prop> edited = here.load("tree");
  edited->height = 99;
  there.files["tree"] = tain::json::save(edited).value();
  write("bush", make(6));
  there.files.erase("bush");
  for (const char* name : {"tree", "bush"})
    ASSERT_TRUE(succeeds(server.add(here.prefabs.instantiate(name).value())));
  ASSERT_TRUE(settle());
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_TRUE(
      errors[0].starts_with(R"(the instances of the prefab "bush" get only their replicated properties)"))
      << errors[0];
  const std::vector<Ref<Prop>> copies = player.all<Prop>();
  EXPECT_TRUE(copies.at(0)->height == 1 && copies[0]->mass == 1);
  EXPECT_TRUE(copies.at(1)->height == 6 && copies[1]->mass == 0);
  EXPECT_EQ(player.client.digest(), server.digest());
}

TEST_F(SharedFiles, TheObjectsOfASceneAreBoundAndGetOnlyWhatHasChanged) {
  const tain::Root<Prop> level(here.load("level"));
  ASSERT_TRUE(succeeds(server.add_scene("level", *level)));
  child(level, 0)->height = 40;
  heap.destroy(child(level, 1));
  ASSERT_TRUE(settle());
  EXPECT_EQ(player.client.objects().size(), 0U);

  const tain::Root<Prop> copy(there.load("level"));
  const Ref<Prop> first = child(copy, 0);
  const Ref<Prop> second = child(copy, 1);
  int spawned = 0;
  player.client.on_spawn([&](Ref<tain::Object> /*object*/) { ++spawned; });
  ASSERT_TRUE(succeeds(player.client.add_scene("level", *copy)));
  expect_agreement();
  EXPECT_LT(player.down.bytes, 150U);
  EXPECT_EQ(spawned, 4);
  EXPECT_TRUE(child(copy, 0) == first && first->height == 40 && first->mass == 4);
  EXPECT_FALSE(second);
  EXPECT_TRUE(tain::cast<Model>(copy->children.at(2)));

  weather = {30, 10, 3};
  bool shows = false;
  server.set_relevancy([&](auto /*to*/, const tain::Object& /*object*/) { return shows; });
  child(level, 0)->height = 41;
  ASSERT_TRUE(settle());
  EXPECT_EQ(first->height, 40);
  shows = true;
  expect_agreement();
  EXPECT_EQ(first->height, 41);

  ASSERT_TRUE(succeeds(server.remove_scene("level")));
  expect_agreement();
  EXPECT_FALSE(copy);
  ASSERT_TRUE(succeeds(player.client.add_scene("level", there.load("level"))));
  ASSERT_TRUE(succeeds(server.add_scene("level", here.load("level"))));
  expect_agreement();
  EXPECT_EQ(player.client.objects().size(), 5U);
}

TEST_F(SharedFiles, ACallOnAnInstanceWaitsForNoAnswerThatCannotCome) {
  const Ref<Prop> tree = here.prefabs.instantiate<Prop>("tree").value();
  ASSERT_TRUE(server.add(tree, {.owner = player.id}) && server.call(tree, "hail"));
  expect_agreement();
  EXPECT_EQ(player.all<Prop>().at(0)->hails, 1);

  write("bush", make(6));
  const Ref<Prop> bush = here.prefabs.instantiate<Prop>("bush").value();
  ASSERT_TRUE(server.add(bush, {.owner = player.id}) && server.call(bush, "hail"));
  server.disconnect(player.id, [&](std::span<const std::byte> packet) {
    EXPECT_TRUE(succeeds(player.client.receive(packet)));
  });
  EXPECT_EQ(player.all<Prop>().at(1)->hails, 1);
}

TEST_F(SharedFiles, ACallOnASceneReachesAClientThatHasItAndHoldsUpNoneForOneThatLacksIt) {
  const Ref<Prop> hero = make(1);
  ASSERT_TRUE(server.add(hero, {.owner = player.id}) && settle());
  const Ref<Prop> copy = there.load("level");
  const Ref<Prop> level = here.load("level");
  const Ref<Prop> tree = here.load("tree");
  ASSERT_TRUE(player.client.add_scene("level", copy) && server.add_scene("level", level) &&
              server.add_scene("tree", tree));
  ASSERT_TRUE(server.call(tree, "dress", here.oak.ref()) && server.call(level, "dress", here.oak.ref()) &&
              settle());
  EXPECT_TRUE(copy->worn == there.oak.ref());

  ASSERT_TRUE(server.set_owner(tree, player.id) && server.call(tree, "hail") && server.call(hero, "hail"));
  tick(10);
  ASSERT_TRUE(succeeds(server.remove_scene("tree")));
  expect_agreement();
  EXPECT_EQ(player.all<Prop>().at(0)->hails, 1);
}

TEST_F(SharedFiles, AHiddenObjectOfASceneLosesItsOwnerAndKeepsItsSecrets) {
  const Ref<Prop> copy = there.load("level");
  const Ref<Prop> level = here.load("level");
  ASSERT_TRUE(player.client.add_scene("level", copy) &&
              server.add_scene("level", level, {.owner = player.id}) && settle());
  server.set_relevancy([](auto /*to*/, const tain::Object& /*object*/) { return false; });
  ASSERT_TRUE(server.set_owner(level, tain::net::Connection::none) && settle());
  EXPECT_FALSE(player.client.owns(copy));
  int last_height = 0;
  player.client.on_despawn([&](Ref<tain::Object> object) { last_height = tain::cast<Prop>(object)->height; });
  level->height = 50;
  heap.destroy(level);
  ASSERT_TRUE(settle());
  EXPECT_EQ(last_height, 3);
}

TEST_F(SharedFiles, ASceneWithOtherValuesIsSentWholeAndOneWithOtherObjectsIsAnError) {
  ASSERT_TRUE(succeeds(server.add_scene("level", here.load("level"))));
  ASSERT_TRUE(succeeds(server.add_scene("tree", here.load("tree"))));
  EXPECT_TRUE(fails(server.add_scene("again", here.load("tree")), ErrorCode::clash,
                    "another scene has one with its id"));
  EXPECT_TRUE(
      fails(server.add_scene("made", make(1)), ErrorCode::not_found, "no object that came from a file"));
  const Ref<Prop> copy = there.load("level");
  copy->height = -1;
  ASSERT_TRUE(succeeds(player.client.add_scene("level", copy)));
  ASSERT_TRUE(settle());
  EXPECT_EQ(copy->height, 3);

  const Ref<Prop> tree = there.load("tree");
  tree->children.clear();
  EXPECT_TRUE(fails(player.client.add_scene("tree", tree), ErrorCode::clash,
                    R"(the scene "tree" has other objects)"));
}

}  // namespace scene_replication_test
