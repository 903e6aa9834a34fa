// Writing and reading the scene as compact JSON.

#include <simdjson.h>

#include <array>
#include <span>
#include <string>
#include <tain/json.hpp>
#include <vector>

#include "harness/opaque.hpp"
#include "harness/timing.hpp"
#include "topics/json/peers.hpp"
#include "topics/saves/scaling.hpp"

namespace bench {
namespace {

JsonLibrary tain_json() {
  return {
      .name = "Tain",
      .write = [text = std::string()](const Scene& scene) mutable -> std::string_view {
        if (!tain::json::save(*opaque(&scene), text, {.pretty = false})) return {};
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

void versions_row(Suite& suite) {
  if (!suite.wants("scale-versions")) return;
  constexpr const char* few = "1,000 repeats";
  constexpr const char* many = "10,000 repeats";
  Character loaded{};
  const auto contender = [&](const char* name, std::size_t repeats) -> Contender {
    std::string text = "{";
    while (repeats-- > 0) text += R"("$version":0,)";
    text += R"("health":7})";
    return {name, [&, text] { return Checksum{tain::json::load(loaded, text).has_value()}; },
            [&] { return static_cast<Checksum>(loaded.health); }};
  };
  race(suite, {.id = "scale-versions",
               .title = "read a record that repeats its $version",
               .expected = 1 + 7,
               .reset = [&] { loaded.health = 0; },
               .contenders = {contender(few, 1'000), contender(many, 10'000)},
               .targets = {at_most(many, 15, {few})}});
}

struct Tain {
  static constexpr const char* name = "Tain";
  using Buffer = std::string;
  static bool write(const auto& value, std::string& out) {
    return tain::json::save(value, out, {.pretty = false}).has_value();
  }
  static bool read(auto& value, const std::string& in) { return tain::json::load(value, in).has_value(); }
};

/// Each round trip has a parser and a builder of its own.
struct Simdjson {
  static constexpr const char* name = "simdjson";
  struct Buffer {
    JsonLibrary library = simdjson_reflection();
    std::string text;
  };
  static bool write(const Scene& scene, Buffer& out) {
    if (!out.library.write) return false;
    const std::string_view written = out.library.write(scene);
    out.text.reserve(written.size() + simdjson::SIMDJSON_PADDING);
    return out.text.assign(written), true;
  }
  static bool read(Scene& scene, Buffer& in) { return in.library.read(scene, in.text); }
};

}  // namespace

void run_topic(Suite& suite) {
  const bool has_baseline = static_cast<bool>(simdjson_reflection().write);
  if (has_baseline) scale_memory_row<Simdjson, Tain>(suite);
  const Scene scene = make_scene();
  std::array libraries{tain_json(), simdjson_reflection(), nlohmann_json()};
  write_row(suite, scene, libraries);
  read_row(suite, scene, libraries);
  number_rows(suite, scene);
  if (has_baseline) scale_time_row<Simdjson, Tain>(suite);
  versions_row(suite);
}

}  // namespace bench
