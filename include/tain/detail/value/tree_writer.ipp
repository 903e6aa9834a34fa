// Defines what tree_writer.hpp declares.
#pragma once

#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

inline Result<Tree> tree_by(Save& save, FunctionRef<bool(Writer<TreeSink>&)> write) {
  Tree tree;
  Result<void> done = save.run([&] {
    TreeSink sink(tree = Tree());
    Writer writer(sink, save);
    return save.finish(write(writer));
  });
  if (!done) return failure(done);
  return tree;
}

TAIN_DETAIL_ONCE Result<Tree> tree_of(View value, Save& save) {
  if (save.writes_file()) save.link_root = value;
  return tree_by(save, [&](Writer<TreeSink>& writer) { return writer.write_root(value); });
}

TAIN_DETAIL_ONCE Result<Tree> tree_of(const Type& type, const void* address, Save::Purpose purpose) {
  Save save(purpose, false, false, deepest_value);
  return tree_of({type, address}, save);
}

TAIN_DETAIL_ONCE Result<Tree> object_tree(View object, std::uint64_t (*rank)(Handle)) {
  Save save(Save::Purpose::saved_state, false, false, deepest_value);
  save.rank = rank;
  save.shared.allows_outsiders = true;
  return tree_by(save, [&](Writer<TreeSink>& writer) { return writer.write_object(object); });
}

}  // namespace tain::detail
