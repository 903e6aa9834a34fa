// Turns a remote call into a message, and back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tain/detail/net/applier.hpp>
#include <tain/detail/net/delta_merge.hpp>
#include <tain/detail/net/protocol.hpp>
#include <tain/detail/value/binding.hpp>
#include <tain/detail/value/show.hpp>

namespace tain::detail::replication {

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

struct EncodedCall {
  std::string message;
  /// The objects in its arguments.
  std::vector<NetId> mentioned;
};

/// Converts and checks the arguments as a local call would. `number` counts a client's calls.
inline Result<EncodedCall> encode_call(Handle object, const NetClass& kind, const RemoteFunction& remote,
                                       std::span<const Argument> given, KnownObjects& objects,
                                       std::uint64_t number = 0) {
  const ArgumentList arguments{.size = given.size(), .typed = given.data()};
  Binding binding(*remote.function);
  if (auto bound = binding.bind(*resolve(object), arguments, nullptr); !bound) return failure(bound);
  BitWriter out;
  put_message(out, Message::call);
  put_id(out, objects.id_of(object));
  out.put_count(kind.number);
  out.put_count(static_cast<std::size_t>(&remote - kind.remotes.data()));
  out.put_count(remote.parameters.size() - arguments.size);
  if (remote.function->has(server_rpc)) out.put_count(number, CallsRun::order);
  EncodedCall call;
  const auto name = [&](const Codec& /*codec*/, const StateNode& node) {
    Reference named = objects.name_of(node.value, object);
    if (named.id != 0) call.mentioned.push_back(named.id);
    return std::optional(std::move(named));
  };
  Sampler sampler(origin_tick);
  for (std::size_t i = 0; i < arguments.size; ++i) {
    StateNode node;
    if (sampler.refresh(*remote.parameters[i], node, binding.arguments()[i]); sampler.error) break;
    name_references(*remote.parameters[i], node, origin_tick, name);
    DeltaWriter::write(out, *remote.parameters[i], node, 0);
  }
  if (out.bytes().size() > largest_value) sampler.too_large();
  if (sampler.error) return Trail(kind.type->name()).field(remote.function->name()).blame(*sampler.error);
  call.message = out.bytes();
  return call;
}

/// The object that a reference in a call on the object `holder` stands for, or 0.
using FindReference = FunctionRef<Result<Handle>(const StateNode& reference, NetId holder)>;

struct DecodedCall {
  NetId id = 0;
  std::uint64_t number = 0;
  const NetClass* kind = nullptr;
  const RemoteFunction* remote = nullptr;
  std::vector<Value> arguments;
  /// Whether an argument is well formed, but not one to take from a client.
  bool is_unusual = false;
  /// Why an asset in an argument is null.
  Result<void> notice;
  /// Why an argument could not be made, as when its adapter refuses it. The call then cannot run.
  Result<void> refusal;

  Result<void> run(View object) {
    std::vector<Argument> passed;
    passed.reserve(arguments.size());
    for (Value& argument : arguments) passed.push_back({Argument::Form::expiring, argument, {}});
    Result<Value> done =
        call_checked(*remote->function, object, {.size = passed.size(), .typed = passed.data()}, nullptr);
    return done ? Result<void>() : failure(done);
  }
};

/// Reads what follows `Message::call`, and fails only if that is malformed. Without `find` it makes no
/// arguments, and so runs none of the game's code.
inline Result<DecodedCall> decode_call(BitReader& in, const Schema& schema, bool from_server,
                                       std::optional<FindReference> find = {}) {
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
  if (!from_server) call.number = in.take_large(CallsRun::order);
  const Trail owner(call.kind->type->name());
  const Trail trail = owner.field(function.name());
  DeltaReader reader(in);
  for (std::size_t i = 0; i + omitted < call.remote->parameters.size(); ++i) {
    const Codec& codec = *call.remote->parameters[i];
    StateNode delta;
    StateNode node;
    DeltaMerger merger;
    reader.read(codec, delta);
    if (in.failed() || (merger.merge(codec, node, delta), merger.failed))
      return wrong("has an argument that cannot be read");
    if (!find || !call.refusal) continue;
    for_each_reference(codec, node, Reach::all, [&](const Codec& reference, StateNode& one) {
      const Result<Handle> found = fitted(reference, one, (*find)(one, call.id));
      if (!found && call.notice) call.notice = trail.blame(found.error());
      one.value = found.value_or(0);
      return std::uint8_t{0};
    });
    Result<Value> made = default_object(*codec.type);
    if (Applier applier; made && !applier.apply(codec, node, address_in(*made), true))
      made = failure(applier.problem);
    made ? call.arguments.push_back(std::move(*made)) : void(call.refusal = trail.blame(made.error()));
  }
  if (!in.ends_here()) return wrong("has more than its arguments");
  call.is_unusual = reader.met_unusual;
  return call;
}

}  // namespace tain::detail::replication
