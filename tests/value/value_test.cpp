// View, Value, clone and equal.

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace value_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

TEST(View, KnowsItsTypeAndWhetherItMayWrite) {
  Everything all;
  const tain::View view = all;
  const tain::View constant = std::as_const(all);
  EXPECT_EQ(view.type().name(), "corpus::Everything");
  EXPECT_EQ(view.get_if<Heavy>(), static_cast<Heavy*>(&all));
  EXPECT_EQ(view.get_if<Player>(), nullptr);
  EXPECT_EQ(constant.get_if<Everything>(), nullptr);
  EXPECT_EQ(constant.get_if<const Everything>(), &all);
  EXPECT_TRUE(view.is_writable() && !constant.is_writable());
  EXPECT_FALSE(tain::View());
  EXPECT_EQ(tain::View(view.type()).get_if<const Everything>(), nullptr);
}

TEST(Value, OwnsItsObjectUntilItIsMovedOrDestroyed) {
  const auto counted = std::make_shared<Vec3>();
  {
    tain::Value first(counted);
    tain::Value second = std::move(first);
    EXPECT_FALSE(first);  // NOLINT(bugprone-use-after-move)
    EXPECT_EQ(counted.use_count(), 2);
    second = tain::Value("text");
    EXPECT_EQ(counted.use_count(), 1);
    EXPECT_EQ(*second.get_if<std::string>(), "text");
    second = tain::Value(counted);
  }
  EXPECT_EQ(counted.use_count(), 1);
}

TEST(Value, WorksWhereverAnObjectDoes) {
  tain::Value player(Player{});
  EXPECT_TRUE(succeeds(tain::set(player, "health", tain::Value(40))));
  EXPECT_EQ(player.get_if<Player>()->health, 40);
  EXPECT_TRUE(fails(tain::set(std::as_const(player), "health", 1), not_editable));
  const auto at = tain::get<tain::Value>(player, "at");
  ASSERT_TRUE(succeeds(at));
  EXPECT_EQ(text_of(tain::text::save(*at)), "x=0\ny=0\nz=0\n");
}

struct alignas(128) Aligned {
  int value = 0;
};
TAIN_DESCRIBE(Aligned, value)

TEST(Value, KeepsAnOveralignedTypeAligned) {
  const auto copy = tain::clone(Aligned{3});
  ASSERT_TRUE(succeeds(copy));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(copy->view().address()) % 128, 0U);
  EXPECT_EQ(copy->get_if<Aligned>()->value, 3);
}

TEST(Clone, CopiesEveryKindDeeply) {
  const Everything all = full();
  const auto made = tain::clone(all);
  ASSERT_TRUE(succeeds(made));
  const Everything& copy = *made->get_if<Everything>();
  EXPECT_TRUE(copy == all);
  EXPECT_NE(copy.pointers.shared, all.pointers.shared);
}

TEST(Clone, KeepsTheDynamicTypeAndOnlyTheProperties) {
  EXPECT_NE(tain::clone(*full().pointers.shape)->release<Circle>(), nullptr);
  Player player;
  player.zoom = 2;
  player.frames_alive = 9;
  const auto made = tain::clone(player);
  EXPECT_EQ(made->get_if<Player>()->zoom, 2);
  EXPECT_EQ(made->get_if<Player>()->frames_alive, 0);
}

TEST(Clone, ACycleThroughTheRootNeedsItsPointer) {
  const auto a = std::make_shared<Link>();
  const auto b = std::make_shared<Link>();
  a->others = {a, a};
  b->others = {b, b};
  EXPECT_TRUE(fails(tain::clone(*a), unsupported, "clone the shared_ptr that owns it"));
  EXPECT_TRUE(tain::equal(*a, *b));
  EXPECT_TRUE(tain::equal(*a, *a));
  *a = *b = {};
}

TEST(Equal, SeesADifferenceInEachPropertyOfTheCorpus) {
  const Everything original = full();
  EXPECT_TRUE(tain::equal(original, full()));
  for (const char* part : {"", "scalars", "unaddressed", "lists", "maps", "choices", "pointers", "adapted"}) {
    const auto paths = tain::child_paths(original, part);
    for (const std::string& path : *paths) {
      Everything changed = full();
      ASSERT_TRUE(succeeds(tain::reset_to_default(changed, path)));
      ASSERT_FALSE(changed == original) << path;
      EXPECT_FALSE(tain::equal(changed, original)) << path;
    }
  }
}

TEST(Equal, MeansThatBothWouldBeSavedAlike) {
  EXPECT_TRUE(tain::equal(std::nanf(""), std::nanf("")));
  EXPECT_FALSE(tain::equal(0.0F, -0.0F));
  EXPECT_FALSE(tain::equal(1, 1U));
  EXPECT_FALSE(tain::equal(std::uint64_t{1} << 60U, (std::uint64_t{1} << 60U) + 1));
  EXPECT_FALSE(tain::equal(1, tain::View()));
  Lists forward;
  Lists backward;
  for (int i = 0; i < 50; ++i) {
    forward.tags.insert(std::to_string(i));
    backward.tags.insert(std::to_string(49 - i));
  }
  EXPECT_TRUE(tain::equal(forward, backward));
}

TEST(Equal, TheAddressesThatOrderASetOfPointersDoNotCount) {
  std::set<std::unique_ptr<int>> rising;
  std::set<std::unique_ptr<int>> falling;
  for (int i = 0; i < 3; ++i) {
    rising.insert(std::make_unique<int>());
    falling.insert(std::make_unique<int>());
  }
  for (int next = 0; const auto& number : rising) *number = ++next;
  for (int next = 4; const auto& number : falling) *number = --next;
  EXPECT_TRUE(tain::equal(rising, falling));
  **falling.begin() = 9;
  EXPECT_FALSE(tain::equal(rising, falling));
}

}  // namespace value_test
