// The console's log and its line, with Tab to complete and the arrows to recall.

#include <algorithm>
#include <string>
#include <utility>

#include "panels.hpp"

namespace editor {
namespace {

void replace_line(ImGuiInputTextCallbackData& field, const std::string& line) {
  field.DeleteChars(0, field.BufTextLen);
  field.InsertChars(0, line.c_str());
}

void complete(Ui& ui, ImGuiInputTextCallbackData& field) {
  const std::vector<std::string> lines = ui.stage().console.complete(field.Buf);
  if (lines.empty()) return;
  std::string common = lines[0];
  for (const std::string& line : lines) common.erase(std::ranges::mismatch(common, line).in1, common.end());
  if (common.size() >= static_cast<std::size_t>(field.BufTextLen)) replace_line(field, common);
  if (lines.size() == 1) return;
  std::string choices;
  for (const std::string& line : lines) choices += line.substr(common.find_last_of(" .") + 1) + "   ";
  ui.say(choices, LogLine::Voice::typed);
}

int on_key(ImGuiInputTextCallbackData* field) {
  Ui& ui = *static_cast<Ui*>(field->UserData);
  if (field->EventFlag == ImGuiInputTextFlags_CallbackAlways) {
    if (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter)) {
      ui.entered = field->Buf;
      replace_line(*field, "");
    }
    return 0;
  }
  if (field->EventFlag == ImGuiInputTextFlags_CallbackCompletion) {
    complete(ui, *field);
    return 0;
  }
  if (field->EventKey == ImGuiKey_UpArrow && ui.recalled > 0) --ui.recalled;
  if (field->EventKey == ImGuiKey_DownArrow && ui.recalled < ui.typed.size()) ++ui.recalled;
  replace_line(*field, ui.recalled < ui.typed.size() ? ui.typed[ui.recalled] : "");
  return 0;
}

}  // namespace

void Ui::say(std::string_view text, LogLine::Voice voice) {
  constexpr std::size_t most_lines = 500;
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.empty()) return;
  log.push_back({std::string(text), voice});
  if (log.size() > most_lines) log.pop_front();
  has_new_lines = true;
}

void draw_console(Ui& ui) {
  if (ImGui::BeginChild("log", {0, -ImGui::GetFrameHeightWithSpacing()})) {
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2);
    for (const LogLine& line : ui.log) {
      const ImVec4 colours[] = {ImGui::GetStyleColorVec4(ImGuiCol_Text), palette::faint, palette::error};
      ImGui::PushStyleColor(ImGuiCol_Text, colours[static_cast<int>(line.voice)]);
      ImGui::TextWrapped("%s", line.text.c_str());
      ImGui::PopStyleColor();
    }
    ImGui::PopStyleVar();
    if (std::exchange(ui.has_new_lines, false)) ImGui::SetScrollHereY(1);
  }
  ImGui::EndChild();
  ImGui::SetNextItemWidth(-1);
  constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_CallbackAlways |
                                        ImGuiInputTextFlags_CallbackCompletion |
                                        ImGuiInputTextFlags_CallbackHistory;
  // A field that gave up the focus at Enter would miss what is typed before it is back.
  ImGui::GetIO().ConfigInputTextEnterKeepActive = true;
  ImGui::InputTextWithHint("##line", "Type help, or press Tab to complete", ui.line, sizeof ui.line, flags,
                           on_key, &ui);
  ImGui::GetIO().ConfigInputTextEnterKeepActive = false;
  const std::string line = std::exchange(ui.entered, {});
  if (line.empty()) return;
  ui.typed.push_back(line);
  ui.recalled = ui.typed.size();
  ui.say("> " + line, LogLine::Voice::typed);
  ui.request([line](Session& session) { return session.stage().console.run(line); });
}

}  // namespace editor
