// Annotate two classes, then show, edit, save and load them through code that names neither.
// needs: reflection

#include <iostream>
#include <string>
#include <string_view>
#include <tain/tain.hpp>

using namespace tain::annotations;

struct Vec3 {
  float x, y, z;
};

struct Player {
  [[=editable, =saved]] std::string name = "Asha";
  [[=editable, =saved, =bounded(0, 100)]] int health = 100;
  [[=editable, =saved, =tooltip("Metres a second")]] float speed = 4.5f;
  [[=saved]] int coins = 0;
  int frames_alive = 0;  // not a property
};

enum class Colour { white, amber, blue };

struct Lamp {
  [[=editable, =saved, =bounded(0, 1)]] float brightness = 0.8f;
  [[=editable, =saved]] Colour colour = Colour::amber;
  [[=editable, =saved]] Vec3 position{1, 2, 0};
};

// An editor's console. A View is any reflected object.
void edit(tain::View object, std::string_view path, std::string_view text) {
  const tain::Result<void> done = tain::set_text(object, path, text);
  std::cout << "set " << path << ' ' << text << ": " << (done ? "ok" : done.error().message()) << '\n';
}

int fail(const tain::Error& error) {
  std::cerr << error.message() << '\n';
  return 1;
}

int main() {
  Player player;
  Lamp lamp;
  std::cout << tain::details(player) << tain::details(lamp) << '\n';

  edit(player, "health", "75");
  edit(player, "name", "Ravi");
  edit(lamp, "position.z", "2.5");
  edit(player, "helth", "75");
  edit(player, "coins", "9999");
  edit(player, "health", "250");

  const tain::Result<std::string> save = tain::text::save(player);
  if (!save) return fail(save.error());
  std::cout << "\nThe save:\n" << *save;

  Player loaded;
  const tain::Result<tain::LoadReport> report = tain::text::load(loaded, *save);
  if (!report) return fail(report.error());
  std::cout << "\nLoaded " << loaded.name << " with " << loaded.health << " health.\n" << report->to_string();
}
