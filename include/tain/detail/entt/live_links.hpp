// Keeps the links in a registry right while an editor's changes move and free its components.
#pragma once

#include <map>
#include <memory>
#include <set>

#include <tain/detail/entt/component_links.hpp>
#include <tain/detail/value/link_keeper.hpp>
#include <tain/detail/value/link_rewrite.hpp>

namespace tain::detail::ecs {

using ComponentKey = std::pair<entt::entity, const ComponentOps*>;

/// Empty for a tag, or if there is none.
inline View component_at(entt::registry& registry, ComponentKey key) {
  Pool* const pool = pool_with(registry, *key.second, key.first);
  return pool != nullptr ? component_in(*pool, *key.second, key.first) : View();
}

inline void for_each_component(entt::registry& registry, const Components& components, bool only_holders,
                               FunctionRef<void(ComponentKey key, View value)> visit) {
  for (const ComponentOps* const ops : Internals::listed(components)) {
    Pool* const pool = registry.storage(ops->id());
    if (pool == nullptr || ops->page_size == 0 || (only_holders && !may_hold_links(*ops->type))) continue;
    for (const entt::entity entity : *pool) {
      if (entity != entt::tombstone) visit({entity, ops}, component_in(*pool, *ops, entity));
    }
  }
}

/// But not in shared objects, which others may own too. A form that refuses is reset, and `SavedLinks` has
/// it.
inline void clear_own_links(View value) {
  if (!has_links(value)) return;
  LinkIndex inside;
  inside.add(value);
  std::ignore = rewrite_links(
      value, [](const Type& /*link*/, void* /*pointer*/) -> void* { return nullptr; }, inside.shared());
}

/// While it lives, the links of all components follow what an edit of `root` moves or destroys.
class WorldLinkKeeper {
 public:
  WorldLinkKeeper(entt::registry& registry, const Components& components, View root)
      : visit_{registry, components}, keeper_(root) {
    keeper_.others.emplace(visit_);
  }

 private:
  struct VisitHolders {
    entt::registry& registry;
    const Components& components;

    void operator()(FunctionRef<void(View)> visit) const {
      for_each_component(registry, components, true, [&](ComponentKey /*key*/, View value) { visit(value); });
    }
  };

  VisitHolders visit_;
  LinkKeeper keeper_;
};

/// Names the objects of a component in a way that outlasts their addresses.
class ObjectNames {
 public:
  explicit ObjectNames(View component) { index.add(component); }

  LinkIndex index{0, true};

  [[nodiscard]] std::string name_of(std::size_t number) const {
    return index.path_of(number).value_or(join({"#", number}));
  }

  /// Empty if there is none.
  View find(const std::string& name) {
    for (; named_ < index.size(); ++named_) numbers_.try_emplace(name_of(named_), named_);
    const auto found = numbers_.find(name);
    return found != numbers_.end() ? index[found->second] : View();
  }

 private:
  std::map<std::string, std::size_t> numbers_;
  std::size_t named_ = 0;
};

struct LinkTarget {
  ComponentKey component;
  std::string name;
};

/// The names of any component's objects, for as long as none moves.
class WorldNames {
 public:
  explicit WorldNames(entt::registry& registry) noexcept : registry_(registry) {}

  ObjectNames& operator[](ComponentKey key) {
    return names_.try_emplace(key, component_at(registry_, key)).first->second;
  }

  /// Null if the object is gone.
  void* link_to(const Type& link, const LinkTarget& target) {
    const View object = (*this)[target.component].find(target.name);
    return object ? link_to_object(link, object) : nullptr;
  }

 private:
  entt::registry& registry_;
  std::map<ComponentKey, ObjectNames> names_;
};

/// An address alone would confuse an object with its first member.
using LinkValue = std::pair<const void*, std::uint64_t>;

inline LinkValue value_of_link(const Type& link, const void* pointer) noexcept {
  return {pointer, ops<ReferenceOps>(link).linked};
}

/// Where the links led when it last looked. All the open transactions of a registry share one.
class LiveLinks {
 public:
  LiveLinks(entt::registry& registry, const Components& components) noexcept
      : registry_(registry), components_(components) {}

  /// It is up to date.
  static std::shared_ptr<LiveLinks> of(entt::registry& registry, const Components& components) {
    auto& known = registry.ctx().emplace<std::weak_ptr<LiveLinks>>();
    std::shared_ptr<LiveLinks> links = known.lock();
    if (links == nullptr) known = links = std::make_shared<LiveLinks>(registry, components);
    links->update();
    return links;
  }

  /// Null for a link that leads to no component.
  [[nodiscard]] const LinkTarget* target_of(LinkValue link) const {
    const auto found = targets_.find(link);
    return found != targets_.end() ? &found->second.target : nullptr;
  }

  [[nodiscard]] bool is_target(ComponentKey key) const { return holders_.contains(key); }

