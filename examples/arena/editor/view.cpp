// The level from above. It draws what it finds under names such as `position`, `radius` and `health`.

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "panels.hpp"

namespace editor {
namespace {

float number(tain::View object, const std::string& path, float otherwise = 0) {
  return tain::get<float>(object, path).value_or(otherwise);
}

Point point(tain::View object, const std::string& path) {
  return {number(object, path + ".x"), number(object, path + ".y")};
}

std::vector<std::string> parts(tain::View object, const std::string& path) {
  return tain::child_paths(object, path).value_or(std::vector<std::string>());
}

ImU32 tinted(ImVec4 colour, float alpha, float brightness = 1) {
  return ImGui::GetColorU32({colour.x * brightness, colour.y * brightness, colour.z * brightness, alpha});
}

class Canvas {
 public:
  Canvas(Ui& ui, ImVec2 corner, ImVec2 size)
      : ui_(ui),
        middle_{corner.x + size.x / 2, corner.y + size.y / 2},
        floor_(point(*ui.stage().level(), "size")) {
    scale_ =
        ui.zoom != 0
            ? ui.zoom
            : std::clamp(std::min(size.x / (std::abs(floor_.x) + 1.5F), size.y / (std::abs(floor_.y) + 1.5F)),
                         4.0F, 200.0F);
  }

  void draw() const {
    draw_floor();
    const std::vector<Object> entities = ui_.stage().entities();
    for (const Object entity : entities) draw_beneath(entity);
    for (const Object entity : entities) draw_body(entity);
    if (!ui_.band_start) return;
    list_.AddRectFilled(*ui_.band_start, ImGui::GetMousePos(), tinted(palette::accent, 0.12F));
    list_.AddRect(*ui_.band_start, ImGui::GetMousePos(), tinted(palette::accent, 0.8F));
  }

