// Mistakes in callable functions and in the bases of objects.

#include <concepts>
#include <string_view>
#include <tain/tain.hpp>
#include <vector>

using namespace tain::annotations;

#if CASE == 1
// error: Unit::act takes or returns a raw pointer; change its signature
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) void act(int** values);
};
#elif CASE == 2
// error: Unit::act takes or returns an incomplete type
struct Unknown;
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) void act(Unknown* other);
};
#elif CASE == 3
// error: Unit::act takes or returns a reference to a pointer or string view
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) void act(std::string_view& text);
};
#elif CASE == 4
// error: Unit::act takes or returns an rvalue or volatile object, or C varargs
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) void act() &&;
};
#elif CASE == 5
// error: Unit::act takes or returns more than 31 parameters
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) void act(int, int, int, int, int, int, int, int, int, int, int, int, int, int,
                                      int, int, int, int, int, int, int, int, int, int, int, int, int, int,
                                      int, int, int, int);
};
#elif CASE == 6
// error: Unit::act is a function or a static member; mark a function callable, getter or setter
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, saved) void act();
};
#elif CASE == 7
// error: Unit::act is a data member; its annotation belongs on a function
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) int act;
};
#elif CASE == 8
// error (macro): Unit::act is missing, overloaded or a template; pick an overload
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) void act(int count);
  void act(float amount);
};
#elif CASE == 9
// error (reflection): Unit has an annotated constructor, conversion or deleted function
struct Unit {
  [[=callable]] operator bool() const;
};
#elif CASE == 10
// error: Unit::act has more with_parameter names than parameters
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable, with_parameter("a"), with_parameter("b")) void act(int a);
};
#elif CASE == 11
// error: Unit inherits its dynamic type privately or twice
struct Root {
  TAIN_CLASS(Root)
  TAIN_MEMBER(id, saved) int id;
  friend const tain::Type& tain_dynamic_type(const Root& root);
};
struct Unit : Root, tain::Object {
  TAIN_CLASS(Unit, bases<Root>)
};
#elif CASE == 12
// error (macro): add_namespace needs reflection
struct Unit {
  TAIN_CLASS(Unit)
};
auto scanned = tain::Registry().add_namespace<0>();
#elif CASE == 13
// error (macro): tain::Super needs TAIN_CLASS on this compiler
struct Unit {
  TAIN_CLASS(Unit)
};
struct Bare : tain::Object {};
using Above = tain::Super<Bare>;
#elif CASE == 14
// error: Unit::act is a script_event, so it needs an object and cannot be static
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, script_event) static void act();
};
#elif CASE == 15
// error (macro): Unit::act is missing, overloaded or a template
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) void act(auto count);
};
#elif CASE == 16
// error (reflection): Army<i32>::add is a template, which has no address to call; annotate an ordinary
// error (reflection): Army<i32>::scale is a template
// error (reflection): Army<i32>::repeat is a template
// error (reflection): Army<i32>::loaded is a template
template <class Id>
struct Army {
  Id id;
  template <class T, class... More>
  [[=callable]] void add(const std::vector<T>& units, More... more) const;
  template <std::floating_point T>
  [[=callable]] static T scale(T factor);
  template <std::size_t Times, bool Twice = false>
  [[=callable]] int repeat();
  [[=after_load]] void loaded(this auto& self);
};
using Unit = Army<int>;
#else
struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(act, callable) void act();
};
#endif

const tain::Type& table() { return tain::type_of<Unit>(); }
