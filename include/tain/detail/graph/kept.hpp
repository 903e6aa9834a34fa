// Keeps the parts of a saved object that this build has no place for, and puts them back when it is saved.
//
// They are kept inside a copy of what was understood. That shows which element of a list they belong to, even
// after the game has added, removed or moved some. Where it does not, they are unplaced: they go into a list
// of their own, which each load reports.
#pragma once

#include <string_view>
#include <vector>

#include <tain/detail/graph/parts.hpp>

namespace tain::detail {

/// Sets `holds_foreign` throughout, and counts the foreign parts.
std::size_t mark_foreign(Tree& tree) noexcept;

template <class AnyTree, class Visit>
void for_each_foreign(AnyTree& tree, const Visit& visit) {
  if (raw(tree).foreign) return void(visit(tree));
  if (!raw(tree).holds_foreign) return;
  for (AnyTree& item : tree.items()) for_each_foreign(item, visit);
}

/// The keys on the way to each foreign part.
void add_keys_to_foreign(const Tree& tree, std::vector<std::string_view>& keys);

/// Makes an object keep alive what its foreign parts and lost overrides refer to.
void hold_kept(Handle owner);

struct Graft {
  /// Copies the foreign parts of `kept` into `out`. `whole` is the same value as `out` with no defaults left
  /// out. `is_unchanged` says that its lists are still in the order of `kept`. If any are unplaced, `out`
  /// must be a record, and gets them under `unplaced_key`.
  static void apply(const Tree& kept, const Tree& whole, Tree& out, bool is_unchanged);

  /// The same for any value that may have changed. It gives the entries for those that
  /// are unplaced, each with "list", "element", "field" and "value".
  [[nodiscard]] static std::vector<Tree> place(const Tree& kept, const Tree& whole, Tree& out);

  /// The entries for all that the elements of a list keep.
  [[nodiscard]] static std::vector<Tree> unplace(const Tree& list);
};

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/graph/kept.ipp>
#endif
