// A change to one object, as a list of edits by path.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/value/edit.hpp>

namespace tain {

/// What an Edit does.
enum class EditKind : std::uint8_t {
  set,     ///< replaces the value at the path
  insert,  ///< adds the list element or map entry that the last step of the path names
  erase,   ///< removes it
};

/// One change. Its path refers to the object as the edits before it have left it.
struct Edit {
  /// What is done, and where, as in `items[2].count`.
  EditKind kind = EditKind::set;
  std::string path;
  /// Null in an insert.
  Tree before;
  /// Null in an erase.
  Tree after;
};

class Patch;

namespace detail {

struct PatchData {
  std::vector<Edit> edits;
  /// The dynamic types that the trees name. With a registry they are not looked at, so they may be gone.
  TypesInside types;
};

inline PatchData& raw(Patch& patch) noexcept;
inline const PatchData& raw(const Patch& patch) noexcept;

}  // namespace detail

/// What `diff` gives and `apply` takes. It holds paths and trees, so it outlives a change of layout. A `Ref`
/// in it keeps nothing alive.
class Patch {
 public:
  /// In the order in which they apply.
  [[nodiscard]] std::span<const Edit> edits() const noexcept { return data_.edits; }
  /// Whether it changes nothing.
  [[nodiscard]] bool empty() const noexcept { return data_.edits.empty(); }

 private:
  friend detail::PatchData& detail::raw(Patch& patch) noexcept;
  friend const detail::PatchData& detail::raw(const Patch& patch) noexcept;

  detail::PatchData data_;
};

inline detail::PatchData& detail::raw(Patch& patch) noexcept { return patch.data_; }
inline const detail::PatchData& detail::raw(const Patch& patch) noexcept { return patch.data_; }

/// The patch that undoes `patch`.
[[nodiscard]] inline Patch invert(Patch patch) {
  std::vector<Edit>& edits = detail::raw(patch).edits;
  for (std::size_t i = 0; i < edits.size() / 2; ++i) std::swap(edits[i], edits[edits.size() - 1 - i]);
  for (Edit& edit : edits) {
    std::swap(edit.before, edit.after);
    if (edit.kind != EditKind::set)
      edit.kind = edit.kind == EditKind::insert ? EditKind::erase : EditKind::insert;
  }
  return patch;
}

namespace detail {

/// Makes `patch` go on to do what `later` does.
inline void append_patch(Patch& patch, Patch later) {
  for (Edit& edit : raw(later).edits) raw(patch).edits.push_back(std::move(edit));
  raw(patch).types.add(raw(later).types);
}

inline std::size_t bytes_owned_by(const std::string& text) noexcept {
  return text.capacity() > std::string().capacity() ? text.capacity() + 1 : 0;
}

inline std::size_t bytes_owned_by(const Tree& tree) noexcept {
  const Node& node = raw(tree);
  std::size_t bytes =
      bytes_owned_by(node.key) + bytes_owned_by(node.text) + node.items.capacity() * sizeof(Tree);
  for (const Tree& item : node.items) bytes += bytes_owned_by(item);
  return bytes;
}

/// The memory that it takes, without the allocator's own.
inline std::size_t bytes_in(const Patch& patch) noexcept {
  std::size_t bytes =
      sizeof patch + raw(patch).edits.capacity() * sizeof(Edit) + raw(patch).types.size() * sizeof(void*);
  for (const Edit& edit : patch.edits())
    bytes += bytes_owned_by(edit.path) + bytes_owned_by(edit.before) + bytes_owned_by(edit.after);
  return bytes;
}

}  // namespace detail
}  // namespace tain
