// Mutates a heap at random between slices, beside a model of integers that works out reachability itself.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

#include "heap/world.hpp"

namespace oracle_test {

using tain::Ref;
using world::Thing;

class Simulation {
 public:
  Simulation(unsigned seed, bool with_clusters) : random_(seed), with_clusters_(with_clusters) {
    for (std::size_t i = 0; i < 3; ++i) set_root(i, create());
  }

  void run(int rounds) {
    for (int round = 0; round < rounds && !testing::Test::HasFailure(); ++round) {
      for (std::size_t edits = pick(4); edits-- > 0;) mutate();
      const bool ended = world::step(heap_);
      if (ended || round % 16 == 0) expect_reachable_alive();
      if (ended && pick(8) == 0) expect_exact_after([&] { world::finish_cycle(heap_); });
      if (pick(200) == 0) expect_exact_after([&] { heap_.collect(); });
    }
  }

 private:
  static constexpr std::size_t none = SIZE_MAX;

  /// A live object, by its handle and by its number in the model.
  struct Found {
    Ref<Thing> ref;
    std::size_t id = none;
  };

  struct Node {
    tain::Weak<Thing> weak;
    std::size_t next = none;
    std::vector<std::size_t> others{};
    bool destroyed = false;
  };

  std::size_t pick(std::size_t count) { return random_() % count; }

  Found create() {
    const Ref<Thing> made = heap_.create<Thing>();
    nodes_.push_back({made});
    return {made, nodes_.size() - 1};
  }

  void set_root(std::size_t position, Found found) {
    roots_[position] = found.ref;
    root_ids_[position] = found.id;
  }

  /// Walks from a root, as a game would. The last object is not dereferenced, so the barrier has not seen it.
  Found wander() {
    const std::size_t start = pick(3);
    if (nodes_[root_ids_[start]].destroyed) set_root(start, create());
    Found at{roots_[start], root_ids_[start]};
    for (std::size_t steps = pick(7); steps-- > 0;) {
      const Node& node = nodes_[at.id];
      const std::size_t choice = pick(node.others.size() + 1);
      const std::size_t id = choice == node.others.size() ? node.next : node.others[choice];
      if (id == none || nodes_[id].destroyed) continue;
      at = {choice == node.others.size() ? at.ref->next : at.ref->others[choice], id};
    }
    return at;
  }

  void append(Found to, Found added) {
    to.ref->others.push_back(added.ref);
    nodes_[to.id].others.push_back(added.id);
  }

  /// Whether the program may still store it. A Weak is asked, which keeps nothing alive.
  bool is_there(std::size_t id) {
    if (id != none && !nodes_[id].weak) nodes_[id].destroyed = true;
    return id != none && !nodes_[id].destroyed;
  }

  /// Handles objects that only the program's own variables lead to, across steps and cycles.
  void carry() {
    const Found a = wander();
    Found& held = hands_[pick(std::size(hands_))];
    switch (pick(10)) {
      case 0: {
        const Found tail = create();
        append(held = create(), tail);
        break;
      }
      case 1:
        held = {std::exchange(a.ref->next, nullptr), std::exchange(nodes_[a.id].next, none)};
        break;
      case 2:
        if (!is_there(held.id)) break;
        a.ref->next = held.ref;
        nodes_[a.id].next = held.id;
        break;
      case 3:
        if (is_there(held.id)) append(a, held);
        break;
      case 4:
        bag_.push_back(held.ref);
        bag_ids_.push_back(held.id);
        break;
      case 5:
        for (std::size_t& id : bag_ids_) id = is_there(id) ? id : none;
        a.ref->others.swap(bag_);
        nodes_[a.id].others.swap(bag_ids_);
        break;
      case 6: {
        if (!is_there(held.id)) break;
        const Found owner = create();
        append(owner, held);
        append(a, owner);
        break;
      }
      case 7:
        // One carried object comes to lead to another.
        if (const Found other = hands_[0]; is_there(held.id) && is_there(other.id)) append(held, other);
        break;
      case 8:
        if (pick(8) == 0 && is_there(held.id)) set_root(pick(3), held);
        break;
      default:
        held = create();
    }
  }

