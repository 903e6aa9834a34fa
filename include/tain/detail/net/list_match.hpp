// Finds where the elements of a replicated list have gone.
#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include <tain/detail/net/state_node.hpp>
#include <tain/detail/value/alignment.hpp>
#include <tain/detail/value/element_match.hpp>

namespace tain::detail::replication {

inline ElementPrint print_of(const Codec& element, const StateNode& outermost) {
  using Sort = Codec::Sort;
  PrintBuilder print;
  const Codec* codec = &element;
  const StateNode* node = &outermost;
  for (; codec->sort == Sort::choice && node->choice != 0; node = node->parts().data()) {
    print.add_kind(node->choice);
    codec = codec->parts[node->choice - 1];
  }
  const auto is_label = [](const Codec& part) {
    return part.sort == Sort::text || part.sort == Sort::reference || shape(*part.type) == Shape::enumeration;
  };
  if (codec->sort != Sort::record) {
    print.add_field(0, hash_of(*codec, *node, References::by_address), is_label(*codec));
    return std::move(print).finish();
  }
  for (std::size_t i = 0; i < codec->parts.size(); ++i) {
    const Codec& part = *codec->parts[i];
    if (part.sort == Sort::reference && part.has_links) continue;
    const std::uint64_t hash = hash_of(part, node->parts()[i], References::but_for_links);
    if (i == codec->key) print.set_key(hash);
    print.add_field(i + 1, hash, is_label(part));
  }
  return std::move(print).finish();
}

/// It has what `match_elements` lacks, the addresses that pointers own, and may guess where that must not:
/// the client gets the same values whichever of several equal elements has gone.
class ListMatcher {
 public:
  /// For each of `then`, its position in `now`, or `nowhere`.
  static std::vector<std::size_t> match(const Codec& element, std::span<StateNode* const> then,
                                        std::span<const StateNode> now) {
    ListMatcher matcher(then.size(), now.size());
    if (then.empty() || now.empty()) return std::move(matcher.found_);
    for (const StateNode* node : then) matcher.olds_.push_back(print_of(element, *node));
    for (const StateNode& node : now) matcher.news_.push_back(print_of(element, node));
    if (is_polymorphic_member(*element.type)) matcher.pair_by_address(then, now);
    matcher.pair_by_prints();
    matcher.pair_equals();
    return std::move(matcher.found_);
  }

 private:
  ListMatcher(std::size_t olds, std::size_t news) : found_(olds, nowhere), is_taken_(news) {}

  void pair(std::size_t from, std::size_t to) {
    found_[from] = to;
    is_taken_[to] = 1;
  }

  /// A new object often gets the address of one that has just gone. So an address counts only for an element
  /// that is as it was, or that has kept its order.
  void pair_by_address(std::span<StateNode* const> then, std::span<const StateNode> now) {
    std::unordered_map<std::uint64_t, std::size_t> positions(now.size());
    for (std::size_t i = 0; i < now.size(); ++i) positions.emplace(now[i].value, i);
    std::vector<Kept> pairs;
    for (std::size_t i = 0; i < then.size(); ++i) {
      const auto same =
          then[i]->value != 0 ? positions.extract(then[i]->value) : decltype(positions)::node_type();
      if (!same || !may_be_same(olds_[i], news_[same.mapped()])) continue;
      pairs.push_back({i, same.mapped()});
      if (olds_[i].whole() == news_[same.mapped()].whole()) pair(i, same.mapped());
    }
    for (const Kept one : longest_in_order(pairs)) pair(one.from, one.to);
  }

  void pair_by_prints() {
    std::vector<std::size_t> from;
    std::vector<std::size_t> to;
    std::vector<ElementPrint> olds;
    std::vector<ElementPrint> news;
    for (std::size_t i = 0; i < olds_.size(); ++i) {
      if (found_[i] == nowhere) from.push_back(i), olds.push_back(olds_[i]);
    }
    for (std::size_t i = 0; i < news_.size(); ++i) {
      if (is_taken_[i] == 0) to.push_back(i), news.push_back(news_[i]);
    }
    if (from.empty() || to.empty()) return;
    const std::vector<std::size_t> found = match_elements(std::move(olds), std::move(news));
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] != nowhere) pair(from[i], to[found[i]]);
    }
  }

  void pair_equals() {
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> left;
    for (std::size_t i = olds_.size(); i-- > 0;) {
      if (found_[i] == nowhere) left[olds_[i].whole()].push_back(i);
    }
    for (std::size_t i = 0; i < news_.size() && !left.empty(); ++i) {
      const auto equals = is_taken_[i] == 0 ? left.find(news_[i].whole()) : left.end();
      if (equals == left.end() || equals->second.empty()) continue;
      pair(equals->second.back(), i);
      equals->second.pop_back();
    }
  }

  std::vector<ElementPrint> olds_;
  std::vector<ElementPrint> news_;
  std::vector<std::size_t> found_;
  std::vector<std::uint8_t> is_taken_;
};

}  // namespace tain::detail::replication
