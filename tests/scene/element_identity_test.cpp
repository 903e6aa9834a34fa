// An override or a patch stays on its element when the list changes, or is lost. It never lands on another.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <tain/edit.hpp>

#include "scene/world.hpp"
#include "schema/scratch_folder.hpp"

namespace stage::element_identity_test {

struct Drop {
  TAIN_CLASS(Drop)
  TAIN_MEMBER(item, saved, editable) std::string item;
  TAIN_MEMBER(count, saved, editable) int count = 1;
  TAIN_MEMBER(price, saved, editable) int price = 0;
};

struct Ware {
  TAIN_CLASS(Ware)
  TAIN_MEMBER(item, saved, editable, as_key) std::string item;
  TAIN_MEMBER(count, saved, editable) int count = 1;
  TAIN_MEMBER(price, saved, editable) int price = 0;
};

struct Shop : Entity {
  TAIN_CLASS(Shop, tain::bases<Entity>)
  TAIN_MEMBER(loot, saved, editable) std::vector<Drop> loot;
  TAIN_MEMBER(wares, saved, editable) std::vector<Ware> wares;
  TAIN_MEMBER(tags, saved, editable) std::set<std::string> tags;
  TAIN_MEMBER(debts, saved) std::map<Ref<Entity>, int> debts;
};

/// `a3` is the item "a" with the count 3.
template <class Element>
std::vector<Element> list_of(const char* text) {
  std::vector<Element> list;
  std::istringstream words(text);
  for (std::string word; words >> word;) list.push_back({word.substr(0, 1), std::stoi(word.substr(1))});
  return list;
}

template <class Element>
std::string text_of(const std::vector<Element>& list) {
  std::string text;
  for (const Element& one : list) text += (text.empty() ? "" : " ") + one.item + std::to_string(one.count);
  return text;
}

std::string lights_of(const Entity& entity) {
  std::string text;
  for (const auto& part : entity.parts) {
    if (const auto* const light = tain::cast<Light>(part.get()))
      text += std::to_string(static_cast<int>(light->radius)) + (light->enabled ? " " : "off ");
  }
  return text;
}

void add_light(Entity& entity, std::size_t at, float radius) {
  auto light = tain::make_unique<Light>();
  light->radius = radius;
  entity.parts.insert(entity.parts.begin() + static_cast<std::ptrdiff_t>(at), std::move(light));
}

struct ElementIdentity : InBothFormats {
  ElementIdentity() { EXPECT_TRUE(succeeds(registry.add<Shop>())); }

  /// Publishes the design, and places it.
  Ref<Shop> place() {
    heap.destroy(live);
    files["shop"] = save(design);
    EXPECT_TRUE(succeeds(prefabs.reload()));
    return live = spawn<Shop>("shop");
  }

  /// Saves the instance, and changes its prefab. It gives the instance as the saved scene has it then, which
  /// must be what a reload has made of the live one.
  template <class Change>
  Ref<Shop> after(const Change& change) {
    const std::string scene = save(live);
    change();
    files["shop"] = save(design);
    EXPECT_TRUE(succeeds(prefabs.reload()));
    const Ref<Shop> loaded = load<Shop>(scene);
    EXPECT_EQ(text_of(loaded->loot) + "|" + text_of(loaded->wares) + "|" + lights_of(*loaded),
              text_of(live->loot) + "|" + text_of(live->wares) + "|" + lights_of(*live));
    EXPECT_EQ(loaded->tags, live->tags);
    return loaded;
  }

  /// What an instance of `prefab` becomes under `later`, with a `!` if an override is reported as lost.
  template <class Element>
  std::string rebased(std::vector<Element> Shop::* list, const char* prefab, const char* instance,
                      const char* later) {
    *design.*list = list_of<Element>(prefab);
    *place().*list = list_of<Element>(instance);
    const Ref<Shop> loaded = after([&] { *design.*list = list_of<Element>(later); });
    return text_of(*loaded.*list) + (report.contains("has no target") ? "!" : "");
  }

  std::string listed() {
    std::string text;
    const std::vector<tain::Override> all = tain::overrides(live).value();
    for (const tain::Override& one : all)
      text += "=+-"[static_cast<int>(one.edit.kind)] + one.edit.path + " ";
    return text;
  }

