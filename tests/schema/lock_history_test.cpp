// Changes that break saves although every name still leads somewhere. The past is a lock, as in
// lock_check_test.cpp.
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/schema.hpp>

#include "schema/formats.hpp"
#include "schema/scratch_folder.hpp"

namespace lock_history_test {

using namespace tain::annotations;

enum class Job : std::uint8_t { mage, thief, rogue = thief };
TAIN_ENUM((Job, named("Job"), retired("bard")), (mage, renamed_from("witch")), thief, rogue)
enum class Ways : std::uint8_t { north = 1, south = 2, all = 3 };
TAIN_ENUM((Ways, named("Ways"), bitmask, retired("up")), north, south, all)

struct Cargo {
  TAIN_CLASS(Cargo, named("Cargo"), versioned(1))
  TAIN_MEMBER(weight, saved) int weight = 0;
  TAIN_MEMBER(to_grams, migrates_from(0)) static void to_grams(tain::Tree& /*tree*/) {}
};
struct Crate : Cargo {
  TAIN_CLASS(Crate, named("Crate"), bases<Cargo>, versioned(1), retired("colour"))
  TAIN_MEMBER(id, saved, mandatory) int id = 0;
  TAIN_MEMBER(job, saved) Job job{};
  TAIN_MEMBER(number_it, migrates_from(0)) static void number_it(tain::Tree& /*tree*/) {}
  bool operator<(const Crate& other) const { return id < other.id; }
};
struct Depot {
  TAIN_CLASS(Depot, named("Depot"))
  TAIN_MEMBER(crates, saved) std::set<Crate> crates;
  TAIN_MEMBER(pile, saved) std::vector<Crate> pile;
  TAIN_MEMBER(by_job, saved) std::map<Job, int> by_job;
  TAIN_MEMBER(ways, saved) std::set<Ways> ways;
};

tain::Registry registry() {
  tain::Registry made;
  EXPECT_TRUE(made.add<Depot>());
  return made;
}

TEST(LockHistory, Format2MatchesItsGoldenFile) {
  const std::string golden = scratch::contents(TAIN_TEST_DIR "/schema/golden/format-2.lock");
  EXPECT_EQ(tain::schema::write(registry()), golden);
  EXPECT_EQ(formats::problem(tain::schema::check(registry(), golden)), "");
}

TEST(LockHistory, EachPastPassesOrBreaksForItsOwnReason) {
  const std::string crate = "class Crate\nversion Crate 1\nfield Crate.id i32\nmandatory Crate.id\n";
  const std::string migrated = crate + "migration Crate 0 number_it\n";
  const std::string cargo = "class Cargo\nversion Cargo 1\nmigration Cargo 0 to_grams\n";
  const std::string in_set = "class Depot\nfield Depot.crates set<Crate>\n";
  const std::string by_job = "class Depot\nfield Depot.by_job map<Job,i32>\n";
  const std::string job = "enum Job\nvalue Job.thief\n";
  const std::string ways = "bitmask Ways\nvalue Ways.north\n";
  const std::pair<std::string, std::string_view> cases[] = {
      // Aliases.
      {job + "value Job.rogue", ""},
      {job + "value Job.mage\nalias Job.mage thief", "Job.mage is no longer an alias of thief"},
      {job + "value Job.witch\nalias Job.thief witch", "Job.thief is no longer an alias of mage"},
      {job + "value Job.bard\nalias Job.thief bard", "add renamed_from(\"bard\") to thief instead"},
      {job + "value Job.bard\nalias Job.bard thief", "add renamed_from(\"bard\") to thief instead"},
      {ways + "value Ways.south\nalias Ways.south north", "Ways.south is no longer an alias"},
      {ways + "value Ways.all\nalias Ways.all north", ""},
      // A former name that is retired.
      {job + "was Job.thief bard", "Job.thief has lost its former name \"bard\""},
      {crate + "was Crate.id colour", "Crate.id has lost its former name \"colour\""},
      {crate + "was Crate up", "Crate has lost its former name \"up\""},
      // Keys.
      {crate + "field Crate.colour u8\n" + in_set,
       "Depot.crates has keys of type Crate, and Crate.colour is retired"},
      {crate + "field Crate.colour u8\nclass Depot\nfield Depot.pile set<Crate>", ""},
      {"class Crate\nfield Crate.colour u8\n" + in_set, ""},
      {crate + "field Crate.job Job\n" + in_set + job + "value Job.bard", "Job.bard is retired"},
      {by_job + job + "value Job.bard", ""},
      {by_job + job + "value Job.rogue", "Job.thief and rogue are now one value"},
      {by_job + job + "value Job.mage\nvalue Job.witch", "Job.mage and witch are now one value"},
      {"class Depot\nfield Depot.ways set<Ways>\n" + ways + "value Ways.up", "Ways.up is retired"},
      // Migrations that would run again.
      {migrated, "Cargo::to_grams would run on saves of Crate"},
      {migrated + "base Crate Cargo\nclass Cargo", ""},
      {migrated + "base Crate Cargo\nfield Crate.weight i32\nclass Cargo", "Cargo::to_grams would run"},
      {crate + "migration Crate 0 to_grams\nbase Crate Cargo\nclass Cargo", "Cargo::to_grams would run"},
      {crate + "field Crate.weight i32", ""},
      {crate + "field Crate.weight i32\n" + cargo, "count as version 0 of Cargo"},
      {crate + "field Crate.weight i32\nbase Crate Cargo\n" + cargo, ""},
      {"class Crate\nbase Crate Cargo\n" + cargo + "field Cargo.weight i32", ""},
      {"class Crate\nbase Crate Cargo\nclass Cargo\nversion Cargo 1\nmigration Cargo 0 number_it",
       "Crate::number_it would run"},
      // Mandatory fields.
      {"class Crate\nversion Crate 1", "Crate.id is now mandatory"},
      {"class Crate\nversion Crate 1\nfield Crate.id i32", "Crate.id is now mandatory"},
      {"class Crate\nfield Crate.id i32", ""},
      {crate + "field Crate.job Job\nmandatory Crate.job", ""}};
  const tain::Registry present = registry();
  for (const auto& [past, reason] : cases) {
    const tain::Result<void> verdict = tain::schema::check(present, "format 2\n" + past);
    if (reason.empty()) {
      EXPECT_EQ(formats::problem(verdict), "") << past;
    } else {
      EXPECT_TRUE(formats::fails(verdict, tain::ErrorCode::clash, {"1 change breaks", reason})) << past;
    }
  }
}

TEST(LockHistory, Format1ListedNoAliasesAndStillPasses) {
  const std::string past =
      "format 1\nclass Depot\nfield Depot.by_job map<Job,i32>\nenum Job\nvalue Job.rogue\nvalue Job.thief";
  EXPECT_EQ(formats::problem(tain::schema::check(registry(), past)), "");
}

}  // namespace lock_history_test
