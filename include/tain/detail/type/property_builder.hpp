// Turns a class's outline into its property table. Nothing here is a template on the class.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tain/detail/type/foreign_checks.hpp>
#include <tain/detail/type/ops.hpp>
#include <tain/detail/type/outline_of.hpp>
#include <tain/detail/type/queries.hpp>
#include <tain/detail/type/spelling.hpp>

namespace tain::detail {

constexpr std::size_t count_methods(const Outline& outline, Flags roles) noexcept {
  std::size_t count = 0;
  for (std::size_t i = 0; i < outline.methods.count; ++i) {
    count += (outline.methods.first[i].marks->flags & roles) != 0 ? 1 : 0;
  }
  return count;
}

constexpr std::size_t count_properties(const Outline& outline) noexcept {
  std::size_t count = outline.members.count + count_methods(outline, flag::getter);
  for (const Parent& parent : outline.parents) count += raw(*parent.field->type).properties.count;
  return count;
}

/// The position of the class's own function that is the `role` of `property`, or the number of functions.
constexpr std::size_t find_method(const Outline& outline, Flags role, std::string_view property) noexcept {
  std::size_t at = 0;
  while (at < outline.methods.count && !outline.methods.first[at].marks->says(role, property)) ++at;
  return at;
}

template <std::size_t Count>
struct AccessorTable {
  constexpr explicit AccessorTable(const Outline& outline) noexcept {
    Accessor* next = entries;
    for (const Method& getter : outline.methods) {
      if ((getter.marks->flags & flag::getter) == 0) continue;
      Accessor& accessor = *next++;
      if (getter.call_data->problem.empty()) accessor.read = getter.call_data->invokers[0];
      const std::size_t at = find_method(outline, flag::setter, getter.marks->text(flag::getter));
      if (at == outline.methods.count) continue;
      const CallData& setter = *outline.methods.first[at].call_data;
      if (setter.problem.empty()) accessor.write = setter.invokers[setter.arity - setter.required];
    }
  }
  Accessor entries[Count]{};
};

/// Checks the former and retired names of properties or enumerators against each other and the present ones.
template <class Entry>
constexpr void check_former_names(const IndexBuilder<Entry>& index, const Marks& owner,
                                  Mistakes& mistakes) noexcept {
  for (std::uint32_t i = 0; i < index.count; ++i) {
    const auto& entry = raw(index.entries[i]);
    if ((entry.marks->flags & flag::renamed_from) == 0) continue;
    for (const Mark& mark : entry.marks->all()) {
      if (mark.role != flag::renamed_from) continue;
      // The name of the extras is no key in a file, so it may be the one that they were saved under.
      const std::uint32_t slot = index.slot_for(Name(mark.text));
      if ((slot != 0 && (slot != i + 1 || (entry.marks->flags & flag::as_extras) == 0)) ||
          owner.says(flag::retired, mark.text)) {
        mistakes.note(
            "@::% was renamed from \"%\", a name that is in use or retired; old saves could mean either",
            entry.name.text, mark.text);
      }
      for (std::uint32_t earlier = 0; earlier < i; ++earlier) {
        const auto& other = raw(index.entries[earlier]);
        if (other.marks->says(flag::renamed_from, mark.text)) {
          mistakes.note("@::% and % were both renamed from \"%\"; keep that name on one of them",
                        other.name.text, entry.name.text, mark.text);
        }
      }
    }
  }
  if ((owner.flags & flag::retired) == 0) return;
  for (const Mark& mark : owner.all()) {
    if (mark.role == flag::retired && index.slot_for(Name(mark.text)) != 0) {
      mistakes.note("@::% uses a retired name, which old saves still hold; choose another", mark.text);
    }
  }
}

inline constexpr const char* not_saved =
    "@::% is mandatory or as_number, but not a saved property; mark it saved, or remove that";

inline constexpr const char* not_a_property =
    "@::% is as_key, as_link or per_instance, but not a property; move that to a data member or a getter";

inline constexpr const char* misplaced_retyping =
    "@::% has as_enum or retired where there is no property; move that to a data member or a getter";

/// A container's table is linked lazily, so one in a record is taken to hold either.
constexpr bool may_hold_enum_or_duration(const TypeData& type) noexcept {
  if (type.shape == Shape::enumeration) return true;
  if (type.shape != Shape::record) return contents_for(type.shape) != Contents::nothing;
  for (const Property& property : type.properties.all()) {
    if (property.has(saved) && may_hold_enum_or_duration(raw(property.type()))) return true;
  }
  return false;
}

/// So is a record in a container, whose table may be the one that is being built.
constexpr bool may_hold_enum_or_duration(const Field& field) noexcept {
  const TypeData& type = raw(*field.type);
  return type.shape == Shape::record ? may_hold_enum_or_duration(type)
                                     : (field.leaves & ~(leaf::number | leaf::of_choices)) != 0;
}

class PropertyBuilder {
 public:
  constexpr PropertyBuilder(const Outline& outline, const Accessor* accessors, IndexBuilder<Property> index,
                            Mistakes& mistakes) noexcept
      : outline_(outline),
        accessors_(accessors),
        index_(index),
        mistakes_(mistakes),
        handed_down_(outline.marks->flags & (flag::class_wide | flag::transient)),
        has_unsaved_(outline.coverage.has_unlisted) {}

