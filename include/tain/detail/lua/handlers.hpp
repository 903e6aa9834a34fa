// Sets and removes the handlers of events.
#pragma once

#include <cstdint>
#include <string_view>

#include <tain/detail/lua/indexing.hpp>

namespace tain::detail::script {

inline Result<void> set_handler(Scripts& scripts, lua_State* state, const Type& type,
                                std::string_view event) {
  const Proxy& self = self_of(state);
  const Trail root(type.name());
  const Trail trail = root.field(event);
  if (!has_function(type, event, script_event)) {
    if (has_method(type, event))
      return trail.blame(ErrorCode::not_editable, {"only a script_event can have a handler"});
    if (type.find_property(event) != nullptr) return needs_object(type, event);
    return failure(ErrorCode::not_found, {type.name(), " has no script event ", excerpt(event),
                                          suggest_function(type, event, script_event)});
  }
  if (self.role != Role::type && (self.role != Role::managed || self.is_const)) {
    return trail.blame(
        ErrorCode::unsupported,
        {"only an object of a heap, if it is not const, has handlers of its own; set it on the class"});
  }
  if (!lua_isnil(state, 3) && !lua_isfunction(state, 3))
    return mismatch(scripts.atom_at(state, 3), "a function or nil", trail);
  Scripts::Handlers& handlers = self.role == Role::type ? scripts.class_handlers : scripts.object_handlers;
  const Scripts::HandlerKey key{
      self.role == Role::type ? type.id() : raw(static_cast<const Managed&>(self).object), event};
  int handler = LUA_NOREF;
  Result<void> stored = protect(state, 3, [&](lua_State* inner) {
    handler = luaL_ref(inner, LUA_REGISTRYINDEX);
    return 0;
  });
  if (!stored) return stored;
  const auto forget = [&](std::uint64_t owner) {
    if (const auto old = handlers.extract({owner, key.second}))
      luaL_unref(state, LUA_REGISTRYINDEX, old.mapped());
  };
  forget(key.first);
  for (const Mark& mark : raw(type).marks->all()) {
    if (self.role == Role::type && mark.role == flag::renamed_from) forget(hash_text(mark.text));
  }
  if (handler != LUA_REFNIL) handlers.emplace(key, handler);
  return {};
}

}  // namespace tain::detail::script
