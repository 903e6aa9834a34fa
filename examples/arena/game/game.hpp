// The arena game. Change it while the editor runs, and rebuild: the editor reloads it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tain/markers.hpp>
#include <tain/ref.hpp>
#include <vector>

namespace arena {

using namespace tain::annotations;

struct Vec2 {
  float x = 0;
  float y = 0;
};
TAIN_DESCRIBE(Vec2, x, y)

struct Rgb {
  float r = 1;
  float g = 1;
  float b = 1;
};
TAIN_DESCRIBE(Rgb, r, g, b)

enum class Outline : std::uint8_t { circle, square, diamond };
TAIN_ENUM(Outline, circle, square, diamond)

enum class Temper : std::uint8_t { idle, guard, hunter };
TAIN_ENUM(Temper, idle, guard, hunter)

enum class Harm : std::uint8_t { blade = 1, fire = 2, frost = 4 };
TAIN_ENUM((Harm, bitmask), blade, fire, frost)

struct Entity;
struct Level;

struct Component : tain::Object {
  TAIN_CLASS(Component, tain::bases<tain::Object>)
  virtual void tick(Entity& owner, float seconds) = 0;

  TAIN_MEMBER(enabled, editable, saved) bool enabled = true;
};

struct Patrol : Component {
  TAIN_CLASS(Patrol, tain::bases<Component>, tooltip("Walks from point to point"))
  void tick(Entity& owner, float seconds) override;

  TAIN_MEMBER(pace, editable, saved, bounded(0, 10)) float pace = 2;
  TAIN_MEMBER(points, editable, saved) std::vector<Vec2> points;
  TAIN_MEMBER(next, saved) std::uint32_t next = 0;
};

struct Glow : Component {
  TAIN_CLASS(Glow, tain::bases<Component>, tooltip("Lights the floor"))
  void tick(Entity& /*owner*/, float /*seconds*/) override {}

  TAIN_MEMBER(radius, editable, saved, bounded(0, 8)) float radius = 2;
  TAIN_MEMBER(colour, editable, saved, as_colour) Rgb colour{1, 0.7F, 0.3F};
};

struct Regeneration : Component {
  TAIN_CLASS(Regeneration, tain::bases<Component>, tooltip("Heals a fighter over time"))
  void tick(Entity& owner, float seconds) override;

  TAIN_MEMBER(per_second, editable, saved, bounded(0, 50)) float per_second = 4;
  TAIN_MEMBER(owed, saved) float owed = 0;
};

struct Entity : tain::Object {
  TAIN_CLASS(Entity, tain::bases<tain::Object>)
  virtual void tick(Level& level, float seconds);
  [[nodiscard]] virtual bool is_spent() const { return false; }

  TAIN_MEMBER(name, editable, saved, replicated, per_instance) std::string name;
  TAIN_MEMBER(position, editable, saved, replicated, per_instance, quantized(-32, 32, 0.01)) Vec2 position;
  TAIN_MEMBER(radius, editable, saved, replicated, initial_only, grouped("Look"),
              bounded(0.1, 3)) float radius = 0.5F;
  TAIN_MEMBER(colour, editable, saved, replicated, initial_only, grouped("Look"), as_colour) Rgb colour{
      0.55F, 0.58F, 0.65F};
  TAIN_MEMBER(outline, editable, saved, replicated, initial_only, grouped("Look")) Outline outline =
      Outline::square;
  TAIN_MEMBER(components, editable, saved, grouped("Parts")) std::vector<std::unique_ptr<Component>>
      components;

  TAIN_MEMBER(think, script_event, grouped("Actions"), with_parameter("seconds"),
              tooltip("Runs on every tick, and does nothing unless a script handles it")) void
  think(float seconds);
  TAIN_MEMBER(attach, callable, grouped("Actions"), with_parameter("component")) void attach(
      std::unique_ptr<Component> component);
};

struct Fighter : Entity {
  TAIN_CLASS(Fighter, tain::bases<Entity>)
  void tick(Level& level, float seconds) override;
  [[nodiscard]] bool is_spent() const override { return health <= 0; }
  [[nodiscard]] virtual bool is_foe(const Entity& other) const = 0;
  [[nodiscard]] virtual float pursuit() const { return 0; }

