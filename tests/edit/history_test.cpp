// Edits, transactions and gestures.
#include <tain/edit.hpp>

#include <tain/detail/edit/history.hpp>

#include "edit/desk.hpp"

namespace edit_history_test {

using namespace desk;
using EditHistory = Desk;

TEST_F(EditHistory, EachSetIsAStepThatCanBeUndoneAndRedone) {
  ASSERT_TRUE(succeeds(history.set(a, "health", 61)));
  ASSERT_TRUE(succeeds(history.set_text(a, "position.y", "2.5")));
  EXPECT_EQ(history.undo_label(), "Set position.y");
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(a->position.y, 0);
  EXPECT_EQ(a->health, 61);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(a->health, 100);
  EXPECT_TRUE(fails(history.undo(), ErrorCode::not_found, "nothing to undo"));
  EXPECT_EQ(history.redo_label(), "Set health");
  ASSERT_TRUE(history.redo() && history.redo());
  EXPECT_EQ(a->health, 61);
  EXPECT_EQ(a->position.y, 2.5F);
  EXPECT_FALSE(history.can_redo());
}

TEST_F(EditHistory, OnlyARealChangeMakesAStepAndEndsRedo) {
  ASSERT_TRUE(history.set(a, "health", 61) && history.undo());
  EXPECT_TRUE(succeeds(history.set(a, "health", 100)));
  EXPECT_TRUE(fails(history.set(a, "health", 101), ErrorCode::out_of_range));
  EXPECT_TRUE(fails(history.set(a, "helth", 1), ErrorCode::not_found, "did you mean \"health\""));
  EXPECT_TRUE(fails(history.set({}, "health", 1), ErrorCode::not_found));
  EXPECT_FALSE(history.can_undo() || history.is_open());
  EXPECT_TRUE(history.can_redo());
  ASSERT_TRUE(history.set(a, "health", 5));
  EXPECT_FALSE(history.can_redo());
}

TEST_F(EditHistory, UndoRunsSettersAndHooksAndRestoresWhatAHookChanged) {
  ASSERT_TRUE(history.set(a, "mass", 7) && history.set(a, "cap", 40));
  EXPECT_EQ(a->health, 40);
  ASSERT_TRUE(history.undo() && history.undo());
  EXPECT_EQ(a->health, 100);
  EXPECT_EQ(a->cap_changes, 2);
  EXPECT_EQ(a->grams, 1000);
}

TEST_F(EditHistory, APathThroughARefIsRecordedOnTheObjectThatChanges) {
  a->target = b;
  ASSERT_TRUE(succeeds(history.set(a, "target.health", 3)));
  a->target = nullptr;
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(b->health, 100);
}

TEST_F(EditHistory, OnePathThroughARefThatChangesIsRecordedOnBothObjects) {
  a->target = a;
  history.begin("Both");
  ASSERT_TRUE(history.set(a, "target.health", 3) && history.set(a, "target", b));
  ASSERT_TRUE(history.set(a, "target.health", 4) && history.commit() && history.undo());
  EXPECT_EQ(a->health + b->health, 200);
}

TEST_F(EditHistory, AKeyThatASetAddedGoesAway) {
  ASSERT_TRUE(history.set(a, "stock[iron ore]", 2) && history.set(a, "stock[iron ore]", 3) && history.undo());
  EXPECT_EQ(a->stock.at("iron ore"), 2);
  ASSERT_TRUE(history.undo());
  EXPECT_TRUE(a->stock.empty());
}

TEST_F(EditHistory, WatchingAPathRecordsNothingElseAndReadsNothingElse) {
  tain::Transaction transaction(history, "Plain C++");
  ASSERT_TRUE(succeeds(history.watch(a, "position")));
  a->position.x = 4;
  a->health = 9;
  ASSERT_TRUE(transaction.commit() && history.undo());
  EXPECT_EQ(a->position.x, 0);
  EXPECT_EQ(a->health, 9);
  EXPECT_EQ(a->mass_reads, 0);
  EXPECT_TRUE(fails(transaction.commit(), ErrorCode::unsupported, "already"));
}

TEST_F(EditHistory, AWiderWatchKeepsTheOlderValuesInsideIt) {
  a->items = {{"rope", 1}, {"torch", 2}};
  history.begin("Tidy");
  ASSERT_TRUE(history.set(a, "items[1].count", 9) && history.watch(a));
  a->items.erase(a->items.begin());
  ASSERT_TRUE(history.set(a, "items[0].count", 8) && history.commit() && history.undo());
  EXPECT_EQ(a->items, (std::vector<corpus::Item>{{"rope", 1}, {"torch", 2}}));
}

TEST_F(EditHistory, TheOutermostTransactionMakesTheStepAndAnInnerCancelTakesBackOnlyItsOwn) {
  history.begin("Outer");
  ASSERT_TRUE(history.set(a, "health", 50));
  {
    const tain::Transaction cancelled(history, "Inner");
    ASSERT_TRUE(history.set(a, "health", 20) && history.destroy(b));
  }
  EXPECT_EQ(a->health, 50);
  history.begin("Inner");
  ASSERT_TRUE(history.set(a, "health", 30) && history.set(b, "health", 30) && history.commit());
  EXPECT_TRUE(fails(history.undo(), ErrorCode::unsupported, "transaction is open"));
  ASSERT_TRUE(history.commit());
  EXPECT_EQ(history.undo_label(), "Outer");
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(a->health + b->health, 200);
  EXPECT_FALSE(history.can_undo());
}

TEST_F(EditHistory, MisuseIsAnError) {
  EXPECT_TRUE(fails(history.commit(), ErrorCode::unsupported, "call begin"));
  EXPECT_TRUE(fails(history.cancel(), ErrorCode::unsupported, "call begin"));
  EXPECT_TRUE(fails(history.watch(a), ErrorCode::unsupported, "call begin"));
  tain::Heap other;
  EXPECT_TRUE(fails(history.destroy(other.create<Unit>()), ErrorCode::unsupported, "another heap"));
  EXPECT_TRUE(fails(history.create(tain::type_of<Weapon>()), ErrorCode::unsupported));
}

TEST_F(EditHistory, ADragOverSeveralObjectsIsOneStepAndCopiesOnlyOnce) {
  a->target = heap.create<Unit>();
  a->target->name = "held by the snapshot alone";
  history.begin("Drag");
  for (int frame = 0; frame < 50; ++frame) {
    for (const Ref<Unit> unit : {a, b})
      ASSERT_TRUE(history.watch(unit) && history.set(unit, "health", frame));
    a->target = nullptr;
    frame % 2 == 0 ? heap.collect() : void(heap.step({}));
  }
  EXPECT_EQ(a->mass_reads, 1);
  ASSERT_TRUE(history.commit() && history.undo());
  EXPECT_EQ(a->health + b->health, 200);
  EXPECT_EQ(a->target->name, "held by the snapshot alone");
  EXPECT_FALSE(history.can_undo());
}

TEST_F(EditHistory, TheFramesOfAGestureAreOneStepThatDoesNotGrow) {
  const auto frame = [&](std::uint64_t gesture, int health) {
    tain::Transaction transaction(history, "Drag", gesture);
    return history.set(a, "health", health) && history.set(b, "health", health) && transaction.commit();
  };
  ASSERT_TRUE(frame(7, 1));
  const std::size_t bytes = history.bytes();
  for (int health = 2; health < 60; ++health) ASSERT_TRUE(frame(7, health));
  EXPECT_EQ(history.bytes(), bytes);
  ASSERT_TRUE(frame(8, 70) && frame(8, 59));
  EXPECT_EQ(history.bytes(), bytes) << "a gesture that ends where it began is no step";
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(a->health + b->health, 200);
  EXPECT_FALSE(history.can_undo());
  ASSERT_TRUE(history.redo() && frame(7, 80) && history.undo());
  EXPECT_EQ(b->health, 59);
}

TEST_F(EditHistory, AReferenceIsTakenOutOfAShiftedListByIdentity) {
  const Ref<Unit> first = heap.create<Unit>();
  const Ref<Unit> later = heap.create<Unit>();
  a->friends = {first};
  history.begin("Befriend");
  ASSERT_TRUE(history.watch(a));
  a->friends.push_back(b);
  ASSERT_TRUE(history.commit());
  a->friends = {b, later};
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_TRUE(a->friends == std::vector{later});
  a->friends.clear();
  ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_TRUE(a->friends == std::vector{b});
  a->friends = {first, later};
  EXPECT_TRUE(fails(history.undo(), ErrorCode::not_found, "no longer has the element"));
  EXPECT_EQ(a->friends.size(), 2U);
}

TEST_F(EditHistory, AStepThatNoLongerFitsChangesNothingAndIsDropped) {
  for (const bool a_first : {false, true}) {
    a->items = {{"rope", 1}};
    ASSERT_TRUE(history.set(b, "name", "older"));
    history.begin("Both");
    if (a_first) {
      ASSERT_TRUE(history.watch(a));
    }
    ASSERT_TRUE(history.set(b, "cap", 5) && history.set(a, "items[0].count", 2) && history.commit());
    a->items.clear();
    const int hooks = b->cap_changes;
    EXPECT_TRUE(
        fails(history.undo(), ErrorCode::not_found, "cannot undo \"Both\", so that step was dropped"));
    EXPECT_EQ(b->cap, 5);
    EXPECT_EQ(b->cap_changes, hooks);
    ASSERT_TRUE(history.undo());
    EXPECT_EQ(b->name, "");
    b->cap = 100;
  }
}

TEST_F(EditHistory, AFailureThatAHookCausesTakesTheOtherObjectsBack) {
  a->items = {{"rope", 1}};
  history.begin("Both");
  ASSERT_TRUE(history.set(a, "items[0].count", 2) && history.set(b, "cap", 5) && history.commit());
  b->when_capped = [&] { a->items.clear(); };
  EXPECT_FALSE(history.undo());
  EXPECT_EQ(b->cap, 5);
}

TEST_F(EditHistory, WhatAHookAsksDuringAnUndoIsNotRecorded) {
  ASSERT_TRUE(history.set(a, "cap", 5));
  a->when_capped = [&] {
    EXPECT_TRUE(succeeds(history.set(b, "health", 1)));
    EXPECT_TRUE(fails(history.undo(), ErrorCode::unsupported, "from a hook"));
  };
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(b->health, 1);
  EXPECT_FALSE(history.can_undo());
  EXPECT_TRUE(history.can_redo());
}

TEST_F(EditHistory, ATypeThatTheRegistryLacksComesBackUntilAReloadForgetsIt) {
  const tain::Registry empty;
  tain::History own(heap, empty);
  a->shape = tain::make_unique<corpus::Circle>();
  ASSERT_TRUE(own.set(a, "shape", nullptr) && own.undo());
  EXPECT_EQ(a->shape->identity().first, "circle");
  own.begin("Open");
  EXPECT_TRUE(fails(tain::detail::HistoryAccess::check_reload(own), ErrorCode::unsupported, "is open"));
  ASSERT_TRUE(own.cancel() && own.redo() && tain::detail::HistoryAccess::check_reload(own));
  tain::detail::HistoryAccess::forget_types(own);
  EXPECT_TRUE(fails(own.undo(), ErrorCode::not_found, "corpus::Circle"));
}

}  // namespace edit_history_test
