// An override may set a part of a versioned record. It notes the record's version, and is migrated as a save
// would be that has left out all else.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/graph/ids.hpp>
#include <tain/detail/scene/patch_apply.hpp>
#include <tain/detail/scene/patch_paths.hpp>
#include <tain/detail/scene/path_finder.hpp>

namespace tain::detail {

struct MemberEdit {
  /// The member's id in the prefab; 0 for the root.
  ObjectId member = 0;
  Edit edit;
  /// Of the records that the path goes through, as in `{"purse.$version": 1}`. Null if none has one.
  Tree versions{};
  bool is_lost = false;
  /// False for one that is an override only for as long as it differs from the prefab.
  bool is_marked = true;
};

/// The most keys in the versions of an override, and in a record that is put together from overrides. No
/// class comes near it, and a tree finds a key by looking at each.
inline constexpr std::size_t most_override_keys = 1000;

struct RefusedEdit {
  MemberEdit change;
  Error error;
};

/// What stands before `$version` in the keys for the record at this path.
inline std::string version_prefix(std::string_view path) { return join({path, path.empty() ? "" : "."}); }

inline void put_versions(Tree& versions, const Type& record, std::string_view path) {
  auto put = [&](const Type& part, const std::string& key) {
    versions.set(version_prefix(path) + key, part.version());
    return true;
  };
  for_each_version(record, put);
}

/// Gives `record` the versions that are noted for this path, under the keys that a save has.
inline void put_heading(Tree& record, const Tree& versions, std::string_view path) {
  const std::string prefix = version_prefix(path);
  for (const Tree& item : versions.items()) {
    if (item.key().starts_with(prefix) && item.key().substr(prefix.size()).starts_with(version_key))
      record.set(item.key().substr(prefix.size()), item);
  }
}

/// The version of a base that this build does not know is for the build that does.
inline bool is_unknown_version(const Type& record, std::string_view key) noexcept {
  return key.starts_with(version_key) && class_of_version(record, key) == nullptr;
}

inline void erase_unknown_versions(Tree& tree, const Type& record) {
  std::vector<Tree> rest;
  for (Tree& item : tree.items()) {
    if (!is_unknown_version(record, item.key())) rest.push_back(std::move(item));
  }
  raw(tree).items = std::move(rest);
}

inline Tree versions_of(std::span<const PathStep> steps, std::span<const Type* const> passed) {
  Tree versions;
  for (std::size_t i = 0; i < passed.size(); ++i) {
    if (shape(*passed[i]) == Shape::record && has_trait(*passed[i], trait::versioned))
      put_versions(versions, *passed[i], path_of(steps.first(i)));
  }
  return versions;
}

inline Tree versions_along(PathFinder& object, const Edit& edit) {
  if (!has_trait(object.type(), trait::versioned) && edit.path.find_first_of(".[") == std::string::npos)
    return {};
  const Result<std::vector<PathStep>> steps = split_path(edit.path, Trail(""));
  return steps ? versions_of(*steps, object.types_along(*steps, edit.kind)) : Tree();
}

/// How many steps lead to the outermost record that has another version than was noted, or `nowhere`.
inline std::size_t first_outdated(const Tree& versions, std::span<const PathStep> steps,
                                  std::span<const Type* const> passed) {
  for (std::size_t i = 0; i < passed.size(); ++i) {
    if (shape(*passed[i]) != Shape::record) continue;
    if (versions.items().empty() && !has_trait(*passed[i], trait::versioned)) continue;
    Tree then = Tree::object();
    Tree now = Tree::object();
    put_heading(then, versions, path_of(steps.first(i)));
    erase_unknown_versions(then, *passed[i]);
    put_versions(now, *passed[i], {});
    if (!same_tree(then, now)) return i;
  }
  return nowhere;
}

/// Takes overrides of one object that go through outdated records, and brings each past its outermost one.
class OverrideMigration {
 public:
  OverrideMigration(Load& load, std::vector<RefusedEdit>& refused) noexcept
      : load_(load), refused_(refused) {}

  struct Outdated {
    MemberEdit change;
    std::vector<PathStep> steps;
    std::vector<const Type*> passed;
    std::size_t depth = nowhere;
  };

  std::vector<MemberEdit> run(std::vector<Outdated> all) && {
    // A migration may need several properties at once. Elements cannot be given without the rest of their
    // list.
    std::map<std::pair<std::size_t, std::string>, std::vector<Outdated>> by_record;
    for (Outdated& one : all) {
      const std::span<const PathStep> inside = std::span(one.steps).subspan(one.depth);
      if (one.change.edit.kind != EditKind::set || std::ranges::any_of(inside, &PathStep::bracketed)) {
        migrate_element(one);
        continue;
      }
      std::string key = path_to(one, one.depth);
      Tree heading;
      put_heading(heading, one.change.versions, key);
      for (const Tree& version : heading.items()) key += join({" ", version.key(), raw(version).text});
      // One that names a base twice has been through an older build, and so comes before that build's own.
      by_record[{SIZE_MAX - heading.items().size(), key}].push_back(std::move(one));
    }
    for (auto& [key, together] : by_record) {
      for (std::size_t i = 0; i < together.size(); i += most_override_keys)
        migrate_properties(std::span(together).subspan(i, std::min(most_override_keys, together.size() - i)));
    }
    return std::move(migrated_);
  }

 private:
  static std::string path_to(const Outdated& one, std::size_t depth) {
    return path_of(std::span(one.steps).first(depth));
  }

  static bool is_list_step(const Outdated& one, std::size_t step) noexcept {
    return step < one.passed.size()
               ? shape(*one.passed[step]) == Shape::sequence
               : one.steps[step].bracketed && parse_index(one.steps[step].text) != SIZE_MAX;
  }

