// Marks the foreign parts of a saved object, and merges them into its next save.
#pragma once

#include <algorithm>
#include <unordered_map>

#include <tain/detail/graph/kept.hpp>
#include <tain/detail/value/shared_marks.hpp>
#include <tain/detail/value/sort.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE std::size_t mark_foreign(Tree& tree) noexcept {
  Node& node = raw(tree);
  if (node.foreign) return 1;
  std::size_t count = 0;
  for (Tree& item : node.items) count += mark_foreign(item);
  node.holds_foreign = count != 0;
  return count;
}

TAIN_DETAIL_ONCE void add_keys_to_foreign(const Tree& tree, std::vector<std::string_view>& keys) {
  for (const Tree& item : tree.items()) {
    if (!raw(item).foreign && !raw(item).holds_foreign) continue;
    keys.push_back(item.key());
    if (!raw(item).foreign) add_keys_to_foreign(item, keys);
  }
}

TAIN_DETAIL_ONCE void hold_kept(Handle owner) {
  std::vector<Handle> held;
  const auto add = [&](const Tree& part) {
    for_each_link(part, [&](const Node& link) {
      if (link.link == Link::strong || (is_present(link.handle) && stands_for_name(link.handle)))
        held.push_back(link.handle);
    });
  };
  const SceneExtras& extras = make_extras(owner);
  held = extras.missing;
  for_each_foreign(extras.kept, add);
  for (const Tree& lost : extras.lost) add(lost);
  hold(owner, std::move(held));
}

class ForeignMerger {
 public:
  explicit ForeignMerger(bool is_unchanged) noexcept : is_unchanged_(is_unchanged) {}

  /// An object may have an id in one of the three and not in another.
  void into(const Tree& kept, const Tree& whole, Tree& out) const {
    into(raw(defined_value(kept)), raw(defined_value(whole)), raw(defined_value(out)));
  }

  /// A `fixed` list or object is one that cannot gain or lose an item, so a null stands for a foreign one.
  void into(const Node& kept, const Node& whole, Node& out) const {
    if (!kept.holds_foreign || out.kind < TreeKind::list) return;
    if (out.items.size() == 1 && out.items[0].key() == shared_key) return;
    // A member that now holds an object of another type has nothing to do with what was kept.
    if (!is_unchanged_ && digest_of_type(kept) != digest_of_type(whole)) return;
    // Reading makes an object of a tuple.
    if (kept.kind != out.kind && !(kept.fixed && out.kind == TreeKind::list)) return;
    out.fixed = kept.fixed;
    out.kind == TreeKind::list ? into_list(kept, whole, out) : into_object(kept, whole, out);
  }

 private:
  static std::uint64_t digest(const Node& node) noexcept {
    std::uint64_t bits =
        mixed_id(hash_text(node.text.c_str()) + static_cast<std::uint64_t>(node.kind), node.handle);
    for (const Tree& item : node.items) {
      // A foreign member is a null one in this build.
      if (!raw(item).foreign && item.kind() != TreeKind::null && item.key() != id_key &&
          item.key() != shared_key)
        bits = mixed_id(bits + hash_text(raw(item).key.c_str()), digest(raw(item)));
    }
    return bits;
  }

  static std::uint64_t digest_of_type(const Node& node) noexcept {
    const std::size_t at = !node.items.empty() && node.items[0].key() == id_key ? 1 : 0;
    const bool is_typed = at < node.items.size() && node.items[at].key() == type_key;
    return is_typed ? hash_text(raw(node.items[at]).text.c_str()) : 0;
  }

  static std::uint64_t digest_of_key(const Node& entry) noexcept {
    const auto key = std::ranges::find(entry.items, std::string_view("key"), &Tree::key);
    return key != entry.items.end() ? digest(raw(*key)) : 0;
  }

  static bool is_map_entry(const Tree& item) noexcept {
    return raw(item).fixed && item.find("key") != nullptr;
  }

