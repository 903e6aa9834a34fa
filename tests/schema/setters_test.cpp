// Each property ends with the value that was meant for it, whatever its class's setters do.
#include <algorithm>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include <tain/scene.hpp>

#include "schema/formats.hpp"
#include "support/setters.hpp"

namespace setters_test {

using namespace setters;
using formats::fails;
using formats::Lines;
using formats::notes;
using formats::problem;

/// Its own setter reaches into the records that it holds.
struct Fort {
  TAIN_CLASS(Fort)
  TAIN_MEMBER(gate, saved, editable) Turret gate;
  TAIN_MEMBER(walls, saved, editable) std::vector<Turret> walls;
  TAIN_MEMBER(keep, saved, editable) std::unique_ptr<Turret> keep;

  TAIN_MEMBER(spare, saved, editable, getter("spare")) [[nodiscard]] Turret spare() const { return spare_; }
  TAIN_MEMBER(set_spare, setter("spare")) void set_spare(const Turret& turret) {
    spare_ = turret;
    gate.set_rating(1);
    for (Turret& wall : walls) wall.set_gun("none");
    keep.reset();
  }

  [[nodiscard]] std::string state() const {
    std::string text = gate.state() + "; " + spare_.state() + "; " + (keep ? keep->state() : "");
    for (const Turret& wall : walls) text += "; " + wall.state();
    return text;
  }

 private:
  Turret spare_;
};

Fort random_fort(std::mt19937& random) {
  Fort fort;
  fort.set_spare(random_turret(random));
  fort.gate.scramble(random);
  for (auto count = random() % 3; count != 0; --count) fort.walls.push_back(random_turret(random));
  if (random() % 2 == 0) fort.keep = std::make_unique<Turret>(random_turret(random));
  return fort;
}

class SettersInLoads : public formats::EveryFormat {};
RUN_ON_EVERY_FORMAT(SettersInLoads);

TEST_P(SettersInLoads, Settle) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const Fort authored = random_fort(random);
    Fort live = random_fort(random);
    ASSERT_EQ(notes(load(live, save(authored, {.omit_defaults = seed % 2 == 0}))), Lines{}) << seed;
    ASSERT_EQ(live.state(), authored.state()) << seed;

    Turret alone = random_turret(random);
    ASSERT_EQ(notes(load(alone, save(authored.gate, {.omit_defaults = seed % 2 == 0}))), Lines{}) << seed;
    ASSERT_EQ(alone.state(), authored.gate.state()) << seed;
  }
}

TEST(SettersInEdits, SettleInAClonePatchSetAndReset) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const Fort wanted = random_fort(random);
    const auto cloned = tain::clone(wanted);
    ASSERT_EQ(problem(cloned), "") << seed;
    ASSERT_EQ(cloned->get_if<Fort>()->state(), wanted.state()) << seed;

    Fort live = random_fort(random);
    const std::string before = live.state();
    const auto patch = tain::diff(live, wanted);
    ASSERT_EQ(notes(tain::apply(live, *patch)), Lines{}) << seed;
    ASSERT_EQ(live.state(), wanted.state()) << seed;
    ASSERT_EQ(notes(tain::apply(live, tain::invert(*patch))), Lines{}) << seed;
    ASSERT_EQ(live.state(), before) << seed;

    ASSERT_EQ(problem(tain::set(live, "gate", wanted.gate)), "") << seed;
    ASSERT_EQ(live.gate.state(), wanted.gate.state()) << seed;
    ASSERT_EQ(problem(tain::reset_to_default(live, "")), "") << seed;
    ASSERT_EQ(live.state(), Fort().state()) << seed;
  }
}

TEST(SettersInEdits, AnEditOfOnePropertyHasItsEffectsOnTheOthers) {
  Turret turret;
  ASSERT_EQ(problem(tain::set(turret, "gun", "laser")), "");
  EXPECT_EQ(turret.state(), "laser 0 0 20 30");
}

int switched = 0;

/// Its setter passes its value down, and forgets the rest.
struct Lamp {
  TAIN_CLASS(Lamp)
  TAIN_MEMBER(below, saved) std::vector<Lamp> below;
  TAIN_MEMBER(guards, saved) std::map<int, Turret> guards;
  TAIN_MEMBER(lit, saved, getter("lit")) [[nodiscard]] bool lit() const { return lit_; }
  TAIN_MEMBER(set_lit, setter("lit")) void set_lit(bool lit) {
    ++switched;
    lit_ = lit;
    guards.clear();
    for (Lamp& lamp : below) lamp.set_lit(lit);
  }

 private:
  bool lit_ = false;
};

TEST(SettersInTrees, SettleWithoutExponentialWork) {
  constexpr int levels = 16;
  std::mt19937 random(levels);  // NOLINT(bugprone-random-generator-seed)
  Lamp top;
  Lamp* lamp = &top;
  for (int level = 0; level < levels; ++level, lamp = &lamp->below.emplace_back()) {
    lamp->set_lit(level % 2 == 0);
    lamp->guards[level].scramble(random);
  }
  const std::string text = *tain::json::save(top);
  Lamp loaded;
  switched = 0;
  ASSERT_EQ(notes(tain::json::load(loaded, text)), Lines{});
  EXPECT_EQ(*tain::json::save(loaded), text);
  EXPECT_LT(switched, levels * levels * levels);
}

struct Reading {
  int heat = 25;
};
TAIN_DESCRIBE(Reading, heat)

struct OldFort {
  Reading gate;
  std::vector<Reading> walls{{}};
};
TAIN_DESCRIBE(OldFort, gate, walls)

TEST_P(SettersInLoads, WhatNeverSettlesIsReported) {
  Fort fort;
  const formats::Loaded report = carry(OldFort{}, fort);
  EXPECT_THAT(notes(report), testing::UnorderedElementsAre("unsettled gate.heat", "unsettled walls[0].heat"));
  EXPECT_THAT(report->to_string(), testing::HasSubstr(R"(changed it from "25" to "20")"));
  EXPECT_EQ(fort.gate.heat(), 20);
}

/// Two views of one value, of which one is rounded, and a default that its setter will not take.
struct Dial {
  TAIN_CLASS(Dial)
  TAIN_MEMBER(turns, saved) float turns = 0;
  TAIN_MEMBER(degrees, saved, getter("degrees")) [[nodiscard]] float degrees() const { return turns * 360; }
  TAIN_MEMBER(set_degrees, setter("degrees")) void set_degrees(float degrees) { turns = degrees / 360.0001F; }
  TAIN_MEMBER(slot, editable, getter("slot")) [[nodiscard]] int slot() const { return slot_; }
  TAIN_MEMBER(set_slot, setter("slot")) void set_slot(int slot) { slot_ = std::max(slot, 0); }

 private:
  int slot_ = -1;
};

TEST(SettersThatDisagree, AGivenValueWinsOverADefault) {
  Dial dial;
  EXPECT_EQ(notes(tain::json::load(dial, R"({"degrees": 90})")), Lines{"unsettled turns"});
  EXPECT_NEAR(dial.turns, 0.25, 1e-6);
}

TEST(SettersThatDisagree, RoundingIsNotReported) {
  Dial dial;
  EXPECT_EQ(notes(tain::json::load(dial, R"({"turns": 0.25, "degrees": 90})")), Lines{});
}

TEST(SettersThatDisagree, ACloneThatWouldDifferFails) {
  EXPECT_TRUE(fails(tain::clone(Dial()), tain::ErrorCode::unsupported, {"Dial.slot", R"("-1" to "0")"}));
}

}  // namespace setters_test
