// Mistakes in as_factory and after_clone.

#include <tain/tain.hpp>
#include <vector>

using namespace tain::annotations;

struct World {};

struct Part {
  TAIN_CLASS(Part)
  explicit Part(World& world);
  TAIN_MEMBER(make, as_factory) static Part make(World& world);
  TAIN_MEMBER(size, saved) int size = 0;
};

#if CASE == 1
// error: Unit::make is an as_factory, so it must be static
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(make, as_factory) Unit make();
};
#elif CASE == 2
// error: Unit::make is an as_factory, so it must return its own class by value, or a tain::Result of it
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(make, as_factory) static Unit* make(World& world);
};
#elif CASE == 3
// error: Unit::make is an as_factory, so it must take only contexts
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(make, as_factory) static Unit make(World& world, int size);
};
#elif CASE == 4
// error: Unit::build is a second as_factory; keep one
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(make, as_factory) static Unit make(World& world);
  TAIN_MEMBER(build, as_factory) static Unit build();
};
#elif CASE == 5
// error: Unit::make is an as_factory, so it must return the class itself, which cannot be moved
struct Unit {
  TAIN_CLASS(Unit)
  Unit(Unit&&) = delete;
  TAIN_MEMBER(make, as_factory) static tain::Result<Unit> make();
};
#elif CASE == 6
// error: Unit::make is an as_factory, so it must have no other role
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(make, as_factory, callable) static Unit make();
};
#elif CASE == 7
// error: Unit::attach is a hook, so it must be a member function void attach()
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(attach, after_clone) void attach(int times);
};
#elif CASE == 8
// error: Unit::parts is or holds an array, tuple or adapted type whose parts have no default constructor
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(parts, saved) Part parts[2];
};
#elif CASE == 9
// error: Unit::parts is or holds a container of a type with no default constructor
struct Derived : Part {
  TAIN_CLASS(Derived, tain::bases<Part>)
};
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(parts, saved) std::vector<Derived> parts;
};
#else
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(parts, saved) std::vector<Part> parts;
};
#endif

const tain::Type& table() { return tain::type_of<Unit>(); }
