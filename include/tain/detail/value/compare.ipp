// Defines what compare.hpp declares.
#pragma once

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/exact.hpp>
#include <tain/detail/value/key_sort.hpp>
#include <tain/detail/value/link_index.hpp>
#include <tain/detail/value/sharing.hpp>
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

inline int compare_types(View a, View b) noexcept {
  if (!a || !b) return three_way(static_cast<bool>(a), static_cast<bool>(b));
  return same_type(a.type(), b.type()) ? 0 : a.type().name() < b.type().name() ? -1 : 1;
}

inline int compare_views(const Comparison& how, View a, View b, std::size_t depth) {
  const int order = compare_types(a, b);
  return order != 0 || !a ? order : compare_by(how, a.type(), a.address(), b.address(), depth);
}

inline int compare_entries(const Comparison& how, const TableOps& table, Entry a, Entry b,
                           std::size_t depth) {
  const int order = compare_by(how, table.key(), a.key, b.key, depth);
  return order != 0 || table.mapped == nullptr ? order
                                               : compare_by(how, table.mapped(), a.value, b.value, depth);
}

inline bool has_pointer_type(const Type& type, int depth = 4) noexcept {
  if (type.kind() == Kind::pointer || is_link(type)) return true;
  if (depth == 0) return false;
  bool found = type.element_type() != nullptr && has_pointer_type(*type.element_type(), depth - 1);
  for (const Property& property : type.properties())
    found = found || has_pointer_type(property.type(), depth - 1);
  for (std::size_t i = 0; type.alternative(i) != nullptr; ++i)
    found = found || has_pointer_type(*type.alternative(i), depth - 1);
  return found;
}

/// Each comparison follows only `reach` pointers, since any of them may lead to a whole graph.
inline std::vector<Entry> sorted_within(std::size_t reach, const Type& type, const void* address,
                                        std::size_t depth, decltype(Comparison::links) links = nullptr,
                                        bool by_forms = false) {
  const auto& table = ops<TableOps>(type);
  std::vector<Entry> entries = entries_in(type, address);
  // Keys with pointers in them may be ordered by address, which says nothing of their values.
  if (entries.size() < 2 || (table.ordered && !by_forms && !has_pointer_type(table.key()))) return entries;
  if (has_plain_keys(table))
    return sort_by_plain_keys(table.key(), std::vector(entries), entries.data()), entries;
  std::size_t left = 0;
  const auto pointers = [&](const Comparison& how, const Type& pointer, const void* a, const void* b,
                            std::size_t inner) {
    return left == 0 ? 0 : (--left, compare_views(how, held_in(pointer, a), held_in(pointer, b), inner));
  };
  const Comparison how{.pointers = pointers, .reach = reach / 16, .links = links, .by_forms = by_forms};
  sort_items(entries, [&](Entry a, Entry b) {
    left = reach;
    // The order of the values under a repeated key still counts.
    return (table.ordered && table.repeats ? compare_by(how, table.key(), a.key, b.key, depth)
                                           : compare_entries(how, table, a, b, depth)) < 0;
  });
  return entries;
}

TAIN_DETAIL_ONCE std::vector<Entry> sorted_entries(const Type& type, const void* address) {
  const auto& table = ops<TableOps>(type);
  // Keys that differ may be the same to the container, and then a load needs them in its order.
  return table.ordered && table.repeats ? entries_in(type, address) : sorted_within(16, type, address, 0);
}

TAIN_DETAIL_ONCE std::vector<Entry> entries_by_forms(const Type& type, const void* address) {
  const auto& table = ops<TableOps>(type);
  const bool values_count = table.repeats && !table.ordered && table.mapped != nullptr;
  if (!holds_referring(table.key()) && !(values_count && holds_referring(table.mapped())))
    return sorted_entries(type, address);
  return sorted_within(16, type, address, 0, nullptr, true);
}

TAIN_DETAIL_ONCE bool have_same_forms(const Type& type, const void* a, const void* b) {
  const auto pointers = [](const Comparison& /*how*/, const Type& /*pointer*/, const void* /*a*/,
                           const void* /*b*/, std::size_t /*depth*/) { return 1; };
  return compare_by({.pointers = pointers, .flags = flag::saved, .by_forms = true}, type, a, b) == 0;
}

