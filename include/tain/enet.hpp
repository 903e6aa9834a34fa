// Carries the packets of <tain/net.hpp> over UDP, with ENet 1.3. Link tain::enet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include <tain/net.hpp>

namespace tain::enet {

/// A `net::Server` on a UDP port. Its hooks run inside `poll`, `tick` and `disconnect`; they may disconnect
/// clients, but not poll, tick, move or destroy it. Destroying it disconnects all, runs no hook, and waits up
/// to 200 ms for them to hear.
class Server {
 public:
  /// `address` is an IPv4 address or a name of this machine. Port 0 picks a free one. `max_clients` is at
  /// most 4,095.
  [[nodiscard]] static Result<Server> listen(const Registry& registry, std::string_view address,
                                             std::uint16_t port, const net::Settings& settings = {},
                                             std::size_t max_clients = 64);

  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  ~Server();

  /// For objects and calls. Leave its `connect`, `disconnect`, `receive` and `tick` to this class.
  [[nodiscard]] net::Server& core() noexcept;
  [[nodiscard]] const net::Server& core() const noexcept;
  /// The port that it listens on, which is the one that was picked where 0 was asked for.
  [[nodiscard]] std::uint16_t port() const noexcept;
  /// With ENet's own headers and packets, and without those of UDP and IP.
  [[nodiscard]] std::uint64_t bytes_sent() const noexcept;

  /// Runs once a client has shown that it is of the same build.
  void on_connect(std::function<void(net::Connection)> hook);
  /// Runs once for each client that is gone, even one that never got as far as `on_connect`. `why` is an
  /// error unless one end chose to disconnect.
  void on_disconnect(std::function<void(net::Connection, const Result<void>& why)> hook);
  /// Runs for a call or packet that is refused while its client stays, such as one past the rate.
  void on_error(std::function<void(net::Connection, const Error&)> hook);
  /// Simulates loss: a packet for which `drops` is true is not sent.
  void drop_if(std::function<bool(std::span<const std::byte>)> drops);
  /// Simulates delay: each packet is sent this many ticks late.
  void delay_by(std::uint32_t ticks) noexcept;

  /// Takes what has come, and makes the calls in it. It does not wait.
  void poll();

  /// Sends what `net::Server::tick` makes, and gives its result. Ends the connections that have failed.
  Result<void> tick();

  /// The client still gets the calls that have been made, and the state of the last tick. Its seat is free at
  /// once.
  void disconnect(net::Connection connection);

 private:
  struct State;

  explicit Server(std::unique_ptr<State> state) noexcept;

  std::unique_ptr<State> state_;
};

/// A `net::Client` with one connection over UDP; to join again, make another. Its hooks may disconnect it,
/// but not poll, tick, move or destroy it. Destroying it disconnects, runs no hook, and waits up to 200 ms
/// for the server to hear.
class Client {
 public:
  /// Starts to connect, which `poll` and `tick` carry on. It waits only to look up a name.
  [[nodiscard]] static Result<Client> connect(Heap& heap, const Registry& registry, std::string_view address,
                                              std::uint16_t port, const net::Settings& settings = {});

  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  /// For objects and calls. Leave its `receive` and `tick` to this class.
  [[nodiscard]] net::Client& core() noexcept;
  [[nodiscard]] const net::Client& core() const noexcept;
  /// Like `Server::bytes_sent`.
  [[nodiscard]] std::uint64_t bytes_sent() const noexcept;
  /// Whether it is between `on_connect` and `on_disconnect`.
  [[nodiscard]] bool is_connected() const noexcept;

  /// Runs once the server has accepted this build.
  void on_connect(std::function<void()> hook);
  /// Runs once, when the connection is over or could not be made. `why` is an error unless one end chose to
  /// disconnect. The objects stay as they are.
  void on_disconnect(std::function<void(const Result<void>& why)> hook);
  /// Runs for an error of `net::Client::receive` that leaves the connection good, such as a missing asset.
  void on_error(std::function<void(const Error&)> hook);
  /// Like those of a Server.
  void drop_if(std::function<bool(std::span<const std::byte>)> drops);
  void delay_by(std::uint32_t ticks) noexcept;

  /// Takes what has come, and runs its hooks and calls. It does not wait. It gives why the connection is over
  /// or, without an `on_error` hook, the first error that this would get.
  Result<void> poll();

  /// Sends calls and acknowledgements. It fails once the connection is over, for whatever reason.
  Result<void> tick();

  /// The server still gets the calls that wait, up to four ticks' worth; `core().is_settled()` says when
  /// there are none.
  void disconnect();

 private:
  struct State;

  explicit Client(std::unique_ptr<State> state) noexcept;

  std::unique_ptr<State> state_;
};

}  // namespace tain::enet

#ifndef TAIN_COMPILED
#include <tain/detail/enet/client.ipp>
#include <tain/detail/enet/server.ipp>
#endif
