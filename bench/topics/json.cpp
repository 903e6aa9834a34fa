// Writing and reading the scene as compact JSON.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <string>
#include <tain/json.hpp>
#include <vector>

#include "harness/opaque.hpp"
#include "harness/timing.hpp"
#include "topics/json/peers.hpp"

namespace bench {
namespace {

JsonLibrary tain_json() {
  return {
      .name = "Tain",
      .write = [text = std::string()](const Scene& scene) mutable -> std::string_view {
        (void)tain::json::save(*opaque(&scene), text, {.pretty = false});
        return text;
      },
      .read = [](Scene& scene,
                 const std::string& text) { return tain::json::load(*opaque(&scene), text).has_value(); }};
}

std::string padded(std::string_view text) {
  std::string copy;
  copy.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  copy.assign(text);
  return copy;
}

void write_row(Suite& suite, const Scene& scene, std::span<JsonLibrary> libraries) {
  std::string_view written;
  const auto read_back = [&] {
    Scene loaded;
    return nlohmann_json().read(loaded, std::string(written)) ? digest(loaded) : 0;
  };
  Row row{.id = "write",
          .title = "write a character of the scene",
          .operations = scene.size(),
          .expected = digest(scene),
          .targets = {faster("Tain", 1.5, "simdjson")}};
  for (JsonLibrary& library : libraries) {
    row.contenders.push_back({.name = library.name, .digest = read_back});
    if (!library.write) continue;
    row.contenders.back().pass = [&] {
      written = library.write(scene);
      return Checksum{0};
    };
  }
  race(suite, row);
}

void read_row(Suite& suite, const Scene& scene, std::span<JsonLibrary> libraries) {
  const std::string text = padded(tain_json().write(scene));
  Scene loaded;
  Row row{.id = "read",
          .title = "read a character of the scene",
          .operations = scene.size(),
          .expected = 1 + digest(scene),
          .reset = [&] { loaded.clear(); },
          .targets = {at_most("Tain", 1.1, {"simdjson"}), faster("Tain", 10, "nlohmann")}};
  for (JsonLibrary& library : libraries) {
    row.contenders.push_back({.name = library.name, .digest = [&] { return digest(loaded); }});
    if (library.read) row.contenders.back().pass = [&] { return Checksum{library.read(loaded, text)}; };
  }
  race(suite, row);
}

struct RoundTrip {
  Scene scene;
  Scene loaded{};
  std::string text{};

  bool run() { return tain::json::save(scene, text, {.pretty = false}) && tain::json::load(loaded, text); }
  [[nodiscard]] bool is_right() const { return digest(loaded) == digest(scene); }
};

constexpr const char* small_scene = "10,000 objects";
constexpr const char* large_scene = "100,000 objects";

void scale_time_row(Suite& suite) {
  if (!suite.wants("scale-time")) return;
  RoundTrip small{make_scene()};
  RoundTrip large{make_scene(10 * scene_size)};
  const auto contender = [](const char* name, RoundTrip& trip) -> Contender {
    return {name, [&] { return Checksum{trip.run()}; }, [&] { return Checksum{trip.is_right()}; }};
  };
  race(suite, {.id = "scale-time",
               .title = "write and read a whole scene",
               .expected = 2,
               .contenders = {contender(small_scene, small), contender(large_scene, large)},
               .targets = {at_most(large_scene, 11, {small_scene})}});
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

/// What one round trip adds to the peak of resident memory. A peak never falls, so each takes a process.
std::optional<double> round_trip_megabytes(std::size_t size) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return std::nullopt;
  double added = 0;
  const pid_t child = fork();
  if (child == 0) {
    // The first one brings the code into memory.
    RoundTrip{make_scene(1)}.run();
    RoundTrip trip{make_scene(size)};
    const double before = peak_megabytes();
    const bool right = trip.run() && trip.is_right();
    added = peak_megabytes() - before;
    _exit(right && write(ends[1], &added, sizeof added) > 0 ? 0 : 1);
  }
  close(ends[1]);
  const bool answered = read(ends[0], &added, sizeof added) == sizeof added;
  close(ends[0]);
  if (child > 0) waitpid(child, nullptr, 0);
  return answered ? std::optional(added) : std::nullopt;
}

void scale_memory_row(Suite& suite) {
  if (!suite.wants("scale-memory")) return;
  suite.report({.id = "scale-memory",
                .title = "peak memory to write and read a whole scene",
                .unit = "MB",
                .figures = {{small_scene, round_trip_megabytes(scene_size), "WRONG RESULT"},
                            {large_scene, round_trip_megabytes(10 * scene_size), "WRONG RESULT"}},
                .targets = {at_most(large_scene, 11, {small_scene})}});
}

}  // namespace

void run_topic(Suite& suite) {
  // First, while the allocator has no freed memory to hand out again.
  scale_memory_row(suite);
  const Scene scene = make_scene();
  std::array libraries{tain_json(), simdjson_reflection(), nlohmann_json()};
  write_row(suite, scene, libraries);
  read_row(suite, scene, libraries);
  scale_time_row(suite);
}

}  // namespace bench
