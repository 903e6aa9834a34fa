// What undo must restore of a prefab's instance beside the properties of its objects.
#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include <tain/detail/edit/holds.hpp>
#include <tain/detail/scene/instance_link.hpp>

namespace tain::detail {

/// Calls `visit(handle)` for a present object and, if it is the root of an instance, for its other members.
template <class Visit>
void for_each_in_unit(Handle object, const Visit& visit) {
  const SceneExtras* const instance = instance_at(object);
  const std::vector<Handle> members = instance != nullptr ? instance->members : std::vector<Handle>{object};
  for (const Handle member : members) {
    if (member == object || (is_present(member) && !is_asset(member))) visit(member);
  }
}

inline bool fits_member(const Prefab& prefab, std::size_t member, Handle object) noexcept {
  return same_type(allocated_view(object).type(), view_of(prefab.patterns()[member]).type());
}

/// Puts right the membership of an object that was away while its instance may have changed.
inline void rejoin_instance(Handle object) {
  SceneInfo* const note = is_allocated(object) ? find_scene_info(object) : nullptr;
  if (note == nullptr || note->instance == 0 || note->instance == object) return;
  const Handle root = std::exchange(note->instance, 0);
  SceneExtras* const instance = instance_at(root);
  if (instance == nullptr) return;
  std::vector<Handle>& members = instance->members;
  if (note->member >= members.size() || members[note->member] != object)
    note->member = static_cast<std::size_t>(std::ranges::find(members, object) - members.begin());
  if (note->member == members.size()) return;
  fits_member(prefab_at(root), note->member, object) ? void(note->instance = root)
                                                     : void(members[note->member] = 0);
}

/// Whether a root, suspended or not, is still an instance of this prefab, in whichever version.
inline bool is_instance_of(Handle root, const Prefab& prefab) noexcept {
  return instance_at(root) != nullptr && prefab_at(root).name == prefab.name;
}

/// Takes an instance's link back to what it was. It holds only the difference, so that what a reload has done
/// to the link since then stays. Members go by their ids, which a new version of the prefab keeps.
class InstanceMarks {
 public:
  using Pin = std::pair<ObjectId, std::string>;

  /// The instance must still be one of that prefab. `is_touched` says whether the step names an object.
  InstanceMarks(const InstanceLink& before, FunctionRef<bool(Handle)> is_touched)
      : root_(before.root()), version_(before.prefab) {
    const SceneExtras& now = *extras_of(root_);
    const std::set<Pin> pins = pins_by_id(*version_, before.pins);
    const std::set<Pin> pins_now = pins_by_id(prefab_at(root_), now.pins);
    std::ranges::set_difference(pins, pins_now, std::inserter(marked_, marked_.end()));
    std::ranges::set_difference(pins_now, pins, std::inserter(unmarked_, unmarked_.end()));
    for (std::size_t i = 0; i < before.members.size(); ++i) {
      const ObjectId id = version_->ids[i];
      const std::size_t position = now.prefab == version_ ? i : now.prefab->positions.find(id);
      if (position == nowhere || now.members[position] != before.members[i]) members_[id] = before.members[i];
      if (is_touched(before.members[i])) touched_[id] = before.members[i];
    }
    for (const std::set<Pin>* const changed : {&marked_, &unmarked_}) {
      for (const Pin& pin : *changed) {
        if (const Handle member = before.member_of(pin.first)) touched_[pin.first] = member;
      }
    }
    for (const Pin& pin : pins) {
      if (touched_.contains(pin.first)) wanted_pins_.insert(pin);
    }
    for (const auto& [pin, anchors] : before.pin_anchors) {
      const Pin named{version_->ids[pin.first], pin.second};
      if (wanted_pins_.contains(named)) anchors_[named] = anchors;
    }
    if (before.lost_removals != now.lost_removals || !std::ranges::equal(before.lost, now.lost, &same_tree))
      lost_ = {{before.lost, before.lost_removals}, {now.lost, now.lost_removals}};
  }

