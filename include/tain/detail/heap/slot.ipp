// What using a handle does when its check fails.
#pragma once

#include <tain/detail/heap/slot.hpp>

namespace tain::detail {

/// A frame may come here for every object, so this must take few instructions.
TAIN_DETAIL_INLINE bool is_armed_early(Handle handle) noexcept {
  return handle != 0 && slot_of(handle).stamp == (generation_of(handle) | stamp::armed) &&
         heap_of(handle).is_arming;
}

TAIN_DETAIL_NOINLINE TAIN_DETAIL_ONCE Object* resolve_unusual(Handle handle) noexcept {
  if (is_armed_early(handle)) return slot_of(handle).object;
  if (handle == 0 || !is_current(handle) || (slot_of(handle).stamp & stamp::reads_null) != 0) return nullptr;
  return heap_of(handle).touch(handle);
}

TAIN_DETAIL_NOINLINE inline Object& touch_or_stop(Handle handle, const char* type) noexcept {
  Object* const object = resolve_unusual(handle);
  if (object == nullptr)
    stop({"a handle to ", type, " was dereferenced, but ",
          handle == 0 ? "it is null"
          : is_current(handle) && is_hidden(handle)
              ? "its object is one that the load reported as kept or missing: its "
                "class is not in the registry, or it, its prefab or its asset was not found"
              : "its object was destroyed or collected"});
  return *object;
}

TAIN_DETAIL_NOINLINE TAIN_DETAIL_ONCE Object& resolve_or_stop(Handle handle, const char* type) noexcept {
  return is_armed_early(handle) ? *slot_of(handle).object : touch_or_stop(handle, type);
}

}  // namespace tain::detail
