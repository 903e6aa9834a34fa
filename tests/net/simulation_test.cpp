// Random games over bad links: after every frame each client's object is in a state that the server had,
// every client ends equal to the server, and each reliable call runs once, in order.

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "net/link.hpp"

namespace netgame::simulation_test {

std::string serials(std::span<const Weak<Unit>> units) {
  std::string text;
  for (const Weak<Unit> unit : units) text += (unit ? std::to_string(unit.lock()->serial) : "null") + " ";
  return text;
}

/// Worked out from the objects, and not by the code that sends them.
std::string values_of(const Unit& unit, bool is_owner) {
  std::string text = unit.name;
  const auto add = [&](auto number) { text += " " + std::to_string(number); };
  for (const int number :
       {unit.serial, unit.health, static_cast<int>(8 * unit.place.x), static_cast<int>(8 * unit.place.y)})
    add(number);
  for (const std::size_t size :
       {static_cast<std::size_t>(unit.counter), unit.friends.size(), unit.scores.size()})
    add(size);
  for (const int score : unit.scores) add(score);
  for (const auto& [name, count] : unit.stock) add(count), text += name;
  for (const auto& one : unit.gear) add(one->wear), text += tain::is_a<Sword>(*one) ? "s" : "g";
  if (!is_owner) return text;
  add(unit.gold);
  for (const std::string& note : unit.notes) text += "," + note;
  return text;
}

std::string state_of(const Unit& unit, bool is_owner) {
  return serials({&unit.target, 1}) + serials(unit.friends) + values_of(unit, is_owner);
}

/// The serials that its references lead to, and 0 for null.
std::vector<int> targets_of(const Unit& unit) {
  std::vector<int> targets{unit.target ? unit.target.lock()->serial : 0};
  for (const Weak<Unit> one : unit.friends) targets.push_back(one ? one.lock()->serial : 0);
  return targets;
}

class Game : public Match {
 public:
  explicit Game(unsigned seed) : Match(seed, {.packet_bytes = seed % 3 == 0 ? 256U : 1200U}) {
    weather = {seed % 4 * 10, seed / 4 % 4 * 10, seed / 16 % 7};
    join();
    join(256);
    for (int i = 0; i < 4; ++i) add_unit();
    server.set_relevancy(
        [this](tain::net::Connection /*id*/, const tain::Object& object) {
          return !is_foggy_ || tain::cast<Unit>(&object)->serial % 3 != 0;
        },
        1 + seed % 3);
    herald_ = spawn();
    for (const Player& player : players) avatars_.push_back(spawn({.owner = player.id}));
    remember(*herald_);
    for (const std::vector<Ref<Unit>>* some : {&units_, &avatars_}) {
      for (const Ref<Unit> unit : *some) remember(*unit);
    }
    EXPECT_TRUE(settle());
  }

  void play(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      if (i == ticks / 2) join();
      for (unsigned changes = pick(5); changes > 0; --changes) change(*units_[pick(units_.size())]);
      if (pick(3) == 0) call();
      ++herald_->counter;
      remember(*herald_);
      for (const Ref<Unit> unit : units_) remember(*unit);
      tick();
      check_frame();
    }
    is_foggy_ = false;
    tick(3);
  }

  void check() {
    ASSERT_TRUE(settle());
    ASSERT_EQ(errors, Lines{});
    for (std::size_t i = 0; i < players.size(); ++i) {
      const Player& player = players[i];
      ASSERT_EQ(player.heap.size(), heap.size());
      for (const Ref<Unit> unit : units_) {
        const bool is_owner = owners_[unit->serial] == player.id;
        ASSERT_EQ(player.client.owns(player.copy_of(unit)), is_owner);
        ASSERT_EQ(state_of(*player.copy_of(unit), is_owner), state_of(*unit, is_owner));
      }
      ASSERT_EQ(player.client.digest(), server.digest());
      ASSERT_FALSE(player.copy_of(herald_)->counter_fell);
      // One that joined late has heard the last ones.
      std::vector<int> expected(i < 2 ? static_cast<std::size_t>(announcements_) : player.announced.size());
      std::iota(expected.begin(), expected.end(), announcements_ - static_cast<int>(expected.size()));
      ASSERT_EQ(player.announced, expected);
      ASSERT_EQ(player.requested, i < 2 ? requests_[i] : std::vector<int>());
    }
    ASSERT_LE(players[1].most_in_a_tick, 256U);
  }

 private:
  void remember(const Unit& unit) {
    for (const bool is_owner : {false, true}) history_[values_of(unit, is_owner)].insert(targets_of(unit));
  }

  /// A reference is null while the client lacks its object.
  void check_frame() {
    for (const Player& player : players) {
      for (const Ref<Unit> copy : player.all()) {
        const auto had = history_.find(values_of(*copy, player.client.owns(copy)));
        ASSERT_NE(had, history_.end()) << values_of(*copy, true);
        ASSERT_TRUE(std::ranges::any_of(had->second, [&](const std::vector<int>& targets) {
          return std::ranges::equal(targets_of(*copy), targets,
                                    [](int seen, int meant) { return seen == 0 || seen == meant; });
        }));
      }
    }
  }

  unsigned pick(std::size_t count) { return static_cast<unsigned>(random() % count); }
  int number() { return static_cast<int>(pick(1000)); }
  std::string text() {
    return std::string(pick(20) == 0 ? pick(1500) : pick(12), static_cast<char>('a' + pick(26)));
  }

