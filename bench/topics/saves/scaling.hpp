// How a format's time and memory grow from the scene to one of ten times its size.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/memory.hpp"
#include "harness/timing.hpp"
#include "workload/character.hpp"

namespace bench {

/// A `Format` is as `shape_rows` takes it.
template <class Format>
struct RoundTrip {
  std::vector<Character> scene;
  std::vector<Character> loaded{};
  typename Format::Buffer buffer{};

  bool run() { return Format::write(scene, buffer) && Format::read(loaded, buffer); }
  [[nodiscard]] bool is_right() const { return digest(loaded) == digest(scene); }
};

template <class Format>
Sizes sizes_of() {
  return {Format::name + std::string(", 10,000 objects"), Format::name + std::string(", 100,000 objects")};
}

template <class Format>
void add_round_trips(Row& row) {
  for (const std::size_t size : {scene_size, 10 * scene_size}) {
    const auto trip = std::make_shared<RoundTrip<Format>>(make_scene(size));
    row.contenders.push_back({size == scene_size ? sizes_of<Format>().small : sizes_of<Format>().large,
                              [trip] { return Checksum{trip->run()}; },
                              [trip] { return Checksum{trip->is_right()}; }});
  }
}

template <class Baseline, class Ours>
void scale_time_row(Suite& suite) {
  if (!suite.wants("scale-time")) return;
  Row row{.id = "scale-time",
          .title = "write and read a whole scene",
          .expected = 2,
          .targets = {grows_like(sizes_of<Ours>(), sizes_of<Baseline>())}};
  add_round_trips<Baseline>(row);
  add_round_trips<Ours>(row);
  race(suite, row);
}

template <class Format>
std::optional<double> round_trip_megabytes(std::size_t size) {
  return added_megabytes([size](const auto& start) {
    // The first one brings the code into memory.
    RoundTrip<Format>{make_scene(1)}.run();
    RoundTrip<Format> trip{make_scene(size)};
    start();
    return trip.run() && trip.is_right();
  });
}

/// Run it first, while the allocator has no freed memory to hand out again.
template <class Baseline, class Ours>
void scale_memory_row(Suite& suite) {
  if (!suite.wants("scale-memory")) return;
  const Sizes theirs = sizes_of<Baseline>();
  const Sizes ours = sizes_of<Ours>();
  suite.report({.id = "scale-memory",
                .title = "peak memory to write and read a whole scene",
                .unit = "MB",
                .figures = {{theirs.small, round_trip_megabytes<Baseline>(scene_size), "WRONG RESULT"},
                            {theirs.large, round_trip_megabytes<Baseline>(10 * scene_size), "WRONG RESULT"},
                            {ours.small, round_trip_megabytes<Ours>(scene_size), "WRONG RESULT"},
                            {ours.large, round_trip_megabytes<Ours>(10 * scene_size), "WRONG RESULT"}},
                .targets = {grows_like(ours, theirs)}});
}

}  // namespace bench
