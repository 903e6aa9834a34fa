// A real library's templates, unmodified.

#include <gtest/gtest.h>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x2.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <tain/glm.hpp>

#include "support/tables.hpp"

TAIN_DESCRIBE(glm::ivec2, x, y)

namespace glm_types {

TEST(Glm, AListDescribesAnInstance) {
  const glm::ivec2 cell{3, 4};
  EXPECT_EQ(tain::type_of<glm::ivec2>().name(), "glm::vec<2,i32,0>");
  EXPECT_EQ(tables::property<glm::ivec2>("y").get_if<int>(cell), &cell.y);
}

TEST(Glm, AVectorHasItsFirstNames) {
  const glm::vec3 at{1, 2, 3};
  EXPECT_EQ(tain::type_of<glm::vec3>().name(), "glm::vec<3,f32,0>");
  EXPECT_EQ(tables::property_names<glm::vec3>(), (tables::Names{"x", "y", "z"}));
  EXPECT_EQ(tables::property<glm::vec3>("z").get_if<float>(at), &at.z);
  EXPECT_EQ(tables::property_names<glm::bvec1>(), tables::Names{"x"});
  EXPECT_EQ(tain::get_text(glm::dquat::wxyz(1, 2, 3, 4), ""), "{x=2, y=3, z=4, w=1}");
}

TEST(Glm, AMatrixIsAFixedArrayOfItsColumns) {
  glm::mat4 world(1);
  ASSERT_TRUE(tain::set(world, "[3].y", 5));
  EXPECT_EQ(world[3][1], 5);
  glm::mat4 loaded(0);
  ASSERT_TRUE(tain::text::load(loaded, tain::text::save(world).value_or("")));
  EXPECT_TRUE(loaded == world);

  glm::mat<3, 2, int> cells(1, 2, 3, 4, 5, 6);
  EXPECT_EQ(tain::get_text(cells, ""), "[{x=1, y=2}, {x=3, y=4}, {x=5, y=6}]");
  EXPECT_FALSE(tain::set_text(cells, "", "[{}, {}, {}, {}]"));
}

}  // namespace glm_types
