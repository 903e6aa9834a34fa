// Interpolating snapshots with for_each_property, against the same code written out for each class.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <tain/markers.hpp>
#include <tain/tain.hpp>
#include <type_traits>
#include <vector>

#include "harness/opaque.hpp"
#include "harness/timing.hpp"

namespace bench {

struct Flat {
  float x, y, z, pitch, yaw, roll, speed, health, shield, stamina, heat, zoom;
  std::int32_t ammo, score, frame, team;
};
TAIN_DESCRIBE(Flat, x, y, z, pitch, yaw, roll, speed, health, shield, stamina, heat, zoom, ammo, score, frame,
              team)

struct Point {
  float x, y, z;
};
TAIN_DESCRIBE(Point, x, y, z)

struct Pose {
  Point position, angles;
  float scale;
};
TAIN_DESCRIBE(Pose, position, angles, scale)

struct Placed {
  std::uint32_t id;
  Pose pose;
};
TAIN_DESCRIBE(Placed, id, pose)

struct Moving {
  Point velocity;
  bool grounded;
};
TAIN_DESCRIBE(Moving, velocity, grounded)

struct Pawn : Placed, Moving {
  Pose weapon;
  float health;
  std::int16_t ammo;
};
TAIN_DESCRIBE((Pawn, bases<Placed, Moving>), weapon, health, ammo)

enum class EntityId : std::uint32_t {};
TAIN_ENUM(EntityId)

struct Follower {
  EntityId leader{};
  Pawn pawn{};
  std::vector<Pose> trail;
};
TAIN_DESCRIBE(Follower, leader, pawn, trail)

namespace {

// Floats are blended, and all else takes its newer value.

template <class T>
inline void blend(T& out, const T& a, const T& b, float t) {
  if constexpr (std::is_same_v<T, float>) {
    out = a + (b - a) * t;
  } else if constexpr (std::is_class_v<T>) {
    tain::for_each_property(out, a, b,
                            [t](auto, auto& o, const auto& x, const auto& y) { blend(o, x, y, t); });
  } else {
    out = b;
  }
}

/// The result is a local, which the optimiser knows to overlap neither input.
template <class T>
inline T typed(const T& a, const T& b, float t) {
  T out;
  blend(out, a, b, t);
  return out;
}

inline float by_hand(float a, float b, float t) { return a + (b - a) * t; }

inline Flat by_hand(const Flat& a, const Flat& b, float t) {
  return {by_hand(a.x, b.x, t),
          by_hand(a.y, b.y, t),
          by_hand(a.z, b.z, t),
          by_hand(a.pitch, b.pitch, t),
          by_hand(a.yaw, b.yaw, t),
          by_hand(a.roll, b.roll, t),
          by_hand(a.speed, b.speed, t),
          by_hand(a.health, b.health, t),
          by_hand(a.shield, b.shield, t),
          by_hand(a.stamina, b.stamina, t),
          by_hand(a.heat, b.heat, t),
          by_hand(a.zoom, b.zoom, t),
          b.ammo,
          b.score,
          b.frame,
          b.team};
}

inline Point by_hand(const Point& a, const Point& b, float t) {
  return {by_hand(a.x, b.x, t), by_hand(a.y, b.y, t), by_hand(a.z, b.z, t)};
}

inline Pose by_hand(const Pose& a, const Pose& b, float t) {
  return {by_hand(a.position, b.position, t), by_hand(a.angles, b.angles, t), by_hand(a.scale, b.scale, t)};
}

inline Pawn by_hand(const Pawn& a, const Pawn& b, float t) {
  return {{b.id, by_hand(a.pose, b.pose, t)},
          {by_hand(a.velocity, b.velocity, t), b.grounded},
          by_hand(a.weapon, b.weapon, t),
          by_hand(a.health, b.health, t),
          b.ammo};
}

// Few enough to stay in the cache, where the arithmetic shows.
constexpr std::size_t count = 128;

template <class T>
void fill(T& value, std::uint32_t& next) {
  if constexpr (std::is_class_v<T>) {
    tain::for_each_property(value, [&](auto, auto& part) { fill(part, next); });
  } else {
    next = next * 1664525 + 1013904223;
    value = static_cast<T>((next >> 16U) % (std::is_same_v<T, bool> ? 2 : 1000));
  }
}

template <class T>
std::vector<T> snapshots(std::uint32_t seed) {
  std::vector<T> all(count);
  for (T& each : all) fill(each, seed);
  return all;
}

template <class T, class Blend>
void blend_row(Suite& suite, const char* id, const char* title, Blend with_tain) {
  const std::vector<T> from = snapshots<T>(1);
  const std::vector<T> to = snapshots<T>(2);
  std::vector<T> out(count);
  const auto contender = [&](const char* name, auto work) {
    const auto pass = [&, work] {
      const float t = std::bit_cast<float>(opaque(std::bit_cast<std::uint32_t>(0.25F)));
      T* const results = out.data();
      const T* const a = from.data();
      const T* const b = to.data();
      for (std::size_t i = 0; i < count; ++i) work(*opaque(results + i), *opaque(a + i), *opaque(b + i), t);
      return Checksum{0};
    };
    return Contender{name, pass, [&] { return tain::hash(out); }};
  };
  std::vector<T> expected(count);
  for (std::size_t i = 0; i < count; ++i) expected[i] = by_hand(from[i], to[i], 0.25F);
  race(suite, {.id = id,
               .title = title,
               .operations = count,
               .expected = tain::hash(expected),
               .reset = [&] { out.assign(count, T{}); },
               .contenders = {contender("by hand",
                                        [](T& o, const T& a, const T& b, float t) { o = by_hand(a, b, t); }),
                              contender("Tain", with_tain)},
               .targets = {at_most("Tain", 1.05, {"by hand"})}});
}

/// Nearly all of a follower cannot hold an id, and must cost nothing.
void remap_row(Suite& suite) {
  std::vector<Follower> small(10'000);
  std::vector<Follower> large(small.size(), {.trail = std::vector<Pose>(32)});
  const auto remap = [](std::vector<Follower>& followers) {
    return [&followers] {
      Checksum visited = 0;
      const auto done =
          tain::visit_each<EntityId>(followers, [&](EntityId& id) { id = EntityId{7}, ++visited; });
      return done ? visited : 0;
    };
  };
  race(suite, {.id = "remap",
               .title = "visit_each over objects with one id",
               .operations = small.size(),
               .expected = small.size(),
               .contenders = {{"32 records in each", remap(large)}, {"none in each", remap(small)}},
               .targets = {at_most("32 records in each", 1.25, {"none in each"})}});
}

}  // namespace

void run_topic(Suite& suite) {
  const auto anew = [](auto& out, const auto& a, const auto& b, float t) { out = typed(a, b, t); };
  blend_row<Flat>(suite, "flat", "interpolate 12 floats and 4 integers", anew);
  blend_row<Pawn>(suite, "nested", "interpolate a class with two bases and nested records", anew);
  // Through references a compiler cannot tell one float of `out` from another of `a`, and so does not
  // vectorise.
  blend_row<Flat>(suite, "in-place", "the flat one, straight into an object that may overlap the inputs",
                  [](Flat& out, const Flat& a, const Flat& b, float t) { blend(out, a, b, t); });
  remap_row(suite);
}

}  // namespace bench
