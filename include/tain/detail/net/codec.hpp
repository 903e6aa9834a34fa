// Works out once for each type what of it is sent and how, and says so in lines that two builds can compare.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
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
  // These stay false in a schema without links.
  bool has_links = false;
  /// A record of a class that some link points to.
  bool is_target = false;
  /// It may be or hold such a record, at a lasting address that a path leads to.
  bool holds_targets = false;
  /// Reading it may move or destroy one.
  bool moves_targets = false;

  /// Of an optional or a pointer: the position among `parts` of what it holds, or their number.
  [[nodiscard]] std::size_t choice_of(const Type& held) const noexcept {
    const auto is_held = [&](const Codec* part) { return same_type(*part->type, held); };
    return static_cast<std::size_t>(std::ranges::find_if(parts, is_held) - parts.begin());
  }

  /// What an optional, a pointer or a variant holds, if that is this one of its `parts`; or null.
  [[nodiscard]] void* chosen(void* address, std::size_t choice) const {
    if (shape(*type) == Shape::variant)
      return ops<VariantOps>(*type).index(address) == choice ? ops<VariantOps>(*type).get(address) : nullptr;
    const View held = held_in(*type, address);
    return held && same_type(held.type(), *parts[choice]->type) ? address_in(held) : nullptr;
  }
};

/// Whether `is_it` is true of the codec, or of one inside it at any depth.
TAIN_DETAIL_COLD inline bool reaches(const Codec& codec, FunctionRef<bool(const Type&)> is_it) {
  std::vector<const Codec*> met{&codec};
  const auto meet = [&](const Codec* part) {
    if (std::ranges::find(met, part) == met.end()) met.push_back(part);
  };
  // NOLINTNEXTLINE(modernize-loop-convert): it grows
  for (std::size_t i = 0; i < met.size(); ++i) {
    const Codec& next = *met[i];
    if (is_it(*next.type)) return true;
    for (const Codec* part : next.parts) meet(part);
    for (const Codec::Member& member : next.members) meet(member.codec);
  }
  return false;
}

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

  /// Once every codec is there. Gives whether any is a link.
  TAIN_DETAIL_COLD bool plan_links() {
    for (const auto& [key, codec] : codecs_) {
      if (is_link(*codec.type)) linked_.insert(ops<ReferenceOps>(*codec.type).linked);
    }
    // Types may hold each other, so it goes round until it learns nothing more.
    for (bool learns = !linked_.empty(); std::exchange(learns, false);) {
      for (auto& [key, codec] : codecs_) learns = learn_links(codec) || learns;
    }
    return !linked_.empty();
  }

  /// Whether a link may lead to a value of this type.
  [[nodiscard]] bool is_target(const Type& type) const noexcept {
    return shape(type) == Shape::record && std::ranges::any_of(linked_, [&](std::uint64_t key) {
             return offset_of_base(type, key) != not_a_base;
           });
  }

 private:
  /// Whether a client can find each of its children again, where it has put it.
  TAIN_DETAIL_COLD static bool has_paths(const Codec& codec) {
    if (shape(*codec.type) != Shape::table) return shape(*codec.type) != Shape::form;
    const auto is_address = [](const Type& part) {
      return is_link(part) || (shape(part) == Shape::holder && ops<HolderOps>(part).adopt != nullptr);
    };
    return codec.parts.size() == 2 && !ops<TableOps>(*codec.type).repeats &&
           !reaches(*codec.parts[0], is_address);
  }

  TAIN_DETAIL_COLD bool learn_links(Codec& codec) const {
    const std::tuple before(codec.has_links, codec.holds_targets, codec.moves_targets);
    codec.has_links = is_link(*codec.type);
    codec.holds_targets = codec.is_target = is_target(*codec.type);
    for (const auto& [property, part] : codec.members) {
      codec.has_links = codec.has_links || part->has_links;
      if (raw(*property).accessor != nullptr) continue;
      codec.holds_targets = codec.holds_targets || part->holds_targets;
      codec.moves_targets = codec.moves_targets || part->moves_targets;
    }
    for (const Codec* part : codec.parts) {
      codec.has_links = codec.has_links || part->has_links;
      if (part->holds_targets && has_paths(codec)) codec.holds_targets = codec.moves_targets = true;
    }
    return before != std::tuple(codec.has_links, codec.holds_targets, codec.moves_targets);
  }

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
  /// The keys of the classes that links point to.
  std::set<std::uint64_t> linked_;
  Result<void> status_;
  Result<void> can_read_;
};

}  // namespace tain::detail::replication
