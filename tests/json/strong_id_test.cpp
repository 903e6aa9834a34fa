// An enum with no enumerators is a number with a type of its own.

#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <tain/json.hpp>
#include <tain/markers.hpp>
#include <variant>
#include <vector>

#include "support/outcome.hpp"

namespace json_strong_id_test {

using namespace tain::annotations;
using namespace outcome;

enum class Entity : std::uint32_t {};
TAIN_ENUM(Entity)
enum class Asset : std::int64_t {};
TAIN_ENUM(Asset)

struct Member {
  Entity id{};
  int rank = 0;
};
TAIN_DESCRIBE(Member, (id, as_key), rank)

struct Squad {
  Entity leader{};
  Asset banner{};
  std::map<Entity, Entity> follows;
  std::vector<Member> members;
  std::variant<bool, Entity> target;
};
TAIN_DESCRIBE(Squad, leader, banner, follows, members, target)

TEST(StrongId, IsSavedAsItsNumber) {
  const Squad squad{Entity{4294967295}, Asset{-3}, {{Entity{7}, Entity{8}}}, {{Entity{9}, 1}}, false};
  const std::string saved = text_of(tain::json::save(squad));
  for (const char* part : {R"("leader": 4294967295)", R"("banner": -3)", R"("7": 8)", R"("id": 9)"})
    EXPECT_TRUE(saved.contains(part)) << saved;
  Squad loaded;
  const auto report = tain::json::load(loaded, saved);
  ASSERT_TRUE(succeeds(report));
  EXPECT_EQ(report->to_string(), "");
  EXPECT_TRUE(tain::equal(loaded, squad));
}

TEST(StrongId, LoadsFromAStringOrABareNumberButNotOutOfRange) {
  Squad squad;
  const auto report = tain::json::load(squad, R"({"leader": "12", "target": 5})");
  ASSERT_TRUE(succeeds(report));
  EXPECT_EQ(report->to_string(), "");
  EXPECT_EQ(squad.leader, Entity{12});
  EXPECT_EQ(std::get<Entity>(squad.target), Entity{5});
  EXPECT_TRUE(fails(tain::json::load(squad, R"({"leader": -1})"), tain::ErrorCode::out_of_range, "leader"));
}

TEST(StrongId, IsEditedAsItsNumberButNotAsAnotherId) {
  Squad squad{{}, {}, {{Entity{7}, Entity{8}}}, {{Entity{9}, 1}}, false};
  EXPECT_TRUE(succeeds(tain::set(squad, "leader", 41)));
  EXPECT_TRUE(succeeds(tain::set(squad, "follows[7]", Entity{2})));
  EXPECT_TRUE(succeeds(tain::set_text(squad, "members[id=9].rank", "3")));
  EXPECT_EQ(text_of(tain::get_text(squad, "")),
            "{leader=41, banner=0, follows={7=2}, members=[{id=9, rank=3}], target={bool=false}}");
  EXPECT_EQ(tain::get<std::uint32_t>(squad, "leader"), 41U);
  EXPECT_TRUE(fails(tain::set(squad, "leader", -1), tain::ErrorCode::out_of_range));
  EXPECT_TRUE(fails(tain::set(squad, "leader", Asset{1}), tain::ErrorCode::wrong_type));
}

}  // namespace json_strong_id_test
