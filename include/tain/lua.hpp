// Lua 5.4 scripts that see every reflected class. Link `tain::lua`.
//
// Nothing here raises a Lua error, and a function that fails leaves the stack as it was.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <tain/detail/lua/api.hpp>
#include <tain/heap.hpp>

namespace tain::detail::script {
Result<ScriptHost*> script_host_of(lua_State* state);
const Contexts& contexts_of(const ScriptHost& scripts) noexcept;
Result<void> read_into(lua_State* state, int index, View target);
}  // namespace tain::detail::script

namespace tain::lua {

/// What `open` keeps for a state.
struct Settings {
  /// Runs before a script changes a managed object, or calls a function that may: the place for
  /// `History::watch` or `Server::mark`. An error refuses the change.
  std::function<Result<void>(Ref<Object> object)> before_change{};
  /// What adapters and factories ask for, as in `&textures` or `{&textures, &world}`. They must last
  /// while scripts run.
  Contexts context{};
};

/// Gives the state's scripts the table `tain`, once. They create objects in `heap`, and handle the events of
/// its objects. The registry must last while the heap does; the state and the heap may end in either order.
/// It also teaches `table.insert`, `remove`, `move` and `sort` about C++ lists.
Result<void> open(lua_State* state, Heap& heap, const Registry& registry, Settings settings = {});

/// Lets scripts use an object outside the heap for as long as this lasts. After that, using it is a Lua
/// error.
class Loan {
 public:
  /// For a record or a container.
  explicit Loan(View object) : object_(std::make_shared<View>(object)) {}
  Loan(Loan&&) noexcept = default;
  Loan& operator=(Loan other) noexcept {
    object_.swap(other.object_);
    return *this;
  }
  ~Loan() {
    if (object_ != nullptr) *object_ = {};
  }

 private:
  friend Result<void> push(lua_State* state, const Loan& loan);

  std::shared_ptr<View> object_;
};

/// Pushes the object itself, for the time of the loan.
Result<void> push(lua_State* state, const Loan& loan);

/// Pushes a managed object, or a handle to one, as itself, and anything else as a copy.
Result<void> push(lua_State* state, View value);

/// The value at this index of the stack, converted as for an assignment. It stays on the stack.
template <class T>
[[nodiscard]] Result<T> get(lua_State* state, int index) {
  T value{};
  Result<void> read = detail::script::read_into(state, index, View(type_of<T>(), std::addressof(value)));
  if (!read) return detail::failure(read);
  return value;
}

/// Like `tain::call`, but a `script_event` goes to this state's handlers. An object outside a heap has no
/// other way to find them.
template <class Returned = void, class... Argument>
Result<Returned> call(lua_State* state, View object, std::string_view name, Argument&&... arguments) {
  Result<detail::ScriptHost*> scripts = detail::script::script_host_of(state);
  if (!scripts) return detail::failure(scripts);
  const detail::ContextScope scope(detail::script::contexts_of(**scripts));
  return detail::call_converting<Returned>(name, *scripts, object, std::forward<Argument>(arguments)...);
}

/// A full collection of both Lua and the heap. Unlike either alone, it frees objects that only their own
/// `tain.data` tables and handlers, or each other's, still lead to. Call it where you could call
/// `Heap::collect`.
Result<void> collect(lua_State* state);

/// The text of a definition file for the Lua Language Server, with the registry's types and their tooltips.
[[nodiscard]] std::string definitions(const Registry& registry);

}  // namespace tain::lua

#ifndef TAIN_COMPILED
#include <tain/detail/lua/lua.ipp>
#endif
