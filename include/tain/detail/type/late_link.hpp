// Lets a function take or return, by pointer or reference, a class that is defined only further down the
// file. Clang builds a table as soon as it reads `type_of`, which may be inside the function's own class.
#pragma once

#include <cstdint>
#include <string_view>

#include <tain/detail/type/outline_of.hpp>

namespace tain::detail {

inline constexpr const char* unusable_signature =
    "@::% takes or returns %; change its signature, or remove its annotation";

/// Each `Use` asks anew, since the answer changes on the way through a file.
template <class T, class Use>
consteval bool is_only_declared() noexcept {
  if constexpr (OwnClass<T>) {
    return !requires { sizeof(T); };
  } else {
    return false;
  }
}

/// Asking for the name of a class that is only declared would fix it without its `named`.
template <class T, bool IsLate>
consteval std::uint64_t early_key_for() noexcept {
  if constexpr (IsLate) {
    return NameBuffer<1>(write_cpp_name<T>).key;
  } else {
    return key_for<T>();
  }
}

template <class Callee, Flags Roles, class T, bool MustBeRecord>
struct LateMistake {
  static consteval std::string_view problem() noexcept {
    if constexpr (problem_with<T>.empty() && MustBeRecord) {
      return shape_of<T> == Shape::record
                 ? ""
                 : "a reference to a container or adapted type before its definition";
    } else {
      return problem_with<T>;
    }
  }

  static consteval void run(Mistakes& found) noexcept {
    for (const Method& method : OutlineOf<typename Callee::Owner>::value.methods) {
      if (method.call_data == &CallDataOf<Callee, Roles>::value)
        found.note(unusable_signature, method.name, problem().data());
    }
  }
};

/// A function is instantiated at the end of the file, so it checks there what the function's entry could not.
template <class Callee, Flags Roles, class T, bool MustBeRecord>
const Type& late_link() noexcept {
  using Mistake = LateMistake<Callee, Roles, T, MustBeRecord>;
  if constexpr (Mistake::problem().empty()) {
    return TableOf<T>::value;
  } else {
    report<typename Callee::Owner, Mistake, 1>();
    return TableOf<typename Callee::Owner>::value;
  }
}

template <class Callee, Flags Roles, class T, bool IsLate, bool MustBeRecord = false>
consteval TypeLink link_for() noexcept {
  if constexpr (IsLate) {
    return &late_link<Callee, Roles, T, MustBeRecord>;
  } else {
    return &link_to<T>;
  }
}

}  // namespace tain::detail
