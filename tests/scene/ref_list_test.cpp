// A class may change a vector of Refs for a RefList, or back, and keep its files.
#include <gtest/gtest.h>

#include <chrono>
#include <string>
#include <tain/binary.hpp>
#include <tain/edit.hpp>
#include <tain/json.hpp>
#include <tain/scene.hpp>
#include <tain/schema.hpp>
#include <vector>

#include "support/outcome.hpp"

namespace ref_list_scene_test {

using namespace tain::annotations;
using outcome::succeeds;
using tain::Ref;
using tain::Root;

struct Before : tain::Object {
  TAIN_CLASS(Before, tain::bases<tain::Object>, named("Party"))
  TAIN_MEMBER(number, saved, editable) int number = 0;
  TAIN_MEMBER(members, saved, editable) std::vector<Ref<Before>> members;
};

struct Party : tain::Object {
  TAIN_CLASS(Party, tain::bases<tain::Object>, named("Party"))
  TAIN_MEMBER(number, saved, editable) int number = 0;
  TAIN_MEMBER(members, saved, editable) tain::RefList<Party> members;
};

template <class T>
struct Game {
  Game() {
    EXPECT_TRUE(succeeds(registry.add<T>()));
    const Ref<T> member = heap.create<T>();
    member->number = 5;
    member->members = {root.ref()};
    root->members = {member, nullptr, member};
  }

  void expect_as_made(Ref<T> first) const {
    ASSERT_EQ(first->members.size(), 3U);
    EXPECT_TRUE(first->members[0] == first->members[2] && first->members[1] == nullptr);
    EXPECT_EQ(first->members[0]->number, 5);
    EXPECT_EQ(first->members[0]->members[0], first);
  }

  tain::Heap heap{{.first_id = 1}};
  tain::Registry registry;
  Root<T> root{heap.create<T>()};
};

TEST(RefListInScenes, IsStoredAsAVectorIs) {
  Game<Before> before;
  Game<Party> after;
  const std::string text = tain::json::save(before.root).value();
  const auto bytes = tain::binary::save(before.root).value();
  EXPECT_EQ(tain::json::save(after.root).value(), text);
  EXPECT_EQ(tain::binary::save(after.root).value(), bytes);
  Root<Party> loaded[2];
  const tain::LoadOptions options{.heap = &after.heap, .registry = &after.registry};
  EXPECT_TRUE(tain::json::load(loaded[0], text, options).value().notes().empty());
  EXPECT_TRUE(tain::binary::load(loaded[1], bytes, options).value().notes().empty());
  for (const Root<Party>& each : loaded) after.expect_as_made(each);
  EXPECT_TRUE(succeeds(tain::schema::check(after.registry, tain::schema::write(before.registry))));
  EXPECT_TRUE(succeeds(tain::schema::check(before.registry, tain::schema::write(after.registry))));
}

TEST(RefListInScenes, IsClonedPatchedAndUndone) {
  Game<Party> game;
  const Ref<Party> copy = tain::clone_graph(game.heap, game.root).value();
  game.expect_as_made(copy);
  EXPECT_NE(copy->members[0], game.root->members[0]);

  const tain::Value before = tain::clone(*game.root).value();
  game.root->members.insert(game.root->members.begin() + 1, copy);
  const tain::Patch patch = tain::diff(before, *game.root).value();
  ASSERT_EQ(patch.edits().size(), 1U);
  EXPECT_EQ(patch.edits()[0].path, "members[1]");
  ASSERT_TRUE(succeeds(tain::apply(*game.root, tain::invert(patch))));
  game.expect_as_made(game.root);

  tain::History history(game.heap, game.registry);
  ASSERT_TRUE(succeeds(history.set(game.root, "members", tain::RefList<Party>())));
  game.heap.collect();
  ASSERT_TRUE(succeeds(history.undo()));
  game.expect_as_made(game.root);
}

TEST(RefListInScenes, MayBeLoadedIntoAtEveryPointOfACycle) {
  for (int steps = 0; steps < 20; ++steps) {
    Game<Party> game;
    const Root<Party> holder{game.heap.create<Party>()};
    const tain::RefList<Party> saved{game.root.ref()};
    const std::string text = tain::json::save(saved).value();
    const auto bytes = tain::binary::save(saved).value();
    for (int i = 0; i < steps; ++i) game.heap.step(std::chrono::nanoseconds{0});
    const tain::LoadOptions options{.heap = &game.heap, .registry = &game.registry};
    ASSERT_TRUE(succeeds(tain::json::load(holder->members, text, options)));
    ASSERT_TRUE(succeeds(tain::binary::load(game.root->members, bytes, options)));
    for (int cycles = 0; cycles < 2;) cycles += game.heap.step(std::chrono::nanoseconds{0}) ? 1 : 0;
    game.expect_as_made(holder->members[0]);
    game.expect_as_made(game.root->members[0]);
  }
}

}  // namespace ref_list_scene_test
