// The rules for adapters that need a context, and for values that refer to something outside them.
//
// A value that `is_referring` has no children, and is copied and compared as it is. So only code that shows,
// writes or reads its form needs a context, and all such code can fail.
#pragma once

#include <cstdint>

#include <tain/detail/value/parts.hpp>

namespace tain::detail {

inline const ReferringOps& referring_ops_of(const Type& type) noexcept {
  return *ops<FormOps>(type).checked->referring;
}

/// A raw or smart pointer with an adapter, whose default is null.
inline bool is_adapted_pointer(const Type& type) noexcept {
  return is_referring(type) && referring_ops_of(type).is_null != nullptr;
}

inline bool is_null_pointer(const Type& type, const void* address) {
  return is_adapted_pointer(type) && referring_ops_of(type).is_null(address);
}

/// Whether a type is or holds one that `is_referring`, within a few levels.
bool holds_referring(const Type& type, int depth = 6) noexcept;

/// For a type with a form: fail if its `to_form`, or either of its functions, lacks its context.
Result<void> check_context_to_write(const Type& type);
Result<void> check_contexts(const Type& type);

/// Whether a value that `is_referring` comes back from its form, which takes a call of `from_form`. It fails
/// only for want of a context.
Result<bool> leads_back(const Type& type, const void* address);

/// Whether a form is its type's default, which stands for nothing.
bool is_blank_form(const Type& form, const void* address);

/// -1, 0 or 1, for a type that `is_referring`. The order is good for one run.
int compare_referring(const Type& type, const void* a, const void* b);

}  // namespace tain::detail
