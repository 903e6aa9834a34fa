// Durations as text: a count and its unit, such as `250ms`, or `90/60s` where the unit has no name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <tain/detail/value/number_text.hpp>

namespace tain::detail {

/// The unit of a `std::chrono::duration`, whose form is its count. Any other type has none.
inline Period period_of(const Type& type) noexcept {
  return shape(type) == Shape::form ? ops<FormOps>(type).period : Period{};
}

inline bool is_duration(const Type& type) noexcept { return period_of(type).num != 0; }

/// NaN and the infinities are the same in every unit, and get none.
std::string duration_text(Scalar scalar, const void* count, Period period);

/// Whether the text is a number alone, which counts in the unit of the duration that it is read into.
bool is_bare_count(std::string_view text) noexcept;

/// The count of a duration that is spelled exactly as `duration_text` spells one, or else empty.
std::string_view count_in(std::string_view text);

struct DurationReading {
  std::uint64_t bits = 0;  // its low bytes are the count
  bool is_rounded = false;
};

/// Reads `5s`, `1.5 hours`, `1h 30min` or `3*1001/30000s` as the nearest count of `period`.
Result<DurationReading> parse_duration(std::string_view text, Scalar scalar, Period period);

}  // namespace tain::detail
