// Marks the foreign parts of a saved object, and merges them into its next save.
#pragma once

#include <algorithm>
#include <unordered_map>

#include <tain/detail/graph/kept.hpp>
#include <tain/detail/graph/kept_elements.hpp>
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
  void into(const Tree& kept, const Tree& whole, Tree& out, const Trail& trail) {
    into(raw(defined_value(kept)), raw(defined_value(whole)), raw(defined_value(out)), trail);
  }

  void unplace(const Tree& element, std::size_t position, const Trail& list) {
    Tree origin;
    origin.set("list", list.path());
    origin.set("element", describe(element, position));
    set_apart(element, origin, Trail(""));
  }

  std::vector<Tree> unplaced;

 private:
  /// A `fixed` list or object is one that cannot gain or lose an item, so a null stands for a foreign one.
  void into(const Node& kept, const Node& whole, Node& out, const Trail& trail) {
    if (!kept.holds_foreign || out.kind < TreeKind::list) return;
    if (out.items.size() == 1 && out.items[0].key() == shared_key) return;
    // A member that now holds an object of another type has nothing to do with what was kept.
    if (!is_unchanged_ && digest_of_type(kept) != digest_of_type(whole)) return;
    if (is_tagged_variant(whole, out)) {
      if (kept.items.size() == 1 && kept.items[0].key() == whole.items[0].key())
        into(raw(kept.items[0]), raw(whole.items[0]), out, trail.key(whole.items[0].key()));
      return;
    }
    // Reading makes an object of a tuple.
    if (kept.kind != out.kind && !(kept.fixed && out.kind == TreeKind::list)) return;
    out.fixed = kept.fixed;
    out.kind == TreeKind::list ? into_list(kept, whole, out, trail) : into_object(kept, whole, out, trail);
  }

  /// Only `out` is in the form of a file, where the alternative's properties follow its name.
  static bool is_tagged_variant(const Node& whole, const Node& out) noexcept {
    return whole.kind == TreeKind::object && whole.items.size() == 1 &&
           whole.items[0].kind() == TreeKind::object && !out.items.empty() &&
           out.items[0].kind() == TreeKind::string && raw(out.items[0]).text == whole.items[0].key();
  }

  static std::uint64_t digest_of_type(const Node& node) noexcept {
    const std::size_t at = !node.items.empty() && node.items[0].key() == id_key ? 1 : 0;
    const bool is_typed = at < node.items.size() && node.items[at].key() == type_key;
    return is_typed ? hash_text(raw(node.items[at]).text.c_str()) : 0;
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

  void into_object(const Node& kept, const Node& whole, Node& out, const Trail& trail) {
    const auto in_whole = positions_in(whole);
    const auto in_out = positions_in(out);
    std::vector<std::pair<std::size_t, const Tree*>> extra;
    std::size_t next = 0;
    // A tag, like the extras, is a key that only a file has.
    const auto is_heading = [&](std::string_view key) {
      return key == id_key || key == type_key || key.starts_with(version_key) || !in_whole.contains(key);
    };
    while (next < out.items.size() && is_heading(out.items[next].key())) ++next;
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
        into(item, whole.items[same->second], present,
             kept.fixed && kept.items.size() == 1 ? trail.key(item.key()) : trail.field(item.key()));
      }
    }
    insert(out, std::move(extra));
  }

  /// What a person can know an element by.
  static std::string describe(const Tree& element, std::size_t position) {
    std::string text = join({"[", position, "]"});
    std::size_t count = 0;
    for (const Tree& item : defined_value(element).items()) {
      const Node& node = raw(item);
      if (node.foreign || node.link != Link::none || node.text.empty() || node.key == id_key) continue;
      if (++count > 4) break;
      text += join({count == 1 ? " " : ", ", node.key, " ",
                    node.kind == TreeKind::string ? excerpt(node.text) : node.text});
    }
    return text;
  }

  void set_apart(const Tree& part, const Tree& origin, const Trail& field) {
    if (raw(part).foreign) {
      Tree& entry = unplaced.emplace_back(origin);
      entry.set("field", field.path());
      entry.set("value", part);
      return;
    }
    const Tree& value = defined_value(part);
    for (std::size_t i = 0; raw(value).holds_foreign && i < value.items().size(); ++i) {
      const Tree& item = value.items()[i];
      set_apart(item, origin, value.kind() == TreeKind::list ? field.index(i) : field.field(item.key()));
    }
  }

  void into_list(const Node& kept, const Node& whole, Node& out, const Trail& trail) {
    if (whole.items.size() != out.items.size()) return;
    const KeptElements elements(kept, whole, is_unchanged_);
    std::vector<std::pair<std::size_t, const Tree*>> extra;
    for (std::size_t i = 0, next = 0; i < kept.items.size(); ++i) {
      const Tree& item = kept.items[i];
      const std::size_t partner = elements.partner(i);
      if (partner != nowhere) {
        next = partner + 1;
        Tree& present = out.items[partner];
        if (!raw(item).foreign) {
          into(item, whole.items[partner], present, trail.index(partner));
        } else if (present.kind() == TreeKind::null) {
          present = item;
        }
      } else if (raw(item).foreign) {
        if (!kept.fixed || i >= out.items.size())
          extra.emplace_back(kept.fixed ? out.items.size() : next, &item);
      } else if (raw(item).holds_foreign && !is_unchanged_ && elements.is_ambiguous(i)) {
        unplace(item, i, trail);
      }
    }
    insert(out, std::move(extra));
  }

  bool is_unchanged_;
};

TAIN_DETAIL_ONCE void Graft::apply(const Tree& kept, const Tree& whole, Tree& out, bool is_unchanged) {
  ForeignMerger merger(is_unchanged);
  merger.into(kept, whole, out, Trail(""));
  if (merger.unplaced.empty()) return;
  Tree* const earlier = out.find(unplaced_key);
  Tree& all = earlier != nullptr ? *earlier : out.set(unplaced_key, Tree::list());
  for (Tree& entry : merger.unplaced) all.push_back(std::move(entry));
  raw(all).foreign = true;
}

TAIN_DETAIL_ONCE std::vector<Tree> Graft::place(const Tree& kept, const Tree& whole, Tree& out) {
  ForeignMerger merger(false);
  merger.into(kept, whole, out, Trail(""));
  return std::move(merger.unplaced);
}

TAIN_DETAIL_ONCE std::vector<Tree> Graft::unplace(const Tree& list) {
  ForeignMerger merger(false);
  for (std::size_t i = 0; i < list.items().size(); ++i) merger.unplace(list.items()[i], i, Trail(""));
  return std::move(merger.unplaced);
}

}  // namespace tain::detail
