// Copying entities, and undoing changes to a registry.
#include <random>
#include <tain/json.hpp>

#include "entt/game.hpp"

namespace entt_test::editing {

using tain::ecs::Editor;

struct EnttEditor : testing::Test {
  entt::registry registry;
  const Army army = raise_army(registry);
  const std::vector<entity> all{army.king, army.knight, army.page, army.empty};
  Editor editor{registry, game()};
  tain::History& history = editor.history();
  int heard = 0;

  void hear() { ++heard; }
  [[nodiscard]] std::string state() const { return outcome::text_of(tain::json::save(registry, game())); }
};

TEST_F(EnttEditor, CopiesReferToEachOtherAndToTheRestAsBefore) {
  const auto copies = tain::ecs::clone(registry, game(), all);
  ASSERT_TRUE(succeeds(copies));
  const Army copy = mapped(army, *copies);
  expect_army(registry, army);
  expect_army(registry, copy);
  EXPECT_EQ(registry.get<Parent>(copy.page).seen_by_hook, copy.knight);
  EXPECT_EQ(registry.get<Pinned>(copy.knight).self, &registry.get<Pinned>(copy.knight));

  const auto one = editor.clone({&army.page, 1});
  ASSERT_TRUE(succeeds(one));
  EXPECT_EQ(registry.get<Parent>((*one)[army.page]).id, army.knight);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(alive(registry), 8U);

  registry.emplace<Sprite>(army.page);
  EXPECT_TRUE(fails(editor.clone(all), ErrorCode::unsupported, "Sprite"));
  EXPECT_TRUE(fails(editor.destroy(all), ErrorCode::unsupported, "Sprite"));
  EXPECT_EQ(alive(registry), 8U);
}

TEST_F(EnttEditor, AnUndoneDestroyBringsBackTheIdsWhateverWasCreatedSince) {
  registry.get<Name>(army.king).cache = std::make_unique<int>(5);
  const std::string stored = state();
  ASSERT_TRUE(succeeds(editor.destroy(all)));
  EXPECT_EQ(alive(registry), 0U);
  for (int i = 0; i < 6; ++i) (void)registry.create();
  ASSERT_TRUE(succeeds(tain::json::load(registry, game(), stored, {.registry = &orders()})));
  ASSERT_TRUE(succeeds(history.undo()));
  expect_army(registry, army);
  EXPECT_EQ(*registry.get<Name>(army.king).cache, 5);
  EXPECT_EQ(registry.get<Pinned>(army.knight).self, &registry.get<Pinned>(army.knight));
  EXPECT_EQ(alive(registry), 14U);
  ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_FALSE(registry.valid(army.king));

  (void)registry.create(entity{1U << 20U});
  EXPECT_TRUE(fails(history.undo(), ErrorCode::clash, "entity 0v1 was created in its place"));
  EXPECT_EQ(alive(registry), 11U);
}

struct Cleaner {
  std::string seen;

