// Calls functions by name, and prints any struct through one function that takes a tain::View.

#include <array>
#include <cstdio>
#include <string>
#include <string_view>
#include <tain/tain.hpp>
#include <vector>

using namespace tain::annotations;

namespace {

void say(const std::string& line) { std::puts(line.c_str()); }

}  // namespace

struct Vec3 {
  float x, y, z;
};
TAIN_DESCRIBE(Vec3, x, y, z)

struct Spawn {
  std::string monster;
  Vec3 position;
  std::vector<int> levels;
};
TAIN_DESCRIBE(Spawn, monster, position, levels)

struct Player {
  TAIN_CLASS(Player)
  TAIN_MEMBER(health, editable, saved) int health = 100;

  TAIN_MEMBER(damage, callable, with_parameter("amount"), with_parameter("critical")) int damage(
      int amount, bool critical = false) {
    return health -= critical ? 2 * amount : amount;
  }

  TAIN_MEMBER(print, callable, with_parameter("value")) static void print(tain::View value) {
    say(std::string(value.type().name()));
    for (const tain::Property& property : value.type().properties()) {
      say("  " + std::string(property.name()) + " = " + tain::get_text(value, property.name()).value_or("?"));
    }
  }
};

int main() {
  Player player;
  const tain::Type& type = tain::type_of<Player>();
  for (const tain::Function& function : type.functions()) say(function.signature());

  say("\nby name: " + std::to_string(tain::call<int>(player, "damage", 10, true).value_or(0)));

  const tain::Function* damage = type.find_function("damage");
  say("through a handle: " + std::to_string(damage->call<int>(player, 5).value_or(0)));

  const std::array<std::string_view, 2> words{"20", "false"};
  if (const auto left = tain::call_text(player, "damage", words))
    say("with text: " + std::to_string(*left->get_if<int>()));

  if (const auto refused = tain::call(player, "damage", "lots"); !refused)
    say(refused.error().message() + "\n");

  const Spawn spawn{"troll", {1, 2.5F, -3}, {4, 5}};
  return tain::call(player, "print", spawn) && tain::call(player, "print", player) ? 0 : 1;
}
