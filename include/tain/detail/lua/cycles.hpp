// Frees cycles that run through both collectors: an object has a table or a handler, which holds the object.
//
// For the objects that only scripts keep alive, it mirrors the heap's references as Lua tables, and hangs
// each object's table and handlers on its mirror. Lua's collector then sees the whole of such a cycle.
#pragma once

#include <cstddef>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/heap/scanner.hpp>
#include <tain/detail/lua/protect.hpp>
#include <tain/detail/lua/scripts.hpp>

namespace tain::detail::script {

class CycleCollection {
 public:
  CycleCollection(Scripts& scripts, lua_State* state) noexcept : scripts_(scripts), state_(state) {}

  Result<void> run() {
    lua_gc(state_, LUA_GCCOLLECT);
    if (scripts_.heap == nullptr) return {};
    scripts_.update_roots();
    if (scripts_.newest(Role::managed) != nullptr) survey();
    Result<void> done;
    if (!objects_.empty())
      done = protect(state_, 0, [&](lua_State* inner) { return collect_in_lua(inner), 0; });
    if (done && scripts_.heap != nullptr) scripts_.heap->collect();
    return done;
  }

 private:
  // On the stack. The last two are weak.
  static constexpr int tables = 1;
  static constexpr int mirrors = 2;  // by handle
  static constexpr int by_proxy = 3;
  static constexpr int survivors = 4;  // by handle

  void survey() {
    const GarbageCollector& heap = HeapAccess::collector(*scripts_.heap);
    std::unordered_map<Handle, std::ptrdiff_t> roots;
    for (const RootLink* root = heap.roots().next; root != &heap.roots(); root = root->next)
      ++roots[root->handle];
    for (const OwningProxy* proxy = scripts_.newest(Role::managed); proxy != nullptr; proxy = proxy->next)
      --roots[static_cast<const ObjectProxy*>(proxy)->handle()];

    std::unordered_set<Handle> met;
    std::vector<Handle> pending;
    Handle present = 0;  // only while the scripts' objects are scanned
    const auto reach = [&](Handle object) {
      if (object == 0 || !is_current(object) || &heap_of(object) != &heap) return;
      if (present != 0) references_.emplace_back(present, object);
      if (met.insert(object).second) pending.push_back(object);
    };
    RefVisitor visitor(reach);
    const auto scan_pending = [&](bool is_scripts) {
      while (!pending.empty()) {
        const Handle object = pending.back();
        pending.pop_back();
        if (is_scripts) objects_.push_back(present = object);
        visitor.scan(*slot_of(object).object);
      }
    };
    for (const auto& [object, count] : roots) {
      if (count > 0) reach(object);
    }
    // A cluster lives or ends as a whole, so its objects count as the game's.
    for_each_in_heap_of(raw(static_cast<const ObjectProxy*>(scripts_.newest(Role::managed))->object),
                        [&](Handle object, View /*view*/) {
                          if (slot_of(object).cluster != 0) reach(object);
                        });
    scan_pending(false);
    for (const auto& [object, count] : roots) reach(object);
    scan_pending(true);
  }

  static lua_Integer key(Handle object) noexcept { return static_cast<lua_Integer>(object); }

  static void push_weak_table(lua_State* state, const char* mode) {
    lua_newtable(state);
    lua_newtable(state);
    lua_pushstring(state, mode);
    lua_setfield(state, -2, "__mode");
    lua_setmetatable(state, -2);
  }

  /// Calls `visit(mirror, reference)` for each handler whose object has a mirror in the table at `index`.
  template <class Visit>
  void for_each_handler(lua_State* state, int index, const Visit& visit) const {
    for (const auto& [owner, reference] : scripts_.object_handlers) {
      if (lua_rawgeti(state, index, key(owner.first)) == LUA_TTABLE) visit(lua_gettop(state), reference);
      lua_pop(state, 1);
    }
  }

  /// A mirror has its object's table at 0, handlers at their references, and other mirrors as keys.
  void make_mirrors(lua_State* state) const {
    lua_rawgeti(state, LUA_REGISTRYINDEX, scripts_.objects);
    const int proxies = lua_gettop(state);
    for (const Handle object : objects_) {
      lua_newtable(state);
      lua_rawgeti(state, tables, key(object));
      lua_rawseti(state, -2, 0);
      for (const int table : {mirrors, survivors}) {
        lua_pushvalue(state, -1);
        lua_rawseti(state, table, key(object));
      }
      if (lua_rawgeti(state, proxies, key(object)) != LUA_TNIL) {
        lua_insert(state, -2);
        lua_rawset(state, by_proxy);
      }
      lua_settop(state, proxies);
    }
    for (const auto& [from, to] : references_) {
      lua_rawgeti(state, mirrors, key(from));
      if (lua_rawgeti(state, mirrors, key(to)) != LUA_TNIL) {
        lua_pushboolean(state, 1);
        lua_rawset(state, -3);
      }
      lua_settop(state, proxies);
    }
    for_each_handler(state, mirrors, [&](int mirror, int reference) {
      lua_rawgeti(state, LUA_REGISTRYINDEX, reference);
      lua_rawseti(state, mirror, reference);
    });
    lua_settop(state, survivors);
  }

  void collect_in_lua(lua_State* state) const {
    lua_rawgeti(state, LUA_REGISTRYINDEX, scripts_.tables);
    lua_newtable(state);
    push_weak_table(state, "k");
    push_weak_table(state, "v");
    make_mirrors(state);

    // Each entry keeps its place, so nothing from here on needs memory, and nothing can fail.
    for (const Handle object : objects_) {
      if (lua_rawgeti(state, tables, key(object)) == LUA_TTABLE) {
        lua_pushboolean(state, 0);
        lua_rawseti(state, tables, key(object));
      }
      lua_pop(state, 1);
    }
    for_each_handler(state, mirrors, [&](int /*mirror*/, int reference) {
      lua_pushboolean(state, 0);
      lua_rawseti(state, LUA_REGISTRYINDEX, reference);
    });
    lua_pushnil(state);
    lua_replace(state, mirrors);
    lua_gc(state, LUA_GCCOLLECT);
    restore(state);
  }

  /// A finalizer may have set another handler meanwhile, which stays.
  void restore(lua_State* state) const {
    for (const Handle object : objects_) {
      if (lua_rawgeti(state, tables, key(object)) == LUA_TBOOLEAN) {
        lua_rawgeti(state, survivors, key(object)) == LUA_TTABLE ? void(lua_rawgeti(state, -1, 0)) : void();
        lua_rawseti(state, tables, key(object));
      }
      lua_settop(state, survivors);
    }
    std::erase_if(scripts_.object_handlers, [&](const auto& handler) {
      const StackMark mark(state);
      if (lua_rawgeti(state, LUA_REGISTRYINDEX, handler.second) != LUA_TBOOLEAN) return false;
      if (lua_rawgeti(state, survivors, key(handler.first.first)) != LUA_TTABLE)
        return luaL_unref(state, LUA_REGISTRYINDEX, handler.second), true;
      lua_rawgeti(state, -1, handler.second);
      lua_rawseti(state, LUA_REGISTRYINDEX, handler.second);
      return false;
    });
  }

  Scripts& scripts_;
  lua_State* state_;
  /// Those that only scripts keep alive, and the references out of them.
  std::vector<Handle> objects_;
  std::vector<std::pair<Handle, Handle>> references_;
};

}  // namespace tain::detail::script
