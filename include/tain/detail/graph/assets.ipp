// Defines what assets.hpp declares.
#pragma once

#include <tain/assets.hpp>
#include <tain/detail/heap/scene_info.hpp>

namespace tain {

TAIN_DETAIL_ONCE void set_asset_name(Ref<const Object> object, std::string_view name) {
  if (object) detail::make_extras(raw(object)).asset = name;
}

TAIN_DETAIL_ONCE std::string_view asset_name(Weak<const Object> object) noexcept {
  const detail::SceneExtras* const extras =
      detail::is_present(raw(object)) ? detail::extras_of(raw(object)) : nullptr;
  return extras != nullptr ? std::string_view(extras->asset) : std::string_view();
}

}  // namespace tain
