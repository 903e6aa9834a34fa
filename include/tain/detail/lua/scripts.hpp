// What Tain keeps for one lua_State.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/lua.hpp>

#include <tain/detail/heap/heap.hpp>
#include <tain/detail/lua/proxy.hpp>
#include <tain/detail/object/registry_state.hpp>
#include <tain/detail/scene/heap_links.hpp>
#include <tain/detail/scene/references.hpp>
#include <tain/detail/value/link_index.hpp>
#include <tain/detail/value/script_host.hpp>

namespace tain::detail::script {

inline constexpr const char* root_name = "(script)";

template <class Visit>
void for_each_handle_in(View value, const Visit& visit) {
  if (shape(value.type()) == Shape::record && !has_trait(value.type(), trait::nests)) return;
  ReferenceSink<Visit> sink{visit};
  Save save(Save::Purpose::all_state, false, false, deepest_value);
  // It fails only past the depth that anything in Tain follows.
  (void)Writer(sink, save).write_root(value);
}

/// What memory.hpp remembers. All but the first are in bytes.
struct MemoryAccount {
  std::uint64_t last_weighed = 0;
  std::uint64_t untold = 0;
  std::uint64_t since_review = 0;
  std::uint64_t least_held = 0;
};

/// It lives in a userdata, and like a proxy it is emptied and never destroyed.
class Scripts final : public ScriptHost {
 public:
  /// An object's handle or a class's id, and an event's name.
  using HandlerKey = std::pair<std::uint64_t, std::string>;
  /// The values are references in Lua's registry.
  using Handlers = std::map<HandlerKey, int>;

  /// The key of this in Lua's registry. An address would differ from one library to the next.
  static const void* key() noexcept {
    return reinterpret_cast<const void*>(std::uintptr_t{0x7461696e});  // NOLINT(performance-no-int-to-ptr)
  }

  void join_heap(Heap& own) noexcept {
    heap = &own;
    next = std::exchange(HeapAccess::collector(own).script_hosts, this);
  }

  /// It needs one free place on the stack.
  [[nodiscard]] Proxy* proxy_at(lua_State* state, int index) const noexcept {
    void* const memory = lua_touserdata(state, index);
    if (memory == nullptr || lua_getmetatable(state, index) == 0) return nullptr;
    const bool is_ours = is_metatable(lua_topointer(state, -1));
    lua_pop(state, 1);
    return is_ours ? static_cast<Proxy*>(memory) : nullptr;
  }

  [[nodiscard]] bool is_metatable(const void* table) const noexcept {
    return table == metatable_addresses[0] || table == metatable_addresses[1];
  }

  [[nodiscard]] LuaValue value_at(lua_State* state, int index) const noexcept {
    LuaValue input{lua_type(state, index)};
    if (input.type == LUA_TNONE) {
      input.type = LUA_TNIL;
    } else if (input.type == LUA_TBOOLEAN) {
      input.flag = lua_toboolean(state, index) != 0;
    } else if (input.type == LUA_TNUMBER) {
      input.number = lua_isinteger(state, index) != 0 ? Number(lua_tointeger(state, index))
                                                      : Number(lua_tonumber(state, index));
    } else if (input.type == LUA_TSTRING) {
      std::size_t size = 0;
      const char* const text = lua_tolstring(state, index, &size);
      input.text = {text, size};
    } else if (input.type == LUA_TUSERDATA) {
      input.proxy = proxy_at(state, index);
    }
    return input;
  }

  void keep(OwningProxy& proxy) noexcept {
    OwningProxy*& first = owners_[proxy.role == Role::kept ? 0 : 1];
    proxy.serial = ++owners_made;
    proxy.next = std::exchange(first, &proxy);
    proxy.from = &first;
    if (proxy.next != nullptr) proxy.next->from = &proxy.next;
  }

  /// The newest proxy of this role that is not finalized. Older ones follow it.
  [[nodiscard]] OwningProxy* newest(Role role) const noexcept { return owners_[role == Role::kept ? 0 : 1]; }

  /// An object has one proxy, so it is const to scripts only until they are first given it as mutable.
  [[nodiscard]] bool stays_const(Handle object, bool is_given_as_const) {
    if (is_given_as_const) return !mutable_objects_.contains(object);
    if (mutable_objects_.insert(object).second && mutable_objects_.size() > 2 * objects_when_pruned_ + 64) {
      std::erase_if(mutable_objects_, [](Handle handle) { return !is_allocated(handle); });
      objects_when_pruned_ = mutable_objects_.size();
    }
    return false;
  }

  /// Lets go of the tables and handlers of objects that have ended.
  void forget_ended(lua_State* state) noexcept {
    if (lua_checkstack(state, 5) == 0) return;
    std::erase_if(object_handlers, [&](const auto& handler) {
      const bool is_gone = !is_allocated(handler.first.first);
      if (is_gone) luaL_unref(state, LUA_REGISTRYINDEX, handler.second);
      return is_gone;
    });
    tables_left = tables_made = 0;
    lua_rawgeti(state, LUA_REGISTRYINDEX, tables);
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
      const lua_Integer object = lua_tointeger(state, -2);
      if (is_allocated(static_cast<Handle>(object))) {
        ++tables_left;
      } else {
        lua_pushnil(state);
        lua_rawseti(state, -4, object);
      }
    }
    lua_pop(state, 1);
  }

