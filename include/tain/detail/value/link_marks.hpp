// How a tree spells a link: `{"$link": "@1"}`, and `"$target": "@1"` among the keys of the object.
//
// An object that is not written with the link is named by where it lies: `{"$link": "@.items[2]"}`, with
// `$in` for the managed object that the path starts at, and `$was` for the anchors of its elements. A link to
// a whole managed object is spelled as a Weak is.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <tain/detail/value/shared_marks.hpp>

namespace tain::detail {

/// It follows their number.
inline constexpr std::string_view replaced_targets_note =
    " links that the input does not give led to objects that it has replaced, and are null";

inline constexpr std::string_view link_key = "$link";
inline constexpr std::string_view target_key = "$target";
inline constexpr std::string_view link_owner_key = "$in";
inline constexpr std::string_view link_anchors_key = "$was";

/// Where the object of a link lies.
struct LinkPlace {
  /// 0 for the value that the link is in.
  Handle owner = 0;
  std::string path{};
  std::string anchors{};

  [[nodiscard]] bool is_whole_object() const noexcept { return owner != 0 && path.empty(); }
};

/// By the address that a link holds, and the key of its class.
using LinkPlaces = std::map<std::pair<const void*, std::uint64_t>, LinkPlace>;

/// Whether it is `"$link": "@…"` or `"$target": "@…"`, whichever `key` says.
inline bool is_link_mark(const Tree& item, std::string_view key) noexcept {
  return item.key() == key && item.kind() == TreeKind::string && raw(item).text.starts_with('@');
}

/// Calls `visit(link)` for each link in a tree, which may be const, that names its object by a path.
template <class AnyTree, class Visit>
void for_each_link_path(AnyTree& tree, const Visit& visit) {
  if (!tree.items().empty() && is_link_mark(tree.items()[0], link_key)) {
    if (raw(tree.items()[0]).text.starts_with(path_id_prefix)) visit(tree);
    return;
  }
  for (AnyTree& item : tree.items()) for_each_link_path(item, visit);
}

inline std::string_view path_of_link(const Tree& link) noexcept {
  return std::string_view(raw(link.items()[0]).text).substr(path_id_prefix.size());
}

inline bool has_link_paths(const Tree& tree) noexcept {
  bool found = false;
  for_each_link_path(tree, [&](const Tree& /*link*/) { found = true; });
  return found;
}

/// Whether one of those links leads into another managed object.
inline bool links_into_others(const Tree& tree) noexcept {
  bool found = false;
  for_each_link_path(tree, [&](const Tree& link) { found = found || link.find(link_owner_key) != nullptr; });
  return found;
}

}  // namespace tain::detail
