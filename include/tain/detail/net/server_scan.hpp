// Finds what has changed in a server's objects since the last tick.
#pragma once

#include <algorithm>
#include <utility>

#include <tain/detail/net/server_objects.hpp>

namespace tain::detail::replication {

/// While one lasts, a getter that destroys an object does not start another sampling.
struct SamplingScope {
  bool& is_sampling;
  bool before = std::exchange(is_sampling, true);

  ~SamplingScope() { is_sampling = before; }
};

inline Result<void> ServerObjects::scan() {
  const SamplingScope scope{is_sampling_};
  ++now_;
  changes_.clear();
  find_dead_targets();
  forget_the_dead();
  const bool relinks = std::exchange(relinks_, false);
  const bool compares_all = std::exchange(compares_all_, false);
  for (const std::uint32_t index : pushed_) {
    Replica& replica = replicas_[index];
    const bool is_marked = std::exchange(replica.is_marked, false) || compares_all;
    if (is_marked || (relinks && replica.kind().references != 0))
      compare(index, replica.kind().all, is_marked);
  }
  for (std::uint32_t index = 0; compares_all && index < size(); ++index) {
    const Replica& replica = replicas_[index];
    if (replica.is_pushed || replica.object == 0) continue;
    if (!is_alive(replica.object)) {
      forget(index);
      continue;
    }
    (void)replica.table->differences(replica.row, *slot_of(replica.object).object);
    compare(index, replica.kind().all);
  }
  for (std::size_t i = 0; i < tables_.size() && !compares_all; ++i) scan(*tables_[i], relinks);
  if (!with_links_.empty()) name_links();
  return std::exchange(status_, {});
}

/// Before anything is compared, so that the references to them are null in the state of this very tick.
inline void ServerObjects::forget_the_dead() {
  std::erase_if(pushed_, [&](std::uint32_t index) {
    if (replicas_[index].object != 0 && !is_alive(replicas_[index].object)) forget(index);
    return replicas_[index].object == 0;
  });
  for (const std::unique_ptr<ShadowTable>& table : tables_) {
    for (const std::uint32_t suspect : table->find_suspects()) {
      const std::uint32_t row = suspect & ~ShadowTable::has_same_texts;
      const Handle handle = table->watched(row);
      if (!is_plainly_alive(handle) && handle != 0 && !is_alive(handle)) [[unlikely]]
        forget(table->index_at(row));
    }
  }
}

inline Result<void> ServerObjects::sample_early(std::uint32_t index) {
  const SamplingScope scope{is_sampling_};
  const Replica& replica = replicas_[index];
  ShadowTable& table = *replica.table;
  const Mask all = table.kind().all;
  Result<void> status;
  Mask changed = table.refresh(replica.row, *slot_of(replica.object).object, all, now_ + 1, status);
  changed |= table.rename(replica.row, all, now_ + 1, [&](const Codec& codec, const StateNode& node) {
    if (codec.has_links) return node.value == 0 ? std::optional(Reference()) : std::nullopt;
    return std::optional(name_handle(node.value, replica.object));
  });
  if (changed != 0) table.history.note(replica.row, changed, now_ + 1);
  return status;
}

inline Reference ServerObjects::name_handle(Handle target, Handle holder) {
  Reference name = name_of(target, holder);
  if (!name.text.empty() && is_named_.find(target) == 0 && id_of(target) == 0) {
    is_named_.set(target, 1);
    named_.push_back(target);
  }
  return name;
}

/// A large scene has many, so each tick looks at only some.
inline void ServerObjects::find_dead_targets() {
  for (std::size_t left = std::min<std::size_t>(named_.size(), 256); left > 0; --left) {
    Handle& target = named_[next_named_ = (next_named_ + 1) % named_.size()];
    if (is_alive(target)) continue;
    relinks_ = true;
    target = named_.back();
    named_.pop_back();
  }
}

/// Reading an object moves no Ref out of it, so a running collection need not hear of it.
TAIN_DETAIL_NOINLINE inline void ServerObjects::scan(ShadowTable& table, bool relinks) {
  const Mask unseen = table.unseen(relinks);
  const unsigned bit_count = table.kind().bit_count();
  const std::span<const std::uint32_t> suspects = table.suspects(relinks);
  const auto row_at = [&](std::size_t i) { return suspects[i] & ~ShadowTable::has_same_texts; };
  const Tick now = now_;
  std::uint64_t chunks TAIN_DETAIL_UNZEROED[128 * (mask_bits + 1) / bits_at_once + 1];
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    if (i + 12 < suspects.size() && table.watched(row_at(i + 12)) != 0)
      prefetch(&slot_of(table.watched(row_at(i + 12))));
    if (i + 6 < suspects.size()) table.prefetch_row(row_at(i + 6));
    const std::uint32_t row = row_at(i);
    const Handle handle = table.watched(row);
    if (!is_plainly_alive(handle) && !is_alive(handle)) [[unlikely]] {
      if (handle != 0) forget(table.index_at(row));
      continue;
    }
    const Object& object = *slot_of(handle).object;
    const Mask fields = unseen | table.differences(row, object, suspects[i] == row);
    if ((fields & ~table.quick_fields()) != 0) {
      compare(table.index_at(row), fields);
      continue;
    }
    // The mask comes first, and is known last.
    ChunkCursor out{chunks};
    out.put_wide(0, bit_count);
    const Mask changed = table.refresh_quickly(row, object, fields, out);
    if (changed == 0) continue;
    *out.next = out.pending;
    chunks[0] |= changed;
    if (bit_count > bits_at_once) chunks[1] |= changed >> bits_at_once;
    changes_.add(table.index_at(row), changed, table.history.note(row, changed, now),
                 static_cast<std::size_t>(out.next - chunks) * bits_at_once + out.filled,
                 [&](std::size_t chunk) { return chunks[chunk]; });
  }
}

