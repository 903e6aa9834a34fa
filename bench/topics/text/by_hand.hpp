// `name=value` lines written by hand on the macro list: with snprintf, strtof and strtol, or to_chars.
#pragma once

#include <string>

#include "workload/character.hpp"

namespace bench::by_hand {

/// Replaces the contents of `out`. Fails for an enum value that has no name.
[[nodiscard]] bool save(Character& character, std::string& out);

/// The same with each line written out, and with `std::to_chars`.
[[nodiscard]] bool save_with_to_chars(const Character& character, std::string& out);

/// Takes keys in any order, CRLF, comments and spaces round `=`, and skips unknown keys. A failed
/// load changes nothing.
[[nodiscard]] bool load(Character& character, const std::string& text);

}  // namespace bench::by_hand
