// Loads project files of the LDtk level editor (https://ldtk.io), and prints a summary of each.
//
//     examples/run ldtk world.ldtk

#include <cstdio>
#include <tain/json.hpp>

#include "project.hpp"

namespace {

bool summarise(const char* path) {
  ldtk::Project project;
  const auto report = tain::json::load_file(project, path);
  if (!report) {
    std::fprintf(stderr, "%s\n", report.error().message().c_str());
    return false;
  }
  if (project.version.empty()) {
    std::fprintf(stderr, "%s: it has no jsonVersion, so it is not an LDtk project\n", path);
    return false;
  }
  const ldtk::Totals totals = ldtk::totals_of(project);
  std::printf("%s (LDtk %s)\n", path, project.version.c_str());
  std::printf("  levels                 %zu\n", totals.levels);
  std::printf("  layers                 %zu\n", totals.layers);
  std::printf("  entities               %zu\n", totals.entities);
  std::printf("  sum of their positions %lld\n", totals.entity_position_sum);
  std::printf("  auto-layer tiles       %zu\n", totals.auto_tiles);
  std::printf("  sum of the int grids   %lld\n", totals.cell_sum);
  std::printf("  notes in the report    %zu\n", report->notes().size());
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: examples/run ldtk FILE.ldtk...\nLDtk comes with sample projects: https://ldtk.io\n",
               stderr);
    return 2;
  }
  bool all_loaded = true;
  for (int i = 1; i < argc; ++i) all_loaded = summarise(argv[i]) && all_loaded;
  return all_loaded ? 0 : 1;
}
