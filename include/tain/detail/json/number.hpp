// Bools and numbers as JSON tokens. The usual ones take a short way; number_text.hpp has the rest.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tain/detail/value/digits.hpp>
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
  char* const end = digits::print_usual(out, scalar, address);
  return end != nullptr ? end : print_any_json_scalar(out, scalar, address);
}

/// Whether a number goes on with this character, after its digits.
TAIN_DETAIL_INLINE bool goes_on_with(char c) noexcept {
  return c == '.' || (static_cast<unsigned char>(c) | 0x20U) == 'e';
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

TAIN_DETAIL_TABLE inline constexpr std::uint32_t least_wholes[] = {0,    0,     10,     100,
                                                                   1000, 10000, 100000, 1000000};

TAIN_DETAIL_NOINLINE inline std::size_t store_plain_whole(const char* text, Scalar scalar,
                                                          void* address) noexcept {
  const auto sign = static_cast<std::size_t>(*text == '-');
  const char* const first = text + sign;
  std::uint64_t magnitude = 0;
  const std::size_t count = digits::scan(first, magnitude);
  if (!is_plain_whole(first, count) || goes_on_with(first[count])) return 0;
  const auto value = static_cast<std::int64_t>((magnitude ^ (0 - std::uint64_t{sign})) + sign);
  const bool fits = with_scalar(scalar, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) return store_if_fits<T>(value, address);
    return false;
  });
  return fits ? sign + count : 0;
}

/// The same for an i32 or u32, quicker if it has up to seven characters. The next token waits for the size,
/// so that is found first, from one word.
TAIN_DETAIL_INLINE std::size_t store_short_whole(const char* text, Scalar scalar, void* address) noexcept {
  const std::uint64_t word = load_as<std::uint64_t>(text) ^ digits::zeros;
  const std::uint64_t later = word & ~std::uint64_t{0xff};
  const std::uint64_t stops = digits::above_nine(later);
  if (!TAIN_DETAIL_USUALLY(stops != 0)) return store_plain_whole(text, scalar, address);
  const std::size_t size = static_cast<unsigned>(std::countr_zero(stops)) / 8;
  const std::uint32_t sign = scalar == Scalar::i32 && *text == '-' ? 1 : 0;
  const auto magnitude =
      static_cast<std::uint32_t>(digits::gather((later | (word & (sign - 1U) & 0xffU)) << (64 - 8 * size)));
  // A leading zero makes it too small for its digits.
  const bool is_plain =
      static_cast<unsigned char>(text[sign] - '0') <= 9 && magnitude >= least_wholes[size - sign];
  if (!TAIN_DETAIL_USUALLY(is_plain) || goes_on_with(text[size])) return 0;
  store_as(address, (magnitude ^ (0 - sign)) + sign);
  return size;
}

/// The same for the whole text of a map's key.
inline bool store_plain_key(std::string_view text, Scalar scalar, void* address) noexcept {
  char padded[32]{};
  return !text.empty() && text.copy(padded, 20) == text.size() &&
         store_plain_whole(padded, scalar, address) == text.size();
}

TAIN_DETAIL_INLINE std::size_t store_plain_real(const char* text, Scalar scalar, void* address) noexcept {
  const auto sign = static_cast<std::uint32_t>(*text == '-');
  const char* const first = text + sign;
  const auto [all, whole, decimals] = digits::scan_with_point(first);
  const std::size_t size = sign + whole + (decimals != 0 ? 1 + decimals : 0);
  if (!is_plain_whole(first, whole) || whole + decimals > 18 || goes_on_with(text[size]) || all >> 53U != 0)
    return 0;
  // Both operands are exact, so the quotient is the nearest double.
  const auto given = static_cast<double>(static_cast<std::int64_t>(all));
  const double real = given / exact_powers_of_ten[decimals];
  const auto bits = std::bit_cast<std::uint64_t>(real);
  if (scalar == Scalar::f64) return store_as(address, bits | std::uint64_t{sign} << 63U), size;
  if (!narrows_plainly(real, given, exact_powers_of_ten[decimals])) return 0;
  store_as(address, std::bit_cast<std::uint32_t>(static_cast<float>(real)) | sign << 31U);
  return size;
}

TAIN_DETAIL_INLINE std::size_t store_plain_bool(const char* text, void* address) noexcept {
  // Without a branch on the value: "true" is compared whole, and "false" from its second letter.
  const auto truth = static_cast<std::size_t>(*text != 'f');
  if (std::memcmp(text + 1 - truth, &"alsetrue"[4 * truth], 4) != 0) return 0;
  store_as(address, truth != 0);
  return 5 - truth;
}

/// Stores the `true`, `false`, or number without an exponent that starts `text`, and gives its size. It gives
/// 0, and stores nothing, for anything else, for what does not fit, and for what takes more to get exactly
/// right. Forty bytes must be readable.
TAIN_DETAIL_INLINE std::size_t store_plain_json(const char* text, Scalar scalar, void* address) noexcept {
  if (is_real(scalar)) return store_plain_real(text, scalar, address);
  if (scalar == Scalar::i32 || scalar == Scalar::u32) return store_short_whole(text, scalar, address);
  return scalar == Scalar::boolean ? store_plain_bool(text, address)
                                   : store_plain_whole(text, scalar, address);
}

/// The same out of line, for a scalar that is not known to the compiler.
TAIN_DETAIL_NOINLINE inline std::size_t store_any_plain_json(const char* text, Scalar scalar,
                                                             void* address) noexcept {
  return store_plain_json(text, scalar, address);
}

}  // namespace tain::detail
