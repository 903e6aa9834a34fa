// What one step of a path means for each shape, and what is said when it fails. `get` and `set`, patches, the
// history and scripts all find parts here, and differ only in what they do with them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <tain/detail/type/function_ref.hpp>
#include <tain/detail/value/elements_by_type.hpp>
#include <tain/detail/value/load.hpp>

namespace tain::detail {

/// A path passes through those from `active` on without spelling a step.
enum class StepKind : std::uint8_t {
  none,
  property,
  element,
  entry,
  set_element,
  alternative,
  active,  // whichever alternative a variant holds
  held,
  form,
  reference,
};

inline bool is_spelled(StepKind kind) noexcept { return kind < StepKind::active; }

/// How a path goes on from a value of this type.
inline StepKind step_kind(const Type& type, bool next_is_bracketed) noexcept {
  switch (shape(type)) {
    case Shape::record:
      return StepKind::property;
    case Shape::sequence:
      return StepKind::element;
    case Shape::table:
      return ops<TableOps>(type).mapped != nullptr ? StepKind::entry : StepKind::set_element;
    case Shape::variant:
      return next_is_bracketed ? StepKind::alternative : StepKind::active;
    case Shape::holder:
      return StepKind::held;
    case Shape::form:
      return StepKind::form;
    case Shape::reference:
      return StepKind::reference;
    case Shape::scalar:
    case Shape::enumeration:
    case Shape::std_string:
    case Shape::string:
    case Shape::opaque:
      break;
  }
  return StepKind::none;
}

/// What lies behind a variant, an optional, a pointer or a reference. Empty for a null, and for other kinds.
inline View value_behind(const Place& from, StepKind kind) {
  if (kind == StepKind::held) return held_in(from.type, from.address);
  if (kind == StepKind::active) return active_in(from.type, from.address);
  return kind == StepKind::reference ? ops<ReferenceOps>(from.type).get(from.address) : View();
}

/// A sequence as edits that have not been written yet will leave it.
struct PendingElements {
  std::size_t size;
  FunctionRef<void*(std::size_t index)> at;
  /// For a step that names its element by type.
  const ElementsByType* by_type;
};

struct StepQuery {
  std::string_view text{};
  /// In place of the text, for a script. A position counts from 1, in messages too.
  std::optional<std::int64_t> position{};
  const void* key = nullptr;
  /// Names match as they do in a load.
  bool accepts_former = false;
  /// A key that a map lacks, an element that a set lacks and an alternative that is not held are no errors,
  /// and give a target with no address.
  bool may_be_missing = false;
  const PendingElements* elements = nullptr;
  /// For `accepts_former`.
  LetterCase letter_case = LetterCase::any;
};

/// Where a step leads. A property and a form have no address here, since a caller may need a copy of them.
struct StepTarget {
  StepKind kind;
  const Property* property = nullptr;
  const Type* type = nullptr;
  void* address = nullptr;
  /// Of an element or an alternative.
  std::size_t index = 0;
  /// The key that the text named.
  Value key{};
  /// The step has a former name of the property, or of the element's or alternative's type.
  bool is_renamed = false;
};

/// Fills in `to`, whose kind is the `step_kind` of `from`.
Result<void> resolve_step(const Place& from, const StepQuery& step, const Trail& trail, StepTarget& to);

/// The part of a pair or tuple at this index, or null.
inline const Property* property_at(const Type& type, std::size_t index) noexcept {
  return has_trait(type, trait::positional) && index < type.properties().size() ? &type.properties()[index]
                                                                                : nullptr;
}

/// The key that a step of a path names.
Result<Value> key_in_step(const Type& map, std::string_view text, const Trail& trail);

/// The record that has the key of a list's element: the element, what it holds, or what it refers to.
View keyed_record(View element);

/// The key that a step such as `item=coin` names, as a value of the key property of `record`.
Result<Value> key_in_step(const Type& record, const KeyStep& step, bool accepts_former, const Trail& trail);

/// Whether it is a sequence of owning polymorphic pointers, whose elements a path can name by type.
inline bool has_typed_elements(const Type& type) noexcept {
  return shape(type) == Shape::sequence && is_polymorphic_member(ops<SequenceOps>(type).element());
}

/// The dynamic type of what a pointer owns, or null.
inline const Type* type_held_in(const Type& pointer, const void* address) {
  const View held = held_in(pointer, address);
  return held ? &held.type() : nullptr;
}

TAIN_DETAIL_COLD std::unexpected<Error> no_property(std::string_view subject, std::string_view name,
                                                    std::string_view advice);
TAIN_DETAIL_COLD std::unexpected<Error> no_element(std::string_view step, std::size_t size,
                                                   const Trail& trail, bool is_quoted = true);
TAIN_DETAIL_COLD std::unexpected<Error> no_key(std::string_view step, const Trail& trail);
/// For a key that `count` elements have, where that is not 1.
TAIN_DETAIL_COLD std::unexpected<Error> no_keyed_element(const KeyStep& step, std::size_t count,
                                                         const Trail& trail);
TAIN_DETAIL_COLD std::unexpected<Error> too_many_steps();

}  // namespace tain::detail