  void drop_position(entt::registry& registry, entity owner) {
    seen = registry.get<Name>(owner).text;
    registry.remove<Position>(owner);
  }
};

TEST_F(EnttEditor, WhatListenersDoToTheEntityIsUndoneToo) {
  const std::string before = state();
  Cleaner cleaner;
  registry.on_destroy<Name>().connect<&Cleaner::drop_position>(cleaner);
  ASSERT_TRUE(succeeds(editor.remove<Name>(army.king)));
  EXPECT_EQ(std::exchange(cleaner.seen, {}), "king");
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(state(), before);
  ASSERT_TRUE(succeeds(editor.destroy(army.king)));
  EXPECT_EQ(cleaner.seen, "king");
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(state(), before);
  registry.on_construct<Frozen>().connect<&entt::registry::emplace<Position>>();
  ASSERT_TRUE(succeeds(editor.add<Frozen>(army.empty)));
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(state(), before);
  ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_TRUE((registry.all_of<Frozen, Position>(army.empty)));
}

TEST_F(EnttEditor, ListenersHearOfEditsAndADragIsOneStep) {
  registry.on_update<Position>().connect<&EnttEditor::hear>(*this);
  std::size_t bytes = 0;
  for (int x = 10; x < 20; ++x) {
    tain::Transaction frame(history, "Drag", 1);
    ASSERT_TRUE(succeeds(editor.set<Position>(army.king, "x", x)));
    ASSERT_TRUE(succeeds(frame.commit()));
    if (x == 12) bytes = history.bytes();
  }
  EXPECT_EQ(history.bytes(), bytes);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(registry.get<Position>(army.king).x, 3);
  EXPECT_FALSE(history.can_undo());
  ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_EQ(registry.get<Position>(army.king).x, 19);
  EXPECT_EQ(heard, 12);
}

TEST_F(EnttEditor, MistakesAreErrorsAndMakeNoStep) {
  EXPECT_TRUE(fails(editor.add<Name>(army.king), ErrorCode::clash, "entity 0 has a Name already"));
  EXPECT_TRUE(fails(editor.add<Banner>(army.king), ErrorCode::not_found, "Banner is not listed"));
  EXPECT_TRUE(fails(editor.remove<Name>(army.page), ErrorCode::not_found, "entity 2 has no Name"));
  EXPECT_TRUE(fails(editor.destroy(entity{entt::null}), ErrorCode::not_found, "null"));
  EXPECT_TRUE(fails(editor.set<Frozen>(army.page, "x", 1), ErrorCode::not_found, "a tag"));
  EXPECT_TRUE(
      fails(editor.set_text(army.king, tain::type_of<Position>(), "x", "far"), ErrorCode::bad_syntax));
  EXPECT_TRUE(fails(editor.watch(army.king), ErrorCode::unsupported, "open transaction"));
  EXPECT_FALSE(history.can_undo());
  Editor small(registry, game(), {.max_bytes = 2000});
  registry.get<Name>(army.king).text.append(4000, '!');
  EXPECT_TRUE(fails(small.destroy(army.king), ErrorCode::limit));
  EXPECT_EQ(registry.get<Name>(army.king).text.size(), 4004U);
}

TEST_F(EnttEditor, OneStepCanChangeEntitiesAndObjectsOfAHeap) {
  tain::Heap heap;
  tain::History shared(heap, orders());
  Editor other(registry, game(), shared);
  const tain::Root<Attack> attack{heap.create<Attack>()};
  tain::Transaction step(shared, "Attack");
  const entity victim = other.create().value();
  ASSERT_TRUE(succeeds(shared.watch(attack)));
  attack->target = victim;
  ASSERT_TRUE(succeeds(step.commit()));
  ASSERT_TRUE(succeeds(shared.undo()));
  EXPECT_TRUE(attack->target == entt::null && !registry.valid(victim));
  ASSERT_TRUE(succeeds(shared.redo()));
  EXPECT_TRUE(attack->target == victim && registry.valid(victim));
}

TEST_F(EnttEditor, WhatTheGameHasDestroyedIsPassedOver) {
  ASSERT_TRUE(succeeds(editor.set<Position>(army.knight, "x", 9)));
  ASSERT_TRUE(succeeds(editor.remove<Position>(army.knight)));
  const entity made = editor.create().value();
  registry.destroy(army.knight);
  registry.destroy(made);
  const std::string before = state();
  while (history.can_undo()) ASSERT_TRUE(succeeds(history.undo()));
  while (history.can_redo()) ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_EQ(state(), before);
}

/// Makes random changes, in transactions that nest and may be cancelled.
struct Session : EnttEditor {
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed)

  void change(int depth) {
    const entity one =
        alive(registry) != 0 ? registry.storage<entity>()[random() % alive(registry)] : entt::null;
    const tain::Type& type = *game().types()[std::array{0U, 1U, 2U, 3U, 6U}[random() % 5]];
    const auto number = static_cast<int>(random() % 100);
    switch (one == entt::null ? 0 : random() % (depth < 2 ? 11 : 8)) {
      case 0:
        return void(editor.create());
      case 1:
        return void(editor.destroy(one));
      case 2:
        return void(editor.clone({&one, 1}));
      case 3:
      case 4:
        return void(editor.add(one, type));
      case 5:
        return void(editor.remove(one, type));
      case 6:
        return void(editor.set<Position>(one, "x", number));
      case 7:
        return void(editor.set<Pinned>(one, "value", number));
      default:
        return transact(one, depth);
    }
  }

  void transact(entity one, int depth) {
    const std::string before = state();
    history.begin("Several");
    ASSERT_TRUE(succeeds(editor.watch(one)));
    for (int i = 0; i < 4; ++i) {
      if (random() % 2 == 0 || !registry.valid(one)) {
        change(depth + 1);
      } else if (random() % 3 != 0) {
        registry.emplace_or_replace<Position>(one, static_cast<float>(random() % 100), 1.F);
      } else {
        registry.remove<Position, Frozen>(one);
      }
    }
    const bool cancels = random() % 3 == 0;
    ASSERT_TRUE(succeeds(cancels ? history.cancel() : history.commit()));
    ASSERT_TRUE(!cancels || state() == before);
  }
};

using EnttSession = Session;

TEST_F(EnttSession, EveryStepUndoesAndRedoesExactly) {
  registry.clear<Squad, Bearer>();
  std::vector<std::string> states{state()};
  for (int i = 0; i < 250; ++i) {
    const std::size_t bytes = history.bytes();
    change(0);
    if (history.bytes() != bytes) states.push_back(state());
  }
  ASSERT_GT(states.size(), 100U);
  for (std::size_t i = states.size() - 1; i-- > 0;) {
    ASSERT_TRUE(succeeds(history.undo()));
    ASSERT_EQ(state(), states[i]) << i;
  }
  for (std::size_t i = 1; i < states.size(); ++i) {
    ASSERT_TRUE(succeeds(history.redo()));
    ASSERT_EQ(state(), states[i]) << i;
  }
}

}  // namespace entt_test::editing
