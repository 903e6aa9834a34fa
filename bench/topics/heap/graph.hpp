// The graph that the heap's rows share. Each object has four references: one to the next, so that all are
// reachable, and three at random.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <functional>
#include <random>
#include <tain/heap.hpp>
#include <vector>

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

/// The same data without Tain's base class.
struct BareNode {
  BareNode *a, *b, *c, *d;
  std::uint64_t value;
};

inline constexpr std::size_t million = 1'000'000;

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

  Checksum collect(unsigned threads = 1) {
    heap.settings().threads = threads;
    heap.collect();
    return heap.size();
  }
};

inline double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

inline double milliseconds_of(clockid_t clock, const std::function<void()>& work) {
  const double start = seconds_on(clock);
  work();
  return (seconds_on(clock) - start) * 1e3;
}

/// The rows of a collection that is spread over frames.
void frame_rows(Suite& suite);

}  // namespace bench
