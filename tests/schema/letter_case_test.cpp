// Binary matches names in their exact case. Text and JSON, which people type, do not.
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include <tain/heap.hpp>

#include "schema/formats.hpp"

namespace schema_letter_case_test {

using namespace tain::annotations;
using formats::fails, formats::Lines, formats::notes;

enum class OldTint : std::uint8_t { blue, red };
TAIN_ENUM(OldTint, blue, red)
enum class NewTint : std::uint8_t { blue, red };
TAIN_ENUM(NewTint, blue, (red, named("Red")))

struct Shape : tain::Object {
  TAIN_CLASS(Shape)
};
struct OldDisc : Shape {
  TAIN_CLASS(OldDisc, tain::bases<Shape>, named("Disc"))
  TAIN_MEMBER(r, saved) int r = 2;
};
struct NewDisc : Shape {
  TAIN_CLASS(NewDisc, tain::bases<Shape>, named("Disc"))
  TAIN_MEMBER(outer, saved, named("R")) int outer = 50;
};
struct Shouted : Shape {
  TAIN_CLASS(Shouted, tain::bases<Shape>, named("DISC"))
  TAIN_MEMBER(r, saved) int r = 0;
};

template <class T>
struct Box {
  TAIN_CLASS(Box)
  TAIN_MEMBER(it, saved) T it{};
};

class LetterCase : public formats::EveryFormat {
 protected:
  static bool is_exact() { return GetParam().name == std::string_view("binary"); }
};
RUN_ON_EVERY_FORMAT(LetterCase);

TEST_P(LetterCase, OfAFieldMattersOnlyInBinary) {
  Box<NewDisc> direct;
  // A change of kind sends the value through a tree.
  Box<std::optional<NewDisc>> by_tree;
  const Lines expected = is_exact() ? Lines{"dropped it.r"} : Lines{};
  EXPECT_EQ(notes(carry(Box<OldDisc>(), direct)), expected);
  EXPECT_EQ(notes(carry(Box<OldDisc>(), by_tree)), expected);
  EXPECT_EQ(direct.it.outer, is_exact() ? 50 : 2);
  EXPECT_EQ(by_tree.it.value_or(NewDisc()).outer, direct.it.outer);
}

TEST_P(LetterCase, OfAnEnumeratorAlternativeOrTypeMattersOnlyInBinary) {
  const auto expect = [](const formats::Loaded& report) {
    is_exact() ? [&] { EXPECT_TRUE(fails(report, tain::ErrorCode::not_found, {".it"})); }()
               : [&] { EXPECT_EQ(notes(report), Lines{}); }();
  };
  Box<NewTint> tint;
  expect(carry(Box<OldTint>{OldTint::red}, tint));
  Box<std::variant<int, Shouted>> choice;
  expect(carry(Box<std::variant<int, OldDisc>>{OldDisc()}, choice));
  tain::Registry registry;
  ASSERT_TRUE(registry.add<Shouted>());
  Box<std::unique_ptr<Shape>> pointer;
  expect(carry(Box<std::unique_ptr<Shape>>{tain::make_unique<OldDisc>()}, pointer, &registry));
}

TEST(LetterCaseInScenes, BinaryKeepsWhatHasAnotherCase) {
  tain::Heap heap;
  tain::Registry fields;
  tain::Registry types;
  ASSERT_TRUE(fields.add<NewDisc>() && types.add<Shouted>());
  const auto bytes = tain::binary::save(Box<tain::Ref<Shape>>{heap.create<OldDisc>()}).value();
  Box<tain::Ref<Shape>> loaded;
  const formats::Loaded report = tain::binary::load(loaded, bytes, {.heap = &heap, .registry = &fields});
  ASSERT_EQ(report.value().notes().size(), 1U);
  EXPECT_EQ(report->notes()[0].change, tain::LoadChange::kept);
  EXPECT_EQ(tain::get<int>(loaded, "it.R"), 50);
  ASSERT_TRUE(tain::binary::load(loaded, bytes, {.heap = &heap, .registry = &types}));
  EXPECT_FALSE(loaded.it);
}

}  // namespace schema_letter_case_test