  /// Fills the table, and gives the traits that follow from it.
  constexpr Traits build() noexcept {
    if ((outline_.marks->flags & (flag::not_for_classes | flag::foreign_forms)) != 0) {
      mistakes_.note(
          "@ has an annotation that does nothing on a class; move it to the member that it is for");
    }
    for (const Parent& parent : outline_.parents) inherit(parent);
    const Method* method = outline_.methods.first;
    const Method* const last = method + outline_.methods.count;
    for (std::size_t i = 0; i <= outline_.members.count; ++i) {
      for (; method != last && method->members_before == i; ++method) add_getter(*method);
      if (i < outline_.members.count) add_member(outline_.members.first[i]);
    }
    for (const Method& other : outline_.methods) connect(other);
    if (((seen_ | outline_.marks->flags) & (flag::renamed_from | flag::retired)) != 0) {
      check_former_names(index_, *outline_.marks, mistakes_);
    }
    if ((seen_ & flag::as_key) != 0) check_key();
    if ((seen_ & flag::as_extras) != 0) traits_ |= check_extras(index_, mistakes_);
    if ((handed_down_ & flag::transient) == 0) judge_unsaved();
    if ((outline_.marks->flags & flag::versioned) != 0) traits_ |= trait::versioned;
    return traits_;
  }

 private:
  static constexpr Flags checked = flag::spelled | flag::foreign_forms | flag::audience | flag::named |
                                   flag::getter | flag::bounded | flag::renamed_from | flag::only_if_saved |
                                   flag::not_for_properties | flag::as_link | flag::retyping;

  constexpr void check_key() noexcept {
    const char* first = nullptr;
    for (std::uint32_t i = 0; i < index_.count; ++i) {
      const Property& property = index_.entries[i];
      if (!property.has(as_key)) continue;
      const char* const name = raw(property).name.text;
      const Kind kind = property.type().kind();
      if (first != nullptr) {
        mistakes_.note("@ has two keys, % and %; keep as_key on one of them", first, name);
      } else if (kind != Kind::integer && kind != Kind::string && kind != Kind::enumeration) {
        mistakes_.note(
            "@::% is as_key, but a path cannot spell it; a key is an integer, a string, an enum, or a type "
            "whose tain::Adapter gives one",
            name);
      } else if (property.has(transient) || (!property.has(saved) && (seen_ & flag::saved) != 0)) {
        mistakes_.note("@::% is as_key but not saved, so a loaded element would have no key; mark it saved",
                       name);
      }
      if (first == nullptr) first = name;
    }
  }

  constexpr void judge_unsaved() noexcept {
    if ((seen_ & flag::saved) == 0 && (has_unsaved_ || (base_traits_ & trait::hollow) != 0))
      traits_ |= trait::hollow;
    if (!outline_.coverage.is_chosen && (has_unsaved_ || (base_traits_ & trait::overlooks) != 0))
      traits_ |= trait::overlooks;
  }

