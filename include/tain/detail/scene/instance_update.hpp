// Gives an instance its overrides: when it is loaded, when some are reverted, and when its prefab has
// changed.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/scene/edit_migration.hpp>
#include <tain/detail/scene/instance_link.hpp>
#include <tain/detail/scene/override_sources.hpp>

namespace tain::detail {

/// Applies what it can of one member's overrides, and leaves those in `changes`, migrated and under present
/// names. It gives the others. With `kept`, what is unknown inside their values goes there, and so does an
/// insert of what a set has already. `names` stands for the ReferenceNames of the object's prefab. With
/// `applied`, an insert that the prefab's list has too is dropped. `member` is the instance's object that
/// `object` is, or is to be.
inline std::vector<RefusedEdit> apply_overrides(View object, std::vector<MemberEdit>& changes, Load& load,
                                                std::vector<MemberEdit>* kept = nullptr,
                                                const Remap* names = nullptr,
                                                AppliedInserts* applied = nullptr, Handle member = 0) {
  const Load::Unknown outside =
      std::exchange(load.unknown, kept != nullptr ? Load::Unknown::keep : load.unknown);
  std::vector<RefusedEdit> refused;
  std::vector<DraftedEdit> drafted;
  std::vector<MemberEdit> unseen;
  // Together they move a long list once, and not once for each.
  Patcher patcher(object, load, {.saved_only = true, .lenient = true, .with_hooks = false, .names = names});
  const MemberEdit* current = nullptr;
  std::optional<ListResults> results;
  bool is_result = false;
  const auto is_applied = [&](Draft& list, std::string_view step, View value) {
    return current != nullptr && applied->take(*current, list, step, value, is_result);
  };
  const auto note_erase = [&](Draft& list, const void* element) { applied->note_erase(list, element); };
  const auto is_insert = [](const MemberEdit& change) { return change.edit.kind == EditKind::insert; };
  if (applied != nullptr) applied->begin_object(), patcher.skips_insert.emplace(is_applied);
  if (applied != nullptr && std::ranges::any_of(changes, is_insert)) patcher.sees_erase.emplace(note_erase);
  const auto find_former = [&](const std::string& /*path*/, View record) -> std::optional<FormerRecord> {
    std::optional<Tree> tree = former_record_in(member, digest_of_record(record));
    return tree ? std::optional(FormerRecord{std::move(*tree), {}}) : std::nullopt;
  };
  EditMigration migration(load, refused, {find_former});
  while (!changes.empty()) {
    for (MemberEdit& change : changes) {
      const std::size_t notes = load.notes().size();
      std::size_t depth = nowhere;
      is_result = !change.gives.empty() && applied != nullptr && names != nullptr &&
                  (results ? *results : results.emplace(object, *names)).has_result_of(change);
      if (is_result && change.edit.kind == EditKind::erase) {
        applied->inserts.push_back(std::move(change));
        continue;
      }
      // Its path is one into that result, where its anchors would mislead.
      std::optional<Edit> by_path;
      if (is_result) by_path.emplace(change.edit).anchors_ = {};
      current = &change;
      Result<void> added = patcher.add(by_path ? *by_path : change.edit, [&](auto steps, auto passed) {
        depth = first_outdated(change.versions, steps, passed);
        if (depth != nowhere) migration.add(change, steps, passed, depth, patcher, patcher.path());
        return depth == nowhere;
      });
      current = nullptr;
      if (added && patcher.is_dropped()) continue;
      if (added) {
        // No diff will show it, and a mark would stand for the whole set.
        if (patcher.had_element() && change.edit.anchors_.before.empty()) unseen.push_back(change);
        if (patcher.replaced_entry() && applied != nullptr) applied->inserts.push_back(change);
        if (patcher.replaced_entry()) change.edit.kind = EditKind::set;
        if (is_result) change.edit.anchors_ = {};
        drafted.push_back({std::move(change), std::move(patcher.path()), patcher.replaced_entry(),
                           std::move(patcher.kept())});
        continue;
      }
      load.notes().resize(notes);
      if (depth == nowhere) refused.push_back({std::move(change), std::move(added.error())});
    }
    changes = migration.run();
    if (applied != nullptr) applied->give_back(changes);
  }
  patcher.sees_erase.reset();
  settle_conflicts(drafted, patcher, load);
  const bool together = patcher.commit().has_value();
  if (together && !migration.edited_records.empty()) {
    PathFinder finder(object);
    for (auto& [steps, tree] : migration.edited_records) {
      const Draft* const place = finder.draft_at(steps);
      if (const View record = place != nullptr ? record_in({place->type, place->now()}) : View())
        load.former->emplace(digest_of_record(record), std::move(tree));
    }
  }
  if (kept != nullptr) {
    *kept = kept_values(object, drafted, load.types());
    for (MemberEdit& change : unseen) {
      if (!is_kept_value(change)) kept->push_back(std::move(change));
    }
  }
  const std::size_t notes = load.notes().size();
  for (DraftedEdit& one : drafted) {
    if (together) {
      one.change.edit.path = std::move(one.path);
    } else if (Result<void> alone = apply_lenient(object, one.change.edit, load, names); !alone) {
      refused.push_back({std::move(one.change), std::move(alone.error())});
      continue;
    }
    one.change.edit.anchors_ = {};
    one.change.gives.clear();
    changes.push_back(std::move(one.change));
  }
  load.notes().resize(notes);
  load.unknown = outside;
  return refused;
}

using Pins = decltype(SceneExtras::pins);

/// `target(member)` gives the object that a member's overrides go to, or an empty view if it is removed. The
/// instance remembers the marked ones that it sets, and those that have lost their targets. It gives the
/// members and paths of the other sets.
inline Pins take_overrides(Handle root, InstanceRecord& record, Load& load, const Trail& trail,
                           AppliedInserts& applied, FunctionRef<View(std::size_t)> target) {
  Pins unmarked;
  SceneExtras& instance = *extras_of(root);
  const Prefab& prefab = prefab_at(root);
  const ReferenceNames names(prefab, instance.members);
  const Remap remap = remap_by(names);
  instance.pins.clear();
  instance.pin_anchors.clear();
  instance.lost.clear();
  instance.lost_removals.clear();
  const auto lose = [&](MemberEdit& change, std::string_view why) {
    if (change.edit.path == unplaced_key) {
      load.note(LoadChange::unplaced, trail, {unplaced_note});
    } else {
      load.note_kept(trail, {"the override of ", excerpt(change.edit.path), " in the prefab ",
                             excerpt(prefab.name), " has no target: ", why});
    }
    instance.lost.push_back(override_tree(std::move(change)));
  };
  std::vector<std::vector<MemberEdit>> by_member(instance.members.size());
  const std::size_t count = instance.members.size();
  for (MemberEdit& change : record.overrides) {
    const std::size_t member = prefab.positions.find(change.member);
    // A link into another member waits until that one has its overrides.
    const bool waits = links_into_others(change.edit.after);
    if (waits) by_member.resize(2 * count);
    member != nowhere ? by_member[member + (waits ? count : 0)].push_back(std::move(change))
                      : lose(change, join({"it has no object \"", IdText(change.member).view(), "\""}));
  }
  for (std::size_t turn = 0; turn < by_member.size(); ++turn) {
    const std::size_t member = turn % count;
    std::vector<MemberEdit>& changes = by_member[turn];
    const View object = changes.empty() ? View() : target(member);
    if (!object) continue;
    if (is_hidden(instance.members[member])) {
      const Damage& damage = extras_of(instance.members[member])->damage;
      for (MemberEdit& change : changes)
        lose(change, damage.reason.empty() ? "the type of its object is not in the registry" : damage.reason);
      continue;
    }
    const std::size_t notes = load.notes().size();
    std::vector<MemberEdit> kept;
    std::vector<RefusedEdit> refused =
        apply_overrides(object, changes, load, &kept, &remap, &applied, instance.members[member]);
    for (MemberEdit& values : kept) instance.lost.push_back(override_tree(std::move(values)));
    for (LoadNote& note : std::span(load.notes()).subspan(notes))
      note.path = join({trail.path(), trail.is_root() || note.path.empty() ? "" : ".", note.path});
    for (RefusedEdit& one : refused) lose(one.change, one.error.message());
    PathFinder finder(object);
    PinAnchorer anchorer(instance, member, object);
    for (const MemberEdit& change : changes) {
      if (change.edit.kind != EditKind::set) continue;
      Pins& pins = change.is_marked ? instance.pins : unmarked;
      anchorer.note(
          pins.emplace_back(member, finder.lasting(change.edit.path).value_or(change.edit.path)).second);
    }
  }
  for (const ObjectId id : record.removed) {
    // The object may be back once a module is, or another version of the prefab.
    const std::size_t member = prefab.positions.find(id);
    if (member == nowhere || is_dangling(prefab.patterns()[member])) instance.lost_removals.push_back(id);
  }
  hold_kept(root);
  return unmarked;
}

/// Marks those of an instance's overrides that no longer show as a difference from its prefab. A mark on any
/// other would outlive the undoing of the edit that made it.
inline void mark_unseen_overrides(Handle root, Pins unmarked) {
  if (unmarked.empty() || !is_present(root) || instance_of(root) != root) return;
  SceneExtras& instance = *extras_of(root);
  Pins seen;
  if (Result<InstanceRecord> record = record_of(root, [](Handle /*unused*/) { return true; })) {
    for (MemberEdit& change : record->overrides) {
      if (!change.is_lost && change.edit.kind == EditKind::set)
        seen.emplace_back(instance.prefab->positions.find(change.member), std::move(change.edit.path));
    }
  }
  sort_unique(seen);
  for (auto& pin : unmarked) {
    if (pin.first < instance.members.size() && !std::ranges::binary_search(seen, pin))
      instance.pins.push_back(std::move(pin));
  }
}

/// Brings a live instance to a version of its prefab, with the overrides of a record. Its objects stay the
/// same ones, and only what differs in them is written.
class InstanceUpdate {
 public:
  InstanceUpdate(Heap& heap, Handle root, std::shared_ptr<const Prefab> prefab)
      : heap_(heap), root_(root), prefab_(std::move(prefab)) {
    const SceneExtras& instance = *extras_of(root);
    for (std::size_t i = 0; i < instance.members.size(); ++i)
      present_.emplace(instance.prefab->ids[i], instance.members[i]);
  }

