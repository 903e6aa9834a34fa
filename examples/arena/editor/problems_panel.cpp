// The list of lost overrides, dangling references and missing prefabs. A click on one leads to it.

#include <algorithm>
#include <string>

#include "panels.hpp"

namespace editor {
namespace {

void go_to(Ui& ui, const Problem& problem) {
  if (!problem.object) return;
  ui.stage().selection = {problem.object};
  ui.path_to_reveal = problem.path;
  ui.filter.Clear();
  // A view that fits the level shows the entity already.
  if (ui.zoom == 0 || problem.object == ui.stage().level()) return;
  ui.centre = {tain::get<float>(*problem.object, "position.x").value_or(0),
               tain::get<float>(*problem.object, "position.y").value_or(0)};
}

void draw_problem(Ui& ui, const Problem& problem) {
  ImGui::TableNextColumn();
  if (ImGui::Selectable("##row", false,
                        ImGuiSelectableFlags_SpanAllColumns | ImGuiSelectableFlags_AllowOverlap))
    go_to(ui, problem);
  ImGui::SetItemTooltip("%s", problem.detail.c_str());
  ImGui::SameLine(0, 0);
  ImGui::TextColored(palette::warning, "%s", problem.kind.c_str());
  ImGui::TableNextColumn();
  ImGui::TextUnformatted(problem.place().c_str());
  ImGui::TableNextColumn();
  ImGui::TextColored(palette::faint, "%s", problem.detail.c_str());
  ImGui::TableNextColumn();
  if (problem.can_revert && ImGui::SmallButton("Revert"))
    ui.request([problem](Session& session) { return session.revert(problem.object, problem.path); });
}

}  // namespace

float problems_height(const Ui& ui) {
  constexpr std::size_t most_rows = 6;
  const ImGuiStyle& style = ImGui::GetStyle();
  const auto rows = static_cast<float>(std::min(ui.problems.size(), most_rows));
  return 2 * style.WindowPadding.y + ImGui::GetTextLineHeightWithSpacing() +
         rows * (ImGui::GetTextLineHeight() + 2 * style.CellPadding.y);
}

void draw_problems(Ui& ui) {
  ImGui::Text("%zu %s", ui.problems.size(), ui.problems.size() == 1 ? "problem" : "problems");
  if (!ImGui::BeginTable("rows", 4, ImGuiTableFlags_SizingFixedFit)) return;
  ImGui::TableSetupColumn("kind");
  ImGui::TableSetupColumn("place");
  ImGui::TableSetupColumn("detail", ImGuiTableColumnFlags_WidthStretch);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(ui.problems.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      ImGui::PushID(i);
      draw_problem(ui, ui.problems[static_cast<std::size_t>(i)]);
      ImGui::PopID();
    }
  }
  ImGui::EndTable();
}

}  // namespace editor
