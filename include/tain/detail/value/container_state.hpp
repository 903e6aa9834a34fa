// A container keeps the state of its allocator, comparator and hash when it gets a new value.
#pragma once

#include <tain/type.hpp>

namespace tain::detail {

/// Null unless the type is a container with state of its own.
inline const StateOps* state_of(const Type& type) noexcept {
  return has_trait(type, trait::stateful) ? raw(type).ops->state : nullptr;
}

void copy_state(const Type& type, void* blank, const void* model);

/// Gives a default value the state of `model`, which it is to replace: its own, or that of a fixed array's
/// elements.
inline void start_like(const Type& type, void* blank, const void* model) {
  if (has_trait(type, trait::stateful)) [[unlikely]]
    copy_state(type, blank, model);
}

/// Builds anew each container in `value` whose state is not that of its counterpart in `model`: the one in
/// the same property, at the same index or under the same key. It fails if two keys turn out to be the same
/// one. `is_started` says that `value` itself has come from `start_like`.
Result<void> keep_state(const Type& type, void* value, const void* model, bool is_started = false);

}  // namespace tain::detail
