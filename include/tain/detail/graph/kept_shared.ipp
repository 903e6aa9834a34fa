// Defines what kept_shared.hpp declares.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include <tain/detail/graph/kept.hpp>
#include <tain/detail/graph/kept_shared.hpp>

namespace tain::detail {

/// Stands between a kept id and the number of its load.
inline constexpr std::string_view kept_id_mark = "~";

TAIN_DETAIL_ONCE std::string kept_id(const std::string& id, Handle scope) {
  return id.contains(kept_id_mark) ? id : join({id, kept_id_mark, scope});
}

/// Puts a copy of its definition in the place of the first reference to each id that some trees lack.
class DefinitionCopier {
 public:
  explicit DefinitionCopier(const Definitions& source) noexcept : source_(source) {}

  /// False if that nests them too deeply.
  bool complete(std::span<Tree* const> parts) {
    for (Tree* const part : parts) note_definitions(*part, false);
    return std::ranges::all_of(parts, [&](Tree* part) { return add_missing(*part, 0); });
  }

 private:
  void note_definitions(Tree& tree, bool is_copy) {
    const Tree* const id = defined_id(tree);
    if (id != nullptr && !defined_.insert(raw(*id).text).second && is_copy)
      return make_shared_reference(tree, raw(*id).text);
    for (Tree& item : tree.items()) note_definitions(item, is_copy);
  }

  bool add_missing(Tree& tree, std::size_t depth) {
    if (++depth > deepest_value) return false;
    if (const Tree* const id = referred_id(tree); id != nullptr && !defined_.contains(raw(*id).text)) {
      if (const Tree* const definition = source_.find(raw(*id).text).tree) {
        const bool was_foreign = raw(tree).foreign;
        tree = *definition;
        raw(tree).foreign = was_foreign;
        note_definitions(tree, true);
      }
    }
    return std::ranges::all_of(tree.items(), [&](Tree& item) { return add_missing(item, depth); });
  }

  const Definitions& source_;
  std::set<std::string> defined_;
};

TAIN_DETAIL_ONCE bool keep_shared(Load& load, Handle owner, std::span<Tree* const> parts,
                                  const Trail& trail) {
  if (std::ranges::none_of(parts, [](const Tree* part) { return has_marks(*part); })) return true;
  SharedLoad& shared = load.shared();
  const bool is_whole = DefinitionCopier(shared.definitions()).complete(parts);
  for (Tree* const part : parts) {
    load.budget.spend(bytes_owned_by(*part));
    for_each_id(*part, [&](std::string& id) {
      shared.note_kept(id);
      id = kept_id(id, shared.kept_scope(owner));
    });
  }
  return load.afford(!load.budget.is_exceeded(), trail) &&
         (is_whole || load.fail(trail, ErrorCode::limit,
                                {"the shared objects in what it keeps lie more than ", deepest_value,
                                 " levels apart; open the scene in a build that has their types"}));
}

TAIN_DETAIL_ONCE void KeptIds::renumber(Tree& tree, Handle owner) {
  const SceneExtras* const extras = extras_of(owner);
  if (extras == nullptr || !has_marks(tree)) return;
  // The part that held a definition may have gone with an element of a list.
  Definitions kept;
  for_each_foreign(extras->kept, [&](const Tree& part) { kept.add(part); });
  for (const Tree& lost : extras->lost) kept.add(lost);
  Tree* const parts[] = {&tree};
  DefinitionCopier(kept).complete(parts);
  renumber(tree);
}

TAIN_DETAIL_ONCE void KeptIds::renumber(Tree& tree) {
  auto* const id = const_cast<Tree*>(marked_id(tree));
  if (id != nullptr && raw(*id).text.contains(kept_id_mark)) {
    Numbered& numbered = ids_[raw(*id).text];
    if (numbered.number == 0) numbered.number = shared_.take_id();
    if (id->key() == shared_key || std::exchange(numbered.is_defined, true))
      return make_shared_reference(tree, shared_id(numbered.number));
    *id = shared_id(numbered.number);
  }
  for (Tree& item : tree.items()) renumber(item);
}

}  // namespace tain::detail
