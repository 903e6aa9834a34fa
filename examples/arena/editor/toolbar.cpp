// The buttons above the view, the document's name, and the notice that its file has changed.

#include "panels.hpp"

namespace editor {
namespace {

void draw_play_buttons(Ui& ui) {
  const Session& session = ui.session;
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(ImGuiCol_HeaderActive));
  if (ImGui::Button(session.is_paused ? "Play###play" : "Pause###play", {70, 0})) ui.request(play_or_pause);
  ImGui::PopStyleColor();
  ImGui::SameLine();
  if (ImGui::Button("Step")) ui.request([](Session& same) { return same.step(1); });
  ImGui::SameLine();
  ImGui::BeginDisabled(!session.is_playing());
  if (ImGui::Button("Stop")) ui.request(&Session::stop);
  ImGui::EndDisabled();
}

void draw_prefab_buttons(Ui& ui) {
  if (ImGui::Button("Save and close"))
    ui.request([](Session& session) { return session.close_prefab(true); });
  ImGui::SameLine();
  if (ImGui::Button("Close")) ui.request([](Session& session) { return session.close_prefab(false); });
}

}  // namespace

Outcome play_or_pause(Session& session) {
  if (session.is_paused) return session.play();
  session.is_paused = true;
  return "";
}

void draw_toolbar(Ui& ui) {
  const Session& session = ui.session;
  session.is_prefab_open() ? draw_prefab_buttons(ui) : draw_play_buttons(ui);
  ImGui::SameLine();
  if (ImGui::Button("Fit")) {
    ui.zoom = 0;
    ui.centre = {};
  }
  ImGui::SameLine();
  ImGui::TextColored(session.is_prefab_open() ? palette::prefab : palette::faint, "%s%s",
                     session.document_name().c_str(), ui.is_unsaved ? "*" : " ");
  if (session.is_playing()) {
    ImGui::SameLine();
    ImGui::TextColored(palette::warning, "%.1f s   Playing a copy: Stop drops its changes",
                       tain::get<double>(*ui.stage().level(), "clock").value_or(0));
  }
  if (!ui.is_outdated) return;
  if (ImGui::Button("Load it", {70, 0})) ui.request(&Session::load_document);
  ImGui::SameLine();
  ImGui::TextColored(palette::warning, "%s has changed on disk.", session.document_name().c_str());
}

}  // namespace editor
