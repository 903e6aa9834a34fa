// Takes a client through its one connection over ENet.
#pragma once

#include <algorithm>
#include <functional>

#include <tain/detail/enet/host.hpp>
#include <tain/enet.hpp>

namespace tain::enet {

struct Client::State {
  enum class Stage : std::uint8_t { dialling, greeting, welcome, over };

  State(net::Client its_core, detail::udp::Host its_host, std::uint32_t timeout) noexcept
      : core(std::move(its_core)), host(std::move(its_host)), timeout_ticks(timeout) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    on_disconnect = nullptr;
    end({});
  }

  void end(const Result<void>& why) {
    if (std::exchange(stage, Stage::over) == Stage::over) return;
    ENetPeer& link = host.first_peer();
    if (link.state != ENET_PEER_STATE_CONNECTED || !why) {
      enet_peer_disconnect_now(&link, detail::udp::reason_for(why));
    } else {
      core.disconnect([&](detail::udp::Bytes packet) { detail::udp::Host::send_reliably(link, packet); });
      detail::udp::Host::say_goodbye(link, detail::udp::reason_for(why));
      host.flush();
    }
    ending = why;
    if (why) ending = detail::failure(ErrorCode::io, {"the connection has been closed"});
    if (on_disconnect) on_disconnect(why);
  }

  Result<void> poll() {
    Result<void> outcome;
    host.poll([&](const ENetEvent& event, detail::udp::Bytes packet) {
      if (stage == Stage::over) return;
      if (event.type == ENET_EVENT_TYPE_CONNECT) stage = Stage::greeting;
      if (event.type == ENET_EVENT_TYPE_DISCONNECT) end(detail::udp::meaning_of(event.data, "server"));
      if (event.type != ENET_EVENT_TYPE_RECEIVE) return;
      const Result<void> taken = core.receive(packet);
      if (outcome && !on_error) outcome = taken;
      if (!core.status() || detail::udp::is_error(taken, ErrorCode::corrupt)) {
        return end(core.status() ? taken : core.status());
      }
      if (stage == Stage::greeting && core.is_connected()) {
        stage = Stage::welcome;
        if (on_connect) on_connect();
      }
      if (!taken && on_error) on_error(taken.error());
    });
    return stage == Stage::over ? ending : outcome;
  }

  Result<void> tick() {
    if (stage == Stage::dialling && dialling_ticks++ == timeout_ticks) {
      end(detail::failure(ErrorCode::io, {"no server has answered for ", timeout_ticks, " ticks"}));
    } else if (stage == Stage::greeting || stage == Stage::welcome) {
      const Result<void> status =
          core.tick([&](detail::udp::Bytes packet) { host.send(host.first_peer(), packet); });
      if (!status) end(status);
    }
    host.end_tick();
    return ending;
  }

  net::Client core;
  detail::udp::Host host;
  std::uint32_t timeout_ticks;
  std::uint32_t dialling_ticks = 0;
  Stage stage = Stage::dialling;
  Result<void> ending;
  std::function<void()> on_connect;
  std::function<void(const Result<void>&)> on_disconnect;
  std::function<void(const Error&)> on_error;
};

TAIN_DETAIL_ONCE Result<Client> Client::connect(Heap& heap, const Registry& registry,
                                                std::string_view address, std::uint16_t port,
                                                const net::Settings& settings) {
  Result<net::Client> core = net::Client::create(heap, registry, settings);
  if (!core) return detail::failure(core);
  auto host = detail::udp::Host::open(address, port, false, 1, settings.packet_bytes);
  if (!host) return detail::failure(host);
  return Client(std::make_unique<State>(std::move(*core), std::move(*host), settings.timeout_ticks));
}

TAIN_DETAIL_ONCE Client::Client(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
TAIN_DETAIL_ONCE Client::Client(Client&&) noexcept = default;
TAIN_DETAIL_ONCE Client& Client::operator=(Client&&) noexcept = default;
TAIN_DETAIL_ONCE Client::~Client() = default;

TAIN_DETAIL_ONCE net::Client& Client::core() noexcept { return state_->core; }
TAIN_DETAIL_ONCE const net::Client& Client::core() const noexcept { return state_->core; }
TAIN_DETAIL_ONCE std::uint64_t Client::bytes_sent() const noexcept { return state_->host.bytes_sent(); }
TAIN_DETAIL_ONCE bool Client::is_connected() const noexcept { return state_->stage == State::Stage::welcome; }
TAIN_DETAIL_ONCE Result<void> Client::poll() { return state_->poll(); }
TAIN_DETAIL_ONCE Result<void> Client::tick() { return state_->tick(); }
TAIN_DETAIL_ONCE void Client::disconnect() { state_->end({}); }

TAIN_DETAIL_ONCE void Client::on_connect(std::function<void()> hook) { state_->on_connect = std::move(hook); }
TAIN_DETAIL_ONCE void Client::on_disconnect(std::function<void(const Result<void>&)> hook) {
  state_->on_disconnect = std::move(hook);
}
TAIN_DETAIL_ONCE void Client::on_error(std::function<void(const Error&)> hook) {
  state_->on_error = std::move(hook);
}
TAIN_DETAIL_ONCE void Client::drop_if(std::function<bool(std::span<const std::byte>)> drops) {
  state_->host.drops = std::move(drops);
}
TAIN_DETAIL_ONCE void Client::delay_by(std::uint32_t ticks) noexcept { state_->host.delay_ticks = ticks; }

}  // namespace tain::enet
