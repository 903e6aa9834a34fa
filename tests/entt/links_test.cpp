// Raw pointers between components.
#include <entt/entity/helper.hpp>
#include <random>
#include <tain/binary.hpp>
#include <tain/json.hpp>

#include "entt/game.hpp"

namespace entt_test::links {

struct Bone {
  TAIN_CLASS(Bone, named("Bone"))
  static constexpr bool in_place_delete = true;
  TAIN_MEMBER(name, editable, saved) std::string name;
  TAIN_MEMBER(parent, saved, as_link) Bone* parent = nullptr;
  std::string seen_by_hook{};  // NOLINT(readability-redundant-member-init)
  TAIN_MEMBER(note, after_load) void note() { seen_by_hook = parent != nullptr ? parent->name : ""; }
};

/// Its pool may move it, but not its states.
struct Brain {
  TAIN_CLASS(Brain, named("Brain"))
  TAIN_MEMBER(states, saved) std::vector<Position> states;
  TAIN_MEMBER(state, saved, as_link) Position* state = nullptr;
  TAIN_MEMBER(watched, saved, as_link) Pinned* watched = nullptr;
};

/// What it leads to moves when another leaves its pool.
struct Tracker {
  TAIN_CLASS(Tracker, named("Tracker"))
  TAIN_MEMBER(speed, editable, saved) int speed = 0;
  TAIN_MEMBER(goal, editable, saved, as_link) Position* goal = nullptr;
  TAIN_MEMBER(route, saved, as_link) std::vector<Position*> route;
};

struct Path {
  TAIN_CLASS(Path, named("Path"))
  TAIN_MEMBER(points, editable, saved) std::vector<Position> points;
};

struct Leash {
  TAIN_CLASS(Leash)
  TAIN_MEMBER(end, saved, as_link) Position* end = nullptr;
};

/// Its adapter takes no leash that is loose.
struct Tie {
  Position* post = nullptr;
};

}  // namespace entt_test::links

template <>
struct tain::Adapter<entt_test::links::Tie> {
  using Tie = entt_test::links::Tie;
  using Form = entt_test::links::Leash;
  static Form to_form(const Tie& tie) { return {tie.post}; }
  static tain::Result<Tie> from_form(Form leash) {
    if (leash.end != nullptr) return Tie{leash.end};
    return std::unexpected(tain::Error(tain::ErrorCode::out_of_range, "it must hold a post"));
  }
};

namespace entt_test::links {

struct Dog {
  TAIN_CLASS(Dog, named("Dog"))
  TAIN_MEMBER(tie, saved) Tie tie;
};

TEST(EnttLinkForms, WhatAnAdapterCannotDoWithoutIsNotRemoved) {
  const tain::ecs::Components components = listed<Position, Dog>();
  entt::registry registry;
  const entity post = registry.create();
  const Dog& dog = registry.emplace<Dog>(registry.create(), Tie{&registry.emplace<Position>(post)});
  tain::ecs::Editor editor{registry, components};
  const tain::Result<void> done = editor.destroy(post);
  ASSERT_FALSE(done);
  EXPECT_TRUE(done.error().message().contains("it must hold a post")) << done.error().message();
  EXPECT_EQ(dog.tie.post, &registry.get<Position>(post));
}

struct EnttLostPost : testing::Test {
  static void take_away(entt::registry& world, entity owner) { world.remove<Position>(owner); }

