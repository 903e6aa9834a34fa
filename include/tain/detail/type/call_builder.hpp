// Builds a function's entry from its C++ type: its parameters and the thunks that call it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <tain/detail/type/late_link.hpp>
#include <tain/detail/type/lifetime.hpp>
#include <tain/detail/type/ops.hpp>
#include <tain/detail/type/queries.hpp>

namespace tain::detail {

/// 0 outside a heap. Defined with tain::Object.
inline Handle managed_handle(const Object& object) noexcept;

template <class T>
concept TextLike =
    std::is_same_v<std::remove_cvref_t<T>, std::string_view> || std::is_same_v<std::decay_t<T>, const char*>;

/// A standard container claims a copy constructor even where its elements have none.
template <class T>
inline constexpr bool is_copyable = std::is_copy_constructible_v<T>;
template <template <class...> class Container, class... Part>
  requires(standard_family<Container<Part...>> > Standard::duration &&
           standard_family<Container<Part...>> != Standard::pointer &&
           standard_family<Container<Part...>> != Standard::weak_pointer)
inline constexpr bool is_copyable<Container<Part...>> = (is_copyable<Part> && ...);
template <template <class, std::size_t> class Array, class Element, std::size_t Size>
  requires(standard_family<Array<Element, Size>> == Standard::array)
inline constexpr bool is_copyable<Array<Element, Size>> = is_copyable<Element>;

/// A parameter of C++ type `P`: the type of value that the caller supplies, and how it is handed over.
template <class P, bool IsSetter = false>
struct ParameterTraits {
  using Bare = std::remove_cvref_t<P>;
  static constexpr bool is_pointer = PlainPointer<Bare> && !TextLike<P> && !(IsSetter && ClassPointer<Bare>);
  using Stored =
      std::conditional_t<TextLike<P>, std::string,
                         std::conditional_t<is_pointer, std::remove_cv_t<std::remove_pointer_t<Bare>>, Bare>>;
  static constexpr bool is_late = (is_pointer || std::is_reference_v<P>) && !std::is_same_v<Bare, View> &&
                                  is_only_declared<Stored, ParameterTraits>();

  static consteval Passing passing() noexcept {
    if constexpr (std::is_same_v<Bare, View>) {
      return Passing::any;
    } else if constexpr (is_pointer) {
      return std::is_const_v<std::remove_pointer_t<Bare>> ? Passing::const_pointer : Passing::pointer;
    } else if constexpr (std::is_lvalue_reference_v<P>) {
      return std::is_const_v<std::remove_reference_t<P>> ? Passing::in : Passing::out;
    } else if constexpr (std::is_rvalue_reference_v<P>) {
      return Passing::take;
    } else {
      return is_copyable<Bare> ? Passing::in : Passing::take;
    }
  }

  static consteval std::uint64_t key() noexcept {
    return early_key_for<Stored, is_late>() + (is_pointer ? 1 : 0);
  }

  static consteval std::string_view problem() noexcept {
    if constexpr (std::is_same_v<Bare, View>) {
      return "";
    } else if constexpr ((is_pointer || TextLike<P>) && std::is_same_v<P, Bare&>) {
      return "a reference to a pointer or string view";
    } else if constexpr (is_late) {
      return "";
    } else {
      // The getter says whether the property is a link.
      return IsSetter && is_link_type<Stored> ? "" : problem_with<Stored>;
    }
  }

  static decltype(auto) from(void* argument) noexcept {
    if constexpr (is_pointer) {
      return static_cast<Bare>(argument);
    } else if constexpr (std::is_same_v<Bare, std::string_view>) {
      return std::string_view(as<std::string>(argument));
    } else if constexpr (TextLike<P>) {
      return as<std::string>(argument).c_str();
    } else if constexpr (passing() == Passing::take) {
      return std::move(as<Stored>(argument));
    } else if constexpr (passing() == Passing::in) {
      return std::as_const(as<Stored>(argument));
    } else {
      return as<Stored>(argument);
    }
  }
};

template <class R>
struct Unwrapped {
  using Payload = R;
  static constexpr bool fallible = false;
};
template <class T>
struct Unwrapped<Result<T>> {
  using Payload = T;
  static constexpr bool fallible = true;
};

/// A result of C++ type `R`. A getter's is always a copy, because its property is a value.
template <class R, bool IsGetter>
struct ReturnTraits : Unwrapped<R> {
  using Payload = typename Unwrapped<R>::Payload;
  using Bare = std::remove_cvref_t<Payload>;
  using Target = std::remove_cv_t<std::remove_pointer_t<Bare>>;
  static constexpr bool is_late = !IsGetter && (std::is_pointer_v<Bare> || std::is_reference_v<Payload>) &&
                                  is_only_declared<Target, ReturnTraits>();