  Root<Shop> design{make<Shop>("shop")};
  Ref<Shop> live;
};

TEST_P(ElementIdentity, AnOverrideFollowsItsElementWithOrWithoutAKey) {
  const char* const cases[][4] = {
      {"a3 b1", "a9 b1", "x1 a3 b1", "x1 a9 b1"},
      {"a3 b1", "a9 b1", "b1 a3", "b1 a9"},
      {"a3 b1", "a9 b1", "x1 a4 y2", "x1 a9 y2"},
      {"a3 b1", "a9 b1", "b1", "b1!"},
      {"a3 b1", "a9 b1", "x5 b1", "x5 b1!"},
      {"a3 b1", "x2 a9 b1", "b1 c1 a3", "b1 c1 x2 a9"},
      {"a3 b1 c2", "a3 c7", "x1 a3 b5 c2", "x1 a3 c7"},
      {"a3 b1", "b7", "b1 c1", "b7 c1!"},
      {"a3 b1", "a3 x2 y2 b1", "z1 a3", "z1 a3 x2 y2"},
      {"a1 a1", "a1 a9", "x1 a1 a1", "x1 a1 a9"},
      {"a1 a1", "a1 a9", "a1", "a1!"},
      {"a1", "a1 x2", "z1 a1 b1", "z1 a1 b1 x2"},
  };
  for (const auto& [prefab, instance, later, expected] : cases) {
    EXPECT_EQ(rebased(&Shop::loot, prefab, instance, later), expected) << prefab << ", " << later;
    EXPECT_EQ(rebased(&Shop::wares, prefab, instance, later), expected) << prefab << ", " << later;
  }
}

TEST_P(ElementIdentity, OnlyAKeyTellsARenamedElementFromAnother) {
  EXPECT_EQ(rebased(&Shop::loot, "a3 b1", "a9 b1", "x3 b1"), "x9 b1");
  EXPECT_EQ(rebased(&Shop::wares, "a3 b1", "a9 b1", "x3 b1"), "x3 b1!");
  EXPECT_TRUE(report.contains("wares[item=a].count")) << report;
  EXPECT_EQ(text_of(after([&] { design->wares = list_of<Ware>("b1 a2"); })->wares), "b1 a9");
  EXPECT_EQ(rebased(&Shop::wares, "a3", "a9", "a3 a4"), "a3 a4!");
  EXPECT_EQ(rebased(&Shop::wares, "a3", "a3 g5", "g1 a3"), "g5 a3");
}

TEST_P(ElementIdentity, OneOfManyEqualElementsIsFoundWhileOneSideOfItIsUnchanged) {
  const std::string six = "a1 a1 a1 a1 a1 a1 ";
  const std::string prefab = six + "a1 " + six;
  const std::string instance = six + "a9 " + six;
  const auto under = [&](const std::string& later) {
    return rebased(&Shop::loot, prefab.c_str(), instance.c_str(), later.c_str());
  };
  EXPECT_EQ(under(prefab + "x2"), instance + "x2");
  EXPECT_EQ(under("x2 " + prefab) + " ", "x2 " + instance);
  EXPECT_EQ(under(prefab + "a1"), prefab + "a1!");
}

TEST_P(ElementIdentity, ComponentsOfOneTypeAreToldApart) {
  add_light(*design, 0, 2);
  place()->parts[0]->enabled = false;
  EXPECT_EQ(lights_of(*after([&] { add_light(*design, 0, 3); })), "3 2off ");
  EXPECT_EQ(lights_of(*after([&] { design->parts.pop_back(); })), "3 ");
  EXPECT_TRUE(report.contains("has no target")) << report;
  add_light(*design, 1, 4);
  place()->parts.erase(live->parts.begin());
  EXPECT_EQ(listed(), "-parts[stage::Light] ");
  EXPECT_EQ(lights_of(*after([&] { add_light(*design, 0, 5); })), "5 4 ");
}

TEST_P(ElementIdentity, RevertAndApplyTakeAKeyAndTouchNoOtherElement) {
  design->wares = list_of<Ware>("a1 b2 c3");
  place()->wares = list_of<Ware>("b8 c9 d4");
  ASSERT_TRUE(succeeds(tain::mark_override(live, "wares[item=c].price")));
  EXPECT_EQ(listed(),
            "-wares[item=a] +wares[item=d] =wares[item=b].count =wares[item=c].count =wares[item=c].price ");
  ASSERT_TRUE(succeeds(prefabs.apply(live, "wares[item=b]")));
  EXPECT_EQ(text_of(spawn<Shop>("shop")->wares), "a1 b8 c3");
  live->wares[0].count = 7;
  ASSERT_TRUE(succeeds(prefabs.revert(live, "wares[item=a]")));
  EXPECT_EQ(text_of(live->wares), "a1 b7 c9 d4");
  ASSERT_TRUE(succeeds(prefabs.revert(live, "wares[2]")));
  EXPECT_EQ(listed(), "+wares[item=d] =wares[item=b].count ");
}

TEST_P(ElementIdentity, AMarkStaysWithItsElementWhenTheInstanceChangesItsList) {
  design->loot = list_of<Drop>("a1 b2 c3");
  place()->loot[0].count = 9;
  ASSERT_TRUE(succeeds(tain::mark_override(live, "loot[2].count")));
  live = load<Shop>(save(live));
  live->loot.erase(live->loot.begin());
  EXPECT_EQ(text_of(after([&] { design->loot = list_of<Drop>("a1 b5 c6"); })->loot), "b5 c3");
}

TEST_P(ElementIdentity, SetsAndMapsAreOverriddenByElement) {
  design->tags = {"old", "red"};
  design->debts = {{make("x", design), 1}, {make("y", design), 2}, {make("z", design), 3}};
  place()->tags = {"new tag", "red"};
  live->debts.erase(live->children[0]);
  live->debts[live->children[1]] = 7;
  EXPECT_EQ(listed(), R"(-tags[old] +tags["new tag"] -debts[$entry] +debts[$entry] )");
  const Ref<Shop> loaded = after([&] {
    design->tags = {"blue", "old"};
    design->debts[design->children[2]] = 8;
  });
  EXPECT_EQ(report, "");
  EXPECT_EQ(loaded->tags, (std::set<std::string>{"blue", "new tag"}));
  EXPECT_TRUE(loaded->debts ==
              (std::map<Ref<Entity>, int>{{loaded->children[1], 7}, {loaded->children[2], 8}}));
  ASSERT_TRUE(succeeds(prefabs.revert(live, "tags[old]")));
  ASSERT_TRUE(succeeds(prefabs.apply(live, "tags")));
  EXPECT_EQ(spawn<Shop>("shop")->tags, (std::set<std::string>{"blue", "new tag", "old"}));
}

TEST_P(ElementIdentity, AnAddedTagStaysAnOverrideOnceThePrefabHasItToo) {
  place()->tags = {"boss", "red"};
  after([&] { design->tags = {"boss", "red"}; });
  EXPECT_EQ(report, "");
  live->tags.erase("red");
  EXPECT_EQ(listed(), "-tags[red] +tags[boss] ");
  EXPECT_EQ(after([&] { design->tags = {"red"}; })->tags, std::set<std::string>{"boss"});
  EXPECT_EQ(listed(), "-tags[red] +tags[boss] ");
  after([&] { design->tags = {"boss"}; });
  ASSERT_TRUE(succeeds(prefabs.revert(live, "tags")));
  EXPECT_EQ(listed(), "");
}

TEST_P(ElementIdentity, AnAddedChildKeepsItsPlaceAmongThePrefabs) {
  for (const char* const name : {"a", "b"}) make(name, design);
  place()->children.insert(live->children.begin() + 1, make("own"));
  const Ref<Shop> loaded = after([&] { design->children.insert(design->children.begin(), make("first")); });
  std::string names;
  for (const Ref<Entity> child : loaded->children) names += child->name + " ";
  EXPECT_EQ(names, "first a own b ");
}

/// Each element has an item of its own, by which the test knows it. Overrides set a price.
template <class Element>
void edit_at_random(ElementIdentity& world, std::vector<Element> Shop::* member, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Element>& list = *world.design.*member;
  int made = 0;
  const auto at = [&](std::size_t size) {
    return list.begin() + static_cast<std::ptrdiff_t>(random() % size);
  };
  const auto insert = [&] {
    ++made, list.insert(at(list.size() + 1), {"i" + std::to_string(made), made + 1});
  };
  list.clear();
  for (std::size_t size = 2 + random() % 14; size > 0; --size) insert();
  std::map<std::string, int> prices;
  for (Element& element : *world.place().*member) {
    if (random() % 3 == 0) element.price = prices[element.item] = 1000 + element.count;
  }
  const Ref<Shop> loaded = world.after([&] {
    for (std::size_t edits = 1 + random() % 6; edits > 0; --edits) {
      const auto kind = list.empty() ? 0 : random() % 4;
      if (kind == 0) insert();
      if (kind == 1) list.erase(at(list.size()));
      if (kind == 2) std::iter_swap(list.begin(), at(list.size()));
      if (kind == 3) at(list.size())->count = 100 + ++made;
    }
  });
  for (const Element& element : *loaded.*member) {
    EXPECT_EQ(element.price, prices[element.item]) << element.item << " with the seed " << seed;
    prices.erase(element.item);
  }
  EXPECT_EQ(std::ranges::count(world.report, '\n'), std::ssize(prices)) << world.report << seed;
  world.heap.destroy(loaded);
}

TEST_P(ElementIdentity, RandomEditsOfThePrefabNeverPutAnOverrideOnAnotherElement) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    seed % 4 != 0 ? edit_at_random(*this, &Shop::loot, seed) : edit_at_random(*this, &Shop::wares, seed);
  }
}

