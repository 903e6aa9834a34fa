// What a reload makes of units, numbers and the state of containers. Two types stand for the two builds.
#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include <tain/module.hpp>

#include <tain/detail/module/value_migration.hpp>

namespace module_values_test {

using namespace tain::annotations;
using namespace std::chrono_literals;

struct Order {
  bool descends = false;
  bool operator()(int a, int b) const noexcept { return descends ? a > b : a < b; }
};
using Ranked = std::set<int, Order>;

struct ByRank {
  const int* ranks = nullptr;
  bool operator()(int a, int b) const noexcept { return ranks[a] < ranks[b]; }
};

enum class OldMode : std::uint8_t { walk, run };
TAIN_ENUM(OldMode, walk, run)
enum class NewMode : std::uint8_t { run, walk };
TAIN_ENUM(NewMode, run, walk)

template <class Duration, class Mode>
struct Runner {
  TAIN_CLASS(Runner)
  using Laps = std::map<Duration, Mode>;
  using Table = std::set<int, ByRank>;
  TAIN_MEMBER(rest, saved, as_number) Duration rest{};
  TAIN_MEMBER(laps, saved, as_number) Laps laps;
  TAIN_MEMBER(ranked, saved) Ranked ranked;
  TAIN_MEMBER(ranks, saved) int ranks[2]{1, 0};
  TAIN_MEMBER(table, saved) Table table{{0}, ByRank{ranks}};
};

TEST(ReloadedValues, KeepTheirMeaningAndTheirOrder) {
  Runner<std::chrono::seconds, OldMode> old;
  old.rest = 5s;
  old.laps[2s] = OldMode::run;
  old.ranked = Ranked({1, 2}, Order{true});
  old.table = {0, 1};
  Runner<std::chrono::milliseconds, NewMode> now;

  const tain::Registry registry;
  tain::detail::ReplacementMap replacements({0, UINTPTR_MAX}, registry, false);
  tain::detail::ReloadLog log;
  tain::detail::ValueMigration values(replacements, log);
  ASSERT_TRUE(values.move(values.plan(tain::type_of<decltype(old)>(), tain::type_of<decltype(now)>()), &old,
                          &now, tain::detail::Trail("Runner")));

  EXPECT_EQ(now.rest, 5000ms);
  EXPECT_EQ(tain::get_text(now, "laps"), "{2000=run}");
  EXPECT_EQ(tain::get_text(now, "ranked"), "[2, 1]");
  EXPECT_EQ(tain::get_text(now, "table"), "[1, 0]");
  EXPECT_EQ(now.table.key_comp().ranks, &now.ranks[0]);
}

}  // namespace module_values_test
