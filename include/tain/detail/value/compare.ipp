// Defines what compare.hpp declares.
#pragma once

#include <tain/detail/value/compare.hpp>
#include <tain/tain.hpp>

namespace tain::detail {

inline int compare_scalars(Scalar scalar, const void* a, const void* b) noexcept {
  const Number x = load_number(scalar, a);
  const Number y = load_number(scalar, b);
  if (!is_real(scalar)) return compare_numbers(x, y);
  if (is_nan(x.real) || is_nan(y.real)) return three_way(is_nan(x.real), is_nan(y.real));
  const int order = three_way(x.real, y.real);
  return order != 0 ? order
                    : three_way(std::bit_cast<std::int64_t>(x.real), std::bit_cast<std::int64_t>(y.real));
}

inline int compare_views(View a, View b, std::size_t depth) {
  if (!a || !b) return three_way(static_cast<bool>(a), static_cast<bool>(b));
  if (!same_type(a.type(), b.type())) return a.type().name() < b.type().name() ? -1 : 1;
  return compare(a.type(), a.address(), b.address(), depth);
}

inline int compare_entries(const TableOps& table, Entry a, Entry b, std::size_t depth) {
  const int order = compare(table.key(), a.key, b.key, depth);
  return order != 0 || table.mapped == nullptr ? order : compare(table.mapped(), a.value, b.value, depth);
}

TAIN_DETAIL_ONCE std::vector<Entry> sorted_entries(const Type& type, const void* address, std::size_t depth) {
  const auto& table = ops<TableOps>(type);
  std::vector<Entry> entries = entries_in(type, address);
  if (!table.ordered)
    sort_items(entries, [&](Entry a, Entry b) { return compare_entries(table, a, b, depth) < 0; });
  return entries;
}

inline int compare_records(const Type& type, const void* a, const void* b, std::size_t depth) {
  for (const Property& property : type.properties()) {
    if (!holds_state(property)) continue;
    const int order =
        compare(property.type(), Cell(property, a).address(), Cell(property, b).address(), depth);
    if (order != 0) return order;
  }
  return 0;
}

inline int compare_sequences(const Elements& a, const Elements& b, std::size_t depth) {
  for (std::size_t i = 0; i < a.size() && i < b.size(); ++i) {
    if (const int order = compare(a.type(), a[i], b[i], depth); order != 0) return order;
  }
  return three_way(a.size(), b.size());
}

inline bool holds_a_pointer(const Type& type, int depth = 4) noexcept {
  if (type.kind() == Kind::pointer) return true;
  if (depth == 0) return false;
  bool found = type.element_type() != nullptr && holds_a_pointer(*type.element_type(), depth - 1);
  for (const Property& property : type.properties())
    found = found || holds_a_pointer(property.type(), depth - 1);
  for (std::size_t i = 0; type.alternative(i) != nullptr; ++i)
    found = found || holds_a_pointer(*type.alternative(i), depth - 1);
  return found;
}

/// Keys with pointers in them may be ordered by address, which says nothing of their values.
inline std::vector<Entry> entries_to_compare(const Type& type, const void* address, std::size_t depth) {
  const auto& table = ops<TableOps>(type);
  std::vector<Entry> entries = sorted_entries(type, address, depth);
  if (table.ordered && entries.size() > 1 && holds_a_pointer(table.key())) {
    // The order of the values under a repeated key still counts.
    sort_items(entries, [&](Entry a, Entry b) {
      return (table.repeats ? compare(table.key(), a.key, b.key, depth)
                            : compare_entries(table, a, b, depth)) < 0;
    });
  }
  return entries;
}

inline int compare_tables(const Type& type, const void* a, const void* b, std::size_t depth) {
  const auto& table = ops<TableOps>(type);
  if (table.size(a) != table.size(b)) return three_way(table.size(a), table.size(b));
  const std::vector<Entry> left = entries_to_compare(type, a, depth);
  const std::vector<Entry> right = entries_to_compare(type, b, depth);
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (const int order = compare_entries(table, left[i], right[i], depth); order != 0) return order;
  }
  return 0;
}

TAIN_DETAIL_ONCE int compare(const Type& type, const void* a, const void* b, std::size_t depth) {
  if (a == b) return 0;
  if (++depth > deepest_value) return 1;
  switch (shape(type)) {
    case Shape::scalar:
    case Shape::enumeration:
      return compare_scalars(raw(type).scalar, a, b);
    case Shape::std_string:
    case Shape::string:
      return three_way(string_in(type, a).compare(string_in(type, b)), 0);
    case Shape::record:
      return compare_records(type, a, b, depth);
    case Shape::sequence:
      return compare_sequences(Elements(type, a), Elements(type, b), depth);
    case Shape::table:
      return compare_tables(type, a, b, depth);
    case Shape::holder:
      return compare_views(held_in(type, a), held_in(type, b), depth);
    case Shape::variant: {
      const int order = three_way(ops<VariantOps>(type).index(a), ops<VariantOps>(type).index(b));
      return order != 0 ? order : compare_views(active_in(type, a), active_in(type, b), depth);
    }
    case Shape::form:
      return compare(ops<FormOps>(type).form(), FormOf(type, a).address(), FormOf(type, b).address(), depth);
    case Shape::reference:
      return three_way(ops<ReferenceOps>(type).identity(a), ops<ReferenceOps>(type).identity(b));
    case Shape::opaque:
      break;
  }
  return 0;
}

}  // namespace tain::detail

TAIN_DETAIL_ONCE bool tain::equal(View a, View b) { return detail::compare_views(a, b, 0) == 0; }
