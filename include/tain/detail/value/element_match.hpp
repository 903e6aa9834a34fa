// Finds where the elements of a list have gone. Overrides, undo steps, patches, kept fields and merges all
// ask here. An element is found by the first of these that applies:
//
// 1. its key, or its dynamic type if it is the only one of that type;
// 2. its fingerprint, if no other element has that;
// 3. a property that no other element has, if it is otherwise much the same;
// 4. its place between elements that have been found, if nothing was added or removed there.
//
// Otherwise it is gone, or there is no telling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <tain/detail/value/element_print.hpp>

namespace tain::detail {

/// The prints of a list's elements, with what sets each apart from the others.
class ElementIndex {
 public:
  explicit ElementIndex(std::vector<ElementPrint> prints);

  [[nodiscard]] std::span<const ElementPrint> prints() const noexcept { return prints_; }
  [[nodiscard]] bool has_keys() const noexcept { return has_keys_; }

  /// Each gives the position of the only element that has this in common with `print`, or `nowhere`.
  [[nodiscard]] std::size_t with_identity(const ElementPrint& print) const noexcept;
  [[nodiscard]] std::size_t with_whole(const ElementPrint& print) const noexcept;
  [[nodiscard]] std::size_t with_field(const ElementPrint& print, std::uint64_t field) const noexcept;

 private:
  struct Slot {
    std::uint64_t hash = 0;
    std::size_t position = nowhere;
  };

  [[nodiscard]] std::size_t slot_for(std::uint64_t hash) const noexcept;
  void add(std::uint64_t hash, std::size_t position) noexcept;

  std::vector<ElementPrint> prints_;
  std::vector<Slot> slots_;
  bool has_keys_ = false;
};

/// Adjacent elements of a list as it was, with the marks that its ElementIndex gave them.
struct ListPart {
  std::span<const ElementPrint> prints;
  /// The position of the first of them, and the size of the whole list.
  std::size_t first;
  std::size_t size;
};

/// For each element of `then`, its position in `now`; or `nowhere` if it is gone, or if there is no telling.
/// No two get the same position. The cost follows the length of `then`.
std::vector<std::size_t> match_elements(ListPart then, const ElementIndex& now);

/// The same for two whole lists.
std::vector<std::size_t> match_elements(std::vector<ElementPrint> then, std::vector<ElementPrint> now);

/// Whether their kinds and keys allow one to be the other.
inline bool may_be_same(const ElementPrint& a, const ElementPrint& b) noexcept {
  return a.kind == b.kind && (a.key == b.key || a.key == 0 || b.key == 0);
}

}  // namespace tain::detail
