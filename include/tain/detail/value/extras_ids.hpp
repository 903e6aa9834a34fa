// Keeps apart, in one save, the ids that extras hold. Copies of extras, and extras that came from different
// files, define the same ones.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <tain/detail/value/link_marks.hpp>

namespace tain::detail {

/// An id that is defined again gets a suffix, as in `@1-2`. A use of it means the definition in its own
/// extras, or else the last one before it.
class ExtrasIds {
 public:
  /// Whether a tree defines or uses an id that a save has numbered.
  static bool are_in(const Tree& tree) noexcept;

  /// For each of the extras, in the order in which they are written. It fails where a use could mean either
  /// of two definitions.
  Result<void> rename(Tree& extras);

 private:
  /// Whether it is the id of a link's object, and its text.
  using Id = std::pair<bool, std::string>;
  struct Uses {
    /// That of its last definition.
    std::string name;
    std::size_t suffix = 1;
    /// A definition has been written with this id.
    bool is_taken = false;
    bool is_used_early = false;
  };

  Result<void> define(const Id& id);

  std::map<Id, Uses> ids_;
};

}  // namespace tain::detail
