// Tree, the untyped value.

#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace tree_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

std::string literal(const tain::Tree& tree) { return text_of(tain::get_text(tree, "")); }

TEST(Tree, KeepsKeysInOrderThroughSetAndErase) {
  tain::Tree tree;
  tree.set("b", 1);
  tree.set("a", "two");
  tree.set("c", true);
  tree.set("b", 0.5);
  EXPECT_EQ(literal(tree), R"({b=0.5, a="two", c=true})");
  EXPECT_TRUE(tree.erase("b"));
  EXPECT_FALSE(tree.erase("b"));
  EXPECT_EQ(literal(tree), R"({a="two", c=true})");
  EXPECT_EQ(tree.find("c")->kind(), tain::TreeKind::boolean);
  EXPECT_EQ(tree.find("z"), nullptr);
}

TEST(Tree, CanBeAssignedAPartOfItself) {
  tain::Tree tree;
  tree.set("outer", tain::Tree()).set("inner", tain::Tree()).push_back(1);
  tain::Tree& outer = *tree.find("outer");
  outer = *outer.find("inner");
  EXPECT_EQ(literal(tree), "{outer=[1]}");
  tree.set("copy", outer);
  EXPECT_EQ(literal(tree), "{outer=[1], copy=[1]}");
}

TEST(Tree, ReadsAsATypeExactlyOrNotAtAll) {
  const tain::Tree tree = full_tree();
  EXPECT_EQ(tree.find("id")->as<std::uint64_t>(), UINT64_MAX);
  EXPECT_TRUE(fails(tree.find("id")->as<int>(), out_of_range, "id: "));
  EXPECT_TRUE(fails(tree.find("list")->as<int>(), wrong_type, "found a list"));
  tain::Tree item;
  item.set("name", "rope");
  EXPECT_EQ(item.as<Item>(), (Item{"rope", 1}));
  item.set("weight", 2);
  EXPECT_TRUE(fails(item.as<Item>(), not_found, "weight"));
}

TEST(Tree, AsAPropertyTakesAnyLiteral) {
  Adapted adapted;
  EXPECT_TRUE(succeeds(tain::set_text(adapted, "extra", R"({a=[1.10, "1", word, null], "b c"={}})")));
  EXPECT_EQ(literal(adapted.extra), R"({a=[1.10, "1", "word", null], "b c"={}})");
  EXPECT_TRUE(fails(tain::set_text(adapted, "extra", "{a="), bad_syntax));
  EXPECT_TRUE(succeeds(tain::set(adapted, "extra", nullptr)));
  EXPECT_EQ(adapted.extra.kind(), tain::TreeKind::null);
}

}  // namespace tree_test
