// What the window's panels share.
#pragma once

#include <imgui.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "problems.hpp"
#include "session.hpp"

namespace editor {

namespace palette {
inline constexpr ImVec4 accent{0.33F, 0.62F, 1, 1};
inline constexpr ImVec4 prefab{0.5F, 0.8F, 1, 1};
inline constexpr ImVec4 warning{1, 0.78F, 0.35F, 1};
inline constexpr ImVec4 error{1, 0.48F, 0.45F, 1};
inline constexpr ImVec4 faint{0.55F, 0.58F, 0.64F, 1};
}  // namespace palette

struct LogLine {
  enum class Voice : std::uint8_t { answer, typed, error };

  std::string text;
  Voice voice;
};

enum class Dialog : std::uint8_t { none, open_scene, save_scene, save_prefab };

using Request = std::function<Outcome(Session&)>;

struct Ui {
  explicit Ui(Session& its_session) : session(its_session) {}

  void say(std::string_view text, LogLine::Voice voice = LogLine::Voice::answer);

  /// Shows an error, or what there is to tell, and gives whether all went well.
  bool check(const Outcome& outcome) {
    outcome ? say(*outcome) : say(outcome.error().message(), LogLine::Voice::error);
    return outcome.has_value();
  }

  /// Runs it once the frame is drawn. By then the inspector has taken the text that was being typed, so a
  /// save includes it, and no panel is in the middle of what the request deletes or replaces.
  void request(Request action) { requests.push_back(std::move(action)); }

  [[nodiscard]] Stage& stage() const { return session.stage(); }

  [[nodiscard]] bool is_selected(Object object) const {
    return std::ranges::find(stage().selection, object) != stage().selection.end();
  }

  /// With Ctrl or Shift held, adds the object to the selection or takes it out.
  void click(Object object) const {
    std::vector<Object>& selection = stage().selection;
    const bool adds = ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift;
    if (!adds) selection.clear();
    if (object && std::erase(selection, object) == 0) selection.push_back(object);
  }

  Session& session;
  std::vector<Request> requests;
  std::string path_to_reveal;

  // These are too costly for every frame, so they are as they were at `checked_at`.
  bool is_unsaved = false;
  bool is_outdated = false;
  std::vector<Problem> problems;
  std::optional<double> checked_at;

  // The view.
  Point centre;
  float zoom = 0;  // pixels a metre; 0 fits the level
  Point menu_at;
  bool is_dragging = false;
  std::optional<ImVec2> band_start;

  // The outliner, the console and the dialog.
  ImGuiTextFilter filter;
  std::deque<LogLine> log;
  bool has_new_lines = false;
  std::vector<std::string> typed;
  std::size_t recalled = 0;
  char line[1024]{};
  std::string entered;
  Dialog dialog = Dialog::none;
  char answer[512]{};
  std::string dialog_error;
};

/// The entity's colour, if it has one.
ImVec4 colour_of(tain::View entity);

void apply_theme();
/// The items of a menu that spawns at `at`.
void spawn_items(Ui& ui, Point at);
void selection_items(Ui& ui);
/// Plays, or pauses the game if it is running.
Outcome play_or_pause(Session& session);
/// ImGui hides what follows `##` in a label, so this shows the name as text.
bool named_item(const std::string& name);
void open_dialog(Ui& ui, Dialog dialog, const std::string& suggestion);
float problems_height(const Ui& ui);

void draw_menus(Ui& ui);
void draw_dialogs(Ui& ui);
void draw_toolbar(Ui& ui);
void draw_problems(Ui& ui);
void draw_outliner(Ui& ui);
void draw_view(Ui& ui);
void draw_details(Ui& ui);
void draw_console(Ui& ui);

}  // namespace editor
