// An engine's assets, and the ways in which its components point to them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include <tain/heap.hpp>
#include <tain/markers.hpp>

#include "support/outcome.hpp"

namespace textures {

using namespace tain::annotations;

struct Texture {
  std::string path;
};

/// No test sees its definition.
struct Shader;

/// It has every texture whose path ends in ".png". One that is made in code has any other path, or none.
class Textures {
 public:
  std::shared_ptr<Texture> share(const std::string& path) {
    std::shared_ptr<Texture>& texture = loaded_[path];
    if (texture == nullptr) texture = std::make_shared<Texture>(path);
    return texture;
  }
  Texture* operator[](const std::string& path) { return share(path).get(); }
  void unload(const std::string& path) { loaded_.erase(path); }

  tain::Result<std::shared_ptr<Texture>> load(const std::string& path) {
    ++loads;
    if (path.empty()) return nullptr;
    if (path.ends_with(".png")) return share(path);
    return std::unexpected(tain::Error(tain::ErrorCode::not_found, "there is no texture " + path));
  }

  int loads = 0;

 private:
  std::map<std::string, std::shared_ptr<Texture>> loaded_;
};

struct Shaders {
  Shader* operator[](int number) { return number != 0 ? reinterpret_cast<Shader*>(&slots[number]) : nullptr; }
  char slots[8]{};
};

}  // namespace textures

/// It needs its context only to read.
template <class T>
  requires std::is_same_v<const T, const textures::Texture>
struct tain::Adapter<T*> {
  using Form = std::string;
  using Context = textures::Textures;
  static std::string to_form(T* const& texture) { return texture != nullptr ? texture->path : ""; }
  static tain::Result<T*> from_form(const std::string& path, Context& all) {
    const auto texture = all.load(path);
    if (!texture) return std::unexpected(texture.error());
    return texture->get();
  }
};

template <>
struct tain::Adapter<std::shared_ptr<textures::Texture>> {
  using Form = std::string;
  using Context = textures::Textures;
  static std::string to_form(const std::shared_ptr<textures::Texture>& texture, const Context& /*all*/) {
    return texture != nullptr ? texture->path : "";
  }
  static auto from_form(const std::string& path, Context& all) { return all.load(path); }
};

template <>
struct tain::Adapter<textures::Shader*> {
  using Form = int;
  using Context = textures::Shaders;
  static tain::Result<int> to_form(textures::Shader* const& shader, Context& all) {
    for (int number = 0; number < 8; ++number) {
      if (all[number] == shader) return number;
    }
    return std::unexpected(tain::Error(tain::ErrorCode::not_found, "it is not one of the shaders"));
  }
  static textures::Shader* from_form(int number, Context& all) { return all[number & 7]; }
};

namespace textures {

struct Layer {
  TAIN_CLASS(Layer)
  TAIN_MEMBER(texture, editable, saved) Texture* texture = nullptr;
  TAIN_MEMBER(weight, editable, saved) int weight = 1;
};

class Material {
  TAIN_CLASS(Material)

 public:
  using Uses = std::map<Texture*, int>;
  using Fill = std::variant<int, Texture*>;

  TAIN_MEMBER(albedo, editable, saved, replicated) Texture* albedo = nullptr;
  TAIN_MEMBER(icon, editable, saved) const Texture* icon = nullptr;
  TAIN_MEMBER(shared, editable, saved) std::shared_ptr<Texture> shared;
  TAIN_MEMBER(shader, editable, saved) Shader* shader = nullptr;
  TAIN_MEMBER(frames, editable, saved) std::vector<Texture*> frames;
  TAIN_MEMBER(layers, editable, saved, replicated) std::vector<Layer> layers;
  TAIN_MEMBER(uses, editable, saved) Uses uses;
  TAIN_MEMBER(detail, editable, saved) std::optional<Texture*> detail;
  TAIN_MEMBER(fill, editable, saved) Fill fill;
  TAIN_MEMBER(gloss, editable, saved) int gloss = 0;

  TAIN_MEMBER(mask, getter("mask"), editable, saved) [[nodiscard]] Texture* mask() const { return mask_; }
  TAIN_MEMBER(set_mask, setter("mask")) void set_mask(Texture* texture) { mask_ = texture; }

  TAIN_MEMBER(exchange, callable) Texture* exchange(Texture* texture) {
    return std::exchange(albedo, texture);
  }
  TAIN_MEMBER(paint, server_rpc) void paint(Texture* texture) { albedo = texture; }

 private:
  TAIN_MEMBER(mask_, transient) Texture* mask_ = nullptr;
};

struct Wall : tain::Object, Material {
  TAIN_CLASS(Wall, tain::bases<tain::Object, Material>)
};

/// The contexts, and textures that no name leads to.
struct Assets {
  Assets() = default;
  Assets(const Assets&) = delete;
  Assets& operator=(const Assets&) = delete;
  ~Assets() = default;

  void fill(Material& material) {
    material.albedo = stone;
    material.icon = grass;
    material.shared = all.share("sand.png");
    material.shader = shaders[3];
    material.frames = {grass, nullptr, stone};
    material.layers = {{stone, 2}, {grass, 3}};
    material.uses = {{stone, 1}, {grass, 2}};
    material.detail = grass;
    material.fill = stone;
    material.set_mask(grass);
  }

  Textures all;
  Shaders shaders;
  tain::Contexts context{&all, &shaders};
  Texture* stone = all["stone.png"];
  Texture* grass = all["grass.png"];
  Texture noise;
  Texture static_noise;
  Texture target{"render target"};
  Texture other_target{"render target"};
};

/// Whether it failed for want of a context of this class, at this member.
template <class T>
testing::AssertionResult lacks(const tain::Result<T>& result, std::string_view member,
                               std::string_view context = "Textures") {
  testing::AssertionResult named = outcome::fails(result, tain::ErrorCode::not_found, member);
  return named ? outcome::fails(result, tain::ErrorCode::not_found,
                                "needs a context of type textures::" + std::string(context))
               : named;
}

}  // namespace textures
