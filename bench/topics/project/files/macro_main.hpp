// Updates, saves, loads and updates the hand-written game, and prints the sum of its points.
#pragma once

#include <cstdio>

#include "macro_world.hpp"

void spawn(World& world, const Table& table) {
  world.tables.push_back(&table);
  std::unique_ptr<Entity> made(table.make());
  for (const Field& field : table.fields) {
    if (field.tag == Tag::link) static_cast<Link*>(field.address(made.get()))->id = world.entities.size();
  }
  world.entities.push_back(std::move(made));
}

inline std::unique_ptr<Entity> load_entity(const World& world, Reader& in) {
  std::string key;
  if (!in.take('{') || !in.read(key) || !in.take(':') || !in.read(key)) return nullptr;
  std::unique_ptr<Entity> entity;
  for (const Table* table : world.tables) {
    if (table->name == key) entity.reset(table->make());
  }
  while (entity != nullptr && in.take(',')) {
    if (!in.read(key) || !in.take(':') ||
        !(key == "points" ? in.read(entity->points) : entity->load(key, in)))
      return nullptr;
  }
  return in.take('}') && in.take('\n') ? std::move(entity) : nullptr;
}

inline int play(World& world) {
  Writer out;
  for (const auto& entity : world.entities) {
    entity->update(1);
    out.open(entity->table().name);
    out.field("points", entity->points);
    entity->save(out);
    out.close();
  }
  int points = 0;
  for (Reader in{out.text}; !in.rest.empty();) {
    const std::unique_ptr<Entity> entity = load_entity(world, in);
    if (entity == nullptr) return 1;
    entity->update(1);
    points += entity->points;
  }
  std::printf("%d\n", points);
  return 0;
}
