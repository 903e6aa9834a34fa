// The pieces of the protocol that both ends know. docs/wire-format.md specifies it.
#pragma once

#include <algorithm>
#include <optional>

#include <tain/detail/net/schema.hpp>
#include <tain/detail/value/binding.hpp>
#include <tain/detail/value/show.hpp>
#include <tain/net.hpp>

namespace tain::detail::replication {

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

inline Result<const RemoteFunction*> find_remote(const NetClass& kind, std::string_view name,
                                                 bool from_server) {
  const Trail trail(kind.type->name());
  Suggestion suggestion(name);
  for (const RemoteFunction& remote : kind.remotes) {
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
inline Result<std::string> encode_call(Handle object, const NetClass& kind, const RemoteFunction& remote,
                                       std::span<const Argument> given, ObjectIds& ids,
                                       std::vector<NetId>* mentioned = nullptr) {
  const ArgumentList arguments{.size = given.size(), .typed = given.data()};
  const NetId id = ids.id_of(object);
  Encoder encoder(ids, mentioned);
  Binding binding(*remote.function);
  if (auto bound = binding.bind(*resolve(object), arguments, nullptr); !bound) return failure(bound);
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
  const RemoteFunction* remote = nullptr;
  std::vector<Value> arguments;
  /// Whether an argument is well formed, but not one to take from a client.
  bool is_unusual = false;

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
                                       ObjectIds& ids) {
  Decoder decoder(ids, from_server);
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
  if (omitted > raw(function).call_data->arity - raw(function).call_data->required)
    return wrong("has too few arguments");
  for (std::size_t i = 0; i + omitted < call.remote->parameters.size(); ++i) {
    const Codec& codec = *call.remote->parameters[i];
    Result<Value> made = default_object(*codec.type);
    if (!made || !decoder.read(in, codec, address_in(*made))) {
      if (made && decoder.problem) return wrong("has an argument that cannot be read");
      const Trail owner(call.kind->type->name());
      return owner.field(function.name()).blame(made ? decoder.problem.error() : made.error());
    }
    call.arguments.push_back(std::move(*made));
  }
  if (!in.ends_here()) return wrong("has more than its arguments");
  call.is_unusual = decoder.met_unusual;
  return call;
}

}  // namespace tain::detail::replication
