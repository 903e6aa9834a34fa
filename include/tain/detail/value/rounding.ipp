// Defines what rounding.hpp declares.
#pragma once

#include <tain/detail/value/rounding.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE bool is_rounded_float(double stored, std::string_view text) noexcept {
  std::uint64_t digits = 0;
  std::int64_t exponent = 0;  // of the last of those digits
  std::int64_t point = 0;     // 1 once it has been passed
  std::size_t at = 0;
  for (; at < text.size() && text[at] <= '9'; ++at) {
    if (!is_digit(text[at])) {
      point = text[at] == '.' ? 1 : 0;
    } else if (digits < UINT64_MAX / 100) {
      digits = digits * 10 + static_cast<unsigned>(text[at] - '0');
      exponent -= point;
    } else {
      exponent += 1 - point;
    }
  }
  // Zeros that end a fraction say nothing.
  for (; exponent < 0 && digits % 10 == 0; ++exponent) digits /= 10;
  if (at < text.size()) {
    std::int64_t power = 0;
    std::from_chars(&text[at + (text[at + 1] == '+' ? 2 : 1)], text.data() + text.size(), power);
    exponent += power;
  }
  double scaled = stored < 0 ? -stored : stored;
  for (; exponent < 0; ++exponent) scaled *= 10;
  for (; exponent > 0; --exponent) scaled /= 10;
  // The second term lets a float pass that was printed as a double.
  const auto given = static_cast<double>(digits);
  const double allowed = float_leeway + given * 1e-14;
  return scaled > given + allowed || scaled < given - allowed;
}

}  // namespace tain::detail
