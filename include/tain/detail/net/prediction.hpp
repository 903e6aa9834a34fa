// The calls that a client has predicted, and whose effects are not yet in the state that it has.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/net/calls.hpp>
#include <tain/detail/net/client_objects.hpp>

namespace tain::detail::replication {

class PendingCalls {
 public:
  /// The number of the last call, predicted or not.
  std::uint64_t last = 0;

  void add(NetId object, bool is_reliable, std::string message) {
    calls_.emplace(last, Call{object, is_reliable, std::move(message)});
  }

  /// For an unreliable one that will never run.
  void drop(std::uint64_t number) { calls_.erase(number); }

  /// After an update of the object.
  void drop_those_run(const ClientObjects::Copy& copy) {
    std::erase_if(calls_, [&](const auto& entry) {
      const auto& [number, call] = entry;
      return call.object == copy.id &&
             (!copy.is_owned || copy.is_leaving ||
              number <= (call.is_reliable ? copy.calls_run.reliable : copy.calls_run.unreliable));
    });
  }

  /// Runs those on an object again. What the server does not send its owner has had their effect already.
  Result<void> replay(const ClientObjects::Copy& copy,
                      FunctionRef<Result<void>(std::string_view message)> run) const {
    const Handle handle = copy.handle;
    FlatCopy predicted(0);
    std::vector<std::pair<const Property*, std::size_t>> kept;
    for (const Property* const property : copy.kind->codec->properties) {
      if (property->has(skip_owner))
        kept.emplace_back(
            property, predicted.add(property->type(), Cell(*property, view_of(handle).address()).address()));
    }
    Result<void> outcome;
    for (const auto& [number, call] : calls_) {
      if (call.object != copy.id) continue;
      if (Result<void> done = run(call.message); outcome) outcome = std::move(done);
    }
    if (!is_alive(handle)) return outcome;
    RecordWrites writes(*copy.kind->type, address_in(view_of(handle)));
    for (const auto& [property, position] : kept)
      writes.write(
          *property, [&](void* at) { return predicted.restore(position, property->type(), at), true; },
          Intent::implied);
    writes.settle();
    return outcome;
  }

 private:
  struct Call {
    NetId object;
    bool is_reliable;
    std::string message;
  };

  std::map<std::uint64_t, Call> calls_;
};

}  // namespace tain::detail::replication
