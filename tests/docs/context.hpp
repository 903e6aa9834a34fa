// What the manual's samples take for granted. A page is the namespace docs::NAME_page, so it may define a
// name of docs anew. Nothing is linked, so nothing needs a body.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <tain/binary.hpp>
#include <tain/check.hpp>
#include <tain/edit.hpp>
#include <tain/enet.hpp>
#include <tain/entt_imgui.hpp>
#include <tain/file.hpp>
#include <tain/imgui.hpp>
#include <tain/json.hpp>
#include <tain/lua.hpp>
#include <tain/module.hpp>
#include <tain/scene.hpp>
#include <tain/schema.hpp>
#include <tain/tain.hpp>

#define SOURCE_DIR "."

// Adapters and TAIN_MODULE stand at global scope, and so do the types that they name.
template <class T>
class Array {
 public:
  std::size_t count() const;
  void set_count(std::size_t count);
  T& operator[](std::size_t index);

 private:
  T* items_;
};

struct GuardedName {
  GuardedName() = default;
  explicit GuardedName(std::string text);
  GuardedName(GuardedName&&) = delete;
  [[nodiscard]] std::string get() const;
  void set(std::string text);
};

class Guid {
  char digits_[32];
};

namespace engine {
class Texture;
class Textures {
 public:
  std::string path_of(const Texture* texture) const;
  Texture* load(const std::string& path);
};

template <class T>
class Vector : public Array<T> {};

template <class T>
class RefPtr {
 public:
  RefPtr& operator=(T* object);
  T* get() const;
  T* operator->() const;

 private:
  T* object_ = nullptr;
};

enum class NodeId : unsigned { invalid = ~0U };

class String {
 public:
  String();
  String(const char* text);
  String(const char* text, std::size_t length);
  const char* data() const;
  std::size_t length() const;

 private:
  char* text_;
};
}  // namespace engine

namespace game {
struct Enemy : tain::Object {
  [[=tain::editable, =tain::saved]] int health;
};
struct Level : tain::Object {};
}  // namespace game

namespace docs {

using namespace tain::annotations;
using game::Enemy;
using game::Level;

struct Vec3 {
  float x, y, z;
};
struct Transform {
  Vec3 position;
};
struct Item {
  std::string name;
  int count;
};
struct Player {
  int health;
  std::vector<Item> items;
};
struct Actor : tain::Object {};
struct Component : tain::Object {};
struct Light : Component {};

extern tain::Heap heap;
extern tain::Registry registry;
extern tain::History history;
extern tain::Prefabs prefabs;
extern tain::Console console;

extern Player player;
extern tain::View object;
extern tain::Ref<Enemy> enemy, goblin, orc;
extern tain::Ref<Level> level;
extern std::string text, buffer;
extern std::filesystem::path path;

void log(std::string_view message);

namespace access_page {
extern const tain::Type& type;
struct Body;
extern Body body;
}  // namespace access_page

namespace binary_format_page {
extern std::vector<std::byte> buffer;
}

namespace console_page {
extern std::map<std::string, tain::Root<tain::Object>, std::less<>> objects;
}

namespace describing_page {
struct Player;
extern Player player;
void show(std::string_view name, int number);
}  // namespace describing_page

namespace enet_page {
extern bool running;
extern std::uint16_t port;
tain::Ref<Actor> new_ship();
void simulate();
void draw();
}  // namespace enet_page

namespace entt_page {
struct GpuBuffer {};
extern entt::registry world;
extern entt::entity hero;
extern tain::ecs::Components components;
extern tain::ecs::Editor editor;
extern std::vector<entt::entity> selection;
}  // namespace entt_page

namespace inspector_page {
struct Angle {
  float radians;
};
bool draw_curve(const char* label, tain::View curve);
}  // namespace inspector_page

namespace lua_page {
extern lua_State* state;
extern tain::net::Server server;
}  // namespace lua_page

namespace macro_backend_page {
struct Lamp {
  float brightness;
  int colour;
};
struct Spot : Lamp {
  float angle;
};
struct Vec3 {
  float x, y, z;
};
enum class Shape { box, sphere };
enum class Layers { ground = 1, air = 2 };
enum class Entity : std::uint32_t {};
}  // namespace macro_backend_page

namespace modules_page {
extern tain::Module arena;
int load_texture(std::string_view image);
}  // namespace modules_page

namespace networking_page {
struct Ship;
extern tain::Ref<Ship> ship, my_ship, enemy;
extern std::span<const std::byte> packet;
extern tain::net::Server server;
extern tain::net::Client client;
extern tain::AssetFinder assets;
bool is_near(tain::net::Connection player, const tain::Object& object);
}  // namespace networking_page

namespace prefabs_page {
tain::Result<tain::Ref<tain::Object>> find_asset(std::string_view name);
}

namespace prediction_page {
struct Runner;
struct Stack {
  [[=replicated]] int count;
};
extern tain::Ref<Runner> me;
extern Vec3 input;
extern std::span<const std::byte> packet;
extern tain::net::Client client;
}  // namespace prediction_page

namespace objects_page {
struct Actor;
struct Flyer {
  [[=saved]] float height;
};
struct Lamp {
  float brightness;
};
extern std::unique_ptr<Actor> actor;
}  // namespace objects_page

namespace patches_page {
extern tain::Patch patch;
}

namespace saving_page {
struct Entity;
extern Entity entity;
}  // namespace saving_page

namespace scenes_page {
struct Squad : tain::Object {};
struct Library {
  tain::Ref<tain::Object> find(std::string_view name);
};
extern Library library;
extern tain::Ref<tain::Object> texture;
extern tain::Ref<Squad> squad;
extern std::vector<tain::Ref<tain::Object>> selection;
}  // namespace scenes_page

namespace undo_page {
struct Player : tain::Object {
  [[=editable]] std::vector<Item> items;
};
extern tain::Ref<Player> player;
extern tain::Ref<Actor> crate;
extern std::uint64_t drag_number;
extern int slider_value;
}  // namespace undo_page

}  // namespace docs
