// as_factory and after_clone, spelled as annotations.
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <tain/tain.hpp>
#include <vector>

#include "support/outcome.hpp"

namespace describe_factory_reflection_test {

using namespace tain::annotations;
using outcome::succeeds;

struct World {
  int next_id = 1;
  std::vector<int> attached;
};

class Component {
 public:
  Component(const Component&) = delete;
  virtual ~Component() = default;
  [[nodiscard]] virtual const tain::Type& type() const = 0;
  friend const tain::Type& tain_dynamic_type(const Component& component) { return component.type(); }

 protected:
  explicit Component(World& world) : world_(world), id_(world.next_id++) {}
  World& world_;
  const int id_;
};

class Sprite : public Component {
 public:
  [[nodiscard]] const tain::Type& type() const override { return tain::type_of<Sprite>(); }
  [[=as_factory]] static Sprite make(World& world) { return Sprite(world); }
  [[=editable, =saved]] int frame = 4;

 protected:
  explicit Sprite(World& world) : Component(world) {}

 private:
  [[=after_clone]] void attach() { world_.attached.push_back(id_); }
};

struct Shadow : Sprite {
  using Sprite::Sprite;
};

/// A factory leaves a struct plain, and the struct may hold itself.
struct Branch {
  explicit Branch(int first) : length(first) {}
  [[=as_factory]] static tain::Result<Branch> make(const World* world) { return Branch(world->next_id); }

  int length;
  std::vector<Branch> branches;
};

struct Scene {
  std::vector<std::unique_ptr<Component>> parts;
  std::vector<Sprite> sprites;
  std::vector<Branch> trees;
};

static_assert(!tain::type_of<Shadow>().is_default_constructible());

TEST(FactoryAnnotations, MakeAndAttachObjects) {
  World world;
  Scene scene;
  ASSERT_TRUE(succeeds(tain::set_text(scene, "trees", "[{branches=[{length=9}]}]", &world)));
  EXPECT_EQ(scene.trees.at(0).length, 1);
  EXPECT_EQ(scene.trees.at(0).branches.at(0).length, 9);
  ASSERT_TRUE(succeeds(tain::set_text(scene, "sprites", "[{frame=2}]", &world)));
  scene.parts.emplace_back(new Sprite(Sprite::make(world)));

  const tain::Result<tain::Value> copy = tain::clone(scene, &world);
  ASSERT_TRUE(succeeds(copy));
  EXPECT_EQ(copy->get_if<const Scene>()->sprites.at(0).frame, 2);
  EXPECT_EQ(world.attached, (std::vector{world.next_id - 2, world.next_id - 1}));
}

}  // namespace describe_factory_reflection_test
