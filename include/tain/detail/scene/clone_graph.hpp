// Copies managed objects together, so that the copies refer to each other as the originals do.
#pragma once

#include <span>
#include <vector>

#include <tain/detail/graph/order.hpp>
#include <tain/detail/scene/references.hpp>

namespace tain {
namespace detail {

/// An instance's copy is an instance too. A member that was left out of the copy counts as removed, and
/// references to it as overrides.
inline void copy_instance(Heap& heap, Handle copy, Handle original, const ObjectSet& originals,
                          const Remap& remap) {
  const SceneExtras& from = *extras_of(original);
  SceneExtras& to = make_extras(copy);
  to.prefab = from.prefab;
  to.pins = from.pins;
  to.lost = from.lost;
  to.lost_removals = from.lost_removals;
  for (Tree& lost : to.lost) remap_links(lost, remap);
  hold_kept(copy);
  for (const Handle member : from.members) {
    if (originals.contains(member)) {
      to.members.push_back(remap.map(remap.self, member));
      scene_info_of(to.members.back()).instance = copy;
      scene_info_of(to.members.back()).member = to.members.size() - 1;
    } else if (is_present(member)) {
      HeapAccess::collector(heap).destroy(to.members.emplace_back(make_stand_in(heap)));
    } else {
      to.members.push_back(member);
    }
  }
}

/// `outside(handle)` says what a reference to any other object becomes. No hook runs.
template <class Outside>
Result<std::vector<Handle>> copy_objects(Heap& heap, const ObjectSet& originals, Outside outside) {
  const GarbageCollector::Busy busy(HeapAccess::collector(heap));
  std::vector<Handle> copies;
  copies.reserve(originals.size());
  const auto map = [&](Handle original) {
    return originals.contains(original) ? copies[originals.position_of(original)] : outside(original);
  };
  const Remap remap = remap_by(map);
  for (const Handle original : originals.handles()) {
    Result<Handle> made = create_like(heap, original);
    if (!made) return destroy_all(heap, copies), failure(made);
    copies.push_back(*made);
  }
  for (std::size_t i = 0; i < copies.size(); ++i) {
    const View from = view_of(originals[i]);
    if (auto done = copy(from.type(), address_in(view_of(copies[i])), from.address(), {.remap = &remap});
        !done)
      return destroy_all(heap, copies), failure(done);
    copy_kept(copies[i], originals[i], remap);
    if (instance_of(originals[i]) == originals[i])
      copy_instance(heap, copies[i], originals[i], originals, remap);
  }
  return copies;
}

inline Result<std::vector<Handle>> clone_objects(Heap& heap, const ObjectSet& originals) {
  Result<std::vector<Handle>> copies = copy_objects(heap, originals, [](Handle other) { return other; });
  if (!copies) return copies;
  const GarbageCollector::Busy busy(HeapAccess::collector(heap));
  for (const Handle object : referred_first(*copies, *copies)) run_after_load_on(object);
  return copies;
}

}  // namespace detail

/// Copies every property of these objects into `heap`, and gives the copies in the same order. A reference to
/// one of them leads to its copy, and any other stays as it is. `after_load` hooks run once all are linked.
/// After an error no copy is left.
[[nodiscard]] inline Result<std::vector<Ref<Object>>> clone_graph(Heap& heap,
                                                                  std::span<const Ref<Object>> objects) {
  detail::ObjectSet originals;
  for (const Ref<Object> object : objects) {
    if (!object) return detail::failure(ErrorCode::not_found, {"one of the objects to clone is null"});
    originals.add(raw(object));
  }
  Result<std::vector<detail::Handle>> copies = detail::clone_objects(heap, originals);
  if (!copies) return detail::failure(copies);
  std::vector<Ref<Object>> made;
  made.reserve(objects.size());
  for (const Ref<Object> object : objects)
    made.emplace_back(detail::FromHandle{}, (*copies)[originals.position_of(raw(object))]);
  return made;
}

/// The same for `root` and all that it leads to through `Ref` properties, short of assets.
template <class T>
[[nodiscard]] Result<Ref<std::remove_const_t<T>>> clone_graph(Heap& heap, Ref<T> root) {
  if (!root) return detail::failure(ErrorCode::not_found, {"there is no object to clone"});
  detail::ObjectSet originals;
  originals.add(raw(root));
  Result<void> found = originals.add_reached(detail::Save::Purpose::all_state,
                                             [](detail::Handle target) { return !detail::is_asset(target); });
  if (!found) return detail::failure(found);
  Result<std::vector<detail::Handle>> copies = detail::clone_objects(heap, originals);
  if (!copies) return detail::failure(copies);
  return Ref<std::remove_const_t<T>>(detail::FromHandle{}, copies->front());
}

/// The same for the object of a Root.
template <class T>
[[nodiscard]] auto clone_graph(Heap& heap, const Root<T>& root) {
  return clone_graph(heap, root.ref());
}

}  // namespace tain
