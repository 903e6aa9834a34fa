// What a world must know of raw pointers that are `as_link`, given that pools move and free their components.
#pragma once

#include <set>

#include <tain/detail/entt/pools.hpp>
#include <tain/detail/value/link_index.hpp>

namespace tain::detail::ecs {

/// The links of some components, and the components that they lead into.
class ComponentLinks {
 public:
  struct Root {
    entt::entity entity;
    const ComponentOps* ops;
    View value;
  };

  explicit ComponentLinks(Flags only = 0) noexcept : index_(only) {}

  void add(const Root& root) {
    roots_.push_back(root);
    index_.add(root.value);
    holders_.resize(index_.links().size(), roots_.size() - 1);
  }

  [[nodiscard]] bool empty() const noexcept { return holders_.empty(); }

  /// `is_inline` says that the object lies in the target's own bytes.
  void for_each(FunctionRef<void(const Root& holder, const Root& target, bool is_inline)> visit) {
    for (std::size_t i = 0; i < holders_.size(); ++i) {
      const LinkIndex::Met link = index_.links()[i];
      const std::size_t number = index_.find(*link.type, link.pointer);
      if (number == nowhere) continue;
      const Root& target = roots_[index_.root_of(number)];
      visit(roots_[holders_[i]], target, starts_inside(index_[number], target.value));
    }
  }

  /// Fails for a link that the next removal from a pool could leave dangling.
  Result<void> check_targets() {
    Result<void> status;
    for_each([&](const Root& holder, const Root& target, bool is_inline) {
      if (!status || !is_inline || target.ops->is_stable) return;
      status = failure(ErrorCode::unsupported,
                       {"a ", holder.ops->type->name(), " has a link into a ", target.ops->type->name(),
                        ", which its pool may move; give that class ",
                        "`static constexpr bool in_place_delete = true`, or hold its entity instead"});
    });
    return status;
  }

 private:
  LinkIndex index_;
  std::vector<Root> roots_;
  /// For each link, the position of its root.
  std::vector<std::size_t> holders_;
};

/// The components that an undo could not put back, since they would be at other addresses.
class LinkedComponents {
 public:
  LinkedComponents(entt::registry& registry, const Components& components) {
    ComponentLinks links;
    const auto add_pools = [&](bool with_links) {
      for (const ComponentOps* const ops : Internals::listed(components)) {
        Pool* const pool = registry.storage(ops->id());
        if (pool == nullptr || ops->page_size == 0 || may_hold_links(*ops->type) != with_links) continue;
        for (const entt::entity entity : *pool) {
          if (entity != entt::tombstone) links.add({entity, ops, component_in(*pool, *ops, entity)});
        }
      }
    };
    add_pools(true);
    if (!links.empty()) add_pools(false);
    links.for_each(
        [&](const ComponentLinks::Root& holder, const ComponentLinks::Root& target, bool is_inline) {
          const ComponentOps& ops = *holder.ops;
          // What a component owns stays where it is while the component is moved out and back.
          if (&holder == &target && !is_inline && ops.move != nullptr &&
              !ops.has_listeners(ops.assure(registry), true))
            return;
          linked_.emplace(holder.entity, holder.ops);
          linked_.emplace(target.entity, target.ops);
        });
  }

  /// For one component, or with null for all of the entity's.
  [[nodiscard]] Result<void> check(entt::entity entity, const ComponentOps* ops) const {
    const auto found = linked_.lower_bound({entity, ops});
    if (found == linked_.end() || found->first != entity || (ops != nullptr && found->second != ops))
      return {};
    return blame(entity, *found->second->type,
                 {ErrorCode::unsupported,
                  "a link leads to or from it, which undo could not restore; clear the link, or hold an "
                  "entity instead"});
  }

  [[nodiscard]] Result<void> check(std::span<const entt::entity> entities) const {
    for (const entt::entity entity : entities) {
      if (auto checked = check(entity, nullptr); !checked) return checked;
    }
    return {};
  }

 private:
  std::set<std::pair<entt::entity, const ComponentOps*>> linked_;
};

}  // namespace tain::detail::ecs
