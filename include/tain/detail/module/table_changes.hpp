// Compares the tables of two builds, for the report.
#pragma once

#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include <tain/detail/module/reload_log.hpp>
#include <tain/detail/module/replacement_map.hpp>

namespace tain::detail {

inline const char* fate_of(const Property& removed, const Type& to) noexcept {
  if (!holds_state(removed)) return "";
  if (!removed.has(saved) || is_retired(to, removed.name())) return "its values are dropped";
  return has_trait(to, trait::versioned) ? "its saved values are kept, unless a migration has taken them"
                                         : "its saved values are kept";
}
inline const char* fate_of(const Enumerator& /*removed*/, const Type& /*to*/) noexcept { return ""; }

/// Calls `same(old, new, path)` for each property or enumerator that goes on, and notes the rest.
template <class Entry, class Same>
void note_entries(ReloadLog& log, const Type& to, std::span<const Entry> olds, const Index<Entry>& news,
                  Same same) {
  const auto path_of = [&](const Entry& entry) { return join({to.name(), ".", entry.name()}); };
  std::vector<bool> is_matched(news.count);
  for (const Entry& old : olds) {
    const Entry* const now = match_name(news, old.name()).entry;
    const bool is_renamed = now != nullptr && now->name() != old.name();
    if (now == nullptr || (is_renamed && is_retired(to, old.name()))) {
      log.add(ReloadChange::removed, path_of(old), {fate_of(old, to)});
      continue;
    }
    is_matched[static_cast<std::size_t>(now - news.entries)] = true;
    if (is_renamed) log.add(ReloadChange::renamed, path_of(*now), {"it was ", excerpt(old.name())});
    same(old, *now, path_of(*now));
  }
  for (std::size_t i = 0; i < news.count; ++i) {
    if (!is_matched[i]) log.add(ReloadChange::added, path_of(news.entries[i]), {});
  }
}

inline void note_type_changes(ReloadLog& log, const Type& from, const Type& to) {
  const std::string name(to.name());
  if (from != to) log.add(ReloadChange::renamed, name, {"it was ", excerpt(from.name())});
  if (from.version() != to.version())
    log.add(ReloadChange::converted, name, {"version ", from.version(), " is now ", to.version()});
  note_entries(log, to, from.properties(), raw(to).properties,
               [&](const Property& old, const Property& now, std::string path) {
                 if (old.type() == now.type()) return;
                 log.add(ReloadChange::converted, std::move(path),
                         {old.type().name(), " is now ", now.type().name()});
               });
  if (shape(to) != Shape::enumeration) return;
  note_entries(log, to, from.enumerators(), ops<EnumOps>(to).enumerators,
               [](const Enumerator& /*old*/, const Enumerator& /*now*/, const std::string& /*path*/) {});
}

/// Gives whether any class has another version.
inline bool note_table_changes(ReloadLog& log, ReplacementMap& replacements,
                               std::span<const Type* const> olds, std::span<const Type* const> news) {
  std::unordered_set<std::uint64_t> continued;
  bool has_new_version = false;
  for (const Type* const old : olds) {
    if (const Type* const new_class = replacements.new_class_of(*old).type) {
      continued.insert(new_class->id());
      note_type_changes(log, *old, *new_class);
      has_new_version = has_new_version || old->version() != new_class->version();
    } else {
      log.add(ReloadChange::removed, std::string(old->name()), {});
    }
  }
  for (const Type* const type : news) {
    if (!continued.contains(type->id())) log.add(ReloadChange::added, std::string(type->name()), {});
  }
  return has_new_version;
}

}  // namespace tain::detail
