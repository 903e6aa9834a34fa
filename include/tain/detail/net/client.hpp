// The end that shows the game's state.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/net/server_peer.hpp>

namespace tain::net {

/// One connection to a server; to join again, make another. It keeps the server's objects alive, and destroys
/// each when the server takes it away. Once it is gone itself, they are ordinary objects of the heap.
class Client {
 public:
  /// The registry needs the same replicated classes as the server's, added in any order.
  [[nodiscard]] static Result<Client> create(Heap& heap, const Registry& registry,
                                             const Settings& settings = {}) {
    if (auto checked = detail::repl::check_settings(settings); !checked) return detail::failure(checked);
    Result<std::unique_ptr<detail::repl::Schema>> schema = detail::repl::Schema::of(registry);
    if (!schema) return detail::failure(schema);
    return Client(std::make_unique<detail::repl::ServerPeer>(heap, std::move(*schema), settings));
  }

  /// Takes one packet. It writes all of its values, and then runs `on_despawn`, `on_spawn`, the
  /// `on_replicated` hooks and the calls.
  Result<void> receive(std::span<const std::byte> packet) {
    return peer_->receive(detail::repl::as_text(packet));
  }

  /// Calls `send` for each packet, whose bytes last until it returns. It gives the `status`.
  Result<void> tick(const std::function<void(std::span<const std::byte>)>& send) { return peer_->tick(send); }

  /// Why the connection is of no more use, if it is: another build, a timeout, or a value that cannot be
  /// read.
  [[nodiscard]] Result<void> status() const { return peer_->status(); }
  /// Whether the server has accepted this build, and the connection is good.
  [[nodiscard]] bool is_connected() const noexcept { return peer_->is_welcome(); }
  /// Whether the server has acknowledged every reliable call.
  [[nodiscard]] bool is_settled() const noexcept { return peer_->is_settled(); }

  /// Runs once an object has its first values. One that is larger than a packet gets the rest later.
  void on_spawn(std::function<void(Ref<Object>)> hook) { peer_->mirror.on_spawn = std::move(hook); }
  /// Runs just before an object is destroyed.
  void on_despawn(std::function<void(Ref<Object>)> hook) { peer_->mirror.on_despawn = std::move(hook); }

  /// Its copies of the server's objects.
  [[nodiscard]] std::vector<Ref<Object>> objects() const {
    std::vector<Ref<Object>> found;
    for (const auto& [index, copy] : peer_->mirror.copies()) {
      if (copy.object) found.push_back(copy.object.ref());
    }
    return found;
  }

  /// Whether the server has made this client the object's owner.
  [[nodiscard]] bool owns(Weak<const Object> object) const {
    const detail::repl::NetId id = peer_->mirror.id_of(raw(object));
    return id != 0 && peer_->mirror.find(detail::repl::index_of(id), UINT64_MAX)->is_owned;
  }

  /// Has the server run a `server_rpc` of an object that this client owns. Arguments convert as in
  /// `tain::call`.
  template <class... Argument>
  Result<void> call(Weak<const Object> object, std::string_view name, Argument&&... arguments) {
    return detail::repl::with_arguments(
        [&](const detail::ArgumentList& list) { return peer_->call(object, name, list); },
        std::forward<Argument>(arguments)...);
  }

  /// Like `Server::digest`, of the objects as they are here.
  [[nodiscard]] std::uint64_t digest() const {
    std::uint64_t sum = 0;
    for (const auto& [index, copy] : peer_->mirror.copies()) {
      if (copy.object)
        sum += detail::repl::digest_of(copy.id, *copy.kind, View(*copy.object).address(), peer_->mirror);
    }
    return sum;
  }

 private:
  explicit Client(std::unique_ptr<detail::repl::ServerPeer> peer) noexcept : peer_(std::move(peer)) {}

  std::unique_ptr<detail::repl::ServerPeer> peer_;
};

}  // namespace tain::net
