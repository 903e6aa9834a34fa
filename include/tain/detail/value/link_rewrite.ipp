// Defines what link_rewrite.hpp declares.
#pragma once

#include <functional>
#include <vector>

#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/link_rewrite.hpp>
#include <tain/detail/value/settle.hpp>
#include <tain/detail/value/shared_copies.hpp>
#include <tain/detail/value/sort.hpp>

namespace tain::detail {

class LinkRewriter {
 public:
  LinkRewriter(LinkMap map, SharedIndex& met, Flags only, std::optional<Error>& refusal) noexcept
      : map_(map), met_(met), only_(only), refusal_(refusal) {}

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
      if (!rewrite(form.type(), form.address(), depth)) return false;
      if (const Result<void> stored = form.store(address); !stored) reset(type, address, stored.error());
      return true;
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
  TAIN_DETAIL_COLD void reset(const Type& type, void* address, const Error& why) {
    clear(type, address);
    if (refusal_) return;
    refusal_.emplace(why.code(),
                     join({"a ", type.name(), " has been reset, since the object of a link in it has ",
                           "moved or gone, and its adapter refuses that: ", why.message()}));
  }

  /// The container is built anew, so that it never compares a link that dangles. No key is copied, since that
  /// could fail.
  bool rewrite_keys(const Type& type, void* address, std::size_t depth) {
    const auto& table = ops<TableOps>(type);
    if (!may_hold_links(table.key())) return false;
    const std::vector<Entry> entries = entries_in(type, address);
    std::vector<void*> targets;
    bool changes = false;
    const auto ask = [&](const Type& link, void* pointer) {
      changes = targets.emplace_back(map_(link, pointer)) != pointer || changes;
      return pointer;
    };
    for (const Entry& entry : entries)
      LinkRewriter(ask, met_, only_, refusal_).rewrite(table.key(), entry.key, depth);
    if (!changes) return false;
    std::size_t next = 0;
    const auto answer = [&](const Type& /*link*/, void* /*pointer*/) { return targets[next++]; };
    const auto stays = [&](void* key) {
      return !LinkRewriter(answer, met_, only_, refusal_).rewrite(table.key(), key, depth) ||
             !is_link(table.key()) || link_in(key) != nullptr;
    };
    const Scratch fresh(type);
    start_like(type, fresh.address(), address);
    for (const Entry& entry : entries) {
      if (table.move_node != nullptr) {
        // An entry keeps its address, and needs no factory.
        const Scratch lost(type);
        table.move_node(address, nullptr, [&](void* key) { return (stays(key) ? fresh : lost).address(); });
      } else if (stays(entry.key)) {
        move_entry(table, fresh.address(), entry);
      }
    }
    move_into(type, address, fresh.address());
    return true;
  }

  static void move_entry(const TableOps& table, void* to, const Entry& entry) {
    if (table.insert == nullptr) {
      Supply present{.ready = static_cast<std::byte*>(entry.value)};
      return void(table.supply(to, entry.key, present));
    }
    Result<void*> mapped = insert_entry(table, to, entry.key);
    // The value is about to be replaced, so it need not come from its factory.
    if (!mapped) mapped = table.insert(to, entry.key);
    if (*mapped != nullptr && table.mapped != nullptr)
      relocate(table.mapped(), *mapped, entry.value, table.move_mapped);
  }

  LinkMap map_;
  SharedIndex& met_;
  Flags only_;
  std::optional<Error>& refusal_;
};

TAIN_DETAIL_ONCE std::optional<Error> rewrite_links(View value, LinkMap map, SharedIndex& met, Flags only) {
  std::optional<Error> refusal;
  LinkRewriter rewriter(map, met, only, refusal);
  for (std::size_t next = met.size(); value; value = met[next++].object) {
    rewriter.rewrite(value.type(), address_in(value), 0);
    if (next == met.size()) break;
  }
  return refusal;
}

/// Gives the copy of a record the values of its links that have setters.
inline void run_link_setters(View original, View copied, LinkMap map, Flags only,
                             std::optional<Error>& refusal) {
  for (const Property& property : original.type().properties()) {
    if (!property.has(as_link) || !has_setter(property) || (raw(property).flags & only) != only) continue;
    const Cell value(property, original.address());
    if (holds_pointer({property.type(), value.address()})) continue;
    SharedIndex none;
    LinkRewriter(map, none, only, refusal).rewrite(property.type(), value.address(), 0);
    write_property(raw(property), address_in(copied), value.address());
  }
}

/// Orders entries by the keys that a copy gives them, which may refer to other objects and so sort otherwise.
inline void order_as_copied(const TableOps& table, std::vector<Entry>& entries, const Descent& how) {
  const Type& key = table.key();
  if (shape(key) == Shape::scalar || is_link(key) ||
      (!may_hold_pointers(key) && (table.mapped == nullptr || is_leaf(table.mapped()))))
    return;
  struct Keyed {
    Entry entry;
    std::size_t position;
    const void* object;
    Value key;
  };
  std::vector<Keyed> all;
  for (const Entry& entry : entries) {
    Keyed& next = all.emplace_back(entry, all.size(), nullptr, Value());
    if (is_shared_pointer(key)) {
      const View held = held_in(key, entry.key);
      next.object = how.copies != nullptr ? how.copies->copy_of(held) : held.address();
    } else if (how.remap != nullptr) {
      Result<Value> copied =
          duplicate({key, entry.key}, {.remap = how.remap, .shares = true, .only = how.only});
      if (!copied) return;
      next.key = std::move(*copied);
    } else {
      return;
    }
  }
  sort_items(all, [&](const Keyed& a, const Keyed& b) {
    if (a.object != b.object) return std::less()(a.object, b.object);
    const int order = a.key ? compare(key, a.key.view().address(), b.key.view().address()) : 0;
    return order != 0 ? order < 0 : a.position < b.position;
  });
  for (std::size_t i = 0; i < all.size(); ++i) entries[i] = all[i].entry;
}

TAIN_DETAIL_ONCE Result<void> relink_copies(std::size_t count, ViewAt original, ViewAt copy,
                                            const Descent& how) {
  const Flags only = how.only;
  const Remap unchanged{.map = [](const void* /*self*/, Handle handle) { return handle; }};
  const auto order_original = [&](const TableOps& table, std::vector<Entry>& entries) {
    order_as_copied(table, entries, how);
  };
  const auto order_copy = [&](const TableOps& table, std::vector<Entry>& entries) {
    order_as_copied(table, entries, {.remap = how.remap != nullptr ? &unchanged : nullptr, .only = only});
  };
  LinkIndex from(only);
  LinkIndex to(only);
  if (how.copies != nullptr) from.reorder.emplace(order_original), to.reorder.emplace(order_copy);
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
  std::optional<Error> refusal;
  for (std::size_t i = 0; i < count && !refusal; ++i)
    refusal = rewrite_links(copy(i), map, from.shared(), only);
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (has_trait(from[i].type(), trait::setters) && from[i].address() != to[i].address())
      run_link_setters(from[i], to[i], map, only, refusal);
  }
  if (refusal) return std::unexpected(std::move(*refusal));
  return {};
}

}  // namespace tain::detail
