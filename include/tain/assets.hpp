// What a scene refers to by name and does not hold: assets, and the files of prefabs.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <tain/heap.hpp>

namespace tain {

/// Gives the asset of a name. A null Ref means that it is missing for now: references to it read null, are
/// reported, and are saved again under that name. An error fails the load.
struct AssetFinder : std::function<Result<Ref<Object>>(std::string_view name)> {
  using function::function;
};

/// Makes an object an asset: saving, cloning and prefabs stop at it, and refer to it by this name. An empty
/// name makes it an ordinary object again. A load names each asset that it finds.
void set_asset_name(Ref<const Object> object, std::string_view name);

/// Empty unless the object is an asset.
[[nodiscard]] std::string_view asset_name(Weak<const Object> object) noexcept;

/// Reads and writes the files of prefabs, by their names. See `json::prefab_folder`.
struct PrefabStore {
  /// Loads the scene of this name into `root`, with exactly these options.
  std::function<Result<LoadReport>(std::string_view name, Ref<Object>& root, const LoadOptions& options)>
      load;
  /// Only `Prefabs::apply` needs it.
  std::function<Result<void>(std::string_view name, Ref<Object> root)> save;
  // NOLINTBEGIN(readability-redundant-member-init): an initializer may then leave them out
  /// The bytes of the file that `load` and `save` use. With both, undoing an apply puts back the very bytes;
  /// without, it saves the former objects.
  std::function<Result<std::string>(std::string_view name)> read{};
  std::function<Result<void>(std::string_view name, std::string_view bytes)> write{};
  // NOLINTEND(readability-redundant-member-init)
};

}  // namespace tain

#ifndef TAIN_COMPILED
#include <tain/detail/graph/ids.ipp>
#endif
