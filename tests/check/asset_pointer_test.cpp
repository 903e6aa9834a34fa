// What check_registry makes of pointers to assets.
#include <gtest/gtest.h>

#include <tain/check.hpp>

#include "support/textures.hpp"

namespace check_asset_pointer_test {

using namespace textures;

class CheckedAssets : public testing::Test, public Assets {
 protected:
  void SetUp() override { ASSERT_TRUE(outcome::succeeds(registry.add<Wall>())); }

  tain::Registry registry;
};

TEST_F(CheckedAssets, SamplesGoThroughEveryLayer) {
  const tain::CheckReport report = tain::check_registry(
      registry, {.samples = {stone, grass, all.share("sand.png"), shaders[1], shaders[2]},
                 .rounds = 2,
                 .context = context});
  EXPECT_TRUE(report.clean()) << report.to_string();
  EXPECT_FALSE(report.to_string().contains("give samples")) << report.to_string();
  EXPECT_GT(all.loads, 0);
}

TEST_F(CheckedAssets, WithoutSamplesNoNameIsMadeUp) {
  const tain::CheckReport report = tain::check_registry(registry, {.rounds = 1, .context = context});
  EXPECT_TRUE(report.clean()) << report.to_string();
  EXPECT_TRUE(report.to_string().contains(
      "Material.albedo: only its default was checked; give samples of textures::Texture*"))
      << report.to_string();
}

TEST_F(CheckedAssets, AMissingContextAndSamplesWithOneFormAreFindings) {
  const std::string text =
      tain::check_registry(registry, {.samples = {&target, &other_target}, .context = &all}).to_string();
  EXPECT_TRUE(text.contains(
      "values: textures::Material.shader: textures::Shader* needs a context of type textures::Shaders"))
      << text;
  EXPECT_TRUE(text.contains("its sample number 2 has the same form as an earlier one")) << text;
}

}  // namespace check_asset_pointer_test