  TAIN_MEMBER(health, editable, saved, replicated, grouped("Combat"), bounded(0, 1000)) int health = 100;
  TAIN_MEMBER(max_health, editable, saved, replicated, grouped("Combat"), bounded(1, 1000)) int max_health =
      100;
  TAIN_MEMBER(strength, editable, saved, grouped("Combat"), bounded(0, 100),
              tooltip("Health that one blow takes")) int strength = 5;
  TAIN_MEMBER(sight, editable, saved, grouped("Combat"), bounded(0, 30), tooltip("Metres")) float sight = 3;
  TAIN_MEMBER(resists, editable, saved, grouped("Combat"),
              tooltip("Harm of these kinds is halved")) Harm resists{};  // NOLINT(*-invalid-enum-default-*)
  TAIN_MEMBER(target, editable, saved, replicated, grouped("Combat")) tain::Weak<Fighter> target;
  TAIN_MEMBER(cooldown, saved, grouped("Combat")) float cooldown = 0;

  TAIN_MEMBER(hurt, callable, grouped("Actions"), with_parameter("amount"), with_parameter("kind"),
              tooltip("Gives the health that is left")) int
  hurt(int amount, Harm kind = Harm::blade);
  TAIN_MEMBER(heal, callable, grouped("Actions"), with_parameter("amount")) int heal(int amount);

  /// On a client, all the health that it has seen this fighter lose.
  int harm_seen = 0;
  TAIN_MEMBER(health_changed, on_replicated("health")) void health_changed(int old);
};

struct Hero : Fighter {
  TAIN_CLASS(Hero, tain::bases<Fighter>)
  Hero();
  void tick(Level& level, float seconds) override;
  [[nodiscard]] bool is_foe(const Entity& other) const override;

  /// Walking uses it up. Other players do not learn it.
  TAIN_MEMBER(stamina, replicated, owner_only, quantized(0, 1, 0.01)) float stamina = 1;
  TAIN_MEMBER(is_resting, replicated) bool is_resting = false;
  /// On the server, what its player has asked to shout. On a client, what it has been heard to.
  std::vector<std::string> shouts;

  /// One step. It depends only on replicated state, so its player can predict it.
  TAIN_MEMBER(walk, server_rpc) void walk(Vec2 direction);
  TAIN_MEMBER(shout, server_rpc) void shout(const std::string& words);
  TAIN_MEMBER(shouted, multicast_rpc) void shouted(const std::string& words);
};

struct Enemy : Fighter {
  TAIN_CLASS(Enemy, tain::bases<Fighter>)
  Enemy();
  [[nodiscard]] bool is_foe(const Entity& other) const override;
  [[nodiscard]] float pursuit() const override;

  TAIN_MEMBER(temper, editable, saved, replicated, grouped("Mind")) Temper temper = Temper::guard;
  TAIN_MEMBER(speed, editable, saved, grouped("Mind"), bounded(0, 10),
              tooltip("Metres a second")) float speed = 1.5F;
  TAIN_MEMBER(behaviour, editable, saved, grouped("Mind"),
              tooltip("The name of one in scripts/behaviours.lua")) std::string behaviour;
  TAIN_MEMBER(loot, editable, saved, grouped("Mind")) std::map<std::string, int> loot;
};

struct Potion : Entity {
  TAIN_CLASS(Potion, tain::bases<Entity>)
  Potion();
  void tick(Level& level, float seconds) override;
  [[nodiscard]] bool is_spent() const override { return heals == 0; }

  TAIN_MEMBER(heals, editable, saved, replicated, bounded(0, 200)) int heals = 40;
};

/// The editor knows a level by `entities`, `add`, `remove` and `tick`.
struct Level : tain::Object {
  TAIN_CLASS(Level, tain::bases<tain::Object>)
  TAIN_MEMBER(name, editable, saved) std::string name = "level";
  TAIN_MEMBER(size, editable, saved, replicated) Vec2 size{26, 16};
  TAIN_MEMBER(clock, saved) double clock = 0;
  TAIN_MEMBER(entities, editable, saved, replicated) std::vector<tain::Ref<Entity>> entities;

  TAIN_MEMBER(add, callable, grouped("Actions"), with_parameter("entity")) void add(tain::Ref<Entity> entity);
  TAIN_MEMBER(remove, callable, grouped("Actions"), with_parameter("entity")) void remove(
      tain::Ref<Entity> entity);
  TAIN_MEMBER(tick, callable, grouped("Actions"), with_parameter("seconds")) tain::Result<void> tick(
      float seconds);

  /// On a client, the digest of the server's state once the match is over.
  std::optional<std::uint64_t> final_digest;
  TAIN_MEMBER(finish, multicast_rpc) void finish(std::uint64_t digest);
};

}  // namespace arena
