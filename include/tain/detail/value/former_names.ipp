// Defines what former_names.hpp declares.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/value/former_names.hpp>
#include <tain/detail/value/tree_reader.hpp>
#include <tain/detail/value/tree_writer.hpp>
#include <tain/tain.hpp>

namespace tain::detail {

class FormerNameMerger {
 public:
  explicit FormerNameMerger(Load& load) noexcept : load_(load) {}

  [[nodiscard]] Match<Property> match(const Type& type, std::string_view key) const noexcept {
    const Match<Property> found = match_name(raw(type).properties, key).under(load_.letter_case);
    const bool is_read = found.entry != nullptr && found.rival == nullptr && found.entry->has(saved) &&
                         (found.entry->name() == key || !is_retired(type, key));
    return is_read ? found : Match<Property>{};
  }

  /// For each property, the item that has its present name, or else the first that has any of its names.
  [[nodiscard]] std::vector<std::size_t> positions_in(const Tree& record, const Type& type) const {
    std::vector<std::size_t> positions(type.properties().size(), nowhere);
    for (std::size_t i = 0; i < record.items().size(); ++i) {
      const std::string_view key = record.items()[i].key();
      const Property* const property = match(type, key).entry;
      if (property == nullptr) continue;
      std::size_t& position = positions[static_cast<std::size_t>(property - type.properties().data())];
      if (position == nowhere || property->name() == key) position = i;
    }
    return positions;
  }

  /// The older build started its property from the default, and saved last. So any other value is an edit
  /// that came after the newer build's. `usual` is the default, or null if there is none.
  void merge(Tree& newer, Tree& older, const Type& type, const void* usual, const Trail& trail) {
    if (has_parts(type, newer, older)) return merge_parts(newer, older, type, usual, trail);
    if (is_default(older, type, usual)) return;
    if (!is_default(newer, type, usual)) note_loss(newer, older, trail);
    newer = std::move(older);
  }

 private:
  static std::string literal(const Tree& tree) {
    std::string text;
    append_literal(text, tree);
    return text;
  }

  static std::size_t count_nodes(const Tree& tree) noexcept {
    std::size_t count = 1;
    for (const Tree& item : tree.items()) count += count_nodes(item);
    return count;
  }

  /// Whether both are the record at the same version, so that each build may have set other properties.
  static bool has_parts(const Type& type, const Tree& newer, const Tree& older) {
    const auto versions = [](const Tree& record) {
      std::string text;
      for (const Tree& item : record.items()) {
        if (item.key().starts_with('$')) text += join({item.key(), "=", raw(item).text, ";"});
      }
      return text;
    };
    return shape(type) == Shape::record && newer.kind() == TreeKind::object &&
           older.kind() == TreeKind::object && versions(newer) == versions(older);
  }

  void merge_parts(Tree& newer, Tree& older, const Type& type, const void* usual, const Trail& trail) {
    const std::vector<std::size_t> positions = positions_in(newer, type);
    for (Tree& item : older.items()) {
      if (item.key().starts_with('$')) continue;
      const Property* const property = match(type, item.key()).entry;
      const std::size_t position =
          property != nullptr ? positions[static_cast<std::size_t>(property - type.properties().data())]
                              : nowhere;
      if (position == nowhere) {
        raw(newer).items.push_back(std::move(item));
        continue;
      }
      merge(newer.items()[position], item, property->type(),
            usual != nullptr ? Cell(*property, usual).address() : nullptr, trail.field(property->name()));
    }
  }

  /// It reads the value on trial, since a default may be written in another unit or under a former name.
  bool is_default(const Tree& value, const Type& type, const void* usual) {
    if (usual == nullptr) return false;
    const Result<Tree> written = tree_of(type, usual, Save::Purpose::saved_state);
    // One that is far larger is not worth the memory.
    if (!written || count_nodes(value) > 2 * count_nodes(*written) + 64) return false;
    Result<Value> made = exact_copy({type, usual});
    Load trial TAIN_DETAIL_UNZEROED(Load::Purpose::restore, {}, load_.types(), load_.letter_case);
    Tree copy = value;
    return made && read_tree(trial, copy, {type, address_in(*made)}, Trail("")) &&
           compare(type, address_in(*made), usual) == 0;
  }

  void note_loss(const Tree& newer, const Tree& older, const Trail& trail) {
    const std::string lost = literal(newer);
    const std::string taken = literal(older);
    if (lost == taken) return;
    load_.note(LoadChange::dropped, trail,
               {"it was ", excerpt(lost), ", but an older build has set it to ", excerpt(taken), " since"});
  }

  Load& load_;
};

TAIN_DETAIL_ONCE LetterCase merge_former_names(Load& load, Tree& saved_form, View record, View owner,
                                               const Trail& trail) {
  const Type& type = record.type();
  FormerNameMerger merger(load);
  const std::vector<std::size_t> positions = merger.positions_in(saved_form, type);
  std::vector<Tree>& items = raw(saved_form).items;
  LetterCase letter_case = load.letter_case;
  std::vector<std::string> merged;
  std::vector<bool> is_gone(items.size());
  Value defaults;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Match<Property> match = merger.match(type, items[i].key());
    if (match.entry == nullptr) continue;
    const Property& property = *match.entry;
    Tree& newer = items[positions[static_cast<std::size_t>(&property - type.properties().data())]];
    // The same name twice is a mistake, which the reader reports.
    if (newer.key() == items[i].key() || std::ranges::find(merged, items[i].key()) != merged.end()) continue;
    if (match.in_other_case) {
      if (newer.key() == property.name()) letter_case = LetterCase::exact;
      continue;
    }
    if (!defaults) defaults = default_object(owner.type()).value_or(Value());
    const auto offset = static_cast<std::size_t>(static_cast<const char*>(record.address()) -
                                                 static_cast<const char*>(owner.address()));
    const Trail inner = trail.field(property.name());
    load.note(LoadChange::renamed, inner,
              {"an older build has also saved it as ", excerpt(items[i].key()),
               ", which counts only where it is not the default"});
    merged.emplace_back(items[i].key());
    merger.merge(newer, items[i], property.type(),
                 defaults ? Cell(property, advance(address_in(defaults), offset)).address() : nullptr, inner);
    is_gone[i] = true;
  }
  if (merged.empty()) return letter_case;
  std::vector<Tree> rest;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!is_gone[i]) rest.push_back(std::move(items[i]));
  }
  items = std::move(rest);
  return letter_case;
}

}  // namespace tain::detail
