// Finds a held element again after the game has reordered its list.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tain/tain.hpp>

#include <tain/detail/lua/proxy.hpp>
#include <tain/detail/value/element_print.hpp>
#include <tain/detail/value/place.hpp>

namespace tain::detail::script {

/// The address of what a pointer owns, or a hash of the element's key; or 0. In a list that is only a copy,
/// addresses mean nothing.
inline std::uint64_t identity_of(View element, bool is_stable = true) {
  const View record = record_in(element);
  if (!record) return 0;
  if (element.type().kind() == Kind::pointer)
    return is_stable ? reinterpret_cast<std::uintptr_t>(record.address()) : 0;
  const Property* const key = key_property(record.type());
  return key != nullptr ? tain::hash({key->type(), Cell(*key, record.address()).address()}) | 1U : 0;
}

inline std::uint64_t identity_at(const Place& list, std::size_t index, bool is_stable = true) {
  const auto& sequence = ops<SequenceOps>(list.type);
  if (index >= sequence.size(list.address)) return 0;
  return identity_of({sequence.element(), sequence.at(list.address, index)}, is_stable);
}

/// Whether the script's own doing may have given the element another key since it was last found.
enum class Rekeyed : std::uint8_t { no, perhaps, likely };

/// Mends the part's position. False if the list no longer has its element.
inline bool follow_element(const PartProxy& part, const Place& list, std::uint32_t build,
                           Rekeyed rekeyed = Rekeyed::no) {
  if (part.identity == 0 || shape(list.type) != Shape::sequence) return true;
  const auto& sequence = ops<SequenceOps>(list.type);
  const std::size_t size = sequence.size(list.address);
  const std::size_t start = part.index();
  const std::uint64_t in_place = identity_at(list, start);
  const bool may_be_rekeyed = size == part.list_size && sequence.element().kind() != Kind::pointer;
  const auto search = [&] {
    const Elements elements(list.type, list.address);
    const std::size_t middle = start < size ? start : size;
    for (std::size_t distance = 1; distance <= size; ++distance) {
      for (const std::size_t index : {middle - distance, middle + distance}) {
        if (index < size && identity_of({elements.type(), elements[index]}) == part.identity)
          return part.move_to(index), true;
      }
    }
    return false;
  };
  if (in_place != part.identity && ((may_be_rekeyed && rekeyed == Rekeyed::likely) || !search())) {
    if (part.build == build && !(may_be_rekeyed && rekeyed != Rekeyed::no)) return false;
    part.identity = in_place;
  }
  part.list_size = size;
  part.build = build;
  return true;
}

}  // namespace tain::detail::script
