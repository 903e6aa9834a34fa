// Hooks, custom forms and omit_defaults, in every format.
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "schema/formats.hpp"

namespace hooks_test {

/// Its form is three letters, such as "rgb".
struct Code {
  char letters[3]{'a', 'a', 'a'};
};

}  // namespace hooks_test

template <>
struct tain::Adapter<hooks_test::Code> {
  using Form = std::string;
  static Form to_form(const hooks_test::Code& code) { return {code.letters, 3}; }
  static Result<hooks_test::Code> from_form(const Form& text) {
    if (text.size() != 3) return std::unexpected(Error(ErrorCode::bad_syntax, "a code has three letters"));
    return hooks_test::Code{{text[0], text[1], text[2]}};
  }
};

namespace hooks_test {

using namespace tain::annotations;
using formats::fails;
using formats::Lines;
using formats::notes;
using formats::problem;
using tain::ErrorCode;
using testing::ElementsAre;

Lines events;

struct Part {
  TAIN_CLASS(Part)
  TAIN_MEMBER(id, saved) int id = 0;
  TAIN_MEMBER(saving, before_save) void saving() const { events.push_back("save " + std::to_string(id)); }
  TAIN_MEMBER(loaded, after_load) void loaded() const { events.push_back("load " + std::to_string(id)); }
};

struct Frame {
  TAIN_CLASS(Frame)
  TAIN_MEMBER(first, saved) Part first;
  TAIN_MEMBER(frame_saving, before_save) void frame_saving() const { events.emplace_back("save frame"); }
  TAIN_MEMBER(frame_loaded, after_load) void frame_loaded() const { events.emplace_back("load frame"); }
};

struct Machine : Frame {
  TAIN_CLASS(Machine, bases<Frame>)
  TAIN_MEMBER(parts, saved) std::vector<Part> parts;
  TAIN_MEMBER(spares, saved) std::map<int, Part> spares;
  TAIN_MEMBER(extra, saved) std::unique_ptr<Part> extra;
  TAIN_MEMBER(count, saved) std::size_t count = 0;
  std::size_t count_at_load = 0;

