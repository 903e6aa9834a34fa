// Brings edits that were made under an older version of a record up to date: overrides, stored patches and
// undo steps alike.
//
// The record's migrations run twice: on what the record was, and on that with the edits. What comes out
// different is the new edits. Where the rest of the record is not known, they run on the edits alone, and an
// edit that they would combine with an unknown value is refused.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <tain/detail/scene/migrated_sets.hpp>
#include <tain/detail/scene/patch_origin.hpp>

namespace tain::detail {

/// Among a prefab's former records, it lists the properties whose values are not known.
inline constexpr std::string_view unknown_key = "$unknown";

class EditMigration {
 public:
  struct Source {
    /// What the record at `path` was, if that is known. `record` is its present value.
    FunctionRef<std::optional<FormerRecord>(const std::string& path, View record)> find;
    /// The edits have a `before`, and `find` may give the record as it was on either side of them.
    bool is_patch = false;
    /// Refuses a result that another value has gone into, unless the record still has what it was made for.
    bool checks_target = false;
  };

  EditMigration(Load& load, std::vector<RefusedEdit>& refused, Source source) noexcept
      : load_(load), refused_(refused), source_(source) {}

  /// Takes an edit whose first `depth` steps have led `patcher` to the outermost record that is outdated.
  /// `found` is the way that it has taken.
  void add(MemberEdit change, std::span<const PathStep> steps, std::span<const Type* const> passed,
           std::size_t depth, const Patcher& patcher, std::string_view found) {
    const View record = patcher.passed_value(depth);
    if (patcher.went_by_numbers())
      return refused_.push_back({std::move(change), migration_hides_element(record.type())});
    const std::string path = path_of(steps.first(depth));
    Tree heading = Tree::object();
    put_heading(heading, change.versions, path);
    std::string name = anchors_to(change.edit, passed.first(depth));
    for (const Tree& version : heading.items()) name += join({" ", version.key(), raw(version).text});
    // One that names a base twice has been through an older build, and so comes before that build's own.
    const auto [known, is_new] = groups_.try_emplace({path, SIZE_MAX - heading.items().size(), name});
    Group& group = known->second;
    if (is_new) {
      group = {path, depth, &record.type(), std::move(heading)};
      group.former = find_former(group, record);
      if (group.former && load_.former != nullptr) {
        const Result<std::vector<PathStep>> way = split_path(found, Trail(""));
        if (way && way->size() >= depth)
          group.found = {way->begin(), way->begin() + static_cast<std::ptrdiff_t>(depth)};
      }
      if (group.former) group.small_part = small_part_of(*group.former);
      if (source_.checks_target) group.present = former_record_of(record).known;
    }
    group.edits.push_back({std::move(change), {steps.begin(), steps.end()}, {passed.begin(), passed.end()}});
  }

  [[nodiscard]] bool is_idle() const noexcept { return groups_.empty(); }

  /// Whether an edit is waiting whose record lies at or inside `path`.
  [[nodiscard]] bool waits_inside(const std::string& path) const {
    auto next = groups_.lower_bound({path, 0, {}});
    for (; next != groups_.end() && next->second.path.starts_with(path); ++next) {
      if (path_contains(path, next->second.path)) return true;
    }
    return false;
  }

  /// Gives the edits that take the place of those added so far. They may still go through inner records that
  /// are outdated.
  std::vector<MemberEdit> run() {
    for (auto& [key, group] : std::exchange(groups_, {})) {
      std::vector<Outdated> sets;
      std::vector<std::string> changed_lists;
      for (Outdated& one : group.edits) {
        const bool is_element =
            one.change.edit.kind != EditKind::set ||
            std::ranges::any_of(std::span(one.steps).subspan(group.depth), &PathStep::bracketed);
        if (is_element && group.found) changed_lists.push_back(one.steps[group.depth].text);
        is_element ? migrate_element(group, one) : sets.push_back(std::move(one));
        if (sets.size() == most_override_keys) migrate_sets(group, std::exchange(sets, {}));
      }
      migrate_sets(group, std::move(sets));
      if (group.found && group.former) remember(group, std::move(changed_lists));
    }
    return std::exchange(migrated_, {});
  }

  /// In a prefab's file, for the overrides of its own instances: where each record is, and what it was with
  /// these edits.
  std::vector<std::pair<std::vector<PathStep>, Tree>> edited_records;

 private:
  struct Outdated {
    MemberEdit change;
    std::vector<PathStep> steps;
    std::vector<const Type*> passed;
  };

