// The menu bar and its shortcuts.

#include <filesystem>
#include <string>

#include "panels.hpp"

namespace editor {
namespace {

void save_as(Ui& ui) {
  const std::filesystem::path& file = ui.session.document().file();
  open_dialog(ui, Dialog::save_scene,
              file.empty() ? "level.json" : file.lexically_proximate(ui.session.content()).string());
}

void save(Ui& ui) {
  ui.session.document().file().empty() ? save_as(ui) : ui.request(&Session::save_document);
}

Outcome undo(Session& session) { return quietly(session.stage().history.undo()); }
Outcome redo(Session& session) { return quietly(session.stage().history.redo()); }
Outcome duplicate_selection(Session& session) { return session.duplicate(session.stage().selection); }
Outcome delete_selection(Session& session) { return session.destroy(session.stage().selection); }
Outcome step_once(Session& session) { return session.step(1); }

bool has_entities_selected(const Ui& ui) {
  return !ui.stage().selection.empty() && !ui.is_selected(ui.stage().level());
}

void file_menu(Ui& ui) {
  const bool is_scene = !ui.session.is_prefab_open();
  if (ImGui::MenuItem("New scene", nullptr, false, is_scene)) ui.request(&Session::clear);
  if (ImGui::MenuItem("Open scene...", "Ctrl+O", false, is_scene)) open_dialog(ui, Dialog::open_scene, "");
  if (ImGui::MenuItem("Save", "Ctrl+S")) save(ui);
  if (ImGui::MenuItem("Save scene as...", nullptr, false, is_scene)) save_as(ui);
  ImGui::Separator();
  if (ImGui::BeginMenu("Open prefab", ui.session.is_level_shown())) {
    for (const std::string& name : ui.session.prefab_names()) {
      if (named_item(name)) ui.request([name](Session& session) { return session.open_prefab(name); });
    }
    ImGui::EndMenu();
  }
  ImGui::Separator();
  if (ImGui::MenuItem("Quit")) ui.request(&Session::quit);
}

void edit_menu(Ui& ui) {
  const tain::History& history = ui.stage().history;
  if (ImGui::MenuItem(("Undo " + std::string(history.undo_label())).c_str(), "Ctrl+Z", false,
                      history.can_undo()))
    ui.request(undo);
  if (ImGui::MenuItem(("Redo " + std::string(history.redo_label())).c_str(), "Ctrl+Y", false,
                      history.can_redo()))
    ui.request(redo);
  ImGui::Separator();
  selection_items(ui);
}

void game_menu(Ui& ui) {
  const Session& session = ui.session;
  if (ImGui::MenuItem(session.is_paused ? "Play" : "Pause", "F5", false, !session.is_prefab_open()))
    ui.request(play_or_pause);
  if (ImGui::MenuItem("Step", "F6", false, !session.is_prefab_open())) ui.request(step_once);
  if (ImGui::MenuItem("Stop", "Shift+F5", false, session.is_playing())) ui.request(&Session::stop);
  ImGui::Separator();
  if (ImGui::MenuItem("Reload the library")) ui.request(&Session::reload);
  if (ImGui::MenuItem("Collect garbage")) ui.request(&Session::collect);
}

void shortcuts(Ui& ui) {
  const tain::History& history = ui.stage().history;
  if (ui.dialog != Dialog::none || ui.session.question) return;
  const bool is_scene = !ui.session.is_prefab_open();
  // A text field that is being typed in has first call on its keys.
  const auto pressed = [](ImGuiKeyChord keys) { return ImGui::Shortcut(keys, ImGuiInputFlags_RouteGlobal); };
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_S)) save(ui);
  if (history.is_open()) return;
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_Z) && history.can_undo()) ui.request(undo);
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_Y) && history.can_redo()) ui.request(redo);
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_O) && is_scene) open_dialog(ui, Dialog::open_scene, "");
  if (pressed(ImGuiKey_F5) && is_scene) ui.request(play_or_pause);
  if (pressed(ImGuiMod_Shift | ImGuiKey_F5) && ui.session.is_playing()) ui.request(&Session::stop);
  if (pressed(ImGuiKey_F6) && is_scene) ui.request(step_once);
  if (!has_entities_selected(ui) || ImGui::GetIO().WantTextInput) return;
  if (pressed(ImGuiMod_Ctrl | ImGuiKey_D)) ui.request(duplicate_selection);
  if (pressed(ImGuiKey_Delete)) ui.request(delete_selection);
}

}  // namespace

void spawn_items(Ui& ui, Point at) {
  ImGui::SeparatorText("Classes");
  for (const tain::Type* type : ui.session.classes_for(ui.stage().level(), "add")) {
    if (named_item(short_name(*type)))
      ui.request([=](Session& session) { return session.spawn(*type, {}, at); });
  }
  ImGui::SeparatorText("Prefabs");
  ImGui::PushID("prefabs");
  ImGui::PushStyleColor(ImGuiCol_Text, palette::prefab);
  for (const std::string& name : ui.session.prefab_names()) {
    if (named_item(name)) ui.request([=](Session& session) { return session.place(name, {}, at); });
  }
  ImGui::PopStyleColor();
  ImGui::PopID();
}

void selection_items(Ui& ui) {
  const std::vector<Object>& selection = ui.stage().selection;
  const bool any = has_entities_selected(ui);
  if (ImGui::MenuItem("Duplicate", "Ctrl+D", false, any)) ui.request(duplicate_selection);
  if (ImGui::MenuItem("Delete", "Del", false, any)) ui.request(delete_selection);
  if (ImGui::MenuItem("Save as prefab...", nullptr, false,
                      any && selection.size() == 1 && ui.session.is_level_shown()))
    open_dialog(ui, Dialog::save_prefab, name_of(*selection[0]));
}

void draw_menus(Ui& ui) {
  if (ImGui::BeginMenuBar()) {
    const auto menu = [&](const char* title, auto items) {
      if (!ImGui::BeginMenu(title)) return;
      items(ui);
      ImGui::EndMenu();
    };
    menu("File", file_menu);
    menu("Edit", edit_menu);
    menu("Spawn", [](Ui& same) { spawn_items(same, same.centre); });
    menu("Game", game_menu);
    const std::string status = ui.session.game().path().filename().string() + "   " +
                               std::to_string(ui.session.heap.size()) + " objects";
    ImGui::SetCursorPosX(ImGui::GetWindowWidth() - ImGui::CalcTextSize(status.c_str()).x - 14);
    ImGui::TextColored(palette::faint, "%s", status.c_str());
    ImGui::EndMenuBar();
  }
  shortcuts(ui);
}

}  // namespace editor
