// Compares sixteen bytes at once: with SSE2 where the target has it, and otherwise in two words.
#pragma once

#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define TAIN_DETAIL_SSE2
#endif

#include <tain/detail/value/number.hpp>

namespace tain::detail {

/// A comparison sets the top bit of each byte for which it holds. `bits` gathers those, the first lowest.
class PortableBlock {
 public:
  TAIN_DETAIL_INLINE static PortableBlock load(const char* bytes) noexcept {
    return {load_as<std::uint64_t>(bytes), load_as<std::uint64_t>(bytes + 8)};
  }
  TAIN_DETAIL_INLINE static PortableBlock all(char c) noexcept {
    const std::uint64_t word = ones * static_cast<unsigned char>(c);
    return {word, word};
  }

  TAIN_DETAIL_INLINE PortableBlock operator|(PortableBlock other) const noexcept {
    return {first_ | other.first_, second_ | other.second_};
  }
  [[nodiscard]] TAIN_DETAIL_INLINE PortableBlock equals(PortableBlock other) const noexcept {
    return {zeros_in(first_ ^ other.first_), zeros_in(second_ ^ other.second_)};
  }
  /// The control characters, and the bytes beyond ASCII.
  [[nodiscard]] TAIN_DETAIL_INLINE PortableBlock unprintable() const noexcept {
    return {first_ | zeros_in(first_ & ones * 0x60), second_ | zeros_in(second_ & ones * 0x60)};
  }
  [[nodiscard]] TAIN_DETAIL_INLINE std::uint32_t bits() const noexcept {
    return gather(first_) | gather(second_) << 8U;
  }

 private:
  static constexpr std::uint64_t ones = 0x0101010101010101;

  TAIN_DETAIL_INLINE PortableBlock(std::uint64_t first, std::uint64_t second) noexcept
      : first_(first), second_(second) {}

  // No sum carries into the next byte.
  TAIN_DETAIL_INLINE static std::uint64_t zeros_in(std::uint64_t word) noexcept {
    return ~(word | ((word & ones * 0x7f) + ones * 0x7f));
  }
  TAIN_DETAIL_INLINE static std::uint32_t gather(std::uint64_t word) noexcept {
    return static_cast<std::uint32_t>((word & ones * 0x80) * 0x0002040810204081 >> 56U);
  }

  std::uint64_t first_;
  std::uint64_t second_;
};

#if defined(TAIN_DETAIL_SSE2)

// NOLINTBEGIN(portability-simd-intrinsics): PortableBlock is the alternative
class Sse2Block {
 public:
  TAIN_DETAIL_INLINE static Sse2Block load(const char* bytes) noexcept {
    return Sse2Block(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)));
  }
  TAIN_DETAIL_INLINE static Sse2Block all(char c) noexcept { return Sse2Block(_mm_set1_epi8(c)); }

  TAIN_DETAIL_INLINE Sse2Block operator|(Sse2Block other) const noexcept {
    return Sse2Block(_mm_or_si128(bytes_, other.bytes_));
  }
  [[nodiscard]] TAIN_DETAIL_INLINE Sse2Block equals(Sse2Block other) const noexcept {
    return Sse2Block(_mm_cmpeq_epi8(bytes_, other.bytes_));
  }
  [[nodiscard]] TAIN_DETAIL_INLINE Sse2Block unprintable() const noexcept {
    return Sse2Block(_mm_cmplt_epi8(bytes_, _mm_set1_epi8(' ')));
  }
  [[nodiscard]] TAIN_DETAIL_INLINE std::uint32_t bits() const noexcept {
    return static_cast<std::uint32_t>(_mm_movemask_epi8(bytes_));
  }

 private:
  TAIN_DETAIL_INLINE explicit Sse2Block(__m128i bytes) noexcept : bytes_(bytes) {}

  __m128i bytes_;
};
// NOLINTEND(portability-simd-intrinsics)

using ByteBlock = Sse2Block;

#else

using ByteBlock = PortableBlock;

#endif

}  // namespace tain::detail
