// An engine's classes that point at each other with raw pointers.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tain/heap.hpp>
#include <tain/tain.hpp>
#include <unordered_set>
#include <utility>
#include <vector>

#include "support/outcome.hpp"

namespace stage::linked {

using namespace tain::annotations;
using outcome::succeeds;
using tain::Ref;
using tain::Root;

struct Body;

struct Spot {
  TAIN_CLASS(Spot)
  TAIN_MEMBER(x, saved, editable) int x = 0;
};

struct Listener {
  TAIN_CLASS(Listener)
  TAIN_MEMBER(volume, saved, editable) int volume = 0;
};

/// Its class is only declared here.
struct Rope {
  TAIN_CLASS(Rope)
  TAIN_MEMBER(end, saved, editable, as_link) const Body* end = nullptr;
};

struct Named {
  TAIN_CLASS(Named)
  TAIN_MEMBER(name, saved, editable) std::string name;
};

struct Body : Named, Listener {
  TAIN_CLASS(Body, tain::bases<Named, Listener>)
  TAIN_MEMBER(spot, saved, editable) Spot spot;
  TAIN_MEMBER(parent, saved, editable, as_link, renamed_from("owner")) Body* parent = nullptr;
  TAIN_MEMBER(children, saved, editable, as_link) std::vector<Body*> children;

  TAIN_MEMBER(aim, saved, editable, as_link, getter("aim")) Spot* aim() const { return aim_; }
  TAIN_MEMBER(set_aim, setter("aim")) void set_aim(Spot* spot) {
    aim_ = spot;
    if (spot != nullptr) shown.push_back(spot);
  }

  TAIN_MEMBER(loaded, after_load) void loaded() { parents_name = parent != nullptr ? parent->name : ""; }

  // What its setter and its hook saw.
  std::vector<const Spot*> shown;
  std::string parents_name;

