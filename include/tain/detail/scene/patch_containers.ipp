// Defines what patch_containers.hpp declares.
#pragma once

#include <cstring>
#include <unordered_set>

#include <tain/detail/scene/heap_links.hpp>
#include <tain/detail/scene/patch_containers.hpp>
#include <tain/detail/value/link_keeper.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<Value> sequence_of_size(const Type& type, const void* address, std::size_t size,
                                                const Trail& trail) {
  if (const Result<void> movable = check_movable(ops<SequenceOps>(type).element()); !movable)
    return trail.blame(movable.error());
  Result<Value> made = default_object(type);
  if (!made) return trail.blame(made.error());
  start_like(type, address_in(*made), address);
  // The elements are moved there whole, so no factory need make room for them.
  if (ops<SequenceOps>(type).append_moved != nullptr) return made;
  if (const Result<void> sized = renew_sequence(type, address_in(*made), size); !sized)
    return trail.blame(sized.error());
  return made;
}

inline void note_leaving(LinkMove& links, const Elements& old, const std::vector<void*>& sources) {
  const std::unordered_set<const void*> staying(sources.begin(), sources.end());
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (!staying.contains(old[i])) links.ends({old.type(), old[i]});
  }
  for (void* const source : sources) {
    if (source != nullptr) links.leaves({old.type(), source});
  }
}

TAIN_DETAIL_ONCE void refill_sequence(void* sequence, View fresh, const std::vector<void*>& sources) {
  const Elements elements(fresh.type(), fresh.address());
  const auto move_whole = ops<SequenceOps>(fresh.type()).move_element;
  const auto append = ops<SequenceOps>(fresh.type()).append_moved;
  LinkMove links(fresh.type());
  if (links) note_leaving(links, Elements(fresh.type(), sequence), sources);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (append != nullptr) append(address_in(fresh), sources[i]);
    if (append != nullptr || sources[i] == nullptr) continue;
    // A list with an allocator hands that to its elements.
    if (state_of(fresh.type()) == nullptr) start_like(elements.type(), elements[i], sources[i]);
    relocate(elements.type(), elements[i], sources[i], move_whole);
  }
  move_into(fresh.type(), sequence, address_in(fresh));
  if (!links) return;
  const Elements now(fresh.type(), sequence);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (sources[i] != nullptr) links.arrives({now.type(), now[i]});
  }
}

TAIN_DETAIL_ONCE Result<void> rebuild_sequence(const Type& type, void* address, std::vector<void*> sources,
                                               const Trail& trail) {
  const auto& sequence = ops<SequenceOps>(type);
  Result<Value> fresh = sequence_of_size(type, address, sources.size(), trail);
  if (!fresh) return failure(fresh);
  std::vector<Value> added;
  if (sequence.append_moved != nullptr) {
    for (void*& source : sources) {
      if (source != nullptr) continue;
      Result<Value> made = default_object(sequence.element());
      if (!made) return trail.blame(made.error());
      source = address_in(added.emplace_back(std::move(*made)));
    }
  } else if (sequence.size(address_in(*fresh)) != sources.size()) {
    return trail.blame(ErrorCode::out_of_range, {type.name(), " cannot have ", sources.size(), " elements"});
  }
  refill_sequence(address, *fresh, sources);
  return {};
}

TAIN_DETAIL_ONCE Result<void> change_end(const Type& type, void* address, void* added, const Trail& trail) {
  const auto& sequence = ops<SequenceOps>(type);
  const std::size_t size = sequence.size(address);
  if (sequence.change_end != nullptr) {
    const void* const first = sequence.contiguous && size != 0 ? sequence.at(address, 0) : nullptr;
    if (added == nullptr) {
      if (LinkMove links(type); links) links.ends({sequence.element(), sequence.at(address, size - 1)});
    }
    const bool is_moved_in = added != nullptr && sequence.append_moved != nullptr;
    is_moved_in ? sequence.append_moved(address, added) : sequence.change_end(address, added != nullptr);
    if (added != nullptr && first != nullptr) LinkMove::note_growth({type, address}, first);
    if (added != nullptr && !is_moved_in)
      relocate(sequence.element(), sequence.at(address, size), added, sequence.move_element);
    return {};
  }
  const Elements elements(type, address);
  std::vector<void*> sources(added != nullptr ? size + 1 : size - 1, added);
  for (std::size_t i = 0; i < size && i < sources.size(); ++i) sources[i] = elements[i];
  return rebuild_sequence(type, address, std::move(sources), trail);
}

TAIN_DETAIL_ONCE Result<std::string> text_of_key(const Type& type, const void* key, const Trail& trail) {
  if (is_leaf(type) && type.kind() != Kind::enumeration)
    return checked_leaf_text(type, key, trail, Spelling::saved);
  return typed_text(type, key, trail);
}