  void add_unit() { units_.push_back(spawn()); }

  template <class List, class Element>
  void change_list(List& list, Element element) {
    const auto at = static_cast<std::ptrdiff_t>(pick(list.size() + 1));
    if (pick(8) == 0) return list.clear();
    if (pick(2) == 0 || std::cmp_equal(at, list.size()))
      return void(list.insert(list.begin() + at, std::move(element)));
    pick(2) == 0 ? void(list.erase(list.begin() + at))
                 : void(list[static_cast<std::size_t>(at)] = std::move(element));
  }

  void change(Unit& unit) {
    const Ref<Unit> other = units_[pick(units_.size())];
    switch (pick(14)) {
      case 0:
        unit.health = number() / 8;
        break;
      case 1:
        unit.place = {static_cast<float>(number()) / 8 - 60, unit.place.x};
        break;
      case 2:
        unit.name = text();
        break;
      case 3:
        unit.target = other;
        break;
      case 4:
        return change_list(unit.friends, Weak<Unit>(other));
      case 5:
        return pick(6) == 0 ? unit.scores.resize(pick(150), number()) : change_list(unit.scores, number());
      case 6:
        unit.stock.erase(std::to_string(pick(6)));
        break;
      case 7:
        unit.stock[std::to_string(pick(6))] = number();
        break;
      case 8:
        unit.gold = number();
        return change_list(unit.notes, text());
      case 9:
        if (!unit.gear.empty()) unit.gear[pick(unit.gear.size())]->wear = number();
        return change_list(unit.gear, pick(2) == 0 ? tain::make_unique<Gear>()
                                                   : std::unique_ptr<Gear>(tain::make_unique<Sword>()));
      case 10:
        ASSERT_TRUE(server.set_owner(other, owners_[other->serial] = players[pick(players.size())].id));
        break;
      case 11:
        is_foggy_ = !is_foggy_;
        break;
      case 12:
        return add_unit();
      default:
        if (units_.size() == 1) break;
        std::erase(units_, other);
        remember(*other);
        heap.destroy(other);
    }
  }

  void call() {
    ASSERT_TRUE(succeeds(server.call(herald_, "announce", announcements_++)));
    const std::size_t i = pick(2);
    ASSERT_TRUE(succeeds(players[i].client.call(players[i].copy_of(avatars_[i]), "request",
                                                requests_[i].emplace_back(number()))));
  }

  std::vector<Ref<Unit>> units_;
  std::vector<Ref<Unit>> avatars_;
  Ref<Unit> herald_;
  std::map<int, tain::net::Connection> owners_;
  std::vector<int> requests_[2];
  std::map<std::string, std::set<std::vector<int>>> history_;
  int announcements_ = 0;
  bool is_foggy_ = false;
};

TEST(SimulatedLink, EveryFrameShowsAStateThatTheServerHadAndEveryClientEndsEqual) {
  for (unsigned seed = 0; seed < 112 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Game game(seed);
    game.play(50);
    game.check();
  }
}

TEST(SimulatedLink, AReferenceBecomesNullInTheTickInWhichItsObjectGoes) {
  for (const bool is_collected : {false, true}) {
    Match match;
    const Player& player = match.join();
    const tain::Root<Unit> holder{match.spawn()};
    holder->target = match.spawn();
    ASSERT_TRUE(match.settle());
    const std::uint64_t tick = match.server.ticks() + 1;
    is_collected ? void(match.heap.collect()) : void(match.heap.destroy(holder->target.lock()));
    ASSERT_TRUE(match.settle());
    EXPECT_EQ(player.client.server_tick(player.copy_of(holder.ref())), tick);
  }
}

struct Beacon : tain::Object {
  TAIN_CLASS(Beacon, tain::bases<tain::Object>)
  TAIN_MEMBER(time, replicated) int time = 0;
  TAIN_MEMBER(changed, on_replicated("time")) void changed(int old) {
    is_in_order = is_in_order && old < time;
  }
  TAIN_MEMBER(down, owner_rpc) void down(int number) { is_in_order = is_in_order && number == calls++; }
  TAIN_MEMBER(up, server_rpc) void up(int number) { down(number); }

  int calls = 0;
  bool is_in_order = true;
};

TEST(SimulatedLink, PacketAndMessageNumbersWrapInBothDirections) {
  constexpr int ticks = 67'000;
  tain::Registry types;
  ASSERT_TRUE(succeeds(types.add<Beacon>()));
  Match match(7, {}, std::move(types));
  match.weather = {30, 10, 5};
  Player& player = match.join();
  const Ref<Beacon> beacon = match.heap.create<Beacon>();
  ASSERT_TRUE(succeeds(match.server.add(beacon, {.owner = player.id})));
  ASSERT_TRUE(match.settle());
  const Ref<Beacon> copy = player.all<Beacon>().at(0);
  for (int i = 0; i < ticks; ++i) {
    ++beacon->time;
    ASSERT_TRUE(match.server.call(beacon, "down", i) && player.client.call(copy, "up", i)) << i;
    match.tick();
  }
  ASSERT_TRUE(match.settle());
  EXPECT_GT(std::min(player.down.packets, player.up.packets), 65'536U);
  EXPECT_TRUE(copy->is_in_order && beacon->is_in_order);
  EXPECT_EQ(copy->time + copy->calls + beacon->calls, 3 * ticks);
  EXPECT_EQ(match.errors, Lines{});
}

}  // namespace netgame::simulation_test
