// A value that a script gives to a container or an owning pointer. Its proxy then stands for the real object,
// or refuses writes: none goes to an orphan.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <tain/detail/lua/push.hpp>
#include <tain/detail/lua/search.hpp>

namespace tain::detail::script {

struct Gift {
  enum class To : std::uint8_t { container, sole_owner, shared_owner };

  /// It is only a key until it has been looked up, since Lua may collect the proxy.
  const Proxy* proxy;
  To to;
  /// What has taken its place. It may have moved or ended, so it is only searched for.
  View successor{};
  /// Where that is in the first owner, if it is known.
  std::optional<Output> key{};
  /// The value itself has gone there, and no copy.
  bool is_moved = false;
};

using Gifts = std::vector<Gift>;

/// Lets `hand_over` find the proxy at `index` again. No script runs.
inline Result<void> remember_gift(const Scripts& scripts, lua_State* state, int index) {
  if (lua_checkstack(state, 4 + LUA_MINSTACK) == 0) return no_room();
  lua_pushcfunction(state, [](lua_State* inner) {
    lua_rawsetp(inner, 1, lua_touserdata(inner, 2));
    return 0;
  });
  lua_rawgeti(state, LUA_REGISTRYINDEX, scripts.objects);
  lua_pushvalue(state, index);
  if (lua_pcall(state, 2, 0, 0) == LUA_OK) return {};
  lua_pop(state, 1);
  return failure(ErrorCode::script, {"not enough memory"});
}

/// Gives the proxy at `owner` its table of parts, so that handing over an element takes no step of Lua's
/// collector, and can be done inside the edit.
inline Result<void> prepare_for_gifts(Scripts& scripts, lua_State* state, int owner) {
  return protect(state, owner, [&](lua_State* inner) { return Pusher(scripts, inner).push_parts(owner), 0; });
}

inline bool may_be_gift(const Proxy* proxy) noexcept { return proxy != nullptr && is_unattached(*proxy); }

/// From now on it refuses writes. With `is_emptied` it refuses reads too.
inline void mark_given(Proxy& proxy, bool is_emptied = false) noexcept {
  if (ValueProxy* const own = own_value_of(proxy)) {
    own->is_const = true;
    own->origin = Origin::given;
    if (is_emptied) own->value = {};
  } else if (proxy.role == Role::managed) {
    auto& managed = static_cast<ObjectProxy&>(proxy);
    managed.is_const = managed.is_given = true;
    managed.is_new = false;
  }
}

/// The way to the gift's successor from one of the proxies at the indices `owners`. It has no keys if there
/// is none.
inline Output way_to(const Scripts& scripts, lua_State* state, Gift& gift, std::span<const int> owners) {
  for (const int owner : owners) {
    Output way{Output::Form::argument, owner};
    if (gift.key) return way.items.push_back(std::move(*gift.key)), std::move(way);
    const View whole = lasting_view(scripts, as<Proxy>(lua_touserdata(state, owner)));
    if (!whole || !PartSearch(gift.successor).find(whole, way.items)) continue;
    std::ranges::reverse(way.items);
    return way;
  }
  return {};
}

/// After the edit or the call has succeeded.
inline Result<void> hand_over(Scripts& scripts, lua_State* state, Gifts& gifts, std::span<const int> owners) {
  for (Gift& gift : gifts) {
    const StackMark mark(state);
    if (lua_checkstack(state, 2) == 0) return no_room();
    lua_rawgeti(state, LUA_REGISTRYINDEX, scripts.objects);
    if (lua_rawgetp(state, -1, gift.proxy) == LUA_TNIL) continue;
    auto& proxy = as<Proxy>(lua_touserdata(state, -1));
    if (!gift.is_moved && !is_unattached(proxy)) continue;
    Output way = way_to(scripts, state, gift, owners);
    // A value that was copied into a part of itself lives on.
    if (!way.items.empty() && lies_in(as<Proxy>(lua_touserdata(state, static_cast<int>(way.integer))), proxy))
      continue;
    mark_given(proxy);
    if (way.items.empty()) continue;
    const int heir = lua_gettop(state);
    Result<void> turned = protect(state, heir, [&](lua_State* inner) {
      Pusher(scripts, inner).push_as(way, heir);
      return 0;
    });
    if (!turned) return turned;
  }
  return {};
}

/// For a value that C++ gets as an argument or a result. What it holds by value is a copy, as it is in C++.
inline void keep_only_owned(Gifts& gifts, bool may_be_taken = true) {
  std::erase_if(gifts, [&](const Gift& gift) {
    return gift.to == Gift::To::container || (gift.to == Gift::To::sole_owner && !may_be_taken);
  });
}

/// Whether the value is now of this type. An object that `new` has made is put into an owning pointer, which
/// scripts see through, so that it can go on with all of its members.
inline bool make_own_value_a(const Type& type, ValueProxy& own) {
  if (same_type(own.value.type(), type)) return true;
  if (!is_polymorphic_member(type) || is_shared_pointer(type) || !ValueAccess::is_from_new(own.value))
    return false;
  const auto& holder = ops<HolderOps>(type);
  const std::size_t base = offset_of_base(own.value.type(), raw(holder.held()).key);
  Result<Value> pointer = base != not_a_base ? default_object(type) : Value();
  if (!pointer || !*pointer) return false;
  holder.adopt(address_in(*pointer), advance(ValueAccess::abandon(own.value), base));
  own.value = std::move(*pointer);
  return true;
}

}  // namespace tain::detail::script
