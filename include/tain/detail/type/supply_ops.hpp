// How the standard containers take parts that only a factory can make.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <tain/detail/type/support.hpp>

namespace tain::detail {

template <class T, class Iterator = SupplyIterator<typename T::value_type>>
bool supply_sequence(void* address, std::size_t size, Supply& supply) {
  T& sequence = *static_cast<T*>(address);
  if (size > sequence.max_size()) return false;
  if constexpr (HasOwnMemory<T>) {
    sequence = T(Iterator{&supply, 0}, Iterator{&supply, size}, sequence.get_allocator());
  } else {
    sequence = T(Iterator{&supply, 0}, Iterator{&supply, size});
  }
  return true;
}

/// A flat map, which has no nodes to move, also takes a supply with no factory, and moves its `ready` in.
template <class T>
void* supply_map(void* address, void* key, Supply& supply) {
  T& map = *static_cast<T*>(address);
  auto& moved = *static_cast<typename T::key_type*>(key);
  using Mapped = typename T::mapped_type;
  const auto put = [&](auto&& value) -> void* {
    if constexpr (AdapterFor<T>::repeats) {
      return std::addressof((*map.emplace(std::move(moved), std::forward<decltype(value)>(value))).second);
    } else {
      const auto [position, added] = map.try_emplace(std::move(moved), std::forward<decltype(value)>(value));
      return added ? std::addressof((*position).second) : nullptr;
    }
  };
  if constexpr (!requires { typename T::node_type; }) {
    if (supply.factory == nullptr) return put(std::move(*reinterpret_cast<Mapped*>(supply.ready)));
  }
  const Supplied<Mapped> value{supply};
  return put(value);
}

template <class T, class A = AdapterFor<T>, class Held = typename A::Held>
void supply_holder(void* address, Supply& supply) {
  T& holder = *static_cast<T*>(address);
  if constexpr (standard_family<T> == Standard::weak_pointer) {
    holder.reset();
  } else if constexpr (PointerAdapter<A, T>) {
    A::adopt(holder, new Held(take<Held>(supply)));
  } else {
    holder.emplace(Supplied<Held>{supply});
  }
}

template <class T, std::size_t Position, class Alternative>
void supply_alternative(void* address, Supply& supply, bool is_storage) {
  const auto put = [&](auto... argument) {
    is_storage ? void(::new (address) T(std::in_place_index<Position>, argument...))
               : void(static_cast<T*>(address)->template emplace<Position>(argument...));
  };
  if constexpr (NeedsFactory<Alternative>) {
    put(Supplied<Alternative>{supply});
  } else {
    put();
  }
}

/// False if `from` is null, or cannot be moved.
template <std::size_t Position, class T, class Alternative>
bool move_alternative([[maybe_unused]] T& to, [[maybe_unused]] Alternative* from) {
  if constexpr (std::is_move_constructible_v<Alternative>) {
    if (from != nullptr) return to.template emplace<Position>(std::move(*from)), true;
  }
  return false;
}

}  // namespace tain::detail
