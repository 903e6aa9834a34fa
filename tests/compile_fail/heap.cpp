// Managed classes in which a reference could hide.
#include <any>
#include <expected>
#include <functional>
#include <future>
#include <map>
#include <queue>
#include <span>

#include <tain/heap.hpp>

using namespace tain::annotations;

struct Weapon : tain::Object {
  TAIN_CLASS(Weapon)
};
struct Item {
  tain::Ref<Weapon> weapon;
};
template <class T>
struct EngineArray {
  T* items = nullptr;
  int size = 0;
  ~EngineArray();
};
struct Undefined;
struct Interface {
  virtual ~Interface() = default;
};
struct Rack {
  TAIN_CLASS(Rack)
  TAIN_MEMBER(top) Weapon* top = nullptr;
};

struct Alarm {
  TAIN_CLASS(Alarm)
  TAIN_MEMBER(ring) std::move_only_function<void()> ring;
};

#if CASE == 1
// error: Knight::spare is a raw pointer to a managed object; use tain::Ref or tain::Weak
using Spare = Weapon*;
#elif CASE == 2
// error: Knight::spare is a raw pointer to a managed object
using Spare = std::map<int, std::vector<const Weapon*>>;
#elif CASE == 3
// error: Knight::spare is a reference to a managed object
using Spare = Weapon&;
#elif CASE == 4
// error: Rack::top is a raw pointer to a managed object
using Spare = std::vector<std::unique_ptr<Rack>>;
#elif CASE == 5
// error: Knight::spare holds Refs that cannot be seen; give its type a tain::Adapter
using Spare = EngineArray<tain::Ref<Weapon>>;
#elif CASE == 6
// error (reflection): Knight::spare holds Refs that cannot be seen
using Spare = EngineArray<Item>;
#elif CASE == 7
// error (reflection): Knight::spare is a union with a Ref that cannot be traced
union Spare {
  tain::Ref<Weapon> weapon{};
  int number;
};
#elif CASE == 8
// error: Knight::spare owns an incomplete type
using Spare = std::shared_ptr<Undefined>;
#elif CASE == 9
// error: Knight::spare owns a polymorphic object whose type is not known
using Spare = std::unique_ptr<Interface>;
#elif CASE == 10
// error: Knight::spare is a reference to a managed object
using Spare = std::optional<std::reference_wrapper<Weapon>>;
#elif CASE == 11
// error: Knight::spare holds Refs that cannot be seen
using Spare = std::span<tain::Ref<Weapon>>;
#elif CASE == 12
// error (reflection): Knight::spare holds Refs that cannot be seen
using Spare = std::expected<std::vector<Item>, int>;
#elif CASE == 13
// error: Rack::top is a raw pointer to a managed object
using Spare = std::queue<Rack>;
#elif CASE == 14
// error: Knight::spare is a raw pointer to a managed object
using Spare = class Knight*;
#elif CASE == 15
// error: Knight::spare holds Refs that cannot be seen
using Spare = std::future<tain::Ref<Weapon>>;
#elif CASE == 16
// error (reflection): Spare::held is a raw pointer to a managed object
struct Spare {
  union {
    Weapon* held;
    int number;
  };
};
#elif CASE == 17
// error: Knight::spare can hide a Ref, in a lambda's captures or behind an erased type; mark it untraced
using Spare = std::function<void()>;
#elif CASE == 18
// error: Alarm::ring can hide a Ref
struct Spare : Alarm {
  TAIN_CLASS(Spare, tain::bases<Alarm>)
};
#elif CASE == 19
// error: Knight::spare can hide a Ref
using Spare = EngineArray<std::any>;
#else
using Spare = tain::Ref<Weapon>;
#endif

class Knight : public tain::Object {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(spare) Spare spare;

 public:
  Knight();
};

tain::Ref<Knight> recruit(tain::Heap& heap) { return heap.create<Knight>(); }
