// The typed part of `visit_each`. Include <tain/tain.hpp>.
#pragma once

#include <type_traits>

#include <tain/detail/type/function_ref.hpp>
#include <tain/tain.hpp>

namespace tain {
namespace detail {

Result<void> visit_values(View object, const Type& wanted, bool only_reads, FunctionRef<void(void*)> visit,
                          const Contexts& context);

/// Trying a generic callback on a const value would compile its body for that, so it is taken to change it.
template <class Visit, class T>
concept TakesConst =
    (!std::is_class_v<Visit> || requires { &Visit::operator(); }) && std::is_invocable_v<Visit&, const T&>;

/// The constness of a View says nothing of its object.
template <class Subject>
concept ConstSubject = std::is_const_v<Subject> && !std::is_same_v<Subject, const View>;

}  // namespace detail

template <class T, class Subject, class Visit>
Result<void> visit_each(Subject&& object, Visit&& visit, const Contexts& context) {
  constexpr bool only_reads = std::is_const_v<T> || detail::ConstSubject<std::remove_reference_t<Subject>> ||
                              detail::TakesConst<std::remove_reference_t<Visit>, T>;
  using Found = std::conditional_t<only_reads, const T, T>;
  if constexpr (std::is_invocable_v<Visit&, Found&>) {
    return detail::visit_values(
        object, type_of<T>(), only_reads, [&](void* found) { (void)visit(*static_cast<Found*>(found)); },
        context);
  } else {
    static_assert(sizeof(T) == 0,
                  "the callback of visit_each<T> takes a T&, or a const T& for a const object");
    return {};
  }
}

}  // namespace tain
