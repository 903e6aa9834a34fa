// What overrides need of a path: one spelling for it, and the value there.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/scene/patch_apply.hpp>
#include <tain/detail/value/edit.hpp>
#include <tain/detail/value/show.hpp>

namespace tain::detail {

/// Whether `inner` is `outer` or leads into it. Both are spelled as `diff_with` spells them.
inline bool path_contains(std::string_view outer, std::string_view inner) noexcept {
  if (!inner.starts_with(outer)) return false;
  inner.remove_prefix(outer.size());
  return outer.empty() || inner.empty() || inner.front() == '.' || inner.front() == '[';
}

/// The path as `diff_with` spells it for saved properties and lasting paths. It ends early at a value that
/// is only ever set whole, such as a set or one with an adapter.
inline Result<std::string> lasting_path(View object, std::string_view path) {
  if (!object) return no_object();
  Draft root(object.type(), address_in(object), Trail(object.type().name()));
  // A name that `named` gave may hold characters that mean something in a path.
  Result<std::vector<PathStep>> steps = std::vector<PathStep>{{std::string(path), false}};
  if (object.type().find_property(path) == nullptr) steps = split_path(path, root.trail);
  if (!steps) return failure(steps);
  Load load TAIN_DETAIL_UNZEROED(Load::Purpose::load);
  PatchRoute route(root, load, {.saved_only = true, .lasting_paths = true});
  if (auto reached = route.follow(*steps, false); !reached) return failure(reached);
  return std::move(route.path());
}

/// For each step of an edit's path, as far as it leads in `object`, the type that the step applies to.
inline std::vector<const Type*> types_along(View object, std::span<const PathStep> steps, EditKind kind) {
  Draft root(object.type(), address_in(object), Trail(object.type().name()));
  Load load TAIN_DETAIL_UNZEROED(Load::Purpose::load);
  PatchRoute route(root, load, {.saved_only = true});
  [[maybe_unused]] const Result<Draft*> reached = route.follow(steps, kind != EditKind::set);
  return {route.passed().begin(), route.passed().end()};
}

/// The value at `path`, as an edit holds it. `types` gains the dynamic types in it.
inline Result<Tree> tree_at(View object, std::string_view path, bool saved_only,
                            TypesInside* types = nullptr) {
  return read_at<Tree>(object, path, [&](const Place& place, const Trail& trail) -> Result<Tree> {
    Result<Tree> tree = patch_tree(place.type, place.address, saved_only);
    if (!tree) return trail.blame(tree.error());
    if (types != nullptr) types->add({place.type, place.address});
    return tree;
  });
}

}  // namespace tain::detail
