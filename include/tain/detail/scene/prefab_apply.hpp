// Moves overrides into a prefab's file: after taking in what others have written there, and so that a history
// can take it back.
#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/scene/prefab_edit.hpp>
#include <tain/detail/scene/prefab_reload.hpp>

namespace tain::detail {

class PrefabApply {
 public:
  PrefabApply(Heap& heap, PrefabCache& cache) noexcept : heap_(heap), cache_(cache) {}

  Result<LoadReport> run(Ref<Object> object, std::string_view path) {
    if (!cache_.store().save)
      return failure(ErrorCode::unsupported, {"the prefabs' store has no save function"});
    const GarbageCollector::Busy busy(HeapAccess::collector(heap_));
    Result<Selection> selection = select(object, path);
    if (!selection) return failure(selection);
    const Handle root = instance_of(raw(object));
    if (auto kept = keep_own_removals(root, *selection); !kept) return failure(kept);
    const std::string name = prefab_at(root).name;
    Load load TAIN_DETAIL_UNZEROED = load_for_update(type_finder(cache_.registry()));
    AddedObjects added(heap_, root, selection->chosen.overrides);
    if (auto found = added.find(load); !found) return failure(found);
    add_notes(load.notes(), [](const LoadNote& /*note*/) { return true; });
    PrefabEdit edit(root, selection->chosen, added.objects());
    const std::vector<Handle> roots = affected_instances(heap_, cache_, name);
    Result<std::optional<AppliedFile>> file = write(name, edit, root, roots, load);
    cache_.sweep();
    if (!file) return failure(file);
    std::map<Handle, FormerParts> former;
    for (const Handle each : roots) former[each].is_for_history = recorder_ != nullptr && each != root;
    former[root].members.assign(edit.adopted().begin(), edit.adopted().end());
    Result<LoadReport> updated = update_all(heap_, cache_, name, roots, former, [&](Handle each) {
      return each == root ? rest_of(root, std::move(selection->rest)) : listed_record_of(each);
    });
    if (*file && recorder_ != nullptr) recorder_->after_apply(root, std::move(**file), std::move(former));
    if (!updated) return updated;
    add_notes(updated->notes(), [](const LoadNote& /*note*/) { return true; });
    // The prefab's file does not get what was only kept inside an override's value.
    add_notes(load.notes(), [](const LoadNote& note) { return note.change == LoadChange::dropped; });
    return std::move(report_);
  }

 private:
  /// A prefab's report comes with each reload, and there may be several.
  void add_notes(std::span<const LoadNote> notes, FunctionRef<bool(const LoadNote&)> is_wanted) {
    for (const LoadNote& note : notes) {
      if (is_wanted(note) && noted_.emplace(note.path, note.message).second) raw(report_).push_back(note);
    }
  }

  /// An object that the instance has taken out of a `per_instance` property, and destroyed, stays in the
  /// prefab, as that property does.
  static Result<void> keep_own_removals(Handle root, Selection& selection) {
    if (selection.chosen.removed.empty()) return {};
    std::vector<Tree> values;
    for (const MemberEdit& change : selection.rest.overrides) {
      if (!change.is_lost) values.push_back(change.edit.before);
    }
    const std::vector<ObjectId> all = selection.chosen.removed;
    if (auto found = bring_back(selection.chosen, root, values); !found) return found;
    std::ranges::set_difference(all, selection.chosen.removed, std::back_inserter(selection.rest.removed));
    return {};
  }

  Result<Selection> select(Ref<Object> object, std::string_view path) {
    Result<Handle> root = run_before_save(object);
    if (!root) return failure(root);
    Result<OverrideChoice> meant = OverrideChoice::make(raw(object), path, Selecting::to_apply);
    if (!meant) return failure(meant);
    Result<bool> has_changed = take_in(*root);
    if (!has_changed) return failure(has_changed);
    if (!*has_changed) return std::move(*meant).split();
    if (root = own_root(heap_, cache_, object); !root)
      return failure(ErrorCode::not_found, {"the prefab's file has changed, and no longer has this object"});
    if (!path.contains('[')) return select_overrides(raw(object), path, Selecting::to_apply);
    return select_again(*root, *meant, path);
  }