  constexpr void inherit(const Parent& parent) noexcept {
    const TypeData& base = raw(*parent.field->type);
    if (!parent.field->problem.empty()) {
      mistakes_.note("@ has a base that is %; describe it, or leave it out of tain::bases",
                     parent.field->problem.data());
    } else if (base.shape != Shape::record) {
      mistakes_.note("@ derives from %, whose contents would not be saved; make that a member",
                     base.name.data());
    } else if (!parent.is_transient) {
      base_traits_ |= base.traits;
      if (outline_.coverage.is_whole && (base.traits & trait::overlooks) != 0)
        mistakes_.note(drops_base, base.name.data());
    }
    traits_ |= base.traits & (trait::setters | trait::links);
    for (const Property& inherited : base.properties.all()) {
      PropertyData property = raw(inherited);
      property.offset += static_cast<std::uint32_t>(parent.offset);
      property.key ^= base.key ^ outline_.key;
      if (property.write_key != no_direct_write) property.write_key = property.key;
      if (parent.is_transient)
        property.flags = static_cast<std::uint32_t>((property.flags | flag::transient) &
                                                    ~(flag::saved | flag::only_if_saved | flag::as_key));
      add(property);
    }
  }

  constexpr void check_annotations(const char* name, const Marks& marks, const Field& field,
                                   Flags flags) noexcept {
    if (name[0] == '\0' || name[0] == '$') {
      mistakes_.note("@ has a property named \"%\"; a name is not empty and does not start with $", name);
    }
    if ((flags & flag::bitmask) != 0) {
      mistakes_.note("@::% is marked bitmask, which does nothing on a property; move it to the enum", name);
    } else if ((flags & flag::not_for_properties) != 0) {
      mistakes_.note("@::% is marked exhaustive or versioned; move that to the class", name);
    }
    if ((flags & flag::retyping) != 0) {
      const auto& retyped = static_cast<const RetypedField&>(field);
      if (retyped.mistake[0] != '\0') mistakes_.note(retyped.mistake, name, retyped.detail);
    }
    if ((flags & (flag::owner_only | flag::initial_only)) != 0 && (flags & flag::replicated) == 0)
      mistakes_.note("@::% is owner_only or initial_only, but not replicated; mark it replicated", name);
    if ((flags & flag::skip_owner) != 0 &&
        (flags & (flag::replicated | flag::owner_only)) != flag::replicated)
      mistakes_.note("@::% is skip_owner, so it must be replicated and not owner_only", name);
    if ((flags & flag::bounded) != 0) {
      if ((field.leaves & leaf::number) == 0)
        mistakes_.note("@::% is bounded but holds no number; remove the bounds", name);
      if (!(marks.bounds->minimum() <= marks.bounds->maximum())) {
        mistakes_.note("@::% has a minimum above its maximum; write bounded(minimum, maximum)", name);
      }
    }
    if ((flags & (flag::spelled | flag::foreign_forms)) != 0)
      check_foreign_forms(name, marks, field, flags, mistakes_);
    if ((flags & (flag::renamed_from | flag::respelled | flag::class_wide | flag::transient)) ==
        flag::renamed_from) {
      mistakes_.note("@::% has a former name but is not saved; mark it saved", name);
    }
    if ((flags & flag::as_link) != 0) check_link(name, field);
    if ((flags & flag::only_if_saved) != 0 && (flags & flag::saved) == 0) {
      mistakes_.note(not_saved, name);
    } else if ((flags & flag::as_number) != 0 && field.problem.empty() && !may_hold_enum_or_duration(field)) {
      mistakes_.note("@::% is as_number but holds no enum or duration; remove as_number", name);
    }
  }

  constexpr void check_link(const char* name, const Field& field) noexcept {
    traits_ |= trait::links;
    if ((field.leaves & leaf::link) != 0) return;
    if (field.problem.empty()) {
      mistakes_.note(
          "@::% is as_link, but holds no raw pointer to a class that lacks a tain::Adapter; remove as_link",
          name);
    } else {
      mistakes_.note("@::% is as_link, which is for raw pointers to classes, but it is or holds %", name,
                     field.problem.data());
    }
  }

  constexpr PropertyData start(const char* name, const Marks* marks, const Field& field,
                               Flags implied) noexcept {
    Flags flags = marks->flags | implied | handed_down_;
    if ((flags & flag::transient) != 0) {
      // A member that says it is saved outweighs a transient class.
      flags &=
          (marks->flags & (flag::saved | flag::transient)) == flag::saved ? ~flag::transient : ~flag::saved;
    }
    if ((flags & (flag::saved | flag::transient | flag::getter)) == 0) has_unsaved_ = true;
    if ((flags & flag::read_only) != 0) flags &= ~flag::editable;
    if ((flags & flag::named) != 0) name = marks->text(flag::named);
    if ((flags & checked) != 0) check_annotations(name, *marks, field, flags);
    const std::uint64_t key = handle_key(outline_.key, raw(*field.type).key);
    const bool direct = (flags & (flag::bounded | flag::editable)) == flag::editable;
    return {Name(name), key,  direct ? key : no_direct_write, 0, static_cast<std::uint32_t>(flags),
            field.type, marks};
  }