  /// Makes an object that the instance added the member of this id.
  void adopt(ObjectId id, Handle object) { present_[id] = object; }

  /// The same for one that keeps its values, so that those which differ from the prefab's become overrides.
  void adopt_as_it_is(ObjectId id, Handle object) { adopt(id, object), as_they_are_.insert(object); }

  /// False during a load, which runs them itself.
  bool runs_hooks = true;

  /// After `run`: the record's inserts that the prefab has made too.
  [[nodiscard]] std::vector<MemberEdit>& applied_inserts() noexcept { return applied_inserts_; }

  Result<void> run(InstanceRecord record, Load& load) {
    const GarbageCollector::Busy busy(HeapAccess::collector(heap_));
    adopt_applied_objects(record);
    if (auto chosen = choose_members(record); !chosen) return destroy_all(heap_, made_), chosen;
    Tree values;
    const auto input = [&](Tree& whole) { return whole = std::move(values), true; };
    const SharedScope scope(load, input);
    Result<std::vector<Value>> made_anew =
        prefab_->baselines(members_, [&](std::size_t i) { return is_present(members_[i]); });
    if (!made_anew) return destroy_all(heap_, made_), failure(made_anew);
    std::vector<Value>& wanted = *made_anew;
    install();
    const auto renewed = [&](Handle old) { return replaced_.contains(old) ? replaced_[old] : old; };
    for (MemberEdit& change : record.overrides) {
      remap_links(value_of(change.edit), remap_by(renewed));
      if (has_marks(change.edit.after)) values.push_back(change.edit.after);
    }
    const ObjectTrail trail(id_of(root_));
    for (const auto& [old, made] : replaced_) {
      if (!is_alive(old) || !is_alive(made)) continue;
      load.note(
          LoadChange::converted, trail,
          {"a new ", view_of(made).type().name(), " takes the place of its ", view_of(old).type().name(),
           "; references from outside the instance still lead to the old object"});
    }
    AppliedInserts applied(*prefab_, members_);
    const auto visit_wanted = [&](FunctionRef<void(View)> visit) {
      for (Value& value : wanted) visit(value);
    };
    std::optional<LinkKeeper> links(std::in_place, View());
    links->others.emplace(visit_wanted);
    Pins unmarked = take_overrides(root_, record, load, trail, applied,
                                   [&](std::size_t member) { return wanted[member].view(); });
    links.reset();
    applied_inserts_ = std::move(applied.inserts);
    if (!load.complete_shared(true)) return std::unexpected(load.take_error());
    Result<void> written = write(wanted, load, trail);
    mark_unseen_overrides(root_, std::move(unmarked));
    return written;
  }

