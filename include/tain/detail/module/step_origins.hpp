// Gives the undo steps of a history what `diff` gives a patch, before a reload that changes a version: the
// rest of each record as it will be when the step is played. They are then migrated as any stored patch is.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/edit/history.hpp>
#include <tain/detail/module/kept_objects.hpp>
#include <tain/detail/scene/patch_origin.hpp>
#include <tain/detail/scene/patch_route.hpp>

namespace tain::detail {

/// Takes the patches of one object in the order in which they would be played.
class StepOrigins {
 public:
  explicit StepOrigins(View object) : root_(object.type(), address_in(object), Trail(object.type().name())) {
    route_.spells_indices = true;
  }

  void add(Patch& patch) {
    PatchOrigin& origin = raw(patch).origin;
    // Its edits are of a still older build, and say nothing of this one's records.
    if (origin.is_noted) return void(is_stale_ = true);
    std::map<std::string, std::string> records;
    std::vector<std::pair<std::string, const Edit*>> changes;
    for (const Edit& edit : patch.edits()) {
      const std::vector<PathStep> steps =
          split_path(edit.path, root_.trail).value_or(std::vector<PathStep>());
      const bool is_reached =
          route_.follow(steps, edit.kind != EditKind::set, edit.anchors_.before).has_value();
      const std::vector<PathStep> found =
          split_path(route_.path(), root_.trail).value_or(std::vector<PathStep>());
      changes.emplace_back(route_.path(), is_reached ? &edit : nullptr);
      // A list that an earlier step refills has no bearing on its other elements, which anchors find.
      if (edit.kind != EditKind::set || !is_reached) changes.back() = {route_.path() + "[]", nullptr};
      for (std::size_t i = 0; !is_stale_ && i < route_.passed().size() && i <= found.size(); ++i) {
        if (shape(*route_.passed()[i]) != Shape::record) continue;
        const std::string present = path_of(std::span(found).first(i));
        const auto [known, is_new] = records.try_emplace(path_of(std::span(steps).first(i)), present);
        if (is_new && !was_replaced(std::span(found).first(i)))
          origin.records.emplace_back(known->first, former_of(route_.passed_value(i), present));
      }
    }
    sort_records(origin);
    for (auto& [path, edit] : changes) note(std::move(path), edit);
  }

 private:
  void note(std::string path, const Edit* edit) {
    auto next = played_.lower_bound(path);
    while (next != played_.end() && next->first.starts_with(path))
      next = path_contains(path, next->first) ? played_.erase(next) : std::next(next);
    played_[std::move(path)] = edit;
  }

  [[nodiscard]] bool was_replaced(std::span<const PathStep> steps) const {
    for (std::size_t i = 0; i <= steps.size(); ++i) {
      if (played_.contains(path_of(steps.first(i)))) return true;
    }
    return false;
  }

  /// The record as the steps so far will have left it. A property is unknown if they change one of its lists.
  [[nodiscard]] FormerRecord former_of(View record, const std::string& path) const {
    FormerRecord former = former_record_of(record);
    const std::string prefix = join({path, path.empty() ? "" : "."});
    for (auto next = played_.lower_bound(prefix); next != played_.end() && next->first.starts_with(prefix);
         ++next) {
      const std::string_view inner = std::string_view(next->first).substr(prefix.size());
      Tree* value = next->second != nullptr && !inner.contains('[') ? &former.known : nullptr;
      for (std::string_view rest = inner; value != nullptr && !rest.empty();)
        value = value->find(ElementAnchor::take_until(rest, '.'));
      if (value != nullptr) {
        *value = next->second->after;
      } else if (const std::string key(inner.substr(0, inner.find_first_of(".["))); former.known.erase(key)) {
        former.unknown.push_back(key);
      }
    }
    return former;
  }

  Draft root_;
  Load load_{Load::Purpose::restore};
  PatchRoute route_{root_, load_, {}};
  /// By present paths: the last set of each, or null for a change that cannot be followed.
  std::map<std::string, const Edit*> played_;
  bool is_stale_ = false;
};

/// While the objects are still the old build's, whose classes are `types`.
inline void note_origins(History& history, std::span<const Type* const> types) {
  std::vector<std::pair<std::string, std::uint32_t>> versions;
  for (const Type* const type : types) {
    if (type->version() != 0) versions.emplace_back(type->name(), type->version());
  }
  std::map<std::pair<bool, Handle>, StepOrigins> objects;
  HistoryAccess::change_patches(history, [&](bool is_redo, Handle object, Patch& patch) {
    if (is_allocated(object))
      objects.try_emplace({is_redo, object}, peek_at(object)).first->second.add(patch);
    PatchOrigin& origin = raw(patch).origin;
    if (!std::exchange(origin.is_noted, true)) origin.versions = versions;
  });
}

}  // namespace tain::detail
