// Under reflection: checks a TAIN_DESCRIBE or TAIN_ENUM list against its type, and adds the rest where it
// asks.
#pragma once

#include <cstddef>
#include <meta>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/describe/listed.hpp>
#include <tain/detail/describe/outline.hpp>
#include <tain/detail/describe/reflection_members.hpp>

namespace tain::detail {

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
  out.mistakes.note("@::% has annotations, but @ is described by a list; move them into the list",
                    identifier_of(member).data());
}

consteval void check_listed_enumerators(OutlineBuilder& out, Info type, bool partial) {
  if (out.constants.count > out.constants.room) return;
  ListSearch<Constant> list(out.constants);
  for (const Info enumerator : enumerators_of(type)) {
    check_unannotated(out, enumerator);
    if (partial || list.find(enumerator) != nullptr) continue;
    out.mistakes.note("@::% is missing from its TAIN_ENUM list; add it, or write (@, tain::partial)",
                      identifier_of(enumerator).data());
  }
}

/// Whether the class is an instance of a template, or lies inside one.
consteval bool is_instantiated(Info type) {
  for (; is_type(type); type = parent_of(type)) {
    if (has_template_arguments(type)) return true;
  }
  return false;
}

/// The names of a data member: its own, or those in an anonymous struct or union.
consteval std::vector<Info> names_in(Info member) {
  std::vector<Info> names;
  has_identifier(member) ? names.push_back(member) : collect_named(member, names);
  return names;
}

/// The first member of a union that the list has a name of and does not call transient, or null.
consteval Info listed_member(Info union_type, ListSearch<Member>& list) {
  for (const Info member : nonstatic_data_members_of(union_type, everywhere)) {
    for (const Info name : names_in(member)) {
      const Member* const entry = list.find(name);
      if (entry != nullptr && (entry->marks->flags & flag::transient) == 0) return member;
    }
  }
  return {};
}

/// Calls `visit(member, start, name, entry)` for each data member. `start` is the offset of the anonymous
/// struct that holds it, and `entry` is null unless it is listed. Any one of its members stands for a union,
/// but of an anonymous struct that takes all the names.
template <class Visit>
consteval void match_members(OutlineBuilder& out, Info scope, std::size_t start, ListSearch<Member>& list,
                             const Visit& visit) {
  Info only{};
  if (is_union_type(scope)) only = listed_member(scope, list);
  if (is_union_type(scope) && only == Info{}) only = chosen_member(scope);
  for (const Info member : nonstatic_data_members_of(scope, everywhere)) {
    if (only != Info{} && member != only) {
      for (const Info name : names_in(member)) check_unannotated(out, name);
      continue;
    }
    if (!has_identifier(member) &&
        (!is_union_type(type_of(member)) || listed_member(type_of(member), list) != Info{})) {
      match_members(out, type_of(member), start + static_cast<std::size_t>(offset_of(member).bytes), list,
                    visit);
      continue;
    }
    const std::vector<Info> names = names_in(member);
    const Member* entry = nullptr;
    for (const Info name : names) {
      check_unannotated(out, name);
      if (entry == nullptr) entry = list.find(name);
    }
    if (!names.empty()) visit(member, start, identifier_of(names[0]).data(), entry);
  }
}

/// The list of a named union must name one member, which keeps all the others.
consteval void check_listed_union(OutlineBuilder& out, Info type) {
  if (out.members.count > out.members.room) return;
  ListSearch<Member> list(out.members);
  const Info listed = listed_member(type, list);
  if (listed == Info{}) return;
  if (const UnionFault fault = UnionSurvey::fault_of(type, listed); fault != UnionFault::none)
    return out.mistakes.note("@ is %", union_problem(fault));
  if (out.members.count > names_in(listed).size()) out.mistakes.note(lists_overlap);
}

consteval void check_listed_members(OutlineBuilder& out, Info type, bool partial) {
  if (out.members.count > out.members.room) return;
  // Searching for what a partial list lacks would take quadratic time.
  const EntryBuffer<Member> nothing;
  ListSearch<Member> list(partial ? nothing : out.members);
  match_members(out, type, 0, list, [&](Info, std::size_t, const char* name, const Member* entry) consteval {
    if (partial || entry != nullptr) return;
    out.mistakes.note("@::% is missing from its TAIN_DESCRIBE list; add it, or write (@, tain::partial)",
                      name);
  });
}

/// Adds the members in the order of their declarations: those in the list as it says, and the rest as plain.
template <class T>
consteval void outline_with_the_rest(OutlineBuilder& out, MemberWalk rest) {
  OutlineBuilder counter;
  outline_list<T>(counter);
  const std::size_t count = counter.members.count;
  // Not vectors, each type of which would cost every file milliseconds.
  EntryBuffer<Member> listed{new Member[count + 1], count};
  bool* const taken = new bool[count + 1]{};
  std::swap(out.members, listed);
  outline_list<T>(out);
  std::swap(out.members, listed);

  rest.take_public();
  ListSearch<Member> list(listed);
  match_members(
      out, dealias(^^T), 0, list,
      [&](Info member, std::size_t start, const char* name, const Member* entry) consteval {
        if (entry != nullptr) {
          out.members.add(*entry);
          taken[entry - listed.entries] = true;
        } else if (is_public(member)) {
          rest.add(member, start);
        } else if (is_state(type_of(member))) {
          out.coverage.has_unlisted = true;
          if (out.coverage.is_whole)
            out.mistakes.note(
                "@::% is not public, so and_the_rest would lose it; to leave it out, add tain::partial",
                name);
        }
      });
  // A base's member, or a second entry for one member.
  for (std::size_t i = 0; i < count; ++i) {
    if (!taken[i]) out.members.add(listed.entries[i]);
  }
  for (std::size_t i = 0; i < out.methods.count && i < out.methods.room; ++i)
    out.methods.entries[i].members_before = out.members.count;
  delete[] listed.entries;
  delete[] taken;
}

}  // namespace tain::detail
