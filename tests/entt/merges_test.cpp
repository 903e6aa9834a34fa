// Entities that are made in different copies of a level stay apart in a merge.
#include <functional>
#include <tain/binary.hpp>
#include <tain/json.hpp>

#include "entt/game.hpp"

namespace entt_test::merges {

using Change = std::function<void(entt::registry&)>;

std::string text_of(const entt::registry& world) { return outcome::text_of(tain::json::save(world, game())); }

entt::registry open(const std::string& text) {
  entt::registry world;
  EXPECT_TRUE(succeeds(tain::json::load(world, game(), text)));
  return world;
}

entt::registry through_binary(const entt::registry& world) {
  const std::vector<std::byte> bytes = tain::binary::save(world, game()).value();
  entt::registry again;
  EXPECT_TRUE(succeeds(tain::binary::load(again, game(), bytes)));
  EXPECT_EQ(tain::binary::save(again, game()).value(), bytes);
  return again;
}

entity called(entt::registry& world, std::string_view text) {
  for (const auto [id, name] : world.view<Name>().each()) {
    if (name.text == text) return id;
  }
  return entt::null;
}

struct EnttMerges : testing::TestWithParam<int> {
  const std::string base = R"({"$scene": 1, "root": "entt::registry", "objects": {
    "0": {"Name": {"text": "door"}}, "1": {"Name": {"text": "crate"}}}})";

  static Change adding(const char* name) {
    return [name](entt::registry& world) {
      const entity made = GetParam() % 2 == 0 ? world.create() : *tain::ecs::Editor(world, game()).create();
      world.emplace<Name>(made, name);
    };
  }

  static std::string edited(const std::string& text, const Change& change) {
    entt::registry world = GetParam() < 2 ? open(text) : through_binary(open(text));
    change(world);
    const std::string result = text_of(world);
    EXPECT_EQ(text_of(through_binary(world)), result);
    EXPECT_EQ(text_of(open(result)), result);
    return result;
  }
};

TEST_P(EnttMerges, ANewEntityGetsNothingThatWasMeantForADeletedOne) {
  const std::string later = edited(base, adding("barrel"));
  for (const char* const victim : {"crate", "barrel"}) {
    const std::string& start = victim[0] == 'c' ? base : later;
    const std::string ours = edited(
        edited(start, [&](entt::registry& world) { world.destroy(called(world, victim)); }), adding("torch"));
    for (const Change& change : std::array<Change, 2>{
             [&](entt::registry& world) { world.emplace<Frozen>(called(world, victim)); },
             [&](entt::registry& world) { world.emplace<Parent>(entity{0}, called(world, victim)); }}) {
      const tain::json::Merged merged = tain::json::merge(start, ours, edited(start, change)).value();
      EXPECT_EQ(merged.conflicts.size(), 1U);
      entt::registry world = open(merged.text);
      EXPECT_FALSE(world.all_of<Frozen>(called(world, "torch")));
      for (const auto [id, parent] : world.view<Parent>().each())
        EXPECT_NE(parent.id, called(world, "torch"));
    }
  }
}

TEST_P(EnttMerges, EqualEntitiesOfTwoPeopleAreTwo) {
  const tain::json::Merged merged =
      tain::json::merge(base, edited(base, adding("torch")), edited(base, adding("torch"))).value();
  EXPECT_TRUE(merged.conflicts.empty());
  EXPECT_EQ(alive(open(merged.text)), 4U);
  EXPECT_EQ(edited(merged.text, [](entt::registry& /*world*/) {}), merged.text);
  for (const entity victim : {entity{2}, entity{3}}) {
    const std::string text = edited(merged.text, [&](entt::registry& world) {
      world.emplace<Parent>(entity{0}, victim);
      world.destroy(victim);
    });
    entt::registry world = open(text);
    EXPECT_FALSE(world.valid(world.get<Parent>(entity{0}).id));
  }
}

TEST_P(EnttMerges, ASecondMergeOfABranchFindsItsEntity) {
  const std::string theirs = edited(base, adding("lamp"));
  const std::string first = tain::json::merge(base, edited(base, adding("torch")), theirs).value().text;
  const std::string next =
      edited(theirs, [](entt::registry& world) { world.emplace<Frozen>(called(world, "lamp")); });
  entt::registry world = open(tain::json::merge(theirs, first, next).value().text);
  EXPECT_TRUE(world.all_of<Frozen>(called(world, "lamp")));
  EXPECT_FALSE(world.all_of<Frozen>(called(world, "torch")));
}

TEST_P(EnttMerges, ALoadStillFindsANewEntityByItsId) {
  entity torch = entt::null;
  const std::string text = edited(base, [&](entt::registry& world) {
    world.destroy(entity{1});
    adding("torch")(world);
    torch = called(world, "torch");
  });
  entt::registry world;
  EXPECT_EQ(tain::json::load(world, game(), text).value().entities[torch], torch);
  const entity second = tain::json::load(world, game(), text).value().entities[torch];
  EXPECT_NE(second, torch);
  EXPECT_EQ(world.get<Name>(second).text, "torch");
  EXPECT_EQ(alive(open(text_of(world))), 4U);
}

// With `registry.create()` or an editor, in a level that was opened from JSON or from binary.
INSTANTIATE_TEST_SUITE_P(Ways, EnttMerges, testing::Range(0, 4));

}  // namespace entt_test::merges
