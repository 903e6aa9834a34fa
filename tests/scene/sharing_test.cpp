// Shared pointers in scenes, copies of graphs, prefab instances and patches.
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "scene/world.hpp"
#include "support/knots.hpp"

namespace stage::sharing_test {

using knots::knot;
using knots::Rope;
using knots::shape_of;
using knots::Survey;
using knots::tangle;

struct Mast : Entity {
  TAIN_CLASS(Mast, tain::bases<Entity>)
  TAIN_MEMBER(rope, saved, editable) Rope rope;
};

/// Only some builds have it.
struct Winch : Component {
  TAIN_CLASS(Winch, tain::bases<Component>)
  TAIN_MEMBER(rope, saved) Rope rope;
};

/// Of a mast and of all below it.
std::vector<Rope*> ropes_of(Ref<Entity> root) {
  std::vector<Rope*> ropes{&tain::cast<Mast>(root.get())->rope};
  for (const Ref<Entity> child : root->children) {
    for (Rope* const rope : ropes_of(child)) ropes.push_back(rope);
  }
  return ropes;
}

Survey survey_of(Ref<Entity> root) {
  Survey survey;
  for (const Rope* const rope : ropes_of(root)) survey.add(*rope);
  return survey;
}

std::string shape_of(Ref<Entity> root) { return survey_of(root).text(); }

std::size_t knots_in(Ref<Entity> a, Ref<Entity> b) {
  Survey both = survey_of(a);
  for (const Rope* const rope : ropes_of(b)) both.add(*rope);
  return both.knots().size();
}

class Ship : public World {
 public:
  explicit Ship(unsigned seed) : World(seed % 2 == 0 ? json : binary), random(seed) {
    EXPECT_TRUE(succeeds(registry.add<Mast>()));
  }

  Ref<Mast> rig(int changes) {
    const Ref<Mast> main = make<Mast>("main");
    make<Mast>("fore", main);
    tangle(ropes_of(main), random, changes);
    return main;
  }

  std::mt19937 random;

 private:
  knots::Untie untie_;
};

TEST(SharingInScenes, ReachesFromOneManagedObjectToAnother) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Ship ship(seed);
    const Ref<Mast> main = ship.rig(14);
    const std::string saved = ship.save(main, {.omit_defaults = seed % 4 < 2});
    const Ref<Entity> back = ship.load(saved);
    ASSERT_TRUE(back) << seed;
    ASSERT_EQ(ship.report, "") << seed;
    ASSERT_EQ(shape_of(back), shape_of(main)) << seed;
    Survey original = survey_of(main);
    Survey loaded = survey_of(back);
    for (const knots::Knot* const one : original.knots()) ASSERT_EQ(one->saves, 1) << seed;
    for (const knots::Knot* const one : loaded.knots()) ASSERT_EQ(one->loads, 1) << seed;

    const Ref<Mast> copy = tain::clone_graph(ship.heap, main).value();
    ASSERT_EQ(shape_of(copy), shape_of(main)) << seed;
    ASSERT_EQ(knots_in(copy, main), 2 * original.knots().size()) << seed;
  }
}

TEST(SharingInScenes, EachInstanceHasItsOwnObjectsAndKeepsWhatItShares) {
  for (unsigned seed = 0; seed < 80; ++seed) {
    Ship ship(seed);
    const Ref<Mast> model = ship.rig(static_cast<int>(seed % 12));
    ship.files["rig"] = ship.save(model, {.omit_defaults = true});
    const Ref<Mast> level = ship.make<Mast>("level");
    level->children = {ship.spawn("rig"), ship.spawn("rig")};
    const Ref<Entity> first = level->children[0];
    ASSERT_EQ(shape_of(first), shape_of(model)) << seed;
    ASSERT_EQ(knots_in(first, level->children[1]), 2 * survey_of(model).knots().size()) << seed;
    ASSERT_FALSE(as_json(level).contains(R"("set")")) << as_json(level);

    tangle(ropes_of(seed % 3 == 0 ? Ref<Entity>(level) : first), ship.random, 1 + static_cast<int>(seed % 7));
    const std::string shape = shape_of(level);
    const Ref<Entity> back = ship.load(ship.save(level));
    ASSERT_TRUE(back) << seed << as_json(level);
    ASSERT_EQ(shape_of(back), shape) << seed << as_json(level);
    ASSERT_EQ(shape_of(ship.load(ship.save(back))), shape) << seed << as_json(back);

    ASSERT_TRUE(succeeds(ship.prefabs.reload("rig"))) << seed;
    ASSERT_EQ(shape_of(level), shape) << seed << as_json(back);
  }
}

