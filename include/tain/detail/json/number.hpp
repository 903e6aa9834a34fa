// Bools and numbers as JSON tokens. The usual ones take a short way; number_text.hpp has the rest.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tain/detail/json/digits.hpp>
#include <tain/detail/value/rounding.hpp>

namespace tain::detail {

/// The token of a real that has no digits of its own, or whose digits other tools would misread.
TAIN_DETAIL_COLD inline std::string_view unusual_json_real(double value) noexcept {
  const bool negative = std::bit_cast<std::int64_t>(value) < 0;
  if (is_nan(value)) return R"("NaN")";
  if (!is_finite(value)) return negative ? R"("-Infinity")" : R"("Infinity")";
  // Many parsers take -0 for an integer, and lose its sign.
  return "-0.0";
}

TAIN_DETAIL_NOINLINE inline char* print_any_json_scalar(char* out, Scalar scalar,
                                                        const void* address) noexcept {
  if (is_real(scalar)) {
    const double value = scalar == Scalar::f32 ? load_as<float>(address) : load_as<double>(address);
    if (!is_finite(value) || std::bit_cast<std::uint64_t>(value) == std::uint64_t{1} << 63U) [[unlikely]]
      return out + unusual_json_real(value).copy(out, longest_number);
  }
  return print_scalar(out, scalar, address);
}

/// `out` has room for `longest_number` characters. Gives the end.
TAIN_DETAIL_INLINE char* print_json_scalar(char* out, Scalar scalar, const void* address) noexcept {
  if (scalar == Scalar::f32 || scalar == Scalar::i32) {
    const auto bits = load_as<std::uint32_t>(address);
    const std::uint32_t sign = bits >> 31U;
    *out = '-';
    if (scalar == Scalar::f32 && bits != 0) {
      if (digits::is_usual_float(bits & 0x7fffffffU))
        return digits::print_float(out + sign, bits & 0x7fffffffU);
    } else if (const std::uint32_t magnitude = (bits ^ (0 - sign)) + sign;
               magnitude < digits::powers_of_ten[8]) {
      return digits::print(out + sign, magnitude);
    }
  } else if (scalar == Scalar::u32) {
    if (const auto value = load_as<std::uint32_t>(address); value < digits::powers_of_ten[8])
      return digits::print(out, value);
  } else if (scalar == Scalar::boolean) {
    const std::size_t truth = load_as<std::uint8_t>(address) != 0 ? 1 : 0;
    std::memcpy(out, &"falsetrue"[5 * truth], 5);
    return out + 5 - truth;
  }
  return print_any_json_scalar(out, scalar, address);
}

/// Whether the token, which may end in blanks, has no more than was read up to `end`.
TAIN_DETAIL_INLINE bool ends_token(std::string_view token, const char* end) noexcept {
  return end == token.data() + token.size() || is_blank(*end);
}

/// Whether that many digits start a JSON number, and fit 63 bits. A leading zero must be the only digit.
TAIN_DETAIL_INLINE bool is_plain_whole(const char* first, std::size_t count) noexcept {
  return count - 1 < 18 && (*first != '0' || count == 1);
}

template <class Whole>
TAIN_DETAIL_INLINE bool store_if_fits(std::int64_t value, void* address) noexcept {
  if (!std::in_range<Whole>(value)) return false;
  store_as(address, static_cast<Whole>(value));
  return true;
}

TAIN_DETAIL_NOINLINE inline bool store_plain_whole(std::string_view token, Scalar scalar, void* address,
                                                   bool may_end_in_blanks = true) noexcept {
  const auto sign = static_cast<std::uint64_t>(*token.data() == '-');
  const char* const first = token.data() + sign;
  std::uint64_t magnitude = 0;
  const std::size_t count = digits::scan(first, magnitude);
  const bool is_all =
      first + count == token.data() + token.size() || (may_end_in_blanks && is_blank(first[count]));
  if (!is_plain_whole(first, count) || !is_all) return false;
  const auto value = static_cast<std::int64_t>((magnitude ^ (0 - sign)) + sign);
  if (scalar == Scalar::i32) return store_if_fits<std::int32_t>(value, address);
  if (scalar == Scalar::u32) return store_if_fits<std::uint32_t>(value, address);
  return with_scalar(scalar, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) return store_if_fits<T>(value, address);
    return false;
  });
}

/// The same for the text of a map's key, which may not end in blanks.
inline bool store_plain_key(std::string_view text, Scalar scalar, void* address) noexcept {
  return store_plain_whole(text, scalar, address, false);
}

TAIN_DETAIL_NOINLINE inline bool store_plain_real(std::string_view token, Scalar scalar,
                                                  void* address) noexcept {
  const auto sign = static_cast<std::uint32_t>(*token.data() == '-');
  const char* const first = token.data() + sign;
  const auto [all, whole, decimals] = digits::scan_with_point(first);
  const char* const end = first + whole + (decimals != 0 ? 1 + decimals : 0);
  if (!is_plain_whole(first, whole) || whole + decimals > 18 || !ends_token(token, end) || all >> 53U != 0)
    return false;
  // Both operands are exact, so the quotient is the nearest double.
  const auto given = static_cast<double>(static_cast<std::int64_t>(all));
  const double real = given / exact_powers_of_ten[decimals];
  const auto bits = std::bit_cast<std::uint64_t>(real);
  if (scalar == Scalar::f64) {
    store_as(address, bits | std::uint64_t{sign} << 63U);
    return true;
  }
  if (!narrows_plainly(real, given, exact_powers_of_ten[decimals])) return false;
  store_as(address, std::bit_cast<std::uint32_t>(static_cast<float>(real)) | sign << 31U);
  return true;
}

inline bool store_plain_bool(std::string_view token, void* address) noexcept {
  // Without a branch on the value: "true" is compared whole, and "false" from its second letter.
  const auto truth = static_cast<std::size_t>(*token.data() != 'f');
  const char* const letters = token.data() + 1 - truth;
  if (std::memcmp(letters, &"alsetrue"[4 * truth], 4) != 0 || !ends_token(token, letters + 4)) return false;
  store_as(address, truth != 0);
  return true;
}

/// Stores `true`, `false`, or a number without an exponent. False, storing nothing, for any other token, one
/// that does not fit, or one that takes more to get exactly right. Sixteen bytes past the token must be
/// readable.
TAIN_DETAIL_INLINE bool store_plain_json(std::string_view token, Scalar scalar, void* address) noexcept {
  if (is_real(scalar)) return store_plain_real(token, scalar, address);
  return scalar == Scalar::boolean ? store_plain_bool(token, address)
                                   : store_plain_whole(token, scalar, address);
}

}  // namespace tain::detail
