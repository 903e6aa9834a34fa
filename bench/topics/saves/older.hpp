// The character as an earlier build of the game had it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <tain/markers.hpp>
#include <vector>

#include "workload/character.hpp"

namespace bench {

enum class OlderFaction : std::uint8_t { neutral, bandit, player, wildlife };
TAIN_ENUM(OlderFaction, neutral, bandit, player, wildlife)

/// Since then `mana` was added, `armour` was removed, `level` was widened, `gold` and `speed` moved, and two
/// factions changed places.
struct OlderCharacter {
  std::int32_t gold;
  std::string name;
  std::int32_t health;
  std::int32_t armour;
  std::int16_t level;
  std::int32_t experience;
  std::int32_t reputation;
  float stamina;
  float jump_height;
  float attack_range;
  float mass;
  float heading;
  float speed;
  bool alive;
  OlderFaction faction;
  Vec3 position;
};
TAIN_DESCRIBE(OlderCharacter, gold, name, health, armour, level, experience, reputation, stamina, jump_height,
              attack_range, mass, heading, speed, alive, faction, position)

inline std::vector<OlderCharacter> as_older(std::span<const Character> scene) {
  constexpr OlderFaction factions[] = {OlderFaction::neutral, OlderFaction::player, OlderFaction::bandit,
                                       OlderFaction::wildlife};
  std::vector<OlderCharacter> older;
  for (const Character& now : scene) {
    older.push_back({now.gold, now.name, now.health, now.mana / 2, static_cast<std::int16_t>(now.level),
                     now.experience, now.reputation, now.stamina, now.jump_height, now.attack_range, now.mass,
                     now.heading, now.speed, now.alive, factions[static_cast<int>(now.faction)],
                     now.position});
  }
  return older;
}

}  // namespace bench
