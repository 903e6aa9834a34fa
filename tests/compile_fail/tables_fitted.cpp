// Mistakes with as_enum, retired alternatives, unions and types that cannot be moved.

#include <atomic>
#include <cstdint>
#include <tain/tain.hpp>
#include <variant>
#include <vector>

using namespace tain::annotations;

enum class Rank { none = -1, page, king = 300 };
TAIN_ENUM(Rank, none, page, king)

#if CASE == 1
// error: Knight::rank is as_enum but holds no integer
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(rank, saved, as_enum<Rank>) float rank;
};
#elif CASE == 2
// error: Knight::rank is as_enum, but the enumerator king does not fit its integer
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(rank, saved, as_enum<Rank>) std::vector<std::int8_t> rank;
};
#elif CASE == 3
// error: Knight::rank is as_enum, but the enumerator none does not fit its integer
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(rank, getter("rank"), as_enum<Rank>) unsigned rank() const;
};
#elif CASE == 4
// error: Knight::rank is as_enum<i32>, which is no enum
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(rank, saved, as_enum<int>) int rank;
};
#elif CASE == 5
// error (reflection): Knight::promote has as_enum or retired where there is no property
struct Knight {
  [[=callable]] void promote([[=as_enum<Rank>]] int rank);
};
#elif CASE == 6
// error: Knight::weapon has retired bool, which is still an alternative of its variant
struct Knight {
  using Weapon = std::variant<int, bool>;
  TAIN_CLASS(Knight)
  TAIN_MEMBER(weapon, saved, retired("bool")) Weapon weapon;
};
#elif CASE == 7
// error (reflection): Knight::id is or holds a union with a pointer or handle in it
struct Knight {
  union {
    [[=saved]] std::uintptr_t id;
    void* horse;
  };
};
#elif CASE == 8
// error: Knight is a union, and has properties that overlap
union Knight {
  int whole;
  short halves[2];
};
TAIN_DESCRIBE(Knight, whole, halves)
#elif CASE == 9
// error (reflection): Knight is a union whose members differ in size
// error (macro): Knight is a union, and its properties do not fill it
union Knight {
  short half;
  int whole;
};
TAIN_DESCRIBE(Knight, half)
#elif CASE == 10
// error (reflection): Knight::y is missing from its TAIN_DESCRIBE list
#pragma GCC diagnostic ignored "-Wpedantic"
struct Knight {
  union {
    struct {
      float x, y;
    };
    float at[2];
  };
};
TAIN_DESCRIBE(Knight, x)
#elif CASE == 11
// error: Knight::horse is or holds a type that cannot be moved; its tain::Adapter needs static void assign(
struct Horse {
  Horse() = default;
  Horse(Horse&&) = delete;
};
template <>
struct tain::Adapter<Horse> {
  using Form = int;
  static int to_form(const Horse& horse);
  static Result<Horse> from_form(int legs);
};
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(horse, saved) Horse horse;
};
#elif CASE == 12
// error: Knight::squires is or holds an array of a class that cannot be moved
struct Squire {
  TAIN_CLASS(Squire)
  TAIN_MEMBER(errands, saved) std::atomic<int> errands;
};
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(squires, saved) Squire squires[2];
};
#else
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(rank, saved, as_enum<Rank>) short rank;
};
#endif

const tain::Type& knight = tain::type_of<Knight>();
