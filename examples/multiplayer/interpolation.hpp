// Draws what a client does not own a little in the past, between two states that the server has sent.
#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "match.hpp"

namespace multiplayer {

inline float distance(arena::Vec2 a, arena::Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }

class Interpolation {
 public:
  /// How often an enemy has been drawn in a new place, and how often that was farther than it can run.
  unsigned moves = 0;
  unsigned jumps = 0;

  void draw(const tain::net::Client& core) {
    const auto newest = static_cast<double>(core.server_tick());
    const double before = time_;
    // Far enough behind that a few packets in a row may be lost.
    time_ = std::clamp(time_ + 1, newest - 12, newest - 5);
    std::erase_if(tracks_, [](const auto& entry) { return !entry.first; });
    for (const tain::Ref<tain::Object> object : core.objects()) {
      const tain::Ref<arena::Entity> entity = tain::cast<arena::Entity>(object);
      if (!entity || core.owns(entity)) continue;
      Track& track = tracks_.try_emplace(entity, entity->position).first->second;
      const auto tick = static_cast<double>(core.server_tick(entity));
      if (track.states.empty() || track.states.back().tick < tick)
        track.states.push_back({tick, entity->position});
      const arena::Vec2 place = track.at(time_);
      const float step = distance(std::exchange(track.drawn, place), place);
      if (step == 0 || !tain::is_a<arena::Enemy>(*entity)) continue;
      ++moves;
      jumps += step > goblin_speed * tick_seconds * (time_ - before + 0.5) ? 1 : 0;
    }
  }

 private:
  struct State {
    double tick;
    arena::Vec2 position;
  };

  struct Track {
    arena::Vec2 drawn;
    std::deque<State> states{};

    arena::Vec2 at(double time) {
      while (states.size() > 1 && states[1].tick <= time) states.pop_front();
      const State& from = states.front();
      if (states.size() == 1 || time <= from.tick) return from.position;
      const auto share = static_cast<float>((time - from.tick) / (states[1].tick - from.tick));
      return {std::lerp(from.position.x, states[1].position.x, share),
              std::lerp(from.position.y, states[1].position.y, share)};
    }
  };

  double time_ = 0;
  std::map<tain::Weak<arena::Entity>, Track> tracks_;
};

}  // namespace multiplayer
