// The end that owns the game's state.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <tain/detail/net/hub.hpp>

namespace tain::net {

/// For `Server::add`.
struct ObjectOptions {
  /// The client that gets its `owner_only` properties and may call its `server_rpc` functions.
  Connection owner = Connection::none;
  /// Above 0. Where a budget is short, an object is sent about this many times as often as one of priority 1.
  float priority = 1;
  /// It is compared only in the tick after `Server::mark`, and not in every tick.
  bool is_pushed = false;
};

/// Makes and takes packets; something else, such as `tain::enet`, carries them. It keeps no object alive: one
/// that is destroyed or collected is taken from the clients. It must not outlive the heap or the registry's
/// tables.
class Server {
 public:
  /// Fails if a replicated property or a remote function of the registry's classes cannot be sent.
  [[nodiscard]] static Result<Server> create(const Registry& registry, const Settings& settings = {}) {
    if (auto checked = detail::repl::check_settings(settings); !checked) return detail::failure(checked);
    Result<std::unique_ptr<detail::repl::Schema>> schema = detail::repl::Schema::of(registry);
    if (!schema) return detail::failure(schema);
    return Server(std::make_unique<detail::repl::Hub>(std::move(*schema), settings));
  }

  /// Starts to listen to a new client. `bytes_per_tick`, unless it is 0, is its own budget.
  [[nodiscard]] Connection connect(std::size_t bytes_per_tick = 0) { return hub_->connect(bytes_per_tick); }
  /// Its objects stay, and no client owns them.
  void disconnect(Connection connection) { hub_->disconnect(connection); }

  /// Takes one packet, and makes the calls in it. With `ErrorCode::corrupt` or `limit`, it has changed
  /// nothing. Any other error is about a call that was refused, or is the connection's `status`.
  Result<void> receive(Connection connection, std::span<const std::byte> packet) {
    return hub_->receive(connection, packet);
  }

  /// Finds what has changed, and calls `send` for each packet, whose bytes last until it returns. An error
  /// names a value that cannot be sent; all else has been.
  Result<void> tick(const std::function<void(Connection, std::span<const std::byte>)>& send) {
    return hub_->tick(send);
  }

  /// Why the connection is of no more use, if it is: another build, a timeout, or too many calls waiting.
  [[nodiscard]] Result<void> status(Connection connection) const {
    const auto peer = hub_->find(connection);
    return peer != nullptr ? peer->status() : detail::repl::Hub::no_connection();
  }
  /// Whether the client has shown that it is of the same build, and the connection is good.
  [[nodiscard]] bool is_connected(Connection connection) const {
    const auto peer = hub_->find(connection);
    return peer != nullptr && peer->is_welcome();
  }
  /// Whether the client has acknowledged all that the last tick found.
  [[nodiscard]] bool is_settled(Connection connection) const {
    const auto peer = hub_->find(connection);
    return peer != nullptr && peer->is_settled();
  }

  /// Starts to replicate an object. A reference to one that is not replicated is null on clients.
  Result<void> add(Ref<Object> object, const ObjectOptions& options = {}) {
    if (auto checked = check_priority(options.priority); !checked) return checked;
    Result<std::uint32_t> index = hub_->world.add(raw(object), options.is_pushed);
    if (!index) return detail::failure(index);
    hub_->world[*index].owner = options.owner;
    hub_->world[*index].priority = options.priority;
    return {};
  }

  /// Whether the object is replicated.
  [[nodiscard]] bool has(Weak<const Object> object) const { return hub_->world.id_of(raw(object)) != 0; }

  /// Takes the object from the clients, and leaves it on the server.
  Result<void> remove(Weak<const Object> object) {
    return with_index(object, [&](std::uint32_t index) { hub_->world.remove(index); });
  }

  /// Says that an object which `is_pushed` may have changed.
  Result<void> mark(Weak<const Object> object) {
    return with_index(object, [&](std::uint32_t index) { hub_->world.mark(index); });
  }

  /// Changes the owner that `ObjectOptions` gave.
  Result<void> set_owner(Weak<const Object> object, Connection owner) {
    return with_index(object, [&](std::uint32_t index) { hub_->set_owner(index, owner); });
  }

  /// Changes the priority that `ObjectOptions` gave.
  Result<void> set_priority(Weak<const Object> object, float priority) {
    if (auto checked = check_priority(priority); !checked) return checked;
    return with_index(object, [&](std::uint32_t index) { hub_->world[index].priority = priority; });
  }

  /// A client has only the objects that it owns and those for which `is_relevant` is true, which must not
  /// change the server. It is asked about each object and client once in `every_ticks`. An empty function
  /// shows all.
  void set_relevancy(std::function<bool(Connection, const Object&)> is_relevant,
                     std::uint32_t every_ticks = 1) {
    hub_->is_relevant = std::move(is_relevant);
    hub_->relevancy_ticks = std::max(every_ticks, 1U);
    hub_->review_all();
  }

  /// Has an `owner_rpc` or a `multicast_rpc` run on clients, and not here. Arguments convert as in
  /// `tain::call`.
  template <class... Argument>
  Result<void> call(Weak<const Object> object, std::string_view name, Argument&&... arguments) {
    return detail::repl::with_arguments(
        [&](const detail::ArgumentList& list) { return hub_->call(object, name, list); },
        std::forward<Argument>(arguments)...);
  }

  /// Inside a `server_rpc`, the client that called it.
  [[nodiscard]] Connection caller() const noexcept { return hub_->caller; }

  /// A hash of the objects' replicated properties, without `owner_only` and `initial_only` ones. A settled
  /// client to which all are relevant has the same.
  [[nodiscard]] std::uint64_t digest() const {
    detail::repl::World& world = hub_->world;
    std::uint64_t sum = 0;
    for (std::uint32_t index = 0; index < world.size(); ++index) {
      if (const detail::repl::NetId id = world.id_of(world[index].object))
        sum += detail::repl::digest_of(id, world[index].table->kind(),
                                       View(*detail::resolve(world[index].object)).address(), world);
    }
    return sum;
  }

 private:
  explicit Server(std::unique_ptr<detail::repl::Hub> hub) noexcept : hub_(std::move(hub)) {}

  template <class Act>
  Result<void> with_index(Weak<const Object> object, Act act) {
    const Result<std::uint32_t> index = hub_->world.find(object);
    if (!index) return std::unexpected(index.error());
    act(*index);
    return {};
  }

  static Result<void> check_priority(float priority) {
    if (priority > 0 && detail::is_finite(priority)) return {};
    return detail::failure(ErrorCode::out_of_range, {"a priority is a finite number above 0"});
  }

  std::unique_ptr<detail::repl::Hub> hub_;
};

}  // namespace tain::net
