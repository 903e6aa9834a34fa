// A level that two people edit, each in a heap of their own.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "scene/prefab_fixtures.hpp"

namespace stage::merge_fixtures {

using prefab_fixtures::Chest;
using Edit = std::function<void(World&, Ref<Entity>)>;

inline Ref<Entity> named(Ref<Entity> root, std::string_view name) {
  if (!root || root->name == name) return root;
  for (const Ref<Entity> child : root->children) {
    if (const Ref<Entity> found = named(child, name)) return found;
  }
  return {};
}

inline Enemy& boss_in(Ref<Entity> level) { return *tain::cast<Enemy>(named(level, "boss")); }
inline Chest& chest_in(Ref<Entity> level) { return *tain::cast<Chest>(named(level, "chest")); }

inline Edit removing(const char* name) {
  return [name](World&, Ref<Entity> level) {
    const Ref<Entity> entity = named(level, name);
    std::erase(entity->parent.lock()->children, entity);
  };
}

/// Without ids, which depend on who saved an object first.
inline std::string picture(Ref<Entity> entity) {
  if (!entity) return "null";
  std::string text = entity->name;
  for (const auto& part : entity->parts) {
    const auto* const light = tain::cast<Light>(part.get());
    text += light != nullptr ? " light" + std::to_string(static_cast<int>(light->radius)) : " aim";
  }
  if (const Ref<Enemy> enemy = tain::cast<Enemy>(entity))
    text += " " + std::to_string(enemy->health) + ">" + (enemy->target ? enemy->target->name : "");
  if (const Ref<Chest> chest = tain::cast<Chest>(entity)) text += chest->contents();
  for (const Ref<Entity> child : entity->children) text += "(" + picture(child) + ")";
  return text;
}

/// A level, in which `chest` is an instance. Each edit of it happens in a heap of its own.
class Team {
 public:
  explicit Team(bool omit_defaults = false) : options_{.omit_defaults = omit_defaults} {
    World world;
    EXPECT_TRUE(succeeds(world.registry.add<Chest>()));
    const Ref<Chest> chest = world.make<Chest>("chest");
    chest->items = {{"coin", 1}, {"gem", 1}, {"rope", 1}};
    chest->stock = {{"salt", 1}};
    chest->parts.push_back(tain::make_unique<Light>());
    world.make("lid", chest);
    world.make("lock", chest);
    files_["chest"] = world.files["chest"] = world.save(chest, {.omit_defaults = true});
    const Ref<Entity> level = world.make("level");
    world.make("lamp", world.make("table", world.make("room", level)));
    world.make<Enemy>("boss", level);
    level->children.push_back(world.spawn("chest"));
    base = world.save(level, options_);
  }

  [[nodiscard]] std::string edited(const std::string& text, const Edit& edit) const {
    World world;
    const Ref<Entity> level = open(world, text);
    edit(world, level);
    return world.save(level, options_);
  }

  Ref<Entity> open(World& world, const std::string& text) const {
    EXPECT_TRUE(succeeds(world.registry.add<Chest>()));
    world.files = files_;
    return world.load(text);
  }

  [[nodiscard]] tain::json::Merged merge(const Edit& ours, const Edit& theirs) const {
    return tain::json::merge(base, edited(base, ours), edited(base, theirs)).value();
  }

  /// The merge has no conflict, and is what the two edits make one after the other.
  void expect_both(const Edit& ours, const Edit& theirs) const {
    const tain::json::Merged merged = merge(ours, theirs);
    EXPECT_EQ(paths_of(merged), "");
    expect_opens_as(merged.text, edited(edited(base, ours), theirs));
  }

  /// The merge reports `conflicts` places, and is as if only ours had been made.
  void expect_ours(const Edit& ours, const Edit& theirs, std::size_t conflicts = 1) const {
    const tain::json::Merged merged = merge(ours, theirs);
    EXPECT_EQ(merged.conflicts.size(), conflicts) << paths_of(merged);
    expect_opens_as(merged.text, edited(base, ours));
  }

  void expect_opens_as(const std::string& merged, const std::string& expected) const {
    World one;
    World other;
    EXPECT_EQ(picture(open(one, merged)), picture(open(other, expected))) << merged;
    EXPECT_EQ(one.report, "") << merged;
  }

  static std::string paths_of(const tain::json::Merged& merged) {
    std::string text;
    for (const tain::json::Conflict& conflict : merged.conflicts) text += conflict.to_string() + "\n";
    return text;
  }

  std::string base;

 private:
  tain::SaveOptions options_;
  std::map<std::string, std::string, std::less<>> files_;
};

}  // namespace stage::merge_fixtures