  constexpr void add_member(const Member& member) noexcept {
    const Field& field = *member.field;
    const TypeData& type = raw(*field.type);
    PropertyData property = start(member.name, member.marks, field, member.implied_flags);
    property.offset = static_cast<std::uint32_t>(member.offset);
    if ((member.marks->flags & flag::function_roles) != 0) {
      mistakes_.note("@::% is a data member; its annotation belongs on a function", member.name);
    }
    if (type.shape == Shape::opaque) {
      // `transient` excuses the member from what its class hands down, but not from what it asks itself.
      const bool excused = (property.flags & flag::transient) != 0;
      if (!member.is_plain && (property.flags & flag::as_link) == 0 &&
          ((excused ? member.marks->flags & ~flag::saved : property.flags) & flag::class_wide) != 0) {
        mistakes_.note(
            field.problem == link_problem
                ? "@::% is or holds a raw pointer; mark it transient, mark it as_link if its object is saved "
                  "with it, or give the pointer a tain::Adapter"
            : has_advice(field.problem)
                ? "@::% is or holds %"
                : "@::% is or holds %; mark it transient, describe the type, or give it a tain::Adapter",
            member.name, field.problem.data());
      }
      property.flags &= ~std::uint32_t{flag::editable | flag::replicated};
    } else if (member.is_bit_field) {
      without_address(property, member.bits);
    } else if ((member.offset % type.alignment != 0 || outline_.alignment < type.alignment) &&
               (type.traits & trait::trivial) != 0) {
      without_address(property, &unaligned_accessor);
    }
    add(property);
  }

  constexpr void add_getter(const Method& getter) noexcept {
    if ((getter.marks->flags & flag::getter) == 0) return;
    const Accessor* const accessor = accessors_++;
    const CallData& call_data = *getter.call_data;
    if (!call_data.problem.empty()) return;
    if (!call_data.is_const || call_data.arity != 0 || call_data.result_key == 0 || call_data.is_fallible) {
      mistakes_.note("@::% is a getter, so it must be const, take nothing and return the value", getter.name);
      return;
    }
    const char* const name = getter.marks->text(flag::getter);
    PropertyData property = start(name, getter.marks, *call_data.value, 0);
    if (find_method(outline_, flag::setter, name) == outline_.methods.count) {
      if ((getter.marks->flags & (flag::editable | flag::saved | flag::replicated)) != 0) {
        mistakes_.note("@::% is editable or saved but has no setter(\"%\"); add one", name, name);
      } else if ((property.flags & flag::saved) != 0 && (property.flags & flag::only_if_saved) != 0) {
        mistakes_.note(not_saved, name);
      }
      property.flags = static_cast<std::uint32_t>((property.flags & ~flag::class_wide) | flag::read_only);
    } else {
      traits_ |= trait::setters;
      if ((property.flags & (flag::saved | flag::transient)) == 0) has_unsaved_ = true;
    }
    without_address(property, accessor);
    add(property);
  }

  static constexpr void without_address(PropertyData& property, const Accessor* accessor) noexcept {
    property.accessor = accessor;
    property.key ^= 1U;
    property.write_key = no_direct_write;
  }

  constexpr void add(const PropertyData& property) noexcept {
    seen_ |= property.flags;
    const TypeData& type = raw(*property.type);
    if (type.kind > Kind::string) {
      traits_ |= trait::nests | (type.traits & (trait::links | trait::immovable));
      if ((property.flags & flag::saved) != 0) {
        traits_ |= type.shape == Shape::opaque ? trait::unsavable
                                               : type.traits & (trait::after_load | trait::sparse);
        if ((property.marks->flags & flag::tagged_by) != 0) traits_ |= trait::tagged;
      }
    }
    if (!index_.add(property)) {
      mistakes_.note("@ has two properties called \"%\"; give one of them another with named(\"...\")",
                     property.name.text);
    }
  }

  /// A getter whose property is missing has a mistake of its own, which is the one to report.
  [[nodiscard]] constexpr bool has_getter(const char* name) const noexcept {
    return find_method(outline_, flag::getter, name) != outline_.methods.count;
  }