  /// The edits of one record that were made under the same versions.
  struct Group {
    std::string path;
    std::size_t depth = 0;
    const Type* type = nullptr;
    Tree heading;
    std::optional<FormerRecord> former{};
    /// Each edit of an element is migrated alone, and must not cost as much as the whole record.
    std::optional<FormerRecord> small_part{};
    Tree present{};
    /// Where the record is, if what it was with the edits is to be remembered.
    std::optional<std::vector<PathStep>> found{};
    std::vector<Outdated> edits{};
  };

  /// The anchors of the lists among `passed`.
  static std::string anchors_to(const Edit& edit, std::span<const Type* const> passed) {
    std::string_view rest = edit.anchors_.before;
    std::string anchors;
    for (const Type* const type : passed) {
      if (shape(*type) == Shape::sequence) anchors.append(ElementAnchor::take_until(rest, ';')).append(";");
    }
    return anchors;
  }

  /// It has just the versions of the group's heading.
  std::optional<FormerRecord> find_former(const Group& group, View record) {
    const auto inner = inner_.find(group.path);
    std::optional<FormerRecord> former =
        inner != inner_.end() ? inner->second : source_.find(group.path, record);
    if (!former || former->known.kind() != TreeKind::object ||
        !load_.budget.spend_on_tree(bytes_owned_by(former->known)))
      return std::nullopt;
    if (const Tree* const keys = former->known.find(unknown_key)) {
      for (const Tree& key : keys->items()) former->unknown.push_back(raw(key).text);
    }
    // One that is not whole cannot be brought to another version.
    const auto is_other = [&](const Tree& version) { return differs_from(version, &former->known); };
    if (!source_.is_patch &&
        ((!former->unknown.empty() && std::ranges::any_of(group.heading.items(), is_other)) ||
         !migrate_up_to(former->known, *group.type, group.heading)))
      return std::nullopt;
    std::vector<std::string> marks;
    for (const Tree& item : former->known.items()) {
      if (item.key().starts_with('$')) marks.push_back(raw(item).key);
    }
    if (marks.size() > most_override_keys) return std::nullopt;
    for (const std::string& mark : marks) former->known.erase(mark);
    return former;
  }

  void remember(Group& group, std::vector<std::string> unknown) {
    unknown.insert(unknown.end(), group.former->unknown.begin(), group.former->unknown.end());
    sort_unique(unknown);
    Tree& record =
        edited_records.emplace_back(std::move(*group.found), std::move(group.former->known)).second;
    Tree keys = Tree::list();
    for (const std::string& key : unknown) record.erase(key), keys.push_back(key);
    record.set(unknown_key, std::move(keys));
    for (const Tree& version : group.heading.items()) record.set(version.key(), version);
  }

  static FormerRecord small_part_of(const FormerRecord& former) {
    constexpr std::size_t most_bytes = 4096;
    FormerRecord part{Tree::object(), former.unknown};
    for (const Tree& item : former.known.items()) {
      bytes_owned_by(item) <= most_bytes ? raw(part.known).items.push_back(item)
                                         : part.unknown.push_back(raw(item).key);
    }
    return part;
  }

  static bool is_list_step(const Outdated& one, std::size_t step) noexcept {
    const PathStep& its = one.steps[step];
    if (its.bracketed && its.text == entry_step) return true;
    return step < one.passed.size()
               ? shape(*one.passed[step]) == Shape::sequence || one.passed[step]->kind() == Kind::set
               : its.bracketed && (parse_index(its.text) != SIZE_MAX || is_key_step(its.text));
  }

  /// Puts `value` where a save of the record would have it. A list gets just that element. It gives false if
  /// something on the way is not an object of the version that the edit was made for.
  bool wrap(Tree& record, const Group& group, const Outdated& one, Tree value,
            MigrationTrace* trace = nullptr, std::size_t number = 0) const {
    Tree* at = &record;
    for (std::size_t i = group.depth; i < one.steps.size(); ++i) {
      const std::string& step = one.steps[i].text;
      if (is_list_step(one, i)) {
        at = &at->push_back({});
        if (is_type_step(step)) at->set(type_key, std::string(parse_type_step(step).name));
        continue;
      }
      const bool is_new = at->kind() == TreeKind::null || i == 0 || is_list_step(one, i - 1);
      if (i != group.depth && !enter(*at, one, i, is_new)) return false;
      if (trace != nullptr) {
        const MigrationTrace::Key key{trace->watch(*at, is_new), step};
        i + 1 == one.steps.size() ? trace->note_edited(key, number) : trace->note_passed(key);
      }
      const auto found = std::ranges::find(at->items(), std::string_view(step), &Tree::key);
      at = found != at->items().end() ? &*found : &raw(*at).items.emplace_back();
      raw(*at).key = step;
    }
    *at = std::move(value);
    return true;
  }

