// Bools and numbers as JSON tokens. The usual ones take a short way; number_text.hpp has the rest.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#include <tain/value/number_text.hpp>

namespace tain::detail {

/// The token of a real that has no digits of its own, or whose digits other tools would misread.
TAIN_DETAIL_COLD inline std::string_view unusual_json_real(double value) noexcept {
  const bool negative = std::bit_cast<std::int64_t>(value) < 0;
  if (is_nan(value)) return R"("NaN")";
  if (!is_finite(value)) return negative ? R"("-Infinity")" : R"("Infinity")";
  // Many parsers take -0 for an integer, and lose its sign.
  return "-0.0";
}

/// `out` has room for `longest_number` characters. Gives the end.
TAIN_DETAIL_INLINE char* print_json_scalar(char* out, Scalar scalar, const void* address) noexcept {
  if (is_real(scalar)) {
    const double value = scalar == Scalar::f32 ? load_as<float>(address) : load_as<double>(address);
    if (!is_finite(value) || std::bit_cast<std::uint64_t>(value) == std::uint64_t{1} << 63U) [[unlikely]]
      return out + unusual_json_real(value).copy(out, longest_number);
  }
  return print_scalar(out, scalar, address);
}

/// A number without an exponent: `digits` over ten to the power of `decimals`.
struct PlainNumber {
  std::uint64_t digits = 0;
  std::size_t decimals = 0;
  bool negative = false;
};

/// False for a token that is not such a number of up to 18 digits. The token may end in blanks, and
/// something other than a digit or a point follows it in memory.
TAIN_DETAIL_INLINE bool scan_plain_number(std::string_view token, PlainNumber& number) noexcept {
  const char* at = token.data();
  const auto take_digits = [&] {
    const char* const first = at;
    for (unsigned digit = 0; (digit = static_cast<unsigned char>(*at) - unsigned{'0'}) < 10; ++at)
      number.digits = number.digits * 10 + digit;
    return static_cast<std::size_t>(at - first);
  };
  number.negative = *at == '-';
  at += number.negative ? 1 : 0;
  const bool starts_with_zero = *at == '0';
  const std::size_t whole = take_digits();
  if (whole == 0 || (starts_with_zero && whole > 1)) return false;
  if (*at == '.') {
    ++at;
    if ((number.decimals = take_digits()) == 0) return false;
  }
  return whole + number.decimals <= 18 && (at == token.data() + token.size() || is_blank(*at));
}

/// Puts the value in the low bytes of `bits`. False where it does not fit, or exactness would take more.
TAIN_DETAIL_INLINE bool convert_plain_number(const PlainNumber& number, Scalar scalar,
                                             std::uint64_t& bits) noexcept {
  const auto magnitude = static_cast<std::int64_t>(number.digits);
  if (!is_real(scalar)) {
    // By scalar, from `i8`.
    static constexpr std::int64_t most[] = {INT8_MAX,  UINT8_MAX,  INT16_MAX, UINT16_MAX,
                                            INT32_MAX, UINT32_MAX, INT64_MAX, INT64_MAX};
    static constexpr std::int64_t least[] = {INT8_MIN, 0, INT16_MIN, 0, INT32_MIN, 0, INT64_MIN, 0};
    const std::size_t rank = static_cast<std::size_t>(scalar) - static_cast<std::size_t>(Scalar::i8);
    const std::int64_t value = number.negative ? -magnitude : magnitude;
    bits = static_cast<std::uint64_t>(value);
    return number.decimals == 0 && value >= least[rank] && value <= most[rank];
  }
  // Both operands are exact doubles, so the quotient is the nearest one.
  static constexpr double powers[] = {1e0, 1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
                                      1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};
  const double real = static_cast<double>(magnitude) / powers[number.decimals];
  const std::uint64_t sign = number.negative ? 1 : 0;
  const auto wide = std::bit_cast<std::uint64_t>(real);
  const bool is_exact = number.digits <= std::uint64_t{1} << 53U;
  if (scalar == Scalar::f64) {
    bits = wide | sign << 63U;
    return is_exact;
  }
  // Rounding a second time goes wrong only from a double that lies halfway between two floats.
  bits = std::bit_cast<std::uint32_t>(static_cast<float>(real)) | sign << 31U;
  return is_exact && (wide & 0x1fffffffU) != 0x10000000U;
}

}  // namespace tain::detail
