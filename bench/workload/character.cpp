#include "workload/character.hpp"

#include <array>
#include <functional>
#include <random>

namespace bench {

std::vector<Character> make_scene(std::size_t size) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run must measure the same scene.
  std::mt19937 random{1};
  // The standard fixes the engine's output but not the distributions'.
  const auto integer = [&](std::int32_t low, std::int32_t high) {
    return low + static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(high - low + 1));
  };
  const auto real = [&](double low, double high) {
    return static_cast<float>(low + ((high - low) * static_cast<double>(random()) * 0x1p-32));
  };
  constexpr std::array roles{"Archer", "Knight", "Merchant", "Ranger", "Thief"};

  std::vector<Character> scene(size);
  for (std::size_t index = 0; Character& character : scene) {
    character.name = roles.at(index % roles.size()) + ("_" + std::to_string(10'000 + index));
    character.health = integer(1, 1'000);
    character.mana = integer(0, 500);
    character.level = integer(1, 99);
    character.experience = integer(0, 10'000'000);
    character.gold = integer(0, 100'000);
    character.reputation = integer(-5'000, 5'000);
    character.speed = real(0.5, 12);
    character.stamina = real(0, 100);
    character.jump_height = real(0.2, 3);
    character.attack_range = real(1, 40);
    character.mass = real(30, 200);
    character.heading = real(-180, 180);
    character.alive = integer(0, 3) != 0;
    character.faction = static_cast<Faction>(integer(0, 3));
    character.position = {.x = real(-2'000, 2'000), .y = real(0, 300), .z = real(-2'000, 2'000)};
    ++index;
  }
  return scene;
}

std::uint64_t digest(std::span<const Character> scene) {
  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t value) { hash = std::rotl((hash ^ value) * 0x9e3779b97f4a7c15, 29); };
  for (const Character& character : scene) {
#define BENCH_MIX(member) mix(fold(character.member));
    BENCH_CHARACTER_MEMBERS(BENCH_MIX)
#undef BENCH_MIX
    // `fold` sees neither a whole string nor the order of a vector's parts.
    mix(std::hash<std::string>{}(character.name));
    mix(fold(character.position.x));
    mix(fold(character.position.y));
  }
  return hash;
}

}  // namespace bench
