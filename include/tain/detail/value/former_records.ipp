// Defines what former_records.hpp declares.
#pragma once

#include <tain/detail/value/element_print.hpp>
#include <tain/detail/value/former_records.hpp>
#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

inline std::uint64_t digest_without_links(const Tree& tree) noexcept {
  if (raw(tree).link != Link::none || tree.kind() == TreeKind::null) return 0;
  std::uint64_t digest = stable_hash(raw(tree).text);
  for (const Tree& item : tree.items())
    digest = stable_hash(stable_hash(digest, stable_hash(item.key())), digest_without_links(item));
  return digest;
}

TAIN_DETAIL_ONCE std::uint64_t digest_of_record(View record) {
  const Result<Tree> tree = object_tree(record);
  return tree ? digest_without_links(*tree) : 0;
}

}  // namespace tain::detail
