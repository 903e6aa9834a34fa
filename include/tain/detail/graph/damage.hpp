// Stand-ins for what a scene names and its load could not resolve. See `Damage`.
//
// One for a prefab's instance keeps the instance's record, as one of an unknown type keeps its object. One
// for a reference is no object of a file: a save writes its name in the reference's place. What it keeps is a
// list of links, so copies, prefabs and the collector follow them as they do any that are kept.
#pragma once

#include <span>
#include <string>

#include <tain/detail/graph/kept.hpp>

namespace tain::detail {

/// The instance of a `member` stand-in, or the object of an `other_class` one. It may be stale, or 0.
inline Handle target_of(Handle stand_in) noexcept {
  const std::span<const Tree> links = extras_of(stand_in)->kept.items();
  return links.empty() ? 0 : raw(links[0]).handle;
}

/// Makes a stand-in one for a reference, whatever it stood for. It does not keep `target` alive.
void make_dangling(Handle stand_in, Damage damage, Handle target = 0);

/// Makes a stand-in one for a reference to a member that an instance does not have.
void make_dangling_member(Handle stand_in, Handle instance, ObjectId member, std::string reason);

/// Has a stand-in for a reference keep these objects alive, and bring them into each save that it is in.
void add_saved_with(Handle stand_in, std::span<const Handle> objects);

/// The id of one of a prefab's objects, other than its root.
ObjectId id_in_prefab(Handle pattern);

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/graph/damage.ipp>
#endif
