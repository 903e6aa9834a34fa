// The typed part of `visit_each`. Include <tain/tain.hpp>.
#pragma once

#include <type_traits>
#include <utility>

#include <tain/detail/type/error.hpp>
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

/// A `Result<void>` that need not be looked at. If it holds an error and never is, it ends the program with
/// that error's message.
class VisitResult {
 public:
  explicit VisitResult(Result<void> result) noexcept : result_(std::move(result)) {}
  VisitResult(VisitResult&& other) noexcept
      : result_(std::move(other.result_)), is_seen_(std::exchange(other.is_seen_, true)) {}
  ~VisitResult() {
    if (!result_ && !is_seen_) detail::stop({"visit_each failed unchecked: ", result_.error().message()});
  }

  [[nodiscard]] bool has_value() const noexcept { return seen().has_value(); }
  explicit operator bool() const noexcept { return has_value(); }
  [[nodiscard]] const Error& error() const noexcept { return seen().error(); }
  operator Result<void>() const { return seen(); }  // NOLINT(google-explicit-constructor)

 private:
  const Result<void>& seen() const noexcept { return is_seen_ = true, result_; }

  Result<void> result_;
  mutable bool is_seen_ = false;
};

template <class T, class Subject, class Visit>
VisitResult visit_each(Subject&& object, Visit&& visit, const Contexts& context) {
  constexpr bool only_reads = std::is_const_v<T> || detail::ConstSubject<std::remove_reference_t<Subject>> ||
                              detail::TakesConst<std::remove_reference_t<Visit>, T>;
  using Found = std::conditional_t<only_reads, const T, T>;
  if constexpr (std::is_invocable_v<Visit&, Found&>) {
    return VisitResult(detail::visit_values(
        object, type_of<T>(), only_reads, [&](void* found) { (void)visit(*static_cast<Found*>(found)); },
        context));
  } else {
    static_assert(sizeof(T) == 0,
                  "the callback of visit_each<T> takes a T&, or a const T& for a const object");
    return VisitResult({});
  }
}

}  // namespace tain
