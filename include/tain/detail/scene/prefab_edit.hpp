// Carries overrides from an instance into a copy of its prefab, which is then saved.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <tain/detail/scene/added_objects.hpp>
#include <tain/detail/scene/instance_update.hpp>
#include <tain/detail/scene/override_selection.hpp>

namespace tain::detail {

class PrefabEdit {
 public:
  PrefabEdit(Handle root, InstanceRecord& chosen, const ObjectSet& added) noexcept
      : root_(root), chosen_(chosen), added_(added) {}

  /// The objects that the instance has added, each with the id that `write_into` gave it in the prefab.
  [[nodiscard]] std::span<const std::pair<ObjectId, Handle>> adopted() const noexcept { return adopted_; }

  /// `copy` is a version of the prefab that nothing else uses.
  Result<void> write_into(const Prefab& copy, Heap& dormant, Load& load) {
    std::unordered_map<Handle, Handle> counterparts;
    const SceneExtras& instance = *extras_of(root_);
    for (std::size_t i = 0; i < instance.members.size(); ++i) {
      const std::size_t position = copy.positions.find(instance.prefab->ids[i]);
      counterparts[instance.members[i]] = position != nowhere ? copy.patterns()[position] : 0;
    }
    const auto map = [&](Handle object) {
      return counterparts.contains(object) ? counterparts[object] : object;
    };
    Result<std::vector<Handle>> copies = copy_objects(dormant, added_, map);
    if (!copies) return failure(copies);
    for (std::size_t i = 0; i < copies->size(); ++i) counterparts[added_[i]] = (*copies)[i];
    give_ids(*copies, copy);
    Tree values;
    for (MemberEdit& change : chosen_.overrides) {
      remap_links(value_of(change.edit), remap_by(map));
      if (has_marks(change.edit.after)) values.push_back(change.edit.after);
    }
    const auto input = [&](Tree& whole) { return whole = std::move(values), true; };
    const SharedScope scope(load, input);
    std::vector<std::vector<MemberEdit>> by_member(copy.ids.size());
    for (MemberEdit& change : chosen_.overrides) {
      const std::size_t position = copy.positions.find(change.member);
      if (position == nowhere) return changed_since(change, "it no longer has that object");
      by_member[position].push_back(std::move(change));
    }
    for (std::size_t i = 0; i < by_member.size(); ++i) {
      if (auto written = write_member(copy.patterns()[i], by_member[i], load); !written) return written;
    }
    if (!load.complete_shared(true)) return std::unexpected(load.take_error());
    for (const ObjectId id : chosen_.removed) {
      if (const std::size_t position = copy.positions.find(id); position != nowhere)
        HeapAccess::collector(dormant).destroy(copy.patterns()[position]);
    }
    return note_cut_references(copy.patterns()[0], load);
  }

 private:
  static std::unexpected<Error> changed_since(const MemberEdit& change, std::string_view why) {
    return failure(ErrorCode::not_found,
                   {"the override of ", excerpt(change.edit.path), " does not fit the prefab's file: ", why});
  }

  /// An added object keeps its id, unless the file has that one: other instances' overrides go by it.
  void give_ids(std::span<const Handle> copies, const Prefab& prefab) {
    std::unordered_set<ObjectId> used;
    for (const Handle pattern : prefab.patterns().handles()) used.insert(lasting_id(pattern));
    for (std::size_t i = 0; i < copies.size(); ++i) {
      ObjectId id = id_of(added_[i]);
      while (!used.insert(id).second) id = take_id(heap_of(added_[i]));
      scene_info_of(copies[i]).id = id;
    }
    for (std::size_t i = 0; i < copies.size(); ++i) adopted_.emplace_back(lasting_id(copies[i]), added_[i]);
  }

  static Result<void> write_member(Handle pattern, std::vector<MemberEdit>& changes, Load& load) {
    if (changes.empty()) return {};
    const std::vector<RefusedEdit> refused = apply_overrides(view_of(pattern), changes, load);
    if (!refused.empty()) return changed_since(refused[0].change, refused[0].error.message());
    for (const MemberEdit& change : changes) {
      // In a prefab that is made of another, it is an override of that one.
      if (change.edit.kind == EditKind::set && instance_of(pattern) != 0)
        extras_of(instance_of(pattern))->pins.emplace_back(scene_info_of(pattern).member, change.edit.path);
    }
    return {};
  }

  /// A file holds only what Refs lead to, so a Weak to an object that has left the prefab is saved as null.
  static Result<void> note_cut_references(Handle root, Load& load) {
    const auto is_pattern = [&](Handle target) { return &heap_of(target) == &heap_of(root); };
    ObjectSet staying;
    staying.add(root);
    if (auto found = staying.add_reached(Save::Purpose::saved_state, is_pattern); !found) return found;
    SharedIndex met;
    for (const Handle object : staying.handles()) {
      const auto check = [&](Handle target, bool /*is_weak*/) {
        if (!is_alive(target) || !is_pattern(target) || staying.contains(target)) return;
        load.add_note(
            {LoadChange::dropped,
             {},
             join({"a Weak in a ", view_of(object).type().name(), " leads to a ",
                   view_of(target).type().name(), " that is no longer in the prefab, so it is now null"})});
      };
      if (auto seen = for_each_reference(object, Save::Purpose::saved_state, met, check); !seen) return seen;
    }
    return {};
  }

  Handle root_;
  InstanceRecord& chosen_;
  const ObjectSet& added_;
  std::vector<std::pair<ObjectId, Handle>> adopted_;
};

/// Takes off a record's list of removed members those that these values of the prefab lead to.
inline Result<void> bring_back(InstanceRecord& record, Handle root, std::span<const Tree> values) {
  const SceneExtras& instance = *extras_of(root);
  const Prefab& prefab = prefab_at(root);
  std::unordered_set<Handle> wanted;
  for (const Tree& value : values)
    for_each_link(value, [&](const Node& link) { wanted.insert(link.handle); });
  const auto is_gone = [&](Handle pattern) {
    return prefab.patterns().contains(pattern) &&
           !is_present(instance.members[prefab.patterns().position_of(pattern)]);
  };
  ObjectSet back;
  for (std::size_t i = 0; i < instance.members.size(); ++i) {
    if (wanted.contains(instance.members[i]) && is_gone(prefab.patterns()[i])) back.add(prefab.patterns()[i]);
  }
  if (auto found = back.add_reached(Save::Purpose::saved_state, is_gone); !found) return found;
  std::erase_if(record.removed, [&](ObjectId id) {
    const std::size_t position = prefab.positions.find(id);
    return position != nowhere && back.contains(prefab.patterns()[position]);
  });
  return {};
}

}  // namespace tain::detail
