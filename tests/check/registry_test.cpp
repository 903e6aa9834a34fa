// tain::check_registry: it passes the corpus, finds what is broken, and says what it did not look at.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <tain/check.hpp>
#include <vector>

#include "check/faults.hpp"
#include "check/vault.hpp"
#include "support/outcome.hpp"
#include "support/setters.hpp"

namespace check_registry_test {

using namespace tain::annotations;
using namespace check_faults;
using check_vault::Vault;
using outcome::succeeds;
using tain::Ref;

/// Sound, but with all that values which are made up could trip over.
struct Trap : tain::Object {
  TAIN_CLASS(Trap, tain::bases<tain::Object>)
  TAIN_MEMBER(at, editable, saved, replicated, quantized(-10, 10, 0.5)) corpus::Vec3 at;
  TAIN_MEMBER(odds, editable, saved, replicated, bounded(0.25, 0.75)) std::vector<double> odds;
  TAIN_MEMBER(tag, editable, saved, replicated) Lower tag;
  TAIN_MEMBER(prices, editable, saved, replicated) Flat<Ref<Trap>, corpus::Item, Flaw::none> prices;
  TAIN_MEMBER(inner, editable, saved) std::vector<std::unique_ptr<Trap>> inner;
  TAIN_MEMBER(fuse, editable, saved) int fuse = 0;
  TAIN_MEMBER(twice, read_only) int twice = 0;
  TAIN_MEMBER(derive, after_load, on_change("fuse")) void derive() { twice = 2 * fuse; }

