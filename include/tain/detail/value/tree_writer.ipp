// Defines what tree_writer.hpp declares.
#pragma once

#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<Tree> tree_of(const Type& type, const void* address, Save::Purpose purpose) {
  Tree tree;
  TreeSink sink(tree);
  Save save(purpose, false, false, deepest_value);
  if (auto done = save.finish(Writer(sink, save).write_root({type, address})); !done) return failure(done);
  return tree;
}

TAIN_DETAIL_ONCE Result<Tree> object_tree(View object, std::uint64_t (*rank)(Handle)) {
  Tree tree;
  TreeSink sink(tree);
  Save save(Save::Purpose::saved_state, false, false, deepest_value);
  save.rank = rank;
  if (auto done = save.finish(Writer(sink, save).write_object(object)); !done) return failure(done);
  return tree;
}

}  // namespace tain::detail
