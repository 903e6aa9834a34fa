// Copies managed objects together, so that the copies refer to each other as the originals do.
#pragma once

#include <tain/scene.hpp>

#include <tain/detail/graph/order.hpp>
#include <tain/detail/scene/instance_link.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain {
namespace detail {

inline Result<std::vector<Handle>> clone_objects(Heap& heap, const ObjectSet& originals,
                                                 bool runs_after_clone = true) {
  bool may_have_hooks = false;
  Result<std::vector<Handle>> copies =
      copy_objects(heap, originals, [](Handle other) { return other; }, &may_have_hooks);
  if (!copies) return copies;
  link_nested_copies(originals, *copies);
  const GarbageCollector::Busy busy(HeapAccess::collector(heap));
  const std::vector<Handle> order = referred_first(*copies, *copies);
  // A function that has both roles runs once.
  AfterLoad loaded(flag::after_load, runs_after_clone ? flag::after_clone : 0);
  for (const Handle object : order) run_after_load_on(object, loaded);
  AfterLoad cloned(flag::after_clone);
  for (std::size_t i = 0; runs_after_clone && may_have_hooks && i < order.size(); ++i)
    run_after_load_on(order[i], cloned);
  return copies;
}

TAIN_DETAIL_ONCE Result<Handle> clone_reached(Heap& heap, Handle root, const Contexts& context) {
  const detail::ContextScope scope(context);
  if (!is_alive(root)) return failure(ErrorCode::not_found, {"there is no object to clone"});
  ObjectSet originals;
  originals.add(root);
  // A missing object is not copied, and so neither is what it may have held.
  Result<void> found = originals.add_reached(Save::Purpose::all_state, [](Handle target) {
    return !is_asset(target) && (damage_kind(target) != Damage::Kind::object || instance_of(target) != 0);
  });
  if (!found) return failure(found);
  Result<std::vector<Handle>> copies = clone_objects(heap, originals);
  return copies ? Result<Handle>(copies->front()) : failure(copies);
}

TAIN_DETAIL_ONCE Result<std::vector<Ref<Object>>> clone_listed(Heap& heap,
                                                               std::span<const Ref<Object>> objects,
                                                               bool runs_after_clone) {
  ObjectSet originals;
  for (const Ref<Object> object : objects) {
    if (!object) return failure(ErrorCode::not_found, {"one of the objects to clone is null"});
    originals.add(raw(object));
  }
  Result<std::vector<Handle>> copies = clone_objects(heap, originals, runs_after_clone);
  if (!copies) return failure(copies);
  std::vector<Ref<Object>> made;
  made.reserve(objects.size());
  for (const Ref<Object> object : objects)
    made.emplace_back(FromHandle{}, (*copies)[originals.position_of(raw(object))]);
  return made;
}

}  // namespace detail

TAIN_DETAIL_ONCE Result<std::vector<Ref<Object>>> clone_graph(Heap& heap,
                                                              std::span<const Ref<Object>> objects,
                                                              const Contexts& context) {
  const detail::ContextScope scope(context);
  return detail::clone_listed(heap, objects, true);
}

}  // namespace tain
