// Ties ENet's peers to a server's connections.
#pragma once

#include <algorithm>
#include <functional>
#include <map>

#include <tain/detail/enet/host.hpp>
#include <tain/enet.hpp>

namespace tain::enet {

struct Server::State {
  struct Peer {
    net::Connection id;
    ENetPeer* link;
    std::uint32_t refused_ticks = 0;
    bool is_announced = false;
  };

  void take(net::Connection id, detail::udp::Bytes packet) {
    const Result<void> taken = core.receive(id, packet);
    // A call has disconnected it, or `tick` will.
    if (!core.status(id)) return;
    if (detail::udp::is_error(taken, ErrorCode::corrupt)) return end(id, taken);
    if (core.is_connected(id) && !std::exchange(peers.find(id)->second.is_announced, true) && on_connect)
      on_connect(id);
    if (!taken && on_error) on_error(id, taken.error());
  }

  State(net::Server its_core, detail::udp::Host its_host, std::uint32_t timeout,
        std::size_t max_clients) noexcept
      : core(std::move(its_core)), host(std::move(its_host)), timeout_ticks(timeout), seats(max_clients) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    on_disconnect = nullptr;
    while (!peers.empty()) end(peers.begin()->first, {});
  }

  void end(net::Connection id, const Result<void>& why) {
    const auto gone = peers.extract(id);
    if (gone.empty()) return;
    ENetPeer& link = *gone.mapped().link;
    link.data = nullptr;
    if (link.state != ENET_PEER_STATE_CONNECTED) {
      core.disconnect(id);
    } else {
      why ? core.disconnect(
                id, [&](detail::udp::Bytes packet) { detail::udp::Host::send_reliably(link, packet); })
          : core.disconnect(id);
      detail::udp::Host::say_goodbye(link, detail::udp::reason_for(why));
      host.flush();
    }
    if (on_disconnect) on_disconnect(id, why);
  }

  net::Server core;
  detail::udp::Host host;
  std::uint32_t timeout_ticks;
  std::size_t seats;
  std::map<net::Connection, Peer> peers;
  std::function<void(net::Connection)> on_connect;
  std::function<void(net::Connection, const Result<void>&)> on_disconnect;
  std::function<void(net::Connection, const Error&)> on_error;
};

TAIN_DETAIL_ONCE Result<Server> Server::listen(const Registry& registry, std::string_view address,
                                               std::uint16_t port, const net::Settings& settings,
                                               std::size_t max_clients) {
  Result<net::Server> core = net::Server::create(registry, settings);
  if (!core) return detail::failure(core);
  auto host = detail::udp::Host::open(address, port, true, max_clients, settings.packet_bytes);
  if (!host) return detail::failure(host);
  return Server(
      std::make_unique<State>(std::move(*core), std::move(*host), settings.timeout_ticks, max_clients));
}

TAIN_DETAIL_ONCE Server::Server(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
TAIN_DETAIL_ONCE Server::Server(Server&&) noexcept = default;
TAIN_DETAIL_ONCE Server& Server::operator=(Server&&) noexcept = default;
TAIN_DETAIL_ONCE Server::~Server() = default;

TAIN_DETAIL_ONCE net::Server& Server::core() noexcept { return state_->core; }
TAIN_DETAIL_ONCE const net::Server& Server::core() const noexcept { return state_->core; }
TAIN_DETAIL_ONCE std::uint16_t Server::port() const noexcept { return state_->host.port(); }
TAIN_DETAIL_ONCE std::uint64_t Server::bytes_sent() const noexcept { return state_->host.bytes_sent(); }
TAIN_DETAIL_ONCE void Server::disconnect(net::Connection connection) { state_->end(connection, {}); }

TAIN_DETAIL_ONCE void Server::on_connect(std::function<void(net::Connection)> hook) {
  state_->on_connect = std::move(hook);
}
TAIN_DETAIL_ONCE void Server::on_disconnect(std::function<void(net::Connection, const Result<void>&)> hook) {
  state_->on_disconnect = std::move(hook);
}
TAIN_DETAIL_ONCE void Server::on_error(std::function<void(net::Connection, const Error&)> hook) {
  state_->on_error = std::move(hook);
}
TAIN_DETAIL_ONCE void Server::drop_if(std::function<bool(std::span<const std::byte>)> drops) {
  state_->host.drops = std::move(drops);
}

TAIN_DETAIL_ONCE void Server::delay_by(std::uint32_t ticks) noexcept { state_->host.delay_ticks = ticks; }

TAIN_DETAIL_ONCE void Server::poll() {
  state_->host.poll([&](const ENetEvent& event, detail::udp::Bytes packet) {
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      if (state_->peers.size() == state_->seats)
        return detail::udp::Host::say_goodbye(*event.peer,
                                              std::to_underlying(detail::udp::DisconnectReason::full));
      const net::Connection id = core().connect();
      event.peer->data = &state_->peers.emplace(id, State::Peer{id, event.peer}).first->second;
    }
    const auto* const peer = static_cast<const State::Peer*>(event.peer->data);
    if (peer == nullptr) return;
    if (event.type == ENET_EVENT_TYPE_RECEIVE) state_->take(peer->id, packet);
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
      const Result<void> status = core().status(peer->id);
      state_->end(peer->id, status ? detail::udp::meaning_of(event.data, "client") : status);
    }
  });
}

TAIN_DETAIL_ONCE Result<void> Server::tick() {
  Result<void> ticked = core().tick([&](net::Connection to, detail::udp::Bytes packet) {
    if (const auto found = state_->peers.find(to); found != state_->peers.end())
      state_->host.send(*found->second.link, packet);
  });
  std::vector<std::pair<net::Connection, Result<void>>> failed;
  for (auto& [id, peer] : state_->peers) {
    Result<void> status = core().status(id);
    // A client of another build leaves when it has heard why, which the core repeats until its timeout.
    if (status ||
        (detail::udp::is_error(status, ErrorCode::clash) && peer.refused_ticks++ < state_->timeout_ticks))
      continue;
    failed.emplace_back(id, std::move(status));
  }
  for (const auto& [id, why] : failed) state_->end(id, why);
  state_->host.end_tick();
  return ticked;
}

}  // namespace tain::enet
