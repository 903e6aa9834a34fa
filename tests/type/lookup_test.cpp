// Finding a property by name, at run time and in constant expressions.

#include <gtest/gtest.h>

#include "support/tables.hpp"

namespace lookup_test {

using namespace tain::annotations;

// Every length around those at which a name is packed differently, and names that differ only in bytes that
// the hash or the first comparison leaves out: aa and aaa, aaaa and aaaaa, the middles of long ones.
struct Tricky {
  int a, aa, aaa, aba, aaaa, aaaaa, aaaaaaa, aaaaaaaa, aaaaaaaaa, aaaaaaaaaaaaaaaa, aaaaaaaaaaaaaaaaa;
  int aaaaaaaabaaaaaaaa, maximum_left_wheel_velocity, maximum_rear_wheel_velocity;
  int a_name_that_goes_on_for_far_longer_than_anyone_would_care_to_type_by_hand_1_of_two_such_names;
  int a_name_that_goes_on_for_far_longer_than_anyone_would_care_to_type_by_hand_2_of_two_such_names;
  int size, spaced;
};
TAIN_DESCRIBE(Tricky, a, aa, aaa, aba, aaaa, aaaaa, aaaaaaa, aaaaaaaa, aaaaaaaaa, aaaaaaaaaaaaaaaa,
              aaaaaaaaaaaaaaaaa, aaaaaaaabaaaaaaaa, maximum_left_wheel_velocity, maximum_rear_wheel_velocity,
              a_name_that_goes_on_for_far_longer_than_anyone_would_care_to_type_by_hand_1_of_two_such_names,
              a_name_that_goes_on_for_far_longer_than_anyone_would_care_to_type_by_hand_2_of_two_such_names,
              (size, named("größe")), (spaced, named("with a space")))

TEST(Lookup, EachNameFindsItsOwnProperty) {
  const tain::Type& type = tain::type_of<Tricky>();
  ASSERT_EQ(type.properties().size(), 18U);
  for (const tain::Property& each : type.properties()) {
    // An exact allocation, so that a sanitizer sees any read past the end.
    const std::vector<char> name(each.name().begin(), each.name().end());
    EXPECT_EQ(type.find_property({name.data(), name.size()}), &each) << each.name();
  }
}

TEST(Lookup, ChangingAnyOneByteOfANameFindsNothing) {
  const tain::Type& type = tain::type_of<Tricky>();
  for (const tain::Property& each : type.properties()) {
    for (std::size_t i = 0; i < each.name().size(); ++i) {
      std::string name(each.name());
      name[i] = '?';
      EXPECT_EQ(type.find_property(name), nullptr) << name;
    }
    EXPECT_EQ(type.find_property(std::string(each.name()) + '\0'), nullptr) << each.name();
  }
}

TEST(Lookup, TheLengthCounts) {
  for (const std::size_t length : {0U, 6U, 10U, 15U, 18U, 24U}) {
    EXPECT_EQ(tain::type_of<Tricky>().find_property(std::string(length, 'a')), nullptr) << length;
  }
}

TEST(Lookup, ATypeWithoutPropertiesFindsNothing) {
  EXPECT_EQ(tain::type_of<int>().find_property("a"), nullptr);
  EXPECT_EQ(tain::type_of<Tricky>().find_function("a"), nullptr);
}

struct Door {
  TAIN_CLASS(Door, versioned(2))
  TAIN_MEMBER(angle, editable, bounded(0, 90), tooltip("Degrees")) float angle = 0;
  TAIN_MEMBER(open, callable) void open() { angle = 90; }
};

constexpr const tain::Type& door = tain::type_of<Door>();
constexpr const tain::Property& angle = *door.find_property("angle");
static_assert(door.name() == "lookup_test::Door" && door.version() == 2 && door.properties().size() == 1);
static_assert(angle.has(editable) && !angle.has(saved) && angle.type() == tain::type_of<float>());
static_assert(angle.tooltip() == "Degrees" && angle.annotation<bounded>()->maximum() == 90);
static_assert(door.find_property("angel") == nullptr);
static_assert(door.find_function("open")->parameters().empty());
static_assert(tain::type_of<Tricky>().find_property("maximum_rear_wheel_velocity")->name()[8] == 'r');

}  // namespace lookup_test
