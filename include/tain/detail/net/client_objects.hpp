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
#include <tain/detail/net/acks.hpp>
#include <tain/detail/net/protocol.hpp>

namespace tain::detail::replication {

/// What one item of a packet says of one object.
struct Update {
  struct Part {
    std::uint32_t field = 0;
    Packed number;
    std::uint32_t size = 1;
    std::vector<std::pair<std::uint32_t, std::string>> cells;

    TAIN_DETAIL_NOINLINE void read_cell(std::uint32_t place, BitReader& in) {
      cells.emplace_back(place, in.take_text());
    }
  };

  Item item = Item::end;  // `end` for a plain update
  std::uint32_t index = 0;
  const NetClass* kind = nullptr;
  std::uint8_t generation = 0;
  bool is_owned = false;
  std::vector<Part> parts;
};

class ClientObjects final : public ObjectIds {
 public:
  struct KeptCell {
    std::string bytes;
    Sequence set_by = 0;
  };

  struct KeptField {
    Sequence set_by = 0;
    Packed number;
    std::uint32_t size = 1;
    /// Of a list: how many cells come before the first that is missing, and how many of those are in the
    /// object.
    std::uint32_t unbroken = 0;
    std::uint32_t shown = 0;
    std::map<std::uint32_t, KeptCell> cells;
    std::vector<std::uint32_t> changed_cells;
    std::vector<NetId> mentioned;
    bool reads_all = false;
  };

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
    std::vector<PendingHook> pending;
    for (const std::uint32_t index : std::exchange(changed_, {})) {
      Copy& copy = copies_[index];
      const Mask fields = std::exchange(copy.changed, 0);
      if (!copy.object) {
        for (KeptField& kept : copy.fields) kept.changed_cells.clear();
        continue;
      }
      const View object = *copy.object;
      for_each_bit(fields, [&](std::size_t i) {
        const Property& property = *copy.kind->fields[i].outermost;
        const bool is_noted = !pending.empty() && pending.back().object == copy.object.ref() &&
                              pending.back().property == &property;
        if (!is_noted && is_watched(*copy.kind->type, property))
          pending.push_back({copy.object.ref(), &property,
                             copy_of({property.type(), Cell(property, object.address()).address()})});
        is_sound = write_field(index, copy, i, address_in(object)) && is_sound;
      });
    }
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
  struct PendingHook {
    Weak<Object> object;
    const Property* property;
    Value old;
  };

  /// Says that a field names an object. Those that name the same one sort together.
  static std::uint64_t mention(NetId named, std::uint32_t index, std::size_t field) noexcept {
    return std::uint64_t{named} << 32U | field_key(index, field);
  }

  /// Empty if it cannot be copied.
  static Value copy_of(View value) {
    Result<Value> made = duplicate(value);
    return made ? std::move(*made) : Value();
  }

  static bool watches(const Function& hook, const Property& property) noexcept {
    return raw(hook).marks->says(flag::on_replicated, property.name());
  }

  static bool is_watched(const Type& type, const Property& property) noexcept {
    return std::ranges::any_of(raw(type).class_data->hooks,
                               [&](const Function& hook) { return watches(hook, property); });
  }

  static void notify(PendingHook& change) {
    if (!change.object || !change.old) return;
    const View object = *change.object.lock();
    const Property& property = *change.property;
    if (compare(property.type(), address_in(change.old), Cell(property, object.address()).address()) == 0)
      return;
    for (const Function& hook : raw(object.type()).class_data->hooks) {
      if (!change.object || !watches(hook, property)) continue;
      // Each gets its own, which it may take.
      Value old = copy_of(change.old);
      void* const argument = address_in(old);
      raw(hook).invoke(advance(object.address(), raw(hook).offset), &argument, nullptr);
    }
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
    arrived_.emplace_back(copy.object.ref());
    relink(copy.id);
  }

