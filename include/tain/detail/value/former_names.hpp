// A build from before a rename keeps the new name as an unknown field of a scene, and saves its own property
// beside it. This makes one value of the two again.
#pragma once

#include <tain/detail/value/load.hpp>

namespace tain::detail {

/// Leaves one item in the saved form of `record` for each property that it gives under several names.
/// `owner` is the outermost record that `record` is a plain member of, or itself: its class has the defaults.
///
/// Gives how the keys are to be matched. Two that differ only in their case were written by programs, for
/// two properties.
LetterCase merge_former_names(Load& load, Tree& saved_form, View record, View owner, const Trail& trail);

}  // namespace tain::detail
