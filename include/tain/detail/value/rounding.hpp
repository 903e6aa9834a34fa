// Tells whether a float holds the number that it was read from, or has lost some of its digits.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include <tain/detail/value/number_text.hpp>

namespace tain::detail {

/// How far a float may lie from a number, in units of that number's last digit. Its own shortest text is
/// never further than two thirds.
inline constexpr double float_leeway = 0.7;

TAIN_DETAIL_TABLE inline constexpr double exact_powers_of_ten[] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};

/// For a quick reader: whether `wide`, the quotient of the exact `digits` and `power`, narrows to the nearest
/// float and keeps its digits. If not, `Load::put_number` decides.
TAIN_DETAIL_INLINE bool narrows_plainly(double wide, double digits, double power) noexcept {
  // Rounding a second time goes wrong only halfway between two floats. The margin allows for -ffast-math.
  if ((std::bit_cast<std::uint64_t>(wide) & 0x1fffffffU) - (0x10000000U - 4) <= 8) return false;
  const double lost = double{static_cast<float>(wide)} * power - digits;
  return lost * lost <= float_leeway * float_leeway;
}

/// `text` has been parsed as `stored`, which is finite and not zero.
bool is_rounded_float(double stored, std::string_view text) noexcept;

/// Whether the number at `address`, which was parsed from `text`, lacks digits that the text has. A double
/// counts as holding any fraction, since no saved type is finer.
TAIN_DETAIL_INLINE bool is_rounded(Scalar scalar, const void* address, std::string_view text) noexcept {
  if (!is_real(scalar) || text.size() < 8) return false;
  Number stored = load_number(scalar, address);
  if (!is_finite(stored.real) || stored.real == 0) return false;
  if (scalar == Scalar::f32) return is_rounded_float(stored.real, text);
  Number given;
  if (text.find_first_not_of("-0123456789") != std::string_view::npos ||
      parse_whole(text, given) != Fit::fits)
    return false;
  return make_whole(stored) != Fit::fits || compare_numbers(stored, given) != 0;
}

}  // namespace tain::detail
