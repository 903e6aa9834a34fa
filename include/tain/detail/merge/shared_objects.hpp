// Finds which shared objects of the sides are the same. Each save numbers them anew, and writes each at
// whichever of its pointers comes first, so neither an id nor a place says so.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include <tain/detail/merge/elements.hpp>
#include <tain/detail/merge/members.hpp>
#include <tain/detail/value/shared_marks.hpp>

namespace tain::detail {

/// The position in `shared` of the object at this node, which becomes a pointer if it is none.
inline std::uint32_t note_shared_object(JsonDocument& document, std::uint32_t node) {
  const auto [found, is_new] =
      document.pointees.emplace(node, static_cast<std::uint32_t>(document.shared.size()));
  if (is_new) document.shared.push_back({node});
  document.nodes[node].marks |= merge_mark::pointer;
  return found->second;
}

/// An id that nothing defines is left as it is.
inline void find_shared_objects(JsonDocument& document) {
  if (document.sharing_members.empty()) return;
  std::unordered_map<std::string_view, std::uint32_t> defined;
  for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
    if (document.nodes[i].kind != TreeKind::object) continue;
    for (const JsonValue member : JsonValue(document, i).items()) {
      if (member.kind() != TreeKind::string || member.key() != id_key || !member.text().starts_with('@') ||
          defined.contains(member.text()))
        continue;
      defined.emplace(member.text(), note_shared_object(document, i));
      document.nodes[member.index()].is_id = true;
      break;
    }
  }
  for (const std::uint32_t node : document.sharing_members) {
    const JsonValue member(document, node);
    const auto found = defined.find(member.text());
    const JsonNode& before = document.nodes[node - 1];
    if (found == defined.end() || member.key() != shared_key || before.kind != TreeKind::object ||
        before.next != node + 1)
      continue;
    document.pointees.emplace(node - 1, found->second);
    document.nodes[node - 1].marks |= merge_mark::pointer;
  }
  document.spread_marks();
}

/// Pairs the objects that the pointers in the same places of two sides lead to. Where only one side has a
/// pointer, the other's object is not shared, and so has no id.
class SharedPairing {
 public:
  struct Pair {
    std::uint32_t a, b;  // the objects' nodes
    bool is_equal;
    std::size_t places;
  };

  /// The surest come first.
  static std::vector<Pair> of(const JsonDocument& a, const JsonDocument& b) {
    SharedPairing pairing;
    if (!a.nodes.empty()) pairing.walk({a, 0}, {b, 0});
    // NOLINTNEXTLINE(modernize-loop-convert): it grows
    for (std::size_t i = 0; i < pairing.open_.size(); ++i)
      pairing.walk_items(pairing.open_[i].first, pairing.open_[i].second);
    std::vector<Pair> pairs;
    pairs.reserve(pairing.pairs_.size());
    for (const auto& [nodes, pair] : pairing.pairs_) pairs.push_back(pair);
    sort_items(pairs, [](const Pair& x, const Pair& y) {
      return x.is_equal != y.is_equal ? x.is_equal : x.places > y.places;
    });
    return pairs;
  }

 private:
  void walk(JsonValue a, JsonValue b) {
    if (!a.is_pointer() && !b.is_pointer()) return walk_items(a, b);
    const JsonValue x = a.pointee();
    const JsonValue y = b.pointee();
    const auto known = pairs_.find({x.index(), y.index()});
    if (known != pairs_.end()) return void(++known->second.places);
    if (!x.has_members() || !y.has_members()) return;
    // Only a record is saved alike with and without an id.
    if (a.is_pointer() != b.is_pointer() && (is_wrapped_value(x) || is_wrapped_value(y))) return;
    pairs_.insert({{x.index(), y.index()}, {x.index(), y.index(), json_hash(x) == json_hash(y), 1}});
    const bool is_new_in_a = entered_a_.insert(x.index()).second;
    if (entered_b_.insert(y.index()).second || is_new_in_a) open_.emplace_back(x, y);
  }

  static bool is_wrapped_value(JsonValue object) noexcept {
    return !object.items().empty() && (*object.items()).key() == value_key;
  }

