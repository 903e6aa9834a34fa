// A small game with every kind of value.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tain/markers.hpp>
#include <variant>
#include <vector>

#include "imgui/screen.hpp"

namespace imgui_test {

using namespace tain::annotations;
using tain::Ref;

struct Vec3 {
  float x = 0, y = 0, z = 0;
};
TAIN_DESCRIBE(Vec3, x, y, z)

struct Rgba {
  std::uint8_t r = 255, g = 0, b = 0, a = 200;
};
TAIN_DESCRIBE((Rgba, as_colour), r, g, b, a)

enum class Mood : std::uint8_t { calm, angry, odd };
TAIN_ENUM(Mood, calm, (angry, tooltip("Bites")), (odd, named("odd##%s")))

enum class Layers : std::uint8_t { none = 0, ground = 1, air = 2, water = 4 };
TAIN_ENUM((Layers, bitmask), none, ground, air, water)

struct Item {
  std::string title;
  int count = 1;
};
TAIN_DESCRIBE(Item, title, count)

struct Gear : tain::Object {
  TAIN_CLASS(Gear, tain::bases<tain::Object>)
  virtual void use() = 0;
};

struct Lamp : Gear {
  TAIN_CLASS(Lamp, tain::bases<Gear>)
  TAIN_MEMBER(radius, editable, saved) float radius = 2;
  void use() override {}
};

struct Horn : Gear {
  TAIN_CLASS(Horn, tain::bases<Gear>)
  TAIN_MEMBER(pitch, editable, saved) int pitch = 440;
  void use() override {}
};

struct Actor : tain::Object {
  TAIN_CLASS(Actor, tain::bases<tain::Object>)
  TAIN_MEMBER(name, editable, saved) std::string name;
  TAIN_MEMBER(health, editable, saved, bounded(0, 100), tooltip("100%s ## of life")) int health = 50;
  TAIN_MEMBER(position, editable, saved) Vec3 position;
  TAIN_MEMBER(mood, editable, saved, grouped("Mind##%d")) Mood mood = Mood::calm;
  TAIN_MEMBER(awake, editable, saved) bool awake = false;
  TAIN_MEMBER(layers, editable, saved) Layers layers = Layers::none;
  TAIN_MEMBER(tint, editable, saved) Rgba tint;
  TAIN_MEMBER(target, editable, saved, grouped("Mind##%d")) Ref<Actor> target;
  TAIN_MEMBER(gear, editable, saved) std::vector<std::unique_ptr<Gear>> gear;
  TAIN_MEMBER(serial, read_only) int serial = 7;

  TAIN_MEMBER(heal, callable, with_parameter("amount")) tain::Result<int> heal(int amount) {
    if (amount < 0) return std::unexpected(tain::Error(tain::ErrorCode::out_of_range, "healing cannot hurt"));
    return health += amount;
  }
  TAIN_MEMBER(meet, callable, with_parameter("whom"), with_parameter("how")) void meet(Ref<Actor> whom,
                                                                                       Mood how) {
    target = whom;
    mood = how;
  }
  TAIN_MEMBER(doubled, callable) [[nodiscard]] int doubled() const { return 2 * health; }

  std::function<void()> on_move;
  friend void tain_trace(const Actor& /*unused*/, tain::Tracer& /*unused*/) {}  // it captures no Ref
  TAIN_MEMBER(moved, on_change("position")) void moved() const {
    if (on_move) on_move();
  }
};

struct Enemy : Actor {
  TAIN_CLASS(Enemy, tain::bases<Actor>)
  TAIN_MEMBER(bounty, editable, saved) int bounty = 3;
};

struct Numbers {
  TAIN_CLASS(Numbers)
  TAIN_MEMBER(big, editable) std::uint64_t big = 18'446'744'073'709'551'000U;
  TAIN_MEMBER(low, editable, bounded(INT64_MIN, 0)) std::int64_t low = -9'007'199'254'740'993;
  TAIN_MEMBER(fine, editable) double fine = 0.123456789012345;
  TAIN_MEMBER(tiny, editable, bounded(0, 1000)) std::uint8_t tiny = 4;
  TAIN_MEMBER(odd, editable, named("odd %s##name")) std::string odd;
  TAIN_MEMBER(code, editable) char code[4] = "ab";
  TAIN_MEMBER(bits, editable) unsigned bits : 3 = 1;
  TAIN_MEMBER(delay, editable) std::chrono::milliseconds delay{250};
  TAIN_MEMBER(glow, editable, as_colour) std::array<float, 3> glow{1, 0, 0};
  TAIN_MEMBER(hidden, transient) std::function<void()> hidden;

  int grams = 2000;
  TAIN_MEMBER(weight, getter("weight"), editable) [[nodiscard]] int weight() const { return grams / 1000; }
  TAIN_MEMBER(set_weight, setter("weight")) void set_weight(int kilograms) { grams = 1000 * kilograms; }
};

struct Bag {
  TAIN_CLASS(Bag)
  TAIN_MEMBER(sizes, editable, bounded(1, 500)) std::vector<int> sizes;
  TAIN_MEMBER(stock, editable) std::map<std::string, int> stock;
  TAIN_MEMBER(tags, editable) std::set<std::string> tags;
  TAIN_MEMBER(limit, editable, bounded(5, 9)) std::optional<int> limit;
  TAIN_MEMBER(reward, editable) std::variant<int, Item> reward;
  TAIN_MEMBER(held, editable) std::unique_ptr<Gear> held;
  TAIN_MEMBER(extra, editable) tain::Tree extra;
  TAIN_MEMBER(next, editable) std::shared_ptr<Bag> next;
  TAIN_MEMBER(items, editable) std::vector<Item> items;

  int resizes = 0;
  TAIN_MEMBER(resized, on_change("sizes")) void resized() { ++resizes; }
};

class Inspector : public testing::Test {
 protected:
  Inspector() {
    EXPECT_TRUE((registry.add<Actor, Enemy, Lamp, Horn>()));
    screen.options = {.heap = &heap, .registry = &registry, .history = &history};
  }

  template <class T = Actor>
  Ref<T> spawn(const char* name = "") {
    const Ref<T> actor = heap.create<T>();
    actor->name = name;
    return actor;
  }

  /// Undoes them all.
  int count_steps() {
    int steps = 0;
    while (history.can_undo() && history.undo()) ++steps;
    screen.frames();
    return steps;
  }

  tain::Registry registry;
  tain::Heap heap;
  tain::History history{heap, registry};
  Screen screen;
};

}  // namespace imgui_test
