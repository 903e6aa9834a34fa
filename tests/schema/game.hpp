// The types of a small game, with every annotation that a lock or a JSON Schema speaks of.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <tain/schema.hpp>

namespace game {

using namespace tain::annotations;

enum class Job : std::uint8_t { fighter, wizard };
TAIN_ENUM((Job, retired("bard")), (fighter, tooltip("Hits \"things\"")), (wizard, renamed_from("mage")))

enum class Layers : std::uint8_t { ground = 1, air = 2 };
TAIN_ENUM((Layers, bitmask), ground, air)

/// No save holds it, so it stays out of the lock.
enum class Gizmo : std::uint8_t { move, turn };
TAIN_ENUM(Gizmo, move, turn)

struct Item {
  std::string name = "rock";
  std::vector<Item> contents;
};
TAIN_DESCRIBE((Item, renamed_from("Thing")), name, contents)

struct Component : tain::Object {
  TAIN_CLASS(Component, retired("game::Torch"))
  TAIN_MEMBER(enabled, saved) bool enabled = true;
  virtual void tick() = 0;
};

struct Light : Component {
  TAIN_CLASS(Light, bases<Component>, renamed_from("Lamp"))
  TAIN_MEMBER(power, saved, bounded(0, 0.1)) float power = 0.1F;
  void tick() override {}
};

struct Player {
  TAIN_CLASS(Player, versioned(2), retired("mana"), tooltip("Who you are"))
  TAIN_MEMBER(health, saved, bounded(0, 100), renamed_from("hp"), tooltip("Hit points")) int health = 100;
  TAIN_MEMBER(job, saved) Job job = Job::wizard;
  TAIN_MEMBER(layers, saved) Layers layers = Layers::ground;
  TAIN_MEMBER(gizmo, editable) Gizmo gizmo = Gizmo::move;
  TAIN_MEMBER(speed, saved, named("top speed")) double speed = 4.5;
  TAIN_MEMBER(tag, saved) char tag[8]{};
  TAIN_MEMBER(keys, saved) std::array<std::uint8_t, 2> keys{1, 2};
  TAIN_MEMBER(seen, saved) std::set<std::int16_t> seen;
  TAIN_MEMBER(scores, saved) std::map<Job, std::optional<std::int64_t>> scores;
  TAIN_MEMBER(rest, saved) std::chrono::milliseconds rest{};
  TAIN_MEMBER(home, saved) std::pair<float, std::string> home;
  TAIN_MEMBER(hand, saved) std::variant<std::monostate, int, Item, std::vector<std::byte>> hand;
  TAIN_MEMBER(parts, saved) std::vector<std::unique_ptr<Component>> parts;
  TAIN_MEMBER(mods, saved) tain::Tree mods;

  TAIN_MEMBER(forget_mana, migrates_from(1)) static void forget_mana(tain::Tree& tree) { tree.erase("mana"); }
};

inline tain::Registry registry() {
  tain::Registry made;
  return made.add<Player, Light>() ? made : tain::Registry();
}

}  // namespace game
