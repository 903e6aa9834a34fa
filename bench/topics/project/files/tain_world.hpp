// What a file of Tain's game includes to register and spawn its classes.
#pragma once

#include <cstdlib>

#include <tain/heap.hpp>

#include "tain_entity.hpp"

struct World {
  tain::Registry registry;
  tain::Heap heap;
  std::vector<Link> entities;
};

template <class T>
void spawn(World& world) {
  if (!world.registry.add<T>()) std::abort();
  const tain::Ref<T> made = world.heap.create<T>();
  if (!world.entities.empty()) made->target = world.entities.back();
  world.entities.push_back(made);
}
