// Turns a value into bits and back, by its codec.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <tain/detail/heap/ref.hpp>
#include <tain/detail/net/codec.hpp>
#include <tain/detail/scene/patch_containers.hpp>
#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/exact.hpp>

namespace tain::detail::replication {

inline constexpr std::size_t deepest_sent = 32;
/// Of one string, one element of a list or map, any other value that is sent whole, or the arguments of a
/// call.
inline constexpr std::size_t largest_value = std::size_t{1} << 24U;
inline constexpr std::size_t most_elements = std::size_t{1} << 24U;

/// An object's place on the server, counted from 1, above 8 bits that tell it from those that were there
/// before.
using NetId = std::uint32_t;
inline constexpr std::uint32_t most_objects = 1U << 20U;

constexpr NetId net_id(std::uint32_t index, std::uint8_t generation) noexcept {
  return (index + 1) << 8U | generation;
}
constexpr std::uint32_t index_of(NetId id) noexcept { return (id >> 8U) - 1; }

inline void put_id(BitWriter& out, NetId id) {
  out.put_count(id >> 8U, 6);
  if (id != 0) out.put(id & 0xffU, 8);
}

inline NetId take_id(BitReader& in) noexcept {
  const std::uint64_t place = in.take_count(6);
  if (place > most_objects) return static_cast<NetId>(in.fail());
  return place == 0 ? 0 : static_cast<NetId>(place << 8U | in.take(8));
}

/// After a key or a value of a map, which started with this many bits left.
inline bool take_padding(BitReader& in, std::size_t start) noexcept {
  return in.take(static_cast<unsigned>((in.left() - start) % 8)) == 0 && !in.failed();
}

/// Which objects are replicated. Either direction gives 0 for one that is not.
class ObjectIds {
 public:
  virtual NetId id_of(Handle handle) = 0;
  virtual Handle object_of(NetId id) = 0;

 protected:
  ObjectIds() = default;
  ObjectIds(const ObjectIds&) = delete;
  ObjectIds& operator=(const ObjectIds&) = delete;
  ~ObjectIds() = default;
};

/// Where a link leads: to an object, or along a path in it.
struct NetPlace {
  NetId id = 0;
  std::string path;
  /// The key of the class that the link points to.
  std::uint64_t linked = 0;
};

class LinkWriter {
 public:
  /// For a link that is not null.
  virtual void write(BitWriter& out, const Type& link, const void* pointer) = 0;

 protected:
  LinkWriter() = default;
  LinkWriter(const LinkWriter&) = delete;
  LinkWriter& operator=(const LinkWriter&) = delete;
  ~LinkWriter() = default;
};

/// An entry of a map or set. The first `key_size` bytes tell it from the others.
struct EncodedEntry {
  std::string_view bytes;
  std::size_t key_size;

  [[nodiscard]] std::string_view key() const noexcept { return {bytes.data(), key_size}; }
};

class Encoder {
 public:
  /// `mentioned` gets the id of each reference.
  explicit Encoder(ObjectIds& ids, std::vector<NetId>* mentioned = nullptr) noexcept
      : ids_(ids), mentioned_(mentioned) {}

  /// Without one, every link is written as null.
  LinkWriter* links = nullptr;

  /// Why a value could not be written. Asking clears it.
  std::optional<Error> take_error() noexcept { return std::exchange(error_, std::nullopt); }
  [[nodiscard]] bool failed() const noexcept { return error_.has_value(); }
  /// Puts back what `take_error` gave, in place of any later one.
  void restore_error(Error error) noexcept { error_ = std::move(error); }