  TAIN_MEMBER(saving, before_save) void saving() {
    count = parts.size();
    events.emplace_back("save machine");
  }
  TAIN_MEMBER(loaded, after_load) void loaded() {
    count_at_load = count;
    events.emplace_back("load machine");
  }
};

struct Broken {
  Part first;
  std::vector<Part> parts;
  int count = -1;
};
TAIN_DESCRIBE(Broken, first, parts, count)

class Hooks : public formats::EveryFormat {
 protected:
  Hooks() {
    events.clear();
    machine.first.id = 1;
    machine.parts = {{2}, {3}};
    machine.spares[0].id = 4;
    machine.extra = std::make_unique<Part>(Part{5});
  }
  Machine machine;
  Machine copy;
};
RUN_ON_EVERY_FORMAT(Hooks);

TEST_P(Hooks, BeforeSaveRunsOnceEachFromTheOutsideInAndBasesFirst) {
  const Lines expected{"save frame", "save machine", "save 1", "save 2", "save 3", "save 4", "save 5"};
  save(machine);
  EXPECT_EQ(std::exchange(events, {}), expected);
  save(machine, {.omit_defaults = true});
  EXPECT_EQ(events, expected);
}

TEST_P(Hooks, AfterLoadRunsOnceEachFromTheInsideOutAndSeesWhatBeforeSaveWrote) {
  const std::string bytes = save(machine);
  events.clear();
  EXPECT_EQ(notes(load(copy, bytes)), Lines{});
  EXPECT_THAT(events,
              ElementsAre("load 1", "load 2", "load 3", "load 4", "load 5", "load frame", "load machine"));
  EXPECT_EQ(copy.count_at_load, 2U);
}

TEST_P(Hooks, NoneRunsAfterAFailedLoad) {
  const std::string bytes = save(Broken{{1}, {{2}}, -1});
  events.clear();
  EXPECT_TRUE(fails(load(copy, bytes), ErrorCode::out_of_range, {"Machine.count"}));
  EXPECT_EQ(events, Lines{});
  EXPECT_EQ(copy.first.id, 0);
}

TEST_P(Hooks, AConstObjectWhoseHookWouldChangeItIsRefused) {
  EXPECT_TRUE(fails(GetParam().save(std::as_const(machine), {}), ErrorCode::not_editable, {"saving"}));
  EXPECT_EQ(machine.count, 0U);
}

struct Door {
  Code code;
  std::vector<Code> spares;
};
TAIN_DESCRIBE(Door, code, spares)
struct PlainDoor {
  std::string code;
  std::vector<std::string> spares;
};
TAIN_DESCRIBE(PlainDoor, code, spares)

class CustomForm : public formats::EveryFormat {};
RUN_ON_EVERY_FORMAT(CustomForm);

TEST_P(CustomForm, AFileHoldsOnlyTheFormSoTheTypeCanTakeOverAPlainField) {
  Door door;
  EXPECT_EQ(notes(carry(PlainDoor{"abc", {"123"}}, door)), Lines{});
  EXPECT_THAT(door.code.letters, ElementsAre('a', 'b', 'c'));
  PlainDoor plain;
  EXPECT_EQ(notes(carry(door, plain)), Lines{});
  EXPECT_EQ(plain.code, "abc");
  EXPECT_THAT(plain.spares, ElementsAre("123"));
}

TEST_P(CustomForm, AValueThatTheAdapterRefusesFailsTheLoadWithItsPath) {
  Door door;
  EXPECT_TRUE(fails(carry(PlainDoor{"xyz", {"abc", "toolong"}}, door), ErrorCode::bad_syntax,
                    {"Door.spares[1]", "a code has three letters"}));
  EXPECT_EQ(door.code.letters[0], 'a');
}

// Two builds of one class that differ only in their defaults.
template <int Patch>
struct Stats {
  TAIN_CLASS(Stats)
  TAIN_MEMBER(attack, saved) int attack = 1 + Patch;
  TAIN_MEMBER(armour, saved) int armour = 2 + Patch;
};

template <int Patch>
struct Monster {
  TAIN_CLASS(Monster)
  TAIN_MEMBER(gold, saved) int gold = 10 + Patch;
  TAIN_MEMBER(stats, saved) Stats<Patch> stats{5 + Patch, 6 + Patch};
  TAIN_MEMBER(minions, saved) std::vector<Stats<Patch>> minions;
  TAIN_MEMBER(phases, saved) std::map<std::string, Stats<Patch>> phases;
  TAIN_MEMBER(rider, saved) std::optional<Stats<Patch>> rider = Stats<Patch>{8, 9};
  TAIN_MEMBER(drops, saved) std::vector<int> drops{Patch};
};

class OmitDefaults : public formats::EveryFormat {
 protected:
  Lines author() { return notes(load(patched, save(monster, {.omit_defaults = true}))); }
  Monster<0> monster;
  Monster<100> patched;
};
RUN_ON_EVERY_FORMAT(OmitDefaults);

TEST_P(OmitDefaults, WithoutItASaveKeepsAValueThatHappenedToBeTheDefault) {
  ASSERT_EQ(problem(carry(monster, patched)), "");
  EXPECT_EQ(patched.gold, 10);
  EXPECT_EQ(patched.stats.armour, 6);
  EXPECT_THAT(patched.drops, ElementsAre(0));
}

TEST_P(OmitDefaults, WhatWasNotTouchedFollowsAChangedDefault) {
  EXPECT_EQ(author(), Lines{});
  EXPECT_EQ(patched.gold, 110);
  EXPECT_EQ(patched.stats.attack, 105);
  EXPECT_THAT(patched.drops, ElementsAre(100));
}

TEST_P(OmitDefaults, ANestedRecordIsComparedWithTheDefaultThatItsOwnerGivesIt) {
  monster.stats.attack = Stats<0>().attack;
  EXPECT_EQ(author(), Lines{});
  EXPECT_EQ(patched.stats.attack, 1);
  EXPECT_EQ(patched.stats.armour, 106);
}

TEST_P(OmitDefaults, EachElementOfAContainerIsComparedWithItsClassDefault) {
  monster.minions = {{7, 2}, {}};
  monster.phases["rage"].armour = 0;
  monster.rider = {{8, 2}};
  EXPECT_EQ(author(), Lines{});
  ASSERT_EQ(patched.minions.size(), 2U);
  EXPECT_EQ(patched.minions[0].attack, 7);
  EXPECT_EQ(patched.minions[0].armour, 102);
  EXPECT_EQ(patched.minions[1].attack, 101);
  EXPECT_EQ(patched.phases.at("rage").attack, 101);
  EXPECT_EQ(patched.phases.at("rage").armour, 0);
  ASSERT_TRUE(patched.rider);
  EXPECT_EQ(patched.rider->attack, 8);
  EXPECT_EQ(patched.rider->armour, 102);
}

/// Only its hook moves its state into what is saved.
struct Clock {
  TAIN_CLASS(Clock)
  TAIN_MEMBER(ticks, saved) int ticks = 0;
  int running = 0;
  TAIN_MEMBER(stop, before_save) void stop() { ticks = running; }
};
struct Tower {
  Clock clock;
};
TAIN_DESCRIBE(Tower, clock)
struct Town {
  Tower tower;
  std::vector<Clock> clocks{Clock{}};
  std::optional<Clock> watch = Clock{};
};
TAIN_DESCRIBE(Town, tower, clocks, watch)

TEST_P(OmitDefaults, AHookRunsAtAnyDepthInsideAValueThatStillEqualsItsDefault) {
  Town town;
  town.tower.clock.running = 1;
  town.clocks[0].running = 2;
  town.watch = Clock{.running = 3};
  Town loaded;
  ASSERT_EQ(notes(load(loaded, save(town, {.omit_defaults = true}))), Lines{});
  EXPECT_EQ(loaded.tower.clock.ticks, 1);
  EXPECT_EQ(loaded.clocks.at(0).ticks, 2);
  EXPECT_EQ(loaded.watch.value_or(Clock{}).ticks, 3);
}

TEST_P(OmitDefaults, ZeroAndEmptyAreWrittenWhereTheDefaultIsNot) {
  monster.gold = 0;
  monster.rider.reset();
  monster.drops.clear();
  EXPECT_EQ(author(), Lines{});
  EXPECT_EQ(patched.gold, 0);
  EXPECT_FALSE(patched.rider);
  EXPECT_THAT(patched.drops, ElementsAre());
}

}  // namespace hooks_test
