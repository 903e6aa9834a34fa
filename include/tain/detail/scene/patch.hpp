// What the history and the prefabs need of patches beyond the public functions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <tain/scene.hpp>

#include <tain/detail/value/load.hpp>

namespace tain::detail {

struct ApplyMode {
  bool saved_only = false;
  /// The value may have changed since the edit was made, so an index in an insert or erase is only a hint.
  bool lenient = false;
  /// An edit of a property that its class no longer has is a `dropped` note, even if it was not retired.
  bool drops_unknown = false;
  bool with_hooks = true;
  /// It only finds out whether the edits fit, and writes nothing.
  bool is_trial = false;
};

/// Makes all of the edits, or none.
Result<void> apply_edits(View object, std::span<const Edit> edits, Load& load, ApplyMode mode);
Result<LoadReport> apply_with(View object, const Patch& patch, const Registry* registry, ApplyMode mode);

/// Makes `patch` go on to do what `later` does.
/// `later` is a patch of the part at the path `under`.
void append_patch(Patch& patch, Patch later, std::string_view under = {});

inline Tree& value_of(Edit& edit) noexcept { return edit.kind == EditKind::erase ? edit.before : edit.after; }

/// The keys of the two roots do not count.
bool same_tree(const Tree& a, const Tree& b) noexcept;

/// The one of exactly this name, if it is still loaded; or null.
const Type* find_named(std::span<const WeakType> types, std::string_view name) noexcept;

/// The memory that it takes, without the allocator's own.
std::size_t bytes_in(const Patch& patch) noexcept;

}  // namespace tain::detail