  const tain::ecs::Components components = listed<Position, Dog>();
  entt::registry registry;
  const entity post = registry.create();
  const entity pet = registry.create();
  const Dog& dog = registry.emplace<Dog>(pet, Tie{&registry.emplace<Position>(post)});
  tain::ecs::Editor editor{registry, components};
};

TEST_F(EnttLostPost, FailsTheTransactionInWhichTheGameRemovesIt) {
  editor.history().begin("Dig");
  ASSERT_TRUE(succeeds(editor.watch(post)));
  registry.remove<Position>(post);
  EXPECT_TRUE(fails(editor.history().commit(), tain::ErrorCode::out_of_range, "it must hold a post"));
  EXPECT_EQ(dog.tie.post, &registry.get<Position>(post));
}

TEST_F(EnttLostPost, FailsAnUndoThatWouldBringItsDogBack) {
  ASSERT_TRUE(succeeds(editor.destroy(pet)));
  registry.destroy(post);
  EXPECT_TRUE(fails(editor.history().undo(), tain::ErrorCode::out_of_range, "it must hold a post"));
  EXPECT_FALSE(registry.valid(pet));
}

TEST_F(EnttLostPost, IsReportedByALoadAndFailsACloneWhoseListenerRemovesIt) {
  const std::string saved = tain::json::save(registry, components).value();
  registry.on_construct<Position>().connect<&take_away>();
  const entity both[] = {post, pet};
  EXPECT_TRUE(fails(tain::ecs::clone(registry, components, both), tain::ErrorCode::out_of_range,
                    "it must hold a post"));
  EXPECT_EQ(registry.view<Dog>().size(), 1U);
  const auto loaded = tain::json::load(registry, components, saved);
  ASSERT_TRUE(succeeds(loaded));
  EXPECT_TRUE(loaded->report.to_string().contains("it must hold a post")) << loaded->report.to_string();
}

struct EnttLinks : testing::Test {
  const tain::ecs::Components components = listed<Brain, Bone, Pinned, Position, Tracker, Path>();
  entt::registry registry;
  const entity hand = registry.create();
  const entity arm = registry.create();
  int heard = 0;

  EnttLinks() {
    registry.emplace<Bone>(hand, "hand", &registry.emplace<Bone>(arm, "an arm with a long name"));
    Brain& brain = registry.emplace<Brain>(hand, std::vector<Position>(2));
    brain.state = &brain.states[1];
    registry.emplace<Pinned>(hand);
    brain.watched = &registry.emplace<Pinned>(arm);
  }

  void hear(entt::registry& world, entity owner) {
    const Bone* const parent = world.get<Bone>(owner).parent;
    heard += parent != nullptr && entt::to_entity(world.storage<Bone>(), *parent) != entt::null ? 1 : 0;
  }

  void expect_linked(const tain::ecs::EntityMap& map) {
    const auto [bone, brain] = registry.get<Bone, Brain>(map[hand]);
    EXPECT_EQ(bone.parent, &registry.get<Bone>(map[arm]));
    EXPECT_EQ(bone.seen_by_hook, "an arm with a long name");
    EXPECT_EQ(brain.state, &brain.states[1]);
    EXPECT_EQ(brain.watched, &registry.get<Pinned>(map[arm]));
  }
};

TEST_F(EnttLinks, LoadsAndCopiesLeadThemIntoThePools) {
  const std::string text = outcome::text_of(tain::json::save(registry, components));
  const std::vector<std::byte> bytes = tain::binary::save(registry, components).value();
  registry.on_construct<Bone>().connect<&EnttLinks::hear>(*this);
  expect_linked(tain::json::load(registry, components, text).value().entities);
  expect_linked(tain::binary::load(registry, components, bytes).value().entities);
  expect_linked(tain::ecs::clone(registry, components, std::array{hand, arm}).value());
  EXPECT_EQ(heard, 3);
  const entity copy = tain::ecs::clone(registry, components, {&hand, 1}).value()[hand];
  EXPECT_EQ(registry.get<Bone>(copy).parent, &registry.get<Bone>(arm));
  EXPECT_TRUE(
      fails(tain::json::save({registry, {&hand, 1}}, components), ErrorCode::not_found, "].Bone.parent"));
}

TEST_F(EnttLinks, TheyHoldAmongUnknownComponents) {
  const std::vector<std::byte> bytes = tain::binary::save(registry, components).value();
  const tain::ecs::Components none;
  entt::registry older;
  ASSERT_TRUE(succeeds(tain::binary::load(older, none, bytes)));
  const tain::ecs::EntityMap second = tain::binary::load(older, none, bytes).value().entities;
  registry = {};
  ASSERT_TRUE(
      succeeds(tain::json::load(registry, components, outcome::text_of(tain::json::save(older, none)))));
  expect_linked(second);
  EXPECT_TRUE(tain::binary::load(older, listed<Pinned>(), bytes)
                  .value()
                  .report.to_string()
                  .contains("dropped objects[0].Brain: it has a link"));
}

struct EnttLinkEdits : EnttLinks {
  tain::ecs::Editor editor{registry, components};
  tain::History& history = editor.history();

