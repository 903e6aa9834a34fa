// Lists, maps and components change in place, element by element, and their hooks run.

#include <gtest/gtest.h>

#include <deque>
#include <list>
#include <unordered_map>

#include "net/link.hpp"

namespace netgame::elements_test {

struct Item {
  TAIN_CLASS(Item)
  TAIN_MEMBER(name, replicated, as_key) std::string name;
  TAIN_MEMBER(count, replicated) int count = 0;
  /// A client's own.
  std::string widget{};
  std::vector<int> old_counts{};

  TAIN_MEMBER(count_changed, on_replicated("count")) void count_changed(int old) {
    old_counts.push_back(old);
  }
};

/// It has no key.
struct Marker {
  TAIN_CLASS(Marker)
  TAIN_MEMBER(label, replicated) std::string label;
  TAIN_MEMBER(x, replicated) int x = 0;
  int widget = 0;
};

struct Pouch : Gear {
  TAIN_CLASS(Pouch, tain::bases<Gear>)
  TAIN_MEMBER(items, replicated) std::vector<Item> items;
  int widgets = 0;

  TAIN_MEMBER(added, on_element_added("items")) void added(Item& item) { item.widget = item.name, ++widgets; }
  TAIN_MEMBER(removed, on_element_removed("items")) void removed(const Item& item) {
    widgets -= item.widget == item.name ? 1 : 1000;
  }
};

struct Hero : tain::Object {
  TAIN_CLASS(Hero, tain::bases<tain::Object>)
  TAIN_MEMBER(hand, replicated) Item hand;
  TAIN_MEMBER(items, replicated) std::vector<Item> items;
  TAIN_MEMBER(markers, replicated) std::list<Marker> markers;
  TAIN_MEMBER(pins, replicated) std::unordered_map<int, Marker> pins;
  TAIN_MEMBER(tags, replicated) std::set<std::string> tags;
  TAIN_MEMBER(chat, replicated) std::deque<std::string> chat;
  TAIN_MEMBER(gear, replicated) std::vector<std::unique_ptr<Gear>> gear;
  TAIN_MEMBER(spare, replicated) std::optional<Item> spare;
  Lines log;

