// A client: it walks the hero that it owns in circles and predicts it, and interpolates the rest.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <thread>

#include "interpolation.hpp"
#include "match.hpp"

namespace multiplayer {
namespace {

/// What the notify function and the multicast have left in this client's objects.
struct Tally {
  int harm = 0;
  std::size_t shouts = 0;

  void add(tain::Ref<tain::Object> object) {
    if (const auto fighter = tain::cast<arena::Fighter>(object)) harm += fighter->harm_seen;
    if (const auto hero = tain::cast<arena::Hero>(object)) shouts += hero->shouts.size();
  }
};

/// Moves the player's hero at once, and corrects it when the server's state comes.
class Prediction {
 public:
  tain::Result<void> walk(tain::net::Client& core, tain::Ref<arena::Hero> hero, arena::Vec2 direction) {
    tain::Result<void> called = core.predict(hero, "walk", direction);
    predicted_ = hero->position;
    hero_ = hero;
    return called;
  }

  /// After the packets of a frame.
  tain::Result<void> reconcile(tain::net::Client& core) {
    const tain::Ref<arena::Hero> hero = hero_.lock();
    if (!hero) return {};
    tain::Result<void> done = core.reconcile(hero);
    if (const std::uint64_t run = core.last_call_run(hero))
      most_steps = std::max(most_steps, core.last_call() - run);
    if (!hero->is_resting)
      worst_correction = std::max(worst_correction, distance(predicted_, hero->position));
    return done;
  }

  float worst_correction = 0;
  /// How far it has been ahead of the server.
  std::uint64_t most_steps = 0;

 private:
  tain::Weak<arena::Hero> hero_;
  arena::Vec2 predicted_;
};

}  // namespace

Outcome run_client(const tain::Registry& registry, const Options& options) {
  tain::Heap heap;
  auto client = tain::enet::Client::connect(heap, registry, address, static_cast<std::uint16_t>(options.join),
                                            options.settings());
  if (!client) return problem(client.error());
  client->drop_if(lossy(options));
  client->delay_by(options.delay_ticks());
  tain::net::Client& core = client->core();

  tain::Weak<arena::Level> level;
  tain::Weak<arena::Hero> own_hero;
  unsigned age = 0;  // of that hero, in ticks
  Tally tally;
  Prediction prediction;
  Interpolation others;
  core.on_spawn([&](tain::Ref<tain::Object> object) {
    if (const auto found = tain::cast<arena::Level>(object)) level = found;
    if (!core.owns(object)) return;
    own_hero = tain::cast<arena::Hero>(object);
    age = 0;
  });
  core.on_despawn([&](tain::Ref<tain::Object> object) { tally.add(object); });

  for (;; std::this_thread::sleep_for(tick_period)) {
    if (auto polled = client->poll(); !polled) return problem(polled.error());
    if (auto corrected = prediction.reconcile(core); !corrected) return problem(corrected.error());
    if (level.lock() && level.lock()->final_digest) break;
    others.draw(core);
    if (const tain::Ref<arena::Hero> hero = own_hero.lock(); hero && !hero->is_resting) {
      const float angle = static_cast<float>(options.seed % 100) + static_cast<float>(age) / 50;
      tain::Result<void> called = prediction.walk(core, hero, {std::cos(angle), std::sin(angle)});
      if (called && age++ % 100 == 0) called = core.call(hero, "shout", std::string("over here!"));
      if (!called) return problem(called.error());
    }
    if (auto ticked = client->tick(); !ticked) return problem(ticked.error());
  }

  for (const tain::Ref<tain::Object> object : core.objects()) tally.add(object);
  const tain::Ref<arena::Hero> hero = own_hero.lock();
  std::fprintf(stderr, "client (%s backend): saw %d harm, heard %zu shouts, has %.0f%% stamina\n", backend,
               tally.harm, tally.shouts, hero ? 100.0 * hero->stamina : 0.0);
  std::fprintf(stderr,
               "client: predicted up to %d steps, and was at most %.3f m off; drew %u moves of enemies, with "
               "%u jumps\n",
               static_cast<int>(prediction.most_steps), prediction.worst_correction, others.moves,
               others.jumps);
  print_state(core.digest());
  // Positions are sent to the nearest centimetre.
  if (prediction.worst_correction > 0.015F) return std::unexpected("its prediction was wrong");
  if (options.loss <= 0.1 && others.jumps > 3 + others.moves / 50)
    return std::unexpected("its enemies do not move smoothly");
  if (core.digest() != level.lock()->final_digest) return std::unexpected("its state is not the server's");
  return {};
}

}  // namespace multiplayer
