// What becomes of a part that a script holds when it assigns over it.
#pragma once

#include <utility>

#include <tain/detail/lua/indexing.hpp>

namespace tain::detail::script {

/// A part that the script still holds keeps the value that an assignment replaces, as a table would.
/// Otherwise `a.position, b.position = b.position, a.position` and `table.sort` would lose values.
class HeldPart {
 public:
  HeldPart(Scripts& scripts, lua_State* state) noexcept : state_(state), scripts_(scripts) {}

  /// Before the assignment. It may leave values on the stack.
  Result<void> find() {
    if (lua_getiuservalue(state_, 1, anchor::parts) != LUA_TTABLE) return {};
    const auto name = [&](const Place& place, const Trail& trail) -> Result<bool> {
      Result<Slot> slot = slot_for_key(scripts_, state_, place.type, trail);
      Result<Output> key = slot ? key_of(*slot, trail) : failure(slot);
      if (!key) return failure(key);
      key_ = std::move(*key);
      return false;
    };
    // The assignment itself reports whatever is wrong here.
    if (!Route(scripts_, Walk::Purpose::read).follow(self_of(state_), name)) return {};
    const Result<void> looked = protect(state_, parts, [&](lua_State* inner) {
      Pusher(scripts_, inner).push_part_key(key_);
      lua_rawget(inner, parts);
      return 1;
    });
    if (!looked || lua_isnil(state_, held) || lua_rawequal(state_, held, 3) != 0) return looked;
    if (Result<Located> old = locate(scripts_, as<Proxy>(lua_touserdata(state_, held)), true))
      old_ = Output::of_value(std::move(old->copy), Origin::replaced);
    return {};
  }

  /// After it.
  Result<void> detach() {
    if (!old_.value) return {};
    return protect(state_, held, [&](lua_State* inner) {
      Pusher pusher(scripts_, inner);
      pusher.push(old_);
      auto& part = as<Part>(lua_touserdata(inner, held));
      part.parent = static_cast<const Proxy*>(lua_touserdata(inner, -1));
      part.is_detached = true;
      lua_setiuservalue(inner, held, anchor::origin);
      pusher.push_part_key(key_);
      lua_pushnil(inner);
      lua_rawset(inner, parts);
      return 0;
    });
  }

 private:
  static constexpr int parts = 4;
  static constexpr int held = 5;

  lua_State* state_;
  Scripts& scripts_;
  Output key_;
  Output old_;
};

}  // namespace tain::detail::script