  void depart(std::uint32_t index, Copy& copy) {
    for (std::uint32_t field = 0; field < copy.fields.size(); ++field)
      forget_mentions(index, field, copy.fields[field]);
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

  static bool read_cell(Decoder& decoder, const Codec& codec, const std::string& bytes, void* address) {
    BitReader in(bytes);
    // The server has an empty cell where it could not encode a new element.
    return bytes.empty() || (decoder.read(in, codec, address) && in.ends_here());
  }

  static bool write_list(Decoder& decoder, const Codec& codec, KeptField& kept, void* address,
                         bool reads_all) {
    const Type& type = *codec.type;
    const auto& sequence = ops<SequenceOps>(type);
    for (auto next = kept.cells.find(kept.unbroken); next != kept.cells.end() && next->first == kept.unbroken;
         ++next)
      ++kept.unbroken;
    // The game may have changed its length.
    const std::uint32_t current =
        reads_all || (!sequence.fixed && sequence.size(address) != kept.shown) ? 0 : kept.shown;
    // Growing moves every element, so a long list that is still on its way grows in few steps.
    if (kept.unbroken == kept.size || kept.unbroken - kept.shown > kept.shown / 4) kept.shown = kept.unbroken;
    std::erase_if(kept.changed_cells, [&](std::uint32_t place) { return place >= current; });
    for (std::uint32_t place = current; place < kept.shown; ++place) kept.changed_cells.push_back(place);
    if (sequence.fixed ? kept.size != sequence.size(address) : !decoder.resize(type, address, kept.shown))
      return false;
    const Elements elements(type, address);
    return std::ranges::all_of(kept.changed_cells, [&](std::uint32_t place) {
      return read_cell(decoder, *codec.parts[0], kept.cells[place].bytes, elements[place]);
    });
  }

  /// A key may be in two cells for a while, if it has moved. The newer one counts.
  static bool write_table(Decoder& decoder, const Codec& codec, const KeptField& kept, void* address) {
    using Placed = std::pair<const std::uint32_t, KeptCell>;
    std::vector<const Placed*> cells;
    for (const Placed& placed : kept.cells) {
      if (!placed.second.bytes.empty()) cells.push_back(&placed);
    }
    sort_items(cells, [](const Placed* a, const Placed* b) {
      return a->second.set_by != b->second.set_by ? a->second.set_by > b->second.set_by : a->first < b->first;
    });
    clear(*codec.type, address);
    return std::ranges::all_of(cells, [&](const Placed* cell) {
      BitReader in(cell->second.bytes);
      return decoder.read_entry(in, codec, address) && in.ends_here();
    });
  }

  bool write_field(std::uint32_t index, Copy& copy, std::size_t i, void* object) {
    using Sort = NetField::Sort;
    const NetField& field = copy.kind->fields[i];
    KeptField& kept = copy.fields[i];
    const Cell cell(*field.property, advance(object, field.record));
    Decoder decoder(*this, true);
    // What a list no longer names is forgotten when it is next read whole.
    const bool reads_all = std::exchange(kept.reads_all, false) || field.sort != Sort::list ||
                           kept.mentioned.size() > 2 * kept.cells.size() + 64;
    bool is_read = true;
    if (field.sort == Sort::scalar) {
      field.codec->packing.unpack(kept.number, cell.address());
    } else if (field.sort == Sort::reference) {
      decoder.link(*field.codec->type, cell.address(), static_cast<NetId>(kept.number.code));
    } else if (field.sort == Sort::list) {
      is_read = write_list(decoder, *field.codec, kept, cell.address(), reads_all);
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
    if (!decoder.problem)
      problem = Trail(copy.kind->type->name()).field(field.outermost->name()).blame(decoder.problem.error());
    if (!is_read || !cell.fits()) return false;
    cell.store();
    return true;
  }

  Heap& heap_;
  std::map<std::uint32_t, Copy> copies_;
  HandleMap ids_;
  std::set<std::uint64_t> mentions_;
  // Since the last `write`.
  std::vector<std::uint32_t> changed_;
  std::vector<Weak<Object>> arrived_;
  std::vector<Root<Object>> departed_objects_;
};

}  // namespace tain::detail::replication
