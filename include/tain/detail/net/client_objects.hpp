// A client's copies of the server's objects.
//
// Every field and every cell remembers the turn of the packet that last set it, so one that is overtaken
// sets nothing. Cells are kept as they came, so that a value can be read again once an object that it names
// has arrived.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/heap/handle_map.hpp>
#include <tain/detail/heap/heap.hpp>
#include <tain/detail/net/client_cells.hpp>
#include <tain/detail/net/client_hooks.hpp>

namespace tain::detail::replication {

class ClientObjects final : public ObjectSet {
 public:
  struct Copy {
    Root<Object> object;
    Handle handle = 0;               // even once the game has destroyed it
    const NetClass* kind = nullptr;  // null while it is absent
    NetId id = 0;
    /// The packet that brought it or, while it is absent, the last that took it away.
    Sequence since = 0;
    /// The packet that took away the object that had its index before.
    Sequence last_departure = 0;
    Sequence owner_set_by = 0;
    bool is_owned = false;
    Mask changed = 0;
    /// The fields whose old values have been kept for this packet's hooks.
    Mask noted = 0;
    std::vector<KeptField> fields;
  };

  explicit ClientObjects(Heap& heap) noexcept : heap_(heap) {}
  TAIN_DETAIL_COLD ~ClientObjects() = default;

  std::function<void(Ref<Object>)> on_spawn;
  std::function<void(Ref<Object>)> on_despawn;
  /// Why an object, or a part of one, could not be made.
  Result<void> problem;

  [[nodiscard]] const std::map<std::uint32_t, Copy>& copies() const noexcept { return copies_; }

  /// The copy that a packet of this number may update, or null if it was made for one that has gone.
  [[nodiscard]] const Copy* find(std::uint32_t index, Sequence number) const noexcept {
    const auto found = copies_.find(index);
    return found != copies_.end() && found->second.kind != nullptr && number >= found->second.since
               ? &found->second
               : nullptr;
  }

  /// Null for an object that did not come from the server, or has gone.
  [[nodiscard]] const Copy* copy_for(Handle handle) {
    const NetId id = id_of(handle);
    return id != 0 ? find(index_of(id), UINT64_MAX) : nullptr;
  }

  NetId id_of(Handle handle) override { return is_alive(handle) ? ids_.find(handle) : 0; }

  Handle object_of(NetId id) override {
    const Copy* const copy = find(index_of(id), UINT64_MAX);
    return copy != nullptr && copy->id == id && copy->object ? copy->handle : 0;
  }

  const NetClass* class_of(Handle handle) override {
    const Copy* const copy = copy_for(handle);
    return copy != nullptr ? copy->kind : nullptr;
  }

  void for_each_object(FunctionRef<void(Handle, const NetClass&)> visit) override {
    for (const auto& [index, copy] : copies_) {
      if (copy.object) visit(copy.handle, *copy.kind);
    }
  }

  /// Takes it in, to be written to the object by `write`.
  void take(Update& update, Sequence number) {
    Copy& copy = copies_[update.index];
    if (update.item == Item::departure) {
      if (number <= copy.since) return;
      if (copy.kind != nullptr) depart(update.index, copy);
      copy.since = number;
      return;
    }
    if (update.item == Item::arrival) {
      if (copy.kind == nullptr && number > copy.since) arrive(copy, update, number);
      if (copy.kind != update.kind || number <= copy.last_departure) return;
      if (number >= copy.owner_set_by) copy.is_owned = update.is_owned;
      copy.owner_set_by = std::max(copy.owner_set_by, number);
    }
    if (copy.kind != update.kind) return;
    // A large cell was made after the packet before that of its number, and no later than that one.
    const Sequence order = 2 * number - (update.item == Item::large_cell ? 1 : 0);
    for (Update::Part& part : update.parts) take_part(update.index, copy, part, order);
  }

  /// Writes what has been taken in, and then tells the game. False if a value could not be read.
  bool write() {
    bool is_sound = true;
    for (const std::uint32_t index : std::exchange(changed_, {})) {
      Copy& copy = copies_[index];
      const Mask fields = std::exchange(copy.changed, 0);
      if (!copy.object) {
        for (KeptField& kept : copy.fields) kept.changed_cells.clear();
        continue;
      }
      const View object = *copy.object;
      for_each_bit(fields, [&](std::size_t i) {
        note_old_value(index, copy, i);
        if (is_written_late(*copy.kind, i)) return void(links_.unset.insert(name_of(index, i)));
        Decoder decoder(*this, true);
        is_sound = write_field(decoder, index, copy, i, address_in(object)) && is_sound;
      });
    }
    if (!links_.unset.empty()) is_sound = set_links() && is_sound;
    std::vector<PendingHook> pending = take_hooks();
    for (const Root<Object>& object : std::exchange(departed_objects_, {})) {
      if (object && on_despawn) on_despawn(object.ref());
      heap_.destroy(object.ref());
    }
    for (const Weak<Object> object : std::exchange(arrived_, {})) {
      if (object && on_spawn) on_spawn(object.lock());
    }
    for (PendingHook& change : pending) notify(change);
    return is_sound;
  }

