// Mistakes in getters, setters, hooks and migrations.

#include <memory>
#include <tain/tain.hpp>
#include <vector>

using namespace tain::annotations;

#if CASE == 1
// error: Unit::mass is a getter, so it must be const, take nothing and return the value
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(mass, getter("mass")) float mass();
};
#elif CASE == 2
// error: Unit::bag takes or returns a reference to a value that cannot be copied
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(bag, getter("bag")) const std::vector<std::unique_ptr<int>>& bag() const;
};
#elif CASE == 3
// error: Unit::mass is editable or saved but has no setter("mass")
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(mass, getter("mass"), saved) float mass() const;
};
#elif CASE == 4
// error: Unit::set_mass sets "mas", which no getter of Unit defines
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(mass, getter("mass")) float mass() const;
  TAIN_MEMBER(set_mass, setter("mas")) void set_mass(float value);
};
#elif CASE == 5
// error: Unit::set_mass is a setter, so it must return void and take the type that the getter of "mass"
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(mass, getter("mass")) float mass() const;
  TAIN_MEMBER(set_mass, setter("mass")) void set_mass(double value);
};
#elif CASE == 6
// error: Unit::weigh is a second setter of "mass"
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(mass, getter("mass")) float mass() const;
  TAIN_MEMBER(set_mass, setter("mass")) void set_mass(float value);
  TAIN_MEMBER(weigh, setter("mass")) void weigh(float value);
};
#elif CASE == 7
// error: Unit::set_mass is a setter; the annotations of "mass" belong on its getter
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(mass, getter("mass")) float mass() const;
  TAIN_MEMBER(set_mass, setter("mass"), saved) void set_mass(float value);
};
#elif CASE == 8
// error: Unit::changed watches "mas", which is not a property of Unit
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(mass, getter("mass")) float mass() const;
  TAIN_MEMBER(changed, on_change("mas")) void changed();
};
#elif CASE == 9
// error: Unit::loaded is a hook, so it must be a member function void loaded()
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(loaded, after_load) void loaded(int version);
};
#elif CASE == 10
// error: Unit::loaded repeats a hook of its base
struct Base {
  TAIN_CLASS(Base)
  TAIN_MEMBER(loaded, after_load) virtual void loaded();
};
struct Unit : Base {
  TAIN_CLASS(Unit, bases<Base>)
  TAIN_MEMBER(loaded, after_load) void loaded() override;
};
#elif CASE == 11
// error: Unit::upgrade is a migration, so it must be static void upgrade(tain::Tree&)
struct Unit {
  TAIN_CLASS(Unit, versioned(1))
  TAIN_MEMBER(upgrade, migrates_from(0)) void upgrade(tain::Tree& tree);
};
#elif CASE == 12
// error: Unit::upgrade migrates from a version that is not an old one
struct Unit {
  TAIN_CLASS(Unit, versioned(1))
  TAIN_MEMBER(upgrade, migrates_from(1)) static void upgrade(tain::Tree& tree);
};
#elif CASE == 13
// error: Unit::second migrates from the same version as first
struct Unit {
  TAIN_CLASS(Unit, versioned(1))
  TAIN_MEMBER(first, migrates_from(0)) static void first(tain::Tree& tree);
  TAIN_MEMBER(second, migrates_from(0)) static void second(tain::Tree& tree);
};
#else
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) void act();
};
#endif

const tain::Type& table() { return tain::type_of<Unit>(); }