  /// For the item that covers the canvas.
  void take_input() const {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
      const Point under = to_level(io.MousePos);
      ui_.zoom = std::clamp(scale_ * std::pow(1.15F, io.MouseWheel), 4.0F, 200.0F);
      ui_.centre = {under.x - (io.MousePos.x - middle_.x) / ui_.zoom,
                    under.y + (io.MousePos.y - middle_.y) / ui_.zoom};
    }
    if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Middle))
      ui_.centre = {ui_.centre.x - io.MouseDelta.x / scale_, ui_.centre.y + io.MouseDelta.y / scale_};
    if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) press(entity_at(io.MousePos));
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3) && !ui_.band_start) drag();
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) release();
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
      ui_.menu_at = rounded(to_level(io.MousePos));
      const Object entity = entity_at(io.MousePos);
      if (entity && !ui_.is_selected(entity)) ui_.stage().selection = {entity};
      ImGui::OpenPopup(entity ? "entity" : "floor");
    }
  }

 private:
  static Point rounded(Point at) { return {std::round(at.x * 100) / 100, std::round(at.y * 100) / 100}; }

  [[nodiscard]] ImVec2 to_screen(Point at) const {
    return {middle_.x + (at.x - ui_.centre.x) * scale_, middle_.y - (at.y - ui_.centre.y) * scale_};
  }
  [[nodiscard]] Point to_level(ImVec2 at) const {
    return {ui_.centre.x + (at.x - middle_.x) / scale_, ui_.centre.y - (at.y - middle_.y) / scale_};
  }
  [[nodiscard]] ImVec2 place_of(Object entity) const { return to_screen(point(*entity, "position")); }
  [[nodiscard]] float size_of(Object entity) const {
    return std::max(number(*entity, "radius", 0.5F) * scale_, 3.0F);
  }

  void draw_floor() const {
    const ImVec2 low = to_screen({-floor_.x / 2, floor_.y / 2});
    const ImVec2 high = to_screen({floor_.x / 2, -floor_.y / 2});
    list_.AddRectFilled(low, high, IM_COL32(33, 37, 46, 255), 6);
    const int reach = static_cast<int>(std::min(std::max(floor_.x, floor_.y) / 2, 500.0F));
    for (int metre = -reach; metre <= reach; ++metre) {
      const ImVec2 at = to_screen({static_cast<float>(metre), static_cast<float>(metre)});
      const ImU32 line = IM_COL32(255, 255, 255, metre % 4 == 0 ? 18 : 7);
      if (at.x > low.x + 1 && at.x < high.x - 1) list_.AddLine({at.x, low.y}, {at.x, high.y}, line);
      if (at.y > low.y + 1 && at.y < high.y - 1) list_.AddLine({low.x, at.y}, {high.x, at.y}, line);
    }
    list_.AddRect(low, high,
                  ui_.session.is_playing() ? tinted(palette::warning, 0.8F) : IM_COL32(70, 78, 96, 255), 6);
  }

  void draw_beneath(Object entity) const {
    const ImVec2 at = place_of(entity);
    for (const std::string& part : parts(*entity, "components")) {
      if (!tain::get<bool>(*entity, part + ".enabled").value_or(false)) continue;
      const ImVec4 light{number(*entity, part + ".colour.r"), number(*entity, part + ".colour.g"),
                         number(*entity, part + ".colour.b"), 1};
      const float radius = number(*entity, part + ".radius") * scale_;
      for (int ring = 1; radius > 0 && ring <= 14; ++ring)
        list_.AddCircleFilled(at, radius * static_cast<float>(ring) / 14, tinted(light, 0.022F));
      const std::vector<std::string> route = parts(*entity, part + ".points");
      for (std::size_t i = 0; i < route.size(); ++i) {
        const ImU32 colour = tinted(colour_of(*entity), ui_.is_selected(entity) ? 0.7F : 0.25F);
        const ImVec2 from = to_screen(point(*entity, route[i]));
        list_.AddLine(from, to_screen(point(*entity, route[(i + 1) % route.size()])), colour, 1.5F);
        list_.AddCircleFilled(from, 3, colour);
      }
    }
    if (const float sight = number(*entity, "sight") * scale_; sight > 0 && ui_.is_selected(entity))
      list_.AddCircle(at, sight, tinted(colour_of(*entity), 0.35F));
    if (const Object target = tain::get<Object>(*entity, "target").value_or(nullptr))
      list_.AddLine(at, place_of(target), tinted(colour_of(*entity), 0.5F), 1.5F);
  }

  void draw_body(Object entity) const {
    const ImVec2 at = place_of(entity);
    const float size = size_of(entity);
    const std::string outline = tain::get_text(*entity, "outline").value_or("");
    const auto fill = [&](float radius, ImU32 colour) {
      if (outline == "square")
        return list_.AddRectFilled({at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}, colour, 4);
      outline == "diamond" ? list_.AddNgonFilled(at, radius * 1.25F, colour, 4)
                           : list_.AddCircleFilled(at, radius, colour);
    };
    if (ui_.is_selected(entity)) fill(size + 3, IM_COL32_WHITE);
    fill(size, tinted(colour_of(*entity), 1));
    fill(size - 2, tinted(colour_of(*entity), 1, 0.72F));
    if (const float most = number(*entity, "max_health"); most > 0) {
      const float share = std::clamp(number(*entity, "health") / most, 0.0F, 1.0F);
      const float half = std::max(size, 14.0F);
      const ImVec2 low{at.x - half, at.y - size - 11};
      list_.AddRectFilled(low, {at.x + half, low.y + 4}, IM_COL32(0, 0, 0, 160), 2);
      list_.AddRectFilled(low, {low.x + 2 * half * share, low.y + 4},
                          share > 0.35F ? IM_COL32(110, 210, 120, 255) : IM_COL32(240, 170, 70, 255), 2);
    }
    const std::string name = name_of(*entity);
    list_.AddText({at.x - ImGui::CalcTextSize(name.c_str()).x / 2, at.y + size + 5},
                  ui_.is_selected(entity) ? IM_COL32_WHITE : tinted(palette::faint, 1, 1.2F), name.c_str());
  }

  [[nodiscard]] Object entity_at(ImVec2 mouse) const {
    Object found;
    for (const Object entity : ui_.stage().entities()) {
      const ImVec2 at = place_of(entity);
      if (std::max(std::abs(at.x - mouse.x), std::abs(at.y - mouse.y)) <= size_of(entity) + 2) found = entity;
    }
    return found;
  }

  void press(Object entity) const {
    if (!entity) ui_.band_start = ImGui::GetMousePos();
    // Pressing one of several starts to drag them all.
    if (!ui_.is_selected(entity) || ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift) ui_.click(entity);
  }

  void drag() const {
    tain::History& history = ui_.stage().history;
    const bool is_first = !std::exchange(ui_.is_dragging, true);
    if (is_first) history.begin("Move");
    const ImVec2 moved =
        is_first ? ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0) : ImGui::GetIO().MouseDelta;
    if (moved.x == 0 && moved.y == 0) return;
    for (const Object entity : ui_.stage().selection) {
      if (entity == ui_.stage().level()) continue;
      const Point from = point(*entity, "position");
      const Point to = rounded({from.x + moved.x / scale_, from.y - moved.y / scale_});
      ui_.check(catch_exceptions([&] {
        const tain::Result<void> done = history.set(entity, "position.x", to.x);
        return quietly(done ? history.set(entity, "position.y", to.y) : done);
      }));
    }
  }

  void release() const {
    if (std::exchange(ui_.is_dragging, false)) ui_.check(quietly(ui_.stage().history.commit()));
    const std::optional<ImVec2> start = std::exchange(ui_.band_start, std::nullopt);
    if (!start) return;
    const ImVec2 end = ImGui::GetMousePos();
    for (const Object entity : ui_.stage().entities()) {
      const ImVec2 at = place_of(entity);
      const bool is_inside = (at.x - start->x) * (at.x - end.x) < 0 && (at.y - start->y) * (at.y - end.y) < 0;
      if (is_inside && !ui_.is_selected(entity)) ui_.stage().selection.push_back(entity);
    }
  }

  Ui& ui_;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  ImVec2 middle_;
  Point floor_;
  float scale_;
};

}  // namespace

void draw_view(Ui& ui) {
  draw_toolbar(ui);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.0F),
                    std::max(ImGui::GetContentRegionAvail().y, 1.0F)};
  ImGui::InvisibleButton("canvas", size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
  const Canvas canvas(ui, corner, size);
  canvas.take_input();
  ImGui::PushClipRect(corner, {corner.x + size.x, corner.y + size.y}, true);
  canvas.draw();
  ImGui::PopClipRect();
  if (ImGui::BeginPopup("floor")) {
    spawn_items(ui, ui.menu_at);
    ImGui::EndPopup();
  }
  if (ImGui::BeginPopup("entity")) {
    selection_items(ui);
    ImGui::EndPopup();
  }
}

}  // namespace editor
