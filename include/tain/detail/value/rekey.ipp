// Defines what rekey.hpp declares.
#pragma once

#include <cstring>
#include <vector>

#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/link_keeper.hpp>
#include <tain/detail/value/rekey.hpp>
#include <tain/detail/value/settle.hpp>
#include <tain/detail/value/show.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<void> copy_aside(Scratch& copy, const Type& type, const void* key) {
  if (has_trait(type, trait::trivial)) {
    copy.make(type, [&](void* storage) { std::memcpy(storage, key, type.size()); });
    return {};
  }
  const Result<void> made = copy.make_default(type);
  return made ? detail::copy(type, copy.address(), key, {.in_transient = true, .shares = true}) : made;
}

TAIN_DETAIL_ONCE void KeyList::add(const void* key) {
  if (has_trait(key_, trait::trivial)) {
    bytes_.append(static_cast<const char*>(key), key_.size());
  } else {
    positions_.push_back(values_.add(key_, key));
  }
}

TAIN_DETAIL_ONCE void KeyList::write(std::size_t index, void* key) const {
  if (has_trait(key_, trait::trivial)) {
    std::memcpy(key, bytes_.data() + index * key_.size(), key_.size());
  } else {
    values_.restore(positions_[index], key_, key);
  }
}

TAIN_DETAIL_COLD inline std::unexpected<Error> same_keys(const Type& type, const void* key) {
  return failure(ErrorCode::ambiguous,
                 {"two keys would both become ", typed_text(type, key, Trail(type.name())).value_or("one"),
                  ", so all keys stay as they were; give each its own value"});
}

/// Each entry keeps its address, and so what points to its value stays good.
inline Result<void> rekey_nodes(const TableOps& table, void* fresh, void* address,
                                const std::vector<Entry>& entries, const KeyList& keys) {
  KeyList former(table.key());
  Result<void> done;
  std::size_t moved = 0;
  for (; done && moved < entries.size(); moved += done ? 1U : 0U) {
    table.move_node(address, nullptr, [&](void* key) {
      former.add(key);
      keys.write(moved, key);
      if (table.repeats || table.find(fresh, key) == nullptr) return fresh;
      done = same_keys(table.key(), key);
      former.write(moved, key);
      return address;
    });
  }
  for (std::size_t i = 0; !done && i < moved; ++i)
    table.move_node(fresh, entries[i].key, [&](void* key) { return former.write(i, key), address; });
  return done;
}

/// Only the container knows which keys are the same, so a spare one tries them before anything moves.
inline Result<void> try_keys(const Type& type, const void* address, const std::vector<Entry>& entries,
                             const KeyList& keys) {
  const auto& table = ops<TableOps>(type);
  if (Result<void> movable = table.mapped != nullptr ? check_movable(table.mapped()) : Result<void>();
      !movable)
    return movable;
  const Scratch trial(type);
  start_like(type, trial.address(), address);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Scratch key;
    if (Result<void> copied = copy_aside(key, table.key(), entries[i].key); !copied) return copied;
    keys.write(i, key.address());
    Result<void*> added = insert_entry(table, trial.address(), key.address());
    if (!added) return failure(added);
    if (*added == nullptr) return keys.write(i, key.address()), same_keys(table.key(), key.address());
  }
  return {};
}

/// For a container that has no nodes to move.
inline Result<void> rekey_values(const Type& type, void* fresh, void* address,
                                 const std::vector<Entry>& entries, const KeyList& keys) {
  const auto& table = ops<TableOps>(type);
  LinkMove links(type);
  const bool moves_targets = links && table.mapped != nullptr;
  if (moves_targets && table.repeats) {
    return failure(ErrorCode::unsupported,
                   {"links could not follow its values, whose keys may repeat; use a std::multimap"});
  }
  Scratch sought;
  Result<void> done = try_keys(type, address, entries, keys);
  if (done && moves_targets) done = copy_aside(sought, table.key(), entries[0].key);
  if (!done) return done;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (moves_targets) links.leaves({table.mapped(), entries[i].value});
    keys.write(i, entries[i].key);
    Result<void*> mapped = insert_entry(table, fresh, entries[i].key);
    if (!mapped || *mapped == nullptr) {
      done =
          failure(ErrorCode::unsupported, {"it has lost an entry, which it took once and then refused; mend "
                                           "its comparator, its hash or the factory of its values"});
    } else if (table.mapped != nullptr) {
      relocate(table.mapped(), *mapped, entries[i].value, table.move_mapped);
    }
  }
  move_into(type, address, fresh);
  for (std::size_t i = 0; moves_targets && i < entries.size(); ++i) {
    keys.write(i, sought.address());
    if (void* const value = table.find(address, sought.address())) links.arrives({table.mapped(), value});
  }
  return done;
}

TAIN_DETAIL_ONCE Result<void> rekey(const Type& type, void* address, const std::vector<Entry>& entries,
                                    const KeyList& keys) {
  const auto& table = ops<TableOps>(type);
  const Scratch fresh(type);
  start_like(type, fresh.address(), address);
  if (table.move_node == nullptr) return rekey_values(type, fresh.address(), address, entries, keys);
  Result<void> done = rekey_nodes(table, fresh.address(), address, entries, keys);
  if (done) move_into(type, address, fresh.address());
  return done;
}

}  // namespace tain::detail
