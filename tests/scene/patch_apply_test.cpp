// apply is all or nothing, runs setters and hooks, follows former names, and keeps what it does not change.
#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <tain/heap.hpp>
#include <utility>
#include <vector>

#include "scene/patch_fixtures.hpp"

namespace patches::applying {

struct Unit : tain::Object {
  TAIN_CLASS(Unit)
  using Grudges = std::map<tain::Ref<Unit>, int>;
  TAIN_MEMBER(id, editable, saved) int id = 0;
  TAIN_MEMBER(leader, editable, saved) tain::Ref<Unit> leader;
  TAIN_MEMBER(friends, editable, saved) std::vector<tain::Weak<Unit>> friends;
  TAIN_MEMBER(grudges, editable, saved) Grudges grudges;
};

/// Its destructor leaves it with a copy assignment that does not compile, and no move.
struct Stubborn {
  TAIN_CLASS(Stubborn)
  ~Stubborn() { parts.clear(); }
  TAIN_MEMBER(parts, saved) Parts parts;
};

struct Gauge {
  TAIN_CLASS(Gauge, tain::partial)
  TAIN_MEMBER(get_level, getter("level"), saved) [[nodiscard]] int get_level() const { return level; }
  TAIN_MEMBER(set_level, setter("level")) void set_level(int wanted) { level = wanted < top ? wanted : top; }
  TAIN_MEMBER(get_top, getter("top"), saved) [[nodiscard]] int get_top() const { return top; }
  TAIN_MEMBER(set_top, setter("top")) void set_top(int wanted) { top = wanted; }

