// Large classes and enums build within the compilers' default limits.

#include <gtest/gtest.h>

#include "support/tables.hpp"

namespace large_test {

using namespace tain::annotations;

#define TAIN_TEST_MARKED(name) TAIN_MEMBER(name, editable, saved) int name;

struct Marked {
  TAIN_CLASS(Marked)
  TAIN_TEST_100(TAIN_TEST_MARKED, m0)
  TAIN_TEST_100(TAIN_TEST_MARKED, m1)
  TAIN_TEST_10(TAIN_TEST_MARKED, m20)
};

struct Listed {
  int TAIN_TEST_NAMES_100(m0), TAIN_TEST_NAMES_100(m1), TAIN_TEST_NAMES_10(m20);
};
TAIN_DESCRIBE(Listed, TAIN_TEST_NAMES_100(m0), TAIN_TEST_NAMES_100(m1), TAIN_TEST_NAMES_10(m20))

template <class T>
void expect_210_members() {
  const T object{};
  const tain::Type& type = tain::type_of<T>();
  ASSERT_EQ(type.properties().size(), 210U);
  for (std::size_t i = 0; i < 210; ++i) {
    EXPECT_EQ(type.find_property(tables::numbered('m', i)), &type.properties()[i]);
  }
  EXPECT_EQ(type.properties()[0].template get_if<int>(object), &object.m000);
  EXPECT_EQ(type.properties()[209].template get_if<int>(object), &object.m209);
}

TEST(Large, AClassMayHaveOver200Markers) { expect_210_members<Marked>(); }
TEST(Large, AListMayHaveOver200Members) { expect_210_members<Listed>(); }

enum class Item : std::uint16_t { TAIN_TEST_NAMES_1000(e) };
TAIN_ENUM(Item, TAIN_TEST_NAMES_1000(e))

TEST(Large, AListMayHaveAThousandEnumerators) {
  ASSERT_EQ(tain::type_of<Item>().enumerators().size(), 1000U);
  for (std::uint16_t i = 0; i < 1000; ++i) {
    EXPECT_EQ(tain::enum_name(Item{i}), tables::numbered('e', i));
    EXPECT_EQ(tain::enum_from_name<Item>(tables::numbered('e', i)), Item{i});
  }
  EXPECT_EQ(tain::enum_name(Item{1000}), "");
}

}  // namespace large_test
