// Replication where things go wrong together: stalled links, short budgets, faulty values and unruly
// callbacks.

#include <gtest/gtest.h>

#include <functional>

#include "net/link.hpp"

namespace netgame::hardship_test {

using tain::net::Connection;

struct Unlisted : Gear {
  TAIN_CLASS(Unlisted, tain::bases<Gear>)
};

/// Its first property is split into 57 fields, which makes 63 in all.
struct Row {
  double a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0;
};
TAIN_DESCRIBE(Row, a, b, c, d, e, f, g, h)
struct Sheet {
  Row a, b, c, d, e, f, g;
  double last = 0;
};
TAIN_DESCRIBE(Sheet, a, b, c, d, e, f, g, last)

struct Crate : tain::Object {
  TAIN_CLASS(Crate, tain::bases<tain::Object>)
  TAIN_MEMBER(sheet, replicated) Sheet sheet;
  TAIN_MEMBER(held, replicated) std::unique_ptr<Gear> held;
  TAIN_MEMBER(front, replicated) std::string front;
  TAIN_MEMBER(back, replicated) std::string back;
  TAIN_MEMBER(packed, replicated, initial_only) std::vector<int> packed;
  TAIN_MEMBER(link, replicated) Weak<Crate> link;
  TAIN_MEMBER(count, replicated) std::uint64_t count = 0;
  TAIN_MEMBER(open, server_rpc) void open() { on_open(); }

  TAIN_MEMBER(on_open, transient, untraced) std::function<void()> on_open;
};

tain::Registry crate_registry() {
  tain::Registry made;
  EXPECT_TRUE(succeeds(made.add<Crate>()));
  return made;
}

struct Depot : Match {
  explicit Depot(const tain::net::Settings& limits = {}, unsigned seed = 0)
      : Match(seed, limits, crate_registry()) {}

  Ref<Crate> add(const tain::net::ObjectOptions& options = {}) {
    const Ref<Crate> made = heap.create<Crate>();
    EXPECT_TRUE(succeeds(server.add(made, options)));
    return made;
  }
  [[nodiscard]] Crate& copy() const { return *player.all<Crate>().at(0); }

