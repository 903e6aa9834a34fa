// The JSON format. It needs simdjson: link tain::json.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <tain/tain.hpp>

#include <tain/detail/file/file.hpp>
#include <tain/detail/file/prefab_folder.hpp>
#include <tain/detail/json/scene.hpp>

namespace tain::json {

/// Replaces the contents of `out`, and reuses its capacity. After an error it is empty.
[[nodiscard]] inline Result<void> save(View object, std::string& out, const SaveOptions& options = {}) {
  return detail::save_into(object, out, options, [&](detail::Save& save) {
    return detail::save_json(save, object, out, options.pretty);
  });
}

/// The saved properties in table order, and every object that their Refs lead to. Equal values give the same
/// bytes. A string that is not UTF-8 is an error.
[[nodiscard]] inline Result<std::string> save(View object, const SaveOptions& options = {}) {
  std::string out;
  if (auto done = save(object, out, options); !done) return detail::failure(done);
  return out;
}

/// A field that the text lacks keeps its value, and a container that it has is replaced whole. After an error
/// nothing has changed.
[[nodiscard]] inline Result<LoadReport> load(View object, std::string_view text,
                                             const LoadOptions& options = {}) {
  if (auto checked = detail::check_load(object, text.size(), options); !checked)
    return detail::failure(checked);
  return detail::load_any_json(object, detail::without_mark(text), options);
}

/// Replaces the file in one step: after a crash or an error, the old file is still whole.
[[nodiscard]] inline Result<void> save_file(View object, const std::filesystem::path& path,
                                            const SaveOptions& options = {}) {
  return detail::write_saved(path, save(object, options));
}

/// Like `load`. An error starts with the file's path, and a file that is missing is an `ErrorCode::io`.
[[nodiscard]] inline Result<LoadReport> load_file(View object, const std::filesystem::path& path,
                                                  const LoadOptions& options = {}) {
  return detail::load_saved(path, options.max_bytes,
                            [&](std::string_view text) { return load(object, text, options); });
}

/// Keeps the prefab `name` in the file `folder/name.json`, and saves it with `omit_defaults`.
[[nodiscard]] inline PrefabStore prefab_folder(const std::filesystem::path& folder) {
  return detail::prefab_folder(folder, ".json", &load_file, &save_file);
}

}  // namespace tain::json
