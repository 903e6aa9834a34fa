// The scene as compact JSON through other libraries. Each has a source file, so that its settings stay there.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/suite.hpp"
#include "workload/character.hpp"

namespace bench {

using Scene = std::vector<Character>;

/// Both functions keep their buffers from one call to the next.
struct JsonLibrary {
  std::string name;
  /// The text lasts until the next call.
  std::function<std::string_view(const Scene&)> write{};
  /// The text has spare capacity for a parser that reads ahead.
  std::function<bool(Scene&, const std::string&)> read{};
};

/// Its functions are empty on a compiler without reflection.
[[nodiscard]] JsonLibrary simdjson_reflection();
[[nodiscard]] JsonLibrary nlohmann_json();

/// Races the printing and scanning of numbers against <charconv>.
void number_rows(Suite& suite, const Scene& scene);

}  // namespace bench
