// The two ways to load plain JSON, which a test holds to the same result.
#pragma once

#include <cstdint>
#include <string_view>

#include <tain/tain.hpp>

namespace tain::detail {

enum class JsonRoute : std::uint8_t { direct, tree };

/// `text` has no byte order mark.
Result<LoadReport> load_json(View object, std::string_view text, const LoadOptions& options, JsonRoute route);

}  // namespace tain::detail
