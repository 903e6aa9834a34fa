// `object[key] = value`: properties, elements, entries and the handlers of events.
#pragma once

#include <cstddef>
#include <utility>

#include <tain/detail/lua/list_assignment.hpp>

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

  /// With `is_there` the value is the very part that the key names, so only the permission is left to ask.
  Result<void> run(bool is_there) {
    bool has_arrived = false;
    const auto write = [&](const Place& place, const Trail& trail) -> Result<bool> {
      has_arrived = true;
      Result<Slot> slot = slot_for_key(scripts_, state_, place.type, trail);
      if (!slot) return failure(slot);
      const auto nothing = [](const Place& /*part*/, const Trail& /*below*/) -> Result<bool> {
        return false;
      };
      if (is_there) return route_.enter(*slot, place, trail, nothing);
      ++self_of(state_).edits;
      if (slot->property != nullptr) return write_property(*slot, place, trail);
      if (place.type.kind() == Kind::map) return write_entry(*slot, place, trail);
      if (place.type.kind() != Kind::sequence) return write_member(*slot, place, trail);
      Result<bool> is_changed = write_element(*slot, place, trail);
      // A hook may run a script that moves the element, and its proxy must then move along.
      if (is_changed && !route_.may_refuse() && !placed_.empty()) {
        handed_ = script::hand_over(scripts_, state_, placed_, {&owner, 1});
        placed_.clear();
      }
      return is_changed;
    };
    if (lua_type(state_, 2) == LUA_TNUMBER && may_be_gift(scripts_.proxy_at(state_, value))) {
      if (auto prepared = prepare_for_gifts(scripts_, state_, owner); !prepared) return prepared;
    }
    Result<void> done = route_.follow(self_of(state_), write);
    return done ? done : with_key(self_of(state_), scripts_.value_at(state_, 2), has_arrived, done.error());
  }

  /// Afterwards: what the script had made, and has now stored, stands for the stored value.
  Result<void> hand_over() {
    if (handed_) handed_ = script::hand_over(scripts_, state_, placed_, {&owner, 1});
    return handed_ ? script::hand_over(scripts_, state_, reader_.gifts, {&owner, 1}) : handed_;
  }

 private:
  static constexpr int owner = 1;
  static constexpr int value = 3;

  static Result<bool> changed(Result<void> done) { return done ? Result<bool>(true) : failure(done); }

  Result<void> prepare(Incoming& incoming, const Place& like, MoveWhole mover, const Trail& trail) {
    return incoming.prepare({scripts_, state_, reader_, self_of(state_), like, mover, !route_.may_refuse()},
                            value, trail);
  }

  void note_arrival(Incoming& incoming, Slot& slot, const Place& place, const Trail& trail) {
    if (!incoming.has_heir()) return;
    note_identity(slot, place, route_);
    incoming.arrive(key_of(slot, trail).value_or(Output()), placed_);
  }

  Result<bool> write_property(Slot& slot, const Place& place, const Trail& trail) {
    const auto write = [&](const Place& part, const Trail& below) -> Result<bool> {
      if (part.type.kind() != Kind::pointer || !lua_isuserdata(state_, value))
        return replace(reader_, state_, value, part, below);
      Incoming incoming;
      if (auto prepared = prepare(incoming, part, nullptr, below); !prepared) return failure(prepared);
      Result<bool> done = apply_edit(part, incoming.address(), below);
      if (!done) return done;
      note_arrival(incoming, slot, place, trail);
      // A setter must get the new object even if it equals the old one.
      return *done || incoming.has_heir();
    };
    return route_.enter(slot, place, trail, write);
  }

  /// A new element takes the place of one that is there, so nothing of the old one is mixed with a table.
  Result<bool> overwrite(Slot& slot, const Place& place, MoveWhole mover, const Trail& trail) {
    const auto write = [&](const Place& part, const Trail& below) -> Result<bool> {
      if (route_.is_linked_to({part.type, part.address})) return linked_element(below);
      Incoming incoming;
      if (auto prepared = prepare(incoming, part, mover, below); !prepared) return failure(prepared);
      bool is_changed = true;
      if (incoming.is_whole()) {
        LinkMove links(View(part.type, incoming.address()));
        relocate(part.type, part.address, incoming.address(), mover);
        links.arrives({part.type, part.address});
      } else {
        is_changed = assign(part.type, part.address, incoming.address());
      }
      note_arrival(incoming, slot, place, trail);
      return is_changed;
    };
    return route_.enter(slot, place, trail, write);
  }

  /// Writing just past the end appends, and nil at the end removes.
  Result<bool> write_element(Slot& slot, const Place& place, const Trail& trail) {
    const auto& sequence = ops<SequenceOps>(place.type);
    const Type& element = sequence.element();
    const std::size_t size = sequence.size(place.address);
    const bool is_nil = lua_isnil(state_, value);
    const bool is_last = size != 0 && slot.position == static_cast<std::int64_t>(size);
    if (is_nil && is_last && !sequence.fixed)
      return changed(change_end(place.type, place.address, nullptr, trail));
    if (slot.is_among(size)) return overwrite(slot, place, sequence.move_element, trail);
    const bool is_next = slot.is_among(size + 1);
    if (is_nil && !(is_next && (is_nullable(element) || element.kind() == Kind::reference))) return false;
    if (!is_next || sequence.fixed) return no_position(slot, size, trail);
    Incoming incoming;
    Result<void> done =
        prepare(incoming, place.part(element, nullptr), sequence.move_element, trail.index(size + 1));
    if (!done) return failure(done);
    LinkMove links(View(element, incoming.address()));
    done = change_end(place.type, place.address, incoming.address(), trail);
    if (links) links.arrives({element, done ? sequence.at(place.address, size) : incoming.address()});
    if (done) note_arrival(incoming, slot, place, trail);
    return changed(done);
  }

  Result<bool> write_entry(Slot& slot, const Place& place, const Trail& trail) {
    const auto& table = ops<TableOps>(place.type);
    const void* const found = table.find(place.address, address_in(slot.key));
    const bool is_nil = lua_isnil(state_, value);
    if (is_nil && found == nullptr) return false;
    if (!is_nil && found != nullptr) return overwrite(slot, place, table.move_mapped, trail);
    MapChange change(place.type, place.address);
    Incoming incoming;
    Output key;
    if (is_nil) {
      change.erase(std::move(slot.key), found);
    } else {
      if (auto checked = check_key(slot, trail); !checked) return failure(checked);
      const std::string text = key_text(slot, trail);
      if (auto prepared =
              prepare(incoming, place.part(table.mapped(), nullptr), table.move_mapped, trail.key(text));
          !prepared)
        return failure(prepared);
      if (incoming.has_heir()) key = key_of(slot, trail).value_or(Output());
      change.insert(address_in(slot.key), incoming.address());
    }
    if (auto prepared = change.prepare(trail); !prepared) return failure(prepared);
    const bool is_changed = change.commit();
    incoming.arrive(std::move(key), placed_);
    return is_changed;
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
  Gifts placed_;
  /// Lua may run out of memory after the value has been stored.
  Result<void> handed_;
};

