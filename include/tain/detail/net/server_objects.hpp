// The objects that a server replicates, and what has changed in them in this tick.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include <tain/detail/heap/handle_map.hpp>
#include <tain/detail/net/link_finder.hpp>
#include <tain/detail/net/protocol.hpp>
#include <tain/detail/net/shadow.hpp>

namespace tain::detail::replication {

/// Its row outlives the object for as long as any connection still has to tell its client.
struct Replica {
  Handle object = 0;  // 0 once it is gone
  ShadowTable* table = nullptr;
  std::uint32_t row = 0;
  std::uint32_t holders = 0;
  net::Connection owner = net::Connection::none;
  float priority = 1;
  std::uint8_t generation = 0;
  bool is_pushed = false;
  bool is_marked = false;

  [[nodiscard]] const NetClass& kind() const noexcept { return table->kind(); }
  [[nodiscard]] Packed number(std::size_t field) const noexcept {
    return table->number(row, kind().fields[field]);
  }
  [[nodiscard]] std::span<const std::string> cells(std::size_t field) const noexcept {
    return table->cells(row, kind().fields[field]);
  }
};

struct ObjectChange {
  std::uint32_t index = 0;
  /// The length of its update for a client that is up to date and not its owner, or 0 if that is not
  /// ready-made.
  std::uint32_t bits = 0;
  Mask fields = 0;
  /// Without those that such a client does not get.
  Mask shared_fields = 0;
  /// Where the ready-made update is in `chunks()`, and where its cells end in `cells()`.
  std::uint32_t first_chunk = 0;
  std::uint32_t cells_end = 0;
};

class ServerObjects final : public ObjectSet {
 public:
  TAIN_DETAIL_COLD explicit ServerObjects(std::unique_ptr<Schema> schema) : schema_(std::move(schema)) {
    for (const NetClass& kind : schema_->classes()) tables_.push_back(std::make_unique<ShadowTable>(kind));
    encoder_.links = &link_finder_;
  }
  TAIN_DETAIL_COLD ~ServerObjects() = default;

  [[nodiscard]] const Schema& schema() const noexcept { return *schema_; }
  [[nodiscard]] std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(replicas_.size()); }
  Replica& operator[](std::uint32_t index) noexcept { return replicas_[index]; }

  // Of the last `scan`.
  [[nodiscard]] std::span<const ObjectChange> changes() const noexcept { return changes_; }
  [[nodiscard]] std::span<const CellChange> cells() const noexcept { return cells_; }
  /// `bits_at_once` bits in each.
  [[nodiscard]] const std::uint64_t* chunks() const noexcept { return chunks_.data(); }
  /// The most that the ready-made updates take together.
  [[nodiscard]] std::size_t ready_bits() const noexcept { return ready_bits_; }

  /// The objects that have come, gone or changed their owner since this was last emptied.
  std::vector<std::uint32_t> to_review;

  NetId id_of(Handle handle) override {
    const std::uint32_t place = handle != 0 ? places_.find(handle) : 0;
    return place != 0 && is_alive(handle) ? net_id(place - 1, replicas_[place - 1].generation) : 0;
  }

  Handle object_of(NetId id) override {
    const std::uint32_t index = index_of(id);
    return index < replicas_.size() && net_id(index, replicas_[index].generation) == id &&
                   is_alive(replicas_[index].object)
               ? replicas_[index].object
               : 0;
  }

  const NetClass* class_of(Handle handle) override {
    const NetId id = id_of(handle);
    return id != 0 ? &replicas_[index_of(id)].kind() : nullptr;
  }

  void for_each_object(FunctionRef<void(Handle, const NetClass&)> visit) override {
    for (const Replica& replica : replicas_) {
      if (is_alive(replica.object)) visit(replica.object, replica.kind());
    }
  }

  std::uint64_t digest() { return digest_of(*this, link_finder_); }

  Result<std::uint32_t> find(Identity object) {
    if (const NetId id = id_of(raw(object))) return index_of(id);
    return failure(ErrorCode::not_found, {"the object is not replicated; add it to the server first"});
  }

