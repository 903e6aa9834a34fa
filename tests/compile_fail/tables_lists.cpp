// Mistakes in TAIN_DESCRIBE lists and in lists of bases.

#include <vector>

#include <tain/tain.hpp>

using namespace tain::annotations;

#if CASE == 1
// error (reflection): Knight::coins is missing from its TAIN_DESCRIBE list
// error (reflection): add it, or write (Knight, tain::partial)
struct Knight {
  int health, coins;
};
TAIN_DESCRIBE(Knight, health)
#elif CASE == 2
// error (reflection): Knight::coins has annotations, but Knight is described by a list
// error (reflection): move them into the list
struct Knight {
  [[=saved]] int coins;
};
TAIN_DESCRIBE(Knight, coins)
#elif CASE == 3
// error: Knight has two properties called "coins"
struct Knight {
  int health, coins;
};
TAIN_DESCRIBE(Knight, health, coins, coins)
#elif CASE == 4
// error: Knight::spare is or holds a raw pointer; mark it transient
struct Knight {
  void* spare;
};
TAIN_DESCRIBE(Knight, spare)
#elif CASE == 5
// error: the list of Horse must stand in its namespace or the global one, before its table is used
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, saved) int health;
};
struct Horse {};
namespace elsewhere {
TAIN_DESCRIBE(Horse)
}
#elif CASE == 6
// error: Knight leaves its base Actor out of its list; add it to tain::bases
struct Actor {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(health, saved) int health;
};
struct Knight : Actor {
  TAIN_CLASS(Knight)
};
#elif CASE == 7
// error (reflection): Knight leaves its base Actor out of its list; add it to tain::bases
// error (macro): Knight leaves described bases out of its list; name its direct bases in tain::bases
struct Actor {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(health, saved) int health;
};
struct Rider {
  TAIN_CLASS(Rider)
};
struct Knight : Actor, Rider {
  TAIN_CLASS(Knight)
};
#elif CASE == 8
// error: Knight does not derive from Actor; take it out of tain::bases
struct Actor {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(health, saved) int health;
};
struct Knight {
  TAIN_CLASS(Knight, bases<Actor>)
};
#elif CASE == 9
// error: Knight has the virtual base Actor, which has no fixed offset; make it an ordinary base
struct Actor {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(health, saved) int health;
};
struct Knight : virtual Actor {
  TAIN_CLASS(Knight, bases<Actor>)
};
#elif CASE == 10
// error: Knight has the virtual base Actor, which has no fixed offset; make it an ordinary base
struct Actor {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(health, saved) int health;
};
struct Knight : private virtual Actor {
  TAIN_CLASS(Knight, bases<Actor>)
};
#elif CASE == 11
// error (reflection): Knight has the virtual base Actor, which has no fixed offset; make it an ordinary base
struct Actor {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(health, saved) int health;
};
struct Knight : virtual Actor {};
#elif CASE == 12
// error (reflection): Knight has a base that is a class with private data and no annotation
// error (reflection): describe it, or leave it out
// error (macro): Knight has a base that is a class without TAIN_CLASS or TAIN_DESCRIBE
class Actor {
  int health_;
};
struct Knight : Actor {
  TAIN_CLASS(Knight, bases<Actor>)
};
#elif CASE == 13
// error: Knight derives from list<i32>, whose contents would not be saved; make that a member
struct Knight : std::vector<int> {
  TAIN_CLASS(Knight, bases<std::vector<int>>)
};
#elif CASE == 14
// error (reflection): Knight derives from Coins, whose contents would not be saved; make that a member
class Coins {
  int count_ = 0;
  friend tain::Adapter<Coins>;
};
template <>
struct tain::Adapter<Coins> {
  using Form = int;
  static int to_form(const Coins& coins);
  static Coins from_form(int count);
};
struct [[=saved]] Knight : Coins {
  int health;
};
#elif CASE == 15
// error (macro): If there is no such member, mend the marker's name
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(hp, saved) int health;
};
#elif CASE == 16
// error (macro): put TAIN_CLASS before the first TAIN_MEMBER
struct Squire {
  TAIN_MEMBER(health, saved) int health;
};
struct Knight {
  TAIN_CLASS(Knight)
};
#elif CASE == 17
// error (reflection): Knight would lose the data of its base Counted
// error (reflection): Knight would lose the data of its base Wrapper
// error (reflection): Knight would lose the data of its base Actor
// error (reflection): Knight would lose the data of its base Pooled
// error (reflection): annotate that class's members, or mark the base transient
class Counted {
  int users_;
};
struct Wrapper : private Counted {};
class Actor : public tain::Object {
  int id_;
};
class Pooled {
  int slot_;
};
struct [[=exhaustive]] Knight : Actor, Counted, Wrapper, virtual Pooled {
  [[=saved]] int health;
};
#elif CASE == 18
// error (reflection): Knight would lose the data of its base Counted
// error (macro): Knight has unlisted data before health
class Counted {
  int users_;
};
struct Knight : Counted {
  TAIN_CLASS(Knight, saved)
  TAIN_MEMBER(health) int health;
};
#elif CASE == 19
// error: Knight would lose the data of its base Counted
class Counted {
  TAIN_CLASS(Counted)
  TAIN_MEMBER(retain, callable) void retain();
  int users_;
};
struct Knight : Counted {
  int health;
};
TAIN_DESCRIBE((Knight, bases<Counted>), health)
#elif CASE == 20
// error (reflection): Knight::coins_ is not public, so and_the_rest would lose it
// error (macro): Knight has and_the_rest, which needs GCC 16's -freflection
class Knight {
  int coins_;
};
TAIN_DESCRIBE((Knight, and_the_rest))
#elif CASE == 21
// error: Knight has and_the_rest, which belongs only in TAIN_DESCRIBE
struct Knight {
  TAIN_CLASS(Knight, and_the_rest)
};
#else
struct Knight {
  int health;
};
TAIN_DESCRIBE(Knight, health)
#endif

const tain::Type& table = tain::type_of<Knight>();
