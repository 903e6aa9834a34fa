// Edits one material of a glTF file, through structs that declare only a little of it. All else comes back as
// it was. docs/other-json.md explains it.
//
//     examples/run gltf [FILE]
//
// needs: reflection, json
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <tain/json.hpp>

using namespace tain::annotations;

enum class Filter { nearest = 9728, linear = 9729 };
enum class [[=spelled(upper_case)]] AlphaMode { opaque, mask, blend };

struct [[=spelled(camel_case)]] Sampler {
  [[=as_number]] std::optional<Filter> mag_filter;
  [[=as_extras]] tain::Tree rest;
};

struct [[=spelled(camel_case)]] Material {
  std::string name;
  AlphaMode alpha_mode = AlphaMode::opaque;
  bool double_sided = false;
  [[=as_extras]] tain::Tree rest;
};

struct Model {
  [[=as_extras]] tain::Tree rest;
  std::vector<Sampler> samplers;
  std::vector<Material> materials;
};

constexpr const char* sample = R"({
  "asset": {"version": "2.0"},
  "samplers": [{"magFilter": 9729, "wrapS": 10497}],
  "materials": [{"name": "Leaf", "alphaCutoff": 0.800000011920929, "extras": {"season": "autumn"}}]
})";

int main(int argc, char** argv) {
  Model model;
  const auto loaded = argc > 1 ? tain::json::load_file(model, argv[1]) : tain::json::load(model, sample);
  if (!loaded) {
    std::cerr << loaded.error().message() << '\n';
    return 1;
  }
  if (!model.materials.empty()) model.materials[0].alpha_mode = AlphaMode::mask;
  std::cout << tain::json::save(model).value();
}
