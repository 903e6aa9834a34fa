// Erases an adapter whose form needs more than a plain call: that of a raw pointer, one with a Context, or
// one whose `to_form` can refuse.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <tain/detail/type/context_need.hpp>
#include <tain/detail/type/ops.hpp>
#include <tain/detail/type/weak_type.hpp>

namespace tain::detail {

/// For a value that stands for something outside it. None of these needs a context.
struct ReferringOps {
  void (*copy)(void* to, const void* from);
  bool (*equal)(const void* a, const void* b);
  /// A number that tells values apart within one run. Null where the type has none to give.
  std::uint64_t (*identity)(const void* value) = nullptr;
  /// Only a raw or smart pointer has this.
  bool (*is_null)(const void* pointer) = nullptr;
  /// For a smart pointer to a class with virtual functions: where those of its object are.
  const void* (*code)(const void* pointer) = nullptr;
  /// For a raw pointer: the key of the same pointer to const.
  std::uint64_t const_key = 0;
  bool is_shared_ptr = false;
  LibraryLife* (*library)() = &this_library;
};

/// Each library has its own chain of scopes, so the caller finds the context. It is null where the need is.
struct CheckedFormOps {
  /// After an error it has constructed nothing.
  Result<void> (*to_form)(const void* object, void* uninitialised_form, void* context);
  Result<void> (*from_form)(void* form, void* object, void* context);
  const ContextNeed* to_form_needs = nullptr;
  const ContextNeed* from_form_needs = nullptr;
  /// Without these, `to_form` needs nothing and cannot fail.
  const ReferringOps* referring = nullptr;
};

template <class T>
const void* target_of_pointer(const T& pointer) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<const void*>(pointer);
  } else {
    return static_cast<bool>(pointer) ? pointer.operator->() : nullptr;
  }
}

template <class T>
bool equal_as_they_are(const void* a, const void* b) {
  if constexpr (std::is_scalar_v<T> || OwnEquality<T>) {
    return as<T>(a) == as<T>(b);
  } else if constexpr (std::has_unique_object_representations_v<T>) {
    return std::memcmp(a, b, sizeof(T)) == 0;
  } else {
    return target_of_pointer(as<T>(a)) == target_of_pointer(as<T>(b));
  }
}

template <std::size_t Size>
std::uint64_t identity_of_bytes(const void* value) noexcept {
  std::uint64_t identity = 0;
  if constexpr (Size <= sizeof identity) {
    std::memcpy(&identity, value, Size);
  } else {
    identity = hash_seed;
    for (std::size_t i = 0; i < Size; ++i) identity = hash_step(identity, static_cast<const char*>(value)[i]);
  }
  return identity;
}

template <class T>
consteval ReferringOps make_referring_ops() noexcept {
  ReferringOps ops{[](void* to, const void* from) { as<T>(to) = as<T>(from); }, &equal_as_they_are<T>};
  if constexpr (std::has_unique_object_representations_v<T>) {
    ops.identity = &identity_of_bytes<sizeof(T)>;
  } else if constexpr (SmartPointer<T>) {
    ops.identity = [](const void* pointer) -> std::uint64_t {
      return reinterpret_cast<std::uintptr_t>(target_of_pointer(as<T>(pointer)));
    };
  }
  if constexpr (std::is_pointer_v<T> || SmartPointer<T>)
    ops.is_null = [](const void* pointer) { return !static_cast<bool>(as<T>(pointer)); };
  if constexpr (std::is_pointer_v<T>) {
    using Const = const std::remove_pointer_t<T>*;
    if constexpr (Adapted<Const>) ops.const_key = key_for<Const>();
  } else if constexpr (SmartPointer<T> && !std::is_trivially_copyable_v<T>) {
    using Target = std::remove_pointer_t<decltype(std::declval<const T&>().operator->())>;
    if constexpr (requires { requires sizeof(Target) != 0 && __is_polymorphic(Target); }) {
      ops.code = [](const void* pointer) {
        const void* code = nullptr;
        if (const void* const target = target_of_pointer(as<T>(pointer)))
          std::memcpy(static_cast<void*>(&code), target, sizeof code);
        return code;
      };
    }
    ops.is_shared_ptr = std::is_same_v<T, std::shared_ptr<Target>>;
  }
  return ops;
}

template <class T>
TAIN_DETAIL_TABLE inline constexpr ReferringOps referring_ops = make_referring_ops<T>();

template <class T, class A = Adapter<T>>
struct CheckedFormCalls {
  using Form = typename A::Form;

  static constexpr bool gives_alone = requires(const T& value) { A::to_form(value); };
  static constexpr bool takes_alone = requires(Form& form) { A::from_form(std::move(form)); };

  static decltype(auto) give(const T& value, [[maybe_unused]] void* context) {
    if constexpr (gives_alone) {
      return A::to_form(value);
    } else {
      return A::to_form(value, *static_cast<typename A::Context*>(context));
    }
  }

  static auto take(Form& form, [[maybe_unused]] void* context) {
    if constexpr (takes_alone) {
      return A::from_form(std::move(form));
    } else {
      return A::from_form(std::move(form), *static_cast<typename A::Context*>(context));
    }
  }

  static constexpr bool may_refuse = requires(Form& form) { take(form, nullptr).error(); };

  static Result<void> to_form(const void* object, void* form, void* context) {
    if constexpr (FormResult<decltype(give(as<T>(object), context)), A>) {
      Result<Form> given = give(as<T>(object), context);
      if (!given) return failure(given);
      ::new (form) Form(std::move(*given));
    } else {
      ::new (form) Form(give(as<T>(object), context));
    }
    return {};
  }

  static Result<void> from_form(void* form, void* object, void* context) {
    auto made = take(as<Form>(form), context);
    if constexpr (std::is_same_v<decltype(made), T>) {
      move_value(as<T>(object), made);
    } else if constexpr (requires { made.error(); }) {
      if (!made) return failure(made);
      T value = std::move(*made);
      move_value(as<T>(object), value);
    } else {
      as<T>(object) = std::move(made);
    }
    return {};
  }

  static consteval CheckedFormOps make() noexcept {
    CheckedFormOps ops{&to_form, &from_form};
    if constexpr (!gives_alone) {
      using Context = typename A::Context;
      constexpr bool reads = requires(const T& value, const Context& context) { A::to_form(value, context); };
      ops.to_form_needs = &context_need<std::conditional_t<reads, const Context, Context>>;
    }
    if constexpr (!takes_alone) ops.from_form_needs = &context_need<typename A::Context>;
    if constexpr (Referring<T>) ops.referring = &referring_ops<T>;
    return ops;
  }
};

template <class T>
TAIN_DETAIL_TABLE inline constexpr CheckedFormOps checked_calls = CheckedFormCalls<T>::make();

template <class T>
TAIN_DETAIL_TABLE inline constexpr FormOps checked_form_ops{
    move_ops<T>, &link_to<typename Adapter<T>::Form>, nullptr,          nullptr,
    {},          CheckedFormCalls<T>::may_refuse,     &checked_calls<T>};

}  // namespace tain::detail