  /// Visits the components that have a link into this one.
  void for_each_holder(ComponentKey target, FunctionRef<void(ComponentKey holder)> visit) const {
    if (const auto found = holders_.find(target); found != holders_.end())
      std::ranges::for_each(found->second, visit);
  }

  /// The components in which an adapter has refused what `update` did to a link, and so has been reset.
  std::map<ComponentKey, Error> refusals;

  /// Gives the first of those, and forgets them.
  Result<void> take_refusal() {
    const std::map<ComponentKey, Error> all = std::exchange(refusals, {});
    if (all.empty()) return {};
    return blame(all.begin()->first.first, *all.begin()->first.second->type, all.begin()->second);
  }

  /// A link follows an object that has moved since, and one whose object is gone becomes null.
  void update() {
    follow();
    look();
  }

  /// After a change whose links a `WorldLinkKeeper` has kept.
  void look() {
    targets_.clear();
    held_.clear();
    holders_.clear();
    ComponentLinks links;
    for_each_component(registry_, components_, true, [&](ComponentKey key, View value) {
      if (has_links(value)) links.add({key.first, key.second, value});
    });
    if (links.empty()) return;
    for_each_component(registry_, components_, false, [&](ComponentKey key, View value) {
      if (!has_links(value)) links.add({key.first, key.second, value});
    });
    WorldNames names(registry_);
    links.for_each(
        [&](const ComponentLinks::Root& holder, const ComponentLinks::Root& root, LinkIndex::Met link) {
          const ComponentKey key(root.entity, root.ops);
          ObjectNames& parts = names[key];
          const std::size_t number = parts.index.find(*link.type, link.pointer);
          if (number == nowhere) return;
          const LinkValue value = value_of_link(*link.type, link.pointer);
          targets_.try_emplace(value, Known{{key, parts.name_of(number)},
                                            link,
                                            starts_inside(parts.index[number], root.value),
                                            parts.index.is_shared(number)});
          held_[{holder.entity, holder.ops}].insert(value);
          holders_[key].emplace(holder.entity, holder.ops);
        });
  }

  /// Before these are removed, so that no listener meets a link that dangles.
  /// It changes nothing if an adapter refuses a value whose link is null.
  Result<void> clear_links_into(const std::set<ComponentKey>& doomed) {
    std::set<ComponentKey> holders;
    for (const ComponentKey& key : doomed)
      for_each_holder(key, [&](ComponentKey one) { holders.insert(one); });
    const auto clear_in = [&](const ComponentKey& holder, View value, SharedIndex& met) {
      const auto clear = [&](const Type& link, void* pointer) -> void* {
        const auto found = targets_.find(value_of_link(link, pointer));
        if (found == targets_.end() || found->second.is_shared) return pointer;
        const ComponentKey target = found->second.target.component;
        return target != holder && doomed.contains(target) ? nullptr : pointer;
      };
      return rewrite_links(value, clear, met);
    };
    for (const ComponentKey& holder : holders) {
      Value trial = duplicate(component_at(registry_, holder), {.shares = true}).value_or(Value());
      if (!trial || doomed.contains(holder)) continue;
      LinkIndex inside;
      inside.add(trial);
      if (std::optional<Error> refused = clear_in(holder, trial, inside.shared()))
        return std::unexpected(std::move(*refused));
    }
    SharedIndex met;
    for (const ComponentKey& holder : holders)
      std::ignore = clear_in(holder, component_at(registry_, holder), met);
    return {};
  }

 private:
  struct Known {
    LinkTarget target;
    LinkIndex::Met link;
    bool is_inline;
    bool is_shared;
  };

  void follow() {
    WorldNames names(registry_);
    LinkIndex world;
    std::map<LinkValue, void*> moved;
    for (const auto& [value, known] : targets_) {
      const auto [link, pointer] = known.link;
      void* const now = names.link_to(*link, known.target);
      if (now == pointer) continue;
      // What lies on the free store may have another name, or another owner.
      if (!known.is_inline && world.size() == 0)
        for_each_component(registry_, components_, false,
                           [&](ComponentKey /*key*/, View one) { world.add(one); });
      if (known.is_inline || world.find(*link, pointer) == nowhere) moved.emplace(value, now);
    }
    if (moved.empty()) return;
    SharedIndex met;
    for (const auto& [holder, values] : held_) {
      // A link that has been set since may hold an address that another object has left.
      const auto map = [&](const Type& link, void* pointer) {
        const auto found = moved.find(value_of_link(link, pointer));
        return found != moved.end() && values.contains(found->first) ? found->second : pointer;
      };
      if (std::optional<Error> refused = rewrite_links(component_at(registry_, holder), map, met))
        refusals.emplace(holder, std::move(*refused));
    }
  }

  entt::registry& registry_;
  const Components& components_;
  std::map<LinkValue, Known> targets_;
  /// By holder, and by target.
  std::map<ComponentKey, std::set<LinkValue>> held_;
  std::map<ComponentKey, std::set<ComponentKey>> holders_;
};

}  // namespace tain::detail::ecs
