// Changes where the links in a value lead, wherever they are: in members, in keys, and behind setters.
#pragma once

#include <cstddef>
#include <optional>

#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/link_index.hpp>

namespace tain::detail {

/// Gives where a link that is not null is to lead instead.
using LinkMap = FunctionRef<void*(const Type& link, void* pointer)>;

/// A setter runs only if one of its links changes, and an entry whose key becomes null is taken out. It
/// passes over the shared objects in `met`, and adds the others.
///
/// A value whose adapter refuses its new form is reset to its default, so that no link dangles. The result is
/// the first such refusal.
[[nodiscard]] std::optional<Error> rewrite_links(View value, LinkMap map, SharedIndex& met, Flags only = 0);

using ViewAt = FunctionRef<View(std::size_t)>;

/// For values that have been copied together: a link into the originals leads into the copies instead. It
/// also runs the setters that `Descent::defers_links` has put off. `how` has the `remap`, `copies` and
/// `only` that they were copied with.
Result<void> relink_copies(std::size_t count, ViewAt original, ViewAt copy, const Descent& how = {});

}  // namespace tain::detail