  [[nodiscard]] std::string state() const { return outcome::text_of(tain::json::save(registry, components)); }
  Position* place(entity one) { return registry.try_get<Position>(one); }
};

TEST_F(EnttLinkEdits, ThoseToWhatIsRemovedAreNullUntilItsUndo) {
  const std::string before = state();
  ASSERT_TRUE(succeeds(editor.destroy(arm)));
  EXPECT_EQ(registry.get<Bone>(hand).parent, nullptr);
  EXPECT_EQ(registry.get<Brain>(hand).watched, nullptr);
  registry.emplace<Bone>(registry.create(entity{9}), "takes the arm's address");
  ASSERT_TRUE(succeeds(editor.remove<Brain>(hand)) && succeeds(editor.destroy(hand)));
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(succeeds(history.undo()));
  const auto [bone, brain] = registry.get<Bone, Brain>(hand);
  EXPECT_EQ(bone.parent, &registry.get<Bone>(arm));
  EXPECT_EQ(brain.watched, &registry.get<Pinned>(arm));
  EXPECT_EQ(brain.state, &brain.states[1]);
  registry.destroy(entity{9});
  EXPECT_EQ(state(), before);
}

TEST_F(EnttLinkEdits, TheyFollowWhatAPoolMovesAndLeadToCopies) {
  registry.emplace<Position>(hand, 1.F);
  registry.emplace<Position>(arm, 2.F);
  registry.emplace<Tracker>(hand, 0, place(arm), std::vector{place(hand), place(arm)});
  ASSERT_TRUE(succeeds(editor.remove<Position>(hand)));
  EXPECT_EQ(registry.get<Tracker>(hand).route, (std::vector<Position*>{nullptr, place(arm)}));
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(registry.get<Tracker>(hand).route, (std::vector{place(hand), place(arm)}));
  const entity copy = editor.clone({&hand, 1}).value()[hand];
  ASSERT_TRUE(succeeds(history.undo()) && succeeds(history.redo()));
  EXPECT_EQ(registry.get<Tracker>(copy).route, (std::vector{place(copy), place(arm)}));
  EXPECT_EQ(registry.get<Bone>(copy).parent, &registry.get<Bone>(arm));
}

TEST_F(EnttLinkEdits, TheyFollowWhatAGroupMoves) {
  registry.emplace<Position>(hand, 1.F);
  registry.emplace<Position>(arm, 2.F);
  registry.emplace<Tracker>(arm, 0, place(hand), std::vector{place(arm)});
  const std::string text = state();
  registry = {};
  (void)registry.group<Position, Tracker>();
  ASSERT_TRUE(succeeds(tain::json::load(registry, components, text)));
  EXPECT_EQ(registry.get<Tracker>(arm).goal, place(hand));
  const entity copy = editor.clone({&arm, 1}).value()[arm];
  EXPECT_EQ(registry.get<Tracker>(arm).goal, place(hand));
  EXPECT_EQ(registry.get<Tracker>(copy).goal, place(hand));
  EXPECT_EQ(registry.get<Tracker>(copy).route, std::vector{place(copy)});
}

TEST_F(EnttLinkEdits, AChangeOfOneIsUndoneAndNoOther) {
  tain::Transaction step(history, "Look away");
  ASSERT_TRUE(succeeds(editor.watch(hand)));
  registry.get<Brain>(hand).watched = &registry.get<Pinned>(hand);
  ASSERT_TRUE(succeeds(step.commit()));
  registry.get<Bone>(hand).parent = nullptr;
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(registry.get<Brain>(hand).watched, &registry.get<Pinned>(arm));
  EXPECT_EQ(registry.get<Bone>(hand).parent, nullptr);
  ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_EQ(registry.get<Brain>(hand).watched, &registry.get<Pinned>(hand));
}

TEST_F(EnttLinkEdits, OneThatTheGameHasMadeOutlastsAnUndoAndItsRedo) {
  ASSERT_TRUE(succeeds(editor.add<Position>(arm)));
  registry.get<Brain>(hand).state = place(arm);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(registry.get<Brain>(hand).state, nullptr);
  ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_EQ(registry.get<Brain>(hand).state, place(arm));
}

/// A save fails for a link that dangles, and spells out where each of the others leads.
struct EnttLinkSession : EnttLinkEdits {
  std::mt19937 random{11};  // NOLINT(bugprone-random-generator-seed)