  bool enter(Tree& object, const Outdated& one, std::size_t step, bool is_new) const {
    Tree heading = Tree::object();
    put_heading(heading, one.change.versions, path_of(std::span(one.steps).first(step)));
    if (is_new) raw(object).kind = TreeKind::object;
    if (object.kind() != TreeKind::object || marked_id(object) != nullptr) return false;
    const auto has_same = [](const Tree& versions, const Tree& other) {
      return std::ranges::all_of(versions.items(), [&](const Tree& item) {
        const Tree* const same = item.key().starts_with(version_key) ? other.find(item.key()) : &item;
        return (same != nullptr ? raw(*same).text : "0") == raw(item).text;
      });
    };
    if (!is_new) return source_.is_patch || (has_same(heading, object) && has_same(object, heading));
    for (const Tree& version : heading.items()) object.set(version.key(), version);
    return true;
  }

  static const Tree* unwrap(const Tree& record, const Group& group, const Outdated& one) {
    const Tree* at = &record;
    for (std::size_t i = group.depth; at != nullptr && i < one.steps.size(); ++i)
      at = !is_list_step(one, i) ? at->find(one.steps[i].text)
           : at->items().empty() ? nullptr
                                 : at->items().data();
    return at;
  }

  static Result<void> run_migrations(Tree& tree, const Group& group, std::vector<LoadNote>& notes) {
    const Trail root(group.type->name());
    const Trail trail = group.path.empty() ? root : root.along(group.path);
    Load load TAIN_DETAIL_UNZEROED(Load::Purpose::load);
    load.unknown = Load::Unknown::keep;
    for (const Tree& version : group.heading.items()) tree.set(version.key(), version);
    const bool is_migrated = migrate(load, tree, *group.type, trail);
    stop_watching(tree);
    if (!is_migrated) return std::unexpected(load.take_error());
    if (tree.kind() != TreeKind::object)
      return trail.blame(ErrorCode::wrong_type, {"its migration gave no object"});
    erase_unknown_versions(tree, *group.type);
    notes = std::move(load.notes());
    return {};
  }

  /// With `is_element`, the one edit's property is left out of what is known.
  Result<MigratedRecord> try_out(Group& group, std::span<Outdated> edits, bool is_element) {
    std::optional<FormerRecord>& former = is_element ? group.small_part : group.former;
    MigratedRecord outcome{former ? former->known : Tree::object(), {}};
    if (is_element) outcome.usual.erase(edits[0].steps[group.depth].text);
    bool fits = true;
    for (std::size_t i = edits.size(); source_.is_patch && !is_element && former && i-- > 0;)
      fits = wrap(outcome.usual, group, edits[i], edits[i].change.edit.before) && fits;
    MigrationTrace trace;
    outcome.edited = outcome.usual;
    trace.watch(outcome.edited, !former, former ? std::span(former->unknown) : std::span<std::string>());
    for (std::size_t i = 0; i < edits.size(); ++i)
      fits = wrap(outcome.edited, group, edits[i], value_of(edits[i].change.edit), &trace, i) && fits;
    if (!fits && former) return former.reset(), try_out(group, edits, is_element);
    outcome.is_known = former.has_value();
    outcome.has_known_parts = !trace.has_partial();
    if (auto done = run_migrations(outcome.edited, group, notes_); !done) return failure(done);
    std::vector<LoadNote> ignored;
    if (!run_migrations(outcome.usual, group, ignored)) outcome.usual = Tree::object();
    outcome.verdict = trace.judge(outcome.usual);
    return outcome;
  }

  void refuse(Outdated& one, const Group& group, Pieces why) {
    refused_.push_back(
        {std::move(one.change), Error(ErrorCode::version, join({"a migration of ", group.type->name(), " ",
                                                                join(why), "; make the change again"}))});
  }

  void refuse_uncertain(Outdated& one, const Group& group, const MigratedRecord& outcome) {
    refuse(one, group,
           {"combines it with what ", excerpt(outcome.verdict.needed), " was then, which is not known"});
  }

  void take_notes(const Group& group, const MigratedRecord& outcome) {
    for (LoadNote& note : std::exchange(notes_, {})) load_.notes().push_back(std::move(note));
    if (outcome.verdict.missed.empty()) return;
    load_.add_note(
        {LoadChange::converted, group.path,
         join({"a migration of ", group.type->name(), " ran without ", excerpt(outcome.verdict.missed),
               ", since it is not known what that was then; check the result"})});
  }

