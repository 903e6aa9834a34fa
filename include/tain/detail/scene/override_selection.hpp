// Splits an instance's overrides into those that a path selects and the rest.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/scene/instance_record.hpp>

namespace tain::detail {

inline Result<Handle> root_of_instance(Identity object) {
  if (!is_alive(raw(object))) return no_object();
  if (const Handle root = instance_of(raw(object))) return root;
  return failure(ErrorCode::not_found,
                 {"this ", view_of(raw(object)).type().name(), " is no part of a prefab's instance"});
}

inline Result<InstanceRecord> live_record_of(Handle root) {
  return record_of(root, [](Handle /*unused*/) { return true; });
}

/// What becomes of the selected overrides: they are dropped, or go into the prefab, ahead of the rest.
enum class Selecting : std::uint8_t { to_revert, to_apply };

struct Selection {
  InstanceRecord chosen;
  InstanceRecord rest;
};

/// One edit of a list, or of something in one of its elements.
struct ListEdit {
  PathStep* step;
  EditKind kind;
  bool is_chosen;
};

/// An index counts the inserts and erases before it. This corrects it for those that go the other way.
inline void renumber_list(std::span<const ListEdit> edits, Selecting purpose) {
  struct Element {
    std::size_t inserted_by = nowhere;
    std::size_t erased_by = nowhere;
  };
  std::vector<Element> elements;
  std::vector<std::size_t> order;  // of all that were ever there
  std::vector<std::size_t> targets;
  for (const ListEdit& edit : edits) {
    std::size_t at = 0;
    for (std::size_t left = parse_index(edit.step->text);; ++at) {
      if (at == order.size()) order.push_back(elements.size()), elements.emplace_back();
      if (elements[order[at]].erased_by == nowhere && left-- == 0) break;
    }
    if (edit.kind == EditKind::insert) {
      order.insert(order.begin() + static_cast<std::ptrdiff_t>(at), elements.size());
      elements.push_back({targets.size(), nowhere});
    }
    if (edit.kind == EditKind::erase) elements[order[at]].erased_by = targets.size();
    targets.push_back(order[at]);
  }
  for (std::size_t i = 0; i < edits.size(); ++i) {
    if (edits[i].is_chosen && purpose == Selecting::to_revert) continue;
    const auto is_done = [&](std::size_t other) {
      if (other == nowhere) return false;
      if (edits[other].is_chosen == edits[i].is_chosen) return other < i;
      return edits[other].is_chosen && purpose == Selecting::to_apply;
    };
    std::size_t index = 0;
    for (std::size_t at = 0; order[at] != targets[i]; ++at) {
      const Element& element = elements[order[at]];
      if ((element.inserted_by == nowhere || is_done(element.inserted_by)) && !is_done(element.erased_by))
        ++index;
    }
    edits[i].step->text = join({index});
  }
}

/// `changes` are all of one object's, each with whether it is chosen.
inline void renumber(View object, std::span<const std::pair<MemberEdit*, bool>> changes, Selecting purpose) {
  std::vector<std::vector<PathStep>> steps;
  std::vector<std::vector<const Type*>> types;
  steps.reserve(changes.size());
  std::map<std::string, std::vector<ListEdit>> lists;
  PathFinder finder(object);
  for (const auto& [change, is_chosen] : changes) {
    const Edit* const edit = &change->edit;
    std::vector<PathStep>& own =
        steps.emplace_back(split_path(edit->path, Trail("")).value_or(std::vector<PathStep>()));
    const std::vector<const Type*>& passed = types.emplace_back(finder.types_along(own, edit->kind));
    for (std::size_t i = 0; i < passed.size(); ++i) {
      if (shape(*passed[i]) != Shape::sequence || is_aligned_by_type(*passed[i]) ||
          parse_index(own[i].text) == SIZE_MAX)
        continue;
      lists[path_of(std::span(own).first(i))].push_back(
          {&own[i], i + 1 == own.size() ? edit->kind : EditKind::set, is_chosen});
    }
  }
  for (const auto& [path, edits] : lists) {
    if (std::ranges::any_of(edits, &ListEdit::is_chosen) && !std::ranges::all_of(edits, &ListEdit::is_chosen))
      renumber_list(edits, purpose);
  }
  for (std::size_t i = 0; i < changes.size(); ++i) {
    MemberEdit& change = *changes[i].first;
    if (steps[i].empty()) continue;
    change.edit.path = path_of(steps[i]);
    change.versions = versions_of(steps[i], types[i]);
  }
}

/// `path` as the overrides of `object` spell it.
inline Result<std::string> selecting_path(const InstanceRecord& record, Handle object, ObjectId member,
                                          std::string_view path) {
  // An erased element, and the target of a lost override, can be named only as they are listed.
  for (const MemberEdit& change : record.overrides) {
    if (change.member == member && path_contains(path, change.edit.path)) return std::string(path);
  }
  Result<std::string> lasting = lasting_path(view_of(object), path);
  if (!lasting) return lasting;
  for (const MemberEdit& change : record.overrides) {
    if (change.member != member || change.is_lost || change.edit.kind == EditKind::erase ||
        change.edit.path == *lasting || !path_contains(change.edit.path, *lasting))
      continue;
    return failure(ErrorCode::ambiguous,
                   {excerpt(path), " is part of the override of ", excerpt(change.edit.path), "; name that"});
  }
  return lasting;
}

/// Chooses the overrides of a present member at or inside `path`. The root with no path stands for the whole
/// instance. Lost ones are never chosen to be applied.
inline Result<Selection> select_overrides(Handle object, std::string_view path, Selecting purpose) {
  const Handle root = instance_of(object);
  const Prefab& prefab = prefab_at(root);
  Result<InstanceRecord> record = live_record_of(root);
  if (!record) return failure(record);
  const ObjectId member = prefab.ids[scene_info_of(object).member];
  const bool is_whole = object == root && trimmed(path).empty();
  Result<std::string> wanted = selecting_path(*record, object, member, trimmed(path));
  if (!wanted) return failure(wanted);
  std::vector<bool> is_chosen;
  std::vector<std::pair<MemberEdit*, bool>> own;
  for (MemberEdit& change : record->overrides) {
    const bool matches = is_whole || (change.member == member && path_contains(*wanted, change.edit.path));
    is_chosen.push_back(matches && (!change.is_lost || purpose == Selecting::to_revert));
    if (!is_whole && change.member == member && !change.is_lost) own.emplace_back(&change, matches);
  }
  renumber(view_of(object), own, purpose);
  Selection selection;
  for (std::size_t i = 0; i < is_chosen.size(); ++i) {
    MemberEdit& change = record->overrides[i];
    (is_chosen[i] ? selection.chosen : selection.rest).overrides.push_back(std::move(change));
  }
  for (const ObjectId id : record->removed) {
    const bool matches =
        is_whole && (purpose == Selecting::to_revert || prefab.positions.find(id) != nowhere);
    (matches ? selection.chosen : selection.rest).removed.push_back(id);
  }
  return selection;
}

}  // namespace tain::detail