 private:
  Spot* aim_ = nullptr;
};

struct Yard {
  TAIN_CLASS(Yard)
  TAIN_MEMBER(self, saved, editable, as_link) Yard* self = nullptr;
  TAIN_MEMBER(chosen, saved, editable, as_link) Body* chosen = nullptr;
  TAIN_MEMBER(ear, saved, editable, as_link) Listener* ear = nullptr;
  TAIN_MEMBER(hero, saved, editable) Body hero;
  TAIN_MEMBER(crowd, saved, editable) std::vector<Body> crowd;
  TAIN_MEMBER(owned, saved, editable) std::vector<std::unique_ptr<Body>> owned;
  TAIN_MEMBER(shared, saved, editable) std::vector<std::shared_ptr<Body>> shared;
  TAIN_MEMBER(marks, saved, editable) std::map<std::string, Spot> marks;
  TAIN_MEMBER(home, saved, editable) std::optional<Spot> home;
  TAIN_MEMBER(ropes, saved, editable) std::vector<Rope> ropes;
  TAIN_MEMBER(awake, saved, editable, as_link) std::unordered_set<Body*> awake;
  TAIN_MEMBER(scores, saved, editable, as_link) std::map<Body*, int> scores;
  TAIN_MEMBER(route, saved, editable, as_link) std::vector<std::pair<Spot*, int>> route;
  TAIN_MEMBER(spare, editable) Body spare;
};

inline Body body(std::string name) {
  Body made;
  made.name = std::move(name);
  return made;
}

/// Links of every kind, to objects that are owned in every way.
inline void fill(Yard& yard) {
  yard.hero.name = "hero";
  yard.crowd = {body("ann"), body("bob"), body("cy")};
  yard.owned.push_back(std::make_unique<Body>(body("dog")));
  yard.shared.assign(2, std::make_shared<Body>(body("elk")));
  yard.marks = {{"gate", {1}}, {"well", {2}}};
  yard.home = Spot{3};
  yard.self = &yard;
  yard.chosen = &yard.crowd[1];
  yard.ear = yard.owned[0].get();
  yard.hero.children = {&yard.crowd[2], nullptr, yard.shared[0].get()};
  yard.hero.set_aim(&*yard.home);
  yard.crowd[0].parent = &yard.crowd[2];
  yard.crowd[2].parent = &yard.crowd[0];
  yard.crowd[1].set_aim(&yard.marks["well"]);
  yard.owned[0]->parent = yard.owned[0].get();
  yard.shared[0]->parent = &yard.hero;
  yard.ropes = {{&yard.hero}};
  yard.awake = {&yard.crowd[0], &yard.hero, yard.owned[0].get()};
  yard.scores = {{&yard.crowd[2], 7}, {yard.shared[0].get(), 9}};
  yard.route = {{&yard.crowd[1].spot, 4}};
}

/// Whether each link leads where `fill` makes it lead.
inline void expect_filled(Yard& yard) {
  ASSERT_TRUE(yard.crowd.size() == 3 && yard.owned.size() == 1 && yard.shared.size() == 2 && yard.home &&
              yard.ropes.size() == 1 && yard.route.size() == 1);
  EXPECT_TRUE(yard.self == &yard);
  EXPECT_TRUE(yard.chosen == &yard.crowd[1]);
  EXPECT_TRUE(yard.ear == yard.owned[0].get());
  EXPECT_TRUE(yard.hero.children == (std::vector<Body*>{&yard.crowd[2], nullptr, yard.shared[1].get()}));
  EXPECT_TRUE(yard.hero.aim() == &*yard.home);
  EXPECT_TRUE(yard.crowd[0].parent == &yard.crowd[2] && yard.crowd[2].parent == &yard.crowd[0]);
  EXPECT_TRUE(yard.crowd[1].aim() == &yard.marks["well"]);
  EXPECT_TRUE(yard.owned[0]->parent == yard.owned[0].get());
  EXPECT_TRUE(yard.shared[0]->parent == &yard.hero);
  EXPECT_TRUE(yard.ropes[0].end == &yard.hero);
  EXPECT_TRUE(yard.awake == (std::unordered_set<Body*>{&yard.crowd[0], &yard.hero, yard.owned[0].get()}));
  EXPECT_TRUE(yard.scores == (std::map<Body*, int>{{&yard.crowd[2], 7}, {yard.shared[0].get(), 9}}));
  EXPECT_TRUE(yard.route[0].first == &yard.crowd[1].spot);
}

/// A managed object with links to others, and to their parts.
struct Rig : tain::Object {
  TAIN_CLASS(Rig, tain::bases<tain::Object>)
  TAIN_MEMBER(name, saved, editable) std::string name;
  TAIN_MEMBER(rigs, saved, editable) std::vector<Ref<Rig>> rigs;
  TAIN_MEMBER(bones, saved, editable) std::vector<Body> bones;
  TAIN_MEMBER(leader, saved, editable, as_link) Rig* leader = nullptr;
  TAIN_MEMBER(grip, saved, editable, as_link) Body* grip = nullptr;
};

/// A rig that owns an arm. Each holds one of the other's bones.
inline Ref<Rig> make_rig(tain::Heap& heap) {
  const Ref<Rig> rig = heap.create<Rig>();
  const Ref<Rig> arm = heap.create<Rig>();
  rig->name = "rig";
  arm->name = "arm";
  rig->rigs = {arm};
  rig->bones = {body("hip"), body("spine")};
  arm->bones = {body("elbow"), body("hand")};
  rig->bones[1].parent = &rig->bones[0];
  rig->grip = &arm->bones[1];
  arm->grip = &rig->bones[1];
  arm->leader = &*rig;
  return rig;
}

inline void expect_rigged(Ref<Rig> rig) {
  ASSERT_TRUE(rig && !rig->rigs.empty() && rig->bones.size() == 2 && rig->rigs[0]->bones.size() == 2);
  const Ref<Rig> arm = rig->rigs[0];
  EXPECT_TRUE(rig->bones[1].parent == &rig->bones[0]);
  EXPECT_TRUE(rig->grip == &arm->bones[1]);
  EXPECT_TRUE(arm->grip == &rig->bones[1]);
  EXPECT_TRUE(arm->leader == &*rig);
}

inline std::string notes_of(const tain::Result<tain::LoadReport>& report) {
  return report ? report->to_string() : "ERROR " + report.error().message();
}

}  // namespace stage::linked
