// Reads a Tree into a typed value. The rules for old and hand-written data are here, once: a format's own
// reader takes what matches exactly, and hands over the rest as a tree.
#pragma once

#include <string_view>

#include <tain/detail/value/migration.hpp>
#include <tain/detail/value/record_checks.hpp>
#include <tain/detail/value/type_choice.hpp>

namespace tain::detail {

/// May change `tree`. The depth of the tree is what bounds the recursion.
bool read_tree(Load& load, Tree& tree, const Place& place, const Trail& trail);

/// Whether `tree` gives properties of the record `present`, and does not name another type.
bool is_change_to(View present, const Tree& tree) noexcept;

// These read as an edit does: anything that a load would drop is an error.

/// Reads `tree` over a value that belongs to the caller's own scratch work.
Result<void> read_edit(Tree& tree, const Type& type, void* address, const Trail& trail,
                       TypeFinder types = {});

/// Parses what a person typed as one value of `type`. A string is taken exactly as it is.
Result<Tree> parse_typed(std::string_view text, const Type& type, const Trail& trail);

Result<void> read_typed(std::string_view text, const Type& type, void* address, const Trail& trail);

}  // namespace tain::detail