inline int compare_forms(const Comparison& how, const Type& type, const void* a, const void* b,
                         std::size_t depth) {
  if (is_referring(type) && !how.by_forms) return compare_referring(type, a, b);
  const FormOf x(type, a);
  const FormOf y(type, b);
  if (x.status() && y.status()) return compare_by(how, x.type(), x.address(), y.address(), depth);
  return x.status() ? -1 : y.status() ? 1 : compare_referring(type, a, b);
}

inline int compare_records(const Comparison& how, const Type& type, const void* a, const void* b,
                           std::size_t depth) {
  for (const Property& property : type.properties()) {
    if (!holds_state(property) || (raw(property).flags & (how.flags | how.ignored)) != how.flags) continue;
    const int order =
        compare_by(how, property.type(), Cell(property, a).address(), Cell(property, b).address(), depth);
    if (order != 0) return order;
  }
  return 0;
}

inline int compare_sequences(const Comparison& how, const Elements& a, const Elements& b, std::size_t depth) {
  for (std::size_t i = 0; i < a.size() && i < b.size(); ++i) {
    if (const int order = compare_by(how, a.type(), a[i], b[i], depth); order != 0) return order;
  }
  return three_way(a.size(), b.size());
}

inline int compare_tables(const Comparison& how, const Type& type, const void* a, const void* b,
                          std::size_t depth) {
  const auto& table = ops<TableOps>(type);
  if (table.size(a) != table.size(b)) return three_way(table.size(a), table.size(b));
  // Such keys may have no order but for their container's.
  if (is_referring(table.key()) && !table.repeats && table.find != nullptr && !how.by_forms &&
      referring_ops_of(table.key()).identity == nullptr) {
    for (const Entry& entry : entries_in(type, a)) {
      const void* const other = table.find(const_cast<void*>(b), entry.key);
      if (other == nullptr ||
          (table.mapped != nullptr && compare_by(how, table.mapped(), entry.value, other, depth) != 0))
        return 1;
    }
    return 0;
  }
  const std::vector<Entry> left = sorted_within(how.reach, type, a, depth, how.links, how.by_forms);
  const std::vector<Entry> right = sorted_within(how.reach, type, b, depth, how.links, how.by_forms);
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (const int order = compare_entries(how, table, left[i], right[i], depth); order != 0) return order;
  }
  return 0;
}

TAIN_DETAIL_ONCE int compare_by(const Comparison& how, const Type& type, const void* a, const void* b,
                                std::size_t depth) {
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
      return compare_records(how, type, a, b, depth);
    case Shape::sequence:
      return compare_sequences(how, Elements(type, a), Elements(type, b), depth);
    case Shape::table:
      return compare_tables(how, type, a, b, depth);
    case Shape::holder: {
      const View x = held_in(type, a);
      const View y = held_in(type, b);
      if (how.doubts_bases && x && y && !(check_exact(x) && check_exact(y))) return 1;
      return x && y && is_shared_pointer(type) ? how.pointers(how, type, a, b, depth)
                                               : compare_views(how, x, y, depth);
    }
    case Shape::variant: {
      const int order = three_way(ops<VariantOps>(type).index(a), ops<VariantOps>(type).index(b));
      return order != 0 ? order : compare_views(how, active_in(type, a), active_in(type, b), depth);
    }
    case Shape::form:
      return compare_forms(how, type, a, b, depth);
    case Shape::reference: {
      const auto& reference = ops<ReferenceOps>(type);
      if (reference.linked != 0 && how.links != nullptr && link_in(a) != link_in(b))
        return (*how.links)(type, link_in(a), link_in(b));
      const bool is_mapped = how.remap != nullptr && reference.target != 0;
      const Handle first = reference.identity(a);
      return three_way(is_mapped ? how.remap->map(how.remap->self, first) : first, reference.identity(b));
    }
    case Shape::opaque:
      break;
  }
  return 0;
}

/// Numbers the shared objects of each side as it meets them. Two pointers are equal if their numbers are.
class GraphComparison {
 public:
  GraphComparison(View a, View b) noexcept : a_(a), b_(b) {}