/// Unless it `is_current`, only the names of its references may change.
TAIN_DETAIL_NOINLINE inline void ServerObjects::compare(std::uint32_t index, Mask fields, bool is_current) {
  const Replica& replica = replicas_[index];
  ShadowTable& table = *replica.table;
  Mask changed =
      is_current ? table.refresh(replica.row, *slot_of(replica.object).object, fields, now_, status_) : 0;
  changed |= table.rename(replica.row, fields, now_, [&](const Codec& codec, const StateNode& node) {
    return codec.has_links ? std::nullopt : std::optional(name_handle(node.value, replica.object));
  });
  table.kind().codec->has_links ? with_links_.push_back({index, changed, is_current})
                                : record(index, changed);
}

/// Once every object has been sampled, since a path has the ids of elements.
inline void ServerObjects::name_links() {
  const auto tree_of = [&](Handle handle, const NetField& field) -> const StateNode& {
    const Replica& replica = replicas_[index_of(id_of(handle))];
    return replica.table->tree(replica.row, field);
  };
  LinkFinder finder(*this, tree_of, link_hints_);
  for (const Compared& one : std::exchange(with_links_, {})) {
    const Replica& replica = replicas_[one.index];
    const NetClass& kind = replica.kind();
    bool met_stray = false;
    const auto name = [&](const Codec& codec, const StateNode& node) -> std::optional<Reference> {
      // The address of a target that has moved is out of date, and its path is not.
      if (!codec.has_links || (!one.is_current && object_of(node.choice) != 0)) return std::nullopt;
      Reference found = finder.name_of(*codec.type, pointer_in(node), replica.object);
      met_stray = met_stray || (node.value != 0 && found.id == 0 && one.is_current);
      return found;
    };
    record(one.index, one.changed | replica.table->rename(replica.row, kind.all, now_, name));
    for (std::size_t i = 0; met_stray && status_ && i < kind.fields.size(); ++i) {
      const NetField& field = kind.fields[i];
      if (!field.codec->has_links) continue;
      std::string path;
      const Codec* record = kind.codec;
      for (const std::uint32_t step : field.path) {
        append_step(path, record->properties[step]->name(), false);
        record = record->parts[step];
      }
      status_ = blame_stray_link(*field.codec, replica.table->tree(replica.row, field),
                                 Trail(kind.type->name()).along(path));
    }
  }
  link_hints_.end_round();
}

inline void ServerObjects::record(std::uint32_t index, Mask changed) {
  if (changed == 0) return;
  const Replica& replica = replicas_[index];
  ShadowTable& table = *replica.table;
  const Mask shared = changed & table.kind().later_fields(false);
  const Tick before = table.history.last(replica.row);
  const Tick others = table.history.note(replica.row, changed, now_);
  scratch_.clear();
  if (shared != 0) table.write(scratch_, replica.row, shared, now_ - 1);
  changes_.add(index, changed, (shared & table.kind().by_difference) != 0 ? before : others, scratch_.bits(),
               [&](std::size_t i) {
                 return load_as<std::uint64_t>(scratch_.bytes().data() + i * (bits_at_once / 8));
               });
}

}  // namespace tain::detail::replication
