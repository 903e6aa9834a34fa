// nlohmann/json, through its own macros.

#include <nlohmann/json.hpp>

#include "topics/json/peers.hpp"

namespace bench {

// NOLINTBEGIN: the macros' code is the library's.
NLOHMANN_JSON_SERIALIZE_ENUM(Faction, {{Faction::neutral, "neutral"},
                                       {Faction::player, "player"},
                                       {Faction::bandit, "bandit"},
                                       {Faction::wildlife, "wildlife"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Character, name, health, mana, level, experience, gold, reputation, speed,
                                   stamina, jump_height, attack_range, mass, heading, alive, faction,
                                   position)
// NOLINTEND

JsonLibrary nlohmann_json() {
  return {.name = "nlohmann",
          .write = [text = std::string()](const Scene& scene) mutable -> std::string_view {
            return text = nlohmann::json(scene).dump();
          },
          .read =
              [](Scene& scene, const std::string& text) {
                nlohmann::json::parse(text).get_to(scene);
                return true;
              }};
}

}  // namespace bench
