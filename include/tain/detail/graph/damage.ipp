// Defines what damage.hpp declares.
#pragma once

#include <utility>

#include <tain/detail/graph/damage.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE void make_dangling(Handle stand_in, Damage damage, Handle target) {
  SceneExtras& extras = make_extras(stand_in);
  extras.damage = std::move(damage);
  extras.kept = Tree::list();
  raw(extras.kept).foreign = true;
  if (target != 0) make_link(raw(raw(extras.kept).items.emplace_back()), target, true);
  hold_kept(stand_in);
}

TAIN_DETAIL_ONCE void make_dangling_member(Handle stand_in, Handle instance, ObjectId member,
                                           std::string reason) {
  const ObjectId root = id_of(instance);
  make_dangling(stand_in,
                {Damage::Kind::member, mixed_id(root, member),
                 join({IdText(root).view(), "/", IdText(member).view()}), std::move(reason)},
                instance);
}

TAIN_DETAIL_ONCE void add_saved_with(Handle stand_in, std::span<const Handle> objects) {
  Node& links = raw(extras_of(stand_in)->kept);
  for (const Handle object : objects) make_link(raw(links.items.emplace_back()), object, false);
  hold_kept(stand_in);
}

TAIN_DETAIL_ONCE ObjectId id_in_prefab(Handle pattern) {
  // The object that it stands before is in the prefab too, with the same lasting id.
  const bool is_second = damage_kind(pattern) == Damage::Kind::other_class && instance_of(pattern) == 0;
  return is_second ? mixed_id(lasting_id(pattern), 0) : lasting_id(pattern);
}

}  // namespace tain::detail
