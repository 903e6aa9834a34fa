// How a tree spells a link: `{"$link": "@1"}`, and `"$target": "@1"` among the keys of the object.
//
// An object that is not written with the link is named by where it lies: `{"$link": "@.items[2]"}`, with
// `$in` for the managed object that the path starts at, and `$was` for the anchors of its elements. A link to
// a whole managed object is spelled as a Weak is.
#pragma once

#include <string>
#include <string_view>

#include <tain/detail/value/shared_marks.hpp>

namespace tain::detail {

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

/// Whether it is `"$link": "@…"` or `"$target": "@…"`, whichever `key` says.
inline bool is_link_mark(const Tree& item, std::string_view key) noexcept {
  return item.key() == key && item.kind() == TreeKind::string && raw(item).text.starts_with('@');
}

}  // namespace tain::detail