  Player& player = join();
  Ref<Crate> crate = add();
};

constexpr tain::net::Settings smallest{.packet_bytes = 256, .bytes_per_tick = 256};

TEST(NetHardship, SixtyThreeFieldsGoThroughTheSmallestPackets) {
  Depot depot(smallest, 5);
  depot.weather = {30, 10, 3};
  Sheet& sheet = depot.crate->sheet;
  for (std::uint64_t i = 1; i <= 60; ++i) {
    const auto x = static_cast<double>(i);
    for (Row* row : {&sheet.a, &sheet.b, &sheet.c, &sheet.d, &sheet.e, &sheet.f, &sheet.g})
      *row = {x, x, x, x, x, x, x, -x};
    depot.crate->front.assign(70 + i, 'x');
    depot.crate->count = i;
    depot.tick();
  }
  EXPECT_GT(depot.copy().count, 0U);
  ASSERT_TRUE(depot.settle());
  EXPECT_TRUE(tain::equal(depot.copy().sheet, sheet));
  EXPECT_EQ(depot.copy().front.size() + depot.copy().count, 190U);
  EXPECT_LE(depot.player.most_in_a_tick, 256U);
}

/// Only numbers, so that each update is packed as its change is found.
struct Ledger : tain::Object {
  TAIN_CLASS(Ledger, tain::bases<tain::Object>)
  TAIN_MEMBER(sheet, replicated) Sheet sheet;
  TAIN_MEMBER(is_signed, replicated) bool is_signed = false;
  TAIN_MEMBER(pages, replicated, bounded(0, 5)) std::int64_t pages = 0;
};

TEST(NetHardship, AnUpdateOfNumbersIsWholeWhereverItsWordsEnd) {
  tain::Registry registry;
  ASSERT_TRUE(succeeds(registry.add<Ledger>()));
  Match match(0, {}, std::move(registry));
  const Player& player = match.join();
  const Ref<Ledger> ledger = match.heap.create<Ledger>();
  ASSERT_TRUE(succeeds(match.server.add(ledger)));
  ASSERT_TRUE(match.settle());
  Sheet& sheet = ledger->sheet;
  double* const numbers[] = {&sheet.a.a, &sheet.a.h, &sheet.b.c, &sheet.d.d,
                             &sheet.f.a, &sheet.g.h, &sheet.last};
  for (unsigned chosen = 1; chosen < 512; ++chosen) {
    for (unsigned i = 0; i < 7; ++i) {
      if ((chosen >> i & 1U) != 0) *numbers[i] = -1.0 / (chosen + i);
    }
    ledger->is_signed = ledger->is_signed != ((chosen & 128U) != 0);
    if ((chosen & 256U) != 0) ledger->pages = 5 - static_cast<std::int64_t>(chosen % 9);
    ASSERT_TRUE(match.settle());
    const Ledger& copy = *player.all<Ledger>().at(0);
    ASSERT_TRUE(tain::equal(copy.sheet, sheet) && copy.is_signed == ledger->is_signed &&
                copy.pages == ledger->pages)
        << chosen;
  }
  EXPECT_EQ(match.errors, Lines{});
}

TEST(NetHardship, ALargeValueThatWaitedOnAStalledLinkDoesNotReplaceANewerOne) {
  for (int wait = 0; wait < 8; ++wait) {
    Depot depot;
    ASSERT_TRUE(depot.settle());
    // The server soon sends only a few packets at a time, so in some ticks it can send none.
    depot.weather.loss = 100;
    for (int i = 0; i < 100 + 2 * wait; ++i) {
      ++depot.crate->count;
      depot.tick();
    }
    depot.crate->front.assign(5000, 'x');
    depot.tick();
    depot.crate->front = "newer";
    depot.weather.loss = 0;
    ASSERT_TRUE(depot.settle());
    EXPECT_EQ(depot.copy().front.substr(0, 9), "newer") << wait;
  }
}

TEST(NetHardship, ALargeValueThatKeepsChangingShutsNoOtherOut) {
  Depot depot(smallest);
  ASSERT_TRUE(depot.settle());
  depot.crate->back.assign(1000, 'b');
  for (int i = 0; i < 100; ++i) {
    depot.crate->front.assign(1000, static_cast<char>('a' + i % 26));
    depot.tick();
  }
  EXPECT_EQ(depot.copy().back, depot.crate->back);
}

TEST(NetHardship, AValueThatCannotBeEncodedHoldsUpNoOtherAndArrivesOnceMended) {
  Depot depot;
  ASSERT_TRUE(depot.settle());
  depot.crate->held = tain::make_unique<Unlisted>();
  depot.crate->front = "twelve chars";
  ASSERT_TRUE(depot.settle());
  EXPECT_EQ(
      depot.errors,
      Lines{"netgame::hardship_test::Crate.held: netgame::hardship_test::Unlisted is not in the registry"});
  EXPECT_EQ(depot.copy().front, "twelve chars");
  depot.crate->held = tain::make_unique<Gear>();
  ASSERT_TRUE(depot.settle());
  EXPECT_EQ(depot.player.client.digest(), depot.server.digest());
}

TEST(NetHardship, AnInitialListIsOneThatTheServerHad) {
  Depot depot;
  depot.crate->packed = {1, 2};
  depot.tick();
  depot.weather.loss = 100;
  depot.tick();
  depot.crate->packed = {3, 4, 5};
  depot.weather.loss = 0;
  ASSERT_TRUE(depot.settle());
  EXPECT_EQ(depot.copy().packed, (std::vector{3, 4, 5}));
  depot.crate->packed = {6};
  ASSERT_TRUE(depot.settle());
  EXPECT_EQ(depot.copy().packed, (std::vector{3, 4, 5}));
}

TEST(NetHardship, APushedReferenceDoesNotFollowAReusedIndexWhileBothHeapsCollect) {
  Depot depot;
  const tain::Root<Crate> first(depot.crate);
  const tain::Root<Crate> pushed(depot.add({.is_pushed = true}));
  for (int i = 0; i < 3; ++i) {
    pushed->link = depot.add();
    ASSERT_TRUE(succeeds(depot.server.mark(pushed)));
    ASSERT_TRUE(depot.settle());
    EXPECT_TRUE(depot.player.all<Crate>().at(1)->link);
    depot.heap.collect();
    depot.player.heap.collect();
    ASSERT_TRUE(depot.settle());
    depot.add();
    ASSERT_TRUE(depot.settle());
    EXPECT_FALSE(depot.player.all<Crate>().at(1)->link);
    EXPECT_EQ(depot.player.client.digest(), depot.server.digest());
  }
}

TEST(NetHardship, ACallKnowsItsCallerAndMayDisconnectItAndDestroyItsObject) {
  Depot depot;
  Player& second = depot.join();
  ASSERT_TRUE(succeeds(depot.server.set_owner(depot.crate, second.id)));
  ASSERT_TRUE(depot.settle());
  std::vector<Connection> callers;
  const auto on_open = [&] {
    callers.push_back(depot.server.caller());
    depot.server.disconnect(depot.server.caller());
    depot.heap.destroy(depot.crate);
  };
  depot.crate->on_open = std::cref(on_open);
  for (int i = 0; i < 2; ++i) ASSERT_TRUE(succeeds(second.client.call(second.all<Crate>().at(0), "open")));
  ASSERT_TRUE(depot.settle());
  EXPECT_EQ(callers, std::vector{second.id});
  EXPECT_EQ(depot.server.caller(), Connection::none);
  EXPECT_EQ(depot.player.heap.size(), 0U);
}

TEST(NetHardship, ACallForAnOwnerWaitsForItsHandshake) {
  Match match;
  const Player& player = match.join();
  const Ref<Unit> unit = match.spawn({.owner = player.id});
  ASSERT_TRUE(succeeds(match.server.call(unit, "whisper", "welcome")));
  match.weather.loss = 100;
  match.tick(3);
  unit->scores = {1, 2};
  match.tick(3);
  EXPECT_EQ(player.down.packets, 0U);
  match.weather.loss = 0;
  ASSERT_TRUE(match.settle());
  EXPECT_EQ(player.copy_of(unit)->heard, Lines{"welcome"});
  EXPECT_EQ(player.copy_of(unit)->scores, unit->scores);
}

TEST(NetHardship, AClientCannotKeepAnEndedObjectByAcknowledgingOnlyTheRest) {
  Match match(0, {.timeout_ticks = 50});
  Player& player = match.join();
  const Ref<Unit> unit = match.spawn({.owner = player.id});
  const Ref<Unit> doomed = match.spawn();
  ASSERT_TRUE(match.settle());
  std::size_t usual_size = 0;
  for (int i = 0; i < 60; ++i) {
    ++unit->counter;
    if (i == 1) match.heap.destroy(doomed);
    ASSERT_TRUE(succeeds(match.server.tick([&](Connection /*id*/, std::span<const std::byte> packet) {
      if (i == 0) usual_size = packet.size();
      EXPECT_TRUE(packet.size() != usual_size || player.client.receive(packet));
    })));
    ASSERT_TRUE(succeeds(player.client.tick([&](std::span<const std::byte> packet) {
      EXPECT_TRUE(match.server.receive(player.id, packet) || i > 50);
    })));
  }
  EXPECT_TRUE(fails(match.server.status(player.id), ErrorCode::io, "the end of an object for 50 ticks"));
  EXPECT_TRUE(fails(match.server.call(unit, "whisper", ""), ErrorCode::io, "Unit.whisper"));
}

TEST(NetHardship, OneCallATickStillGetsThroughWhileMuchStateComes) {
  Match match(0, {.calls_per_tick = 1});
  Player& player = match.join();
  const Ref<Unit> unit = match.spawn({.owner = player.id});
  ASSERT_TRUE(match.settle());
  for (int i = 1; i <= 12; ++i) {
    unit->name.assign(12'000, static_cast<char>('a' + i));
    ASSERT_TRUE(succeeds(player.client.call(player.copy_of(unit), "request", i)));
    match.tick();
  }
  EXPECT_EQ(player.requested.size(), 12U);
  EXPECT_EQ(player.errors, Lines{});
}

}  // namespace netgame::hardship_test