TAIN_DETAIL_ONCE Result<std::string> step_for_key(const Type& map, const void* key, const Trail& trail) {
  const Type& type = ops<TableOps>(map).key();
  Result<std::string> text = text_of_key(type, key, trail);
  if (!text || shape(type) == Shape::std_string || (type.kind() == Kind::integer && !is_referring(type)))
    return text;
  const Result<Value> again = key_in_step(map, *text, trail);
  if (again && type.kind() != Kind::pointer && compare(type, again->view().address(), key) == 0) return text;
  return trail.blame(ErrorCode::unsupported, {"a path cannot name the key ", excerpt(*text)});
}

TAIN_DETAIL_ONCE void MapChange::erase(Value key, const void* value) {
  erased_keys_.push_back(std::move(key));
  erased_values_.insert(value);
}

TAIN_DETAIL_ONCE Result<void> MapChange::prepare(const Trail& trail) {
  if (added_.empty() && erased_keys_.empty()) return {};
  if (const Result<void> movable = ops_.mapped != nullptr ? check_movable(ops_.mapped()) : Result<void>();
      !movable)
    return trail.blame(movable.error());
  if (ops_.erase != nullptr) {
    maker_ = std::make_unique<PartMaker>();
    const Result<void> prepared =
        ops_.mapped != nullptr ? maker_->prepare(ops_.mapped(), added_.size()) : Result<void>();
    return prepared ? prepared : trail.blame(prepared.error());
  }
  Result<Value> made = default_object(type_);
  if (!made) return trail.blame(made.error());
  fresh_ = std::move(*made);
  start_like(type_, address_in(fresh_), map_);
  for (const Entry& entry : entries_in(type_, map_)) {
    if (!erases(entry.value)) added_.push_back(entry);
  }
  for (const Entry& entry : added_) {
    Scratch key;
    if (const Result<void> blank = key.make_default(ops_.key()); !blank) return trail.blame(blank.error());
    if (const Result<void> copied = copy(ops_.key(), key.address(), entry.key, {.shares = true}); !copied)
      return trail.blame(copied.error());
    const Result<void*> inserted = insert_entry(ops_, address_in(fresh_), key.address());
    if (!inserted) return trail.blame(inserted.error());
    if (*inserted == nullptr)
      return trail.blame(ErrorCode::out_of_range, {type_.name(), " takes no more keys"});
    if (ops_.find(address_in(fresh_), entry.key) == nullptr)
      return trail.blame(ErrorCode::unsupported, {"the keys of ", type_.name(), " cannot be copied"});
  }
  return {};
}

TAIN_DETAIL_ONCE bool MapChange::commit() {
  std::optional<LinkMove> links(std::in_place, type_);
  for (const void* const value : erased_values_) links->ends({ops_.mapped(), value});
  if (!fresh_) {
    for (Value& key : erased_keys_) ops_.erase(map_, address_in(key));
  }
  for (const Entry& entry : added_) {
    void* target = ops_.find(fresh_ ? address_in(fresh_) : map_, entry.key);
    if (target == nullptr) target = maker_->insert(ops_, map_, entry.key);
    if (entry.value == nullptr) continue;
    links->leaves({ops_.mapped(), entry.value});
    relocate(ops_.mapped(), target, entry.value, ops_.move_mapped);
    links->arrives({ops_.mapped(), target});
  }
  if (fresh_) {
    links.emplace(type_).leaves(fresh_);
    move_into(type_, map_, address_in(fresh_));
    links->arrives({type_, map_});
  }
  return !added_.empty() || !erased_keys_.empty();
}

TAIN_DETAIL_ONCE Result<void> change_set(const Type& type, void* set, View key, bool adds) {
  const auto& table = ops<TableOps>(type);
  const auto insert = [&](void* into, const void* element) -> Result<void> {
    Scratch own;
    if (Result<void> made = own.make_default(table.key()); !made) return made;
    if (Result<void> copied = copy(table.key(), own.address(), element, {.shares = true}); !copied)
      return copied;
    Result<void*> inserted = insert_entry(table, into, own.address());
    if (!inserted) return failure(inserted);
    if (*inserted != nullptr) return {};
    return failure(ErrorCode::clash, {"the set already has that element, or is full"});
  };
  if (adds) return insert(set, key.address());
  if (table.erase != nullptr && !table.repeats) return table.erase(set, key.address()), Result<void>();
  const Scratch fresh(type);
  start_like(type, fresh.address(), set);
  bool is_pending = true;
  for (const Entry& entry : entries_in(type, set)) {
    if (is_pending && compare(table.key(), entry.key, key.address()) == 0) {
      is_pending = false;
    } else if (Result<void> kept = insert(fresh.address(), entry.key); !kept) {
      return kept;
    }
  }
  move_into(type, set, fresh.address());
  return {};
}

