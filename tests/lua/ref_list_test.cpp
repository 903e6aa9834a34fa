// A script uses a RefList as any other list.
#include <gtest/gtest.h>

#include "lua/state.hpp"

namespace ref_list_script_test {

using namespace tain::annotations;

struct Party : tain::Object {
  TAIN_CLASS(Party, tain::bases<tain::Object>)
  TAIN_MEMBER(number, editable) int number = 0;
  TAIN_MEMBER(members, editable) tain::RefList<Party> members;
  TAIN_MEMBER(count, callable) [[nodiscard]] int count(const tain::RefList<Party>& list) const {
    return number + static_cast<int>(list.size());
  }
};

TEST(RefListScript, ReadsAndChangesIt) {
  tain::Heap heap;
  tain::Registry registry;
  lua_state::State state;
  ASSERT_TRUE(outcome::succeeds(registry.add<Party>()));
  ASSERT_TRUE(outcome::succeeds(tain::lua::open(state.lua, heap, registry)));
  const tain::Root<Party> a{heap.create<Party>()};
  const tain::Ref<Party> b = heap.create<Party>();
  state.give("a", a.ref());
  state.give("b", b);
  EXPECT_EQ(state.run("a.members = {a, b}; a.members[#a.members + 1] = b; a.members[2].number = 4"), "");
  EXPECT_EQ(a->members, (tain::RefList<Party>{a.ref(), b, b}));
  EXPECT_EQ(state.run("local n = 0; for _, m in ipairs(a.members) do n = n + m.number end; return n"), "8");
  EXPECT_EQ(state.run("a.members[1] = b; return a:count(a.members), a:count({b})"), "3 1");
  EXPECT_EQ(a->members[0], b);
}

}  // namespace ref_list_script_test
