// Finds the objects that the references of a scene name, and makes stand-ins for those that lead nowhere.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <tain/detail/graph/load.hpp>

namespace tain::detail {

inline std::string misfit(std::string_view name, Handle object, const Type& reference) {
  return join({excerpt(name), " is a ", view_of(object).type().name(), ", which a ", reference.name(),
               " cannot hold"});
}

TAIN_DETAIL_ONCE Result<Handle> GraphLoad::find(std::string_view key, std::string_view name,
                                                const Trail& trail) {
  Result<Handle> found = key == asset_key ? find_asset(name, trail) : find_object(name, true);
  if (!found && !bad_link_) bad_link_ = found.error();
  // The prefab's report has those that are its own.
  if (!found || !is_present(*found) || !is_dangling(*found) || instance_of(*found) != 0) return found;
  if (key == ref_key) keep_target(*found);
  const Damage& damage = extras_of(*found)->damage;
  if (damage.kind == Damage::Kind::object || damage_kind(target_of(*found)) != Damage::Kind::prefab)
    load_.note(LoadChange::dangling, trail, {damage.reason});
  return found;
}

TAIN_DETAIL_ONCE Result<Handle> GraphLoad::fit(Handle handle, const Type& reference, const Trail& trail) {
  if (!is_alive(handle) || can_refer_to(reference, handle)) return handle;
  // Where no stand-in will do, storing the object gives the error.
  if (options_.heap == nullptr || is_root_a_reference_) return handle;
  Result<Handle> stand_in = stand_before(handle, reference);
  if (!stand_in && !bad_link_) bad_link_ = stand_in.error();
  if (!stand_in) return stand_in;
  if (!ops<ReferenceOps>(reference).is_weak) keep_target(*stand_in);
  load_.note(LoadChange::dangling, trail, {misfit(extras_of(*stand_in)->damage.name, handle, reference)});
  return stand_in;
}

TAIN_DETAIL_ONCE void GraphLoad::note_weak(Handle handle) {
  // A hidden member may come to stand for a name when its prefab is reloaded.
  if (!is_present(handle) || (!stands_for_name(handle) && instance_of(handle) == 0)) return;
  if (!is_present(reading_)) return missing_from_root_.push_back(handle);
  make_extras(reading_).missing.push_back(handle);
  if (with_missing_.empty() || with_missing_.back() != reading_) with_missing_.push_back(reading_);
}

TAIN_DETAIL_ONCE void GraphLoad::link_all(Tree& tree) {
  const Node* const address = address_in(raw(tree));
  if (address == nullptr) {
    for (Tree& item : tree.items()) link_all(item);
  } else if (address->key != asset_key) {
    const Result<Handle> found = find_object(address->text, false);
    if (!found) return;
    const bool is_weak = address->key == weak_key;
    if (!is_weak && is_present(*found) && is_dangling(*found)) keep_target(*found);
    make_link(raw(tree), *found, is_weak);
  }
}

TAIN_DETAIL_ONCE Result<Handle> GraphLoad::find_object(std::string_view name, bool is_reference) {
  const std::size_t slash = name.find('/');
  Result<ObjectId> id = parse_id(name.substr(0, slash));
  if (!id) return failure(id);
  Result<ObjectId> member = slash != std::string_view::npos ? parse_id(name.substr(slash + 1)) : 0;
  if (!member) return failure(member);
  const std::size_t position = index_.find(*id);
  if (position == nowhere) return find_absent(*id, *member, is_reference);
  const Handle handle = handles_[position];
  return *member == 0 || handle == 0 ? handle : find_member(handle, *member);
}

TAIN_DETAIL_ONCE Result<Handle> GraphLoad::find_absent(ObjectId id, ObjectId member, bool is_reference) {
  if (const auto known = absent_.find({id, member}); known != absent_.end() && is_reference)
    return known->second;
  std::string reason = join({"no object has the id ", excerpt(IdText(id).view())});
  if (options_.heap == nullptr) return failure(ErrorCode::not_found, {reason});
  // A new object must not take the place of the one that may come back.
  pass_over_id(HeapAccess::collector(heap()), id);
  if (!is_reference) return failure(ErrorCode::not_found, {reason});
  Result<Handle> made = afford_stand_in();
  if (!made) return made;
  make_dangling(
      *made, {Damage::Kind::object, member != 0 ? mixed_id(id, member) : id,
              join({IdText(id).view(), member != 0 ? "/" : "", IdText(member).view()}), std::move(reason)});
  return absent_[{id, member}] = *made;
}

TAIN_DETAIL_ONCE Result<Handle> GraphLoad::find_member(Handle root, ObjectId member) {
  const SceneExtras* const instance = instance_of(root) == root ? extras_of(root) : nullptr;
  const std::size_t position = instance != nullptr ? instance->prefab->positions.find(member) : nowhere;
  // An instance's own overrides name the members that they take out of its lists.
  if (position != nowhere && (root == reading_ || removed_.find(instance->members[position]) == 0))
    return instance->members[position];
  const ObjectId id = scene_info_of(root).id;
  if (const auto known = absent_.find({id, member}); known != absent_.end()) return known->second;
  Result<Handle> made = afford_stand_in();
  if (!made) return made;
  const std::string owner = excerpt(IdText(id).view());
  const std::string part = excerpt(IdText(member).view());
  make_dangling_member(
      *made, root, member,
      instance == nullptr ? join({owner, " is no prefab's instance, so it has no object ", part})
      : position != nowhere
          ? join({"the instance ", owner, " has removed its object ", part})
          : join({"the prefab ", excerpt(instance->prefab->name), " no longer has the object ", part}));
  return absent_[{id, member}] = *made;
}

TAIN_DETAIL_ONCE Result<Handle> GraphLoad::find_asset(std::string_view name, const Trail& trail) {
  if (const auto known = assets_.find(name); known != assets_.end()) return known->second;
  if (name.empty()) return failure(ErrorCode::bad_syntax, {"an asset's name is empty"});
  if (options_.assets == nullptr || !*options_.assets)
    return failure(ErrorCode::unsupported,
                   {"it refers to the asset ", excerpt(name), "; pass {.assets = &finder}"});
  const Result<Ref<Object>> found = (*options_.assets)(name);
  if (!found)
    return failure(found.error().code(), {"the asset ", excerpt(name), ": ", found.error().message()});
  // Locking keeps it through a cycle that is running.
  Handle handle = raw(Weak<Object>(*found).lock());
  if (handle == 0) {
    if (options_.heap == nullptr)
      return failure(ErrorCode::not_found, {"the asset ", excerpt(name), " is missing"});
    handle = made_.emplace_back(make_stand_in(heap()));
    load_.note_kept(trail, {"the asset ", excerpt(name), " is missing"});
  }
  // One that stands in for another, or that has two names, keeps the name that it has.
  if (!is_asset(handle)) make_extras(handle).asset = name;
  return assets_.emplace(name, handle).first->second;
}

TAIN_DETAIL_ONCE Result<Handle> GraphLoad::stand_before(Handle object, const Type& reference) {
  if (const auto known = of_other_class_.find(object); known != of_other_class_.end()) return known->second;
  Result<Handle> made = afford_stand_in();
  if (!made) return made;
  const Handle root = instance_of(object);
  std::string name = is_asset(object) ? extras_of(object)->asset
                     : root == 0 || root == object
                         ? std::string(IdText(id_of(object)).view())
                         : join({IdText(id_of(root)).view(), "/",
                                 IdText(extras_of(root)->prefab->ids[scene_info_of(object).member]).view()});
  std::string reason = misfit(name, object, reference);
  make_dangling(*made, {Damage::Kind::other_class, lasting_id(object), std::move(name), std::move(reason)},
                object);
  return of_other_class_[object] = *made;
}

TAIN_DETAIL_ONCE Result<Handle> GraphLoad::afford_stand_in() {
  Budget& budget = load_.budget;
  if (!budget.add_objects(1)) return std::unexpected(budget.objects_error());
  if (!budget.spend(stand_in_cost)) return std::unexpected(budget.memory_error());
  return made_.emplace_back(make_stand_in(heap()));
}

TAIN_DETAIL_ONCE void GraphLoad::keep_target(Handle stand_in) {
  const Handle target = target_of(stand_in);
  // A member of a missing prefab may be what leads to its instance.
  const bool is_needed =
      damage_kind(stand_in) == Damage::Kind::other_class ||
      (is_present(target) && target != reading_ && damage_kind(target) == Damage::Kind::prefab);
  if (!is_needed || !is_present(target)) return;
  raw(extras_of(stand_in)->kept.items()[0]).link = Link::strong;
  hold_kept(stand_in);
}

TAIN_DETAIL_ONCE void GraphLoad::hold_missing() {
  // The root value is no object, so those that it leads to hold the stand-ins of its Weaks.
  if (!missing_from_root_.empty() && !roots_.empty()) {
    const Handle all = made_.emplace_back(make_stand_in(heap()));
    make_extras(all).missing = std::move(missing_from_root_);
    with_missing_.push_back(all);
    for (const Handle root : roots_) {
      if (!is_present(root) || (is_asset(root) && !is_hidden(root))) continue;
      std::vector<Handle>& missing = make_extras(root).missing;
      if (!missing.empty() && missing.back() == all) continue;
      missing.push_back(all);
      with_missing_.push_back(root);
    }
  }
  for (const Handle owner : with_missing_) {
    if (is_present(owner)) hold_kept(owner);
  }
}

}  // namespace tain::detail
