// The parts of an LDtk project that a game needs. The same structs load format versions 1.0 and 1.5, and
// whatever else a file holds is dropped and reported.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tain/tain.hpp>
#include <vector>

namespace ldtk {

using namespace tain::annotations;

/// A value that the designer set on an entity or a level.
struct Field {
  TAIN_CLASS(Field)
  TAIN_MEMBER(name, saved, named("__identifier")) std::string name;
  TAIN_MEMBER(type, saved, named("__type")) std::string type;
  /// By turns null, a number, a string, a list or an object.
  TAIN_MEMBER(value, saved, named("__value")) tain::Tree value;
};

struct Entity {
  TAIN_CLASS(Entity)
  TAIN_MEMBER(name, saved, named("__identifier")) std::string name;
  TAIN_MEMBER(tags, saved, named("__tags")) std::vector<std::string> tags;
  TAIN_MEMBER(iid, saved) std::string iid;
  TAIN_MEMBER(width, saved) int width = 0;
  TAIN_MEMBER(height, saved) int height = 0;
  TAIN_MEMBER(position, saved, named("px")) std::array<int, 2> position{};
  TAIN_MEMBER(fields, saved, named("fieldInstances")) std::vector<Field> fields;
};

struct Tile {
  TAIN_CLASS(Tile)
  TAIN_MEMBER(position, saved, named("px")) std::array<int, 2> position{};
  TAIN_MEMBER(source, saved, named("src")) std::array<int, 2> source{};
  TAIN_MEMBER(flips, saved, named("f"), bounded(0, 3)) std::uint8_t flips = 0;
  TAIN_MEMBER(id, saved, named("t")) int id = 0;
  TAIN_MEMBER(rule, saved, named("d")) std::vector<int> rule;
  /// Version 1.0 lacks it, and its tiles keep this default.
  TAIN_MEMBER(alpha, saved, named("a")) float alpha = 1;
};

enum class LayerType : std::uint8_t { int_grid, entities, tiles, auto_layer };
// `Entities` and `Tiles` differ only in letter case, and need no other name.
TAIN_ENUM(LayerType, (int_grid, named("IntGrid")), entities, tiles, (auto_layer, named("AutoLayer")))

struct Layer {
  TAIN_CLASS(Layer)
  TAIN_MEMBER(name, saved, named("__identifier")) std::string name;
  TAIN_MEMBER(type, saved, named("__type")) LayerType type = LayerType::int_grid;
  TAIN_MEMBER(columns, saved, named("__cWid")) int columns = 0;
  TAIN_MEMBER(rows, saved, named("__cHei")) int rows = 0;
  TAIN_MEMBER(tileset, saved, named("__tilesetRelPath")) std::optional<std::string> tileset;
  TAIN_MEMBER(cells, saved, named("intGridCsv")) std::vector<int> cells;
  TAIN_MEMBER(auto_tiles, saved, named("autoLayerTiles")) std::vector<Tile> auto_tiles;
  TAIN_MEMBER(tiles, saved, named("gridTiles")) std::vector<Tile> tiles;
  TAIN_MEMBER(entities, saved, named("entityInstances")) std::vector<Entity> entities;
};

struct Level {
  TAIN_CLASS(Level)
  TAIN_MEMBER(name, saved, named("identifier")) std::string name;
  TAIN_MEMBER(width, saved, named("pxWid")) int width = 0;
  TAIN_MEMBER(height, saved, named("pxHei")) int height = 0;
  TAIN_MEMBER(fields, saved, named("fieldInstances")) std::vector<Field> fields;
  /// Null in a project that keeps each level in a file of its own.
  TAIN_MEMBER(layers, saved, named("layerInstances")) std::optional<std::vector<Layer>> layers;
};

struct Project {
  TAIN_CLASS(Project)
  TAIN_MEMBER(version, saved, named("jsonVersion")) std::string version;
  TAIN_MEMBER(levels, saved) std::vector<Level> levels;
};

struct Totals {
  std::size_t levels = 0;
  std::size_t layers = 0;
  std::size_t entities = 0;
  long long entity_position_sum = 0;
  std::size_t auto_tiles = 0;
  long long cell_sum = 0;
};

inline Totals totals_of(const Project& project) {
  Totals totals{.levels = project.levels.size()};
  for (const Level& level : project.levels) {
    if (!level.layers) continue;
    totals.layers += level.layers->size();
    for (const Layer& layer : *level.layers) {
      totals.entities += layer.entities.size();
      totals.auto_tiles += layer.auto_tiles.size();
      for (const int cell : layer.cells) totals.cell_sum += cell;
      for (const Entity& entity : layer.entities) {
        for (const int coordinate : entity.position) totals.entity_position_sum += coordinate;
      }
    }
  }
  return totals;
}

}  // namespace ldtk
