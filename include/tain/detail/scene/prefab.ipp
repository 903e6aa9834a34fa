// Defines what prefab.hpp declares.
#pragma once

#include <tain/detail/scene/instance_record.hpp>
#include <tain/detail/scene/prefab.hpp>
#include <tain/detail/scene/prefab_cache.hpp>
#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/original_value.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<void> Prefab::adopt(Handle root, std::uint64_t bytes) {
  patterns_.add(root);
  const HeapInterface& own = HeapAccess::collector(*heap_);
  if (auto found = patterns_.add_reached(Save::Purpose::saved_state,
                                         [&](Handle target) { return &heap_of(target) == &own; });
      !found)
    return found;
  SharedIndex met;
  for (const Handle pattern : patterns_.handles()) {
    // The root is known by its position, so that it may be replaced by an instance of another prefab.
    ids.push_back(pattern == root ? 0 : id_in_prefab(pattern));
    positions.add(ids.back(), ids.size() - 1);
    if (instance_of(pattern) == pattern && !includes(prefab_at(pattern).name))
      files.insert(prefab_at(pattern).files.begin(), prefab_at(pattern).files.end());
    if (instance_of(pattern) == pattern)
      missing.insert(prefab_at(pattern).missing.begin(), prefab_at(pattern).missing.end());
    if (damage_kind(pattern) == Damage::Kind::prefab) {
      const Damage& damage = extras_of(pattern)->damage;
      missing.try_emplace(damage.name, damage.code, damage.reason);
    }
    const View object = view_of(pattern);
    instance_memory += Budget::object_overhead + object.type().size() +
                       bytes_owned_by(object.type(), object.address(), true);
    if (const SceneExtras* const extras = extras_of(pattern)) instance_memory += bytes_owned_by(extras->kept);
    Result<void> seen =
        for_each_reference(pattern, Save::Purpose::saved_state, met, [&](Handle target, bool /*is_weak*/) {
          if (is_alive(target) && !patterns_.contains(target) && &heap_of(target) != &own)
            assets_.emplace_back(Ref<Object>(FromHandle{}, target));
        });
    if (!seen) return seen;
  }
  holds_shared_ = met.size() != 0;
  if (positions.seal() != 0) return failure(ErrorCode::ambiguous, {"two of its objects have the same id"});
  files[name] = {bytes, instance_memory + ids.size() * Budget::pattern_overhead};
  plan();
  return {};
}

TAIN_DETAIL_ONCE void Prefab::plan() {
  parts_.clear();
  for (const Handle pattern : patterns_.handles()) {
    const View object = view_of(pattern);
    parts_.push_back({&object.type(), offset_of_base(object.type(), key_for<Object>()),
                      extras_of(pattern) != nullptr, Recipe(object, patterns_)});
  }
  hooked_.clear();
  for (const Handle pattern : referred_first(patterns_.handles(), patterns_.handles())) {
    if (may_run_after_load(view_of(pattern).type())) hooked_.push_back(patterns_.position_of(pattern));
  }
}

TAIN_DETAIL_ONCE Result<Value> Prefab::baseline(std::size_t member, std::span<const Handle> members) const {
  Result<std::vector<Value>> made = baselines(members, [&](std::size_t other) { return other == member; });
  if (!made) return failure(made);
  return std::move((*made)[member]);
}

TAIN_DETAIL_ONCE Result<std::vector<Value>> Prefab::baselines(std::span<const Handle> members,
                                                              FunctionRef<bool(std::size_t)> wanted) const {
  const auto map = mapping(members);
  const Remap remap = remap_by(map);
  const auto pattern_at = [&](std::size_t i) { return view_of(patterns_[i]); };
  SharedCopies shared(parts_.size(), pattern_at);
  std::vector<Value> values(parts_.size());
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (!wanted(i)) continue;
    Result<Value> made = default_object(*parts_[i].type);
    Result<void> status = made ? Result<void>() : failure(made);
    if (!made || !parts_[i].recipe.follow(static_cast<char*>(address_in(*made)), members.data(),
                                          {.remap = &remap, .copies = &shared, .defers_links = true}, status))
      return shared.abandon(), failure(status);
    values[i] = std::move(*made);
  }
  if (shared.has_met_links()) [[unlikely]] {
    const auto made_from = [&](std::size_t i) { return values[i] ? pattern_at(i) : View(); };
    Result<void> linked =
        relink_copies(values.size(), made_from, [&](std::size_t i) { return values[i].view(); },
                      {.remap = &remap, .copies = &shared, .only = flag::saved});
    if (!linked) return shared.abandon(), failure(linked);
  }
  for (std::size_t i = 0; shared.has_repeats() && i < values.size(); ++i) free_cycles_with(values[i]);
  return values;
}

TAIN_DETAIL_ONCE std::string Prefab::anchors_for(View member, std::string_view path) const {
  return EditAnchorer(member, EditAnchorer::Purpose::file, &no_names).anchors_for(path, EditKind::set);
}

TAIN_DETAIL_ONCE Result<std::string> Prefab::follow_anchors(View member, const LinkPlace& place) const {
  return PathFinder(member, &no_names).indexed(place.path, place.anchors);
}

TAIN_DETAIL_ONCE Result<Tree> Prefab::describe(Handle root, const GraphSave& graph) const {
  const std::shared_ptr<PrefabCache> cache = owner.lock();
  const Contexts contexts = cache != nullptr ? cache->context() : Contexts();
  const ContextScope scope(contexts);
  Result<InstanceRecord> record = record_of(
      root, [&](Handle member) { return graph.number_of(member) != 0; }, &graph.save(),
      ElementSteps::by_name);
  if (!record) return failure(record);
  sort_overrides(record->overrides);
  // An erase names the member that it took out of a list, though that is not saved.
  std::unordered_map<Handle, std::size_t> unsaved;
  const std::vector<Handle>& members = extras_of(root)->members;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (graph.number_of(members[i]) == 0) unsaved.emplace(members[i], i);
  }
  Tree tree = Tree::object();
  tree.set(prefab_key, name);
  for (MemberEdit& change : record->overrides) {
    bool has_forms = true;
    for_each_original(value_of(change.edit), [&](const Original& original) {
      has_forms = has_forms && original->naming != Naming::formless;
    });
    if (!has_forms) {
      return failure(ErrorCode::unsupported,
                     {"the override ", excerpt(change.edit.path), " of an instance of ", excerpt(name),
                      " refers to something that has no name; give it one, or revert it"});
    }
    for_each_link(value_of(change.edit), [&](Node& link) {
      if (const auto found = unsaved.find(link.handle); found != unsaved.end()) {
        put_saved_link(link, graph.link_to_member(root, found->second, link.link == Link::weak));
      } else if (is_present(link.handle) && is_asset(link.handle) && graph.number_of(link.handle) == 0) {
        put_saved_link(link, {asset_key, extras_of(link.handle)->asset});
      }
    });
    (tree.find("overrides") != nullptr ? tree.items().back() : tree.set("overrides", Tree::list()))
        .push_back(override_tree(std::move(change)));
  }
  if (!record->removed.empty()) tree.set("removed", Tree::list());
  for (const ObjectId id : record->removed) tree.items().back().push_back(IdText(id).view());
  return tree;
}

}  // namespace tain::detail
