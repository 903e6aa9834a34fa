// The fields that a build lacks stay with their elements while it edits their lists, or are reported.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <random>

#include "scene/world.hpp"
#include "schema/scratch_folder.hpp"

namespace stage::kept_elements_test {

struct Drop {
  TAIN_CLASS(Drop)
  TAIN_MEMBER(item, saved) std::string item;
  TAIN_MEMBER(count, saved) int count = 1;
};

struct Stack {
  TAIN_CLASS(Stack)
  TAIN_MEMBER(item, saved, as_key) std::string item;
  TAIN_MEMBER(count, saved) int count = 1;
};

struct Hoard : tain::Object {
  TAIN_CLASS(Hoard, tain::bases<tain::Object>, named("Hoard"))
  TAIN_MEMBER(loot, saved) std::vector<Drop> loot;
  TAIN_MEMBER(stock, saved) std::vector<Stack> stock;
  TAIN_MEMBER(hands, saved) std::array<Drop, 2> hands;
};

/// An element as a build with one more field saves it.
std::string cursed(const std::string& item, int count, int curse) {
  return R"({"item":")" + item + R"(","count":)" + std::to_string(count) + R"(,"curse":)" +
         std::to_string(curse) + "}";
}

struct KeptElements : InBothFormats {
  KeptElements() { EXPECT_TRUE(succeeds(registry.add<Hoard>())); }

  Ref<Hoard> open_record(const std::string& record) {
    Ref<Hoard> typed;
    EXPECT_TRUE(succeeds(tain::json::load(
        typed, R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": {)" + record + "}}}", options())));
    return load<Hoard>(save(typed));
  }

  Ref<Hoard> open(const std::string& list, const std::string& elements) {
    return open_record(R"("$type": "Hoard", ")" + list + R"(": [)" + elements + "]");
  }

  /// After a trip through the format.
  std::string text(Ref<Hoard> hoard) {
    return outcome::text_of(tain::json::save(load<Hoard>(save(hoard)), {.pretty = false}));
  }

