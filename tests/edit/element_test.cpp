// Undo and redo find their elements in lists that the game has changed since.

#include <string>

#include "edit/desk.hpp"

namespace desk::element_test {

struct UndoElements : Desk {
  UndoElements() { a->items = {{"coin", 3}, {"bone", 1}, {"gem", 9}}; }

  [[nodiscard]] std::string items() const {
    std::string text;
    for (const corpus::Item& item : a->items) text += item.name + std::to_string(item.count) + " ";
    return text;
  }
};

TEST_F(UndoElements, AStepFollowsItsElementThroughEachShift) {
  ASSERT_TRUE(succeeds(history.set(a, "items[1].count", 5)));
  a->items.erase(a->items.begin());
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(items(), "bone1 gem9 ");
  a->items = {{"gem", 9}, {"axe", 1}, {"bone", 1}};
  ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_EQ(items(), "gem9 axe1 bone5 ");
}

TEST_F(UndoElements, AStepWhoseElementIsGoneIsReportedAndChangesNothing) {
  ASSERT_TRUE(succeeds(history.set(a, "items[1].count", 5)));
  a->items.erase(a->items.begin() + 1);
  EXPECT_TRUE(fails(history.undo(), ErrorCode::not_found, "no longer has the element"));
  EXPECT_EQ(items(), "coin3 gem9 ");
}

TEST_F(UndoElements, InsertsAndErasesAreTakenBackWhereTheyAreNow) {
  tain::Transaction step(history, "Swap");
  ASSERT_TRUE(succeeds(history.watch(a, "items")));
  a->items = {{"coin", 3}, {"gem", 9}, {"axe", 2}};
  ASSERT_TRUE(succeeds(step.commit()));
  a->items.insert(a->items.begin(), {"map", 1});
  a->items.push_back({"key", 1});
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(items(), "map1 coin3 bone1 gem9 key1 ");
}

TEST_F(UndoElements, ALongListIsFollowedAndADistantTwinIsNotTakenForTheElement) {
  a->items.clear();
  for (int i = 0; i < 400; ++i) a->items.push_back({"i" + std::to_string(i), 1});
  a->items[150] = {"i50", 5};
  ASSERT_TRUE(succeeds(history.set(a, "items[20].count", 7)));
  ASSERT_TRUE(succeeds(history.set(a, "items[50].count", 5)));
  a->items.erase(a->items.begin() + 50);
  a->items.erase(a->items.begin());
  EXPECT_FALSE(history.undo());
  EXPECT_EQ(a->items[148].count, 5);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(a->items[19].count, 1);
}

TEST_F(UndoElements, ADragGoesOnWhileTheGameShiftsTheList) {
  for (const char* const path : {"items[1].count", "items[0].count"}) {
    history.begin("Drag", 7);
    ASSERT_TRUE(succeeds(history.set(a, path, static_cast<int>(a->items.size()) * 10)));
    ASSERT_TRUE(succeeds(history.commit()));
    if (a->items.size() == 3) a->items.erase(a->items.begin());
  }
  EXPECT_EQ(items(), "bone20 gem9 ");
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(items(), "bone1 gem9 ");
}

}  // namespace desk::element_test