  /// Those of the records around the outdated one, and of those inside it if `with_inner`, with its present
  /// ones.
  static Tree renewed_versions(const Group& group, const Outdated& one, bool with_inner) {
    const std::string prefix = version_prefix(group.path);
    const std::string replaced = join({prefix, with_inner ? version_key : ""});
    Tree versions;
    for (const Tree& item : one.change.versions.items()) {
      if (!item.key().starts_with(replaced) ||
          is_unknown_version(*group.type, item.key().substr(prefix.size())))
        versions.set(item.key(), item);
    }
    put_versions(versions, *group.type, group.path);
    return versions;
  }

  /// It stays an edit of its element, so the migration must leave it the only one of one property.
  void migrate_element(Group& group, Outdated& one) {
    Result<MigratedRecord> outcome = try_out(group, {&one, 1}, true);
    if (!outcome) return refused_.push_back({std::move(one.change), outcome.error()});
    if (!outcome->verdict.uncertain.empty()) return refuse_uncertain(one, group, *outcome);
    Tree changed = Tree::object();
    for (const Tree& item : outcome->edited.items()) {
      if (differs_from(item, &outcome->usual)) changed.set(item.key(), item);
    }
    Outdated moved = one;
    if (changed.items().size() == 1) moved.steps[group.depth].text = changed.items()[0].key();
    const Tree* const value = unwrap(changed, group, moved);
    Tree again = Tree::object();
    moved = with_versions_moved(group, one, std::move(moved));
    if (value == nullptr || !wrap(again, group, moved, *value) || !same_tree(again, changed))
      return refuse(one, group, {"has moved what it changes"});
    take_notes(group, *outcome);
    value_of(moved.change.edit) = *value;
    moved.change.versions = renewed_versions(group, moved, true);
    migrated_.push_back(std::move(moved.change));
  }

  /// `moved` has the steps of `one`, but for its property in the record.
  static Outdated with_versions_moved(const Group& group, const Outdated& one, Outdated moved) {
    const std::string from = path_of(std::span(one.steps).first(group.depth + 1));
    const std::string to = path_of(std::span(moved.steps).first(group.depth + 1));
    moved.change.edit.path = path_of(moved.steps);
    for (Tree& item : moved.change.versions.items()) {
      if (path_contains(from, item.key())) raw(item).key.replace(0, from.size(), to);
    }
    return moved;
  }

  void migrate_sets(Group& group, std::vector<Outdated> sets) {
    while (!sets.empty()) {
      Result<MigratedRecord> outcome = try_out(group, sets, false);
      if (outcome && outcome->verdict.uncertain.empty()) return finish_sets(group, sets, *outcome);
      std::vector<Outdated> rest;
      for (std::size_t i = 0; i < sets.size(); ++i) {
        if (!outcome) {
          refused_.push_back({std::move(sets[i].change), outcome.error()});
        } else {
          outcome->verdict.uncertain.contains(i) ? refuse_uncertain(sets[i], group, *outcome)
                                                 : rest.push_back(std::move(sets[i]));
        }
      }
      sets = std::move(rest);
    }
  }

  void finish_sets(Group& group, std::span<Outdated> sets, MigratedRecord& outcome) {
    if (const std::string key = MigratedSets::find_changed(outcome, *group.type, group.present); !key.empty())
      return refuse(sets[0], group,
                    {"makes ", excerpt(key), " of it and of other values, which have changed since"});
    take_notes(group, outcome);
    for (std::size_t i = 0; group.found && group.former && i < sets.size(); ++i)
      wrap(group.former->known, group, sets[i], sets[i].change.edit.after);
    MemberEdit model = sets[0].change;
    model.edit.before = model.edit.after = {};
    model.versions = renewed_versions(group, sets[0], false);
    MigratedSets made(load_, std::move(model), inner_, migrated_);
    for (const Outdated& one : sets) made.note_edit(one.steps, group.depth);
    made.add(outcome, *group.type, group.path);
  }

  Load& load_;
  std::vector<RefusedEdit>& refused_;
  Source source_;
  std::map<std::tuple<std::string, std::size_t, std::string>, Group> groups_;
  /// What the migrations of an outer record have made of those inside it.
  std::map<std::string, FormerRecord> inner_;
  std::vector<LoadNote> notes_;
  std::vector<MemberEdit> migrated_;
};

}  // namespace tain::detail
