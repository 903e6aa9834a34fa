// The settings of either end, and the pieces of the protocol that both know. docs/wire-format.md specifies
// it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <tain/detail/net/schema.hpp>
#include <tain/detail/net/stream.hpp>
#include <tain/detail/value/binding.hpp>
#include <tain/detail/value/show.hpp>

namespace tain {
namespace net {

/// A server's name for one client. None is used twice.
enum class Connection : std::uint64_t { none };

/// The limits of a Server or Client.
struct Settings {
  /// The largest packet that is made or taken, from 256 to 65,000. Both ends must have the same.
  std::size_t packet_bytes = 1200;
  /// The most that a server sends to each client in one tick; at least 256.
  std::size_t bytes_per_tick = 65'536;
  /// The most calls that a server takes from each client for each tick; it takes one packet more than that.
  /// Four times as many may come at once. A client keeps to the server's number.
  std::uint32_t calls_per_tick = 16;
  /// A connection fails once its packets have gone unanswered, or the end of an object unacknowledged, for
  /// this many ticks.
  std::uint32_t timeout_ticks = 1800;
};

}  // namespace net

namespace detail::repl {

inline constexpr std::uint32_t protocol_version = 1;
inline constexpr std::size_t smallest_packet = 256;
/// The most that waits in a connection's queue of reliable calls.
inline constexpr std::size_t most_queued_bytes = 2 * largest_value;
/// What a packet needs for its number, its acknowledgements and the heading of one item.
inline constexpr std::size_t packet_overhead = 64;
/// So that a line of the schema fits the smallest packet.
inline constexpr std::size_t longest_line = 160;

/// A packet is items. An update starts with a 1; any other with a 0 and one of these.
enum class Item : std::uint8_t { end, arrival, departure, message, large_cell, loose_call };
inline constexpr unsigned item_bits = 4;
/// Of the step from one object's index to the next.
inline constexpr unsigned step_order = 4;

inline void put_item(BitWriter& out, Item item) { out.put(static_cast<unsigned>(item) << 1U, item_bits); }

/// What a message in the reliable stream starts with.
enum class Message : std::uint8_t { hello, welcome, send_schema, schema_line, refusal, call };

inline void put_message(BitWriter& out, Message kind) { out.put(static_cast<unsigned>(kind), 3); }

inline Result<void> check_settings(const net::Settings& settings) {
  if (settings.packet_bytes >= smallest_packet && settings.packet_bytes <= 65'000 &&
      settings.bytes_per_tick >= smallest_packet && settings.calls_per_tick - 1 < 65'536 &&
      settings.timeout_ticks != 0)
    return {};
  return failure(ErrorCode::out_of_range,
                 {"packet_bytes is from ", smallest_packet, " to 65000, bytes_per_tick at least ",
                  smallest_packet, ", calls_per_tick from 1 to 65536, and timeout_ticks at least 1"});
}

/// A line that is too long keeps its start, and a hash of the whole.
inline std::string line_to_send(const std::string& line) {
  return line.size() <= longest_line
             ? line
             : join({std::string_view(line).substr(0, longest_line - 25), "... ", hash_text(line.c_str())});
}

inline Result<const Remote*> find_remote(const NetClass& kind, std::string_view name, bool from_server) {
  const Trail trail(kind.type->name());
  Suggestion suggestion(name);
  for (const Remote& remote : kind.remotes) {
    suggestion.consider(remote.function->name());
    if (remote.function->name() != name) continue;
    if (remote.function->has(server_rpc) != from_server) return &remote;
    return trail.field(name).blame(
        ErrorCode::not_editable,
        {from_server ? "only a client calls a server_rpc" : "a client can call only a server_rpc"});
  }
  return failure(ErrorCode::not_found,
                 {trail.where(), " has no remote function ", excerpt(name), suggestion.text()});
}

/// Converts and checks the arguments as a local call would, and writes the message.
inline Result<std::string> encode_call(NetId id, const NetClass& kind, const Remote& remote, View object,
                                       const ArgumentList& arguments, Encoder& encoder) {
  Binding binding(*remote.function);
  if (auto bound = binding.bind(object, arguments, nullptr); !bound) return failure(bound);
  BitWriter out;
  put_message(out, Message::call);
  put_id(out, id);
  out.put_count(kind.number);
  out.put_count(static_cast<std::size_t>(&remote - kind.remotes.data()));
  out.put_count(remote.parameters.size() - arguments.size);
  for (std::size_t i = 0; i < arguments.size; ++i)
    encoder.write(out, *remote.parameters[i], binding.arguments()[i]);
  if (out.bytes().size() > largest_value) encoder.too_large();
  if (const std::optional<Error> error = encoder.take_error())
    return Trail(kind.type->name()).field(remote.function->name()).blame(*error);
  return std::string(out.bytes());
}

struct DecodedCall {
  NetId id = 0;
  const NetClass* kind = nullptr;
  const Remote* remote = nullptr;
  std::vector<Value> arguments;

  Result<void> run(View object) {
    std::vector<Argument> passed;
    passed.reserve(arguments.size());
    for (Value& argument : arguments) passed.push_back({Argument::Form::expiring, argument, {}});
    Result<Value> done =
        call_checked(*remote->function, object, {.size = passed.size(), .typed = passed.data()}, nullptr);
    return done ? Result<void>() : failure(done);
  }
};

/// Reads what follows `Message::call`.
inline Result<DecodedCall> decode_call(BitReader& in, const Schema& schema, bool from_server,
                                       Decoder& decoder) {
  DecodedCall call;
  call.id = take_id(in);
  const std::uint64_t number = in.take_count();
  const std::uint64_t position = in.take_count();
  const std::uint64_t omitted = in.take_count();
  if (in.failed() || call.id == 0 || number >= schema.classes().size() ||
      position >= schema.classes()[number].remotes.size())
    return malformed({"it calls a function that does not exist"});
  call.kind = &schema.classes()[number];
  call.remote = &call.kind->remotes[position];
  const Function& function = *call.remote->function;
  const auto wrong = [&](std::string_view what) {
    return malformed({"its call of ", call.kind->type->name(), ".", function.name(), " ", what});
  };
  if (function.has(server_rpc) == from_server)
    return wrong(from_server ? "is for a server" : "is not one that a client may make");
  if (omitted > raw(function).routine->arity - raw(function).routine->required)
    return wrong("has too few arguments");
  for (std::size_t i = 0; i + omitted < call.remote->parameters.size(); ++i) {
    const Codec& codec = *call.remote->parameters[i];
    Result<Value> made = default_object(*codec.type);
    if (!made || !decoder.read(in, codec, address_in(*made)))
      return wrong("has an argument that cannot be read");
    call.arguments.push_back(std::move(*made));
  }
  if (!in.ends_here()) return wrong("has more than its arguments");
  return call;
}

/// Calls `send(list)` with the arguments as a checked call takes them.
template <class Send, class... A>
Result<void> with_arguments(Send send, A&&... arguments) {
  const auto run = [&](std::initializer_list<Argument> list) {
    return send(ArgumentList{.size = list.size(), .typed = list.begin()});
  };
  return run({as_argument(hold_argument(std::forward<A>(arguments)))...});
}

}  // namespace detail::repl
}  // namespace tain
