// Which derived type, or which alternative of a variant, a name in the input means.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include <tain/detail/value/load.hpp>

namespace tain::detail {

/// The type that a polymorphic member's `$type` names, or null after a failure.
const Type* find_dynamic_type(Load& load, std::string_view name, const Type& declared, const Trail& trail);

/// A class retires its fields and its derived types with the same word, so a type that is still there
/// under exactly that name is not the one meant.
bool is_retired_type(const Load& load, const Type& declared, std::string_view name);

/// The one alternative that `fits`, or SIZE_MAX.
template <class Fits>
std::size_t only_alternative(const VariantOps& variant, Fits fits) {
  std::size_t found = SIZE_MAX;
  for (std::size_t i = 0; i < variant.alternatives.size(); ++i) {
    if (fits(variant.alternatives[i]()) && std::exchange(found, i) != SIZE_MAX) return SIZE_MAX;
  }
  return found;
}

/// The one alternative that a value without a name can be, or SIZE_MAX.
std::size_t alternative_for_bare(const VariantOps& variant, const Node& value);

/// A merge can take a variant for a record, and give it the alternative of each side. This leaves the first,
/// and reports the others. False once it has failed the load.
bool drop_other_alternatives(Load& load, const VariantOps& variant, Tree& tree, const Trail& trail);

/// The alternative that an input calls `name`, or SIZE_MAX.
std::size_t find_alternative(Load& load, const VariantOps& variant, std::string_view name,
                             const Trail& trail);

}  // namespace tain::detail
