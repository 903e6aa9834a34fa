// Files that other people wrote, from the folder that TAIN_SAMPLE_DATA names.

#include <cstdlib>

#include "json/fixtures.hpp"
#include "ldtk/project.hpp"
#include "support/commented.hpp"

namespace json_test::samples {

class JsonSamples : public testing::Test {
 protected:
  void SetUp() override {
    const char* const folder = std::getenv("TAIN_SAMPLE_DATA");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "skipped: TAIN_SAMPLE_DATA is not set";
    folder_ = folder;
  }

  /// Levels, layers, entities, the sum of their positions, auto-layer tiles and the sum of the int grids.
  std::string totals_in(const char* name) {
    const auto report = tain::json::load_file(project_, folder_ / "ldtk" / name);
    if (!report) return report.error().message();
    for (const tain::LoadNote& note : report->notes())
      EXPECT_EQ(note.change, tain::LoadChange::dropped) << note.path;
    const ldtk::Totals sum = ldtk::totals_of(project_);
    return (std::ostringstream() << sum.levels << ' ' << sum.layers << ' ' << sum.entities << ' '
                                 << sum.entity_position_sum << ' ' << sum.auto_tiles << ' ' << sum.cell_sum)
        .str();
  }

  std::filesystem::path folder_;
  ldtk::Project project_;
};

// The totals were counted with Python's json module.
TEST_F(JsonSamples, OneSetOfStructsLoadsThreeLdtkProjects) {
  EXPECT_EQ(totals_in("gridvania-1.5.3.ldtk"), "21 84 77 39760 25958 17122");
  EXPECT_EQ(totals_in("entities-1.5.3.ldtk"), "1 4 27 17696 1807 1069");
  EXPECT_EQ(totals_in("entities-1.0.0.ldtk"), "1 2 17 11600 1903 929");
}

TEST_F(JsonSamples, CommentsAndTrailingCommasChangeNothingInAnLdtkProject) {
  const std::string text = contents(folder_ / "ldtk/entities-1.5.3.ldtk");
  ldtk::Project other;
  EXPECT_EQ(load(other, commented::with_comments(text, 1)), load(project_, text));
  EXPECT_EQ(ldtk::totals_of(other).entity_position_sum, 17696);
  EXPECT_TRUE(tain::equal(other, project_));
}

TEST_F(JsonSamples, AnLdtkFieldHoldsEveryKindOfValue) {
  totals_in("entities-1.5.3.ldtk");
  std::vector<int> counts(6);
  for (const ldtk::Layer& layer : project_.levels.at(0).layers.value()) {
    for (const ldtk::Entity& entity : layer.entities) {
      for (const ldtk::Field& field : entity.fields) ++counts[static_cast<std::size_t>(field.value.kind())];
    }
  }
  // Nulls, bools, numbers, strings, lists and objects.
  EXPECT_THAT(counts, testing::ElementsAre(2, 11, 15, 8, 22, 3));
}

TEST_F(JsonSamples, EveryDocumentThatAParserMustAcceptIsAccepted) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder_ / "json-accept")) {
    if (entry.path().extension() != ".json") continue;
    SCOPED_TRACE(entry.path().filename().string());
    ++count;
    const std::string text = contents(entry.path());

    Hero hero;
    EXPECT_THAT(load(hero, R"({"unknown":)" + text + R"(,"health":7})"), StartsWith("dropped unknown"));
    EXPECT_EQ(hero.health, 7);

    corpus::Pointers migrated;
    EXPECT_THAT(load(migrated, R"({"shape":{"$type":"shop::Purse","coins":1,"unknown":)" + text + "}}"),
                AllOf(StartsWith("converted shape"), HasSubstr("dropped shape.unknown")));

    tain::Tree tree;
    tain::Tree again;
    EXPECT_EQ(load(tree, text), "");
    EXPECT_EQ(load(again, tain::json::save(tree).value()), "");
    EXPECT_TRUE(corpus::same_tree(tree, again));

    // A fault behind the document is found there, and not inside it.
    EXPECT_THAT(load(tree, text + "\n#"), HasSubstr("starts with //"));

    EXPECT_EQ(load(again, commented::with_comments(text, static_cast<unsigned>(count))), "");
    EXPECT_TRUE(corpus::same_tree(tree, again));
  }
  EXPECT_EQ(count, 95);
}

}  // namespace json_test::samples
