// Copies a few bytes whose number is known only at run time.
#pragma once

#include <cstddef>
#include <cstring>

#include <tain/detail/describe/compiler.hpp>

namespace tain::detail {

template <std::size_t Half>
TAIN_DETAIL_INLINE void copy_both_ends(char* to, const char* from, std::size_t size) noexcept {
  std::memcpy(to, from, Half);
  std::memcpy(to + size - Half, from + size - Half, Half);
}

/// Copies 4 to 16 bytes with no branch on how many.
TAIN_DETAIL_INLINE void copy_short(char* to, const char* from, std::size_t size) noexcept {
  const std::size_t inner = size / 8 * 4;
  copy_both_ends<4>(to, from, size);
  std::memcpy(to + inner, from + inner, 4);
  std::memcpy(to + size - 4 - inner, from + size - 4 - inner, 4);
}

/// memcpy without the call, which costs more than the few bytes of a name or a run of fields.
TAIN_DETAIL_INLINE void copy_bytes(char* to, const char* from, std::size_t size) noexcept {
  if (size <= 16) {
    if (size >= 8) {
      copy_both_ends<8>(to, from, size);
    } else if (size >= 4) {
      copy_both_ends<4>(to, from, size);
    } else if (size != 0) {
      to[0] = from[0];
      to[size / 2] = from[size / 2];
      to[size - 1] = from[size - 1];
    }
  } else if (size <= 32) {
    copy_both_ends<16>(to, from, size);
  } else if (size <= 64) {
    copy_both_ends<32>(to, from, size);
  } else {
    std::memcpy(to, from, size);
  }
}

}  // namespace tain::detail
