// What the input lacks gets its class default, unless it is mandatory or the load lays it over the object.
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <tain/heap.hpp>
#include <tain/schema.hpp>

#include "schema/formats.hpp"

namespace defaults_test {

using namespace tain::annotations;

struct Point {
  int x = 1;
  int y = 2;
  int cache = 0;
};
TAIN_DESCRIBE(Point, x, y, (cache, transient))

/// Saved as a Point.
struct Marker {
  int across = 3;
  int down = 4;
};

}  // namespace defaults_test

template <>
struct tain::Adapter<defaults_test::Marker> {
  using Form = defaults_test::Point;
  static Form to_form(const defaults_test::Marker& marker) { return {marker.across, marker.down}; }
  static defaults_test::Marker from_form(Form form) { return {form.x, form.y}; }
};

namespace defaults_test {

using formats::fails;
using formats::Lines;
using formats::notes;
using formats::problem;
using tain::ErrorCode;
using testing::ElementsAre;

struct Room {
  TAIN_CLASS(Room)
  TAIN_MEMBER(name, saved) std::string name = "hall";
  TAIN_MEMBER(door, saved) Point door{5, 6};
  TAIN_MEMBER(marker, saved) Marker marker{7, 8};
  TAIN_MEMBER(scale, saved, editable) std::array<float, 3> scale{1, 1, 1};
  TAIN_MEMBER(grid, saved) std::array<std::array<int, 2>, 2> grid{{{1, 2}, {3, 4}}};
  TAIN_MEMBER(corners, saved) std::array<Point, 2> corners{{{9, 9}, {8, 8}}};
  TAIN_MEMBER(lamps, saved) std::vector<Point> lamps{{2, 2}};
  TAIN_MEMBER(exit, saved) std::optional<Point> exit = Point{3, 3};
  TAIN_MEMBER(visits, editable) int visits = 0;
  TAIN_MEMBER(bits, saved) unsigned bits : 3 = 5;

  TAIN_MEMBER(spawn, saved, getter("spawn")) [[nodiscard]] Point spawn() const { return spawn_; }
  TAIN_MEMBER(set_spawn, setter("spawn")) void set_spawn(Point point) { spawn_ = point; }