  int level = 5;
  int top = 5;
};

namespace {

TEST(PatchApply, ASetterThatWaitsOnAnotherStillGetsItsValue) {
  Gauge gauge;
  ASSERT_TRUE(succeeds(tain::apply(gauge, tain::diff(gauge, Gauge{8, 9}).value())));
  EXPECT_EQ(gauge.level, 8);
  EXPECT_EQ(gauge.top, 9);
}

TEST(PatchApply, NeedsNoEditableAndHoldsNothingToItsBounds) {
  Machine from;
  Machine to;
  to.fuel = 999;
  to.serial = 7;
  to.wear = 3;
  ASSERT_TRUE(succeeds(tain::apply(from, tain::diff(from, to).value())));
  EXPECT_EQ(from.fuel, 999);
  EXPECT_EQ(from.serial, 7);
  EXPECT_EQ(from.wear, 3);
}

TEST(PatchApply, DoesNotNeedTheOldValuesToMatch) {
  std::vector<int> numbers{7, 8, 9};
  const tain::Patch patch = tain::diff(std::vector{1, 2, 3}, std::vector{5, 2}).value();
  ASSERT_TRUE(succeeds(tain::apply(numbers, patch)));
  EXPECT_EQ(numbers, (std::vector{5, 8}));
}

TEST(PatchApply, EachEditSeesThoseBeforeIt) {
  Machine machine;
  ASSERT_TRUE(succeeds(apply_edits(
      machine,
      {inserting("numbers[0]", "9"), setting("numbers", "[1, 2]"), inserting("numbers[0]", "3"),
       erasing("numbers[1]"), setting("numbers[0]", "4"), inserting("stock[a]", "1"),
       inserting("stock[b]", "1"), erasing("stock[a]"), setting("stock[b]", "2"),
       inserting("crates[0]", "{label=1, cargo={count=1}}"), setting("crates[0].cargo.count", "5")})));
  EXPECT_EQ(machine.numbers, (std::vector{4, 2}));
  EXPECT_EQ(machine.stock, (Stock{{"b", 2}}));
  EXPECT_EQ(machine.crates.at(0).cargo->count, 5);
}

TEST(PatchApply, AFailureChangesNothingAndRunsNoSetterOrHook) {
  const std::pair<Edit, const char*> faults[] = {
      {setting("fule", "1"), R"(has no property "fule"; did you mean "fuel"?)"},
      {setting("serial", "many"), "Machine.serial"},
      {setting("numbers[5]", "1"), "its size is 1"},
      {inserting("numbers[2]", "1"), "its size is 1"},
      {inserting("fuel[0]", "1"), "nothing can be added to or removed from i32"},
      {erasing(""), "cannot be empty"},
      {erasing("stock[tin]"), R"(has no key "tin")"},
      {setting("numbers[", "1"), "missing"},
      {setting("choice[i32]", "1"), "does not hold the alternative"},
      {inserting("parts[0]", "{$type=Nothing}"), "not in the registry"},
      {setting("span.column", "5"), "Machine.span: a span cannot be backwards"},
      {inserting("slots[d]", "1"), "takes no more keys"}};
  for (const auto& [fault, message] : faults) {
    Machine machine;
    machine.crates = crates_of("12");
    machine.stock = {{"rope", 1}};
    machine.slots.entries = {{"a", 1}, {"b", 2}, {"c", 3}};
    const std::string before = text_of(tain::get_text(machine, ""));
    const corpus::Item* const cargo = machine.crates[0].cargo.get();

    const auto report =
        apply_edits(machine, {setting("fuel", "1"), setting("at.x", "1"), erasing("crates[0]"),
                              inserting("numbers[0]", "1"), erasing("stock[rope]"), fault});
    ASSERT_FALSE(report) << fault.path;
    EXPECT_TRUE(report.error().message().contains(message)) << report.error().message();
    EXPECT_EQ(text_of(tain::get_text(machine, "")), before);
    EXPECT_EQ(machine.crates[0].cargo.get(), cargo);
    EXPECT_EQ(machine.log, "");
  }
}

TEST(PatchApply, RefusesAConstObjectAndAValueTooWideForItsBitField) {
  corpus::Unaddressed bits;
  EXPECT_TRUE(fails(apply_edits(std::as_const(bits), {}), ErrorCode::not_editable, "const"));
  EXPECT_TRUE(fails(apply_edits(bits, {setting("small", "8")}), ErrorCode::out_of_range, "bit-field"));
  EXPECT_TRUE(fails(apply_edits(bits, {erasing("row[0]")}), ErrorCode::unsupported, "set it whole"));
}

TEST(PatchApply, SettersAndHooksRunOnceAndOnlyForAChange) {
  Machine machine;
  const std::vector<Edit> edits{setting("at.x", "1"), setting("fuel", "2"), setting("at.y", "3")};
  ASSERT_TRUE(succeeds(apply_edits(machine, edits)));
  EXPECT_EQ(machine.at, (corpus::Vec3{1, 3, 0}));
  EXPECT_EQ(std::exchange(machine.log, ""), "set_at changed ");
  ASSERT_TRUE(succeeds(apply_edits(machine, edits)));
  ASSERT_TRUE(succeeds(apply_edits(machine, {setting("serial", "1")})));
  EXPECT_EQ(machine.log, "");
  ASSERT_TRUE(succeeds(apply_edits(machine, {inserting("numbers[0]", "1"), inserting("numbers[0]", "2")})));
  EXPECT_EQ(machine.log, "changed ");
}

TEST(PatchApply, AFormIsCheckedOnlyWhenItIsComplete) {
  Machine machine;
  ASSERT_TRUE(succeeds(apply_edits(machine, {setting("span.column", "5"), setting("span.row", "6")})));
  EXPECT_EQ(machine.span.low, 5);
  EXPECT_EQ(machine.span.high, 6);
}

TEST(PatchApply, ChangesAMapWhoseAdapterCannotErase) {
  Slots slots{{{"a", 1}, {"b", 2}, {"c", 3}}};
  const auto patch = tain::diff(slots, Slots{{{"b", 2}, {"c", 4}, {"d", 5}}});
  ASSERT_EQ(summary(patch), "-[a] =[c] +[d]");
  ASSERT_TRUE(succeeds(tain::apply(slots, *patch)));
  EXPECT_EQ(text_of(tain::get_text(slots, "")), "{b=2, c=4, d=5}");
}

TEST(PatchApply, PathsAndTypesFollowFormerNames) {
  Machine machine = machine_with("L1");
  const auto report =
      apply_edits(machine, {setting("petrol", "1"), setting("modules[patches::Lamp].strength", "2"),
                            inserting("parts[1]", "{$type=patches::Lamp}"), setting("rust", "1")});
  ASSERT_TRUE(succeeds(report));
  EXPECT_EQ(machine.fuel, 1);
  EXPECT_EQ(parts_of(machine), "L2 L1");
  std::string notes;
  for (const tain::LoadNote& note : report->notes())
    notes += (note.change == tain::LoadChange::renamed ? note.path : "dropped") + " ";
  EXPECT_EQ(notes, "fuel parts parts parts[0].power parts[1] dropped ");
}

TEST(PatchApply, AnUnknownPropertyCanBeDroppedAfterAReload) {
  Machine machine;
  const tain::Patch patch = patch_of({setting("gone", "1"), setting("fuel", "1")});
  const auto report = tain::detail::apply_with(machine, patch, nullptr, {.drops_unknown = true});
  ASSERT_TRUE(succeeds(report));
  EXPECT_TRUE(report->to_string().contains(R"(has no property "gone")"));
  EXPECT_EQ(machine.fuel, 1);
}

TEST(PatchApply, AGivenRegistryAloneFindsTypes) {
  Machine machine;
  const tain::Patch patch = tain::diff(machine, machine_with("M3")).value();
  const tain::Registry empty;
  EXPECT_TRUE(fails(tain::apply(machine, patch, &empty), ErrorCode::not_found, "patches::Motor"));
  ASSERT_TRUE(succeeds(tain::apply(machine, patch)));
  EXPECT_EQ(parts_of(machine), "M3");
}

TEST(PatchApply, JoinedPatchesKnowTheTypesOfBoth) {
  Machine machine;
  tain::Patch patch = tain::diff(machine, machine_with("M3")).value();
  tain::detail::append_patch(patch, tain::diff(machine_with("M3"), machine_with("M3 L4")).value());
  ASSERT_TRUE(succeeds(tain::apply(machine, patch)));
  EXPECT_EQ(parts_of(machine), "M3 L4");
}

std::string secrets_of(const std::vector<Crate>& crates) {
  std::string text;
  for (const Crate& crate : crates) text += crate.secret.empty() ? "?" : crate.secret;
  return text;
}

TEST(PatchApply, ElementsThatShiftOrMoveKeepAllThatTheyHold) {
  std::vector<Crate> crates = crates_of("12345");
  const corpus::Item* const first = crates[0].cargo.get();
  const corpus::Item* const last = crates[4].cargo.get();
  ASSERT_TRUE(succeeds(tain::apply(crates, tain::diff(crates, crates_of("51234")).value())));
  ASSERT_TRUE(succeeds(tain::apply(crates, tain::diff(crates, crates_of("951234")).value())));
  EXPECT_EQ(secrets_of(crates), "?51234");
  EXPECT_EQ(crates[1].cargo.get(), last);
  EXPECT_EQ(crates[2].cargo.get(), first);
}

/// It does not promise that its assignment cannot throw.
struct Loose {
  TAIN_CLASS(Loose, tain::partial)
  Loose() = default;
  Loose(Loose&&) = default;
  // NOLINTNEXTLINE(performance-noexcept-move-constructor)
  Loose& operator=(Loose&&) noexcept(false) = default;
  TAIN_MEMBER(id, saved) int id = 0;
  std::unique_ptr<int> texture;
};

/// It can be moved, but not assigned.
struct Pinned {
  TAIN_CLASS(Pinned, tain::partial)
  TAIN_MEMBER(id, saved) int id = 0;
  std::unique_ptr<int> texture;
  const int kind = 1;
};

template <class T>
int texture_after_a_shift() {
  std::vector<T> items(2);
  std::vector<T> later(1);
  items[1].id = later[0].id = 1;
  items[1].texture = std::make_unique<int>(7);
  EXPECT_TRUE(succeeds(tain::apply(items, tain::diff(items, later).value())));
  return items[0].texture ? *items[0].texture : 0;
}

TEST(PatchApply, AnElementShiftsWholeHoweverItsClassMoves) {
  EXPECT_EQ(texture_after_a_shift<Loose>(), 7);
  EXPECT_EQ(texture_after_a_shift<Pinned>(), 7);
}

TEST(PatchApply, ARecordThatCannotMoveKeepsWhatItsPropertiesOwn) {
  std::deque<Stubborn> list(2);
  const Part* const part = list[1].parts.emplace_back(tain::make_unique<Light>()).get();
  ASSERT_TRUE(succeeds(apply_edits(list, {erasing("[0]")})));
  ASSERT_EQ(list.size(), 1U);
  EXPECT_EQ(list[0].parts.at(0).get(), part);
}

TEST(PatchApply, PointersToOneObjectShareItUntilTheyDiffer) {
  using Lists = std::vector<std::shared_ptr<std::vector<int>>>;
  const auto list = [](std::vector<int> numbers) {
    return std::make_shared<std::vector<int>>(std::move(numbers));
  };
  Lists lists(2, list({1}));
  const Lists apart{list({1}), list({1})};
  ASSERT_TRUE(succeeds(tain::apply(lists, tain::diff(apart, Lists{list({1, 2}), list({1, 2})}).value())));
  EXPECT_EQ(lists[0], lists[1]);
  EXPECT_EQ(*lists[0], (std::vector{1, 2}));
  ASSERT_TRUE(succeeds(tain::apply(lists, tain::diff(lists, Lists{list({1}), list({2})}).value())));
  EXPECT_EQ(text_of(tain::get_text(lists, "")), "[[1], [2]]");
}

TEST(PatchApply, RefsAreValuesAndAlignByIdentity) {
  tain::Heap heap;
  const tain::Ref<Unit> a = heap.create<Unit>();
  const tain::Ref<Unit> b = heap.create<Unit>();
  const tain::Ref<Unit> c = heap.create<Unit>();
  const tain::Ref<Unit> from = heap.create<Unit>();
  const tain::Ref<Unit> to = heap.create<Unit>();
  from->leader = a;
  from->friends = {a, b};
  to->leader = b;
  to->friends = {b, c};
  to->grudges[c] = 1;
  b->id = 2;
  const auto patch = tain::diff(*from, *to);
  ASSERT_EQ(summary(patch), "=leader -friends[0] +friends[1] =grudges");

  ASSERT_TRUE(succeeds(tain::apply(*from, *patch)));
  EXPECT_TRUE(from->leader == b && from->friends == to->friends && from->grudges == to->grudges);
  ASSERT_TRUE(succeeds(tain::apply(*from, tain::invert(*patch))));
  EXPECT_TRUE(from->leader == a && from->friends.at(0) == a && from->grudges.empty());

  EXPECT_TRUE(
      fails(apply_edits(*from, {setting("leader.id", "1")}), ErrorCode::unsupported, "another object"));
  EXPECT_TRUE(
      fails(tain::detail::lasting_path(*from, "leader.id"), ErrorCode::unsupported, "another object"));
  EXPECT_EQ(a->id, 0);
}

TEST(PatchApply, APatchKeepsNoObjectAlive) {
  tain::Heap heap;
  const tain::Root<Unit> unit(heap.create<Unit>());
  const tain::Root<Unit> other(heap.create<Unit>());
  other->leader = heap.create<Unit>();
  const tain::Patch patch = tain::diff(*unit, *other).value();
  other->leader = nullptr;
  heap.collect();
  unit->leader = other;
  ASSERT_TRUE(succeeds(tain::apply(*unit, patch)));
  EXPECT_FALSE(unit->leader);
}

TEST(ContainerEdit, InsertsErasesAndReordersElements) {
  using tain::detail::edit_list;
  using tain::detail::nowhere;
  Machine machine;
  machine.crates = crates_of("123");
  ASSERT_TRUE(succeeds(edit_list(machine, "crates", 0, 2)));
  ASSERT_TRUE(succeeds(edit_list(machine, "crates", nowhere, 1)));
  ASSERT_TRUE(succeeds(edit_list(machine, "crates", 2, nowhere)));
  EXPECT_TRUE(fails(edit_list(machine, "crates", 3, 0), ErrorCode::not_found, "its size is 3"));
  EXPECT_TRUE(fails(edit_list(machine, "crates", 0, 3), ErrorCode::not_found, "its size is 3"));
  EXPECT_TRUE(fails(edit_list(machine, "serial", nowhere, 0), ErrorCode::not_editable));
  EXPECT_EQ(secrets_of(machine.crates), "2?1");
  ASSERT_TRUE(succeeds(edit_list(machine, "numbers", nowhere, 0)));
  EXPECT_EQ(machine.log, "changed ");

  corpus::Unaddressed fixed = corpus::full().unaddressed;
  ASSERT_TRUE(succeeds(edit_list(fixed, "bits", 0, nowhere)));
  ASSERT_TRUE(succeeds(edit_list(fixed, "row", 2, 0)));
  EXPECT_TRUE(fails(edit_list(fixed, "row", 0, nowhere), ErrorCode::unsupported));
  EXPECT_EQ(fixed.bits, (std::vector{false, true}));
  EXPECT_EQ(text_of(tain::get_text(fixed, "row")), "[3, 1, 2]");
}

TEST(ContainerEdit, AddsAndRemovesEntries) {
  using tain::detail::edit_map;
  Machine machine;
  machine.stock = {{"rope", 2}};
  ASSERT_TRUE(succeeds(edit_map(machine, "stock", "tin", true)));
  EXPECT_TRUE(fails(edit_map(machine, "stock", "rope", true), ErrorCode::clash, "already"));
  ASSERT_TRUE(succeeds(edit_map(machine, "stock", "rope", false)));
  EXPECT_TRUE(fails(edit_map(machine, "stock", "rope", false), ErrorCode::not_found, "no key"));
  EXPECT_EQ(machine.stock, (Stock{{"tin", 0}}));
  EXPECT_EQ(machine.log, "changed changed ");
}

}  // namespace
}  // namespace patches::applying
