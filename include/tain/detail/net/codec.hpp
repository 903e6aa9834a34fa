// Works out once for each type what of it is sent and how, and says so in lines that two builds can compare.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <tain/detail/net/packing.hpp>
#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/link_index.hpp>
#include <tain/detail/value/path.hpp>
#include <tain/registry.hpp>

namespace tain::detail::replication {

struct Codec {
  struct Member {
    const Property* property;
    const Codec* codec;
  };

  const Type* type = nullptr;
  Packing packing;
  std::vector<Member> members;
  /// A form; an element; a key and perhaps a value; the alternatives; or the classes that a pointer may hold.
  std::vector<const Codec*> parts;
  /// How the schema spells it.
  std::string text;
};

/// A class with any `replicated` property sends only those, and so does one that knows its type. Any other,
/// such as a plain struct, sends all that it does not call transient.
inline bool is_sent(const Property& property, const Type& record) noexcept {
  if (property.has(replicated) || has_trait(record, trait::dynamic)) return property.has(replicated);
  const bool chooses =
      std::ranges::any_of(record.properties(), [](const Property& other) { return other.has(replicated); });
  return !chooses && !property.has(transient) && !is_computed(raw(property));
}

TAIN_DETAIL_COLD inline void sort_by_name(std::vector<const Type*>& types) {
  sort_items(types, [](const Type* a, const Type* b) { return a->name() < b->name(); });
}

class Codecs {
 public:
  explicit Codecs(const Registry& registry) noexcept : registry_(registry) {}

  [[nodiscard]] const Result<void>& status() const noexcept { return status_; }
  /// Fails if an adapter lacks the context that it needs to make values.
  [[nodiscard]] const Result<void>& can_read() const noexcept { return can_read_; }
  /// Of every class and enum that has been met, sorted.
  [[nodiscard]] const std::set<std::string>& lines() const noexcept { return lines_; }

  TAIN_DETAIL_COLD void add_line(Pieces line) { lines_.insert(join(line)); }

  TAIN_DETAIL_COLD void fail(const Trail& trail, ErrorCode code, Pieces message) {
    if (status_) status_ = trail.blame(code, message);
  }

  /// `grid` is what the properties around it ask for.
  TAIN_DETAIL_COLD const Codec& of(const Property& property, const quantized* grid, const Trail& trail) {
    const auto* const own = property.annotation<quantized>();
    return of(property.type(), property.annotation<bounded>(), own != nullptr ? own : grid, trail);
  }

  TAIN_DETAIL_COLD const Codec& of(const Type& type, const bounded* bounds, const quantized* grid,
                                   const Trail& trail) {
    if (shape(type) == Shape::record) bounds = nullptr;
    const auto [position, is_new] = codecs_.try_emplace({key_with_names(type), bounds, grid});
    Codec& codec = position->second;
    if (!is_new) return codec;
    codec.type = &type;
    // A type that holds itself finds this.
    codec.text = type.name();
    plan(codec, bounds, grid, trail);
    return codec;
  }

 private:
  static std::string_view scalar_name(const Type& type) noexcept {
    constexpr std::string_view names[] = {"",    "bool", "i8",  "u8",  "i16", "u16",
                                          "i32", "u32",  "i64", "u64", "f32", "f64"};
    return names[static_cast<std::size_t>(raw(type).scalar)];
  }

