// Recognises the standard library's types without including their headers, some of which take seconds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <tain/describe/compiler.hpp>

namespace tain::detail {

/// "vector" for a std::vector, whatever inline namespace holds it. Empty outside namespace std.
consteval std::string_view standard_name(std::string_view spelled) noexcept {
  if (!spelled.starts_with("std::")) return {};
  const std::string_view qualified = spelled.substr(0, spelled.find('<'));
  return qualified.substr(qualified.rfind(':') + 1);
}

enum class Standard : std::uint8_t {
  none,
  other,
  string,
  path,
  duration,
  sequence,
  array,
  map,
  set,
  optional,
  pointer,
  variant,
  tuple,
  monostate,
};

struct StandardType {
  std::string_view spelled;
  std::string_view ours;
  Standard family;
  std::size_t arguments;  // how many template arguments always go into the name
};

inline constexpr StandardType standard_types[] = {
    {"basic_string", "string", Standard::string, 0},
    {"string", "string", Standard::string, 0},
    {"vector", "list", Standard::sequence, 1},
    {"deque", "deque", Standard::sequence, 1},
    {"list", "linked_list", Standard::sequence, 1},
    {"forward_list", "forward_list", Standard::sequence, 1},
    {"inplace_vector", "inplace_list", Standard::sequence, 1},
    {"array", "array", Standard::array, 1},
    {"map", "map", Standard::map, 2},
    {"multimap", "multimap", Standard::map, 2},
    {"unordered_map", "hash_map", Standard::map, 2},
    {"unordered_multimap", "hash_multimap", Standard::map, 2},
    {"flat_map", "flat_map", Standard::map, 2},
    {"flat_multimap", "flat_multimap", Standard::map, 2},
    {"set", "set", Standard::set, 1},
    {"multiset", "multiset", Standard::set, 1},
    {"unordered_set", "hash_set", Standard::set, 1},
    {"unordered_multiset", "hash_multiset", Standard::set, 1},
    {"flat_set", "flat_set", Standard::set, 1},
    {"flat_multiset", "flat_multiset", Standard::set, 1},
    {"optional", "optional", Standard::optional, 1},
    {"unique_ptr", "unique_ptr", Standard::pointer, 1},
    {"shared_ptr", "shared_ptr", Standard::pointer, 1},
    {"variant", "variant", Standard::variant, SIZE_MAX},
    {"pair", "pair", Standard::tuple, SIZE_MAX},
    {"tuple", "tuple", Standard::tuple, SIZE_MAX},
    {"monostate", "monostate", Standard::monostate, 0},
    {"duration", "duration", Standard::duration, 1},
    {"path", "path", Standard::path, 0},
};

consteval StandardType find_standard(std::string_view spelled) noexcept {
  const std::string_view name = standard_name(spelled);
  if (name.empty()) return {{}, {}, Standard::none, 0};
  for (const StandardType& type : standard_types) {
    if (type.spelled == name) return type;
  }
  return {name, {}, Standard::other, 0};
}

template <class T>
inline constexpr StandardType standard_type = find_standard(spelling<T>());

template <class T>
inline constexpr Standard standard_family = standard_type<T>.family;

}  // namespace tain::detail