  /// The object's own handler, or else that of its nearest class; or LUA_NOREF.
  [[nodiscard]] int handler_for(View object, std::string_view event) const {
    if (object_handlers.empty() && class_handlers.empty()) return LUA_NOREF;
    HandlerKey wanted{handle_in(object), event};
    const auto own = object_handlers.find(wanted);
    return own != object_handlers.end() ? own->second : class_handler(object.type(), wanted);
  }

  inline std::optional<Result<Value>> handle(const Function& event, View object,
                                             std::span<void* const> arguments) override;

  void update_roots() noexcept override {
    std::vector<Root<Object>> roots;
    for (const Value* value : own_values()) {
      for_each_handle_in(*value, [&](Handle handle, bool is_weak) {
        if (!is_weak) roots.emplace_back(Ref<Object>(FromHandle{}, handle), root_name);
      });
    }
    roots_.swap(roots);
    forget_ended(main);
  }

  std::vector<Value*> values() override {
    ++build;
    return own_values();
  }

  void leave() noexcept override {
    if (heap != nullptr) {
      ScriptHost** link = &HeapAccess::collector(*std::exchange(heap, nullptr)).script_hosts;
      while (*link != this) link = &(*link)->next;
      *link = next;
    }
    for (OwningProxy*& first : owners_) {
      while (first != nullptr) first->release();
    }
    roots_ = std::vector<Root<Object>>();
    object_handlers.clear();
    class_handlers.clear();
    mutable_objects_ = std::unordered_set<Handle>();
    settings = {};
  }

  /// Whether a value that a script can reach may have a link. If not, an edit has none to keep.
  [[nodiscard]] bool may_meet_links() const {
    if (heap != nullptr && HeapAccess::collector(*heap).has_links) return true;
    const auto types = registry->types();
    const std::pair<std::size_t, const Type*> now{types.size(), types.empty() ? nullptr : types.back()};
    if (std::exchange(searched_, now) != now) {
      has_links_ = std::ranges::any_of(types, [](const Type* type) { return declares_links(*type); });
      if (heap != nullptr) expect_links_of(*registry, *heap);
    }
    return has_links_;
  }

  lua_State* main = nullptr;
  /// Null once either the heap or the state has ended.
  Heap* heap = nullptr;
  const Registry* registry = nullptr;
  lua::Settings settings;
  Handlers object_handlers;
  Handlers class_handlers;
  unsigned running_handlers = 0;
  /// It changes with each reload, which gives components other addresses.
  std::uint32_t build = 0;
  bool lua_throws = false;
  std::uint64_t owners_made = 0;
  MemoryAccount memory;
  /// Of `tain.data`: how many the last pruning left, and how many have been made since.
  std::size_t tables_left = 0;
  std::size_t tables_made = 0;

  // References in Lua's registry. Only the first metatable has a finalizer, which slows Lua's collector.
  int metatables[2] = {LUA_NOREF, LUA_NOREF};
  int weak_values = LUA_NOREF;  // a metatable
  int objects = LUA_NOREF;      // by handle, and classes by name: each has one proxy, and can be a key
  int methods = LUA_NOREF;      // by name
  int tables = LUA_NOREF;       // of `tain.data`, by handle
  const void* metatable_addresses[2]{};
  lua_CFunction call_method = nullptr;

 private:
  [[nodiscard]] std::vector<Value*> own_values() const {
    std::vector<Value*> all;
    for (OwningProxy* kept = owners_[0]; kept != nullptr; kept = kept->next) {
      if (Value& value = static_cast<ValueProxy*>(kept)->value) all.push_back(&value);
    }
    return all;
  }

  [[nodiscard]] int class_handler(const Type& type, HandlerKey& wanted) const {
    wanted.first = type.id();
    if (const auto own = class_handlers.find(wanted); own != class_handlers.end()) return own->second;
    for (const Mark& mark : raw(type).marks->all()) {
      if (mark.role != flag::renamed_from) continue;
      // It was set before a reload renamed the class.
      wanted.first = hash_text(mark.text);
      if (const auto old = class_handlers.find(wanted); old != class_handlers.end()) return old->second;
    }
    for (const Base& base : type.bases()) {
      if (const int inherited = class_handler(base.type(), wanted); inherited != LUA_NOREF) return inherited;
    }
    return LUA_NOREF;
  }

  OwningProxy* owners_[2]{};  // the kept, and the managed
  std::vector<Root<Object>> roots_;
  std::unordered_set<Handle> mutable_objects_;
  std::size_t objects_when_pruned_ = 0;
  mutable std::pair<std::size_t, const Type*> searched_{};  // the registry's size and last type
  mutable bool has_links_ = false;
};

/// The one upvalue of a function of a class. It goes by name, so a script may keep it through a reload.
struct Method {
  Scripts* scripts;
  Name name;
  /// For one that was taken from a class and not from an object.
  const TypeProxy* owner;
};

inline Result<const Type*> type_of_class(const Scripts& scripts, const TypeProxy& proxy) {
  if (const Type* const type = scripts.registry->find(proxy.name)) return type;
  const Match<Type> match = type_finder(*scripts.registry).find(scripts.registry, proxy.name);
  if (match.entry != nullptr && match.renamed) return match.entry;
  return failure(ErrorCode::not_found, {proxy.name, " is not, or is no longer, in the registry"});
}

inline constexpr Flag for_scripts{flag::callable | flag::script_event};

inline bool is_for_scripts(const Function& function) noexcept { return function.has(for_scripts); }

}  // namespace tain::detail::script