/// A part that the script still holds keeps the value that an assignment replaces, as a table would.
/// Otherwise `a.position, b.position = b.position, a.position` would lose a value.
class HeldPart {
 public:
  HeldPart(Scripts& scripts, lua_State* state) noexcept : state_(state), scripts_(scripts) {}

  /// Before the assignment. It may leave values on the stack.
  Result<void> find() {
    if (lua_getiuservalue(state_, 1, anchor::parts) != LUA_TTABLE) return {};
    Route route(scripts_, Walk::Purpose::read);
    const auto name = [&](const Place& place, const Trail& trail) -> Result<bool> {
      Result<Slot> slot = slot_for_key(scripts_, state_, place.type, trail);
      if (slot) note_identity(*slot, place, route);
      Result<Output> key = slot ? key_of(*slot, trail) : failure(slot);
      if (!key) return failure(key);
      key_ = std::move(*key);
      return false;
    };
    // The assignment itself reports whatever is wrong here.
    if (!route.follow(self_of(state_), name)) return {};
    const Result<void> looked = protect(
        state_, 1, [&](lua_State* inner) { return Pusher(scripts_, inner).push_held(1, key_) ? 1 : 0; });
    if (!looked || lua_isnone(state_, held) || is_the_value()) return looked;
    if (Result<Located> old = locate(scripts_, as<Proxy>(lua_touserdata(state_, held)), true))
      old_ = Output::of_value(std::move(old->copy), Origin::replaced);
    return {};
  }

  [[nodiscard]] bool is_the_value() const noexcept { return lua_rawequal(state_, held, 3) != 0; }

  /// After it.
  Result<void> detach() {
    if (!old_.value) return {};
    return protect(state_, held, [&](lua_State* inner) {
      Pusher pusher(scripts_, inner);
      pusher.detach(held, old_);
      // The key may belong to another proxy by now.
      pusher.push_part_key(key_);
      lua_rawget(inner, parts);
      if (lua_rawequal(inner, -1, held) == 0) return 0;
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

inline Result<void> assign_part(Scripts& scripts, lua_State* state) {
  for (const auto special : {&move_element, &rearrange_list}) {
    Result<bool> is_done = special(scripts, state);
    if (!is_done) return failure(is_done);
    if (*is_done) return {};
    lua_settop(state, 3);
  }
  HeldPart held(scripts, state);
  Assignment assignment(scripts, state);
  Result<void> done = held.find();
  if (done) done = assignment.run(held.is_the_value());
  if (done) done = held.detach();
  return done ? assignment.hand_over() : done;
}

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
  if (self.role == Role::managed) static_cast<const ObjectProxy&>(self).is_new = false;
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
    done = assign_part(scripts, state);
  }
  if (!done) return failure(done);
  return {};
}

}  // namespace tain::detail::script