  Result<void> add(Handle handle, const net::ObjectOptions& options) {
    const bool is_pushed = options.is_pushed;
    if (!is_alive(handle)) return no_object();
    const Type& type = tain_dynamic_type(*slot_of(handle).object);
    if (id_of(handle) != 0)
      return failure(ErrorCode::clash, {"this ", type.name(), " is replicated already"});
    const NetClass* const kind = schema_->find(type);
    if (kind == nullptr) {
      return failure(ErrorCode::not_found, {type.name(),
                                            " cannot be replicated: it must be in the registry, and have a "
                                            "default constructor or an as_factory, and "
                                            "a replicated property or a remote function"});
    }
    if (spare_.empty() && replicas_.size() == most_objects)
      return failure(ErrorCode::limit, {"a server replicates at most ", most_objects, " objects"});
    if (spare_.empty()) {
      spare_.push_back(size());
      replicas_.emplace_back();
    }
    const std::uint32_t index = spare_.front();
    spare_.pop_front();
    Replica& replica = replicas_[index];
    replica = {.object = handle,
               .table = tables_[kind->number].get(),
               .owner = options.owner,
               .priority = options.priority,
               .generation = static_cast<std::uint8_t>(replica.generation + 1),
               .is_pushed = is_pushed};
    replica.row = replica.table->add_row(index);
    replica.table->watch(replica.row, is_pushed ? 0 : handle);
    places_.set(handle, index + 1);
    if (is_pushed) pushed_.push_back(index);
    mark(index);
    // A call may be sent for an object that is gone before the next scan.
    std::vector<CellChange> unsent;
    // Its links wait for that scan, since their targets may be added after it.
    encoder_.links = nullptr;
    replica.table->refresh(replica.row, *slot_of(handle).object, kind->all, encoder_, *this, unsent);
    encoder_.links = &link_finder_;
    to_review.push_back(index);
    relinks_ = true;
    Result<void> encoded = take_failure(*replica.table);
    if (!encoded) remove(index);
    return encoded;
  }

  void mark(std::uint32_t index) {
    if (!std::exchange(replicas_[index].is_marked, true)) marked_.push_back(index);
  }

  void remove(std::uint32_t index) {
    Replica& replica = replicas_[index];
    // Another object may have its slot by now.
    if (places_.find(replica.object) != 0) places_.set(replica.object, 0);
    replica.object = 0;
    replica.table->watch(replica.row, 0);
    to_review.push_back(index);
    // It is held until every connection has been told.
    ++replica.holders;
    ended_.push_back(index);
    relinks_ = true;
  }

  void release(std::uint32_t index) {
    Replica& replica = replicas_[index];
    if (--replica.holders != 0 || replica.object != 0) return;
    replica.table->free_row(replica.row);
    spare_.push_back(index);
  }

  /// Once every connection has seen `to_review`.
  void end_tick() {
    to_review.clear();
    for (const std::uint32_t index : std::exchange(ended_, {})) release(index);
  }

  /// A value that cannot be encoded stays as it was, and the first such is the error.
  Result<void> scan() {
    changes_.clear();
    cells_.clear();
    chunks_.clear();
    ready_bits_ = 0;
    last_index_ = 0;
    const bool relinks = std::exchange(relinks_, false);
    bool has_pushed_links = false;
    std::erase_if(pushed_, [&](std::uint32_t index) {
      const Replica& replica = replicas_[index];
      if (replica.object != 0 && !is_alive(replica.object)) remove(index);
      if (replica.object != 0 && relinks && replica.kind().refers != 0) compare(index, replica.kind().refers);
      has_pushed_links = has_pushed_links || replica.kind().links != 0;
      return replica.object == 0;
    });
    for (const std::uint32_t index : std::exchange(marked_, {})) {
      Replica& replica = replicas_[index];
      if (!std::exchange(replica.is_marked, false) || !is_alive(replica.object)) continue;
      (void)replica.table->differences(replica.row, *slot_of(replica.object).object);
      compare(index, replica.kind().all);
    }
    for (const std::unique_ptr<ShadowTable>& table : tables_) scan(*table, relinks);
    if (has_pushed_links && (relinks || has_changed_targets())) {
      for (const std::uint32_t index : pushed_) {
        const Replica& replica = replicas_[index];
        if (replica.kind().links != 0 && is_alive(replica.object)) compare(index, replica.kind().links);
      }
    }
    link_finder_.restart();
    return std::exchange(status_, {});
  }

 private:
  /// Whether a link that is as it was may now need another path.
  [[nodiscard]] bool has_changed_targets() const noexcept {
    return std::ranges::any_of(changes_, [&](const ObjectChange& change) {
      return (change.fields & replicas_[change.index].kind().targets) != 0;
    });
  }

  Result<void> take_failure(const ShadowTable& table) {
    const std::optional<Error> error = encoder_.take_error();
    if (!error) return {};
    return Trail(table.kind().type->name()).field(table.failed_field->outermost->name()).blame(*error);
  }

