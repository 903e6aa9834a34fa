// Defines what formats.hpp declares.
#pragma once

#include <tain/detail/object/formats.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<void> check_depth_option(std::size_t max_depth) {
  if (max_depth <= deepest_value) return {};
  return failure(ErrorCode::limit, {"max_depth is at most ", deepest_value, ", not ", max_depth});
}

TAIN_DETAIL_ONCE Result<void> check_load(View object, std::size_t bytes, const LoadOptions& options) {
  if (!object) return failure(ErrorCode::not_found, {"there is no object to load into"});
  if (!object.is_writable())
    return failure(ErrorCode::not_editable, {object.type().name(), ": the object is const"});
  if (bytes > options.max_bytes) {
    return failure(ErrorCode::limit,
                   {"the input has ", bytes, " bytes, and the limit is ", options.max_bytes});
  }
  return check_depth_option(options.max_depth);
}

TAIN_DETAIL_ONCE Load start_load(std::string_view text, const LoadOptions& options) noexcept {
  return Load(Load::Purpose::load, text,
              options.registry != nullptr ? type_finder(*options.registry) : TypeFinder{});
}

}  // namespace tain::detail
