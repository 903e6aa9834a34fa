// A real library's templates, unmodified.

#include <gtest/gtest.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "support/tables.hpp"

TAIN_DESCRIBE(glm::ivec2, x, y)

namespace glm_types {

TEST(Glm, AListDescribesAnInstance) {
  const glm::ivec2 cell{3, 4};
  EXPECT_EQ(tain::type_of<glm::ivec2>().name(), "glm::vec<2,i32,0>");
  EXPECT_EQ(tables::property<glm::ivec2>("y").get_if<int>(cell), &cell.y);
}

#if defined(__cpp_impl_reflection)
TEST(Glm, AVectorIsAPlainStruct) {
  const glm::vec3 at{1, 2, 3};
  EXPECT_EQ(tain::type_of<glm::vec3>().name(), "glm::vec<3,f32,0>");
  EXPECT_EQ(tables::property_names<glm::vec3>(), (tables::Names{"x", "y", "z"}));
  EXPECT_EQ(tables::property<glm::vec3>("z").get_if<float>(at), &at.z);
}
#endif

}  // namespace glm_types
