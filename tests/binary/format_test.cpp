// Format version 1 is frozen. If one of these tests fails, mend the code, never the files or the types here.

#include <fstream>

#include "binary/fixtures.hpp"

namespace binary_tests::format {

enum class Side : std::uint8_t { left, right };
TAIN_ENUM((Side, named("Side")), left, right)

struct Hero {
  TAIN_CLASS(Hero, named("Hero"))
  TAIN_MEMBER(name, saved) std::string name;
  TAIN_MEMBER(side, saved) Side side = Side::left;
  TAIN_MEMBER(scores, saved) std::vector<std::int16_t> scores;
  bool operator==(const Hero&) const = default;
};

const Hero asha{"Asha", Side::right, {300, -1}};

// The example in docs/binary-format.md.
const Bytes hero_value = join({0x04, 'A', 's', 'h', 'a', 0x01, 0x02, 0x2c, 0x01, 0xff, 0xff});
const Bytes hero_schema =
    join({0x03,                                                                         //
          0x20, "Side", 0x00, 0x03, 0x02, "left", 0x00, "right", 0x01,                  //
          0x22, 0x04,                                                                   //
          0x21, "Hero", 0x00, 0x00, 0x03, "name", 0x0c, "side",  0x20, "scores", 0x21,  //
          0x22});

TEST(BinaryFormat, TheSpecificationsExampleLoadsAndIsWhatIsSaved) {
  const Bytes bytes = file({hero_schema}, {hero_value});
  Hero hero;
  EXPECT_EQ(notes(hero, bytes), "");
  EXPECT_EQ(hero, asha);
  EXPECT_EQ(saved_bytes(asha), bytes);
}

TEST(BinaryFormat, SectionsComeInAnyOrderAndOptionalOnesArePassedOver) {
  Hero hero;
  EXPECT_EQ(notes(hero, framed(join({section(128, join({"thumbnail"})), section(2, hero_schema),
                                     section(1, hero_value)}))),
            "");
  EXPECT_EQ(hero, asha);
}

enum class Doors : std::uint16_t { north = 1, south = 0x100 };
TAIN_ENUM((Doors, bitmask, named("Doors")), north, south)

struct Piece : tain::Object {
  TAIN_CLASS(Piece, named("Piece"), versioned(3))
  TAIN_MEMBER(weight, saved) float weight = 1;
};

struct Tower : Piece {
  TAIN_CLASS(Tower, tain::bases<Piece>, named("Tower"), versioned(200))
  TAIN_MEMBER(doors, saved) Doors doors = Doors::north;
};

/// Has every kind that the format has.
struct World {
  TAIN_CLASS(World, named("World"))
  using Numbers = std::tuple<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                             std::uint32_t, std::int64_t, std::uint64_t, float, double>;
  using Names = std::unordered_map<std::string, Side>;
  using Pairs = std::map<std::pair<int, int>, bool>;
  using Choice = std::variant<std::monostate, int, Hero>;

  TAIN_MEMBER(numbers, saved) Numbers numbers;
  TAIN_MEMBER(story, saved) std::string story;
  TAIN_MEMBER(corner, saved) float corner[2]{};
  TAIN_MEMBER(seen, saved) std::set<int> seen;
  TAIN_MEMBER(names, saved) Names names;
  TAIN_MEMBER(walls, saved) Pairs walls;
  TAIN_MEMBER(guide, saved) std::optional<std::optional<Hero>> guide;
  TAIN_MEMBER(choices, saved) std::vector<Choice> choices;
  TAIN_MEMBER(pieces, saved) std::vector<std::unique_ptr<Piece>> pieces;
  TAIN_MEMBER(played, saved) std::chrono::duration<std::int32_t> played{};
  TAIN_MEMBER(extra, saved) tain::Tree extra;
  TAIN_MEMBER(unchanged, saved) int unchanged = 5;
};

inline World golden_world() {
  World world;
  world.numbers = {true, -2, 3, -4, 5, -6, 7, INT64_MIN, UINT64_MAX, 0.1F, -1e300};
  world.story = std::string(130, 'z') + "é";
  world.corner[1] = -2.5F;
  world.seen = {3, 1};
  world.names = {{"b", Side::right}, {"a", Side::left}};
  world.walls = {{{1, 2}, true}};
  world.guide = asha;
  world.choices = {{}, 4, Hero()};
  auto tower = tain::make_unique<Tower>();
  tower->doors = Doors{0x101};
  world.pieces.push_back(std::move(tower));
  world.pieces.emplace_back();
  world.pieces.push_back(tain::make_unique<Piece>());
  world.played = std::chrono::minutes(2);
  tain::Tree& items = world.extra.set("items", tain::Tree::list());
  for (const tain::Tree& item :
       {tain::Tree(), tain::Tree(false), tain::Tree(true), tain::Tree(1.5), tain::Tree("x")})
    items.push_back(item);
  return world;
}

inline Bytes golden_file(const std::string& name) {
  std::ifstream stream(TAIN_TEST_DIR "/binary/" + name, std::ios::binary);
  Bytes golden;
  for (char c = 0; stream.get(c);) golden.push_back(static_cast<std::byte>(c));
  return golden;
}

/// The file without `-units` is from before durations had a definition.
inline void expect_golden(const std::string& stem, const tain::SaveOptions& options) {
  tain::Registry registry;
  ASSERT_TRUE(registry.add<Tower>());
  for (const char* const ending : {".bin", "-units.bin"}) {
    World world;
    EXPECT_EQ(notes(world, golden_file(stem + ending), {.registry = &registry}), "");
    EXPECT_TRUE(tain::equal(world, golden_world()));
  }
  EXPECT_EQ(saved_bytes(golden_world(), options), golden_file(stem + "-units.bin"));
}

TEST(BinaryFormat, TheGoldenFileLoadsAndIsWhatIsSaved) { expect_golden("version-1", {}); }

TEST(BinaryFormat, TheGoldenFileWithoutDefaultsLoadsAndIsWhatIsSaved) {
  expect_golden("version-1-sparse", {.omit_defaults = true});
}

}  // namespace binary_tests::format