TAIN_DETAIL_ONCE Result<bool> change_entry(const Type& type, void* table, View key, View value, bool adds) {
  const auto& entries = ops<TableOps>(type);
  const std::size_t size = entries.size(table);
  if (entries.erase != nullptr) {
    entries.erase(table, key.address());
  } else if (Result<void> erased = change_set(type, table, key, false); !erased) {
    return failure(erased);
  }
  const bool was_there = entries.size(table) != size;
  if (!adds) return was_there;
  Result<void*> inserted = insert_entry(entries, table, address_in(key));
  if (!inserted) return failure(inserted);
  void* const target = *inserted;
  if (target == nullptr) return failure(ErrorCode::clash, {"it already has that key, or is full"});
  if (value) relocate(value.type(), target, address_in(value), entries.move_mapped);
  return was_there;
}

TAIN_DETAIL_ONCE std::unexpected<Error> cannot_grow(const Type& type, const Trail& trail) {
  return trail.blame(ErrorCode::unsupported,
                     {"nothing can be added to or removed from ", type.name(), "; set it whole"});
}

TAIN_DETAIL_ONCE Result<bool> visit_inside(const Place& place, const Trail& trail, Visit visit,
                                           const Type* wanted) {
  if (wanted != nullptr && same_type(place.type, *wanted)) return visit(place, trail);
  const auto go_on = [&](const Place& inner) { return visit_inside(inner, trail, visit, wanted); };
  if (leads_to_const(place.type))
    return trail.blame(ErrorCode::not_editable, {"it points to a const object; set the pointer itself"});
  if (const View held = shape(place.type) == Shape::holder ? held_in(place.type, place.address) : View())
    return go_on(place.part(held.type(), address_in(held)));
  if (shape(place.type) == Shape::form) return through_form(place, trail, go_on, is_leaf(place.type));
  if (wanted == nullptr) return visit(place, trail);
  return trail.blame(ErrorCode::wrong_type, {"it no longer holds a ", wanted->name()});
}

inline Result<void> edit_container(View object, std::string_view path, Visit visit) {
  const auto open = [&](const Place& place, const Trail& trail) { return visit_inside(place, trail, visit); };
  const HeapLinkKeeper links(object);
  return Walk(Walk::Purpose::edit, open).follow(object, path);
}

TAIN_DETAIL_ONCE Result<void> edit_list(View object, std::string_view path, std::size_t from,
                                        std::size_t to) {
  return edit_container(object, path, [&](const Place& list, const Trail& trail) -> Result<bool> {
    if (shape(list.type) != Shape::sequence ||
        (ops<SequenceOps>(list.type).fixed && (from == nowhere || to == nowhere)))
      return cannot_grow(list.type, trail);
    const Elements elements(list.type, list.address);
    std::vector<void*> sources;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (i != from) sources.push_back(elements[i]);
    }
    if (from != nowhere && from >= elements.size()) return no_element(join({from}), elements.size(), trail);
    if (to != nowhere && to > sources.size()) return no_element(join({to}), elements.size(), trail);
    if (from == to) return false;
    if (to != nowhere) {
      sources.insert(sources.begin() + static_cast<std::ptrdiff_t>(to),
                     from != nowhere ? elements[from] : nullptr);
    }
    if (auto done = rebuild_sequence(list.type, list.address, std::move(sources), trail); !done)
      return failure(done);
    return true;
  });
}

TAIN_DETAIL_ONCE Result<void> edit_map(View object, std::string_view path, std::string_view key_text,
                                       bool adds) {
  return edit_container(object, path, [&](const Place& map, const Trail& trail) -> Result<bool> {
    if (!is_keyed_map(map.type)) return cannot_grow(map.type, trail);
    Result<Value> key = key_in_step(map.type, key_text, trail.key(key_text));
    if (!key) return failure(key);
    const void* const found = ops<TableOps>(map.type).find(map.address, address_in(*key));
    MapChange change(map.type, map.address);
    if (adds) {
      if (found != nullptr)
        return failure(ErrorCode::clash, {trail.where(), " already has the key ", excerpt(key_text)});
      if (auto checked = check_edit({key->type(), address_in(*key)}, nullptr, trail); !checked)
        return failure(checked);
      change.insert(address_in(*key), nullptr);
    } else {
      if (found == nullptr) return no_key(key_text, trail);
      change.erase(std::move(*key), found);
    }
    if (auto prepared = change.prepare(trail); !prepared) return failure(prepared);
    return change.commit();
  });
}

}  // namespace tain::detail
