// The shared workload: a game character of 16 properties, and a scene of them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tain/markers.hpp>
#include <vector>

namespace bench {

using namespace tain::annotations;

struct Vec3 {
  float x, y, z;
};
TAIN_DESCRIBE(Vec3, x, y, z)

enum class Faction : std::uint8_t { neutral, player, bandit, wildlife };
TAIN_ENUM(Faction, neutral, player, bandit, wildlife)

struct Character {
  TAIN_CLASS(Character)
  TAIN_MEMBER(name, editable, saved) std::string name;
  TAIN_MEMBER(health, editable, saved) std::int32_t health = 0;
  TAIN_MEMBER(mana, editable, saved) std::int32_t mana = 0;
  TAIN_MEMBER(level, editable, saved) std::int32_t level = 0;
  TAIN_MEMBER(experience, editable, saved) std::int32_t experience = 0;
  TAIN_MEMBER(gold, editable, saved) std::int32_t gold = 0;
  TAIN_MEMBER(reputation, editable, saved) std::int32_t reputation = 0;
  TAIN_MEMBER(speed, editable, saved) float speed = 0;
  TAIN_MEMBER(stamina, editable, saved) float stamina = 0;
  TAIN_MEMBER(jump_height, editable, saved) float jump_height = 0;
  TAIN_MEMBER(attack_range, editable, saved) float attack_range = 0;
  TAIN_MEMBER(mass, editable, saved) float mass = 0;
  TAIN_MEMBER(heading, editable, saved) float heading = 0;
  TAIN_MEMBER(alive, editable, saved) bool alive = false;
  TAIN_MEMBER(faction, editable, saved) Faction faction = Faction::neutral;
  TAIN_MEMBER(position, editable, saved) Vec3 position{};
};

// The second list that the baselines and the peers need, in declaration order.
#define BENCH_CHARACTER_INTEGERS(X) X(health) X(mana) X(level) X(experience) X(gold) X(reputation)
#define BENCH_CHARACTER_FLOATS(X) X(speed) X(stamina) X(jump_height) X(attack_range) X(mass) X(heading)
#define BENCH_CHARACTER_MEMBERS(X) \
  X(name) BENCH_CHARACTER_INTEGERS(X) BENCH_CHARACTER_FLOATS(X) X(alive) X(faction) X(position)

inline constexpr std::size_t scene_size = 10'000;

/// Characters that all differ, with floats of full length; the same ones on every call.
[[nodiscard]] std::vector<Character> make_scene(std::size_t size = scene_size);

/// A hash of every bit of every property, for comparing scenes outside the timed work.
[[nodiscard]] std::uint64_t digest(std::span<const Character> scene);

/// A number that depends on a property's value and is cheap enough for a timed loop.
template <class T>
[[nodiscard]] std::uint32_t fold(const T& value) {
  return static_cast<std::uint32_t>(value);
}
[[nodiscard]] inline std::uint32_t fold(float value) { return std::bit_cast<std::uint32_t>(value); }
[[nodiscard]] inline std::uint32_t fold(const Vec3& value) {
  return fold(value.x) + fold(value.y) + fold(value.z);
}
[[nodiscard]] inline std::uint32_t fold(const std::string& value) {
  return fold(value.size()) + fold(*value.c_str());
}

}  // namespace bench
