// The text format in files. It is apart from <tain/tain.hpp> because <filesystem> is slow to compile.
#pragma once

#include <filesystem>

#include <tain/tain.hpp>

namespace tain::text {

/// Replaces the file in one step: after a crash or an error, the old file is still whole. A comment before
/// and after the lines of `save` lets a load refuse a copy of the file that was cut short.
[[nodiscard]] Result<void> save_file(View object, const std::filesystem::path& path,
                                     const SaveOptions& options = {});

/// Like `load`. An error starts with the file's path, and a file that is missing is an `ErrorCode::io`. An
/// empty file is reported.
[[nodiscard]] Result<LoadReport> load_file(View object, const std::filesystem::path& path,
                                           const LoadOptions& options = {});

}  // namespace tain::text

#ifndef TAIN_COMPILED
#include <tain/detail/file/file.ipp>
#endif
