// The types that the marker macros leave in a program, and how the backends find them again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <tain/annotations.hpp>

// As a template argument of Tag, it brings the global namespace into argument-dependent look-up.
struct TainGlobalNamespace;

namespace tain {

class Object;

/// `friend tain::Access;` lets calls by name use the default arguments of a class's private functions.
/// `TAIN_CLASS` includes it.
struct Access;

namespace detail {

inline constexpr std::uint64_t hash_seed = 0xcbf29ce484222325;
inline constexpr std::uint64_t hash_prime = 0x100000001b3;

/// FNV-1a. Type ids are made with it, so it can never change.
constexpr std::uint64_t hash_step(std::uint64_t hash, char c) noexcept {
  return (hash ^ static_cast<unsigned char>(c)) * hash_prime;
}

constexpr std::uint64_t hash_text(const char* text) noexcept {
  std::uint64_t hash = hash_seed;
  for (; *text != '\0'; ++text) hash = (hash ^ static_cast<unsigned char>(*text)) * hash_prime;
  return hash;
}

template <class... Base>
struct Bases {};

template <class Function>
struct Overload {};

template <class Annotation>
consteval Flags flags_in(const Annotation& /*unused*/) noexcept {
  return 0;
}
consteval Flags flags_in(Flag annotation) noexcept { return annotation.bits_; }
consteval Flags flags_in(const bounded& /*unused*/) noexcept { return flag::bounded; }
template <Flags Role, std::size_t Size>
consteval Flags flags_in(const Text<Role, Size>& /*unused*/) noexcept {
  return Role;
}
template <class Enum>
consteval Flags flags_in(const AsEnum<Enum>& /*unused*/) noexcept {
  return flag::as_enum;
}
template <Flags Role>
consteval Flags flags_in(const Count<Role>& /*unused*/) noexcept {
  return Role;
}

/// The annotations of one class, member or enumerator.
template <auto... Annotation>
struct Pack {
  static constexpr Flags flags = (flags_in(Annotation) | ... | Flags{0});
};

/// Under reflection: the hash of the name that TAIN_MEMBER was given.
struct Marker {
  std::uint64_t name;
};

/// What TAIN_CLASS, TAIN_DESCRIBE and TAIN_ENUM say of the type itself.
template <class T, auto... Annotation>
struct Heading {
  using Self = T;
  using Annotations = Pack<Annotation...>;
};

template <class T, class = ::TainGlobalNamespace>
struct Tag {};

template <int Index>
struct Slot {};

struct Absent {};

template <auto Pointer>
struct Address {
  static constexpr auto value = Pointer;
};

/// The type has a TAIN_DESCRIBE or TAIN_ENUM list.
template <class T>
concept Listed = requires { tain_heading(Tag<T>{}); };

}  // namespace detail
}  // namespace tain
