// diff finds few edits, and applying them, or their inverse, gives exactly the other value.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <list>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "scene/patch_fixtures.hpp"

namespace patches::diffing {
namespace {

using corpus::Everything;

/// Patches `object` into `target` and back into `original`, which it equals at first.
template <class T>
testing::AssertionResult goes_there_and_back(T& object, const T& original, const T& target) {
  const tain::Result<tain::Patch> patch = tain::diff(object, target);
  if (!patch) return succeeds(patch);
  for (const bool undoes : {false, true}) {
    const auto report = tain::apply(object, undoes ? tain::invert(*patch) : *patch);
    if (!report) return succeeds(report);
    if (!report->clean()) return testing::AssertionFailure() << report->to_string();
    if (!(object == (undoes ? original : target)))
      return testing::AssertionFailure()
             << (undoes ? "undoing " : "applying ") << summary(patch).substr(0, 999);
  }
  return testing::AssertionSuccess();
}

template <class T>
std::size_t edits_between(const T& from, const T& to) {
  T object = from;
  EXPECT_TRUE(goes_there_and_back(object, from, to));
  return tain::diff(from, to).value().edits().size();
}

/// Small numbers, so that two draws often agree.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  int below(int limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>((state_ >> 33U) % static_cast<unsigned>(limit));
  }
  bool flip() { return below(2) == 0; }
  std::string word() {
    const char* const words[] = {"", "a", "null", "1", "x.y[0]", " \"q\" "};
    return words[below(6)];
  }
  corpus::Item item() { return {word(), below(2)}; }
  std::vector<int> numbers() {
    std::vector<int> made(static_cast<std::size_t>(below(9)));
    for (int& number : made) number = below(4);
    return made;
  }
  corpus::Choice choice() {
    const corpus::Choice choices[] = {{}, below(2), word(), corpus::Vec3{0, static_cast<float>(below(2)), 0}};
    return choices[below(4)];
  }
  std::unique_ptr<corpus::Shape> shape() {
    auto circle = tain::make_unique<corpus::Circle>();
    auto square = tain::make_unique<corpus::Square>();
    circle->radius = below(2);
    square->side = below(2);
    if (flip()) return circle;
    return flip() ? std::move(square) : nullptr;
  }

 private:
  std::uint64_t state_;
};

Everything random_everything(std::uint64_t seed) {
  Dice dice(seed);
  Everything all = dice.flip() ? corpus::full() : Everything();
  const auto some = [&](const auto& add) {
    for (int count = dice.below(6); count > 0; --count) add();
  };
  all.rename(dice.word());
  all.health = dice.below(200);
  some([&] { all.unaddressed.bits.push_back(dice.flip()); });
  all.unaddressed.grid[1][0] = static_cast<short>(dice.below(2));
  some([&] { all.lists.items.push_back(dice.item()); });
  some([&] { all.lists.nested.push_back(dice.numbers()); });
  some([&] { all.lists.words.push_back(dice.word()); });
  some([&] { all.lists.queue.push_front(dice.below(3)); });
  some([&] { all.lists.chain.push_back(dice.below(3)); });
  some([&] { all.lists.links.push_front(dice.below(3)); });
  some([&] { all.lists.tags.insert(dice.word()); });
  some([&] { all.lists.rolls.insert(dice.below(3)); });
  some([&] { all.maps.stock[dice.word()] = dice.below(2); });
  some([&] { all.maps.slots[dice.below(5) - 2] = dice.item(); });
  some([&] { all.maps.by_colour[static_cast<corpus::Colour>(dice.below(4))] = dice.numbers(); });
  some([&] { all.maps.by_tile[{dice.below(2), dice.below(2)}] = dice.word(); });
  some([&] { all.maps.repeats.emplace(dice.below(2), dice.below(2)); });
  some([&] { all.choices.choices.push_back(dice.choice()); });
  all.choices.choice = dice.choice();
  if (dice.flip()) all.choices.inner_empty = dice.below(2);
  if (dice.flip()) all.pointers.owned = std::make_unique<corpus::Item>(dice.item());
  all.pointers.shape = dice.shape();
  some([&] { all.pointers.shapes.push_back(dice.shape()); });
  all.adapted.array.resize(dice.below(4));
  for (int i = 0; i < all.adapted.array.count(); ++i) all.adapted.array[i] = dice.item();
  return all;
}

TEST(PatchDiff, EqualValuesGiveAnEmptyPatch) {
  EXPECT_TRUE(tain::diff(corpus::full(), corpus::full()).value().empty());
}

TEST(PatchDiff, EveryKindGoesThereAndBackWithoutARegistry) {
  Everything object;
  EXPECT_TRUE(goes_there_and_back(object, Everything(), corpus::full()));
}

TEST(PatchDiff, RandomValuesGoThereAndBack) {
  for (std::uint64_t seed = 0; seed < 120; seed += 2) {
    Everything object = random_everything(seed);
    ASSERT_TRUE(goes_there_and_back(object, random_everything(seed), random_everything(seed + 1))) << seed;
  }
}

