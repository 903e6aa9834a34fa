// Classes with `spelled`, `tagged_by` and `as_extras` go through every layer.
#include <gtest/gtest.h>

#include <tain/check.hpp>

#include "schema/foreign_types.hpp"

namespace check_foreign_test {

TEST(CheckForeign, FindsNothingInClassesWithTagsAndExtras) {
  const tain::CheckReport report = tain::check_registry(foreign_types::foreign_registry());
  EXPECT_TRUE(report.clean()) << report.to_string();
}

}  // namespace check_foreign_test
