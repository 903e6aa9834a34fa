// as_factory, in undo and the console.
#include <tain/edit.hpp>

#include "support/factory_types.hpp"
#include "support/outcome.hpp"

namespace edit_factory_test {

using namespace factory_types;
using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;

TEST(FactoryUndo, CreatesObjectsAndBringsBackErasedParts) {
  Engine engine;
  tain::History history(engine.heap, engine.registry, {.context = engine.context});
  const tain::Result<tain::Ref<tain::Object>> made = history.create(tain::type_of<Actor>());
  ASSERT_TRUE(succeeds(made));
  const tain::Root<Actor> actor(tain::cast<Actor>(*made));
  actor->parts.push_back(engine.sprite("hat"));
  actor->emitters.push_back(emitter(engine.world, 2));
  ASSERT_TRUE(succeeds(history.set_text(actor, "named[a].depth", "6")));

  history.begin("erase");
  ASSERT_TRUE(succeeds(history.watch(actor)));
  actor->parts.clear();
  actor->emitters.clear();
  actor->named.clear();
  ASSERT_TRUE(succeeds(history.commit()));
  EXPECT_EQ(engine.world.alive.size(), 1U) << "a step keeps no objects";

  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(actor->parts.at(0)->name, "hat");
  EXPECT_EQ(actor->emitters.at(0).rate, 2);
  EXPECT_EQ(actor->named.at("a").depth, 6);
  EXPECT_EQ(engine.world.alive.size(), 4U);
  ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_EQ(engine.world.alive.size(), 1U);

  engine.world.room = 0;
  EXPECT_TRUE(fails(history.undo(), ErrorCode::limit, "Actor.emitters[0]: "));
  EXPECT_EQ(engine.world.alive.size(), 1U);
  EXPECT_EQ(engine.world.attached, Lines{});
}

TEST(FactoryUndo, WithoutTheContextNothingIsCreated) {
  Engine engine;
  tain::History history(engine.heap, engine.registry);
  EXPECT_TRUE(fails(history.create(tain::type_of<Actor>()), ErrorCode::not_found, "factory_types::World"));
  EXPECT_FALSE(history.can_undo());
}

TEST(FactoryConsole, SetsValuesThatTheFactoryMakes) {
  Engine engine;
  const tain::Root<Actor> actor(engine.spawn("Asha"));
  const tain::ConsoleObjects objects{[&](std::string_view /*name*/) { return tain::View(*actor); }, {}};
  tain::Console without(engine.registry, objects);
  EXPECT_TRUE(fails(without.run("set a.emitters [{}]"), ErrorCode::not_found, "factory_types::World"));
  tain::Console console(engine.registry, objects, nullptr, engine.context);
  ASSERT_TRUE(succeeds(console.run("set a.emitters [{rate=1}, {}]")));
  EXPECT_EQ(actor->emitters.at(1).rate, 5);
  ASSERT_TRUE(succeeds(console.run(R"(set a.parts [{"$type"="factory_types::Light"}])")));
  EXPECT_EQ(tain::cast<Light>(actor->parts.at(0).get())->power, 90);
  ASSERT_TRUE(succeeds(console.run("set a.emitters []")));
  EXPECT_EQ(engine.world.alive.size(), 2U);
  EXPECT_EQ(engine.world.attached, Lines{});
}

}  // namespace edit_factory_test
