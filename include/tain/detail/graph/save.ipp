// Saves the unusual objects of a graph as trees, and settles their ids and links.
#pragma once

#include <algorithm>
#include <unordered_set>

#include <tain/detail/graph/demand.hpp>
#include <tain/detail/graph/kept_shared.hpp>
#include <tain/detail/graph/save.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE SavedLink GraphSave::link_to(std::uint32_t number, bool is_weak) const {
  if (number == 0) return {};
  const Saved& saved = objects_[number - 1];
  if (saved.role == Role::asset) return {asset_key, extras_of(saved.handle)->asset};
  if (saved.role == Role::dangling) return link_for_dangling(saved.handle, is_weak);
  if (saved.role != Role::member) return {is_weak ? weak_key : ref_key, std::string(IdText(saved.id).view())};
  return link_to_member(instance_of(saved.handle), scene_info_of(saved.handle).member, is_weak);
}

TAIN_DETAIL_ONCE SavedLink GraphSave::link_to_member(Handle root, std::size_t member, bool is_weak) const {
  const IdText instance(objects_[number_of(root) - 1].id);
  if (member == 0) return {is_weak ? weak_key : ref_key, std::string(instance.view())};
  return {is_weak ? weak_key : ref_key,
          join({instance.view(), "/", IdText(extras_of(root)->prefab->ids[member]).view()})};
}

TAIN_DETAIL_ONCE SavedLink GraphSave::link_for_dangling(Handle stand_in, bool is_weak) const {
  const Damage& damage = extras_of(stand_in)->damage;
  const std::string_view key = is_weak ? weak_key : ref_key;
  if (damage.kind == Damage::Kind::strays) return {};
  if (damage.kind == Damage::Kind::other_class) return link_to(number_of(target_of(stand_in)), is_weak);
  if (is_in_saved_instance(stand_in))
    return link_to_member(instance_of(stand_in), scene_info_of(stand_in).member, is_weak);
  if (damage.kind == Damage::Kind::object) return {key, damage.name};
  const std::uint32_t number = number_of(target_of(stand_in));
  if (number == 0 || objects_[number - 1].role == Role::asset) return {};
  const Saved& instance = objects_[number - 1];
  const std::string_view member = std::string_view(damage.name).substr(damage.name.find('/') + 1);
  if (instance.id != 0) return {key, join({IdText(instance.id).view(), "/", member})};
  // Its instance has since become part of another.
  const Handle root = instance_of(instance.handle);
  if (!is_in_saved_instance(instance.handle)) return {};
  const ObjectId nested = extras_of(root)->prefab->ids[scene_info_of(instance.handle).member];
  return {key, join({IdText(objects_[number_of(root) - 1].id).view(), "/",
                     IdText(mixed_id(nested, parse_id(member).value_or(0))).view()})};
}

TAIN_DETAIL_ONCE bool GraphSave::fail_destroyed() {
  return save_.fail(
      failure(ErrorCode::not_found, {"a before_save hook destroyed an object that was being saved"}));
}

TAIN_DETAIL_ONCE bool GraphSave::fail_unmade(View object) {
  return save_.fail(
      Trail("scene"), ErrorCode::unsupported,
      {"no load could make its ", object.type().name(),
       "; give the class a public default constructor or an as_factory, or make the object an asset"});
}

TAIN_DETAIL_ONCE bool GraphSave::is_in_saved_instance(Handle handle) const noexcept {
  const Handle root = instance_of(handle);
  return root != 0 && number_of(root) != 0 && objects_[number_of(root) - 1].role != Role::asset;
}

TAIN_DETAIL_ONCE bool GraphSave::take_unusual(std::size_t position, View object) {
  const Handle handle = objects_[position].handle;
  const SceneExtras* const extras = extras_of(handle);
  if (is_asset(handle) && (handle != subject_ || is_hidden(handle))) {
    objects_[position].role = Role::asset;
    return true;
  }
  if (is_dangling(handle)) {
    objects_[position].role = Role::dangling;
    if (instance_of(handle) == 0 && damage_kind(handle) != Damage::Kind::strays) charge(object);
    follow_links(extras->kept);
    return true;
  }
  const bool keeps = extras != nullptr && extras->kept.kind() != TreeKind::null;
  if (!keeps && instance_of(handle) == 0) return true;
  // Whether an instance's root is saved shows only at the end. If not, its members are saved on their own.
  objects_[position].role = Role::tree;
  Tree& tree = trees_[position];
  if (is_hidden(handle)) {
    tree = extras->kept;
  } else if (!object.type().is_default_constructible()) {
    return fail_unmade(object);
  } else if (!save_.shared.is_counting() && std::ranges::binary_search(save_.in_instances, handle)) {
    // A shared object must not count as written here, where only an override can write it.
    if (!unwritten_) unwritten_.emplace(Save::Purpose::saved_state, false, false, deepest_value);
    unwritten_->rank = save_.rank;
    TreeSink sink(tree);
    if (!Writer(sink, *unwritten_).write_object(object))
      return save_.fail(std::unexpected(unwritten_->finish(false).error()));
    if (keeps) for_each_foreign(extras->kept, [&](const Tree& part) { raw(tree).items.push_back(part); });
  } else if (!write_tree(object, keeps ? &extras->kept : nullptr, tree)) {
    return false;
  }
  follow_links(tree);
  for (std::size_t i = 0; extras != nullptr && i < extras->lost.size(); ++i) follow_links(extras->lost[i]);
  return true;
}

