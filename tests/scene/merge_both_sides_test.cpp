// Both sides have moved, unpacked or renamed one thing. The merge must not double it, or undo an edit.

#include <string>
#include <tuple>

#include "scene/merge_fixtures.hpp"

namespace stage::merge_both_sides_test {

using namespace merge_fixtures;

/// It leaves `parent` alone, as in a game that has none, where no second conflict would give a warning.
Edit moving(const char* name, const char* from, const char* to) {
  return [=](World&, Ref<Entity> level) {
    const Ref<Entity> entity = named(level, name);
    std::erase(named(level, from)->children, entity);
    named(level, to)->children.push_back(entity);
  };
}

TEST(BothSides, AnObjectThatIsMovedToTwoListsGoesWhereOursHasIt) {
  for (const bool omit_defaults : {false, true}) {
    const Team team(omit_defaults);
    for (const auto& [name, from, one, other] : {std::tuple("lamp", "table", "boss", "level"),
                                                 {"lamp", "table", "room", "chest"},
                                                 {"boss", "level", "lid", "lock"},
                                                 {"lid", "chest", "boss", "room"}}) {
      team.expect_ours(moving(name, from, one), moving(name, from, other));
      team.expect_ours(moving(name, from, other), moving(name, from, one));
    }
    const Edit listing = [](World&, Ref<Entity> level) { level->children.push_back(named(level, "lamp")); };
    team.expect_both(listing, moving("lamp", "table", "boss"));
    team.expect_both(moving("lamp", "table", "level"), moving("boss", "level", "chest"));
    const Edit naming_too = [](World& world, Ref<Entity> level) {
      moving("lamp", "table", "boss")(world, level);
      level->name = "cave";
    };
    const auto merged = team.merge(moving("lamp", "table", "boss"), naming_too);
    EXPECT_EQ(Team::paths_of(merged) + merged.text, team.edited(team.base, naming_too));
  }
}

TEST(BothSides, AnInstanceThatBothUnpackHasItsObjectsOnce) {
  const Edit unpacking = [](World&, Ref<Entity> level) {
    EXPECT_TRUE(succeeds(tain::unpack(named(level, "chest"))));
  };
  const Edit locking = [](World&, Ref<Entity> level) { chest_in(level).locked = true; };
  const Team team;
  for (const Edit& theirs : {unpacking, locking}) {
    const auto merged = team.merge(unpacking, theirs);
    ASSERT_EQ(merged.conflicts.size(), 1U);
    EXPECT_TRUE(merged.conflicts[0].message.contains("unpacked")) << merged.conflicts[0].message;
    World world;
    EXPECT_EQ(chest_in(team.open(world, merged.text)).children.size(), 2U);
  }
}

TEST(BothSides, ARenameOrAMigrationDoesNotUndoAResetOrARevert) {
  const auto scene = [](const std::string& object) {
    return R"({"$scene":1,"root":{"$ref":"a"},"objects":{"a":{)" + object + "}}}";
  };
  const auto plain = [&](const std::string& rest) { return scene(R"("$type":"A")" + rest); };
  const auto instance = [&](const std::string& overrides) {
    return scene(R"("$prefab":"p","overrides":[{"set":"name","value":"x"})" + overrides + "]");
  };
  for (const auto& [base, reset, kept] :
       {std::tuple(plain(R"(,"hp":5)"), plain(""), plain(R"(,"health":5)")),
        {plain(R"(,"tags":["a"])"), plain(""), plain(R"(,"labels":["a"])")},
        {plain(R"(,"gold":5)"), plain(R"(,"$version":1)"), plain(R"(,"$version":1,"copper":500)")},
        {instance(R"(,{"set":"hp","value":5})"), instance(""), instance(R"(,{"set":"health","value":5})")},
        {instance(R"(,{"insert":"tags[a]","value":"a"})"), instance(""),
         instance(R"(,{"insert":"labels[a]","value":"a"})")},
        {instance(R"(,{"set":"purse.gold","value":5})"), instance(""),
         instance(R"(,{"set":"purse.copper","value":500,"versions":{"purse.$version":1}})")}}) {
    for (const auto& [ours, theirs] : {std::pair(reset, kept), {kept, reset}}) {
      const auto merged = tain::json::merge(base, ours, theirs).value();
      EXPECT_EQ(merged.text, ours);
      ASSERT_EQ(merged.conflicts.size(), 1U) << base;
      EXPECT_TRUE(merged.conflicts[0].message.contains("renamed"));
    }
  }
  // A value that both have kept explains the one that is gone.
  for (const auto& [base, ours, theirs] :
       {std::tuple(plain(R"(,"hp":5)"), plain(R"(,"health":5)"), plain(R"(,"health":5,"speed":5)")),
        {plain(R"(,"gold":5)"), plain(R"(,"$version":1,"copper":500)"),
         plain(R"(,"$version":1,"copper":500,"speed":2)")},
        {instance(R"(,{"set":"hp","value":5})"), instance(R"(,{"set":"health","value":5})"),
         instance(R"(,{"set":"health","value":5},{"set":"speed","value":5})")}}) {
    const auto merged = tain::json::merge(base, ours, theirs).value();
    EXPECT_EQ(Team::paths_of(merged) + merged.text, theirs);
  }
}

}  // namespace stage::merge_both_sides_test
