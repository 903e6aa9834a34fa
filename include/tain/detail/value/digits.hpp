// Reads and writes decimal digits eight at a time, without a branch on how many there are.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <tain/detail/value/number.hpp>
#include <tain/detail/value/quoting.hpp>

namespace tain::detail::digits {

inline constexpr std::uint64_t zeros = 0x3030303030303030;

TAIN_DETAIL_TABLE inline constexpr std::uint32_t powers_of_ten[] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

/// The eight digits of a value below 10^8, one in each byte, the first lowest.
TAIN_DETAIL_INLINE std::uint64_t spread(std::uint32_t value) noexcept {
  // Each step halves all the groups at once. Within their range, the products divide by 100 and by 10.
  const std::uint64_t fours = value / 10000 | std::uint64_t{value % 10000} << 32U;
  const std::uint64_t hundreds = (fours * 10486 >> 20U) & 0x0000007f0000007f;
  const std::uint64_t twos = hundreds | (fours - hundreds * 100) << 16U;
  const std::uint64_t tens = (twos * 103 >> 10U) & 0x000f000f000f000f;
  return tens | (twos - tens * 10) << 8U;
}

/// The inverse of `spread`.
TAIN_DETAIL_INLINE std::uint64_t gather(std::uint64_t ones) noexcept {
  const std::uint64_t twos = (ones * (1 + (10U << 8U)) >> 8U) & 0x00ff00ff00ff00ff;
  const std::uint64_t fours = (twos * (1 + (100U << 16U)) >> 16U) & 0x0000ffff0000ffff;
  return fours * (1 + (std::uint64_t{10000} << 32U)) >> 32U;
}

/// The top bit of the first byte that is above 9. Its carry may set those of later bytes.
TAIN_DETAIL_INLINE std::uint64_t above_nine(std::uint64_t ones) noexcept {
  return (ones | (ones + 0x7676767676767676)) & 0x8080808080808080;
}

/// How many of the bytes are digits before the first that is not: 0 to 8.
TAIN_DETAIL_INLINE std::size_t leading_digits(std::uint64_t ones) noexcept {
  return (static_cast<unsigned>(std::countr_zero(above_nine(ones) >> 7U | std::uint64_t{1} << 63U)) + 1) / 8;
}

/// Appends the digits at `text` to `value`, which may wrap, and gives their count. It reads at most 24 bytes,
/// digits or not.
TAIN_DETAIL_INLINE std::size_t scan(const char* text, std::uint64_t& value) noexcept {
  std::size_t count = 0;
  std::uint64_t ones = load_as<std::uint64_t>(text) ^ zeros;
  while (above_nine(ones) == 0) [[unlikely]] {
    value = value * powers_of_ten[8] + gather(ones);
    count += 8;
    if (count == 24) return count;
    ones = load_as<std::uint64_t>(text + count) ^ zeros;
  }
  const auto more = static_cast<unsigned>(std::countr_zero(above_nine(ones))) / 8;
  value = value * powers_of_ten[more] + gather(ones << 8U << (56 - 8 * more));
  return count + more;
}

struct Decimal {
  std::uint64_t all;  // the digits on both sides of the point as one number, which may wrap
  std::size_t whole;
  std::size_t decimals;
};

/// Reads digits and, if fewer than eight came before it, a point and more digits.
TAIN_DETAIL_INLINE Decimal scan_with_point(const char* text) noexcept {
  const std::uint64_t ones = load_as<std::uint64_t>(text) ^ zeros;
  const std::size_t whole = leading_digits(ones);
  if (whole - 1 >= 7 || text[whole] != '.') {
    std::uint64_t all = 0;
    const std::size_t count = scan(text, all);
    return {all, count, 0};
  }
  // The word one byte on supplies the digits after the point, and closes the gap.
  const std::uint64_t after = UINT64_MAX << (8 * whole);
  const std::uint64_t joined = (ones & ~after) | ((load_as<std::uint64_t>(text + 1) ^ zeros) & after);
  std::size_t count = leading_digits(joined);
  std::uint64_t all = gather(joined << (64 - 8 * count));
  if (is_digit(text[1 + count])) count += scan(text + 1 + count, all);
  return {all, whole, count - whole};
}

/// Prints a value below 10^8 into room for eight characters, and gives the end.
TAIN_DETAIL_INLINE char* print(char* out, std::uint32_t value) noexcept {
  const std::uint64_t ones = spread(value);
  const auto leading = static_cast<unsigned>(std::countr_zero(ones | std::uint64_t{1} << 56U)) / 8;
  store_as(out, (ones | zeros) >> (8 * leading));
  return out + 8 - leading;
}

/// Whether `print_float` takes the positive float with these bits: 2^-9 up to 100,000. There the shortest
/// form never has an exponent, and 64-bit integers are enough to find it exactly.
constexpr bool is_usual_float(std::uint32_t bits) noexcept {
  return bits >= std::bit_cast<std::uint32_t>(0x1p-9F) && bits < std::bit_cast<std::uint32_t>(1e5F);
}

/// Prints what `std::to_chars` would, in a quarter of its time, into room for 16 characters.
TAIN_DETAIL_INLINE char* print_float(char* out, std::uint32_t bits) noexcept {
  // The float is significand / 2^shift.
  const std::uint64_t significand = (bits & 0x7fffffU) | 0x800000U;
  const std::uint32_t shift = 150 - (bits >> 23U);
  out = print(out, static_cast<std::uint32_t>(significand >> shift));
  const std::uint64_t fraction = significand & ((std::uint64_t{1} << shift) - 1);
  if (fraction == 0) return out;

  // With this many decimals, the numbers that round to the float span 1 to 10 units of the last one. So they
  // include a whole number of units, and at most one multiple of ten, which is then the shortest.
  const std::uint32_t decimals = (shift * 1233 >> 12U) + 1;
  const std::uint64_t span = std::uint64_t{powers_of_ten[decimals - 2]} * 100;
  const std::uint64_t exact = fraction * span;
  const std::uint64_t ten = ((exact + span / 2) >> shift) / 10 * 10;
  const std::uint64_t nearest_even =
      (exact + (std::uint64_t{1} << (shift - 1)) - 1 + (exact >> shift & 1U)) >> shift;
  const std::uint64_t has_ten = 0 - static_cast<std::uint64_t>((ten << shift) > exact - span / 2);
  const std::uint64_t units = (ten & has_ten) | (nearest_even & ~has_ten);

  const std::uint64_t ten_digits = units * powers_of_ten[10 - decimals];
  const std::uint64_t ones = spread(static_cast<std::uint32_t>(ten_digits / 100));
  *out++ = '.';
  store_as(out, ones | zeros);
  const std::uint64_t rest = ten_digits % 100;
  if (rest == 0) [[likely]]
    return out + 8 - static_cast<unsigned>(std::countl_zero(ones)) / 8;
  out[8] = static_cast<char>('0' + rest / 10);
  out[9] = static_cast<char>('0' + rest % 10);
  return out + (rest % 10 == 0 ? 9 : 10);
}

/// Prints a bool or one of the commonest numbers as `print_scalar` would. For any other it gives null.
TAIN_DETAIL_INLINE char* print_usual(char* out, Scalar scalar, const void* address) noexcept {
  if (scalar == Scalar::f32 || scalar == Scalar::i32) {
    const auto bits = load_as<std::uint32_t>(address);
    const std::uint32_t sign = bits >> 31U;
    *out = '-';
    if (scalar == Scalar::f32 && bits != 0)
      return is_usual_float(bits & 0x7fffffffU) ? print_float(out + sign, bits & 0x7fffffffU) : nullptr;
    const std::uint32_t magnitude = (bits ^ (0 - sign)) + sign;
    return magnitude < powers_of_ten[8] ? print(out + sign, magnitude) : nullptr;
  }
  if (scalar == Scalar::u32) {
    const auto value = load_as<std::uint32_t>(address);
    return value < powers_of_ten[8] ? print(out, value) : nullptr;
  }
  if (scalar != Scalar::boolean) return nullptr;
  const std::size_t truth = load_as<std::uint8_t>(address) != 0 ? 1 : 0;
  std::memcpy(out, &"falsetrue"[5 * truth], 5);
  return out + 5 - truth;
}

}  // namespace tain::detail::digits
