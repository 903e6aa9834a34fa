// Saves one class as JSON, and prints that.

#include <cstdio>
#include <string>

#include <tain/json.hpp>

using namespace tain::annotations;

struct Player {
  [[=saved]] std::string name = "Asha";
  [[=saved]] int health = 100;
  [[=saved]] float speed = 1.5;
};

int main() {
  const auto text = tain::json::save(Player{}, {.pretty = false});
  return text && std::puts(text->c_str()) >= 0 ? 0 : 1;
}
