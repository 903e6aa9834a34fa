// Turns overrides that go by index into ones that outlast changes to their prefab.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tain/detail/scene/applied_inserts.hpp>
#include <tain/detail/scene/edit_anchors.hpp>
#include <tain/detail/scene/path_finder.hpp>
#include <tain/detail/scene/prefab.hpp>

namespace tain::detail {

/// What stands for a reference in a stored anchor: the id that its object has in the prefab, or the name of
/// its asset.
class ReferenceNames {
 public:
  /// `objects` are the prefab's own, or the members of an instance of it.
  ReferenceNames(const Prefab& prefab, std::span<const Handle> objects) noexcept
      : prefab_(prefab), objects_(objects) {}

  Handle operator()(Handle object) const {
    if (object == 0) return 0;
    for (std::size_t i = ids_.empty() ? 0 : objects_.size(); i < objects_.size(); ++i)
      ids_.emplace(objects_[i], prefab_.ids[i]);
    if (is_present(object) && is_asset(object)) return stable_hash(extras_of(object)->asset);
    const auto found = ids_.find(object);
    return found != ids_.end() ? stable_hash(1, found->second) : 0;
  }

 private:
  const Prefab& prefab_;
  std::span<const Handle> objects_;
  mutable std::unordered_map<Handle, std::uint64_t> ids_;
};

/// How an override's path names the elements of lists.
enum class ElementSteps : std::uint8_t {
  /// As `diff_with` and `lasting_path` do. Each has an anchor.
  by_index,
  /// For files and people: by key, which needs no anchor, or else a component by its type.
  by_name,
};

/// For the overrides of one object, in their order.
class OverrideNamer {
 public:
  OverrideNamer(View pattern, View member, const Remap& names, ElementSteps manner, EqualElements& equal)
      : anchorer_(pattern, EditAnchorer::Purpose::file, &names),
        member_(member),
        manner_(manner),
        equal_(equal) {}

  void name(Edit& edit) {
    anchorer_.anchor_links(edit.after);
    const Result<std::vector<PathStep>> steps = split_path(edit.path, Trail(""));
    if (!steps) return;
    const std::span<const EditAnchorer::ListStep> lists = anchorer_.follow(*steps, edit.kind);
    if (lists.empty()) return;
    std::vector<std::string> anchors;
    std::string path;
    for (std::size_t i = 0; i < steps->size(); ++i) {
      if (anchors.size() == lists.size() || lists[anchors.size()].step != i) {
        append_step(path, (*steps)[i].text, (*steps)[i].bracketed);
        continue;
      }
      const bool is_erased = edit.kind == EditKind::erase && i + 1 == steps->size();
      anchors.push_back(name_element(path, std::span(*steps).first(i + 1), lists[anchors.size()], is_erased));
    }
    edit.path = std::move(path);
    edit.anchors_.before = EditAnchorer::joined(anchors);
    if (!lists.back().is_insert) return;
    Draft* const added = member_.draft_at(*steps);
    edit.anchors_.had = added != nullptr ? equal_.count(*lists.back().list, added->now()) : never_applied;
  }

 private:
  /// Adds the last of `steps` to `path`, and gives its anchor.
  std::string name_element(std::string& path, std::span<const PathStep> steps,
                           const EditAnchorer::ListStep& step, bool is_erased) {
    Draft& draft = *step.list;
    const Elements& old = draft.list->old;
    const std::string& index = steps.back().text;
    if (ops<SequenceOps>(draft.type).fixed) return append_step(path, index, true), std::string();
    // An erase finds a reference by the object that it leads to.
    if (is_erased && shape(old.type()) == Shape::reference)
      return append_step(path, index, true), std::string();
    if (manner_ == ElementSteps::by_index) return append_step(path, index, true), anchorer_.anchor_of(step);
    if (const std::optional<KeyStep> key = unique_key(steps, step)) {
      append_key_step(path, *key);
      return step.is_insert && step.element != nowhere ? anchorer_.anchor_of(step) : std::string();
    }
    const bool is_appended = step.is_insert && step.element == nowhere;
    if (!is_aligned_by_type(draft.type) || (step.is_insert && !is_appended)) {
      append_step(path, index, true);
    } else {
      append_step(path, is_erased ? type_step_in_prefab(draft, step.element) : type_step_in_member(steps),
                  true);
      if (is_appended) return {};
    }
    return anchorer_.anchor_of(step);
  }

  /// One that no other element has, in the prefab or in the instance.
  std::optional<KeyStep> unique_key(std::span<const PathStep> steps, const EditAnchorer::ListStep& step) {
    Draft& draft = *step.list;
    const Elements& old = draft.list->old;
    if (!step.is_insert) {
      if (step.element >= old.size()) return std::nullopt;
      std::optional<KeyStep> key = ListKeys::step_for(record_in({old.type(), old[step.element]}));
      return key && draft.keys().find_exactly(*key).count == 1 ? key : std::nullopt;
    }
    Draft* const added = member_.draft_at(steps);
    std::optional<KeyStep> key =
        added != nullptr ? ListKeys::step_for(record_in({added->type, added->now()})) : std::nullopt;
    return key && draft.keys().find_exactly(*key).count == 0 &&
                   added->parent->keys().find_exactly(*key).count == 1
               ? key
               : std::nullopt;
  }

  std::string type_step_in_prefab(const Draft& draft, std::size_t element) {
    const Elements& old = draft.list->old;
    const auto [entry, is_new] = prefab_types_.try_emplace(&draft);
    for (std::size_t i = 0; is_new && i < old.size(); ++i)
      entry->second.insert(i, type_held_in(old.type(), old[i]));
    return type_step_text(
        {name_in_step(type_held_in(old.type(), old[element])), entry->second.ordinal_at(element)});
  }

  std::string type_step_in_member(std::span<const PathStep> steps) {
    Draft* const element = member_.draft_at(steps);
    if (element == nullptr) return steps.back().text;
    return type_step_text({name_in_step(type_held_in(element->type, element->now())),
                           element->parent->elements_by_type().ordinal_at(parse_index(steps.back().text))});
  }

  EditAnchorer anchorer_;
  PathFinder member_;
  ElementSteps manner_;
  EqualElements& equal_;
  std::unordered_map<const Draft*, ElementsByType> prefab_types_;
};

}  // namespace tain::detail
