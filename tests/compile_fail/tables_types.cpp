// A property of a type that cannot be stored.

#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include <tain/tain.hpp>

using namespace tain::annotations;

#if CASE == 1
// error: Knight::spare is or holds a raw pointer
// error: mark it transient, describe the type, or give it a tain::Adapter
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) int* spare;
};
#elif CASE == 2
// error: Knight::spare is or holds a reference
// error: mark it transient, describe the type, or give it a tain::Adapter
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) int& spare;
};
#elif CASE == 3
// error: Knight::spare is or holds a function pointer
// error: mark it transient, describe the type, or give it a tain::Adapter
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) void (*spare)();
};
#elif CASE == 4
// error: Knight::spare is or holds a const or volatile value
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) const int spare;
};
#elif CASE == 5
// error: Knight::spare is or holds a union
union Either {
  int whole;
  double real;
};
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) Either spare;
};
#elif CASE == 6
// error (reflection): Knight::whole is or holds a union
struct Knight {
  union {
    [[=saved]] int whole;
    double real;
  };
};
#elif CASE == 7
// error: Knight::spare is or holds a type that Tain does not know
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) long double spare;
};
#elif CASE == 8
// error: Knight::spare is or holds a standard type that Tain does not know
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) std::wstring spare;
};
#elif CASE == 9
// error: Knight::spare is or holds a standard type that Tain does not know
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) std::string_view spare;
};
#elif CASE == 10
// error: Knight::spare is or holds a raw pointer
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) std::vector<std::vector<int*>> spare;
};
#elif CASE == 11
// error: Knight::spare is or holds an incomplete type
struct Horse;
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) std::shared_ptr<Horse> spare;
};
#elif CASE == 12
// error: Knight::spare is or holds a container of a type with no default constructor
struct Horse {
  TAIN_CLASS(Horse)
  explicit Horse(int legs);
};
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) std::vector<Horse> spare;
};
#elif CASE == 13
// error: Knight::spare is or holds a pointer to a base that cannot tell its dynamic type
struct Horse {
  TAIN_CLASS(Horse)
  virtual ~Horse() = default;
};
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) std::unique_ptr<Horse> spare;
};
#elif CASE == 14
// error: Knight::spare is or holds a type whose tain::Adapter has none of the known forms
struct Horse {};
template <>
struct tain::Adapter<Horse> {};
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) Horse spare;
};
#elif CASE == 15
// error: Knight::spare is or holds a container that cannot be made empty and moved
struct Horse {
  explicit Horse(int legs);
};
template <>
struct tain::Adapter<Horse> {
  using Form = int;
};
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) Horse spare;
};
#elif CASE == 16
// error: Knight::spare is or holds a tain::View
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) tain::View spare;
};
#elif CASE == 17
// error (reflection): Knight::spare is or holds a class with private data and no annotation
// error (macro): Knight::spare is or holds a class without TAIN_CLASS or TAIN_DESCRIBE
class Horse {
  int legs_;
};
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) Horse spare;
};
#elif CASE == 18
// error (macro): Knight::spare is or holds an enum without TAIN_ENUM
enum class Rank { page };
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) Rank spare;
};
#elif CASE == 19
// error: Knight::spare is or holds a raw pointer
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, editable, transient) int* spare;
};
#elif CASE == 20
// error: Knight::spare is or holds a map or set whose order or hash is a function pointer
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare, saved) std::set<int, bool (*)(int, int)> spare;
};
#else
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, saved) int health;
};
#endif

const tain::Type& table = tain::type_of<Knight>();
