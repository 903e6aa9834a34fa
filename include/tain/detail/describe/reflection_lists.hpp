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

/// A data member, or an anonymous union, which any one of its names stands for in a list.
struct Listable {
  Info member;
  std::size_t start;  // of the anonymous struct that holds it
  const char* name;
  const Member* entry;  // null unless it is listed
};

consteval void match_members(OutlineBuilder& out, Info scope, std::size_t start, ListSearch<Member>& list,
                             std::vector<Listable>& found) {
  for (const Info member : nonstatic_data_members_of(scope, everywhere)) {
    if (!has_identifier(member) && !is_union_type(type_of(member))) {
      match_members(out, type_of(member), start + static_cast<std::size_t>(offset_of(member).bytes), list,
                    found);
      continue;
    }
    std::vector<Info> names;
    has_identifier(member) ? names.push_back(member) : collect_named(member, names);
    if (names.empty()) continue;
    Listable listable{member, start, identifier_of(names[0]).data(), nullptr};
    for (const Info name : names) {
      check_unannotated(out, name);
      if (listable.entry == nullptr) listable.entry = list.find(name);
    }
    found.push_back(listable);
  }
}

consteval void check_listed_members(OutlineBuilder& out, Info type, bool partial) {
  if (out.members.count > out.members.room) return;
  // Searching for what a partial list lacks would take quadratic time.
  const EntryBuffer<Member> nothing;
  ListSearch<Member> list(partial ? nothing : out.members);
  std::vector<Listable> members;
  match_members(out, type, 0, list, members);
  for (const Listable& member : members) {
    if (partial || member.entry != nullptr) continue;
    out.mistakes.note("@::% is missing from its TAIN_DESCRIBE list; add it, or write (@, tain::partial)",
                      member.name);
  }
}

/// Adds the members in the order of their declarations: those in the list as it says, and the rest as plain.
consteval void outline_with_the_rest(OutlineBuilder& out, Info type, Flags flags, FieldFinder finder,
                                     void (*outline_list)(OutlineBuilder&)) {
  OutlineBuilder counter;
  outline_list(counter);
  std::vector<Member> entries(counter.members.count);
  EntryBuffer<Member> listed{entries.data(), entries.size()};
  std::swap(out.members, listed);
  outline_list(out);
  std::swap(out.members, listed);

  ListSearch<Member> list(listed);
  std::vector<Listable> members;
  match_members(out, type, 0, list, members);
  MemberWalk rest(out, type, flags, finder, false);
  rest.take_public();
  std::vector<char> taken(entries.size());
  for (const Listable& member : members) {
    if (member.entry != nullptr) {
      out.members.add(*member.entry);
      taken[static_cast<std::size_t>(member.entry - entries.data())] = 1;
    } else if (is_public(member.member)) {
      rest.add(member.member, member.start);
    } else if (out.coverage.is_whole && is_state(type_of(member.member))) {
      out.mistakes.note(
          "@::% is not public, so and_the_rest would lose it; to leave it out, add tain::partial",
          member.name);
    } else if (is_state(type_of(member.member))) {
      out.coverage.has_unlisted = true;
    }
  }
  // A base's member, or a second entry for one member.
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (taken[i] == 0) out.members.add(entries[i]);
  }
  for (std::size_t i = 0; i < out.methods.count && i < out.methods.room; ++i)
    out.methods.entries[i].members_before = out.members.count;
}

}  // namespace tain::detail
