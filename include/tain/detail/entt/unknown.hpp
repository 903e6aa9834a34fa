// The saved forms of components that this build does not know. While they are kept, the ids in them are those
// of the registry, and each shared object lies in a table, so that any of its owners can be destroyed.
#pragma once

#include <map>
#include <string>

#include <tain/detail/entt/pools.hpp>
#include <tain/detail/graph/ids.hpp>
#include <tain/detail/value/link_marks.hpp>

namespace tain::detail::ecs {

using SharedTrees = std::map<std::string, Tree, std::less<>>;

/// Visits each saved id, while `visit` gives true.
inline bool for_each_saved_id(Tree& tree, FunctionRef<bool(Node& reference, const std::string& name)> visit) {
  if (const Node* const address = address_in(raw(tree)); address != nullptr && address->key == ref_key) {
    const std::string name = address->text;
    // Other tools have a `$ref` too, which a component may hold in a Tree.
    return (!id_named(name) && !parse_id(name)) || visit(raw(tree), name);
  }
  return std::ranges::all_of(tree.items(), [&](Tree& item) { return for_each_saved_id(item, visit); });
}

/// Gives the ids in a kept tree the names that `rename` has for their entities.
inline void rename_ids(Tree& tree, FunctionRef<std::string(entt::entity)> rename) {
  for_each_saved_id(tree, [&](Node& reference, const std::string& name) {
    if (const std::optional<entt::entity> entity = id_named(name)) put_id(reference, rename(*entity));
    return true;
  });
}

/// Writes each shared object of one save where it is first met.
class SharedExpansion {
 public:
  /// It stops at a depth that the save will refuse.
  void expand(Tree& tree, const SharedTrees* shared, std::size_t depth = 0) {
    if (shared == nullptr || depth > deepest_value) return;
    if (is_link_mark(tree, link_key) || is_link_mark(tree, target_key)) {
      // The ids of two loads must not meet.
      const auto number = links_.try_emplace({shared, raw(tree).text}, links_.size() + 1).first;
      raw(tree).text = join({"@kept", number->second});
    }
    if (const Tree* const id = referred_id(tree)) {
      const auto found = shared->find(raw(*id).text);
      if (found == shared->end()) return;
      const auto [number, is_new] = numbers_.try_emplace(&found->second, numbers_.size() + 1);
      if (is_new) tree = found->second;
      raw(const_cast<Tree&>(*marked_id(tree))).text = join({"@kept", number->second});
      if (!is_new) return;
    }
    for (Tree& item : tree.items()) expand(item, shared, depth + 1);
  }

 private:
  std::map<const Tree*, std::size_t> numbers_;
  std::map<std::pair<const SharedTrees*, std::string>, std::size_t> links_;
};

}  // namespace tain::detail::ecs
