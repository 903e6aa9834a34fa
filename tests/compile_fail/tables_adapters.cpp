// A newcomer's slips with an adapter or an argument. The checks do not depend on the backend, so one runs
// them.

#include <cstddef>
#include <string>
#include <string_view>

#include <tain/tain.hpp>

using namespace tain::annotations;

struct Bag {
  int* items;
};

struct Sized {
  static std::size_t size(const Bag& bag);
};
struct Listed : Sized {
  using Element = int;
  static void resize(Bag& bag, std::size_t size);
  static int& at(Bag& bag, std::size_t index);
};

#if CASE == 1
// error (reflection): Knight::bag is or holds a type whose tain::Adapter is incomplete; it needs static void
template <>
struct tain::Adapter<Bag> : Sized {
  using Element = int;
  static int& at(Bag& bag, std::size_t index);
};
#elif CASE == 2
// error (reflection): it needs static Element& at(T&, std::size_t)
template <>
struct tain::Adapter<Bag> : Listed {
  static const int& at(const Bag& bag, std::size_t index);
};
#elif CASE == 3
// error (reflection): it needs static std::size_t size(const T&)
template <>
struct tain::Adapter<Bag> : Listed {
  std::size_t size(const Bag& bag);
};
#elif CASE == 4
// error (reflection): it needs static void assign(T&, std::string_view)
template <>
struct tain::Adapter<Bag> {
  static std::string_view view(const Bag& bag);
  static void assign(Bag& bag, const char* text);
};
#elif CASE == 5
// error (reflection): it needs static std::string_view view(const T&), which makes no copy
template <>
struct tain::Adapter<Bag> {
  static std::string view(const Bag& bag);
  static void assign(Bag& bag, std::string_view text);
};
#elif CASE == 6
// error (reflection): it needs static T from_form(Form)
template <>
struct tain::Adapter<Bag> {
  using Form = int;
  static int to_form(const Bag& bag);
};
#elif CASE == 7
// error (reflection): it needs static Mapped* find(T&, const Key&)
template <>
struct tain::Adapter<Bag> : Sized {
  using Key = int;
  using Mapped = int;
  static void for_each(Bag& /*unused*/, auto /*unused*/) {}
};
#elif CASE == 8
// error (reflection): it needs static void emplace(T&)
template <>
struct tain::Adapter<Bag> {
  using Held = int;
  static int* get(Bag& bag);
};
#elif CASE == 9
// error (reflection): Bag* has no table: it is a raw pointer to a class; pass the object itself
template <>
struct tain::Adapter<Bag> : Listed {};
auto save(Bag* bag) { return tain::text::save(bag); }
#elif CASE == 10
// error (reflection): no matching function for call to 'get<int&>
template <>
struct tain::Adapter<Bag> : Listed {};
auto first(Bag& bag) { return tain::get<int&>(bag, "[0]"); }
#elif CASE == 11
// error (reflection): it needs static void share(T&, Held*) and use_count(const T&)
template <>
struct tain::Adapter<Bag> {
  using Held = int;
  static int* get(Bag& bag);
  static void emplace(Bag& bag);
  static void adopt(Bag& bag, int* object);
};
#else
template <>
struct tain::Adapter<Bag> : Listed {};
#endif

struct Knight {
  [[=saved]] Bag bag;
};

const tain::Type& table = tain::type_of<Knight>();
