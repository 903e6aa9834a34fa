// Overrides that have been applied are still in the scenes that were saved before, and in the instance's
// duplicates. Making an erase or a move a second time would take another element. So such overrides note what
// they make of their list, and are passed over once the prefab has just that list.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tain/detail/scene/applied_inserts.hpp>
#include <tain/detail/scene/path_finder.hpp>

namespace tain::detail {

/// For the lists of one object, which must not change while this lasts.
class ListResults {
 public:
  /// `names` stands for the ReferenceNames of the object's instance.
  ListResults(View object, const Remap& names) : finder_(object), names_(names) {}

  /// Fills in `gives` for those of the object's overrides that need it. Their paths have indices.
  void note(std::span<MemberEdit> overrides) {
    struct Changes {
      std::vector<MemberEdit*> all;
      bool is_unrepeatable = false;
      bool can_be_passed_over = true;
      bool only_erases = true;
    };
    std::map<std::string, Changes> lists;
    for (MemberEdit& change : overrides) {
      const Edit& edit = change.edit;
      const std::optional<std::string> list = outermost_list(edit);
      if (!list) continue;
      Changes& changes = lists[*list];
      changes.all.push_back(&change);
      changes.is_unrepeatable = changes.is_unrepeatable || is_unrepeatable(change);
      changes.can_be_passed_over =
          changes.can_be_passed_over && !has_foreign(edit.after) && !has_marks(edit.after);
      changes.only_erases = changes.only_erases && edit.kind == EditKind::erase;
    }
    for (const auto& [list, changes] : lists) {
      // These put nothing there that another could find. An erase is then lost, and so is back in effect if
      // the prefab gets its element back.
      if (changes.all.size() == 1 || changes.only_erases || !changes.is_unrepeatable ||
          !changes.can_be_passed_over)
        continue;
      for (MemberEdit* const change : changes.all) change->gives = digest_of(list);
    }
  }

  /// Whether the object's list is what this override and the others of that list made of it.
  bool has_result_of(const MemberEdit& change) {
    const std::optional<std::string> list = outermost_list(change.edit);
    return list && change.gives.starts_with(size_text(*list)) && change.gives == digest_of(*list);
  }

  /// An erase, or a set of a whole element, whose new value may be taken for a neighbour's old one.
  static bool is_unrepeatable(const MemberEdit& change) noexcept {
    return change.edit.kind != EditKind::insert && change.edit.path.ends_with(']');
  }

 private:
  static bool has_foreign(const Tree& tree) noexcept {
    return raw(tree).foreign || std::ranges::any_of(tree.items(), &has_foreign);
  }

  static std::vector<PathStep> steps_of(std::string_view path) {
    return split_path(path, Trail("")).value_or(std::vector<PathStep>());
  }

  std::optional<std::string> outermost_list(const Edit& edit) {
    if (!edit.path.contains('[')) return std::nullopt;
    const std::vector<PathStep> steps = steps_of(edit.path);
    const std::vector<const Type*> passed = finder_.types_along(steps, edit.kind);
    for (std::size_t i = 0; i < passed.size(); ++i) {
      if (shape(*passed[i]) == Shape::sequence && !ops<SequenceOps>(*passed[i]).fixed)
        return path_of(std::span(steps).first(i));
    }
    return std::nullopt;
  }

  /// A digest starts with it, so that most loads need not look at the elements.
  std::string size_text(const std::string& list) {
    std::vector<PathStep> steps = steps_of(list);
    View value = finder_.view_at(steps);
    while (value && shape(value.type()) == Shape::holder) value = held_in(value.type(), value.address());
    const bool is_list = value && shape(value.type()) == Shape::sequence;
    return join({is_list ? ops<SequenceOps>(value.type()).size(value.address()) : std::size_t{0}, "/"});
  }

  /// Empty for a list that another load could not tell from a different one.
  const std::string& digest_of(const std::string& list) {
    const auto [entry, is_new] = digests_.try_emplace(list);
    if (!is_new) return entry->second;
    const Result<Tree> tree = finder_.tree_at(list);
    bool is_exact = tree && !has_marks(*tree);
    const std::uint64_t hash = is_exact ? hash_of(*tree, is_exact) : 0;
    if (is_exact) entry->second = join({size_text(list), hash});
    return entry->second;
  }

  std::uint64_t hash_of(const Tree& tree, bool& is_exact) const {
    const Node& node = raw(tree);
    if (node.link != Link::none) {
      const Handle name = names_.map(names_.self, node.handle);
      if (name != 0 || !is_present(node.handle)) return name;
      // An added object will be the member with its id.
      const ObjectId id = applied_id(node.handle);
      is_exact = is_exact && id != 0;
      return stable_hash(1, id);
    }
    if (node.kind == TreeKind::null) return 0;
    std::uint64_t hash = stable_hash(stable_hash(node.text), static_cast<std::uint64_t>(node.kind));
    for (const Tree& item : node.items)
      hash = stable_hash(stable_hash(hash, stable_hash(item.key())), hash_of(item, is_exact));
    return hash;
  }

  PathFinder finder_;
  const Remap& names_;
  std::map<std::string, std::string> digests_;
};

}  // namespace tain::detail