 private:
  /// A colleague may have applied an object that this instance adds.
  void adopt_applied_objects(const InstanceRecord& record) {
    if (prefab_.get() == &prefab_at(root_)) return;
    std::vector<Handle> added;
    for (const MemberEdit& change : record.overrides) {
      if (change.edit.kind == EditKind::insert)
        for_each_link(change.edit.after, [&](const Node& link) { added.push_back(link.handle); });
    }
    const auto is_new = [&](ObjectId id) { return !present_.contains(id); };
    for (const auto& [id, object] : find_applied_objects(root_, *prefab_, added, is_new))
      adopt_as_it_is(id, object);
  }

  Result<void> choose_members(const InstanceRecord& record) {
    const std::unordered_set<ObjectId> removed(record.removed.begin(), record.removed.end());
    for (std::size_t i = 0; i < prefab_->ids.size(); ++i) {
      const Handle pattern = prefab_->patterns()[i];
      const Handle old = present_[prefab_->ids[i]];
      const bool is_removed = removed.contains(prefab_->ids[i]);
      if (is_present(old) ? same_type(view_of(old).type(), view_of(pattern).type())
                          : old != 0 && is_removed) {
        members_.push_back(old);
        continue;
      }
      if (i == 0) {
        return failure(ErrorCode::wrong_type,
                       {"its root is a ", view_of(old).type().name(), ", and that of the prefab ",
                        excerpt(prefab_->name), " is now a ", view_of(pattern).type().name(),
                        "; save the scene and load it again"});
      }
      Result<Handle> made = create_like(heap_, pattern);
      if (!made) return failure(made);
      members_.push_back(*made);
      if (old != 0) replaced_[old] = *made;
      is_removed ? HeapAccess::collector(heap_).destroy(*made) : made_.push_back(*made);
    }
    return {};
  }