  entity any() { return registry.storage<entity>()[random() % alive(registry)]; }

  Position* any_target() {
    const entity one = any();
    Path* const path = registry.try_get<Path>(one);
    return path != nullptr && !path->points.empty() ? &path->points[random() % path->points.size()]
                                                    : place(one);
  }

  void change(int depth) {
    const entity one = any();
    const tain::Type& type = *components.types()[3 + random() % 3];
    switch (random() % (depth < 2 ? 10 : 6)) {
      case 0:
        return alive(registry) > 4 ? void(editor.destroy(one)) : void(editor.create());
      case 1:
        return alive(registry) < 7 ? void(editor.clone(std::array{one, any()})) : void(editor.destroy(one));
      case 2:
      case 3:
        return void(editor.add(one, type));
      case 4:
        return void(editor.remove(one, type));
      case 5:
        return void(editor.set<Path>(one, "points", std::vector<Position>(random() % 4)));
      default:
        return transact(one, depth);
    }
  }

  void transact(entity one, int depth) {
    const std::string before = state();
    history.begin("Several");
    ASSERT_TRUE(succeeds(editor.watch(one)));
    Tracker& tracker = registry.get_or_emplace<Tracker>(one);
    tracker.goal = any_target();
    tracker.route.assign(random() % 3, any_target());
    if (random() % 2 == 0) change(depth + 1);
    if (registry.valid(one) && random() % 2 == 0) {
      ASSERT_TRUE(succeeds(editor.set<Tracker>(one, "speed", 1).or_else([&](const tain::Error& /*removed*/) {
        return editor.add<Tracker>(one);
      })));
    }
    const bool cancels = random() % 4 == 0;
    ASSERT_TRUE(succeeds(cancels ? history.cancel() : history.commit()));
    ASSERT_TRUE(!cancels || state() == before);
  }
};

TEST_F(EnttLinkSession, EveryStepUndoesAndRedoesExactly) {
  std::vector<std::string> states{state()};
  for (int i = 0; i < 200; ++i) {
    const std::size_t bytes = history.bytes();
    change(0);
    ASSERT_TRUE(succeeds(tain::json::save(registry, components))) << i;
    if (history.bytes() != bytes) states.push_back(state());
  }
  ASSERT_GT(
      std::ranges::count_if(states, [](const std::string& text) { return text.contains(R"("goal": {)"); }),
      40);
  for (std::size_t i = states.size() - 1; i-- > 0;) {
    ASSERT_TRUE(succeeds(history.undo()));
    ASSERT_EQ(state(), states[i]) << i;
  }
  for (std::size_t i = 1; i < states.size(); ++i) {
    ASSERT_TRUE(succeeds(history.redo()));
    ASSERT_EQ(state(), states[i]) << i;
  }
}

TEST_F(EnttLinkEdits, ThoseIntoWhatTheRegistryRemovesAfterAWatchAreKeptRight) {
  registry.emplace<Position>(hand, 1.F);
  registry.emplace<Position>(arm, 2.F);
  registry.emplace<Tracker>(arm, 0, nullptr, std::vector{place(hand), place(arm)});
  const std::string before = state();
  tain::Transaction step(history, "Remove");
  ASSERT_TRUE(succeeds(editor.watch(hand)));
  registry.remove<Position, Brain>(hand);
  ASSERT_TRUE(succeeds(step.commit()));
  EXPECT_EQ(registry.get<Tracker>(arm).route, (std::vector<Position*>{nullptr, place(arm)}));
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(state(), before);
}

}  // namespace entt_test::links
