// Undo and the console, for objects that point at each other with raw pointers.
#include <gtest/gtest.h>

#include <tain/edit.hpp>

#include "scene/link_fixtures.hpp"
#include "scene/world.hpp"

namespace stage::linked {
namespace {

struct LinkUndo : testing::Test, World {
  LinkUndo() { EXPECT_TRUE(succeeds(registry.add<Rig>())); }

  /// The last step must go back to the rig as it was made, and forth again.
  void expect_undone_and_redone() {
    const std::string after = as_json(rig);
    for (int turn = 0; turn < 2; ++turn) {
      ASSERT_TRUE(succeeds(history.undo()));
      expect_rigged(rig);
      ASSERT_TRUE(succeeds(history.redo()));
      EXPECT_EQ(as_json(rig), after);
    }
  }

  Root<Rig> rig{make_rig(heap)};
  Ref<Rig> arm = rig->rigs[0];
  tain::History history{heap, registry};
};

TEST_F(LinkUndo, ALinkIntoAnotherObjectComesBack) {
  ASSERT_TRUE(succeeds(history.set_text(rig, "grip", "bones[0]")));
  EXPECT_TRUE(rig->grip == &rig->bones[0]);
  expect_undone_and_redone();
}

TEST_F(LinkUndo, ALinkToAnotherObjectComesBack) {
  ASSERT_TRUE(succeeds(history.set(arm, "leader", &*arm)));
  EXPECT_TRUE(arm->leader == &*arm);
  expect_undone_and_redone();
}

TEST_F(LinkUndo, LinksFollowElementsThatUndoMoves) {
  tain::Transaction step(history, "Add a bone");
  ASSERT_TRUE(succeeds(history.watch(rig, "bones")));
  rig->bones.insert(rig->bones.begin(), body("tail"));
  rig->bones[2].parent = &rig->bones[1];
  arm->grip = &rig->bones[2];
  ASSERT_TRUE(succeeds(step.commit()));
  expect_undone_and_redone();
}

TEST_F(LinkUndo, LinksToRemovedElementsAreClearedAndComeBack) {
  ASSERT_TRUE(succeeds(history.set_text(rig, "bones", "[]")));
  EXPECT_TRUE(arm->grip == nullptr);
  expect_undone_and_redone();
}

TEST_F(LinkUndo, LinksToADestroyedObjectAreClearedAndComeBack) {
  rig->leader = &*arm;
  ASSERT_TRUE(succeeds(history.destroy(arm)));
  EXPECT_TRUE(rig->grip == nullptr && rig->leader == nullptr);
  expect_undone_and_redone();
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_TRUE(rig->leader == &*arm);
}

/// Its own table shows no link.
struct Dock : tain::Object {
  TAIN_CLASS(Dock, tain::bases<tain::Object>)
  TAIN_MEMBER(boats, saved, editable) std::vector<Body> boats;
  TAIN_MEMBER(ropes, saved, editable) std::vector<Rope> ropes;
};

TEST(LinkUndoInLists, LinksOfAnotherObjectsElementsAreClearedAndComeBack) {
  World world;
  tain::History history{world.heap, world.registry};
  ASSERT_TRUE(succeeds(world.registry.add<Dock>()));
  const Root<Dock> near{world.heap.create<Dock>()};
  const Root<Dock> far{world.heap.create<Dock>()};
  far->boats = {body("skiff")};
  near->ropes = {{far->boats.data()}};
  ASSERT_TRUE(succeeds(history.set_text(far, "boats", "[]")));
  EXPECT_TRUE(near->ropes[0].end == nullptr);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_TRUE(near->ropes[0].end == &far->boats.at(0));
}

TEST_F(LinkUndo, TheConsoleShowsAndSetsALink) {
  tain::Console console(registry, {.find = [&](std::string_view) { return tain::View(*rig); }, .names = {}},
                        &history);
  EXPECT_EQ(outcome::text_of(console.run("get rig.bones[1].parent")), "bones[0]");
  EXPECT_TRUE(succeeds(console.run("get rig")));
  ASSERT_TRUE(succeeds(console.run("set rig.bones[1].parent bones[1]")));
  EXPECT_TRUE(rig->bones[1].parent == &rig->bones[1]);
  EXPECT_FALSE(console.run("set rig.grip bones[0].spot"));
  expect_undone_and_redone();
}

}  // namespace
}  // namespace stage::linked