  static void take_kept(Handle member, Handle pattern, const Remap& remap) {
    if (SceneExtras* const own = extras_of(member)) {
      own->kept = {};
      hold_kept(member);
    }
    copy_kept(member, pattern, remap);
  }

  void install() {
    SceneExtras& instance = *extras_of(root_);
    for (std::size_t i = 0; i < instance.members.size(); ++i) {
      const Handle old = instance.members[i];
      if (!is_present(old)) continue;
      scene_info_of(old).instance = 0;
      // What refers to a stand-in from outside goes on naming the member, and is saved as no second object.
      const ObjectId id = instance.prefab->ids[i];
      const std::size_t now = prefab_->positions.find(id);
      const Damage::Kind kind = damage_kind(old);
      if ((kind == Damage::Kind::prefab || kind == Damage::Kind::object || kind == Damage::Kind::member) &&
          (now == nowhere || members_[now] != old))
        make_dangling_member(old, root_, id, "its object was missing when the scene was opened");
    }
    const auto map = prefab_->mapping(members_);
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (!is_present(members_[i])) continue;
      if (i != 0) remove_link(members_[i]);
      if (!as_they_are_.contains(members_[i])) take_kept(members_[i], prefab_->patterns()[i], remap_by(map));
      scene_info_of(members_[i]).instance = root_;
      scene_info_of(members_[i]).member = i;
    }
    instance.prefab = prefab_;
    instance.members = members_;
  }

