// What every file of Tain's game includes.
#pragma once

#include <string>
#include <vector>

#include <tain/ref.hpp>

using namespace tain::annotations;

struct Vec3 {
  float x = 0, y = 0, z = 0;
};

enum class Team { red, blue };

struct Entity : tain::Object {
  [[=saved]] int points = 0;
  virtual void update(float seconds) = 0;
};

using Link = tain::Ref<Entity>;
