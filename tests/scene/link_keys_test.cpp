// Links into maps whose keys a copy changes, and maps whose keys are links.
#include <gtest/gtest.h>

#include <set>

#include "scene/link_fixtures.hpp"
#include "scene/world.hpp"

namespace stage::link_keys_test {

using namespace linked;

struct Sky {};

struct Lamp {
  TAIN_CLASS(Lamp)
  TAIN_MEMBER(make, as_factory) static Lamp make(Sky& /*sky*/) { return {}; }
  TAIN_MEMBER(power, saved, editable) int power = 0;
};

template <class Key, class Value>
struct Pairs {
  std::vector<std::pair<Key, Value>> entries;
};

}  // namespace stage::link_keys_test

template <class K, class V>
struct tain::Adapter<stage::link_keys_test::Pairs<K, V>> {
  using Map = stage::link_keys_test::Pairs<K, V>;
  using Key = K;
  using Mapped = V;
  static std::size_t size(const Map& map) { return map.entries.size(); }
  static void for_each(Map& map, auto visit) {
    for (auto& [key, value] : map.entries) visit(key, value);
  }
  static Mapped* find(Map& map, const Key& key) {
    for (auto& entry : map.entries) {
      if (entry.first == key) return &entry.second;
    }
    return nullptr;
  }
  static Mapped* insert(Map& map, Key&& key) {
    return find(map, key) == nullptr ? &map.entries.emplace_back(key, Mapped()).second : nullptr;
  }
};

namespace stage::link_keys_test {

struct Street {
  TAIN_CLASS(Street)
  using Lamps = Pairs<Spot*, Lamp>;
  TAIN_MEMBER(left, saved, editable) std::vector<Spot> left;
  TAIN_MEMBER(corner, saved, editable) Spot corner;
  TAIN_MEMBER(lamps, saved, editable, as_link) Lamps lamps;
};

TEST(LinkKeys, AnEntryStaysWhereTheFactoryOfItsValueCannotRun) {
  Street street;
  street.left = {{1}};
  street.lamps.entries = {{street.left.data(), {5}}, {&street.corner, {6}}};
  ASSERT_TRUE(succeeds(tain::set_text(street, "left", "[]")));
  ASSERT_EQ(street.lamps.entries.size(), 1U);
  EXPECT_TRUE(street.lamps.entries[0].first == &street.corner);
  EXPECT_EQ(street.lamps.entries[0].second.power, 6);
}

struct Table : tain::Object {
  TAIN_CLASS(Table, tain::bases<tain::Object>)
  using Seats = std::map<Ref<Entity>, Spot>;
  TAIN_MEMBER(guests, saved) std::vector<Ref<Entity>> guests;
  TAIN_MEMBER(seats, saved) Seats seats;
  TAIN_MEMBER(head, saved, as_link) Spot* head = nullptr;
};

TEST(LinkKeys, ACopyLeadsToTheSameEntryThoughItsKeysSortOtherwise) {
  World world;
  ASSERT_TRUE(succeeds(world.registry.add<Table>()));
  const Root<Table> table(world.heap.create<Table>());
  for (const int seat : {1, 2, 3, 4}) {
    table->guests.insert(table->guests.begin(), world.make("guest"));
    table->seats[table->guests[0]] = {seat};
  }
  table->head = &table->seats[table->guests[0]];
  world.files["table"] = world.save(table);
  for (const Ref<Table> copy :
       {*tain::clone_graph(world.heap, Ref<Table>(table)), world.spawn<Table>("table")}) {
    EXPECT_TRUE(copy->head == &copy->seats.at(copy->guests[0]));
    EXPECT_EQ(copy->head->x, 4);
  }
}

struct Flock {
  TAIN_CLASS(Flock)
  TAIN_MEMBER(all, saved) std::set<std::shared_ptr<Spot>, std::greater<>> all;
  TAIN_MEMBER(ranked, saved) std::vector<std::shared_ptr<Spot>> ranked;
  TAIN_MEMBER(links, saved, as_link) std::vector<Spot*> links;
};

TEST(LinkKeys, ACopyTellsApartSharedKeysThatAreEqual) {
  Flock flock;
  for (int i = 0; i < 12; ++i) {
    flock.all.insert(flock.ranked.emplace_back(std::make_shared<Spot>()));
    flock.links.push_back(flock.ranked.back().get());
  }
  const tain::Value made = tain::clone(flock).value();
  const Flock& copy = *made.get_if<Flock>();
  for (std::size_t i = 0; i < 12; ++i) EXPECT_TRUE(copy.links.at(i) == copy.ranked.at(i).get()) << i;
}

struct Harbour {
  TAIN_CLASS(Harbour)
  TAIN_MEMBER(boats, saved) std::vector<Body> boats;
  TAIN_MEMBER(ropes, saved) std::vector<Rope> ropes;
};

TEST(LinkKeys, ALinkInAListThatALoadLeavesAloneDoesNotDangle) {
  Harbour harbour;
  harbour.boats = {body("skiff")};
  harbour.ropes = {{harbour.boats.data()}};
  EXPECT_TRUE(notes_of(tain::json::load(harbour, R"({"boats": []})", {.keep_missing = true}))
                  .starts_with("dangling"));
  EXPECT_TRUE(harbour.ropes[0].end == nullptr);
}

}  // namespace stage::link_keys_test
