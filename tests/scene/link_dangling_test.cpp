// Links that a class's own table does not show, or that are hard to change, never dangle.
#include <gtest/gtest.h>

#include <version>
#ifdef __cpp_lib_flat_map
#include <flat_map>
#endif

#include <tain/json.hpp>
#include <tain/scene.hpp>

#include "scene/link_fixtures.hpp"

namespace stage::link_dangling_test {

using namespace linked;

/// Its adapter takes no rope that is loose.
struct Anchor {
  const Body* boat = nullptr;
};

}  // namespace stage::link_dangling_test

template <>
struct tain::Adapter<stage::link_dangling_test::Anchor> {
  using Anchor = stage::link_dangling_test::Anchor;
  using Form = stage::linked::Rope;
  static Form to_form(const Anchor& anchor) { return {anchor.boat}; }
  static tain::Result<Anchor> from_form(Form rope) {
    if (rope.end != nullptr) return Anchor{rope.end};
    return std::unexpected(tain::Error(tain::ErrorCode::out_of_range, "it must hold a boat"));
  }
};

namespace stage::link_dangling_test {

struct Bay : tain::Object {
  TAIN_CLASS(Bay, tain::bases<tain::Object>)
  TAIN_MEMBER(buoys, saved, editable) std::vector<Spot> buoys;
};

struct Chart {
  TAIN_CLASS(Chart)
  TAIN_MEMBER(buoy, saved, editable, as_link) Spot* buoy = nullptr;
};

struct Cabin : tain::Object {
  TAIN_CLASS(Cabin, tain::bases<tain::Object>)
  TAIN_MEMBER(charts, saved, editable) std::vector<Chart> charts;
};

struct Gear : tain::Object {
  TAIN_CLASS(Gear, tain::bases<tain::Object>)
};

struct Compass : Gear {
  TAIN_CLASS(Compass, tain::bases<Gear>)
  TAIN_MEMBER(chart, saved, editable) Chart chart;
};

struct Locker : tain::Object {
  TAIN_CLASS(Locker, tain::bases<tain::Object>)
  TAIN_MEMBER(gear, saved, editable) std::unique_ptr<Gear> gear;
};

/// `link` lies in another object of the heap, which has no History.
void expect_kept_by_patches(tain::Heap& heap, Spot*& link) {
  const Root<Bay> bay(heap.create<Bay>());
  bay->buoys = {{1}, {2}};
  link = &bay->buoys[1];
  const auto change_to = [&](std::vector<Spot> buoys) {
    const Root<Bay> wanted(heap.create<Bay>());
    wanted->buoys = std::move(buoys);
    ASSERT_TRUE(succeeds(tain::apply(*bay, tain::diff(*bay, *wanted).value())));
  };
  change_to({{2}});
  EXPECT_TRUE(link == bay->buoys.data());
  change_to({});
  EXPECT_TRUE(link == nullptr);
}

TEST(LinkDangling, APatchKeepsTheLinksInAnotherObjectsList) {
  tain::Heap heap;
  const Root<Cabin> cabin(heap.create<Cabin>());
  expect_kept_by_patches(heap, cabin->charts.emplace_back().buoy);
}

TEST(LinkDangling, APatchKeepsTheLinksThatOnlyADerivedClassHas) {
  tain::Heap heap;
  const Root<Locker> locker(heap.create<Locker>());
  locker->gear = tain::make_unique<Compass>();
  expect_kept_by_patches(heap, static_cast<Compass&>(*locker->gear).chart.buoy);
}

struct Quay {
  TAIN_CLASS(Quay)
  TAIN_MEMBER(length, saved) int length = 0;
  TAIN_MEMBER(ropes, editable) std::vector<Rope> ropes;
};

struct Port {
  TAIN_CLASS(Port)
  TAIN_MEMBER(boats, saved) std::vector<Body> boats;
  TAIN_MEMBER(quay, saved) Quay quay;
};

TEST(LinkDangling, ALoadClearsTheLinksInAListThatIsNotSaved) {
  Port port;
  port.boats = {body("skiff")};
  port.quay.ropes = {{port.boats.data()}};
  EXPECT_TRUE(
      notes_of(tain::json::load(port, R"({"boats": [], "quay": {"length": 1}})")).starts_with("dangling"));
  EXPECT_TRUE(port.quay.ropes.at(0).end == nullptr);
}

struct Mooring {
  TAIN_CLASS(Mooring)
  TAIN_MEMBER(boats, saved, editable) std::vector<Body> boats;
  TAIN_MEMBER(anchor, editable) Anchor anchor;

  void moor() {
    boats = {body("skiff")};
    anchor.boat = boats.data();
  }
};

TEST(LinkDangling, AFormThatIsRefusedIsResetAndReported) {
  Mooring mooring;
  mooring.moor();
  const tain::Result<void> set = tain::set_text(mooring, "boats", "[]");
  ASSERT_FALSE(set);
  EXPECT_TRUE(set.error().message().contains("it must hold a boat")) << set.error().message();
  EXPECT_TRUE(mooring.anchor.boat == nullptr);

  mooring.moor();
  EXPECT_TRUE(notes_of(tain::json::load(mooring, R"({"boats": []})")).contains("it must hold a boat"));
  EXPECT_TRUE(mooring.anchor.boat == nullptr);

  Mooring loose;
  loose.boats = {body("skiff")};
  const tain::Patch patch = tain::diff(loose, Mooring()).value();
  mooring.moor();
  EXPECT_TRUE(notes_of(tain::apply(mooring, patch)).contains("it must hold a boat"));
  EXPECT_TRUE(mooring.anchor.boat == nullptr);
}

#ifdef __cpp_lib_flat_map
struct Sea {};

class Light {
 public:
  TAIN_CLASS(Light)
  explicit Light(std::string text) : name(std::move(text)) {}
  TAIN_MEMBER(make, as_factory) static Light make(Sea& /*sea*/) { return Light(""); }
  TAIN_MEMBER(name, saved, editable) std::string name;
};

struct Coast {
  TAIN_CLASS(Coast)
  using Lights = std::flat_map<Spot*, Light>;
  TAIN_MEMBER(rocks, saved, editable) std::vector<Spot> rocks;
  TAIN_MEMBER(cape, saved, editable) Spot cape;
  TAIN_MEMBER(lights, saved, editable, as_link) Lights lights;
};

TEST(LinkDangling, AFlatMapKeepsItsValuesWithoutTheirFactory) {
  Coast coast;
  coast.rocks = {{1}};
  coast.lights.emplace(coast.rocks.data(), Light("red"));
  coast.lights.emplace(&coast.cape, Light("white"));
  ASSERT_TRUE(succeeds(tain::set_text(coast, "rocks", "[]")));
  ASSERT_EQ(coast.lights.size(), 1U);
  EXPECT_EQ(coast.lights.at(&coast.cape).name, "white");
}
#endif

}  // namespace stage::link_dangling_test