 private:
  Point spawn_{10, 11};
};

int houses_made = 0;

struct House {
  TAIN_CLASS(House)
  House() { ++houses_made; }
  TAIN_MEMBER(floors, saved) int floors = 2;
  TAIN_MEMBER(hall, saved) Room hall;
  TAIN_MEMBER(rooms, saved) std::vector<Room> rooms;
  TAIN_MEMBER(by_name, saved) std::map<std::string, Room> by_name;
};

/// Each number is one that some initialiser has, so that many are omitted and many only look like defaults.
void scramble(Room& room, std::mt19937& random) {
  const auto maybe = [&](auto& value) {
    if (random() % 2 == 0) value = static_cast<std::remove_reference_t<decltype(value)>>(1 + random() % 11);
  };
  Point spawn = room.spawn();
  room.lamps.resize(random() % 3);
  if (random() % 3 == 0) room.exit = random() % 2 == 0 ? std::optional<Point>() : Point{};
  std::vector<Point*> points{&room.door, &spawn, &room.corners[0], &room.corners[1]};
  for (Point& lamp : room.lamps) points.push_back(&lamp);
  for (Point* const point : points) maybe(point->x), maybe(point->y);
  room.set_spawn(spawn);
  maybe(room.marker.across), maybe(room.marker.down), maybe(room.scale[1]), maybe(room.grid[1][0]);
  if (random() % 2 == 0) room.name = "attic";
  if (random() % 2 == 0) room.bits = random() & 7U;
}

House random_house(std::mt19937& random) {
  House house;
  house.floors = static_cast<int>(random() % 3);
  if (random() % 4 != 0) scramble(house.hall, random);
  house.rooms.resize(random() % 3);
  for (Room& room : house.rooms) scramble(room, random);
  if (random() % 2 == 0) scramble(house.by_name["cellar"], random);
  return house;
}

template <class T>
struct Box {
  TAIN_CLASS(Box)
  TAIN_MEMBER(value, saved) T value{};
};

struct Nothing {
  int other = 0;
};
TAIN_DESCRIBE(Nothing, (other, transient))

struct OnlyX {
  int x = 0;
};
TAIN_DESCRIBE(OnlyX, x)

/// A Room of an earlier build.
struct Shed {
  OnlyX door{20}, marker{21}, spawn{22};
  std::array<float, 1> scale{4};
  std::array<std::array<int, 1>, 1> grid{{{23}}};
  std::array<OnlyX, 1> corners{{{24}}};
  std::vector<OnlyX> lamps{{25}};
};
TAIN_DESCRIBE(Shed, door, marker, spawn, scale, grid, corners, lamps)

Room used_room() {
  Room room;
  room.name = "used";
  room.door = room.corners[0] = room.corners[1] = {50, 50, 50};
  room.marker = {50, 50};
  room.scale.fill(50);
  room.grid.fill({50, 50});
  room.exit.reset();
  room.visits = 50;
  room.bits = 0;
  room.set_spawn({50, 50, 50});
  return room;
}

std::string shown(tain::View object) { return tain::json::save(object, {.pretty = false}).value_or("?"); }

class Defaults : public formats::EveryFormat {};
RUN_ON_EVERY_FORMAT(Defaults);

TEST_P(Defaults, WhatIsLackingGetsTheValueThatItsOwnerGivesIt) {
  const std::string expected =
      R"({"name":"hall","door":{"x":20,"y":6},"marker":{"x":21,"y":8},"scale":[4,1,1],"grid":[[23,2],[3,4]],)"
      R"("corners":[{"x":24,"y":2},{"x":8,"y":8}],"lamps":[{"x":25,"y":2}],"exit":{"x":3,"y":3},"bits":5,)"
      R"("spawn":{"x":22,"y":11}})";
  Room room = used_room();
  EXPECT_EQ(notes(carry(Shed{}, room)),
            (Lines{"converted scale", "converted grid[0]", "converted grid", "converted corners"}));
  EXPECT_EQ(shown(room), expected);
  EXPECT_EQ(room.visits, 50);
  EXPECT_EQ(room.door.cache, 50);
  EXPECT_EQ(room.spawn().cache, 50);

  std::vector<Room> rooms{used_room()};
  ASSERT_EQ(problem(carry(std::vector<Shed>(1), rooms)), "");
  EXPECT_EQ(shown(rooms.at(0)), expected);
}

TEST_P(Defaults, ARecordThatIsLackingKeepsWhatIsNotSaved) {
  Box<Room> box{used_room()};
  EXPECT_EQ(notes(load(box, save(Box<Room>{}, {.omit_defaults = true}))), Lines{});
  EXPECT_EQ(shown(box.value), shown(Room{}));
  EXPECT_EQ(box.value.visits, 50);
  EXPECT_EQ(box.value.door.cache, 50);
}

TEST_P(Defaults, OmittedDefaultsComeBackInAnyObject) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    const House authored = random_house(random);
    House live = random_house(random);
    ASSERT_EQ(notes(load(live, save(authored, {.omit_defaults = true}))), Lines{}) << seed;
    ASSERT_EQ(shown(live), shown(authored)) << seed;
  }
}

TEST_P(Defaults, KeepMissingLaysTheInputOverTheObject) {
  Room room = used_room();
  ASSERT_EQ(problem(load(room, save(Shed{}), {.keep_missing = true})), "");
  EXPECT_EQ(
      shown(room),
      R"({"name":"used","door":{"x":20,"y":50},"marker":{"x":21,"y":50},"scale":[4,50,50],)"
      R"("grid":[[23,50],[50,50]],"corners":[{"x":24,"y":50},{"x":50,"y":50}],"lamps":[{"x":25,"y":2}],)"
      R"("exit":null,"bits":0,"spawn":{"x":22,"y":50}})");
}

TEST_P(Defaults, ADefaultObjectIsMadeOnceAndOnlyWhenItIsNeeded) {
  House house;
  house.floors = 9;
  const std::string whole = save(house);
  const std::string sparse = save(house, {.omit_defaults = true});
  houses_made = 0;
  ASSERT_EQ(problem(load(house, whole)), "");
  ASSERT_EQ(problem(load(house, sparse, {.keep_missing = true})), "");
  EXPECT_EQ(houses_made, 0);
  ASSERT_EQ(problem(load(house, sparse)), "");
  EXPECT_EQ(houses_made, 1);
}

struct Brain {
  TAIN_CLASS(Brain)
  TAIN_MEMBER(mood, saved) int mood = 0;
  TAIN_MEMBER(body, transient) const void* body = nullptr;
  int slot = 0;
};

