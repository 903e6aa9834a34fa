// needs: entt, json, binary
//
// Saves an EnTT world and loads it twice into one registry: once from JSON, and once from binary. Each copy
// refers to its own entities. It exits with 1 if a check fails.
#include <iostream>
#include <string>

#include <tain/binary.hpp>
#include <tain/entt.hpp>
#include <tain/json.hpp>

struct Name {
  std::string text;
};
struct Rider {
  entt::entity mount = entt::null;
};
struct Asleep {};

// With reflection, plain structs need no description.
TAIN_DESCRIBE(Name, text)
TAIN_DESCRIBE(Rider, mount)
TAIN_DESCRIBE(Asleep)

namespace {

bool is_right = true;

void check(bool holds, const char* claim) {
  std::cout << (holds ? "ok: " : "WRONG: ") << claim << '\n';
  is_right = is_right && holds;
}

template <class T>
bool succeeded(const tain::Result<T>& result) {
  if (!result) std::cerr << result.error().message() << '\n';
  return result.has_value();
}

}  // namespace

int main() {
  tain::ecs::Components components;
  if (!succeeded(components.add<Name, Rider, Asleep>())) return 1;

  entt::registry camp;
  const entt::entity horse = camp.create();
  camp.emplace<Name>(horse, "horse");
  camp.emplace<Asleep>(horse);
  const entt::entity knight = camp.create();
  camp.emplace<Name>(knight, "knight");
  camp.emplace<Rider>(knight, horse);

  const auto text = tain::json::save(camp, components);
  const auto bytes = tain::binary::save(camp, components);
  if (!succeeded(text) || !succeeded(bytes)) return 1;
  std::cout << *text;

  entt::registry world;
  world.emplace<Name>(world.create(), "castle");
  const auto first = tain::json::load(world, components, *text);
  const auto second = tain::binary::load(world, components, *bytes);
  if (!succeeded(first) || !succeeded(second)) return 1;

  check(world.view<Name>().size() == 5, "the world has its castle and two camps");
  check(first->entities[horse] != second->entities[horse], "each camp has a horse of its own");
  for (const tain::ecs::Loaded* loaded : {&*first, &*second}) {
    const entt::entity mount = world.get<Rider>(loaded->entities[knight]).mount;
    check(mount == loaded->entities[horse] && world.all_of<Asleep>(mount),
          "a knight rides its camp's sleeping horse");
  }

  tain::ecs::Editor editor(world, components);
  if (!succeeded(editor.destroy(first->entities[horse])) || !succeeded(editor.history().undo())) return 1;
  const entt::entity mount = world.get<Rider>(first->entities[knight]).mount;
  check(world.valid(mount) && world.get<Name>(mount).text == "horse",
        "undo brings a destroyed horse back to its rider");
  return is_right ? 0 : 1;
}
