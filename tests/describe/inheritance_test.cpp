// What a class takes from its bases.

#include <gtest/gtest.h>

#include "describe/specimens.hpp"
#include "support/tables.hpp"

namespace inheritance_test {

using namespace specimens;
using namespace tables;

TEST(Inheritance, BasesComeFirstInTheirDeclaredOrder) {
  EXPECT_EQ(property_names<Sprite>(), (Names{"label", "depth", "uses", "frame"}));
  const auto parents = tain::type_of<Sprite>().bases();
  ASSERT_EQ(parents.size(), 3U);
  EXPECT_EQ(parents[0].type().name(), "specimens::Labelled");
  EXPECT_EQ(parents[2].type().name(), "specimens::Counted");
}

TEST(Inheritance, MembersOfEveryBaseAreFoundAtAnyDepth) {
  const Banner banner{};
  const Sprite& sprite = banner;
  EXPECT_EQ(property<Banner>("y").get_if<float>(banner), &banner.y);
  EXPECT_EQ(property<Banner>("label").get_if<char[5]>(banner), &banner.label);
  EXPECT_EQ(property<Banner>("depth").get_if<double>(banner), &sprite.depth);
  EXPECT_EQ(property<Banner>("uses").get_if<int>(banner), banner.counted_uses());
}

TEST(Inheritance, AHidingMemberLivesUnderItsOtherName) {
  const Banner banner{};
  EXPECT_EQ(property<Banner>("banner_depth").get_if<int>(banner), &banner.depth);
}

TEST(Inheritance, ABasesHandleWorksOnADerivedObject) {
  const Banner banner{};
  EXPECT_EQ(property<Sprite>("frame").get_if<int>(banner), &banner.frame);
  EXPECT_EQ(property<Wallet>("coins").get_if<int>(banner), nullptr);
}

struct Solid final : Shaded {
  [[nodiscard]] int draw() const override { return 0; }
};

TEST(Inheritance, AnAbstractClassHasATableAndCannotBeMade) {
  const Solid solid;
  const Shaded& shaded = solid;
  EXPECT_FALSE(tain::type_of<Shaded>().is_default_constructible());
  EXPECT_TRUE(tain::type_of<Sprite>().is_default_constructible());
  EXPECT_EQ(property<Shaded>("label").get_if<char[5]>(shaded), &solid.label);
}

TEST(Inheritance, DerivesFromLooksThroughEveryBase) {
  EXPECT_TRUE(tain::type_of<Banner>().derives_from(tain::type_of<Drawable>()));
  EXPECT_TRUE(tain::type_of<Banner>().derives_from(tain::type_of<Banner>()));
  EXPECT_FALSE(tain::type_of<Drawable>().derives_from(tain::type_of<Banner>()));
}

TEST(Inheritance, FunctionsComeAlong) {
  EXPECT_EQ(names_in(tain::type_of<Banner>().functions()), Names{"draw"});
}

struct Purse : Wallet {
  TAIN_CLASS(Purse, bases<Wallet>)
  TAIN_MEMBER(clasp, replicated) bool clasp = false;
};

TEST(Inheritance, AClassHandsItsFlagsOnlyToItsOwnMembers) {
  EXPECT_EQ(flags_of(property<Purse>("coins")), "editable saved");
  EXPECT_EQ(flags_of(property<Purse>("clasp")), "replicated");
  EXPECT_FALSE(tain::type_of<Purse>().has(saved));
}

struct Listener {
  virtual ~Listener() = default;
};

struct Radio : virtual Listener, Counted {
  TAIN_CLASS(Radio, bases<Counted>)
  TAIN_MEMBER(volume, saved) int volume = 0;
};

TEST(Inheritance, AVirtualBaseWithNothingToDescribeIsNoObstacle) {
  const Radio radio;
  EXPECT_EQ(property<Radio>("uses").get_if<int>(radio), &radio.uses);
  EXPECT_EQ(property<Radio>("volume").get_if<int>(radio), &radio.volume);
}

TEST(Templates, EachInstanceHasItsOwnTable) {
  const Stack<double, 3> stack;
  const tain::Property& top = property<Stack<double, 3>>("top");
  EXPECT_EQ(top.get_if<int>(stack), &stack.top);
  EXPECT_EQ(top.get_if<int>(Stack<Vec3>{}), nullptr);
  EXPECT_EQ(property<Stack<Vec3>>("items").type().name(), "specimens::Vec3[2]");
}

TEST(Templates, MayDeriveFromTheirArgument) {
  EXPECT_EQ(property_names<Tagged<Counted>>(), (Names{"uses", "tag"}));
}

}  // namespace inheritance_test
