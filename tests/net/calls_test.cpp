// Remote calls, the handshake, and what a server does with a client that it cannot trust.

#include <gtest/gtest.h>

#include <limits>
#include <tain/net.hpp>

#include <tain/detail/net/bits.hpp>

#include "net/link.hpp"

namespace netgame::calls_test {

using tain::detail::replication::BitWriter;

struct RemoteCalls : testing::Test, Match {
  RemoteCalls() {
    theirs->name = "Ravi";
    EXPECT_TRUE(settle());
  }

  Player& player = join();
  Player& other = join();
  Ref<Unit> mine = spawn({.owner = player.id});
  Ref<Unit> theirs = spawn({.owner = other.id});
};

TEST_F(RemoteCalls, EachKindReachesOnlyWhomItShouldWithTypedArguments) {
  ASSERT_TRUE(succeeds(player.client.call(player.copy_of(mine), "command", Order{7, Mood::sad},
                                          player.copy_of(theirs), Lines{"go", "now"})));
  ASSERT_TRUE(succeeds(server.call(theirs, "whisper", "hello ", theirs)));
  ASSERT_TRUE(succeeds(server.call(theirs, "whisper", std::string(5000, 'x'))));
  ASSERT_TRUE(succeeds(server.call(mine, "announce", 4.0)));
  ASSERT_TRUE(succeeds(server.call(mine, "ping")));
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mine->health == 7 && mine->target == theirs && mine->heard == (Lines{"go", "now"}));
  EXPECT_EQ(other.copy_of(theirs)->heard, (Lines{"hello Ravi", std::string(5000, 'x')}));
  EXPECT_TRUE(player.copy_of(theirs)->heard.empty());
  EXPECT_TRUE(player.announced == std::vector{4} && other.announced == std::vector{4});
  EXPECT_EQ(player.copy_of(mine)->pings + other.copy_of(mine)->pings + mine->pings, 2);
}

TEST_F(RemoteCalls, AnUnreliableCallIsNeitherSentAgainNorRunTwice) {
  weather = {30, 50, 3};
  for (int i = 0; i < 200; ++i) {
    ASSERT_TRUE(succeeds(server.call(mine, "ping")));
    tick();
  }
  ASSERT_TRUE(settle());
  EXPECT_GT(player.copy_of(mine)->pings, 120);
  EXPECT_LT(player.copy_of(mine)->pings, 190);
}

TEST_F(RemoteCalls, AReliableCallWaitsForItsObjectsAndOutlivesItsOwn) {
  weather = {30, 10, 3};
  const Ref<Unit> brief = spawn();
  const Ref<Unit> named = spawn();
  named->name = "Asha";
  ASSERT_TRUE(succeeds(server.call(brief, "announce", 1)));
  ASSERT_TRUE(succeeds(server.call(mine, "whisper", "meet ", named)));
  heap.destroy(brief);
  ASSERT_TRUE(settle());
  EXPECT_EQ(other.announced, std::vector{1});
  EXPECT_EQ(player.copy_of(mine)->heard, Lines{"meet Asha"});
  EXPECT_EQ(other.all().size(), 3U);
}

TEST_F(RemoteCalls, MistakesAreRefusedWhereTheyAreMade) {
  tain::net::Client& client = player.client;
  const Ref<Unit> copy = player.copy_of(mine);
  EXPECT_TRUE(fails(client.call(copy, "reqest", 1), ErrorCode::not_found, R"(did you mean "request"?)"));
  EXPECT_TRUE(fails(client.call(copy, "cheat"), ErrorCode::not_found, "no remote function"));
  EXPECT_TRUE(fails(client.call(copy, "announce", 1), ErrorCode::not_editable, "only a server_rpc"));
  EXPECT_TRUE(fails(client.call(copy, "request", "one"), ErrorCode::wrong_type, "argument 1"));
  EXPECT_TRUE(
      fails(client.call(player.copy_of(theirs), "request", 1), ErrorCode::not_editable, "does not own"));
  EXPECT_TRUE(fails(client.call(copy, "command", Order{}, nullptr, Lines(1, std::string(2000, 'x'))),
                    ErrorCode::limit, "at most 1136 bytes"));
  EXPECT_TRUE(fails(server.call(mine, "request", 1), ErrorCode::not_editable, "only a client"));
  EXPECT_TRUE(fails(server.call(spawn(), "whisper", ""), ErrorCode::not_found, "no client owns"));
}

