// A server and its clients in one process, over a seeded link that loses, repeats, delays and reorders.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <vector>

#include "net/game.hpp"
#include "support/outcome.hpp"

namespace netgame {

using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;
using Packet = std::vector<std::byte>;

struct Weather {
  unsigned loss = 0;  // in a hundred, as is the next
  unsigned repeats = 0;
  unsigned most_delay = 0;  // ticks, on top of the next
  unsigned least_delay = 0;
};

class Wire {
 public:
  void put(std::span<const std::byte> packet, const Weather& weather, std::mt19937& random) {
    bytes += packet.size();
    ++packets;
    for (unsigned copies = random() % 100 < weather.repeats ? 2 : 1; copies > 0; --copies) {
      if (random() % 100 < weather.loss) continue;
      const std::pair when(now_ + weather.least_delay + random() % (weather.most_delay + 1),
                           weather.most_delay != 0 ? random() : packets);
      flying_.emplace(when, Packet(packet.begin(), packet.end()));
    }
  }

  template <class Take>
  void deliver(Take take) {
    while (!flying_.empty() && flying_.begin()->first.first <= now_)
      take(flying_.extract(flying_.begin()).mapped());
    ++now_;
  }

  std::size_t bytes = 0;
  std::size_t packets = 0;

 private:
  std::multimap<std::pair<std::size_t, std::size_t>, Packet> flying_;
  std::size_t now_ = 0;
};

struct Player {
  Player(const tain::Registry& registry, const tain::net::Settings& settings, tain::net::Connection its_id)
      : client(*tain::net::Client::create(heap, registry, settings)), id(its_id) {}

  /// Before its first tick.
  void restart(const tain::Registry& registry, const tain::net::Settings& settings) {
    client = *tain::net::Client::create(heap, registry, settings);
  }

  template <class T = Unit>
  [[nodiscard]] std::vector<Ref<T>> all() const {
    std::vector<Ref<T>> found;
    for (const Ref<tain::Object> object : client.objects()) {
      if (const Ref<T> one = tain::cast<T>(object)) found.push_back(one);
    }
    return found;
  }

  /// Its copy of a unit, or null.
  [[nodiscard]] Ref<Unit> copy_of(Ref<Unit> original) const {
    for (const Ref<Unit> unit : all()) {
      if (unit->serial == original->serial) return unit;
    }
    return nullptr;
  }

  tain::Heap heap;
  tain::net::Client client;
  tain::net::Connection id;
  Wire up;
  Wire down;
  std::vector<int> announced;
  std::vector<int> requested;       // as the server has run them
  std::vector<std::string> errors;  // that the server's `receive` gave
  std::size_t most_in_a_tick = 0;
};

class Match {
 public:
  explicit Match(unsigned seed = 0, const tain::net::Settings& its_settings = {},
                 tain::Registry types = netgame::registry())
      : random(seed),
        settings(its_settings),
        registry(std::move(types)),
        server(*tain::net::Server::create(registry, settings)) {}

  Player& join(std::size_t budget = 0, const tain::Registry* other = nullptr) {
    return players.emplace_back(other != nullptr ? *other : registry, settings, server.connect(budget));
  }

  Ref<Unit> spawn(const tain::net::ObjectOptions& options = {}) {
    const Ref<Unit> unit = heap.create<Unit>();
    unit->serial = ++serials_;
    EXPECT_TRUE(succeeds(server.add(unit, options)));
    return unit;
  }

  void tick(int count = 1) {
    for (; count > 0; --count) tick_once();
  }

  /// Ticks until every player has everything, and gives whether that happened.
  bool settle(int most_ticks = 3000) {
    const auto is_settled = [&](const Player& player) {
      return !server.status(player.id) || (server.is_settled(player.id) && player.client.is_settled());
    };
    for (int quiet = 0; most_ticks-- > 0;) {
      tick();
      quiet = std::ranges::all_of(players, is_settled) ? quiet + 1 : 0;
      if (quiet == 2) return true;
    }
    return false;
  }

  Weather weather;
  std::mt19937 random;
  tain::net::Settings settings;
  tain::Registry registry;
  tain::Heap heap;
  tain::net::Server server;
  std::deque<Player> players;
  std::vector<std::string> errors;  // of the server's ticks and of the clients

 private:
  void note(const tain::Result<void>& result, std::vector<std::string>& list) {
    if (!result && (list.empty() || list.back() != result.error().message()))
      list.push_back(result.error().message());
  }

  void tick_once() {
    std::map<tain::net::Connection, std::size_t> sent;
    note(server.tick([&](tain::net::Connection id, std::span<const std::byte> packet) {
      Player& player = *std::ranges::find(players, id, &Player::id);
      EXPECT_LE(packet.size(), settings.packet_bytes);
      player.most_in_a_tick = std::max(player.most_in_a_tick, sent[id] += packet.size());
      player.down.put(packet, weather, random);
    }),
         errors);
    for (Player& player : players) {
      Unit::numbers = &player.announced;
      player.down.deliver([&](const Packet& packet) { note(player.client.receive(packet), errors); });
      note(player.client.tick([&](std::span<const std::byte> packet) {
        EXPECT_LE(packet.size(), settings.packet_bytes);
        player.up.put(packet, weather, random);
      }),
           errors);
      Unit::numbers = &player.requested;
      player.up.deliver(
          [&](const Packet& packet) { note(server.receive(player.id, packet), player.errors); });
    }
    Unit::numbers = nullptr;
  }

  int serials_ = 0;
};

template <class... T>
tain::Registry registry_of() {
  tain::Registry made;
  EXPECT_TRUE(succeeds(made.add<T...>()));
  return made;
}

/// One object that one player owns.
template <class T, class... Others>
struct Duel : Match {
  explicit Duel(unsigned seed = 0) : Match(seed, {}, registry_of<T, Others...>()) {
    EXPECT_TRUE(succeeds(server.add(object, {.owner = player.id})));
  }
  Duel(const Duel&) = delete;
  Duel& operator=(const Duel&) = delete;
  ~Duel() { EXPECT_EQ(errors, std::vector<std::string>()); }

  [[nodiscard]] Ref<T> copy() const { return player.template all<T>().at(0); }

  /// What the server sends until the change has arrived.
  std::size_t bytes_to_settle() {
    const std::size_t before = player.down.bytes;
    EXPECT_TRUE(settle());
    return player.down.bytes - before;
  }

  Player& player = join();
  Ref<T> object = heap.template create<T>();
};

using Lines = std::vector<std::string>;

}  // namespace netgame
