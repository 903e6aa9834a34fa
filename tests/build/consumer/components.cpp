// Links only if the optional targets bring their own code and their libraries with them.

#include <imgui.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <tain/binary.hpp>
#include <tain/check.hpp>
#include <tain/entt.hpp>
#include <tain/imgui.hpp>
#include <tain/json.hpp>
#include <tain/lua.hpp>
#include <tain/module.hpp>

struct Enemy {
  int health = 100;
};
TAIN_DESCRIBE(Enemy, health)

int main() {
  if (!IMGUI_CHECKVERSION()) return 1;
  if (XXH64("", 0, 0) != 0xEF46DB3751D8E999) return 2;

  Enemy first;
  Enemy second;
  if (!tain::json::load(first, R"({"health": 75})")) return 3;
  const auto bytes = tain::binary::save(first);
  if (!bytes || !tain::binary::load(second, *bytes)) return 4;

  entt::registry world;
  tain::ecs::Components components;
  world.emplace<Enemy>(world.create());
  if (!components.add<Enemy>() || !tain::binary::save(world, components)) return 8;

  tain::Registry registry;
  if (!registry.add<Enemy>() || !tain::check_registry(registry).clean()) return 6;
  if (!tain::lua::definitions(registry).contains("Enemy") || tain::Module::load(registry, "absent.so"))
    return 7;

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {800, 600};
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  ImGui::NewFrame();
  const bool edited = tain::imgui::inspect(second);
  ImGui::EndFrame();
  ImGui::DestroyContext();
  return !edited && second.health == 75 ? 0 : 5;
}
