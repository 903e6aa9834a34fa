// Elements are found by key in paths, and by the one matching in lists that have changed.

#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <vector>

#include <tain/tain.hpp>

#include <tain/detail/value/element_match.hpp>

#include "support/outcome.hpp"

namespace value_element_test {

using namespace tain::annotations;
using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;
using tain::detail::ElementPrint;

struct Drop {
  TAIN_CLASS(Drop)
  TAIN_MEMBER(item, editable, saved, as_key) std::string item;
  TAIN_MEMBER(count, editable, saved) int count = 1;
};

struct NewDrop {
  TAIN_CLASS(NewDrop)
  TAIN_MEMBER(curse, saved) int curse = 4;
  TAIN_MEMBER(amount, saved, renamed_from("count")) double amount = 1;
  TAIN_MEMBER(item, saved) std::string item;
};

struct Chest {
  TAIN_CLASS(Chest)
  TAIN_MEMBER(loot, editable) std::vector<Drop> loot;
  TAIN_MEMBER(numbers, editable) std::vector<int> numbers;
};

TEST(KeyStep, NamesAnElementWhereverItIs) {
  Chest chest{{{"bone", 1}, {"coin", 3}, {"iron ore", 4}, {"a]\"b", 6}, {"", 7}}, {1}};
  ASSERT_TRUE(succeeds(tain::set(chest, "loot[item=coin].count", 5)));
  EXPECT_EQ(chest.loot[1].count, 5);
  EXPECT_EQ(tain::get<int>(chest, "loot[ item = iron ore ].count").value_or(0), 4);
  EXPECT_EQ(tain::get<int>(chest, R"(loot[item="a]\"b"].count)").value_or(0), 6);
  EXPECT_EQ(tain::get<int>(chest, R"(loot[item=""].count)").value_or(0), 7);
  EXPECT_TRUE(fails(tain::set(chest, "loot[item=gem].count", 5), ErrorCode::not_found, R"(is "gem")"));
  EXPECT_TRUE(fails(tain::get_text(chest, "loot[count=5]"), ErrorCode::not_found, R"(is "item", not)"));
  EXPECT_TRUE(fails(tain::get_text(chest, "numbers[x=1]"), ErrorCode::not_found, "as_key"));
  chest.loot[0].item = "coin";
  EXPECT_TRUE(fails(tain::set(chest, "loot[item=coin].count", 9), ErrorCode::ambiguous, "2 elements"));
  EXPECT_EQ(chest.loot[0].count + chest.loot[1].count, 6);
}

/// `a1` is an element with the item "a" and the count 1. It gives each old element's position, or `-`.
std::string matched(const char* then, const char* now, std::string_view key = {}) {
  const auto prints = [&](const char* list) {
    std::vector<ElementPrint> all;
    std::istringstream words(list);
    for (std::string word; words >> word;) {
      tain::Tree tree;
      tree.set("item", word.substr(0, 1));
      tree.set("count", std::stoi(word.substr(1)));
      all.push_back(tain::detail::print_of(tree, key));
    }
    return all;
  };
  std::string text;
  for (const std::size_t at : tain::detail::match_elements(prints(then), prints(now)))
    text += at == tain::detail::nowhere ? "-" : std::to_string(at);
  return text;
}

TEST(ElementMatch, FollowsShiftsMovesAndEditsInPlace) {
  EXPECT_EQ(matched("a1 b2", "x1 a1 b2"), "12");
  EXPECT_EQ(matched("a1 b2 c3", "c3 b2 a1"), "210");
  EXPECT_EQ(matched("a1 b2", "x1 b7 a9"), "21");
  EXPECT_EQ(matched("a1 b2 c3", "x0 a1 y2 c3"), "123");
  EXPECT_EQ(matched("a1 a1 a1", "a1 a2 a1"), "012");
  EXPECT_EQ(matched("a1 a1", "x1 a1 a1"), "12");
  EXPECT_EQ(matched("a1 b2 a1", "b2 a1"), "-01");
  EXPECT_EQ(matched("a1 a1 b2", "b2 a1 a1"), "120");
}

TEST(ElementMatch, GivesNothingForWhatIsGoneOrAmbiguous) {
  EXPECT_EQ(matched("a1 b1", "b30"), "-0");
  EXPECT_EQ(matched("a1 b1", "b2 c1"), "-0");
  EXPECT_EQ(matched("a3 b1", "x9 b1"), "-1");
  EXPECT_EQ(matched("a1 a1", "a1"), "--");
  EXPECT_EQ(matched("a1", "a1 a1"), "-");
  EXPECT_EQ(matched("a1 a2", "a3"), "--");
}

TEST(ElementMatch, AKeyOutweighsAllElse) {
  EXPECT_EQ(matched("a1 b2", "x1 b2", "item"), "-1");
  EXPECT_EQ(matched("a1 a2 b3", "b4 a2 a1", "item"), "210");
}

TEST(ElementPrint, IsTheSameOnEveryPlatformAndAfterOrdinaryChangesOfItsClass) {
  tain::detail::ElementPrinter print({.saved_only = true});
  const Drop drop{"coin", 3};
  const NewDrop later{.amount = 3, .item = "coin"};
  EXPECT_EQ(print(tain::type_of<Drop>(), &drop).whole(), print(tain::type_of<NewDrop>(), &later).whole());
  EXPECT_EQ(tain::detail::stable_hash("a"), 0xaf63dc4c8601ec8cU);  // FNV-1a
}

}  // namespace value_element_test
