// An element that an instance has moved is an erase and an insert of all its values. This takes the
// `per_instance` ones out of those, so that apply and revert leave them alone.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <tain/detail/scene/instance_link.hpp>

namespace tain::detail {

class MovedElements {
 public:
  /// `record` is a live one of the instance.
  MovedElements(Handle root, InstanceRecord& record, std::vector<bool>& is_chosen) noexcept
      : root_(root), overrides_(record.overrides), is_chosen_(is_chosen) {}

  /// Adds a set that is not chosen for each such value in an element whose move is chosen.
  void split_off_own_values() {
    std::map<std::pair<ObjectId, std::string>, List> lists;
    for (std::size_t i = 0; i < is_chosen_.size(); ++i) {
      const MemberEdit& change = overrides_[i];
      if (!is_chosen_[i] || change.is_lost || change.edit.kind == EditKind::set) continue;
      List& list = lists[{change.member, container_of(change.edit.path)}];
      (change.edit.kind == EditKind::erase ? list.erases : list.inserts).push_back(i);
    }
    for (const auto& [place, list] : lists) {
      if (!list.erases.empty() && !list.inserts.empty()) split_list(place.first, list);
    }
  }

 private:
  struct List {
    std::vector<std::size_t> erases;
    std::vector<std::size_t> inserts;
  };
  /// The properties that lead from an element to a value in it.
  using Names = std::vector<std::string_view>;

  /// The record that a value is, or that it alone holds.
  static View own_record(View value) {
    while (value && shape(value.type()) == Shape::holder && !is_shared_pointer(value.type()))
      value = held_in(value.type(), value.address());
    return value && shape(value.type()) == Shape::record ? value : View();
  }

  static void find_own(View record, Names& way, std::vector<Names>& found) {
    for (const Property& property : record.type().properties()) {
      if (!is_patched(property, true)) continue;
      way.push_back(property.name());
      const Cell cell(property, record.address());
      if (property.has(per_instance)) {
        found.push_back(way);
      } else if (const View inner = own_record({property.type(), cell.address()})) {
        find_own(inner, way, found);
      }
      way.pop_back();
    }
  }

  static Tree* value_at(Tree& element, const Names& names) {
    Tree* at = &element;
    for (const std::string_view name : names) {
      const auto found = std::ranges::find(at->items(), name, &Tree::key);
      if (found == at->items().end()) return nullptr;
      at = &*found;
    }
    return at;
  }

  /// Its type and key; without a key, all that is not the instance's own.
  static std::string identity_of(Tree element, const Property* key, std::span<const Names> own) {
    const auto text_of = [&](std::string_view name) {
      const Tree* const value = value_at(element, {name});
      return value != nullptr ? tree_key(*value) : std::string();
    };
    if (key != nullptr) return text_of(type_key) + text_of(key->name());
    for (const Names& names : own) {
      if (Tree* const value = value_at(element, names)) *value = Tree();
    }
    return tree_key(element);
  }

  void split_list(ObjectId member, const List& list) {
    PathFinder finder(view_of(extras_of(root_)->members[prefab_at(root_).positions.find(member)]));
    // What an identity leaves out depends on the class, so each class has its own index of the erases.
    std::map<std::pair<const Type*, std::vector<Names>>, std::multimap<std::string, std::size_t>> erases;
    for (const std::size_t insert : list.inserts) {
      const Result<std::vector<PathStep>> steps = split_path(overrides_[insert].edit.path, Trail(""));
      const View record = own_record(steps ? finder.view_at(*steps) : View());
      std::vector<Names> own;
      Names way;
      if (record) find_own(record, way, own);
      if (own.empty()) continue;
      const Property* const key = key_property(record.type());
      const auto [index, is_new] = erases.try_emplace({&record.type(), own});
      for (std::size_t i = 0; is_new && i < list.erases.size(); ++i) {
        // An entry of a map has no anchor, and does not move.
        if (const Edit& erase = overrides_[list.erases[i]].edit; !erase.anchors_.before.empty())
          index->second.emplace(identity_of(erase.before, key, own), list.erases[i]);
      }
      const auto [first, end] =
          index->second.equal_range(identity_of(overrides_[insert].edit.after, key, own));
      if (first == end) continue;
      for (const Names& names : own) split_value(first->second, insert, names);
      index->second.erase(first);
    }
  }

  void split_value(std::size_t erase, std::size_t insert, const Names& names) {
    const Tree* const usual = value_at(overrides_[erase].edit.before, names);
    Tree* const own = value_at(overrides_[insert].edit.after, names);
    if (usual == nullptr || own == nullptr || same_tree(*usual, *own)) return;
    MemberEdit set{overrides_[insert].member, {EditKind::set, overrides_[insert].edit.path, {}, {}}};
    for (const std::string_view name : names) append_step(set.edit.path, name, false);
    set.edit.after = *own;
    set.edit.before = *usual;
    *own = *usual;
    // After a revert the element is where the prefab has it.
    set.edit.anchors_.before = overrides_[erase].edit.anchors_.before;
    set.is_marked = false;
    overrides_.push_back(std::move(set));
    is_chosen_.push_back(false);
  }

  Handle root_;
  std::vector<MemberEdit>& overrides_;
  std::vector<bool>& is_chosen_;
};

}  // namespace tain::detail