struct Robot {
  TAIN_CLASS(Robot)
  TAIN_MEMBER(first, saved) std::shared_ptr<Brain> first = std::make_shared<Brain>(1, this, 7);
  TAIN_MEMBER(second, saved) std::shared_ptr<Brain> second = std::make_shared<Brain>(2, this, 8);
  TAIN_MEMBER(spares, saved) std::vector<Brain> spares{{3, this, 9}};
};

TEST_P(Defaults, AValueThatIsItsDefaultAlreadyStaysAsItsConstructorMadeIt) {
  Robot robot;
  robot.first->mood = 50;
  ASSERT_EQ(problem(carry(Nothing{}, robot)), "");
  EXPECT_EQ(robot.first->mood, 1);
  EXPECT_TRUE(robot.second->body == &robot && robot.second->slot == 8);
  EXPECT_TRUE(robot.spares.at(0).body == &robot && robot.spares[0].slot == 9);

  const std::shared_ptr<Brain> borrowed = robot.second;
  ASSERT_EQ(problem(carry(Nothing{}, robot)), "");
  EXPECT_NE(robot.second, borrowed);
}

struct Fixed {
  TAIN_CLASS(Fixed)
  explicit Fixed(int start) : door{start, start} {}
  TAIN_MEMBER(door, saved) Point door;
  TAIN_MEMBER(floors, saved) int floors = 1;
};

struct OnlyDoor {
  OnlyX door{20};
};
TAIN_DESCRIBE(OnlyDoor, door)

TEST_P(Defaults, WithNoDefaultObjectAPropertyKeepsItsValueAndIsReported) {
  Fixed fixed(7);
  fixed.floors = 3;
  EXPECT_EQ(notes(carry(OnlyDoor{}, fixed)), (Lines{"missing door.y", "missing floors"}));
  EXPECT_EQ(shown(fixed), R"({"door":{"x":20,"y":7},"floors":3})");
}

TEST(DefaultsOfText, LinesOutOfOrderAreNotLacking) {
  Point point{7, 7};
  ASSERT_EQ(problem(tain::text::load(point, "y=4\nx=3\n")), "");
  EXPECT_EQ(shown(point), R"({"x":3,"y":4})");
  Room room = used_room();
  ASSERT_EQ(problem(tain::text::load(room, "scale[0]=4\n")), "");
  EXPECT_THAT(room.scale, ElementsAre(4, 1, 1));
}

TEST(DefaultsOfEdits, AnEditKeepsTheRestOfAnArray) {
  Room room = used_room();
  ASSERT_EQ(problem(tain::set_text(room, "scale", "[4]")), "");
  EXPECT_THAT(room.scale, ElementsAre(4, 50, 50));
}

struct Sign {
  TAIN_CLASS(Sign)
  TAIN_MEMBER(x, saved) int x = 0;
  TAIN_MEMBER(text, saved, mandatory) std::string text;
};

TEST_P(Defaults, ALoadFailsWhereAMandatoryPropertyIsLacking) {
  Sign sign{3, "keep"};
  EXPECT_TRUE(fails(carry(OnlyX{9}, sign), ErrorCode::not_found, {"Sign.text", "mandatory"}));
  EXPECT_EQ(sign.x, 3);
  Box<std::vector<Sign>> list;
  EXPECT_TRUE(fails(carry(Box<std::vector<OnlyX>>{{{1}}}, list), ErrorCode::not_found, {"value[0].text"}));
  Box<Sign> box;
  EXPECT_TRUE(fails(carry(Nothing{}, box), ErrorCode::not_found, {"value.text"}));
  Box<std::array<Sign, 2>> pair;
  EXPECT_TRUE(fails(carry(Box<std::vector<Sign>>{{Sign{}}}, pair), ErrorCode::not_found, {"value[1].text"}));
  // An empty list has nothing in it to lack.
  EXPECT_EQ(problem(carry(Nothing{}, list)), "");
}

TEST_P(Defaults, AMandatoryPropertyIsNeverOmitted) {
  Box<Sign> box{{3, "old"}};
  EXPECT_EQ(notes(load(box, save(Box<Sign>{}, {.omit_defaults = true}))), Lines{});
  EXPECT_EQ(shown(box), R"({"value":{"x":0,"text":""}})");
}

