// Reads what a person typed, or an edit gives, as one value.
#pragma once

#include <string_view>

#include <tain/detail/value/shared_load.hpp>
#include <tain/detail/value/tree_reader.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<void> read_edit(Tree& tree, const Type& type, void* address, const Trail& trail,
                                        TypeFinder types) {
  Load load TAIN_DETAIL_UNZEROED(Load::Purpose::edit, {}, types);
  if (read_whole_tree(load, tree, {type, address}, trail) && load.check_links() && load.resolve_links())
    return {};
  return std::unexpected(load.take_error());
}

TAIN_DETAIL_ONCE Result<Tree> parse_typed(std::string_view text, const Type& type, const Trail& trail) {
  const Type* inner = &type;
  while (inner->kind() == Kind::optional || inner->kind() == Kind::pointer) inner = inner->element_type();
  const std::string_view word = trimmed(text);
  const bool is_quoted = word.starts_with('"') && (inner != &type || inner->kind() != Kind::string);
  if ((is_leaf(*inner) || is_link(*inner)) && !is_quoted &&
      (inner == &type || !is_nullable(*type.element_type()))) {
    Tree tree;
    make_bare(raw(tree), inner->kind() == Kind::string ? text : word);
    return tree;
  }
  Result<Tree> parsed = parse_literal(text);
  if (!parsed) return trail.blame(parsed.error());
  return parsed;
}

TAIN_DETAIL_ONCE Result<void> read_typed(std::string_view text, const Type& type, void* address,
                                         const Trail& trail) {
  Result<Tree> tree = parse_typed(text, type, trail);
  return tree ? read_edit(*tree, type, address, trail) : failure(tree);
}

}  // namespace tain::detail
