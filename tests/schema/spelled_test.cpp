// `spelled` renames members and enumerators, and what was saved without it still loads.
#include <string>
#include <vector>

#include <tain/schema.hpp>

#include "schema/formats.hpp"

namespace schema_spelled_test {

using namespace tain::annotations;
using formats::Lines;
using formats::notes;
using formats::problem;

// NOLINTBEGIN(readability-identifier-naming): these are the styles that it starts from
#define SPELLED_TEST_ENUM(Name, casing)                                                            \
  enum class Name {                                                                                \
    buffer_view,                                                                                   \
    byteOffset,                                                                                    \
    count_,                                                                                        \
    texcoord_0,                                                                                    \
    mat4x4,                                                                                        \
    baseURL,                                                                                       \
    HTTPServer,                                                                                    \
    MAX_HEALTH,                                                                                    \
    Texture2D,                                                                                     \
    vec3Array,                                                                                     \
    _x                                                                                             \
  };                                                                                               \
  TAIN_ENUM((Name, spelled(casing)), buffer_view, byteOffset, count_, texcoord_0, mat4x4, baseURL, \
            HTTPServer, MAX_HEALTH, Texture2D, vec3Array, _x)
SPELLED_TEST_ENUM(Camel, camel_case)
SPELLED_TEST_ENUM(Pascal, pascal_case)
SPELLED_TEST_ENUM(Kebab, kebab_case)
SPELLED_TEST_ENUM(Upper, upper_case)
#undef SPELLED_TEST_ENUM
// NOLINTEND(readability-identifier-naming)

template <class Entry>
std::string names(std::span<const Entry> entries) {
  std::string text;
  for (const Entry& entry : entries) text.append(text.empty() ? "" : " ").append(entry.name());
  return text;
}

TEST(Spelled, SplitsEveryStyleIntoWords) {
  EXPECT_EQ(
      names(tain::type_of<Camel>().enumerators()),
      "bufferView byteOffset count texcoord0 mat4x4 baseURL httpServer maxHealth texture2D vec3Array x");
  EXPECT_EQ(
      names(tain::type_of<Pascal>().enumerators()),
      "BufferView ByteOffset Count Texcoord0 Mat4x4 BaseURL HTTPServer MaxHealth Texture2D Vec3Array X");
  EXPECT_EQ(names(tain::type_of<Kebab>().enumerators()),
            "buffer-view byte-offset count texcoord-0 mat4x4 base-url http-server max-health texture2d "
            "vec3-array x");
  EXPECT_EQ(names(tain::type_of<Upper>().enumerators()),
            "BUFFER_VIEW BYTE_OFFSET COUNT TEXCOORD_0 MAT4X4 BASE_URL HTTP_SERVER MAX_HEALTH TEXTURE2D "
            "VEC3_ARRAY X");
  static_assert(tain::enum_name(Upper::texcoord_0) == "TEXCOORD_0");
}

enum class OldFit { fit_width, fit_height };
TAIN_ENUM((OldFit, named("Fit")), fit_width, fit_height)
enum class Fit { fit_width, fit_height };
TAIN_ENUM((Fit, named("Fit"), spelled(upper_case)), fit_width, fit_height)

struct Widget {
  TAIN_CLASS(Widget, named("Widget"))
  TAIN_MEMBER(tab_index, saved) int tab_index = 0;
};

struct OldLabel : Widget {
  TAIN_CLASS(OldLabel, named("Label"), tain::bases<Widget>)
  TAIN_MEMBER(font_size, saved, bounded(0, 99)) int font_size = 0;
  TAIN_MEMBER(text_fit, saved) OldFit text_fit{};
  TAIN_MEMBER(alt_text, saved, named("alt_text")) std::string alt_text;
  TAIN_MEMBER(line_gap, saved) int line_gap = 0;
};

struct Label : Widget {
  TAIN_CLASS(Label, named("Label"), tain::bases<Widget>, spelled(kebab_case))
  TAIN_MEMBER(font_size, editable, saved, bounded(0, 99)) int font_size = 0;
  TAIN_MEMBER(text_fit, saved) Fit text_fit{};
  TAIN_MEMBER(alt_text, saved, named("alt_text")) std::string alt_text;
  TAIN_MEMBER(line_height, saved, renamed_from("line_gap")) int line_height = 0;
  TAIN_MEMBER(layout_count, tooltip("Not saved")) int layout_count = 0;
  TAIN_MEMBER(area, getter("text_area")) int area() const { return font_size * 2; }
  TAIN_MEMBER(lay_out, on_change("font-size")) void lay_out() { ++layout_count; }
};

TEST(Spelled, NamesInQuotesAndThoseOfBasesStayAsTheyAre) {
  EXPECT_EQ(names(tain::type_of<Label>().properties()),
            "tab_index font-size text-fit alt_text line-height layout-count text_area");
  Label label;
  EXPECT_EQ(tain::json::save(label, {.pretty = false}),
            R"({"tab_index":0,"font-size":0,"text-fit":"FIT_WIDTH","alt_text":"","line-height":0})");
}

TEST(Spelled, PathsAndHooksTakeTheNewName) {
  Label label;
  EXPECT_EQ(problem(tain::set(label, "font-size", 12)), "");
  EXPECT_EQ(label.font_size, 12);
  EXPECT_EQ(label.layout_count, 1);
  EXPECT_TRUE(
      formats::fails(tain::set(label, "font-size", 100), tain::ErrorCode::out_of_range, {"font-size"}));
  EXPECT_TRUE(formats::fails(tain::set(label, "font_size", 1), tain::ErrorCode::not_found,
                             {R"(did you mean "font-size"?)"}));
}

TEST(Spelled, WhatWasSavedWithoutItStillLoads) {
  const OldLabel old{{3}, 14, OldFit::fit_height, "logo", 5};
  for (const formats::Format& format : formats::all) {
    Label label;
    EXPECT_EQ(notes(format.load(label, format.save(old, {}).value(), {})),
              (Lines{R"(renamed "font-size")", R"(renamed "text-fit")", R"(renamed "text-fit")",
                     R"(renamed "line-height")"}))
        << format.name;
    EXPECT_EQ(tain::json::save(label, {.pretty = false}),
              R"({"tab_index":3,"font-size":14,"text-fit":"FIT_HEIGHT","alt_text":"logo","line-height":5})");
    Label again;
    EXPECT_EQ(notes(format.load(again, format.save(label, {}).value(), {})), Lines{}) << format.name;
    EXPECT_TRUE(tain::equal(again, label)) << format.name;
  }
}

TEST(Spelled, AddingItKeepsTheLockAndRemovingItBreaksIt) {
  tain::Registry before;
  tain::Registry after;
  ASSERT_TRUE(before.add<OldLabel>() && after.add<Label>());
  EXPECT_EQ(problem(tain::schema::check(after, tain::schema::write(before))), "");
  EXPECT_TRUE(formats::fails(tain::schema::check(before, tain::schema::write(after)), tain::ErrorCode::clash,
                             {"Label.font-size is gone"}));
}

}  // namespace schema_spelled_test
