// The backend for compilers with reflection: decides what a class is, and checks its lists against it.
#pragma once

#include <cstddef>
#include <meta>
#include <string_view>
#include <type_traits>
#include <vector>

#include <tain/detail/describe/listed.hpp>
#include <tain/detail/describe/outline.hpp>
#include <tain/detail/describe/reflection_members.hpp>
#include <tain/detail/describe/reflection_names.hpp>
#include <tain/detail/describe/standard.hpp>

namespace tain::detail {

consteval const Marks* marks_on(Info type, Info listed_pack) {
  std::vector<Info> values = template_arguments_of(dealias(listed_pack));
  for (const Info annotation : annotations_of(dealias(type))) values.push_back(constant_of(annotation));
  return extract<const Marks*>(substitute(^^marks_address, values));
}

consteval const Marks* marks_on(Info type) {
  Mistake none;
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
  if constexpr (Listed<T> || Marked<T>) {
    return decltype(bases_in(heading_of<T>())){};
  } else {
    return typename[:bases_list(^^T):]{};
  }
}

/// What a class and its bases contain. Once `annotated` is set the rest is not looked at.
struct ClassContents {
  bool annotated = false;
  bool has_data = false;
  bool has_private_data = false;
};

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
  for (const Info base : bases_of(type, everywhere)) merge(contents_of(type_of(base)), is_public(base));
  return found;
}

template <class T>
inline constexpr ClassContents class_contents = contents_of(dealias(^^T));

consteval bool is_all_public(Info type) {
  return !has_inaccessible_nonstatic_data_members(type, std::meta::access_context::unprivileged()) &&
         bases_of(type, everywhere).size() == 0;
}