TEST_F(RemoteCalls, TheServerChecksArgumentsAndOwnersForItself) {
  const Ref<Unit> copy = player.copy_of(mine);
  ASSERT_TRUE(succeeds(player.client.call(copy, "command", Order{11, Mood::sad}, nullptr, Lines{})));
  tick(2);
  ASSERT_TRUE(succeeds(player.client.call(copy, "steer", std::numeric_limits<float>::infinity())));
  tick(2);
  ASSERT_TRUE(succeeds(player.client.call(copy, "request", 1)));
  ASSERT_TRUE(succeeds(server.set_owner(mine, other.id)));
  ASSERT_TRUE(settle());
  EXPECT_EQ(
      player.errors,
      (Lines{"netgame::Unit.command: an argument is outside its bounds, not finite, or no value of its enum",
             "netgame::Unit.steer: an argument is outside its bounds, not finite, or no value of its enum",
             "netgame::Unit.request: the client does not own the object"}));
  EXPECT_TRUE(mine->health == 100 && mine->place.x == 0 && player.requested.empty());
  EXPECT_TRUE(server.is_connected(player.id));
}

TEST_F(RemoteCalls, AClientsOwnChangesStayOnTheClient) {
  player.copy_of(mine)->health = 1;
  tick(10);
  EXPECT_EQ(mine->health + other.copy_of(mine)->health, 200);
}

/// Packets as docs/wire-format.md has them, from a client that keeps to no rule.
struct Forgery : RemoteCalls {
  // Classes and functions are numbered in the order of their names.
  static constexpr unsigned unit_class = 3;
  static constexpr unsigned announce = 0;
  static constexpr unsigned request = 3;

  static std::string call(std::uint32_t index, unsigned function, int argument) {
    BitWriter out;
    out.put(5, 3);
    out.put_count(index + 1, 6);
    out.put(1, 8);
    out.put_count(unit_class);
    out.put_count(function);
    out.put_count(0);
    if (function == request) out.put_count(1, 8);
    out.put(static_cast<std::uint32_t>(argument), 32);
    return std::string(out.bytes());
  }

  /// Its first message is the one after the greeting.
  static std::string packet(unsigned number, const Lines& messages, unsigned first_message = 2) {
    BitWriter out;
    out.put(1, 1);
    out.put(number, 16);
    out.put(0, 1);
    for (const std::string& message : messages) {
      out.put(3U << 1U, 4);
      out.put(first_message++, 16);
      out.put(0, 1);
      out.put_text(message);
    }
    out.put(0, 4);
    return std::string(out.bytes());
  }

  tain::Result<void> receive(const std::string& bytes) {
    Unit::numbers = &player.requested;
    return server.receive(player.id, std::as_bytes(std::span(bytes)));
  }
};

TEST_F(Forgery, OnlyAServerRpcOfAnOwnedObjectRuns) {
  EXPECT_TRUE(fails(receive(packet(50, {call(0, announce, 1)})), ErrorCode::corrupt,
                    "Unit.announce is not one that a client may make"));
  EXPECT_TRUE(fails(receive(packet(50, {call(0, 6, 1)})), ErrorCode::corrupt, "does not exist"));
  EXPECT_TRUE(fails(receive(packet(50, {call(1, request, 2), call(77, request, 3), call(0, request, 4)})),
                    ErrorCode::not_editable, "does not own"));
  EXPECT_EQ(player.requested, std::vector{4});
  EXPECT_TRUE(fails(receive({'\x67', '\0', '\x04', '\x01'}), ErrorCode::corrupt, "can send only calls"));
}

TEST_F(Forgery, AMalformedPacketChangesNothing) {
  const std::string good = packet(50, {call(0, request, 1), call(0, request, 2)});
  for (std::size_t size = 0; size < good.size(); ++size) {
    EXPECT_TRUE(fails(receive(good.substr(0, size)), ErrorCode::corrupt)) << size;
  }
  EXPECT_TRUE(fails(receive(good + '\x01'), ErrorCode::corrupt, "goes on after its end"));
  EXPECT_TRUE(fails(receive(packet(50, {call(0, request, 1), "\x05"})), ErrorCode::corrupt));
  EXPECT_TRUE(fails(receive(packet(50, {call(0, request, 1)}, 1000)), ErrorCode::corrupt, "out of its turn"));
  EXPECT_TRUE(fails(receive(std::string(1201, '\0')), ErrorCode::corrupt, "the limit is 1200"));
  EXPECT_TRUE(fails(receive({'\xfe', '\x3f', '\x04', '\0'}), ErrorCode::corrupt, "never sent"));
  EXPECT_TRUE(player.requested.empty());

  EXPECT_TRUE(succeeds(receive(good)));
  EXPECT_TRUE(succeeds(receive(good)));
  EXPECT_EQ(player.requested, (std::vector{1, 2}));
  EXPECT_TRUE(server.is_connected(other.id));
}

