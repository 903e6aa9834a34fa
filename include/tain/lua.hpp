// Lua 5.4 scripts that see every reflected class. Link `tain::lua`.
//
// Nothing here raises a Lua error, and a function that fails leaves the stack as it was.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <tain/tain.hpp>

#include <tain/detail/lua/definitions.hpp>
#include <tain/detail/lua/install.hpp>
#include <tain/heap.hpp>

namespace tain::lua {

/// Gives the state's scripts the table `tain`, once. They create objects in `heap`, and handle the events of
/// its objects. The registry must last while the heap does; the state and the heap may end in either order.
inline Result<void> open(lua_State* state, Heap& heap, const Registry& registry, Settings settings = {}) {
  using namespace detail::script;
  Result<Scripts*> scripts = find_scripts(state);
  if (!scripts) return detail::failure(scripts);
  if (*scripts != nullptr)
    return detail::failure(ErrorCode::clash, {"tain::lua::open was called twice on one state"});
  Result<void> installed = protect(state, 0, [&](lua_State* inner) {
    *scripts = &Installer::install(inner, settings.before_change != nullptr);
    return 0;
  });
  if (!installed) return installed;
  (*scripts)->registry = &registry;
  (*scripts)->settings = std::move(settings);
  (*scripts)->join_heap(heap);
  return {};
}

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
inline Result<void> push(lua_State* state, const Loan& loan) {
  using detail::script::Output;
  return detail::script::push_made(state, [&]() -> Result<Output> { return Output::of_loan(loan.object_); });
}

/// Pushes a managed object, or a handle to one, as itself, and anything else as a copy.
inline Result<void> push(lua_State* state, View value) {
  return detail::script::push_made(
      state, [&] { return detail::script::copy_out(value, detail::script::Origin::own); });
}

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
  Result<detail::script::Scripts*> scripts = detail::script::open_scripts(state);
  if (!scripts) return detail::failure(scripts);
  return detail::call_converting<Returned>(name, *scripts, object, std::forward<Argument>(arguments)...);
}

/// The text of a definition file for the Lua Language Server, with the registry's types and their tooltips.
[[nodiscard]] inline std::string definitions(const Registry& registry) {
  return detail::script::Definitions(registry).write();
}

}  // namespace tain::lua
