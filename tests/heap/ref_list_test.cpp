// A RefList is a vector of Refs, to the program and to the tables.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "heap/cells.hpp"

namespace cells::ref_list_test {

struct OnlyDeclared;

struct Roster {
  TAIN_CLASS(Roster)
  TAIN_MEMBER(members, editable) RefList<OnlyDeclared> members;
};

static_assert(std::ranges::contiguous_range<RefList<Cell>> && std::regular<RefList<OnlyDeclared>>);
static_assert(std::is_nothrow_move_constructible_v<RefList<Cell>> &&
              std::is_nothrow_swappable_v<RefList<Cell>>);

/// What the list holds after each of a series of changes.
template <class List>
std::vector<Refs> history_of(Ref<Cell> a, Ref<Cell> b, Ref<Direct> c) {
  std::vector<Refs> states;
  List list{a, b};
  const auto note = [&] { states.emplace_back(list.cbegin(), list.cend()); };
  list.push_back(c), list.emplace_back(), list.emplace(list.begin(), b), note();
  list.insert(list.begin() + 1, 2, c), list.insert(list.end(), {a, a}), note();
  list.insert(list.begin(), states[0].begin(), states[0].end()), note();
  list.erase(list.erase(list.begin() + 2), list.begin() + 4), list.pop_back(), note();
  list[0] = list.at(1) = list.front() = list.back() = *list.rbegin() = c, note();
  std::ranges::sort(list), note();
  EXPECT_EQ(erase(list, nullptr), 1U);
  erase_if(list, [&](Ref<Cell> ref) { return ref == b; }), note();
  List other(3, b);
  swap(list, other), list.resize(5, a), note();
  list = std::move(other), note();
  list.assign(2, a), list.reserve(40), note();
  EXPECT_TRUE(list == List({a, a}) && list != List{a} && List{a} < list && list.capacity() >= 40);
  list = {b}, list.shrink_to_fit(), note();
  list.clear(), note();
  return states;
}

TEST(RefList, ChangesAsAVectorDoes) {
  tain::Heap heap;
  const Ref<Cell> a = heap.create<Cell>();
  const Ref<Cell> b = heap.create<Cell>();
  const Ref<Direct> c = heap.create<Direct>();
  EXPECT_EQ(history_of<RefList<Cell>>(a, b, c), history_of<Refs>(a, b, c));
  const RefList<Cell> list = Refs{a, b};
  const Refs& vector = list;
  EXPECT_EQ(vector, (Refs{a, b}));
  EXPECT_EQ(std::span<const Ref<Cell>>(list).back(), b);
}

TEST(RefList, KeepsItsObjectsAliveAndNamesThePathToThem) {
  tain::Heap heap;
  const tain::Root<Listed> root{heap.create<Listed>(), "root"};
  const Ref<Owner> owner = heap.create<Owner>();
  root->spares = {nullptr, owner};
  const Ref<Cell> deep = owner->part->items.emplace_back(heap.create<Cell>());
  heap.collect();
  EXPECT_EQ(heap.why_alive(deep), "root.spares[1].part.items[0]");
  root->spares.pop_back();
  heap.collect();
  EXPECT_EQ(heap.size(), 1U);
}

TEST(RefList, IsASequenceToTheTables) {
  tain::Heap heap;
  const Ref<Listed> listed = heap.create<Listed>();
  const Ref<Cell> cell = heap.create<Cell>();
  listed->items = {listed, nullptr};
  ASSERT_TRUE(tain::set(*listed, "items[1]", cell));
  ASSERT_TRUE(tain::set(*listed, "items[1].uses", 7));
  EXPECT_EQ(cell->uses, 7);
  const tain::Value copy = tain::clone(listed->items).value();
  EXPECT_EQ(*copy.get_if<RefList<Cell>>(), listed->items);
  EXPECT_TRUE(tain::equal(copy, listed->items));
  EXPECT_FALSE(tain::equal(copy, listed->spares));
  const tain::Type& type = tain::type_of<Roster>().find_property("members")->type();
  EXPECT_EQ(type.kind(), tain::Kind::sequence);
  EXPECT_EQ(type.name(), "ref_list<cells::ref_list_test::OnlyDeclared>");
}

TEST(RefList, MayOutliveTheObjectAndTheHeapThatItCameFrom) {
  auto heap = std::make_unique<tain::Heap>();
  const tain::Root<Listed> root{heap->create<Listed>()};
  root->items = {root.ref()};
  while (!heap->step({})) continue;
  RefList<Cell> copied = root->items;
  RefList<Cell> moved = std::move(root->items);
  heap.reset();
  copied.push_back(moved[0]);
  moved.swap(copied);
  EXPECT_EQ(moved.size(), 2U);
}

}  // namespace cells::ref_list_test