  void mutate() {
    if (pick(3) == 0) return carry();
    const Found a = wander();
    const Found b = wander();
    switch (pick(16)) {
      case 0:
        a.ref->others.swap(b.ref->others);
        nodes_[a.id].others.swap(nodes_[b.id].others);
        break;
      case 1:
        a.ref->others = std::exchange(b.ref->others, {});
        nodes_[a.id].others = std::exchange(nodes_[b.id].others, {});
        break;
      case 2:
        a.ref->next = std::exchange(b.ref->next, nullptr);
        nodes_[a.id].next = std::exchange(nodes_[b.id].next, none);
        break;
      case 3:
        a.ref->next = b.ref;
        nodes_[a.id].next = b.id;
        break;
      case 4:
        if (pick(4) != 0) break;
        // The old target moves from a root into an object, without being dereferenced.
        append(a, {roots_[0], root_ids_[0]});
        set_root(0, b);
        break;
      case 5:
        if (pick(3) != 0) break;
        heap_.destroy(a.ref);
        nodes_[a.id].destroyed = true;
        break;
      case 6:
        if (const std::size_t id = pick(nodes_.size()); const Ref<Thing> locked = nodes_[id].weak.lock())
          append(a, {locked, id});
        break;
      case 7:
        // Long enough for the marker to stop in the middle of it.
        for (std::size_t i = pick(30) == 0 ? 600 : 0; i-- > 0;) append(a, i % 50 == 0 ? create() : b);
        break;
      case 8:
        if (!with_clusters_ || pick(10) != 0) break;
        pick(3) == 0 ? heap_.dissolve_cluster(a.ref)
                     : void(heap_.make_cluster(a.ref, {.merge = pick(2) == 0}));
        break;
      case 9:
        append(a, b);
        break;
      default:
        append(a, create());
    }
  }

  [[nodiscard]] std::vector<bool> reachable() const {
    std::vector<bool> seen(nodes_.size());
    std::vector<std::size_t> open(std::begin(root_ids_), std::end(root_ids_));
    while (!open.empty()) {
      const std::size_t id = open.back();
      open.pop_back();
      if (id == none || seen[id] || nodes_[id].destroyed) continue;
      seen[id] = true;
      open.push_back(nodes_[id].next);
      open.insert(open.end(), nodes_[id].others.begin(), nodes_[id].others.end());
    }
    return seen;
  }

  void expect_reachable_alive() const {
    const std::vector<bool> seen = reachable();
    for (std::size_t id = 0; id < nodes_.size(); ++id) {
      if (seen[id] && !nodes_[id].weak) FAIL() << "object " << id << " is reachable, but was collected";
    }
  }

  template <class Collect>
  void expect_exact_after(Collect collect) {
    for (std::size_t id = 0; with_clusters_ && id < nodes_.size(); ++id) {
      if (nodes_[id].weak) heap_.dissolve_cluster(nodes_[id].weak.lock());
    }
    collect();
    expect_reachable_alive();
    EXPECT_EQ(heap_.size(), static_cast<std::size_t>(std::ranges::count(reachable(), true)));
  }

  tain::Heap heap_;
  tain::Root<Thing> roots_[3];
  std::size_t root_ids_[3]{};
  Found hands_[4];
  std::vector<Ref<Thing>> bag_;
  std::vector<std::size_t> bag_ids_;
  std::vector<Node> nodes_;
  std::mt19937 random_;
  bool with_clusters_;
};

TEST(Oracle, NoReachableObjectIsLostAndAllGarbageGoes) {
  for (unsigned seed = 1; seed <= 40; ++seed) {
    SCOPED_TRACE(seed);
    Simulation(seed, false).run(1000);
  }
}

TEST(Oracle, TheSameWithClustersComingAndGoing) {
  for (unsigned seed = 101; seed <= 140; ++seed) {
    SCOPED_TRACE(seed);
    Simulation(seed, true).run(1000);
  }
}

TEST(HeapThreads, SeveralThreadsFindExactlyWhatIsReachable) {
  constexpr std::size_t count = 30'000;
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  for (const unsigned threads : {2U, 5U}) {
    tain::Heap heap({.threads = threads});
    std::vector<Ref<Thing>> all(count);
    std::vector<std::vector<std::size_t>> edges(count);
    for (Ref<Thing>& ref : all) ref = heap.create<Thing>();
    for (std::size_t id = 0; id < count; ++id) {
      for (std::size_t i = id == 0 ? 1000 : 2; i-- > 0;)
        all[id]->others.push_back(all[edges[id].emplace_back(random() % count)]);
    }
    const tain::Root<Thing> root{all[0]};
    const Ref<Thing> clustered = root->next = world::make_chain(heap, 50);
    ASSERT_EQ(heap.make_cluster(clustered), 50U);
    clustered->others = {heap.create<Thing>()};

    std::vector<bool> seen(count);
    for (std::vector<std::size_t> open{0}; !open.empty();) {
      const std::size_t id = open.back();
      open.pop_back();
      if (!seen[id]) open.insert(open.end(), edges[id].begin(), edges[id].end());
      seen[id] = true;
    }
    for (int round = 0; round < 3; ++round) heap.collect();
    for (std::size_t id = 0; id < count; ++id) ASSERT_EQ(static_cast<bool>(all[id]), seen[id]) << id;
    EXPECT_EQ(heap.size(), static_cast<std::size_t>(std::ranges::count(seen, true)) + 51);
  }
}

}  // namespace oracle_test
