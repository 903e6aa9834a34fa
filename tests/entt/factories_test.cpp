// Components that need the engine: factories, contexts and hooks of copies.
#include <atomic>
#include <tain/binary.hpp>
#include <tain/json.hpp>

#include "entt/game.hpp"

namespace entt_test::factories {

struct Physics {
  int copies = 0;
  entt::registry* spawns_in = nullptr;
};

struct Body {
  TAIN_CLASS(Body, named("Body"))
  explicit Body(Physics& owner) : physics(&owner) {}
  TAIN_MEMBER(make, as_factory) static Body make(Physics& physics) {
    if (physics.spawns_in != nullptr) (void)physics.spawns_in->create();
    return Body(physics);
  }
  TAIN_MEMBER(attach, after_clone) void attach() const { ++physics->copies; }

  Physics* physics;
  TAIN_MEMBER(mass, editable, saved) int mass = 1;
};

/// An engine's own handle to an entity.
struct Actor {
  entity id = entt::null;
  Physics* scene = nullptr;

  friend bool operator==(const Actor&, const Actor&) = default;
};

}  // namespace entt_test::factories

template <>
struct tain::Adapter<entt_test::factories::Actor> {
  using Form = entt::entity;
  using Context = entt_test::factories::Physics;
  static Form to_form(const entt_test::factories::Actor& actor, Context& /*scene*/) { return actor.id; }
  static entt_test::factories::Actor from_form(Form id, Context& scene) { return {id, &scene}; }
};

namespace entt_test::factories {

/// It can neither move nor be made without the engine.
struct Joint {
  TAIN_CLASS(Joint, named("Joint"))
  explicit Joint(Physics& owner) : physics(&owner) {}
  TAIN_MEMBER(make, as_factory) static Joint make(Physics& physics) { return Joint(physics); }

  Physics* physics;
  TAIN_MEMBER(strain, saved) std::atomic<int> strain = 0;
  TAIN_MEMBER(actor, saved) Actor actor;
  TAIN_MEMBER(other, editable, saved) entity other = entt::null;
};

/// It moves, but its pool keeps it in place.
struct Script : tain::Object {
  TAIN_CLASS(Script, named("Script"))
  static constexpr bool in_place_delete = true;
  TAIN_MEMBER(text, saved) std::string text;
};

TEST(EnttFactories, LoadsCopiesAndUndoMakeComponentsWithTheirContexts) {
  const tain::ecs::Components components = listed<Body, Joint, Script>();
  Physics physics;
  entt::registry registry;
  const entity crate = registry.create();
  registry.emplace<Body>(crate, physics).mass = 40;
  registry.emplace<Joint>(crate, physics).other = crate;
  registry.get<Joint>(crate).strain = 3;
  registry.get<Joint>(crate).actor = {crate, &physics};
  registry.emplace<Script>(crate).text = "open";
  const auto expect_crate = [&](entity one) {
    const auto [body, joint, script] = registry.get<Body, Joint, Script>(one);
    EXPECT_TRUE(body.physics == &physics && body.mass == 40);
    EXPECT_TRUE(joint.physics == &physics && joint.other == one && joint.strain == 3);
    EXPECT_TRUE(joint.actor == (Actor{one, &physics}));
    EXPECT_TRUE(script.text == "open" &&
                tain::type_of(static_cast<tain::Object&>(script)).name() == "Script");
  };
  const std::string text = tain::json::save(registry, components, {.context = &physics}).value();
  const std::vector<std::byte> bytes =
      tain::binary::save(registry, components, {.context = &physics}).value();
  EXPECT_TRUE(fails(tain::json::load(registry, components, text), ErrorCode::not_found, "objects[0].Body"));
  EXPECT_TRUE(fails(tain::binary::load(registry, components, bytes), ErrorCode::not_found, "Physics"));
  EXPECT_TRUE(
      fails(tain::ecs::clone(registry, components, {&crate, 1}), ErrorCode::not_found, "Body of entity 0"));
  EXPECT_EQ(alive(registry), 1U);

  expect_crate(tain::json::load(registry, components, text, {.context = &physics}).value().entities[crate]);
  expect_crate(
      tain::binary::load(registry, components, bytes, {.context = &physics}).value().entities[crate]);
  EXPECT_EQ(physics.copies, 0);
  tain::ecs::Editor editor(registry, components, {.context = &physics});
  const entity copy = editor.clone({&crate, 1}).value()[crate];
  ASSERT_TRUE(succeeds(editor.history().undo()) && succeeds(editor.history().redo()));
  expect_crate(copy);
  EXPECT_EQ(physics.copies, 1);
  const entity added = editor.create().value();
  ASSERT_TRUE(succeeds(editor.add<Joint>(added)));
  EXPECT_EQ(registry.get<Joint>(added).physics, &physics);

  physics.spawns_in = &registry;
  EXPECT_TRUE(fails(tain::binary::load(registry, components, bytes, {.context = &physics}), ErrorCode::clash,
                    "has created an entity"));
  EXPECT_EQ(registry.storage<Body>().size(), 4U);
}

}  // namespace entt_test::factories
