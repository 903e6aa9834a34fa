// The components of the two worlds, and their saves as an engine would write them by hand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tain/entt.hpp>
#include <vector>

namespace bench::world {

struct Vec3 {
  float x, y, z;
};
struct Transform {
  Vec3 position, rotation, scale;
};
struct Velocity {
  Vec3 linear;
};
struct Health {
  std::int32_t now, most;
};
struct Enemy {};
struct Name {
  std::string text;
};
struct Parent {
  entt::entity id;
};
struct Children {
  std::vector<entt::entity> ids;
};

TAIN_DESCRIBE(Vec3, x, y, z)
TAIN_DESCRIBE(Transform, position, rotation, scale)
TAIN_DESCRIBE(Velocity, linear)
TAIN_DESCRIBE(Health, now, most)
TAIN_DESCRIBE(Enemy)
TAIN_DESCRIBE(Name, text)
TAIN_DESCRIBE(Parent, id)
TAIN_DESCRIBE(Children, ids)

/// Each pool as it lies in memory, so equal worlds may give other bytes.
void save_by_hand(const entt::registry& registry, std::vector<std::byte>& out);
/// Checks the checksum, every length and every id, and remaps the ids. A failure leaves a part loaded.
bool load_by_hand(entt::registry& registry, std::span<const std::byte> bytes);

}  // namespace bench::world