TAIN_DETAIL_ONCE void GraphSave::follow_links(const Tree& tree) {
  for_each_link(tree, [&](const Node& link) {
    if (number_of(link.handle) != 0) return;
    const std::uint32_t added = link.link == Link::weak ? add_weak(link.handle) : add(link.handle);
    if (added != 0) objects_[added - 1].is_only_named = true;
  });
}

TAIN_DETAIL_ONCE bool GraphSave::write_tree(View object, const Tree* kept, Tree& tree) {
  std::vector<std::string_view> needed;
  if (kept != nullptr) add_keys_to_foreign(*kept, needed);
  sort_items(needed);
  save_.needed = needed;
  TreeSink sink(tree);
  const std::uint64_t spent = save_.budget.spent();
  const bool written = Writer(sink, save_).write_object(object);
  // An instance is paid for by what its prefab holds.
  if (kept == nullptr) save_.budget.go_back(spent);
  save_.needed = {};
  if (!written || kept == nullptr) return written;
  Result<Tree> whole = object_tree(object, save_.rank);
  if (!whole) return save_.fail(failure(whole));
  Graft::apply(*kept, *whole, tree, false);
  return true;
}

TAIN_DETAIL_ONCE bool GraphSave::finish() {
  if (objects_.size() >= UINT32_MAX)
    return save_.fail(failure(ErrorCode::limit, {"a scene has fewer than ", UINT32_MAX, " objects"}));
  if (is_present(unwrapped_) && !is_asset(unwrapped_) && (has_weak_to_root_ || number_of(unwrapped_) != 0))
    return save_.fail(Trail(root_.type().name()), ErrorCode::unsupported,
                      {"a reference leads back to this object; save a Ref to it, not the object itself"});
  IdIndex ids;
  std::vector<Handle> in_instances;
  for (Saved& saved : objects_) {
    if (saved.role != Role::plain && !is_present(saved.handle)) [[unlikely]]
      return fail_destroyed();
    if (saved.role == Role::tree) [[unlikely]] {
      if (is_in_saved_instance(saved.handle)) in_instances.push_back(saved.handle);
      if (is_in_saved_instance(saved.handle) && instance_of(saved.handle) != saved.handle) {
        saved.role = Role::member;
      } else {
        saved.id = id_of(saved.handle);
      }
    }
    if (saved.id != 0) ids.add(saved.id, static_cast<std::size_t>(&saved - objects_.data()));
  }
  if (ids.seal() != 0) renumber_repeats();
  if (save_.links && !save_.links->is_numbered()) [[unlikely]] {
    add_link_roots();
    sort_items(in_instances);
    save_.in_instances = std::move(in_instances);
    return true;
  }
  // Overrides depend on what the instances share with the rest, which is known only now.
  if (!in_instances.empty() && save_.shared.is_counting() && save_.shared.has_met_pointers()) {
    sort_items(in_instances);
    save_.in_instances = std::move(in_instances);
    save_.shared.ask_for_second_pass();
    return true;
  }
  KeptIds kept_ids(save_.shared);
  PrefabFiles files;
  for (auto& [position, tree] : trees_) {
    const Saved& saved = objects_[position];
    if (saved.role == Role::member) continue;
    if (instance_of(saved.handle) == saved.handle) {
      const LoadedPrefab& prefab = *extras_of(saved.handle)->prefab;
      Result<Tree> record = prefab.describe(saved.handle, *this);
      if (!record) return save_.fail(failure(record));
      tree = std::move(*record);
      save_.budget.add_objects(prefab.ids.size());
      save_.budget.spend(prefab.instance_memory + files.add(prefab, save_.budget));
    } else {
      charge(view_of(saved.handle));
    }
    kept_ids.renumber(tree, saved.handle);
    save_.budget.keep_tree(tree);
    for_each_link(tree, [&](Node& link) {
      put_saved_link(link, link_to(number_of(link.handle), link.link == Link::weak));
    });
    // What is kept may have been loaded under a higher limit. JSON has two levels around each object.
    if (depth_of(tree) + 2 > save_.max_depth() + scene_levels)
      return save_.fail(Trail("scene").field("objects").key(IdText(saved.id).view()), ErrorCode::limit,
                        {too_deep(save_.max_depth()).error().message(), "; raise max_depth"});
  }
  return true;
}

TAIN_DETAIL_ONCE void GraphSave::add_link_roots() {
  if (is_present(objects_[0].handle)) heap_of(objects_[0].handle).has_links = true;
  save_.anchor_link = [](LinkPlace& place) {
    if (const Handle root = instance_of(place.owner))
      place.anchors = extras_of(root)->prefab->anchors_for(view_of(place.owner), place.path);
  };
  for (const Saved& saved : objects_) {
    if (const SceneExtras* const extras = is_present(saved.handle) ? extras_of(saved.handle) : nullptr)
      save_.shared.avoid_links_in(extras->kept);
    if (!is_alive(saved.handle)) continue;
    saved.role == Role::asset || is_in_saved_instance(saved.handle)
        ? save_.links->add_unwritten_root(view_of(saved.handle), saved.handle)
        : save_.links->add_root(view_of(saved.handle), saved.handle);
  }
}

TAIN_DETAIL_ONCE void GraphSave::renumber_repeats() {
  std::unordered_set<ObjectId> used;
  std::vector<Saved*> repeats;
  for (Saved& saved : objects_) {
    if (saved.id != 0 && !used.insert(saved.id).second) repeats.push_back(&saved);
  }
  for (Saved* const saved : repeats) {
    while (!used.insert(saved->id).second) saved->id = take_id(heap_of(saved->handle));
    if (is_present(saved->handle)) scene_info_of(saved->handle).id = saved->id;
  }
}

}  // namespace tain::detail
