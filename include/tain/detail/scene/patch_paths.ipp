// Defines what patch_paths.hpp declares.
#pragma once

#include <tain/detail/scene/patch_paths.hpp>
#include <tain/detail/scene/path_finder.hpp>
#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE bool path_contains(std::string_view outer, std::string_view inner) noexcept {
  if (!inner.starts_with(outer)) return false;
  inner.remove_prefix(outer.size());
  return outer.empty() || inner.empty() || inner.front() == '.' || inner.front() == '[';
}

TAIN_DETAIL_ONCE Result<std::string> lasting_path(View object, std::string_view path) {
  if (!object) return no_object();
  return PathFinder(object).lasting(path);
}

TAIN_DETAIL_ONCE Result<std::string> typed_path(View object, std::string_view path) {
  if (!object) return no_object();
  return PathFinder(object).typed(path);
}

TAIN_DETAIL_ONCE Result<Tree> saved_tree_at(View object, std::string_view path) {
  return read_at<Tree>(object, path, [](const Place& place, const Trail& trail) -> Result<Tree> {
    Result<Tree> tree = tree_of(place.type, place.address, Save::Purpose::saved_state);
    if (!tree) return trail.blame(tree.error());
    return tree;
  });
}

TAIN_DETAIL_ONCE Result<void> with_value_at(View object, std::string_view path,
                                            FunctionRef<Result<void>(View)> use) {
  const auto visit = [&](const Place& place, const Trail& /*unused*/) -> Result<bool> {
    Result<void> used = use(View(place.type, place.address));
    return used ? Result<bool>(false) : failure(used);
  };
  return Walk(Walk::Purpose::read, visit).follow(object, path);
}

}  // namespace tain::detail