  int run(Flags ignored = 0) {
    const auto pointers = [this](const Comparison& how, const Type& pointer, const void* a, const void* b,
                                 std::size_t depth) { return compare_pointers(how, pointer, a, b, depth); };
    const auto by_rank = [this](const Type& link, const void* a, const void* b) {
      return a == nullptr || b == nullptr ? three_way(a != nullptr, b != nullptr)
                                          : three_way(rank_of(link, a), rank_of(link, b));
    };
    const FunctionRef<int(const Type&, const void*, const void*)> links = by_rank;
    const Comparison how{.pointers = pointers, .ignored = ignored, .links = &links};
    int order = compare_views(how, a_, b_, 0);
    for (std::size_t i = 0; order == 0 && i < put_off_.size(); ++i)
      order = compare_views(how, left_[put_off_[i]].object, right_[put_off_[i]].object, 0);
    for (std::size_t i = 0; order == 0 && i < weak_.size(); ++i) {
      const View x = weak_[i].first.object;
      const View y = weak_[i].second.object;
      order = three_way(left_.find(x), right_.find(y));
      // What neither value owns is known only by what it is.
      if (order == 0 && left_.find(x) == nowhere && !is_same_object(x, y)) order = 1;
    }
    return order;
  }

 private:
  /// An object that either value owns is known by its place in that value, and any other by its address.
  std::pair<bool, std::uintptr_t> rank_of(const Type& link, const void* pointer) {
    if (owned_.empty()) {
      owned_.resize(2);
      owned_[0].add(a_);
      owned_[1].add(b_);
    }
    for (LinkIndex& objects : owned_) {
      if (const std::size_t number = objects.find(link, pointer); number != nowhere) return {false, number};
    }
    return {true, reinterpret_cast<std::uintptr_t>(pointer)};
  }

  int compare_pointers(const Comparison& how, const Type& pointer, const void* a, const void* b,
                       std::size_t depth) {
    const View x = held_in(pointer, a);
    const View y = held_in(pointer, b);
    // A copy that is to be assigned to its original still leads back to that.
    const auto is_root = [&](View object) {
      return is_same_object(object, a_) || is_same_object(object, b_);
    };
    if (is_root(x) && is_root(y)) return 0;
    if (is_weak_pointer(pointer)) return weak_.emplace_back(object_in(pointer, a), object_in(pointer, b)), 0;
    const SharedIndex::Found left = left_.add(pointer, a);
    const SharedIndex::Found right = right_.add(pointer, b);
    if (left.number != right.number || !left.is_new) return three_way(left.number, right.number);
    // One path through a graph may pass every object of it.
    constexpr std::size_t nested_at_most = 200;
    if (depth < nested_at_most || (left.is_sole && right.is_sole)) return compare_views(how, x, y, depth);
    put_off_.push_back(left.number);
    return 0;
  }

  View a_;
  View b_;
  SharedIndex left_;
  SharedIndex right_;
  std::vector<LinkIndex> owned_;
  std::vector<std::size_t> put_off_;
  std::vector<std::pair<SharedObject, SharedObject>> weak_;
};

TAIN_DETAIL_ONCE int compare(const Type& type, const void* a, const void* b) {
  if (is_scalar(type)) return compare_scalars(raw(type).scalar, a, b);
  return GraphComparison({type, a}, {type, b}).run();
}

TAIN_DETAIL_ONCE int compare_without_links(const Type& type, const void* a, const void* b) {
  return GraphComparison({type, a}, {type, b}).run(flag::as_link);
}

TAIN_DETAIL_ONCE bool is_identical(const Type& type, const void* a, const void* b) {
  const auto pointers = [](const Comparison& /*how*/, const Type& pointer, const void* x, const void* y,
                           std::size_t /*depth*/) {
    return is_same_object(held_in(pointer, x), held_in(pointer, y)) ? 0 : 1;
  };
  return compare_by({pointers}, type, a, b) == 0;
}

}  // namespace tain::detail

TAIN_DETAIL_ONCE bool tain::equal(View a, View b) { return detail::GraphComparison(a, b).run() == 0; }
