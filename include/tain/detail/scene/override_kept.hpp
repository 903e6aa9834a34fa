// What this build has no place for inside an override's value, such as a field of a component that the
// instance adds. It lies among the instance's lost overrides, and goes back into the value when that is
// saved.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <tain/detail/graph/kept.hpp>
#include <tain/detail/scene/edit_anchors.hpp>
#include <tain/detail/scene/override_conflicts.hpp>

namespace tain::detail {

/// Whether an entry among the lost overrides is one of these.
inline bool is_kept_value(MemberEdit& change) noexcept { return raw(value_of(change.edit)).holds_foreign; }

/// The value that an edit sets, or the container that it changes.
inline std::string outer_path(const std::string& path, EditKind kind) {
  return kind == EditKind::set ? path : container_of(path);
}

/// The path with the present index of each element that holds what the edit changes.
inline Result<std::string> path_of_kept_value(PathFinder& object, const std::string& path, EditKind kind,
                                              std::string_view anchors = {}) {
  const std::string outer = outer_path(path, kind);
  if (!outer.contains('[')) return path;
  Result<std::string> indexed = object.indexed(outer, anchors);
  return indexed ? *indexed + path.substr(outer.size()) : indexed;
}

/// An element as a save with no defaults left out has it. One that keeps a field is in that form, and its
/// twin must be too, or the two would pass for different elements.
inline void fill_in_defaults(Tree& element, const Type& type, const TypeFinder& types) {
  if (raw(element).holds_foreign || has_marks(element)) return;
  Result<Value> value = default_object(type);
  Load load TAIN_DETAIL_UNZEROED(Load::Purpose::restore, {}, types);
  Tree input = element;
  if (!value || !read_tree(load, input, {type, address_in(*value)}, Trail(""))) return;
  Save save(Save::Purpose::saved_state, false, false, deepest_value);
  if (Result<Tree> whole = tree_of(*value, save)) element = std::move(*whole);
}

/// An entry for each value that is set, and for each entry of a map, with a list of that one value. An
/// element's path may change, so a list has one entry for all that is inserted, and one for all that is
/// erased.
inline std::vector<MemberEdit> kept_values(View object, std::span<DraftedEdit> drafted,
                                           const TypeFinder& types) {
  if (std::ranges::none_of(drafted, [](const DraftedEdit& one) { return raw(one.kept).holds_foreign; }))
    return {};
  std::map<std::pair<EditKind, std::string>, Tree> groups;
  PathFinder finder(object);
  for (DraftedEdit& one : drafted) {
    Edit& edit = one.change.edit;
    const std::vector<PathStep> steps = split_path(one.path, Trail("")).value_or(std::vector<PathStep>());
    const std::vector<const Type*> passed = finder.types_along(steps, edit.kind);
    const bool is_element =
        edit.kind != EditKind::set && !passed.empty() && shape(*passed.back()) == Shape::sequence;
    const std::string path = path_of_kept_value(finder, one.path, edit.kind).value_or(one.path);
    Tree value = raw(one.kept).holds_foreign ? std::move(one.kept) : value_of(edit);
    if (is_element) fill_in_defaults(value, *passed.back()->element_type(), types);
    groups[{edit.kind, is_element ? container_of(path) + "[]" : path}].push_back(std::move(value));
  }
  std::vector<MemberEdit> entries;
  EditAnchorer anchorer(object, EditAnchorer::Purpose::pin);
  for (auto& [key, values] : groups) {
    if (mark_foreign(values) == 0) continue;
    // A member is still that member, however it changes. At an index there may be another element by then.
    raw(values).fixed = !key.second.contains('[') && values.items().size() == 1;
    entries.push_back({drafted[0].change.member, {key.first, key.second, {}, {}}});
    value_of(entries.back().edit) = std::move(values);
    if (const std::string outer = outer_path(key.second, key.first); outer.contains('['))
      entries.back().edit.anchors_.before = anchorer.anchors_for(outer, EditKind::set);
  }
  return entries;
}

/// An instance has no place for unplaced fields but among its lost overrides.
inline void add_unplaced(std::vector<MemberEdit>& overrides, ObjectId member, std::vector<Tree> entries) {
  auto all = std::ranges::find_if(overrides, [&](const MemberEdit& change) {
    return change.member == member && change.is_lost && change.edit.path == unplaced_key;
  });
  if (all == overrides.end()) {
    all = overrides.emplace(all);
    all->member = member;
    all->edit.path = unplaced_key;
    all->is_lost = true;
  }
  for (Tree& entry : entries) all->edit.after.push_back(std::move(entry));
}

/// Puts the foreign parts of what `kept_values` gave into the overrides that the instance has now.
inline void graft_kept_values(std::span<MemberEdit> entries, std::vector<MemberEdit>& overrides,
                              FunctionRef<View(ObjectId)> member_of) {
  if (entries.empty()) return;
  std::map<ObjectId, PathFinder> finders;
  const auto finder_of = [&](ObjectId member) -> PathFinder& {
    return finders.try_emplace(member, member_of(member)).first->second;
  };
  std::map<std::tuple<ObjectId, EditKind, std::string>, std::vector<Tree*>> present;
  for (MemberEdit& change : overrides) {
    Edit& edit = change.edit;
    if (change.is_lost) continue;
    const std::string path =
        path_of_kept_value(finder_of(change.member), edit.path, edit.kind).value_or(edit.path);
    // An entry that the prefab has gained or lost since is set where it was inserted, or the reverse.
    for (const EditKind kind : {EditKind::set, EditKind::insert, EditKind::erase}) {
      if ((kind == EditKind::erase) == (edit.kind == EditKind::erase))
        present[{change.member, kind, path}].push_back(&value_of(edit));
    }
    if (edit.kind != EditKind::set)
      present[{change.member, edit.kind, container_of(path) + "[]"}].push_back(&value_of(edit));
  }
  std::map<ObjectId, std::vector<Tree>> unplaced;
  for (MemberEdit& entry : entries) {
    // What a removed member kept goes with it.
    if (!member_of(entry.member)) continue;
    const std::string& anchors = entry.edit.anchors_.before;
    const Result<std::string> path =
        path_of_kept_value(finder_of(entry.member), entry.edit.path, entry.edit.kind, anchors);
    const std::vector<Tree*>& values = present[{entry.member, entry.edit.kind, path.value_or("")}];
    // An element that is not found, or that is now saved in another way, may still be there.
    const bool is_astray =
        !anchors.empty() && (!path || (entry.edit.kind == EditKind::set && values.empty()));
    Tree whole = Tree::list();
    for (const Tree* const value : values) whole.push_back(*value);
    Tree out = whole;
    const Tree& kept = value_of(entry.edit);
    for (Tree& field : is_astray ? Graft::unplace(kept) : Graft::place(kept, whole, out)) {
      // Positions among the values of overrides mean nothing to a reader.
      const std::string& inner = raw(*field.find("list")).text;
      const std::string_view outer = entry.edit.path;
      field.set("list", inner.empty() && outer.ends_with("[]")
                            ? std::string(outer.substr(0, outer.size() - 2))
                            : join({outer, std::string_view(inner).substr(inner.find(']') + 1)}));
      unplaced[entry.member].push_back(std::move(field));
    }
    for (std::size_t i = 0; i < values.size(); ++i) *values[i] = std::move(out.items()[i]);
  }
  for (auto& [member, fields] : unplaced) add_unplaced(overrides, member, std::move(fields));
}

}  // namespace tain::detail