  static consteval bool is_view() noexcept {
    if constexpr (IsGetter || TextLike<Payload> || (std::is_pointer_v<Bare> && !PlainPointer<Bare>) ||
                  !(std::is_pointer_v<Bare> || std::is_reference_v<Payload>)) {
      return false;
    } else if constexpr (is_late) {
      return true;
    } else if constexpr (!problem_with<Target>.empty()) {
      return false;
    } else {
      return std::is_pointer_v<Bare> || shape_of<Target> == Shape::record || !is_copyable<Target>;
    }
  }
  using Stored =
      std::conditional_t<TextLike<Payload>, std::string, std::conditional_t<is_view(), View, Bare>>;

  /// Whether it is a reference that comes back as a copy, though a script could write to its parts.
  static consteval bool copies_parts() noexcept {
    if constexpr (IsGetter || !std::is_lvalue_reference_v<R> || std::is_pointer_v<Bare> || TextLike<R> ||
                  std::is_same_v<Stored, View>) {
      return false;
    } else {
      return contents_for(shape_of<Bare>) != Contents::nothing;
    }
  }

  static consteval std::string_view problem() noexcept {
    if constexpr (std::is_void_v<Stored> || (std::is_same_v<Stored, View> && !IsGetter)) {
      return "";
    } else if constexpr (std::is_lvalue_reference_v<Payload> && problem_with<Stored>.empty()) {
      return is_copyable<Stored> ? "" : "a reference to a value that cannot be copied";
    } else {
      return problem_with<Stored>;
    }
  }

  template <class Returned>
  static void store(void* result, Returned&& returned) {
    if constexpr (std::is_same_v<Bare, const char*>) {
      ::new (result) Stored(returned != nullptr ? returned : "");
    } else if constexpr (PlainPointer<Bare> && !IsGetter) {
      returned != nullptr ? ::new (result) Stored(*returned) : ::new (result) Stored();
    } else {
      detail::give_type(::new (result) Stored(std::forward<Returned>(returned)));
    }
  }
};

consteval Parameter make_parameter(ParameterInfo info, TypeLink type, Passing passing,
                                   bool has_default) noexcept {
  return Parameter({info.name, type, info.marks, passing, has_default});
}

/// What a call must offer for these parameters.
consteval std::uint64_t needs_of(Slice<Parameter> parameters) noexcept {
  std::uint64_t needs = 0;
  for (std::size_t i = 0; i != parameters.count; ++i) {
    const ParameterData& parameter = raw(parameters.first[i]);
    if (parameter.passing == Passing::out || parameter.passing == Passing::pointer)
      needs |= need::mutable_argument(i);
    if (parameter.passing == Passing::take) needs |= need::expiring_argument(i);
    if ((parameter.marks->flags & flag::bounded) != 0) needs |= need::checks;
  }
  return needs;
}

template <class Callee, Flags Roles, bool IsStatic, bool IsConst, class R, class... P>
struct Caller {
  using Self = std::conditional_t<IsConst, const typename Callee::Owner, typename Callee::Owner>;
  using Return = ReturnTraits<R, (Roles & flag::getter) != 0>;
  static constexpr std::size_t arity = sizeof...(P);

  template <class Given>
  using Taken = ParameterTraits<Given, (Roles & flag::setter) != 0>;
  template <std::size_t Position>
  using Nth = Taken<std::tuple_element_t<Position, std::tuple<P...>>>;

  template <std::size_t... Position>
  static consteval bool accepts(std::index_sequence<Position...> /*unused*/) noexcept {
    return requires(Self* self, void* argument) {
      Callee::call_with_defaults(self, Nth<Position>::from(argument)...);
    };
  }

  template <std::size_t Count = arity>
  static consteval std::size_t required() noexcept {
    if constexpr (Count > 0 && (Roles & flag::listed) != 0) {
      if constexpr (accepts(std::make_index_sequence<Count - 1>{})) return required<Count - 1>();
    }
    return Count;
  }

  template <std::size_t... Position>
  static R call([[maybe_unused]] void* self, [[maybe_unused]] void* const* arguments,
                std::index_sequence<Position...> /*unused*/) {
    if constexpr (sizeof...(Position) < arity) {
      return Callee::call_with_defaults(static_cast<Self*>(self),
                                        Nth<Position>::from(arguments[Position])...);
    } else if constexpr (IsStatic) {
      return Callee::pointer(Nth<Position>::from(arguments[Position])...);
    } else {
      // GCC 16 checks access on a spliced call but not on a pointer to member.
      return (static_cast<Self*>(self)->*Callee::pointer)(Nth<Position>::from(arguments[Position])...);
    }
  }

  template <std::size_t Count>
  static void invoke(void* self, void* const* arguments, [[maybe_unused]] void* result) {
    constexpr std::make_index_sequence<Count> given{};
    if constexpr (Return::fallible) {
      R returned = call(self, arguments, given);
      if (!returned) {
        as<Outcome>(result).status = failure(returned);
      } else if constexpr (!std::is_void_v<typename Return::Stored>) {
        Return::store(as<Outcome>(result).value, std::move(*returned));
      }
    } else if constexpr (std::is_void_v<R>) {
      call(self, arguments, given);
    } else if constexpr (std::is_pointer_v<typename Return::Bare>) {
      Return::store(result, call(self, arguments, given));
    } else {
      // In place, since the value may be one that cannot be moved.
      detail::give_type(::new (result) typename Return::Stored(call(self, arguments, given)));
    }
  }

