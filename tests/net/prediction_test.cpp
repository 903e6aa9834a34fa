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

/// What each widget that exists shows.
std::map<int, int> widgets;
int widgets_made = 0;

struct Stack {
  TAIN_CLASS(Stack)
  TAIN_MEMBER(item, replicated, as_key) int item = 0;
  TAIN_MEMBER(count, replicated) int count = 1;
  int widget = 0;
};

struct Pouch : tain::Object {
  TAIN_CLASS(Pouch, tain::bases<tain::Object>)
  TAIN_MEMBER(stacks, replicated) std::vector<Stack> stacks;
  TAIN_MEMBER(slots, replicated) std::map<int, Stack> slots;
  bool is_servers = false;
  bool refuses = false;

  TAIN_MEMBER(show, on_element_added("stacks"), on_element_added("slots")) void show(Stack& stack) const {
    if (is_servers) return;
    EXPECT_EQ(stack.widget, 0);
    widgets[stack.widget = ++widgets_made] = stack.count;
  }
  TAIN_MEMBER(redraw, on_element_changed("stacks"), on_element_changed("slots")) void redraw(
      Stack& stack) const {
    if (is_servers) return;
    EXPECT_TRUE(widgets.contains(stack.widget));
    widgets[stack.widget] = stack.count;
  }
  TAIN_MEMBER(hide, on_element_removed("stacks"), on_element_removed("slots")) void hide(Stack& stack) const {
    EXPECT_EQ(widgets.erase(stack.widget), is_servers ? 0U : 1U);
  }

  TAIN_MEMBER(trade, server_rpc) void trade(int item, bool buys, bool in_slot) {
    if (refuses) return;
    const auto found = std::ranges::find(stacks, item, &Stack::item);
    if (in_slot ? !slots.contains(item) : found == stacks.end())
      return buys ? show(in_slot ? slots[item] : stacks.emplace_back(Stack{.item = item})) : void();
    Stack& stack = in_slot ? slots[item] : *found;
    if (buys) return ++stack.count, redraw(stack);
    hide(stack);
    in_slot ? void(slots.erase(item)) : void(stacks.erase(found));
  }
};

TEST(PredictedElements, KeepOneWidgetEachWhetherOrNotTheServerAgrees) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    widgets.clear();
    Duel<Pouch> duel(seed);
    duel.object->is_servers = true;
    duel.object->trade(0, true, false);
    ASSERT_TRUE(duel.settle());
    duel.weather = {.loss = 20, .most_delay = seed, .least_delay = seed % 2};
    const Ref<Pouch> copy = duel.copy();
    const auto pick = [&](unsigned count) { return static_cast<int>(duel.random() % count); };
    for (int frame = 0; frame < 300; ++frame) {
      duel.object->refuses = false;
      if (pick(3) == 0) duel.object->trade(pick(5), pick(3) != 0, pick(2) == 0);
      duel.object->refuses = pick(3) == 0;
      if (pick(2) == 0) {
        ASSERT_TRUE(succeeds(duel.player.client.predict(copy, "trade", pick(5), pick(3) != 0, pick(2) == 0)));
      }
      duel.tick();
      if (pick(4) != 0) {
        ASSERT_TRUE(succeeds(duel.player.client.reconcile(copy)));
      }
      std::map<int, int> shown;
      for (const Stack& stack : copy->stacks) shown[stack.widget] = stack.count;
      for (const auto& [slot, stack] : copy->slots) shown[stack.widget] = stack.count;
      ASSERT_EQ(shown, widgets) << "seed " << seed << ", frame " << frame;
      ASSERT_EQ(widgets.size(), copy->stacks.size() + copy->slots.size());
    }
    ASSERT_TRUE(duel.settle() && duel.player.client.reconcile(copy));
    EXPECT_EQ(duel.player.client.digest(), duel.server.digest());
  }
}

}  // namespace netgame::prediction_test
