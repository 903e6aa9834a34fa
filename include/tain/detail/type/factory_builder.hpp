// Builds the entry of an `as_factory` function from its C++ type.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tain/detail/type/call_builder.hpp>
#include <tain/detail/type/factory.hpp>

namespace tain::detail {

/// What a parameter of type `P` refers or points to.
template <class P>
using ContextIn =
    std::conditional_t<std::is_pointer_v<P>, std::remove_pointer_t<P>, std::remove_reference_t<P>>;

template <class P>
concept ContextParameter = (std::is_pointer_v<P> || std::is_lvalue_reference_v<P>) &&
                           std::is_class_v<ContextIn<P>> && !std::is_volatile_v<ContextIn<P>>;

template <class Callee, class R, class... P>
struct FactoryCaller {
  using T = typename Callee::Owner;
  static constexpr bool may_refuse = std::is_same_v<R, Result<T>>;

  template <class Parameter>
  static Parameter context_as(void* context) noexcept {
    if constexpr (std::is_pointer_v<Parameter>) {
      return static_cast<Parameter>(context);
    } else {
      return *static_cast<ContextIn<Parameter>*>(context);
    }
  }

  template <std::size_t... Position>
  static R call([[maybe_unused]] void* const* contexts, std::index_sequence<Position...> /*unused*/) {
    return Callee::pointer(context_as<P>(contexts[Position])...);
  }

  static T next(Supply& supply) {
    if constexpr (may_refuse) {
      return T(std::move(as<T>(std::exchange(supply.ready, supply.ready + sizeof(T)))));
    } else {
      return call(supply.contexts, std::index_sequence_for<P...>{});
    }
  }

  /// As `construct_zeroed`, but the class may have no constructor that Tain can call.
  static void place(void* storage, Supply& supply) {
    std::memset(storage, 0, sizeof(T));
    memory_barrier(storage);
    T* const object = ::new (storage) T(next(supply));
    memory_barrier(storage);
    detail::give_type(object);
  }

  static Result<void> attempt(void* storage, void* const* contexts) {
    R made = call(contexts, std::index_sequence_for<P...>{});
    if (!made) return failure(made);
    Supply supply{.ready = reinterpret_cast<std::byte*>(std::addressof(*made))};
    place(storage, supply);
    return {};
  }

  static void* allocate() {
    Allocation<T> storage;
    return std::exchange(storage.address, nullptr);
  }
  static void deallocate(void* storage) { const Allocation<T> freed(storage); }

  /// Each follows "is an as_factory, so it must".
  static consteval std::string_view problem() noexcept {
    if constexpr (!std::is_same_v<R, T> && !may_refuse) {
      return "return its own class by value, or a tain::Result of it";
    } else if constexpr (!(ContextParameter<P> && ...)) {
      return "take only contexts, each a reference or a pointer to a class";
    } else if constexpr (sizeof...(P) > Factory::most_contexts) {
      return "take at most eight contexts";
    } else if constexpr (!std::is_destructible_v<T>) {
      return "be of a class with a public destructor";
    } else if constexpr (may_refuse && !std::is_move_constructible_v<T>) {
      return "return the class itself, which cannot be moved out of a tain::Result";
    } else {
      return "";
    }
  }

  TAIN_DETAIL_TABLE static constexpr ContextNeed needs[] = {context_need<ContextIn<P>>..., {}};
};

template <class Caller, class T = typename Caller::T>
consteval FactoryOf<T> make_factory() noexcept {
  FactoryOf<T> factory{{{Caller::needs, std::size(Caller::needs) - 1}, &Caller::place}, &Caller::next};
  if constexpr (Caller::may_refuse) factory.attempt = &Caller::attempt;
  if constexpr (Dynamic<T>) {
    factory.allocate = &Caller::allocate;
    factory.deallocate = &Caller::deallocate;
  }
  return factory;
}

template <class Caller>
TAIN_DETAIL_TABLE inline constexpr auto factory_of = make_factory<Caller>();

/// Its parameters are no values, so they need no tables, and may be of classes that are only declared.
template <class Callee, Flags Roles>
  requires((Roles & flag::as_factory) != 0)
struct CallDataOf<Callee, Roles> {
  template <class R, class... P>
  static auto of(R (*)(P...)) -> FactoryCaller<Callee, R, P...>;

  static consteval CallData make() {
    if constexpr (Roles != flag::as_factory) {
      return {.problem = "have no other role; give that to a second function"};
    } else if constexpr (!requires { of(Callee::pointer); }) {
      return {.problem = "be static, with no C varargs"};
    } else if constexpr (using Caller = decltype(of(Callee::pointer)); !Caller::problem().empty()) {
      return {.problem = Caller::problem()};
    } else {
      return {.is_static = true, .factory = &factory_of<Caller>, .problem = {}};
    }
  }
  TAIN_DETAIL_TABLE static constexpr CallData value = make();
};

}  // namespace tain::detail
