// The binary format: small, quick and checksummed, with its schema inside. It needs xxHash's header.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include <tain/tain.hpp>

#include <tain/detail/binary/scene.hpp>
#include <tain/detail/file/file.hpp>
#include <tain/detail/file/prefab_folder.hpp>

namespace tain::binary {

/// Replaces the contents of `out`, and reuses its capacity. After an error it is empty.
[[nodiscard]] inline Result<void> save(View object, std::vector<std::byte>& out,
                                       const SaveOptions& options = {}) {
  return detail::save_into(object, out, options, [&](detail::Save& save) {
    return save.finish(detail::wire::FileWriter(out, save, object).write_file());
  });
}

/// The saved properties, every object that their Refs lead to, and their schema. Equal values give equal
/// bytes.
[[nodiscard]] inline Result<std::vector<std::byte>> save(View object, const SaveOptions& options = {}) {
  std::vector<std::byte> out;
  if (auto done = save(object, out, options); !done) return detail::failure(done);
  return out;
}

/// A field that the file lacks keeps its value, and a container that it has is replaced whole. After an error
/// nothing has changed. A note that holds for many elements is given for the first ten, and then once more
/// with `[*]` in its path.
[[nodiscard]] inline Result<LoadReport> load(View object, std::span<const std::byte> bytes,
                                             const LoadOptions& options = {}) {
  namespace wire = detail::wire;
  if (auto checked = detail::check_load(object, bytes.size(), options); !checked)
    return detail::failure(checked);
  const detail::Trail root(object.type().name());
  const auto sections = wire::open_file({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  if (!sections) return root.blame(sections.error());
  const auto schema = wire::SchemaParser(sections->schema).parse();
  if (!schema) return root.blame(schema.error());

  if (sections->table.next != nullptr)
    return wire::load_scene(object, *schema, *sections, bytes.size(), options);
  detail::Load load TAIN_DETAIL_UNZEROED = detail::start_load({}, options);
  wire::Decoder in(load, *schema, sections->value, bytes.size(), options.max_depth);
  const detail::Place place{object.type(), detail::address_in(object), true};
  return load.finish(wire::FileReader(load, *schema, in).read_root(schema->root, place, root), object);
}

/// Replaces the file in one step: whatever goes wrong, the old one stays whole.
[[nodiscard]] inline Result<void> save_file(View object, const std::filesystem::path& path,
                                            const SaveOptions& options = {}) {
  return detail::write_saved(path, save(object, options));
}

/// Like `load`. An error starts with the file's path, and a file that is missing is an `ErrorCode::io`.
[[nodiscard]] inline Result<LoadReport> load_file(View object, const std::filesystem::path& path,
                                                  const LoadOptions& options = {}) {
  return detail::load_saved(path, options.max_bytes, [&](std::string_view bytes) {
    return load(object, std::as_bytes(std::span(bytes)), options);
  });
}

/// Keeps the prefab `name` in the file `folder/name.bin`, and saves it with `omit_defaults`.
[[nodiscard]] inline PrefabStore prefab_folder(const std::filesystem::path& folder) {
  return detail::prefab_folder(folder, ".bin", &load_file, &save_file);
}

}  // namespace tain::binary
