// A mark-and-sweep collector written for one class. It has no handles and no destructors, and cannot be
// sliced.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "topics/heap/graph.hpp"

namespace bench {

class HandHeap {
 public:
  /// A graph of `count` objects, in a pool that has room for `spare` more.
  explicit HandHeap(std::size_t count, std::size_t spare = 0)
      : cells_(count + spare), marks_(cells_.size() / 64 + 1) {
    std::vector<BareNode*> nodes(count);
    for (std::size_t i = 0; i != count; ++i) nodes[i] = &cells_[i];
    wire(nodes);
    collect();
  }

  BareNode* create() { return &(*std::exchange(free_, free_->a) = {}); }

  /// Gives the number of survivors.
  Checksum collect() {
    marks_.assign(marks_.size(), 0);
    mark(cells_.data());
    Checksum survivors = 0;
    // In batches, so that the cache misses overlap.
    std::array<const BareNode*, 64> batch{};
    while (!grey_.empty()) {
      std::size_t count = 0;
      for (; count != batch.size() && !grey_.empty(); grey_.pop_back())
        __builtin_prefetch(batch[count++] = grey_.back());
      for (std::size_t i = 0; i != count; ++i) {
        for (const BareNode* target : {batch[i]->a, batch[i]->b, batch[i]->c, batch[i]->d}) mark(target);
      }
      survivors += count;
    }
    free_ = nullptr;
    for (std::size_t i = cells_.size(); i-- != 0;) {
      if ((marks_[i / 64] >> i % 64 & 1U) == 0) cells_[i].a = std::exchange(free_, &cells_[i]);
    }
    return survivors;
  }

 private:
  void mark(const BareNode* node) {
    if (node == nullptr) return;
    const auto i = static_cast<std::size_t>(node - cells_.data());
    if ((marks_[i / 64] >> i % 64 & 1U) != 0) return;
    marks_[i / 64] |= std::uint64_t{1} << i % 64;
    __builtin_prefetch(node);
    grey_.push_back(node);
  }

  std::vector<BareNode> cells_;
  std::vector<std::uint64_t> marks_;
  std::vector<const BareNode*> grey_;
  BareNode* free_ = nullptr;
};

}  // namespace bench
