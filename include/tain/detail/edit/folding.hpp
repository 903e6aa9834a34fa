// Joins the patches of a gesture's frames, so that the step does not grow with their number.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include <tain/detail/scene/patch_paths.hpp>

namespace tain::detail {

inline bool is_same_tree(const Tree& a, const Tree& b) {
  return a.kind() == b.kind() && raw(a).text == raw(b).text && raw(a).handle == raw(b).handle &&
         a.key() == b.key() && std::ranges::equal(a.items(), b.items(), &is_same_tree);
}

/// The position of the set that next overwrites what `edit` sets, with nothing between that could see it.
inline std::size_t find_overwriting(const std::vector<Edit>& edits, const Edit& edit) {
  // A gesture changes a few values of each object. Looking further would make a large one quadratic.
  constexpr std::size_t reach = 64;
  for (std::size_t i = 0; edit.kind == EditKind::set && i < std::min(edits.size(), reach); ++i) {
    if (edits[i].kind != EditKind::set) break;
    if (edits[i].path == edit.path) return i;
    if (path_contains(edits[i].path, edit.path) || path_contains(edit.path, edits[i].path)) break;
  }
  return nowhere;
}

/// Makes `patch` start with what `first` does. Two sets of one value become one, or none if they cancel out.
inline void prepend_folding(Patch& patch, Patch first) {
  std::vector<Edit>& edits = raw(patch).edits;
  std::vector<Edit>& leading = raw(first).edits;
  std::vector<Edit> kept;
  // The sets that end a diff's patch are of separate values, so any of them can move past the others.
  for (; !leading.empty() && leading.back().kind == EditKind::set; leading.pop_back()) {
    const std::size_t at = find_overwriting(edits, leading.back());
    if (at == nowhere) {
      kept.push_back(std::move(leading.back()));
    } else if (is_same_tree(leading.back().before, edits[at].after)) {
      edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(at));
    } else {
      edits[at].before = std::move(leading.back().before);
    }
  }
  leading.insert(leading.end(), std::move_iterator(kept.rbegin()), std::move_iterator(kept.rend()));
  edits.insert(edits.begin(), std::move_iterator(leading.begin()), std::move_iterator(leading.end()));
}

}  // namespace tain::detail
