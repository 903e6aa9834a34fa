// Under reflection: decides whether a class can have a table, and what it takes from each of its bases.
#pragma once

#include <cstddef>
#include <memory>
#include <meta>
#include <string_view>
#include <type_traits>
#include <vector>

#include <tain/detail/describe/listed.hpp>
#include <tain/detail/describe/outline.hpp>
#include <tain/detail/describe/reflection_members.hpp>
#include <tain/detail/describe/standard.hpp>

namespace tain::detail {

/// What a class and its bases contain. Once `annotated` is set the rest is not looked at.
struct ClassContents {
  bool annotated = false;
  bool has_data = false;
  bool has_private_data = false;
};

template <class T>
inline constexpr bool has_list = Listed<T>;

consteval bool is_transient_base(Info base) {
  Mistakes none;
  return (marks_from(annotations_of(base), "", none)->flags & flag::transient) != 0;
}

/// What std::enable_shared_from_this holds is set anew by whatever owns the object.
consteval bool is_sharing_base(Info type) {
  return has_template_arguments(type) && template_of(type) == ^^std::enable_shared_from_this;
}

consteval ClassContents contents_of(Info type) {
  ClassContents found;
  const auto merge = [&](const ClassContents& part, bool is_open) {
    found.annotated |= part.annotated;
    found.has_data |= part.has_data;
    found.has_private_data |= part.has_private_data || (part.has_data && !is_open);
  };
  if (!annotations_of(type).empty()) return {.annotated = true};
  for (const Info member : nonstatic_data_members_of(type, everywhere)) {
    if (!annotations_of(member).empty()) return {.annotated = true};
    merge(has_identifier(member) ? ClassContents{.has_data = true} : contents_of(type_of(member)),
          is_public(member));
  }
  for (const Info member : members_of(type, everywhere)) {
    const bool annotated = (is_function(member) || is_variable(member)) && !annotations_of(member).empty();
    const bool marked =
        is_type_alias(member) && has_identifier(member) && identifier_of(member) == "TainHeading";
    if (annotated || marked) return {.annotated = true};
  }
  for (const Info base : bases_of(type, everywhere)) {
    const Info stored = dealias(type_of(base));
    if (!annotations_of(base).empty()) return {.annotated = true};
    if (is_sharing_base(stored)) continue;
    // A list answers for its class's private data.
    const bool is_listed = instance_of<bool>(^^has_list, {
                                                             stored});
    merge(is_listed ? ClassContents{.has_data = !is_empty_type(stored)} : contents_of(stored),
          is_public(base));
  }
  return found;
}

template <class T>
inline constexpr ClassContents class_contents = contents_of(dealias(^^T));

consteval bool is_all_public(Info type) {
  return !has_inaccessible_nonstatic_data_members(type, std::meta::access_context::unprivileged()) &&
         bases_of(type, everywhere).size() == 0;
}

template <class T>
inline constexpr UnionFault fault_in_union = UnionSurvey::fault_of(dealias(^^T), chosen_member(dealias(^^T)));

/// A list picks a member of its own, and is checked with it.
template <class T>
concept RefusedUnion = __is_union(T) && !Listed<T> && fault_in_union<T> != UnionFault::none;

template <class T>
consteval std::string_view find_undescribed() {
  if constexpr (RefusedUnion<T>) {
    return union_problem(fault_in_union<T>);
  } else if constexpr (__is_enum(T) || Listed<T> || Marked<T> || Dynamic<T>) {
    return {};
  } else if constexpr (standard_family<T> != Standard::none) {
    return "a standard type that Tain does not know";
  } else if constexpr (is_all_public(^^T)) {
    return {};
  } else {
    return class_contents<T>.has_private_data && !class_contents<T>.annotated
               ? "a class with private data and no annotation"
               : "";
  }
}

/// Why the class or enum has no table, or empty.
template <class T>
inline constexpr std::string_view undescribed = find_undescribed<T>();

/// A base that belongs in its derived class's table. One that Tain does not know is ignored, except a
/// container or a type with an adapter, which the table builder refuses because its contents would go
/// unsaved.
template <class Base>
consteval bool find_notable() {
  if constexpr (Dynamic<Base> || Listed<Base>) {
    return true;
  } else if constexpr (undescribed<Base>.empty()) {
    return class_contents<Base>.annotated || class_contents<Base>.has_data;
  } else {
    return standard_family<Base> > Standard::other || has_adapter<Base>();
  }
}

template <class Base>
inline constexpr bool is_notable_base = find_notable<Base>();

template <class Base>
inline constexpr bool is_record_base = undescribed<Base>.empty() && !has_adapter<Base>();

template <class Base>
inline constexpr const char* name_address = NameOf<Base>::value.text.data();

consteval bool is_notable(Info base) {
  return instance_of<bool>(^^is_notable_base, {
                                                  type_of(base)});
}
consteval const char* name_of(Info base) {
  return instance_of<const char*>(^^name_address, {
                                                      type_of(base)});
}

/// A transient base still gives the class its properties and functions, if it can.
consteval bool gives_properties(Info base) {
  return !is_virtual(base) && instance_of<bool>(^^is_record_base, {
                                                                      type_of(base)});
}

template <class Base>
inline constexpr bool is_interface = std::is_polymorphic_v<Base> && undescribed<Base>.empty();

/// The base is not in the class's table, and nobody has said that it is transient.
consteval void leave_out(OutlineBuilder& out, Info base) {
  const Info type = dealias(type_of(base));
  if (is_empty_type(type) || is_sharing_base(type)) return;
  if (const ClassContents contents = contents_of(type); !contents.has_data && !contents.annotated) return;
  out.coverage.has_unlisted = true;
  if (out.coverage.is_whole) out.mistakes.note(drops_base, name_of(base));
}

consteval void add_virtual_base(OutlineBuilder& out, Info base, bool plain) {
  if (!plain || contents_of(dealias(type_of(base))).annotated) {
    out.mistakes.note("@ has the virtual base %, which has no fixed offset; make it an ordinary base",
                      name_of(base));
    return;
  }
  // Not a constant, or GCC would make the call here and now, before the table builder is defined.
  Info stand_in = ^^VirtualBase;
  Member opaque{.name = name_of(base), .marks = &marks_of<>, .field = field_for(stand_in)};
  make_plain(opaque);
  out.members.add(opaque);
}

consteval void walk_bases(OutlineBuilder& out, Info type, bool plain) {
  const std::vector<Info> bases = bases_of(type, everywhere);
  for (std::size_t i = 0, count = bases.size(); i < count; ++i) {
    const Info base = bases[i];
    const Info stored = type_of(base);
    const bool is_transient = is_transient_base(base);
    if (is_transient && !gives_properties(base)) continue;
    const bool notable = is_notable(base);
    if (!is_virtual(base) && (notable || instance_of<bool>(^^is_interface, {
                                                                               stored}))) {
      out.parents.add({field_for(stored), static_cast<std::size_t>(offset_of(base).bytes), is_transient});
    } else if (notable) {
      add_virtual_base(out, base, plain);
    } else {
      leave_out(out, base);
    }
  }
}

/// Compares the class's bases with `list`, a Bases<...> whose types are among its parents already.
consteval void check_bases(OutlineBuilder& out, Info type, Info list, bool partial) {
  const std::vector<Info> listed = template_arguments_of(dealias(list));
  for (const Info base : bases_of(type, everywhere)) {
    const Info found = dealias(type_of(base));
    if (found == ^^Object) continue;
    bool is_listed = false;
    for (const Info entry : listed) is_listed = is_listed || dealias(entry) == found;
    const bool is_transient = is_transient_base(base);
    if (is_listed) {
      for (std::size_t i = 0; is_transient && i < out.parents.count && i < out.parents.room; ++i)
        out.parents.entries[i].is_transient |= out.parents.entries[i].field == field_for(found);
    } else if (is_transient && !gives_properties(base)) {
      continue;
    } else if (!partial && is_notable(base)) {
      out.mistakes.note("@ leaves its base % out of its list; add it to tain::bases", name_of(base));
    } else if (!is_transient) {
      leave_out(out, base);
    }
  }
}

}  // namespace tain::detail
