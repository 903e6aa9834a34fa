// Replication and remote calls. It makes and takes packets; <tain/enet.hpp> carries them over UDP.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/heap.hpp>

namespace tain::detail::replication {
class ClientImpl;
class ServerImpl;
}  // namespace tain::detail::replication

namespace tain::net {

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
  /// this many ticks. An end that has nothing to say sends an empty packet now and then.
  std::uint32_t timeout_ticks = 1800;
  /// What adapters and factories ask for, as in `&textures` or `{&textures, &world}`. Each end has its
  /// own, which must outlive every call.
  Contexts context{};
  /// Finds the assets that replicated references and the arguments of calls name. A server needs one only for
  /// its clients' calls, whose names it must not trust. It must outlive every call.
  const AssetFinder* assets = nullptr;
  /// For a client, and for its heap: an instance of a prefab is then made from the client's own file. It must
  /// outlive every call.
  Prefabs* prefabs = nullptr;
};

/// For `Server::add`.
struct ObjectOptions {
  /// The client that gets its `owner_only` properties and may call its `server_rpc` functions.
  Connection owner = Connection::none;
  /// Above 0. Where a budget is short, an object is sent about this many times as often as one of priority 1.
  float priority = 1;
  /// It is compared only in the tick after `Server::mark`, and not in every tick.
  bool is_pushed = false;
};

/// The end that owns the game's state. It keeps no object alive: one that is destroyed or collected is taken
/// from the clients. It must not outlive the heap. It follows a module's reload by itself.
class Server {
 public:
  /// Fails if a replicated property or a remote function of the registry's classes cannot be sent.
  [[nodiscard]] static Result<Server> create(const Registry& registry, const Settings& settings = {});

  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  ~Server();

  /// Starts to listen to a new client. `bytes_per_tick`, unless it is 0, is its own budget.
  [[nodiscard]] Connection connect(std::size_t bytes_per_tick = 0);
  /// Its objects stay, and no client owns them.
  void disconnect(Connection connection);
  /// The same, after calling `send` with up to 1 MiB of last packets, which the transport must deliver in
  /// order. They have the calls on the objects that the client has or owns, and the state of the last tick.
  /// Inside `tick` there are none.
  void disconnect(Connection connection, const std::function<void(std::span<const std::byte>)>& send);

  /// Takes one packet, and makes the calls in it. With `ErrorCode::corrupt` or `limit`, it has changed
  /// nothing. Any other error is about a call that was refused, or is the connection's `status`.
  Result<void> receive(Connection connection, std::span<const std::byte> packet);

  /// Finds what has changed, and calls `send` for each packet, whose bytes last until it returns. An error
  /// names a value that cannot be sent; all else has been.
  Result<void> tick(const std::function<void(Connection, std::span<const std::byte>)>& send);

  /// How often `tick` has been called.
  [[nodiscard]] std::uint64_t ticks() const noexcept;

  /// Why the connection is of no more use, if it is: another build, a timeout, or too many calls waiting.
  [[nodiscard]] Result<void> status(Connection connection) const;
  /// Whether the client has shown that it is of the same build, and the connection is good.
  [[nodiscard]] bool is_connected(Connection connection) const;
  /// Whether the client has acknowledged all that the last tick found.
  [[nodiscard]] bool is_settled(Connection connection) const;

  /// Starts to replicate an object. A reference to one that is not replicated is null on clients.
  Result<void> add(Ref<Object> object, const ObjectOptions& options = {});
  /// Adds the objects of a scene that has just been loaded into `root`. A client gets them once it has done
  /// the same under this name, and is sent only what has changed since.
  Result<void> add_scene(std::string_view name, View root, const ObjectOptions& options = {});
  /// Removes them all, and frees the name.
  Result<void> remove_scene(std::string_view name);
  /// Whether the object is replicated.
  [[nodiscard]] bool has(Weak<const Object> object) const;
  /// Takes the object from the clients, and leaves it on the server.
  Result<void> remove(Weak<const Object> object);
  /// Says that an object which `is_pushed` may have changed.
  Result<void> mark(Weak<const Object> object);
  /// Changes the owner that `ObjectOptions` gave.
  Result<void> set_owner(Weak<const Object> object, Connection owner);
  /// Changes the priority that `ObjectOptions` gave.
  Result<void> set_priority(Weak<const Object> object, float priority);

  /// A client has only the objects that it owns and those for which `is_relevant` is true, which must not
  /// change the server. It is asked about each object and client once in `every_ticks`. An empty function
  /// shows all.
  void set_relevancy(std::function<bool(Connection, const Object&)> is_relevant,
                     std::uint32_t every_ticks = 1);

  /// Has an `owner_rpc` or a `multicast_rpc` run on clients, and not here. Arguments convert as in
  /// `tain::call`.
  template <class... Argument>
  Result<void> call(Weak<const Object> object, std::string_view name, Argument&&... arguments) {
    return call_with(object, name,
                     {detail::as_argument(detail::hold_argument(std::forward<Argument>(arguments)))...});
  }

