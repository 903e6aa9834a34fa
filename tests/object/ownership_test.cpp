// Calls whose arguments or results own something: nothing dangles, and no object is swapped for its clone.

#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tain/tain.hpp>
#include <utility>
#include <vector>

#include "object/outcome.hpp"

namespace stable {

using namespace tain::annotations;
using outcome::error_of;
using testing::HasSubstr;
using Texts = std::vector<std::string_view>;

struct Feed {
  int oats = 0;
};
TAIN_DESCRIBE(Feed, oats)

struct Store {
  std::map<int, std::vector<Feed>> bins;
};
TAIN_DESCRIBE(Store, bins)

struct Mount : tain::Object {
  TAIN_CLASS(Mount)
};

struct Pony : Mount {
  TAIN_CLASS(Pony, bases<Mount>)
};

struct Groom {
  TAIN_CLASS(Groom)
  TAIN_MEMBER(last, callable) const Feed& last(const Store& store) const { return store.bins.at(1).back(); }
  TAIN_MEMBER(own, callable) const Feed& own(const Store& /*unused*/) const { return feed; }
  TAIN_MEMBER(echo, callable) tain::View echo(tain::View value) const { return value; }
  TAIN_MEMBER(keep, callable) void keep(std::unique_ptr<Mount> mount) { kept = std::move(mount); }
  TAIN_MEMBER(share, callable) void share(const std::shared_ptr<Mount>& mount) { kept = mount; }
  TAIN_MEMBER(breed, callable) std::unique_ptr<Pony> breed() const { return tain::make_unique<Pony>(); }
  TAIN_MEMBER(foal, callable) Pony foal() const { return {}; }

  TAIN_MEMBER(herd, callable) static std::vector<std::unique_ptr<Feed>> herd(std::size_t size) {
    return std::vector<std::unique_ptr<Feed>>(size);
  }

  Feed feed;
  std::shared_ptr<Mount> kept;
};

TEST(Ownership, AReferenceDeepInsideAConvertedArgumentComesBackAsACopy) {
  Groom groom;
  const Texts store{"{bins={1=[{oats=3}, {oats=7}]}}"};
  const auto inside = tain::call_text(groom, "last", store);
  ASSERT_EQ(error_of(inside), "no error");
  ASSERT_NE(inside->get_if<Feed>(), nullptr);
  EXPECT_EQ(inside->get_if<Feed>()->oats, 7);
  const auto outside = tain::call_text(groom, "own", store);
  ASSERT_NE(outside->get_if<tain::View>(), nullptr);
  EXPECT_EQ(outside->get_if<tain::View>()->address(), &groom.feed);
}

TEST(Ownership, AViewOfALiteralComesBackAsACopy) {
  Groom groom;
  const auto echoed = tain::call<tain::Value>(groom, "echo", "hay");
  ASSERT_NE(echoed->get_if<std::string>(), nullptr);
  EXPECT_EQ(*echoed->get_if<std::string>(), "hay");
  EXPECT_THAT(error_of(tain::call<tain::View>(groom, "echo", "hay")), HasSubstr("ask for a copy"));
}

TEST(Ownership, APointerThatCppWouldMoveOrShareIsNotCloned) {
  Groom groom;
  const std::shared_ptr<Pony> shared = tain::make_shared<Pony>();
  EXPECT_THAT(error_of(tain::call(groom, "keep", tain::make_unique<Pony>())),
              HasSubstr("make it a unique_ptr<stable::Mount> first"));
  EXPECT_THAT(error_of(tain::call(groom, "share", shared)), HasSubstr("would be cloned"));
  EXPECT_THAT(error_of(tain::call<std::unique_ptr<Mount>>(groom, "breed")), HasSubstr("does not return"));
  EXPECT_EQ(groom.kept, nullptr);
  ASSERT_TRUE(tain::call(groom, "share", std::shared_ptr<Mount>(shared)));
  EXPECT_EQ(groom.kept, shared);
}

TEST(Ownership, AVariableForATakeParameterConvertsAsItIsCloned) {
  Groom groom;
  const std::unique_ptr<Pony> pony = tain::make_unique<Pony>();
  ASSERT_TRUE(tain::call(groom, "keep", pony));
  EXPECT_NE(groom.kept.get(), pony.get());
  EXPECT_TRUE(tain::is_a<Pony>(*groom.kept));
}

TEST(Ownership, AContainerThatOnlyMovesCanBeAskedFor) {
  Groom groom;
  EXPECT_EQ(tain::call<std::vector<std::unique_ptr<Feed>>>(groom, "herd", 3)->size(), 3U);
}

TEST(Ownership, AnObjectReturnedIntoAValueKnowsItsType) {
  Groom groom;
  const auto foal = tain::call_views(groom, "foal", {});
  ASSERT_TRUE(foal);
  EXPECT_EQ(tain::type_of(*foal->get_if<Mount>()).name(), "stable::Pony");
}

}  // namespace stable
