// Gives the objects that links lead to the same ids on all sides of a merge, since each save numbers them
// anew, and numbers those of the result as a save would.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <tain/detail/merge/conflicts.hpp>
#include <tain/detail/merge/elements.hpp>
#include <tain/detail/merge/parse.hpp>
#include <tain/detail/merge/shared_objects.hpp>
#include <tain/detail/merge/splicer.hpp>

namespace tain::detail {

/// The member `"$link": "@1"` or `"$target": "@1"` of an object, whichever `key` says; or none.
inline JsonValue link_id_in(JsonValue object, std::string_view key) {
  if (object.kind() != TreeKind::object) return {};
  for (const JsonValue member : object.items()) {
    if (member.key() == key && member.kind() == TreeKind::string && member.text().starts_with('@') &&
        !member.text().starts_with(path_id_prefix))
      return member;
  }
  return {};
}

template <class Visit>
void for_each_json_object(const JsonDocument& document, const Visit& visit) {
  for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
    if (document.nodes[i].kind == TreeKind::object) visit(JsonValue(document, i));
  }
}

/// Pairs the objects of the sides by copies of their texts that have no ids. An object that has an id on any
/// side then gets one on all, so that neither a new link to it nor the loss of the last counts as an edit.
class LinkNaming {
 public:
  using Documents = std::array<JsonDocument, 3>;

  static bool is_needed(const Documents& documents) {
    return std::ranges::any_of(documents,
                               [](const JsonDocument& one) { return one.text.contains(R"("$target")"); });
  }

  explicit LinkNaming(const Documents& documents) noexcept : documents_(documents) {}

  /// The texts to merge.
  Result<std::array<std::string, 3>> run(std::size_t max_depth, Budget& budget) && {
    for (std::size_t side = 0; side < 3; ++side) {
      if (documents_[side].nodes.empty()) continue;
      if (auto read = read_plain(side, max_depth, budget); !read) return failure(read);
    }
    const std::vector<MergeSides> shared = SharedNaming::of(plain_[0], plain_[1], plain_[2]);
    walk({JsonValue::root_of(plain_[0]), JsonValue::root_of(plain_[1]), JsonValue::root_of(plain_[2])});
    for (const MergeSides& object : shared) walk({object.base, object.ours, object.theirs});
    return std::array{renamed(0), renamed(1), renamed(2)};
  }

 private:
  using Sides = std::array<JsonValue, 3>;

  Result<void> read_plain(std::size_t side, std::size_t max_depth, Budget& budget) {
    JsonSplicer splicer(documents_[side]);
    std::vector<JsonValue> objects;
    for_each_json_object(documents_[side], [&](JsonValue object) {
      objects.push_back(object);
      if (const JsonValue id = link_id_in(object, target_key)) splicer.remove(id);
      if (const JsonValue id = link_id_in(object, link_key)) splicer.set_id(id, "@");
    });
    texts_[side] = splicer.text();
    if (auto read = parse_document(plain_[side], texts_[side], "a side", max_depth, budget); !read)
      return read;
    std::size_t next = 0;
    for_each_json_object(
        plain_[side], [&](JsonValue object) { originals_[side].emplace(object.index(), objects[next++]); });
    return {};
  }

  /// A side that has another kind of value there goes on alone.
  void walk(Sides sides) {
    for (JsonValue& side : sides) side = side && !side.is_leaf() ? side : JsonValue();
    const auto first = std::ranges::find_if(sides, &JsonValue::operator bool);
    if (first == sides.end()) return;
    Sides others;
    for (std::size_t i = 0; i < 3; ++i) {
      const bool is_alike = !sides[i] || (sides[i].kind() == first->kind() &&
                                          RecordHeading(sides[i]).has_type_of(RecordHeading(*first)));
      if (!is_alike) others[i] = std::exchange(sides[i], {});
    }
    first->is_list() ? walk_elements(sides) : walk_members(sides);
    walk(others);
  }

  void walk_members(const Sides& sides) {
    name(sides);
    std::map<std::string_view, Sides> members;
    for (std::size_t i = 0; i < 3; ++i) {
      for (const JsonValue member : sides[i].items()) {
        if (!member.is_leaf()) members[member.key()][i] = member;
      }
    }
    for (const auto& member : members) walk(member.second);
  }

  void walk_elements(const Sides& sides) {
    if (!sides[0] && sides[1] && same_json(sides[1], sides[2])) {
      for (auto ours = sides[1].items(), theirs = sides[2].items(); !ours.empty(); ++ours, ++theirs)
        walk({{{}, *ours, *theirs}});
      return;
    }
    const auto hashed = [](JsonValue list) {
      ElementList elements(list.item_list());
      elements.hash(false);
      return elements;
    };
    const ElementList lists[] = {hashed(sides[0]), hashed(sides[1]), hashed(sides[2])};
    const bool may_be_fixed = lists[0].size() == lists[1].size() && lists[0].size() == lists[2].size();
    std::vector<Sides> rows;
    rows.reserve(lists[0].size());
    for (const JsonValue element : lists[0].items) rows.push_back({element});
    for (std::size_t side = 1; side < 3; ++side) {
      const std::vector<std::size_t> origins = element_origins(lists[0], lists[side], may_be_fixed);
      for (std::size_t i = 0; i < origins.size(); ++i)
        (origins[i] != nowhere ? rows[origins[i]] : rows.emplace_back())[side] = lists[side].items[i];
    }
    for (const Sides& row : rows) walk(row);
  }