TEST(PatchDiff, OneChangeDeepInsideIsOneEdit) {
  const auto after = [](void (*change)(Everything&)) {
    Everything changed = corpus::full();
    change(changed);
    return summary(tain::diff(corpus::full(), changed));
  };
  EXPECT_EQ(after([](Everything& all) { all.lists.items[1].count = 9; }), "=lists.items[1].count");
  EXPECT_EQ(after([](Everything& all) { all.lists.nested[0].push_back(1); }), "+lists.nested[0][0]");
  EXPECT_EQ(after([](Everything& all) { all.unaddressed.bits[1] = true; }), "=unaddressed.bits[1]");
  EXPECT_EQ(after([](Everything& all) { all.unaddressed.packed.tag = 9; }), "=unaddressed.packed.tag");
  EXPECT_EQ(after([](Everything& all) { all.maps.slots[-1].count = 9; }), "=maps.slots[-1].count");
  EXPECT_EQ(after([](Everything& all) { all.maps.stock.erase("iron ore"); }), R"(-maps.stock["iron ore"])");
  EXPECT_EQ(after([](Everything& all) { all.maps.stock["tin"] = 1; }), "+maps.stock[tin]");
  EXPECT_EQ(after([](Everything& all) { all.lists.tags.erase("a"); }), "=lists.tags");
  EXPECT_EQ(after([](Everything& all) { all.choices.maybe = 4; }), "=choices.maybe");
  EXPECT_EQ(after([](Everything& all) { all.choices.choices[1] = 5; }), "=choices.choices[1][i32]");
  EXPECT_EQ(after([](Everything& all) { all.choices.choice = 5; }), "=choices.choice");
  EXPECT_EQ(after([](Everything& all) { all.pointers.shape->at.z = 5; }), "=pointers.shape.at.z");
  EXPECT_EQ(after([](Everything& all) { all.pointers.shape = tain::make_unique<corpus::Square>(); }),
            "=pointers.shape");
}

TEST(PatchDiff, AnEditHoldsBothValues) {
  const tain::Patch patch = tain::diff(corpus::Item{"rope", 2}, corpus::Item{"rope", 3}).value();
  ASSERT_EQ(patch.edits().size(), 1U);
  EXPECT_EQ(patch.edits()[0].before.as<int>().value_or(0), 2);
  EXPECT_EQ(patch.edits()[0].after.as<int>().value_or(0), 3);
}

TEST(PatchDiff, RefusesValuesOfTwoTypes) {
  EXPECT_TRUE(fails(tain::diff(corpus::Item(), corpus::Tile()), ErrorCode::wrong_type, "corpus::Tile"));
  EXPECT_TRUE(fails(tain::diff(tain::View(), corpus::Tile()), ErrorCode::not_found));
}

std::vector<int> counting(int size) {
  std::vector<int> numbers(static_cast<std::size_t>(size));
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST(PatchDiff, OneElementOfALongListIsOneEdit) {
  const std::vector<int> from = counting(100000);
  std::vector<int> to = from;
  to.insert(to.begin() + 12345, -1);
  EXPECT_EQ(summary(tain::diff(from, to)), "+[12345]");
  EXPECT_EQ(summary(tain::diff(to, from)), "-[12345]");
}

TEST(PatchDiff, AFewChangesAmongRepeatedElementsAreAFewEdits) {
  std::vector<int> from = counting(20000);
  for (int& number : from) number %= 7;
  std::vector<int> to = from;
  to.insert(to.begin() + 19000, 3);
  to.erase(to.begin() + 9000);
  to.insert(to.begin() + 10, 5);
  EXPECT_EQ(edits_between(from, to), 3U);

  const std::vector<int> zeros(50);
  to = zeros;
  to[3] = to[40] = 1;
  EXPECT_EQ(summary(tain::diff(zeros, to)), "=[3] =[40]");
}

// A linked list, so that reaching each element from the start would be quadratic too.
TEST(PatchDiff, ManyInsertsAndErasesAreOneEditEach) {
  std::list<int> from;
  std::list<int> to;
  for (int i = 0; i < 20000; ++i) {
    if (i % 4 != 0) from.push_back(i);
    if (i % 4 != 2) to.push_back(i);
  }
  EXPECT_EQ(edits_between(from, to), 10000U);
}

TEST(PatchDiff, AReversedListNeedsNoMoreEditsThanElements) {
  const std::vector<int> from = counting(2000);
  EXPECT_EQ(edits_between(from, std::vector<int>(from.rbegin(), from.rend())), 2000U);
}

TEST(PatchDiff, KeysThatAMapTakesForEqualAreToldApart) {
  using Weights = std::map<double, int>;
  Weights object{{0.0, 1}};
  ASSERT_TRUE(succeeds(tain::apply(object, tain::diff(object, Weights{{-0.0, 1}}).value())));
  EXPECT_EQ(text_of(tain::get_text(object, "")), R"({"-0"=1})");
}

struct Knot {
  TAIN_CLASS(Knot)
  TAIN_MEMBER(next, saved) std::vector<std::shared_ptr<Knot>> next;
};

TEST(PatchDiff, EqualCyclesOfSharedPointersDoNotDiffer) {
  const auto a = std::make_shared<Knot>();
  const auto b = std::make_shared<Knot>();
  a->next = {a, a};
  b->next = {b, b};
  EXPECT_TRUE(tain::diff(*a, *b).value().empty());
  a->next.clear();
  b->next.clear();
}

TEST(PatchDiff, ItsSizeCountsWhatItHolds) {
  const std::size_t bytes = tain::detail::bytes_in(tain::diff(std::string(), std::string(9000, 'x')).value());
  EXPECT_GT(bytes, 9000U);
  EXPECT_LT(bytes, 10000U);
}

}  // namespace
}  // namespace patches::diffing
