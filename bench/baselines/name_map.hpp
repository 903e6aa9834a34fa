// The standard hash map, set up so that looking up a string_view allocates nothing.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace bench {

struct NameHash {
  using is_transparent = void;
  // With noexcept, libstdc++ would stop keeping hashes in the nodes and rehash keys on look-up.
  std::size_t operator()(std::string_view name) const { return std::hash<std::string_view>{}(name); }
};

template <class T>
using NameMap = std::unordered_map<std::string, T, NameHash, std::equal_to<>>;

}  // namespace bench