  TAIN_MEMBER(added, on_element_added("items")) void added(Item& item, std::size_t index) {
    item.widget = item.name;
    log.push_back("+" + item.name + std::to_string(index));
  }
  TAIN_MEMBER(changed, on_element_changed("items")) void changed(const Item& item) {
    log.push_back("~" + item.widget);
  }
  TAIN_MEMBER(removed, on_element_removed("items")) void removed(Item& item, std::size_t index) {
    log.push_back("-" + item.widget + std::to_string(index));
  }
  TAIN_MEMBER(pinned, on_element_added("pins"), on_element_removed("pins")) void pinned(Marker& pin,
                                                                                        int key) {
    log.push_back("pin " + std::to_string(key) + pin.label);
  }
  TAIN_MEMBER(tagged, on_element_added("tags"), on_element_removed("tags")) void tagged(
      const std::string& tag) {
    log.push_back("tag " + tag);
  }
};

struct Elements : testing::Test, Duel<Hero, Pouch> {
  Lines log() {
    EXPECT_TRUE(settle());
    return std::exchange(copy()->log, {});
  }
};

TEST_F(Elements, HooksTellOfEachOneThatIsAddedChangedOrRemoved) {
  object->items = {{"a", 1}, {"b", 2}, {"c", 3}};
  EXPECT_EQ(log(), (Lines{"+a0", "+b1", "+c2"}));
  object->items = {{"c", 4}, {"d", 1}, {"a", 1}};
  EXPECT_EQ(log(), (Lines{"-b1", "~c", "+d1"}));
  std::ranges::reverse(object->items);
  EXPECT_EQ(log(), Lines{});
  EXPECT_EQ(copy()->items[2].old_counts, (std::vector{0, 3}));

  object->pins[7].label = "x";
  object->tags = {"red"};
  EXPECT_EQ(log(), (Lines{"pin 7x", "tag red"}));
  object->pins.clear();
  object->tags = {"blue"};
  EXPECT_EQ(log(), (Lines{"pin 7x", "tag red", "tag blue"}));
}

TEST_F(Elements, TheHooksOfStructsAndComponentsRunAtAnyDepth) {
  auto pouch = tain::make_unique<Pouch>();
  Item& inner = pouch->items.emplace_back("coin", 5);
  object->gear.push_back(std::move(pouch));
  object->spare.emplace();
  ASSERT_TRUE(settle());
  inner.count = object->hand.count = object->spare->count = 6;
  ASSERT_TRUE(settle());
  EXPECT_EQ(copy()->hand.old_counts, std::vector{0});
  EXPECT_EQ(copy()->spare.value_or(Item()).old_counts, std::vector{0});
  const Pouch& seen = *tain::cast<Pouch>(copy()->gear.at(0).get());
  EXPECT_EQ(seen.items.at(0).old_counts, (std::vector{0, 5}));
  EXPECT_EQ(seen.widgets, 1);
}

TEST_F(Elements, WithoutAKeyKeepTheirLocalStateWhileOthersComeAndGo) {
  object->markers = {{"a", 1}, {"b", 2}, {"c", 3}};
  object->pins = {{1, {"a"}}, {2, {"b"}}};
  for (int i = 0; i < 3; ++i) object->gear.push_back(tain::make_unique<Gear>());
  ASSERT_TRUE(settle());
  for (Marker& marker : copy()->markers) marker.widget = marker.x;
  copy()->pins[1].widget = 9;
  const Gear* const last = copy()->gear[2].get();

  object->markers = {{"new", 0}, {"c", 30}, {"b", 2}};
  object->pins.erase(2);
  object->pins[1].x = object->pins[3].x = 5;
  object->gear.erase(object->gear.begin());
  ASSERT_TRUE(settle());
  std::vector<int> widgets;
  for (const Marker& marker : copy()->markers) widgets.push_back(marker.widget);
  EXPECT_EQ(widgets, (std::vector{0, 3, 2}));
  EXPECT_EQ(copy()->pins.at(1).widget, 9);
  EXPECT_EQ(copy()->gear.at(1).get(), last);
  EXPECT_EQ(player.client.digest(), server.digest());
}

TEST_F(Elements, CostTheirOwnBytesAndNotThoseOfTheirList) {
  for (int i = 0; i < 100; ++i) object->chat.push_back(std::string(45, 'a') + std::to_string(i % 7));
  auto pouch = tain::make_unique<Pouch>();
  std::vector<Item>& items = pouch->items;
  for (int i = 0; i < 100; ++i) items.push_back({"item " + std::to_string(i), i});
  object->gear.push_back(std::move(pouch));
  EXPECT_GT(bytes_to_settle(), 5000U);
  object->chat.pop_front();
  object->chat.emplace_back(50, '!');
  EXPECT_LT(bytes_to_settle(), 70U);
  items.erase(items.begin() + 3);
  items[50].count = -1;
  std::swap(items[10], items[90]);
  EXPECT_LT(bytes_to_settle(), 35U);
  EXPECT_EQ(player.client.digest(), server.digest());
}

TEST_F(Elements, AreFoundAgainAfterTheClientHasChangedTheirList) {
  object->items = {{"a", 1}, {"b", 2}, {"c", 3}};
  object->pins = {{1, {"a"}}, {2, {"b"}}};
  (void)log();
  std::ranges::reverse(copy()->items);
  copy()->pins = {{3, {}}, {4, {}}};
  object->items[0].count = object->pins[1].x = 7;
  EXPECT_EQ(log(), (Lines{"pin 3", "pin 4", "~a", "pin 1a", "pin 2b"}));
  copy()->items.erase(copy()->items.begin());
  object->items.pop_back();
  EXPECT_EQ(log(), (Lines{"-c1", "+a0"}));
  EXPECT_EQ(player.client.digest(), server.digest());
}

TEST_F(Elements, KeepTheirLocalStateOnAClientThatHasMissedMoreThanTheListRemembers) {
  object->items = {{"kept", 1}};
  (void)log();
  weather.loss = 100;
  for (int i = 0; i < 300; ++i) {
    object->items.resize(1);
    object->items.push_back({std::to_string(i), i});
    tick();
  }
  weather.loss = 0;
  EXPECT_EQ(log(), Lines{"+2991"});
  EXPECT_EQ(copy()->items[0].widget, "kept");
}

std::string text_of(const Hero& hero) {
  std::string text;
  for (const std::unique_ptr<Gear>& one : hero.gear) {
    text += "\n" + std::to_string(one->wear);
    for (const Item& item : tain::cast<Pouch>(one.get())->items)
      text += " " + item.name + "=" + std::to_string(item.count);
  }
  return text;
}

template <class List, class Make>
void disturb(List& list, std::mt19937& random, Make make) {
  const auto any = [&] { return list.begin() + static_cast<std::ptrdiff_t>(random() % list.size()); };
  const auto way = list.empty() ? 0 : random() % 5;
  if (way <= 1) list.insert(list.empty() ? list.end() : any(), make());
  if (way == 2) list.erase(any());
  if (way == 3) std::iter_swap(any(), any());
}

TEST(ElementsUnderLoss, EveryFrameShowsAListThatTheServerHadAndEachElementItsOwnLocalState) {
  for (unsigned seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Duel<Hero, Pouch> duel(seed);
    ASSERT_TRUE(duel.settle());
    duel.weather = {seed % 4 * 12, 10, seed % 5, seed % 3};
    std::set<std::string> history{""};
    for (int frame = 0, made = 0; frame < 150; ++frame) {
      auto& gear = duel.object->gear;
      if (gear.empty() || frame % 9 == 0)
        disturb(gear, duel.random, [] { return tain::make_unique<Pouch>(); });
      for (unsigned left = gear.empty() ? 0 : duel.random() % 5; left > 0; --left) {
        Pouch& pouch = *tain::cast<Pouch>(gear[duel.random() % gear.size()].get());
        disturb(pouch.items, duel.random,
                [&] { return Item{std::to_string(++made) + std::string(seed * 9, 'x')}; });
        (pouch.items.empty() ? pouch.wear : pouch.items[duel.random() % pouch.items.size()].count) = frame;
      }
      history.insert(text_of(*duel.object));
      duel.tick();
      ASSERT_TRUE(history.contains(text_of(*duel.copy())));
      for (const std::unique_ptr<Gear>& one : duel.copy()->gear) {
        const Pouch& pouch = *tain::cast<Pouch>(one.get());
        ASSERT_EQ(pouch.widgets, std::ssize(pouch.items));
        for (const Item& item : pouch.items) ASSERT_EQ(item.widget, item.name);
      }
    }
    ASSERT_TRUE(duel.settle());
    EXPECT_EQ(text_of(*duel.copy()), text_of(*duel.object));
  }
}

struct Ledger : tain::Object {
  TAIN_CLASS(Ledger, tain::bases<tain::Object>)
  TAIN_MEMBER(threats, replicated) std::map<Weak<Mote>, int> threats;
  TAIN_MEMBER(items, getter("items"), replicated) [[nodiscard]] std::vector<Item> items() const {
    return ++reads, stored;
  }
  TAIN_MEMBER(set_items, setter("items")) void set_items(std::vector<Item> all) { stored = std::move(all); }
  TAIN_MEMBER(added, on_element_added("items")) void added(const Item& item) { total += item.count; }

