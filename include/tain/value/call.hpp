// Calling functions by name or through a handle, with typed arguments, Views or text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <tain/value/access.hpp>
#include <tain/value/binding.hpp>

namespace tain {
namespace detail {

template <class A>
concept TextArgument = TextLike<A> || std::is_same_v<std::decay_t<A>, char*>;

template <class A>
concept NullArgument =
    std::is_null_pointer_v<std::remove_cvref_t<A>> || std::is_same_v<std::remove_cvref_t<A>, std::nullopt_t>;

template <class A>
concept PointerArgument = std::is_pointer_v<std::remove_cvref_t<A>> && !TextArgument<A>;

/// An argument as the checked way takes it. It lives until the call has returned.
template <class A>
auto hold_argument(A&& argument) {
  if constexpr (TextArgument<A>) {
    return std::string(argument);
  } else if constexpr (NullArgument<A>) {
    return Argument{};
  } else if constexpr (PointerArgument<A>) {
    return argument != nullptr ? Argument{Argument::Form::value, *argument, {}} : Argument{};
  } else {
    const bool expiring = !Erased<A> && !std::is_reference_v<A> && !std::is_const_v<A>;
    return Argument{expiring ? Argument::Form::expiring : Argument::Form::value, argument, {}};
  }
}

inline Argument as_argument(const Argument& held) noexcept { return held; }
inline Argument as_argument(std::string&& held) noexcept { return {Argument::Form::expiring, held, {}}; }

template <class Returned>
const Type* wanted_type() noexcept {
  if constexpr (std::is_void_v<Returned> || std::is_same_v<Returned, Value>) {
    return nullptr;
  } else {
    return &type_of<std::conditional_t<std::is_pointer_v<Returned>, View, Returned>>();
  }
}

template <class Returned>
Result<Returned> take_result(Result<Value> result) {
  if constexpr (std::is_same_v<Returned, Value>) {
    return result;
  } else {
    if (!result) return failure(result);
    if constexpr (std::is_void_v<Returned>) {
      return {};
    } else if constexpr (std::is_same_v<Returned, View>) {
      return *result->get_if<View>();
    } else if constexpr (std::is_pointer_v<Returned>) {
      const View view = *result->get_if<View>();
      const Returned pointer = view.get_if<std::remove_pointer_t<Returned>>();
      if (pointer != nullptr || !view) return pointer;
      return failure(ErrorCode::wrong_type,
                     {"the function returned ", view.is_writable() ? "a " : "a const ", view.type().name(),
                      ", which is not a ", NameOf<Returned>::value.text});
    } else {
      if (same_type(result->type(), type_of<Returned>())) return std::move(*result->get_if<Returned>());
      const View* const view = result->get_if<View>();
      return convert_to<Returned>(view != nullptr ? *view : result->view());
    }
  }
}

template <class Returned, class... A>
TAIN_DETAIL_NOINLINE Result<Returned> call_converting(Target target, View object, A&&... arguments) {
  const auto run = [&](std::initializer_list<Argument> list) {
    return take_result<Returned>(
        call_checked(target, object, {list.begin(), list.size()}, wanted_type<Returned>()));
  };
  return run({as_argument(hold_argument(std::forward<A>(arguments)))...});
}

/// What a call site knows at compile time, in the terms of a function's entry.
template <class Returned, class... A>
struct CallSite {
  template <class T>
  using Target = std::conditional_t<PointerArgument<T>, std::remove_pointer_t<std::remove_cvref_t<T>>,
                                    std::remove_reference_t<T>>;

  static constexpr bool can_be_exact =
      ((!TextArgument<A> && !NullArgument<A> && !Erased<A>) && ...) && sizeof...(A) <= need::max_parameters &&
      (std::is_void_v<Returned> || (!Erased<Returned> && !std::is_pointer_v<Returned>));

  static consteval std::uint64_t key() noexcept {
    std::uint64_t parameters = 0;
    ((parameters = next_parameter_key(parameters,
                                      key_for<std::remove_cv_t<Target<A>>>() + (PointerArgument<A> ? 1 : 0))),
     ...);
    if constexpr (std::is_void_v<Returned>) {
      return parameters;
    } else {
      return parameters + key_for<Returned>();
    }
  }

