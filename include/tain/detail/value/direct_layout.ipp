// Defines what direct_layout.hpp declares.
#pragma once

#include <bit>
#include <cstring>

#include <tain/detail/value/direct_layout.hpp>
#include <tain/detail/value/scratch.hpp>

namespace tain::detail {

/// Zeroed room for a value that is never constructed.
inline char* zeroed_room(Scratch& scratch, const Type& type) {
  return static_cast<char*>(std::memset(scratch.make(type, [](void*) { return false; }), 0, type.size()));
}

inline DirectLayout probe_vector(const Type& type) {
  const auto& sequence = ops<SequenceOps>(type);
  // The size rules out debug containers, and allocators with state.
  if (!sequence.is_vector || type.size() != 3 * sizeof(char*)) return {};
  const std::size_t stride = sequence.element().size();
  Scratch room;
  Scratch element;
  char* const vector = zeroed_room(room, type);
  char* const first = zeroed_room(element, sequence.element());
  store_as(vector, first);
  store_as(vector + sizeof first, first);
  store_as(vector + 2 * sizeof first, first + stride);
  if (sequence.size(vector) != 0) return {};
  store_as(vector + sizeof first, first + stride);
  if (sequence.size(vector) != 1 || sequence.at(vector, 0) != first) return {};

  const auto shift = static_cast<std::uint8_t>(std::countr_zero(stride));
  const std::size_t odd = stride >> shift;
  // Each step of Newton's method doubles the number of bits that are right.
  std::size_t inverse = odd;
  while (inverse * odd != 1) inverse *= 2 - inverse * odd;
  return {.is_known = true, .shift = shift, .inverse = inverse};
}

inline DirectLayout probe_optional(const Type& type) {
  const auto& holder = ops<HolderOps>(type);
  const auto tag = static_cast<std::uint32_t>(holder.held().size());
  if (!holder.is_optional || tag >= type.size()) return {};
  Scratch room;
  char* const optional = zeroed_room(room, type);
  if (holder.get(optional) != nullptr) return {};
  optional[tag] = 1;
  return {.is_known = holder.get(optional) == optional, .tag_offset = tag};
}

inline DirectLayout probe_variant(const Type& type) {
  const auto& choices = ops<VariantOps>(type);
  const std::size_t count = choices.alternatives.size();
  // A variant with no value has all the bits of its index set, so the low byte tells that too.
  if (count < 2 || count > INT8_MAX) return {};
  Scratch room;
  char* const variant = zeroed_room(room, type);
  for (auto tag = static_cast<std::uint32_t>(type.size()); tag-- > type.size() - type.alignment();) {
    const auto is_seen = [&](std::size_t index) {
      variant[tag] = static_cast<char>(index);
      return choices.index(variant) == index && choices.get(variant) == variant;
    };
    std::size_t seen = 0;
    while (seen < count && is_seen(seen)) ++seen;
    if (seen == count) return {.is_known = true, .tag_offset = tag};
    variant[tag] = 0;
  }
  return {};
}

TAIN_DETAIL_ONCE DirectLayout probe_layout(const Type& type) {
  return shape(type) == Shape::sequence  ? probe_vector(type)
         : shape(type) == Shape::holder  ? probe_optional(type)
         : shape(type) == Shape::variant ? probe_variant(type)
                                         : DirectLayout();
}

}  // namespace tain::detail