  TAIN_MEMBER(degrees, getter("degrees"), editable, saved, replicated) [[nodiscard]] float degrees() const {
    return radians * 57.29578F;
  }
  TAIN_MEMBER(set_degrees, setter("degrees")) void set_degrees(float angle) {
    radians = std::clamp(angle, 0.0F, 20.0F) * 0.017453292F;
  }
  TAIN_MEMBER(is_armed, getter("is_armed")) [[nodiscard]] bool is_armed() const { return fuse > 0; }
  float radians = 0;
};

struct Party {
  TAIN_CLASS(Party)
  TAIN_MEMBER(leader, editable, saved) Ref<Trap> leader;
  TAIN_MEMBER(known, editable, saved) std::unordered_set<tain::Weak<Trap>> known;
};

template <class... T>
tain::CheckReport check(const tain::CheckOptions& options = {}) {
  tain::Registry registry;
  EXPECT_TRUE(succeeds(registry.add<T...>()));
  return tain::check_registry(registry, options);
}

/// `layer type.path` of each note, with the namespace of the faults left out.
std::string places(std::span<const tain::CheckNote> notes) {
  std::string text;
  for (const tain::CheckNote& note : notes) {
    text += (text.empty() ? "" : ", ") + note.layer + " " + note.type.substr(note.type.rfind(':') + 1) +
            (note.path.empty() ? "" : ".") + note.path;
  }
  return text;
}

testing::AssertionResult finds(const tain::CheckReport& report, std::string_view where,
                               std::string_view what) {
  if (!report.clean() && places(report.notes()) == where && report.notes()[0].message.contains(what))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << places(report.notes()) << "\n" << report.to_string();
}

TEST(CheckRegistry, TheCorpusGoesThroughEveryLayer) {
  const tain::CheckReport report = check<Vault, corpus::Circle, corpus::Square>();
  EXPECT_TRUE(report.clean()) << report.to_string();
  EXPECT_EQ(report.layers().size(), 10U);
  EXPECT_EQ(report.to_string(),
            "passed over in text: check_vault::Vault: the text format holds no references\n"
            "classes checked: text 16, json 17, binary 17, clone 17, patch 17, undo 3, inspector 17, "
            "replication 1, lua 17, reload 17\n");
}

/// No heap would take it, but a program that has none may still have it checked.
struct Button : tain::Object {
  TAIN_CLASS(Button, tain::bases<tain::Object>)
  TAIN_MEMBER(width, saved) int width = 0;
  TAIN_MEMBER(parent, transient) Button* parent = nullptr;
};

TEST(CheckRegistry, AnObjectNeedNotBeFitForAHeap) {
  const tain::CheckReport report = check<Button>();
  EXPECT_TRUE(report.clean()) << report.to_string();
}

TEST(CheckRegistry, RoundingClampingHooksAndRecursionAreNoFindings) {
  const tain::CheckReport report = check<Party, Trap>({.seed = 7});
  EXPECT_TRUE(report.clean()) << report.to_string();
  EXPECT_EQ(places(report.passed_over()), "text Party, text Trap");
}

TEST(CheckRegistry, AnEmptyRegistryIsAFinding) {
  const tain::CheckReport report = check<corpus::Colour>();
  EXPECT_TRUE(finds(report, "values ", "no class that can be checked"));
  EXPECT_TRUE(report.layers().empty());
}

TEST(CheckRegistry, NamesTheClassesThatItCannotMake) {
  const tain::CheckReport report = check<corpus::Shape, Unmakeable, corpus::Item>();
  EXPECT_TRUE(report.clean()) << report.to_string();
  EXPECT_EQ(places(report.passed_over()), "values Shape, values Unmakeable");
}

TEST(CheckRegistry, FindsBrokenAdapters) {
  EXPECT_TRUE(finds(check<Drifts>(), "values Drifts.value", "was given its own form"));
  EXPECT_TRUE(finds(check<Refuses>(), "values Refuses.value", "refuses its own form: it needs a #"));
  EXPECT_TRUE(finds(check<Grows>(), "values Grows.value", "was assigned its own text"));
  EXPECT_TRUE(finds(check<Scatters>(), "values Scatters.value", "not contiguous"));
  EXPECT_TRUE(finds(check<Mislays>(), "values Mislays.value", "does not list or find"));
  EXPECT_EQ(places(check<Drifts>().passed_over()), "values Drifts");
}

TEST(CheckRegistry, FindsBrokenGettersAndSetters) {
  EXPECT_TRUE(finds(check<Doubles>(), "values Doubles.size", "its setter was given what its getter gave"));
  EXPECT_TRUE(finds(check<Deaf>(), "values Deaf.size", "took none of the values"));
}

TEST(CheckRegistry, TheOrderOfSettersDoesNotMatter) {
  const tain::CheckReport report = check<Spoils>({.rounds = 8});
  EXPECT_TRUE(report.clean()) << report.to_string();
  const tain::CheckReport turrets = check<setters::Turret>({.rounds = 8});
  EXPECT_TRUE(turrets.clean()) << turrets.to_string();
}

TEST(CheckRegistry, PatchAndUndoFindAHookThatCountsInAProperty) {
  const std::string found = places(check<Counts>().notes());
  EXPECT_TRUE(found.contains("patch Counts.edits") && found.contains("undo Counts.edits")) << found;
}

TEST(CheckRegistry, TheInspectorFindsAGetterThatChangesItsObject) {
  EXPECT_TRUE(places(check<Peeks>().notes()).contains("inspector Peeks.looks"));
}

TEST(CheckRegistry, FindsClassesThatAreNotRegistered) {
  EXPECT_TRUE(finds(check<Party>(), "values Party.leader, values Party.known[0]", "register every class"));
  EXPECT_TRUE(
      finds(check<corpus::Pointers>(), "values Pointers.shape, values Pointers.shapes[0]", "corpus::Shape"));
  // Only its constructor knows of the square.
  const tain::CheckReport report = check<Starts, corpus::Circle>();
  for (const char* const layer : {"text", "json", "binary", "lua", "reload"})
    EXPECT_TRUE(places(report.notes()).contains(std::string(layer) + " Starts.shape"))
        << layer << " in " << report.to_string();
  for (const tain::CheckNote& note : report.notes())
    EXPECT_TRUE(note.message.contains("Square")) << note.message;
}

TEST(CheckRegistry, FindsADefaultThatALoadWouldClamp) {
  EXPECT_TRUE(finds(check<Outside>(),
                    "text Outside.level, json Outside.level, binary Outside.level, lua Outside.level",
                    "notes"));
}

TEST(CheckRegistry, FindsWhatNoServerCanSend) {
  const tain::CheckReport report = check<TooFine>();
  EXPECT_TRUE(finds(report, "replication TooFine.x", "quantized"));
  EXPECT_EQ(places(report.passed_over()), "replication TooFine");
}

TEST(CheckRegistry, AnAdapterThatTakesFewValuesNeedsASample) {
  EXPECT_TRUE(finds(check<Picky>(), "values Picky.value", "give a sample"));
  const tain::CheckReport report = check<Picky>({.samples = {Code<Flaw::picky>{1}}});
  EXPECT_TRUE(report.clean()) << report.to_string();
}

TEST(CheckRegistry, ASampleIsJudgedByItsOwnEquality) {
  EXPECT_TRUE(check<Forgets>().clean());
  EXPECT_TRUE(
      finds(check<Forgets>({.samples = {Forgets{1, 0}, Forgets{1, 2}}}), "clone Forgets", "sample number 2"));
  EXPECT_TRUE(
      finds(check<Forgets>({.samples = {corpus::Item{}}}), "values Item", "no class that was checked"));
}

TEST(CheckRegistry, AClassWithSamplesGetsEachAndNothingElse) {
  Indexed::seen().clear();
  const auto sample = [](std::size_t chosen) { return Indexed{{10, 20, 30, 40, 50, 60}, chosen}; };
  EXPECT_TRUE(check<Indexed>({.samples = {sample(1), sample(3), sample(5)}, .rounds = 1}).clean());
  EXPECT_EQ(Indexed::seen(), (std::set<int>{0, 20, 40, 60}));
}

TEST(CheckRegistry, TheSeedDecidesTheValues) {
  const std::string text = check<Doubles>({.seed = 3}).to_string();
  EXPECT_EQ(check<Doubles>({.seed = 3}).to_string(), text);
  EXPECT_NE(check<Doubles>({.seed = 4}).to_string(), text);
}

TEST(CheckRegistry, VariantsThatLuaCannotTellApartArePassedOver) {
  const tain::CheckReport report = check<Widths>({.rounds = 8});
  EXPECT_TRUE(report.clean()) << report.to_string();
  EXPECT_EQ(places(report.passed_over()), "lua Widths.value");
}

TEST(CheckRegistry, LeavesTheGamesImGuiContextCurrent) {
  ImGuiContext* const own = ImGui::CreateContext();
  EXPECT_TRUE(check<corpus::Item>().clean());
  EXPECT_EQ(ImGui::GetCurrentContext(), own);
  ImGui::DestroyContext(own);
}

}  // namespace check_registry_test
