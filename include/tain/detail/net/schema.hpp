// The replicated classes of a registry: their fields, their remote functions, and the numbers that stand for
// them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <tain/detail/net/encoding.hpp>

namespace tain::detail::replication {

/// A bit for each of a class's fields.
using Mask = std::uint64_t;
/// The last bit stands for the object itself: its arrival, its owner or its end.
inline constexpr std::size_t most_fields = 63;
inline constexpr Mask header_bit = Mask{1} << most_fields;

/// The smallest part of an object that is sent on its own: a property, or a member of a struct in one.
struct NetField {
  enum class Sort : std::uint8_t {
    scalar,
    reference,
    text,   // a std::string with an address, whose one cell is its text
    whole,  // any other value in one cell
    list,   // a cell for each element
    table,  // a cell for each entry, or an empty one
  };

  Sort sort = Sort::whole;
  const Codec* codec = nullptr;
  const Property* property = nullptr;
  /// Where the record that has the property starts in the object.
  std::uint32_t record = 0;
  /// Among the class's fields that are kept in the same way.
  std::uint32_t position = 0;
  /// The object's own property that it is, or is in.
  const Property* outermost = nullptr;

  [[nodiscard]] bool has_cells() const noexcept { return sort >= Sort::text; }
  [[nodiscard]] bool has_many_cells() const noexcept { return sort >= Sort::list; }
  [[nodiscard]] bool has_address() const noexcept { return raw(*property).accessor == nullptr; }
  [[nodiscard]] std::uint32_t offset() const noexcept { return record + raw(*property).offset; }
};

struct CellChange {
  std::uint32_t field;
  std::uint32_t cell;
};

/// One number for a field of the object with this index.
constexpr std::uint32_t field_key(std::uint32_t index, std::size_t field) noexcept {
  return index << 8U | static_cast<std::uint32_t>(field);
}

/// For a field without cells.
inline void write_number(BitWriter& out, const NetField& field, Packed number) {
  field.sort == NetField::Sort::scalar ? field.codec->packing.write(out, number)
                                       : put_id(out, static_cast<NetId>(number.code));
}

struct RemoteFunction {
  const Function* function;
  std::vector<const Codec*> parameters;
};

struct NetClass {
  const Type* type = nullptr;
  std::uint32_t number = 0;
  std::size_t object_offset = 0;
  std::vector<NetField> fields;
  Mask all = 0;
  Mask for_owner = 0;
  Mask initial = 0;
  Mask with_cells = 0;
  Mask with_many_cells = 0;
  /// Those that may hold a reference.
  Mask refers = 0;
  // How many fields are kept as a packed number, as one cell and as many.
  std::uint32_t numbers = 0;
  std::uint32_t singles = 0;
  std::uint32_t lists = 0;
  std::vector<RemoteFunction> remotes;
};

template <class Visit>
TAIN_DETAIL_INLINE void for_each_bit(Mask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<std::size_t>(std::countr_zero(mask)));
}

/// Classes are numbered in the order of their names, so the order of registration makes no difference.
class Schema {
 public:
  TAIN_DETAIL_COLD static Result<std::unique_ptr<Schema>> of(const Registry& registry) {
    std::vector<const Type*> types;
    for (const Type* type : registry.types()) {
      if (is_replicated(*type) && type->is_default_constructible()) types.push_back(type);
    }
    sort_by_name(types);
    auto schema = std::make_unique<Schema>(registry);
    for (const Type* type : types) schema->add(*type);
    if (!schema->codecs_.status()) return std::unexpected(schema->codecs_.status().error());
    for (const std::string& line : schema->lines())
      schema->digest_ = hash_step(schema->digest_ ^ hash_text(line.c_str()), '\n');
    return schema;
  }

  explicit Schema(const Registry& registry) noexcept : codecs_(registry) {}

