// Mistakes in the annotations of data members.

#include <string>
#include <utility>
#include <vector>

#include <tain/tain.hpp>

using namespace tain::annotations;

#if CASE == 1
// error (reflection): Knight::coins has no annotation, and Knight is exhaustive; mark it saved or transient
struct [[=exhaustive]] Knight {
  [[=saved]] int health;
  int coins;
};
#elif CASE == 2
// error (reflection): Knight::coins has no annotation, and Knight is exhaustive
// error (macro): Knight has unlisted data at its end; list that member or base, as saved or transient
struct Knight {
  TAIN_CLASS(Knight, exhaustive)
  int coins;
};
#elif CASE == 3
// error (reflection): Knight::coins is a property that other compilers cannot see
// error (reflection): put TAIN_MEMBER(coins) before it
// error (macro): Knight has unlisted data before mana
struct Knight {
  TAIN_CLASS(Knight, saved)
  TAIN_MEMBER(title) std::string title;
  TAIN_MEMBER(health) int health;
  int coins;
  TAIN_MEMBER(mana) int mana;
};
#elif CASE == 4
// error (reflection): Knight::coins follows a TAIN_MEMBER with another name; give each member its own marker
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, saved) int health, coins;
};
#elif CASE == 5
// error (reflection): Knight::health is not a property, nor is any other member
// error (reflection): mark the members or the class saved
class [[=versioned(1)]] Knight {
  int health;
};
#elif CASE == 6
// error (reflection): Knight::count is static, so it is no part of an object; remove its annotations
// error (macro): Knight::count is a function or a static member; mark a function callable, getter or setter
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(count, saved) static int count;
};
#elif CASE == 7
// error: Knight::ride is a function or a static member; mark a function callable, getter or setter
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(ride, saved) void ride();
};
#elif CASE == 8
// error: Knight::health is a data member; its annotation belongs on a function
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, callable) int health;
};
#elif CASE == 9
// error: Knight has two properties called "health"; give one of them another with named("...")
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, saved) int health;
  TAIN_MEMBER(life, saved, named("health")) int life;
};
#elif CASE == 10
// error: Knight has two properties called "health"; give one of them another with named("...")
struct Actor {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(health, saved) int health;
};
struct Knight : Actor {
  TAIN_CLASS(Knight, bases<Actor>)
  TAIN_MEMBER(health, saved) float health;
};
#elif CASE == 11
// error: Knight has a property named ""; a name is not empty and does not start with $
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, named("")) int health;
};
#elif CASE == 12
// error: Knight has a property named "$type"; a name is not empty and does not start with $
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, named("$type")) int health;
};
#elif CASE == 13
// error: Knight::title is bounded but holds no number; remove the bounds
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(title, bounded(0, 9)) std::string title;
};
#elif CASE == 14
// error: Knight::health has a minimum above its maximum; write bounded(minimum, maximum)
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, bounded(9, 0)) int health;
};
#elif CASE == 15
// error: Knight::health has a former name but is not saved; mark it saved
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, renamed_from("hp")) int health;
  TAIN_MEMBER(mana, saved) int mana;
};
#elif CASE == 16
// error: Knight::health was renamed from "hp", a name that is in use or retired
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, saved, renamed_from("hp")) int health;
  TAIN_MEMBER(hp, saved) int hp;
};
#elif CASE == 17
// error: Knight::health and life were both renamed from "hp"; keep that name on one of them
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, saved, renamed_from("hp")) int health;
  TAIN_MEMBER(life, saved, renamed_from("hp")) int life;
};
#elif CASE == 18
// error: Knight::mana uses a retired name, which old saves still hold; choose another
struct Knight {
  TAIN_CLASS(Knight, retired("mana"))
  TAIN_MEMBER(mana, saved) int mana;
};
#elif CASE == 19
// error: Knight::layers is marked bitmask, which does nothing on a property; move it to the enum
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(layers, saved, bitmask) int layers;
};
#elif CASE == 20
// error: Knight::health is marked retired but holds no variant; move that to the class
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, saved, retired("hp")) int health;
};
#elif CASE == 21
// error: Knight has an annotation that does nothing on a class; move it to the member that it is for
struct Knight {
  TAIN_CLASS(Knight, bounded(0, 100))
  TAIN_MEMBER(health, editable) int health;
};
#elif CASE == 22
// error: Knight::health is mandatory or as_number, but not a saved property; mark it saved, or remove that
// error: Knight::rank is mandatory or as_number, but not a saved property
// error: Knight::ride is mandatory or as_number, but not a saved property
// error: Knight::scores is as_number but holds no enum or duration; remove as_number
// error: Knight::range is as_number but holds no enum or duration
// error: Knight has an annotation that does nothing on a class
enum class Rank { page };
TAIN_ENUM(Rank, page)
struct Knight {
  TAIN_CLASS(Knight, as_number)
  TAIN_MEMBER(health, editable, mandatory) int health;
  TAIN_MEMBER(rank, transient, as_number) Rank rank;
  TAIN_MEMBER(ride, callable, mandatory) void ride();
  TAIN_MEMBER(scores, saved, as_number) std::vector<int> scores;
  TAIN_MEMBER(range, saved, as_number) std::pair<int, int> range;
};
#elif CASE == 23
// error: Knight::count is
// error: Knight::horse is or holds a raw pointer
// error: Knight::squire is or holds a raw pointer
// error: Knight::health has a minimum above its maximum
// error: Knight::loaded is a hook, so it must be a member function void loaded()
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(count, saved) static int count;
  TAIN_MEMBER(horse, saved) int* horse;
  TAIN_MEMBER(squire, saved) int* squire;
  TAIN_MEMBER(health, saved, bounded(9, 0)) int health;
  TAIN_MEMBER(loaded, after_load) void loaded(int version);
};
#elif CASE == 24
// error (reflection): Knight::coins has no annotation, and Knight is exhaustive
// error (reflection): Knight::alive has no annotation, and Knight is exhaustive
// error (macro): Knight has unlisted data before health
// error (macro): Knight has unlisted data at its end
struct Knight : tain::Object {
  TAIN_CLASS(Knight, exhaustive)
  int coins;
  TAIN_MEMBER(health, saved) int health;
  TAIN_MEMBER(mana, saved) int mana;
  bool alive;
};
#elif CASE == 25
// error: Knight::speed is as_key, but a path cannot spell it
// error: Knight has two keys, speed and name; keep as_key on one of them
// error: Knight::ride is as_key, as_link or per_instance, but not a property
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(speed, saved, as_key) float speed;
  TAIN_MEMBER(name, saved, as_key) std::string name;
  TAIN_MEMBER(ride, callable, per_instance) void ride();
};
#elif CASE == 26
// error: Knight::rank is as_key but not saved, so a loaded element would have no key; mark it saved
// error: Knight has an annotation that does nothing on a class
struct Knight {
  TAIN_CLASS(Knight, per_instance)
  TAIN_MEMBER(rank, editable, as_key) int rank;
  TAIN_MEMBER(health, saved) int health;
};
#else
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, saved) int health;
};
#endif

const tain::Type& table = tain::type_of<Knight>();