  [[nodiscard]] Handle root() const noexcept { return root_; }
  /// That the step's values belong to.
  [[nodiscard]] const std::shared_ptr<const Prefab>& version() const noexcept { return version_; }
  /// The members whose values, marks or existence the step changes.
  [[nodiscard]] const std::map<ObjectId, Handle>& touched() const noexcept { return touched_; }
  /// All the marks that those had.
  [[nodiscard]] const std::set<Pin>& wanted_pins() const noexcept { return wanted_pins_; }
  [[nodiscard]] bool unmarks(ObjectId id, const std::string& path) const {
    return unmarked_.contains({id, path});
  }

  [[nodiscard]] bool has_changes() const noexcept {
    return !members_.empty() || !marked_.empty() || !unmarked_.empty() || !lost_.empty();
  }

  /// Whether the instance has had an update that the step knows nothing of.
  [[nodiscard]] bool is_outdated() const {
    const SceneExtras& instance = *extras_of(root_);
    return instance.prefab != version_ ||
           std::ranges::any_of(instance.pins, [&](const InstanceLink::Pin& pin) {
             const ObjectId id = version_->ids[pin.first];
             return touched_.contains(id) && !wanted_pins_.contains({id, pin.second}) &&
                    !unmarks(id, pin.second);
           });
  }

  /// Makes it take back a later change first.
  void add(InstanceMarks later) {
    members_.merge(later.members_);
    for (const Pin& pin : later.marked_) unmarked_.erase(pin) != 0 ? void() : void(marked_.insert(pin));
    for (const Pin& pin : later.unmarked_) marked_.erase(pin) != 0 ? void() : void(unmarked_.insert(pin));
    for (const Pin& pin : later.wanted_pins_) {
      if (!touched_.contains(pin.first)) wanted_pins_.insert(pin);
    }
    touched_.merge(later.touched_);
    anchors_.merge(later.anchors_);
    if (later.lost_.empty()) return;
    lost_.empty() ? void(lost_ = std::move(later.lost_)) : void(lost_[1] = std::move(later.lost_[1]));
  }

  /// Links the instance to `version`, with the members and marks that it had. No value changes. An update
  /// drops the marks of an object that is away, so `has_returned` says which need all of theirs.
  void restore(const std::shared_ptr<const Prefab>& version, FunctionRef<bool(Handle)> has_returned) const {
    const auto is_known = [&](ObjectId id) {
      return members_.contains(id) || prefab_at(root_).positions.find(id) != nowhere;
    };
    // Only an update can make a member, so the instance may have to get to `version` by one.
    if (!members_.empty() || version.get() != &prefab_at(root_))
      relink(std::ranges::all_of(version->ids, is_known) ? version : version_);
    SceneExtras& instance = *extras_of(root_);
    std::set<InstanceLink::Pin> gone;
    for (const Pin& pin : unmarked_) gone.insert(present_form(pin));
    std::erase_if(instance.pins, [&](const InstanceLink::Pin& pin) { return gone.contains(pin); });
    std::erase_if(instance.pin_anchors, [&](const auto& entry) { return gone.contains(entry.first); });
    const auto mark = [&](const Pin& pin) {
      const InstanceLink::Pin present = present_form(pin);
      if (present.first == nowhere) return;
      instance.pins.push_back(present);
      if (const auto found = anchors_.find(pin); found != anchors_.end())
        instance.pin_anchors[present] = found->second;
    };
    for (const Pin& pin : marked_) mark(pin);
    for (const Pin& pin : wanted_pins_) {
      if (has_returned(touched_.find(pin.first)->second)) mark(pin);
    }
    sort_unique(instance.pins);
    if (lost_.empty()) return;
    change_list(instance.lost, lost_[1].overrides, lost_[0].overrides, &tree_key);
    change_list(instance.lost_removals, lost_[1].removals, lost_[0].removals, [](ObjectId id) { return id; });
    hold_kept(root_);
  }

  /// Visits the objects that must stay for it.
  template <class Visit>
  void for_each_needed(const Visit& visit) const {
    visit(root_);
    for (const auto& member : members_) visit(member.second);
    for (std::size_t i = 0; !lost_.empty() && i < lost_[0].overrides.size(); ++i)
      for_each_link(lost_[0].overrides[i], [&](const Node& link) { visit(link.handle); });
  }

