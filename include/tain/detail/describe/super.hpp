// Finds the base that `tain::Super` names.
#pragma once

#include <type_traits>

#include <tain/detail/describe/backend.hpp>

namespace tain::detail {

template <class... Candidate>
struct FirstOf {};
template <class First, class... Rest>
struct FirstOf<First, Rest...> {
  using Base = First;
};

template <class Fallback, class... Candidate>
struct FirstDynamic : Fallback {};
template <class Fallback, class First, class... Rest>
struct FirstDynamic<Fallback, First, Rest...>
    : std::conditional_t<Dynamic<First>, FirstOf<First>, FirstDynamic<Fallback, Rest...>> {};

// A list may leave tain::Object out.
template <class T, class... Base>
auto super_among(Bases<Base...> /*unused*/)
    -> FirstDynamic<std::conditional_t<std::is_base_of_v<Object, T>, FirstOf<Object>, FirstOf<Base...>>,
                    Base...>;

template <class T>
struct SuperOf : decltype(super_among<T>(direct_bases<T>())) {};

}  // namespace tain::detail
