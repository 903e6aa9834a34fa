// Compares two sets, or two maps whose keys no path can spell, entry by entry.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <tain/detail/scene/fingerprint.hpp>
#include <tain/detail/scene/patch.hpp>
#include <tain/detail/scene/patch_containers.hpp>

namespace tain::detail {

struct EntryChange {
  Entry entry;
  /// An insert also gives a key that is there another value.
  bool is_insert;
};

/// The erases come first. It gives nothing where the entries have no identity that a file could keep.
inline std::optional<std::vector<EntryChange>> entry_changes(const Type& type, const void* from,
                                                             const void* to, Fingerprinter& old_print,
                                                             Fingerprinter& new_print) {
  const auto& table = ops<TableOps>(type);
  if (table.repeats || (table.mapped != nullptr && table.erase == nullptr) || holds_pointer({type, from}) ||
      holds_pointer({type, to}) || table.key().kind() == Kind::pointer)
    return std::nullopt;
  const std::vector<Entry> olds = sorted_entries(type, from);
  const std::vector<Entry> news = sorted_entries(type, to);
  std::unordered_map<std::uint64_t, const void*> old_values;
  std::unordered_set<std::uint64_t> new_keys;
  for (const Entry& entry : olds) old_values.emplace(old_print(table.key(), entry.key), entry.value);
  for (const Entry& entry : news) {
    // A file has null for every reference whose object is gone.
    if (shape(table.key()) == Shape::reference && !ops<ReferenceOps>(table.key()).get(entry.key))
      return std::nullopt;
    new_keys.insert(new_print(table.key(), entry.key));
  }
  if (old_values.size() != olds.size() || new_keys.size() != news.size()) return std::nullopt;
  std::vector<EntryChange> changes;
  for (const Entry& entry : olds) {
    if (!new_keys.contains(old_print(table.key(), entry.key))) changes.push_back({entry, false});
  }
  for (const Entry& entry : news) {
    const auto old = old_values.find(new_print(table.key(), entry.key));
    if (old == old_values.end() || (table.mapped != nullptr && old_print(table.mapped(), old->second) !=
                                                                   new_print(table.mapped(), entry.value)))
      changes.push_back({entry, true});
  }
  return changes;
}

/// The element of a set if it is one word or number, so that a person can tell the edits apart.
inline std::string step_for_entry(const Type& type, const Entry& entry) {
  const auto& table = ops<TableOps>(type);
  if (table.mapped != nullptr || !is_leaf(table.key())) return std::string(entry_step);
  return text_of_key(table.key(), entry.key, Trail("")).value_or(std::string(entry_step));
}

}  // namespace tain::detail