  template <std::size_t... Extra>
  TAIN_DETAIL_TABLE static constexpr Invoker invokers[] = {&invoke<required() + Extra>...};

  template <std::size_t Count, class Made = View>
  static void invoke_for_view(void* self, void* const* arguments, void* result) {
    ::new (result) Made(call(self, arguments, std::make_index_sequence<Count>{}));
  }

  template <std::size_t... Extra>
  TAIN_DETAIL_TABLE static constexpr Invoker view_invokers[] = {&invoke_for_view<required() + Extra>...};

  template <std::size_t... Position>
  TAIN_DETAIL_TABLE static constexpr Parameter parameters[] = {
      make_parameter(Callee::parameter(Position),
                     link_for<Callee, Roles, typename Nth<Position>::Stored, Nth<Position>::is_late>(),
                     Nth<Position>::passing(), Position >= required())...};

  static consteval std::string_view problem() noexcept {
    std::string_view found = arity > need::max_parameters ? "more than 31 parameters" : Return::problem();
    if ((Roles & flag::as_link) != 0 && found == link_problem) found = "";
    ((found = found.empty() ? Taken<P>::problem() : found), ...);
    return found;
  }

  template <std::size_t... Position, std::size_t... Extra>
  static consteval CallData make(std::index_sequence<Position...> /*unused*/,
                                 std::index_sequence<Extra...> /*unused*/) {
    CallData call_data{
        .invokers = invokers<Extra...>,
        .arity = arity,
        .required = static_cast<std::uint32_t>(required()),
        .needs = (IsStatic || IsConst ? 0 : need::mutable_self) | (Return::fallible ? need::checks : 0),
        .is_static = IsStatic,
        .is_const = IsConst,
        .is_fallible = Return::fallible,
        .problem = {}};
    if constexpr (arity > 0) call_data.parameters = parameters<Position...>;
    ((call_data.parameters_key = next_parameter_key(call_data.parameters_key, Taken<P>::key())), ...);
    call_data.needs |= needs_of({call_data.parameters, arity});
    if constexpr (!std::is_void_v<typename Return::Stored>) {
      call_data.result = &link_to<typename Return::Stored>;
      call_data.result_key = key_for<typename Return::Stored>();
    }
    if constexpr ((Roles & flag::script_event) != 0) {
      call_data.needs |= need::checks;
      if constexpr (std::is_convertible_v<const Self*, const Object*>)
        call_data.handle = [](const void* self) { return detail::managed_handle(as<Self>(self)); };
    }
    if constexpr (Return::is_view()) {
      // A reference to anything but a record would have been returned as a copy.
      call_data.referent = link_for<Callee, Roles, typename Return::Target, Return::is_late,
                                    !std::is_pointer_v<typename Return::Bare>>();
    }
    if constexpr ((Roles & (flag::callable | flag::script_event)) != 0 && Return::copies_parts())
      call_data.view_invokers = view_invokers<Extra...>;
    if constexpr ((Roles & flag::getter) != 0)
      call_data.value =
          &FieldOf<std::conditional_t<(Roles & flag::as_link) != 0, Linked<typename Return::Stored>,
                                      typename Return::Stored>>::value;
    if constexpr ((Roles & flag::setter) != 0 && arity == 1)
      call_data.value = &FieldOf<typename Nth<0>::Stored>::value;
    return call_data;
  }

  static consteval CallData make() {
    if constexpr (!problem().empty()) {
      return {.problem = problem()};
    } else {
      return make(std::make_index_sequence<arity>{}, std::make_index_sequence<arity - required() + 1>{});
    }
  }
};

// Deduction also matches the noexcept form of each.
template <class Callee, Flags Roles>
struct CallerFor {
  template <class R, class... P>
  static auto of(R (*)(P...)) -> Caller<Callee, Roles, true, false, R, P...>;
  template <class R, class C, class... P>
  static auto of(R (C::*)(P...)) -> Caller<Callee, Roles, false, false, R, P...>;
  template <class R, class C, class... P>
  static auto of(R (C::*)(P...) &) -> Caller<Callee, Roles, false, false, R, P...>;
  template <class R, class C, class... P>
  static auto of(R (C::*)(P...) const) -> Caller<Callee, Roles, false, true, R, P...>;
  template <class R, class C, class... P>
  static auto of(R (C::*)(P...) const&) -> Caller<Callee, Roles, false, true, R, P...>;

  static consteval CallData make() {
    if constexpr (requires { of(Callee::pointer); }) {
      return decltype(of(Callee::pointer))::make();
    } else {
      return {.problem = "an rvalue or volatile object, or C varargs"};
    }
  }
};

template <class Callee, Flags Roles>
struct CallDataOf {
  TAIN_DETAIL_TABLE static constexpr CallData value = CallerFor<Callee, Roles>::make();
};

}  // namespace tain::detail
