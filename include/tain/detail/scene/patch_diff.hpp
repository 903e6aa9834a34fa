// The ways in which `diff` can compare two values.
#pragma once

#include <tain/detail/scene/patch.hpp>
#include <tain/detail/value/walk.hpp>

namespace tain::detail {

struct DiffMode {
  bool saved_only = false;
  /// For edits that are applied one by one, to a value that has changed since. An owned polymorphic element
  /// is named by its type, and a value with an adapter is set whole, since half of a form may not be valid.
  bool lasting_paths = false;
  /// What the references in `from` stand for. The edits' trees have them as they are.
  const Remap* remap = nullptr;
};

/// Whether lasting paths name its elements by type.
inline bool is_aligned_by_type(const Type& type) noexcept {
  return has_typed_elements(type) && !ops<SequenceOps>(type).fixed;
}

Result<Patch> diff_with(View from, View to, DiffMode mode);

}  // namespace tain::detail
