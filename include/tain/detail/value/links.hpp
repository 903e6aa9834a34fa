// References inside trees: as a file spells them, and as live links to objects.
#pragma once

#include <string_view>

#include <tain/detail/value/path.hpp>
#include <tain/tree.hpp>

namespace tain::detail {

inline void make_link(Node& node, Handle handle, bool is_weak) {
  node.kind = handle != 0 ? TreeKind::string : TreeKind::null;
  node.link = handle == 0 ? Link::none : is_weak ? Link::weak : Link::strong;
  node.handle = handle;
  node.text = handle != 0 ? "<reference>" : "";
  node.items.clear();
}

/// Calls `visit(node)` for each live reference in a tree, which may be const.
template <class AnyTree, class Visit>
void for_each_link(AnyTree& tree, const Visit& visit) {
  if (raw(tree).link != Link::none) return void(visit(raw(tree)));
  for (AnyTree& item : tree.items()) for_each_link(item, visit);
}

/// The keys of the objects that stand for references in a file: `{"$ref": "id"}`.
inline constexpr std::string_view ref_key = "$ref";
inline constexpr std::string_view weak_key = "$weak";
inline constexpr std::string_view asset_key = "$asset";
/// The first key of a file that holds managed objects.
inline constexpr std::string_view scene_key = "$scene";

/// Holds the kept fields of an object whose elements a save could not tell.
inline constexpr std::string_view unplaced_key = "$unplaced";
inline constexpr std::string_view unplaced_note =
    "a build that lacked these fields could not tell which elements they belong to; enter them again, and "
    "then discard them";

/// The one item of a saved reference, or null if the node is anything else.
inline const Node* address_in(const Node& node) noexcept {
  if (node.kind != TreeKind::object || node.items.size() != 1) return nullptr;
  const Node& item = raw(node.items[0]);
  const bool is_address = item.key == ref_key || item.key == weak_key || item.key == asset_key;
  return is_address && item.kind == TreeKind::string ? &item : nullptr;
}

struct LinkPlace;

/// Finds the objects that a scene's references name.
class Linker {
 public:
  Linker(const Linker&) = delete;
  Linker& operator=(const Linker&) = delete;

  /// It may give a stand-in.
  virtual Result<Handle> find(std::string_view key, std::string_view name, const Trail& trail) = 0;
  /// The same object, or a stand-in if a reference of this type cannot hold it.
  virtual Result<Handle> fit(Handle handle, const Type& reference, const Trail& trail) = 0;
  /// What a link of this type holds to lead to a managed object, or to a part of one.
  virtual Result<void*> find_link(const Type& link, const LinkPlace& place) = 0;

  /// Hears of each Weak that is given an object which reads null.
  virtual void note_weak(Handle handle) = 0;

 protected:
  Linker() = default;
  ~Linker() = default;
};

}  // namespace tain::detail
