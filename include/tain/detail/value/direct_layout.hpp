// Reads a std::vector, std::optional or std::variant without a call, where its layout is the usual one.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tain/detail/value/number.hpp>

namespace tain::detail {

/// A vector starts with the addresses of its first element and of its end. An optional or variant starts with
/// its value, and has a byte that says which it holds.
struct DirectLayout {
  bool is_known = false;
  /// A vector's element has a size of an odd number times 2^shift, and `inverse` times that number is 1.
  std::uint8_t shift = 0;
  std::uint32_t tag_offset = 0;
  std::size_t inverse = 0;

  [[nodiscard]] TAIN_DETAIL_INLINE static char* first_in(const void* vector) noexcept {
    return load_as<char*>(vector);
  }
  [[nodiscard]] TAIN_DETAIL_INLINE static std::size_t bytes_in(const void* vector) noexcept {
    return static_cast<std::size_t>(load_as<char*>(advance(vector, sizeof(char*))) - first_in(vector));
  }
  /// An exact division needs only a product.
  [[nodiscard]] TAIN_DETAIL_INLINE std::size_t count_of(std::size_t bytes) const noexcept {
    return (bytes >> shift) * inverse;
  }
  [[nodiscard]] TAIN_DETAIL_INLINE std::size_t tag_in(const char* value) const noexcept {
    return static_cast<unsigned char>(value[tag_offset]);
  }
};

/// No standard promises a layout. So this lays out bytes in the usual way, and asks the type's own functions
/// what they see there. It constructs nothing, and so runs none of the user's code.
DirectLayout probe_layout(const Type& type);

}  // namespace tain::detail
