// Calling a member function through a cached handle.

#include <array>
#include <cstddef>
#include <entt/core/hashed_string.hpp>
#include <entt/meta/factory.hpp>
#include <entt/meta/meta.hpp>
#include <entt/meta/resolve.hpp>
#include <span>
#include <tain/markers.hpp>
#include <tain/tain.hpp>
#include <vector>

#ifdef BENCH_HAS_RTTR
#include <rttr/registration>
#endif

#include "harness/opaque.hpp"
#include "harness/timing.hpp"

namespace bench {

using namespace tain::annotations;

struct Fighter {
  TAIN_CLASS(Fighter)
  TAIN_MEMBER(armour, saved) int armour = 0;
  TAIN_MEMBER(last_hit, saved) int last_hit = 0;

  // Nearly free, so that the row shows the cost of the call.
  TAIN_MEMBER(damage, callable) int damage(int amount, bool critical) {
    last_hit = (critical ? 2 * amount : amount) - armour;
    return last_hit;
  }
};

namespace {

using Fighters = std::span<Fighter>;

/// A pass that sums `call(fighter, amount, critical)`.
template <class Call>
auto over_fighters(Fighters fighters, Call call) {
  return [fighters, call] {
    const Call local = call;  // A write to a fighter cannot alias a local.
    Checksum sum = 0;
    for (Fighter& fighter : fighters) {
      sum += static_cast<Checksum>(local(opaque(&fighter), opaque(10), opaque(true)));
    }
    return sum;
  };
}

auto tain_call() {
  const tain::Type* type = &tain::type_of<Fighter>();
  const tain::Function* handle = type->find_function("damage");
  return [type, handle](void* object, int amount, bool critical) {
    const tain::View view{*opaque(type), object};
    return opaque(handle)->call<int>(view, amount, critical).value_or(0);
  };
}

// One erased signature for every function, as a table needs, and no check of anything.
struct Thunk {
  void (*invoke)(void* object, void* const* arguments, void* result);
};

constexpr Thunk damage_thunk{[](void* object, void* const* arguments, void* result) {
  *static_cast<int*>(result) = static_cast<Fighter*>(object)->damage(*static_cast<int*>(arguments[0]),
                                                                     *static_cast<bool*>(arguments[1]));
}};

auto thunk_call() {
  return [](void* object, int amount, bool critical) {
    const std::array<void*, 2> arguments{&amount, &critical};
    int result = 0;
    opaque(&damage_thunk)->invoke(object, arguments.data(), &result);
    return result;
  };
}

auto entt_call() {
  entt::meta_factory<Fighter>{}.func<&Fighter::damage>("damage");
  const entt::meta_func handle = entt::resolve<Fighter>().func(entt::hashed_string{"damage"});
  return [handle](Fighter* object, int amount, bool critical) {
    const entt::meta_any result = opaque(&handle)->invoke(*object, amount, critical);
    const int* value = result.try_cast<int>();
    return value != nullptr ? *value : 0;
  };
}

Contender rttr_contender([[maybe_unused]] Fighters fighters) {
  Contender contender{.name = "RTTR"};
#ifdef BENCH_HAS_RTTR
  rttr::registration::class_<Fighter>("Fighter").method("damage", &Fighter::damage);
  const rttr::method handle = rttr::type::get<Fighter>().get_method("damage");
  contender.pass = over_fighters(fighters, [handle](Fighter* object, int amount, bool critical) {
    const rttr::variant result = opaque(&handle)->invoke(*object, amount, critical);
    return result.is_type<int>() ? result.get_value<int>() : 0;
  });
#endif
  return contender;
}

}  // namespace

void run_topic(Suite& suite) {
  std::vector<Fighter> fighters(10'000);
  for (int index = 0; Fighter& fighter : fighters) fighter.armour = index++ % 17;
  const auto direct = [](Fighter* object, int amount, bool critical) {
    return object->damage(amount, critical);
  };

  race(suite, {.id = "handle",
               .title = "call int damage(int, bool) through a handle",
               .operations = fighters.size(),
               .expected = over_fighters(fighters, direct)(),
               .contenders = {{"unchecked thunk", over_fighters(fighters, thunk_call())},
                              {"Tain", over_fighters(fighters, tain_call())},
                              {"EnTT", over_fighters(fighters, entt_call())},
                              rttr_contender(fighters)},
               .targets = {at_most("Tain", 2, {"unchecked thunk"}), faster("Tain", 3, "EnTT"),
                           faster("Tain", 3, "RTTR")}});
}

}  // namespace bench
