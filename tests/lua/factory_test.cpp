// as_factory and after_clone, in scripts.
#include "lua/state.hpp"
#include "support/factory_types.hpp"

namespace lua_factory_test {

using namespace factory_types;
using outcome::succeeds;

TEST(FactoryScript, MakesObjectsAndTheirParts) {
  Engine engine;
  lua_state::State state;
  ASSERT_TRUE(
      succeeds(tain::lua::open(state.lua, engine.heap, engine.registry, {.context = engine.context})));
  EXPECT_EQ(state.run(R"(
    actor = tain.new('Actor', {name = 'Asha', parts = {{['$type'] = 'Sprite', name = 'hat'}}})
    table.insert(actor.emitters, {rate = 1})
    table.insert(actor.emitters, {})
    table.insert(actor.emitters, {})
    table.remove(actor.emitters)
    actor.named.a = {}
    actor.slot = {rate = 8}
    return #actor.emitters, actor.emitters[2].rate, actor.named.a.depth, actor.slot.rate, actor.parts[1].frame)"),
            "2 5 3 8 7");
  EXPECT_EQ(engine.world.attached, Lines{});

  EXPECT_EQ(state.run("return tain.clone(actor.emitters[1]).rate, #tain.clone(actor.emitters)"), "1 2");
  EXPECT_EQ(std::exchange(engine.world.attached, {}), (Lines{"emitter 1", "emitter 1", "emitter 5"}));
  EXPECT_EQ(state.run("return tain.clone(actor).name"), "Asha");
  EXPECT_EQ(engine.world.attached,
            (Lines{"emitter 1", "emitter 5", "emitter 8", "component hat", "sprite hat", "actor Asha"}));
}

TEST(FactoryScript, AMissingContextIsAnError) {
  Engine engine;
  lua_state::State state;
  ASSERT_TRUE(succeeds(tain::lua::open(state.lua, engine.heap, engine.registry)));
  state.give("actor", engine.spawn("Asha"));
  EXPECT_TRUE(state.refuses("tain.new('Actor')", "factory_types::World"));
  EXPECT_TRUE(state.refuses("actor.emitters[1] = {}", "emitters[1]: factory_types::Emitter needs"));
  EXPECT_EQ(state.run("return #actor.emitters"), "0");
}

}  // namespace lua_factory_test
