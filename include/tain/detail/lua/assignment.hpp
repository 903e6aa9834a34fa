// `object[key] = value`: properties, elements, entries and the handlers of events.
#pragma once

#include <cstddef>
#include <utility>

#include <tain/detail/lua/indexing.hpp>
#include <tain/detail/scene/patch_containers.hpp>

namespace tain::detail::script {

/// Gives a place that is there the Lua value at `index`, through the write path.
inline Result<bool> replace(Reader& reader, lua_State* state, int index, const Place& found,
                            const Trail& trail) {
  const View held = shape(found.type) == Shape::holder && !leads_to_const(found.type)
                        ? held_in(found.type, found.address)
                        : View();
  const Place place = reader.is_change_to(held, index) ? found.part(held.type(), address_in(held)) : found;
  return edit_with(place, trail, [&](void* wanted) -> Result<void> {
    if (place.type.kind() == Kind::record && lua_istable(state, index)) {
      if (const Result<void> copied = copy(place.type, wanted, place.address, {.shares = true}); !copied)
        return trail.blame(copied.error());
    }
    return reader.read(index, place.part(place.type, wanted), trail);
  });
}

class Assignment {
 public:
  Assignment(Scripts& scripts, lua_State* state) noexcept
      : state_(state), scripts_(scripts), route_(scripts, Walk::Purpose::edit), reader_(scripts, state) {}

  Result<void> run() {
    bool has_arrived = false;
    const auto write = [&](const Place& place, const Trail& trail) -> Result<bool> {
      has_arrived = true;
      Result<Slot> slot = slot_for_key(scripts_, state_, place.type, trail);
      if (!slot) return failure(slot);
      if (slot->property != nullptr) return overwrite(*slot, place, trail);
      return place.type.kind() == Kind::sequence ? write_element(*slot, place, trail)
             : place.type.kind() == Kind::map    ? write_entry(*slot, place, trail)
                                                 : write_member(*slot, place, trail);
    };
    Result<void> done = route_.follow(self_of(state_), write);
    return done ? done : with_key(self_of(state_), scripts_.value_at(state_, 2), has_arrived, done.error());
  }

 private:
  static constexpr int value = 3;

  static Result<bool> changed(Result<void> done) { return done ? Result<bool>(true) : failure(done); }

  Result<bool> overwrite(const Slot& slot, const Place& place, const Trail& trail) {
    const auto write = [&](const Place& part, const Trail& below) -> Result<bool> {
      if (slot.property != nullptr) return replace(reader_, state_, value, part, below);
      // Another element takes its place: `table.insert` must not mix a table with the one that it has moved
      // up, and one with read-only properties can still be moved.
      if (LinkKeeper* const links = LinkKeeper::current();
          links != nullptr && links->is_linked_to({part.type, part.address})) {
        return below.blame(ErrorCode::unsupported, {"a link leads to this element, so no other can take its "
                                                    "place; change its properties, or the link first"});
      }
      Result<Value> fresh = new_element(part, below);
      return fresh ? Result<bool>(assign(part.type, part.address, address_in(*fresh))) : failure(fresh);
    };
    return route_.enter(slot, place, trail, write);
  }

  Result<Value> new_element(const Place& like, const Trail& trail) {
    Result<Value> made = default_object(like.type);
    if (!made) return trail.blame(made.error());
    const Place place = like.part(like.type, address_in(*made));
    Result<void> done = reader_.read(value, place, trail);
    if (done) done = check_edit(place, nullptr, trail);
    if (!done) return failure(done);
    return made;
  }

  /// Writing just past the end appends, and nil at the end removes: that is all that `table.insert`,
  /// `table.remove` and `table.sort` need.
  Result<bool> write_element(const Slot& slot, const Place& place, const Trail& trail) {
    const auto& sequence = ops<SequenceOps>(place.type);
    const Type& element = sequence.element();
    const std::size_t size = sequence.size(place.address);
    const bool is_nil = lua_isnil(state_, value);
    const bool is_last = size != 0 && slot.position == static_cast<std::int64_t>(size);
    if (is_nil && is_last && !sequence.fixed)
      return changed(change_end(place.type, place.address, nullptr, trail));
    if (slot.is_among(size)) return overwrite(slot, place, trail);
    const bool is_next = slot.is_among(size + 1);
    if (is_nil && !(is_next && (is_nullable(element) || element.kind() == Kind::reference))) return false;
    if (!is_next || sequence.fixed) return no_position(slot, size, trail);
    Result<Value> fresh = new_element(place.part(element, nullptr), trail.index(size + 1));
    if (!fresh) return failure(fresh);
    return changed(change_end(place.type, place.address, address_in(*fresh), trail));
  }

