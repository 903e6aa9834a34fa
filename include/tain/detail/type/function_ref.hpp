// Passes a lambda to a function that is not a template.
#pragma once

#include <type_traits>
#include <utility>

namespace tain::detail {

template <class Signature>
class FunctionRef;

/// Refers to a callable, which must outlive it. Unlike std::function it never allocates, and costs one small
/// function for each lambda.
template <class Returned, class... Argument>
class FunctionRef<Returned(Argument...)> {
 public:
  template <class Callable>
    requires(!std::is_same_v<Callable, FunctionRef>)
  FunctionRef(const Callable& callable) noexcept  // NOLINT(google-explicit-constructor)
      : callable_(&callable), call_([](const void* erased, Argument... arguments) -> Returned {
          return (*static_cast<const Callable*>(erased))(std::forward<Argument>(arguments)...);
        }) {}

  Returned operator()(Argument... arguments) const {
    return call_(callable_, std::forward<Argument>(arguments)...);
  }

 private:
  const void* callable_;
  Returned (*call_)(const void*, Argument...);
};

}  // namespace tain::detail
