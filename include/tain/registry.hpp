// A set of types that can be found and created by name.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <tain/detail/describe/scan.hpp>
#include <tain/value.hpp>

namespace tain {
namespace detail {
class RegistryState;
}  // namespace detail

/// Holds classes and enums. It is an ordinary object: nothing registers itself. Any number of threads may
/// use its const functions at once.
class Registry {
 public:
  /// It runs no code, so a global one is ready before any static constructor.
  constexpr Registry() noexcept = default;
  Registry(const Registry& other);
  /// `other` is left empty.
  Registry(Registry&& other) noexcept;
  Registry& operator=(Registry other) noexcept;
  ~Registry();

  /// Adds the types and every class and enum that they lead to through bases, properties and functions.
  /// A `Ref<T>` or `Weak<T>` does not lead to `T`. After an error nothing has been added. `group` is a label
  /// for `remove_group`, such as a module's name.
  template <class... T>
  Result<void> add(std::string_view group = {}) {
    const Type* const types[] = {&type_of<T>()..., nullptr};
    return add({types, sizeof...(T)}, group);
  }

  /// The same for tables, none of them null, such as those that a module hands over.
  Result<void> add(std::span<const Type* const> types, std::string_view group = {});

  /// Adds every annotated class or enum and every tain::Object that is declared before this call in the
  /// namespace, as in `add_namespace<^^game>()`, and in the namespaces and classes inside it. It needs
  /// reflection, and cannot see class templates.
  // Each call has a Site of its own, because each translation unit sees other declarations.
  template <auto Namespace, auto Site = [] {}>
  Result<void> add_namespace(std::string_view group = {}) {
    return [&]<class... T>(detail::TypeList<T...>) {
      return add<T...>(group);
    }(detail::scan_namespace<Namespace, Site>());
  }

  /// Takes out what was added under `group`, except for types that another group leads to as well.
  /// Afterwards the registry refers to no table that came only with that group.
  void remove_group(std::string_view group);

  /// The type of exactly this name, or null. Former names do not match: only loading accepts them.
  [[nodiscard]] const Type* find(std::string_view name) const noexcept;
  /// The type of this `Type::id`, or null.
  [[nodiscard]] const Type* find(std::uint64_t id) const noexcept;

  /// The `T` of a `Ref<T>`, `Weak<T>`, `Root<T>` or owning pointer. Null for any other type, and where the
  /// registry has no `T`. It looks at each type in turn.
  [[nodiscard]] const Type* find_target(const Type& link) const noexcept;

  /// Every class and enum. The order follows that of the calls to `add`.
  [[nodiscard]] std::span<const Type* const> types() const noexcept;

  /// Those that derive from `base`, which is not among them.
  [[nodiscard]] std::vector<const Type*> derived_from(const Type& base) const;
  /// The enums among `types()`.
  [[nodiscard]] std::vector<const Type*> enums() const;

  /// A default object of the type called `name`.
  [[nodiscard]] Result<Value> create(std::string_view name) const;
  [[nodiscard]] Result<Value> create(std::string_view name, const Contexts& context) const;

 private:
  friend detail::RegistryState;

  detail::RegistryState* state_ = nullptr;  // until the first `add`
};

}  // namespace tain

#ifndef TAIN_COMPILED
#include <tain/tain.hpp>
#endif