  void walk_items(JsonValue a, JsonValue b) {
    if (a.kind() != b.kind() || a.is_leaf() || b.is_leaf() ||
        (!a.holds(merge_mark::pointer) && !b.holds(merge_mark::pointer)))
      return;
    if (!a.is_list()) {
      for (const MergeRow& row : member_rows({a, b, {}}, false).rows) {
        if (row.base && row.ours) walk(row.base, row.ours);
      }
      return;
    }
    const std::vector<JsonValue> items[] = {a.item_list(), b.item_list()};
    const auto pointees = [](std::vector<JsonValue> values) {
      for (JsonValue& value : values) value = value.pointee();
      ElementList list(std::move(values));
      list.hash(false);
      return list;
    };
    const std::vector<std::size_t> origins = element_origins(pointees(items[0]), pointees(items[1]), false);
    for (std::size_t i = 0; i < origins.size(); ++i) {
      if (origins[i] != nowhere) walk(items[0][origins[i]], items[1][i]);
    }
  }

  std::map<std::pair<std::uint32_t, std::uint32_t>, Pair> pairs_;
  std::set<std::uint32_t> entered_a_, entered_b_;
  std::vector<std::pair<JsonValue, JsonValue>> open_;
};

/// Gives each shared object a name, and the objects as each side has them, by name. No object has the name 0.
class SharedNaming {
 public:
  static std::vector<MergeSides> of(JsonDocument& base, JsonDocument& ours, JsonDocument& theirs) {
    const Side sides[] = {
        {base, &MergeSides::base}, {ours, &MergeSides::ours}, {theirs, &MergeSides::theirs}};
    for (const Side& side : sides) find_shared_objects(side.document);
    if (base.shared.empty() && ours.shared.empty() && theirs.shared.empty()) return {};
    // An object that one side has begun to share must be a pointer on all sides before any is named.
    for (const Side& side : {sides[1], sides[2]}) {
      for (const SharedPairing::Pair& pair : SharedPairing::of(base, side.document))
        note_shared_object(base, pair.a);
    }
    base.spread_marks();
    const auto with_ours = SharedPairing::of(base, ours);
    const auto with_theirs = SharedPairing::of(base, theirs);
    auto added = SharedPairing::of(ours, theirs);
    if (!base.nodes.empty())
      std::erase_if(added, [](const SharedPairing::Pair& pair) { return !pair.is_equal; });
    SharedNaming naming;
    for (const SharedPairing::Pair& pair : with_ours) naming.join(sides[0], sides[1], pair);
    for (const SharedPairing::Pair& pair : with_theirs) naming.join(sides[0], sides[2], pair);
    for (const SharedPairing::Pair& pair : added) {
      if (name_of(ours, pair.a) == 0) naming.join(sides[1], sides[2], pair);
    }
    for (const Side& side : sides) {
      for (const JsonDocument::SharedObject& object : side.document.shared) {
        if (object.name == 0) naming.give(side, object.node, naming.new_name());
      }
      side.document.spread_marks();
    }
    naming.mark_needed(ours, &MergeSides::ours, &MergeSides::theirs);
    naming.mark_needed(theirs, &MergeSides::theirs, &MergeSides::ours);
    return std::move(naming.objects_);
  }

 private:
  struct Side {
    JsonDocument& document;
    JsonValue MergeSides::* member;
  };

  static std::uint32_t name_of(const JsonDocument& document, std::uint32_t node) {
    const auto found = document.pointees.find(node);
    return found != document.pointees.end() ? document.shared[found->second].name : 0;
  }

  std::uint32_t new_name() {
    objects_.emplace_back();
    return static_cast<std::uint32_t>(objects_.size() - 1);
  }

  void give(const Side& side, std::uint32_t node, std::uint32_t name) {
    const std::uint32_t position = note_shared_object(side.document, node);
    side.document.shared[position].name = name;
    objects_[name].*side.member = JsonValue(side.document, node).pointee();
  }

  void join(const Side& a, const Side& b, const SharedPairing::Pair& pair) {
    std::uint32_t name = name_of(a.document, pair.a);
    if (name_of(b.document, pair.b) != 0 || (name != 0 && objects_[name].*b.member)) return;
    if (name == 0) give(a, pair.a, name = new_name());
    give(b, pair.b, name);
  }

  /// An edit of an object that the other side has dropped counts as an edit of each of its pointers.
  void mark_needed(JsonDocument& document, JsonValue MergeSides::* side,
                   JsonValue MergeSides::* other) const {
    std::vector<bool> is_needed(document.shared.size());
    for (std::size_t i = 0; i < is_needed.size(); ++i) {
      const MergeSides& object = objects_[document.shared[i].name];
      is_needed[i] = object.base && !(object.*other) && !same_json(object.base, object.*side);
    }
    for (const auto& [node, position] : document.pointees) {
      if (is_needed[position]) document.nodes[node].marks |= merge_mark::needed;
    }
    document.spread_marks();
  }

  std::vector<MergeSides> objects_{1};
};

}  // namespace tain::detail
