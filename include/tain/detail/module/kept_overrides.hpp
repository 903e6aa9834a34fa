// Keeps the overrides of properties that the new build lacks, as lost ones, and makes those that it has
// again. All others need nothing: an instance and its prefab have both been moved, and still differ in them.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include <tain/detail/module/kept_properties.hpp>
#include <tain/detail/module/world.hpp>
#include <tain/detail/scene/instance_update.hpp>

namespace tain::detail {

class KeptOverrides {
 public:
  KeptOverrides(const Registry& registry, ReloadLog& log) noexcept : registry_(registry), log_(log) {}

  /// While the objects are still the old build's.
  void take(const ReloadWorld& world) {
    std::vector<Handle> roots;
    world.for_each([&](const HeapSlot& slot) {
      const Handle handle = handle_of(slot);
      if (!heap_of(handle).is_dormant && is_present(handle) && instance_of(handle) == handle)
        roots.push_back(handle);
    });
    for (const Handle root : roots) {
      Result<InstanceRecord> record = record_of(root, [](Handle /*unused*/) { return true; });
      if (!record) {
        note_loss(root, record.error());
      } else if (!record->overrides.empty()) {
        records_.emplace_back(root, std::move(record->overrides));
      }
    }
  }

  /// Once they are the new build's.
  void finish() {
    for (auto& [root, overrides] : std::exchange(records_, {})) {
      if (!is_present(root) || instance_of(root) != root) continue;
      if (const Result<void> done = renew(root, overrides); !done) note_loss(root, done.error());
    }
  }

 private:
  void note_loss(Handle root, const Error& error) {
    log_.add(ReloadChange::dropped, join({"prefab ", prefab_at(root).name}),
             {"an instance's overrides of what the new build lacks cannot be kept: ", error.message()});
  }

  /// Whether the path goes through a property that is gone, and that is not retired.
  static bool may_come_back(View object, const Edit& edit) {
    Draft root(object.type(), address_in(object), Trail(object.type().name()));
    Load load TAIN_DETAIL_UNZEROED(Load::Purpose::load);
    PatchRoute route(root, load, {.saved_only = true});
    const Result<std::vector<PathStep>> steps = split_path(edit.path, root.trail);
    return steps && !route.follow(*steps, edit.kind != EditKind::set) && route.lacks_property() &&
           !route.met_retired();
  }

  struct Trial {
    Value value;
    std::vector<RefusedEdit> refused;
    std::vector<MemberEdit> kept;
  };

  /// A member as a load would make it with these overrides. Those that it has made stay in `changes`.
  Result<Trial> try_out(Handle root, std::size_t member, std::vector<MemberEdit>& changes) const {
    Load load TAIN_DETAIL_UNZEROED(Load::Purpose::restore, {}, type_finder(registry_), LetterCase::exact);
    const auto input = [&](Tree& whole) { return whole = values_, true; };
    const SharedScope scope(load, input);
    Result<Value> baseline = prefab_at(root).baseline(member, extras_of(root)->members);
    if (!baseline) return failure(baseline);
    Trial trial{std::move(*baseline), {}, {}};
    const ReferenceNames names(prefab_at(root), extras_of(root)->members);
    const Remap remap = remap_by(names);
    trial.refused = apply_overrides(trial.value, changes, load, &trial.kept, &remap, nullptr,
                                    extras_of(root)->members[member]);
    if (!load.complete_shared(true)) return std::unexpected(load.take_error());
    return trial;
  }

  Result<void> renew(Handle root, std::vector<MemberEdit>& overrides) {
    SceneExtras& instance = *extras_of(root);
    std::vector<Tree> lost;
    std::map<std::size_t, std::vector<MemberEdit>> by_member;
    values_ = {};
    for (MemberEdit& change : overrides) {
      if (has_marks(change.edit.after)) values_.push_back(change.edit.after);
      const std::size_t member = instance.prefab->positions.find(change.member);
      if (member != nowhere && is_alive(instance.members[member])) {
        by_member[member].push_back(std::move(change));
      } else if (change.is_lost) {
        lost.push_back(override_tree(std::move(change)));
      }
    }
    for (auto& [member, changes] : by_member) {
      if (auto done = renew_member(root, member, changes, lost); !done) return done;
    }
    instance.lost = std::move(lost);
    hold_kept(root);
    return {};
  }

  Result<void> renew_member(Handle root, std::size_t member, std::vector<MemberEdit>& all,
                            std::vector<Tree>& lost) {
    const View object = view_of(extras_of(root)->members[member]);
    std::vector<MemberEdit> understood;
    bool had_kept = false;
    for (MemberEdit& change : all) {
      had_kept = mark_foreign(value_of(change.edit)) != 0 || change.is_lost || had_kept;
      if (!change.is_lost) erase_foreign(value_of(understood.emplace_back(change).edit));
    }
    Result<Trial> with = try_out(root, member, all);
    if (!with) return failure(with);
    if (had_kept) {
      Result<Trial> without = try_out(root, member, understood);
      if (!without) return failure(without);
      if (auto added = add_difference(object, without->value, with->value, registry_); !added) return added;
    }
    for (const MemberEdit& made : all) {
      if (made.is_lost && made.edit.kind == EditKind::set)
        extras_of(root)->pins.emplace_back(member,
                                           lasting_path(object, made.edit.path).value_or(made.edit.path));
    }
    for (MemberEdit& values : with->kept) lost.push_back(override_tree(std::move(values)));
    for (RefusedEdit& one : with->refused) {
      // One that a migration needs has gone into the instance's values already.
      if (one.change.is_lost ||
          (one.error.code() != ErrorCode::version && may_come_back(with->value, one.change.edit)))
        lost.push_back(override_tree(std::move(one.change)));
    }
    return {};
  }

  const Registry& registry_;
  ReloadLog& log_;
  std::vector<std::pair<Handle, std::vector<MemberEdit>>> records_;
  /// The values of one instance's overrides that define shared objects.
  Tree values_;
};

}  // namespace tain::detail
