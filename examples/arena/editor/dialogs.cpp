// The dialogs that ask for a file's name, and the one that asks before something is lost.

#include <filesystem>
#include <string>
#include <vector>

#include "panels.hpp"

namespace editor {
namespace {

std::vector<std::string> scene_files(const Session& session) {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(session.content(), missing)) {
    if (entry.path().extension() == ".json" || entry.path().extension() == ".bin")
      names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

Outcome answer_dialog(Ui& ui) {
  Session& session = ui.session;
  if (ui.answer[0] == '\0') return refusal(tain::ErrorCode::bad_syntax, "type a name, or pick one");
  if (ui.dialog == Dialog::open_scene) return session.load(session.content() / ui.answer);
  if (ui.dialog == Dialog::save_scene) {
    // Without an ending it would not be in the list.
    std::filesystem::path file = session.content() / ui.answer;
    return session.save(file.has_extension() ? file : file += ".json");
  }
  if (ui.stage().selection.empty()) return refusal(tain::ErrorCode::not_found, "the entity is gone");
  return session.save_prefab(ui.stage().selection[0], ui.answer);
}

bool begin_dialog(const char* title) {
  if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({460, 0});
  return ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

void draw_question(Ui& ui) {
  Session& session = ui.session;
  if (!session.question || !begin_dialog("Are you sure?")) return;
  ImGui::TextWrapped("%s", session.question->text.c_str());
  ImGui::Spacing();
  const bool saves = session.question->offers_to_save && ImGui::Button("Save", {90, 0});
  if (session.question->offers_to_save) ImGui::SameLine();
  // Consent is never first, or a double click on Save would also answer the question that it raises.
  const bool cancels = ImGui::Button("Cancel", {90, 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape);
  ImGui::SameLine();
  const bool goes_on = ImGui::Button(session.question->consent, {90, 0});
  if (cancels) session.question.reset();
  if (saves || goes_on) ui.request([saves](Session& same) { return same.consent(saves); });
  if (cancels || saves || goes_on) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_dialog(Ui& ui) {
  constexpr const char* titles[] = {"", "Open scene", "Save scene", "Save as prefab"};
  if (!begin_dialog(titles[static_cast<int>(ui.dialog)])) return;
  const bool is_new = ImGui::IsWindowAppearing();
  if (ImGui::BeginListBox("##files", {-1, 150})) {
    for (const std::string& name :
         ui.dialog == Dialog::save_prefab ? ui.session.prefab_names() : scene_files(ui.session)) {
      if (named_item(name)) open_dialog(ui, ui.dialog, name);
    }
    ImGui::EndListBox();
  }
  if (is_new) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  bool accepts = ImGui::InputTextWithHint("##name", "Name", ui.answer, sizeof ui.answer,
                                          ImGuiInputTextFlags_EnterReturnsTrue);
  if (!ui.dialog_error.empty()) {
    ImGui::PushStyleColor(ImGuiCol_Text, palette::error);
    ImGui::TextWrapped("%s", ui.dialog_error.c_str());
    ImGui::PopStyleColor();
  }
  accepts = ImGui::Button(ui.dialog == Dialog::open_scene ? "Open" : "Save", {90, 0}) || accepts;
  ImGui::SameLine();
  bool closes = ImGui::Button("Cancel", {90, 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape);
  if (accepts) {
    const Outcome outcome = catch_exceptions([&] { return answer_dialog(ui); });
    outcome ? ui.say(*outcome) : void(ui.dialog_error = outcome.error().message());
    closes = outcome.has_value();
  }
  if (closes) {
    ui.dialog = Dialog::none;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace

bool named_item(const std::string& name) {
  ImGui::PushID(name.data(), name.data() + name.size());
  const ImVec2 start = ImGui::GetCursorPos();
  const bool chosen = ImGui::Selectable("##item");
  ImGui::SetCursorPos(start);
  ImGui::TextUnformatted(name.c_str());
  ImGui::PopID();
  return chosen;
}

void open_dialog(Ui& ui, Dialog dialog, const std::string& suggestion) {
  ui.dialog = dialog;
  ui.dialog_error.clear();
  ui.answer[suggestion.copy(ui.answer, sizeof ui.answer - 1)] = '\0';
}

void draw_dialogs(Ui& ui) { ui.dialog != Dialog::none ? draw_dialog(ui) : draw_question(ui); }

}  // namespace editor