  /// Puts `value` where a save of the record would have it. A list gets just that element.
  static void wrap(Tree& record, const Outdated& one, Tree value) {
    Tree* at = &record;
    for (std::size_t i = one.depth; i < one.steps.size(); ++i) {
      const std::string& step = one.steps[i].text;
      if (i != one.depth) put_heading(*at, one.change.versions, path_to(one, i));
      if (is_list_step(one, i)) {
        at = &at->push_back({});
        if (is_type_step(step)) at->set(type_key, std::string(parse_type_step(step).name));
      } else {
        at = at->find(step) != nullptr ? at->find(step) : &at->set(step, {});
      }
    }
    *at = std::move(value);
  }

  static const Tree* unwrap(const Tree& record, const Outdated& one) {
    const Tree* at = &record;
    for (std::size_t i = one.depth; at != nullptr && i < one.steps.size(); ++i)
      at = !is_list_step(one, i) ? at->find(one.steps[i].text)
           : at->items().empty() ? nullptr
                                 : at->items().data();
    return at;
  }

  /// Leaves out what the migrations add to any save, unless it may stand for something that they took out.
  Result<Tree> run_migrations(const Tree& given, const Outdated& one) {
    const Type& type = *one.passed[one.depth];
    const std::string path = path_to(one, one.depth);
    const Trail root(type.name());
    const Trail trail = path.empty() ? root : root.field(path);
    Load load TAIN_DETAIL_UNZEROED(Load::Purpose::load);
    load.unknown = Load::Unknown::keep;
    Tree tree = given;
    put_heading(tree, one.change.versions, path);
    if (!migrate(load, tree, type, trail)) return std::unexpected(load.take_error());
    if (tree.kind() != TreeKind::object)
      return trail.blame(ErrorCode::wrong_type, {"its migration gave no object"});
    erase_unknown_versions(tree, type);
    for (LoadNote& note : load.notes()) load_.notes().push_back(std::move(note));
    Tree usual = Tree::object();
    put_heading(usual, one.change.versions, path);
    const auto stays = [&](const Tree& item) { return tree.find(item.key()) != nullptr; };
    if (!std::ranges::all_of(given.items(), stays) || !migrate(load, usual, type, trail)) return tree;
    for (const Tree& item : usual.items()) {
      const Tree* const added = given.find(item.key()) == nullptr ? tree.find(item.key()) : nullptr;
      if (added != nullptr && same_tree(*added, item)) tree.erase(item.key());
    }
    return tree;
  }

  /// Those of the records around the outdated one, and of those inside it if `with_inner`, with its present
  /// ones.
  static Tree renewed_versions(const Outdated& one, bool with_inner) {
    const std::string path = path_to(one, one.depth);
    const std::string prefix = version_prefix(path);
    const std::string replaced = join({prefix, with_inner ? version_key : ""});
    Tree versions;
    for (const Tree& item : one.change.versions.items()) {
      if (!item.key().starts_with(replaced) ||
          is_unknown_version(*one.passed[one.depth], item.key().substr(prefix.size())))
        versions.set(item.key(), item);
    }
    put_versions(versions, *one.passed[one.depth], path);
    return versions;
  }

  void migrate_element(Outdated& one) {
    Tree given = Tree::object();
    wrap(given, one, value_of(one.change.edit));
    const Result<Tree> tree = run_migrations(given, one);
    if (!tree) return refused_.push_back({std::move(one.change), tree.error()});
    const Tree* const value = unwrap(*tree, one);
    Tree again = Tree::object();
    if (value != nullptr) wrap(again, one, *value);
    if (value == nullptr || !same_tree(again, *tree)) {
      return refused_.push_back(
          {std::move(one.change),
           Error(ErrorCode::version, join({"a migration of ", one.passed[one.depth]->name(),
                                           " has moved what it changes; make the change again"}))});
    }
    value_of(one.change.edit) = *value;
    one.change.versions = renewed_versions(one, true);
    migrated_.push_back(std::move(one.change));
  }

  void migrate_properties(std::span<Outdated> together) {
    Tree given = Tree::object();
    entered_.clear();
    for (const Outdated& one : together) {
      wrap(given, one, one.change.edit.after);
      for (std::size_t i = one.depth + 1; i < one.steps.size(); ++i) entered_.insert(path_to(one, i));
    }
    const Outdated& first = together.front();
    Result<Tree> tree = run_migrations(given, first);
    if (tree)
      return add_sets(*tree, first.change.member, path_to(first, first.depth), renewed_versions(first, false),
                      false);
    for (Outdated& one : together) refused_.push_back({std::move(one.change), tree.error()});
  }

  void add_sets(Tree& record, ObjectId member, const std::string& path, Tree versions, bool is_inner) {
    for (const Tree& item : record.items()) {
      if (is_inner && item.key().starts_with(version_key))
        versions.set(join({version_prefix(path), item.key()}), item);
    }
    for (Tree& item : record.items()) {
      if (item.key().starts_with('$')) continue;
      std::string inner = path;
      append_step(inner, item.key(), false);
      if (item.kind() == TreeKind::object && entered_.contains(inner)) {
        add_sets(item, member, inner, versions, true);
      } else if (load_.budget.spend_on_tree(bytes_owned_by(versions))) {
        migrated_.push_back({member, {EditKind::set, std::move(inner), {}, std::move(item)}, versions});
      }
    }
  }

  Load& load_;
  std::vector<RefusedEdit>& refused_;
  /// The paths of the inner records of which only parts were set.
  std::set<std::string> entered_;
  std::vector<MemberEdit> migrated_;
};

}  // namespace tain::detail
