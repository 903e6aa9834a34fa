// What an unload leaves of a module's objects: the same as a scene that is loaded without the module.
#pragma once

#include <string>

#include <tain/detail/graph/kept.hpp>
#include <tain/detail/graph/kept_shared.hpp>
#include <tain/detail/module/reload_log.hpp>
#include <tain/detail/value/tree_reader.hpp>

namespace tain::detail {

inline void note_kept_type(ReloadLog& log, const Type& type) {
  log.add(ReloadChange::kept, std::string(type.name()),
          {"its objects read null, and are saved as they were"});
  for (const Property& property : type.properties()) {
    if (holds_state(property) && !property.has(saved))
      log.add(ReloadChange::dropped, join({type.name(), ".", property.name()}), {"it is not saved"});
  }
}

/// The whole of a current object, even a suspended one. Unlike `view_of`, it leaves a cluster closed.
inline View peek_at(Handle handle) noexcept {
  Object& object = *slot_of(handle).object;
  return {tain_dynamic_type(object), start_of(object)};
}

/// What a save would write of a managed object, with the parts that it keeps already.
inline Result<Tree> saved_form_of(Handle handle) {
  Result<Tree> whole = object_tree(peek_at(handle));
  if (whole) for_each_id(*whole, [&](std::string& id) { id = kept_id(id, handle); });
  const SceneExtras* const extras = extras_of(handle);
  if (!whole || extras == nullptr || extras->kept.kind() == TreeKind::null) return whole;
  Tree all = *whole;
  Graft::apply(extras->kept, *whole, all, false);
  return all;
}

inline void unmark_all_foreign(Tree& tree) noexcept {
  raw(tree).foreign = false;
  for (Tree& item : tree.items()) unmark_all_foreign(item);
}

/// Reads the saved form of an object into `blank`, a default object of its class, and gives what a load would
/// keep of it.
inline Result<Tree> read_keeping(Tree tree, Handle handle, View blank, const Registry& registry) {
  tree.erase(type_key);
  unmark_all_foreign(tree);
  Load load TAIN_DETAIL_UNZEROED(Load::Purpose::restore, {}, type_finder(registry));
  load.unknown = Load::Unknown::keep;
  const Tree original = has_marks(tree) ? tree : Tree();
  const auto input = [&](Tree& whole) { return whole = original, true; };
  load.sharing.input = input;
  const Trail trail(blank.type().name());
  if (!load.complete_shared(read_tree(load, tree, {blank.type(), address_in(blank)}, trail)))
    return std::unexpected(load.take_error());
  mark_foreign(tree);
  Result<Tree> understood = object_tree(blank);
  if (!understood) return understood;
  Tree kept = *understood;
  Graft::apply(tree, *understood, kept, true);
  std::vector<Tree*> parts;
  mark_foreign(kept);
  for_each_foreign(kept, [&](Tree& part) { parts.push_back(&part); });
  if (!keep_shared(load, handle, parts, trail)) return std::unexpected(load.take_error());
  return kept;
}

}  // namespace tain::detail
