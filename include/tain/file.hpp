// The text format in files. It is apart from <tain/tain.hpp> because <filesystem> is slow to compile.
#pragma once

#include <filesystem>
#include <string_view>

#include <tain/tain.hpp>

#include <tain/detail/file/file.hpp>

namespace tain::text {

/// Replaces the file in one step: after a crash or an error, the old file is still whole.
[[nodiscard]] inline Result<void> save_file(View object, const std::filesystem::path& path,
                                            const SaveOptions& options = {}) {
  return detail::write_saved(path, save(object, options));
}

/// Like `load`. An error starts with the file's path, and a file that is missing is an `ErrorCode::io`.
[[nodiscard]] inline Result<LoadReport> load_file(View object, const std::filesystem::path& path,
                                                  const LoadOptions& options = {}) {
  return detail::load_saved(path, options.max_bytes,
                            [&](std::string_view bytes) { return load(object, bytes, options); });
}

}  // namespace tain::text
