// Overrides in a long list of components, which are found through an index and not by a search of the list.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "scene/prefab_fixtures.hpp"

namespace stage::many_overrides_test {

std::string instance_with(const std::string& overrides) {
  return R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": {"$prefab": "lamps", "overrides": [)" +
         overrides + "]}}}";
}

std::string override_of(const char* kind, const std::string& path, const std::string& value) {
  return "{\"" + std::string(kind) + "\": \"parts[" + path + "\", \"value\": " + value + "},\n";
}

/// A light's radius, and 0 for any other part.
std::vector<int> radii_of(const Entity& entity) {
  std::vector<int> radii;
  for (const auto& part : entity.parts) {
    const Light* const light = tain::cast<Light>(part.get());
    radii.push_back(light != nullptr ? static_cast<int>(light->radius) : 0);
  }
  return radii;
}

void add_prefab(World& world, std::size_t lights) {
  const Ref<Entity> lamps = world.make("lamps");
  while (lamps->parts.size() < lights) lamps->parts.push_back(tain::make_unique<Light>());
  world.files["lamps"] = world.save(lamps);
}

TEST(ManyOverrides, EachFindsItsComponentAfterAnyMixOfEarlierOnes) {
  World world;
  add_prefab(world, 6);
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int round = 0; round < 20; ++round) {
    std::vector<int> expected(6, 1);
    std::string overrides;
    for (int radius = 2; radius < 40; ++radius) {
      const std::size_t at = random() % expected.size();
      const auto place = expected.begin() + static_cast<std::ptrdiff_t>(at);
      const auto is_alike = [&](int other) { return (other == 0) == (*place == 0); };
      const std::string by_type = std::string(*place != 0 ? "Light:" : "stage::Aim:") +
                                  std::to_string(std::count_if(expected.begin(), place + 1, is_alike)) + "]";
      const int made = random() % 2 == 0 ? radius : 0;
      const std::string part = made != 0
                                   ? R"({"$type": "stage::Light", "radius": )" + std::to_string(made) + "}"
                                   : R"({"$type": "stage::Aim"})";
      if (const auto kind = random() % 5; kind == 0 && expected.size() > 1) {
        overrides += override_of("erase", by_type, "null");
        expected.erase(place);
      } else if (kind == 1) {
        overrides += override_of("insert", std::to_string(at) + "]", part);
        expected.insert(place, made);
      } else if (kind == 2) {
        overrides += override_of("set", random() % 2 == 0 ? by_type : std::to_string(at) + "]", part);
        *place = made;
      } else if (*place != 0) {
        overrides += override_of("set", by_type + ".radius", std::to_string(*place = radius));
      }
    }
    const Ref<Entity> loaded = world.load(instance_with(overrides));
    ASSERT_FALSE(world.report.contains("no target")) << world.report << overrides;
    ASSERT_EQ(radii_of(*loaded), expected) << overrides;
    ASSERT_EQ(radii_of(*world.load(world.save(loaded))), expected) << overrides;
  }
}

TEST(ManyOverrides, ThousandsLoadAndSaveAndEachLostOneHasItsLine) {
  constexpr std::size_t count = 3000;
  World world;
  add_prefab(world, count);
  std::string overrides = "\n";
  std::vector<int> expected;
  for (std::size_t i = 1; i <= count; ++i) {
    const std::string radius = "Light:" + std::to_string(i) + "].radius";
    overrides += override_of("set", radius, i % 1000 != 0 ? std::to_string(i) : "[]");
    expected.push_back(i % 1000 != 0 ? static_cast<int>(i) : 1);
  }
  const Ref<Entity> loaded = world.load(instance_with(overrides));
  EXPECT_EQ(radii_of(*loaded), expected);
  for (const char* const place :
       {"(line 1001, column 46)", "(line 2001, column 46)", "(line 3001, column 46)"})
    EXPECT_TRUE(world.report.contains(place)) << world.report;
  EXPECT_EQ(radii_of(*world.load(world.save(loaded))), expected);
}

TEST(ManyOverrides, AnEraseAfterALostOneStillFindsOldNewAndReplacedElements) {
  using prefab_fixtures::Chest;
  World world;
  ASSERT_TRUE(succeeds(world.registry.add<Chest>()));
  const Ref<Chest> chest = world.make<Chest>("chest");
  chest->items = {{"a", 1}, {"b", 1}, {"c", 1}};
  world.files["lamps"] = world.save(chest);
  std::string overrides;
  for (const auto& [kind, name] : {std::pair("erase", "x"),
                                   {"erase", "c"},
                                   {"erase", "c"},
                                   {"erase", "y"},
                                   {"insert", "y"},
                                   {"erase", "y"},
                                   {"set", "z"},
                                   {"erase", "z"}}) {
    overrides += "{\"" + std::string(kind) + R"(": "items[0]", "versions": {"$version": 2}, "value": )" +
                 R"({"$version": 1, "count": 1, "name": ")" + name + "\"}},";
  }
  const Ref<Chest> loaded = world.load<Chest>(instance_with(overrides));
  EXPECT_EQ(loaded->item_list(), "b1 ");
  EXPECT_EQ(std::ranges::count(world.report, '\n'), 3) << world.report;
}

TEST(ManyOverrides, ARepeatedVersionIsCheckedEachTimeAndHidesNoProperty) {
  World world;
  Light& light = *world.heap.create<Light>();
  EXPECT_TRUE(succeeds(tain::json::load(
      light,
      R"({"$version": 0, "radius": 4, "$version": 0, "$version:stage::Component": 0, "enabled": false})")));
  EXPECT_TRUE(light.radius == 4 && !light.enabled);
  EXPECT_TRUE(fails(tain::json::load(light, R"({"$version": 0, "$version": 1, "$version": 0})"),
                    ErrorCode::version, "newer build"));
}

}  // namespace stage::many_overrides_test
