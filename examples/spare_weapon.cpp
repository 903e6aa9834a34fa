// needs: reflection
//
// A knight carries a sword and a spare. The programmer annotated the sword and forgot the spare. In Unreal,
// a pointer without UPROPERTY is invisible to the collector, which frees the spare and leaves the pointer
// dangling. Here every Ref is traced, and writing `Weapon* spare_;` would not compile.
#include <iostream>
#include <string>
#include <utility>

#include <tain/heap.hpp>

using namespace tain::annotations;

struct Weapon : tain::Object {
  explicit Weapon(std::string label) : name(std::move(label)) {}
  ~Weapon() override { std::cout << "  (the " << name << " is freed)\n"; }

  [[=editable]] std::string name;
};

class Knight : public tain::Object {
 public:
  [[=editable]] tain::Ref<Weapon> weapon;

  void pack(tain::Ref<Weapon> spare) { spare_ = spare; }
  void draw_spare() { weapon = std::exchange(spare_, nullptr); }

 private:
  tain::Ref<Weapon> spare_;  // no annotation
};

int main() {
  tain::Heap heap;
  const tain::Root<Knight> knight{heap.create<Knight>(), "knight"};
  const tain::Ref<Weapon> dagger = heap.create<Weapon>("dagger");
  knight->weapon = heap.create<Weapon>("sword");
  knight->pack(dagger);
  (void)heap.create<Weapon>("rusty mace");

  std::cout << "The knight has a sword, packs a dagger, and leaves a mace by the road. The collector runs.\n";
  heap.collect();
  std::cout << "Properties of Knight:";
  for (const tain::Property& property : tain::type_of<Knight>().properties())
    std::cout << ' ' << property.name();
  std::cout << "\nA collector that follows only those would have freed the dagger.\n"
            << "It is alive through " << heap.why_alive(dagger).value_or("nothing") << ".\n\n";

  std::cout << "The sword breaks.\n";
  heap.destroy(knight->weapon);
  std::cout << "The knight is " << (knight->weapon ? "armed" : "unarmed") << ", and reaches for the spare.\n";
  knight->draw_spare();
  std::cout << "The knight holds the " << knight->weapon->name << ".\n";
}
