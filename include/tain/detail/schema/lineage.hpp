// Where the names in an old save lead in a class, with its bases, or in an enum.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/schema/fit.hpp>

namespace tain::detail::lock {

/// What `lineage_of` gives.
using Lineage = std::vector<const DeclaredType*>;

/// The member that has or had this name, or null.
inline const Member* find_member(const Lineage& lineage, std::string_view name) {
  const Member* renamed = nullptr;
  for (const DeclaredType* part : lineage) {
    for (const Member& member : part->members) {
      if (member.name == name) return &member;
      if (holds(member.former, name)) renamed = &member;
    }
  }
  return renamed;
}

inline bool has_retired(const Lineage& lineage, std::string_view name) {
  return std::ranges::any_of(lineage, [&](const DeclaredType* part) { return holds(part->retired, name); });
}

/// The member that a load reads this name into, or null.
inline const Member* find_reader(const Lineage& lineage, std::string_view name) {
  const Member* const member = find_member(lineage, name);
  return member == nullptr || (member->name != name && has_retired(lineage, name)) ? nullptr : member;
}

/// Whether a load passes over this name, as the class says that it should.
inline bool drops(const Lineage& lineage, std::string_view name) {
  return find_reader(lineage, name) == nullptr && has_retired(lineage, name);
}

/// Whether a migration runs on what was saved under the lock.
inline bool gains_migration(const DeclaredType& before, const DeclaredType& now) {
  return now.migrations.lower_bound(before.version) != now.migrations.end();
}

/// What the lock says of a present type, or null.
inline const DeclaredType* find_locked(const DeclaredTypes& locked, const DeclaredType& now) {
  if (const auto same = locked.find(now.name); same != locked.end()) return &same->second;
  for (const std::string& former : now.former) {
    if (const auto renamed = locked.find(former); renamed != locked.end()) return &renamed->second;
  }
  return nullptr;
}

}  // namespace tain::detail::lock
