// What every format does before and around its own reading and writing.
#pragma once

#include <cstddef>
#include <string_view>

#include <tain/detail/object/registry_state.hpp>
#include <tain/detail/value/writer.hpp>
#include <tain/saving.hpp>

namespace tain::detail {

Result<void> check_depth_option(std::size_t max_depth);

/// What every format checks before it loads.
Result<void> check_load(View object, std::size_t bytes, const LoadOptions& options);

/// What every format does around `write(save)`, which fills `out`.
template <class Out, class Write>
Result<void> save_into(View object, Out& out, const SaveOptions& options, Write write) {
  Result<void> done = object ? check_depth_option(options.max_depth)
                             : failure(ErrorCode::not_found, {"there is no object to save"});
  if (done) {
    Save save{Save::Purpose::save, object.is_writable(), options.omit_defaults, options.max_depth};
    done = write(save);
  }
  if (!done) out.clear();
  return done;
}

Load start_load(std::string_view text, const LoadOptions& options) noexcept;

}  // namespace tain::detail
