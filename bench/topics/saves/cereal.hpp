// The scene in cereal's binary archive.
#pragma once

#include <sstream>
#include <string_view>
#include <vector>

#include "workload/character.hpp"

namespace bench {

/// Writes over what `stream` holds, so that its buffer is reused.
std::string_view cereal_write(const std::vector<Character>& scene, std::ostringstream& stream);
/// Reads straight from `bytes`, into the elements that `scene` already has.
void cereal_read(std::vector<Character>& scene, std::string_view bytes);

}  // namespace bench