  /// Checks the property names that a setter or an on_change hook gives, and ties them to their properties.
  constexpr void connect(const Method& method) noexcept {
    if ((method.marks->flags & flag::only_if_saved) != 0 && (method.marks->flags & flag::getter) == 0)
      mistakes_.note(not_saved, method.name);
    if ((method.marks->flags & flag::only_on_properties) != 0 && (method.marks->flags & flag::getter) == 0)
      mistakes_.note(not_a_property, method.name);
    if ((method.marks->flags & (flag::spelled | flag::foreign_forms)) != 0 &&
        (method.marks->flags & flag::getter) == 0)
      refuse_foreign_forms(method.name, *method.marks, mistakes_);
    if ((method.marks->flags & flag::retyping) != 0 && (method.marks->flags & flag::getter) == 0)
      mistakes_.note(misplaced_retyping, method.name);
    for (const Mark& mark : method.marks->all()) {
      if (mark.role == flag::setter) check_setter(method, mark.text);
      if ((mark.role & (flag::on_replicated | flag::element_hooks)) != 0) check_notified(method, mark.text);
      if (mark.role != flag::on_change) continue;
      if (const std::size_t slot = index_.slot_for(Name(mark.text)); slot != 0) {
        raw(index_.entries[slot - 1]).write_key = no_direct_write;
      } else if (!has_getter(mark.text)) {
        mistakes_.note("@::% watches \"%\", which is not a property of @; check the name", method.name,
                       mark.text);
      }
    }
  }

  constexpr void check_notified(const Method& hook, const char* name) noexcept {
    const std::size_t slot = index_.slot_for(Name(name));
    if (slot == 0 && has_getter(name)) return;
    if (slot == 0 || !index_.entries[slot - 1].has(replicated)) {
      mistakes_.note("@::% watches \"%\", which is not a replicated property of @; check the name", hook.name,
                     name);
    } else if ((hook.marks->flags & flag::on_replicated) != 0 && hook.call_data->arity == 1 &&
               hook.call_data->parameters_key !=
                   next_parameter_key(0, raw(index_.entries[slot - 1].type()).key)) {
      mistakes_.note("@::% gets the old value of \"%\", so it must take that property's type", hook.name,
                     name);
    }
  }

  constexpr void check_setter(const Method& setter, const char* name) noexcept {
    const std::size_t getter = find_method(outline_, flag::getter, name);
    if (getter == outline_.methods.count) {
      mistakes_.note("@::% sets \"%\", which no getter of @ defines; check the name", setter.name, name);
      return;
    }
    const CallData& call_data = *setter.call_data;
    const CallData& reader = *outline_.methods.first[getter].call_data;
    if (!call_data.problem.empty() || !reader.problem.empty()) return;
    if (call_data.is_static || call_data.arity != 1 || call_data.result_key != 0 || call_data.is_fallible ||
        call_data.parameters_key != next_parameter_key(0, reader.result_key)) {
      mistakes_.note(
          "@::% is a setter, so it must return void and take the type that the getter of \"%\" returns",
          setter.name, name);
    }
    if (&setter != outline_.methods.first + find_method(outline_, flag::setter, name)) {
      mistakes_.note("@::% is a second setter of \"%\"; keep one", setter.name, name);
    }
    if ((setter.marks->flags & (flag::class_wide | flag::bounded | flag::renamed_from | flag::transient)) !=
        0) {
      mistakes_.note("@::% is a setter; the annotations of \"%\" belong on its getter", setter.name, name);
    }
  }

  const Outline& outline_;
  const Accessor* accessors_;
  IndexBuilder<Property> index_;
  Mistakes& mistakes_;
  Flags handed_down_;
  bool has_unsaved_;  // data of its own that is neither saved nor transient
  Traits base_traits_ = 0;
  Flags seen_ = 0;
  Traits traits_ = 0;
};

template <std::size_t Count>
struct PropertyDraft {
  constexpr PropertyDraft(const Outline& outline, const Accessor* accessors, Mistakes found = {}) noexcept {
    traits = PropertyBuilder(outline, accessors, table.builder(), found).build();
    mistakes = found.count;
  }
  IndexStorage<Property, Count> table;
  std::size_t mistakes = 0;
  Traits traits = 0;
};

}  // namespace tain::detail