  tain::Tree record(Ref<Hoard> hoard) {
    tain::Tree scene;
    EXPECT_TRUE(succeeds(tain::json::load(scene, text(hoard))));
    return *scene.find("objects")->find("a");
  }
};
INSTANTIATE_TEST_SUITE_P(Scene, KeptElements, testing::Values(json, binary),
                         testing::PrintToStringParamName());

using testing::HasSubstr;
using testing::Not;

TEST_P(KeptElements, AFieldGoesWithItsErasedElementAndStaysWithAnEditedOne) {
  const Ref<Hoard> hoard = open("loot", cursed("skull", 1, 9) + "," + cursed("coin", 1, 0));
  hoard->loot.erase(hoard->loot.begin());
  hoard->loot[0].count = 30;
  EXPECT_THAT(text(hoard), HasSubstr(R"("loot":[)" + cursed("coin", 30, 0) + "]"));
  EXPECT_THAT(report, Not(HasSubstr("unplaced")));
}

TEST_P(KeptElements, AKeyDecidesWhateverElseIsAlike) {
  const Ref<Hoard> hoard = open("stock", cursed("skull", 1, 9) + "," + cursed("coin", 2, 3));
  hoard->stock[0].item = "gem";
  hoard->stock[1].count = 1;
  EXPECT_THAT(text(hoard), HasSubstr(R"([{"item":"gem","count":1},)" + cursed("coin", 1, 3) + "]"));
}

TEST_P(KeptElements, AnArraysElementsTakeTheirFieldsAlongWhenTheyAreSwapped) {
  const Ref<Hoard> hoard = open("hands", cursed("axe", 1, 9) + "," + cursed("cup", 1, 3));
  std::swap(hoard->hands[0], hoard->hands[1]);
  EXPECT_THAT(text(hoard), HasSubstr(cursed("cup", 1, 3) + "," + cursed("axe", 1, 9)));
}

TEST_P(KeptElements, ErasingOneOfElementsThatAreEqualInAllLosesNothing) {
  const Ref<Hoard> hoard = open("loot", cursed("coin", 1, 4) + "," + cursed("coin", 1, 4));
  hoard->loot.pop_back();
  EXPECT_THAT(tain::unresolved(hoard), testing::IsEmpty());
  EXPECT_THAT(text(hoard), HasSubstr("[" + cursed("coin", 1, 4) + "]"));
}

TEST_P(KeptElements, FieldsWhoseElementCannotBeToldAreSavedApartAndReportedUntilDiscarded) {
  Ref<Hoard> hoard = open("loot", cursed("coin", 1, 9) + R"(,{"item": "coin"},)" + cursed("gem", 1, 2));
  hoard->loot.erase(hoard->loot.begin());
  for (int saves = 0; saves < 3; ++saves) {
    const std::vector<tain::Unresolved> listed = tain::unresolved(hoard);
    ASSERT_EQ(listed.size(), 1U);
    EXPECT_TRUE(listed[0].kind == tain::LoadChange::unplaced && listed[0].object == hoard);
    EXPECT_EQ(listed[0].path + " " + listed[0].name, "loot curse");
    EXPECT_THAT(listed[0].reason, HasSubstr(R"(it was 9 in the element [0] item "coin", count 1)"));
    hoard = load<Hoard>(save(hoard));
    EXPECT_THAT(report, HasSubstr("unplaced objects[a]: "));
  }
  ASSERT_TRUE(succeeds(tain::discard_unplaced(hoard)));
  EXPECT_THAT(text(hoard), HasSubstr(R"("loot":[{"item":"coin","count":1},)" + cursed("gem", 1, 2) + "]"));
  EXPECT_THAT(report, Not(HasSubstr("unplaced")));
}

TEST_P(KeptElements, ThoseInAnInstancesOwnElementsBecomeALostOverride) {
  files["hoard"] = save(heap.create<Hoard>());
  Ref<Hoard> hoard =
      open_record(R"("$prefab": "hoard", "overrides": [{"insert": "loot[0]", "value": )" +
                  cursed("coin", 1, 9) + R"(}, {"insert": "loot[1]", "value": {"item": "coin"}}])");
  hoard->loot.pop_back();
  hoard = load<Hoard>(save(hoard));
  EXPECT_THAT(report, HasSubstr("unplaced objects[a]: "));
  EXPECT_THAT(text(hoard),
              testing::AllOf(HasSubstr(R"("list":"loot")"), HasSubstr(R"("field":"curse","value":9)"),
                             Not(HasSubstr(R"("curse":9)"))));
  ASSERT_TRUE(succeeds(prefabs.revert(hoard, "$unplaced")));
  EXPECT_THAT(text(hoard), Not(HasSubstr("curse")));
  EXPECT_EQ(hoard->loot.size(), 1U);
}

TEST_P(KeptElements, AnInsertThatLeavesOutItsDefaultsDoesNotGetTheFieldOfItsTwin) {
  files["hoard"] = save(heap.create<Hoard>());
  Ref<Hoard> hoard;
  ASSERT_TRUE(succeeds(tain::json::load(hoard, R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": {
      "$prefab": "hoard", "overrides": [{"insert": "loot[0]", "value": {"item": "coin", "curse": 9}},
                                        {"insert": "loot[1]", "value": {"item": "coin"}}]}}})",
                                        options())));
  EXPECT_THAT(text(hoard), testing::AllOf(HasSubstr(R"("curse":9)"), Not(HasSubstr("unplaced"))));
  hoard->loot.erase(hoard->loot.begin());
  EXPECT_THAT(text(hoard),
              testing::AllOf(HasSubstr(R"("field":"curse","value":9)"), Not(HasSubstr(R"("curse":9)"))));
}

TEST_P(KeptElements, TheGoldenFileKeepsTheUnplacedFieldsOfAnObjectAndAnInstance) {
  files["hoard"] = save(heap.create<Hoard>());
  const std::filesystem::path golden = TAIN_TEST_DIR "/scene/golden";
  const std::string stored =
      scratch::contents(golden / (format.load == json.load ? "unplaced-1.json" : "unplaced-1.bin"));
  std::vector<Ref<Hoard>> hoards;
  const auto loaded = format.load(hoards, stored, options());
  ASSERT_TRUE(succeeds(loaded));
  EXPECT_THAT(loaded->to_string(),
              testing::AllOf(HasSubstr("unplaced objects[a]: "), HasSubstr("unplaced objects[b]: ")));
  EXPECT_THAT(tain::unresolved(hoards).at(0).reason,
              HasSubstr(R"(it was 9 in the element [0] item "coin", count 1)"));
  EXPECT_EQ(as_json(hoards), scratch::contents(golden / "unplaced-1.json"));
  EXPECT_EQ(save(hoards), stored);
}

