// Tells Lua's collector of the C++ memory behind its small userdata, so that it runs often enough to free
// that.
#pragma once

#include <cstdint>

#include <tain/detail/lua/leaves.hpp>
#include <tain/detail/lua/scripts.hpp>
#include <tain/detail/value/budget.hpp>

namespace tain::detail::script {

inline std::uint64_t weight_of(const OwningProxy& proxy) {
  const auto* const managed = proxy.role == Role::managed ? static_cast<const ObjectProxy*>(&proxy) : nullptr;
  const View view =
      managed != nullptr ? view_of(*managed) : static_cast<const ValueProxy&>(proxy).value.view();
  if (!view) return 0;
  // An object of the game's may be a whole level, which the script hardly keeps alive.
  if (managed != nullptr && !managed->is_new) return view.type().size();
  return view.type().size() + bytes_owned_by(view.type(), view.address(), false);
}

/// A script fills a value after making it, so each is weighed again when 1, 4 and 16 newer ones exist.
inline std::uint64_t weigh_recent(Scripts& scripts) {
  const std::uint64_t before = std::exchange(scripts.memory.last_weighed, scripts.owners_made);
  std::uint64_t growth = 0;
  for (const Role role : {Role::kept, Role::managed}) {
    for (OwningProxy* proxy = scripts.newest(role); proxy != nullptr && proxy->serial + 16 > before;
         proxy = proxy->next) {
      const auto has_turned = [&](std::uint64_t age) {
        return proxy->serial + age > before && proxy->serial + age <= scripts.owners_made;
      };
      if (!has_turned(0) && !has_turned(1) && !has_turned(4) && !has_turned(16)) continue;
      const std::uint64_t weight = weight_of(*proxy);
      if (weight > proxy->weight) growth += weight - std::exchange(proxy->weight, weight);
    }
  }
  return growth;
}

inline std::uint64_t total_weight(const Scripts& scripts) noexcept {
  std::uint64_t total = 0;
  for (const Role role : {Role::kept, Role::managed}) {
    for (const OwningProxy* proxy = scripts.newest(role); proxy != nullptr; proxy = proxy->next)
      total += proxy->weight;
  }
  return total;
}

/// In generational mode steps free only young values, and Lua times its full collections by its own bytes.
inline void review_memory(Scripts& scripts, lua_State* state) {
  constexpr std::uint64_t slack = std::uint64_t{32} << 20U;
  MemoryAccount& account = scripts.memory;
  if (account.since_review < slack / 4) return;
  account.since_review = 0;
  const std::uint64_t held = total_weight(scripts);
  const std::uint64_t in_lua = static_cast<std::uint64_t>(lua_gc(state, LUA_GCCOUNT)) << 10U;
  if (held < account.least_held) account.least_held = held;
  if (held <= 2 * (account.least_held + in_lua) + slack) return;
  lua_gc(state, LUA_GCCOLLECT);
  account.least_held = total_weight(scripts);
}

/// After values were pushed. It raises nothing, but finalizers may run.
inline void report_memory(Scripts& scripts, lua_State* state) {
  MemoryAccount& account = scripts.memory;
  if (account.last_weighed == scripts.owners_made || scripts.heap == nullptr) return;
  account.untold += weigh_recent(scripts);
  // A step would run even a collector that the game has stopped.
  if (account.untold < 1024 || lua_gc(state, LUA_GCISRUNNING) != 1) return;
  constexpr std::uint64_t most = std::uint64_t{1} << 30U;
  const std::uint64_t told = account.untold < most ? account.untold : most;
  account.untold = told % 1024;
  account.since_review += told;
  lua_gc(state, LUA_GCSTEP, static_cast<int>(told / 1024));
  review_memory(scripts, state);
}

}  // namespace tain::detail::script
