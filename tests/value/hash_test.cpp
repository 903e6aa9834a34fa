// tain::hash: it agrees with equal, and is the same everywhere.

#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "support/knots.hpp"
#include "support/player.hpp"

namespace hash_test {

using namespace corpus;
using knots::knot;
using knots::KnotPtr;
using knots::Rope;

enum class Letter : char { high = static_cast<char>(0xe9) };
TAIN_ENUM(Letter, high)
enum class Octet : std::uint8_t { high = 0xe9 };
TAIN_ENUM(Octet, high)

Rope ring(int length, int changed = -1) {
  Rope rope{knot(0), nullptr, {}};
  KnotPtr last = rope.left;
  for (int i = 1; i < length; ++i) last = last->ends.emplace_back(knot(i == changed ? -1 : i));
  last->ends = {rope.left};
  return rope;
}

// A separate program worked these out from the definition. They must never change.
TEST(Hash, HasKnownValues) {
  EXPECT_EQ(tain::hash(-2), 0xa100509c97a28a96U);
  EXPECT_EQ(tain::hash(0.5F), 0x32d8c08bc35d38b9U);
  EXPECT_EQ(tain::hash(std::string("caf\xc3\xa9 au lait")), 0xdcca48de324dcf3bU);
  EXPECT_EQ(tain::hash(std::vector<Item>{{"rope", 2}}), 0x1e8490d09f0c8ef5U);
  EXPECT_EQ(tain::hash(std::unordered_map<int, Item>{{1, {"a", 1}}, {2, {"b", 2}}}), 0x90d5c00a4c6c1c59U);
  EXPECT_EQ(tain::hash(Choice{"x"}), 0xe6eb2bafad7589a2U);
  EXPECT_EQ(tain::hash(std::shared_ptr<Shape>(tain::make_shared<Circle>())), 0xcc6d35ba58182566U);
  const knots::Untie untie;
  EXPECT_EQ(tain::hash(ring(2).left), 0xdd5159df9db606c2U);
}

TEST(Hash, DependsOnNoWidthOrSignOfThePlatform) {
  EXPECT_EQ(tain::hash(std::int32_t{-2}), tain::hash(std::int64_t{-2}));
  EXPECT_EQ(tain::hash(std::uint32_t{UINT32_MAX}), tain::hash(std::uint64_t{UINT32_MAX}));
  EXPECT_EQ(tain::hash('\xe9'), tain::hash(std::int8_t{-23}));
  EXPECT_EQ(tain::hash(Letter::high), tain::hash(Octet::high));
}

TEST(Hash, TreatsFloatsAsEqualDoes) {
  EXPECT_EQ(tain::hash(std::bit_cast<float>(0xffc00123U)),
            tain::hash(std::numeric_limits<float>::quiet_NaN()));
  EXPECT_NE(tain::hash(-0.0), tain::hash(0.0));
}

TEST(Hash, IsTheSameForACloneAndChangesWithEachEdit) {
  EXPECT_EQ(tain::hash(full()), tain::hash(tain::clone(full()).value()));
  std::set<std::uint64_t> seen{tain::hash(full())};
  std::size_t count = 1;
  const auto reset_each = [&](const auto& self, const std::string& path) -> void {
    const Everything original = full();
    for (const std::string& child : tain::child_paths(original, path).value_or(std::vector<std::string>())) {
      Everything edited = full();
      if (tain::reset_to_default(edited, child) && !tain::equal(edited, original)) {
        seen.insert(tain::hash(edited));
        ++count;
      }
      if (path.empty()) self(self, child);
    }
  };
  reset_each(reset_each, "");
  EXPECT_GT(count, 60U);
  EXPECT_EQ(seen.size(), count);
}

TEST(Hash, TellsApartWhatDiffersOnlyInItsArrangement) {
  using Lists = std::vector<std::vector<int>>;
  EXPECT_NE(tain::hash(Lists{{1}, {}}), tain::hash(Lists{{}, {1}}));
  using Table = std::map<std::string, int>;
  EXPECT_NE(tain::hash(Table{{"a", 1}, {"b", 2}}), tain::hash(Table{{"a", 2}, {"b", 1}}));
  EXPECT_NE(tain::hash(Rope{knot(1), knot(2), {}}), tain::hash(Rope{knot(2), knot(1), {}}));
  EXPECT_NE(tain::hash(std::string("a")), tain::hash(std::string("a\0", 2)));
}

TEST(Hash, CoversEveryObjectOfALongCycle) {
  const knots::Untie untie;
  EXPECT_EQ(tain::hash(ring(2000)), tain::hash(ring(2000)));
  EXPECT_NE(tain::hash(ring(2000)), tain::hash(ring(2000, 1500)));
}

TEST(Hash, TakesLinearTimeWhereObjectsAreSharedAgainAndAgain) {
  const auto ladder = [](int bottom) {
    KnotPtr top = knot(bottom);
    for (int i = 0; i < 100; ++i) {
      const KnotPtr below = std::exchange(top, knot(0));
      top->ends = {below, below};
    }
    return tain::hash(top);
  };
  EXPECT_NE(ladder(1), ladder(2));
}

TEST(Hash, AgreesWithEqualOnACopyThatLeadsBackToItsOriginal) {
  const knots::Untie untie;
  const KnotPtr original = knot(1);
  const KnotPtr copy = knot(1);
  original->ends = copy->ends = {original};
  ASSERT_TRUE(tain::equal(*original, *copy));
  EXPECT_EQ(tain::hash(*original), tain::hash(*copy));
}

struct Sample {
  float number = 0;
  std::unordered_map<int, Item> slots;
  std::unique_ptr<Shape> shape;
  KnotPtr graph;
};
TAIN_DESCRIBE(Sample, number, slots, shape, graph)

/// From so few choices that many come out equal, each by a way of its own.
Sample random_sample(std::mt19937& random, const KnotPtr& common) {
  Sample sample;
  const auto coin = [&] { return random() % 2 == 0; };
  sample.number = coin() ? std::bit_cast<float>(0x7fc00000U | static_cast<std::uint32_t>(random())) : 0;
  sample.slots.rehash(random() % 50);
  for (int i = 0; i < 8; ++i) sample.slots[static_cast<int>(random() % 2) * 11].count = 2;
  if (coin()) sample.shape = tain::make_unique<Circle>();
  if (coin()) sample.shape = tain::make_unique<Square>();
  const KnotPtr all[] = {knot(0), knot(coin() ? 1 : 0), common};
  for (const KnotPtr& one : {all[0], all[1]}) {
    if (coin()) one->ends.push_back(all[random() % 3]);
  }
  if (coin()) all[0]->back = all[0];
  sample.graph = all[0];
  return sample;
}

TEST(Hash, AgreesWithEqualOnRandomValues) {
  const knots::Untie untie;
  std::mt19937 random(17);  // NOLINT(bugprone-random-generator-seed)
  const KnotPtr common = ring(1).left;
  std::vector<std::pair<Sample, std::uint64_t>> samples;
  std::set<std::uint64_t> hashes;
  int equal_pairs = 0;
  for (int i = 0; i < 150; ++i) {
    Sample sample = random_sample(random, common);
    const std::uint64_t hash = tain::hash(sample);
    for (const auto& [other, other_hash] : samples) {
      if (!tain::equal(sample, other)) continue;
      ++equal_pairs;
      ASSERT_EQ(hash, other_hash) << tain::details(sample) << tain::details(other);
    }
    hashes.insert(hash);
    samples.emplace_back(std::move(sample), hash);
  }
  EXPECT_GT(equal_pairs, 100);
  EXPECT_GT(hashes.size(), 30U);
}

}  // namespace hash_test
