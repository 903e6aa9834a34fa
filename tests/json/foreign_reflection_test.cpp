// `spelled`, `tagged_by` and `as_extras` as annotations, on plain structs.
#include <string_view>
#include <variant>

#include <gtest/gtest.h>

#include <tain/json.hpp>

namespace json_foreign_reflection_test {

using namespace tain::annotations;

enum class [[=spelled(upper_case)]] Blend { alpha_mask, opaque [[=named("solid")]] };

struct [[=named("Box")]] Box {
  int size = 1;
};

struct [[=named("Ball"), =spelled(pascal_case)]] Ball {
  int outer_radius = 1;
};

struct [[=spelled(camel_case)]] Accessor {
  int buffer_view = 0;
  Blend blend_mode = Blend::opaque;
  [[=tagged_by("type")]] std::variant<Box, Ball> shape;
  [[=as_extras]] tain::Tree rest;
};

TEST(ForeignAnnotations, APlainStructStaysPlain) {
  constexpr std::string_view json =
      R"({"bufferView":2,"blendMode":"ALPHA_MASK","shape":{"type":"Ball","OuterRadius":3},"count":4})";
  Accessor accessor;
  const tain::Result<tain::LoadReport> report = tain::json::load(accessor, json);
  ASSERT_TRUE(report && report->clean());
  EXPECT_EQ(accessor.buffer_view, 2);
  EXPECT_EQ(std::get<Ball>(accessor.shape).outer_radius, 3);
  EXPECT_EQ(tain::json::save(accessor, {.pretty = false}), json);
  static_assert(tain::enum_name(Blend::opaque) == "solid");
}

}  // namespace json_foreign_reflection_test
