// Remembers which of a client's cells have links into which, so that a change costs only the links it
// affects.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <tain/detail/net/schema.hpp>
#include <tain/detail/value/link_rewrite.hpp>

namespace tain::detail::replication {

/// An element of a list that has an address, or the whole of any other field. `object` is the index of one
/// that holds links, and the id of one that they lead into.
struct CellName {
  std::uint32_t object = 0;
  std::uint32_t field = 0;
  std::uint32_t cell = 0;

  auto operator<=>(const CellName&) const = default;

  [[nodiscard]] CellName next_cell() const noexcept { return {object, field, cell + 1}; }
  [[nodiscard]] CellName next_field() const noexcept { return {object, field + 1, 0}; }
};

/// One link that is not null on the server.
struct BoundLink {
  NetPlace place;
  /// Null while its target is not here.
  void* pointer = nullptr;
  /// The cell whose change may move its target, or bring it. The field `most_fields` is the object itself.
  CellName awaits{};
};

/// Has each of these links, wherever it is in a value, lead where `lead` says.
inline void redirect(View value, const std::vector<BoundLink>& links,
                     FunctionRef<void*(const Type& link, const NetPlace& place)> lead) {
  // An object and its first member have one address.
  std::multimap<const void*, const NetPlace*> places;
  for (const BoundLink& link : links) {
    if (link.pointer != nullptr) places.emplace(link.pointer, &link.place);
  }
  if (places.empty()) return;
  const auto map = [&](const Type& link, void* pointer) {
    for (auto [at, last] = places.equal_range(pointer); at != last; ++at) {
      if (at->second->linked == ops<ReferenceOps>(link).linked) return lead(link, *at->second);
    }
    return pointer;
  };
  SharedIndex met;
  rewrite_links(value, map, met);
}

inline void clear_links(View value, const std::vector<BoundLink>& links) {
  redirect(value, links, [](const Type& /*link*/, const NetPlace& /*place*/) -> void* { return nullptr; });
}

/// Each range is from `first` up to, but without, `last`.
class LinkBindings {
 public:
  /// The cells whose links are to be set once the packet's values are written.
  std::set<CellName> unset;

  void add(CellName holder, BoundLink link) {
    awaiting_.emplace(link.awaits, holder);
    links_.emplace(holder, std::move(link));
  }

  /// Adds the cells that have links into the range.
  void find_holders(CellName first, CellName last, std::set<CellName>& holders) const {
    for (auto at = awaiting_.lower_bound({first, {}}); at != awaiting_.end() && at->first < last; ++at)
      holders.insert(at->second);
  }

  /// Adds the links that the range holds.
  void list(CellName first, CellName last, std::vector<BoundLink>& links) const {
    for (auto at = links_.lower_bound(first); at != links_.end() && at->first < last; ++at)
      links.push_back(at->second);
  }

  /// Gives them, and forgets them.
  std::vector<BoundLink> take(CellName first, CellName last) {
    std::vector<BoundLink> taken;
    for (auto at = links_.lower_bound(first); at != links_.end() && at->first < last; at = links_.erase(at)) {
      awaiting_.erase({at->second.awaits, at->first});
      taken.push_back(std::move(at->second));
    }
    return taken;
  }

 private:
  std::multimap<CellName, BoundLink> links_;
  std::set<std::pair<CellName, CellName>> awaiting_;
};

}  // namespace tain::detail::replication