TEST_F(Forgery, AFloodIsHeldToTheStatedRate) {
  tick(5);
  const Lines calls(40, call(0, request, 1));
  EXPECT_TRUE(succeeds(receive(packet(50, calls))));
  EXPECT_TRUE(fails(receive(packet(51, calls, 42)), ErrorCode::limit, "more than 16 calls"));
  EXPECT_EQ(player.requested.size(), 40U);
  std::size_t taken = 0;
  for (int i = 0; i < 1000; ++i) taken += receive({'\0'}).has_value() ? 1U : 0U;
  EXPECT_EQ(taken, 62U);
}

TEST_F(RemoteCalls, AnHonestClientKeepsToTheRate) {
  for (int i = 0; i < 1000; ++i)
    ASSERT_TRUE(succeeds(player.client.call(player.copy_of(mine), "request", i)));
  tick(10);
  EXPECT_EQ(player.requested.size(), 160U);
  ASSERT_TRUE(settle());
  EXPECT_EQ(player.requested.size(), 1000U);
  EXPECT_EQ(player.errors, Lines{});
}

TEST(RemoteSilence, EndsTheConnectionAtBothEnds) {
  Match match(0, {.timeout_ticks = 50});
  Player& player = match.join();
  const Ref<Unit> unit = match.spawn({.owner = player.id});
  ASSERT_TRUE(match.settle());
  match.tick(200);
  match.weather.loss = 100;
  unit->health = 1;
  ASSERT_TRUE(succeeds(player.client.call(player.copy_of(unit), "request", 1)));
  match.tick(60);
  EXPECT_TRUE(fails(match.server.status(player.id), ErrorCode::io, "not answered for 50 ticks"));
  EXPECT_TRUE(fails(player.client.status(), ErrorCode::io, "not answered"));
}

struct OtherMote : tain::Object {
  TAIN_CLASS(OtherMote, tain::bases<tain::Object>, named("netgame::Mote"))
  TAIN_MEMBER(label, replicated) std::string label;
  TAIN_MEMBER(size, replicated) std::uint32_t size = 0;
  TAIN_MEMBER(lit, replicated) bool lit = false;
  TAIN_MEMBER(other, replicated) Weak<Mote> other;
};

TEST(Handshake, TheOrderOfRegistrationMakesNoDifference) {
  Match match;
  tain::Registry reversed;
  ASSERT_TRUE(succeeds(reversed.add<Mote, Sword, Mood, Unit>()));
  const Player& player = match.join(0, &reversed);
  match.spawn()->gear.push_back(tain::make_unique<Sword>());
  ASSERT_TRUE(match.settle());
  EXPECT_TRUE(tain::is_a<Sword>(*player.all().at(0)->gear.at(0)));
}

TEST(Handshake, AnotherBuildIsRefusedWithTheFirstDifference) {
  tain::Registry changed;
  tain::Registry lacking;
  ASSERT_TRUE(succeeds(changed.add<Unit, Sword, OtherMote>()));
  ASSERT_TRUE(succeeds(lacking.add<Unit, Sword>()));
  Match match(3);
  match.weather = {30, 10, 3};
  const Player& first = match.join(0, &changed);
  const Player& second = match.join(0, &lacking);
  match.spawn();
  match.tick(300);
  const char* const difference =
      R"(the server has "netgame::Mote.size: u16, property 2, up to field 2", and the client "netgame::Mote.size: u32,)";
  EXPECT_TRUE(fails(match.server.status(first.id), ErrorCode::clash, difference));
  EXPECT_TRUE(fails(first.client.status(), ErrorCode::clash, difference));
  EXPECT_TRUE(fails(second.client.status(), ErrorCode::clash,
                    R"(only the server has "netgame::Mote is a replicated class")"));
  EXPECT_EQ(first.heap.size() + second.heap.size(), 0U);
}

}  // namespace netgame::calls_test