  [[nodiscard]] std::span<const NetClass> classes() const noexcept { return classes_; }
  [[nodiscard]] const Result<void>& can_read() const noexcept { return codecs_.can_read(); }
  /// One fact each, sorted.
  [[nodiscard]] const std::set<std::string>& lines() const noexcept { return codecs_.lines(); }
  [[nodiscard]] std::uint64_t digest() const noexcept { return digest_; }

  [[nodiscard]] const NetClass* find(const Type& type) const noexcept {
    const auto found = std::ranges::lower_bound(classes_, type.name(), {},
                                                [](const NetClass& kind) { return kind.type->name(); });
    return found != classes_.end() && same_type(*found->type, type) ? &*found : nullptr;
  }

 private:
  static bool is_remote(const Function& function) noexcept { return function.has(Flag{flag::rpc}); }

  static bool is_replicated(const Type& type) noexcept {
    return offset_of_base(type, key_for<Object>()) != not_a_base &&
           (type.has(replicated) || std::ranges::any_of(type.functions(), is_remote) ||
            std::ranges::any_of(type.properties(),
                                [](const Property& property) { return property.has(replicated); }));
  }

  static bool can_split(const Property& property, const Codec& codec) noexcept {
    return raw(property).accessor == nullptr && shape(*codec.type) == Shape::record;
  }

  TAIN_DETAIL_COLD static std::size_t count_fields(const Property& property, const Codec& codec) noexcept {
    std::size_t count = can_split(property, codec) ? 0 : 1;
    for (std::size_t i = 0; can_split(property, codec) && i < codec.members.size(); ++i)
      count += count_fields(*codec.members[i].property, *codec.members[i].codec);
    return count;
  }

  TAIN_DETAIL_COLD static bool may_refer(const Codec& codec, std::vector<const Codec*>& seen) {
    if (std::ranges::find(seen, &codec) != seen.end()) return false;
    seen.push_back(&codec);
    bool refers = shape(*codec.type) == Shape::reference;
    for (const Codec* part : codec.parts) refers = refers || may_refer(*part, seen);
    for (const Codec::Member& member : codec.members) refers = refers || may_refer(*member.codec, seen);
    return refers;
  }

  static NetField::Sort sort_of(const Property& property, const Type& type) noexcept {
    using Sort = NetField::Sort;
    if (is_scalar(type)) return Sort::scalar;
    if (shape(type) == Shape::reference) return Sort::reference;
    if (shape(type) == Shape::std_string && raw(property).accessor == nullptr) return Sort::text;
    if (shape(type) == Shape::table && !ops<TableOps>(type).repeats) return Sort::table;
    return shape(type) == Shape::sequence ? Sort::list : Sort::whole;
  }

  TAIN_DETAIL_COLD static void add_fields(NetClass& made, const Property& outermost, const Property& property,
                                          const Codec& codec, std::uint32_t record, bool splits) {
    if (splits && can_split(property, codec)) {
      for (const auto& [inner, part] : codec.members)
        add_fields(made, outermost, *inner, *part, record + raw(property).offset, true);
      return;
    }
    NetField field{sort_of(property, *codec.type), &codec, &property, record, 0, &outermost};
    field.position = (field.has_many_cells() ? made.lists
                      : field.has_cells()    ? made.singles
                                             : made.numbers)++;
    const Mask bit = Mask{1} << made.fields.size();
    made.all |= bit;
    made.for_owner |= outermost.has(owner_only) ? bit : 0;
    made.initial |= outermost.has(initial_only) ? bit : 0;
    made.with_cells |= field.has_cells() ? bit : 0;
    made.with_many_cells |= field.has_many_cells() ? bit : 0;
    std::vector<const Codec*> seen;
    made.refers |= may_refer(codec, seen) ? bit : 0;
    made.fields.push_back(field);
  }