 private:
  /// Says that a field names an object. Those that name the same one sort together.
  static std::uint64_t mention(NetId named, std::uint32_t index, std::size_t field) noexcept {
    return std::uint64_t{named} << 32U | field_key(index, field);
  }

  static CellName name_of(std::uint32_t object, std::size_t field) noexcept {
    return {object, static_cast<std::uint32_t>(field), 0};
  }

  /// Whether it has links and can hold no target, so that it need be written only once they can be set.
  static bool is_written_late(const NetClass& kind, std::size_t field) noexcept {
    return ((kind.links & ~kind.targets) >> field & 1U) != 0 && !kind.fields[field].has_lasting_elements();
  }

  /// Before the first change that a packet makes to a property.
  void note_old_value(std::uint32_t index, Copy& copy, std::size_t field) {
    const NetClass& kind = *copy.kind;
    const Property& property = *kind.fields[field].outermost;
    if ((copy.noted >> field & 1U) != 0 || !is_watched(*kind.type, property)) return;
    const View object = *copy.object;
    pending_.push_back({copy.object.ref(), &property,
                        copy_of({property.type(), Cell(property, object.address()).address()})});
    if (copy.noted == 0) noted_.push_back(index);
    for (std::size_t i = 0; i < kind.fields.size(); ++i) {
      if (kind.fields[i].outermost != &property) continue;
      copy.noted |= Mask{1} << i;
      if (kind.links != 0) links_.list(name_of(index, i), name_of(index, i + 1), pending_.back().links);
    }
  }

  /// The links in their old values follow their targets.
  std::vector<PendingHook> take_hooks() {
    for (const std::uint32_t index : std::exchange(noted_, {})) copies_[index].noted = 0;
    PathReader paths(*this);
    for (PendingHook& change : pending_) {
      if (!change.old) continue;
      redirect(change.old, change.links, [&](const Type& link, const NetPlace& place) {
        void* const pointer = bind(paths, link, place).pointer;
        change.has_lost_link = change.has_lost_link || pointer == nullptr;
        return pointer;
      });
    }
    return std::exchange(pending_, {});
  }

  // These are in client_links.hpp.
  BoundLink bind(PathReader& paths, const Type& link, NetPlace place);
  /// What a constructor has made is no target until the server's value has arrived.
  View find_target(PathReader& paths, const NetPlace& place, CellName& awaits);
  /// Calls `visit(index, copy, field, cells)` for each field that has some of these cells.
  template <class Visit>
  void for_each_field(const std::set<CellName>& names, Visit visit);
  /// Makes the links of these cells null, until `set_links`.
  void unset_links(const std::set<CellName>& holders);
  void unset_links_into(CellName first, CellName last);
  /// Before a field is written. The elements of a list from `current` on are new.
  void prepare_links(std::uint32_t index, Copy& copy, std::size_t i, const void* address,
                     std::uint32_t current);
  /// A link that a constructor has set may lose its target before the server's value arrives.
  void clear_first_links(const Copy& copy);
  /// It lasts until `on_despawn`, and its targets in other objects may not.
  void clear_last_links(std::uint32_t index, const Copy& copy);
  bool set_links();
  bool set_links(PathReader& paths, std::uint32_t index, Copy& copy, std::size_t i,
                 std::span<const CellName> cells);

  void note_problem(const Decoder& decoder, const Copy& copy, const NetField& field) {
    if (!decoder.problem)
      problem = Trail(copy.kind->type->name()).field(field.outermost->name()).blame(decoder.problem.error());
  }

  void mark(std::uint32_t index, Copy& copy, std::size_t field) {
    if (copy.changed == 0) changed_.push_back(index);
    copy.changed |= Mask{1} << field;
  }

  /// Has every value that names the object read again.
  void relink(NetId id) {
    for (auto next = mentions_.lower_bound(mention(id, 0, 0)); next != mentions_.end() && *next >> 32U == id;
         ++next) {
      const std::uint32_t index = static_cast<std::uint32_t>(*next) >> 8U;
      const std::size_t field = *next & 0xffU;
      copies_[index].fields[field].reads_all = true;
      mark(index, copies_[index], field);
    }
    unset_links_into(name_of(id, 0), name_of(id, most_fields + 1));
  }

