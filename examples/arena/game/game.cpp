#include "game.hpp"

#include <algorithm>
#include <cmath>
#include <tain/tain.hpp>
#include <utility>

namespace arena {
namespace {

float distance(Vec2 a, Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// True once it is there.
bool approach(Vec2& from, Vec2 to, float step) {
  const float left = distance(from, to);
  const float share = left <= step ? 1 : step / left;
  from = {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
  return left <= step;
}

bool touch(const Entity& a, const Entity& b, float reach) {
  return distance(a.position, b.position) <= a.radius + b.radius + reach;
}

}  // namespace

void Patrol::tick(Entity& owner, float seconds) {
  if (points.empty()) return;
  next %= static_cast<std::uint32_t>(points.size());
  if (approach(owner.position, points[next], pace * seconds)) ++next;
}

void Regeneration::tick(Entity& owner, float seconds) {
  auto* const fighter = tain::cast<Fighter>(&owner);
  owed += per_second * seconds;
  const int whole = static_cast<int>(owed);
  owed -= static_cast<float>(whole);
  if (fighter != nullptr) fighter->heal(whole);
}

void Entity::tick(Level& /*level*/, float seconds) {
  for (const std::unique_ptr<Component>& component : components) {
    if (component != nullptr && component->enabled) component->tick(*this, seconds);
  }
}

void Entity::think(float /*seconds*/) {}

void Entity::attach(std::unique_ptr<Component> component) { components.push_back(std::move(component)); }

void Fighter::tick(Level& level, float seconds) {
  Entity::tick(level, seconds);
  cooldown = std::max(0.0F, cooldown - seconds);
  tain::Ref<Fighter> foe = target.lock();
  if (foe && (foe->is_spent() || distance(position, foe->position) > 2 * sight)) foe = nullptr;
  for (const tain::Ref<Entity> other : level.entities) {
    if (!foe && other && is_foe(*other) && distance(position, other->position) <= sight)
      foe = tain::cast<Fighter>(other);
  }
  target = foe;
  if (!foe) return;
  if (!touch(*this, *foe, 0.4F)) {
    approach(position, foe->position, pursuit() * seconds);
  } else if (cooldown == 0) {
    foe->hurt(strength);
    cooldown = 0.8F;
  }
}

int Fighter::hurt(int amount, Harm kind) {
  const bool is_resisted = (std::to_underlying(resists) & std::to_underlying(kind)) != 0;
  return health -= std::clamp(is_resisted ? amount / 2 : amount, 0, std::max(health, 0));
}

int Fighter::heal(int amount) { return health += std::clamp(amount, 0, std::max(max_health - health, 0)); }

void Fighter::health_changed(int old) { harm_seen += std::max(old - health, 0); }

Hero::Hero() {
  colour = {0.3F, 0.65F, 1};
  outline = Outline::circle;
  strength = 12;
}

void Hero::tick(Level& level, float seconds) {
  Fighter::tick(level, seconds);
  stamina = std::min(stamina + 0.3F * seconds, 1.0F);
  const Vec2 edge{std::abs(level.size.x) / 2, std::abs(level.size.y) / 2};
  position = {std::clamp(position.x, -edge.x, edge.x), std::clamp(position.y, -edge.y, edge.y)};
}

void Hero::walk(Vec2 direction) {
  if (is_resting) return;
  // A client may send any finite vector, and a long one must not make a longer step.
  const float share = 0.05F / std::max(distance({}, direction), 1.0F);
  position = {position.x + direction.x * share, position.y + direction.y * share};
  stamina = std::max(stamina - 0.006F, 0.0F);
}

void Hero::shout(const std::string& words) { shouts.push_back(name + ": " + words); }

void Hero::shouted(const std::string& words) { shouts.push_back(words); }

bool Hero::is_foe(const Entity& other) const { return tain::is_a<Enemy>(other); }

Enemy::Enemy() {
  colour = {0.93F, 0.36F, 0.33F};
  outline = Outline::circle;
}

bool Enemy::is_foe(const Entity& other) const { return temper != Temper::idle && tain::is_a<Hero>(other); }

float Enemy::pursuit() const { return temper == Temper::hunter ? speed : speed / 2; }

Potion::Potion() {
  colour = {0.4F, 0.85F, 0.5F};
  outline = Outline::diamond;
  radius = 0.35F;
}

void Potion::tick(Level& level, float seconds) {
  Entity::tick(level, seconds);
  for (const tain::Ref<Entity> other : level.entities) {
    const tain::Ref<Hero> hero = tain::cast<Hero>(other);
    if (hero && hero->health < hero->max_health && touch(*this, *hero, 0))
      hero->heal(std::exchange(heals, 0));
  }
}

void Level::add(tain::Ref<Entity> entity) { entities.push_back(entity); }

void Level::remove(tain::Ref<Entity> entity) { std::erase(entities, entity); }

tain::Result<void> Level::tick(float seconds) {
  tain::Result<void> first_error;
  clock += seconds;
  for (const tain::Ref<Entity> entity : std::vector(entities)) {
    tain::Result<void> thought = entity ? tain::call(*entity, "think", seconds) : tain::Result<void>();
    if (first_error) first_error = std::move(thought);
    if (entity) entity->tick(*this, seconds);
  }
  // A null may stand for an object whose module, prefab or record is missing, so it stays.
  std::erase_if(entities, [](tain::Ref<Entity> entity) { return entity && entity->is_spent(); });
  return first_error;
}

void Level::finish(std::uint64_t digest) { final_digest = digest; }

}  // namespace arena