  /// Every value takes at least one bit, so that a reader can check a count against the bits that are left.
  void write(BitWriter& out, const Codec& codec, const void* address, std::size_t depth = 0) {
    const Type& type = *codec.type;
    if (is_scalar(type)) return codec.packing.write(out, codec.packing.pack(codec.packing.bits_at(address)));
    if (error_) return;
    if (++depth > deepest_sent) return fail(too_deep(deepest_sent).error());
    switch (shape(type)) {
      case Shape::record:
        if (codec.members.empty()) out.put(0, 1);
        for (const auto& [property, part] : codec.members)
          write(out, *part, Cell(*property, address).address(), depth);
        return;
      case Shape::sequence: {
        const Elements elements(type, address);
        put_size(out, elements.size());
        for (std::size_t i = 0; i < elements.size() && !error_; ++i)
          write(out, *codec.parts[0], elements[i], depth);
        return;
      }
      case Shape::table: {
        BitWriter buffer;
        const std::vector<EncodedEntry> entries = entries_of(buffer, codec, address, depth);
        put_size(out, entries.size());
        for (const EncodedEntry& entry : entries) out.put_bits(entry.bytes, 0, 8 * entry.bytes.size());
        return;
      }
      case Shape::holder:
        return write_choice(out, codec, held_in(type, address), depth);
      case Shape::variant: {
        const View active = active_in(type, address);
        if (!active) return fail({ErrorCode::unsupported, "a variant holds no alternative"});
        const std::size_t index = ops<VariantOps>(type).index(address);
        out.put_count(index);
        return write(out, *codec.parts[index], active.address(), depth);
      }
      case Shape::form: {
        const FormOf form(type, address);
        return form.status() ? write(out, *codec.parts[0], form.address(), depth)
                             : fail(form.status().error());
      }
      case Shape::reference: {
        if (is_link(type)) {
          return links != nullptr && link_in(address) != nullptr ? links->write(out, type, link_in(address))
                                                                 : put_id(out, 0);
        }
        const NetId id = ids_.id_of(load_handle(address));
        if (mentioned_ != nullptr && id != 0) mentioned_->push_back(id);
        return put_id(out, id);
      }
      case Shape::std_string:
      case Shape::string: {
        const std::string_view text = string_in(type, address);
        return text.size() <= largest_value ? out.put_text(text) : too_large();
      }
      case Shape::scalar:
      case Shape::enumeration:
      case Shape::opaque:  // no schema has one
        return;
    }
  }

  /// Sorted by their bytes, since both ends must agree and the order of Refs is that of their addresses. A
  /// key and a value are each padded to a whole byte. Of keys that are sent alike, as those of objects that
  /// are not replicated are, one is taken. Their bytes are in `out`.
  std::vector<EncodedEntry> entries_of(BitWriter& out, const Codec& codec, const void* address,
                                       std::size_t depth = 0) {
    out.clear();
    const auto write_padded = [&](const Codec& part, const void* value) {
      const std::size_t before = out.bytes().size();
      write(out, part, value, depth);
      out.put(0, static_cast<unsigned>(8 * out.bytes().size() - out.bits()));
      return out.bytes().size() - before;
    };
    const std::vector<Entry> listed = entries_in(*codec.type, address);
    std::vector<EncodedEntry> entries(listed.size());
    std::vector<std::size_t> ends(listed.size());
    for (std::size_t i = 0; i < listed.size(); ++i) {
      entries[i].key_size = write_padded(*codec.parts[0], listed[i].key);
      if (listed[i].value != nullptr) write_padded(*codec.parts[1], listed[i].value);
      ends[i] = out.bytes().size();
    }
    // The buffer has stopped moving.
    for (std::size_t i = 0, start = 0; i < listed.size(); start = ends[i++])
      entries[i].bytes = {out.bytes().data() + start, ends[i] - start};
    const auto& table = ops<TableOps>(*codec.type);
    // A multimap keeps the order of the values of one key.
    const bool keeps_order = table.repeats && codec.type->name().starts_with("multimap");
    sort_items(entries, [keeps_order](const EncodedEntry& a, const EncodedEntry& b) {
      const int order = keeps_order ? a.key().compare(b.key()) : a.bytes.compare(b.bytes);
      return order != 0 ? order < 0 : a.bytes.data() < b.bytes.data();
    });
    if (!table.repeats)
      entries.erase(std::ranges::unique(entries, {}, &EncodedEntry::key).begin(), entries.end());
    return entries;
  }

  TAIN_DETAIL_COLD void too_large() {
    fail(failure(ErrorCode::limit,
                 {"a value has more than ", largest_value, " bytes or ", most_elements, " elements"})
             .error());
  }

 private:
  TAIN_DETAIL_COLD void fail(const Error& error) {
    if (!error_) error_ = error;
  }

