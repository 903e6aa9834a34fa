// The lock and the JSON Schema of durations, and of properties that are as_number.
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <tain/schema.hpp>

#include "schema/formats.hpp"
#include "schema/scratch_folder.hpp"

namespace schema_lock_numbers_test {

using namespace tain::annotations;
using formats::problem;
using std::chrono::milliseconds;

enum class Gait : std::int8_t { back = -1, walk = 4, run = 7 };
TAIN_ENUM((Gait, named("Gait"), retired("crawl")), back, walk, (run, renamed_from("dash")))

struct Step {
  TAIN_CLASS(Step, named("Step"))
  TAIN_MEMBER(gait, saved) Gait gait = Gait::walk;
  TAIN_MEMBER(length, saved) milliseconds length{250};
};

struct Route {
  TAIN_CLASS(Route, named("Route"))
  using Pauses = std::map<milliseconds, int>;
  TAIN_MEMBER(steps, saved, as_number) std::vector<Step> steps;
  TAIN_MEMBER(wait, saved) milliseconds wait{5};
  TAIN_MEMBER(limit, saved, bounded(0, 60000)) milliseconds limit{};
  TAIN_MEMBER(pauses, saved) Pauses pauses;
};

struct Walker {
  TAIN_CLASS(Walker, named("Walker"))
  TAIN_MEMBER(step, saved) Step step;
};

template <class T>
tain::Registry registry_of() {
  tain::Registry registry;
  EXPECT_EQ(problem(registry.add<T>()), "");
  return registry;
}

inline std::string verdict(const std::string& past) {
  return problem(tain::schema::check(registry_of<Route>(), "format 1\n" + past));
}

TEST(LockNumbers, MatchTheGoldenFile) {
  const std::string golden = scratch::contents(TAIN_TEST_DIR "/schema/golden/format-1-numbers.lock");
  EXPECT_EQ(tain::schema::write(registry_of<Route>()),
            std::string(golden).replace(golden.find("format 1"), 8, "format 2"));
  EXPECT_EQ(problem(tain::schema::check(registry_of<Route>(), golden)), "");
}

TEST(LockNumbers, AUnitMayChangeWhereEverySavedValueConvertsExactly) {
  const std::pair<const char*, const char*> cases[] = {
      {"wait duration_with_unit<i32,1/1>", ""},
      {"wait duration<i64,1/1000>", ""},
      {"limit duration_with_unit<i64,1/1>\nbounds Route.limit 0 60", ""},
      {"limit duration_with_unit<i64,1/1>\nbounds Route.limit 0 61", "would clamp"},
      {"wait duration_with_unit<i64,1/1>", "not every saved value fits"},
      {"wait duration_with_unit<i32,1/60>", "not every saved value fits"},
      {"wait duration_with_unit<f32,1/1>", "not every saved value fits"},
      {"wait duration_with_unit<i32,0/0>", "not every saved value fits"},
      {"wait duration<i32,1/1>", "without its unit"}};
  for (const auto& [field, cause] : cases) {
    const std::string found = verdict(std::string("class Route\nfield Route.") + field);
    EXPECT_TRUE(*cause == '\0' ? found.empty() : found.contains(cause)) << field << ": " << found;
  }
}

TEST(LockNumbers, AnEnumeratorKeepsItsNumberEvenOnceItIsRetired) {
  EXPECT_EQ(verdict("enum Gait\nvalue Gait.dash\nnumber Gait dash 7\nnumber Gait crawl 1"), "");
  EXPECT_THAT(verdict("enum Gait\nvalue Gait.dash\nnumber Gait dash 5"),
              testing::HasSubstr("Gait.run has a new value"));
  EXPECT_THAT(verdict("enum Gait\nnumber Gait crawl 4"), testing::HasSubstr("Gait.walk reuses the number 4"));
  EXPECT_EQ(verdict("enum Gait\nnumber Gait crawl 4\nnumber Gait walk 4"), "");
}

TEST(LockNumbers, TheFileRemembersThatOldSavesHoldThem) {
  const scratch::Folder folder;
  scratch::put(
      folder / "lock",
      "format 1\nenum Gait\nnumber Gait crawl 1\nclass Step\nfield Step.length duration<i32,1/1000>\n");
  EXPECT_EQ(tain::schema::update_file(registry_of<Walker>(), folder / "lock"), true);
  EXPECT_THAT(scratch::contents(folder / "lock"),
              testing::AllOf(testing::HasSubstr("Step.length duration<i64,1/1000>"),
                             testing::HasSubstr("number Gait crawl 1\nnumber Gait run 7")));
  EXPECT_EQ(tain::schema::update_file(registry_of<Walker>(), folder / "lock"), false);
}

TEST(JsonSchemaNumbers, DescribesWhatIsWritten) {
  tain::Tree schema;
  ASSERT_TRUE(tain::json::load(schema, tain::schema::json_schema(tain::type_of<Route>(), {}).value()));
  const auto part = [&](std::initializer_list<std::string_view> path) {
    const tain::Tree* at = schema.find("$defs");
    for (const std::string_view key : path) at = at != nullptr ? at->find(key) : nullptr;
    return at != nullptr ? tain::json::save(*at, {.pretty = false}).value() : "missing";
  };
  EXPECT_EQ(part({"Route", "properties", "wait", "default"}), R"("5ms")");
  EXPECT_THAT(part({"Route", "properties", "wait"}),
              testing::StartsWith(R"({"anyOf":[{"type":"string","pattern")"));
  EXPECT_THAT(part({"Route", "properties", "pauses", "propertyNames"}), testing::HasSubstr("|ms|"));
  EXPECT_EQ(part({"Step:as_number", "properties", "length", "type"}), R"("integer")");
  EXPECT_EQ(part({"Step:as_number", "properties", "length", "default"}), "250");
  EXPECT_EQ(part({"Step:as_number", "properties", "gait", "default"}), "4");
  EXPECT_THAT(part({"Gait:as_number"}), testing::StartsWith(R"({"anyOf":[{"const":-1,"title":"back"},)"));
}

}  // namespace schema_lock_numbers_test
