// Brings the saved form of a versioned record up to date.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <tain/detail/value/load.hpp>

namespace tain::detail {

/// The dynamic type of a polymorphic member.
inline constexpr std::string_view type_key = "$type";
/// A record's own version. That of a base is under `$version:` and the base's name.
inline constexpr std::string_view version_key = "$version";

/// Calls `visit(class, key)` for each class in a record that has a version, bases first, while it gives true.
template <class Visit>
bool for_each_version(const Type& type, Visit& visit, bool is_base = false) {
  if (!has_trait(type, trait::versioned)) return true;
  for (const Base& base : type.bases()) {
    if (!for_each_version(base.type(), visit, true)) return false;
  }
  if ((raw(type).marks->flags & flag::versioned) == 0) return true;
  return visit(type, is_base ? join({version_key, ":", type.name()}) : std::string(version_key));
}

/// The class in `record` whose version would have this key, or null.
const Type* class_of_version(const Type& record, std::string_view key) noexcept;

/// Takes a class's version out of a saved record: 0 if there is none.
Result<std::uint32_t> take_version(Tree& tree, const Type& type, std::string key);

/// Whether a saved `record` gives any of its classes another version than that has now.
bool has_other_versions(const Tree& tree, const Type& record);

/// Runs the migrations that bring `tree`, a saved `record`, to the versions in `heading`. False if it has a
/// later one, or if one fails.
bool migrate_up_to(Tree& tree, const Type& record, Tree heading);

/// Runs the migrations that `tree`, a saved `record`, needs, and removes its versions.
bool migrate(Load& load, Tree& tree, const Type& record, const Trail& trail);

}  // namespace tain::detail
