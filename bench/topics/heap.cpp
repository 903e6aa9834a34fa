// The collector, on a graph of 1,000,000 live objects with four references each: one to the next object, so
// that all are reachable, and three at random.

#include <gc/gc.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <tain/heap.hpp>
#include <vector>

#include "harness/opaque.hpp"
#include "harness/timing.hpp"

namespace bench {

struct Node : tain::Object {
  TAIN_CLASS(Node)
  TAIN_MEMBER(a) tain::Ref<Node> a;
  TAIN_MEMBER(b) tain::Ref<Node> b;
  TAIN_MEMBER(c) tain::Ref<Node> c;
  TAIN_MEMBER(d) tain::Ref<Node> d;
  std::uint64_t value = 0;
};

struct Level : tain::Object {
  TAIN_CLASS(Level)
  TAIN_MEMBER(nodes) std::vector<tain::Ref<Node>> nodes;
};

namespace {

constexpr std::size_t million = 1'000'000;
constexpr std::chrono::microseconds slice{500};

/// The same data without Tain's base class.
struct BareNode {
  BareNode *a, *b, *c, *d;
  std::uint64_t value;
};

template <class Pointer>
void wire(const std::vector<Pointer>& nodes) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (std::size_t i = 0; i != nodes.size(); ++i) {
    auto& node = *nodes[i];
    node.a = nodes[(i + 1) % nodes.size()];
    node.b = nodes[random() % nodes.size()];
    node.c = nodes[random() % nodes.size()];
    node.d = nodes[random() % nodes.size()];
    node.value = i;
  }
}

struct Graph {
  tain::Heap heap;
  std::vector<tain::Ref<Node>> nodes;
  tain::Root<Node> root;

  explicit Graph(std::size_t count) : nodes(count) {
    for (auto& node : nodes) node = heap.create<Node>();
    wire(nodes);
    root = nodes[0];
  }

  Checksum collect(unsigned threads) {
    heap.settings().threads = threads;
    heap.collect();
    return heap.size();
  }

  [[nodiscard]] Checksum frame() const {
    Checksum sum = 0;
    for (const tain::Ref<Node> node : nodes) sum += node->value;
    return sum;
  }
};

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

double milliseconds_of(clockid_t clock, const std::function<void()>& work) {
  const double start = seconds_on(clock);
  work();
  return (seconds_on(clock) - start) * 1e3;
}

// Boehm GC finds this in the program's data.
BareNode* volatile boehm_root = nullptr;

void collect_rows(Suite& suite, Graph& graph) {
  if (suite.wants("collect")) {
    // It marks on one thread as long as the program has not started any through it.
    GC_INIT();
    GC_disable();
    {
      std::vector<BareNode*> nodes(million);
      for (BareNode*& node : nodes) node = static_cast<BareNode*>(GC_MALLOC(sizeof(BareNode)));
      wire(nodes);
      boehm_root = nodes[0];
    }
    GC_enable();
    const auto boehm_survivors = [] {
      Checksum count = 1;
      for (const BareNode* node = boehm_root->a; node->value == count; node = node->a) ++count;
      return count;
    };
    const auto boehm = [] {
      GC_gcollect();
      return Checksum{0};
    };
    race(suite,
         {.id = "collect",
          .title = "a whole collection on one thread, for each object",
          .operations = million,
          .expected = million,
          .contenders = {{"Tain", [&] { return graph.collect(1); }}, {"Boehm GC", boehm, boehm_survivors}},
          .targets = {at_most("Tain", 1, {"Boehm GC"})}});
  }
  if (suite.wants("threads")) {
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
  if (suite.wants("scaling")) {
    Graph small(million / 10);
    const auto ten_small = [&] {
      Checksum sum = 0;
      for (int i = 0; i != 10; ++i) sum += small.collect(1);
      return sum;
    };
    // "Linear" is held to the 12 times for 10 that the other scaling rows allow.
    race(suite, {.id = "scaling",
                 .title = "a whole collection, for each object",
                 .operations = million,
                 .expected = million,
                 .contenders = {{"1,000,000 objects", [&] { return graph.collect(1); }},
                                {"100,000 objects", ten_small}},
                 .targets = {at_most("1,000,000 objects", 1.2, {"100,000 objects"})}});
  }
}

void step_rows(Suite& suite, Graph& graph) {
  if (suite.wants("step")) {
    // One array leads to every object, and each cycle has 200,000 dead ones to sweep.
    const tain::Root<Level> level{graph.heap.create<Level>()};
    level->nodes = graph.nodes;
    std::vector<double> slices;
    for (int cycle = 0; cycle != 20; ++cycle) {
      for (std::size_t i = 0; i != million / 5; ++i) (void)graph.heap.create<Node>();
      for (bool done = false; !done;) {
        slices.push_back(milliseconds_of(CLOCK_THREAD_CPUTIME_ID, [&] { done = graph.heap.step(slice); }));
      }
      if (graph.heap.size() != million + 1) suite.fail("step: a cycle left the wrong objects");
    }
    std::ranges::sort(slices);
    suite.report({"step",
                  "CPU time of step(500 us), over " + std::to_string(slices.size()) + " slices",
                  "ms",
                  {{"99th percentile", slices[slices.size() * 99 / 100]},
                   {"median", slices[slices.size() / 2]},
                   {"worst", slices.back()}},
                  {{"99th percentile", 1}}});
  }
  if (suite.wants("barrier")) {
    const auto frame = [&] {
      return milliseconds_of(CLOCK_THREAD_CPUTIME_ID, [&] {
        if (graph.frame() != million * (million - 1) / 2)
          suite.fail("barrier: a frame read the wrong values");
      });
    };
    double idle = 1e9;
    double worst = 1e9;
    for (int cycle = 0; cycle != 5; ++cycle) {
      graph.heap.collect();
      idle = std::min(idle, frame());
      double slowest = 0;
      while (!graph.heap.step(slice)) slowest = std::max(slowest, frame());
      worst = std::min(worst, slowest);
    }
    suite.report({"barrier",
                  "a frame that touches every object",
                  "ms",
                  {{"no cycle running", idle}, {"slowest frame of a cycle", worst}}});
  }
}

void loop_row(Suite& suite, Graph& graph) {
  if (!suite.wants("loop")) return;
  graph.heap.collect();
  std::vector<const Node*> pointers;
  pointers.reserve(million);
  for (const tain::Ref<Node> node : graph.nodes) pointers.push_back(node.get());
  const auto raw_loop = [&] {
    Checksum sum = 0;
    for (const Node* node : *opaque(&pointers)) sum += node->value;
    return sum;
  };
  race(suite, {.id = "loop",
               .title = "read a member of each object, no cycle running",
               .operations = million,
               .expected = million * (million - 1) / 2,
               .contenders = {{"Tain", [&] { return opaque(&graph)->frame(); }}, {"raw pointers", raw_loop}},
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
               .contenders = {{"Tain", managed}, {"make_shared", counted}},
               .targets = {at_most("Tain", 1, {"make_shared"})}});
}

void memory_row(Suite& suite) {
  if (!suite.wants("memory")) return;
  const auto allocated = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const double before = allocated();
  Graph graph(million);
  graph.collect(1);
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
  Graph graph(million);
  collect_rows(suite, graph);
  loop_row(suite, graph);
  step_rows(suite, graph);
}

}  // namespace bench
