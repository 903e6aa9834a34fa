// Remembers when each field of each object of a class last changed.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include <tain/detail/heap/scanner.hpp>
#include <tain/detail/net/schema.hpp>

namespace tain::detail::replication {

/// An object mostly changes the fields that it changed last time. Those share one tick, so such a change is
/// one store.
class FieldHistory {
 public:
  void resize(std::size_t rows, std::size_t bits) {
    latest_.resize(rows);
    ticks_.resize(rows * (bits_ = bits));
  }

  void clear(std::uint32_t row) {
    latest_[row] = {};
    std::fill_n(ticks_.begin() + static_cast<std::ptrdiff_t>(row * bits_), bits_, 0);
  }

  TAIN_DETAIL_INLINE void prefetch_row(std::uint32_t row) const noexcept { prefetch(latest_.data() + row); }

  /// When any field last changed.
  [[nodiscard]] Tick last(std::uint32_t row) const noexcept { return latest_[row].tick; }

  /// Gives when any other field last changed.
  TAIN_DETAIL_INLINE Tick note(std::uint32_t row, Mask fields, Tick now) noexcept {
    Latest& latest = latest_[row];
    if (Mask others = latest.fields & ~fields; others != 0) [[unlikely]] {
      for (; others != 0; others &= others - 1)
        ticks_[row * bits_ + static_cast<std::size_t>(std::countr_zero(others))] = latest.tick;
      latest.others = latest.tick;
    }
    latest.fields = fields;
    latest.tick = now;
    return latest.others;
  }

  [[nodiscard]] Mask changed_since(std::uint32_t row, Tick since) const noexcept {
    const Latest& latest = latest_[row];
    Mask fields = latest.tick > since ? latest.fields : 0;
    for (std::size_t i = 0; latest.others > since && i < bits_; ++i)
      fields |= Mask{ticks_[row * bits_ + i] > since} << i;
    return fields;
  }

 private:
  struct Latest {
    Mask fields = 0;
    Tick tick = 0;
    Tick others = 0;
  };

  std::vector<Latest> latest_;
  std::vector<Tick> ticks_;
  std::size_t bits_ = 0;
};

}  // namespace tain::detail::replication
