// Types that contain themselves.

#include <memory>
#include <vector>

#include <gtest/gtest.h>

#include "support/tables.hpp"

namespace recursion_test {

/// Stands in for unique_ptr, which would take most of this file's compile time.
template <class T>
struct Pointer {
  T* object = nullptr;
};

}  // namespace recursion_test

template <class T>
struct tain::Adapter<recursion_test::Pointer<T>> {
  using Held = T;
  static T* get(recursion_test::Pointer<T>& pointer) { return pointer.object; }
  static void emplace(recursion_test::Pointer<T>& pointer) { pointer.object = new T; }
};

namespace recursion_test {

struct Guest;
struct Room {
  TAIN_CLASS(Room)
  TAIN_MEMBER(rooms, tain::saved) std::vector<Room> rooms;
  TAIN_MEMBER(guests, tain::saved) std::vector<std::pair<int, std::shared_ptr<Guest>>> guests;
};
struct Guest {
  TAIN_CLASS(Guest)
  TAIN_MEMBER(room, tain::saved) Room room;
};

TEST(Recursion, ATypeMayContainItself) {
  EXPECT_EQ(tables::property<Room>("rooms").type().element_type(), &tain::type_of<Room>());
}

TEST(Recursion, TwoTypesMayContainEachOther) {
  const tain::Type& pair = *tables::property<Room>("guests").type().element_type();
  const tain::Type& guest = *pair.find_property("second")->type().element_type();
  EXPECT_EQ(guest.name(), "recursion_test::Guest");
  EXPECT_EQ(&guest.find_property("room")->type(), &tain::type_of<Room>());
}

constexpr int ring_size = 50;

template <int Position>
struct Link {
  TAIN_CLASS(Link)
  TAIN_MEMBER(next, tain::saved) Pointer<Link<(Position + 1) % ring_size>> next;
};

TEST(Recursion, ARingOfFiftyClassesBuildsWithinTheDefaultTemplateDepth) {
  const tain::Type* type = &tain::type_of<Link<0>>();
  for (int position = 0; position < ring_size; ++position) {
    ASSERT_EQ(type->name(), "recursion_test::Link<" + std::to_string(position) + ">");
    type = type->find_property("next")->type().element_type();
  }
  EXPECT_EQ(type, &tain::type_of<Link<0>>());
}

}  // namespace recursion_test