  TAIN_DETAIL_COLD void add(const Type& type) {
    const Trail trail(type.name());
    NetClass& made = classes_.emplace_back();
    made.type = &type;
    made.number = static_cast<std::uint32_t>(classes_.size() - 1);
    made.object_offset = offset_of_base(type, key_for<Object>());
    codecs_.add_line({type.name(), " is a replicated class"});
    if (const HiddenRef* const hidden = hidden_ref_of(type))
      return codecs_.fail(trail, ErrorCode::unsupported,
                          {hidden->owner, "::", hidden->member, " ", hidden->why});
    auto left = static_cast<std::size_t>(
        std::ranges::count_if(type.properties(), [](const Property& one) { return one.has(replicated); }));
    if (left > most_fields)
      return codecs_.fail(trail, ErrorCode::limit,
                          {"it has ", left, " replicated properties, and the limit is ", most_fields,
                           "; put some in a struct"});
    std::size_t position = 0;
    for (const Property& property : type.properties()) {
      if (!property.has(replicated)) continue;
      const Codec& codec = codecs_.of(property, nullptr, trail.field(property.name()));
      // A struct is sent whole where there are not enough bits for its members.
      add_fields(made, property, property, codec, 0,
                 made.fields.size() + count_fields(property, codec) + --left <= most_fields);
      codecs_.add_line({type.name(), ".", property.name(), ": ", codec.text,
                        property.has(owner_only) ? ", owner only" : "",
                        property.has(initial_only) ? ", initial only" : "", ", property ", ++position,
                        ", up to field ", made.fields.size()});
    }
    add_remotes(made, trail);
  }

  TAIN_DETAIL_COLD void add_remotes(NetClass& made, const Trail& trail) {
    for (const Function& function : made.type->functions()) {
      if (is_remote(function)) made.remotes.push_back({&function, {}});
    }
    sort_items(made.remotes, [](const RemoteFunction& a, const RemoteFunction& b) {
      return a.function->name() < b.function->name();
    });
    for (RemoteFunction& remote : made.remotes) {
      const Function& function = *remote.function;
      const Trail inner = trail.field(function.name());
      if (&remote != made.remotes.data() && (&remote)[-1].function->name() == function.name())
        codecs_.fail(inner, ErrorCode::ambiguous,
                     {"two remote functions have this name; give one another with named(\"...\")"});
      std::string parameters;
      // A parameter's own annotations are left out, since the macro backend cannot see them.
      for (const Parameter& parameter : function.parameters()) {
        remote.parameters.push_back(&codecs_.of(parameter.type(), nullptr, nullptr, inner));
        parameters += join({parameters.empty() ? "" : ", ", remote.parameters.back()->text,
                            parameter.has_default() ? " with a default" : ""});
      }
      codecs_.add_line({made.type->name(), ".", function.name(), "(", parameters, "): ",
                        function.has(server_rpc)  ? "server_rpc"
                        : function.has(owner_rpc) ? "owner_rpc"
                                                  : "multicast_rpc",
                        function.has(unreliable) ? ", unreliable" : ""});
    }
  }

  Codecs codecs_;
  std::vector<NetClass> classes_;
  std::uint64_t digest_ = hash_seed;
};

/// A hash of what every client gets of an object and goes on getting, from the object itself. It is 0 for one
/// that is gone.
TAIN_DETAIL_COLD inline std::uint64_t digest_of(Handle handle, const NetClass& kind, ObjectIds& ids) {
  const NetId id = ids.id_of(handle);
  if (id == 0) return 0;
  const void* const object = View(*resolve(handle)).address();
  BitWriter out;
  Encoder encoder(ids);
  put_id(out, id);
  out.put_count(kind.number);
  for_each_bit(kind.all & ~kind.for_owner & ~kind.initial, [&](std::size_t i) {
    const NetField& field = kind.fields[i];
    encoder.write(out, *field.codec, Cell(*field.property, advance(object, field.record)).address());
  });
  std::uint64_t hash = hash_seed;
  for (const char byte : out.bytes()) hash = hash_step(hash, byte);
  return (hash ^ hash >> 32U) * hash_prime;
}

}  // namespace tain::detail::replication