/// Since the golden files were saved, the prefab has gained an element and a light, and reversed its wares.
TEST_P(ElementIdentity, GoldenOverridesFindTheirElements) {
  design->loot = list_of<Drop>("n1 b2 c3 d4 e5 f6 g7 h8 i9 j1");
  design->wares = list_of<Ware>("b2 a1");
  design->tags = {"blue", "old"};
  for (const float radius : {3.0F, 2.0F, 9.0F}) add_light(*design, 0, radius);
  place();
  const std::string name = format.save == json.save ? "elements-1.json" : "elements-1.bin";
  const Ref<Shop> loaded = load<Shop>(scratch::contents(TAIN_TEST_DIR "/scene/golden/" + name));
  EXPECT_EQ(text_of(loaded->loot), "n1 b2 x1 c3 d4 f60 g7 h8 i9 j1 y1");
  EXPECT_EQ(text_of(loaded->wares), "b20 a1 c1");
  EXPECT_EQ(loaded->tags, (std::set<std::string>{"blue", "new"}));
  EXPECT_EQ(lights_of(*loaded), "9 2 3off ");
  EXPECT_EQ(report, "");
}

INSTANTIATE_TEST_SUITE_P(Scene, ElementIdentity, testing::Values(json, binary),
                         testing::PrintToStringParamName());