TEST_P(Defaults, UnderKeepMissingOnlyANewValueNeedsItsMandatoryProperties) {
  Sign sign{3, "keep"};
  EXPECT_EQ(notes(load(sign, save(OnlyX{9}), {.keep_missing = true})), Lines{});
  EXPECT_EQ(shown(sign), R"({"x":9,"text":"keep"})");
  Box<std::array<Sign, 2>> pair{{sign, sign}};
  ASSERT_EQ(problem(load(pair, save(Box<std::vector<OnlyX>>{{{1}, {2}}}), {.keep_missing = true})), "");
  EXPECT_EQ(shown(pair.value), R"([{"x":1,"text":"keep"},{"x":2,"text":"keep"}])");
  Box<std::vector<Sign>> list;
  EXPECT_TRUE(fails(load(list, save(Box<std::vector<OnlyX>>{{{1}}}), {.keep_missing = true}),
                    ErrorCode::not_found, {"value[0].text"}));
}

TEST(DefaultsOfSchemas, JsonSchemaRequiresWhatALoadDoes) {
  const auto text = tain::schema::json_schema(tain::type_of<Box<Sign>>(), tain::Registry());
  tain::Tree schema;
  ASSERT_EQ(problem(tain::json::load(schema, text.value_or(""))), "");
  Lines required;
  for (const tain::Tree& definition : schema.find("$defs")->items())
    required.push_back(definition.find("required") != nullptr ? shown(*definition.find("required")) : "");
  EXPECT_THAT(required, ElementsAre(R"(["value"])", R"(["text"])"));
}

int units_made = 0;

struct Unit : tain::Object {
  TAIN_CLASS(Unit, tain::bases<tain::Object>, named("Unit"))
  Unit() { ++units_made; }
  TAIN_MEMBER(health, saved) int health = 100;
  TAIN_MEMBER(team, saved, mandatory) int team = 0;
};

struct Army {
  TAIN_CLASS(Army)
  TAIN_MEMBER(leader, saved) tain::Ref<Unit> leader;
  TAIN_MEMBER(size, saved) int size = 1;
};

TEST(DefaultsOfScenes, ObjectsAndTheRootGetTheirDefaults) {
  tain::Heap heap;
  tain::Registry registry;
  ASSERT_TRUE(registry.add<Unit>());
  Army army{{}, 50};
  const auto load = [&](const std::string& unit) {
    return tain::json::load(
        army, R"({"$scene":1,"root":{"leader":{"$ref":"1"}},"objects":{"1":{"$type":"Unit",)" + unit + "}}}",
        {.heap = &heap, .registry = &registry});
  };
  units_made = 0;
  ASSERT_EQ(notes(load(R"("team":2)")), Lines{});
  EXPECT_EQ(army.size, 1);
  EXPECT_EQ(army.leader->health, 100);
  EXPECT_EQ(units_made, 1);
  EXPECT_TRUE(fails(load(R"("health":2)"), ErrorCode::not_found, {"[1].team", "mandatory"}));

  army.size = 50;
  ASSERT_EQ(problem(tain::binary::load(army, *tain::binary::save(Army{army.leader}, {.omit_defaults = true}),
                                       {.heap = &heap, .registry = &registry})),
            "");
  EXPECT_EQ(army.size, 1);
  EXPECT_EQ(army.leader->team, 2);

  // An object that is loaded into stays the same one, in its heap.
  const tain::Ref<Unit> leader = army.leader;
  leader->health = 5;
  ASSERT_EQ(notes(tain::json::load(*leader, R"({"team":3})")), Lines{});
  EXPECT_EQ(leader->health, 100);
}

/// Version 0 called its armour health.
struct Knight : tain::Object {
  TAIN_CLASS(Knight, tain::bases<tain::Object>, named("Knight"), versioned(1))
  TAIN_MEMBER(health, saved) int health = 100;
  TAIN_MEMBER(armour, saved) int armour = 0;

  TAIN_MEMBER(rename, migrates_from(0)) static void rename(tain::Tree& tree) {
    if (const tain::Tree* const old = tree.find("health")) tree.set("armour", old->as<int>().value_or(0));
    tree.erase("health");
  }
};

TEST(DefaultsOfScenes, WhatAMigrationTakesAwayIsLacking) {
  tain::Heap heap;
  tain::Registry registry;
  ASSERT_TRUE(registry.add<Knight>());
  tain::Ref<Knight> knight;
  const char* const scene =
      R"({"$scene":1,"root":{"$ref":"1"},"objects":{"1":{"$type":"Knight","health":5,"$version":0}}})";
  ASSERT_EQ(problem(tain::json::load(knight, scene, {.heap = &heap, .registry = &registry})), "");
  EXPECT_EQ(shown(*knight), R"({"$version":1,"health":100,"armour":5})");
}

}  // namespace defaults_test