  [[nodiscard]] std::size_t bytes() const noexcept {
    constexpr std::size_t node = 4 * sizeof(void*);
    std::size_t bytes = sizeof *this + (members_.size() + touched_.size()) * (node + 2 * sizeof(Handle));
    for (const std::set<Pin>* const pins : {&marked_, &unmarked_, &wanted_pins_}) {
      for (const Pin& pin : *pins) bytes += node + sizeof pin + bytes_owned_by(pin.second);
    }
    for (const auto& entry : anchors_) bytes += node + sizeof entry + bytes_owned_by(entry.second);
    for (const Lost& side : lost_) {
      bytes += side.removals.size() * sizeof(ObjectId);
      for (const Tree& tree : side.overrides) bytes += sizeof tree + bytes_owned_by(tree);
    }
    return bytes;
  }

 private:
  struct Lost {
    std::vector<Tree> overrides;
    std::vector<ObjectId> removals;
  };

  static std::set<Pin> pins_by_id(const Prefab& prefab, const std::vector<InstanceLink::Pin>& pins) {
    std::set<Pin> named;
    for (const auto& [member, path] : pins) named.emplace(prefab.ids[member], path);
    return named;
  }

  /// Does to `list` what turned `from` into `to`. The items that it has gained otherwise come last.
  template <class Item, class KeyOf>
  static void change_list(std::vector<Item>& list, const std::vector<Item>& from, const std::vector<Item>& to,
                          const KeyOf& key_of) {
    std::unordered_map<decltype(key_of(list[0])), std::ptrdiff_t> surplus;
    for (const Item& item : list) ++surplus[key_of(item)];
    for (const Item& item : from) --surplus[key_of(item)];
    std::vector<Item> changed;
    for (const Item& item : to) {
      std::ptrdiff_t& count = surplus[key_of(item)];
      count < 0 ? void(++count) : changed.push_back(item);
    }
    for (Item& item : list) {
      if (surplus[key_of(item)]-- > 0) changed.push_back(std::move(item));
    }
    list = std::move(changed);
  }

  /// A reload may have renamed the property since the mark was taken.
  [[nodiscard]] InstanceLink::Pin present_form(const Pin& pin) const {
    const std::size_t position = prefab_at(root_).positions.find(pin.first);
    const Handle member = position != nowhere ? extras_of(root_)->members[position] : 0;
    return {position,
            is_present(member) ? lasting_path(view_of(member), pin.second).value_or(pin.second) : pin.second};
  }

  void relink(const std::shared_ptr<const Prefab>& version) const {
    const InstanceLink old = link_of(root_);
    if (!fits_member(*version, 0, root_)) return;
    InstanceLink link{version, {}, {}, old.lost, old.lost_removals};
    for (std::size_t i = 0; i < version->ids.size(); ++i) {
      const auto former = members_.find(version->ids[i]);
      const Handle member = former != members_.end() ? former->second : old.member_of(version->ids[i]);
      link.members.push_back(!is_allocated(member) || fits_member(*version, i, member) ? member : 0);
    }
    for (const auto& [member, path] : old.pins) {
      const std::size_t position = version->positions.find(old.prefab->ids[member]);
      if (position == nowhere) continue;
      link.pins.emplace_back(position, path);
      if (const auto anchors = old.pin_anchors.find({member, path}); anchors != old.pin_anchors.end())
        link.pin_anchors[link.pins.back()] = anchors->second;
    }
    // An instance that was applied into this one becomes an instance of its own again.
    const std::set<Handle> staying(link.members.begin(), link.members.end());
    std::vector<InstanceLink> leaving;
    if (version != old.prefab)
      add_nested_links(
          old, [&](Handle object) { return is_present(object) && !staying.contains(object); }, leaving);
    install_link(std::move(link));
    for (InstanceLink& nested : leaving) install_link(std::move(nested));
  }

  Handle root_;
  std::shared_ptr<const Prefab> version_;
  /// Those whose places other objects have taken, or that the prefab has lost.
  std::map<ObjectId, Handle> members_;
  /// What `restore` adds and takes away.
  std::set<Pin> marked_;
  std::set<Pin> unmarked_;
  /// Before and after the step; or nothing, if they are the same.
  std::vector<Lost> lost_;
  std::map<ObjectId, Handle> touched_;
  std::set<Pin> wanted_pins_;
  /// Of those among them that lie inside lists.
  std::map<Pin, std::string> anchors_;
};

}  // namespace tain::detail
