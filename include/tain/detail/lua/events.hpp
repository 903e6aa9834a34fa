// Runs a script's handler in place of a C++ function.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <tain/detail/lua/reader.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain::detail::script {

inline constexpr unsigned most_nested_handlers = 50;

inline bool may_change(const Parameter& parameter) noexcept {
  return parameter.passing() == Passing::out || parameter.passing() == Passing::pointer;
}

/// Whether its value follows the function's own result, in a call and from a handler alike.
inline bool is_returned(const Parameter& parameter) noexcept {
  return parameter.passing() == Passing::out ||
         (parameter.passing() == Passing::pointer && !has_parts(parameter.type()));
}

class HandlerCall {
 public:
  HandlerCall(Scripts& scripts, lua_State* state, const Function& event,
              std::span<void* const> arguments) noexcept
      : scripts_(scripts),
        state_(state),
        event_(event),
        arguments_(arguments),
        mark_(state),
        reader_(scripts, state) {
    ++scripts_.running_handlers;
  }
  HandlerCall(const HandlerCall&) = delete;
  HandlerCall& operator=(const HandlerCall&) = delete;
  ~HandlerCall() {
    for (const std::shared_ptr<View>& loan : loans_) *loan = {};
    --scripts_.running_handlers;
  }

  /// An empty `object` stands for the proxy at index 1.
  Result<Value> run(int handler, View object, const Type& type) {
    const Trail root(type.name());
    const Trail trail = root.field(event_.name());
    if (scripts_.running_handlers > most_nested_handlers)
      return trail.blame(ErrorCode::limit,
                         {"handlers are nested deeper than ", most_nested_handlers, " levels"});
    Outputs given;
    given.push_back(object ? lend(object) : Output{Output::Form::argument, 1});
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      Result<Output> argument = argument_at(i);
      if (!argument) return trail.blame(argument.error());
      given.push_back(std::move(*argument));
    }
    const auto wanted = static_cast<int>(arguments_.size()) + 1;
    const Result<void> ran = protect(state_, object ? 0 : 1, [&](lua_State* inner) {
      lua_rawgeti(inner, LUA_REGISTRYINDEX, handler);
      const int count = Pusher(scripts_, inner).push_all(given);
      if (lua_pcall(inner, count, wanted, 0) == LUA_OK) return wanted;
      luaL_tolstring(inner, -1, nullptr);
      return lua_error(inner);
    });
    if (!ran) return trail.blame(ran.error());
    if (lua_checkstack(state_, 2) == 0) return no_room();
    const std::string label = trail.where() + ", the handler's result";
    Result<Value> result = take_results(Trail(label));
    keep_only_owned(reader_.gifts);
    if (auto handed = result ? hand_over(scripts_, state_, reader_.gifts, {}) : Result<void>(); !handed)
      return failure(handed);
    report_memory(scripts_, state_);
    return result;
  }

 private:
  Output lend(View view) {
    if (handle_in(view) != 0) return Output::of_managed(view);
    return Output::of_loan(loans_.emplace_back(std::make_shared<View>(view)));
  }

  Result<Output> argument_at(std::size_t position) {
    const Parameter& parameter = event_.parameters()[position];
    void* const address = arguments_[position];
    if (address == nullptr) return Output{};
    if (parameter.passing() == Passing::any) return copy_out(as<View>(address), Origin::own);
    const View view = whole_object(may_change(parameter) || parameter.passing() == Passing::take
                                       ? View(parameter.type(), address)
                                       : View(parameter.type(), static_cast<const void*>(address)));
    return may_change(parameter) && (has_parts(view.type()) || needs_proxy(innermost(view)))
               ? lend(view)
               : copy_out(view, {Origin::own, true});
  }

  Result<Value> take_result(int index, const Trail& trail) {
    const CallData& call_data = *raw(event_).call_data;
    if (call_data.result_key != key_for<View>()) return reader_.make(index, call_data.result(), trail);
    const LuaValue input = scripts_.value_at(state_, index);
    const View object = input.proxy != nullptr && input.proxy->role == Role::managed
                            ? view_of(static_cast<const ObjectProxy&>(*input.proxy))
                            : View();
    if (!input.is_nil() &&
        (!object || (call_data.referent != nullptr && !object.type().derives_from(call_data.referent()))))
      return mismatch(input, "nil, or a live object of a heap that the function may return", trail);
    if (object) static_cast<const ObjectProxy&>(*input.proxy).is_new = false;
    return ValueAccess::make(call_data.result(), [&](void* storage) { ::new (storage) View(object); });
  }

  /// A nil leaves an out-parameter as it is. None changes unless all of the results are good.
  Result<Value> take_results(const Trail& trail) {
    int index = mark_.top();
    Result<Value> result = event_.return_type() != nullptr ? take_result(++index, trail) : Value();
    if (!result) return result;
    std::vector<std::pair<void*, Value>> changes;
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      const Parameter& parameter = event_.parameters()[i];
      if (!is_returned(parameter) || lua_isnil(state_, ++index) || arguments_[i] == nullptr) continue;
      Result<Value> changed = exact_copy({parameter.type(), arguments_[i]});
      if (!changed) return trail.blame(changed.error());
      const Place place{parameter.type(), address_in(*changed), false, parameter.annotation<bounded>()};
      if (auto read = reader_.read(index, place, trail.field(parameter.name())); !read) return failure(read);
      changes.emplace_back(arguments_[i], std::move(*changed));
    }
    for (auto& [address, value] : changes) assign(value.type(), address, address_in(value));
    return result;
  }

  Scripts& scripts_;
  lua_State* state_;
  const Function& event_;
  std::span<void* const> arguments_;
  StackMark mark_;
  Reader reader_;
  std::vector<std::shared_ptr<View>> loans_;
};

std::optional<Result<Value>> Scripts::handle(const Function& event, View object,
                                             std::span<void* const> arguments) {
  object = whole_object(object);
  const int handler = handler_for(object, event.name());
  if (handler == LUA_NOREF) return std::nullopt;
  const ContextScope scope(settings.context);
  return HandlerCall(*this, main, event, arguments).run(handler, object, object.type());
}

}  // namespace tain::detail::script
