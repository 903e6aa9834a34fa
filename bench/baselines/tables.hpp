// The two property tables that engines write by hand: offsets, and a macro list of accessors.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "workload/character.hpp"

namespace bench {

enum class Tag : std::uint8_t { boolean, integer, real, string, faction, vec3 };

template <class T>
consteval Tag tag_of() {
  if constexpr (std::same_as<T, bool>) {
    return Tag::boolean;
  } else if constexpr (std::same_as<T, std::int32_t>) {
    return Tag::integer;
  } else if constexpr (std::same_as<T, float>) {
    return Tag::real;
  } else if constexpr (std::same_as<T, std::string>) {
    return Tag::string;
  } else if constexpr (std::same_as<T, Faction>) {
    return Tag::faction;
  } else {
    static_assert(std::same_as<T, Vec3>);
    return Tag::vec3;
  }
}

struct OffsetField {
  std::string_view name;
  Tag tag;
  bool is_editable;
  std::uint32_t offset;

  [[nodiscard]] void* address(void* object) const { return static_cast<std::byte*>(object) + offset; }
};

struct AccessorField {
  std::string_view name;
  Tag tag;
  bool is_editable;
  void* (*address)(void* object);
};

template <class T, class Field>
[[nodiscard]] const T* get_field(const Field& field, void* object) {
  return field.tag == tag_of<T>() ? static_cast<const T*>(field.address(object)) : nullptr;
}

template <class T, class Field>
[[nodiscard]] bool set_field(const Field& field, void* object, const T& value) {
  if (field.tag != tag_of<T>() || !field.is_editable) return false;
  *static_cast<T*>(field.address(object)) = value;
  return true;
}

template <class Field>
[[nodiscard]] const Field* find_field(std::span<const Field> fields, std::string_view name) {
  for (const Field& field : fields) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

#define BENCH_OFFSET(member) \
  OffsetField{#member, tag_of<decltype(Character::member)>(), true, offsetof(Character, member)},
#define BENCH_ACCESSOR(Class, member)                                              \
  AccessorField {                                                                  \
    #member, tag_of<decltype(Class::member)>(), true,                              \
        [](void* object) -> void* { return &static_cast<Class*>(object)->member; } \
  }
#define BENCH_CHARACTER_ACCESSOR(member) BENCH_ACCESSOR(Character, member),

inline constexpr std::array character_offsets{BENCH_CHARACTER_MEMBERS(BENCH_OFFSET)};
inline constexpr std::array character_accessors{BENCH_CHARACTER_MEMBERS(BENCH_CHARACTER_ACCESSOR)};
inline constexpr std::array vec3_accessors{BENCH_ACCESSOR(Vec3, x), BENCH_ACCESSOR(Vec3, y),
                                           BENCH_ACCESSOR(Vec3, z)};
inline constexpr std::array<std::string_view, 4> faction_names{"neutral", "player", "bandit", "wildlife"};

#undef BENCH_CHARACTER_ACCESSOR
#undef BENCH_ACCESSOR
#undef BENCH_OFFSET

}  // namespace bench
