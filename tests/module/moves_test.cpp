// How a reload moves one value into another build's type, with both types in this file.
#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <tain/module.hpp>

#include <tain/detail/module/value_migration.hpp>

#include "support/knots.hpp"
#include "support/setters.hpp"

namespace module_moves_test {

using namespace setters;

/// Gives the report.
std::string reload(tain::View from, tain::View to) {
  using namespace tain::detail;
  const tain::Registry registry;
  ReplacementMap replacements({0, UINTPTR_MAX}, registry, false);
  ReloadLog log;
  ValueMigration values(replacements, log);
  if (!values.move(values.plan(from.type(), to.type()), from.address(), address_in(to), Trail("root")))
    return "ERROR " + values.load().take_error().message();
  values.run_setters();
  std::string paths;
  const tain::ReloadReport report = log.take();
  for (const auto& note : report.notes()) paths += note.path.substr(note.path.rfind('.')) + " ";
  return paths;
}

TEST(MovedValues, SettersSettle) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const Turret old = random_turret(random);
    Turret moved;
    ASSERT_EQ(reload(old, moved), "");
    ASSERT_EQ(moved.state(), old.state());
  }
}

enum class Old : std::uint8_t { fire, ice, rust };
TAIN_ENUM(Old, fire, ice, rust)
enum class New : std::uint8_t { fire, ice };
TAIN_ENUM((New, retired("rust")), fire, ice)

template <class Ward>
struct Mage {
  TAIN_CLASS(Mage)
  TAIN_MEMBER(ward, editable) Ward ward = Ward::ice;
  TAIN_MEMBER(spare, editable) std::optional<Ward> spare = Ward::ice;
  TAIN_MEMBER(known, editable) std::vector<std::pair<Ward, int>> known;
  TAIN_MEMBER(by_foe, editable) std::map<int, Ward> by_foe;
  TAIN_MEMBER(best, editable, getter("best")) [[nodiscard]] Ward best() const { return chosen; }
  TAIN_MEMBER(set_best, setter("best")) void set_best(Ward value) { chosen = value; }
  Ward chosen = Ward::ice;
};

TEST(MovedValues, ARetiredEnumeratorNeverBecomesAnother) {
  using enum Old;
  const Mage<Old> old{rust, rust, {{rust, 1}, {ice, 2}}, {{1, rust}, {2, ice}}, rust};
  Mage<New> moved;
  EXPECT_EQ(reload(old, moved), ".ward .spare .first .by_foe[*] .best ");
  EXPECT_EQ(tain::get_text(moved, "").value_or(""),
            "{ward=ice, spare=null, known=[[ice, 2]], by_foe={2=ice}, best=ice}");
}

/// It goes through a tree.
struct LaterRope {
  TAIN_CLASS(LaterRope, named("Rope"), versioned(1))
  TAIN_MEMBER(first, saved) knots::KnotPtr first;
  TAIN_MEMBER(right, saved) knots::KnotPtr right;
  TAIN_MEMBER(by_name, saved) std::map<std::string, knots::KnotPtr> by_name;
  TAIN_MEMBER(from_0, migrates_from(0)) static void from_0(tain::Tree& tree) {
    tree.set("first", tain::Tree(*tree.find("left")));
    tree.erase("left");
  }
};

TEST(MovedValues, SharedPointersShareAsTheyDidAlsoAcrossAMigration) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const knots::Untie untie;
    std::mt19937 random(seed);
    std::pair<knots::Rope, knots::Rope> old;
    knots::tangle({&old.first, &old.second}, random, 14);
    const std::string shape = knots::Survey().add(old.first).add(old.second).text();
    std::pair<LaterRope, knots::Rope> moved;
    const std::string report = reload(old, moved);
    ASSERT_FALSE(report.starts_with("ERROR")) << seed << report;
    const knots::Rope first{moved.first.first, moved.first.right, moved.first.by_name};
    ASSERT_EQ(knots::Survey().add(first).add(moved.second).text(), shape) << seed;
  }
}

}  // namespace module_moves_test
