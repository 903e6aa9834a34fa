// Writes a client's objects from their trees, and tells the game.
//
// A link is made null before anything moves or destroys its target, and is set once all of a packet's values
// are written. So no setter or hook meets one that dangles.
#pragma once

#include <algorithm>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/net/client_objects.hpp>

namespace tain::detail::replication {

inline void ClientObjects::for_each_reference_of(Copy& copy, Reach reach, VisitReference visit) {
  const Codec& object = *copy.kind->codec;
  for (std::size_t i = 0; i < copy.state.parts().size(); ++i) {
    copy.state.pending |= for_each_reference(
        *object.parts[i], copy.state.parts()[i], reach,
        [&](const Codec& codec, StateNode& node) { return visit(codec, node, *object.properties[i]); });
  }
}

inline void ClientObjects::for_each_holder(NetId id, FunctionRef<void(Copy&)> visit) {
  for (auto next = mentions_.lower_bound(std::uint64_t{id} << 32U);
       next != mentions_.end() && *next >> 32U == id; ++next)
    visit(copies_[static_cast<std::uint32_t>(*next)]);
}

inline void ClientObjects::forget_mentions(Copy& copy) {
  for (const NetId id : std::exchange(copy.mentioned, {}))
    mentions_.erase(std::uint64_t{id} << 32U | index_of(copy.id));
}

inline ClientObjects::Copy* ClientObjects::target_for(const Copy& holder, NetId id) {
  const auto found = copies_.find(index_of(id));
  if (id == 0 || found == copies_.end()) return nullptr;
  Copy& target = found->second;
  return target.id == id && target.object && (!target.is_leaving || holder.is_leaving) ? &target : nullptr;
}

inline void ClientObjects::find_handles(Copy& copy) {
  const bool counts_again = copy.mentioned.size() > copy.most_mentioned;
  if (counts_again) forget_mentions(copy);
  const Reach reach = std::exchange(copy.relinks, false) || counts_again ? Reach::all : Reach::pending;
  for_each_reference_of(
      copy, reach, [&](const Codec& codec, StateNode& node, const Property& outermost) -> std::uint8_t {
        const bool is_named = node.choice == 0 && !node.text().empty();
        if ((node.choice != 0 || node.text().starts_with(Reference::scene_object)) &&
            mentions_.insert(std::uint64_t{node.choice} << 32U | index_of(copy.id)).second)
          copy.mentioned.push_back(node.choice);
        if (codec.has_links || (is_named && node.text()[0] == Reference::asset && !node.is(pending::visit)))
          return 0;
        const Copy* const target = target_for(copy, node.choice);
        const Result<Handle> found = fitted(codec, node,
                                            is_named            ? find_named(node.text(), copy.handle)
                                            : target != nullptr ? target->handle
                                                                : 0);
        if (!found && notice)
          notice = Trail(copy.kind->type->name()).field(outermost.name()).blame(found.error());
        return std::exchange(node.value, found.value_or(0)) != node.value ? pending::visit | pending::changed
                                                                          : 0;
      });
  if (counts_again) copy.most_mentioned = 2 * copy.mentioned.size() + 64;
}

inline void ClientObjects::unlink(Copy& copy) {
  const auto has_moved = [&](const StateNode& link) {
    return std::ranges::binary_search(moved_, link.choice);
  };
  std::unordered_set<std::uint64_t> cleared;
  for_each_reference_of(
      copy, Reach::all_and_gone, [&](const Codec& codec, StateNode& node, const Property& /*outermost*/) {
        if (codec.has_links && node.value != 0 && (has_moved(node) || node.is(pending::retargeted)))
          cleared.insert(node.value);
        return std::uint8_t{0};
      });
  for_each_reference_of(
      copy, Reach::all,
      [&](const Codec& codec, StateNode& node, const Property& /*outermost*/) -> std::uint8_t {
        if (!codec.has_links || !(has_moved(node) || cleared.contains(node.value))) return 0;
        if (std::exchange(node.value, 0) != 0) node.pending |= pending::unlinked;
        return pending::visit;
      });
  // A link that a constructor or a file has set may lose its target too.
  if (cleared.empty() && !copy.is_new) return;
  const Codec& object = *copy.kind->codec;
  SharedIndex met;
  for (std::size_t i = 0; i < object.parts.size(); ++i) {
    if (!object.parts[i]->has_links) continue;
    const Cell cell(*object.properties[i], view_of(copy.handle).address());
    bool changes = false;
    const auto map = [&](const Type& /*link*/, void* pointer) -> void* {
      return copy.is_new || cleared.contains(bits_of(pointer)) ? (changes = true, nullptr) : pointer;
    };
    // A form that refuses is written again from its tree, and reported if it then still does.
    std::ignore =
        rewrite_links({*object.parts[i]->type, cell.address()}, map, met, copy.is_new ? flag::replicated : 0);
    if (changes) cell.store();
  }
}

inline void ClientObjects::find_links(Copy& copy, Reach reach) {
  for_each_reference_of(
      copy, reach, [&](const Codec& codec, StateNode& node, const Property& /*outermost*/) -> std::uint8_t {
        if (!codec.has_links) return 0;
        Copy* const target = target_for(copy, node.choice);
        const View part = target != nullptr ? paths_.follow(node.text(), *target->kind->codec, target->state,
                                                            address_in(view_of(target->handle)))
                                            : View();
        const bool was_set =
            std::exchange(node.value, part ? bits_of(link_to_object(*codec.type, part)) : 0) != 0 ||
            node.is(pending::unlinked);
        const bool differs =
            node.is(pending::retargeted) ? was_set || node.value != 0 : was_set != (node.value != 0);
        return differs ? pending::visit | pending::changed | pending::link_changed : pending::visit;
      });
  if (reach == Reach::all) paths_ = {};
}

inline void ClientObjects::note(const Copy& copy, const Applier& applier) {
  const Trail type(copy.kind->type->name());
  if (!applier.problem && problem)
    problem = type.field(applier.property->name()).blame(applier.problem.error());
  if (!applier.notice && notice) notice = type.field(applier.noticed->name()).blame(applier.notice.error());
}

/// Without `old_values`, no `on_replicated` hook will run.
inline void ClientObjects::write_values(OldValues* old_values) {
  const auto for_each_listed = [&](bool Codec::* needs, auto visit) {
    // NOLINTNEXTLINE(modernize-loop-convert): it grows
    for (std::size_t i = 0; i < listed_.size() && problem; ++i) {
      Copy& copy = *listed_[i];
      if (copy.object && (needs == nullptr || copy.kind->codec->*needs))
        visit(copy, *copy.kind->codec, address_in(view_of(copy.handle)));
    }
  };
  const auto applier_for = [](const Copy& copy) {
    Applier applier;
    applier.doubts_lists = copy.is_restoring;
    applier.kept = flag::initial_only | (copy.is_owned ? flag::skip_owner : flag::owner_only);
    return applier;
  };
  for_each_listed(&Codec::has_references,
                  [&](Copy& copy, const Codec& /*codec*/, void* /*object*/) { find_handles(copy); });
  for_each_listed(nullptr, [&](Copy& copy, const Codec& codec, void* object) {
    if (!codec.has_hooks && !copy.kind->has_target_parts) return;
    Applier applier = applier_for(copy);
    applier.tells_of_undoing = codec.has_hooks && !copy.is_new;
    applier.align_all(codec, copy.state, object, copy.is_restoring);
    if (applier.has_realigned || (copy.is_restoring && copy.kind->has_target_parts))
      moved_.push_back(copy.id);
    HookRunner(copy.handle, old_values).run_removals(codec, copy.state);
  });
  sort_unique(moved_);
  for (const NetId id : moved_) {
    for_each_holder(id, [&](Copy& holder) {
      if (holder.kind->codec->has_links) list(holder);
    });
  }
  if (!moved_.empty())
    for_each_listed(&Codec::has_links,
                    [&](Copy& copy, const Codec& /*codec*/, void* /*object*/) { unlink(copy); });
  moved_.clear();
  for_each_listed(nullptr, [&](Copy& copy, const Codec& codec, void* object) {
    Applier applier = applier_for(copy);
    applier.old_values = old_values;
    applier.apply(codec, copy.state, object, copy.is_new || copy.is_restoring);
    note(copy, applier);
  });
  for_each_listed(&Codec::has_links, [&](Copy& copy, const Codec& /*codec*/, void* /*object*/) {
    find_links(copy, Reach::pending);
  });
  paths_ = {};
  for_each_listed(&Codec::has_links, [&](Copy& copy, const Codec& codec, void* object) {
    Applier applier;
    applier.write_links(codec, copy.state, object);
    note(copy, applier);
  });
}

inline void ClientObjects::write() {
  sort_unique(relinked_);
  for (const NetId id : std::exchange(relinked_, {})) {
    if (id != 0) moved_.push_back(id);
    for_each_holder(id, [&](Copy& holder) {
      holder.relinks = true;
      list(holder);
    });
  }
  OldValues old_values;
  write_values(&old_values);
  const std::vector<Copy*> listed = std::exchange(listed_, {});
  if (problem) tell_game(listed, old_values);
  for (Copy* const copy : listed) {
    clear_pending(copy->state);
    copy->is_listed = copy->is_new = copy->is_restoring = false;
    if (!copy->is_leaving) continue;
    forget_mentions(*copy);
    const Order since = copy->since;
    *copy = {};
    copy->since = since;
  }
}

inline void ClientObjects::tell_game(std::span<Copy* const> listed, OldValues& old_values) {
  const auto tell = [&](bool is_leaving) {
    for (const Copy* const copy : listed) {
      if (copy->is_leaving == is_leaving && copy->is_new && copy->object && on_spawn)
        on_spawn(copy->object.ref());
    }
    for (Copy* const copy : listed) {
      if (copy->is_leaving == is_leaving)
        HookRunner(copy->handle, &old_values).run_changes(*copy->kind->codec, copy->state);
    }
  };
  tell(true);
  for (const Copy* const copy : listed) {
    if (copy->is_leaving && copy->object && on_despawn) on_despawn(copy->object.ref());
  }
  for (const Copy* const copy : listed) {
    if (!copy->is_leaving) continue;
    heap_.destroy(copy->object.ref());
    if (copy->instance != nullptr) origins.leave(*copy->instance);
  }
  tell(false);
}

inline void ClientObjects::restore(Copy& copy) {
  copy.is_restoring = true;
  list(copy);
  write_values(nullptr);
  for (Copy* const one : std::exchange(listed_, {})) {
    if (problem) HookRunner(one->handle, nullptr).run_changes(*one->kind->codec, one->state);
    clear_pending(one->state);
    one->is_listed = one->is_restoring = false;
  }
}

}  // namespace tain::detail::replication
