// Undo with scenes and the instances of prefabs.
#include <tain/edit.hpp>

#include "scene/world.hpp"

namespace edit_instance_test {

using namespace stage;

class EditInstance : public testing::Test, public World {
 protected:
  EditInstance() {
    const Ref<Enemy> goblin = make<Enemy>("goblin");
    make("club", goblin);
    make("hat", goblin);
    files["goblin"] = save(goblin);
    root = spawn<Enemy>("goblin");
    club = root->children[0];
    level->children.push_back(root);
    heap.collect();
    start = saved();
  }

  std::string saved() { return as_json(level.ref()); }
  std::size_t override_count() { return tain::overrides(root).value().size(); }

  Root<Entity> level{make("level")};
  Ref<Enemy> root;
  Ref<Entity> club;
  std::string start;
  tain::History history{heap, registry};
};

TEST_F(EditInstance, DestroyingTheRootTakesTheWholeInstanceAndUndoBringsItBack) {
  ASSERT_TRUE(history.destroy(root));
  heap.collect();
  EXPECT_FALSE(club);
  EXPECT_EQ(heap.size(), 1U);
  EXPECT_FALSE(saved().contains("goblin"));
  EXPECT_FALSE(tain::clone_graph(heap, level.ref()).value()->children.at(0));
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(tain::instance_root(club), root);
  EXPECT_EQ(saved(), start);
}

TEST_F(EditInstance, UndoingASpawnTakesAllOfItsObjects) {
  const Ref<Enemy> second = spawn<Enemy>("goblin");
  history.created(second);
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(heap.size(), 4U);
  ASSERT_TRUE(history.redo());
  EXPECT_EQ(tain::prefab_name(second->children.at(1)), "goblin");
}

TEST_F(EditInstance, ADestroyedMemberIsARemovalUntilItIsUndone) {
  ASSERT_TRUE(history.destroy(club));
  EXPECT_EQ(override_count(), 1U);
  EXPECT_TRUE(saved().contains("removed"));
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(saved(), start);
}

TEST_F(EditInstance, AnEditThatIsUndoneAfterAnUpdateOfItsInstanceLeavesNoOverride) {
  club->name = "cudgel";
  ASSERT_TRUE(history.set(root, "health", 99));
  ASSERT_TRUE(prefabs.reload() && prefabs.revert(club));
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(saved(), start);

  ASSERT_TRUE(history.redo());
  const Ref<Enemy> other = spawn<Enemy>("goblin");
  for (const int health : {99, 8}) {
    other->health = health;
    ASSERT_TRUE(prefabs.apply(other));
  }
  EXPECT_EQ(root->health, 99) << "an override outlasts a time when the prefab has its value";
}

TEST_F(EditInstance, MarkingAndRevertingAnOverrideCanBeUndone) {
  history.begin("Mark");
  ASSERT_TRUE(history.watch(club, "name") && tain::mark_override(club, "name") && history.commit());
  ASSERT_TRUE(history.set(root, "health", 5));
  const std::string edited = saved();
  history.begin("Revert");
  ASSERT_TRUE(history.watch(root) && prefabs.revert(root) && history.commit());
  EXPECT_EQ(saved(), start);
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(saved(), edited);
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(override_count(), 1U);
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(override_count(), 0U);
  ASSERT_TRUE(history.redo() && history.redo());
  EXPECT_EQ(saved(), edited);
}

TEST_F(EditInstance, UndoingARevertGivesARemovedMemberItsPlaceBack) {
  ASSERT_TRUE(history.destroy(club));
  const std::string without = saved();
  history.begin("Revert");
  ASSERT_TRUE(history.watch(root) && prefabs.revert(root) && history.commit());
  const Ref<Entity> new_club = root->children[0];
  ASSERT_TRUE(new_club && history.undo());
  EXPECT_FALSE(new_club);
  EXPECT_EQ(saved(), without);
  ASSERT_TRUE(history.undo());
  EXPECT_EQ(root->children[0], club);
  EXPECT_EQ(saved(), start);
  ASSERT_TRUE(history.redo() && history.redo());
  EXPECT_EQ(tain::instance_root(new_club), root);
  EXPECT_EQ(saved(), start);
}

TEST_F(EditInstance, AMemberThatComesBackFindsItsPlaceInANewVersionOfThePrefab) {
  const Ref<Entity> hat = root->children[1];
  ASSERT_TRUE(history.destroy(hat));
  const Ref<Enemy> pattern = load<Enemy>(files["goblin"]);
  pattern->children.erase(pattern->children.begin());
  files["goblin"] = save(pattern);
  ASSERT_TRUE(prefabs.reload("goblin") && history.undo());
  EXPECT_EQ(tain::instance_root(hat), root);
  EXPECT_EQ(override_count(), 0U);
  ASSERT_TRUE(succeeds(tain::mark_override(hat, "name")));
  EXPECT_EQ(tain::overrides(root)->at(0).object, hat);
}

TEST_F(EditInstance, AMemberThatHasLostItsPlaceMeanwhileIsSavedAsAnOrdinaryObject) {
  const Ref<Entity> hat = root->children[1];
  level->children = {root, club, hat};
  club->name = "mace";
  hat->name = "helm";
  ASSERT_TRUE(history.destroy(club) && history.destroy(hat));
  // The prefab loses its hat, and then the instance gets a new club.
  const Ref<Enemy> pattern = load<Enemy>(files["goblin"]);
  pattern->children.pop_back();
  files["goblin"] = save(pattern);
  ASSERT_TRUE(prefabs.reload("goblin") && prefabs.revert(root) && history.undo() && history.undo());
  EXPECT_FALSE(tain::instance_root(club) || tain::instance_root(hat));
  const Ref<Entity> loaded = load<Entity>(save(level.ref()));
  ASSERT_TRUE(loaded->children.size() == 3 && loaded->children[1] && loaded->children[2]);
  EXPECT_EQ(loaded->children[0]->children.at(0)->name, "club");
  EXPECT_EQ(loaded->children[1]->name, "mace");
  EXPECT_EQ(loaded->children[2]->name, "helm");
}

TEST_F(EditInstance, AMemberThatComesBackToAnUnpackedInstanceIsAnOrdinaryObject) {
  ASSERT_TRUE(history.destroy(club) && tain::unpack(root) && history.undo());
  EXPECT_FALSE(tain::instance_root(club));
  EXPECT_TRUE(saved().contains("club"));
}

TEST_F(EditInstance, AnAddedObjectThatOnlyTheHistoryRootsCanBeAppliedToThePrefab) {
  const Ref<Enemy> pet = make<Enemy>("pet", root);
  pet->target = root;
  history.created(pet);
  ASSERT_TRUE(succeeds(prefabs.apply(root)));
  EXPECT_TRUE(files["goblin"].contains("pet"));
}

}  // namespace edit_instance_test
