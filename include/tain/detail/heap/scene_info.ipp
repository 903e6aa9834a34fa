// Defines what scene_info.hpp declares.
#pragma once

#include <tain/detail/heap/scene_info.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE SceneExtras& make_extras(Handle handle) {
  SceneInfo& info = scene_info_of(handle);
  if (info.extras == nullptr) info.extras = new SceneExtras;
  return *info.extras;
}

TAIN_DETAIL_ONCE void hold(Handle owner, std::vector<Handle> held) {
  // As for any change to an object, a running cycle first sees what was there.
  resolve_any(owner);
  SceneExtras& extras = make_extras(owner);
  chunk_of(owner).holders += (held.empty() ? 0U : 1U);
  chunk_of(owner).holders -= (extras.held.empty() ? 0U : 1U);
  extras.held = std::move(held);
}

}  // namespace tain::detail
