// Defines what writer.hpp declares.
#pragma once

#include <tain/detail/value/writer.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE std::string_view saved_enum_text(const Type& type, const void* address, std::string& spare) {
  if (!type.has(bitmask)) return enum_text(type, address, spare);
  const std::uint64_t width = UINT64_MAX >> (64 - 8 * type.size());
  std::uint64_t rest = load_number(raw(type).scalar, address).bits & width;
  spare.clear();
  for (const Enumerator& enumerator : type.enumerators()) {
    const std::uint64_t bits = raw(enumerator).bits & width;
    if (!std::has_single_bit(bits) || (bits & rest) == 0) continue;
    spare.append(spare.empty() ? "" : "|").append(enumerator.name());
    rest &= ~bits;
  }
  return rest == 0 && !spare.empty() ? spare : enum_text(type, address, spare);
}

TAIN_DETAIL_ONCE std::string leaf_text(const Type& type, const void* address, Spelling spelling) {
  if (shape(type) == Shape::form) {
    const FormOf form(type, address);
    if (is_duration(type) && spelling == Spelling::saved)
      return duration_text(raw(form.type()).scalar, form.address(), period_of(type));
    return leaf_text(form.type(), form.address(), spelling);
  }
  if (shape(type) == Shape::scalar) return scalar_text(raw(type).scalar, address);
  if (shape(type) != Shape::enumeration) return std::string(string_in(type, address));
  if (spelling == Spelling::number) return number_text(load_number(raw(type).scalar, address));
  std::string spare;
  return std::string(spelling == Spelling::saved ? saved_enum_text(type, address, spare)
                                                 : enum_text(type, address, spare));
}

TAIN_DETAIL_ONCE Result<std::string> checked_leaf_text(const Type& type, const void* address,
                                                       const Trail& trail, Spelling spelling) {
  if (shape(type) != Shape::form || is_duration(type)) return leaf_text(type, address, spelling);
  const FormOf form(type, address);
  if (!form.status()) return trail.blame(form.status().error());
  return checked_leaf_text(form.type(), form.address(), trail, spelling);
}

}  // namespace tain::detail
