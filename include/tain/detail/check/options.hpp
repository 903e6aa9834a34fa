// What a user can tell the check of a registry.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <tain/value.hpp>

namespace tain {
namespace detail::checking {
class Stock;
}  // namespace detail::checking

/// A value for the check to use. It converts from a value of any reflected type, and owns it.
class CheckSample {
 public:
  /// If `T` has an `operator==`, a copy that Tain makes must equal the sample by it.
  template <class T>
    requires(!std::is_same_v<T, CheckSample> && !detail::Erased<T> && !detail::TextLike<T>)
  CheckSample(T value)  // NOLINT(google-explicit-constructor)
      : value_(std::make_shared<Value>(std::move(value))) {
    if constexpr (std::equality_comparable<T>)
      equals_ = [](const void* a, const void* b) -> bool { return detail::as<T>(a) == detail::as<T>(b); };
  }

 private:
  friend detail::checking::Stock;

  std::shared_ptr<const Value> value_;
  bool (*equals_)(const void* a, const void* b) = nullptr;
};

/// How `check_registry` makes its values.
struct CheckOptions {
  /// A type that has samples gets no made-up values, wherever it occurs. Give them for a class whose hooks
  /// rely on an invariant, and for an adapter or setter that takes few values.
  std::vector<CheckSample> samples{};
  /// The same seed gives the same values.
  std::uint64_t seed = 1;
  /// How many objects of each class go through each layer, beside a default one. It is raised so that every
  /// sample is used.
  std::size_t rounds = 4;
};

}  // namespace tain
