// What both ends of a connection do alike: number and acknowledge packets, and carry reliable messages.
#pragma once

#include <tain/detail/net/protocol.hpp>
#include <tain/detail/net/stream.hpp>

namespace tain::detail::replication {

/// The calls and reliable messages in a packet that has been read.
struct IncomingPacket {
  Sequence number = 0;  // 0 for one with nothing new but its acknowledgements
  std::vector<Segment> messages;
  std::vector<std::string> loose_calls;

  TAIN_DETAIL_NOINLINE const std::string& read_loose_call(BitReader& in) {
    return loose_calls.emplace_back(in.take_text());
  }
};

struct Link {
  explicit Link(std::size_t most_bytes) : packet_bytes(most_bytes) {}

  /// Starts a packet. One that has nothing but acknowledgements needs no number.
  void write_header(BitWriter& out, bool is_numbered, std::size_t most_ack_runs) {
    out.clear();
    out.put(is_numbered ? 1 : 0, 1);
    if (is_numbered) out.put(sent.next() & UINT16_MAX, 16);
    received.write(out, most_ack_runs);
  }

  [[nodiscard]] Result<void> check_size(std::size_t bytes) const {
    if (bytes <= packet_bytes) return {};
    return malformed({"it has ", bytes, " bytes, and the limit is ", packet_bytes});
  }

  /// Gives the packet's number, if it has one. Its acknowledgements wait for `sent.apply`.
  Result<std::optional<Sequence>> read_header(BitReader& in) {
    std::optional<Sequence> number;
    if (in.take_flag()) number = widened(in.take(16), received.newest());
    if (sent.read_acks(in)) return number;
    return malformed({"its acknowledgements are cut short, or of packets that were never sent"});
  }

  /// Acts on each message that is now whole, and then on the packet's unreliable calls. Gives the first
  /// error.
  Result<void> deliver(IncomingPacket& packet, FunctionRef<Result<void>(std::string_view)> act) {
    Result<void> outcome;
    const auto act_on = [&](std::string_view message) {
      Result<void> done = status ? act(message) : status;
      if (outcome) outcome = std::move(done);
    };
    incoming.add(packet.messages);
    for (std::string message; incoming.take(message);) act_on(message);
    for (const std::string& call : packet.loose_calls) act_on(call);
    return outcome;
  }

  std::size_t packet_bytes;
  /// Why the connection is of no more use, if it is.
  Result<void> status;
  ReceivedPackets received;
  SentPackets sent;
  StreamOut messages;
  StreamIn incoming;
};

}  // namespace tain::detail::replication
