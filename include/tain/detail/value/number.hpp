// Bools and numbers in memory: loading, storing with a check of range, and bounds.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include <tain/type.hpp>

namespace tain::detail {

/// Calls `visit(T{})` with the C++ type that `scalar` stands for.
template <class Visit>
TAIN_DETAIL_INLINE decltype(auto) with_scalar(Scalar scalar, Visit&& visit) {
  switch (scalar) {
    case Scalar::i8:
      return visit(std::int8_t{});
    case Scalar::u8:
      return visit(std::uint8_t{});
    case Scalar::i16:
      return visit(std::int16_t{});
    case Scalar::u16:
      return visit(std::uint16_t{});
    case Scalar::i32:
      return visit(std::int32_t{});
    case Scalar::u32:
      return visit(std::uint32_t{});
    case Scalar::i64:
      return visit(std::int64_t{});
    case Scalar::u64:
      return visit(std::uint64_t{});
    case Scalar::f32:
      return visit(float{});
    case Scalar::f64:
      return visit(double{});
    default:
      return visit(bool{});
  }
}

// By bytes, because the value may be packed, an enum, or another C++ type of the same width.
template <class T>
TAIN_DETAIL_INLINE T load_as(const void* address) noexcept {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
TAIN_DETAIL_INLINE void store_as(void* address, T value) noexcept {
  std::memcpy(address, &value, sizeof value);
}

constexpr bool is_real(Scalar scalar) noexcept { return scalar >= Scalar::f32; }
constexpr bool is_finite(double value) noexcept {
  return (std::bit_cast<std::uint64_t>(value) << 1U >> 53U) != 0x7ff;
}
constexpr bool is_nan(double value) noexcept {
  return std::bit_cast<std::uint64_t>(value) << 1U > std::uint64_t{0x7ff} << 53U;
}

inline Number load_number(Scalar scalar, const void* address) noexcept {
  return with_scalar(scalar, [&]<class T>(T) { return Number(load_as<T>(address)); });
}

enum class Fit : std::uint8_t { fits, not_a_number, not_whole, out_of_range };

/// Turns a real into the whole number that it equals.
inline Fit make_whole(Number& number) noexcept {
  if (number.form != Number::Form::real) return Fit::fits;
  const double real = number.real;
  if (is_nan(real)) return Fit::not_whole;
  if (real < -0x1p63 || real >= 0x1p64) return Fit::out_of_range;
  const Number whole =
      real < 0 ? Number(static_cast<std::int64_t>(real)) : Number(static_cast<std::uint64_t>(real));
  if (whole.as_double() != real) return Fit::not_whole;
  number = whole;
  return Fit::fits;
}

/// Stores only a number that fits. A float takes the nearest value, unless that is an infinity or a zero.
Fit store_number(Scalar scalar, Number number, void* address) noexcept;

/// -1, 0 or 1. Whole numbers compare exactly.
inline int compare_numbers(Number a, Number b) noexcept {
  if (a.form == Number::Form::real || b.form == Number::Form::real) {
    return a.as_double() < b.as_double() ? -1 : a.as_double() > b.as_double() ? 1 : 0;
  }
  if (a.form != b.form) return a.form == Number::Form::negative ? -1 : 1;
  return a.bits < b.bits ? -1 : a.bits > b.bits ? 1 : 0;
}

/// A limit as the property's own type sees it, so that `0.1f` lies within `bounded(0, 0.1)`.
Number limit_for(Scalar scalar, Number limit, bool is_lower) noexcept;

/// Whether the number is within its bounds. If not, `nearest` is the limit that it passed; a NaN passes
/// the lower one.
bool is_within(Scalar scalar, const void* address, const bounded& bounds, Number& nearest) noexcept;

}  // namespace tain::detail
