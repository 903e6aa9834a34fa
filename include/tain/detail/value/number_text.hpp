// Bools and numbers as text: the shortest that reads back exactly, whatever the locale.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tain/detail/value/number.hpp>
#include <tain/detail/value/quoting.hpp>

namespace tain::detail {

inline constexpr std::size_t longest_number = 32;

/// `out` has room for `longest_number` characters. Gives the end.
inline char* print_scalar(char* out, Scalar scalar, const void* address) noexcept {
  return with_scalar(scalar, [&]<class T>(T) {
    if constexpr (std::is_same_v<T, bool>) {
      const std::string_view word = load_as<std::uint8_t>(address) != 0 ? "true" : "false";
      return out + word.copy(out, word.size());
    } else if constexpr (std::is_floating_point_v<T>) {
      return std::to_chars(out, out + longest_number, load_as<T>(address)).ptr;
    } else {
      // Two widths are enough, and each costs compile time.
      using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
      return std::to_chars(out, out + longest_number, Wide{load_as<T>(address)}).ptr;
    }
  });
}

std::string scalar_text(Scalar scalar, const void* address);

std::string number_text(Number number);

/// Takes a sign, `0x`, and a fraction or exponent that leaves the number whole.
Fit parse_whole(std::string_view text, Number& number) noexcept;

/// Stores only a value that fits.
Fit parse_scalar(Scalar scalar, std::string_view text, void* address) noexcept;

/// Says why `shown` did not fit.
TAIN_DETAIL_COLD std::unexpected<Error> misfit(Fit fit, Scalar scalar, std::string_view shown);

TAIN_DETAIL_COLD std::string bounds_text(const bounded& bounds);

}  // namespace tain::detail
