// A frame of the inspector, from ImGui::NewFrame to ImGui::Render, with no window.

#include <imgui.h>

#include <charconv>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <tain/imgui.hpp>
#include <tain/markers.hpp>
#include <vector>

#include "harness/opaque.hpp"
#include "harness/timing.hpp"

// Each is PROPERTY(widget, type, name, default, annotations...).
// clang-format off
#define BENCH_TWENTY(PROPERTY, n)                                                                          \
  PROPERTY(drag, float, mass##n, 1.5F) PROPERTY(drag, float, speed##n, 1.5F)                               \
  PROPERTY(drag, float, range##n, 1.5F) PROPERTY(drag, float, height##n, 1.5F)                             \
  PROPERTY(drag, float, delay##n, 1.5F) PROPERTY(drag, float, radius##n, 1.5F)                             \
  PROPERTY(drag, int, level##n, 42) PROPERTY(drag, int, coins##n, 42)                                      \
  PROPERTY(drag, int, armour##n, 42) PROPERTY(drag, int, score##n, 42)                                     \
  PROPERTY(slider, float, volume##n, 0.25F, bounded(0, 1)) PROPERTY(slider, float, luck##n, 0.25F, bounded(0, 1)) \
  PROPERTY(slider, float, fear##n, 0.25F, bounded(0, 1)) PROPERTY(slider, float, grip##n, 0.25F, bounded(0, 1))   \
  PROPERTY(box, bool, awake##n, false) PROPERTY(box, bool, hostile##n, false)                              \
  PROPERTY(field, std::string, title##n, "Asha") PROPERTY(field, std::string, faction##n, "Asha")          \
  PROPERTY(combo, Mood, mood##n, Mood::calm) PROPERTY(vector, Point, position##n, {})
#define BENCH_HUNDRED(PROPERTY)                                                 \
  BENCH_TWENTY(PROPERTY, 1) BENCH_TWENTY(PROPERTY, 2) BENCH_TWENTY(PROPERTY, 3) \
  BENCH_TWENTY(PROPERTY, 4) BENCH_TWENTY(PROPERTY, 5)
// clang-format on

namespace bench {

using namespace tain::annotations;

enum class Mood : unsigned char { calm, angry };
TAIN_ENUM(Mood, calm, angry)

struct Point {
  float x = 1, y = 2, z = 3;
  bool operator==(const Point&) const = default;
};
TAIN_DESCRIBE(Point, x, y, z)

struct Sheet {
  TAIN_CLASS(Sheet)
#define BENCH_DECLARE(widget, type, name, usual, ...) \
  TAIN_MEMBER(name, editable __VA_OPT__(, ) __VA_ARGS__) type name = usual;
  BENCH_HUNDRED(BENCH_DECLARE)
};

namespace {

/// An ImGui context with one window.
class Screen {
 public:
  explicit Screen(float height) : context_(ImGui::CreateContext()) {
    ImGui::SetCurrentContext(context_);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {600, height};
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    font_ = io.Fonts->AddFontDefaultBitmap();
    unsigned char* pixels = nullptr;
    io.Fonts->GetTexDataAsAlpha8(&pixels, nullptr, nullptr);
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen() { ImGui::DestroyContext(context_); }

  template <class Draw>
  void frame(Draw draw) {
    ImGui::SetCurrentContext(context_);
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("window", nullptr, ImGuiWindowFlags_NoDecoration);
    draw();
    ImGui::End();
    ImGui::Render();
  }

  /// How many glyphs from `first` to `last` the latest frame drew.
  [[nodiscard]] Checksum count(ImWchar first, ImWchar last) const {
    ImGui::SetCurrentContext(context_);
    Checksum sum = 0;
    for (ImWchar c = first; c <= last; ++c) {
      const ImFontGlyph& glyph = *font_->GetFontBaked(font_->LegacySize)->FindGlyph(c);
      for (const ImDrawList* list : ImGui::GetDrawData()->CmdLists) {
        for (const ImDrawVert& vertex : list->VtxBuffer)
          sum += vertex.uv.x == glyph.U0 && vertex.uv.y == glyph.V0;
      }
    }
    return sum;
  }

 private:
  ImGuiContext* context_;
  ImFont* font_;
};

template <class Draw>
Contender drawing(const std::string& name, float height, ImWchar first, ImWchar last, Draw draw) {
  const auto screen = std::make_shared<Screen>(height);
  // A table takes a frame or two to settle.
  for (int i = 0; i < 3; ++i) screen->frame(draw);
  return {.name = name,
          .pass = [screen, draw] { return screen->frame(draw), Checksum{0}; },
          .digest = [screen, first, last] { return screen->count(first, last); }};
}

// The same widgets by hand. They write straight to the member, and print numbers with to_chars, which is
// quicker than ImGui's printf.
namespace by_hand {

struct Digits {
  explicit Digits(auto number) { *std::to_chars(text, text + sizeof text - 1, number).ptr = '\0'; }
  char text[32];
};

void drag(const char* id, float& value) {
  ImGui::DragFloat(id, &value, 0.05F, 0, 0, Digits(value).text, ImGuiSliderFlags_NoRoundToFormat);
}
void drag(const char* id, int& value) { ImGui::DragInt(id, &value, 0.25F, 0, 0, Digits(value).text); }
void slider(const char* id, float& value) {
  ImGui::SliderFloat(id, &value, 0, 1, Digits(value).text, ImGuiSliderFlags_NoRoundToFormat);
}
void box(const char* id, bool& value) { ImGui::Checkbox(id, &value); }

void field(const char* id, std::string& value) {
  const auto resize = [](ImGuiInputTextCallbackData* data) {
    auto& text = *static_cast<std::string*>(data->UserData);
    text.resize(static_cast<std::size_t>(data->BufTextLen));
    data->Buf = text.data();
    return 0;
  };
  ImGui::InputText(id, value.data(), value.size() + 1, ImGuiInputTextFlags_CallbackResize, resize, &value);
}

void combo(const char* id, Mood& value) {
  static constexpr const char* names[] = {"calm", "angry"};
  int index = static_cast<int>(value);
  if (ImGui::Combo(id, &index, names, 2)) value = static_cast<Mood>(index);
}

void vector(const char* id, Point& value) {
  const float each = ImGui::GetContentRegionAvail().x / 3 - 15;
  ImGui::PushID(id);
  const auto component = [&](const char* letter, const char* own_id, float& number) {
    ImGui::TextUnformatted(letter, letter + 1);
    ImGui::SameLine(0, 4);
    ImGui::SetNextItemWidth(each);
    drag(own_id, number);
    ImGui::SameLine(0, 4);
  };
  component("x", "##x", value.x);
  component("y", "##y", value.y);
  component("z", "##z", value.z);
  ImGui::PopID();
}

/// Draws the label, with a mark and a reset button if the value differs, and gives whether that was pressed.
bool label(std::string_view name, bool differs) {
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  const ImVec2 at = differs ? ImGui::GetCursorScreenPos() : ImVec2();
  ImGui::TextUnformatted(name.data(), name.data() + name.size());
  bool pressed = false;
  if (differs) {
    ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + 2, at.y + 15},
                                              ImGui::GetColorU32(ImGuiCol_CheckMark));
    ImGui::SameLine();
    pressed = ImGui::ArrowButton(name.data(), ImGuiDir_Left);
  }
  ImGui::TableNextColumn();
  ImGui::SetNextItemWidth(-1);
  return pressed;
}

void draw(Sheet& sheet, const Sheet& defaults) {
  if (!ImGui::BeginTable("rows", 2, ImGuiTableFlags_Resizable | ImGuiTableFlags_NoBordersInBodyUntilResize))
    return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch, 0.38F);
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 0.62F);
#define BENCH_DRAW(widget, type, name, ...)                                  \
  if (label(#name, sheet.name != defaults.name)) sheet.name = defaults.name; \
  widget("##" #name, sheet.name);
  BENCH_HUNDRED(BENCH_DRAW)
  ImGui::EndTable();
}

}  // namespace by_hand

void race_properties(Suite& suite) {
  const Sheet defaults;
  Sheet sheet;
  // A tenth of them differ from the default.
  sheet.level1 = sheet.level2 = sheet.level3 = sheet.level4 = sheet.level5 = 43;
  sheet.awake1 = sheet.awake2 = sheet.awake3 = sheet.awake4 = sheet.awake5 = true;
#define BENCH_NAME(widget, type, name, ...) #name
  constexpr std::string_view labels = BENCH_HUNDRED(BENCH_NAME);
  constexpr std::string_view values = "1.51.51.51.51.51.5424242420.250.250.250.25AshaAshacalmx1y2z3";
  // Tall enough for every row to be seen.
  constexpr float height = 2400;
  race(
      suite,
      {.id = "properties",
       .title = "a frame for 100 properties",
       .expected = labels.size() + 5 * values.size(),
       .contenders = {drawing("by hand", height, '!', '~', [&] { by_hand::draw(*opaque(&sheet), defaults); }),
                      drawing("Tain", height, '!', '~',
                              [&] { tain::imgui::inspect(*opaque(&sheet), {.search = false}); })},
       .targets = {at_most("Tain", 1.5, {"by hand"})}});
}

void race_lists(Suite& suite) {
  std::vector<float> many(100'000, 1.5F);
  std::vector<float> few(100, 1.5F);
  // The window's padding, the list's own row and 40 elements, each with one decimal point.
  constexpr float height = 8 + 41 * 23;
  const auto showing = [&](const std::string& name, std::vector<float>& list) {
    return drawing(name, height, '.', '.', [&list] { tain::imgui::inspect(list, {.search = false}); });
  };
  race(suite, {.id = "list",
               .title = "a frame for a list of which 40 rows can be seen",
               .expected = 40,
               .contenders = {showing("100,000 elements", many), showing("100 elements", few)},
               .targets = {at_most("100,000 elements", 1.2, {"100 elements"})}});
}

}  // namespace

void run_topic(Suite& suite) {
  race_properties(suite);
  race_lists(suite);
}

}  // namespace bench
