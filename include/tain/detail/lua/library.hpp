// The table `tain` that scripts see.
#pragma once

#include <string>
#include <utility>

#include <tain/detail/lua/assignment.hpp>

namespace tain::detail::script {

inline Output class_output(const Type& type) { return {Output::Form::type, 0, std::string(type.name())}; }

/// A class, or its name.
inline Result<const Type*> type_at(const Scripts& scripts, lua_State* state, int index,
                                   std::string_view function) {
  const LuaValue input = scripts.value_at(state, index);
  if (input.type == LUA_TSTRING) return find_short_type(*scripts.registry, input.text);
  if (input.proxy != nullptr && input.proxy->role == Role::type)
    return type_of_class(scripts, static_cast<const TypeProxy&>(*input.proxy));
  return mismatch(input, "a class or its name", Trail(function));
}

inline Result<Located> object_at(const Scripts& scripts, lua_State* state, std::string_view function) {
  const LuaValue input = scripts.value_at(state, 1);
  return input.proxy != nullptr ? locate(scripts, *input.proxy)
                                : mismatch(input, "an object", Trail(function));
}

inline Result<Outputs> find_class(Scripts& scripts, lua_State* state) {
  Result<const Type*> type = type_at(scripts, state, 1, "tain.type");
  return type ? only(class_output(**type)) : failure(type);
}

inline Result<Outputs> class_of_object(Scripts& scripts, lua_State* state) {
  Result<Located> object = object_at(scripts, state, "tain.type_of");
  return object ? only(class_output(object->view.type())) : failure(object);
}

inline Result<Outputs> is_a(Scripts& scripts, lua_State* state) {
  Result<const Type*> type = type_at(scripts, state, 2, "is_a");
  if (!type) return failure(type);
  const Proxy* const proxy = scripts.proxy_at(state, 1);
  if (proxy == nullptr || proxy->role == Role::type) return only(Output::of_flag(false));
  Result<Located> object = locate(scripts, *proxy);
  return object ? only(Output::of_flag(object->view.type().derives_from(**type))) : failure(object);
}

inline Result<Outputs> is_reachable(Scripts& scripts, lua_State* state) {
  const Proxy* const proxy = scripts.proxy_at(state, 1);
  return only(Output::of_flag(proxy != nullptr && locate(scripts, *proxy).has_value()));
}

/// A new object that `fill(view)` has accepted: in the heap if it is a tain::Object, and otherwise the
/// script's.
template <class Fill>
Result<Outputs> create_with(Scripts& scripts, const Type& type, const Fill& fill) {
  if (!type.derives_from(type_of<Object>())) {
    Result<Value> made = default_object(type);
    Result<void> filled = made ? fill(made->view()) : failure(made);
    return filled ? only(move_out(std::move(*made))) : failure(filled);
  }
  Result<Ref<Object>> made = scripts.heap->create(type);
  if (!made) return failure(made);
  const Root<Object> root(*made);
  Result<void> filled = fill(View(*root));
  if (filled) {
    Output object = root ? Output::of_managed(*root) : Output{};
    object.is_new = true;
    return only(std::move(object));
  }
  scripts.heap->destroy(root);
  return failure(filled);
}

inline Result<Outputs> create(Scripts& scripts, lua_State* state) {
  Result<const Type*> type = type_at(scripts, state, 1, "tain.new");
  if (!type) return failure(type);
  Reader reader(scripts, state);
  Result<Outputs> outputs = create_with(scripts, **type, [&](View made) -> Result<void> {
    if (lua_isnoneornil(state, 2)) return {};
    Result<bool> done = replace(reader, state, 2, {made.type(), address_in(made)}, Trail(made.type().name()));
    return done ? Result<void>() : failure(done);
  });
  if (!outputs || reader.gifts.empty()) return outputs;
  Result<void> done = push_outputs(scripts, state, *outputs, 0);
  const int owner = lua_gettop(state);
  if (done)
    done = hand_over(scripts, state, reader.gifts, {&owner, lua_isuserdata(state, owner) != 0 ? 1U : 0U});
  return done ? only(Output{Output::Form::argument, owner}) : failure(done);
}

inline Result<Outputs> are_equal(Scripts& scripts, lua_State* state) {
  if (scripts.proxy_at(state, 1) == nullptr || scripts.proxy_at(state, 2) == nullptr) {
    return mismatch(scripts.value_at(state, scripts.proxy_at(state, 1) == nullptr ? 1 : 2), "an object",
                    Trail("tain.equal"));
  }
  Result<Located> left = locate(scripts, *scripts.proxy_at(state, 1));
  Result<Located> right = locate(scripts, *scripts.proxy_at(state, 2));
  if (!left || !right) return failure(left ? right : left);
  return only(Output::of_flag(equal(left->view, right->view)));
}

/// Destroys a value of the script's own now, and not when Lua collects it.
inline Result<Outputs> discard(Scripts& scripts, lua_State* state) {
  const LuaValue input = scripts.value_at(state, 1);
  if (input.proxy == nullptr) return {};
  ValueProxy* const own = holder_of(*input.proxy);
  if (own == nullptr || own->loan != nullptr)
    return failure(ErrorCode::unsupported, {"tain.discard takes only a value of the script's own"});
  own->origin = Origin::given;
  own->weight = 0;
  own->value = {};
  return {};
}

/// The table that belongs to an object of the heap.
inline Result<Outputs> table_of_object(Scripts& scripts, lua_State* state) {
  const LuaValue input = scripts.value_at(state, 1);
  if (input.proxy == nullptr || input.proxy->role != Role::managed) {
    const Error error = mismatch(input, "an object of a heap", Trail("tain.data")).error();
    const bool is_part =
        input.proxy != nullptr && input.proxy->role == Role::part && !holder_of(*input.proxy);
    return failure(error.code(),
                   {error.message(), is_part ? "; use tain.data(owner)[part] for its data" : ""});
  }
  const auto& proxy = static_cast<const ObjectProxy&>(*input.proxy);
  if (!view_of(proxy)) return destroyed(proxy);
  proxy.is_new = false;
  // A game that destroys its objects itself may never collect.
  if (scripts.tables_made > scripts.tables_left + 64) scripts.forget_ended(state);
  Result<void> found = protect(state, 0, [&](lua_State* inner) {
    const auto key = static_cast<lua_Integer>(raw(proxy.object));
    lua_rawgeti(inner, LUA_REGISTRYINDEX, scripts.tables);
    const int type = lua_rawgeti(inner, 1, key);
    if (type == LUA_TTABLE) return 1;
    if (type != LUA_TNIL)
      return luaL_error(inner, "a finalizer cannot have this table during tain::lua::collect");
    lua_newtable(inner);
    lua_pushvalue(inner, -1);
    lua_rawseti(inner, 1, key);
    ++scripts.tables_made;
    return 1;
  });
  return found ? only(Output{Output::Form::argument, lua_gettop(state)}) : failure(found);
}

/// The copy of a container is a table of copies.
inline void run_after_clone(Output& copy, AfterLoad& hooks) {
  if (copy.value) hooks.run(copy.value.type(), address_in(copy.value));
  for (Output& item : copy.items) run_after_clone(item, hooks);
}

inline Result<Outputs> clone_object(Scripts& scripts, lua_State* state) {
  Result<Located> object = object_at(scripts, state, "tain.clone");
  if (!object) return failure(object);
  const View original = object->view;
  AfterLoad hooks(flag::after_clone);
  hooks.original = original;
  if (handle_in(original) == 0) {
    Result<Output> copied = copy_out(original, Origin::own);
    if (copied && scripts.runs_after_clone) run_after_clone(*copied, hooks);
    return only(std::move(copied));
  }
  return create_with(scripts, original.type(), [&](View made) {
    const Trail trail(made.type().name());
    Result<void> copied = copy(made.type(), address_in(made), original.address(), {.trail = &trail});
    if (copied && scripts.runs_after_clone) hooks.run(made.type(), address_in(made));
    return copied;
  });
}

inline Result<Outputs> has_flags(Scripts& scripts, lua_State* state) {
  Result<const Type*> type = type_at(scripts, state, 1, "tain.has_flags");
  if (!type) return failure(type);
  const Trail trail("tain.has_flags");
  if (!(*type)->has(bitmask))
    return trail.blame(ErrorCode::wrong_type, {(*type)->name(), " is not a bitmask"});
  std::uint64_t bits[2]{};
  for (const int i : {0, 1}) {
    if (auto read = read_enum(scripts.value_at(state, i + 2), {**type, &bits[i]}, trail); !read)
      return failure(read);
  }
  return only(Output::of_flag((bits[0] & bits[1]) == bits[1]));
}

}  // namespace tain::detail::script