template <class T>
consteval std::string_view find_undescribed() {
  if constexpr (__is_enum(T) || Listed<T> || Marked<T> || Dynamic<T>) {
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
inline constexpr bool is_notable_base = undescribed<Base>.empty()
                                            ? Dynamic<Base> || Listed<Base> ||
                                                  class_contents<Base>.annotated ||
                                                  class_contents<Base>.has_data
                                            : standard_family<Base> > Standard::other || has_adapter<Base>();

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

template <class Base>
inline constexpr bool is_interface = std::is_polymorphic_v<Base> && undescribed<Base>.empty();

consteval void walk_bases(OutlineBuilder& out, Info type, bool plain) {
  const std::vector<Info> bases = bases_of(type, everywhere);
  for (std::size_t i = 0, count = bases.size(); i < count; ++i) {
    const Info base = bases[i];
    const Info stored = is_virtual(base) ? ^^VirtualBase : type_of(base);
    if (!is_virtual(base)) {
      if (!is_notable(base) && !instance_of<bool>(^^is_interface, {
                                                                      stored}))
        continue;
      out.parents.add({field_for(stored), static_cast<std::size_t>(offset_of(base).bytes)});
    } else if (is_notable(base) && plain) {
      out.members.add({.name = name_of(base),
                       .marks = &marks_of<>,
                       .field = field_for(stored),
                       .is_plain = true,
                       .implied_flags = flag::editable | flag::saved});
    } else if (is_notable(base)) {
      out.mistake.note("@ has the virtual base %, which has no fixed offset; make it an ordinary base",
                       name_of(base));
    }
  }
}

template <class... Base>
consteval void check_bases(OutlineBuilder& out, Info type, Bases<Base...> /*unused*/) {
  for (const Info base : bases_of(type, everywhere)) {
    const Info found = dealias(type_of(base));
    if (found == ^^Object || ((found == dealias(^^Base)) || ...) || !is_notable(base)) continue;
    out.mistake.note("@ leaves its base % out of its list; add it to tain::bases", name_of(base));
  }
}

/// Finds names in a list. Each search starts after the last match, so a list in order takes linear time.
template <class Entry>
class ListSearch {
 public:
  consteval explicit ListSearch(const EntryBuffer<Entry>& list) : list_(list) {}

  consteval const Entry* find(Info entity) {
    const std::string_view name = identifier_of(entity);
    for (std::size_t tried = 0; tried < list_.count; ++tried) {
      const Entry& entry = list_.entries[next_];
      next_ = (next_ + 1) % list_.count;
      if (entry.name == name) return &entry;
    }
    return nullptr;
  }

 private:
  const EntryBuffer<Entry>& list_;
  std::size_t next_ = 0;
};

consteval void check_unannotated(OutlineBuilder& out, Info member) {
  if (annotations_of(member).empty()) return;
  out.mistake.note("@::% has annotations, but @ is described by a list; move them into the list",
                   identifier_of(member).data());
}

consteval void check_listed_enumerators(OutlineBuilder& out, Info type, bool partial) {
  if (out.constants.count > out.constants.room) return;
  ListSearch<Constant> list(out.constants);
  for (const Info enumerator : enumerators_of(type)) {
    check_unannotated(out, enumerator);
    if (partial || list.find(enumerator) != nullptr) continue;
    out.mistake.note("@::% is missing from its TAIN_ENUM list; add it, or write (@, tain::partial)",
                     identifier_of(enumerator).data());
  }
}

consteval void check_listed_members(OutlineBuilder& out, Info scope, bool partial) {
  if (out.members.count > out.members.room) return;
  ListSearch<Member> list(out.members);
  for (const Info member : nonstatic_data_members_of(scope, everywhere)) {
    const bool is_union = !has_identifier(member) && is_union_type(type_of(member));
    if (!has_identifier(member) && !is_union) {
      check_listed_members(out, type_of(member), partial);
      continue;
    }
    std::vector<Info> names;
    is_union ? collect_named(member, names) : names.push_back(member);
    bool listed = partial || names.empty();
    for (const Info name : names) {
      check_unannotated(out, name);
      listed = listed || list.find(name) != nullptr;
    }
    if (listed) continue;
    out.mistake.note("@::% is missing from its TAIN_DESCRIBE list; add it, or write (@, tain::partial)",
                     identifier_of(names[0]).data());
  }
}

/// A class that only has annotations of its own is not a plain struct, yet nothing in it is a property.
consteval void check_has_property(OutlineBuilder& out, Info type) {
  if (out.members.count + out.methods.count + out.parents.count != 0) return;
  const std::vector<Info> members = nonstatic_data_members_of(type, everywhere);
  if (members.empty() || !has_identifier(members[0])) return;
  out.mistake.note("@::% is not a property, nor is any other member; mark the members or the class saved",
                   identifier_of(members[0]).data());
}

/// Outlines a class that has neither a list nor TAIN_CLASS.
consteval void outline_class(OutlineBuilder& out, Info type, Flags flags, FieldFinder finder, bool dynamic) {
  // Finding a property proves that the struct is not plain, which saves looking through it first.
  MemberWalk(out, type, flags, finder, false, false).walk(type, 0);
  const bool bare = !dynamic && out.members.count + out.methods.count == 0;
  const bool plain = bare && !contents_of(type).annotated;
  walk_bases(out, type, plain);
  if (plain) {
    MemberWalk(out, type, flags, finder, true, false).walk(type, 0);
  } else if (bare) {
    check_has_property(out, type);
  }
}

template <class T>
consteval void outline(OutlineBuilder& out) {
  const Info type = dealias(^^T);
  const Flags flags = class_marks<T>->flags;
  if constexpr (!__is_enum(T) && !Listed<T> && !Marked<T>) {
    outline_class(out, type, flags, find_field<>, Dynamic<T>);
  } else {
    const bool partial = (flags & flag::partial) != 0;
    if constexpr (Listed<T>) outline_list<T>(out);
    if constexpr (__is_enum(T)) {
      Listed<T> ? check_listed_enumerators(out, type, partial) : walk_enumerators<T>(out);
    } else {
      Listed<T> ? check_listed_members(out, type, partial)
                : MemberWalk(out, type, flags, find_field<>, false, true).walk(type, 0);
      using List = decltype(direct_bases<T>());
      outline_listed_bases<T>(out, List{});
      if (!partial) check_bases(out, type, List{});
    }
  }
}

}  // namespace tain::detail
