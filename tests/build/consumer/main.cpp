// Edits and saves a class through an installed or fetched Tain, and says which backend it was given.

#include <tain/markers.hpp>
#include <tain/tain.hpp>

#include <cstdio>

using namespace tain::annotations;

struct Enemy {
  TAIN_CLASS(Enemy)
  TAIN_MEMBER(health, editable, saved) int health = 100;
};

#ifdef __cpp_impl_reflection
struct Lamp {
  [[=editable, =saved]] int brightness = 1;
};
#endif

template <class T>
bool edit_and_print(const char* backend, const char* property) {
  T object;
  if (!tain::set(object, property, 75)) return false;
  const auto text = tain::text::save(object);
  return text && std::printf("%s: %s", backend, text->c_str()) > 0;
}

int main() {
#ifdef __cpp_impl_reflection
  if (!edit_and_print<Lamp>("annotations", "brightness")) return 1;
#endif
  return edit_and_print<Enemy>("markers", "health") ? 0 : 1;
}
