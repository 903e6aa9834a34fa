// Draws an object in the inspector, with every row open, in an ImGui context that has no window.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <tain/detail/check/trial.hpp>
#include <tain/imgui.hpp>

namespace tain::detail::checking {

class Inspection {
 public:
  Inspection() : outer_(ImGui::GetCurrentContext()), context_(ImGui::CreateContext()) {
    ImGui::SetCurrentContext(context_);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    // Only the rows that can be seen are drawn.
    io.DisplaySize = {800, 1'000'000};
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
#if IMGUI_VERSION_NUM >= 19200
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#else
    io.Fonts->Build();
#endif
  }
  Inspection(const Inspection&) = delete;
  Inspection& operator=(const Inspection&) = delete;
  ~Inspection() {
    ImGui::DestroyContext(context_);
    ImGui::SetCurrentContext(outer_);
  }

  void operator()(Trial& trial) {
    const View subject = trial.subject();
    const Value before = trial.snapshot();
    if (!before) return;
    const Trail root(trial.type.name());
    // A new window shows nothing in its first frame.
    for (int frame = 0; frame < 2; ++frame) {
      if (draw(subject, trial.stock)) trial.find(root, {"drawing it made an edit"});
    }
    trial.expect_same("drawing", before, subject);
    std::ranges::sort(rows_);
    expect_parts(trial, subject, root, 0);
  }

 private:
  /// More elements than this might not fit the window.
  static constexpr std::size_t most_elements = 8;
  static constexpr int deepest = ui::deepest_row / 2;

  bool draw(View subject, Stock& stock) {
    rows_.clear();
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("tain::check", nullptr, ImGuiWindowFlags_NoDecoration);
    const bool has_edited =
        ui::draw_inspector({&subject, 1}, {.heap = &stock.heap, .registry = &stock.registry}, &rows_);
    ImGui::GetStateStorage()->Clear();
    ImGui::End();
    ImGui::EndFrame();
    return has_edited;
  }

  void expect_row(Trial& trial, View value, const Trail& trail, int depth) {
    if (!std::ranges::binary_search(rows_, trail.path())) return trial.find(trail, {"it has no row"});
    expect_parts(trial, value, trail, depth + 1);
  }

  void expect_parts(Trial& trial, View value, const Trail& trail, int depth) {
    const Type& type = value.type();
    void* const address = address_in(value);
    if (!value || depth > deepest || has_trait(type, trait::untyped)) return;
    // A few numbers may share a row, as a vector or a colour.
    const ui::Part part{.type = &type, .at = {&address, 1}};
    if (depth != 0 && ui::Components(part).size() != 0) return;
    for (const Property& property : type.properties()) {
      if (shape(property.type()) == Shape::opaque) continue;
      expect_row(trial, {property.type(), Cell(property, address).address()}, trail.field(property.name()),
                 depth);
    }
    if (shape(type) == Shape::holder) {
      expect_parts(trial, held_in(type, address), trail, depth);
    } else if (shape(type) == Shape::form) {
      expect_parts(trial, {ops<FormOps>(type).form(), FormOf(type, address).address()}, trail, depth);
    } else if (shape(type) == Shape::variant) {
      const std::string name = alternative_name(ops<VariantOps>(type), ops<VariantOps>(type).index(address));
      expect_parts(trial, active_in(type, address), trail.key(name), depth);
    } else if (shape(type) == Shape::sequence) {
      const Elements elements(type, address);
      for (std::size_t i = 0; i < std::min(elements.size(), most_elements); ++i)
        expect_row(trial, {elements.type(), elements[i]}, trail.index(i), depth);
    } else if (shape(type) == Shape::table && has_named_entries(ops<TableOps>(type)) &&
               ops<TableOps>(type).size(address) <= most_elements) {
      for (const Entry& entry : entries_in(type, address)) {
        const Result<std::string> step = step_for_key(type, entry.key, trail);
        if (step && step->size() < 100)
          expect_row(trial, {*type.element_type(), entry.value}, trail.key(*step), depth);
      }
    }
  }

  ImGuiContext* outer_;
  ImGuiContext* context_;
  std::vector<std::string> rows_;
};

}  // namespace tain::detail::checking
