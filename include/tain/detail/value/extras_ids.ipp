// Defines what extras_ids.hpp declares.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include <tain/detail/value/extras_ids.hpp>

namespace tain::detail {

inline bool defines_id(const Tree& item) noexcept { return item.key() == id_key || item.key() == target_key; }

/// Other tools have keys such as `$id` too, and what they hold must come back as it was.
inline bool is_numbered_id(const Tree& item) noexcept {
  const std::string& text = raw(item).text;
  return item.kind() == TreeKind::string && text.size() > 1 && text[0] == '@' && text[1] >= '0' &&
         text[1] <= '9' && (defines_id(item) || item.key() == shared_key || item.key() == link_key);
}

inline void list_numbered_ids(Tree& tree, std::vector<Tree*>& found) {
  if (is_numbered_id(tree)) found.push_back(&tree);
  for (Tree& item : tree.items()) list_numbered_ids(item, found);
}

TAIN_DETAIL_ONCE bool ExtrasIds::are_in(const Tree& tree) noexcept {
  return is_numbered_id(tree) || std::ranges::any_of(tree.items(), &are_in);
}

TAIN_DETAIL_ONCE Result<void> ExtrasIds::define(const Id& id) {
  Uses& uses = ids_[id];
  if (uses.is_taken && uses.is_used_early) {
    return failure(ErrorCode::ambiguous, {"it defines the id ", excerpt(id.second),
                                          ", which other extras define too, and earlier ones ",
                                          "use; give one of the two another id, or declare its key"});
  }
  uses.name = id.second;
  while (std::exchange(ids_[{id.first, uses.name}].is_taken, true) ||
         (uses.name != id.second && ids_[{id.first, uses.name}].is_used_early))
    uses.name = join({id.second, "-", ++uses.suffix});
  return {};
}

TAIN_DETAIL_ONCE Result<void> ExtrasIds::rename(Tree& extras) {
  std::vector<Tree*> items;
  list_numbered_ids(extras, items);
  const auto id_in = [](const Tree* item) {
    return Id(item->key() == link_key || item->key() == target_key, raw(*item).text);
  };
  // A use may come before its definition.
  std::set<Id> ahead;
  for (const Tree* const item : items) {
    if (!defines_id(*item) || !ahead.insert(id_in(item)).second) continue;
    if (Result<void> defined = define(id_in(item)); !defined) return defined;
  }
  for (Tree* const item : items) {
    const Id id = id_in(item);
    if (defines_id(*item) && ahead.erase(id) == 0) {
      if (Result<void> defined = define(id); !defined) return defined;
    }
    Uses& uses = ids_[id];
    uses.name.empty() ? void(uses.is_used_early = true) : void(raw(*item).text = uses.name);
  }
  return {};
}

}  // namespace tain::detail