  Result<bool> write_entry(Slot& slot, const Place& place, const Trail& trail) {
    const auto& table = ops<TableOps>(place.type);
    const void* const found = table.find(place.address, address_in(slot.key));
    const bool is_nil = lua_isnil(state_, value);
    if (is_nil && found == nullptr) return false;
    if (!is_nil && found != nullptr) return overwrite(slot, place, trail);
    MapChange change(place.type, place.address);
    Result<Value> fresh;
    if (is_nil) {
      change.erase(std::move(slot.key), found);
    } else {
      if (auto checked = check_key(slot, trail); !checked) return failure(checked);
      fresh = new_element(place.part(table.mapped(), nullptr), trail.key(key_text(slot, trail)));
      if (!fresh) return failure(fresh);
      change.insert(address_in(slot.key), address_in(*fresh));
    }
    if (auto prepared = change.prepare(trail); !prepared) return failure(prepared);
    return change.commit();
  }

  Result<void> check_key(Slot& slot, const Trail& trail) const {
    if (lua_isnil(state_, 2)) return trail.blame(ErrorCode::wrong_type, {"nil cannot be a key"});
    return check_edit({slot.key.type(), address_in(slot.key)}, nullptr, trail);
  }

  Result<bool> write_member(Slot& slot, const Place& place, const Trail& trail) {
    const LuaValue given = scripts_.value_at(state_, value);
    if (given.type != LUA_TBOOLEAN && !given.is_nil()) return mismatch(given, "true, false or nil", trail);
    const bool repeats = ops<TableOps>(place.type).repeats;
    if (given.flag == has_slot(slot, place) && !(repeats && given.flag)) return false;
    if (given.flag) {
      if (auto checked = check_key(slot, trail); !checked) return failure(checked);
    }
    const Result<void> done = change_set(place.type, place.address, slot.key, given.flag);
    return done ? Result<bool>(true) : trail.blame(done.error());
  }

  lua_State* state_;
  Scripts& scripts_;
  Route route_;
  Reader reader_;
};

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
      auto& part = as<PartProxy>(lua_touserdata(inner, held));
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

/// Nil removes it.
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
    return mismatch(scripts.value_at(state, 3), "a function or nil", trail);
  Scripts::Handlers& handlers = self.role == Role::type ? scripts.class_handlers : scripts.object_handlers;
  const Scripts::HandlerKey key{
      self.role == Role::type ? type.id() : raw(static_cast<const ObjectProxy&>(self).object), event};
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

inline Result<Outputs> new_index(Scripts& scripts, lua_State* state) {
  const Proxy& self = self_of(state);
  const LuaValue key = scripts.value_at(state, 2);
  const Type* handled = nullptr;
  if (self.role == Role::type) {
    Result<const Type*> type = type_of_class(scripts, static_cast<const TypeProxy&>(self));
    if (!type) return failure(type);
    handled = *type;
  } else if (key.type == LUA_TSTRING && (lua_isnil(state, 3) || lua_isfunction(state, 3))) {
    const auto look = [&](const Place& place, const Trail& /*trail*/) -> Result<bool> {
      if (place.type.find_property(key.text) == nullptr && has_method(place.type, key.text))
        handled = &place.type;
      return false;
    };
    [[maybe_unused]] const Result<void> reported_below =
        Route(scripts, Walk::Purpose::read).follow(self, look);
  }
  Result<void> done;
  if (handled != nullptr) {
    done = set_handler(scripts, state, *handled, key.text);
  } else {
    HeldPart held(scripts, state);
    done = held.find();
    if (done) done = Assignment(scripts, state).run();
    if (done) done = held.detach();
  }
  if (!done) return failure(done);
  return {};
}

}  // namespace tain::detail::script
