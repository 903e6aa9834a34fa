// A client runs its own calls at once, and stays right about where the server will have its object.

#include <gtest/gtest.h>

#include "net/link.hpp"

namespace netgame::prediction_test {

struct Runner : tain::Object {
  TAIN_CLASS(Runner, tain::bases<tain::Object>)
  TAIN_MEMBER(x, replicated) int x = 0;
  TAIN_MEMBER(trail, replicated) std::vector<int> trail;
  TAIN_MEMBER(steps, replicated, skip_owner) int steps = 0;
  /// Only the server knows of it.
  int wall = 1'000'000;

  TAIN_MEMBER(run, server_rpc) void run(int distance) {
    x = std::min(x + distance, wall);
    trail.push_back(distance);
    if (trail.size() > 5) trail.erase(trail.begin());
    ++steps;
  }
  TAIN_MEMBER(nudge, server_rpc, unreliable) void nudge(int distance) { x = std::min(x + distance, wall); }
};

struct Prediction : testing::Test, Duel<Runner> {
  Prediction() { EXPECT_TRUE(settle()); }

  void run(int distance) { ASSERT_TRUE(succeeds(player.client.predict(copy(), "run", distance))); }

  void frame() {
    tick();
    ASSERT_TRUE(succeeds(player.client.reconcile(copy())));
  }
};

TEST_F(Prediction, IsRightOnEveryFrameUnderDelayAndLoss) {
  weather = {.loss = 10, .repeats = 5, .most_delay = 2, .least_delay = 3};
  Runner expected;
  std::uint64_t most_ahead = 0;
  for (int i = 1; i <= 300; ++i) {
    run(i % 7);
    expected.run(i % 7);
    frame();
    ASSERT_EQ(copy()->x, expected.x) << i;
    ASSERT_EQ(copy()->trail, expected.trail);
    ASSERT_EQ(copy()->steps, i);
    most_ahead = std::max(most_ahead, player.client.last_call() - player.client.last_call_run(copy()));
  }
  EXPECT_GT(most_ahead, 6U);
  EXPECT_NEAR(player.client.round_trip(), 9, 2);
  EXPECT_NEAR(static_cast<double>(server.ticks() - player.client.server_tick()), 5, 3);
  ASSERT_TRUE(settle());
  EXPECT_EQ(player.client.last_call_run(copy()), 300U);
  EXPECT_EQ(object->x, expected.x);
}

TEST_F(Prediction, IsCorrectedEvenWhereTheServersStateDoesNotChange) {
  weather.least_delay = 3;
  object->wall = 0;
  ASSERT_TRUE(succeeds(player.client.predict(copy(), "nudge", 5)));
  frame();
  EXPECT_EQ(copy()->x, 5);
  for (int i = 0; i < 10; ++i) frame();
  EXPECT_EQ(copy()->x, 0);
  EXPECT_GT(player.client.server_tick(copy()), server.ticks() - 8);
}

TEST_F(Prediction, ForgetsAnUnreliableCallThatIsLostButNotAReliableOneThatItOvertakes) {
  weather.loss = 100;
  run(100);
  ASSERT_TRUE(succeeds(player.client.predict(copy(), "nudge", 10)));
  frame();
  EXPECT_EQ(copy()->x, 110);
  weather.loss = 0;
  ASSERT_TRUE(succeeds(player.client.predict(copy(), "nudge", 1)));
  for (int i = 0; i < 20; ++i) {
    frame();
    EXPECT_TRUE(copy()->x == 111 || copy()->x == 101) << copy()->x;
  }
  EXPECT_EQ(copy()->x, 101);
}

TEST_F(Prediction, ReplaysNoCallThatWasNotPredicted) {
  ASSERT_TRUE(succeeds(player.client.call(copy(), "run", 5)));
  run(1);
  frame();
  EXPECT_EQ(copy()->x, 1);
  frame();
  EXPECT_EQ(copy()->x, 6);
  EXPECT_EQ(player.client.last_call_run(copy()), 2U);
}

TEST_F(Prediction, AnOwnerIsSentWhatItPredictsOnlyOnceItIsNoLongerTheOwner) {
  const Player& other = join();
  object->steps = 5;
  ASSERT_TRUE(settle());
  EXPECT_EQ(other.all<Runner>().at(0)->steps, 5);
  EXPECT_EQ(copy()->steps, 0);
  object->steps = 0;
  copy()->steps = 77;
  ASSERT_TRUE(succeeds(server.set_owner(object, other.id)));
  ASSERT_TRUE(settle());
  EXPECT_EQ(copy()->steps, 0);
}

}  // namespace netgame::prediction_test
