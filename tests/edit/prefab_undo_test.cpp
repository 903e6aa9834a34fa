// Undoing an apply or an unpack, and steps that are older than their prefab's present version.
#include <random>
#include <tain/edit.hpp>

#include "scene/world.hpp"
#include "schema/scratch_folder.hpp"

namespace edit_prefab_undo_test {

using namespace stage;

class EditPrefab : public testing::Test, public World {
 protected:
  EditPrefab() {
    files["torch"] = save(torch, {.omit_defaults = true});
    make("club", design);
    make("hat", design);
    design->children.push_back(spawn("torch"));
    files["goblin"] = save(design, {.omit_defaults = true});
    goblin = spawn<Enemy>("goblin");
    other = spawn<Enemy>("goblin");
    level->children = {goblin, other};
  }

  template <class Change>
  testing::AssertionResult step(Ref<Entity> watched, const Change& change) {
    tain::Transaction transaction(history, "Step");
    EXPECT_TRUE(succeeds(history.watch(watched)));
    const auto changed = change();
    return changed ? succeeds(transaction.commit()) : succeeds(changed);
  }
  testing::AssertionResult apply() {
    return step(goblin, [&] { return prefabs.apply(goblin); });
  }
  testing::AssertionResult unpack() {
    return step(goblin, [&] { return tain::unpack(goblin); });
  }

  void publish(const char* name, Ref<Entity> root) {
    files[name] = save(root);
    EXPECT_TRUE(succeeds(prefabs.reload()));
  }

  /// The scene, the prefab's file and every live value.
  std::string state() {
    heap.collect();
    std::string text = as_json(level.ref()) + files["goblin"];
    for (const Ref<Enemy> each : {goblin, other}) {
      text += each ? std::to_string(each->health) : "none";
      for (std::size_t i = 0; each && i < each->children.size(); ++i) {
        const Ref<Entity> child = each->children[i];
        if (child) text += child->name + std::to_string(raw(child)) + std::string(tain::prefab_name(child));
      }
    }
    return text;
  }

  void expect_both_ways(const std::string& before) {
    const std::string after = state();
    ASSERT_NE(after, before);
    for (int pass = 0; pass < 2; ++pass) {
      ASSERT_TRUE(succeeds(history.undo()));
      EXPECT_EQ(state(), before);
      ASSERT_TRUE(succeeds(history.redo()));
      EXPECT_EQ(state(), after);
    }
  }

  Ref<Enemy> torch_of(Ref<Entity> entity) { return tain::cast<Enemy>(entity->children.back()); }
  std::size_t override_count() { return tain::overrides(goblin).value().size(); }

