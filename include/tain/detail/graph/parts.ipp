// Makes stand-ins, saved links and lasting ids.
#pragma once

#include <tain/detail/graph/parts.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE void put_saved_link(Node& node, SavedLink link) {
  make_link(node, 0, false);
  if (link.key.empty()) return;
  node.kind = TreeKind::object;
  raw(node.items.emplace_back(std::move(link.text))).key = link.key;
}

TAIN_DETAIL_ONCE ObjectId lasting_id(Handle handle) {
  if (!is_present(handle)) return 0;
  if (is_asset(handle)) return mixed_id(hash_text(extras_of(handle)->asset.c_str()), 0);
  const Handle root = instance_of(handle);
  if (root == 0 && is_dangling(handle)) return extras_of(handle)->damage.id;
  if (root == 0 || root == handle) return id_of(handle);
  return mixed_id(id_of(root), extras_of(root)->prefab->ids[scene_info_of(handle).member]);
}

TAIN_DETAIL_ONCE Handle make_stand_in(Heap& heap) {
  const Handle handle = raw(heap.create<StandIn>());
  slot_of(handle).stamp |= stamp::hidden;
  return handle;
}

}  // namespace tain::detail
