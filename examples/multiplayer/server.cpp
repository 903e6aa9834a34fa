// The server: it starts the clients, gives each a hero, plays the match, and waits until all agree.
#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <map>
#include <thread>
#include <utility>

#include "children.hpp"
#include "match.hpp"

namespace multiplayer {
namespace {

using tain::net::Connection;

class Match {
 public:
  Match(tain::Heap& heap, tain::enet::Server& server, const Options& options)
      : heap_(heap), server_(server), options_(options), level_(heap.create<arena::Level>(), "level") {}

  Outcome run() {
    server_.drop_if(lossy(options_));
    server_.delay_by(options_.delay_ticks());
    server_.on_connect([&](Connection player) { heroes_[player] = nullptr; });
    server_.on_disconnect([&](Connection /*player*/, const tain::Result<void>& why) {
      check(why);
      if (!is_finished_) fail("a client left before the end");
    });
    check(server_.core().add(level_.ref()));
    for (unsigned i = 1; i <= options_.clients; ++i) {
      children_.start({options_.client_program, "--join", std::to_string(server_.port()), "--loss",
                       std::to_string(options_.loss), "--delay", std::to_string(options_.delay), "--timeout",
                       std::to_string(options_.timeout), "--seed", std::to_string(options_.seed + i)});
    }

    wait_for("join", [&] { return heroes_.size() == options_.clients; });
    for (unsigned tick = 0; tick < options_.ticks && outcome_; ++tick) {
      play(tick);
      exchange();
    }
    for (const auto& [player, hero] : heroes_) {
      if (hero) hero.lock()->is_resting = true;
    }
    exchange();
    wait_for("settle", [&] {
      return std::ranges::all_of(heroes_,
                                 [&](const auto& one) { return server_.core().is_settled(one.first); });
    });
    if (!outcome_) return outcome_;

    // Each client prints its own digest, and fails if that is not this one.
    is_finished_ = true;
    const std::uint64_t digest = server_.core().digest();
    print_state(digest);
    check(server_.core().call(level_.ref(), "finish", digest));
    wait_for("leave", [&] { return children_.running() == 0; });
    if (children_.has_failed()) fail("a client failed");
    std::printf("sent %" PRIu64 " bytes\n", server_.bytes_sent());
    std::fprintf(stderr, "server (%s backend): spawned %u entities, of which %zu are left\n", backend,
                 spawned_, level_->entities.size());
    return outcome_;
  }

 private:
  void fail(std::string why) {
    if (outcome_) outcome_ = std::unexpected(std::move(why));
  }

  void check(const tain::Result<void>& result) {
    if (!result) fail(result.error().message());
  }

  /// On a spiral, so that no two start in one place.
  template <class T>
  tain::Ref<T> spawn(const char* name, float distance, Connection owner = Connection::none) {
    const tain::Ref<T> entity = heap_.create<T>();
    const float angle = 2.4F * static_cast<float>(++spawned_);
    entity->name = name + std::to_string(spawned_);
    entity->position = {distance * std::cos(angle), distance * std::sin(angle)};
    level_->add(entity);
    check(server_.core().add(entity, {.owner = owner}));
    return entity;
  }

  void play(unsigned tick) {
    for (auto& [player, hero] : heroes_) {
      if (!hero.lock()) hero = spawn<arena::Hero>("hero", 2, player);
      for (const std::string& words : std::exchange(hero.lock()->shouts, {}))
        check(server_.core().call(hero, "shouted", words));
    }
    if (tick % 25 == 0 && level_->entities.size() < 100) {
      const tain::Ref<arena::Enemy> goblin = spawn<arena::Enemy>("goblin", 4);
      goblin->health = goblin->max_health = 24;
      goblin->temper = arena::Temper::hunter;
      goblin->speed = goblin_speed;
      goblin->sight = 20;
      if (tick % 100 == 0) spawn<arena::Potion>("potion", 3);
    }
    check(level_->tick(tick_seconds));
    // The level has let go of the dead. Collecting them takes them from the clients too.
    heap_.collect();
  }

  void exchange() {
    check(server_.tick());
    std::this_thread::sleep_for(tick_period);
    server_.poll();
    if (children_.running() < options_.clients && !is_finished_) fail("a client ended before the match did");
  }

  void wait_for(const char* what, const std::function<bool()>& is_done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(options_.timeout);
    while (outcome_ && !is_done()) {
      exchange();
      if (std::chrono::steady_clock::now() > deadline)
        fail(std::string("timed out waiting for the clients to ") + what);
    }
  }

  tain::Heap& heap_;
  tain::enet::Server& server_;
  const Options& options_;
  tain::Root<arena::Level> level_;
  std::map<Connection, tain::Weak<arena::Hero>> heroes_;
  Children children_;
  unsigned spawned_ = 0;
  bool is_finished_ = false;
  Outcome outcome_;
};

}  // namespace

Outcome run_server(const tain::Registry& registry, const Options& options) {
  tain::Heap heap;
  auto server = tain::enet::Server::listen(registry, address, 0, options.settings(), options.clients);
  if (!server) return problem(server.error());
  return Match(heap, *server, options).run();
}

}  // namespace multiplayer
