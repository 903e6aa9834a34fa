// A variant that has retired an alternative, in files, patches and the lock.
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tain/markers.hpp>
#include <tain/scene.hpp>
#include <tain/schema.hpp>
#include <variant>
#include <vector>

#include "schema/formats.hpp"
#include "schema/scratch_folder.hpp"

namespace retired_alternative_test {

using namespace tain::annotations;
using formats::fails;
using formats::Lines;
using formats::problem;

struct Laser {
  int power = 3;
};
TAIN_DESCRIBE((Laser, named("Laser")), power)

using Old = std::variant<Laser, std::int64_t, std::string>;
struct OldShip {
  Old main;
  std::optional<Old> spare = Laser{};
  std::vector<std::variant<Laser, int, std::int64_t>> rack{Laser{}, std::int64_t{4}, 5};
  std::map<std::string, Old> by_name{{"a", Laser{}}, {"b", "gun"}};
};
TAIN_DESCRIBE((OldShip, named("Ship")), main, spare, rack, by_name)

using New = std::variant<std::int64_t, std::string>;
struct Ship {
  New main = "fist";
  std::optional<New> spare = "rock";
  std::vector<New> rack;
  std::map<std::string, New> by_name;
};
TAIN_DESCRIBE((Ship, named("Ship")), (main, retired("Laser")), (spare, retired("Laser")),
              (rack, retired("Laser"), retired("i32")), (by_name, retired("Laser")))

struct Careless {
  New main;
};
TAIN_DESCRIBE((Careless, named("Ship")), main)

std::string shown(tain::View object) { return tain::get_text(object, "").value_or(""); }

TEST(RetiredAlternative, IsDroppedAndReportedAndNeverLoadsAsAnother) {
  const OldShip old;
  for (const formats::Format& format : formats::all) {
    const std::string saved_ship = format.save(old, {}).value_or("");
    Ship ship{std::int64_t{1}, {}, {}, {}};
    EXPECT_EQ(
        formats::notes(format.load(ship, saved_ship, {})),
        (Lines{"dropped main", "dropped spare", "dropped rack[0]", "dropped rack[2]", "dropped by_name[a]"}))
        << format.name;
    EXPECT_EQ(shown(ship),
              R"({main={string="fist"}, spare=null, rack=[{i64=4}], by_name={b={string="gun"}}})")
        << format.name;
    Careless careless;
    EXPECT_TRUE(fails(format.load(careless, saved_ship, {}), tain::ErrorCode::not_found, {"Laser"}));
  }
}

struct Cannon {
  int shot = 2;
};
TAIN_DESCRIBE((Cannon, named("Cannon")), shot)

struct Tagged {
  std::vector<std::variant<Cannon>> rack;
};
TAIN_DESCRIBE(Tagged, (rack, tagged_by("type"), retired("Laser")))

TEST(RetiredAlternative, IsKnownByItsTagToo) {
  Tagged tagged;
  const char* const input = R"({"rack": [{"type": "Laser", "power": 1}, {"type": "Cannon"}, {"Laser": {}}]})";
  EXPECT_EQ(formats::notes(tain::json::load(tagged, input)), (Lines{"dropped rack[0]", "dropped rack[2]"}));
  EXPECT_EQ(tagged.rack.size(), 1U);
}

TEST(RetiredAlternative, CannotBeSetAndIsDroppedFromAPatch) {
  Ship ship;
  EXPECT_TRUE(fails(tain::set_text(ship, "main", "{Laser={}}"), tain::ErrorCode::not_found, {"is retired"}));
  OldShip changed;
  changed.main = Laser{9};
  changed.spare = "sling";
  const auto patch = tain::diff(OldShip{}, changed);
  ASSERT_EQ(problem(patch), "");
  const auto report = tain::apply(ship, *patch);
  ASSERT_EQ(problem(report), "");
  ASSERT_EQ(report->notes().size(), 1U) << report->to_string();
  EXPECT_EQ(report->notes()[0].change, tain::LoadChange::dropped);
  EXPECT_EQ(shown(ship), R"({main={string="fist"}, spare={string="sling"}, rack=[], by_name={}})");
}

TEST(RetiredAlternative, PassesTheLockAndMustStayRetired) {
  tain::Registry old;
  tain::Registry now;
  tain::Registry careless;
  ASSERT_TRUE(old.add<OldShip>() && now.add<Ship>() && careless.add<Careless>());
  const std::string golden = scratch::contents(TAIN_TEST_DIR "/schema/golden/retired-alternatives.lock");
  EXPECT_EQ(tain::schema::write(now), golden);
  EXPECT_EQ(problem(tain::schema::check(now, tain::schema::write(old))), "");
  EXPECT_EQ(problem(tain::schema::check(now, golden)), "");
  for (const std::string& past : {golden, tain::schema::write(old)}) {
    EXPECT_TRUE(fails(tain::schema::check(careless, past), tain::ErrorCode::clash,
                      {"Ship.main was", R"(add retired("Laser") to the property)"}));
  }
  EXPECT_TRUE(fails(tain::schema::check(old, golden), tain::ErrorCode::clash, {"Ship.main was"}));
  const std::string schema = tain::schema::json_schema(tain::type_of<Ship>()).value_or("");
  EXPECT_TRUE(schema.contains(R"("Laser": {)") && schema.contains("Retired")) << schema;
}

}  // namespace retired_alternative_test
