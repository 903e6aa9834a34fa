// Classes of every sort that markers and lists can describe. The tests and dump_tables.cpp share them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tain/markers.hpp>

namespace specimens {

using namespace tain::annotations;

struct Unit {
  char symbol;
  int exponent;
};
struct Secret {};

struct Vec3 {
  float x, y, z;
};
TAIN_DESCRIBE(Vec3, x, y, z)

enum class Shape : std::uint8_t { box, sphere, ball = sphere };
TAIN_ENUM(Shape, box, (sphere, tooltip("Round"), renamed_from("orb")), ball)

enum class Layers : std::uint16_t { ground = 1, water = 2, air = 0x8000 };
TAIN_ENUM((Layers, bitmask), ground, water, (air, named("sky")))

class Player {
  TAIN_CLASS(Player, tooltip("The hero"), versioned(3), Unit{'p', 1})
  TAIN_MEMBER(pin_, saved, named("pin"), Secret{}) int pin_ = 1234;

 protected:
  TAIN_MEMBER(level_, editable) short level_ = 2;

 public:
  TAIN_MEMBER(name, editable, saved) std::string name = "Asha";
  TAIN_MEMBER(health, editable, saved, bounded(0, 100), grouped("Vitals"), renamed_from("hp")) int health =
      100;
  int frames_alive = 0;
  TAIN_MEMBER(speed, replicated, tooltip("Metres a second"), Unit{'m', 1}, Unit{'s', -1}) float speed = 4.5F;
  TAIN_MEMBER(position, saved) Vec3 position{};

  TAIN_MEMBER(get_mass, getter("mass"), editable) float get_mass() const { return mass_; }
  TAIN_MEMBER(set_mass, setter("mass")) void set_mass(float mass) { mass_ = mass; }
  TAIN_MEMBER(damage, callable, with_parameter("amount"), with_parameter("critical")) int damage(
      int amount, bool critical = false) {
    return health -= critical ? 2 * amount : amount;
  }
  TAIN_MEMBER(health_changed, on_change("health")) void health_changed() { ++frames_alive; }

  [[nodiscard]] const int* pin() const { return &pin_; }
  [[nodiscard]] const short* level() const { return &level_; }

 private:
  float mass_ = 70;
};

struct Wallet {
  TAIN_CLASS(Wallet, saved, editable)
  TAIN_MEMBER(coins) int coins = 0;
  TAIN_MEMBER(total, transient) int total = 0;
  TAIN_MEMBER(serial, read_only) int serial = 0;
  TAIN_MEMBER(cache, transient) void* cache = nullptr;
};

struct Lamp {
  float brightness = 1;
  int colour = 0;
  bool lit = false;
  int handle = 0;
};
TAIN_DESCRIBE((Lamp, partial, named("Light")), (brightness, bounded(0.0, 1.0)), (colour, saved), lit)

struct Labelled {
  TAIN_CLASS(Labelled)
  TAIN_MEMBER(label, saved) char label[5] = "none";
};

class Drawable {
  TAIN_CLASS(Drawable)
 public:
  virtual ~Drawable() = default;
  TAIN_MEMBER(draw, callable) virtual int draw() const = 0;
  TAIN_MEMBER(depth, saved) double depth = 0.5;
};

struct Counted {
  TAIN_CLASS(Counted)
  TAIN_MEMBER(uses, saved) int uses = 7;
};

// The polymorphic base comes second in the list and first in memory.
class Sprite : public Labelled, public Drawable, private Counted {
  TAIN_CLASS(Sprite, bases<Labelled, Drawable, Counted>)
 public:
  [[nodiscard]] int draw() const override { return frame; }
  [[nodiscard]] const int* counted_uses() const { return &uses; }
  TAIN_MEMBER(frame, saved) int frame = 3;
};

struct Shaded : Labelled, Drawable {
  TAIN_CLASS(Shaded, bases<Labelled, Drawable>)
};

struct Banner : Vec3, Sprite {
  TAIN_CLASS(Banner, bases<Vec3, Sprite>)
  TAIN_MEMBER(depth, saved, named("banner_depth")) int depth = 9;
};

template <class T, int Size = 2>
struct Stack {
  TAIN_CLASS(Stack)
  TAIN_MEMBER(items, saved) T items[Size]{};
  TAIN_MEMBER(top, saved) int top = 0;
};

template <class T>
struct Outer {
  struct Inner {
    TAIN_CLASS(Inner)
    TAIN_MEMBER(value, saved) T value{};
  };
};

template <Shape Which, bool Solid, long Offset>
struct Collider {
  TAIN_CLASS(Collider)
  TAIN_MEMBER(shape, saved) Shape shape = Which;
};

template <class T>
struct Tagged : T {
  TAIN_CLASS(Tagged, bases<T>, named("Tag"))
  TAIN_MEMBER(tag, saved) Layers tag = Layers::ground;
};

struct Node {
  TAIN_CLASS(Node)
  TAIN_MEMBER(children, saved) std::vector<Node> children;
  TAIN_MEMBER(next, saved) std::unique_ptr<Node> next;
  TAIN_MEMBER(by_name, saved) std::map<std::string, std::shared_ptr<Node>> by_name;
  TAIN_MEMBER(payload, saved) std::variant<int, std::optional<Vec3>, std::pair<char, double>> payload;
};

struct Bits {
  TAIN_CLASS(Bits, editable)
  TAIN_MEMBER(low) unsigned low : 3 = 5;
  TAIN_MEMBER(delta) int delta : 4 = -2;
  TAIN_MEMBER(on) bool on : 1 = true;
  TAIN_MEMBER(whole) int whole = 1;
};

#pragma pack(push, 1)
struct Packet {
  char kind;
  std::uint32_t length;
  Vec3 at;
};
#pragma pack(pop)
TAIN_DESCRIBE(Packet, kind, length, at)

struct Colour {
  char space;
  union {
    float r, hue;
  };
  union {
    float g, saturation;
  };
};
TAIN_DESCRIBE(Colour, space, r, g)

}  // namespace specimens
