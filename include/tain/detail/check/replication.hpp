// Takes objects from a server to a client, both in memory.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <tain/detail/check/test_case.hpp>
#include <tain/net.hpp>

namespace tain::detail::checking {

inline bool is_replicated(const Type& type) noexcept { return is_managed(type) && has_any(type, replicated); }

/// One connection serves every class, since a handshake costs as much as the registry is large.
class ReplicationCheck {
 public:
  void run(TestCase& test) {
    if (!server_ && !connect(test)) return;
    if (!carry(test)) server_.reset();
  }

 private:
  static constexpr std::size_t most_ticks = 1000;

  bool connect(TestCase& test) {
    const Registry& registry = test.context.registry;
    Result<net::Server> server = refusal_ ? std::unexpected(*refusal_) : net::Server::create(registry);
    Result<net::Client> client = server ? net::Client::create(heap_, registry) : failure(server);
    if (!client) {
      if (!refusal_) test.fail("starting a server", refusal_.emplace(client.error()));
      return test.pass_over({"no server can be made for this registry"}), false;
    }
    server_.emplace(std::move(*server));
    client_.emplace(std::move(*client));
    connection_ = server_->connect();
    // An object then goes to the client only once that owns it, which tells whose copy each arrival is.
    server_->set_relevancy([](net::Connection /*unused*/, const Object& /*unused*/) { return false; });
    client_->on_spawn([this](Ref<Object> object) { arrived_ = object; });
    return true;
  }

  Result<void> settle() {
    std::vector<std::vector<std::byte>> packets;
    const auto keep = [&](std::span<const std::byte> packet) {
      packets.emplace_back(packet.begin(), packet.end());
    };
    for (std::size_t tick = 0; tick < most_ticks; ++tick) {
      Result<void> done =
          server_->tick([&](net::Connection /*unused*/, std::span<const std::byte> packet) { keep(packet); });
      for (const std::vector<std::byte>& packet : std::exchange(packets, {})) {
        if (done) done = client_->receive(packet);
      }
      const bool was_connected = server_->is_connected(connection_);
      if (done) done = client_->tick(keep);
      for (const std::vector<std::byte>& packet : std::exchange(packets, {})) {
        if (done) done = server_->receive(connection_, packet);
      }
      if (!done || (was_connected && server_->is_settled(connection_))) return done;
    }
    return failure(ErrorCode::limit, {"the client has not caught up after ", most_ticks, " ticks"});
  }

  bool carry(TestCase& test) {
    const std::vector<Ref<Object>> objects = test.objects();
    for (const Ref<Object> object : objects) {
      if (!test.succeeds("adding", server_->add(object))) return false;
    }
    Comparer first(Carried::sent);
    for (const Ref<Object> object : objects) {
      arrived_ = nullptr;
      if (!test.succeeds("adding", server_->set_owner(object, connection_)) ||
          !test.succeeds("sending", settle()))
        return false;
      if (!arrived_) return test.find(Trail(type_of(*object).name()), {"it never reaches the client"}), false;
      first.copies[raw(object)] = raw(arrived_);
    }
    const auto compare_all = [&](std::string_view step, Comparer& comparer) {
      for (const Ref<Object> object : objects)
        test.expect_same(step, comparer, *object, view_of(first.copies[raw(object)]));
    };
    compare_all("sending", first);
    if (!test.change() || !test.succeeds("sending a change", settle())) return false;
    Comparer second(Carried::sent_again);
    second.copies = first.copies;
    compare_all("sending a change", second);
    return true;
  }

  Heap heap_;
  std::optional<net::Server> server_;
  std::optional<net::Client> client_;
  std::optional<Error> refusal_;
  net::Connection connection_ = net::Connection::none;
  Ref<Object> arrived_;
};

}  // namespace tain::detail::checking
