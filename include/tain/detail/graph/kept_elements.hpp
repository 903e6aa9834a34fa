// Finds where the elements of a list that holds kept parts are now. Only kept.ipp includes it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tain/detail/value/element_match.hpp>
#include <tain/detail/value/shared_marks.hpp>

namespace tain::detail {

class KeptElements {
 public:
  /// `kept` is the list as it was loaded, and `now` is the same with no defaults left out.
  KeptElements(const Node& kept, const Node& now, bool is_unchanged)
      : kept_(kept), now_(now), partners_(kept.items.size(), nowhere), is_taken_(now.items.size()) {
    for (const Tree& item : kept.items) {
      if (!raw(item).fixed || item.kind() != TreeKind::object) continue;
      is_map_ = is_map_ || (item.items().size() == 2 && item.find("key") != nullptr);
      has_variants_ = has_variants_ || item.items().size() == 1;
    }
    if (is_unchanged && !is_map_) {
      pair_by_position();
      return;
    }
    match();
    kept.fixed ? pair_by_position() : pair_interchangeable();
    for (std::size_t i = 0; i < news_.size(); ++i) {
      if (is_taken_[i]) continue;
      strangers_.emplace(news_[i].kind, news_[i].key);
    }
  }

  /// The position in `now` of an element of `kept`, or `nowhere`.
  [[nodiscard]] std::size_t partner(std::size_t i) const noexcept { return partners_[i]; }

  /// For one without a partner: whether it may still be there, as an element that has none either.
  [[nodiscard]] bool is_ambiguous(std::size_t i) const {
    return !olds_.empty() && strangers_.contains({olds_[i].kind, olds_[i].key});
  }

 private:
  [[nodiscard]] ElementPrint print(const Tree& element) const {
    if (is_map_) {
      const Tree* const key = element.find("key");
      return {.key = (key != nullptr ? print_of(*key).whole() : 0) >> 4U | 1U};
    }
    const Tree* record = &defined_value(element);
    std::uint64_t alternative = 0;
    if (has_variants_ && record->kind() == TreeKind::object && record->items().size() == 1) {
      alternative = stable_hash(record->items()[0].key());
      record = &defined_value(record->items()[0]);
    }
    const auto key = std::ranges::find_if(record->items(), [](const Tree& item) { return raw(item).is_key; });
    ElementPrint made = print_of(*record, key != record->items().end() ? key->key() : std::string_view());
    if (alternative != 0) made.kind = stable_hash(made.kind, alternative) >> 28U | 1U;
    return made;
  }

  void pair(std::size_t i, std::size_t position) { is_taken_[partners_[i] = position] = true; }

  void match() {
    std::vector<std::size_t> known;
    std::vector<ElementPrint> then;
    olds_.resize(kept_.items.size());
    for (std::size_t i = 0; i < kept_.items.size(); ++i) {
      const Tree& item = kept_.items[i];
      // The numbers in a tuple or an array have only their positions.
      if (raw(item).foreign || (kept_.fixed && item.kind() != TreeKind::object)) continue;
      known.push_back(i);
      then.push_back(olds_[i] = print(item));
    }
    for (const Tree& item : now_.items) news_.push_back(print(item));
    const std::vector<std::size_t> found = match_elements(std::move(then), news_);
    for (std::size_t i = 0; i < known.size(); ++i) {
      if (found[i] != nowhere && (!kept_.fixed || now_.items[found[i]].kind() == TreeKind::object))
        pair(known[i], found[i]);
    }
  }

  /// An array's element that has not moved to another place is in its own, however it was changed.
  void pair_by_position() {
    for (std::size_t i = 0, next = 0; i < kept_.items.size() && next < now_.items.size(); ++i) {
      const bool is_foreign = raw(kept_.items[i]).foreign;
      if (is_foreign && !kept_.fixed) continue;
      const bool has_other_key = !olds_.empty() && olds_[i].key != 0 && olds_[i].key != news_[next].key;
      if (partners_[i] == nowhere && !is_taken_[next] && !has_other_key) pair(i, next);
      ++next;
    }
  }

  static bool is_same(const Tree& a, const Tree& b) noexcept {
    return a.kind() == b.kind() && a.key() == b.key() && raw(a).text == raw(b).text &&
           raw(a).handle == raw(b).handle && std::ranges::equal(a.items(), b.items(), &is_same);
  }

  /// It makes no difference which of several elements was erased if they are equal in what is kept too.
  void pair_interchangeable() {
    struct Alike {
      std::vector<std::size_t> olds, news;
    };
    std::unordered_map<std::uint64_t, Alike> groups;
    for (std::size_t i = 0; !is_map_ && i < olds_.size(); ++i) {
      if (partners_[i] == nowhere && !raw(kept_.items[i]).foreign) groups[olds_[i].whole()].olds.push_back(i);
    }
    for (std::size_t i = 0; i < news_.size(); ++i) {
      const auto group = is_taken_[i] ? groups.end() : groups.find(news_[i].whole());
      if (group != groups.end()) group->second.news.push_back(i);
    }
    for (const auto& group : groups) {
      const Alike& alike = group.second;
      const auto is_like_first = [&](std::size_t i) {
        return is_same(kept_.items[i], kept_.items[alike.olds[0]]);
      };
      if (alike.news.size() > alike.olds.size() || !std::ranges::all_of(alike.olds, is_like_first)) continue;
      for (std::size_t i = 0; i < alike.news.size(); ++i) pair(alike.olds[i], alike.news[i]);
    }
  }

  const Node& kept_;
  const Node& now_;
  std::vector<std::size_t> partners_;
  std::vector<bool> is_taken_;
  std::vector<ElementPrint> olds_;
  std::vector<ElementPrint> news_;
  /// The kinds and keys of the present elements that have no partner.
  std::set<std::pair<std::uint64_t, std::uint64_t>> strangers_;
  bool is_map_ = false;
  bool has_variants_ = false;
};

}  // namespace tain::detail