  /// Puts each of `extra` before the item of `out` whose position it gives.
  static void insert(Node& out, std::vector<std::pair<std::size_t, const Tree*>> extra) {
    sort_items(extra, [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<Tree> items;
    items.reserve(out.items.size() + extra.size());
    auto next = extra.begin();
    for (std::size_t i = 0; i <= out.items.size(); ++i) {
      for (; next != extra.end() && next->first == i; ++next) items.push_back(*next->second);
      if (i < out.items.size()) items.push_back(std::move(out.items[i]));
    }
    out.items = std::move(items);
  }

  static std::unordered_map<std::string_view, std::size_t> positions_in(const Node& object) {
    std::unordered_map<std::string_view, std::size_t> positions;
    for (std::size_t i = 0; i < object.items.size(); ++i) positions.emplace(object.items[i].key(), i);
    return positions;
  }

  void into_object(const Node& kept, const Node& whole, Node& out) const {
    const auto in_whole = positions_in(whole);
    const auto in_out = positions_in(out);
    std::vector<std::pair<std::size_t, const Tree*>> extra;
    std::size_t next = 0;
    while (next < out.items.size() && (out.items[next].key() == id_key || out.items[next].key() == type_key ||
                                       out.items[next].key().starts_with(version_key)))
      ++next;
    for (const Tree& item : kept.items) {
      const auto found = in_out.find(item.key());
      if (found == in_out.end()) {
        if (raw(item).foreign && !kept.fixed) extra.emplace_back(next, &item);
        continue;
      }
      next = found->second + 1;
      Tree& present = out.items[found->second];
      if (raw(item).foreign) {
        // Whatever the game has put there since takes its place.
        if (present.kind() == TreeKind::null) present = item;
      } else if (const auto same = in_whole.find(item.key()); same != in_whole.end()) {
        into(item, whole.items[same->second], present);
      }
    }
    insert(out, std::move(extra));
  }

  /// Pairs, in order, those of `olds` and `news` that have no partner yet and the same digest.
  static void pair_up(const Node& olds, const Node& news, std::uint64_t (*digest_of)(const Node&) noexcept,
                      std::vector<std::size_t>& partners, std::vector<bool>& taken) {
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> waiting;
    for (std::size_t i = news.items.size(); i-- > 0;) {
      if (!taken[i]) waiting[digest_of(raw(news.items[i]))].push_back(i);
    }
    for (std::size_t i = 0; i < olds.items.size(); ++i) {
      if (partners[i] != nowhere || raw(olds.items[i]).foreign) continue;
      std::vector<std::size_t>& alike = waiting[digest_of(raw(olds.items[i]))];
      if (alike.empty()) continue;
      taken[partners[i] = alike.back()] = true;
      alike.pop_back();
    }
  }

  /// Elements that differ only in foreign parts look alike. While their list keeps its size, those that have
  /// not changed are taken not to have moved.
  static void pair_in_place(const Node& olds, const Node& news, std::vector<std::size_t>& partners,
                            std::vector<bool>& taken) {
    const auto is_known = [](const Tree& item) { return !raw(item).foreign; };
    if (std::ranges::count_if(olds.items, is_known) != std::ssize(news.items)) return;
    for (std::size_t i = 0, next = 0; i < olds.items.size(); ++i) {
      if (!is_known(olds.items[i])) continue;
      if (digest(raw(olds.items[i])) == digest(raw(news.items[next]))) taken[partners[i] = next] = true;
      ++next;
    }
  }

  void into_list(const Node& kept, const Node& whole, Node& out) const {
    if (whole.items.size() != out.items.size()) return;
    std::vector<std::size_t> partners(kept.items.size(), nowhere);
    std::vector<bool> taken(out.items.size());
    if (std::ranges::any_of(kept.items, &is_map_entry)) {
      pair_up(kept, whole, &digest_of_key, partners, taken);
    } else if (is_unchanged_ || kept.fixed) {
      for (std::size_t i = 0, next = 0; i < kept.items.size() && next < out.items.size(); ++i) {
        if (kept.fixed || !raw(kept.items[i]).foreign) partners[i] = next++;
      }
    } else {
      pair_in_place(kept, whole, partners, taken);
      pair_up(kept, whole, &digest, partners, taken);
      pair_up(kept, whole, &digest_of_type, partners, taken);
    }
    std::vector<std::pair<std::size_t, const Tree*>> extra;
    for (std::size_t i = 0, next = 0; i < kept.items.size(); ++i) {
      const Tree& item = kept.items[i];
      if (partners[i] == nowhere) {
        if (raw(item).foreign) extra.emplace_back(next, &item);
        continue;
      }
      next = partners[i] + 1;
      Tree& present = out.items[partners[i]];
      if (!raw(item).foreign) {
        into(item, whole.items[partners[i]], present);
      } else if (present.kind() == TreeKind::null) {
        present = item;
      }
    }
    insert(out, std::move(extra));
  }

  bool is_unchanged_;
};

TAIN_DETAIL_ONCE void Graft::apply(const Tree& kept, const Tree& whole, Tree& out, bool is_unchanged) {
  ForeignMerger(is_unchanged).into(kept, whole, out);
}

}  // namespace tain::detail
