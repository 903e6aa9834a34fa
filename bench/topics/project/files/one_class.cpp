// Edits one class through a History, and saves and loads it in two formats. It prints 75.

#include <cstdio>
#include <string>

#include <tain/binary.hpp>
#include <tain/edit.hpp>
#include <tain/heap.hpp>
#include <tain/json.hpp>

using namespace tain::annotations;

struct Player : tain::Object {
  [[=editable, =saved]] std::string name = "Asha";
  [[=editable, =saved, =bounded(0, 100)]] int health = 100;
  [[=editable, =saved]] float speed = 1;
  [[=editable, =saved]] std::vector<int> scores;
  [[=editable, =saved]] tain::Ref<Player> target;
};

int main() {
  tain::Registry registry;
  tain::Heap heap;
  if (!registry.add<Player>()) return 1;
  tain::History history(heap, registry);
  const tain::Root<Player> player(heap.create<Player>());
  if (!history.set(player.ref(), "health", 75) || !history.undo() || !history.redo()) return 1;

  const tain::LoadOptions options{.heap = &heap, .registry = &registry};
  tain::Ref<Player> loaded;
  const auto text = tain::json::save(player.ref());
  if (!text || !tain::json::load(loaded, *text, options)) return 1;
  const auto bytes = tain::binary::save(loaded);
  if (!bytes || !tain::binary::load(loaded, *bytes, options)) return 1;
  std::printf("%d\n", loaded->health);
  heap.collect();
}
