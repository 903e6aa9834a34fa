// Carries the packets of <tain/net.hpp> over UDP, with ENet 1.3. Link tain::enet.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/tain.hpp>

#include <tain/detail/enet/host.hpp>
#include <tain/net.hpp>

namespace tain::enet {

/// A `net::Server` on a UDP port. Its hooks run inside `poll`, `tick` and `disconnect`; they may disconnect
/// clients, but not poll, tick, move or destroy it. Destroying it disconnects all, and runs no hook.
class Server {
 public:
  /// `address` is an IPv4 address or a name of this machine. Port 0 picks a free one. `max_clients` is at
  /// most 4,095.
  [[nodiscard]] static Result<Server> listen(const Registry& registry, std::string_view address,
                                             std::uint16_t port, const net::Settings& settings = {},
                                             std::size_t max_clients = 64) {
    Result<net::Server> core = net::Server::create(registry, settings);
    if (!core) return detail::failure(core);
    Result<detail::udp::Host> host =
        detail::udp::Host::open(address, port, true, max_clients, settings.packet_bytes);
    if (!host) return detail::failure(host);
    return Server(std::move(*core), std::move(*host), settings.timeout_ticks);
  }

  /// For objects and calls. Leave its `connect`, `disconnect`, `receive` and `tick` to this class.
  [[nodiscard]] net::Server& core() noexcept { return core_; }
  [[nodiscard]] const net::Server& core() const noexcept { return core_; }
  /// The port that it listens on, which is the one that was picked where 0 was asked for.
  [[nodiscard]] std::uint16_t port() const noexcept { return host_.port(); }
  /// With ENet's own headers and packets, and without those of UDP and IP.
  [[nodiscard]] std::uint64_t bytes_sent() const noexcept { return host_.bytes_sent(); }

  /// Runs once a client has shown that it is of the same build.
  void on_connect(std::function<void(net::Connection)> hook) { on_connect_ = std::move(hook); }
  /// Runs once for each client that is gone, even one that never got as far as `on_connect`. `why` is an
  /// error unless one end chose to disconnect.
  void on_disconnect(std::function<void(net::Connection, const Result<void>& why)> hook) {
    on_disconnect_ = std::move(hook);
  }
  /// Runs for a call or packet that is refused while its client stays, such as one past the rate.
  void on_error(std::function<void(net::Connection, const Error&)> hook) { on_error_ = std::move(hook); }
  /// Simulates loss: a packet for which `drops` is true is not sent.
  void drop_if(std::function<bool(std::span<const std::byte>)> drops) { host_.drops = std::move(drops); }

  /// Takes what has come, and makes the calls in it. It does not wait.
  void poll() {
    host_.poll([&](const ENetEvent& event, detail::udp::Bytes packet) {
      if (event.type == ENET_EVENT_TYPE_CONNECT) {
        const net::Connection id = core_.connect();
        event.peer->data = &guests_.emplace(id, ScriptHost{id, event.peer}).first->second;
      }
      const auto* const guest = static_cast<const ScriptHost*>(event.peer->data);
      if (guest == nullptr) return;
      if (event.type == ENET_EVENT_TYPE_RECEIVE) take(guest->id, packet);
      if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
        const Result<void> status = core_.status(guest->id);
        end(guest->id, status ? detail::udp::meaning_of(event.data, "client") : status);
      }
    });
  }

  /// Sends what `net::Server::tick` makes, and gives its result. Ends the connections that have failed.
  Result<void> tick() {
    Result<void> ticked = core_.tick([&](net::Connection to, detail::udp::Bytes packet) {
      if (const auto found = guests_.find(to); found != guests_.end())
        host_.send(*found->second.peer, packet);
    });
    std::vector<std::pair<net::Connection, Result<void>>> failed;
    for (auto& [id, guest] : guests_) {
      Result<void> status = core_.status(id);
      // A client of another build leaves when it has heard why, which the core repeats until its timeout.
      if (status ||
          (detail::udp::is_error(status, ErrorCode::clash) && guest.refused_ticks++ < timeout_ticks_))
        continue;
      failed.emplace_back(id, std::move(status));
    }
    for (const auto& [id, why] : failed) end(id, why);
    host_.flush();
    return ticked;
  }

  /// What has not reached the client yet is lost.
  void disconnect(net::Connection connection) { end(connection, {}); }

 private:
  struct ScriptHost {
    net::Connection id;
    ENetPeer* peer;
    std::uint32_t refused_ticks = 0;
    bool is_announced = false;
  };

  Server(net::Server core, detail::udp::Host host, std::uint32_t timeout_ticks) noexcept
      : core_(std::move(core)), host_(std::move(host)), timeout_ticks_(timeout_ticks) {}

  void take(net::Connection id, detail::udp::Bytes packet) {
    const Result<void> taken = core_.receive(id, packet);
    // A call has disconnected it, or `tick` will.
    if (!core_.status(id)) return;
    if (detail::udp::is_error(taken, ErrorCode::corrupt)) return end(id, taken);
    if (core_.is_connected(id) && !std::exchange(guests_.find(id)->second.is_announced, true) && on_connect_)
      on_connect_(id);
    if (!taken && on_error_) on_error_(id, taken.error());
  }

