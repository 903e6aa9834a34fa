// The inspector, with what belongs to the selection as a whole above it.

#include <string>
#include <tain/imgui.hpp>
#include <utility>
#include <vector>

#include "panels.hpp"

namespace editor {
namespace {

void draw_prefab_bar(Ui& ui, Object instance) {
  const std::string name(tain::prefab_name(instance));
  const float width = (ImGui::GetContentRegionAvail().x - 3 * ImGui::GetStyle().ItemSpacing.x) / 4;
  const auto button = [&](const char* label, bool is_enabled, const char* tooltip, Request request) {
    ImGui::BeginDisabled(!is_enabled);
    if (ImGui::Button(label, {width, 0})) ui.request(std::move(request));
    ImGui::EndDisabled();
    ImGui::SetItemTooltip("%s", tooltip);
    ImGui::SameLine();
  };
  ImGui::TextColored(palette::prefab, "Prefab %s", name.c_str());
  button("Open", ui.session.is_level_shown(), "Edit the prefab itself",
         [name](Session& session) { return session.open_prefab(name); });
  button("Apply", !ui.session.is_playing(), "Write the overrides into the prefab's file",
         [instance](Session& session) { return session.apply(instance); });
  button("Revert", true, "Take the prefab's values again",
         [instance](Session& session) { return session.revert(instance); });
  button("Unpack", true, "Make an ordinary entity of it",
         [instance](Session& session) { return session.unpack(instance); });
  ImGui::NewLine();
}

void draw_component_menu(Ui& ui) {
  const std::vector<const tain::Type*> classes = ui.session.classes_for(ui.stage().selection[0], "attach");
  if (classes.empty()) return;
  ImGui::SameLine(ImGui::GetContentRegionAvail().x - 120);
  if (ImGui::Button("Add component", {130, 0})) ImGui::OpenPopup("components");
  if (!ImGui::BeginPopup("components")) return;
  for (const tain::Type* type : classes) {
    if (ImGui::MenuItem(short_name(*type).c_str(), std::string(type->tooltip()).c_str()))
      ui.request([type](Session& session) { return session.attach(session.stage().selection, *type); });
  }
  ImGui::EndPopup();
}

void draw_heading(Ui& ui) {
  const std::vector<Object>& selection = ui.stage().selection;
  ImGui::AlignTextToFramePadding();
  if (selection.empty())
    return ImGui::TextColored(palette::faint, "Select an entity, or right-click the floor.");
  if (selection.size() == 1) {
    ImGui::TextUnformatted(std::string(tain::type_of(*selection[0]).name()).c_str());
  } else {
    ImGui::Text("%zu objects", selection.size());
  }
  draw_component_menu(ui);
  if (selection.size() == 1 && tain::instance_root(selection[0]) == selection[0])
    draw_prefab_bar(ui, selection[0]);
  ImGui::Separator();
}

}  // namespace

void draw_details(Ui& ui) {
  Session& session = ui.session;
  draw_heading(ui);
  std::vector<tain::View> views;
  for (const Object object : ui.stage().selection) views.emplace_back(*object);
  // The heap also holds the other stages, and no reference may lead from one into another.
  std::vector<Object> own;
  const auto is_own = [&](Object object) {
    if (own.empty()) own = ui.stage().objects();
    return contains(own, object);
  };
  const std::string path = std::exchange(ui.path_to_reveal, {});
  // It is called with nothing selected too, to take the text that was being typed for the last selection.
  if (ImGui::BeginChild("properties")) {
    tain::imgui::inspect(views, {.heap = &session.heap,
                                 .registry = &session.registry,
                                 .prefabs = &session.prefabs,
                                 .history = &ui.stage().history,
                                 .name_of = name_of,
                                 .commit_text = !ui.requests.empty(),
                                 .reveal = path,
                                 .can_pick = is_own});
  }
  ImGui::EndChild();
}

}  // namespace editor
