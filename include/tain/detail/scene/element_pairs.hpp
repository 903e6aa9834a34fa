// Says which element of a list a diff is to edit into which.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/value/alignment.hpp>
#include <tain/detail/value/element_match.hpp>

namespace tain::detail {

/// In order. The others are erased and inserted, as is one that has moved.
inline std::vector<Kept> pair_elements(const std::vector<ElementPrint>& from,
                                       const std::vector<ElementPrint>& to) {
  const std::vector<std::size_t> found = match_elements(from, to);
  std::vector<Kept> known;
  std::vector<bool> is_found(to.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] == nowhere) continue;
    known.push_back({i, found[i]});
    is_found[found[i]] = true;
  }
  known = longest_in_order(known);
  known.push_back({from.size(), to.size()});
  std::vector<Kept> pairs;
  Kept next{0, 0};
  for (const Kept pair : known) {
    // Those between may have been given new values in all of their properties.
    bool are_edited = pair.from - next.from == pair.to - next.to;
    for (Kept at = next; are_edited && at.from < pair.from; at = {at.from + 1, at.to + 1})
      are_edited = found[at.from] == nowhere && !is_found[at.to] && may_be_same(from[at.from], to[at.to]);
    for (Kept at = next; are_edited && at.from < pair.from; at = {at.from + 1, at.to + 1})
      pairs.push_back(at);
    pairs.push_back(pair);
    next = {pair.from + 1, pair.to + 1};
  }
  pairs.pop_back();
  return pairs;
}

}  // namespace tain::detail
