// What a table holds of a class's `as_factory`, and how a container takes the objects that it makes.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

#include <tain/detail/type/context_need.hpp>
#include <tain/detail/type/data.hpp>

namespace tain::detail {

/// A source of new objects that cannot fail: the contexts have been found, and a factory that may refuse has
/// made its objects already. Any other makes each in its final place, so it need not be movable.
struct Supply {
  const Factory* factory = nullptr;
  void* const* contexts = nullptr;
  /// The next of the objects that were made ahead.
  std::byte* ready = nullptr;
};

struct Factory {
  static constexpr std::size_t most_contexts = 8;

  Slice<ContextNeed> needs;
  /// Constructs the next object of a supply, on storage that it zeroes first.
  void (*place)(void* storage, Supply& supply) = nullptr;
  /// The same from the contexts alone. Only a factory that may refuse has it.
  Result<void> (*attempt)(void* storage, void* const* contexts) = nullptr;
  /// For a class whose objects know their type: storage from where `new` would take it.
  void* (*allocate)() = nullptr;
  void (*deallocate)(void* storage) = nullptr;
};

template <class T>
struct FactoryOf : Factory {
  T (*next)(Supply& supply) = nullptr;
};

template <class T>
T take(Supply& supply);

/// Given to a container's `emplace`, it has the object constructed there with no move.
template <class T>
struct Supplied {
  Supply& supply;
  operator T() const { return take<T>(supply); }  // NOLINT(google-explicit-constructor)
};

template <class T>
struct FirstAlternative {};
template <template <class...> class Variant, class First, class... Other>
  requires(standard_family<Variant<First, Other...>> == Standard::variant)
struct FirstAlternative<Variant<First, Other...>> {
  using Value = First;
};

template <class T>
concept HasFirstAlternative = requires { typename FirstAlternative<T>::Value; };

/// The next object. A variant starts as its first alternative.
template <class T>
T take(Supply& supply) {
  if constexpr (HasFirstAlternative<T>) {
    return T(std::in_place_index<0>, Supplied<typename FirstAlternative<T>::Value>{supply});
  } else {
    return static_cast<const FactoryOf<T>*>(supply.factory)->next(supply);
  }
}

/// A sequence that is constructed from a range of these neither copies nor moves an element.
template <class T>
struct SupplyIterator {
  // NOLINTBEGIN(readability-identifier-naming)
  using iterator_category = std::forward_iterator_tag;
  using value_type = Supplied<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = Supplied<T>;
  // NOLINTEND(readability-identifier-naming)

  Supplied<T> operator*() const noexcept { return {*supply}; }
  SupplyIterator& operator++() noexcept { return ++position, *this; }
  SupplyIterator operator++(int) noexcept { return {supply, position++}; }
  bool operator==(const SupplyIterator& other) const noexcept { return position == other.position; }

  Supply* supply = nullptr;
  std::size_t position = 0;
};

}  // namespace tain::detail
