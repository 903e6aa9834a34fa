// Views of an object's parts, by path and through a property.

#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <memory>
#include <utility>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace view_at_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

const void* address_at(tain::View object, std::string_view path) {
  const tain::Result<tain::View> view = tain::view_at(object, path);
  EXPECT_TRUE(succeeds(view));
  return view ? view->address() : nullptr;
}

TEST(ViewAt, GivesThePartItself) {
  Everything all = full();
  EXPECT_EQ(address_at(all, ""), &all);
  EXPECT_EQ(address_at(all, "lists.items[2]"), &all.lists.items[2]);
  EXPECT_EQ(address_at(all, "maps.slots[10].count"), &all.maps.slots[10].count);
  EXPECT_EQ(address_at(all, "choices.choice.y"), &std::get<Vec3>(all.choices.choice).y);
  EXPECT_EQ(address_at(all, "pointers.shape.radius"), &tain::cast<Circle>(all.pointers.shape.get())->radius);
  EXPECT_EQ(address_at(all, "adapted.delay"), &all.adapted.delay);
  tain::view_at(all, "lists.items[2]")->get_if<Item>()->count = 40;
  EXPECT_EQ(all.lists.items[2].count, 40);
}

TEST(ViewAt, IsConstWhereAReferenceWouldBe) {
  Everything all = full();
  EXPECT_TRUE(tain::view_at(all, "lists.colours")->is_writable());
  EXPECT_FALSE(tain::view_at(all, "lists.colours[0]")->is_writable());
  EXPECT_FALSE(tain::view_at(std::as_const(all), "health")->is_writable());
  auto shared = std::make_shared<const Vec3>();
  EXPECT_FALSE(tain::view_at(shared, "x")->is_writable());
}

TEST(ViewAt, SaysWhyAValueHasNoAddress) {
  Everything all = full();
  EXPECT_TRUE(fails(tain::view_at(all, "mass"), unsupported,
                    "Everything.mass has no address: mass is a getter; use get and set"));
  EXPECT_TRUE(fails(tain::view_at(all, "unaddressed.small"), unsupported, "small is a bit-field"));
  EXPECT_TRUE(
      fails(tain::view_at(all, "unaddressed.packed.weight"), unsupported, "weight is a packed member"));
  EXPECT_TRUE(fails(tain::view_at(all, "unaddressed.bits[0]"), unsupported, "a copy that the adapter of"));
}

TEST(ViewAt, FailsAsGetDoesAndAddsNothing) {
  Everything all = full();
  for (const char* path : {"helth", "lists.items[9]", "maps.slots[3].count", "choices.choice[i32]",
                           "pointers.shapes[1].at", "lists..items"}) {
    const auto expected = tain::get_text(all, path);
    ASSERT_FALSE(expected) << path;
    EXPECT_TRUE(fails(tain::view_at(all, path), expected.error().code(), expected.error().message()));
  }
  EXPECT_TRUE(fails(tain::view_at({}, "health"), not_found));
  EXPECT_TRUE(all == full());
}

TEST(PropertyView, GivesTheMemberOfItsOwnClassOrADerivedOne) {
  static_assert(tain::type_of<Vec3>().properties()[2].offset() == offsetof(Vec3, z));
  const auto circle = tain::make_unique<Circle>();
  const tain::Property& at = *tain::type_of<Shape>().find_property("at");
  EXPECT_EQ(at.view(*circle).get_if<Vec3>(), &circle->at);
  EXPECT_FALSE(at.view(std::as_const(*circle)).is_writable());
  EXPECT_FALSE(at.view(Player{}));
  EXPECT_FALSE(at.view({}));

  const tain::Property& mass = *tain::type_of<Heavy>().find_property("mass");
  EXPECT_EQ(mass.offset(), std::nullopt);
  EXPECT_FALSE(mass.view(Heavy{}));
}

}  // namespace view_at_test