  void put_size(BitWriter& out, std::size_t size) {
    size <= most_elements ? out.put_count(size, 1) : too_large();
  }

  void write_choice(BitWriter& out, const Codec& codec, View held, std::size_t depth) {
    // A cycle of shared pointers ends at the first value that is too deep.
    if (!held || error_) return out.put_count(0);
    if (const Result<void> exact = check_exact(held); !exact) return fail(exact.error());
    const std::size_t choice = codec.choice_of(held.type());
    if (choice == codec.parts.size())
      return fail(failure(ErrorCode::not_found, {held.type().name(), " is not in the registry"}).error());
    out.put_count(choice + 1);
    write(out, *codec.parts[choice], held.address(), depth);
  }

  ObjectIds& ids_;
  std::vector<NetId>* mentioned_;
  std::optional<Error> error_;
};

/// Its functions give false for bits that no encoder writes.
class Decoder {
 public:
  /// From a sender that is not trusted it takes no NaN or infinity, no float outside its grid and no unnamed
  /// value of an enum.
  Decoder(ObjectIds& ids, bool is_trusted) noexcept : ids_(ids), is_trusted_(is_trusted) {}

  /// The id of each reference that it has read.
  std::vector<NetId> mentioned;
  /// Set when a value is well formed, but not one to take from a client.
  bool met_unusual = false;
  /// Why a read gave false, if the fault is not in its bits: a factory or an adapter could not make a part.
  Result<void> problem;
  /// Gives what a link is to hold. Without it, every link is null.
  std::optional<FunctionRef<void*(const Type& link, NetPlace place)>> find_link;

  /// Writes over what is there, and keeps the parts that are not sent.
  bool read(BitReader& in, const Codec& codec, void* address, std::size_t depth = 0) {
    const Type& type = *codec.type;
    if (!is_scalar(type) && ++depth > deepest_sent) return false;
    switch (shape(type)) {
      case Shape::record:
        for (const auto& [property, part] : codec.members) {
          const Cell cell(*property, address);
          if (!read(in, *part, cell.address(), depth) || !cell.fits()) return false;
          cell.store();
        }
        return !codec.members.empty() || (!in.take_flag() && !in.failed());
      case Shape::sequence: {
        const std::uint64_t size = in.take_count(1);
        if (size > in.left() || !resize(type, address, size)) return false;
        const Elements elements(type, address);
        for (std::size_t i = 0; i < size; ++i) {
          if (!read(in, *codec.parts[0], elements[i], depth)) return false;
        }
        return !in.failed();
      }
      case Shape::table:
        clear(type, address);
        for (std::uint64_t left = in.take_count(1); left > 0; --left) {
          if (!read_entry(in, codec, address, depth)) return false;
        }
        return !in.failed();
      case Shape::holder:
        return read_holder(in, codec, address, depth);
      case Shape::variant: {
        const auto& variant = ops<VariantOps>(type);
        const std::uint64_t index = in.take_count();
        if (index >= codec.parts.size()) return false;
        const Result<void*> active =
            index == variant.index(address) ? variant.get(address) : renew_alternative(type, address, index);
        return check(active) && read(in, *codec.parts[index], *active, depth);
      }
      case Shape::form: {
        if (ops<FormOps>(type).checked != nullptr) return read_checked_form(in, codec, address, depth);
        const FormOf form(type, address);
        return read(in, *codec.parts[0], form.address(), depth) && form.store(address);
      }
      case Shape::reference:
        is_link(type) ? read_link(in, type, address) : link(type, address, take_id(in));
        return !in.failed();
      case Shape::std_string:
      case Shape::string:
        return assign_string(type, address, in.take_text()) && !in.failed();
      case Shape::scalar:
      case Shape::enumeration:
        return read_scalar(in, codec, address);
      case Shape::opaque:
        break;
    }
    return false;
  }

