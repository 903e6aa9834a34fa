// The collector: whole collections, and what it costs to make and use an object.

#include <gc/gc.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "harness/opaque.hpp"
#include "harness/timing.hpp"
#include "topics/heap/by_hand.hpp"
#include "topics/heap/graph.hpp"

namespace bench {
namespace {

// Boehm GC finds this in the program's data.
BareNode* volatile boehm_root = nullptr;

/// Gives Boehm GC a graph in place of its last. It collects only when told to, and on one thread.
void make_boehm_graph(std::size_t count) {
  GC_INIT();
  GC_set_disable_automatic_collection(1);
  std::vector<BareNode*> nodes(count);
  for (BareNode*& node : nodes) node = static_cast<BareNode*>(GC_MALLOC(sizeof(BareNode)));
  wire(nodes);
  boehm_root = nodes[0];
}

Checksum boehm_collect() {
  GC_gcollect();
  return 0;
}

Checksum boehm_survivors() {
  Checksum count = 1;
  for (const BareNode* node = boehm_root->a; node->value == count; node = node->a) ++count;
  return count;
}

// Making the garbage is timed too, since that is when Boehm GC sweeps.
void garbage_row(Suite& suite) {
  if (!suite.wants("garbage")) return;
  constexpr std::size_t live = million / 10;
  constexpr std::size_t dead = million - live;
  HandHeap hand(live, dead);
  Graph graph(live);
  make_boehm_graph(live);
  const auto by_hand = [&] {
    for (std::size_t i = 0; i != dead; ++i) opaque(hand.create())->value = i;
    return hand.collect();
  };
  const auto managed = [&] {
    for (std::size_t i = 0; i != dead; ++i) graph.heap.create<Node>()->value = i;
    return graph.collect();
  };
  const auto boehm = [] {
    for (std::size_t i = 0; i != dead; ++i) static_cast<BareNode*>(GC_MALLOC(sizeof(BareNode)))->value = i;
    return boehm_collect();
  };
  race(suite, {.id = "garbage",
               .title = "make 900,000 dead objects beside 100,000 live ones, and collect, for each object",
               .operations = million,
               .expected = live,
               .contenders = {{"by hand", by_hand}, {"Tain", managed}, {"Boehm GC", boehm, boehm_survivors}},
               .targets = {at_most("Tain", 1, {"Boehm GC"})}});
}

void collect_row(Suite& suite) {
  if (!suite.wants("collect")) return;
  HandHeap hand(million);
  Graph graph(million);
  make_boehm_graph(million);
  race(suite, {.id = "collect",
               .title = "a whole collection of 1,000,000 live objects on one thread, for each",
               .operations = million,
               .expected = million,
               .contenders = {{"by hand", [&] { return hand.collect(); }},
                              {"Tain", [&] { return graph.collect(); }},
                              {"Boehm GC", boehm_collect, boehm_survivors}},
               .targets = {at_most("Tain", 1, {"Boehm GC"})}});
}

void threads_row(Suite& suite) {
  if (!suite.wants("threads")) return;
  Graph graph(million);
  std::array<double, 2> best{1e9, 1e9};
  for (unsigned round = 0; round != 30; ++round) {
    const unsigned threads = 1 + round % 2;
    best[threads - 1] = std::min(best[threads - 1], milliseconds_of(CLOCK_MONOTONIC, [&] {
                                   if (graph.collect(threads) != million)
                                     suite.fail("threads: objects were lost");
                                 }));
  }
  suite.report({"threads",
                "a whole collection, by the wall clock",
                "ms",
                {{"two threads", best[1]}, {"one thread", best[0]}},
                {faster("two threads", 1.4, "one thread")}});
}

void scaling_row(Suite& suite) {
  if (!suite.wants("scaling")) return;
  HandHeap small_hand(million / 10);
  HandHeap large_hand(million);
  Graph small(million / 10);
  Graph large(million);
  const auto ten_times = [](auto& heap) {
    return [&heap] {
      Checksum sum = 0;
      for (int i = 0; i != 10; ++i) sum += heap.collect();
      return sum;
    };
  };
  race(suite, {.id = "scaling",
               .title = "a whole collection, for each object",
               .operations = million,
               .expected = million,
               .contenders = {{"by hand, 100,000", ten_times(small_hand)},
                              {"by hand, 1,000,000", [&] { return large_hand.collect(); }},
                              {"Tain, 100,000", ten_times(small)},
                              {"Tain, 1,000,000", [&] { return large.collect(); }}},
               .targets = {grows_like({"Tain, 100,000", "Tain, 1,000,000"},
                                      {"by hand, 100,000", "by hand, 1,000,000"})}});
}

void access_row(Suite& suite, const std::string& id, const std::string& objects, std::size_t count) {
  if (!suite.wants(id)) return;
  const Graph graph(count);
  std::vector<const Node*> pointers;
  pointers.reserve(count);
  for (const tain::Ref<Node> node : graph.nodes) pointers.push_back(node.get());
  const auto sum_of = [](const auto& nodes) {
    return [&nodes] {
      Checksum sum = 0;
      for (const auto node : *opaque(&nodes)) sum += node->value;
      return sum;
    };
  };
  race(suite, {.id = id,
               .title = "read a member of each of " + objects + ", no cycle running",
               .operations = count,
               .expected = count * (count - 1) / 2,
               .contenders = {{"raw pointers", sum_of(pointers)}, {"Tain", sum_of(graph.nodes)}},
               .targets = {at_most("Tain", 2, {"raw pointers"})}});
}

void create_row(Suite& suite) {
  if (!suite.wants("create")) return;
  tain::Heap heap;
  std::vector<tain::Ref<Node>> refs(million);
  std::vector<std::shared_ptr<BareNode>> shared(million);
  const auto managed = [&] {
    for (auto& ref : refs) ref = heap.create<Node>();
    const Checksum made = heap.size();
    heap.collect();
    return made - heap.size();
  };
  const auto counted = [&] {
    Checksum released = 0;
    for (auto& pointer : shared) pointer = std::make_shared<BareNode>();
    for (auto& pointer : shared) released += std::exchange(pointer, nullptr) != nullptr ? 1U : 0U;
    return released;
  };
  race(suite, {.id = "create",
               .title = "create an object, and later reclaim it",
               .operations = million,
               .expected = million,
               .contenders = {{"make_shared", counted}, {"Tain", managed}},
               .targets = {at_most("Tain", 1, {"make_shared"})}});
}

void memory_row(Suite& suite) {
  if (!suite.wants("memory")) return;
  const auto allocated = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const double before = allocated();
  Graph graph(million);
  graph.collect();
  const double each = (allocated() - before) / million - sizeof(tain::Ref<Node>);
  suite.report(
      {"memory",
       "bytes that the heap allocates for each object",
       "bytes",
       {{"beyond the object", each - sizeof(Node)}, {"beyond its own members", each - sizeof(BareNode)}},
       {{"beyond the object", 32}}});
}

}  // namespace

void run_topic(Suite& suite) {
  memory_row(suite);
  create_row(suite);
  garbage_row(suite);
  collect_row(suite);
  threads_row(suite);
  scaling_row(suite);
  access_row(suite, "loop", "1,000,000 objects", million);
  access_row(suite, "cached", "256 objects that are in cache", 256);
  frame_rows(suite);
}

}  // namespace bench
