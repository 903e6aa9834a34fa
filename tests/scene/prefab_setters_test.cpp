// Setters settle in scenes and prefabs, and a save runs none of them.
#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "scene/world.hpp"
#include "support/setters.hpp"

namespace stage::prefab_setters_test {

enum class Ward : std::uint8_t { fire, ice, acid };
TAIN_ENUM((Ward, retired("rust")), fire, ice, acid)

int constructed = 0;

/// Its setter tells its target.
struct Watch : Component {
  TAIN_CLASS(Watch, tain::bases<Component>)
  TAIN_MEMBER(at, saved, getter("at")) [[nodiscard]] Ref<Entity> at() const { return at_; }
  TAIN_MEMBER(set_at, setter("at")) void set_at(Ref<Entity> target) {
    at_ = target;
    if (target) ++target->frames;
  }

 private:
  Ref<Entity> at_;
};

struct Tower : Entity {
  TAIN_CLASS(Tower, tain::bases<Entity>)
  Tower() { ++constructed; }
  TAIN_MEMBER(turret, saved) setters::Turret turret;
  TAIN_MEMBER(ward, saved) Ward ward = Ward::fire;
  TAIN_MEMBER(spare, saved) std::optional<Ward> spare = Ward::ice;
  TAIN_MEMBER(wards, saved) std::vector<Ward> wards;
  TAIN_MEMBER(floor, saved, mandatory) int floor = 0;
};

class Towers : public World {
 public:
  explicit Towers(const Format& its_format = json) : World(its_format) {
    EXPECT_TRUE(succeeds(registry.add<Tower, Watch>()));
  }
  void publish(Ref<Tower> tower) { files["tower"] = save(tower, {.omit_defaults = true}); }
};

TEST(PrefabSetters, SettleInInstancesOverridesReloadsAndReverts) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    Towers world(seed % 2 == 0 ? json : binary);
    const Ref<Tower> model = world.make<Tower>("model");
    model->turret.scramble(random);
    world.publish(model);
    const Ref<Tower> plain = world.spawn<Tower>("tower");
    ASSERT_EQ(plain->turret.state(), model->turret.state()) << seed;

    const Ref<Tower> changed = world.spawn<Tower>("tower");
    changed->turret.scramble(random);
    ASSERT_EQ(world.load<Tower>(world.save(changed))->turret.state(), changed->turret.state()) << seed;
    ASSERT_EQ(world.report, "") << seed;
    ASSERT_TRUE(succeeds(world.prefabs.revert(changed)));
    ASSERT_EQ(changed->turret.state(), model->turret.state()) << seed;

    model->turret.scramble(random);
    world.publish(model);
    ASSERT_TRUE(succeeds(world.prefabs.reload("tower")));
    ASSERT_EQ(plain->turret.state(), model->turret.state()) << seed;
  }
}

TEST(PrefabSetters, SavingAnInstanceRunsNoSetterOrConstructor) {
  for (const Format* const format : {&json, &binary}) {
    Towers world(*format);
    const Ref<Tower> model = world.make<Tower>("model");
    auto watch = tain::make_unique<Watch>();
    watch->set_at(world.make("child", model));
    model->parts.push_back(std::move(watch));
    world.publish(model);

    const Ref<Tower> tower = world.spawn<Tower>("tower");
    const int frames = tower->children.at(0)->frames;
    constructed = 0;
    const std::string scene = world.save(tower);
    EXPECT_TRUE(tain::overrides(tower)->empty());
    EXPECT_EQ(tower->children[0]->frames, frames);
    EXPECT_EQ(constructed, 0);
    const Ref<Tower> loaded = world.load<Tower>(scene);
    EXPECT_EQ(part_of<Watch>(*loaded)->at(), loaded->children.at(0));
  }
}

TEST(PrefabOverridesOfEnums, ARetiredEnumeratorNeverBecomesAnother) {
  Towers world;
  const Ref<Tower> model = world.make<Tower>("model");
  model->ward = Ward::ice;
  model->wards = {Ward::fire, Ward::ice};
  world.publish(model);
  const Ref<Tower> tower = world.spawn<Tower>("tower");
  tower->spare = tower->ward = Ward::acid;
  tower->wards = {Ward::acid, Ward::ice, Ward::acid, Ward::fire};
  std::string scene = world.save(tower);
  while (scene.contains("acid")) scene = replaced(scene, "acid", "rust");

  const Ref<Tower> loaded = world.load<Tower>(scene);
  EXPECT_TRUE(world.report.contains("has retired \"rust\"")) << world.report;
  EXPECT_EQ(loaded->ward, Ward::ice);
  EXPECT_FALSE(loaded->spare);
  EXPECT_EQ(loaded->wards, (std::vector{Ward::ice, Ward::fire}));
  EXPECT_FALSE(world.save(loaded).contains(R"("set": "ward")"));
}

TEST(PrefabsWithMandatoryProperties, ThePrefabMustGiveThemAndAnInstanceNeedNot) {
  Towers world;
  const Ref<Tower> model = world.make<Tower>("model");
  model->floor = 3;
  world.publish(model);
  const std::string scene = world.save(world.spawn<Tower>("tower"));
  EXPECT_FALSE(scene.contains("floor"));
  EXPECT_EQ(world.load<Tower>(scene)->floor, 3);
  world.files["ruin"] = replaced(world.files["tower"], "\"floor\"", "\"storey\"");
  EXPECT_TRUE(
      fails(world.prefabs.instantiate<Tower>("ruin"), ErrorCode::not_found, "floor: it is mandatory"));
}

}  // namespace stage::prefab_setters_test