  void forget_mentions(std::uint32_t index, std::size_t field, KeptField& kept) {
    for (const NetId id : std::exchange(kept.mentioned, {})) mentions_.erase(mention(id, index, field));
  }

  void arrive(Copy& copy, const Update& update, Sequence number) {
    Result<Handle> made = HeapAccess::create(heap_, *update.kind->type, update.kind->object_offset);
    if (!made) return void(problem = failure(made));
    copy.last_departure = copy.since;
    copy.handle = *made;
    copy.object = Ref<Object>(FromHandle{}, copy.handle);
    copy.kind = update.kind;
    copy.id = net_id(update.index, update.generation);
    copy.since = number;
    copy.fields.resize(update.kind->fields.size());
    ids_.set(copy.handle, copy.id);
    if (copy.kind->links != 0) clear_first_links(copy);
    arrived_.emplace_back(copy.object.ref());
    relink(copy.id);
  }

  void depart(std::uint32_t index, Copy& copy) {
    for (std::uint32_t field = 0; field < copy.fields.size(); ++field)
      forget_mentions(index, field, copy.fields[field]);
    if (copy.kind->links != 0) clear_last_links(index, copy);
    // Another object may have its slot by now.
    if (ids_.find(copy.handle) != 0) ids_.set(copy.handle, 0);
    departed_objects_.push_back(std::move(copy.object));
    const NetId id = copy.id;
    copy = {};
    relink(id);
  }

  void take_part(std::uint32_t index, Copy& copy, Update::Part& part, Sequence order) {
    KeptField& kept = copy.fields[part.field];
    if (order >= kept.set_by) {
      kept.set_by = order;
      kept.number = part.number;
      kept.size = part.size;
      kept.unbroken = std::min(kept.unbroken, part.size);
      kept.shown = std::min(kept.shown, part.size);
      kept.cells.erase(kept.cells.lower_bound(part.size), kept.cells.end());
      mark(index, copy, part.field);
    }
    for (auto& [place, bytes] : part.cells) {
      if (place >= kept.size) continue;
      KeptCell& cell = kept.cells[place];
      if (order < cell.set_by) continue;
      cell.bytes = std::move(bytes);
      cell.set_by = order;
      kept.changed_cells.push_back(place);
      mark(index, copy, part.field);
    }
  }

  bool write_field(Decoder& decoder, std::uint32_t index, Copy& copy, std::size_t i, void* object) {
    using Sort = NetField::Sort;
    const NetField& field = copy.kind->fields[i];
    KeptField& kept = copy.fields[i];
    const Cell cell(*field.property, advance(object, field.record));
    // What a list no longer names is forgotten when it is next read whole.
    const bool reads_all = std::exchange(kept.reads_all, false) || field.sort != Sort::list ||
                           kept.mentioned.size() > 2 * kept.cells.size() + 64;
    const std::uint32_t current =
        field.sort == Sort::list ? plan_list(*field.codec->type, kept, cell.address(), reads_all) : 0;
    if (copy.kind->links != 0 || copy.kind->has_target_parts)
      prepare_links(index, copy, i, cell.address(), current);
    kept.is_written = true;
    bool is_read = true;
    if (field.sort == Sort::scalar) {
      field.codec->packing.unpack(kept.number, cell.address());
    } else if (field.sort == Sort::reference) {
      decoder.link(*field.codec->type, cell.address(), static_cast<NetId>(kept.number.code));
    } else if (field.sort == Sort::list) {
      is_read = write_list(decoder, *field.codec, kept, cell.address());
    } else if (field.sort == Sort::table) {
      is_read = write_table(decoder, *field.codec, kept, cell.address());
    } else if (field.sort == Sort::text) {
      as<std::string>(cell.address()) = kept.cells[0].bytes;
    } else {
      is_read = read_cell(decoder, *field.codec, kept.cells[0].bytes, cell.address());
    }
    kept.changed_cells.clear();
    if (reads_all) forget_mentions(index, i, kept);
    for (const NetId id : decoder.mentioned) {
      if (mentions_.insert(mention(id, index, i)).second) kept.mentioned.push_back(id);
    }
    note_problem(decoder, copy, field);
    if (!is_read || !cell.fits()) return false;
    cell.store();
    return true;
  }

  Heap& heap_;
  std::map<std::uint32_t, Copy> copies_;
  HandleMap ids_;
  std::set<std::uint64_t> mentions_;
  LinkBindings links_;
  // Since the last `write`.
  std::vector<PendingHook> pending_;
  std::vector<std::uint32_t> noted_;
  std::vector<std::uint32_t> changed_;
  std::vector<Weak<Object>> arrived_;
  std::vector<Root<Object>> departed_objects_;
};

}  // namespace tain::detail::replication
