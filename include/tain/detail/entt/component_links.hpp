// Finds the components that raw pointers which are `as_link` lead into.
#pragma once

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

  void add(const Root& root) {
    roots_.push_back(root);
    index_.add(root.value);
    holders_.resize(index_.links().size(), roots_.size() - 1);
  }

  [[nodiscard]] bool empty() const noexcept { return holders_.empty(); }

  void for_each(FunctionRef<void(const Root& holder, const Root& target, LinkIndex::Met link)> visit) {
    for (std::size_t i = 0; i < holders_.size(); ++i) {
      const LinkIndex::Met link = index_.links()[i];
      const std::size_t number = index_.find(*link.type, link.pointer);
      if (number == nowhere) continue;
      const Root& target = roots_[index_.root_of(number)];
      visit(roots_[holders_[i]], target, link);
    }
  }

 private:
  LinkIndex index_;
  std::vector<Root> roots_;
  /// For each link, the position of its root.
  std::vector<std::size_t> holders_;
};

}  // namespace tain::detail::ecs
