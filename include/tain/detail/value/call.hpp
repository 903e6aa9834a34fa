// The typed parts of a call, by name and through a handle. Include <tain/tain.hpp>.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tain/detail/value/context_scope.hpp>
#include <tain/tain.hpp>

namespace tain {
namespace detail {

class ScriptHost;

struct Argument {
  enum class Form : std::uint8_t { value, expiring, pointer, text };

  Form form = Form::value;
  View value;  // empty for a null
  std::string_view text;
  bool ends_with_call = false;  // a string that was made of a literal
};

/// A call's arguments in one of the three forms that callers give them.
struct ArgumentList {
  std::size_t size = 0;
  const Argument* typed = nullptr;
  const View* views = nullptr;
  const std::string_view* texts = nullptr;
  /// Who is to handle a script event, in place of the scripts of the object's heap.
  ScriptHost* scripts = nullptr;

  Argument operator[](std::size_t index) const noexcept {
    if (typed != nullptr) return typed[index];
    if (views != nullptr) return {Argument::Form::value, views[index], {}};
    return {Argument::Form::text, {}, texts[index]};
  }
};

/// `wanted` is the type that the result must convert to, or null. Nothing is called unless all is well.
Result<Value> call_checked(const Function& function, View object, const ArgumentList& arguments,
                           const Type* wanted);
/// The same for the overload of `name` that fits best.
Result<Value> call_checked(std::string_view name, View object, const ArgumentList& arguments,
                           const Type* wanted);

template <class A>
concept TextArgument = TextLike<A> || std::is_same_v<std::decay_t<A>, char*>;

template <class A>
concept NullArgument =
    std::is_null_pointer_v<std::remove_cvref_t<A>> || std::is_same_v<std::remove_cvref_t<A>, std::nullopt_t>;

template <class A>
concept PointerArgument = PlainPointer<std::remove_cvref_t<A>> && !TextArgument<A>;

/// A string that a call makes of a view or a pointer, and keeps until it has returned.
struct HeldText {
  explicit HeldText(std::string_view given) : text(given) {}
  explicit HeldText(const char* given) : text(given != nullptr ? given : ""), is_null(given == nullptr) {}

