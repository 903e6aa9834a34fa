// Enums and bitmasks as text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <tain/detail/value/matching.hpp>
#include <tain/detail/value/number_text.hpp>
#include <tain/type.hpp>

namespace tain::detail {

/// Whether the value is an enumerator or, in a bitmask, a combination of them. An enum without
/// enumerators is a kind of integer, and has every value; so has an integer that is `as_enum`.
bool is_named_value(const Type& type, const void* address) noexcept;

/// A name, `a|b`, or a number for what has no name. `spare` holds the text where the table does not.
std::string_view enum_text(const Type& type, const void* address, std::string& spare);

/// What a load should hear about an enum's text.
struct EnumReading {
  std::uint64_t bits = 0;  // its low bytes are the value
  std::string_view former_name;
  std::string_view retired_name;
  bool by_number = false;
};

Result<EnumReading> parse_enum(const Type& type, std::string_view text, LetterCase letter_case);

}  // namespace tain::detail
