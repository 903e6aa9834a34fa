// What a client gets of the server's state, and what that costs in bytes.

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "net/link.hpp"
#include "support/corpus.hpp"

namespace netgame::state_test {

struct Replication : testing::Test, Match {
  ~Replication() override { EXPECT_EQ(errors, Lines{}); }

  /// What the server sends until the change has arrived.
  std::size_t bytes_to_settle() {
    const std::size_t before = player.down.bytes;
    EXPECT_TRUE(settle());
    return player.down.bytes - before;
  }

  Player& player = join();
  Ref<Unit> unit = spawn();
};

struct Holder : tain::Object {
  TAIN_CLASS(Holder, tain::bases<tain::Object>)
  TAIN_MEMBER(scalars, replicated) corpus::Scalars scalars;
  TAIN_MEMBER(unaddressed, replicated) corpus::Unaddressed unaddressed;
  TAIN_MEMBER(lists, replicated) corpus::Lists lists;
  TAIN_MEMBER(maps, replicated) corpus::Maps maps;
  TAIN_MEMBER(choices, replicated) corpus::Choices choices;
  TAIN_MEMBER(adapted, replicated) corpus::Adapted adapted;
  TAIN_MEMBER(grams, getter("grams"), replicated) [[nodiscard]] int grams() const { return halves_ / 2; }
  TAIN_MEMBER(set_grams, setter("grams")) void set_grams(int value) { halves_ = 2 * value; }