  static consteval std::uint64_t offers() noexcept {
    std::uint64_t bits = 0;
    [[maybe_unused]] std::size_t position = 0;
    ((bits |= std::is_const_v<Target<A>>                     ? 0
              : std::is_reference_v<A> || PointerArgument<A> ? need::mutable_argument(position)
                                                             : need::expiring_argument(position),
      ++position),
     ...);
    return bits;
  }

  TAIN_DETAIL_INLINE static bool is_exact(const FunctionData& function, const View& object) noexcept {
    return function.key == handle_key(raw(object.type()).key, key()) &&
           (function.needs & ~(offers() | (object.is_writable() ? need::mutable_self : 0))) == 0 && object;
  }

  template <class T>
  TAIN_DETAIL_INLINE static void* address_of(T& argument) noexcept {
    if constexpr (PointerArgument<T>) {
      return const_cast<void*>(static_cast<const void*>(argument));
    } else {
      return const_cast<void*>(static_cast<const void*>(std::addressof(argument)));
    }
  }

  TAIN_DETAIL_INLINE static Result<Returned> call(const FunctionData& function, const View& object,
                                                  A&... arguments) {
    void* const addresses[] = {address_of(arguments)..., nullptr};
    void* const self = advance(object.address(), function.offset);
    if constexpr (std::is_void_v<Returned>) {
      function.invoke(self, addresses, nullptr);
      return {};
    } else {
      alignas(Returned) std::byte storage[sizeof(Returned)];
      function.invoke(self, addresses, storage);
      const std::unique_ptr<Returned, decltype([](Returned* made) { std::destroy_at(made); })> made(
          std::launder(reinterpret_cast<Returned*>(storage)));
      return std::move(*made);
    }
  }
};

template <class Given>
Result<Value> call_erased(Target target, View object, std::span<const Given> given) {
  std::vector<Argument> arguments;
  arguments.reserve(given.size());
  for (const Given& one : given) {
    if constexpr (std::is_same_v<Given, View>) {
      arguments.push_back({Argument::Form::value, one, {}});
    } else {
      arguments.push_back({Argument::Form::text, {}, one});
    }
  }
  return call_checked(target, object, arguments, nullptr);
}

}  // namespace detail

/// Calls the overload of `name` that the arguments fit best, and converts its result to `Returned`; `void`
/// drops it. Arguments convert as in `set`. If they do not fit, nothing is called. For a static function,
/// `object` may be `tain::View(type)`.
template <class Returned = void, class... Argument>
Result<Returned> call(View object, std::string_view name, Argument&&... arguments) {
  using Site = detail::CallSite<Returned, Argument...>;
  if constexpr (Site::can_be_exact) {
    const Function* const first = object.type().find_function(name);
    // A const function may have a twin that a mutable object prefers.
    if (first != nullptr && Site::is_exact(raw(*first), object) &&
        !(raw(*first).overloaded && first->is_const())) {
      return Site::call(raw(*first), object, arguments...);
    }
  }
  return detail::call_converting<Returned>({nullptr, name}, object, std::forward<Argument>(arguments)...);
}

/// Like `call`. The result is an empty Value for a function that returns nothing. An out-parameter needs a
/// writable view of exactly its type, and an empty view is a null pointer.
inline Result<Value> call_views(View object, std::string_view name, std::span<const View> arguments) {
  return detail::call_erased({nullptr, name}, object, arguments);
}

/// Like `call_views`, with each argument as `set_text` takes it. What the function writes to an out-parameter
/// is dropped.
inline Result<Value> call_text(View object, std::string_view name,
                               std::span<const std::string_view> arguments) {
  return detail::call_erased({nullptr, name}, object, arguments);
}

template <class Returned, class... Argument>
TAIN_DETAIL_INLINE Result<Returned> Function::call(const View& object, Argument&&... arguments) const {
  using Site = detail::CallSite<Returned, Argument...>;
  if constexpr (Site::can_be_exact) {
    if (Site::is_exact(data_, object)) [[likely]]
      return Site::call(data_, object, arguments...);
  }
  return detail::call_converting<Returned>({this, {}}, object, std::forward<Argument>(arguments)...);
}

inline Result<Value> Function::call_views(const View& object, std::span<const View> arguments) const {
  return detail::call_erased({this, {}}, object, arguments);
}

inline Result<Value> Function::call_text(const View& object,
                                         std::span<const std::string_view> arguments) const {
  return detail::call_erased({this, {}}, object, arguments);
}

}  // namespace tain
