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

#include "support/setters.hpp"

namespace module_values_test {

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

TEST(ReloadedValues, SettersSettle) {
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

TEST(ReloadedValues, ARetiredEnumeratorNeverBecomesAnother) {
  using enum Old;
  const Mage<Old> old{rust, rust, {{rust, 1}, {ice, 2}}, {{1, rust}, {2, ice}}, rust};
  Mage<New> moved;
  EXPECT_EQ(reload(old, moved), ".ward .spare .first .by_foe[*] .best ");
  EXPECT_EQ(tain::get_text(moved, "").value_or(""),
            "{ward=ice, spare=null, known=[[ice, 2]], by_foe={2=ice}, best=ice}");
}

}  // namespace module_values_test