  std::string text;
  bool is_null = false;
};

/// An argument as the checked way takes it.
template <class A>
auto hold_argument(A&& argument) {
  if constexpr (TextArgument<A>) {
    return HeldText(argument);
  } else if constexpr (NullArgument<A>) {
    return Argument{};
  } else if constexpr (PointerArgument<A>) {
    return argument != nullptr ? Argument{Argument::Form::pointer, *argument, {}} : Argument{};
  } else {
    const bool expiring = !Erased<A> && !std::is_reference_v<A> && !std::is_const_v<A>;
    return Argument{expiring ? Argument::Form::expiring : Argument::Form::value, argument, {}};
  }
}

inline Argument as_argument(const Argument& held) noexcept { return held; }
inline Argument as_argument(HeldText&& held) noexcept {
  return held.is_null ? Argument{} : Argument{Argument::Form::expiring, held.text, {}, true};
}

template <class Returned>
const Type* wanted_type() noexcept {
  if constexpr (std::is_void_v<Returned> || std::is_same_v<Returned, Value>) {
    return nullptr;
  } else {
    return &type_of<std::conditional_t<PlainPointer<Returned>, View, Returned>>();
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
    } else if constexpr (std::is_same_v<Returned, View> || PlainPointer<Returned>) {
      const View* const view = result->get_if<View>();
      if (view == nullptr) {
        return failure(ErrorCode::unsupported,
                       {"the function returned a reference to a converted argument; ask for a copy"});
      }
      if constexpr (PlainPointer<Returned>) {
        const Returned pointer = view->get_if<std::remove_pointer_t<Returned>>();
        if (pointer != nullptr || !*view) return pointer;
        return failure(ErrorCode::wrong_type,
                       {"the function returned ", view->is_writable() ? "a " : "a const ",
                        view->type().name(), ", which is not a ", NameOf<Returned>::value.text});
      } else {
        return *view;
      }
    } else {
      if (same_type(result->type(), type_of<Returned>())) return std::move(*result->get_if<Returned>());
      const View* const view = result->get_if<View>();
      if (view != nullptr && !*view) return failure(ErrorCode::not_found, {"the function returned null"});
      return convert_to<Returned>(view != nullptr ? *view : result->view());
    }
  }
}

/// `target` is a function or a name.
template <class Returned, class Target, class... A>
TAIN_DETAIL_NOINLINE Result<Returned> call_converting(const Target& target, ScriptHost* scripts, View object,
                                                      A&&... arguments) {
  const auto run = [&](std::initializer_list<Argument> list) {
    return take_result<Returned>(
        call_checked(target, object, {.size = list.size(), .typed = list.begin(), .scripts = scripts},
                     wanted_type<Returned>()));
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
      (std::is_void_v<Returned> || (!Erased<Returned> && !PlainPointer<Returned>));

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

  /// Whether the arguments can be handed over as they are, to an object of the class with this key.
  TAIN_DETAIL_INLINE static bool is_exact(const FunctionData& function, std::uint64_t owner,
                                          const View& object) noexcept {
    const std::uint64_t offered = offers() | (object.is_writable() ? need::mutable_self : 0);
    return TAIN_DETAIL_USUALLY(function.key == handle_key(owner, key())) &&
           TAIN_DETAIL_USUALLY((function.needs & ~offered) == 0) && TAIN_DETAIL_USUALLY(object);
  }

  template <class T>
  TAIN_DETAIL_INLINE static void* address_of(T& argument) noexcept {
    if constexpr (PointerArgument<T>) {
      return const_cast<void*>(static_cast<const void*>(argument));
    } else {
      return const_cast<void*>(static_cast<const void*>(std::addressof(argument)));
    }
  }

  TAIN_DETAIL_INLINE static Result<Returned> call(const FunctionData& function, const void* object,
                                                  A&... arguments) {
    void* const addresses[sizeof...(A) == 0 ? 1 : sizeof...(A)] = {address_of(arguments)...};
    void* const self = advance(object, function.offset);
    if constexpr (std::is_void_v<Returned>) {
      function.invoke(self, addresses, nullptr);
      return {};
    } else {
      alignas(Returned) std::byte storage TAIN_DETAIL_UNZEROED[sizeof(Returned)];
      function.invoke(self, addresses, storage);
      const Made made{std::launder(reinterpret_cast<Returned*>(storage))};
      return std::move(*made.value);
    }
  }

  /// The view comes in pieces, so that the usual case can keep it in registers.
  TAIN_DETAIL_NOINLINE static Result<Returned> call_inexact(const Function& function, const Type& type,
                                                            void* address, bool writable, A&&... arguments) {
    const View object = writable             ? View(type, address)
                        : address != nullptr ? View(type, static_cast<const void*>(address))
                                             : View(type);
    // A handle that was taken from a base of the object's class needs no conversion either.
    const std::uint64_t owner = handle_key(raw(function).key, key());
    const std::size_t base = offset_of_base(type, owner);
    if (base != not_a_base && is_exact(raw(function), owner, object))
      return call(raw(function), advance(address, base), arguments...);
    return call_converting<Returned>(function, nullptr, object, std::forward<A>(arguments)...);
  }

 private:
  struct Made {
    Returned* value;
    ~Made() { value->~Returned(); }
  };
};

}  // namespace detail

template <class Returned, class... Argument>
Result<Returned> call(View object, std::string_view name, Argument&&... arguments) {
  using Site = detail::CallSite<Returned, Argument...>;
  if constexpr (Site::can_be_exact) {
    const Function* const first = object.type().find_function(name);
    if (first != nullptr && !raw(*first).overloaded &&
        Site::is_exact(raw(*first), raw(object.type()).key, object))
      return Site::call(raw(*first), object.address(), arguments...);
  }
  return detail::call_converting<Returned>(name, nullptr, object, std::forward<Argument>(arguments)...);
}

template <class Returned, class... Argument>
TAIN_DETAIL_INLINE Result<Returned> Function::call(const View& object, Argument&&... arguments) const {
  using Site = detail::CallSite<Returned, Argument...>;
  if constexpr (Site::can_be_exact) {
    if (Site::is_exact(data_, raw(object.type()).key, object)) [[likely]]
      return Site::call(data_, object.address(), arguments...);
    Result<Returned> slow TAIN_DETAIL_UNZEROED =
        Site::call_inexact(*this, object.type(), detail::address_in(object), object.is_writable(),
                           std::forward<Argument>(arguments)...);
    return detail::unpacked(std::move(slow));
  } else {
    return detail::call_converting<Returned>(*this, nullptr, object, std::forward<Argument>(arguments)...);
  }
}

template <class Returned, class... Argument>
Result<Returned> call_with(const Contexts& context, View object, std::string_view name,
                           Argument&&... arguments) {
  const detail::ContextScope scope(context);
  return tain::call<Returned>(object, name, std::forward<Argument>(arguments)...);
}

template <class Returned, class... Argument>
Result<Returned> Function::call_with(const Contexts& context, const View& object,
                                     Argument&&... arguments) const {
  const detail::ContextScope scope(context);
  return call<Returned>(object, std::forward<Argument>(arguments)...);
}

}  // namespace tain
