// Opens, closes and sends the packets that one client gets in one tick, and keeps them within its budget.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include <tain/detail/net/server_link.hpp>

namespace tain::detail::repl {

class PacketRun {
 public:
  using Send = std::function<void(net::Connection, std::span<const std::byte>)>;

 protected:
  PacketRun(net::Connection id, ServerLink& link, BitWriter& out, const net::Settings& settings,
            const Send& send) noexcept
      : id_(id),
        link_(link),
        out_(out),
        send_(send),
        packet_bytes_(settings.packet_bytes),
        budget_(settings.bytes_per_tick),
        left_(budget_) {}

  void start_packet(bool is_numbered) {
    out_.clear();
    out_.put(is_numbered ? 1 : 0, 1);
    if (is_numbered) out_.put(link_.departures.next() & UINT16_MAX, 16);
    link_.arrivals.write(out_, most_ack_runs);
    limit_ = 8 * std::min(packet_bytes_, left_) - item_bits;
    last_index_ = 0;
  }

  void finish_packet() {
    put_item(out_, Item::end);
    left_ -= out_.bytes().size();
    send_(id_, std::as_bytes(std::span(out_.bytes())));
  }

  void close() {
    if (!std::exchange(is_open_, false)) return;
    link_.departures.add(std::move(log_));
    finish_packet();
  }

  [[nodiscard]] std::size_t room() const noexcept { return is_open_ ? limit_ - out_.bits() : 0; }

  /// Has a packet open with room for this many bits, and `spared` bytes of the budget left after them.
  bool make_room(std::size_t bits, std::size_t spared = 0) {
    const std::size_t used = is_open_ ? out_.bytes().size() + 1 : 0;
    if (bits <= room()) return used + bits / 8 + spared <= left_;
    // A packet's number, its acknowledgements and its end.
    const std::size_t needed = bits / 8 + (link_.arrivals.owes_ack() ? 32 : 5);
    if (needed > packet_bytes_ || used + needed + spared > left_ + (spared != 0 && used == 0 ? 32 : 0))
      return false;
    close();
    if (!link_.departures.may_send()) return false;
    start_packet(true);
    log_ = link_.departures.take_log();
    return is_open_ = true;
  }

  static constexpr std::size_t most_ack_runs = 9;

  net::Connection id_;
  ServerLink& link_;
  BitWriter& out_;
  const Send& send_;
  std::size_t packet_bytes_;
  std::size_t budget_;
  std::size_t left_;
  // Of the packet that is open.
  bool is_open_ = false;
  std::size_t limit_ = 0;
  std::uint32_t last_index_ = 0;
  PacketLog log_;
};

}  // namespace tain::detail::repl
