// Draws an object in the inspector, with every row open, in an ImGui context that has no window.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <tain/imgui.hpp>

#include <tain/detail/check/test_case.hpp>
#include <tain/detail/imgui/inspector.hpp>
#include <tain/detail/scene/patch_containers.hpp>

namespace tain::detail::checking {

class InspectorCheck {
 public:
  InspectorCheck() : outer_(ImGui::GetCurrentContext()), context_(ImGui::CreateContext()) {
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
  InspectorCheck(const InspectorCheck&) = delete;
  InspectorCheck& operator=(const InspectorCheck&) = delete;
  ~InspectorCheck() {
    ImGui::DestroyContext(context_);
    ImGui::SetCurrentContext(outer_);
  }

  void run(TestCase& test) {
    const View subject = test.subject();
    const Value before = test.snapshot();
    if (!before) return;
    const Trail root(test.type.name());
    // A new window shows nothing in its first frame.
    for (int frame = 0; frame < 2; ++frame) {
      if (draw(subject, test.context)) test.find(root, {"drawing it made an edit"});
    }
    test.expect_same("drawing", before, subject);
    sort_items(rows_);
    expect_parts(test, subject, root, 0);
  }

 private:
  /// More elements than this might not fit the window.
  static constexpr std::size_t most_elements = 8;
  static constexpr int deepest = ui::deepest_row / 2;

  bool draw(View subject, Context& context) {
    rows_.clear();
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("tain::check", nullptr, ImGuiWindowFlags_NoDecoration);
    const bool has_edited =
        ui::draw_inspector({&subject, 1}, {.heap = &context.heap, .registry = &context.registry}, &rows_);
    ImGui::GetStateStorage()->Clear();
    ImGui::End();
    ImGui::EndFrame();
    return has_edited;
  }

  void expect_row(TestCase& test, View value, const Trail& trail, int depth) {
    if (!std::ranges::binary_search(rows_, trail.path())) return test.find(trail, {"it has no row"});
    expect_parts(test, value, trail, depth + 1);
  }

  void expect_parts(TestCase& test, View value, const Trail& trail, int depth) {
    const Type& type = value.type();
    void* const address = address_in(value);
    if (!value || depth > deepest || has_trait(type, trait::untyped)) return;
    // A few numbers may share a row, as a vector or a colour.
    const ui::Part part{.type = &type, .at = {&address, 1}};
    if (depth != 0 && ui::Components(part).size() != 0) return;
    // Computed properties have rows too, and are no children.
    for (const Property& property : type.properties()) {
      if (shape(property.type()) == Shape::opaque) continue;
      expect_row(test, {property.type(), Cell(property, address).address()}, trail.field(property.name()),
                 depth);
    }
    if (shape(type) == Shape::record) return;
    if (shape(type) == Shape::table &&
        (!has_named_entries(ops<TableOps>(type)) || ops<TableOps>(type).size(address) > most_elements))
      return;
    for_each_child(type, address, {.keys = false}, [&](const Child& child) {
      if (child.role == Child::Role::element) {
        expect_row(test, child.view(), trail.index(child.index), depth);
        return child.index + 1 < most_elements;
      }
      if (child.role == Child::Role::mapped) {
        const Result<std::string> step = step_for_key(type, child.key, trail);
        if (step && step->size() < 100) expect_row(test, child.view(), trail.key(*step), depth);
      } else if (child.role == Child::Role::alternative) {
        expect_parts(test, child.view(), trail.key(alternative_name(ops<VariantOps>(type), child.index)),
                     depth);
      } else {
        expect_parts(test, child.view(), trail, depth);
      }
      return true;
    });
  }

  ImGuiContext* outer_;
  ImGuiContext* context_;
  std::vector<std::string> rows_;
};

}  // namespace tain::detail::checking