  void end(net::Connection id, const Result<void>& why) {
    const auto gone = guests_.extract(id);
    if (gone.empty()) return;
    gone.mapped().peer->data = nullptr;
    enet_peer_disconnect(gone.mapped().peer, detail::udp::farewell_for(why));
    core_.disconnect(id);
    if (on_disconnect_) on_disconnect_(id, why);
  }

  net::Server core_;
  detail::udp::Host host_;
  std::uint32_t timeout_ticks_;
  std::map<net::Connection, ScriptHost> guests_;
  std::function<void(net::Connection)> on_connect_;
  std::function<void(net::Connection, const Result<void>&)> on_disconnect_;
  std::function<void(net::Connection, const Error&)> on_error_;
};

/// A `net::Client` with one connection over UDP; to join again, make another. Its hooks may disconnect it,
/// but not poll, tick, move or destroy it. Destroying it disconnects, and runs no hook.
class Client {
 public:
  /// Starts to connect, which `poll` and `tick` carry on. It waits only to look up a name.
  [[nodiscard]] static Result<Client> connect(Heap& heap, const Registry& registry, std::string_view address,
                                              std::uint16_t port, const net::Settings& settings = {}) {
    Result<net::Client> core = net::Client::create(heap, registry, settings);
    if (!core) return detail::failure(core);
    Result<detail::udp::Host> host = detail::udp::Host::open(address, port, false, 1, settings.packet_bytes);
    if (!host) return detail::failure(host);
    return Client(std::move(*core), std::move(*host), settings.timeout_ticks);
  }

  /// For objects and calls. Leave its `receive` and `tick` to this class.
  [[nodiscard]] net::Client& core() noexcept { return core_; }
  [[nodiscard]] const net::Client& core() const noexcept { return core_; }
  /// Like `Server::bytes_sent`.
  [[nodiscard]] std::uint64_t bytes_sent() const noexcept { return host_.bytes_sent(); }
  /// Whether it is between `on_connect` and `on_disconnect`.
  [[nodiscard]] bool is_connected() const noexcept { return stage_ == Stage::welcome; }

  /// Runs once the server has accepted this build.
  void on_connect(std::function<void()> hook) { on_connect_ = std::move(hook); }
  /// Runs once, when the connection is over or could not be made. `why` is an error unless one end chose to
  /// disconnect. The objects stay as they are.
  void on_disconnect(std::function<void(const Result<void>& why)> hook) { on_disconnect_ = std::move(hook); }
  /// Like `Server::drop_if`.
  void drop_if(std::function<bool(std::span<const std::byte>)> drops) { host_.drops = std::move(drops); }

  /// Takes what has come, and runs its hooks and calls. It does not wait. It gives the first error of
  /// `net::Client::receive`, or why the connection is over.
  Result<void> poll() {
    Result<void> outcome;
    host_.poll([&](const ENetEvent& event, detail::udp::Bytes packet) {
      if (event.type == ENET_EVENT_TYPE_CONNECT) stage_ = Stage::greeting;
      if (event.type == ENET_EVENT_TYPE_DISCONNECT) end(detail::udp::meaning_of(event.data, "server"));
      if (event.type != ENET_EVENT_TYPE_RECEIVE) return;
      const Result<void> taken = core_.receive(packet);
      if (outcome) outcome = taken;
      if (!core_.status() || detail::udp::is_error(taken, ErrorCode::corrupt)) {
        end(core_.status() ? taken : core_.status());
      } else if (stage_ == Stage::greeting && core_.is_connected()) {
        stage_ = Stage::welcome;
        if (on_connect_) on_connect_();
      }
    });
    return stage_ == Stage::over ? ending_ : outcome;
  }

  /// Sends calls and acknowledgements. It fails once the connection is over, for whatever reason.
  Result<void> tick() {
    if (stage_ == Stage::dialling && dialling_ticks_++ == timeout_ticks_) {
      end(detail::failure(ErrorCode::io, {"no server has answered for ", timeout_ticks_,
                                          " ticks: none is there, or it is full"}));
    } else if (stage_ == Stage::greeting || stage_ == Stage::welcome) {
      const Result<void> status =
          core_.tick([&](detail::udp::Bytes packet) { host_.send(host_.first_peer(), packet); });
      if (!status) end(status);
    }
    host_.flush();
    return ending_;
  }

  /// Calls that have not reached the server yet are lost; `core().is_settled()` says when there are none.
  void disconnect() { end({}); }

 private:
  enum class Stage : std::uint8_t { dialling, greeting, welcome, over };

  Client(net::Client core, detail::udp::Host host, std::uint32_t timeout_ticks) noexcept
      : core_(std::move(core)), host_(std::move(host)), timeout_ticks_(timeout_ticks) {}

  void end(const Result<void>& why) {
    if (std::exchange(stage_, Stage::over) == Stage::over) return;
    enet_peer_disconnect_now(&host_.first_peer(), detail::udp::farewell_for(why));
    ending_ = why;
    if (why) ending_ = detail::failure(ErrorCode::io, {"the connection has been closed"});
    if (on_disconnect_) on_disconnect_(why);
  }

  net::Client core_;
  detail::udp::Host host_;
  std::uint32_t timeout_ticks_;
  std::uint32_t dialling_ticks_ = 0;
  Stage stage_ = Stage::dialling;
  Result<void> ending_;
  std::function<void()> on_connect_;
  std::function<void(const Result<void>&)> on_disconnect_;
};

}  // namespace tain::enet