 private:
  int halves_ = 0;
};

TEST(ReplicatedKinds, EveryKindArrivesAndChangesBack) {
  tain::Registry types;
  ASSERT_TRUE(succeeds(types.add<Holder>()));
  Match match(1, {}, std::move(types));
  match.weather = {20, 10, 3};
  const Player& player = match.join();
  const Ref<Holder> holder = match.heap.create<Holder>();
  ASSERT_TRUE(succeeds(match.server.add(holder)));
  ASSERT_TRUE(match.settle());
  for (const bool is_full : {true, false}) {
    corpus::Everything source = is_full ? corpus::full() : corpus::Everything();
    holder->scalars = source.scalars;
    holder->unaddressed = source.unaddressed;
    holder->lists = std::move(source.lists);
    holder->maps = std::move(source.maps);
    holder->choices = std::move(source.choices);
    holder->adapted = std::move(source.adapted);
    holder->set_grams(source.health);
    ASSERT_TRUE(match.settle());
    EXPECT_TRUE(tain::equal(*player.all<Holder>().at(0), *holder)) << tain::details(*player.all<Holder>()[0]);
  }
  EXPECT_EQ(match.errors, Lines{});
}

TEST_F(Replication, OnlyReplicatedPropertiesArriveAndComponentsKeepTheirTypes) {
  unit->secret = 7;
  auto sword = tain::make_unique<Sword>();
  sword->runes = "ice";
  sword->price = 9;
  unit->gear.push_back(std::move(sword));
  ASSERT_TRUE(settle());
  const Ref<Unit> copy = player.copy_of(unit);
  const Sword* const arrived = tain::cast<Sword>(copy->gear.at(0).get());
  ASSERT_NE(arrived, nullptr);
  EXPECT_EQ(arrived->runes, "ice");
  EXPECT_EQ(arrived->price + copy->secret, 0);

  unit->gear[0]->wear = 3;
  ASSERT_TRUE(settle());
  EXPECT_EQ(copy->gear.at(0).get(), arrived);
  EXPECT_EQ(arrived->wear, 3);
}

TEST_F(Replication, AnIdleWorldIsQuietAndSmallValuesTakeFewBits) {
  ASSERT_TRUE(settle());
  const std::size_t before = player.down.bytes + player.up.bytes;
  unit->secret = 1;
  unit->place.x = 0.01F;  // the same step of its grid
  tick(100);
  EXPECT_EQ(player.down.bytes + player.up.bytes, before);

  // 35 bits of heading, 6 for the object, 15 for its fields and 4 to end; then 7 + 1 + 2 + 11.
  unit->health = 99;
  unit->alive = false;
  unit->mood = Mood::glad;
  unit->place.y = 3.3F;
  EXPECT_EQ(bytes_to_settle(), 11U);
  EXPECT_EQ(player.copy_of(unit)->place, (Spot{0, 3.25F}));
}

TEST_F(Replication, AValueOutsideItsBoundsOrItsEnumArrivesWhole) {
  unit->health = -5000;
  unit->mood = static_cast<Mood>(7);  // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
  unit->place = {1000.01F, std::numeric_limits<float>::quiet_NaN()};
  ASSERT_TRUE(settle());
  const Ref<Unit> copy = player.copy_of(unit);
  EXPECT_EQ(copy->health, -5000);
  EXPECT_EQ(static_cast<int>(copy->mood), 7);
  EXPECT_EQ(copy->place.x, 1000.01F);
  EXPECT_TRUE(std::isnan(copy->place.y));
}

TEST_F(Replication, AHookGetsTheOldValueOnlyWhenItChanges) {
  unit->health = 80;
  ASSERT_TRUE(settle());
  unit->health = 30;
  ASSERT_TRUE(settle());
  unit->alive = false;
  ASSERT_TRUE(settle());
  EXPECT_EQ(player.copy_of(unit)->old_healths, (std::vector<int>{100, 80}));
  EXPECT_TRUE(unit->old_healths.empty());
}

TEST_F(Replication, OwnerOnlyFollowsTheOwnerAndInitialOnlyComesOnce) {
  const Player& other = join();
  ASSERT_TRUE(succeeds(server.set_owner(unit, player.id)));
  unit->gold = 5;
  unit->notes = {"mine"};
  ASSERT_TRUE(settle());
  const Ref<Unit> mine = player.copy_of(unit);
  const Ref<Unit> theirs = other.copy_of(unit);
  EXPECT_TRUE(player.client.owns(mine) && !other.client.owns(theirs));
  EXPECT_EQ(mine->gold, 5);
  EXPECT_TRUE(theirs->gold == 0 && theirs->notes.empty());

  ASSERT_TRUE(succeeds(server.set_owner(unit, other.id)));
  unit->gold = 6;
  unit->serial = 99;
  ASSERT_TRUE(settle());
  EXPECT_TRUE(!player.client.owns(mine) && other.client.owns(theirs));
  EXPECT_EQ(mine->gold * 10 + theirs->gold, 56);
  EXPECT_EQ(theirs->notes, Lines{"mine"});
  EXPECT_EQ(mine->serial, 1);
}

TEST_F(Replication, APushedObjectIsComparedOnlyWhenMarked) {
  const Ref<Unit> pushed = spawn({.is_pushed = true});
  const Ref<Unit> later = heap.create<Unit>();
  pushed->health = 50;
  pushed->target = later;
  ASSERT_TRUE(settle());
  pushed->health = 20;
  ASSERT_TRUE(succeeds(server.add(later)));
  ASSERT_TRUE(settle());
  EXPECT_EQ(player.copy_of(pushed)->health, 50);
  EXPECT_TRUE(player.copy_of(pushed)->target);
  ASSERT_TRUE(succeeds(server.mark(pushed)));
  ASSERT_TRUE(settle());
  EXPECT_EQ(player.copy_of(pushed)->health, 20);
  heap.destroy(pushed);
  ASSERT_TRUE(settle());
  EXPECT_EQ(player.all().size(), 2U);
}

TEST_F(Replication, AfterALossTheLatestValueIsSentAndNoStaleOne) {
  ASSERT_TRUE(settle());
  weather.loss = 100;
  for (const int health : {90, 80, 70}) {
    unit->health = health;
    tick();
  }
  weather.loss = 0;
  ASSERT_TRUE(settle());
  EXPECT_EQ(player.copy_of(unit)->health, 70);
  EXPECT_EQ(player.copy_of(unit)->old_healths, std::vector<int>{100});
}

TEST_F(Replication, OneElementOfALongListOrMapIsSentAlone) {
  unit->scores.resize(20'000, 5);
  for (int i = 0; i < 500; ++i) unit->stock["item " + std::to_string(i)] = i;
  EXPECT_GT(bytes_to_settle(), 80'000U);
  unit->scores[12'345] = 6;
  EXPECT_LT(bytes_to_settle(), 20U);
  unit->scores.push_back(7);
  unit->stock.erase("item 3");
  unit->stock["a new item"] = 1;
  EXPECT_LT(bytes_to_settle(), 50U);
  EXPECT_EQ(player.copy_of(unit)->scores, unit->scores);
  EXPECT_EQ(player.copy_of(unit)->stock, unit->stock);
}

TEST_F(Replication, AValueLargerThanAPacketArrivesEvenIfItKeepsChanging) {
  weather = {30, 10, 4};
  unit->name.assign(50'000, 'x');
  for (int i = 0; i < 300; ++i) {
    unit->name[0] = static_cast<char>('a' + i % 26);
    tick();
  }
  EXPECT_EQ(player.copy_of(unit)->name.size(), 50'000U);
  unit->name = "short";
  ASSERT_TRUE(settle());
  EXPECT_EQ(player.copy_of(unit)->name, "short");
}

TEST_F(Replication, ObjectsComeAndGoWithTheirHooks) {
  Lines events;
  player.client.on_spawn(
      [&](Ref<tain::Object> object) { events.push_back("+" + tain::cast<Unit>(object)->name); });
  player.client.on_despawn(
      [&](Ref<tain::Object> object) { events.push_back("-" + tain::cast<Unit>(object)->name); });
  unit->name = "a";
  const tain::Root<Unit> kept(spawn());
  kept->name = "b";
  ASSERT_TRUE(settle());
  player.heap.collect();
  heap.collect();
  ASSERT_TRUE(settle());
  ASSERT_TRUE(succeeds(server.remove(kept)));
  ASSERT_TRUE(settle());
  EXPECT_EQ(events, (Lines{"+a", "+b", "-a", "-b"}));
  EXPECT_EQ(player.heap.size(), 0U);
  EXPECT_TRUE(fails(server.remove(kept), ErrorCode::not_found, "not replicated"));
}

TEST_F(Replication, AReferenceIsLinkedWhenItsObjectArrivesAndAgainWhenItComesBack) {
  const Ref<Unit> far = spawn();
  unit->target = far;
  unit->friends = {far, unit};
  bool is_seen = false;
  server.set_relevancy([&](tain::net::Connection /*id*/,
                           const tain::Object& object) { return is_seen || &object != far.get(); },
                       3);
  for (const bool seen : {false, true, false, true}) {
    is_seen = seen;
    tick(3);
    ASSERT_TRUE(settle());
    const Ref<Unit> copy = player.copy_of(unit);
    EXPECT_EQ(player.all().size(), seen ? 2U : 1U);
    EXPECT_TRUE(copy->target.lock() == player.copy_of(far) &&
                copy->friends.at(0).lock() == player.copy_of(far));
    EXPECT_TRUE(copy->friends.at(1) == copy);
  }
}

TEST_F(Replication, AClientThatJoinsLateOrAgainGetsOldState) {
  unit->name = "old";
  ASSERT_TRUE(settle());
  tick(2000);
  server.disconnect(player.id);
  const Player& again = join();
  ASSERT_TRUE(settle());
  EXPECT_EQ(again.copy_of(unit)->name, "old");
  EXPECT_EQ(again.client.digest(), server.digest());
  unit->health = 1;
  EXPECT_NE(again.client.digest(), server.digest());
}

TEST(ReplicationBudget, HighPrioritiesGoMoreOftenAndNoneStarves) {
  Match match;
  const Player& player = match.join(256);
  std::vector<Ref<Unit>> units;
  units.reserve(101);
  for (int i = 0; i < 100; ++i) units.push_back(match.spawn({.priority = i < 5 ? 8.0F : 1.0F}));
  units.push_back(match.spawn({.priority = 0.1F}));
  units[0]->scores.resize(200);
  ASSERT_TRUE(match.settle());
  for (int i = 1; i <= 300; ++i) {
    for (const Ref<Unit> unit : units) {
      unit->counter = static_cast<std::uint64_t>(i);
      unit->health = i % 97;
    }
    std::ranges::fill(units[0]->scores, i);
    match.tick();
  }
  const auto updates = [&](std::size_t i) { return player.copy_of(units[i])->old_healths.size(); };
  EXPECT_LE(player.most_in_a_tick, 256U);
  EXPECT_GT(updates(1), 3 * updates(50));
  EXPECT_GT(updates(50), 3 * updates(100));
  EXPECT_GE(updates(100), 1U);
  EXPECT_GT(std::ranges::min(player.copy_of(units[0])->scores), 200);
  EXPECT_EQ(match.errors, Lines{});
}

TEST(ReplicationScan, TheQuickComparisonSeesEveryFieldAndNothingElse) {
  Match match;
  const Player& player = match.join();
  const Ref<Mote> mote = match.heap.create<Mote>();
  const Ref<Mote> other = match.heap.create<Mote>();
  ASSERT_TRUE(succeeds(match.server.add(mote)));
  const std::function<void()> changes[] = {[&] { mote->label = "twelve chars"; },
                                           [&] { mote->label[11] = 'z'; },
                                           [&] { mote->size = 256; },
                                           [&] { mote->lit = true; },
                                           [&] { mote->other = other; },
                                           [&] { EXPECT_TRUE(match.server.add(other)); },
                                           [&] { match.heap.destroy(other); }};
  for (const auto& change : changes) {
    ASSERT_TRUE(match.settle());
    change();
    ASSERT_TRUE(match.settle());
    const Ref<Mote> copy = player.all<Mote>().at(0);
    EXPECT_TRUE(copy->label == mote->label && copy->size == mote->size && copy->lit == mote->lit);
    EXPECT_EQ(static_cast<bool>(copy->other), match.server.has(mote->other));
  }
  const std::size_t before = player.down.bytes;
  mote->unsent = 'x';
  match.tick(5);
  EXPECT_EQ(player.down.bytes, before);
}

TEST_F(Replication, OnSpawnSeesTheWholeFirstStateAndOnDespawnTheLast) {
  weather = {30, 10, 3};
  Lines events;
  const auto note = [&](Ref<tain::Object> object) {
    const Unit& seen = *tain::cast<Unit>(object);
    events.push_back(std::to_string(seen.health) + "/" + std::to_string(seen.scores.size()));
  };
  player.client.on_spawn(note);
  player.client.on_despawn(note);
  for (const bool destroys : {false, true}) {
    if (destroys) unit = spawn();
    unit->scores.resize(2000);
    ASSERT_TRUE(settle());
    unit->health = 0;
    unit->scores.resize(destroys ? 4000 : 1);
    destroys ? heap.destroy(unit) : void(server.remove(unit));
    ASSERT_TRUE(settle());
  }
  EXPECT_EQ(events, (Lines{"100/2000", "0/1", "100/2000", "0/4000"}));
}

TEST_F(Replication, AClientDoesNotGetTheStateOfAnObjectThatIsHiddenFromIt) {
  int last_health = 0;
  player.client.on_despawn([&](Ref<tain::Object> object) { last_health = tain::cast<Unit>(object)->health; });
  server.set_relevancy(
      [](auto /*to*/, const tain::Object& object) { return tain::cast<Unit>(&object)->health > 50; });
  ASSERT_TRUE(settle());
  unit->health = 7;
  ASSERT_TRUE(settle());
  EXPECT_EQ(last_health, 100);
}

TEST(ReplicationSilence, EachEndOfAnIdleWorldNoticesThatTheOtherIsDead) {
  Match match(0, {.timeout_ticks = 100});
  Player& player = match.join();
  match.spawn();
  match.weather.loss = 30;
  match.tick(1000);
  EXPECT_TRUE(match.server.is_connected(player.id) && player.client.is_connected());
  EXPECT_TRUE(match.server.is_settled(player.id));
  match.weather.loss = 100;
  match.tick(130);
  EXPECT_TRUE(fails(match.server.status(player.id), ErrorCode::io, "not answered"));
  EXPECT_TRUE(fails(player.client.status(), ErrorCode::io, "not answered"));
}

struct Axe : Gear {
  TAIN_CLASS(Axe, tain::bases<Gear>)
};

struct TooFine : tain::Object {
  TAIN_CLASS(TooFine, tain::bases<tain::Object>)
  TAIN_MEMBER(x, replicated, quantized(0, 1e6, 1e-6)) float x = 0;
};

struct Watchful : tain::Object {
  TAIN_CLASS(Watchful, tain::bases<tain::Object>)
  TAIN_MEMBER(seen, replicated) std::weak_ptr<int> seen;
};

TEST(ReplicationMistakes, AWeakPointerIsRefused) {
  tain::Registry registry;
  ASSERT_TRUE(succeeds(registry.add<Watchful>()));
  EXPECT_TRUE(
      fails(tain::net::Server::create(registry), ErrorCode::unsupported, "Watchful.seen: a weak_ptr"));
}

TEST(ReplicationMistakes, AreErrorsThatNameTheirCause) {
  Match match;
  const Player& player = match.join();
  const Ref<Unit> unit = match.spawn();
  EXPECT_TRUE(fails(match.server.add(unit), ErrorCode::clash, "replicated already"));
  EXPECT_TRUE(
      fails(match.server.add(match.heap.create<Axe>()), ErrorCode::not_found, "Axe cannot be replicated"));
  EXPECT_TRUE(fails(match.server.set_priority(unit, 0), ErrorCode::out_of_range, "above 0"));
  EXPECT_TRUE(fails(tain::net::Server::create(match.registry, {.packet_bytes = 10}), ErrorCode::out_of_range,
                    "packet_bytes"));
  tain::Registry fine;
  ASSERT_TRUE(succeeds(fine.add<TooFine>()));
  EXPECT_TRUE(fails(tain::net::Server::create(fine), ErrorCode::out_of_range, "TooFine.x: quantized"));

  unit->gear.push_back(tain::make_unique<Axe>());
  unit->health = 3;
  unit->scores = {1};
  ASSERT_TRUE(match.settle());
  EXPECT_EQ(match.errors, Lines{"netgame::Unit.gear: netgame::state_test::Axe is not in the registry"});
  EXPECT_EQ(player.copy_of(unit)->health, 3);
}

}  // namespace netgame::state_test
