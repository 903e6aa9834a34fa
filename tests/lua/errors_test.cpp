// Errors across the border. The test lua_as_cxx runs these again with a Lua that is compiled as C++.
#include <cstdlib>
#include <stdexcept>
#include <tain/detail/lua/protect.hpp>

#include "lua/state.hpp"

#if defined(__cpp_exceptions)
namespace lua_errors_test {

using namespace tain::annotations;

/// Its functions use Lua's API themselves, unprotected.
struct Bridge : tain::Object {
  TAIN_CLASS(Bridge)
  static inline lua_State* state = nullptr;
  static inline int destroyed = 0;

  struct Local {
    ~Local() { ++destroyed; }
  };

  static void call_back() {
    const Local local;
    lua_getglobal(state, "callback");
    lua_call(state, 0, 0);
  }

  TAIN_MEMBER(quick, callable) int quick(int value) { return call_back(), value; }
  TAIN_MEMBER(slow, callable) std::string slow(const std::string& text) { return call_back(), text; }
  TAIN_MEMBER(level, getter("level"), editable) [[nodiscard]] int level() const { return level_; }
  TAIN_MEMBER(set_level, setter("level")) void set_level(int wanted) {
    if (wanted == 13) call_back();
    level_ = wanted;
  }
  TAIN_MEMBER(order, editable) std::vector<std::string> order{std::string(40, 'b'), std::string(40, 'a')};
  TAIN_MEMBER(fail, callable) void fail(int how) {
    if (how == 0) throw std::runtime_error("broken");
    throw how;
  }
  TAIN_MEMBER(on_cross, script_event) int on_cross() { return 0; }

 private:
  int level_ = 0;
};

class LuaErrors : public testing::Test, public lua_state::State {
 protected:
  LuaErrors() {
    EXPECT_TRUE(registry.add<Bridge>() && tain::lua::open(lua, heap, registry));
    give("bridge", bridge.ref());
    Bridge::state = lua;
    Bridge::destroyed = 0;
  }

  tain::Registry registry;
  tain::Heap heap;
  tain::Root<Bridge> bridge{heap.create<Bridge>()};
};

TEST_F(LuaErrors, TainsOwnAndTheGamesExceptionsKeepTheirMessages) {
  EXPECT_TRUE(refuses("bridge:fail(0)", "a C++ exception: broken"));
  EXPECT_TRUE(refuses("bridge:fail(1.0)", "a C++ exception"));
  EXPECT_TRUE(refuses("bridge.order = {'a', {}}", "order[2]: expected a string"));
  EXPECT_TRUE(refuses("table.sort(bridge.order, function() error('no order') end)", "no order"));
  EXPECT_EQ(run("function bridge:on_cross() error('closed', 0) end"), "");
  EXPECT_TRUE(outcome::fails(tain::call<int>(*bridge, "on_cross"), tain::ErrorCode::script, "closed"));
  EXPECT_EQ(lua_gettop(lua), 0);
}

TEST_F(LuaErrors, OneThatTheGamesCodeRaisesUnwindsToTheScript) {
  if (!tain::detail::script::throws_errors(lua)) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    ASSERT_EQ(std::getenv("TAIN_LUA_THROWS"), nullptr) << "the Lua that is compiled as C++ was not loaded";
    GTEST_SKIP() << "this Lua's errors are long jumps";
  }
  EXPECT_EQ(run("problem = {} function callback() error(problem) end"), "");
  for (const std::string use : {"bridge:quick(1)", "bridge:slow(string.rep('x', 99))", "bridge.level = 13",
                                "tain.new('Bridge', {order = {string.rep('x', 99)}, level = 13})"}) {
    EXPECT_EQ(run("for _ = 1, 300 do local ran, why = pcall(function() " + use +
                  " end) assert(not ran and why == problem) end"),
              "")
        << use;
  }
  EXPECT_EQ(Bridge::destroyed, 1200);
  EXPECT_EQ(run("bridge.level = 2 return bridge.level"), "2");
}

}  // namespace lua_errors_test
#endif
