// The objects of an engine that its adapters and factories need, such as its texture cache or its world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <tain/type.hpp>

namespace tain {

/// Pointers to up to eight objects, each found by the exact class of its pointer: `&textures`, or
/// `{&textures, &world}`. It owns none of them. A null pointer counts as not given.
class Contexts {
 public:
  static constexpr std::size_t capacity = 8;

  constexpr Contexts() noexcept = default;

  template <class... T>
    requires(sizeof...(T) != 0 && (std::is_class_v<T> && ...))
  constexpr Contexts(T*... objects) noexcept  // NOLINT(google-explicit-constructor)
      : count_(sizeof...(T)) {
    static_assert(sizeof...(T) <= capacity, "there can be eight contexts; gather the others in a struct");
    static_assert(((count_of<T, T...> == 1) && ...), "two contexts are of one class, so only one is found");
    std::size_t at = 0;
    ((entries_[at++] = {key_of(detail::context_need<T>), const_cast<std::remove_const_t<T>*>(objects)}), ...);
  }

  /// The object of this class, or null. One that was given as const is found only as const.
  template <class T>
  [[nodiscard]] T* find() const noexcept {
    return static_cast<T*>(find_in(*this, detail::context_need<T>));
  }

  [[nodiscard]] constexpr bool empty() const noexcept { return count_ == 0; }

 private:
  struct Entry {
    std::uint64_t key;
    void* object;
  };

  template <class T, class... All>
  static constexpr int count_of = (int{std::is_same_v<const T, const All>} + ...);

  static constexpr std::uint64_t key_of(const detail::ContextNeed& need) noexcept {
    return need.is_const ? ~need.key : need.key;
  }

  friend constexpr void* find_in(const Contexts& contexts, const detail::ContextNeed& need) noexcept {
    for (std::size_t i = 0; i < contexts.count_; ++i) {
      const Entry& entry = contexts.entries_[i];
      if (entry.key == need.key || entry.key == key_of(need)) return entry.object;
    }
    return nullptr;
  }

  std::size_t count_ = 0;
  Entry entries_[capacity]{};
};

}  // namespace tain