  TAIN_DETAIL_NOINLINE void compare(std::uint32_t index, Mask fields) {
    const Replica& replica = replicas_[index];
    ShadowTable& table = *replica.table;
    const NetClass& kind = table.kind();
    const std::size_t cells_before = cells_.size();
    link_finder_.holder = replica.object;
    const Mask changed =
        table.refresh(replica.row, *slot_of(replica.object).object, fields, encoder_, *this, cells_);
    if (encoder_.failed()) [[unlikely]] {
      Result<void> failed = take_failure(table);
      if (status_) status_ = std::move(failed);
    }
    if (std::exchange(link_finder_.met_stray, false) && status_) [[unlikely]]
      status_ = link_finder_.blame_stray(kind);
    if (changed == 0) return cells_.resize(cells_before);
    ObjectChange& change = changes_.emplace_back();
    change = {index,
              0,
              changed,
              changed & ~kind.for_owner & ~kind.initial,
              static_cast<std::uint32_t>(chunks_.size()),
              static_cast<std::uint32_t>(cells_.size())};
    // Each client must hear of a change to an `initial_only` list.
    if ((changed & ~kind.for_owner & kind.with_cells) == 0 && change.shared_fields != 0)
      make_ready(change, table, replica.row);
  }

  void make_ready(ObjectChange& change, const ShadowTable& table, std::uint32_t row) {
    const NetClass& kind = table.kind();
    scratch_.clear();
    scratch_.put(change.shared_fields, static_cast<unsigned>(kind.fields.size()));
    for_each_bit(change.shared_fields, [&](std::size_t i) {
      write_number(scratch_, kind.fields[i], table.number(row, kind.fields[i]));
    });
    keep_ready(change, scratch_.bits(), [&](std::size_t i) {
      return load_as<std::uint64_t>(scratch_.bytes().data() + i * (bits_at_once / 8));
    });
  }

  template <class ChunkAt>
  TAIN_DETAIL_INLINE void keep_ready(ObjectChange& change, std::size_t bits, ChunkAt chunk_at) {
    // It must fit any packet.
    if (bits > 8 * (smallest_packet - packet_overhead)) return;
    change.bits = static_cast<std::uint32_t>(bits);
    std::size_t left = bits;
    std::size_t i = 0;
    for (; left > bits_at_once; left -= bits_at_once)
      chunks_.push_back(chunk_at(i++) & low_bits(bits_at_once));
    chunks_.push_back(chunk_at(i) & low_bits(left));
    ready_bits_ +=
        bits + 3 + count_bits(step_code(std::exchange(last_index_, change.index), change.index), step_order);
  }

  /// Reading an object moves no Ref out of it, so a running collection need not hear of it.
  TAIN_DETAIL_NOINLINE void scan(ShadowTable& table, bool relinks) {
    const Mask unseen = table.unseen(relinks);
    const auto field_count = static_cast<unsigned>(table.kind().fields.size());
    const std::span<const std::uint32_t> rows = table.find_suspects(relinks);
    std::uint64_t chunks TAIN_DETAIL_UNZEROED[128 * (most_fields + 1) / bits_at_once + 1];
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i + 12 < rows.size() && table.watched(rows[i + 12]) != 0)
        prefetch(&slot_of(table.watched(rows[i + 12])));
      if (i + 6 < rows.size()) table.prefetch_row(rows[i + 6]);
      const std::uint32_t row = rows[i];
      const Handle handle = table.watched(row);
      if (!is_plainly_alive(handle) && !is_alive(handle)) [[unlikely]] {
        if (handle != 0) remove(table.index_at(row));
        continue;
      }
      const Object& object = *slot_of(handle).object;
      const Mask fields = unseen | table.differences(row, object);
      if ((fields & ~table.quick_fields()) != 0) {
        compare(table.index_at(row), fields);
        continue;
      }
      // The mask comes first, and is known last.
      ChunkCursor out{chunks};
      out.put_wide(0, field_count);
      const Mask changed = table.refresh_quickly(row, object, fields, out);
      if (changed == 0) continue;
      *out.next = out.pending;
      chunks[0] |= changed;
      if (field_count > bits_at_once) chunks[1] |= changed >> bits_at_once;
      changes_.push_back({table.index_at(row), 0, changed, changed,
                          static_cast<std::uint32_t>(chunks_.size()),
                          static_cast<std::uint32_t>(cells_.size())});
      keep_ready(changes_.back(), static_cast<std::size_t>(out.next - chunks) * bits_at_once + out.filled,
                 [&](std::size_t chunk) { return chunks[chunk]; });
    }
  }

  std::unique_ptr<Schema> schema_;
  std::vector<std::unique_ptr<ShadowTable>> tables_;
  std::vector<Replica> replicas_;
  /// The longest unused first, so that an id comes round again as late as it can.
  std::deque<std::uint32_t> spare_;
  HandleMap places_;
  std::vector<std::uint32_t> pushed_;
  std::vector<std::uint32_t> marked_;
  std::vector<std::uint32_t> ended_;
  bool relinks_ = false;
  LinkFinder link_finder_{*this};
  Encoder encoder_{*this};
  Result<void> status_;
  std::vector<ObjectChange> changes_;
  std::vector<CellChange> cells_;
  std::vector<std::uint64_t> chunks_;
  std::size_t ready_bits_ = 0;
  std::uint32_t last_index_ = 0;
  BitWriter scratch_;
};

}  // namespace tain::detail::replication
