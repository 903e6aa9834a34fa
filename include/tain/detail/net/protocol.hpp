// The pieces of the protocol that both ends know. docs/wire-format.md specifies it.
#pragma once

#include <algorithm>
#include <optional>

#include <tain/detail/net/schema.hpp>
#include <tain/net.hpp>

namespace tain::detail::replication {

inline constexpr std::uint32_t protocol_version = 2;
inline constexpr std::size_t smallest_packet = 256;
/// The most that waits in a connection's queue of reliable calls.
inline constexpr std::size_t most_queued_bytes = 2 * largest_value;
/// The most that one update of one object may take.
inline constexpr std::size_t largest_update = std::size_t{1} << 28U;
/// What a packet needs for its number, its acknowledgements and the heading of one item.
inline constexpr std::size_t packet_overhead = 64;
/// So that a line of the schema fits the smallest packet.
inline constexpr std::size_t longest_line = 160;

/// A packet is items. An update starts with a 1; any other with a 0 and one of these.
enum class Item : std::uint8_t { end, arrival, departure, message, large_update, loose_call, owned_update };
inline constexpr unsigned item_bits = 4;
/// Of the step from one object's index to the next.
inline constexpr unsigned step_order = 4;

inline void put_item(BitWriter& out, Item item) { out.put(static_cast<unsigned>(item) << 1U, item_bits); }

/// What a message in the reliable stream starts with.
enum class Message : std::uint8_t { hello, welcome, send_schema, schema_line, refusal, call, origin, gone };

inline void put_message(BitWriter& out, Message kind) { out.put(static_cast<unsigned>(kind), 3); }

/// The numbers of the last of a client's calls on an object that the server has run. Each kind has its own,
/// since either may overtake the other.
struct CallsRun {
  std::uint64_t reliable = 0;
  std::uint64_t unreliable = 0;

  static constexpr unsigned order = 8;

  void write(BitWriter& out) const {
    for (const std::uint64_t number : {reliable, unreliable}) {
      if (out.put_flag(number != 0)) out.put_count(number, order);
    }
  }

  void read(BitReader& in) noexcept {
    for (std::uint64_t* number : {&reliable, &unreliable})
      *number = in.take_flag() ? in.take_large(order) : 0;
  }
};

/// What either end starts with.
TAIN_DETAIL_COLD inline Result<std::unique_ptr<Schema>> checked_schema(const Registry& registry,
                                                                       const net::Settings& settings) {
  if (settings.packet_bytes >= smallest_packet && settings.packet_bytes <= 65'000 &&
      settings.bytes_per_tick >= smallest_packet && settings.calls_per_tick - 1 < 65'536 &&
      settings.timeout_ticks != 0)
    return Schema::of(registry);
  return failure(ErrorCode::out_of_range,
                 {"packet_bytes is from ", smallest_packet, " to 65000, bytes_per_tick at least ",
                  smallest_packet, ", calls_per_tick from 1 to 65536, and timeout_ticks at least 1"});
}

/// A line that is too long keeps its start, and a hash of the whole.
TAIN_DETAIL_COLD inline std::string line_to_send(const std::string& line) {
  return line.size() <= longest_line
             ? line
             : join({std::string_view(line).substr(0, longest_line - 25), "... ", hash_text(line.c_str())});
}

}  // namespace tain::detail::replication
