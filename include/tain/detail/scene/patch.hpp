// What the history and the prefabs need of patches beyond the public functions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <tain/scene.hpp>

#include <tain/detail/value/clone.hpp>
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
  /// The edits may have been made for another object, whose lists have other elements.
  bool allows_unrelated = false;
  /// What stands for a reference in the edits' anchors, if not its handle.
  const Remap* names = nullptr;
  /// Gets the path by which each edit was made, or an empty one if it was passed over.
  std::vector<std::string>* paths = nullptr;
  /// Of the edits, if they may be of an older build.
  const PatchOrigin* origin = nullptr;
  /// With an origin, this gets the edits as they were made, in place of `paths`. The edits then take back a
  /// change of this very object, so nothing is refused because its other values have changed.
  std::vector<Edit>* made = nullptr;
};

/// Makes all of the edits, or none.
Result<void> apply_edits(View object, std::span<const Edit> edits, Load& load, ApplyMode mode);
Result<LoadReport> apply_with(View object, const Patch& patch, const Registry* registry, ApplyMode mode);

/// Makes `patch` go on to do what `later` does.
/// `later` is a patch of the part at the path `under`.
void append_patch(Patch& patch, Patch later, std::string_view under = {});

/// The last step of an edit that inserts or erases an entry whose key no path can spell. Its value is the
/// element of a set, or the `key` and `value` of a map's entry.
inline constexpr std::string_view entry_step = "$entry";

inline Tree& value_of(Edit& edit) noexcept { return edit.kind == EditKind::erase ? edit.before : edit.after; }

/// The keys of the two roots do not count.
bool same_tree(const Tree& a, const Tree& b) noexcept;

/// The one of exactly this name, if it is still loaded; or null.
const Type* find_named(std::span<const WeakType> types, std::string_view name) noexcept;

/// The memory that it takes, without the allocator's own.
std::size_t bytes_in(const Patch& patch) noexcept;

}  // namespace tain::detail
