// The JSON format. It needs simdjson: link tain::json.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <tain/assets.hpp>

namespace tain::json {

/// Replaces the contents of `out`, and reuses its capacity. After an error it is empty.
[[nodiscard]] Result<void> save(View object, std::string& out, const SaveOptions& options = {});

/// The saved properties in table order, and every object that their Refs lead to. Equal values give the same
/// bytes. A string that is not UTF-8 is an error.
[[nodiscard]] Result<std::string> save(View object, const SaveOptions& options = {});

/// A field that the text lacks keeps its value, and a container that it has is replaced whole. After an error
/// nothing has changed.
[[nodiscard]] Result<LoadReport> load(View object, std::string_view text, const LoadOptions& options = {});

/// Replaces the file in one step: after a crash or an error, the old file is still whole.
[[nodiscard]] Result<void> save_file(View object, const std::filesystem::path& path,
                                     const SaveOptions& options = {});

/// Like `load`. An error starts with the file's path, and a file that is missing is an `ErrorCode::io`.
[[nodiscard]] Result<LoadReport> load_file(View object, const std::filesystem::path& path,
                                           const LoadOptions& options = {});

/// Keeps the prefab `name` in the file `folder/name.json`, and saves it with `omit_defaults`.
[[nodiscard]] PrefabStore prefab_folder(const std::filesystem::path& folder);

}  // namespace tain::json

#ifndef TAIN_COMPILED
#include <tain/detail/file/file.ipp>
#include <tain/detail/json/load.ipp>
#include <tain/detail/json/save.ipp>
#endif
