// Erases and moves in an instance's lists: what apply and revert make of them, and what they do to a prefab
// that has them already.

#include <gmock/gmock.h>

#include <random>
#include <string>
#include <vector>

#include <tain/edit.hpp>

#include "scene/prefab_fixtures.hpp"
#include "schema/scratch_folder.hpp"

namespace stage::applied_lists_test {

using prefab_fixtures::Chest;

struct Slot {
  TAIN_CLASS(Slot)
  TAIN_MEMBER(name, saved, as_key) std::string name;
  TAIN_MEMBER(count, saved) int count = 0;
  TAIN_MEMBER(wear, saved, per_instance) int wear = 0;
};

struct Rack : Chest {
  TAIN_CLASS(Rack, tain::bases<Chest>)
  TAIN_MEMBER(slots, saved) std::vector<Slot> slots;
  TAIN_MEMBER(codes, saved) std::vector<int> codes;
  TAIN_MEMBER(guards, saved, per_instance) std::vector<Ref<Entity>> guards;

  [[nodiscard]] std::string text() const {
    std::string all = item_list();
    for (const Slot& slot : slots)
      all += slot.name + std::to_string(slot.count) +
             (slot.wear != 0 ? "/" + std::to_string(slot.wear) : "") + " ";
    for (const int code : codes) all += std::to_string(code) + " ";
    for (const auto& part : parts) all += std::to_string(tain::cast<Light>(part.get())->radius) + " ";
    for (const Ref<Entity> child : children) all += child->name + " ";
    return all;
  }
};

struct AppliedLists : InBothFormats {
  AppliedLists() { EXPECT_TRUE(succeeds(registry.add<Rack>())); }

  /// Publishes the design, and places it.
  Ref<Rack> place() {
    files["rack"] = save(design);
    EXPECT_TRUE(succeeds(prefabs.reload()));
    return spawn<Rack>("rack");
  }

  /// Inserts, erases, edits or swaps in each list. With `grows` it inserts.
  void change(Rack& rack, std::mt19937& random, bool grows) {
    const auto below = [&](std::size_t end) { return static_cast<int>(random() % end); };
    const auto in = [&](auto& list, auto added, const auto& edit) {
      const int kind = grows || list.empty() ? 0 : below(4);
      const auto at = list.begin() + below(list.size() + (kind == 0 ? 1 : 0));
      if (kind == 0) list.insert(at, std::move(added));
      if (kind == 1) list.erase(at);
      if (kind == 2) edit(*at);
      if (kind == 3) std::iter_swap(at, list.begin() + below(list.size()));
    };
    const std::string name = "n" + std::to_string(++names) + "_";
    const auto recount = [&](auto& element) { element.count = below(5); };
    in(rack.items, prefab_fixtures::Item{below(2) == 0 ? "coin" : "bone", below(3)}, recount);
    in(rack.slots, Slot{name, below(5)}, recount);
    in(rack.codes, below(6), [&](int& code) { code = below(6); });
    in(rack.parts, tain::make_unique<Light>(),
       [&](auto& part) { tain::cast<Light>(part.get())->radius = static_cast<float>(below(4)); });
    in(rack.children, make(name), [](Ref<Entity> child) { child->name += "x"; });
  }

  Root<Rack> design{make<Rack>("rack")};
  int names = 0;
};
INSTANTIATE_TEST_SUITE_P(Scene, AppliedLists, testing::Values(json, binary),
                         testing::PrintToStringParamName());

TEST_P(AppliedLists, RandomChangesAreMadeOnceInASceneSavedBeforeAndInAnOpenCopy) {
  for (unsigned seed = 0; seed < 25; ++seed) {
    std::mt19937 random(seed);
    design = Root<Rack>(make<Rack>("rack"));
    heap.collect();
    for (unsigned i = 0; i <= seed % 4; ++i) change(*design, random, true);
    const Ref<Rack> rack = place();
    for (unsigned i = 0; i <= seed % 3; ++i) change(*rack, random, false);
    rack->copper = 1;
    const std::string wanted = rack->text();
    const std::string scene = save(rack);
    const Ref<Rack> copy = load<Rack>(scene);
    tain::History history(heap, registry);
    tain::Transaction step(history, "Apply");
    ASSERT_TRUE(history.watch(rack) && prefabs.apply(rack) && step.commit()) << seed;
    ASSERT_EQ(copy->text(), wanted) << seed;
    ASSERT_EQ(load<Rack>(scene)->text(), wanted) << seed;
    ASSERT_TRUE(succeeds(history.undo())) << seed;
    ASSERT_EQ(copy->text(), wanted) << seed;
    ASSERT_EQ(spawn<Rack>("rack")->text(), design->text()) << seed;
  }
}

TEST_P(AppliedLists, AnElementThatWasMovedAndEditedIsNotLostOnceThePrefabHasItsValues) {
  for (const bool is_to_front : {false, true}) {
    design->slots = {{"a", 1}, {"b", 1}, {"c", 1}, {"d", 1}};
    const Ref<Rack> rack = place();
    Slot& moved = is_to_front ? design->slots.back() : design->slots.front();
    moved.count = 2;
    std::erase_if(rack->slots, [&](const Slot& slot) { return slot.name == moved.name; });
    rack->slots.insert(is_to_front ? rack->slots.begin() : rack->slots.end(), moved);
    const std::string scene = save(rack);
    place();
    for (const Ref<Rack> each : {rack, load<Rack>(scene)})
      EXPECT_EQ(each->text(), is_to_front ? "d2 a1 b1 c1 " : "b1 c1 d1 a2 ");
  }
}

/// The prefab had the codes 8 3 1 5 and the slots a b c.
TEST_P(AppliedLists, TheGoldenSceneKnowsTheListsThatItsOverridesGive) {
  const std::string name = format.save == json.save ? "gives-1.json" : "gives-1.bin";
  design->codes = {3, 8, 5};
  design->slots = {{"c"}, {"b"}};
  place();
  EXPECT_EQ(load<Rack>(scratch::contents(TAIN_TEST_DIR "/scene/golden/" + name))->text(), "c0 b0 3 8 5 ");
  EXPECT_EQ(report, "");
}

TEST_P(AppliedLists, APerInstanceValueStaysWithAnElementThatHasMoved) {
  design->slots = {{"a", 1}, {"b", 2}, {"c", 3, 4}};
  const Ref<Rack> rack = place();
  rack->slots = {{"c", 9, 7}, {"a", 1, 5}, {"b", 2, 6}};
  const Ref<Rack> reverted = load<Rack>(save(rack));
  ASSERT_TRUE(succeeds(prefabs.revert(reverted)));
  EXPECT_EQ(reverted->text(), "a1/5 b2/6 c3/7 ");
  ASSERT_TRUE(succeeds(prefabs.apply(rack)));
  EXPECT_EQ(spawn<Rack>("rack")->text(), "c9/4 a1 b2 ");
  EXPECT_EQ(rack->text(), "c9/7 a1/5 b2/6 ");
}

TEST_P(AppliedLists, AnObjectDestroyedInAPerInstanceListStaysInThePrefab) {
  design->guards = {make("guard")};
  const Ref<Rack> rack = place();
  heap.destroy(rack->guards[0]);
  rack->guards.clear();
  ASSERT_TRUE(succeeds(prefabs.apply(rack)));
  const Ref<Entity> guard = spawn<Rack>("rack")->guards.at(0);
  EXPECT_TRUE(guard && guard->name == "guard");
  EXPECT_TRUE(load<Rack>(save(rack))->guards.empty());
  EXPECT_EQ(report, "");
}

}  // namespace stage::applied_lists_test