TEST(SharingInScenes, ABuildThatLacksAClassWritesBackWhatItsObjectsShare) {
  for (unsigned seed = 0; seed < 2; ++seed) {
    Ship full(seed);
    ASSERT_TRUE(succeeds(full.registry.add<Winch>()));
    const Ref<Mast> main = full.rig(0);
    const Ref<Entity> fore = main->children[0];
    main->rope.left = main->rope.right = knot(1);
    for (const Ref<Entity> owner : {Ref<Entity>(main), fore})
      owner->parts.push_back(tain::make_unique<Winch>());
    part_of<Winch>(*main)->rope.left = part_of<Winch>(*fore)->rope.right = knot(2);

    Ship lacking(seed);
    const Ref<Entity> back = full.load(lacking.save(lacking.load(full.save(main))));
    ASSERT_TRUE(back);
    EXPECT_EQ(shape_of(back), shape_of(main));
    const knots::KnotPtr kept = part_of<Winch>(*back)->rope.left;
    EXPECT_EQ(kept->value, 2);
    EXPECT_EQ(part_of<Winch>(*back->children[0])->rope.right, kept);
  }
}

std::string edits_of(const tain::Patch& patch) {
  std::string text;
  for (const tain::Edit& edit : patch.edits()) {
    text += "\n" + edit.path + ": " + tain::json::save(edit.before, {.pretty = false}).value() + " to " +
            tain::json::save(edit.after, {.pretty = false}).value();
  }
  return text;
}

TEST(SharingInPatches, RandomGraphsGoThereAndBack) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const knots::Untie untie;
    std::mt19937 random(seed + 1000);
    Rope rope = knots::random_rope(seed);
    Rope changed = knots::random_rope(seed);
    ASSERT_TRUE(tain::diff(rope, changed).value().empty()) << seed;
    tangle({&changed}, random, 1 + static_cast<int>(seed % 4));
    const std::string before = shape_of(rope);
    const tain::Result<tain::Patch> patch = tain::diff(rope, changed);
    ASSERT_TRUE(succeeds(patch)) << seed;
    ASSERT_TRUE(succeeds(tain::apply(rope, *patch))) << seed << edits_of(*patch);
    ASSERT_EQ(shape_of(rope), shape_of(changed)) << seed << edits_of(*patch);
    ASSERT_TRUE(succeeds(tain::apply(rope, tain::invert(*patch)))) << seed << edits_of(*patch);
    ASSERT_EQ(shape_of(rope), before) << seed << edits_of(*patch);
  }
}

TEST(SharingInPatches, ASharedObjectIsEditedOnceAndInPlace) {
  Rope rope = knots::ladder(60);
  const Rope changed = knots::ladder(60);
  changed.left->ends[1]->ends[1]->value = -1;
  const tain::Patch patch = tain::diff(rope, changed).value();
  ASSERT_EQ(patch.edits().size(), 1U);
  const knots::KnotPtr third = rope.left->ends[0]->ends[0];
  ASSERT_TRUE(succeeds(tain::apply(rope, patch)));
  EXPECT_EQ(third->value, -1);
}

}  // namespace stage::sharing_test
