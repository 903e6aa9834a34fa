// The scenes that the fuzzers start from, and what must hold after one has been loaded.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tain/scene.hpp>
#include <variant>
#include <vector>

#include "fuzz/subject.hpp"

namespace fuzz {

using tain::Ref;

struct Actor;

struct Gear : tain::Object {
  TAIN_CLASS(Gear, tain::bases<tain::Object>)
  TAIN_MEMBER(owner, saved) Ref<Actor> owner;
};

struct Actor : tain::Object {
  TAIN_CLASS(Actor, tain::bases<tain::Object>)
  TAIN_MEMBER(unit, saved) Unit unit;
  TAIN_MEMBER(parent, saved) tain::Weak<Actor> parent;
  TAIN_MEMBER(children, saved) std::vector<Ref<Actor>> children;
  TAIN_MEMBER(gear, saved) Ref<Gear> gear;
  TAIN_MEMBER(worn, saved) std::vector<std::unique_ptr<Gear>> worn;
  TAIN_MEMBER(gifts, saved) std::map<Ref<Actor>, std::unique_ptr<Gear>> gifts;
  TAIN_MEMBER(held, saved) std::variant<int, std::unique_ptr<Gear>> held;
  TAIN_MEMBER(spare, saved) std::optional<std::unique_ptr<Gear>> spare;
  TAIN_MEMBER(hands, saved) std::pair<std::unique_ptr<Gear>, Ref<Gear>> hands;

  TAIN_MEMBER(loaded, after_load) void loaded() const {
    require(is_sound(parent.lock()) && is_sound(gear) && is_sound(hands.second) &&
                std::ranges::all_of(children, &is_sound<Actor>),
            "a reference leads to an object of its class");
  }

  template <class T>
  static bool is_sound(Ref<T> ref) {
    return !ref || tain::cast<T>(Ref<tain::Object>(ref));
  }
};

// These two are in the seeds but not in the registry, so they are kept.
struct Relic : Gear {
  TAIN_CLASS(Relic, tain::bases<Gear>)
  TAIN_MEMBER(age, saved) int age = 3;
};
struct Spirit : Actor {
  TAIN_CLASS(Spirit, tain::bases<Actor>)
};

/// `save` gives a seed. `reopen(to, from, options)` saves one value and loads that into another.
template <class Save, class Reopen>
std::vector<std::string> scene_seeds(Save save, Reopen reopen) {
  tain::Heap heap({.first_id = 1});
  const Ref<Actor> root = heap.create<Actor>();
  root->children = {heap.create<Actor>(), heap.create<Actor>(), root};
  root->children[0]->parent = root;
  root->children[1]->gear = root->gear = heap.create<Gear>();
  root->hands.second = heap.create<Gear>();
  tain::set_asset_name(root->hands.second, "sword");
  std::vector<std::string> seeds{save(root, {}), save(root, {.omit_defaults = true})};
  root->children.emplace_back(heap.create<Spirit>())->parent = root;
  root->worn.emplace_back(tain::make_unique<Relic>())->owner = root;
  root->gifts[root] = tain::make_unique<Relic>();
  root->held = tain::make_unique<Relic>();
  root->spare = tain::make_unique<Relic>();
  root->hands.first = tain::make_unique<Relic>();
  seeds.push_back(save(root, {.omit_defaults = true}));
  // Saved again, what was kept is in rows of trees.
  tain::Registry registry;
  const tain::AssetFinder assets = [](std::string_view /*unused*/) { return Ref<tain::Object>(); };
  Ref<Actor> opened;
  require(registry.add<Actor, Gear>() &&
              reopen(opened, root, {.heap = &heap, .registry = &registry, .assets = &assets}),
          "the seed loads");
  seeds.push_back(save(opened, {.omit_defaults = true}));
  return seeds;
}

/// `save(object)` and `load(object, input, options)` are those of one format.
template <class Input, class Save, class Load>
void check_scene(const Input& file, Save save, Load load) {
  static tain::Heap heap({.first_id = 1});
  static tain::Registry registry;
  static const bool is_ready = registry.add<Actor, Gear>().has_value();
  static const tain::AssetFinder assets = [](std::string_view name) -> Ref<tain::Object> {
    return name.size() % 2 == 0 ? heap.create<Gear>() : nullptr;
  };
  require(is_ready, "the types can be registered");
  std::size_t found = 0;
  const tain::AssetFinder counting = [&](std::string_view name) {
    tain::Result<Ref<tain::Object>> asset = assets(name);
    found += *asset ? 1U : 0U;
    return asset;
  };
  const tain::LoadOptions options{.heap = &heap, .registry = &registry, .assets = &counting};
  tain::Root<Actor> root;
  if (!load(root, file, options)) {
    require(!root && heap.size() == found, "a failed load leaves no object");
  } else {
    heap.collect();
    const auto saved_again = save(root);
    require(saved_again || saved_again.error().code() == tain::ErrorCode::limit,
            "a scene that loads also saves");
    require(!saved_again || load(root, *saved_again, options), "a scene that saves also loads");
  }
  root = nullptr;
  heap.collect();
  require(heap.size() == 0, "nothing outlives the root");
}

}  // namespace fuzz
