// The list of the level's entities.

#include <string>

#include "panels.hpp"

namespace editor {
namespace {

void draw_row(Ui& ui, Object object, float indent) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float height = ImGui::GetTextLineHeight() + 3;
  if (ImGui::Selectable("##row", ui.is_selected(object), 0, {0, height})) ui.click(object);
  if (ImGui::BeginPopupContextItem()) {
    if (!ui.is_selected(object)) ui.stage().selection = {object};
    selection_items(ui);
    ImGui::EndPopup();
  }
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  if (indent > 0)
    canvas.AddCircleFilled({corner.x + indent - 10, corner.y + height / 2}, 4,
                           ImGui::GetColorU32(colour_of(*object)));
  const std::string type = short_name(tain::type_of(*object));
  const float type_x = corner.x + width - ImGui::CalcTextSize(type.c_str()).x;
  canvas.AddText({type_x, corner.y + 1}, ImGui::GetColorU32(palette::faint), type.c_str());
  const ImVec4 room{corner.x, corner.y, type_x - 6, corner.y + height};
  const ImU32 colour = tain::prefab_name(object).empty() ? ImGui::GetColorU32(ImGuiCol_Text)
                                                         : ImGui::GetColorU32(palette::prefab);
  canvas.AddText(nullptr, 0, {corner.x + indent, corner.y + 1}, colour, name_of(*object).c_str(), nullptr, 0,
                 &room);
}

}  // namespace

ImVec4 colour_of(tain::View entity) {
  const auto channel = [&](std::string_view path) { return tain::get<float>(entity, path).value_or(0.7F); };
  return {channel("colour.r"), channel("colour.g"), channel("colour.b"), 1};
}

void draw_outliner(Ui& ui) {
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
  if (ImGui::InputTextWithHint("##filter", "Filter", ui.filter.InputBuf, sizeof ui.filter.InputBuf))
    ui.filter.Build();
  ImGui::SameLine();
  if (ImGui::Button("+", {ImGui::GetFrameHeight(), 0})) ImGui::OpenPopup("spawn");
  ImGui::SetItemTooltip("Spawn");
  if (ImGui::BeginPopup("spawn")) {
    spawn_items(ui, ui.centre);
    ImGui::EndPopup();
  }
  ImGui::Spacing();
  if (!ui.session.is_prefab_open()) draw_row(ui, ui.stage().level(), 0);
  std::vector<Object> shown = ui.stage().entities();
  std::erase_if(shown, [&](Object entity) {
    return !ui.filter.PassFilter((name_of(*entity) + " " + short_name(tain::type_of(*entity))).c_str());
  });
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(shown.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      ImGui::PushID(i);
      draw_row(ui, shown[static_cast<std::size_t>(i)], 22);
      ImGui::PopID();
    }
  }
}

}  // namespace editor
