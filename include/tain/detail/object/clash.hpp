// Tells a second copy of a type's table, as each library has, from another type of the same name.
#pragma once

#include <cstddef>
#include <span>

#include <tain/detail/value/parts.hpp>

namespace tain::detail {

template <class Entry, class Same>
bool all_same(std::span<const Entry> a, std::span<const Entry> b, Same same) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!same(raw(a[i]), raw(b[i]))) return false;
  }
  return true;
}

inline bool same_tables(const Type& a, const Type& b) {
  return same_type(a, b) && a.size() == b.size() && a.kind() == b.kind() && a.version() == b.version() &&
         all_same(a.properties(), b.properties(),
                  [](const PropertyData& x, const PropertyData& y) {
                    return x.name == y.name && x.key == y.key && x.offset == y.offset && x.flags == y.flags;
                  }) &&
         all_same(a.functions(), b.functions(),
                  [](const FunctionData& x, const FunctionData& y) {
                    return x.name == y.name && x.key == y.key;
                  }) &&
         all_same(a.enumerators(), b.enumerators(),
                  [](const EnumeratorData& x, const EnumeratorData& y) {
                    return x.name == y.name && x.bits == y.bits;
                  }) &&
         all_same(a.bases(), b.bases(), [](const BaseData& x, const BaseData& y) {
           return *x.type == *y.type && x.offset == y.offset;
         });
}

/// For two tables of one id.
TAIN_DETAIL_COLD inline Result<void> check_same(const Type& known, const Type& added) {
  if (known.name() != added.name()) {
    return failure(ErrorCode::clash, {known.name(), " and ", added.name(),
                                      " have the same id; give one another name with named(\"...\")"});
  }
  if (!has_trait(known, trait::file_local) && !has_trait(added, trait::file_local) &&
      same_tables(known, added))
    return {};
  return failure(ErrorCode::clash, {"two different types are called ", known.name(),
                                    "; give one another name with named(\"...\")"});
}

}  // namespace tain::detail
