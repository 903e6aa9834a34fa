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
  [[nodiscard]] bool has_lasting_elements() const noexcept { return sort == Sort::list && has_address(); }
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
  /// One that has been replaced by its members, of which `field` is the first.
  struct Struct {
    const Codec* codec;
    std::uint32_t offset;
    std::uint32_t field;
  };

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
  /// Those that may hold a link, and those that may hold what one leads to.
  Mask links = 0;
  Mask targets = 0;
  /// Whether a link may lead to the whole object, and to a part of it.
  bool is_target = false;
  bool has_target_parts = false;
  std::vector<Codec::Member> members;
  std::vector<Struct> structs;
  // How many fields are kept as a packed number, as one cell and as many.
  std::uint32_t numbers = 0;
  std::uint32_t singles = 0;
  std::uint32_t lists = 0;
  std::vector<RemoteFunction> remotes;
};

/// All the objects that one end has.
class ObjectSet : public ObjectIds {
 public:
  ObjectSet(const ObjectSet&) = delete;
  ObjectSet& operator=(const ObjectSet&) = delete;

  /// Null for one that is not replicated.
  virtual const NetClass* class_of(Handle handle) = 0;
  virtual void for_each_object(FunctionRef<void(Handle handle, const NetClass& kind)> visit) = 0;

 protected:
  ObjectSet() = default;
  ~ObjectSet() = default;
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
    if (schema->codecs_.plan_links()) {
      for (NetClass& kind : schema->classes_) {
        if (Result<void> planned = schema->plan_links(kind); !planned) return failure(planned);
      }
    }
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

  static bool is_handle(const Type& type) noexcept {
    return shape(type) == Shape::reference && !is_link(type);
  }

  TAIN_DETAIL_COLD Result<void> plan_links(NetClass& kind) const {
    for (std::size_t i = 0; i < kind.fields.size(); ++i) {
      const NetField& field = kind.fields[i];
      kind.links |= Mask{field.codec->has_links} << i;
      kind.targets |= Mask{field.codec->holds_targets && field.has_address()} << i;
    }
    kind.is_target = codecs_.is_target(*kind.type);
    kind.has_target_parts =
        kind.targets != 0 ||
        std::ranges::any_of(kind.structs, [](const NetClass::Struct& part) { return part.codec->is_target; });
    for (const RemoteFunction& remote : kind.remotes) {
      if (std::ranges::none_of(remote.parameters, &Codec::has_links)) continue;
      return Trail(kind.type->name())
          .field(remote.function->name())
          .blame(ErrorCode::unsupported,
                 {"a remote call cannot take a link; pass a tain::Ref, a Weak or an id"});
    }
    return {};
  }

  static NetField::Sort sort_of(const Property& property, const Type& type) noexcept {
    using Sort = NetField::Sort;
    if (is_scalar(type)) return Sort::scalar;
    if (is_handle(type)) return Sort::reference;
    if (shape(type) == Shape::std_string && raw(property).accessor == nullptr) return Sort::text;
    if (shape(type) == Shape::table && !ops<TableOps>(type).repeats) return Sort::table;
    return shape(type) == Shape::sequence ? Sort::list : Sort::whole;
  }

  TAIN_DETAIL_COLD static void add_fields(NetClass& made, const Property& outermost, const Property& property,
                                          const Codec& codec, std::uint32_t record, bool splits) {
    if (splits && can_split(property, codec)) {
      made.structs.push_back({&codec, record + raw(property).offset,
                              static_cast<std::uint32_t>(
                                  count_fields(property, codec) != 0 ? made.fields.size() : most_fields)});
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
    made.refers |= reaches(codec, [](const Type& part) { return is_handle(part); }) ? bit : 0;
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
      made.members.push_back({&property, &codec});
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

}  // namespace tain::detail::replication
