// The two ways to load plain JSON, which a test holds to the same result.
#pragma once

#include <cstdint>
#include <string_view>

#include <tain/tain.hpp>

namespace tain::detail {

enum class JsonRoute : std::uint8_t { direct, tree };

/// A text without its byte order mark. A position is the same in both forms.
struct JsonText {
  std::string_view given;
  /// What is parsed: the same, or with spaces for its comments and trailing commas.
  std::string_view strict = given;
};

Result<LoadReport> load_json(View object, JsonText json, const LoadOptions& options, JsonRoute route);

}  // namespace tain::detail
