// Lets a Ref, a Weak, a Root or a RefList be a property, and the first two a key in a hash table.
#pragma once

#include <cstring>
#include <type_traits>

#include <tain/ref.hpp>

namespace tain::detail {

/// A Ref, a Weak and a Root all start with their handle.
inline Handle load_handle(const void* reference) noexcept {
  Handle handle = 0;
  std::memcpy(&handle, reference, sizeof handle);
  return handle;
}

/// A handle as a property. Its target may be only declared, so it is known by its key alone.
template <class Reference, class Target>
struct HandleTraits {
  static constexpr bool storable = true;

  static consteval std::uint64_t target_key() {
    NameWriter out;
    write_cpp_name<Target>(out);
    return out.key();
  }

  static void store(void* to, Handle handle) noexcept {
    if constexpr (std::is_same_v<Reference, Root<Target>>) {
      as<Reference>(to) = Ref<Target>(FromHandle{}, handle);
    } else {
      std::memcpy(to, &handle, sizeof handle);
    }
  }

  TAIN_DETAIL_TABLE static constexpr ReferenceOps ops{
      {[](void* to, void* from) { store(to, load_handle(from)); }},
      [](const void* reference) {
        auto* const object = static_cast<std::conditional_t<std::is_const_v<Target>, const Object, Object>*>(
            resolve(load_handle(reference)));
        return object != nullptr ? View(*object) : View();
      },
      &load_handle,
      [](void* to, const void* from) { store(to, load_handle(from)); },
      target_key(),
      std::is_const_v<Target>,
      std::is_same_v<Reference, Weak<Target>>};
};

template <class T>
struct ReferenceTraits<Ref<T>> : HandleTraits<Ref<T>, T> {};
template <class T>
struct ReferenceTraits<Weak<T>> : HandleTraits<Weak<T>, T> {};
template <class T>
struct ReferenceTraits<Root<T>> : HandleTraits<Root<T>, T> {};

template <class T>
struct LinkName<Ref<T>> {
  static constexpr std::string_view name = "ref";
  using Target = T;
};
template <class T>
struct LinkName<Weak<T>> {
  static constexpr std::string_view name = "weak";
  using Target = T;
};

template <class T>
struct LinkName<Root<T>> {
  static constexpr std::string_view name = "root";
  using Target = T;
};

template <class T>
struct LinkName<RefList<T>> {
  static constexpr std::string_view name = "ref_list";
  using Target = T;
};

struct HandleHash {
  std::size_t operator()(Identity identity) const noexcept {
    const Handle mixed = raw(identity) * 0x9e3779b97f4a7c15;
    return static_cast<std::size_t>(mixed ^ (mixed >> 32U));
  }
};

}  // namespace tain::detail

template <class T>
struct tain::Adapter<tain::RefList<T>>
    : tain::detail::StandardAdapter<tain::RefList<T>, tain::detail::Standard::sequence> {
  static void watch(const void* list, detail::Handle owner) noexcept {
    static_cast<const RefList<T>*>(list)->owner_ = owner;
  }
};

// NOLINTBEGIN(bugprone-std-namespace-modification)
template <class T>
struct std::hash<tain::Ref<T>> : tain::detail::HandleHash {};
template <class T>
struct std::hash<tain::Weak<T>> : tain::detail::HandleHash {};
// NOLINTEND(bugprone-std-namespace-modification)
