// A server's workings: its world, its clients, and the order of things in a tick.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <tain/detail/net/client_peer.hpp>

namespace tain::detail::repl {

class Hub {
 public:
  using Filter = std::function<bool(net::Connection, const Object&)>;

  Hub(std::unique_ptr<Schema> schema, const net::Settings& its_settings)
      : world(std::move(schema)), settings(its_settings) {}

  World world;
  net::Settings settings;
  Filter is_relevant;
  std::uint32_t relevancy_ticks = 1;
  net::Connection caller = net::Connection::none;

  net::Connection connect(std::size_t bytes_per_tick) {
    const auto id = static_cast<net::Connection>(++connections_);
    net::Settings own = settings;
    if (bytes_per_tick != 0) own.bytes_per_tick = std::max(bytes_per_tick, smallest_packet);
    peers_.emplace(id, std::make_shared<ClientPeer>(id, world, own));
    return id;
  }

  /// A call or a send that is running keeps the peer until it returns.
  void disconnect(net::Connection id) {
    const auto found = peers_.find(id);
    if (found == peers_.end()) return;
    found->second->fail(no_connection());
    peers_.erase(found);
  }

  [[nodiscard]] std::shared_ptr<ClientPeer> find(net::Connection id) const {
    const auto found = peers_.find(id);
    return found != peers_.end() ? found->second : nullptr;
  }

  static std::unexpected<Error> no_connection() {
    return failure(ErrorCode::not_found, {"there is no such connection"});
  }

  Result<void> receive(net::Connection id, std::span<const std::byte> packet) {
    check_idle("receive");
    const std::shared_ptr<ClientPeer> peer = find(id);
    if (peer == nullptr) return no_connection();
    const Busy busy(*this, id);
    return peer->receive(as_text(packet),
                         [](DecodedCall& call, Handle object) { return call.run(*resolve(object)); });
  }

  void set_owner(std::uint32_t index, net::Connection owner) {
    const net::Connection before = std::exchange(world[index].owner, owner);
    if (before == owner) return;
    for (const net::Connection id : {before, owner}) {
      if (const std::shared_ptr<ClientPeer> peer = find(id)) peer->audience.change_owner(index);
    }
    world.comings_and_goings.push_back(index);
  }

  /// Has every client's next tick look at every object.
  void review_all() {
    for (const auto& [id, peer] : peers_) peer->is_new = peer->is_welcome();
  }

  Result<void> call(Identity object, std::string_view name, const ArgumentList& arguments) {
    Result<std::uint32_t> index = world.find(object);
    if (!index) return failure(index);
    Replica& replica = world[*index];
    const NetClass& kind = replica.table->kind();
    Result<const Remote*> remote = find_remote(kind, name, true);
    if (!remote) return failure(remote);
    auto call = std::make_shared<OutgoingCall>(*index, (*remote)->function, std::string(),
                                               std::vector<NetId>(), replica.owner);
    const auto refusal = [&](ErrorCode code, Pieces why) {
      return Trail(kind.type->name()).field(name).blame(code, why);
    };
    if (call->function->has(owner_rpc)) {
      const std::shared_ptr<ClientPeer> owner = find(replica.owner);
      if (owner == nullptr) return refusal(ErrorCode::not_found, {"no client owns the object"});
      if (!owner->status()) return Trail(kind.type->name()).field(name).blame(owner->status().error());
    }
    Encoder encoder(world);
    encoder.mentioned = &call->mentioned;
    Result<std::string> message =
        encode_call(world.id_of(raw(object)), kind, **remote, *resolve(raw(object)), arguments, encoder);
    if (!message) return failure(message);
    if (const std::size_t most = settings.packet_bytes - packet_overhead;
        call->function->has(unreliable) && message->size() > most)
      return refusal(ErrorCode::limit,
                     {"an unreliable call has at most ", most, " bytes, and this has ", message->size()});
    call->message = std::move(*message);
    calls_.push_back(std::move(call));
    return {};
  }

  Result<void> tick(const Packer::Send& send) {
    check_idle("tick");
    const Busy busy(*this, net::Connection::none);
    Result<void> scanned = world.scan();
    // Whatever `send` asks of the server is for the next tick.
    const std::vector<std::shared_ptr<const OutgoingCall>> calls = std::exchange(calls_, {});
    turn_.clear();
    for (const auto& [id, peer] : peers_) {
      turn_.push_back(peer);
      peer->start_tick();
      if (peer->status()) queue_calls(id, *peer, calls);
      if (peer->is_welcome()) update_audience(id, *peer);
    }
    world.end_tick();
    for (const std::shared_ptr<ClientPeer>& peer : turn_) peer->send(buffers_, send);
    turn_.clear();
    return scanned;
  }

 private:
  class Busy {
   public:
    Busy(Hub& hub, net::Connection id) noexcept : hub_(hub) {
      hub.is_busy_ = true;
      hub.caller = id;
    }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() {
      hub_.is_busy_ = false;
      hub_.caller = net::Connection::none;
    }

   private:
    Hub& hub_;
  };

  void check_idle(const char* function) const {
    if (is_busy_)
      stop({"Server::", function, " was called from a remote call, or from a function that tick called"});
  }

  [[nodiscard]] bool wants(net::Connection id, std::uint32_t index) {
    const Replica& replica = world[index];
    return is_alive(replica.object) &&
           (!is_relevant || replica.owner == id || is_relevant(id, *resolve(replica.object)));
  }

  /// A call comes before its object's end. One that came and went within this tick is shown unless a filter
  /// might have hidden it. A client that is still in its handshake hears only of what it owns.
  [[nodiscard]] bool hears(net::Connection id, ClientPeer& peer, const OutgoingCall& call) {
    if (call.owner == id) return true;
    if (call.function->has(owner_rpc) || !peer.is_welcome()) return false;
    return is_alive(world[call.index].object) ? wants(id, call.index)
                                              : !is_relevant || peer.audience[call.index].is_wanted;
  }

  void queue_calls(net::Connection id, ClientPeer& peer,
                   std::span<const std::shared_ptr<const OutgoingCall>> calls) {
    for (const std::shared_ptr<const OutgoingCall>& call : calls) {
      if (hears(id, peer, *call)) peer.queue(call);
    }
  }

  void update_audience(net::Connection id, ClientPeer& peer) {
    Audience& audience = peer.audience;
    // The clients take turns, so that the filter's cost is spread.
    if (std::exchange(peer.is_new, false) ||
        (is_relevant && (audience.now() + static_cast<std::uint32_t>(id)) % relevancy_ticks == 0)) {
      for (std::uint32_t index = 0; index < world.size(); ++index) audience.want(index, wants(id, index));
    } else {
      for (const std::uint32_t index : world.comings_and_goings) audience.want(index, wants(id, index));
    }
  }

  std::map<net::Connection, std::shared_ptr<ClientPeer>> peers_;
  std::vector<std::shared_ptr<ClientPeer>> turn_;
  std::uint64_t connections_ = 0;
  std::vector<std::shared_ptr<const OutgoingCall>> calls_;
  Packer::Buffers buffers_;
  bool is_busy_ = false;
};

}  // namespace tain::detail::repl
