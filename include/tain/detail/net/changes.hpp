// The objects that have changed in a tick, each with an update that serves most clients as it is.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include <tain/detail/net/protocol.hpp>

namespace tain::detail::replication {

struct ObjectChange {
  std::uint32_t index = 0;
  /// The length of its ready-made update, which is not for its owner; or 0 if it has none.
  std::uint32_t bits = 0;
  Mask fields = 0;
  /// That update is for a client that is known to have all that changed up to this tick.
  Tick needs = 0;
  std::uint32_t first_chunk = 0;
};

class ChangeList {
 public:
  [[nodiscard]] std::span<const ObjectChange> all() const noexcept { return changes_; }
  /// `bits_at_once` bits in each.
  [[nodiscard]] const std::uint64_t* chunks() const noexcept { return chunks_.data(); }
  /// The most that the ready-made updates take together.
  [[nodiscard]] std::size_t ready_bits() const noexcept { return ready_bits_; }

  void clear() noexcept {
    changes_.clear();
    chunks_.clear();
    ready_bits_ = 0;
    last_index_ = 0;
  }

  /// `chunk_at(i)` gives the pieces of an update of this many bits.
  template <class ChunkAt>
  TAIN_DETAIL_INLINE void add(std::uint32_t index, Mask fields, Tick needs, std::size_t bits,
                              ChunkAt chunk_at) {
    // It must fit any packet.
    if (bits > 8 * (smallest_packet - packet_overhead)) bits = 0;
    changes_.push_back(
        {index, static_cast<std::uint32_t>(bits), fields, needs, static_cast<std::uint32_t>(chunks_.size())});
    if (bits == 0) return;
    std::size_t left = bits;
    std::size_t i = 0;
    for (; left > bits_at_once; left -= bits_at_once)
      chunks_.push_back(chunk_at(i++) & low_bits(bits_at_once));
    chunks_.push_back(chunk_at(i) & low_bits(left));
    ready_bits_ += bits + 3 + count_bits(step_code(std::exchange(last_index_, index), index), step_order);
  }

 private:
  std::vector<ObjectChange> changes_;
  std::vector<std::uint64_t> chunks_;
  std::size_t ready_bits_ = 0;
  std::uint32_t last_index_ = 0;
};

}  // namespace tain::detail::replication