  /// Inside a `server_rpc`, the client that called it.
  [[nodiscard]] Connection caller() const noexcept;

  /// A hash of the objects' replicated properties, without those that some client does not go on getting. A
  /// settled client to which all are relevant has the same.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  using Impl = detail::replication::ServerImpl;

  explicit Server(std::unique_ptr<Impl> impl) noexcept;
  Result<void> call_with(Weak<const Object> object, std::string_view name,
                         std::initializer_list<detail::Argument> arguments);

  std::unique_ptr<Impl> impl_;
};

/// One connection to a server; to join again, make another. It keeps the server's objects alive, and destroys
/// each when the server takes it away. Once it is gone itself, they are ordinary objects of the heap.
class Client {
 public:
  /// The registry needs the same replicated classes as the server's, added in any order.
  [[nodiscard]] static Result<Client> create(Heap& heap, const Registry& registry,
                                             const Settings& settings = {});

  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  /// Takes one packet. It writes all of its values, and then runs `on_despawn`, `on_spawn`, the
  /// hooks of properties and elements, and the calls. An error that leaves the `status` good names something
  /// that the client lacks, such as an asset; all else has been done.
  Result<void> receive(std::span<const std::byte> packet);

  /// Calls `send` for each packet, whose bytes last until it returns. It gives the `status`.
  Result<void> tick(const std::function<void(std::span<const std::byte>)>& send);

  /// Ends the connection. `send` gets the last packets, with as many of the calls that wait as the server
  /// takes at once.
  void disconnect(const std::function<void(std::span<const std::byte>)>& send);

  /// Offers the objects of a scene that has just been loaded into `root`, to be the copies of those that the
  /// server has added under this name. If the two have other objects, the connection fails.
  Result<void> add_scene(std::string_view name, View root);

  /// Why the connection is of no more use, if it is: another build, a timeout, or a value that cannot be
  /// read.
  [[nodiscard]] Result<void> status() const;
  /// Whether the server has accepted this build, and the connection is good.
  [[nodiscard]] bool is_connected() const noexcept;
  /// Whether the server has acknowledged every reliable call.
  [[nodiscard]] bool is_settled() const noexcept;

  /// Runs once an object has the whole of its first state.
  void on_spawn(std::function<void(Ref<Object>)> hook);
  /// Runs just before an object is destroyed, when it has its last state.
  void on_despawn(std::function<void(Ref<Object>)> hook);

  /// Its copies of the server's objects.
  [[nodiscard]] std::vector<Ref<Object>> objects() const;
  /// Whether the server has made this client the object's owner.
  [[nodiscard]] bool owns(Weak<const Object> object) const;

  /// Has the server run a `server_rpc` of an object that this client owns. Arguments convert as in
  /// `tain::call`.
  template <class... Argument>
  Result<void> call(Weak<const Object> object, std::string_view name, Argument&&... arguments) {
    return call_with(object, name,
                     {detail::as_argument(detail::hold_argument(std::forward<Argument>(arguments)))...},
                     false);
  }

  /// The same, and runs the function here too. `reconcile` runs it again until the server has.
  template <class... Argument>
  Result<void> predict(Weak<const Object> object, std::string_view name, Argument&&... arguments) {
    return call_with(object, name,
                     {detail::as_argument(detail::hold_argument(std::forward<Argument>(arguments)))...},
                     true);
  }

  /// The `Server::ticks` of the newest packet, and of the last update of an object.
  [[nodiscard]] std::uint64_t server_tick() const noexcept;
  [[nodiscard]] std::uint64_t server_tick(Weak<const Object> object) const;
  /// How many of its own ticks an answer takes, smoothed.
  [[nodiscard]] float round_trip() const noexcept;
  /// The number of the last call that it has made. They count from 1.
  [[nodiscard]] std::uint64_t last_call() const noexcept;
  /// The number of the last call on the object that the server had run when it sent that object's state.
  [[nodiscard]] std::uint64_t last_call_run(Weak<const Object> object) const;

  /// Gives the object the server's last state again, and runs on it the predicted calls that the server had
  /// not run by then. Element hooks run for what it undoes, and no others. `skip_owner` and `initial_only`
  /// properties get no value from the server, and the former none from those calls.
  Result<void> reconcile(Weak<const Object> object);
  /// Whether `reconcile` is running, so that a function can leave out its sounds and effects.
  [[nodiscard]] bool is_replaying() const noexcept;

  /// Like `Server::digest`, of the objects as they are here.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  using Impl = detail::replication::ClientImpl;

  explicit Client(std::unique_ptr<Impl> impl) noexcept;
  Result<void> call_with(Weak<const Object> object, std::string_view name,
                         std::initializer_list<detail::Argument> arguments, bool predicts);

  std::unique_ptr<Impl> impl_;
};

}  // namespace tain::net

#ifndef TAIN_COMPILED
#include <tain/scene.hpp>
// The headers of scenes that these use cannot come before it.
#include <tain/detail/net/client.ipp>
#include <tain/detail/net/server.ipp>
#endif