  /// An id that is a word was chosen by a person, and stays.
  void name(const Sides& sides) {
    std::string chosen;
    for (std::size_t i = 0; i < 3; ++i) {
      const JsonValue id = sides[i] ? link_id_in(originals_[i][sides[i].index()], target_key) : JsonValue();
      if (id && parse_index(id.text().substr(1)) == SIZE_MAX)
        chosen = id.bytes().substr(1, id.bytes().size() - 2);
      if (id && chosen.empty()) chosen = shared_id(++last_name_);
    }
    for (std::size_t i = 0; i < 3 && !chosen.empty(); ++i) {
      if (sides[i]) names_[i].emplace(originals_[i][sides[i].index()].index(), chosen);
    }
  }

  std::string renamed(std::size_t side) {
    JsonSplicer splicer(documents_[side]);
    std::unordered_map<std::string_view, std::string> by_id;
    for_each_json_object(documents_[side], [&](JsonValue object) {
      const JsonValue id = link_id_in(object, target_key);
      const auto named = names_[side].find(object.index());
      if (!id && named != names_[side].end()) splicer.add_id(object, named->second);
      if (!id) return;
      // Two objects of one id go on sharing one, which the result reports.
      const auto known =
          by_id.try_emplace(id.text(), named != names_[side].end() ? named->second : shared_id(++last_name_));
      splicer.set_id(id, known.first->second);
    });
    for_each_json_object(documents_[side], [&](JsonValue object) {
      const JsonValue id = link_id_in(object, link_key);
      if (id) splicer.set_id(id, by_id.contains(id.text()) ? by_id[id.text()] : "@0");
    });
    return splicer.text();
  }

  const Documents& documents_;
  std::array<std::string, 3> texts_;
  Documents plain_;
  /// For each object of `plain_`, the one that it is in `documents_`; and for those, their new ids.
  std::array<std::unordered_map<std::uint32_t, JsonValue>, 3> originals_;
  std::array<std::unordered_map<std::uint32_t, std::string>, 3> names_;
  std::size_t last_name_ = 0;
};

/// Takes the ids that no link needs out of a merge's result, and numbers the others. A link that has lost its
/// object, or has two, is a conflict and becomes null.
class LinkNumbering {
 public:
  static Result<void> run(json::Merged& merged, std::size_t max_depth, Budget& budget) {
    const std::string_view text = without_mark(merged.text);
    JsonDocument document;
    if (auto read = parse_document(document, text, "the result", max_depth, budget); !read) return read;
    LinkNumbering numbering(document, merged.conflicts);
    numbering.number(document);
    numbering.link({document, 0}, Trail(""));
    merged.text = merged.text.substr(0, merged.text.size() - text.size()) + numbering.splicer_.text();
    return {};
  }

 private:
  struct Id {
    std::size_t objects = 0;
    bool is_used = false;
    std::size_t number = 0;
  };

  LinkNumbering(const JsonDocument& document, std::vector<json::Conflict>& conflicts) noexcept
      : splicer_(document), conflicts_(conflicts) {}

  void number(const JsonDocument& document) {
    for_each_json_object(document, [&](JsonValue object) {
      if (const JsonValue id = link_id_in(object, target_key)) ++ids_[id.text()].objects;
      if (const JsonValue id = link_id_in(object, link_key)) ids_[id.text()].is_used = true;
    });
    std::size_t last = 0;
    for_each_json_object(document, [&](JsonValue object) {
      const JsonValue member = link_id_in(object, target_key);
      if (!member || parse_index(member.text().substr(1)) == SIZE_MAX) return;
      Id& id = ids_[member.text()];
      id.is_used&& id.objects == 1 ? splicer_.set_id(member, shared_id(id.number = ++last))
                                   : splicer_.remove(member);
    });
  }

  void link(JsonValue value, const Trail& trail) {
    if (const JsonValue member = link_id_in(value, link_key)) {
      const Id& id = ids_[member.text()];
      if (id.number != 0) splicer_.set_id(member, shared_id(id.number));
      if (id.objects == 1) return;
      splicer_.replace(value, "null");
      conflicts_.push_back({trail.path(),
                            {},
                            {},
                            {},
                            id.objects == 0 ? "the object of this link is not in the result, so it is null"
                                            : "two objects could be that of this link, so it is null"});
      return;
    }
    std::size_t index = 0;
    for (const JsonValue item : value.items())
      link(item, value.is_list() ? trail.index(index++) : trail.field(item.key()));
  }

  JsonSplicer splicer_;
  std::vector<json::Conflict>& conflicts_;
  std::unordered_map<std::string_view, Id> ids_;
};

}  // namespace tain::detail