  /// The path counted elements as they were before the file was taken in, so its overrides go by their
  /// values.
  static Result<Selection> select_again(Handle root, OverrideChoice& meant, std::string_view path) {
    const auto key_of = [](MemberEdit& change) {
      std::string key = join({change.member, edit_words[static_cast<std::size_t>(change.edit.kind)]});
      for (const PathStep& step : split_path(change.edit.path, Trail("")).value_or(std::vector<PathStep>()))
        key += step.bracketed ? "[]" : "." + step.text;
      return key + tree_key(value_of(change.edit));
    };
    Result<InstanceRecord> record = live_record_of(root);
    if (!record) return failure(record);
    std::map<std::string, std::vector<std::size_t>> before;
    std::map<std::string, std::vector<std::size_t>> now;
    for (std::size_t i = 0; i < meant.record.overrides.size(); ++i) {
      if (!meant.record.overrides[i].is_lost) before[key_of(meant.record.overrides[i])].push_back(i);
    }
    for (std::size_t i = 0; i < record->overrides.size(); ++i) {
      if (!record->overrides[i].is_lost) now[key_of(record->overrides[i])].push_back(i);
    }
    std::vector<bool> is_chosen(record->overrides.size());
    for (const auto& [key, positions] : before) {
      for (std::size_t i = 0; i < positions.size(); ++i) {
        if (!meant.is_chosen[positions[i]]) continue;
        if (now[key].size() != positions.size())
          return failure(ErrorCode::ambiguous,
                         {"the prefab's file has changed, and ", excerpt(path),
                          " no longer names the same override; the instances now follow the file, so look at "
                          "their overrides and apply again"});
        is_chosen[now[key][i]] = true;
      }
    }
    MovedElements(root, *record, is_chosen).split_off_own_values();
    return split_overrides(root, std::move(*record), is_chosen, Selecting::to_apply);
  }

  /// Gives the instance's root, if the hooks have left it one.
  Result<Handle> run_before_save(Ref<Object> object) {
    Result<Handle> root = own_root(heap_, cache_, object);
    if (!root) return root;
    const std::vector<Handle> members = extras_of(*root)->members;
    SharedIndex met;
    for (const Handle member : members) {
      if (!is_alive(member)) continue;
      Result<void> hooked = for_each_reference(member, Save::Purpose::save, met, [](Handle, bool) {});
      if (!hooked) return failure(hooked);
    }
    return own_root(heap_, cache_, object);
  }

  /// Reloads those of the instance's files that have changed, and gives whether there were any.
  Result<bool> take_in(Handle root) {
    const PrefabCache::Shared version = version_at(root);
    bool has_changed = false;
    for (const auto& entry : version->files) {
      const std::string& name = entry.first;
      const bool is_own = name == version->name;
      Result<std::shared_ptr<Prefab>> fresh = cache_.read(name);
      // Another prefab's file is not written, so its last good version will do.
      if (!fresh && !is_own) continue;
      if (!fresh) return failure(fresh);
      const auto loaded = cache_.loaded().find(name);
      if (loaded != cache_.loaded().end() && have_same_file(**fresh, *loaded->second) &&
          (!is_own || has_changed || loaded->second == version))
        continue;
      Result<LoadReport> reloaded = reload_prefabs(heap_, cache_, name);
      if (!reloaded) return failure(reloaded);
      add_notes(reloaded->notes(), [](const LoadNote& /*note*/) { return true; });
      has_changed = true;
    }
    return has_changed;
  }

  /// It gives the change to the file if a history records it.
  Result<std::optional<AppliedFile>> write(const std::string& name, PrefabEdit& edit, Handle root,
                                           std::span<const Handle> roots, Load& load) {
    for (std::size_t i = 0; recorder_ == nullptr && i < cache_.observers.size(); ++i) {
      Result<bool> records = cache_.observers[i]->before_apply(root, roots);
      if (!records) return failure(records);
      if (*records) recorder_ = cache_.observers[i];
    }
    const auto save = [&]() -> Result<void> {
      Result<std::shared_ptr<Prefab>> copy = cache_.read(name);
      if (!copy) return failure(copy);
      if (auto written = edit.write_into(**copy, cache_.dormant(), load); !written) return written;
      return cache_.save_file(name, (*copy)->patterns()[0]);
    };
    if (recorder_ != nullptr) return AppliedFile::record(cache_, name, save);
    if (auto written = save(); !written) return failure(written);
    return std::nullopt;
  }

  /// The overrides that stay with the instance, for the version that has the others.
  Result<InstanceRecord> rest_of(Handle root, InstanceRecord rest) {
    Result<PrefabCache::Shared> version = version_for(cache_, root);
    if (!version) return failure(version);
    // One that equals an insert which has just been applied is still the instance's own.
    for (MemberEdit& change : rest.overrides) {
      if (change.edit.kind == EditKind::insert && !change.is_lost) change.edit.anchors_.had = never_applied;
    }
    // What went out of the prefab with these overrides is no longer removed from it.
    std::erase_if(rest.removed, [&](ObjectId id) {
      return prefab_at(root).positions.find(id) != nowhere && (*version)->positions.find(id) == nowhere;
    });
    return rest;
  }

  Heap& heap_;
  PrefabCache& cache_;
  PrefabObserver* recorder_ = nullptr;
  LoadReport report_;
  std::set<std::pair<std::string, std::string>> noted_;
};

}  // namespace tain::detail
