// Pointers whose count lies in their object keep their sharing, as a std::shared_ptr does.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tain/markers.hpp>
#include <tain/tain.hpp>

namespace value_intrusive_pointer_test {

using namespace tain::annotations;

/// An object starts with one count, so that `adopt` and `share` differ.
template <class T>
struct Counted {
  Counted() = default;
  Counted(const Counted& other) : object(other.object != nullptr ? other.object->retain() : nullptr) {}
  Counted& operator=(Counted other) noexcept {
    std::swap(object, other.object);
    return *this;
  }
  ~Counted() {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): it cannot follow the count
    if (object != nullptr && --object->count == 0) delete object;
  }
  T* operator->() const { return object; }
  static Counted adopting(T* made) {
    Counted pointer;
    pointer.object = made;
    return pointer;
  }

  T* object = nullptr;
};

/// It has a name for one value, so it is no id until it has an adapter.
enum class RoomId : std::uint32_t { none = 0xffffffff };

}  // namespace value_intrusive_pointer_test

template <class T>
struct tain::Adapter<value_intrusive_pointer_test::Counted<T>> {
  using Pointer = value_intrusive_pointer_test::Counted<T>;
  using Held = T;
  static T* get(Pointer& pointer) { return pointer.object; }
  static void emplace(Pointer& pointer) { adopt(pointer, new T); }
  static void adopt(Pointer& pointer, T* object) { pointer = Pointer::adopting(object); }
  static void share(Pointer& pointer, T* object) { adopt(pointer, object->retain()); }
  static std::size_t use_count(const Pointer& pointer) { return pointer->count; }
};

template <>
struct tain::Adapter<value_intrusive_pointer_test::RoomId> {
  using Id = value_intrusive_pointer_test::RoomId;
  using Form = std::uint32_t;
  static Form to_form(const Id& id) { return static_cast<Form>(id); }
  static Id from_form(Form number) { return static_cast<Id>(number); }
};

namespace value_intrusive_pointer_test {

struct Room {
  TAIN_CLASS(Room)
  Room() { ++alive; }
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() { --alive; }
  Room* retain() { return ++count, this; }

  TAIN_MEMBER(size, editable, saved) int size = 0;
  TAIN_MEMBER(next, editable, saved) Counted<Room> next;
  std::size_t count = 1;
  static inline int alive = 0;
};

struct House {
  TAIN_CLASS(House)
  TAIN_MEMBER(rooms, editable, saved) std::vector<Counted<Room>> rooms;
  TAIN_MEMBER(guest, editable, saved) std::shared_ptr<Room> guest;
  TAIN_MEMBER(entrance, editable, saved) RoomId entrance = RoomId::none;
};

Counted<Room> room_of(int size) {
  Counted<Room> room = Counted<Room>::adopting(new Room);
  room->size = size;
  return room;
}

House house_with_a_shared_room() {
  House house;
  house.rooms = {room_of(3), room_of(4)};
  house.rooms.push_back(house.rooms[0]);
  return house;
}

void expect_shared_room(const House& house) {
  ASSERT_EQ(house.rooms.size(), 3U);
  EXPECT_EQ(house.rooms[0].object, house.rooms[2].object);
  EXPECT_EQ(house.rooms[0]->size, 3);
  EXPECT_EQ(house.rooms[0]->count, 2U);
  EXPECT_EQ(house.rooms[1]->size, 4);
  EXPECT_EQ(house.rooms[1]->count, 1U);
}

TEST(IntrusivePointer, SavesAndClonesKeepSharingAndCounts) {
  {
    const House house = house_with_a_shared_room();
    House loaded;
    ASSERT_TRUE(tain::text::load(loaded, tain::text::save(house).value()).value().clean());
    expect_shared_room(loaded);
    const tain::Value copy = tain::clone(house).value();
    expect_shared_room(*copy.get_if<House>());
    expect_shared_room(house);
    EXPECT_EQ(Room::alive, 6);
    EXPECT_TRUE(tain::equal(house, loaded));
    loaded.rooms[2] = room_of(3);
    EXPECT_FALSE(tain::equal(house, loaded));
  }
  EXPECT_EQ(Room::alive, 0);
}

TEST(IntrusivePointer, CyclesThatTainMadeAreFreed) {
  House house;
  house.rooms = {room_of(3)};
  house.rooms[0]->next = house.rooms[0];
  {
    const tain::Value copy = tain::clone(house).value();
    const Counted<Room>& room = copy.get_if<House>()->rooms[0];
    EXPECT_EQ(room->next.object, room.object);
    EXPECT_EQ(Room::alive, 2);
  }
  EXPECT_EQ(Room::alive, 1);
  tain::Tree tree = tain::to_tree(house).value();
  tree.set("entrance", "no number");
  House loaded;
  EXPECT_FALSE(tain::from_tree(loaded, tree));
  EXPECT_EQ(Room::alive, 1);
  house.rooms[0]->next = {};
}

TEST(IntrusivePointer, NeverSharesAnObjectWithASharedPtr) {
  House house = house_with_a_shared_room();
  house.guest = {house.rooms[1].object, [](Room* /*unused*/) {}};
  EXPECT_FALSE(tain::clone(house));
  EXPECT_FALSE(tain::text::save(house));
  EXPECT_EQ(Room::alive, 2);
}

TEST(IdWithASentinel, AnAdapterMakesItANumber) {
  House house;
  ASSERT_TRUE(tain::set(house, "entrance", RoomId{12}));
  ASSERT_TRUE(tain::set_text(house, "entrance", "13"));
  ASSERT_TRUE(tain::visit_each<RoomId>(house, [](RoomId& id) { id = id == RoomId{13} ? RoomId{14} : id; }));
  House loaded;
  ASSERT_TRUE(tain::text::load(loaded, tain::text::save(house).value()).value().clean());
  EXPECT_EQ(loaded.entrance, RoomId{14});
}

}  // namespace value_intrusive_pointer_test
