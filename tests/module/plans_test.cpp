// The plans that saves keep for a module's types neither pin it nor outlive it.

#include <tain/binary.hpp>
#include <tain/json.hpp>

#include "module/host.hpp"

namespace module_plans_test {

using namespace module_host;
using ModulePlans = Host;

TEST_F(ModulePlans, GoWithTheirModuleAndItsSuccessorGetsNewOnes) {
  put(build_of("units_1"), "units");
  tain::Result<tain::Module> units = tain::Module::load(registry, file("units"));
  ASSERT_TRUE(succeeds(units));
  const Ref<Entity> unit = spawn("units::Unit");
  // The list is only data. Its count has 32 bits in the first build, and 64 in the second.
  const auto through_both = [&](const std::string& count) {
    const tain::View skills = tain::view_at(*unit, "skills").value();
    const auto loaded = tain::json::load(skills, R"([{"count":)" + count + R"(,"name":"a"}])");
    if (!loaded) return loaded.error().message();
    EXPECT_TRUE(succeeds(tain::binary::load(skills, tain::binary::save(skills).value())));
    return tain::json::save(skills, {.pretty = false}).value();
  };
  EXPECT_EQ(through_both("7"), R"([{"count":7,"name":"a"}])");
  EXPECT_EQ(count_of(through_both("5000000000"), "out of the range"), 1U);
  const std::vector<std::string> first = mapped();

  put(build_of("units_2"), "units");
  ASSERT_TRUE(succeeds(units->reload(options)));
  EXPECT_EQ(through_both("5000000000"), R"([{"count":5000000000,"name":"a"}])");
  EXPECT_EQ(mapped().size(), first.size());
  EXPECT_NE(mapped(), first);

  heap.destroy(unit);
  ASSERT_TRUE(succeeds(units->unload(options)));
  EXPECT_EQ(mapped().size(), first.size() - 1);
}

}  // namespace module_plans_test
