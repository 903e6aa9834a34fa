// Random edits on two sides merge as if one had followed the other, and conflicting ones still open.

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "scene/merge_fixtures.hpp"
#include "support/knots.hpp"

namespace stage::merge_random_test {

using namespace merge_fixtures;

/// Deals out edits so that no two touch the same thing, and each finds its place whatever the others do.
class RandomEdits {
 public:
  explicit RandomEdits(unsigned seed) : random_(seed) {}

  static void furnish(World& world, Ref<Entity> level) {
    for (const char* const name : {"box", "crate"}) {
      const Ref<Chest> chest = world.make<Chest>(name, level);
      chest->items = {{"coin", 1}, {"gem", 1}, {"rope", 1}};
      chest->stock = {{"salt", 1}};
      chest->parts.push_back(tain::make_unique<Light>());
    }
    for (const char* const name : {"coin", "gem", "rope"}) world.make(name, named(level, "room"));
  }

  /// With `disjoint` false, the two sides may edit the same things.
  Edit next(bool disjoint) {
    if (!disjoint) taken_.clear();
    std::vector<Edit> edits;
    for (std::size_t i = 1 + below(6); i > 0; --i) {
      if (Edit edit = one()) edits.push_back(std::move(edit));
    }
    return [edits](World& world, Ref<Entity> level) {
      for (const Edit& edit : edits) edit(world, level);
    };
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  Edit one() {
    const std::string owner = std::array{"box", "crate", "chest"}[below(3)];
    const std::string item = std::array{"coin", "gem", "rope"}[below(3)];
    const int number = ++count_;
    const std::string fresh = "new" + std::to_string(number);
    const auto unless_taken = [&](const std::string& what, const auto& edit) -> Edit {
      if (!taken_.insert(what).second) return {};
      return [=](World& world, Ref<Entity> level) {
        edit(world, level, *tain::cast<Chest>(named(level, owner)));
      };
    };
    const auto find = [item](Chest& chest) {
      return std::ranges::find(chest.items, item, &prefab_fixtures::Item::name);
    };
    switch (below(12)) {
      case 0:
        return unless_taken(owner + item,
                            [=](World&, Ref<Entity>, Chest& chest) { find(chest)->count = number; });
      case 1:
        // One always stays, since a list that `omit_defaults` leaves out tells less.
        if (item == "rope") return {};
        return unless_taken(owner + item,
                            [=](World&, Ref<Entity>, Chest& chest) { chest.items.erase(find(chest)); });
      case 2:
        return unless_taken(
            fresh, [=](World&, Ref<Entity>, Chest& chest) { chest.items.push_back({fresh, number}); });
      case 3:
        return unless_taken(owner + "front", [=](World&, Ref<Entity>, Chest& chest) {
          chest.items.insert(chest.items.begin(), {fresh, number});
        });
      case 4:
        return unless_taken(fresh, [=](World&, Ref<Entity>, Chest& chest) { chest.stock[fresh] = number; });
      case 5:
        return unless_taken(owner + "key", [=](World&, Ref<Entity>, Chest& chest) { chest.key = fresh; });
      case 6:
        return unless_taken(owner + "light", [=](World&, Ref<Entity>, Chest& chest) {
          part_of<Light>(chest)->radius = static_cast<float>(number);
        });
      case 7:
        return unless_taken(owner + "aim", [](World&, Ref<Entity>, Chest& chest) {
          chest.parts.push_back(tain::make_unique<Aim>());
        });
      case 8:
        return unless_taken(
            item, [=](World& world, Ref<Entity> level, Chest&) { removing(item.c_str())(world, level); });
      case 9:
        return unless_taken(item, [=](World&, Ref<Entity> level, Chest&) {
          boss_in(level).children.push_back(named(level, item));
        });
      case 10:
        return unless_taken("health",
                            [=](World&, Ref<Entity> level, Chest&) { boss_in(level).health = number; });
      default:
        return unless_taken(fresh, [=](World& world, Ref<Entity> level, Chest&) {
          world.make(fresh + "x", world.make<Enemy>(fresh, named(level, owner)));
        });
    }
  }

  std::mt19937 random_;
  std::set<std::string> taken_;
  int count_ = 1;
};

#ifndef TAIN_MERGE_SEEDS
#define TAIN_MERGE_SEEDS 40
#endif

TEST(SceneMerge, RandomDisjointEditsMergeAsIfMadeOneAfterTheOther) {
  for (unsigned seed = 0; seed < TAIN_MERGE_SEEDS && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Team team(seed % 2 == 1);
    team.base = team.edited(team.base, &RandomEdits::furnish);
    RandomEdits edits(seed);
    if (seed % 4 >= 2) team.base = team.edited(team.base, edits.next(true));
    const Edit ours = edits.next(true);
    team.expect_both(ours, edits.next(true));
  }
}

TEST(SceneMerge, RandomEditsOfTheSameThingsStillOpen) {
  for (unsigned seed = 0; seed < TAIN_MERGE_SEEDS && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Team team(seed % 2 == 1);
    team.base = team.edited(team.base, &RandomEdits::furnish);
    RandomEdits edits(seed);
    const Edit ours = edits.next(false);
    const tain::json::Merged merged = team.merge(ours, edits.next(false));
    World world;
    team.open(world, merged.text);
    EXPECT_EQ(world.report, "") << merged.text;
  }
}

/// Any edit of references in any container, with no regard for the other side.
void tangle(World& world, Ref<Ledger> ledger, std::mt19937& random) {
  const auto below = [&](std::size_t limit) { return random() % limit; };
  std::vector<Ref<Entity>> all{ledger->by_name["level"]};
  for (std::size_t i = 0; i < all.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    for (const Ref<Entity> child : all[i]->children) {
      if (child && std::ranges::find(all, child) == all.end()) all.push_back(child);
    }
  }
  const Ref<Entity> one = all[below(all.size())];
  const Ref<Entity> other = all[below(all.size())];
  const Ref<Entity> or_null = below(4) == 0 ? nullptr : other;
  const std::function<void()> edits[] = {
      [&] { world.make<Enemy>(std::to_string(below(9)), one); },
      [&] { one->children.push_back(world.spawn("chest")); },
      [&] { one->children.push_back(other); },
      [&] { std::ranges::shuffle(one->children, random); },
      [&] { std::erase(one->children, other); },
      [&] { one != all[0] ? void(world.heap.destroy(one)) : void(); },
      [&] { std::ignore = tain::unpack(one); },
      [&] { one->name = std::to_string(below(9)); },
      [&] { one->parent = or_null; },
      [&] { ledger->scores[one] = static_cast<int>(below(9)); },
      [&] { ledger->seen.insert(one); },
      [&] { ledger->maybe = or_null; },
      [&] { or_null ? void(ledger->either = other) : void(ledger->either = 1); },
      [&] { ledger->pair[below(2)] = or_null; },
      [&] {
        or_null ? void(ledger->main = tain::make_unique<Aim>())
                : void(ledger->main = tain::make_unique<Light>());
      },
  };
  edits[below(std::size(edits))]();
}

TEST(SceneMerge, AnyTwoEditsOfReferencesOpenWithEveryObjectThatTheyName) {
  for (unsigned seed = 0; seed < TAIN_MERGE_SEEDS && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    const Team team;
    const auto edited = [&](const std::string& text) {
      World world;
      const Ref<Entity> level = team.open(world, team.base);
      const Ref<Ledger> ledger = text.empty() ? world.heap.create<Ledger>() : world.load<Ledger>(text);
      ledger->by_name.try_emplace("level", level);
      for (int i = 0; i < 8; ++i) tangle(world, ledger, random);
      return world.save(ledger, {.omit_defaults = seed % 2 == 1});
    };
    const std::string base = edited("");
    const std::string ours = edited(base);
    const std::string merged = tain::json::merge(seed % 8 < 7 ? base : "", ours, edited(base)).value().text;
    World world;
    team.open(world, team.base);
    EXPECT_TRUE(tain::unresolved(world.load<Ledger>(merged)).empty()) << "seed " << seed << "\n" << merged;
  }
}

TEST(SceneMerge, AnyTwoEditsOfSharedPointersOpen) {
  const knots::Untie untie;
  for (unsigned seed = 0; seed < TAIN_MERGE_SEEDS && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    const auto edited = [&](const std::string& text, int edits) {
      std::vector<knots::KnotPtr> all;
      EXPECT_TRUE(succeeds(tain::json::load(all, text))) << "seed " << seed << "\n" << text;
      const auto any = [&] { return all[random() % all.size()]; };
      for (int i = 0; i < edits; ++i) {
        const auto how = all.size() < 3 ? 0 : random() % 6;
        if (how < 2) all.push_back(knots::knot(static_cast<int>(random() % 99)));
        if (how == 2) any()->ends.push_back(any());
        if (how == 3) any()->back = any();
        if (how == 4) ++any()->value;
        if (how == 5) all.erase(std::ranges::find(all, any()));
      }
      // A weak_ptr to what nothing saved owns is refused.
      return tain::json::save(all).value_or(text);
    };
    const std::string base = edited("[]", 12);
    const std::string ours = edited(base, 4);
    edited(tain::json::merge(base, ours, edited(base, 4)).value().text, 0);
  }
}

}  // namespace stage::merge_random_test
