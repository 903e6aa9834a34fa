// A RefList is sent as a vector of Refs is.
#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "net/link.hpp"

namespace netgame::ref_list_test {

struct Before : tain::Object {
  TAIN_CLASS(Before, tain::bases<tain::Object>, named("Party"))
  TAIN_MEMBER(members, replicated) std::vector<Ref<Unit>> members;
};

struct Party : tain::Object {
  TAIN_CLASS(Party, tain::bases<tain::Object>, named("Party"))
  TAIN_MEMBER(members, replicated) tain::RefList<Unit> members;
};

template <class T>
tain::Registry types_with() {
  tain::Registry types;
  EXPECT_TRUE(succeeds(types.add<T, Unit>()));
  return types;
}

TEST(ReplicatedRefList, ReachesClientsWithEitherKindOfList) {
  const tain::Registry older = types_with<Before>();
  Match match(1, {}, types_with<Party>());
  const Player& same = match.join();
  const Player& other = match.join(0, &older);
  const Ref<Party> party = match.heap.create<Party>();
  ASSERT_TRUE(succeeds(match.server.add(party)));
  const Ref<Unit> a = match.spawn();
  const Ref<Unit> b = match.spawn();
  for (const std::vector<Ref<Unit>>& members :
       {std::vector{a, b}, std::vector<Ref<Unit>>{b, nullptr, a}, std::vector{a}}) {
    party->members = members;
    ASSERT_TRUE(match.settle());
    const auto copies = [&](const Player& player) {
      std::vector<Ref<Unit>> found;
      found.reserve(members.size());
      for (const Ref<Unit> member : members) found.push_back(member ? player.copy_of(member) : nullptr);
      return found;
    };
    EXPECT_EQ(same.all<Party>().at(0)->members, tain::RefList<Unit>(copies(same)));
    EXPECT_EQ(other.all<Before>().at(0)->members, copies(other));
  }
  EXPECT_TRUE(match.errors.empty());
}

}  // namespace netgame::ref_list_test
