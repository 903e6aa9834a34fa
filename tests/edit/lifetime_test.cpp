// Creating and destroying through a history, what it keeps alive, and its memory cap.
#include "edit/desk.hpp"

namespace edit_lifetime_test {

using namespace desk;
using EditLifetime = Desk;

struct Knot {
  TAIN_CLASS(Knot)
  TAIN_MEMBER(ends, editable) std::vector<std::shared_ptr<Knot>> ends;
};

/// It has no default constructor, so it cannot be cloned.
struct Gauge {
  TAIN_CLASS(Gauge)
  explicit Gauge(int start) : level(start) {}
  TAIN_MEMBER(level, editable) int level;
};

struct Tangle : tain::Object {
  TAIN_CLASS(Tangle, tain::bases<tain::Object>)
  explicit Tangle(int level) : gauge(level) {}
  TAIN_MEMBER(gauge, editable) Gauge gauge;
  TAIN_MEMBER(knot, editable) std::shared_ptr<Knot> knot;
};

TEST_F(EditLifetime, NeitherAnObjectNorItsPartsNeedADefaultConstructor) {
  const Ref<Tangle> tangle = heap.create<Tangle>(3);
  history.begin("Fill");
  ASSERT_TRUE(succeeds(history.watch(tangle)));
  tangle->gauge.level = 9;
  ASSERT_TRUE(history.commit() && history.undo());
  EXPECT_EQ(tangle->gauge.level, 3);
}

TEST_F(EditLifetime, UndoBringsBackACycleOfSharedPointers) {
  const Ref<Tangle> tangle = heap.create<Tangle>(3);
  const auto knot = tangle->knot = std::make_shared<Knot>();
  knot->ends = {knot, knot};
  EXPECT_TRUE(history.destroy(tangle) && history.undo());
  EXPECT_EQ(tangle->knot, knot);
  ASSERT_TRUE(history.set(tangle, "knot", nullptr) && history.undo());
  ASSERT_NE(tangle->knot, nullptr);
  EXPECT_EQ(tangle->knot->ends, (std::vector{tangle->knot, tangle->knot}));
  tangle->knot->ends.clear();
  knot->ends.clear();
}

TEST_F(EditLifetime, ADestroyedObjectReadsNullAndComesBackAsItWas) {
  const Weak<Unit> weak = b;
  const Unit* const address = b.get();
  a->target = b;
  b->grams = 1234;
  b->target = heap.create<Unit>();
  ASSERT_TRUE(succeeds(history.destroy(b)));
  heap.collect();
  EXPECT_FALSE(b || weak || weak.lock() || root_b || a->target.get() != nullptr);
  EXPECT_EQ(heap.size(), 2U);
  EXPECT_EQ(heap.statistics().at(0).count, 2U);
  EXPECT_TRUE(fails(history.destroy(b), ErrorCode::not_found));
  heap.destroy(b);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(a->target.get(), address);
  EXPECT_TRUE(weak && root_b && b->target);
  EXPECT_EQ(b->grams, 1234);
  EXPECT_EQ(heap.size(), 3U);
  ASSERT_TRUE(history.redo());
  EXPECT_FALSE(b);
}

TEST_F(EditLifetime, ARootThatMovesWhileItsObjectIsDestroyedWorksAfterUndo) {
  ASSERT_TRUE(history.destroy(b));
  const Root<Unit> moved = std::move(root_b);
  EXPECT_FALSE(moved);
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(moved.ref(), b);
}

TEST_F(EditLifetime, TheDestructorRunsWhenTheStepIsDropped) {
  const std::weak_ptr<int> destroyed = b->life;
  ASSERT_TRUE(history.destroy(b));
  const Ref<Unit> made = tain::cast<Unit>(history.create(tain::type_of<Unit>()).value());
  const std::weak_ptr<int> created = made->life;
  EXPECT_EQ(history.undo_label(), "Create desk::Unit");
  ASSERT_TRUE(history.undo());
  heap.collect();
  EXPECT_FALSE(made || created.expired());
  ASSERT_TRUE(history.set(a, "health", 1));
  EXPECT_TRUE(created.expired());
  EXPECT_FALSE(destroyed.expired());
  history.clear();
  EXPECT_TRUE(destroyed.expired());
  EXPECT_EQ(history.bytes(), 0U);
  EXPECT_EQ(heap.size(), 1U);
}

TEST_F(EditLifetime, AnObjectThatATransactionCreatesAndDestroysOrCancelsLeavesNothing) {
  for (const bool cancels : {false, true}) {
    history.begin("Brief");
    const Ref<Unit> made = heap.create<Unit>();
    const std::weak_ptr<int> life = made->life;
    history.created(made);
    ASSERT_TRUE(history.set(made, "health", 4));
    ASSERT_TRUE(cancels ? history.cancel().has_value() : history.destroy(made) && history.commit());
    EXPECT_TRUE(life.expired());
    EXPECT_FALSE(history.can_undo());
  }
}

TEST_F(EditLifetime, WhatAPatchRefersToLivesAsLongAsItsStep) {
  const Ref<Unit> dropped = heap.create<Unit>();
  a->friends = {dropped};
  ASSERT_TRUE(history.set_text(a, "friends", "[]"));
  heap.collect();
  EXPECT_EQ(heap.why_alive(dropped), "(undo history)");
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(heap.why_alive(dropped), "a.friends[0]");
  ASSERT_TRUE(history.redo());
  history.clear();
  heap.collect();
  EXPECT_FALSE(dropped);
}

TEST_F(EditLifetime, DestroyAndUndoAreSafeAtEveryPointOfAnIncrementalCycle) {
  for (int destroy_at = 0; destroy_at < 8; ++destroy_at) {
    for (int undo_at = destroy_at; undo_at < 10; ++undo_at) {
      heap.collect();
      const Ref<Unit> victim = a->target = heap.create<Unit>();
      const Ref<Unit> child = victim->target = heap.create<Unit>();
      if (undo_at % 3 == 0) {
        ASSERT_TRUE(heap.make_cluster(victim));
      }
      for (int step = 0; step < 20; ++step) {
        if (step == destroy_at) {
          ASSERT_TRUE(history.destroy(victim));
        }
        if (step == destroy_at) a->target = nullptr;
        if (step == undo_at) {
          ASSERT_TRUE(history.undo());
        }
        if (step == undo_at) b->target = std::exchange(victim->target, nullptr);
        heap.step({});
      }
      ASSERT_TRUE(victim && child) << destroy_at << " " << undo_at;
      history.clear();
    }
  }
}

TEST_F(EditLifetime, ObjectsThatTheGameDestroysArePassedOver) {
  const Ref<tain::Object> made = history.create(tain::type_of<Unit>()).value();
  history.begin("Both");
  ASSERT_TRUE(history.set(a, "health", 1) && history.set(b, "health", 1) && history.commit());
  history.begin("Open");
  ASSERT_TRUE(history.set(b, "health", 2));
  heap.destroy(b);
  heap.destroy(made);
  const Root<Unit> in_its_slot(heap.create<Unit>());
  ASSERT_TRUE(history.commit() && history.undo() && history.undo());
  EXPECT_EQ(a->health, 100);
  EXPECT_TRUE(in_its_slot);
  ASSERT_TRUE(history.redo() && history.redo());
  EXPECT_EQ(a->health, 1);
  EXPECT_FALSE(b || made);
}

TEST_F(EditLifetime, AHistoryMayOutliveItsHeap) {
  auto brief = std::make_unique<tain::Heap>();
  tain::History own(*brief, registry);
  const Ref<Unit> unit = brief->create<Unit>();
  const std::weak_ptr<int> life = unit->life;
  ASSERT_TRUE(own.set(unit, "health", 1) && own.destroy(unit));
  brief.reset();
  EXPECT_TRUE(life.expired());
}

TEST_F(EditLifetime, TheCapDropsTheOldestSteps) {
  tain::History small(heap, registry, {.max_bytes = 4000});
  for (int health = 1; health <= 50; ++health) {
    ASSERT_TRUE(small.set(a, "health", health));
    ASSERT_LE(small.bytes(), 4000U);
  }
  int undone = 0;
  while (small.undo()) ++undone;
  EXPECT_TRUE(undone > 2 && undone < 50) << undone;
  EXPECT_EQ(a->health, 50 - undone);
}

TEST_F(EditLifetime, TheCapCountsWhatADestroyedObjectOwns) {
  tain::History small(heap, registry, {.max_bytes = 150'000});
  a->name.assign(100'000, 'a');
  b->items.resize(100'000 / sizeof(corpus::Item));
  const std::weak_ptr<int> first = a->life;
  ASSERT_TRUE(small.destroy(a));
  EXPECT_GT(small.bytes(), 100'000U);
  ASSERT_TRUE(small.destroy(b));
  EXPECT_TRUE(first.expired());
  ASSERT_TRUE(small.undo());
  EXPECT_LT(small.bytes(), 1000U);
}

TEST_F(EditLifetime, AStepLargerThanTheCapIsRefusedAndCostsNoOtherStep) {
  tain::History small(heap, registry, {.max_bytes = 4000});
  ASSERT_TRUE(small.set(a, "health", 1));
  EXPECT_TRUE(fails(small.set(a, "name", std::string(5000, 'x')), ErrorCode::limit, "max_bytes"));
  EXPECT_EQ(a->name, "");
  b->name.assign(5000, 'x');
  EXPECT_TRUE(fails(small.destroy(b), ErrorCode::limit, "was taken back"));
  EXPECT_TRUE(b);
  EXPECT_EQ(small.undo_label(), "Set health");
}

}  // namespace edit_lifetime_test
