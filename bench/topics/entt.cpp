// Saving and loading 100,000 entities in the binary format, checksum included.

#include <algorithm>
#include <random>
#include <tain/binary.hpp>

#include "harness/timing.hpp"
#include "topics/entt/world.hpp"

namespace bench {
namespace world {
namespace {

constexpr std::size_t count = 100'000;

struct Shape {
  const char* id;
  const char* title;
  bool has_links;
  /// Its pools are in no order, and it is loaded into a world that has entities.
  bool is_lived_in;
};

void fill(entt::registry& registry, const Shape& shape) {
  std::vector<entt::entity> all(count);
  registry.create(all.begin(), all.end());
  std::vector<std::size_t> order(count);
  for (std::size_t i = 0; i < count; ++i) order[i] = i;
  if (shape.is_lived_in)
    std::ranges::shuffle(order, std::mt19937(1));  // NOLINT(bugprone-random-generator-seed)
  for (const std::size_t i : order) {
    const auto x = static_cast<float>(i);
    registry.emplace<Transform>(all[i], Vec3{x, 1, 2}, Vec3{}, Vec3{1, 1, 1});
    if (i % 2 == 0) registry.emplace<Velocity>(all[i], Vec3{1, x, 0});
    if (i % 3 != 0) registry.emplace<Health>(all[i], static_cast<std::int32_t>(i % 100), 100);
    if (i % 4 == 0) registry.emplace<Enemy>(all[i]);
    if (!shape.has_links) continue;
    registry.emplace<Name>(all[i], (i % 4 == 0 ? "a guard of the east gate " : "crate ") + std::to_string(i));
    registry.emplace<Parent>(all[i], i % 5 != 0 ? all[i - i % 5] : entt::null);
    if (i % 5 == 0) registry.emplace<Children>(all[i], std::vector(&all[i] + 1, &all[i] + 5));
  }
}

/// It does not depend on the ids, but on what they lead to.
Checksum digest(const entt::registry& registry) {
  const auto number = [&](entt::entity id) {
    return id == entt::null ? 7 : static_cast<Checksum>(registry.get<Transform>(id).position.x);
  };
  Checksum sum = 0;
  for (const entt::entity id : registry.view<Transform>()) {
    Checksum own = registry.all_of<Enemy>(id) ? 2 : 1;
    const auto add = [&](Checksum part) { own = own * 1'000'003 + part; };
    if (const auto* velocity = registry.try_get<Velocity>(id)) add(static_cast<Checksum>(velocity->linear.y));
    if (const auto* health = registry.try_get<Health>(id)) add(static_cast<Checksum>(health->now));
    if (const auto* name = registry.try_get<Name>(id)) add(std::hash<std::string>()(name->text));
    if (const auto* parent = registry.try_get<Parent>(id)) add(number(parent->id));
    if (const auto* children = registry.try_get<Children>(id)) {
      for (const entt::entity child : children->ids) add(number(child));
    }
    sum += own * (2 * number(id) + 1);
  }
  return sum;
}

void race_on(Suite& suite, const Shape& shape) {
  tain::ecs::Components components;
  if (!components.add<Transform, Velocity, Health, Enemy, Name, Parent, Children>())
    return suite.fail("no list");
  entt::registry original;
  fill(original, shape);
  entt::registry loaded;
  const auto renew = [&] {
    loaded = {};
    for (std::size_t i = 0; shape.is_lived_in && i < 1000; ++i) loaded.emplace<Health>(loaded.create());
  };
  std::vector<std::byte> own_bytes;
  std::vector<std::byte> bytes;
  const auto own_save = [&] { return save_by_hand(original, own_bytes), Checksum{1}; };
  const auto own_load = [&] { return Checksum{load_by_hand(loaded, own_bytes)}; };
  const auto save = [&] { return Checksum{tain::binary::save(original, components, bytes).has_value()}; };
  const auto load = [&] { return Checksum{tain::binary::load(loaded, components, bytes).has_value()}; };
  const auto result = [&] { return digest(loaded); };
  const auto row = [&](const std::string& verb, std::vector<Contender> contenders,
                       std::vector<Target> targets) {
    race(suite, {.id = std::string(shape.id) + "-" + verb,
                 .title = verb + " an entity of " + shape.title,
                 .operations = count,
                 .expected = 1 + digest(original),
                 .reset = renew,
                 .contenders = std::move(contenders),
                 .targets = std::move(targets)});
  };
  row("round-trip",
      {{"by hand", [&] { return own_save() * own_load(); }, result, renew},
       {"Tain", [&] { return save() * load(); }, result, renew}},
      {at_most("Tain", 1.5, {"by hand"})});
  // Equal bytes for equal worlds take a sort, which the hand-written save does without.
  row("save",
      {{"by hand", own_save, [&] { return own_load() * result(); }},
       {"Tain", save, [&] { return load() * result(); }}},
      {});
  own_save();
  save();
  row("load", {{"by hand", own_load, result, renew}, {"Tain", load, result, renew}}, {});
}

}  // namespace
}  // namespace world

void run_topic(Suite& suite) {
  world::race_on(suite, {"plain", "plain data", false, false});
  world::race_on(suite, {"linked", "a world with names and ids", true, false});
  world::race_on(suite, {"lived-in", "that world shuffled, into another", true, true});
}

}  // namespace bench
