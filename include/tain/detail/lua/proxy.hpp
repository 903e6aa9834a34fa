// The userdata that stand for C++ values. None holds an address inside an object, or a table that a reload
// could take away unseen.
#pragma once

#include <cstdint>
#include <lua.hpp>
#include <memory>
#include <string_view>

#include <tain/detail/heap/ref.hpp>

static_assert(LUA_VERSION_NUM == 504 && sizeof(lua_Integer) == 8 && sizeof(lua_Number) == 8,
              "tain::lua needs Lua 5.4 with its usual 64-bit numbers");

namespace tain::detail::script {

enum class Role : std::uint8_t { managed, kept, part, type };

/// Lua may still reach one after its finalizer, so finalizing only empties it, and no destructor ever runs.
struct Proxy {
  Role role = Role::type;
  bool is_const = false;
};

/// The user values of a proxy.
namespace anchor {
inline constexpr int parts = 1;   // those that a script still holds, weakly, by their keys
inline constexpr int origin = 2;  // a part's parent; otherwise the text of a name
inline constexpr int key = 3;
}  // namespace anchor

/// A Lua value, short of what is in a table. It lasts as long as the value does.
struct LuaValue {
  int type = LUA_TNIL;
  bool flag = false;
  Number number{};
  std::string_view text{};
  const Proxy* proxy = nullptr;

  [[nodiscard]] bool is_nil() const noexcept { return type == LUA_TNIL; }
  [[nodiscard]] bool is_integer() const noexcept {
    return type == LUA_TNUMBER && number.form != Number::Form::real;
  }
};

/// One with a finalizer. Lua finalizes nothing that is made while it closes, so they are also in a list.
struct OwningProxy : Proxy {
  OwningProxy* next = nullptr;
  OwningProxy** from = nullptr;

  inline void release() noexcept;
};

/// An object of a heap.
struct ObjectProxy : OwningProxy {
  Root<Object> root{};
  std::string_view type_name{};
  /// It outlasts the root, for a script's finalizer that runs after this proxy's. Only while the heap lasts.
  Weak<Object> object{};

  /// 0 once the proxy is released.
  [[nodiscard]] Handle handle() const noexcept { return raw(root.ref()); }
};

/// Why a script has a value of its own. A change to any but the first would go nowhere, so they are const.
enum class Origin : std::uint8_t { own, copy, replaced };

/// A value that the script owns, or one that it has been lent.
struct ValueProxy : OwningProxy {
  Origin origin = Origin::own;
  Value value{};
  std::shared_ptr<View> loan{};

  [[nodiscard]] View view() const noexcept {
    if (loan != nullptr) return *loan;
    return value && !is_const ? View(value.type(), address_in(value)) : value.view();
  }
};

void OwningProxy::release() noexcept {
  if (from != nullptr) *from = next;
  if (next != nullptr) next->from = from;
  next = nullptr;
  from = nullptr;
  if (role == Role::managed) {
    static_cast<ObjectProxy*>(this)->root = nullptr;
  } else {
    static_cast<ValueProxy*>(this)->loan.reset();
    static_cast<ValueProxy*>(this)->value = {};
  }
}

/// A property or element of another proxy, which is found anew on each use.
struct PartProxy : Proxy {
  const Proxy* parent = nullptr;
  LuaValue key{};
  /// A script has replaced the value, and the parent is now a copy of the old one.
  bool is_detached = false;
};

/// A class or enum of the registry.
struct TypeProxy : Proxy {
  std::string_view name{};
};

// As route.hpp spells them.
using Atom = LuaValue;
using Managed = ObjectProxy;
using Kept = ValueProxy;
using Part = PartProxy;
using Class = TypeProxy;

}  // namespace tain::detail::script
