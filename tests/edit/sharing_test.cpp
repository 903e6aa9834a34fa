// Undo and redo of changes to a graph of shared pointers.
#include <random>
#include <string>

#include "edit/desk.hpp"
#include "support/knots.hpp"

namespace edit_sharing_test {

using namespace desk;
using EditSharing = Desk;

struct Mast : tain::Object {
  TAIN_CLASS(Mast, tain::bases<tain::Object>)
  TAIN_MEMBER(rope, editable) knots::Rope rope;
  TAIN_MEMBER(spare, editable) knots::KnotPtr spare;
};

TEST_F(EditSharing, UndoKeepsWhatAWatchedObjectShares) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const knots::Untie untie;
    std::mt19937 random(seed);
    const Ref<Mast> mast = heap.create<Mast>();
    knots::tangle({&mast->rope}, random, 10);
    const std::string before = shape_of(mast->rope);
    history.begin("Tangle");
    ASSERT_TRUE(succeeds(history.watch(mast))) << seed;
    knots::tangle({&mast->rope}, random, 3);
    const std::string after = shape_of(mast->rope);
    ASSERT_TRUE(succeeds(history.commit())) << seed;
    if (after == before) continue;
    ASSERT_TRUE(succeeds(history.undo())) << seed;
    ASSERT_EQ(shape_of(mast->rope), before) << seed;
    ASSERT_TRUE(succeeds(history.redo())) << seed;
    ASSERT_EQ(shape_of(mast->rope), after) << seed;
  }
}

TEST_F(EditSharing, UndoEditsASharedObjectOnlyIfItWasEdited) {
  const Ref<Mast> mast = heap.create<Mast>();
  const knots::KnotPtr common = mast->rope.left = knots::knot(1);
  mast->spare = knots::knot(2);
  history.begin("Share");
  ASSERT_TRUE(succeeds(history.watch(mast)));
  mast->spare = common;
  ASSERT_TRUE(history.commit() && history.undo());
  EXPECT_EQ(mast->spare->value, 2);
  EXPECT_EQ(common->value, 1);

  ASSERT_TRUE(history.set(mast, "rope.left.value", 5) && history.undo());
  EXPECT_EQ(mast->rope.left, common);
  EXPECT_EQ(common->value, 1);
}

}  // namespace edit_sharing_test
