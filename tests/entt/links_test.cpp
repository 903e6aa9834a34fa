// Raw pointers between components.
#include <entt/entity/helper.hpp>
#include <tain/binary.hpp>
#include <tain/json.hpp>

#include "entt/game.hpp"

namespace entt_test::links {

struct Bone {
  TAIN_CLASS(Bone, named("Bone"))
  static constexpr bool in_place_delete = true;
  TAIN_MEMBER(name, editable, saved) std::string name;
  TAIN_MEMBER(parent, saved, as_link) Bone* parent = nullptr;
  std::string seen_by_hook{};  // NOLINT(readability-redundant-member-init)
  TAIN_MEMBER(note, after_load) void note() { seen_by_hook = parent != nullptr ? parent->name : ""; }
};

/// Its pool may move it, but not its states.
struct Brain {
  TAIN_CLASS(Brain, named("Brain"))
  TAIN_MEMBER(states, saved) std::vector<Position> states;
  TAIN_MEMBER(state, saved, as_link) Position* state = nullptr;
  TAIN_MEMBER(watched, saved, as_link) Pinned* watched = nullptr;
};

struct EnttLinks : testing::Test {
  const tain::ecs::Components components = listed<Brain, Bone, Pinned, Position>();
  entt::registry registry;
  const entity hand = registry.create();
  const entity arm = registry.create();
  int heard = 0;

  EnttLinks() {
    registry.emplace<Bone>(hand, "hand", &registry.emplace<Bone>(arm, "an arm with a long name"));
    Brain& brain = registry.emplace<Brain>(hand, std::vector<Position>(2));
    brain.state = &brain.states[1];
    registry.emplace<Pinned>(hand);
    brain.watched = &registry.emplace<Pinned>(arm);
  }

  void hear(entt::registry& world, entity owner) {
    const Bone* const parent = world.get<Bone>(owner).parent;
    heard += parent != nullptr && entt::to_entity(world.storage<Bone>(), *parent) != entt::null ? 1 : 0;
  }

  void expect_linked(const tain::ecs::EntityMap& map) {
    const auto [bone, brain] = registry.get<Bone, Brain>(map[hand]);
    EXPECT_EQ(bone.parent, &registry.get<Bone>(map[arm]));
    EXPECT_EQ(bone.seen_by_hook, "an arm with a long name");
    EXPECT_EQ(brain.state, &brain.states[1]);
    EXPECT_EQ(brain.watched, &registry.get<Pinned>(map[arm]));
  }
};

TEST_F(EnttLinks, LoadsAndCopiesLeadThemIntoThePools) {
  const std::string text = outcome::text_of(tain::json::save(registry, components));
  const std::vector<std::byte> bytes = tain::binary::save(registry, components).value();
  registry.on_construct<Bone>().connect<&EnttLinks::hear>(*this);
  expect_linked(tain::json::load(registry, components, text).value().entities);
  expect_linked(tain::binary::load(registry, components, bytes).value().entities);
  expect_linked(tain::ecs::clone(registry, components, std::array{hand, arm}).value());
  EXPECT_EQ(heard, 3);
  const entity copy = tain::ecs::clone(registry, components, {&hand, 1}).value()[hand];
  EXPECT_EQ(registry.get<Bone>(copy).parent, &registry.get<Bone>(arm));
  EXPECT_TRUE(
      fails(tain::json::save({registry, {&hand, 1}}, components), ErrorCode::not_found, "].Bone.parent"));
}

TEST_F(EnttLinks, TheyHoldAmongUnknownComponents) {
  const std::vector<std::byte> bytes = tain::binary::save(registry, components).value();
  const tain::ecs::Components none;
  entt::registry older;
  ASSERT_TRUE(succeeds(tain::binary::load(older, none, bytes)));
  const tain::ecs::EntityMap second = tain::binary::load(older, none, bytes).value().entities;
  registry = {};
  ASSERT_TRUE(
      succeeds(tain::json::load(registry, components, outcome::text_of(tain::json::save(older, none)))));
  expect_linked(second);
  EXPECT_TRUE(tain::binary::load(older, listed<Pinned>(), bytes)
                  .value()
                  .report.to_string()
                  .contains("dropped objects[0].Brain: it has a link"));
}

TEST_F(EnttLinks, OneThatCouldDangleIsRefused) {
  tain::ecs::Editor editor(registry, components);
  const std::string before = outcome::text_of(tain::json::save(registry, components));
  EXPECT_TRUE(fails(editor.destroy(arm), ErrorCode::unsupported, "a link leads to or from it"));
  EXPECT_TRUE(fails(editor.remove<Bone>(hand), ErrorCode::unsupported, "the Bone of entity 0"));
  EXPECT_TRUE(fails(editor.clone({&hand, 1}), ErrorCode::unsupported));
  EXPECT_EQ(outcome::text_of(tain::json::save(registry, components)), before);
  ASSERT_TRUE(succeeds(editor.set<Bone>(hand, "name", "fist")) && succeeds(editor.history().undo()));
  EXPECT_EQ(registry.get<Bone>(hand).name, "hand");
  EXPECT_EQ(registry.get<Bone>(hand).parent, &registry.get<Bone>(arm));
  tain::Transaction step(editor.history(), "Reparent");
  ASSERT_TRUE(succeeds(editor.watch(hand)));
  registry.get<Brain>(hand).watched = nullptr;
  EXPECT_FALSE(step.commit());
  ASSERT_TRUE(succeeds(editor.remove<Brain>(hand)) && succeeds(editor.history().undo()));
  Brain& brain = registry.get<Brain>(hand);
  EXPECT_EQ(brain.state, &brain.states[1]);

  ASSERT_TRUE(succeeds(editor.add<Position>(hand)));
  brain.state = &registry.get<Position>(hand);
  EXPECT_TRUE(fails(editor.history().undo(), ErrorCode::unsupported, "the Position of entity 0"));
  EXPECT_TRUE(fails(tain::binary::save(registry, components), ErrorCode::unsupported, "in_place_delete"));
  EXPECT_TRUE(
      fails(tain::ecs::clone(registry, components, {&hand, 1}), ErrorCode::unsupported, "in_place_delete"));
  EXPECT_TRUE(
      fails(tain::json::load(registry, components, R"({"$scene": 1, "root": "entt::registry", "objects": {
    "0": {"Brain": {"state": {"$link": "@1"}}, "Position": {"$target": "@1"}}}})"),
            ErrorCode::unsupported, "may move"));
  EXPECT_EQ(alive(registry), 2U);
}

}  // namespace entt_test::links