  Result<void> write(std::vector<Value>& wanted, Load& load, const Trail& trail) {
    const std::unordered_set<Handle> is_new(made_.begin(), made_.end());
    std::vector<Handle> objects;
    std::vector<DiffPair> pairs;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (!is_alive(members_[i]) || as_they_are_.contains(members_[i])) continue;
      objects.push_back(members_[i]);
      pairs.push_back({view_of(members_[i]), wanted[i]});
    }
    std::vector<SharingProperty> whole;
    Result<std::optional<std::vector<Patch>>> patches = diff_apart(pairs, {.saved_only = true});
    if (patches && !*patches) {
      whole = sharing_properties(pairs, [](View /*object*/) { return false; });
      for (const auto& [pair, property] : whole) {
        if (auto same = share_property(pairs[pair], *property); !same) return same;
      }
      patches = diff_each(pairs, {.saved_only = true});
    }
    if (!patches) return failure(patches);
    std::vector<Handle> changed;
    // A link into another member waits until that one has its new parts.
    std::vector<Patch> waiting(*patches ? pairs.size() : 0);
    auto next = whole.begin();
    for (std::size_t i = 0; *patches && i < pairs.size(); ++i) {
      const auto first = next;
      while (next != whole.end() && next->pair == i) ++next;
      const bool has_hooks = runs_hooks && !is_new.contains(objects[i]);
      // An earlier member's hook may have destroyed it.
      if (!is_alive(objects[i]) || ((**patches)[i].empty() && first == next && has_hooks)) continue;
      const View object = pairs[i].from;
      std::erase_if(raw((**patches)[i]).edits, [&](const Edit& edit) {
        return links_into_others(edit.after) && (raw(waiting[i]).edits.push_back(edit), true);
      });
      Result<LoadReport> applied =
          apply_with(object, (**patches)[i], nullptr, {.saved_only = true, .with_hooks = has_hooks});
      if (!applied) return failure(applied);
      for (const LoadNote& note : applied->notes())
        load.note(note.change, trail.along(note.path), {note.message});
      if (first != next && has_hooks && is_alive(objects[i])) {
        run_on_change(object.type(), address_in(object), [&](std::string_view name) {
          return std::any_of(first, next,
                             [&](const SharingProperty& one) { return one.property->name() == name; });
        });
      }
      changed.push_back(objects[i]);
    }
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      if (waiting[i].empty() || !is_alive(objects[i])) continue;
      const ApplyMode mode{.saved_only = true, .with_hooks = runs_hooks && !is_new.contains(objects[i])};
      if (auto linked = apply_with(pairs[i].from, waiting[i], nullptr, mode); !linked) return failure(linked);
    }
    if (!runs_hooks) return {};
    AfterLoad hooks;
    for (const Handle object : referred_first(changed, changed)) run_after_load_on(object, hooks);
    return {};
  }

  Heap& heap_;
  Handle root_;
  std::shared_ptr<const Prefab> prefab_;
  std::unordered_map<ObjectId, Handle> present_;
  std::unordered_map<Handle, Handle> replaced_;
  std::vector<Handle> members_;
  std::vector<Handle> made_;
  std::unordered_set<Handle> as_they_are_;
  std::vector<MemberEdit> applied_inserts_;
};

/// For an instance that has just been loaded. Where the scene has its own copies of objects that were applied
/// to the prefab since, those take the places of the members. `targets` lead to them.
inline Result<void> join_applied_objects(Heap& heap, Handle root, std::span<const Handle> targets,
                                         const TypeFinder& types) {
  if (!is_present(root) || instance_of(root) != root) return {};
  const auto found =
      find_applied_objects(root, prefab_at(root), targets, [](ObjectId /*id*/) { return true; });
  if (found.empty()) return {};
  Result<InstanceRecord> record = record_of(root, [](Handle /*unused*/) { return true; });
  if (!record) return failure(record);
  InstanceUpdate update(heap, root, version_at(root));
  update.runs_hooks = false;
  for (const auto& [id, object] : found) update.adopt_as_it_is(id, object);
  Load load TAIN_DETAIL_UNZEROED(Load::Purpose::restore, {}, types, LetterCase::exact);
  return update.run(std::move(*record), load);
}

}  // namespace tain::detail
