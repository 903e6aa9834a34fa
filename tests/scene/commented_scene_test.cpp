// Scenes and prefabs as people and other tools edit their JSON.

#include <string>

#include "scene/world.hpp"
#include "support/commented.hpp"

namespace stage::commented_scene_test {

TEST(EditedScene, CommentsAndTrailingCommasChangeNoObjectOrOverride) {
  World clean;
  const Ref<Enemy> rat = clean.make<Enemy>("rat // pack");
  clean.make("tail", rat)->parts.push_back(tain::make_unique<Light>());
  clean.files["rat"] = clean.save(rat);
  const Ref<Entity> level = clean.make("level");
  level->children = {clean.spawn("rat"), clean.spawn("rat")};
  part_of<Light>(*level->children[1]->children[0])->radius = 4;
  const std::string scene = clean.save(level);
  for (unsigned seed = 0; seed < 10; ++seed) {
    World world;
    world.files["rat"] = commented::with_comments(clean.files["rat"], seed);
    EXPECT_EQ(world.save(world.load(commented::with_comments(scene, seed))), scene);
    EXPECT_EQ(world.report, "");
    EXPECT_EQ(world.heap.size(), 5U);
  }
}

TEST(EditedScene, AnErrorHasItsTrueLineInTheSceneAndInThePrefab) {
  World world;
  const std::string start =
      "/* one\n two */ {\"$scene\": 1, \"root\": {\"$ref\": \"a\"},\n\"objects\": {// é\n";
  world.files["rat"] = start + R"(/* é */ "a": {"$type": "stage::Enemy", "health": [],},}})";
  Ref<Entity> root;
  EXPECT_TRUE(fails(tain::json::load(root, start + "\n" + R"("a": {"$prefab": "rat"}}})", world.options()),
                    ErrorCode::wrong_type, "but found a list (line 4, column 50) (line 5, column 6)"));
}

TEST(EditedScene, TheVersionIsReadAsAnyIntegerIs) {
  World world;
  const std::string scene = world.save(world.make("level"));
  const auto with = [&](const std::string& version) {
    return replaced(scene, "\"$scene\": 1", "\"$scene\": " + version);
  };
  for (const char* const version : {"1.0", "1e0", "\"1\""})
    EXPECT_EQ(world.load(with(version))->name, "level");
  Ref<Entity> root;
  for (const char* const version : {"1.5", "0", "-1", "true", "null", "[1]", "\"one\""})
    EXPECT_TRUE(fails(tain::json::load(root, with(version), world.options()), ErrorCode::bad_syntax))
        << version;
}

}  // namespace stage::commented_scene_test
