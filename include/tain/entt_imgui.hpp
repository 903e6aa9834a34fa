// Dear ImGui panels for the entities of an EnTT registry. Link tain::entt_imgui.
#pragma once

#include <span>
#include <vector>

#include <tain/entt.hpp>
#include <tain/imgui.hpp>

namespace tain::imgui {

/// Draws the components that the entities have in common, each with a button that removes it, and a menu that
/// adds one. Every change goes to all of them, as one step of the editor's history. Ids that are not valid
/// are passed over. Gives whether anything was changed.
bool inspect(ecs::Editor& editor, std::span<const entt::entity> entities, const Options& options = {});

inline bool inspect(ecs::Editor& editor, entt::entity entity, const Options& options = {}) {
  return inspect(editor, std::span<const entt::entity>(&entity, 1), options);
}

/// Draws buttons that create, duplicate and destroy entities, and a list in which a click selects one, or
/// with Ctrl several. Gives whether the registry was changed.
bool list_entities(ecs::Editor& editor, std::vector<entt::entity>& selection);

}  // namespace tain::imgui

#ifndef TAIN_COMPILED
#include <tain/detail/entt_imgui/panels.ipp>
#endif