TEST(DamagedIdentity, LosesOnlyItsOverride) {
  World world;
  ASSERT_TRUE(succeeds(world.registry.add<Shop>()));
  const Ref<Shop> design = world.make<Shop>("shop");
  design->loot = list_of<Drop>("a1 b2");
  world.files["shop"] = world.save(design);
  for (const std::string was :
       {"x", "9/0/2 0", "1/1/2", "0/0/1 ~", "+7", "end", "0/0/2 0 0 0", "1/1/18446744073709551614 0"}) {
    const Ref<Shop> loaded = world.load<Shop>(
        R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": {"$prefab": "shop", "overrides": [
            {"set": "loot[1].count", "value": 5}, {"set": "loot[0].count", "value": 9, "was": ")" +
        was + "\"}]}}}");
    EXPECT_EQ(text_of(loaded->loot), "a1 b5") << was;
    EXPECT_TRUE(world.report.contains("has no target")) << was;
  }
}

TEST(KeyInHistory, ATransactionRecordsEachElementThatAKeyHasNamed) {
  World world;
  tain::History history(world.heap, world.registry);
  const Root<Shop> shop(world.make<Shop>("shop"));
  shop->wares = list_of<Ware>("a1 b2");
  tain::Transaction step(history, "Restock");
  for (const auto& [path, text] : {std::pair("wares[item=a].count", "5"),
                                   {"wares[item=a].item", "c"},
                                   {"wares[item=b].item", "a"},
                                   {"wares[item=a].count", "6"}})
    ASSERT_TRUE(succeeds(history.set_text(shop.ref(), path, text)));
  ASSERT_TRUE(succeeds(step.commit()));
  std::swap(shop->wares[0], shop->wares[1]);
  EXPECT_EQ(text_of(shop->wares), "a6 c5");
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(text_of(shop->wares), "b2 a1");
}

TEST(PatchIdentity, APatchAndItsInverseFindTheirElementsInAShiftedList) {
  const tain::Patch patch = tain::diff(list_of<Drop>("a1 b2 c3"), list_of<Drop>("b5 c3 d4")).value();
  std::vector<Drop> list = list_of<Drop>("x7 a1 b2 c3");
  ASSERT_TRUE(succeeds(tain::apply(list, patch)));
  EXPECT_EQ(text_of(list), "x7 b5 c3 d4");
  ASSERT_TRUE(succeeds(tain::apply(list, tain::invert(patch))));
  EXPECT_EQ(text_of(list), "x7 a1 b2 c3");
  list = list_of<Drop>("a1 c3 x7");
  EXPECT_TRUE(fails(tain::apply(list, patch), ErrorCode::not_found, "no longer has the element"));
  EXPECT_EQ(text_of(list), "a1 c3 x7");
}

TEST(ElementRevert, AnIndexNamesTheElementThatIsThereAndNotOneErasedFromThere) {
  World world;
  ASSERT_TRUE(succeeds(world.registry.add<Shop>()));
  const Ref<Shop> pattern = world.make<Shop>("shop");
  pattern->wares = list_of<Ware>("a1 b2");
  world.files["shop"] = world.save(pattern);
  const Ref<Shop> shop = world.spawn<Shop>("shop");
  shop->wares = list_of<Ware>("b7");
  ASSERT_TRUE(succeeds(world.prefabs.revert(shop, "wares[0]")));
  EXPECT_EQ(text_of(shop->wares), "b2");
}

}  // namespace stage::element_identity_test
