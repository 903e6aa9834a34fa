// The parts of an object that a replicated link is given to lead to.
#pragma once

#include <cstddef>

#include <tain/detail/net/codec.hpp>

namespace tain::detail::checking {

/// It numbers a client's copy as it does the server's object. So it leaves out what a client does not go on
/// getting, and maps whose order depends on addresses.
inline void add_sent_parts(LinkIndex& parts, View value, std::size_t depth = 0) {
  const Type& type = value.type();
  if (++depth > deepest_value || has_trait(type, trait::tree_form)) return;
  if (shape(type) == Shape::table && (ops<TableOps>(type).repeats || !is_leaf(*type.key_type()))) return;
  if (shape(type) == Shape::record && !has_trait(type, trait::positional)) parts.add_alone(value);
  for_each_child(
      type, value.address(), {.leaves = false, .copies = false, .keys = false, .sorted = true},
      [&](const Child& child) {
        if (child.property == nullptr || (replication::is_sent(*child.property, type) &&
                                          !child.property->has(Flag{flag::initial_only | flag::skip_owner})))
          add_sent_parts(parts, child.view(), depth);
        return true;
      });
}

}  // namespace tain::detail::checking
