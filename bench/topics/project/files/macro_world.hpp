// What a file of the hand-written game includes to register and spawn its classes.
#pragma once

#include "macro_entity.hpp"

struct World {
  std::vector<const Table*> tables;
  std::vector<std::unique_ptr<Entity>> entities;
};

void spawn(World& world, const Table& table);