  TAIN_DETAIL_COLD void plan(Codec& codec, const bounded* bounds, const quantized* grid, const Trail& trail) {
    const Type& type = *codec.type;
    const auto add = [&](const Type& part, bool is_key = false) -> const std::string& {
      const Codec& planned = of(part, is_key ? nullptr : bounds, is_key ? nullptr : grid, trail);
      return codec.parts.emplace_back(&planned)->text;
    };
    switch (shape(type)) {
      case Shape::scalar:
      case Shape::enumeration:
        return plan_scalar(codec, bounds, grid, trail);
      case Shape::std_string:
      case Shape::string:
      case Shape::reference:
        if (is_link(type)) {
          fail(trail, ErrorCode::unsupported,
               {"a link cannot be replicated, since a client could not tell when its object is gone; send a "
                "tain::Ref, a Weak or an id"});
        }
        return;
      case Shape::record:
        return plan_record(codec, grid, trail);
      case Shape::form:
        if (const Result<void> found = check_context_to_write(type); !found)
          fail(trail, found.error().code(), {found.error().message()});
        if (const Result<void> found = check_contexts(type); !found && can_read_)
          can_read_ = trail.blame(found.error());
        codec.text = join({type.name(), " as ", add(ops<FormOps>(type).form())});
        return;
      case Shape::sequence:
        codec.text =
            join({ops<SequenceOps>(type).fixed ? type.name() : "list", "<", add(*type.element_type()), ">"});
        return;
      case Shape::table: {
        const auto& table = ops<TableOps>(type);
        const std::string& key = add(table.key(), true);
        codec.text = join(
            {table.repeats ? "multi" : "",
             table.mapped != nullptr ? join({"map<", key, ",", add(table.mapped())}) : "set<" + key, ">"});
        return;
      }
      case Shape::holder:
        if (is_weak_pointer(type))
          return fail(trail, ErrorCode::unsupported,
                      {"a weak_ptr cannot be sent, since each pointer gets its own copy of its object; use a "
                       "tain::Weak, or make it transient"});
        if (ops<HolderOps>(type).adopt != nullptr) return plan_pointer(codec, grid, trail);
        codec.text = join({"optional<", add(*type.element_type()), ">"});
        return;
      case Shape::variant: {
        std::string text;
        for (const TypeLink alternative : ops<VariantOps>(type).alternatives)
          text += (text.empty() ? "" : ",") + add(alternative());
        codec.text = join({"variant<", text, ">"});
        return;
      }
      case Shape::opaque:
        fail(trail, ErrorCode::unsupported,
             {"its type cannot be sent; describe its class with TAIN_DESCRIBE and make it transient"});
    }
  }

  TAIN_DETAIL_COLD void plan_scalar(Codec& codec, const bounded* bounds, const quantized* grid,
                                    const Trail& trail) {
    const Type& type = *codec.type;
    Result<Packing> packing = Packing::of(type, bounds, grid);
    if (!packing) return fail(trail, packing.error().code(), {packing.error().message()});
    codec.packing = std::move(*packing);
    if (shape(type) == Shape::scalar) {
      codec.text = join({scalar_name(type), codec.packing.text()});
      return;
    }
    add_line({type.name(), " is ", type.has(bitmask) ? "a bitmask of " : "an enum of ", scalar_name(type)});
    for (const Enumerator& enumerator : type.enumerators())
      add_line({type.name(), "::", enumerator.name(), " = ",
                scalar_text(raw(type).scalar, &raw(enumerator).bits)});
  }

  TAIN_DETAIL_COLD void plan_record(Codec& codec, const quantized* grid, const Trail& trail) {
    const Type& type = *codec.type;
    if (grid != nullptr)
      codec.text += join({" in steps of ", number_text(Number(grid->step())), " from ",
                          number_text(Number(grid->minimum()))});
    for (const Property& property : type.properties()) {
      if (!is_sent(property, type)) continue;
      const Trail inner = trail.field(property.name());
      if (property.has(owner_only) || property.has(initial_only))
        fail(inner, ErrorCode::unsupported,
             {"owner_only and initial_only are for the properties of the object itself"});
      codec.members.push_back({&property, &of(property, grid, inner)});
      add_line({codec.text, ".", property.name(), ": ", codec.members.back().codec->text, ", member ",
                codec.members.size()});
    }
  }

  TAIN_DETAIL_COLD void plan_pointer(Codec& codec, const quantized* grid, const Trail& trail) {
    const Type& base = *codec.type->element_type();
    codec.text = join({"pointer<", base.name(), ">"});
    std::vector<const Type*> classes = registry_.derived_from(base);
    classes.push_back(&base);
    std::erase_if(classes, [](const Type* type) { return !type->is_default_constructible(); });
    sort_by_name(classes);
    for (const Type* type : classes) {
      const Codec& part = of(*type, nullptr, grid, trail);
      codec.parts.push_back(&part);
      add_line({codec.text, " may hold ", type->name()});
    }
  }

  const Registry& registry_;
  std::map<std::tuple<std::uint64_t, const bounded*, const quantized*>, Codec> codecs_;
  std::set<std::string> lines_;
  Result<void> status_;
  Result<void> can_read_;
};

}  // namespace tain::detail::replication
