// Properties that are `as_extras`. Text and JSON files have the extras among the keys of their record. Binary
// files and all other trees have them whole, under a key that no property can have.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <tain/detail/value/record_checks.hpp>

namespace tain::detail {

inline constexpr std::string_view extras_key = "$extras";

/// What a binary file and the schema lock call a saved property.
inline std::string_view stored_name(const Property& property) noexcept {
  return property.has(as_extras) ? extras_key : property.name();
}

/// Of a record with `trait::extras`.
const Property& extras_property(const Type& record) noexcept;

/// Fails unless a load would give back the same extras.
Result<void> check_saved_extras(const Type& record, const void* address, const Trail& trail);

/// How the text that a record was loaded from gave one property. The extras' own node has one for each, in a
/// `text` that it has no other use for. They are no part of its value, and decide only whether a property
/// that holds its default is written.
enum class Given : char { unknown = '?', absent = '-', empty = '0', present = '+' };

Given how_given(const Tree& extras, const Type& record, const Property& property) noexcept;

/// Whether a record with extras leaves out this value if it is the default.
bool may_leave_out(Given given, const Type& type, const void* address, bool omits_defaults);

/// The saved property that has or had exactly this key, or null.
const Property* saved_property_for(const Type& record, std::string_view key) noexcept;

/// Moves what `$extras` holds among the other keys of a saved record, where a migration looks for it. What is
/// restored as it was gives up only the keys that the class has declared since.
void spread_extras(const Load& load, Tree& tree, const Type& record);

/// Gathers the extras while one record is read.
class ExtrasRead {
 public:
  /// `tree` is the record's, if it is read from one.
  ExtrasRead(Load& load, const Place& record, const Tree* tree = nullptr);

  /// Whether the key is one under which the extras are saved whole.
  [[nodiscard]] bool is_whole(std::string_view key) const noexcept;
  /// False for a key of the class's own, or of the format's.
  [[nodiscard]] bool may_take(std::string_view key) const noexcept;
  /// Takes the item if it belongs to the extras.
  bool take(Tree& item);
  void note_given(const Property& property, bool is_null, bool has_items) noexcept;

  /// Stores the extras, and adds them to `seen`.
  bool finish(SeenProperties& seen, const Trail& trail);

 private:
  bool store(const Place& place, const Trail& trail);

  Load& load_;
  const Place& record_;
  const Property& property_;
  Tree keys_ = Tree::object();
  Tree whole_;
  std::string given_;
  bool has_whole_ = false;
  bool takes_keys_;
};

}  // namespace tain::detail
