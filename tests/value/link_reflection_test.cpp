// as_link as an annotation: on members, on getters, in plain structs and in managed objects.

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <tain/heap.hpp>
#include <tain/tain.hpp>
#include <vector>

namespace value_link_reflection_test {

using namespace tain::annotations;

struct Entity;

struct Camera {
  [[=as_link]] const Entity* follows = nullptr;
  int zoom = 1;
};

// Its table is built while Entity is only declared.
static_assert(tain::type_of<Camera>().properties()[0].type().kind() == tain::Kind::reference);

struct [[=named("Thing")]] Entity : tain::Object {
  [[=saved, =as_link]] std::vector<Entity*> children;
  [[=saved, =as_link, =getter("parent")]] Entity* parent() const { return parent_; }
  [[=setter("parent")]] void set_parent(Entity* entity) { parent_ = entity; }

 private:
  [[=untraced]] Entity* parent_ = nullptr;
};

struct World {
  Camera camera;
  std::vector<std::unique_ptr<Entity>> entities;
};

TEST(LinkReflection, AnnotatedPointersComeBack) {
  World world;
  for (int i = 0; i < 2; ++i) world.entities.push_back(tain::make_unique<Entity>());
  world.camera.follows = world.entities[1].get();
  world.entities[0]->children = {world.entities[1].get()};
  world.entities[1]->set_parent(world.entities[0].get());

  const tain::Result<std::string> text = tain::text::save(world);
  ASSERT_TRUE(text) << text.error().message();
  World back;
  ASSERT_TRUE(tain::text::load(back, *text));
  EXPECT_TRUE(back.camera.follows == back.entities[1].get());
  EXPECT_TRUE(back.entities[0]->children[0] == back.entities[1].get());
  EXPECT_TRUE(back.entities[1]->parent() == back.entities[0].get());
  EXPECT_EQ(tain::type_of<Entity>().name(), "Thing");

  tain::Heap heap;
  EXPECT_TRUE(heap.create<Entity>());
}

}  // namespace value_link_reflection_test