  std::vector<Item> stored;
  mutable int reads = 0;
  int total = 0;
};

TEST(ElementKeys, ThatLeadToNothingOnAClientDoNotBecomeOneEntry) {
  Duel<Ledger, Mote> duel;
  const Ref<Mote> motes[] = {duel.heap.create<Mote>(), duel.heap.create<Mote>(), duel.heap.create<Mote>()};
  duel.object->threats = {{nullptr, 1}, {motes[0], 2}, {motes[1], 3}, {motes[2], 4}};
  ASSERT_TRUE(duel.server.add(motes[0]) && duel.settle());
  EXPECT_EQ(duel.copy()->threats,
            (std::map<Weak<Mote>, int>{{nullptr, 1}, {duel.player.all<Mote>().at(0), 2}}));
  duel.heap.destroy(motes[0]);
  ASSERT_TRUE(duel.settle());
  EXPECT_EQ(duel.copy()->threats, (std::map<Weak<Mote>, int>{{nullptr, 1}}));
  EXPECT_EQ(duel.player.client.digest(), duel.server.digest());
}

TEST(ElementHooks, BehindAGetterDoNotEachCallIt) {
  Duel<Ledger> duel;
  for (int i = 0; i < 100; ++i) duel.object->stored.push_back({std::to_string(i), 2});
  ASSERT_TRUE(duel.settle());
  EXPECT_EQ(duel.copy()->total, 200);
  EXPECT_LT(duel.copy()->reads, 10);
}

struct Careless : tain::Object {
  TAIN_CLASS(Careless, tain::bases<tain::Object>)
  TAIN_MEMBER(items, replicated) std::vector<Item> items;
  TAIN_MEMBER(added, on_element_added("items")) void added(Marker& marker) {
    marker.widget = static_cast<int>(items.size());
  }
};

TEST(ElementHooks, OfAnotherTypeAreRefusedByName) {
  EXPECT_TRUE(fails(tain::net::Server::create(registry_of<Careless>()), ErrorCode::wrong_type,
                    "Careless.added: this hook takes a reference to netgame::elements_test::Item"));
}

}  // namespace netgame::elements_test
