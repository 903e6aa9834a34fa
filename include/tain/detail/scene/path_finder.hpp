// Follows many paths into one object, and goes over each of its lists only once for them all.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/scene/patch_route.hpp>
#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

/// The paths are those of saved properties. The object must not change while this lasts.
class PathFinder {
 public:
  /// `names` says what stands for a reference in the anchors that it is given.
  explicit PathFinder(View object, const Remap* names = nullptr)
      : root_(object.type(), address_in(object), Trail(object.type().name())),
        route_(root_, load_, {.saved_only = true, .remap = names}) {
    route_.spells_indices = true;
  }

  [[nodiscard]] const Type& type() const noexcept { return root_.type; }

  /// As `lasting_path`.
  Result<std::string> lasting(std::string_view path) { return spelled(path, true); }

  /// As `typed_path`.
  Result<std::string> typed(std::string_view path) { return spelled(path, false); }

  /// The path with the present index of each element, as `diff_with` spells it.
  Result<std::string> indexed(std::string_view path, std::string_view anchors = {}) {
    Result<std::vector<PathStep>> steps = split_path(path, root_.trail);
    Result<Draft*> reached = steps ? route_.follow(*steps, false, anchors) : failure(steps);
    if (!reached) return failure(reached);
    return std::move(route_.path());
  }

  /// The same, but an element is at its old index as long as its list has the size that it had.
  Result<std::string> indexed_in_place(std::string_view path, std::string_view anchors) {
    route_.trusts_sizes = true;
    Result<std::string> found = indexed(path, anchors);
    route_.trusts_sizes = false;
    return found;
  }

  /// Null if the steps lead nowhere.
  Draft* draft_at(std::span<const PathStep> steps) { return route_.follow(steps, false).value_or(nullptr); }

  /// Empty if the steps lead nowhere.
  View view_at(std::span<const PathStep> steps) {
    const Draft* const draft = draft_at(steps);
    return draft != nullptr ? View(draft->type, draft->now()) : View();
  }

  /// As `saved_tree_at`, for the path of an edit.
  Result<Tree> tree_at(std::string_view path) {
    Result<std::vector<PathStep>> steps = split_path(path, root_.trail);
    Result<Draft*> reached = steps ? route_.follow(*steps, false) : failure(steps);
    if (!reached) return failure(reached);
    return tree_of((*reached)->type, (*reached)->now(), Save::Purpose::saved_state);
  }

  /// For each step of an edit's path, as far as it leads, the type that the step applies to.
  std::vector<const Type*> types_along(std::span<const PathStep> steps, EditKind kind) {
    [[maybe_unused]] const Result<Draft*> reached = route_.follow(steps, kind != EditKind::set);
    return {route_.passed().begin(), route_.passed().end()};
  }

 private:
  Result<std::string> spelled(std::string_view path, bool has_indices) {
    // A name that `named` gave may hold characters that mean something in a path.
    Result<std::vector<PathStep>> steps = std::vector<PathStep>{{std::string(path), false}};
    if (type().find_property(path) == nullptr) steps = split_path(path, root_.trail);
    if (!steps) return failure(steps);
    lasting_route_.spells_indices = has_indices;
    if (auto reached = lasting_route_.follow(*steps, false); !reached) return failure(reached);
    return std::move(lasting_route_.path());
  }

  Draft root_;
  Load load_{Load::Purpose::load};
  PatchRoute route_;
  PatchRoute lasting_route_{root_, load_, {.saved_only = true, .lasting_paths = true}};
};

}  // namespace tain::detail
