// The backend for compilers with reflection: outlines a class or enum, however it is described.
#pragma once

#include <meta>
#include <vector>

#include <tain/detail/describe/listed.hpp>
#include <tain/detail/describe/outline.hpp>
#include <tain/detail/describe/reflection_bases.hpp>
#include <tain/detail/describe/reflection_lists.hpp>
#include <tain/detail/describe/reflection_members.hpp>
#include <tain/detail/describe/reflection_names.hpp>

namespace tain::detail {

consteval const Marks* marks_on(Info type, Info listed_pack) {
  std::vector<Info> values = template_arguments_of(dealias(listed_pack));
  for (const Info annotation : annotations_of(dealias(type))) values.push_back(constant_of(annotation));
  return extract<const Marks*>(substitute(^^marks_address, values));
}

consteval const Marks* marks_on(Info type) {
  Mistakes none;
  return marks_from(annotations_of(dealias(type)), "", none);
}

template <class T>
inline constexpr const Marks* class_marks = marks_on(^^T);
template <class T>
  requires Listed<T> || Marked<T>
inline constexpr const Marks* class_marks<T> =
    marks_on(^^T, ^^typename decltype(heading_of<T>())::Annotations);

consteval Info bases_list(Info type) {
  std::vector<Info> types = bases_of(dealias(type), everywhere);
  for (Info& base : types) base = type_of(base);
  return substitute(^^Bases, types);
}

template <class T>
consteval auto direct_bases() {
  using Annotations = typename decltype(heading_of<T>())::Annotations;
  if constexpr ((Listed<T> || Marked<T>) && (Annotations::flags & flag::and_the_rest) == 0) {
    return decltype(bases_in(heading_of<T>())){};
  } else {
    return typename[:bases_list(^^T):]{};
  }
}

/// A class that only has annotations of its own and is not plain, so that nothing in it is a property.
consteval void check_has_property(OutlineBuilder& out, Info type) {
  if (out.members.count + out.methods.count + out.parents.count + out.mistakes.count != 0) return;
  const std::vector<Info> members = nonstatic_data_members_of(type, everywhere);
  if (members.empty() || !has_identifier(members[0])) return;
  out.mistakes.note("@::% is not a property, nor is any other member; mark the members or the class saved",
                    identifier_of(members[0]).data());
}

/// Outlines a class that has neither a list nor TAIN_CLASS.
consteval void outline_class(OutlineBuilder& out, Info type, Flags flags, FieldFinder finder, bool dynamic) {
  MemberWalk members(out, type, flags, finder, false);
  members.walk();
  const bool plain = !dynamic && members.found_plain();
  if (plain) {
    // Only now may the unannotated members' types be given tables, so it starts again.
    out.members.count = out.methods.count = out.mistakes.count = 0;
    out.coverage = {};
  }
  out.coverage.is_whole = promises_whole(flags, false);
  walk_bases(out, type, plain);
  if (plain) {
    members.take_public();
    members.walk();
  }
  if ((flags & flag::and_the_rest) != 0) out.mistakes.note(only_in_lists);
  if (!plain && !dynamic && (flags & flag::transient) == 0) check_has_property(out, type);
}

/// The same for one with TAIN_CLASS, apart from its bases.
consteval void outline_marked(OutlineBuilder& out, Info type, Flags flags, FieldFinder finder, bool dynamic) {
  MemberWalk members(out, type, flags, finder, true);
  members.walk();
  if (!dynamic && members.found_plain()) make_plain(out.members);
  out.coverage.is_whole = promises_whole(flags, false);
  if ((flags & flag::and_the_rest) != 0) out.mistakes.note(only_in_lists);
}

template <class T>
consteval void outline_described(OutlineBuilder& out) {
  const Info type = dealias(^^T);
  constexpr Flags flags = class_marks<T>->flags;
  constexpr bool partial = (flags & flag::partial) != 0;
  if constexpr (Listed<T>) out.coverage = {.is_chosen = true, .is_whole = promises_whole(flags, true)};
  if constexpr (Listed<T> && (flags & flag::and_the_rest) != 0) {
    walk_bases(out, type, true);
    outline_with_the_rest<T>(out, MemberWalk(out, type, flags, find_field<>, false));
  } else {
    using List = decltype(direct_bases<T>());
    if constexpr (Listed<T>) {
      outline_list<T>(out);
      constexpr bool leaves_out = partial || (flags & flag::transient) != 0;
      // Asking for the members of a template's instance instantiates each of its functions that returns auto,
      // and it may have some that do not compile. So a list that need not be complete does without.
      if (!leaves_out || !is_instantiated(type)) check_listed_members(out, type, leaves_out);
      if (partial) out.coverage.has_unlisted = has_room_for_data<T>();
    } else {
      outline_marked(out, type, flags, find_field<>, Dynamic<T>);
    }
    outline_listed_bases<T>(out, List{});
    if (!Listed<T> || !partial) check_bases(out, type, ^^List, partial);
  }
}

/// It can be asked while the class's own outline is being made, as for a class that holds a list of itself.
template <class T>
consteval bool declares_factory() {
  if constexpr (Listed<T>) {
    FactorySink<T> sink;
    tain_list(Tag<T>{}, sink);
    return sink.is_found;
  } else {
    Mistakes none;
    for (const Info member : members_of(dealias(^^T), everywhere)) {
      if (is_function(member) &&
          (marks_from(annotations_of(member), "", none)->flags & flag::as_factory) != 0)
        return true;
    }
    return false;
  }
}

template <class T>
consteval void outline(OutlineBuilder& out) {
  if constexpr (__is_enum(T) && Listed<T>) {
    outline_list<T>(out);
    check_listed_enumerators(out, dealias(^^T), (class_marks<T>->flags & flag::partial) != 0);
  } else if constexpr (__is_enum(T)) {
    walk_enumerators<T>(out);
  } else if constexpr (Listed<T> || Marked<T>) {
    outline_described<T>(out);
    if constexpr (__is_union(T) && Listed<T>) check_listed_union(out, dealias(^^T));
  } else {
    outline_class(out, dealias(^^T), class_marks<T>->flags, find_field<>, Dynamic<T>);
  }
}

}  // namespace tain::detail
