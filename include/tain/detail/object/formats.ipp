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

TAIN_DETAIL_ONCE Result<void> check_save(View object, const SaveOptions& options) {
  if (!object) return failure(ErrorCode::not_found, {"there is no object to save"});
  if (const Result<void> exact = check_exact(object); !exact)
    return Trail(object.type().name()).blame(exact.error());
  return check_depth_option(options.max_depth);
}

TAIN_DETAIL_ONCE Result<void> check_saved_size(View object, std::size_t bytes, const SaveOptions& options) {
  if (bytes <= options.max_bytes) return {};
  return failure(ErrorCode::limit,
                 {object.type().name(), ": the save has ", bytes, " bytes, and the limit is ",
                  options.max_bytes, "; raise max_bytes, for the load too"});
}

TAIN_DETAIL_ONCE Result<void> check_loadable(View object, std::size_t bytes, Budget& budget,
                                             const SaveOptions& options) {
  if (auto fits = check_saved_size(object, bytes, options); !fits) return fits;
  budget.add_input(bytes);
  const bool has_few_objects = budget.add_objects(0);
  // The writers do not charge for strings, which take no more than the output does.
  if (has_few_objects && budget.spend(bytes)) return {};
  const Error error = has_few_objects ? budget.memory_error() : budget.objects_error();
  return failure(error.code(), {object.type().name(), ": ", error.message(), ", for the load too"});
}

TAIN_DETAIL_ONCE Load start_load(std::string_view text, std::size_t bytes,
                                 const LoadOptions& options) noexcept {
  return Load(Load::Purpose::load, text,
              options.registry != nullptr ? type_finder(*options.registry) : TypeFinder{}, LetterCase::any,
              Budget(options.max_memory, options.max_objects, bytes));
}

}  // namespace tain::detail