  /// Adds one entry, unless the table has its key, or that is a link whose target is not here.
  bool read_entry(BitReader& in, const Codec& codec, void* table, std::size_t depth = 0) {
    const auto read_padded = [&](const Codec& part, void* address) {
      const std::size_t before = in.left();
      return read(in, part, address, depth) && take_padding(in, before);
    };
    const std::size_t missing = missing_targets_;
    Scratch key;
    if (!check(key.make_default(*codec.parts[0]->type)) || !read_padded(*codec.parts[0], key.address()))
      return false;
    const Result<void*> value = missing_targets_ != missing && is_link(*codec.parts[0]->type)
                                    ? Result<void*>(nullptr)
                                    : insert_entry(ops<TableOps>(*codec.type), table, key.address());
    if (!check(value) || codec.parts.size() == 1) return value.has_value();
    if (*value != nullptr) return read_padded(*codec.parts[1], *value);
    Scratch spare;
    return check(spare.make_default(*codec.parts[1]->type)) && read_padded(*codec.parts[1], spare.address());
  }

  /// A reference to an object that is not here, or is of another class, is null.
  void link(const Type& type, void* address, NetId id) {
    const auto& reference = ops<ReferenceOps>(type);
    Handle handle = id != 0 ? ids_.object_of(id) : 0;
    const View object = reference.get(&handle);
    if (!object || offset_of_base(object.type(), reference.target) == not_a_base) handle = 0;
    reference.copy(address, &handle);
    if (id != 0) mentioned.push_back(id);
  }

  /// Keeps the elements that are there, as an adapter's own `resize` need not.
  bool resize(const Type& type, void* address, std::size_t size) {
    const auto& sequence = ops<SequenceOps>(type);
    if (sequence.size(address) == size || sequence.fixed) return sequence.size(address) == size;
    const Elements old(type, address);
    std::vector<void*> sources(size);
    for (std::size_t i = 0; i < size && i < old.size(); ++i) sources[i] = old[i];
    const Result<void> done = rebuild_sequence(type, address, std::move(sources), Trail(type.name()));
    return has_trait(sequence.element(), trait::factory | trait::immovable) ? check(done) : done.has_value();
  }

  /// Keeps a failure as the `problem`.
  template <class T>
  bool check(const Result<T>& made) {
    if (!made) problem = std::unexpected(made.error());
    return made.has_value();
  }

 private:
  void read_link(BitReader& in, const Type& type, void* address) {
    void* pointer = nullptr;
    if (const NetId id = take_id(in)) {
      NetPlace place{id, in.take_text(), ops<ReferenceOps>(type).linked};
      if (find_link) pointer = (*find_link)(type, std::move(place));
      missing_targets_ += pointer == nullptr ? 1 : 0;
    }
    store_as(address, pointer);
  }

  bool read_scalar(BitReader& in, const Codec& codec, void* address) {
    const Packed packed = codec.packing.read(in);
    codec.packing.unpack(packed, address);
    if (!is_trusted_) {
      const Type& type = *codec.type;
      met_unusual = met_unusual || codec.packing.escapes(packed) ||
                    !is_finite(load_number(raw(type).scalar, address).as_double()) ||
                    (shape(type) == Shape::enumeration && !is_named_value(type, address));
    }
    return !in.failed();
  }

  /// A value is read again whenever another in its cell changes, which must not load its asset again.
  bool read_checked_form(BitReader& in, const Codec& codec, void* address, std::size_t depth) {
    const Type& type = *codec.type;
    const FormOf form(type, address, FormOf::Start::with_parts);
    if (!read(in, *codec.parts[0], form.address(), depth)) return false;
    if (!is_null_pointer(type, address) && !is_blank_form(form.type(), form.address())) {
      const FormOf present(type, address);
      if (present.status() && compare(form.type(), form.address(), present.address()) == 0) return true;
    }
    return check(form.store(address));
  }

  bool read_holder(BitReader& in, const Codec& codec, void* address, std::size_t depth) {
    const std::uint64_t choice = in.take_count();
    if (choice > codec.parts.size() || in.failed()) return false;
    if (choice == 0) return clear(*codec.type, address), true;
    const Codec& part = *codec.parts[choice - 1];
    if (const View held = held_in(*codec.type, address);
        held && same_type(held.type(), *part.type) && !leads_to_const(*codec.type))
      return read(in, part, address_in(held), depth);
    const Result<void*> made = renew_held(*codec.type, address, *part.type);
    return check(made) && read(in, part, *made, depth);
  }

  ObjectIds& ids_;
  bool is_trusted_;
  std::size_t missing_targets_ = 0;
};

}  // namespace tain::detail::replication
