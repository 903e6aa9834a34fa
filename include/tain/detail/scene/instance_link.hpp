// What ties objects to a prefab, apart from their values; and the ties of the instances nested in another.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tain/detail/scene/instance_record.hpp>

namespace tain::detail {

/// A copy of what the root of an instance remembers. Since overrides are differences, objects that are given
/// another link need no other change.
struct InstanceLink {
  using Pin = std::pair<std::size_t, std::string>;

  std::shared_ptr<const Prefab> prefab;
  /// 0 for one that there has never been an object for.
  std::vector<Handle> members{};
  std::vector<Pin> pins{};
  std::vector<Tree> lost{};
  std::vector<ObjectId> lost_removals{};
  std::map<Pin, std::string> pin_anchors{};

  [[nodiscard]] Handle root() const noexcept { return members[0]; }

  /// 0 if the prefab has no such object.
  [[nodiscard]] Handle member_of(ObjectId id) const noexcept {
    const std::size_t position = prefab->positions.find(id);
    return position != nowhere ? members[position] : 0;
  }
};

/// Equal for two trees exactly if `same_tree` holds.
inline std::string tree_key(const Tree& tree) {
  std::string key = join({static_cast<std::size_t>(tree.kind()), ",", raw(tree).handle, ",",
                          raw(tree).text.size(), ",", raw(tree).text, "("});
  for (const Tree& item : tree.items()) key += join({item.key().size(), ",", item.key(), tree_key(item)});
  return key + ")";
}

/// The instance whose root this is, suspended or not; or null.
inline SceneExtras* instance_at(Handle root) noexcept {
  SceneExtras* const extras = is_allocated(root) ? extras_of(root) : nullptr;
  return extras != nullptr && extras->prefab != nullptr ? extras : nullptr;
}

inline std::shared_ptr<const Prefab> version_at(Handle root) noexcept {
  return std::static_pointer_cast<const Prefab>(extras_of(root)->prefab);
}

inline InstanceLink link_of(Handle root) {
  const SceneExtras& instance = *extras_of(root);
  return {version_at(root), instance.members,       instance.pins,
          instance.lost,    instance.lost_removals, instance.pin_anchors};
}

/// Makes ordinary objects of the instance with this root, if there is one.
inline void remove_link(Handle root) {
  SceneExtras* const instance = instance_at(root);
  if (instance == nullptr) return;
  for (const Handle member : instance->members) {
    if (is_allocated(member) && scene_info_of(member).instance == root) scene_info_of(member).instance = 0;
  }
  instance->forget_instance();
  hold_kept(root);
}

/// A handle that is like no other and reads null, as that of a removed member does.
inline Handle stale_handle_beside(Handle object) {
  auto& heap = static_cast<GarbageCollector&>(heap_of(object));
  const Handle made = *heap.create(type_of<StandIn>(), 0);
  heap.destroy(made);
  return made;
}

/// Makes one instance of these objects, and of any instances that they are the roots of. An object that
/// belongs to some other instance stays there.
inline void install_link(InstanceLink link) {
  const Handle root = link.root();
  if (!is_allocated(root) || (instance_of(root) != 0 && instance_of(root) != root)) return;
  for (const Handle member : link.members) remove_link(member);
  for (std::size_t i = 0; i < link.members.size(); ++i) {
    Handle& member = link.members[i];
    if (member == 0 || (is_present(member) && instance_of(member) != 0 && instance_of(member) != root))
      member = stale_handle_beside(root);
    if (!is_allocated(member)) continue;
    scene_info_of(member).instance = root;
    scene_info_of(member).member = i;
  }
  SceneExtras& instance = make_extras(root);
  instance.prefab = std::move(link.prefab);
  instance.members = std::move(link.members);
  instance.pins = std::move(link.pins);
  instance.pin_anchors = std::move(link.pin_anchors);
  instance.lost = std::move(link.lost);
  instance.lost_removals = std::move(link.lost_removals);
  hold_kept(root);
}

/// The instances that the prefab's file holds, over the objects of `outer`. Each has the marks and the lost
/// overrides that the file gives it, and those that `outer` has for its objects.
inline std::map<Handle, InstanceLink> links_inside(const InstanceLink& outer) {
  const Prefab& prefab = *outer.prefab;
  const ObjectSet& patterns = prefab.patterns();
  const auto map = [&](Handle object) -> Handle {
    if (patterns.contains(object)) return outer.members[patterns.position_of(object)];
    return object != 0 && heap_of(object).is_dormant ? 0 : object;
  };
  std::map<Handle, InstanceLink> links;
  for (const Handle pattern : patterns.handles()) {
    if (instance_of(pattern) != pattern) continue;
    InstanceLink& link = links[pattern] = link_of(pattern);
    for (Handle& member : link.members) member = map(member);
    for (Tree& lost : link.lost) remap_links(lost, remap_by(map));
  }
  const auto link_around = [&](std::size_t member) {
    const auto found = member != nowhere ? links.find(instance_of(patterns[member])) : links.end();
    return found != links.end() ? &found->second : nullptr;
  };
  for (const auto& [member, path] : outer.pins) {
    InstanceLink* const link = link_around(member);
    if (link == nullptr) continue;
    link->pins.emplace_back(scene_info_of(patterns[member]).member, path);
    if (const auto anchors = outer.pin_anchors.find({member, path}); anchors != outer.pin_anchors.end())
      link->pin_anchors[link->pins.back()] = anchors->second;
  }
  for (const Tree& lost : outer.lost) {
    Result<MemberEdit> change = parse_override(lost);
    const std::size_t member = change ? prefab.positions.find(change->member) : nowhere;
    InstanceLink* const link = link_around(member);
    if (link == nullptr) continue;
    change->member = link->prefab->ids[scene_info_of(patterns[member]).member];
    link->lost.push_back(override_tree(std::move(*change)));
  }
  return links;
}

/// Adds the outermost instances inside `outer` whose roots are wanted. A derived prefab's base counts as
/// being inside it.
inline void add_nested_links(const InstanceLink& outer, FunctionRef<bool(Handle root)> is_wanted,
                             std::vector<InstanceLink>& found) {
  if (outer.prefab->files.size() == 1) return;
  for (auto& [pattern, link] : links_inside(outer))
    is_wanted(link.root()) ? found.push_back(std::move(link)) : add_nested_links(link, is_wanted, found);
}

/// Takes off the outermost link of an instance.
inline void unpack_instance(Handle root) {
  std::vector<InstanceLink> nested;
  add_nested_links(link_of(root), [](Handle object) { return is_present(object); }, nested);
  remove_link(root);
  for (InstanceLink& link : nested) install_link(std::move(link));
}

/// Links the copies of nested instances that were copied without the instance around them.
inline void link_nested_copies(const ObjectSet& originals, std::span<const Handle> copies) {
  std::vector<Handle> left_out;
  for (const Handle original : originals.handles()) {
    const Handle root = instance_of(original);
    if (root != 0 && !originals.contains(root) && prefab_at(root).files.size() > 1) left_out.push_back(root);
  }
  sort_unique(left_out);
  std::vector<InstanceLink> nested;
  for (const Handle root : left_out)
    add_nested_links(link_of(root), [&](Handle object) { return originals.contains(object); }, nested);
  const auto map = [&](Handle object) {
    return originals.contains(object) ? copies[originals.position_of(object)] : object;
  };
  for (InstanceLink& link : nested) {
    for (Handle& member : link.members)
      member = originals.contains(member) || !is_present(member) ? map(member) : 0;
    for (Tree& lost : link.lost) remap_links(lost, remap_by(map));
    install_link(std::move(link));
  }
}

}  // namespace tain::detail
