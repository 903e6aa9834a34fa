// The server's end of the link to one client.
#pragma once

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include <tain/detail/net/audience.hpp>

namespace tain::detail::repl {

/// The fields that wait to send a large cell, in turn, so that one which keeps changing shuts no other out.
class LargeLine {
 public:
  /// An object's index and one of its fields.
  using Place = std::pair<std::uint32_t, std::size_t>;

  [[nodiscard]] bool empty() const noexcept { return order_.empty(); }

  void join(Place place) {
    if (members_.insert(place).second) order_.push_back(place);
  }

  Place take() {
    const Place first = order_.front();
    order_.pop_front();
    members_.erase(first);
    return first;
  }

 private:
  std::deque<Place> order_;
  std::set<Place> members_;
};

struct ServerLink {
  Arrivals arrivals;
  Departures<PacketLog> departures;
  StreamOut messages;
  /// Cells that no packet can hold. They have a stream of their own, so that calls do not wait behind them.
  StreamOut large_cells;
  LargeLine large_line;
};

/// The largest segment or cell that goes in a packet. Two fit the smallest budget, so that messages and state
/// can share it.
constexpr std::size_t largest_piece(std::size_t packet_bytes, std::size_t budget) noexcept {
  return (std::min(packet_bytes, budget) - packet_overhead) / 2 - 16;
}

}  // namespace tain::detail::repl
