// A small game with a history, for the tests of undo and of the console.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tain/edit.hpp>
#include <vector>

#include "support/corpus.hpp"
#include "support/outcome.hpp"

namespace desk {

using namespace tain::annotations;
using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;
using tain::Ref;
using tain::Root;
using tain::Weak;

struct Weapon {
  TAIN_CLASS(Weapon)
  TAIN_MEMBER(rounds, editable) int rounds = 6;
  TAIN_MEMBER(fire, callable) int fire() { return --rounds; }
  TAIN_MEMBER(is_empty, callable) [[nodiscard]] bool is_empty() const { return rounds == 0; }
};

struct Unit : tain::Object {
  TAIN_CLASS(Unit, tain::bases<tain::Object>)
  TAIN_MEMBER(name, editable, saved) std::string name;
  TAIN_MEMBER(health, editable, saved, bounded(0, 100), tooltip("Hit points")) int health = 100;
  TAIN_MEMBER(cap, editable) int cap = 100;
  TAIN_MEMBER(position, editable) corpus::Vec3 position;
  TAIN_MEMBER(colour, editable) corpus::Colour colour = corpus::Colour::red;
  TAIN_MEMBER(layers, editable) corpus::Layers layers = corpus::Layers::none;
  TAIN_MEMBER(target, editable) Ref<Unit> target;
  TAIN_MEMBER(friends, editable) std::vector<Ref<Unit>> friends;
  TAIN_MEMBER(items, editable) std::vector<corpus::Item> items;
  TAIN_MEMBER(stock, editable) std::map<std::string, int> stock;
  TAIN_MEMBER(shape, editable) std::unique_ptr<corpus::Shape> shape;
  TAIN_MEMBER(weapon, editable) Weapon weapon;
  TAIN_MEMBER(relic, read_only) Weapon relic;

  TAIN_MEMBER(set_mass, setter("mass")) void set_mass(int kilograms) { grams = kilograms * 1000; }
  TAIN_MEMBER(mass, getter("mass"), editable) [[nodiscard]] int mass() const {
    ++mass_reads;
    return grams / 1000;
  }

  TAIN_MEMBER(capped, on_change("cap")) void capped() {
    health = std::min(health, cap);
    ++cap_changes;
    if (when_capped) when_capped();
  }

  TAIN_MEMBER(damage, callable) int damage(int amount, bool critical) {
    return health -= critical ? 2 * amount : amount;
  }
  TAIN_MEMBER(attack, callable) void attack(Ref<Unit> other) {
    target = other;
    if (other) other->health -= 5;
  }
  TAIN_MEMBER(heal, callable) void heal(Unit& other) const { other.health = cap; }
  TAIN_MEMBER(rally, callable) void rally(const std::vector<Ref<Unit>>& others) { friends = others; }
  TAIN_MEMBER(rename, callable) void rename(const std::string& to, corpus::Colour in) {
    name = to, colour = in;
  }
  TAIN_MEMBER(victim, callable) [[nodiscard]] Ref<Unit> victim() const { return target; }
  TAIN_MEMBER(twice, callable) static int twice(int number) { return 2 * number; }
  TAIN_MEMBER(stumble, callable) tain::Result<void> stumble() {
    health = 1;
    return std::unexpected(tain::Error(ErrorCode::io, "it fell"));
  }

  int grams = 1000;
  int cap_changes = 0;
  mutable int mass_reads = 0;
  std::function<void()> when_capped;
  friend void tain_trace(const Unit& /*unused*/, tain::Tracer& /*unused*/) {}  // it captures no Ref
  /// Expires when the destructor runs.
  std::shared_ptr<int> life = std::make_shared<int>();
};

class Desk : public testing::Test {
 protected:
  Desk() { EXPECT_TRUE(succeeds(registry.add<Unit, corpus::Circle, corpus::Square>())); }

  tain::Heap heap;
  tain::Registry registry;
  Root<Unit> root_a{heap.create<Unit>(), "a"};
  Root<Unit> root_b{heap.create<Unit>(), "b"};
  Ref<Unit> a = root_a.ref();
  Ref<Unit> b = root_b.ref();
  tain::History history{heap, registry};
};

}  // namespace desk
