// Turns what a record's migrations have made of some edits back into edits of its properties.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/scene/migration_trace.hpp>
#include <tain/detail/scene/override_versions.hpp>

namespace tain::detail {

/// What the migrations make of a record without some edits, and with them.
struct MigratedRecord {
  Tree usual;
  Tree edited;
  MigrationTrace::Verdict verdict{};
  /// The rest of the record was known, and so was all of each record inside it that the edits go into.
  bool is_known = false;
  bool has_known_parts = false;
};

inline bool differs_from(const Tree& item, const Tree* other) noexcept {
  const Tree* const same = other != nullptr ? other->find(item.key()) : nullptr;
  return same == nullptr || !same_tree(*same, item);
}

class MigratedSets {
 public:
  /// `model` is one of the edits, with the versions that the new ones are to have. `inner` gets what the
  /// records inside this one are without the edits.
  MigratedSets(Load& load, MemberEdit model, std::map<std::string, FormerRecord>& inner,
               std::vector<MemberEdit>& out) noexcept
      : load_(load), model_(std::move(model)), inner_(inner), out_(out) {}

  /// For the path of an edit, whose first `depth` steps lead to the record.
  void note_edit(std::span<const PathStep> steps, std::size_t depth) {
    keys_.insert(steps[depth].text);
    edited_.insert(path_of(steps));
    for (std::size_t i = depth + 1; i < steps.size(); ++i) entered_.insert(path_of(steps.first(i)));
  }

  /// An edit stays one even where it changes nothing, since an override is also a mark.
  void add(MigratedRecord& record, const Type& type, const std::string& path) {
    has_known_parts_ = record.has_known_parts;
    const bool has_moved = std::ranges::any_of(
        keys_, [&](const std::string& key) { return record.edited.find(key) == nullptr; });
    const std::set<std::string>& written =
        has_moved && !record.is_known ? record.verdict.written_later : record.verdict.written;
    for (const Tree& usual : record.usual.items()) {
      if (!record.is_known || record.edited.find(usual.key()) != nullptr) continue;
      if (const Property* const property = match_name(raw(type).properties, usual.key()).entry)
        record.edited.set(usual.key(), default_of(type, *property));
    }
    for (Tree& item : record.edited.items()) {
      if (differs_from(item, &record.usual) || keys_.contains(raw(item).key) ||
          written.contains(raw(item).key))
        add_item(item, record.usual.find(item.key()), &type, path, model_.versions);
    }
  }

  /// The key of a value that was made of an edit and of others, where `present` has neither that result nor
  /// the one without the edit. Empty if there is none.
  static std::string find_changed(const MigratedRecord& record, const Type& type, const Tree& present) {
    for (const std::string& key : record.verdict.combined) {
      const Property* const property = match_name(raw(type).properties, key).entry;
      const Tree* const now = property != nullptr ? present.find(property->name()) : nullptr;
      if (now != nullptr && !reads_as(record.usual.find(key), *property, *now) &&
          !reads_as(record.edited.find(key), *property, *now))
        return key;
    }
    return {};
  }

 private:
  static Tree default_of(const Type& record, const Property& property) {
    Result<Value> object = default_object(record);
    if (!object || !holds_state(property)) return {};
    return tree_of(property.type(), Cell(property, address_in(*object)).address(), Save::Purpose::saved_state)
        .value_or(Tree());
  }

  static bool reads_as(const Tree* given, const Property& property, const Tree& wanted) {
    if (given == nullptr || same_tree(*given, wanted)) return true;
    Result<Value> value = default_object(property.type());
    Load load TAIN_DETAIL_UNZEROED(Load::Purpose::restore);
    Tree tree = *given;
    return value && read_whole_tree(load, tree, {property.type(), address_in(*value)}, Trail("")) &&
           same_tree(tree_of(property.type(), address_in(*value), Save::Purpose::all_state).value_or(Tree()),
                     wanted);
  }

  /// `owner` is the class that `item` is a property of, if that is known.
  void add_item(Tree& item, const Tree* usual, const Type* owner, std::string path, Tree versions) {
    if (item.key().starts_with('$')) return;
    append_step(path, item.key(), false);
    const Property* const property =
        owner != nullptr ? match_name(raw(*owner).properties, item.key()).entry : nullptr;
    const Type* const record =
        property != nullptr && shape(property->type()) == Shape::record ? &property->type() : nullptr;
    const bool has_usual_parts = usual != nullptr && usual->kind() == TreeKind::object;
    if (item.kind() != TreeKind::object || edited_.contains(path) ||
        (!entered_.contains(path) && (record == nullptr || !has_usual_parts))) {
      if (!load_.budget.spend_on_tree(bytes_owned_by(versions) + bytes_owned_by(item))) return;
      MemberEdit& change = out_.emplace_back(model_);
      change.edit.path = std::move(path);
      change.edit.before = usual != nullptr ? *usual : Tree();
      change.edit.after = std::move(item);
      change.versions = std::move(versions);
      return;
    }
    if (has_usual_parts && has_known_parts_) inner_[path] = {*usual, {}};
    for (const Tree& part : item.items()) {
      if (part.key().starts_with(version_key)) versions.set(join({version_prefix(path), part.key()}), part);
    }
    for (Tree& part : item.items()) {
      std::string inner = path;
      append_step(inner, part.key(), false);
      if (differs_from(part, usual) || edited_.contains(inner) || entered_.contains(inner))
        add_item(part, usual != nullptr ? usual->find(part.key()) : nullptr, record, path, versions);
    }
  }

  Load& load_;
  MemberEdit model_;
  std::map<std::string, FormerRecord>& inner_;
  std::vector<MemberEdit>& out_;
  /// The record's keys that the edits go through, their paths, and the paths of the records on their way.
  std::set<std::string> keys_;
  std::set<std::string> edited_;
  std::set<std::string> entered_;
  bool has_known_parts_ = false;
};

}  // namespace tain::detail
