// Defines what link_rewrite.hpp declares.
#pragma once

#include <vector>

#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/link_rewrite.hpp>
#include <tain/detail/value/settle.hpp>

namespace tain::detail {

class LinkRewriter {
 public:
  LinkRewriter(LinkMap map, SharedIndex& met, Flags only) noexcept : map_(map), met_(met), only_(only) {}

  /// Gives whether the value itself has changed, so that a copy of it must be stored.
  bool rewrite(const Type& type, void* address, std::size_t depth) {
    if (is_link(type)) {
      void* const old = link_in(address);
      if (old != nullptr) store_as(address, map_(type, old));
      return link_in(address) != old;
    }
    if (++depth > deepest_value ||
        !(shape(type) == Shape::record ? may_hold_pointers(type) : may_hold_links(type)))
      return false;
    if (is_shared_pointer(type)) {
      if (held_in(type, address)) met_.add(type, address);
      return false;
    }
    if (shape(type) == Shape::form) {
      if (is_referring(type)) return false;
      const FormOf form(type, address);
      return rewrite(form.type(), form.address(), depth) && form.store(address);
    }
    bool changed = false;
    // What a pointer owns is no part of the key, and changes in place.
    const bool is_keyed = shape(type) == Shape::table && ops<TableOps>(type).key().kind() != Kind::pointer;
    for_each_child(type, address, {.flags = only_, .leaves = false, .keys = !is_keyed},
                   [&](const Child& child) {
                     if (!rewrite(child.type, child.address, depth)) return true;
                     if (child.property != nullptr && raw(*child.property).accessor != nullptr)
                       write_property(raw(*child.property), address, child.address);
                     return changed = true;
                   });
    return (is_keyed && rewrite_keys(type, address, depth)) || changed;
  }

 private:
  /// The container is built anew, so that it never compares a link that dangles.
  bool rewrite_keys(const Type& type, void* address, std::size_t depth) {
    const auto& table = ops<TableOps>(type);
    if (!may_hold_links(table.key())) return false;
    const std::vector<Entry> entries = entries_in(type, address);
    std::vector<Value> keys;
    bool changed = false;
    for (const Entry& entry : entries) {
      Result<Value> key = duplicate({table.key(), entry.key}, {.shares = true});
      if (!key) return false;
      const bool is_new = rewrite(table.key(), address_in(*key), depth);
      const bool is_lost = is_new && is_link(table.key()) && link_in(address_in(*key)) == nullptr;
      keys.push_back(is_lost ? Value() : std::move(*key));
      changed = changed || is_new;
    }
    if (!changed) return false;
    const Scratch fresh(type);
    start_like(type, fresh.address(), address);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (table.move_node != nullptr) {
        // An entry keeps its address, and needs no factory.
        const Scratch lost(type);
        table.move_node(address, nullptr, [&](void* key) {
          if (keys[i]) move_into(table.key(), key, address_in(keys[i]));
          return keys[i] ? fresh.address() : lost.address();
        });
        continue;
      }
      void* const mapped =
          keys[i] ? insert_entry(table, fresh.address(), address_in(keys[i])).value_or(nullptr) : nullptr;
      if (mapped != nullptr && table.mapped != nullptr)
        relocate(table.mapped(), mapped, entries[i].value, table.move_mapped);
    }
    move_into(type, address, fresh.address());
    return true;
  }

  LinkMap map_;
  SharedIndex& met_;
  Flags only_;
};

TAIN_DETAIL_ONCE void rewrite_links(View value, LinkMap map, SharedIndex& met, Flags only) {
  LinkRewriter rewriter(map, met, only);
  for (std::size_t next = met.size(); value; value = met[next++].object) {
    rewriter.rewrite(value.type(), address_in(value), 0);
    if (next == met.size()) return;
  }
}

/// Gives the copy of a record the values of its links that have setters.
inline void run_link_setters(View original, View copied, LinkMap map, Flags only) {
  for (const Property& property : original.type().properties()) {
    if (!property.has(as_link) || !has_setter(property) || (raw(property).flags & only) != only) continue;
    const Cell value(property, original.address());
    if (holds_pointer({property.type(), value.address()})) continue;
    SharedIndex none;
    LinkRewriter(map, none, only).rewrite(property.type(), value.address(), 0);
    write_property(raw(property), address_in(copied), value.address());
  }
}

TAIN_DETAIL_ONCE Result<void> relink_copies(std::size_t count, ViewAt original, ViewAt copy, Flags only) {
  LinkIndex from(only);
  LinkIndex to(only);
  for (std::size_t i = 0; i < count; ++i) from.add(original(i)), to.add(copy(i));
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from.size() == to.size() && same_type(from[i].type(), to[i].type())) continue;
    return failure(
        ErrorCode::unsupported,
        {from[i].type().name(), ": its links cannot be copied, since a setter or an adapter gives ",
         "the copy other objects than the original has"});
  }
  const auto map = [&](const Type& link, void* pointer) {
    const std::size_t number = from.find(link, pointer);
    return number != nowhere ? link_to_object(link, to[number]) : pointer;
  };
  // A shared object that both have must stay as it is.
  for (std::size_t i = 0; i < count; ++i) rewrite_links(copy(i), map, from.shared(), only);
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (has_trait(from[i].type(), trait::setters) && from[i].address() != to[i].address())
      run_link_setters(from[i], to[i], map, only);
  }
  return {};
}

}  // namespace tain::detail
