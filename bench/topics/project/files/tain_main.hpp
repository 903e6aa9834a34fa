// Updates, saves, loads and updates Tain's game, and prints the sum of its points.
#pragma once

#include <cstdio>

#include <tain/json.hpp>

#include "tain_world.hpp"

inline int play(World& world) {
  for (const Link entity : world.entities) entity->update(1);
  const auto text = tain::json::save(world.entities);
  std::vector<Link> loaded;
  if (!text || !tain::json::load(loaded, *text, {.heap = &world.heap, .registry = &world.registry})) return 1;
  int points = 0;
  for (const Link entity : loaded) {
    entity->update(1);
    points += entity->points;
  }
  std::printf("%d\n", points);
  return 0;
}
