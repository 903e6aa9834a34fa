#include "lua/state.hpp"

namespace lua_operators_reflection_test {

using namespace tain::annotations;

struct Turn {
  int degrees = 0;
  [[=callable]] Turn operator+(Turn other) const { return {degrees + other.degrees}; }
  [[=callable]] Turn operator-() const { return {-degrees}; }
  [[=callable]] bool operator>(Turn other) const { return degrees > other.degrees; }
};

TEST(LuaOperatorsByReflection, NeedOnlyTheAnnotation) {
  tain::Registry registry;
  tain::Heap heap;
  lua_state::State state;
  ASSERT_TRUE(tain::lua::open(state.lua, heap, registry));
  state.give("turn", Turn{30});
  EXPECT_EQ(state.run("return (-(turn + turn)).degrees, turn < turn + turn, turn <= -turn"),
            "-60 true false");
}

}  // namespace lua_operators_reflection_test
