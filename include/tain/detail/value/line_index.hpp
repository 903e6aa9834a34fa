// Finds the line and column of a position in a text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include <tain/detail/value/quoting.hpp>

namespace tain::detail {

/// A load may ask many times, as for each override that it loses, so it does not count from the start.
class LineIndex {
 public:
  struct Spot {
    std::size_t position = 0;
    std::size_t line = 1;
    std::size_t column = 1;
  };

  /// `text` is the same in every call.
  Spot find(std::string_view text, std::size_t position) {
    while (known_.size() <= position / stride)
      known_.push_back(known_.empty() ? Spot{} : advanced(text, known_.back(), known_.size() * stride));
    return advanced(text, known_[position / stride], position);
  }

 private:
  static constexpr std::size_t stride = 512;

  static Spot advanced(std::string_view text, Spot spot, std::size_t position) noexcept {
    while (spot.position < position) {
      const std::string_view rest = text.substr(spot.position);
      const bool ends_line = rest.front() == '\n' || (rest.front() == '\r' && !rest.starts_with("\r\n"));
      // A column is a character, or a byte that is not part of one.
      spot = {spot.position + std::max<std::size_t>(utf8_length(rest), 1), spot.line + (ends_line ? 1 : 0),
              ends_line ? 1 : spot.column + 1};
    }
    return spot;
  }

  std::vector<Spot> known_;  // the first character at or after each multiple of the stride
};

}  // namespace tain::detail