TEST_P(KeptElements, AFieldInAnOverriddenValueStaysWithItsElementOrIsReported) {
  const Ref<Hoard> original = heap.create<Hoard>();
  original->loot = {{"skull", 1}, {"coin", 2}};
  files["hoard"] = save(original);
  const Ref<Hoard> hoard = open_record(R"("$prefab": "hoard", "overrides": [{"set": "loot[0]", "value": )" +
                                       cursed("skull", 5, 9) + "}]");
  hoard->loot.insert(hoard->loot.begin(), {"gem", 7});
  EXPECT_THAT(text(hoard),
              testing::AllOf(HasSubstr(cursed("skull", 5, 9)), Not(HasSubstr(cursed("gem", 7, 9)))));
  hoard->loot[1] = {"bone", 8};
  EXPECT_THAT(text(hoard),
              testing::AllOf(HasSubstr(R"("field":"curse","value":9)"), Not(HasSubstr(R"("curse":9)"))));
}

/// The model knows each element by its curse, which this build cannot see. A new one has 0.
template <class Element>
void edit_at_random(KeptElements& world, std::vector<Element> Hoard::* member, const std::string& name,
                    std::mt19937& random, int& found, int& apart) {
  const auto below = [&](std::size_t count) { return random() % count; };
  const bool has_keys = name == "stock";
  // No count is given twice, unless to twins: an element that is made just like a former one is that one.
  int next = 0;
  std::vector<int> curses;
  std::string elements;
  for (int i = 1, size = 1 + static_cast<int>(below(8)), item = 0; i <= size; ++i) {
    if (has_keys || i == 1 || below(4) != 0) item = ++next;
    elements += (i > 1 ? "," : "") + cursed("i" + std::to_string(item), item, i);
    curses.push_back(i);
  }
  const Ref<Hoard> hoard = world.open(name, elements);
  std::vector<Element>& list = (*hoard).*member;
  const std::vector<Element> loaded = list;
  for (std::size_t edits = 1 + below(4); edits > 0 && !list.empty(); --edits) {
    const std::size_t at = below(list.size());
    const std::size_t other = below(list.size());
    const auto offset = static_cast<std::ptrdiff_t>(at);
    if (const std::size_t what = below(4); what == 0) {
      list.erase(list.begin() + offset);
      curses.erase(curses.begin() + offset);
    } else if (++next; what == 1) {
      list.insert(list.begin() + offset, {"i" + std::to_string(next), next});
      curses.insert(curses.begin() + offset, 0);
    } else if (what == 2) {
      list[at].count = next;
    } else {
      std::swap(list[at], list[other]);
      std::swap(curses[at], curses[other]);
    }
  }
  const tain::Tree record = world.record(hoard);
  std::set<int> unplaced;
  if (const tain::Tree* const entries = record.find("$unplaced")) {
    for (const tain::Tree& entry : entries->items()) unplaced.insert(entry.find("value")->as<int>().value());
  }
  EXPECT_EQ(world.report.contains("unplaced"), !unplaced.empty());
  EXPECT_TRUE(unplaced.empty() || !has_keys);
  for (std::size_t i = 0; i < list.size(); ++i) {
    const tain::Tree* const field = record.find(name)->items()[i].find("curse");
    const int curse = field != nullptr ? field->as<int>().value() : 0;
    const auto twins = std::ranges::count(loaded, list[i].item, &Element::item);
    if (twins > 1) {
      // Nothing shows that twins have changed places.
      EXPECT_TRUE(curse == 0 || loaded[static_cast<std::size_t>(curse - 1)].item == list[i].item) << i;
      EXPECT_TRUE(curse != 0 || !unplaced.empty()) << i;
    } else {
      EXPECT_TRUE(curse == curses[i] || (curse == 0 && unplaced.contains(curses[i])))
          << i << " has " << curse;
    }
    found += curse != 0 ? 1 : 0;
  }
  apart += static_cast<int>(unplaced.size());
}

TEST_P(KeptElements, AfterRandomEditsEachFieldIsWithItsElementOrReported) {
  int found = 0;
  int apart = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    edit_at_random(*this, &Hoard::loot, "loot", random, found, apart);
    edit_at_random(*this, &Hoard::stock, "stock", random, found, apart);
  }
  EXPECT_GT(apart, 0);
  EXPECT_GT(found, 5 * apart);
}

}  // namespace stage::kept_elements_test