  Root<Enemy> torch{make<Enemy>("torch")};
  Root<Enemy> design{make<Enemy>("goblin")};
  Root<Entity> level{make("level")};
  Ref<Enemy> goblin;
  Ref<Enemy> other;
  tain::History history{heap, registry};
};

TEST_F(EditPrefab, UndoingAnApplyPutsBackTheFileAndEveryInstance) {
  goblin->health = 60;
  ASSERT_TRUE(tain::mark_override(goblin, "speed"));
  goblin->children.erase(goblin->children.begin());
  make("shield", goblin);
  goblin->children.push_back(spawn("torch"));
  other->children[0]->name = "mace";
  for (const Ref<Enemy> each : {goblin, other}) each->parts.push_back(tain::make_unique<Light>());
  const std::string before = state();
  ASSERT_TRUE(apply());
  EXPECT_EQ(other->health, 60);
  EXPECT_TRUE(other->children.size() == 4 && other->parts.size() == 1);
  expect_both_ways(before);
}

TEST_F(EditPrefab, AnApplyGoesWithTheOtherChangesOfItsTransaction) {
  make("shield", goblin);
  const std::string before = state();
  const auto change = [&] {
    history.begin("Outer");
    EXPECT_TRUE(history.set(other, "speed", 4) && history.set(goblin, "health", 60));
    EXPECT_TRUE(apply() && history.set(goblin, "health", 70) && apply() && unpack());
  };
  change();
  ASSERT_TRUE(succeeds(history.cancel()));
  EXPECT_EQ(state(), before);
  change();
  ASSERT_TRUE(succeeds(history.commit()));
  expect_both_ways(before);
}

TEST_F(EditPrefab, UndoAndRedoNeverOverwriteWhatSomeoneElseHasSaved) {
  for (const bool is_redo : {false, true}) {
    goblin->health += 1;
    ASSERT_TRUE(apply() && (!is_redo || history.undo()));
    design->speed += 1;
    files["goblin"] = save(design);
    const std::string before = state();
    EXPECT_TRUE(fails(is_redo ? history.redo() : history.undo(), ErrorCode::clash, "has been changed since"));
    EXPECT_EQ(state(), before);
  }
}

TEST_F(EditPrefab, UndoingAnApplyKeepsWhatItTookIn) {
  goblin->health = 60;
  design->speed = 9;
  design->children.insert(design->children.begin(), make("crown"));
  const std::string pulled = files["goblin"] = save(design, {.omit_defaults = true});
  ASSERT_TRUE(apply());
  torch->health = 7;
  publish("torch", torch);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(files["goblin"], pulled);
  for (const Ref<Enemy> each : {goblin, other})
    EXPECT_TRUE(each->speed == 9 && each->children.size() == 4 && torch_of(each)->health == 7);
  EXPECT_EQ(other->health, 100);
  EXPECT_EQ(override_count(), 1U);
}

TEST_F(EditPrefab, AFolderGetsItsVeryBytesBack) {
  const scratch::Folder folder;
  const std::string typed = "\r\n  " + files["torch"];
  scratch::put(folder / "torch.json", typed);
  tain::Prefabs on_disk(heap, registry, tain::json::prefab_folder(folder / ""));
  const Ref<Enemy> lit = on_disk.instantiate<Enemy>("torch").value();
  lit->health = 3;
  ASSERT_TRUE(step(lit, [&] { return on_disk.apply(lit); }) && history.undo());
  EXPECT_EQ(scratch::contents(folder / "torch.json"), typed);
  ASSERT_TRUE(succeeds(history.redo()));
  const std::string touched = scratch::contents(folder / "torch.json") + " ";
  scratch::put(folder / "torch.json", touched);
  EXPECT_TRUE(fails(history.undo(), ErrorCode::clash, "has been changed since"));
  EXPECT_EQ(scratch::contents(folder / "torch.json"), touched);
}

TEST_F(EditPrefab, UndoingAnUnpackLinksTheInstanceAgain) {
  ASSERT_TRUE(tain::mark_override(torch_of(goblin), "speed") && history.destroy(goblin->children[0]));
  const std::string before = state();
  ASSERT_TRUE(unpack());
  expect_both_ways(before);

  torch->health = 7;
  torch->speed = design->speed = 9;
  files["goblin"] = save(design);
  publish("torch", torch);
  ASSERT_TRUE(history.undo() && history.undo());
  EXPECT_TRUE(goblin->speed == 9 && torch_of(goblin)->health == 7 && torch_of(goblin)->speed == 2);
  EXPECT_EQ(override_count(), 1U);
  ASSERT_TRUE(history.redo() && history.redo());
  EXPECT_EQ(tain::prefab_name(torch_of(goblin)), "torch");
  EXPECT_EQ(tain::overrides(torch_of(goblin)).value().size(), 1U);
}

TEST_F(EditPrefab, AfterUndoAValueFollowsThePrefabAsItIsNow) {
  const Ref<Entity> hat = goblin->children[1];
  ASSERT_TRUE(history.set(goblin, "health", 50) && history.set(goblin, "health", 99));
  ASSERT_TRUE(history.set(goblin, "speed", 9) && history.destroy(hat) && history.destroy(other));
  design->health = 8;
  design->speed = 9;
  design->children[1]->name = "helm";
  publish("goblin", design);
  ASSERT_TRUE(history.undo() && history.undo() && history.undo() && history.undo());
  EXPECT_TRUE(other->health == 8 && hat->name == "helm" && goblin->speed == 9 && goblin->health == 50);
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(goblin->health, 8);
  EXPECT_EQ(override_count(), 0U);

  ASSERT_TRUE(history.redo() && history.redo() && history.redo());
  design->speed = 1;
  publish("goblin", design);
  EXPECT_TRUE(goblin->health == 99 && goblin->speed == 9);
}

TEST_F(EditPrefab, AfterRedoARevertedValueFollowsThePrefabAsItIsNow) {
  goblin->health = 50;
  ASSERT_TRUE(tain::mark_override(goblin, "speed"));
  ASSERT_TRUE(step(goblin, [&] { return prefabs.revert(goblin); }) && history.undo());
  design->health = 8;
  design->speed = 9;
  publish("goblin", design);
  ASSERT_TRUE(history.redo());
  EXPECT_TRUE(goblin->health == 8 && goblin->speed == 9 && override_count() == 0);
  ASSERT_TRUE(history.undo());
  EXPECT_TRUE(goblin->health == 50 && goblin->speed == 2);
}

TEST_F(EditPrefab, AnErasedComponentComesBackAsThePrefabHasItNow) {
  design->parts.push_back(tain::make_unique<Light>());
  publish("goblin", design);
  ASSERT_TRUE(step(goblin, [&] { return goblin->parts.clear(), tain::Result<void>(); }));
  part_of<Light>(*design)->radius = 6;
  publish("goblin", design);
  ASSERT_TRUE(succeeds(history.undo()));
  ASSERT_EQ(goblin->parts.size(), 1U);
  EXPECT_EQ(part_of<Light>(*goblin)->radius, 6.0F);
  EXPECT_EQ(override_count(), 0U);
  EXPECT_TRUE(history.redo() && goblin->parts.empty());
}

TEST_F(EditPrefab, UndoFollowsAListThatThePrefabHasReordered) {
  design->parts.push_back(tain::make_unique<Light>());
  design->parts.push_back(tain::make_unique<Aim>());
  publish("goblin", design);
  ASSERT_TRUE(step(goblin, [&] { return goblin->parts.erase(goblin->parts.begin()), tain::Result<void>(); }));
  ASSERT_TRUE(history.set(other, "parts[0].radius", 5));
  std::swap(design->parts[0], design->parts[1]);
  publish("goblin", design);
  ASSERT_TRUE(history.undo() && history.undo());
  ASSERT_EQ(goblin->parts.size(), 2U);
  part_of<Light>(*design)->radius = 6;
  publish("goblin", design);
  for (const Ref<Enemy> each : {goblin, other}) {
    EXPECT_EQ(part_of<Light>(*each)->radius, 6.0F);
    EXPECT_TRUE(tain::overrides(each).value().empty());
  }
}

TEST_F(EditPrefab, UndoKeepsAnOverrideThatAReloadHasLeftWithoutItsTarget) {
  const std::string whole = files["goblin"];
  goblin->children[0]->name = "mace";
  ASSERT_TRUE(step(goblin, [&] { return tain::mark_override(goblin, "speed"); }));
  design->children.erase(design->children.begin());
  publish("goblin", design);
  files["goblin"] = whole;
  ASSERT_TRUE(history.undo() && prefabs.reload());
  EXPECT_EQ(goblin->children.at(0)->name, "mace");
}

TEST_F(EditPrefab, RandomEditsAppliesAndUnpacksAreUndoneAndRedoneExactly) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    const auto change = [&](Ref<Entity> root) -> tain::Result<void> {
      std::vector<Ref<Entity>>& children = root->children;
      const auto at = children.begin() + static_cast<std::ptrdiff_t>(random() % (children.size() + 1));
      const Ref<Entity> entity = at != children.end() && *at ? *at : root;
      const bool is_instance = tain::instance_root(entity) != nullptr;
      EXPECT_TRUE(succeeds(history.watch(entity)));
      const std::size_t action = random() % 11;
      if (action == 0) entity->name += "+";
      if (action == 1) entity->parts.push_back(tain::make_unique<Light>());
      if (action == 2 && !entity->parts.empty()) part_of<Light>(*entity)->radius += 1;
      if (action == 3 && entity != root) children.erase(at);
      if (action == 4)
        history.created(*children.insert(at, random() % 2 == 0 ? make("new") : spawn("torch")));
      if (action == 5 && entity != root) return history.destroy(entity);
      if (action == 6 && is_instance) return tain::mark_override(entity, "name");
      if (action == 7 && is_instance) return prefabs.revert(entity);
      if (action == 8 && is_instance && random() % 3 == 0) return tain::unpack(entity);
      if (action > 8 && is_instance) return prefabs.apply(entity).transform([](const auto& /*report*/) {});
      return {};
    };
    std::vector<std::string> states{state() + files["torch"]};
    for (int i = 0; i < 16; ++i) {
      const Ref<Entity> root = random() % 2 == 0 ? goblin : other;
      const std::size_t bytes = history.bytes();
      ASSERT_TRUE(step(root, [&] { return change(root); }));
      if (history.bytes() != bytes) states.push_back(state() + files["torch"]);
    }
    for (int pass = 0; pass < 3; ++pass) {
      for (std::size_t i = 1; i < states.size(); ++i) {
        ASSERT_TRUE(succeeds(pass == 1 ? history.redo() : history.undo()));
        ASSERT_EQ(state() + files["torch"], states[pass == 1 ? i : states.size() - 1 - i])
            << pass << " " << i;
      }
    }
    history.clear();
  }
}

}  // namespace edit_prefab_undo_test
