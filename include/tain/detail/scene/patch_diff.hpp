// The ways in which `diff` can compare two values.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <tain/detail/scene/patch.hpp>
#include <tain/detail/value/link_marks.hpp>
#include <tain/detail/value/walk.hpp>

namespace tain::detail {

struct DiffMode {
  bool saved_only = false;
  /// For edits that are applied one by one, to a value that has changed since. An edit goes to the element
  /// that it is about, even where that takes more edits. A set is changed by element, and a value with an
  /// adapter is set whole, since half of a form may not be valid.
  bool lasting_paths = false;
  /// What the references in `from` stand for. The edits' trees have them as they are.
  const Remap* remap = nullptr;
  /// Whether one shared object may be edited into the other. If not, the pointer is set.
  std::optional<FunctionRef<bool(View from, View to)>> may_edit{};
  /// The patch gets an origin.
  bool notes_records = false;
  /// A pointer to an asset whose context is missing is kept as it is, and is no error.
  bool may_lack_contexts = false;
  /// The managed object that the values are parts of, in whose heap their other links may lead.
  Handle owner = 0;
  /// Where the links of `from` that lead into other objects led when it was copied. Those may have changed
  /// since.
  const LinkPlaces* former_places = nullptr;
};

/// Whether a saved override names its elements by type.
inline bool is_aligned_by_type(const Type& type) noexcept {
  return has_typed_elements(type) && !ops<SequenceOps>(type).fixed;
}

Result<Patch> diff_with(View from, View to, DiffMode mode);

/// Two values of one type.
struct DiffPair {
  View from;
  View to;
  /// Properties of theirs that are not compared.
  std::vector<const Property*> skipped{};
};

Result<Patch> diff_pair(const DiffPair& pair, DiffMode mode);

/// A patch for each of several pairs, which may share objects. Each edit stands on its own: where one would
/// have to say which pointers share, this gives nothing.
Result<std::optional<std::vector<Patch>>> diff_apart(std::span<const DiffPair> pairs, DiffMode mode);

}  // namespace tain::detail
